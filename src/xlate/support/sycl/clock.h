// The cycle counter. A device that has none counts the calls instead, so that loops which wait for it come to an end.
#ifndef XLATE_SYCL_CLOCK_H
#define XLATE_SYCL_CLOCK_H

#include <ctime>

#include "atomics.h"
#include "symbols.h"

namespace xlate {
namespace detail {

static device_global<unsigned long long> ticks;

}  // namespace detail

[[maybe_unused]] static long long clock64() {
#if defined(XLATE_HAS_CYCLE_COUNTER)
  return vendor::cycles();
#elif defined(__SYCL_DEVICE_ONLY__)
  return static_cast<long long>(atomic_add(&detail::ticks.get(), 100ull));
#else
  return std::clock();
#endif
}

}  // namespace xlate

#endif  // XLATE_SYCL_CLOCK_H
