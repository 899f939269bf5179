// CUDA's additions to <math.h> for float, within CUDA's documented errors and without a double, which many of Intel's
// GPUs lack. Where a float is too short, a pair of them serves. This is plain C++, so any compiler can test it.
#ifndef XLATE_SYCL_FLOAT_MATH_H
#define XLATE_SYCL_FLOAT_MATH_H

#include "../common/rounding.h"

namespace xlate::single {

// The number high + low, which has about 44 bits.
struct wide {
  float high, low = 0;

  static wide sum(float a, float b) { return {a + b, rounding::sum_error(a, b, a + b)}; }
  friend wide operator-(wide a) { return {-a.high, -a.low}; }
  friend wide operator+(wide a, wide b) {
    const wide first = sum(a.high, b.high);
    return sum(first.high, first.low + (a.low + b.low));
  }
  friend wide operator-(wide a, wide b) { return a + -b; }
  friend wide operator*(wide a, wide b) {
    XLATE_UNFUSED
    const float first = a.high * b.high;
    return sum(first, fmaf(a.high, b.high, -first) + fmaf(a.high, b.low, a.low * b.high));
  }
  friend wide operator/(wide a, wide b) {
    const float first = a.high / b.high;
    return sum(first, (a - b * wide{first}).high / b.high);
  }
};

constexpr wide half_root_pi = {0.886226952f, -2.66232003e-8f}, root_half = {0.707106769f, 1.21016172e-8f};
constexpr wide log_2 = {0.693147182f, -1.90465432e-9f};

// The highest power comes first.
template <int Count>
float polynomial(const float (&coefficients)[Count], float x) {
  float sum = 0;
  for (float coefficient : coefficients) sum = fmaf(sum, x, coefficient);
  return sum;
}

// e^x is the result times 2^exponent.
inline wide scaled_exp(wide x, int &exponent) {
  const float turns = rintf(x.high * 1.44269504f);
  const wide r = x - log_2 * wide{turns};
  const float taylor[] = {1 / 40320.0f, 1 / 5040.0f, 1 / 720.0f, 1 / 120.0f, 1 / 24.0f, 1 / 6.0f, 1 / 2.0f};
  exponent = int(turns);
  return wide{1} + r + wide{r.high * r.high * polynomial(taylor, r.high)};
}

// For x from 0 on. The polynomial interpolates (1 + 2x) erfcx(x) at 14 Chebyshev points of q = (x - 2) / (x + 2),
// after Shepherd and Laframboise.
inline wide positive_erfcx(wide x) {
  const float tail[] = {-1.98998514e-5f, -2.0355681e-5f,  1.28052197e-4f, 2.21873066e-4f,
                        -4.38786083e-4f, -1.46441348e-3f, 1.26593886e-3f, 8.72478727e-3f,
                        -8.03312007e-3f, -5.42203076e-2f, 0.16405122f};
  const wide q = (x - wide{2}) / (x + wide{2});
  const wide square_term = wide::sum(-0.166030377f, q.high * polynomial(tail, q.high));
  return (wide{1.27697837f, 7.84580956e-9f} + q * (wide{-0.0927638263f} + q * square_term)) / (wide{1} + x + x);
}

inline float erfcx(float x) {
  if (!(x < 1e5f)) return 0.564189584f / x;
  if (x < -10) return INFINITY;
  const wide positive = positive_erfcx({fabsf(x)});
  if (x >= 0) return positive.high;
  int exponent;
  const wide growth = scaled_exp(wide{x} * wide{x}, exponent);
  return ldexpf((growth - positive * wide{ldexpf(0.5f, -exponent)}).high, exponent + 1);
}

inline float normcdf(float x) {
  if (!(fabsf(x) < 15)) return x > 0 ? 1 : x < 0 ? 0 : x;
  int exponent;
  const wide decay = scaled_exp(wide{x} * wide{-x / 2}, exponent);
  const float tail = ldexpf((decay * positive_erfcx(wide{fabsf(x)} * root_half)).high, exponent - 1);
  return x < 0 ? tail : 1 - tail;
}

// For y between -1/2 and 1/2, by Maclaurin's series.
inline wide central_erfinv(float y) {
  const float series[] = {0.0232522617f, 0.0255124987f, 0.0282346148f, 0.0315727633f, 0.0357572131f, 0.0411473949f,
                          0.0483360632f, 0.0583725009f, 0.0732990794f, 0.0976636195f, 0.143931731f,  0.261799388f};
  return half_root_pi * wide::sum(y, y * y * y * polynomial(series, y * y));
}

// For y above 0 and up to 1/2: formula 26.2.23 of Abramowitz and Stegun, and one step of Halley's method.
inline wide tail_erfcinv(float y) {
  int exponent, y_exponent;
  const float significand = frexpf(y, &y_exponent), t = sqrtf(-2 * (logf(significand) + (y_exponent - 1) * log_2.high));
  const float top[] = {0.010328f, 0.802853f, 2.515517f}, bottom[] = {0.001308f, 0.189269f, 1.432788f, 1};
  const float x = (t - polynomial(top, t) / polynomial(bottom, t)) * root_half.high;
  const wide growth = scaled_exp(wide{x} * wide{x}, exponent);
  const wide gap = positive_erfcx({x}) - growth * wide{ldexpf(significand, y_exponent + exponent)};
  const float step = gap.high * half_root_pi.high;
  return wide::sum(x, step / (1 - x * step));
}

// For y between 0 and 2.
inline wide wide_erfcinv(float y) {
  if (y > 0.5f && y < 1.5f) return central_erfinv(1 - y);
  const wide x = tail_erfcinv(y < 1 ? y : 2 - y);
  return y < 1 ? x : -x;
}

inline float erfcinv(float y) {
  if (y > 0 && y < 2) return wide_erfcinv(y).high;
  return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
}
inline float erfinv(float y) { return copysignf(fabsf(y) < 0.5f ? central_erfinv(y).high : erfcinv(1 - fabsf(y)), y); }
inline float normcdfinv(float y) { return y > 0 && y < 1 ? -(wide_erfcinv(2 * y) / root_half).high : -erfcinv(2 * y); }

inline float rcbrt(float x) {
  if (!rounding::ordinary(x)) return 1 / x;
  int exponent;
  frexpf(x, &exponent);
  const float scaled = ldexpf(x, -exponent / 3 * 3), guess = 1 / cbrtf(scaled);
  const float gap = (wide{1} - wide{scaled} * wide{guess} * wide{guess} * wide{guess}).high;
  return ldexpf(fmaf(guess, gap / 3, guess), -exponent / 3);
}

// For x near 1. Of a float it is the correctly rounded result.
inline float inverse_root(wide x) {
  const float guess = 1 / sqrtf(x.high);
  const wide square = wide{guess} * wide{guess};
  const float gap = (wide{1} - x * wide{square.high} - x * wide{square.low}).high;
  return fmaf(guess, fmaf(0.375f * gap, gap, gap / 2), guess);
}

inline float rounded_rsqrt(float x) {
  if (!rounding::ordinary(x)) return 1 / sqrtf(x);
  int exponent;
  frexpf(x, &exponent);
  return ldexpf(inverse_root({ldexpf(x, -exponent / 2 * 2)}), -exponent / 2);
}

// The sum of the squares is `squares` times 4^exponent.
struct scaled_squares {
  wide squares = {0};
  int exponent = 0;
  bool is_ordinary;

  scaled_squares(float a, float b, float c, float d) {
    const float terms[] = {a, b, c, d}, largest = fmaxf(fmaxf(fabsf(a), fabsf(b)), fmaxf(fabsf(c), fabsf(d)));
    is_ordinary = rounding::ordinary(largest);
    if (is_ordinary) frexpf(largest, &exponent);
    for (float term : terms) squares = squares + wide{ldexpf(term, -exponent)} * wide{ldexpf(term, -exponent)};
    for (float term : terms)
      if (fabsf(term) == INFINITY) squares = {INFINITY}, is_ordinary = false;  // even beside a NaN
  }
};

inline float norm(float a, float b, float c, float d) {
  const scaled_squares sum(a, b, c, d);
  return ldexpf(sqrtf(sum.squares.high), sum.exponent);
}
inline float rnorm(float a, float b, float c, float d) {
  const scaled_squares sum(a, b, c, d);
  return sum.is_ordinary ? ldexpf(inverse_root(sum.squares), -sum.exponent) : 1 / sum.squares.high;
}

}  // namespace xlate::single

#endif  // XLATE_SYCL_FLOAT_MATH_H
