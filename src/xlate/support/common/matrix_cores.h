// The products of half and bfloat16 in tiles.h, on the matrix cores of AMD's CDNA GPUs.
//
// MFMA takes a whole wavefront, which is two warps. So one 16 x 16 x 16 product serves an 8 x 8 tile of each: they are
// the blocks on its diagonal. Lane l gives it the quarter l / 16 of line l % 16 of either operand, and gets the rows
// 4 * (l / 16) to 4 * (l / 16) + 3 of column l % 16. With B as the first operand, those are a warp's columns.
#ifndef XLATE_COMMON_MATRIX_CORES_H
#define XLATE_COMMON_MATRIX_CORES_H

#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
namespace xlate {
namespace tiles {

typedef uint32_t two_words __attribute__((vector_size(8)));
typedef float four_sums __attribute__((vector_size(16)));

XLATE_DEVICE four_sums mfma(f16, two_words first, two_words second) {
  typedef _Float16 Four __attribute__((vector_size(8)));
  return __builtin_amdgcn_mfma_f32_16x16x16f16(Four(first), Four(second), four_sums(), 0, 0, 0);
}
XLATE_DEVICE four_sums mfma(bf16, two_words first, two_words second) {
  typedef short Four __attribute__((vector_size(8)));
  return __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(Four(first), Four(second), four_sums(), 0, 0, 0);
}

// MI200 takes a subnormal input for zero.
template <class Format>
XLATE_DEVICE bool is_flushed(uint32_t word) {
#ifdef __gfx90a__
  const uint32_t least_normal = std::is_same<Format, f16>::value ? 1 << 10 : 1 << 7;
  return (word & 0x7fff) - 1 < least_normal - 1 || (word >> 16 & 0x7fff) - 1 < least_normal - 1;
#else
  return false;
#endif
}

template <int E, int F, int Rows, int Columns, int Steps, class Format = real_format<E, F>,
          require<Format::count == 2> = 0>
XLATE_DEVICE bool on_matrix_cores(product<real_format<E, F>, real_format<E, F>, Rows, Columns, Steps> &all) {
  bool is_flushing = false;
  for (int step = 0; step < Steps; ++step) {
    for (int row = 0; row < Rows; ++row) is_flushing |= is_flushed<Format>(all.a[step][row]);
    for (int column = 0; column < Columns; ++column) is_flushing |= is_flushed<Format>(all.b[column][step]);
  }
  if (__builtin_amdgcn_ballot_w64(!is_flushing) != ~0ull) return false;

  const int lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)), line = lane % 16;
  const int from_a = 4 * line + lane / 16, from_sums = lane / 4 + 16 * (lane % 4);
  // Line 4t + 2w + j of the first operand is column 2t + j of warp w.
  const int from_b = 32 * (line / 2 % 2) + 4 * (line / 4 * 2 + line % 2) + lane / 16;
  two_words a[Rows] = {}, b[Columns] = {};
  for (int step = 0; step < Steps; ++step) {
    for (int row = 0; row < Rows; ++row) a[row][step] = __builtin_amdgcn_ds_bpermute(4 * from_a, all.a[step][row]);
    for (int column = 0; column < Columns; ++column)
      b[column][step] = __builtin_amdgcn_ds_bpermute(4 * from_b, all.b[column][step]);
  }
  for (int column = 0; column < Columns; ++column)
    for (int row = 0; row < Rows; ++row) {
      const four_sums made = mfma(Format(), b[column], a[row]);
      for (int j = 0; j < 2; ++j) {
        const float own = line < 8 ? made[j] : made[2 + j];
        all.sums[column][row][j] += bits_as<float>(__builtin_amdgcn_ds_bpermute(4 * from_sums, bits_as<int>(own)));
      }
    }
  return true;
}

}  // namespace tiles
}  // namespace xlate
#endif

#endif  // XLATE_COMMON_MATRIX_CORES_H
