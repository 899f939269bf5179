// Half and bfloat16. Arithmetic is done in double, where it rounds no differently, and then narrowed.
#ifndef XLATE_EMU_NARROW_FLOATS_H
#define XLATE_EMU_NARROW_FLOATS_H

#include "atomics.h"
#include "vectors.h"

#include "../../support/common/narrow_functions.h"

namespace xlate {
namespace emu {

template <int E>
struct NarrowBits {
  unsigned short x;
};

template <int E>
struct alignas(4) NarrowPairBits {
  unsigned short x, y;
};

template <int E>
struct Narrow {
  Narrow() = default;
  Narrow(NarrowBits<E> raw) : __x(raw.x) {}
  template <class T, require<std::is_floating_point<T>::value> = 0>
  Narrow(T x) : __x(rounding::narrow<E>(x, rounding::rn)) {}
  template <class T, require<std::is_integral<T>::value> = 0>
  Narrow(T x) : Narrow(XL_OR(rounding::sticky(x), float(x))) {}
  template <int Other>
  explicit Narrow(Narrow<Other> x) : Narrow(float(x)) {}

  operator NarrowBits<E>() const { return {__x}; }
  operator float() const { return rounding::widened<E, 15 - E>(__x); }
  // AMD's instructions saturate to 32 bits, and from half to 16. Narrower results are cut from those.
  template <class T, require<std::is_integral<T>::value && !std::is_same<T, bool>::value> = 0>
  explicit operator T() const {
    using Native = std::conditional_t<E == 5 && sizeof(T) <= 2, short, int>;
    using Saturated = std::conditional_t<std::is_signed<T>::value, Native, std::make_unsigned_t<Native>>;
    using Through = std::conditional_t<XL_OR(true, E == 8 && sizeof(T) == 8), T, Saturated>;
    return T(rounding::to_integer<Through>(float(*this), rounding::rz));
  }

#define XLATE_NARROW_OPERATOR(op)                                                  \
  friend Narrow operator op(Narrow a, Narrow b) { return double(a) op double(b); } \
  friend Narrow &operator op## = (Narrow & a, Narrow b) { return a = a op b; }
  XLATE_NARROW_OPERATOR(+)
  XLATE_NARROW_OPERATOR(-)
  XLATE_NARROW_OPERATOR(*)
  XLATE_NARROW_OPERATOR(/)
  friend Narrow operator+(Narrow a) { return a; }
  friend Narrow operator-(Narrow a) { return -float(a); }
  Narrow &operator++() { return *this += 1; }
  Narrow &operator--() { return *this -= 1; }
  Narrow operator++(int) { return std::exchange(*this, *this + Narrow(1)); }
  Narrow operator--(int) { return std::exchange(*this, *this - Narrow(1)); }

 protected:
  unsigned short __x;  // libcu++ knows it by this name
};

template <int E>
struct alignas(4) NarrowPair {
  Narrow<E> x, y;
  NarrowPair() = default;
  NarrowPair(Narrow<E> low, Narrow<E> high) : x(low), y(high) {}
  // As a template it is no candidate for a list in braces.
  template <int Same, require<Same == E> = 0>
  NarrowPair(NarrowPairBits<Same> raw) : NarrowPair(bits_as<NarrowPair>(raw)) {}
  operator NarrowPairBits<E>() const { return bits_as<NarrowPairBits<E>>(*this); }

#define XLATE_PAIR_OPERATOR(op)                                                                  \
  friend NarrowPair operator op(NarrowPair a, NarrowPair b) { return {a.x op b.x, a.y op b.y}; } \
  friend NarrowPair &operator op## = (NarrowPair & a, NarrowPair b) { return a = a op b; }
  XLATE_PAIR_OPERATOR(+)
  XLATE_PAIR_OPERATOR(-)
  XLATE_PAIR_OPERATOR(*)
  XLATE_PAIR_OPERATOR(/)
  friend NarrowPair operator-(NarrowPair a) { return {-a.x, -a.y}; }
  friend NarrowPair operator+(NarrowPair a) { return a; }
  NarrowPair &operator++() { return *this += {1, 1}; }
  NarrowPair &operator--() { return *this -= {1, 1}; }
  NarrowPair operator++(int) { return std::exchange(*this, *this + NarrowPair(1, 1)); }
  NarrowPair operator--(int) { return std::exchange(*this, *this - NarrowPair(1, 1)); }
};

// Comparisons are templates, so that those of a port win as XLATE_PREFERRED makes them under clang.
#define XLATE_NARROW_COMPARISON(Type, op, formula) \
  template <int E>                                 \
  bool operator op(Type<E> a, Type<E> b) {         \
    return formula;                                \
  }
#define XLATE_BOTH_LANES(op) (a.x op b.x && a.y op b.y)
XLATE_NARROW_COMPARISON(NarrowPair, ==, XLATE_BOTH_LANES(==))
#ifdef XLATE_EMU_HIP
// As in AMD's headers, which negate the opposite test of halves, and order pairs of bfloat16 by `a.x` alone.
#define XLATE_FIRST_LANE(op) (a.x op b.x && a.x op b.y)
XLATE_NARROW_COMPARISON(Narrow, <=, E == 5 ? !(b < a) : float(a) <= float(b))
XLATE_NARROW_COMPARISON(Narrow, >=, E == 5 ? !(a < b) : float(a) >= float(b))
XLATE_NARROW_COMPARISON(NarrowPair, !=, !(a == b))
XLATE_NARROW_COMPARISON(NarrowPair, <, E == 5 ? XLATE_BOTH_LANES(<) : XLATE_FIRST_LANE(<))
XLATE_NARROW_COMPARISON(NarrowPair, >, E == 5 ? XLATE_BOTH_LANES(>) : XLATE_FIRST_LANE(>))
XLATE_NARROW_COMPARISON(NarrowPair, <=, E == 5 ? !(b < a) : XLATE_FIRST_LANE(<=))
XLATE_NARROW_COMPARISON(NarrowPair, >=, E == 5 ? !(a < b) : XLATE_FIRST_LANE(>=))
#else
XLATE_NARROW_COMPARISON(NarrowPair, !=, XLATE_BOTH_LANES(!=))
XLATE_NARROW_COMPARISON(NarrowPair, <, XLATE_BOTH_LANES(<))
XLATE_NARROW_COMPARISON(NarrowPair, >, XLATE_BOTH_LANES(>))
XLATE_NARROW_COMPARISON(NarrowPair, <=, XLATE_BOTH_LANES(<=))
XLATE_NARROW_COMPARISON(NarrowPair, >=, XLATE_BOTH_LANES(>=))
#endif

// Rounded to odd, so that narrowing it rounds just once.
inline double fused(double a, double b, double c) {
  const double down = rounding::add(a * b, c, rounding::rd), up = rounding::add(a * b, c, rounding::ru);
  return bits_as<uint64_t>(down) & 1 ? down : up;
}

}  // namespace emu
}  // namespace xlate

#define XLATE_NARROW_WIDE double
#define XLATE_NARROW_FUSED xlate::emu::fused
#define XLATE_NARROW_FUSED_PAIRS(a, b, c) {xlate::emu::fused(a.x, b.x, c.x), xlate::emu::fused(a.y, b.y, c.y)}
#define XLATE_NARROW_ATOMICS(One, Two) \
  XLATE_ATOMIC_AS(atomicAdd, One, old + value) XLATE_ATOMIC_AS(atomicAdd, Two, old + value)

#endif  // XLATE_EMU_NARROW_FLOATS_H
