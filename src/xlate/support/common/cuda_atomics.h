// What atomic_objects.h builds on, where atomic functions and fences have CUDA's names.
#ifndef XLATE_COMMON_CUDA_ATOMICS_H
#define XLATE_COMMON_CUDA_ATOMICS_H

#if defined(__HIP_DEVICE_COMPILE__) || defined(XLATE_EMU_LOWERING)
#define XLATE_IS_ON_DEVICE 1
#else
#define XLATE_IS_ON_DEVICE 0
#endif

#define XLATE_RELAXED(Name, name, scope, ...) \
  (scope == thread_scope_system ? atomic##Name##_system(__VA_ARGS__) : atomic##Name(__VA_ARGS__))
#define XLATE_FENCE(scope)                                 \
  (scope == thread_scope_system   ? __threadfence_system() \
   : scope == thread_scope_device ? __threadfence()        \
                                  : __threadfence_block())
#ifdef XLATE_EMU_LOWERING  // which lets other threads run at an atomic function that changes nothing
#define XLATE_RELAXED_LOAD(scope, address) atomicOr(address, 0)
#else
#define XLATE_RELAXED_LOAD(scope, address) __atomic_load_n(address, __ATOMIC_RELAXED)
#endif

#endif  // XLATE_COMMON_CUDA_ATOMICS_H
