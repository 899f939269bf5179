// Bessel functions, computed in double. Near their zeros only the absolute error is small.
#ifndef XLATE_COMMON_BESSEL_H
#define XLATE_COMMON_BESSEL_H

#include "extra_math.h"

namespace xlate {
namespace math {

// The functions of the first and second kind, each of orders 0 and 1.
struct Bessel {
  double j[2], y[2];
};

// Term `k` of the expansions for a large argument, over the term before it.
inline double hankel_step(int order, int k, double x) {
  return (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
}

inline Bessel far_bessel(double x) {
  const double sine = ::sin(x), cosine = ::cos(x), size = 1 / (::sqrt(pi) * ::sqrt(x));
  const double in_phase[] = {cosine + sine, sine - cosine}, behind[] = {sine - cosine, -cosine - sine};
  Bessel made;
  for (int order = 0; order < 2; ++order) {
    double even = 1, odd = 0, term = 1;
    for (int k = 1; k < 24; k += 2)
      odd += term *= hankel_step(order, k, x), even += term *= -hankel_step(order, k + 1, x);
    made.j[order] = size * (even * in_phase[order] - odd * behind[order]);
    made.y[order] = size * (even * behind[order] + odd * in_phase[order]);
  }
  return made;
}

// Miller's recurrence on the ratios of successive orders, with Neumann's series for the second kind.
inline Bessel near_bessel(double x) {
  double ratio = 0, all = 0, even = 0, odd = 0;
  for (int k = 2 * int(x) + 24; k > 0; --k) {
    const int half = k / 2, sign = half % 2 ? -1 : 1;
    if (k % 2 == 0) all += 2, even += double(sign) / half;
    if (k % 2 == 1 && half) odd += double(sign * k) / (half * (half + 1));
    ratio = x / (2 * k - x * ratio), all *= ratio, even *= ratio, odd *= ratio;
  }
  const double j0 = 1 / (1 + all), j1 = j0 * ratio, logarithm = ::log(x) - 0.11593151565841244881;  // log 2 - gamma
  if (x == 0) return {{1, 0}, {-INFINITY, -INFINITY}};
  return {{j0, j1},
          {2 / pi * j0 * (logarithm - 2 * even), 2 / pi * ((logarithm - 1) * j1 - j0 * odd) - 2 / pi * j0 / x}};
}

inline Bessel bessel(double x) {
  if (!(x >= 0)) return {{NAN, NAN}, {NAN, NAN}};
  return x < 25 ? near_bessel(x) : x == INFINITY ? Bessel() : far_bessel(x);
}

inline double bessel_raised(const double (&first)[2], int order, double x) {
  double before = first[0], value = first[order > 0];
  for (int k = 1; k < order && value != -INFINITY; ++k) {
    const double next = 2 * k / x * value - before;
    before = value, value = next;
  }
  return value;
}

// Raising the order is stable only while it is below the argument.
inline double bessel_j(int order, double signed_x) {
  if (order < 0) return NAN;
  const double x = ::fabs(signed_x);
  const int stable = order < 2 || !(x < order) ? order : int(x);
  double value = bessel_raised(bessel(x).j, stable, x), ratio = 0;
  for (int k = 2 * order + 24; stable < order && k > stable; --k)
    ratio = x / (2 * k - x * ratio), value *= k > order ? 1 : ratio;
  return order % 2 ? ::copysign(1.0, signed_x) * value : value;
}

inline double bessel_y(int order, double x) { return order < 0 ? NAN : bessel_raised(bessel(x).y, order, x); }

// The modified function of order 0 or 1.
inline double bessel_i(int order, double signed_x) {
  const double x = ::fabs(signed_x), sign = order ? ::copysign(1.0, signed_x) : 1;
  double sum = 1, term = 1;
  if (x < 20) {
    for (int k = 1; k < 40; ++k) sum += term *= x / (4 * k * (k + order)) * x;
    return order ? signed_x / 2 * sum : sum;
  }
  for (int k = 1; k < 30; ++k) sum += term *= -hankel_step(order, k, x);
  return sign * (x > 800 ? INFINITY : ::exp(x / 2) * (sum / ::sqrt(2 * pi * x)) * ::exp(x / 2));
}

}  // namespace math
}  // namespace xlate

#define XLATE_MODIFIED_BESSEL(order)                                                              \
  inline double cyl_bessel_i##order(double x) { return xlate::math::bessel_i(order, x); }         \
  inline float cyl_bessel_i##order##f(float x) { return float(xlate::math::bessel_i(order, x)); } \
  template <class T, xlate::require<std::is_same<T, float>::value> = 0>                           \
  float cyl_bessel_i##order(T x) {                                                                \
    return cyl_bessel_i##order##f(x);                                                             \
  }
XLATE_MODIFIED_BESSEL(0)
XLATE_MODIFIED_BESSEL(1)

#endif  // XLATE_COMMON_BESSEL_H
