// Allocation.
#ifndef XLATE_EMU_API_MEMORY_H
#define XLATE_EMU_API_MEMORY_H

#include "api_errors.h"

struct XL_(Extent) {
  size_t width, height, depth;
};
struct XL_(Pos) {
  size_t x, y, z;
};
struct XL_(PitchedPtr) {
  void *ptr;
  size_t pitch, xsize, ysize;
};
inline XL_(Extent) XL_OR(make_cudaExtent, make_hipExtent)(size_t width, size_t height, size_t depth) {
  return {width, height, depth};
}
inline XL_(Pos) XL_OR(make_cudaPos, make_hipPos)(size_t x, size_t y, size_t z) { return {x, y, z}; }
inline XL_(PitchedPtr)
    XL_OR(make_cudaPitchedPtr, make_hipPitchedPtr)(void *memory, size_t pitch, size_t xsize, size_t ysize) {
  return {memory, pitch, xsize, ysize};
}

constexpr unsigned XL_OR(cudaHostAllocDefault, hipHostMallocDefault) = 0,
                                               XL_OR(cudaHostAllocPortable, hipHostMallocPortable) = 1,
                                               XL_OR(cudaHostAllocMapped, hipHostMallocMapped) = 2,
                                               XL_OR(cudaHostAllocWriteCombined, hipHostMallocWriteCombined) = 4,
                                               XL_(HostRegisterDefault) = 0, XL_(HostRegisterPortable) = 1,
                                               XL_(HostRegisterMapped) = 2, XL_(MemAttachGlobal) = 1,
                                               XL_(MemAttachHost) = 2, XL_(MemAttachSingle) = 4;

#define XLATE_ALLOCATE(kind) XL_STATUS(xlate::emu::allocate((void **)pointer, bytes, xlate::emu::Memory::kind))
template <class T = void>
XL_CALL(Malloc)(T **pointer, size_t bytes) {
  return XLATE_ALLOCATE(device);
}
template <class T = void>
XL_CALL(MallocFromPoolAsync)(T **pointer, size_t bytes, xlate::pools::pool *pool, XL_(Stream_t)) {
  return XL_STATUS(xlate::emu::allocate((void **)pointer, bytes, xlate::emu::Memory::device, pool));
}
template <class T = void>
XL_CALL(MallocAsync)(T **pointer, size_t bytes, XL_(Stream_t) stream) {
  return XL_(MallocFromPoolAsync)(pointer, bytes, xlate::pools::current(), stream);
}
#ifndef XLATE_EMU_HIP
template <class T = void>
XL_CALL(MallocAsync)(T **pointer, size_t bytes, xlate::pools::pool *pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
}
#endif
template <class T = void>
XL_CALL(MallocManaged)(T **pointer, size_t bytes, unsigned = XL_(MemAttachGlobal)) {
  return XLATE_ALLOCATE(managed);
}
template <class T = void>
XL_CALL(HostAlloc)(T **pointer, size_t bytes, unsigned = 0) {
  return XLATE_ALLOCATE(host);
}
template <class T = void>
inline XL_(Error_t) XL_OR(cudaMallocHost, hipHostMalloc)(T **pointer, size_t bytes, unsigned = 0) {
  return XLATE_ALLOCATE(host);
}
#ifndef XLATE_EMU_HIP
// The form for C, whose address Thrust takes.
inline cudaError_t cudaMallocHost(void **pointer, size_t bytes) { return cudaMallocHost(pointer, bytes, 0); }
#endif
template <class T = void>
XL_CALL(MallocPitch)(T **pointer, size_t *pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return XL_(Malloc)(pointer, *pitch * height);
}
XL_CALL(Malloc3D)(XL_(PitchedPtr) * memory, XL_(Extent) extent) {
  memory->xsize = extent.width, memory->ysize = extent.height;
  return XL_(MallocPitch)(&memory->ptr, &memory->pitch, extent.width, extent.height * extent.depth);
}

