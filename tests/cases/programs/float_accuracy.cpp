// The float functions of a SYCL port, which use no double, against references that do. Prints the worst error of
// each in units of the last place. The argument is the distance between the bit patterns that are tried.
#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "sycl/dialect.h"

#include "common/extra_math.h"
#include "common/narrow.h"
#include "common/norms.h"
#include "sycl/float_math.h"

using namespace xlate;

static double ulps(float got, double exact) {
  if (got != got || exact != exact) return got != got && exact != exact ? 0 : INFINITY;
  if (isinf(exact) || exact == 0) return got == exact && signbit(got) == signbit(exact) ? 0 : INFINITY;
  exact = std::clamp(exact, -0x1p128, 0x1p128);  // where the next float would be
  return fabs(std::clamp<double>(got, -0x1p128, 0x1p128) - exact) / ldexp(1, std::clamp(ilogb(exact), -126, 127) - 23);
}

static void sweep(const char *name, float (*ours)(float), double (*reference)(double), uint64_t stride) {
  double worst = 0;
  const auto attempt = [&](float x) { worst = std::max(worst, ulps(ours(x), reference(x))); };
  for (uint64_t bits = 0; bits >> 32 == 0; bits += stride) attempt(bits_as<float>(bits));
  for (float x : {0.0f, 1e-45f, 0.25f, 0.5f, 0.75f, 1.0f, 1.5f, 2.0f, 15.0f, 3.4028235e38f, INFINITY, NAN})
    for (float near : {x, nextafterf(x, 0), nextafterf(x, 3)}) attempt(near), attempt(-near);
  printf("%s %g\n", name, worst);
}

static std::mt19937_64 generator;

// Any bits, or few bits at a moderate size, or one of the special values.
template <class T>
static T draw() {
  const T special[] = {0, -T(0), 1, INFINITY, NAN, std::numeric_limits<T>::max(), std::numeric_limits<T>::denorm_min()};
  const unsigned kind = generator() % 16;
  if (kind == 0) return special[generator() % 7] * (generator() % 2 ? 1 : -1);
  if (kind < 8) return bits_as<T>(generator());
  return ldexp(T(int64_t(generator()) >> generator() % 64), int(generator() % 80) - 70);
}

template <class T>
static bool same(T a, T b) {
  return (a != a && b != b) || (a == b && signbit(a) == signbit(b));
}

template <class T>
static int wrong_sums(int count) {
  const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    volatile T a = draw<T>(), b = draw<T>(), c = i % 3 ? draw<T>() : -a * b;
    for (int mode = 0; mode < 4; ++mode) {
      fesetround(modes[mode]);
      volatile T exact = fma(a, b, c);
      fesetround(FE_TONEAREST);
      wrong += !same<T>(exact, rounding::fused<T>(a, b, c, rounding::Mode(mode)));
    }
  }
  return wrong;
}

// The 16-bit number below and the one above are found by bisection.
template <int ExponentBits>
static unsigned narrowed(long double x, int mode) {
  const int fraction_bits = 15 - ExponentBits, bias = (1 << (ExponentBits - 1)) - 1;
  const unsigned infinity = ((1 << ExponentBits) - 1) << fraction_bits, sign = signbit(x) << 15;
  const auto value = [&](unsigned bits) {
    const int stored = bits >> fraction_bits, fraction = bits & ((1 << fraction_bits) - 1);
    return ldexpl(fraction + (stored ? 1 << fraction_bits : 0), std::max(stored, 1) - bias - fraction_bits);
  };
  if (x != x || isinf(x)) return x != x ? 0x7fff : sign | infinity;
  unsigned below = 0;
  for (unsigned step = 1 << 14; step; step /= 2)
    if (below + step < infinity && value(below + step) <= fabsl(x)) below += step;
  const long double middle = (value(below) + value(below + 1)) / 2;
  if (mode == rounding::rn) return sign | (below + (fabsl(x) > middle || (fabsl(x) == middle && below % 2)));
  return sign | (below + (fabsl(x) > value(below) && mode == (sign ? rounding::rd : rounding::ru)));
}

template <int ExponentBits>
static int wrong_narrowings(int count) {
  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    const auto mode = rounding::Mode(i % 4);
    const float single = draw<float>();
    const double twice = draw<double>();
    const int64_t whole = (int64_t(generator() & 0xff80000000000000) >> generator() % 64) + int(generator() % 3) - 1;
    wrong += rounding::narrow<ExponentBits>(single, mode) != narrowed<ExponentBits>(single, mode);
    wrong += rounding::narrow<ExponentBits>(twice, mode) != narrowed<ExponentBits>(twice, mode);
    wrong += rounding::narrow<ExponentBits>(rounding::sticky(whole), mode) != narrowed<ExponentBits>(whole, mode);
  }
  return wrong;
}

#define SWEEP(name) sweep(#name, single::name, math::name, stride)

int main(int, char **arguments) {
  const int stride = atoi(arguments[1]), count = int((1ull << 32) / stride);
  SWEEP(erfcx), SWEEP(erfinv), SWEEP(erfcinv), SWEEP(normcdf), SWEEP(normcdfinv), SWEEP(rcbrt);
  sweep("rounded_rsqrt", single::rounded_rsqrt, math::rsqrt, stride);

  int misrounded = 0;
  for (float x = 1; x < 4; x = nextafterf(x, 4)) misrounded += single::rounded_rsqrt(x) != float(math::rsqrt(x));
  printf("misrounded_roots %d\n", misrounded);

  double norm = 0, rnorm = 0;
  for (int i = 0; i < count; ++i) {
    const float a = draw<float>(), b = draw<float>(), c = i % 2 ? draw<float>() : 0, d = i % 3 ? 0 : 0.9f * a;
    norm = std::max(norm, ulps(single::norm(a, b, c, d), math::norm(a, b, c, d)));
    rnorm = std::max(rnorm, ulps(single::rnorm(a, b, c, d), math::rnorm(a, b, c, d)));
  }
  printf("norm %g\nrnorm %g\n", norm, rnorm);
  printf("wrong_sums %d\n", wrong_sums<float>(count) + wrong_sums<double>(count));
  printf("wrong_narrowings %d\n", wrong_narrowings<5>(count / 4) + wrong_narrowings<8>(count / 4));
}
