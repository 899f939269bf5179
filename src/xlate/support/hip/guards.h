/* The values that CUDA 13.0 gives its version macros when it compiles for sm_90, so that a port takes the same
 * `#if` branches. On NVIDIA the architecture is the real one. */
#ifndef XLATE_HIP_GUARDS_H
#define XLATE_HIP_GUARDS_H

#define XLATE_CUDA_VERSION 13000

#if defined(__HIPCC__) || defined(__CUDACC__)
#define XLATE_CUDACC_VER_MAJOR 13
#define XLATE_CUDACC_VER_MINOR 0
#define XLATE_CUDACC_VER_BUILD 0
#endif

#if defined(__CUDA_ARCH__)
#define XLATE_CUDA_ARCH __CUDA_ARCH__
#elif defined(__HIP_DEVICE_COMPILE__)
#define XLATE_CUDA_ARCH 900
#endif

#endif  // XLATE_HIP_GUARDS_H
