// Barriers, and what lets every work-item reach them.
//
// In SYCL all work-items of a group must reach the same barrier. So one that returns early, or skips a branch or loop
// with a barrier in it, only clears a flag: it goes on to the barriers, and leaves out the statements between them.
// NVIDIA and AMD GPUs need none of this. There the work-item does leave, every flag stays true, and they compile away.
#ifndef XLATE_SYCL_BARRIERS_H
#define XLATE_SYCL_BARRIERS_H

#include "indices.h"

#ifdef XLATE_NATIVE_WORK_GROUPS
#define XLATE_LEAVE(statement, flag) statement
#else
#define XLATE_LEAVE(statement, flag) static_cast<void>(flag = false)
#endif

// The expression if the condition holds, and otherwise a blank value of its type.
#define XLATE_IF(condition, ...) xlate::evaluate_if(condition, [&]() -> decltype(auto) { return (__VA_ARGS__); })

// The same for an expression that is there for its effect.
#define XLATE_DO_IF(condition, ...) ((condition) ? static_cast<void>((__VA_ARGS__)) : static_cast<void>(0))

namespace xlate {
namespace detail {

template <class Result, class T = std::remove_all_extents_t<std::remove_reference_t<Result>>>
struct blank {
  alignas(T) unsigned char bytes[sizeof(T)];
};

}  // namespace detail

template <class Expression, class Result = std::invoke_result_t<Expression>>
XLATE_DEVICE Result evaluate_if(bool condition, Expression expression, detail::blank<Result> &&blank = {}) {
  if (condition) return expression();
  return static_cast<Result>(*reinterpret_cast<std::remove_reference_t<Result> *>(blank.bytes));
}

// Whether the work-group has to enter a branch, or go round a loop again, that this work-item `wants` or not.
XLATE_DEVICE bool group_enters(bool wants) {
#ifdef XLATE_NATIVE_WORK_GROUPS
  return wants;
#else
  return sycl::any_of_group(work_group(), wants);
#endif
}

XLATE_DEVICE void barrier() { sycl::group_barrier(work_group()); }

// A work-item that is not `active` has no vote.
XLATE_DEVICE int barrier_count(int predicate, bool active = true) {
  return vendor::counting_barrier(active && predicate);
}
XLATE_DEVICE int barrier_or(int predicate, bool active = true) { return barrier_count(predicate, active) != 0; }
XLATE_DEVICE int barrier_and(int predicate, bool active = true) { return barrier_count(!predicate, active) == 0; }

#ifdef XLATE_NVIDIA_ARCH
XLATE_DEVICE void fence_work_group() { __nvvm_membar_cta(); }
XLATE_DEVICE void fence_device() { __nvvm_membar_gl(); }
XLATE_DEVICE void fence_system() { __nvvm_membar_sys(); }
#else
namespace detail {

// Not inlined: of a fence and a barrier that stand together, DPC++ 2025.3 drops one, though each is needed.
template <sycl::memory_scope Scope>
__attribute__((noinline)) void fence() {
  sycl::atomic_fence(sycl::memory_order::seq_cst, Scope);
}

}  // namespace detail

XLATE_DEVICE void fence_work_group() { detail::fence<sycl::memory_scope::work_group>(); }
XLATE_DEVICE void fence_device() { detail::fence<sycl::memory_scope::device>(); }
XLATE_DEVICE void fence_system() { detail::fence<sycl::memory_scope::system>(); }
#endif

}  // namespace xlate

#endif  // XLATE_SYCL_BARRIERS_H
