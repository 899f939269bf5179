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
  if (mode == rd && sum == 0) return signbit(a) || signbit(b) ? T(-0.0) : sum;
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

XLATE_DEVICE float fused(float a, float b, float c, Mode mode) {
  float result = fmaf(a, b, c);
  if (mode == rn) return result;
  double product = double(a) * b, sum = product + c;
  if (sum == 0) return float(add(product, double(c), mode));
  return adjust(result, sum != result ? sum - result : ordinary(sum) ? sum_error(product, double(c), sum) : 0, mode);
}

// Exact unless a * b overflows or is below 2^-969, where its error has no representation.
XLATE_DEVICE double fused(double a, double b, double c, Mode mode) {
  XLATE_UNFUSED
  double result = fma(a, b, c);
  if (mode == rn) return result;
  if (!ordinary(a) || !ordinary(b)) return add(a * b, c, mode);
  if (c == 0) return multiply(a, b, mode);
  if (!ordinary(c)) return result;
  double high = a * b, low = fma(a, b, -high);
  if (result == 0 && low == 0) return add(high, c, mode);
  if (fabs(result) == INFINITY) return adjust(result, -result, mode);
  double inner = c + low, outer = high + inner;
  double excess = ((outer - result) + sum_error(high, inner, outer)) + sum_error(c, low, inner);
  return adjust(result, excess, mode);
}

}  // namespace rounding
}  // namespace xlate

#endif  // XLATE_COMMON_ROUNDING_H
