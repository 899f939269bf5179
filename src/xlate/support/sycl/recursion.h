// Recursion in kernels. A recursive function is a template with one instance for each depth, up to a bound.
#ifndef XLATE_SYCL_RECURSION_H
#define XLATE_SYCL_RECURSION_H

#include <optional>

#include "faults.h"

#ifndef XLATE_RECURSION_DEPTH
#define XLATE_RECURSION_DEPTH 64
#endif

// Inlined, the instances of a function that calls itself twice would double at each depth.
// Intel's GPU compiler also follows every way through them, unless they are called with a stack.
#if defined(__SYCL_DEVICE_ONLY__) && defined(__SPIR__)
#define XLATE_RECURSIVE __attribute__((noinline, annotate("igc-force-stackcall")))
#elif defined(__SYCL_DEVICE_ONLY__)
#define XLATE_RECURSIVE __attribute__((noinline))
#else
#define XLATE_RECURSIVE
#endif

namespace xlate {

template <int Depth>
struct depth {};

// The last argument of a recursive call. The outermost call has none, and the host recurses for real.
constexpr depth<1> deeper() { return {}; }
template <int Depth>
constexpr auto deeper(depth<Depth>) {
#ifdef __SYCL_DEVICE_ONLY__
  return depth<Depth + 1>();
#else
  return depth<Depth>();
#endif
}

template <class... Depth>
constexpr bool is_too_deep = (std::is_same_v<Depth, depth<XLATE_RECURSION_DEPTH>> || ...);

// DPC++ walks every way through a kernel's calls, and those multiply at each depth where a recursion branches. It does
// not look into destructors, so this makes the call in one.
template <class Call>
struct on_leaving {
  Call call;
  ~on_leaving() { call(); }
};
template <class Call>
auto apart(Call call) {
  if constexpr (std::is_void_v<decltype(call())>) {
    on_leaving<Call>{call};
  } else {
    std::optional<decltype(call())> result;
    const auto keep = [&] { result.emplace(call()); };
    on_leaving<decltype(keep)>{keep};
    return std::move(*result);
  }
}

// Fails the kernel, as a full stack does in CUDA. It converts to any result.
struct too_deep {
  too_deep() { trap(); }
  template <class Result>
  operator Result() const {
    return detail::trap_without<Result>();
  }
};

}  // namespace xlate

#endif  // XLATE_SYCL_RECURSION_H
