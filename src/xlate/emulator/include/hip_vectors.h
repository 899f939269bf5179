// HIP's vector class. All of its operators are templates here, so that a program's own win as XLATE_PREFERRED
// makes them under clang.
#ifndef XLATE_EMU_HIP_VECTORS_H
#define XLATE_EMU_HIP_VECTORS_H

#include <type_traits>

namespace xlate {
namespace emu {

template <class T, unsigned Length>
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

template <class T, unsigned Length>
struct HIP_vector_type : xlate::emu::Elements<T, Length> {
  using value_type = T;
  HIP_vector_type() = default;
  template <class S, class = xlate::emu::if_scalar<S>>
  explicit HIP_vector_type(S all) {
    for (unsigned i = 0; i < Length; ++i) reinterpret_cast<T *>(this)[i] = static_cast<T>(all);
  }
  template <class... S, typename std::enable_if<(Length > 1 && sizeof...(S) == Length), int>::type = 0>
  constexpr HIP_vector_type(S... each) : xlate::emu::Elements<T, Length>{static_cast<T>(each)...} {}
};

#define XLATE_V HIP_vector_type<T, Length>
#define XLATE_VECTOR_OPERATOR(op)                                                                                 \
  template <class T, unsigned Length>                                                                             \
  XLATE_V &operator op## = (XLATE_V & a, const XLATE_V &b) {                                                      \
    for (unsigned i = 0; i < Length; ++i) reinterpret_cast<T *>(&a)[i] op## = reinterpret_cast<const T *>(&b)[i]; \
    return a;                                                                                                     \
  }                                                                                                               \
  template <class T, unsigned Length, class S, class = xlate::emu::if_scalar<S>>                                  \
  XLATE_V &operator op## = (XLATE_V & a, S b) {                                                                   \
    return operator op## = <T, Length>(a, XLATE_V(b));                                                            \
  }                                                                                                               \
  template <class T, unsigned Length>                                                                             \
  XLATE_V operator op(XLATE_V a, const XLATE_V &b) {                                                              \
    return operator op## = <T, Length>(a, b);                                                                     \
  }                                                                                                               \
  template <class T, unsigned Length, class S, class = xlate::emu::if_scalar<S>>                                  \
  XLATE_V operator op(XLATE_V a, S b) {                                                                           \
    return operator op## = <T, Length>(a, XLATE_V(b));                                                            \
  }                                                                                                               \
  template <class T, unsigned Length, class S, class = xlate::emu::if_scalar<S>>                                  \
  XLATE_V operator op(S a, const XLATE_V &b) {                                                                    \
    return operator op<T, Length>(XLATE_V(a), b);                                                                 \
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

template <class T, unsigned Length>
XLATE_V operator-(XLATE_V a) {
  return operator*= <T, Length>(a, XLATE_V(-1));
}
template <class T, unsigned Length>
bool operator==(const XLATE_V &a, const XLATE_V &b) {
  for (unsigned i = 0; i < Length; ++i)
    if (reinterpret_cast<const T *>(&a)[i] != reinterpret_cast<const T *>(&b)[i]) return false;
  return true;
}
template <class T, unsigned Length>
bool operator!=(const XLATE_V &a, const XLATE_V &b) {
  return !operator== <T, Length>(a, b);
}

#endif  // XLATE_EMU_HIP_VECTORS_H
