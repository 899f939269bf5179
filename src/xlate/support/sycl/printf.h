// printf for kernels, and for functions that run on the host too.
#ifndef XLATE_SYCL_PRINTF_H
#define XLATE_SYCL_PRINTF_H

#include "extensions.h"

namespace xlate {
namespace detail {

// C's default promotions, which some devices leave out.
template <class T>
XLATE_DEVICE auto promoted(T value) {
  if constexpr (std::is_integral_v<T>)
    return +value;
  else if constexpr (std::is_enum_v<T>)
    return +std::underlying_type_t<T>(value);
  else
    return value;
}

}  // namespace detail

template <class... Values>
XLATE_DEVICE int printf(const char *format, Values... values) {
  return vendor::print(format, detail::promoted(values)...);
}

}  // namespace xlate

#endif  // XLATE_SYCL_PRINTF_H
