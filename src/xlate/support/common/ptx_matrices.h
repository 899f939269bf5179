// What PTX's instructions on matrices become. rules/ptx_matrices.py writes the calls.
#ifndef XLATE_COMMON_PTX_MATRICES_H
#define XLATE_COMMON_PTX_MATRICES_H

#include "ptx.h"
#include "tiles.h"

namespace xlate {
namespace ptx {

template <class T, int Count>
struct registers {
  T at[Count];
};

// Sums in half precision come two to a register.
template <int Count>
XLATE_DEVICE registers<float, 2 * Count> from_halves(registers<uint32_t, Count> words) {
  registers<float, 2 * Count> made;
  for (int i = 0; i < 2 * Count; ++i) made.at[i] = tiles::f16::element(words.at[i / 2], i % 2);
  return made;
}
template <int Count>
XLATE_DEVICE registers<uint32_t, Count / 2> to_halves(registers<float, Count> values) {
  registers<uint32_t, Count / 2> made = {};
  for (int i = 0; i < Count; ++i) made.at[i / 2] |= uint32_t(rounding::narrow<5>(values.at[i], rn)) << i % 2 * 16;
  return made;
}
template <int Count>
XLATE_DEVICE registers<long long, Count> saturated(registers<long long, Count> sums) {
  for (long long &each : sums.at) each = tiles::saturated(each);
  return sums;
}

template <class A, class B, class Word, int Words, int Steps, class Sum, int Sums>
XLATE_DEVICE registers<Sum, Sums> mma(registers<Word, Words> a, registers<Word, Steps> b, registers<Sum, Sums> c) {
  tiles::product<A, B, Sums / 2, 1, Steps> all;
  static_assert(sizeof all.a == sizeof a, "the registers fit the shape");
  __builtin_memcpy(all.a, &a, sizeof a), __builtin_memcpy(all.b, &b, sizeof b),
      __builtin_memcpy(all.sums, &c, sizeof c);
  all.add();
  return bits_as<registers<Sum, Sums>>(all.sums);
}

// Where one of the two elements that this lane holds of an 8 x 8 matrix is. Lanes 8 * matrix and on know its rows.
XLATE_DEVICE uint16_t *matrix_element(uint32_t own_row, int matrix, int which, bool is_transposed) {
  const int lane = XLATE_WARP(lane_id)(), across = lane / 4, along = lane % 4 * 2 + which;
  const uint32_t row = XLATE_WARP(shfl_sync)(~0u, own_row, 8 * matrix + (is_transposed ? along : across));
  return shared_at<uint16_t>(row, 2 * (is_transposed ? across : along));
}

template <int Count>
XLATE_DEVICE registers<uint32_t, Count> ldmatrix(uint32_t row, bool is_transposed) {
  registers<uint32_t, Count> made = {};
  XLATE_WARP(syncwarp)(~0u);
  for (int i = 0; i < 2 * Count; ++i)
    made.at[i / 2] |= uint32_t(load(matrix_element(row, i / 2, i % 2, is_transposed))) << i % 2 * 16;
  XLATE_WARP(syncwarp)(~0u);
  return made;
}

template <int Count>
XLATE_DEVICE void stmatrix(uint32_t row, bool is_transposed, registers<uint32_t, Count> words) {
  XLATE_WARP(syncwarp)(~0u);
  for (int i = 0; i < 2 * Count; ++i)
    store(matrix_element(row, i / 2, i % 2, is_transposed), uint16_t(words.at[i / 2] >> i % 2 * 16));
  XLATE_WARP(syncwarp)(~0u);
}

XLATE_DEVICE uint32_t movmatrix(uint32_t word) {
  const int lane = XLATE_WARP(lane_id)(), source = lane % 4 * 8 + lane / 8, shift = lane / 4 % 2 * 16;
  const uint32_t low = XLATE_WARP(shfl_sync)(~0u, word, source), high = XLATE_WARP(shfl_sync)(~0u, word, source + 4);
  return (low >> shift & 0xffff) | high >> shift << 16;
}

}  // namespace ptx
}  // namespace xlate

#endif  // XLATE_COMMON_PTX_MATRICES_H
