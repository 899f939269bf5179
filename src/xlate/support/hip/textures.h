// Arrays, textures and surfaces. MI300 and later have no texture units, so there kernels sample plain memory in
// software. -DXLATE_SOFTWARE_TEXTURES does that on every GPU, which gives NVIDIA's filtering to the bit.
#ifndef XLATE_HIP_TEXTURES_H
#define XLATE_HIP_TEXTURES_H

#include <hip/hip_runtime.h>
#include <string.h>

#include "../common/cuda_dialect.h"

#define XLATE_API(Name, name) hip##Name
#define XLATE_OWN(Name, name) xlate_##Name
#define XLATE_STATUS(number) hipError_t(number)
#define XLATE_IMAGE_READ(name) xlate_##name

#if defined(XLATE_SOFTWARE_TEXTURES)
#define XLATE_IF_NATIVE(Name, arguments)
#elif defined(__HIP_PLATFORM_NVIDIA__)
#define XLATE_IF_NATIVE(Name, arguments) return hipCUDAErrorTohipError(cuda##Name arguments)
#else
// This has to agree with what the compiler says of the GPU in __HIP_NO_IMAGE_SUPPORT.
inline bool xlate_has_texture_units() {
  static const bool has = [] {
    int device = 0;
    hipDeviceProp_t found;
    if (hipGetDevice(&device) != hipSuccess || hipGetDeviceProperties(&found, device) != hipSuccess) return true;
    return strncmp(found.gcnArchName, "gfx94", 5) != 0 && strncmp(found.gcnArchName, "gfx95", 5) != 0;
  }();
  return has;
}
#define XLATE_IF_NATIVE(Name, arguments) \
  if (xlate_has_texture_units()) return hip##Name arguments
#endif

#include "../common/image_calls.h"

inline hipError_t xlate_Memcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream = 0) {
  XLATE_IF_NATIVE(Memcpy3DAsync, (copy, stream));
  hipMemcpy3DParms plain = *copy;
  return xlate::images::unfold_arrays(plain) ? hipMemcpy3DAsync(&plain, stream) : hipErrorInvalidValue;
}
inline hipError_t xlate_Memcpy3D(const hipMemcpy3DParms *copy) {
  return XLATE_HELPERS::then_wait(xlate_Memcpy3DAsync(copy));
}

#if defined(__HIPCC__) || defined(__CUDACC__)
#if !defined(XLATE_SOFTWARE_TEXTURES) && !__HIP_NO_IMAGE_SUPPORT
#define XLATE_NATIVE_READS
#define XLATE_READ_SURFACE(shape, arguments, place) ::shape##read(value, surface, XLATE_LIST arguments, mode)
#define XLATE_WRITE_SURFACE(shape, arguments, place) ::shape##write(value, surface, XLATE_LIST arguments, mode)
#endif
#include "../common/image_reads.h"
#endif

#endif  // XLATE_HIP_TEXTURES_H
