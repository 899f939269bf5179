// Found before HIP's own header of this name, which replaces `assert` with one that misreads most conditions.
#ifndef XLATE_NVIDIA_HIP_NVIDIA_DETAIL_NVIDIA_HIP_RUNTIME_H
#define XLATE_NVIDIA_HIP_NVIDIA_DETAIL_NVIDIA_HIP_RUNTIME_H

#include_next <hip/nvidia_detail/nvidia_hip_runtime.h>

#include <assert.h>

#endif  // XLATE_NVIDIA_HIP_NVIDIA_DETAIL_NVIDIA_HIP_RUNTIME_H
