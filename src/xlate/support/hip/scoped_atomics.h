// CUDA's `__nv_atomic_*` built-ins. Elsewhere than on NVIDIA they have system scope, which includes every other.
#ifndef XLATE_HIP_SCOPED_ATOMICS_H
#define XLATE_HIP_SCOPED_ATOMICS_H

#ifdef __NVCC__
#define xlate_nv_atomic_load_n __nv_atomic_load_n
#define xlate_nv_atomic_store_n __nv_atomic_store_n
#define xlate_nv_atomic_exchange_n __nv_atomic_exchange_n
#define xlate_nv_atomic_fetch_add __nv_atomic_fetch_add
#define xlate_nv_atomic_fetch_sub __nv_atomic_fetch_sub
#define xlate_nv_atomic_thread_fence __nv_atomic_thread_fence
#define xlate_NV_ATOMIC_RELAXED __NV_ATOMIC_RELAXED
#define xlate_NV_ATOMIC_CONSUME __NV_ATOMIC_CONSUME
#define xlate_NV_ATOMIC_ACQUIRE __NV_ATOMIC_ACQUIRE
#define xlate_NV_ATOMIC_RELEASE __NV_ATOMIC_RELEASE
#define xlate_NV_ATOMIC_ACQ_REL __NV_ATOMIC_ACQ_REL
#define xlate_NV_ATOMIC_SEQ_CST __NV_ATOMIC_SEQ_CST
#else
#define xlate_NV_ATOMIC_RELAXED __ATOMIC_RELAXED
#define xlate_NV_ATOMIC_CONSUME __ATOMIC_CONSUME
#define xlate_NV_ATOMIC_ACQUIRE __ATOMIC_ACQUIRE
#define xlate_NV_ATOMIC_RELEASE __ATOMIC_RELEASE
#define xlate_NV_ATOMIC_ACQ_REL __ATOMIC_ACQ_REL
#define xlate_NV_ATOMIC_SEQ_CST __ATOMIC_SEQ_CST
#define xlate_nv_atomic_load_n(address, order, ...) __atomic_load_n(address, order)
#define xlate_nv_atomic_store_n(address, value, order, ...) __atomic_store_n(address, value, order)
#define xlate_nv_atomic_exchange_n(address, value, order, ...) __atomic_exchange_n(address, value, order)
#define xlate_nv_atomic_fetch_add(address, value, order, ...) __atomic_fetch_add(address, value, order)
#define xlate_nv_atomic_fetch_sub(address, value, order, ...) __atomic_fetch_sub(address, value, order)
#define xlate_nv_atomic_thread_fence(order, ...) __atomic_thread_fence(order)
#endif

#endif  // XLATE_HIP_SCOPED_ATOMICS_H
