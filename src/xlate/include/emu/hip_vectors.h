// HIP's vector class. All of its operators are templates here, so that a program's own win as XLATE_PREFERRED
// makes them under clang.
#ifndef XLATE_EMU_HIP_VECTORS_H
#define XLATE_EMU_HIP_VECTORS_H

#include <type_traits>

namespace xlate {
namespace emu {

template <class T, unsigned N>
struct Elements;
template <class T>
struct Elements<T, 1> {
  T x;
};
template <class T>
struct alignas(2 * sizeof(T)) Elements<T, 2> {
  T x, y;
};
template <class T>
struct Elements<T, 3> {
  T x, y, z;
};
template <class T>
struct alignas(4 * sizeof(T)) Elements<T, 4> {
  T x, y, z, w;
};

template <class S>
using if_scalar = typename std::enable_if<std::is_arithmetic<S>::value>::type;

}  // namespace emu
}  // namespace xlate

template <class T, unsigned N>
struct HIP_vector_type : xlate::emu::Elements<T, N> {
  using value_type = T;
  HIP_vector_type() = default;
  template <class S, class = xlate::emu::if_scalar<S>>
  explicit HIP_vector_type(S all) {
    for (unsigned i = 0; i < N; ++i) reinterpret_cast<T *>(this)[i] = static_cast<T>(all);
  }
  template <class... S, typename std::enable_if<(N > 1 && sizeof...(S) == N), int>::type = 0>
  constexpr HIP_vector_type(S... each) : xlate::emu::Elements<T, N>{static_cast<T>(each)...} {}
};

#define XLATE_V HIP_vector_type<T, N>
#define XLATE_VECTOR_OPERATOR(op)                                                                            \
  template <class T, unsigned N>                                                                             \
  XLATE_V &operator op##=(XLATE_V & a, const XLATE_V & b) {                                                  \
    for (unsigned i = 0; i < N; ++i) reinterpret_cast<T *>(&a)[i] op## = reinterpret_cast<const T *>(&b)[i]; \
    return a;                                                                                                \
  }                                                                                                          \
  template <class T, unsigned N, class S, class = xlate::emu::if_scalar<S>>                                  \
  XLATE_V &operator op##=(XLATE_V & a, S b) {                                                                \
    return operator op##= <T, N>(a, XLATE_V(b));                                                             \
  }                                                                                                          \
  template <class T, unsigned N>                                                                             \
  XLATE_V operator op(XLATE_V a, const XLATE_V &b) {                                                         \
    return operator op##= <T, N>(a, b);                                                                      \
  }                                                                                                          \
  template <class T, unsigned N, class S, class = xlate::emu::if_scalar<S>>                                  \
  XLATE_V operator op(XLATE_V a, S b) {                                                                      \
    return operator op##= <T, N>(a, XLATE_V(b));                                                             \
  }                                                                                                          \
  template <class T, unsigned N, class S, class = xlate::emu::if_scalar<S>>                                  \
  XLATE_V operator op(S a, const XLATE_V &b) {                                                               \
    return operator op<T, N>(XLATE_V(a), b);                                                                 \
  }

XLATE_VECTOR_OPERATOR(+)
XLATE_VECTOR_OPERATOR(-)
XLATE_VECTOR_OPERATOR(*)
XLATE_VECTOR_OPERATOR(/)
XLATE_VECTOR_OPERATOR(%)
XLATE_VECTOR_OPERATOR(&)
XLATE_VECTOR_OPERATOR(|)
XLATE_VECTOR_OPERATOR(^)
XLATE_VECTOR_OPERATOR(<<)
XLATE_VECTOR_OPERATOR(>>)

template <class T, unsigned N>
XLATE_V operator-(XLATE_V a) {
  return operator*= <T, N>(a, XLATE_V(-1));
}
template <class T, unsigned N>
bool operator==(const XLATE_V &a, const XLATE_V &b) {
  for (unsigned i = 0; i < N; ++i)
    if (reinterpret_cast<const T *>(&a)[i] != reinterpret_cast<const T *>(&b)[i]) return false;
  return true;
}
template <class T, unsigned N>
bool operator!=(const XLATE_V &a, const XLATE_V &b) {
  return !operator== <T, N>(a, b);
}

#endif  // XLATE_EMU_HIP_VECTORS_H
