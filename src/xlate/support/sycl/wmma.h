// Warp matrix functions. On NVIDIA's tensor cores the shapes with 16 along k are their instructions.
#ifndef XLATE_SYCL_WMMA_H
#define XLATE_SYCL_WMMA_H

#include "formats.h"

#define XLATE_NVCUDA xlate::nvcuda
#include "../common/wmma.h"

#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 800
namespace xlate::nvcuda::wmma::xlate_detail {

// The built-in loads take any address, and so do without the instructions that read a matrix from shared memory.
#define XLATE_WMMA_FROM_SHARED(count, instruction, registers)                                                     \
  if constexpr (sizeof to.x == 4 * count)                                                                         \
    asm volatile(instruction " {" registers "}, [%8], %9;"                                                        \
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]), "=r"(r[4]), "=r"(r[5]), "=r"(r[6]), "=r"(r[7]) \
                 : "r"(unsigned(uintptr_t((const __attribute__((opencl_local)) void *)from))), "r"(stride)        \
                 : "memory");
#define XLATE_WMMA_LOAD_SHARED(instruction)                                                     \
  {XLATE_WMMA_FROM_SHARED(1, instruction, "%0") XLATE_WMMA_FROM_SHARED(2, instruction, "%0,%1") \
       XLATE_WMMA_FROM_SHARED(4, instruction, "%0,%1,%2,%3")                                    \
           XLATE_WMMA_FROM_SHARED(8, instruction, "%0,%1,%2,%3,%4,%5,%6,%7")}
