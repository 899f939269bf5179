// The calls whose structures or numbers are AMD's own: those about the device, about pointers, and about images.
#include <hip/hip_runtime.h>

#include "../../include/runtime/description.h"
#include "dispatch.h"

#define XLATE_SOFTWARE_TEXTURES
#include "../../../support/hip/textures.h"

namespace xlate::emu::amd {
namespace {

hipError_t status(int number) { return hipError_t(report(number)); }
bool starts_with(const char *prefix) { return strncmp(architecture(), prefix, strlen(prefix)) == 0; }
bool has_texture_units() { return !starts_with("gfx94") && !starts_with("gfx95"); }

hipDeviceProp_t properties() {
  auto p = describe_device<hipDeviceProp_t>(starts_with("gfx1") ? 32 : 64);
  strcpy(p.gcnArchName, architecture());
  p.maxSharedMemoryPerMultiProcessor = p.sharedMemPerMultiprocessor;
  return p;
}

}  // namespace

extern "C" {

hipError_t hipGetDeviceProperties(hipDeviceProp_t *found, int device) {
  if (device == 0) *found = properties();
  return status(device == 0 ? success : invalid_device);
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  if (device != 0) return status(invalid_device);
  const hipDeviceProp_t p = properties();
  switch (attribute) {
#define XLATE_CASE(cuda, hip, driver, property) \
  case hipDeviceAttribute##hip:                 \
    return *value = int(p.property), status(success);
    XLATE_ATTRIBUTES(XLATE_CASE)
    case hipDeviceAttributeImageSupport:
      return *value = has_texture_units(), status(success);
    case hipDeviceAttributeWallClockRate:
      return *value = 100000, status(success);
    case hipDeviceAttributeAsicRevision:
      return *value = 0, status(success);
    default:
      fatal("hip-amd-cpu lacks attribute %d of hipDeviceGetAttribute", int(attribute));
  }
}

hipError_t hipRuntimeGetVersion(int *version) { return *version = HIP_VERSION, status(success); }
hipError_t hipDriverGetVersion(int *version) { return hipRuntimeGetVersion(version); }
int hipGetStreamDeviceId(hipStream_t) { return 0; }
hipError_t hipStreamGetDevice(hipStream_t, hipDevice_t *device) { return hipGetDevice(device); }

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *found, const void *pointer) {
  const Memory kind = memory_kind(pointer);
  void *const address = kind == Memory::unknown ? nullptr : const_cast<void *>(pointer);
  *found = {hipMemoryType(kind), 0, address, kind == Memory::device ? nullptr : address, kind == Memory::managed, 0};
  return status(success);
}

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  const hipError_t result = hipMemcpyAsync(to, from, bytes, kind, stream);
  return result ? result : hipStreamSynchronize(stream);
}

hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

}  // extern "C"

// Exports support/'s software images under HIP's names. GPUs without texture units refuse them all.
template <auto Call>
struct WithTextureUnits;
template <class... Parameters, hipError_t (*Call)(Parameters...)>
struct WithTextureUnits<Call> {
  static hipError_t call(Parameters... given) {
    return has_texture_units() ? Call(given...) : status(hipErrorNotSupported);
  }
};

}  // namespace xlate::emu::amd

#include "export.h"
#define XLATE_IMAGES(name) XLATE_EXPORT(hip##name, xlate::emu::amd::WithTextureUnits<xlate_##name>::call)
XLATE_IMAGES(MallocArray)
XLATE_IMAGES(Malloc3DArray)
XLATE_IMAGES(FreeArray)
XLATE_IMAGES(ArrayGetInfo)
XLATE_IMAGES(GetChannelDesc)
XLATE_IMAGES(Memcpy2DToArray)
XLATE_IMAGES(Memcpy2DToArrayAsync)
XLATE_IMAGES(Memcpy2DFromArray)
XLATE_IMAGES(Memcpy2DFromArrayAsync)
XLATE_IMAGES(Memcpy2DArrayToArray)
XLATE_IMAGES(MemcpyToArray)
XLATE_IMAGES(MemcpyFromArray)
XLATE_IMAGES(CreateTextureObject)
XLATE_IMAGES(DestroyTextureObject)
XLATE_IMAGES(CreateSurfaceObject)
XLATE_IMAGES(DestroySurfaceObject)
