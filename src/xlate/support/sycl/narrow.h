// What half and bfloat16 have in common: pairs with the members x and y, functions, atomics and shuffles.
#ifndef XLATE_SYCL_NARROW_H
#define XLATE_SYCL_NARROW_H

#include "atomics.h"
#include "math.h"
#include "warp.h"

#include "../common/narrow_casts.h"
#include "../common/narrow_functions.h"

namespace xlate {
namespace narrow {

#ifdef XLATE_FOR_GPU
template <class T>
constexpr bool has_pair_instructions = std::is_same_v<T, sycl::half>;
#else
template <class T>
constexpr bool has_pair_instructions = false;
#endif

template <class Pair>
XLATE_DEVICE auto as_vector(Pair pair) {
  return bits_as<_Float16 __attribute__((ext_vector_type(2)))>(pair);
}

}  // namespace narrow

namespace types {

template <class T>
struct alignas(4) narrow_pair {
  T x, y;
  narrow_pair() = default;
  narrow_pair(T low, T high) : x(low), y(high) {}

#define XLATE_PAIR_OPERATOR(op)                                                  \
  friend narrow_pair operator op(narrow_pair a, narrow_pair b) {                 \
    if constexpr (narrow::has_pair_instructions<T>)                              \
      return bits_as<narrow_pair>(narrow::as_vector(a) op narrow::as_vector(b)); \
    else                                                                         \
      return {a.x op b.x, a.y op b.y};                                           \
  }                                                                              \
  friend narrow_pair &operator op## = (narrow_pair & a, narrow_pair b) { return a = a op b; }
  XLATE_PAIR_OPERATOR(+)
  XLATE_PAIR_OPERATOR(-)
  XLATE_PAIR_OPERATOR(*)
  XLATE_PAIR_OPERATOR(/)
  friend narrow_pair operator+(narrow_pair a) { return a; }
  friend narrow_pair operator-(narrow_pair a) { return {-a.x, -a.y}; }
  narrow_pair &operator++() { return *this += {1.0f, 1.0f}; }
  narrow_pair &operator--() { return *this -= {1.0f, 1.0f}; }
  narrow_pair operator++(int) { return std::exchange(*this, ++narrow_pair(*this)); }
  narrow_pair operator--(int) { return std::exchange(*this, --narrow_pair(*this)); }
#define XLATE_PAIR_TEST(op) \
  friend bool operator op(narrow_pair a, narrow_pair b) { return a.x op b.x && a.y op b.y; }
  XLATE_PAIR_TEST(==)
  XLATE_PAIR_TEST(!=)
  XLATE_PAIR_TEST(<)
  XLATE_PAIR_TEST(<=)
  XLATE_PAIR_TEST(>)
  XLATE_PAIR_TEST(>=)
};

// The bits of a number, and of a pair.
template <class T>
struct narrow_bits {
  unsigned short x;
  narrow_bits() = default;
  constexpr narrow_bits(unsigned short bits) : x(bits) {}
  narrow_bits(T value) : x(bits_as<unsigned short>(value)) {}
  operator T() const { return bits_as<T>(x); }
};
template <class T>
struct alignas(4) narrow_pair_bits {
  unsigned short x, y;
  narrow_pair_bits() = default;
  constexpr narrow_pair_bits(unsigned short low, unsigned short high) : x(low), y(high) {}
  narrow_pair_bits(narrow_pair<T> pair) : x(bits_as<unsigned short>(pair.x)), y(bits_as<unsigned short>(pair.y)) {}
  operator narrow_pair<T>() const { return {bits_as<T>(x), bits_as<T>(y)}; }
};

}  // namespace types

namespace narrow {

#ifdef XLATE_NATIVE_WORK_GROUPS
template <class T, require<std::is_same_v<T, sycl::half>> = 0>
XLATE_DEVICE T fused(T a, T b, T c) {
  return bits_as<T>(__builtin_elementwise_fma(bits_as<_Float16>(a), bits_as<_Float16>(b), bits_as<_Float16>(c)));
}
#endif
#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 800
template <class T, require<std::is_same_v<T, vendor::bfloat16>> = 0>
XLATE_DEVICE T fused(T a, T b, T c) {
  uint16_t sum = bits_as<uint16_t>(c);
  asm("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(sum) : "h"(bits_as<uint16_t>(a)), "h"(bits_as<uint16_t>(b)));
  return bits_as<T>(sum);
}
#endif

template <class Pair>
XLATE_DEVICE Pair fused_pairs(Pair a, Pair b, Pair c) {
  if constexpr (has_pair_instructions<decltype(a.x)>)
    return bits_as<Pair>(__builtin_elementwise_fma(as_vector(a), as_vector(b), as_vector(c)));
  else
    return {fused(a.x, b.x, c.x), fused(a.y, b.y, c.y)};
}

}  // namespace narrow
}  // namespace xlate

#define XLATE_NARROW_WIDE float
#define XLATE_NARROW_FUSED xlate::narrow::fused
#define XLATE_NARROW_FUSED_PAIRS xlate::narrow::fused_pairs
#define XLATE_NARROW_TYPE(One, Two, exponent_bits, type)                 \
  using type##_raw = narrow_bits<One>;                                   \
  using type##2_raw = narrow_pair_bits<One>;                             \
  XLATE_NARROW_FUNCTIONS(One, Two, type)                                 \
  XLATE_NARROW_MAKERS(One, Two, type)                                    \
  XLATE_NARROW_CUDA_FUNCTIONS(One, Two, exponent_bits, type)             \
  XLATE_SHUFFLES(One)                                                    \
  XLATE_SHUFFLES(Two)                                                    \
  XLATE_UPDATE(atomic_add, sycl::memory_scope::device, One, old + value) \
  XLATE_UPDATE(atomic_add, sycl::memory_scope::device, Two, old + value) \
  inline One double2##type(double x) { return bits_as<One>(rounding::narrow<exponent_bits>(x, rounding::rn)); }

#endif  // XLATE_SYCL_NARROW_H