// The built-ins take registers by their address, and constants for the layouts.
#define XLATE_WMMA_LOAD(M, N, shape, use, T, type, builtin)                                                           \
  template <class Layout>                                                                                             \
  XLATE_DEVICE static void load(fragment<matrix_##use, M, N, 16, T, Layout> &to, const void *from, unsigned stride) { \
    constexpr bool is_by_columns = std::is_same_v<Layout, col_major>;                                                 \
    if (!__nvvm_isspacep_shared(from))                                                                                \
      return builtin(reinterpret_cast<int *>(to.x), static_cast<const int *>(from), stride, is_by_columns);           \
    unsigned r[8];                                                                                                    \
    if constexpr (is_by_columns)                                                                                      \
      XLATE_WMMA_LOAD_SHARED("wmma.load." #use ".sync.aligned.col." #shape ".shared." #type)                          \
    else                                                                                                              \
      XLATE_WMMA_LOAD_SHARED("wmma.load." #use ".sync.aligned.row." #shape ".shared." #type)                          \
    __builtin_memcpy(to.x, r, sizeof to.x);                                                                           \
  }
#define XLATE_WMMA_MOVE(builtin, Word, to, from)                                                                   \
  layout == mem_row_major ? builtin(reinterpret_cast<Word *>(to), reinterpret_cast<const Word *>(from), stride, 0) \
                          : builtin(reinterpret_cast<Word *>(to), reinterpret_cast<const Word *>(from), stride, 1)
#define XLATE_WMMA_SUMS(M, N, T, Word, loading, storing)                                                 \
  XLATE_DEVICE static void load(fragment<accumulator, M, N, 16, T> &to, const T *from, unsigned stride,  \
                                layout_t layout) {                                                       \
    XLATE_WMMA_MOVE(loading, Word, to.x, from);                                                          \
  }                                                                                                      \
  XLATE_DEVICE static void store(T *to, const fragment<accumulator, M, N, 16, T> &from, unsigned stride, \
                                 layout_t layout) {                                                      \
    XLATE_WMMA_MOVE(storing, Word, to, from.x);                                                          \
  }
#define XLATE_WMMA_CALL(builtin, WordD, WordC, saturates)                                                         \
  builtin(reinterpret_cast<WordD *>(d.x), reinterpret_cast<const int *>(a.x), reinterpret_cast<const int *>(b.x), \
          reinterpret_cast<const WordC *>(c.x),                                                                   \
          2 * std::is_same_v<LayoutA, col_major> + std::is_same_v<LayoutB, col_major>, saturates)
#define XLATE_WMMA_PRODUCT(M, N, T, D, C, ...)                                                                      \
  template <class Format, class LayoutA, class LayoutB>                                                             \
  XLATE_DEVICE static void multiply(Format, fragment<accumulator, M, N, 16, D> &d,                                  \
                                    const fragment<matrix_a, M, N, 16, T, LayoutA> &a,                              \
                                    const fragment<matrix_b, M, N, 16, T, LayoutB> &b,                              \
                                    const fragment<accumulator, M, N, 16, C> &c, [[maybe_unused]] bool saturates) { \
    __VA_ARGS__;                                                                                                    \
  }
#define XLATE_WMMA_BYTES(M, N, shape, T, type)                                             \
  XLATE_WMMA_LOAD(M, N, shape, a, T, type, __imma_##shape##_ld_a_##type)                   \
  XLATE_WMMA_LOAD(M, N, shape, b, T, type, __imma_##shape##_ld_b_##type)                   \
  XLATE_WMMA_PRODUCT(M, N, T, int, int,                                                    \
                     saturates ? XLATE_WMMA_CALL(__imma_##shape##_mma_##type, int, int, 1) \
                               : XLATE_WMMA_CALL(__imma_##shape##_mma_##type, int, int, 0))
#define XLATE_WMMA_SHAPE(M, N, shape)                                                                                 \
  template <>                                                                                                         \
  struct instructions<M, N, 16> {                                                                                     \
    XLATE_WMMA_LOAD(M, N, shape, a, sycl::half, f16, __hmma_##shape##_ld_a)                                           \
    XLATE_WMMA_LOAD(M, N, shape, b, sycl::half, f16, __hmma_##shape##_ld_b)                                           \
    XLATE_WMMA_LOAD(M, N, shape, a, bfloat16, bf16, __mma_bf16_##shape##_ld_a)                                        \
    XLATE_WMMA_LOAD(M, N, shape, b, bfloat16, bf16, __mma_bf16_##shape##_ld_b)                                        \
    XLATE_WMMA_SUMS(M, N, sycl::half, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16)                      \
    XLATE_WMMA_SUMS(M, N, float, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32)                         \
    XLATE_WMMA_SUMS(M, N, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)                                 \
    XLATE_WMMA_PRODUCT(M, N, sycl::half, sycl::half, sycl::half,                                                      \
                       XLATE_WMMA_CALL(__hmma_##shape##_mma_f16f16, int, int, 0))                                     \
    XLATE_WMMA_PRODUCT(M, N, sycl::half, sycl::half, float,                                                           \
                       XLATE_WMMA_CALL(__hmma_##shape##_mma_f16f32, int, float, 0))                                   \
    XLATE_WMMA_PRODUCT(M, N, sycl::half, float, sycl::half,                                                           \
                       XLATE_WMMA_CALL(__hmma_##shape##_mma_f32f16, float, int, 0))                                   \
    XLATE_WMMA_PRODUCT(M, N, sycl::half, float, float, XLATE_WMMA_CALL(__hmma_##shape##_mma_f32f32, float, float, 0)) \
    XLATE_WMMA_PRODUCT(M, N, bfloat16, float, float, XLATE_WMMA_CALL(__mma_bf16_##shape##_mma_f32, float, float, 0))  \
    XLATE_WMMA_BYTES(M, N, shape, signed char, s8)                                                                    \
    XLATE_WMMA_BYTES(M, N, shape, unsigned char, u8)                                                                  \
  };

XLATE_WMMA_SHAPE(16, 16, m16n16k16)
XLATE_WMMA_SHAPE(32, 8, m32n8k16)
XLATE_WMMA_SHAPE(8, 32, m8n32k16)

}  // namespace xlate::nvcuda::wmma::xlate_detail
#endif

#endif  // XLATE_SYCL_WMMA_H
