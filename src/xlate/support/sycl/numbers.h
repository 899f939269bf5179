// Numbers that stand for functions and classes, which have no address or type information in a kernel.
#ifndef XLATE_SYCL_NUMBERS_H
#define XLATE_SYCL_NUMBERS_H

#include <cstdint>
#include <type_traits>
#include <utility>

#include "faults.h"

namespace xlate::detail {

constexpr uintptr_t hash_of(const char *text) {
  uintptr_t hash = 14695981039346656037u;
  while (*text) hash = (hash ^ static_cast<unsigned char>(*text++)) * 1099511628211u;
  return hash;
}

// The same in every file, on the host and on the device.
template <auto Function>
constexpr uintptr_t number_of() {
  return hash_of(__PRETTY_FUNCTION__);
}
template <class Class>
constexpr uintptr_t number_of() {
  return hash_of(__PRETTY_FUNCTION__);
}

}  // namespace xlate::detail

#endif  // XLATE_SYCL_NUMBERS_H
