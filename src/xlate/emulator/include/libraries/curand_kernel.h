// NVIDIA's header. For host code, a part of it declares the thread's indices in a way that the emulator's do not fit.
#ifndef XLATE_EMU_LIBRARIES_CURAND_KERNEL_H
#define XLATE_EMU_LIBRARIES_CURAND_KERNEL_H

#include <cuda_runtime.h>
#include <curand.h>

#include <nv/target>

#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END
#ifdef __CUDA_ARCH__
#include <curand_mtgp32_kernel.h>
#else
#define __CUDA_ARCH__
#include <curand_mtgp32_kernel.h>
#undef __CUDA_ARCH__
#endif
#include_next <curand_kernel.h>

#endif  // XLATE_EMU_LIBRARIES_CURAND_KERNEL_H
