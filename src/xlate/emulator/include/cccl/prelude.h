// What lets NVIDIA's Thrust and CUB run on the emulator. They take it for the oldest GPU that they know, whose code
// needs the least of the hardware. emulator/cccl.py does the rest.
#ifndef XLATE_EMU_CCCL_PRELUDE_H
#define XLATE_EMU_CCCL_PRELUDE_H

#include <cuda_bf16.h>
#include <cuda_runtime.h>

#define __CUDA_ARCH_LIST__ 500
#define CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVFP8_SUPPORT
#include <cuda/std/detail/__config>
// The order matters.
#include <cuda/std/__cccl/cuda_capabilities.h>

#include <nv/target>

#undef _CCCL_HAS_PDL
#define _CCCL_HAS_PDL 0
#undef NV_IF_TARGET
#undef NV_IF_ELSE_TARGET
#define NV_IF_TARGET(condition, ...) XLATE_IF_TARGET(condition, __VA_ARGS__, (), )
#define NV_IF_ELSE_TARGET NV_IF_TARGET
#define XLATE_IF_TARGET(condition, yes, no, ...)          \
  {                                                       \
    __xlate_target__(condition) { _NV_REMOVE_PAREN(yes) } \
    {                                                     \
      _NV_REMOVE_PAREN(no)                                \
    }                                                     \
  }

// libcu++ has its PTX instructions only in a pass for the device.
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#define __CUDA_ARCH__ __CUDA_ARCH_LIST__
#include <cuda/ptx>
#undef __CUDA_ARCH__

// The emulator has no use for these errors, and Thrust names them.
#define XLATE_UNUSED_ERROR(name, number) constexpr cudaError_t cudaError##name = cudaError_t(number);
// clang-format off
XLATE_UNUSED_ERROR(InvalidTextureBinding, 19) XLATE_UNUSED_ERROR(InvalidFilterSetting, 26)
XLATE_UNUSED_ERROR(InvalidNormSetting, 27) XLATE_UNUSED_ERROR(DuplicateVariableName, 43)
XLATE_UNUSED_ERROR(DuplicateTextureName, 44) XLATE_UNUSED_ERROR(DuplicateSurfaceName, 45)
XLATE_UNUSED_ERROR(DevicesUnavailable, 46) XLATE_UNUSED_ERROR(IncompatibleDriverContext, 49)
XLATE_UNUSED_ERROR(LaunchMaxDepthExceeded, 65) XLATE_UNUSED_ERROR(LaunchFileScopedTex, 66)
XLATE_UNUSED_ERROR(LaunchFileScopedSurf, 67) XLATE_UNUSED_ERROR(SyncDepthExceeded, 68)
XLATE_UNUSED_ERROR(StartupFailure, 127) XLATE_UNUSED_ERROR(TooManyPeers, 711) XLATE_UNUSED_ERROR(NotPermitted, 800)
    // clang-format on

    namespace xlate::emu {
  template <class Function>
  cudaError_t oldest_attributes(cudaFuncAttributes * attributes, Function function) {
    const cudaError_t status = cudaFuncGetAttributes(attributes, function);
    return attributes->ptxVersion = __CUDA_ARCH_LIST__ / 10, status;
  }

}  // namespace xlate::emu

// Code for kernels calls it, and includes it only in a pass for the device.
#include <thrust/system/cuda/detail/terminate.h>

#endif  // XLATE_EMU_CCCL_PRELUDE_H
