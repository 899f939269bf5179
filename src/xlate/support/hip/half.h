// The functions on half and bfloat16 that HIP lacks, or has with another meaning.
#ifndef XLATE_HIP_HALF_H
#define XLATE_HIP_HALF_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include <hip/hip_fp16.h>

#include "../common/cuda_dialect.h"
#include "../common/narrow.h"

namespace xlate {
namespace narrow {

// The type that a function works in. CUDA converts the arguments that are plain numbers.
template <class A, class B, class C = B>
using among = typename std::conditional<std::is_class<A>::value, A,
                                        typename std::conditional<std::is_class<B>::value, B, C>::type>::type;

template <class T>
XLATE_ANYWHERE T saturated(T x) {
  return float(x) > 1 ? T(1.0f) : float(x) > 0 ? x : T(0.0f);
}

// The operators of AMD's types may be fused with their neighbours. A float has the digits to round these just once.
XLATE_ANYWHERE float sum(float a, float b) {
  XLATE_UNFUSED
  return a + b;
}
XLATE_ANYWHERE float product(float a, float b) {
  XLATE_UNFUSED
  return a * b;
}

// AMD GPUs have an instruction for half. For bfloat16, HIP rounds to float first.
template <class T>
XLATE_DEVICE T multiply_add(T a, T b, T c) {
  return std::is_same<T, __half>::value ? __hfma(a, b, c) : T(fused(float(a), float(b), float(c)));
}
template <class Pair>
XLATE_DEVICE Pair multiply_add_lanes(Pair a, Pair b, Pair c) {
  return std::is_same<Pair, __half2>::value ? __hfma2(a, b, c)
                                            : Pair(multiply_add(a.x, b.x, c.x), multiply_add(a.y, b.y, c.y));
}

XLATE_ANYWHERE bool unequal(float a, float b) { return a != b; }

}  // namespace narrow
}  // namespace xlate

// These are templates, so that they take both types and the overloads of the program win. NVIDIA's own serve there.
#ifdef XLATE_NVCC
#define XLATE_NARROW_OR(native, ...) native
#else
#define XLATE_NARROW_OR(native, ...) __VA_ARGS__
#endif
#define XLATE_NARROW_BINARY(Result, name, ...)                      \
  template <class A, class B, class T = xlate::narrow::among<A, B>> \
  XLATE_ANYWHERE Result xlate_##name(A left, B right) {             \
    const T a = left, b = right;                                    \
    return XLATE_NARROW_OR(__##name(a, b), __VA_ARGS__);            \
  }
#define XLATE_NARROW_TERNARY(name, ...)                                         \
  template <class A, class B, class C, class T = xlate::narrow::among<A, B, C>> \
  XLATE_DEVICE T xlate_##name(A left, B right, C addend) {                      \
    const T a = left, b = right, c = addend;                                    \
    return XLATE_NARROW_OR(__##name(a, b, c), __VA_ARGS__);                     \
  }

