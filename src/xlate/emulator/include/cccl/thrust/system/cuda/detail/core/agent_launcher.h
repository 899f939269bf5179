// Thrust's kernels have their bodies only in a compiler's pass for the device.
#ifndef XLATE_EMU_CCCL_THRUST_SYSTEM_CUDA_DETAIL_CORE_AGENT_LAUNCHER_H
#define XLATE_EMU_CCCL_THRUST_SYSTEM_CUDA_DETAIL_CORE_AGENT_LAUNCHER_H

#include <thrust/system/cuda/detail/core/triple_chevron_launch.h>
#include <thrust/system/cuda/detail/core/util.h>

#include <cassert>

#define __CUDA_ARCH__ __CUDA_ARCH_LIST__
#include_next <thrust/system/cuda/detail/core/agent_launcher.h>
#undef __CUDA_ARCH__

#endif  // XLATE_EMU_CCCL_THRUST_SYSTEM_CUDA_DETAIL_CORE_AGENT_LAUNCHER_H