XL_CALL(Free)(void *pointer) { return XL_STATUS(xlate::emu::release(pointer, false)); }
// A graph may use the memory again, so what is freed during a capture stays allocated.
XL_CALL(FreeAsync)(void *pointer, XL_(Stream_t) stream) {
  return xlate::emu::capturing(stream) ? XL_DONE : XL_STATUS(xlate::emu::release_in_stream(pointer, stream));
}
XL_CALL(FreeHost)(void *pointer) { return XL_STATUS(xlate::emu::release(pointer, true)); }
#ifdef XLATE_EMU_HIP
XL_CALL(HostFree)(void *pointer) { return hipFreeHost(pointer); }
XL_CALL(MallocHost)(void **pointer, size_t bytes) { return XLATE_ALLOCATE(host); }
#endif

XL_CALL(HostRegister)(void *host, size_t bytes, unsigned) {
  return xlate::emu::register_host_memory(host, bytes), XL_DONE;
}
XL_CALL(HostUnregister)(void *host) { return xlate::emu::register_host_memory(host, 0), XL_DONE; }
template <class T>
XL_CALL(HostGetDevicePointer)(T **device, void *host, unsigned) {
  return *device = static_cast<T *>(host), XL_DONE;
}
XL_CALL(MemGetInfo)(size_t *unused, size_t *total) {
  return *total = xlate::emu::total_memory, *unused = *total - xlate::emu::memory_in_use(), XL_DONE;
}

enum XL_(MemoryType) {
  XL_(MemoryTypeUnregistered),
  XL_(MemoryTypeHost),
  XL_(MemoryTypeDevice),
  XL_(MemoryTypeManaged)
};
struct XL_OR(cudaPointerAttributes, hipPointerAttribute_t) {
  XL_(MemoryType) type;
  int device;
  void *devicePointer, *hostPointer;
};
XL_CALL(PointerGetAttributes)(XL_OR(cudaPointerAttributes, hipPointerAttribute_t) * attributes, const void *pointer) {
  const auto type = static_cast<XL_(MemoryType)>(xlate::emu::memory_kind(pointer));
  void *const address = const_cast<void *>(pointer);
  *attributes = {type, 0, type == XL_(MemoryTypeUnregistered) ? nullptr : address,
                 type == XL_(MemoryTypeDevice) ? nullptr : address};
  return XL_DONE;
}

// Placement hints, which have nothing to act on.
enum XL_(MemoryAdvise) {
  XL_(MemAdviseSetReadMostly) = 1,
  XL_(MemAdviseUnsetReadMostly),
  XL_(MemAdviseSetPreferredLocation),
  XL_(MemAdviseUnsetPreferredLocation),
  XL_(MemAdviseSetAccessedBy),
  XL_(MemAdviseUnsetAccessedBy)
};
enum XL_(MemLocationType) : int { XL_(MemLocationTypeInvalid), XL_(MemLocationTypeDevice), XL_(MemLocationTypeHost) };
struct XL_(MemLocation) {
  XL_(MemLocationType) type;
  int id;
};
XL_CALL(MemAdvise)(const void *, size_t, XL_(MemoryAdvise), int) { return XL_DONE; }
XL_CALL(MemPrefetchAsync)(const void *, size_t, int, XL_(Stream_t) = nullptr) { return XL_DONE; }
XL_CALL(StreamAttachMemAsync)(XL_(Stream_t), void *, size_t = 0, unsigned = XL_(MemAttachSingle)) { return XL_DONE; }
#ifndef XLATE_EMU_HIP
XL_CALL(MemAdvise)(const void *, size_t, cudaMemoryAdvise, cudaMemLocation) { return XL_DONE; }
XL_CALL(MemPrefetchAsync)(const void *, size_t, cudaMemLocation, unsigned, cudaStream_t = nullptr) { return XL_DONE; }
#endif

#endif  // XLATE_EMU_API_MEMORY_H
