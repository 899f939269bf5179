// Thrust's linear congruential engines and its distributions, which give Thrust's numbers. Kernels can use them.
#ifndef XLATE_SYCL_LIBRARIES_RANDOM_NUMBERS_H
#define XLATE_SYCL_LIBRARIES_RANDOM_NUMBERS_H

#include "../math.h"

namespace xlate::dpl {
inline namespace random {

// A Modulus of 0 is that of the type. Products fit in 64 bits.
template <class T, T Multiplier, T Increment, T Modulus>
class linear_congruential_engine {
  static_assert(sizeof(T) <= 4 || Modulus <= 0xffffffff);
  static constexpr T reduced(uint64_t x) { return Modulus ? T(x % (Modulus + !Modulus)) : T(x); }
  T state_;

 public:
  using result_type = T;
  static constexpr T min = Increment == 0, max = Modulus - 1, default_seed = 1;

  explicit linear_congruential_engine(T value = default_seed) { seed(value); }
  void seed(T value = default_seed) { state_ = reduced(Increment) == 0 && reduced(value) == 0 ? 1 : reduced(value); }
  T operator()() { return state_ = reduced(uint64_t(Multiplier) * state_ + Increment); }
  void discard(unsigned long long steps) {
    for (uint64_t factor = Multiplier, addend = Increment; steps; steps >>= 1) {
      if (steps & 1) state_ = reduced(factor * state_ + addend);
      addend = reduced(factor * addend + addend), factor = reduced(factor * factor);
    }
  }
};
using minstd_rand0 = linear_congruential_engine<uint32_t, 16807, 0, 2147483647>;
using minstd_rand = linear_congruential_engine<uint32_t, 48271, 0, 2147483647>;
using default_random_engine = minstd_rand;

template <class Real = double>
struct uniform_real_distribution {
  using result_type = Real;
  Real low, high;
  explicit uniform_real_distribution(Real a = 0, Real b = 1) : low(a), high(b) {}
  template <class Engine>
  Real operator()(Engine &engine) const {
    return Real(engine() - Engine::min) / (1 + Real(Engine::max - Engine::min)) * (high - low) + low;
  }
};

template <class Integer = int>
struct uniform_int_distribution {
  using result_type = Integer;
  Integer low, high;
  explicit uniform_int_distribution(Integer a = 0, Integer b = std::numeric_limits<Integer>::max()) : low(a), high(b) {}
  template <class Engine>
  Integer operator()(Engine &engine) const {
    return Integer(uniform_real_distribution<double>(low, high + 1.0)(engine));
  }
};

// The inverse of the distribution function, taken in the nearer tail.
template <class Real = double>
struct normal_distribution {
  using result_type = Real;
  Real centre, deviation;
  explicit normal_distribution(Real mean = 0, Real stddev = 1) : centre(mean), deviation(stddev) {}
  template <class Engine>
  Real operator()(Engine &engine) const {
    constexpr auto range = Engine::max - Engine::min;
    constexpr Real step = 1.0 / range, root = 1.4142135623730951;
    const auto drawn = engine() - Engine::min;
    const bool is_high = drawn > range / 2;
    return centre +
           deviation * (is_high ? root : -root) * ::erfcinv(2 * ((is_high ? range - drawn : drawn) * step + step / 2));
  }
};

}  // namespace random
}  // namespace xlate::dpl

#endif  // XLATE_SYCL_LIBRARIES_RANDOM_NUMBERS_H
