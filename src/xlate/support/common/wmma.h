// CUDA's warp matrix functions, on tiles.h. The includer declares the 16-bit types in xlate::formats, and defines
// XLATE_NVCUDA, the namespace around `wmma`. It may specialise `instructions` for what its hardware has.
#ifndef XLATE_COMMON_WMMA_H
#define XLATE_COMMON_WMMA_H

#include "tiles.h"

namespace XLATE_NVCUDA {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

namespace xlate_detail {

// The format of an operand's elements, and the type in which a fragment stores them.
template <class T>
struct operand {
  typedef T Stored;
};
#define XLATE_WMMA_OPERAND(T, format, Type) \
  template <>                               \
  struct operand<T> {                       \
    typedef ::xlate::tiles::format Format;  \
    typedef Type Stored;                    \
  };
XLATE_WMMA_OPERAND(::xlate::formats::half, f16, ::xlate::formats::half)
XLATE_WMMA_OPERAND(::xlate::formats::bfloat16, bf16, ::xlate::formats::bfloat16)
XLATE_WMMA_OPERAND(precision::tf32, tf32, float)
XLATE_WMMA_OPERAND(double, f64, double)
XLATE_WMMA_OPERAND(signed char, s8, signed char)
XLATE_WMMA_OPERAND(unsigned char, u8, unsigned char)
XLATE_WMMA_OPERAND(experimental::precision::s4, s4, int)
XLATE_WMMA_OPERAND(experimental::precision::u4, u4, unsigned)
XLATE_WMMA_OPERAND(experimental::precision::b1, b1, unsigned)

// The types of less than a byte are only declared, and a word stores several.
template <class T, class Stored = typename operand<T>::Stored>
using is_packed = std::integral_constant<bool, std::is_class<T>::value && std::is_integral<Stored>::value>;

}  // namespace xlate_detail

template <class Use, int M, int N, int K, class T, class Layout = void>
struct alignas(8) fragment {
  typedef T element_type;
  typedef typename xlate_detail::operand<T>::Stored storage_element_type;
  static constexpr bool is_a = std::is_same<Use, matrix_a>::value, is_sums = std::is_same<Use, accumulator>::value;
  // As in CUDA, an operand of halves has 16 elements, some of which are repeats.
  enum { distinct = (is_sums ? M * N : is_a ? M * K : N * K) / 32 };
  enum { num_elements = !is_sums && std::is_same<T, ::xlate::formats::half>::value ? 16 : distinct };
  enum { num_storage_elements = xlate_detail::is_packed<T>::value ? 1 : num_elements };
  storage_element_type x[num_storage_elements];
};

namespace xlate_detail {

// The portable form of the operations on one shape.
template <int M, int N, int K>
struct by_shuffles {
  template <class Use, class T, class Layout>
  XLATE_DEVICE static void load(fragment<Use, M, N, K, T, Layout> &to, const void *from, unsigned stride) {
    typedef fragment<Use, M, N, K, T, Layout> Fragment;
    typedef typename xlate_detail::operand<T>::Format Format;
    const int count = xlate_detail::is_packed<T>::value ? 1 : Format::count, lines = (Fragment::is_a ? M : N) / 8;
    const int steps = K / (4 * Format::count), lane = XLATE_WARP(lane_id)();
    const bool is_along_k = Fragment::is_a == std::is_same<Layout, row_major>::value;
    const size_t pitch = stride / (Format::count / count);
    XLATE_WARP(syncwarp)(~0u);
    for (int i = 0; i < Fragment::num_storage_elements; ++i) {
      const int word = i / count % (lines * steps);
      const int line = 8 * (Fragment::is_a ? word % lines : word / steps) + lane / 4;
      const int k = (4 * (Fragment::is_a ? word / lines : word % steps) + lane % 4) * count + i % count;
      to.x[i] = static_cast<const typename Fragment::storage_element_type *>(
          from)[is_along_k ? line * pitch + k : k * pitch + line];
    }
    XLATE_WARP(syncwarp)(~0u);
  }

  template <class T>
  XLATE_DEVICE static void load(fragment<accumulator, M, N, K, T> &to, const T *from, unsigned stride,
                                layout_t layout) {
    XLATE_WARP(syncwarp)(~0u);
    for (int i = 0; i < to.num_elements; ++i) to.x[i] = from[place(i, stride, layout)];
    XLATE_WARP(syncwarp)(~0u);
  }

