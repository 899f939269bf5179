// `thrust::hip`, which is the name of rocThrust's GPU system, on NVIDIA too.
#ifndef XLATE_HIP_THRUST_H
#define XLATE_HIP_THRUST_H

#if defined(__CUDACC__)
#include <thrust/system/cuda/execution_policy.h>
THRUST_NAMESPACE_BEGIN
namespace hip = cuda;
THRUST_NAMESPACE_END
#elif defined(__HIPCC__)
#include <thrust/system/hip/execution_policy.h>
#endif

#endif  // XLATE_HIP_THRUST_H
