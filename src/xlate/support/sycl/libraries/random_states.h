// cuRAND's generators for kernels. They give cuRAND's bits for the same seed, subsequence and offset.
#ifndef XLATE_SYCL_LIBRARIES_RANDOM_STATES_H
#define XLATE_SYCL_LIBRARIES_RANDOM_STATES_H

#include "../vectors.h"

#include "../extensions.h"

namespace xlate::rng {
namespace detail {

// Marsaglia's xorshift is linear, so n steps are x^n modulo its characteristic polynomial, applied to the state.
struct polynomial {
  unsigned words[5];
  constexpr bool has(int power) const { return words[power / 32] >> power % 32 & 1; }
};
constexpr polynomial below_leading_term = {{0x60001, 0x8610030, 0x62121, 0xf3c0035, 0xf0e}};

constexpr polynomial squared(const polynomial &p) {
  polynomial result = {};
  for (int power = 159; power >= 0; --power) {
    const bool overflows = result.has(159), adds = p.has(power);
    for (int i = 4; i >= 0; --i)
      result.words[i] = (result.words[i] << 1 | (i ? result.words[i - 1] >> 31 : 0)) ^
                        (overflows ? below_leading_term.words[i] : 0) ^ (adds ? p.words[i] : 0);
  }
  return result;
}

// The jump by 2^N steps.
template <int N>
inline constexpr polynomial jump = squared(jump<N - 1>);
template <>
inline constexpr polynomial jump<0> = {{2}};

struct jump_table {
  polynomial by_power[131];
};
template <int... N>
constexpr jump_table tabulate(std::integer_sequence<int, N...>) {
  return {{jump<N>...}};
}
constexpr jump_table jumps = tabulate(std::make_integer_sequence<int, 131>());

// Normal numbers come in pairs, and the second waits here. It waits as bits, since a device without fp64 refuses
// even a kernel that only copies a double.
struct spare_normals {
  bool has_float, has_double;
  uint32_t spare_float;
  uint64_t spare_double;
};

}  // namespace detail

struct xorwow {
  unsigned d, v[5];
  detail::spare_normals normals;

  void shift() {
    const unsigned t = v[0] ^ v[0] >> 2;
    for (int i = 0; i < 4; ++i) v[i] = v[i + 1];
    v[4] ^= v[4] << 4 ^ t ^ t << 1;
  }
  unsigned next() { return shift(), v[4] + (d += 362437); }
  void seed(uint64_t value) {
    const unsigned low = 1099087573u * (unsigned(value) ^ 0xaad26b49u),
                   high = 2591861531u * (unsigned(value >> 32) ^ 0xf7dcefddu);
    *this = {
        6615241 + low + high, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}, {}};
  }
  void skip(uint64_t steps) { leap(steps, 0), d += 362437 * unsigned(steps); }
  void skip_subsequences(uint64_t count) { leap(count, 67); }

  void leap(uint64_t count, int power) {
    for (; count; count >>= 1, ++power) {
      if (!(count & 1)) continue;
      unsigned sum[5] = {};
      for (int term = 0; term < 160; ++term, shift())
        for (int i = 0; i < 5; ++i) sum[i] ^= detail::jumps.by_power[power].has(term) ? v[i] : 0;
      for (int i = 0; i < 5; ++i) v[i] = sum[i];
    }
  }
};

// Philox4x32-10 of Salmon, Moraes, Dror and Shaw.
struct philox {
  uint64_t key, counter, subsequence;
  unsigned output[4], used;
  detail::spare_normals normals;

  void refill() {
    unsigned a = unsigned(counter), b = counter >> 32, c = unsigned(subsequence), d = subsequence >> 32;
    for (unsigned round = 0; round < 10; ++round) {
      const uint64_t left = 0xd2511f53ull * a, right = 0xcd9e8d57ull * c;
      a = unsigned(right >> 32) ^ b ^ (unsigned(key) + round * 0x9e3779b9u), b = unsigned(right);
      c = unsigned(left >> 32) ^ d ^ (unsigned(key >> 32) + round * 0xbb67ae85u), d = unsigned(left);
    }
    output[0] = a, output[1] = b, output[2] = c, output[3] = d;
  }
  unsigned next() {
    const unsigned value = output[used];
    return used < 3 ? void(++used) : skip(1), value;
  }
  void seed(uint64_t value) { *this = {value, 0, 0, {}, 0, {}}, refill(); }
  void skip(uint64_t steps) {
    const uint64_t blocks = steps / 4 + (used + steps % 4) / 4;
    used = (used + steps % 4) % 4, counter += blocks, subsequence += counter < blocks;
    refill();
  }
  void skip_subsequences(uint64_t count) { subsequence += count, refill(); }
};

namespace detail {

// The steps of one half of MRG32k3a are powers of a matrix.
template <uint64_t Modulus>
struct recurrence {
  unsigned rows[3][3];

  constexpr void advance(unsigned (&state)[3]) const {
    uint64_t next[3] = {};
    for (int i = 0; i < 9; ++i) next[i / 3] += uint64_t(rows[i / 3][i % 3]) * state[i % 3] % Modulus;
    for (int i = 0; i < 3; ++i) state[i] = next[i] % Modulus;
  }
  constexpr recurrence squared(int times) const {
    recurrence made = *this;
    while (times-- > 0) made = made.squared_once();
    return made;
  }
  constexpr recurrence squared_once() const {
    recurrence made = {};
    for (int column = 0; column < 3; ++column) {
      unsigned own[3] = {rows[0][column], rows[1][column], rows[2][column]};
      advance(own);
      for (int row = 0; row < 3; ++row) made.rows[row][column] = own[row];
    }
    return made;
  }
};
constexpr uint64_t first_modulus = 4294967087, second_modulus = 4294944443;
constexpr recurrence<first_modulus> first_half = {{{0, 1, 0}, {0, 0, 1}, {first_modulus - 810728, 1403580, 0}}};
constexpr recurrence<second_modulus> second_half = {{{0, 1, 0}, {0, 0, 1}, {second_modulus - 1370589, 0, 527612}}};

}  // namespace detail