  template <class T>
  XLATE_DEVICE static void store(T *to, const fragment<accumulator, M, N, K, T> &from, unsigned stride,
                                 layout_t layout) {
    XLATE_WARP(syncwarp)(~0u);
    for (int i = 0; i < from.num_elements; ++i) to[place(i, stride, layout)] = from.x[i];
    XLATE_WARP(syncwarp)(~0u);
  }

  template <class Format, class D, class A, class B, class C>
  XLATE_DEVICE static void multiply(Format, D &d, const A &a, const B &b, const C &c, bool saturates) {
    typedef typename Format::Sum Sum;
    ::xlate::tiles::product<Format, Format, M / 8, N / 8, K / (4 * Format::count)> all;
    __builtin_memcpy(all.a, static_cast<const void *>(a.x), sizeof all.a);
    __builtin_memcpy(all.b, static_cast<const void *>(b.x), sizeof all.b);
    for (int i = 0; i < c.num_elements; ++i) all.sums[i / (M / 4)][i / 2 % (M / 8)][i % 2] = Sum(c.x[i]);
    all.add();
    for (int i = 0; i < d.num_elements; ++i)
      d.x[i] = typename D::element_type(limited(all.sums[i / (M / 4)][i / 2 % (M / 8)][i % 2], saturates));
  }

 private:
  XLATE_DEVICE static size_t place(int element, size_t stride, layout_t layout) {
    const int lane = XLATE_WARP(lane_id)();
    const int row = 8 * (element / 2 % (M / 8)) + lane / 4,
              column = 8 * (element / (M / 4)) + lane % 4 * 2 + element % 2;
    return layout == mem_row_major ? row * stride + column : column * stride + row;
  }
  XLATE_DEVICE static long long limited(long long sum, bool saturates) {
    return saturates ? ::xlate::tiles::saturated(sum) : sum;
  }
  template <class Real>
  XLATE_DEVICE static Real limited(Real sum, bool) {
    return sum;
  }
};

template <int M, int N, int K>
struct instructions : by_shuffles<M, N, K> {};

}  // namespace xlate_detail

template <class Use, int M, int N, int K, class T, class Layout>
XLATE_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to, const void *from, unsigned stride) {
  xlate_detail::instructions<M, N, K>::load(to, from, stride);
}
template <int M, int N, int K, class T>
XLATE_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &to, const T *from, unsigned stride,
                                   layout_t layout) {
  xlate_detail::instructions<M, N, K>::load(to, from, stride, layout);
}
template <int M, int N, int K, class T>
XLATE_DEVICE void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &from, unsigned stride,
                                    layout_t layout) {
  xlate_detail::instructions<M, N, K>::store(to, from, stride, layout);
}

template <class Use, int M, int N, int K, class T, class Layout,
          ::xlate::require<!xlate_detail::is_packed<T>::value> = 0>
XLATE_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout> &to,
                                const typename xlate_detail::operand<T>::Stored &value) {
  for (auto &each : to.x) each = value;
}
template <class Use, int M, int N, int K, class T, class Layout,
          ::xlate::require<xlate_detail::is_packed<T>::value> = 0>
XLATE_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout> &to, unsigned value) {
  const unsigned field = (1u << 32 / to.num_elements) - 1;
  to.x[0] = (value & field) * (~0u / field);
}

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
XLATE_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                           const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c,
                           bool saturates = false) {
  xlate_detail::instructions<M, N, K>::multiply(typename xlate_detail::operand<T>::Format(), d, a, b, c, saturates);
}

template <class Sums, class A, class B>
XLATE_DEVICE void bmma_sync(Sums &d, const A &a, const B &b, const Sums &c,
                            experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                            experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpXOR)
    xlate_detail::by_shuffles<8, 8, 128>::multiply(::xlate::tiles::b1_xor(), d, a, b, c, false);
  else
    xlate_detail::by_shuffles<8, 8, 128>::multiply(::xlate::tiles::b1(), d, a, b, c, false);
}

XLATE_DEVICE float __float_to_tf32(float x) { return ::xlate::bits_as<float>(::xlate::rounding::to_tf32(x)); }

}  // namespace wmma
}  // namespace XLATE_NVCUDA

#endif  // XLATE_COMMON_WMMA_H