#define XLATE_NARROW_LANES(name, name2, ...) \
  XLATE_NARROW_BINARY(T, name, __VA_ARGS__)  \
  XLATE_NARROW_BINARY(T, name2, T(xlate_##name(a.x, b.x), xlate_##name(a.y, b.y)))
XLATE_NARROW_LANES(hadd_rn, hadd2_rn, T(xlate::narrow::sum(float(a), float(b))))
XLATE_NARROW_LANES(hsub_rn, hsub2_rn, T(xlate::narrow::sum(float(a), -float(b))))
XLATE_NARROW_LANES(hmul_rn, hmul2_rn, T(xlate::narrow::product(float(a), float(b))))
XLATE_NARROW_LANES(hadd_sat, hadd2_sat, xlate::narrow::saturated(xlate_hadd_rn(a, b)))
XLATE_NARROW_LANES(hsub_sat, hsub2_sat, xlate::narrow::saturated(xlate_hsub_rn(a, b)))
XLATE_NARROW_LANES(hmul_sat, hmul2_sat, xlate::narrow::saturated(xlate_hmul_rn(a, b)))
XLATE_NARROW_LANES(hmax, hmax2, xlate::narrow::yields(float(a), float(b)) ? b : a)
XLATE_NARROW_LANES(hmin, hmin2, xlate::narrow::yields(-float(a), -float(b)) ? b : a)
XLATE_NARROW_LANES(hmax_nan, hmax2_nan, float(a) != float(a) ? a : float(b) != float(b) ? b : xlate_hmax(a, b))
XLATE_NARROW_LANES(hmin_nan, hmin2_nan, float(a) != float(a) ? a : float(b) != float(b) ? b : xlate_hmin(a, b))

XLATE_NARROW_TERNARY(hfma, xlate::narrow::multiply_add(a, b, c))
XLATE_NARROW_TERNARY(hfma_sat, xlate::narrow::saturated(xlate_hfma(a, b, c)))
XLATE_NARROW_TERNARY(hfma_relu, xlate_hmax_nan(xlate_hfma(a, b, c), 0.0f))
XLATE_NARROW_TERNARY(hfma2, xlate::narrow::multiply_add_lanes(a, b, c))
XLATE_NARROW_TERNARY(hfma2_sat, T(xlate_hfma_sat(a.x, b.x, c.x), xlate_hfma_sat(a.y, b.y, c.y)))
XLATE_NARROW_TERNARY(hfma2_relu, T(xlate_hfma_relu(a.x, b.x, c.x), xlate_hfma_relu(a.y, b.y, c.y)))
XLATE_NARROW_TERNARY(hcmadd, T(xlate_hfma(-a.y, b.y, xlate_hfma(a.x, b.x, c.x)),
                               xlate_hfma(a.y, b.x, xlate_hfma(a.x, b.y, c.y))))

#define XLATE_NARROW_MASK(name, test)            \
  XLATE_NARROW_BINARY(unsigned, h##name##2_mask, \
                      (test(float(a.x), float(b.x)) ? 0xffffu : 0) | (test(float(a.y), float(b.y)) ? 0xffff0000u : 0))
XLATE_NARROW_MASK(eq, !xlate::narrow::unequal)
XLATE_NARROW_MASK(lt, __builtin_isless)
XLATE_NARROW_MASK(le, __builtin_islessequal)
XLATE_NARROW_MASK(ge, __builtin_isgreaterequal)

#define XLATE_NARROW_PAIR_TESTS(name, test)                                                                       \
  XLATE_NARROW_MASK(name, test)                                                                                   \
  XLATE_NARROW_BINARY(T, h##name##2, T(float(test(float(a.x), float(b.x))), float(test(float(a.y), float(b.y))))) \
  XLATE_NARROW_BINARY(bool, hb##name##2, test(float(a.x), float(b.x)) && test(float(a.y), float(b.y)))
XLATE_NARROW_BINARY(bool, hne, __builtin_islessgreater(float(a), float(b)))
XLATE_NARROW_PAIR_TESTS(ne, __builtin_islessgreater)
XLATE_NARROW_PAIR_TESTS(gt, __builtin_isgreater)
XLATE_NARROW_PAIR_TESTS(equ, !__builtin_islessgreater)
XLATE_NARROW_PAIR_TESTS(neu, xlate::narrow::unequal)
XLATE_NARROW_PAIR_TESTS(ltu, !__builtin_isgreaterequal)
XLATE_NARROW_PAIR_TESTS(leu, !__builtin_isgreater)
XLATE_NARROW_PAIR_TESTS(gtu, !__builtin_islessequal)
XLATE_NARROW_PAIR_TESTS(geu, !__builtin_isless)

template <class T>
XLATE_ANYWHERE int xlate_hisinf(T x) {
  return (float(x) == INFINITY) - (float(x) == -INFINITY);
}
template <class Pair>
XLATE_ANYWHERE Pair xlate_hisnan2(Pair v) {
  return Pair(float(float(v.x) != float(v.x)), float(float(v.y) != float(v.y)));
}

template <class T>
XLATE_DEVICE T xlate_htanh(T x) {
  return T(tanhf(float(x)));
}
template <class Pair>
XLATE_DEVICE Pair xlate_h2tanh(Pair x) {
  return Pair(xlate_htanh(x.x), xlate_htanh(x.y));
}
#endif

#endif  // XLATE_HIP_HALF_H
