// libcu++'s atomic types, barriers, pipelines and function objects.
#ifndef XLATE_SYCL_LIBCU_H
#define XLATE_SYCL_LIBCU_H

#include "atomics.h"
#include "barriers.h"
#include "faults.h"
#include "warp.h"

#ifdef __SYCL_DEVICE_ONLY__
#define XLATE_IS_ON_DEVICE 1
#ifndef XLATE_NATIVE_WORK_GROUPS
#define XLATE_ONLY_BLOCK_WAITS(is_over) ((is_over) ? void() : ::xlate::trap()), XLATE_BARRIER()
#endif
#else
#define XLATE_IS_ON_DEVICE 0
#endif

#define XLATE_LIBCU xlate::cuda
#define XLATE_RELAXED(Name, name, scope, ...) \
  (scope == thread_scope_system ? atomic_##name##_system(__VA_ARGS__) : atomic_##name(__VA_ARGS__))
#define XLATE_RELAXED_LOAD(scope, address)            \
  atomic_load_n(address, sycl::memory_order::relaxed, \
                scope == thread_scope_system ? sycl::memory_scope::system : sycl::memory_scope::device)
#define XLATE_FENCE(scope) \
  (scope == thread_scope_system ? fence_system() : scope == thread_scope_device ? fence_device() : fence_work_group())
#include "../common/barrier_objects.h"
#include "../common/cuda_utilities.h"

#endif  // XLATE_SYCL_LIBCU_H