// L'Ecuyer's combined multiple recursive generator.
struct mrg32k3a {
  unsigned first[3], second[3];
  detail::spare_normals normals;

  // From 1 to the first modulus.
  unsigned draw() {
    detail::first_half.advance(first), detail::second_half.advance(second);
    return unsigned(first[2] - second[2] + (first[2] > second[2] ? 0 : detail::first_modulus));
  }
  unsigned next() { return unsigned(draw() * 1.000000048662); }
  void seed(uint64_t value) {
    const uint64_t parts[] = {value ? unsigned(value) ^ 0x55555555 : 1, value ? unsigned(value >> 32) ^ 0xaaaaaaaa : 1};
    for (int i = 0; i < 3; ++i)
      first[i] = 12345 * parts[i % 2] % detail::first_modulus,
      second[i] = 12345 * parts[1 - i % 2] % detail::second_modulus;
    normals = {};
  }
  void skip(uint64_t steps) { leap(steps, detail::first_half, detail::second_half); }
  template <int Power = 76>
  void skip_subsequences(uint64_t count) {
    constexpr auto one = detail::first_half.squared(Power);
    constexpr auto other = detail::second_half.squared(Power);
    leap(count, one, other);
  }

  template <class One, class Other>
  void leap(uint64_t count, One one, Other other) {
    for (; count; count >>= 1, one = one.squared_once(), other = other.squared_once())
      if (count & 1) one.advance(first), other.advance(second);
  }
};

template <class State>
void init(uint64_t seed, uint64_t subsequence, uint64_t offset, State *state) {
  state->seed(seed), state->skip_subsequences(subsequence), state->skip(offset);
}
template <class State>
auto skipahead(uint64_t steps, State *state) -> decltype(state->skip(steps)) {
  state->skip(steps);
}
template <class State>
void skipahead_sequence(uint64_t count, State *state) {
  state->skip_subsequences(count);
}

inline void skipahead_subsequence(uint64_t count, mrg32k3a *state) { state->skip_subsequences(count); }
inline void skipahead_sequence(uint64_t count, mrg32k3a *state) { state->skip_subsequences<127>(count); }

template <class State>
unsigned bits(State *state) {
  return state->next();
}
inline ::uint4 bits4(philox *state) { return {state->next(), state->next(), state->next(), state->next()}; }

// Above 0 and up to 1.
template <class State>
float uniform(State *state) {
  return state->next() * 0x1p-32f + 0x1p-33f;
}
inline double uniform_double(mrg32k3a *state) { return state->draw() * 2.3283065498378288e-10; }
inline float uniform(mrg32k3a *state) { return float(uniform_double(state)); }
inline ::float4 uniform4(philox *state) { return {uniform(state), uniform(state), uniform(state), uniform(state)}; }

namespace detail {

template <class State>
double uniform_53_bits(State *state) {
  const uint64_t low = state->next(), high = state->next();
  return (low ^ high << 21) * 0x1p-53 + 0x1p-54;
}

inline double uniform_53_bits(mrg32k3a *state) { return uniform_double(state); }

template <class Pair, class Real>
Pair box_muller(Real u, Real turn) {
  const Real radius = sycl::sqrt(-2 * sycl::log(u));
  return {radius * sycl::sinpi(2 * turn), radius * sycl::cospi(2 * turn)};
}

}  // namespace detail

inline double uniform_double(xorwow *state) { return detail::uniform_53_bits(state); }
inline double uniform_double(philox *state) { return state->next() * 0x1p-32 + 0x1p-32; }
inline ::double2 uniform2_double(philox *state) {
  return {detail::uniform_53_bits(state), detail::uniform_53_bits(state)};
}

template <class State>
::float2 normal2(State *state) {
  const float u = uniform(state);
  return detail::box_muller<::float2>(u, uniform(state));
}
template <class State>
::double2 normal2_double(State *state) {
  const double u = detail::uniform_53_bits(state);
  return detail::box_muller<::double2>(u, detail::uniform_53_bits(state));
}
inline ::float4 normal4(philox *state) {
  const ::float2 first = normal2(state), second = normal2(state);
  return {first.x, first.y, second.x, second.y};
}

#define XLATE_NORMAL(Real, suffix)                                                                          \
  template <class State>                                                                                    \
  Real normal##suffix(State *state) {                                                                       \
    if (std::exchange(state->normals.has_##Real, false)) return bits_as<Real>(state->normals.spare_##Real); \
    const auto both = normal2##suffix(state);                                                               \
    state->normals.spare_##Real = bits_as<decltype(state->normals.spare_##Real)>(both.y);                   \
    return state->normals.has_##Real = true, both.x;                                                        \
  }                                                                                                         \
  template <class State>                                                                                    \
  Real log_normal##suffix(State *state, Real mean, Real deviation) {                                        \
    return sycl::exp(mean + deviation * normal##suffix(state));                                             \
  }
XLATE_NORMAL(float, )
XLATE_NORMAL(double, _double)

}  // namespace xlate::rng

#endif  // XLATE_SYCL_LIBRARIES_RANDOM_STATES_H
