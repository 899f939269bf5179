// The values that CUDA 13.0 gives its version macros when it compiles for sm_90, so that a port takes the same
// `#if` branches.
#ifndef XLATE_SYCL_VERSIONS_H
#define XLATE_SYCL_VERSIONS_H

#define XLATE_CUDA_VERSION 13000
#define XLATE_CUDA_VERSION_MAJOR 13
#define XLATE_CUDA_VERSION_MINOR 0

#ifdef __SYCL_DEVICE_ONLY__
#define XLATE_CUDA_ARCH 900
#endif

#endif  // XLATE_SYCL_VERSIONS_H
