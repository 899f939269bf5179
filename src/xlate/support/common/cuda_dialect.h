// The spellings that the headers in common/ use under CUDA and HIP.
#ifndef XLATE_COMMON_CUDA_DIALECT_H
#define XLATE_COMMON_CUDA_DIALECT_H

#define XLATE_ON_DEVICE __device__
#define XLATE_ON_HOST __host__
#define XLATE_INLINE __forceinline__
#define XLATE_THREAD_INDEX threadIdx
#define XLATE_BLOCK_INDEX blockIdx
#define XLATE_BLOCK_SIZE blockDim
#define XLATE_GRID_SIZE gridDim
#define XLATE_BARRIER() __syncthreads()
#define XLATE_SHARED(T, name) __shared__ T name
#define XLATE_BLOCK_FENCE() __threadfence_block()
#define XLATE_ATOMIC_ADD_TO(address, value) atomicAdd(address, value)
#define XLATE_BUILTIN(name) __##name
#define XLATE_WARP(name) xlate_##name

// The name under which CUDA's intrinsic `__name` is offered, and the scope that it is in.
#ifndef XLATE_NAME
#define XLATE_NAME(name) xlate_##name
#endif
#define XLATE_BEGIN_INTRINSICS
#define XLATE_END_INTRINSICS

// Under nvcc, NVIDIA's own intrinsics are there.
#if defined(__NVCC__) && !defined(XLATE_EMU_LOWERING)
#define XLATE_NVCC 1
#ifdef __CUDA_ARCH__
#define XLATE_NVIDIA_ARCH __CUDA_ARCH__
#endif
#define XLATE_INTRINSIC(Result, name, parameters, arguments, ...) \
  XLATE_DEVICE Result XLATE_NAME(name) parameters { return __##name arguments; }
#endif

#endif  // XLATE_COMMON_CUDA_DIALECT_H
