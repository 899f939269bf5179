// Copies and fills in one, two and three dimensions.
#ifndef XLATE_SYCL_COPIES_H
#define XLATE_SYCL_COPIES_H

#include "memory.h"

#include "../common/images.h"

namespace xlate {
namespace types {

enum memcpy_kind { host_to_host, host_to_device, device_to_host, device_to_device, memcpy_default };
struct pos {
  size_t x, y, z;
};
struct array;
using array_t = array *;
using array_const_t = const array *;
struct memcpy_3d_parms {
  array_t srcArray;
  pos srcPos;
  pitched_ptr srcPtr;
  array_t dstArray;
  pos dstPos;
  pitched_ptr dstPtr;
  types::extent extent;
  memcpy_kind kind;
};

}  // namespace types

inline pos make_pos(size_t x, size_t y, size_t z) { return {x, y, z}; }

namespace detail {

inline char *row(const pitched_ptr &box, pos at, size_t y, size_t z) {
  return static_cast<char *>(box.ptr) + ((at.z + z) * box.ysize + at.y + y) * box.pitch + at.x;
}

inline bool is_pageable(const void *memory) { return kind_of(memory) == sycl::usm::alloc::unknown; }

// Even an asynchronous copy is done with pageable memory when it returns, and programs count on that.
inline error copy(memcpy_3d_parms p, stream_t stream, bool wait) {
  if (!images::unfold_arrays(p)) return report(error_invalid_value);
  if (p.kind > memcpy_default) return report(error_invalid_memcpy_direction);
  extent size = p.extent;
  if (!size.width || !size.height || !size.depth) return report(success);
  if (size.width > p.srcPtr.pitch || size.width > p.dstPtr.pitch) return report(error_invalid_pitch_value);
  if (!p.srcPtr.ptr || !p.dstPtr.ptr) return report(error_invalid_value);
  if (size.width == p.srcPtr.pitch && size.width == p.dstPtr.pitch) size.width *= std::exchange(size.height, 1);
  for (size_t z = 0; z < size.depth; ++z)
    for (size_t y = 0; y < size.height; ++y) {
      char *to = row(p.dstPtr, p.dstPos, y, z), *from = row(p.srcPtr, p.srcPos, y, z);
      submit(stream, graphs::copy, [=](sycl::handler &handler) { handler.memcpy(to, from, size.width); });
    }
  if (wait || is_pageable(p.srcPtr.ptr) || is_pageable(p.dstPtr.ptr)) finish(resolve(stream));
  return report(success);
}

inline memcpy_3d_parms plane(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                             size_t height, memcpy_kind kind) {
  return {nullptr,
          {},
          {const_cast<void *>(from), from_pitch, width, height},
          nullptr,
          {},
          {to, to_pitch, width, height},
          {width, height, 1},
          kind};
}

inline error fill(pitched_ptr box, int byte, extent size, stream_t stream, bool wait) {
  if (!size.width || !size.height || !size.depth) return report(success);
  if (!box.ptr || size.width > box.pitch) return report(error_invalid_value);
  if (size.width == box.pitch) size.width *= std::exchange(size.height, 1);
  for (size_t z = 0; z < size.depth; ++z)
    for (size_t y = 0; y < size.height; ++y)
      submit(stream, graphs::fill,
             [=](sycl::handler &handler) { handler.memset(row(box, {}, y, z), byte, size.width); });
  if (wait && kind_of(box.ptr) != sycl::usm::alloc::device) finish(resolve(stream));
  return report(success);
}

}  // namespace detail

inline error memcpy_3d(const memcpy_3d_parms *copy) { return detail::copy(*copy, default_stream, true); }
inline error memcpy_3d_async(const memcpy_3d_parms *copy, stream_t stream = default_stream) {
  return detail::copy(*copy, stream, false);
}
inline error memcpy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                       memcpy_kind kind) {
  return detail::copy(detail::plane(to, to_pitch, from, from_pitch, width, height, kind), default_stream, true);
}
inline error memcpy_2d_async(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                             size_t height, memcpy_kind kind, stream_t stream = default_stream) {
  return detail::copy(detail::plane(to, to_pitch, from, from_pitch, width, height, kind), stream, false);
}
inline error memcpy(void *to, const void *from, size_t bytes, memcpy_kind kind = memcpy_default) {
  return memcpy_2d(to, bytes, from, bytes, bytes, 1, kind);
}
inline error memcpy_async(void *to, const void *from, size_t bytes, memcpy_kind kind = memcpy_default,
                          stream_t stream = default_stream) {
  return memcpy_2d_async(to, bytes, from, bytes, bytes, 1, kind, stream);
}
inline error memcpy_peer(void *to, int, const void *from, int, size_t bytes) { return xlate::memcpy(to, from, bytes); }
inline error memcpy_peer_async(void *to, int, const void *from, int, size_t bytes, stream_t stream = default_stream) {
  return memcpy_async(to, from, bytes, memcpy_default, stream);
}

inline error memset_3d(pitched_ptr box, int byte, extent size) {
  return detail::fill(box, byte, size, default_stream, true);
}
inline error memset_3d_async(pitched_ptr box, int byte, extent size, stream_t stream = default_stream) {
  return detail::fill(box, byte, size, stream, false);
}
inline error memset_2d(void *memory, size_t pitch, int byte, size_t width, size_t height) {
  return memset_3d({memory, pitch, width, height}, byte, {width, height, 1});
}
inline error memset_2d_async(void *memory, size_t pitch, int byte, size_t width, size_t height,
                             stream_t stream = default_stream) {
  return memset_3d_async({memory, pitch, width, height}, byte, {width, height, 1}, stream);
}
inline error memset(void *memory, int byte, size_t bytes) { return memset_2d(memory, bytes, byte, bytes, 1); }
inline error memset_async(void *memory, int byte, size_t bytes, stream_t stream = default_stream) {
  return memset_2d_async(memory, bytes, byte, bytes, 1, stream);
}

}  // namespace xlate

#endif  // XLATE_SYCL_COPIES_H
