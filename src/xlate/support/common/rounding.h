// Arithmetic in IEEE 754's directed rounding modes, on hardware that rounds to nearest. Each operation finds the
// nearest result and the sign of its error, exactly, and steps to the neighbour where the mode asks for it.
#ifndef XLATE_COMMON_ROUNDING_H
#define XLATE_COMMON_ROUNDING_H

#include <math.h>

#include "base.h"

// Keeps a product from being fused with a sum.
#ifdef __clang__
#define XLATE_UNFUSED _Pragma("clang fp contract(off)")
#else
#define XLATE_UNFUSED
#endif

namespace xlate {
namespace rounding {

enum Mode { rn, rz, ru, rd };

// `excess` has the sign of the exact result minus `nearest`.
template <class T, class Excess>
XLATE_DEVICE T adjust(T nearest, Excess excess, Mode mode) {
  if (excess > 0 && (mode == ru || (mode == rz && nearest < 0))) return nextafter(nearest, T(INFINITY));
  if (excess < 0 && (mode == rd || (mode == rz && nearest > 0))) return nextafter(nearest, T(-INFINITY));
  return nearest;
}

// Finite and not zero. Compared as reals, DPC++ would leave out the subnormal numbers.
XLATE_DEVICE bool ordinary(float x) { return (bits_as<uint32_t>(x) << 1) - 1 < 0xfeffffffu; }
XLATE_DEVICE bool ordinary(double x) { return (bits_as<uint64_t>(x) << 1) - 1 < 0xffdfffffffffffffull; }

// a + b - sum, exactly, for sum = a + b.
template <class T>
XLATE_DEVICE T sum_error(T a, T b, T sum) {
  XLATE_UNFUSED
  return fabs(a) >= fabs(b) ? b - (sum - a) : a - (sum - b);
}

template <class T>
XLATE_DEVICE T add(T a, T b, Mode mode) {
  XLATE_UNFUSED
  T sum = a + b;
  if (mode == rd && sum == 0) return signbit(a) || signbit(b) ? -T(0) : sum;
  return mode != rn && ordinary(a) && ordinary(b) ? adjust(sum, sum_error(a, b, sum), mode) : sum;
}

// The residuals below are taken of the significands, where they can neither underflow nor overflow.
template <class T>
XLATE_DEVICE T multiply(T a, T b, Mode mode) {
  XLATE_UNFUSED
  T product = a * b;
  if (mode == rn || !ordinary(a) || !ordinary(b)) return product;
  int ea, eb;
  T ma = frexp(a, &ea), mb = frexp(b, &eb);
  return adjust(product, fma(ma, mb, -ldexp(product, -ea - eb)), mode);
}

template <class T>
XLATE_DEVICE T divide(T a, T b, Mode mode) {
  T quotient = a / b;
  if (mode == rn || !ordinary(a) || !ordinary(b)) return quotient;
  int ea, eb;
  T ma = frexp(a, &ea), mb = frexp(b, &eb);
  T residual = fma(-ldexp(quotient, eb - ea), mb, ma);
  return adjust(quotient, b < 0 ? -residual : residual, mode);
}

template <class T>
XLATE_DEVICE T square_root(T a, Mode mode) {
  T root = sqrt(a);
  if (mode == rn || !ordinary(root)) return root;
  int exponent;
  T significand = frexp(root, &exponent);
  return adjust(root, fma(-significand, significand, ldexp(a, -2 * exponent)), mode);
}

// The error of a fused multiply-add is Boldo and Muller's sum of three terms.
template <class T>
XLATE_DEVICE T fused(T a, T b, T c, Mode mode) {
  XLATE_UNFUSED
  const T result = fma(a, b, c);
  if (mode == rn) return result;
  if (!ordinary(a) || !ordinary(b)) return add(a * b, c, mode);
  if (!ordinary(c)) return c == 0 ? multiply(a, b, mode) : result;
  int ea, eb, ec;
  const T ma = frexp(a, &ea), mb = frexp(b, &eb), mc = frexp(c, &ec);
  // Of a term that is far smaller than the other, only the sign counts.
  const int digits = sizeof(T) == 4 ? 24 : 53, lead = ec - ea - eb;
  if (lead > digits + 2) return adjust(result, ma * mb, mode);
  const T addend = ldexp(mc, lead > -2 * digits - 4 ? lead : -2 * digits - 4);
  const T nearest = fma(ma, mb, addend), scaled = ldexp(result, -ea - eb);
  if (nearest == 0) return mode == rd ? -T(0) : T(0);
  if (nearest != scaled) return adjust(result, nearest - scaled, mode);  // it overflowed or underflowed
  const T high = ma * mb, low = fma(ma, mb, -high), inner = addend + low, outer = high + inner;
  return adjust(result, ((outer - nearest) + sum_error(high, inner, outer)) + sum_error(addend, low, inner), mode);
}

}  // namespace rounding
}  // namespace xlate

#endif  // XLATE_COMMON_ROUNDING_H
