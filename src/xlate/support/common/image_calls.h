// The runtime's calls for arrays, textures and surfaces, on top of its calls for plain memory. The includer defines:
//
//   XLATE_API(CamelCase, snake_case)        a name of its runtime, from the spelling that it uses
//   XLATE_OWN(CamelCase, snake_case)        the name of a call that is defined here
//   XLATE_STATUS(number)                    an error, which is also noted as the last one
//   XLATE_IF_NATIVE(CamelCase, arguments)   a statement that leaves the call to the runtime, where that has images
#ifndef XLATE_COMMON_IMAGE_CALLS_H
#define XLATE_COMMON_IMAGE_CALLS_H

#include "images.h"

// Statements with which an includer lets the hardware read a texture too.
#ifndef XLATE_ATTACH_UNIT
#define XLATE_ATTACH_UNIT(image) static_cast<void>(0)
#define XLATE_DETACH_UNIT(object) static_cast<void>(0)
#endif

#define XLATE_HELPERS xlate::XLATE_OWN(ImageHelpers, image_helpers)
#define XLATE_ERROR XLATE_API(Error_t, error_t)
#define XLATE_CALL(Name, name) inline XLATE_ERROR XLATE_OWN(Name, name)
#define XLATE_ARRAY XLATE_API(Array_t, array_t)
#define XLATE_CONST_ARRAY XLATE_API(Array_const_t, array_const_t)
#define XLATE_FORMAT XLATE_API(ChannelFormatDesc, channel_format_desc)
#define XLATE_EXTENT XLATE_API(Extent, extent)
#define XLATE_KIND XLATE_API(MemcpyKind, memcpy_kind)
#define XLATE_STREAM XLATE_API(Stream_t, stream_t)
#define XLATE_RESOURCE XLATE_API(ResourceDesc, resource_desc)
#define XLATE_ANY_DIRECTION XLATE_API(MemcpyDefault, memcpy_default)

namespace xlate {
namespace XLATE_OWN(ImageHelpers, image_helpers) {
using namespace images;

inline XLATE_ERROR then_wait(XLATE_ERROR status) {
  return status ? status : XLATE_API(StreamSynchronize, stream_synchronize)(0);
}

template <class Object>
XLATE_ERROR upload(Object *object, const image &described, status problem) {
  void *memory = nullptr;
  XLATE_ERROR status = problem ? XLATE_STATUS(problem) : XLATE_API(Malloc, malloc_device)(&memory, sizeof described);
  if (status) return status;
  return *object = (Object)memory, XLATE_API(Memcpy, memcpy)(memory, &described, sizeof described, XLATE_ANY_DIRECTION);
}

}  // namespace XLATE_OWN(ImageHelpers,image_helpers)
}  // namespace xlate

XLATE_BEGIN_INTRINSICS

XLATE_CALL(Malloc3DArray, malloc_3d_array)(XLATE_ARRAY *handle, const XLATE_FORMAT *format, XLATE_EXTENT size,
                                           unsigned flags = 0) {
  XLATE_IF_NATIVE(Malloc3DArray, (handle, format, size, flags));
  xlate::images::array made = {{}, size.width, size.height, size.depth, flags};
  xlate::images::image &texels = made.texels;
  const unsigned cubemap = 4;
  if (flags & cubemap) return XLATE_STATUS(xlate::images::not_supported);
  if (const int problem = size.width ? set_format(texels, *format) : xlate::images::bad_value)
    return XLATE_STATUS(problem);
  texels.size[0] = int(size.width), texels.size[1] = int(size.height + !size.height),
  texels.size[2] = int(size.depth + !size.depth);
  texels.pitch = size.width * texel_bytes(texels);
  const XLATE_ERROR status =
      XLATE_API(Malloc, malloc_device)((void **)&texels.data, texels.pitch * texels.size[1] * texels.size[2]);
  if (!status) *handle = reinterpret_cast<XLATE_ARRAY>(new xlate::images::array(made));
  return status;
}

XLATE_CALL(MallocArray, malloc_array)(XLATE_ARRAY *handle, const XLATE_FORMAT *format, size_t width, size_t height = 0,
                                      unsigned flags = 0) {
  XLATE_IF_NATIVE(MallocArray, (handle, format, width, height, flags));
  return XLATE_OWN(Malloc3DArray, malloc_3d_array)(handle, format, {width, height, 0}, flags);
}

XLATE_CALL(FreeArray, free_array)(XLATE_ARRAY handle) {
  XLATE_IF_NATIVE(FreeArray, (handle));
  const XLATE_ERROR status = XLATE_API(Free, free)(handle ? xlate::images::array_of(handle).texels.data : nullptr);
  delete reinterpret_cast<xlate::images::array *>(handle);
  return status;
}

XLATE_CALL(ArrayGetInfo, array_get_info)(XLATE_FORMAT *format, XLATE_EXTENT *size, unsigned *flags,
                                         XLATE_CONST_ARRAY handle) {
  XLATE_IF_NATIVE(ArrayGetInfo, (format, size, flags, const_cast<XLATE_ARRAY>(handle)));
  if (!handle) return XLATE_STATUS(xlate::images::bad_value);
  const xlate::images::array &of = xlate::images::array_of(handle);
  const int bits = 8 * of.texels.channel_bytes, count = of.texels.channels;
  if (format)
    *format = {bits, bits * (count > 1), bits * (count > 2), bits * (count > 2), decltype(format->f)(of.texels.kind)};
  if (size) *size = {of.width, of.height, of.depth};
  if (flags) *flags = of.flags;
  return XLATE_STATUS(xlate::images::done);
}

XLATE_CALL(GetChannelDesc, get_channel_desc)(XLATE_FORMAT *format, XLATE_CONST_ARRAY handle) {
  return XLATE_OWN(ArrayGetInfo, array_get_info)(format, nullptr, nullptr, handle);
}

XLATE_CALL(Memcpy2DToArrayAsync, memcpy_2d_to_array_async)(XLATE_ARRAY to, size_t x, size_t y, const void *from,
                                                           size_t pitch, size_t width, size_t height, XLATE_KIND kind,
                                                           XLATE_STREAM stream = 0) {
  XLATE_IF_NATIVE(Memcpy2DToArrayAsync, (to, x, y, from, pitch, width, height, kind, stream));
  char *start = xlate::images::corner(to, x, y, width, height);
  if (!start) return XLATE_STATUS(xlate::images::bad_value);
  return XLATE_API(Memcpy2DAsync, memcpy_2d_async)(start, xlate::images::array_of(to).texels.pitch, from, pitch, width,
                                                   height, kind, stream);
}

XLATE_CALL(Memcpy2DFromArrayAsync, memcpy_2d_from_array_async)(void *to, size_t pitch, XLATE_CONST_ARRAY from, size_t x,
                                                               size_t y, size_t width, size_t height, XLATE_KIND kind,
                                                               XLATE_STREAM stream = 0) {
  XLATE_IF_NATIVE(Memcpy2DFromArrayAsync, (to, pitch, from, x, y, width, height, kind, stream));
  const char *start = xlate::images::corner(from, x, y, width, height);
  if (!start) return XLATE_STATUS(xlate::images::bad_value);
  return XLATE_API(Memcpy2DAsync, memcpy_2d_async)(to, pitch, start, xlate::images::array_of(from).texels.pitch, width,
                                                   height, kind, stream);
}

XLATE_CALL(Memcpy2DToArray, memcpy_2d_to_array)(XLATE_ARRAY to, size_t x, size_t y, const void *from, size_t pitch,
                                                size_t width, size_t height, XLATE_KIND kind) {
  return XLATE_HELPERS::then_wait(
      XLATE_OWN(Memcpy2DToArrayAsync, memcpy_2d_to_array_async)(to, x, y, from, pitch, width, height, kind));
}

XLATE_CALL(Memcpy2DFromArray, memcpy_2d_from_array)(void *to, size_t pitch, XLATE_CONST_ARRAY from, size_t x, size_t y,
                                                    size_t width, size_t height, XLATE_KIND kind) {
  return XLATE_HELPERS::then_wait(
      XLATE_OWN(Memcpy2DFromArrayAsync, memcpy_2d_from_array_async)(to, pitch, from, x, y, width, height, kind));
}

XLATE_CALL(Memcpy2DArrayToArray, memcpy_2d_array_to_array)(XLATE_ARRAY to, size_t to_x, size_t to_y,
                                                           XLATE_CONST_ARRAY from, size_t x, size_t y, size_t width,
                                                           size_t height, XLATE_KIND kind = XLATE_ANY_DIRECTION) {
  XLATE_IF_NATIVE(Memcpy2DArrayToArray, (to, to_x, to_y, from, x, y, width, height, kind));
  char *start = xlate::images::corner(to, to_x, to_y, width, height);
  if (!start) return XLATE_STATUS(xlate::images::bad_value);
  return XLATE_OWN(Memcpy2DFromArray, memcpy_2d_from_array)(start, xlate::images::array_of(to).texels.pitch, from, x, y,
                                                            width, height, kind);
}

XLATE_END_INTRINSICS

namespace xlate {
namespace XLATE_OWN(ImageHelpers, image_helpers) {
using namespace images;

// A run of bytes goes on from row to row. `copy(offset, x, y, pitch, width, height)` gets its rectangles in turn.
template <class Copy>
XLATE_ERROR by_rectangles(XLATE_CONST_ARRAY handle, size_t x, size_t y, size_t bytes, Copy copy) {
  XLATE_FORMAT format;
  XLATE_EXTENT size;
  XLATE_ERROR status = XLATE_OWN(ArrayGetInfo, array_get_info)(&format, &size, nullptr, handle);
  if (status) return status;
  const size_t row = size.width * (format.x + format.y + format.z + format.w) / 8;
  if (x >= row) return XLATE_STATUS(bad_value);
  for (size_t offset = 0; offset < bytes && !status; x = 0) {
    const size_t left = bytes - offset, width = left < row - x ? left : row - x, height = width == row ? left / row : 1;
    status = copy(offset, x, y, row, width, height);
    offset += width * height, y += height;
  }
  return status;
}

}  // namespace XLATE_OWN(ImageHelpers,image_helpers)
}  // namespace xlate

XLATE_BEGIN_INTRINSICS

XLATE_CALL(MemcpyToArrayAsync, memcpy_to_array_async)(XLATE_ARRAY to, size_t x, size_t y, const void *from,
                                                      size_t bytes, XLATE_KIND kind, XLATE_STREAM stream = 0) {
  return XLATE_HELPERS::by_rectangles(
      to, x, y, bytes, [=](size_t offset, size_t left, size_t top, size_t pitch, size_t width, size_t height) {
        return XLATE_OWN(Memcpy2DToArrayAsync, memcpy_2d_to_array_async)(to, left, top, (const char *)from + offset,
                                                                         pitch, width, height, kind, stream);
      });
}

XLATE_CALL(MemcpyFromArrayAsync, memcpy_from_array_async)(void *to, XLATE_CONST_ARRAY from, size_t x, size_t y,
                                                          size_t bytes, XLATE_KIND kind, XLATE_STREAM stream = 0) {
  return XLATE_HELPERS::by_rectangles(
      from, x, y, bytes, [=](size_t offset, size_t left, size_t top, size_t pitch, size_t width, size_t height) {
        return XLATE_OWN(Memcpy2DFromArrayAsync, memcpy_2d_from_array_async)((char *)to + offset, pitch, from, left,
                                                                             top, width, height, kind, stream);
      });
}

XLATE_CALL(MemcpyToArray, memcpy_to_array)(XLATE_ARRAY to, size_t x, size_t y, const void *from, size_t bytes,
                                           XLATE_KIND kind) {
  return XLATE_HELPERS::then_wait(XLATE_OWN(MemcpyToArrayAsync, memcpy_to_array_async)(to, x, y, from, bytes, kind));
}

XLATE_CALL(MemcpyFromArray, memcpy_from_array)(void *to, XLATE_CONST_ARRAY from, size_t x, size_t y, size_t bytes,
                                               XLATE_KIND kind) {
  return XLATE_HELPERS::then_wait(
      XLATE_OWN(MemcpyFromArrayAsync, memcpy_from_array_async)(to, from, x, y, bytes, kind));
}

XLATE_CALL(CreateTextureObject, create_texture_object)(XLATE_API(TextureObject_t, texture_object_t) * object,
                                                       const XLATE_RESOURCE *resource,
                                                       const XLATE_API(TextureDesc, texture_desc) * how,
                                                       const XLATE_API(ResourceViewDesc, resource_view_desc) * view) {
  XLATE_IF_NATIVE(CreateTextureObject, (object, resource, how, view));
  xlate::images::image made = {};
  const bool is_linear_memory = int(resource->resType) == 2;
  xlate::images::status problem = view ? xlate::images::not_supported : set_resource(made, *resource);
  if (!problem) problem = set_sampling(made, *how, !is_linear_memory);
  if (!problem) XLATE_ATTACH_UNIT(made);
  return XLATE_HELPERS::upload(object, made, problem);
}

XLATE_CALL(CreateSurfaceObject, create_surface_object)(XLATE_API(SurfaceObject_t, surface_object_t) * object,
                                                       const XLATE_RESOURCE *resource) {
  XLATE_IF_NATIVE(CreateSurfaceObject, (object, resource));
  xlate::images::image made = {};
  return XLATE_HELPERS::upload(object, made,
                               int(resource->resType) ? xlate::images::bad_value : set_resource(made, *resource));
}

XLATE_CALL(DestroyTextureObject, destroy_texture_object)(XLATE_API(TextureObject_t, texture_object_t) object) {
  XLATE_IF_NATIVE(DestroyTextureObject, (object));
  XLATE_DETACH_UNIT((const void *)object);
  return XLATE_API(Free, free)((void *)object);
}

XLATE_CALL(DestroySurfaceObject, destroy_surface_object)(XLATE_API(SurfaceObject_t, surface_object_t) object) {
  XLATE_IF_NATIVE(DestroySurfaceObject, (object));
  return XLATE_API(Free, free)((void *)object);
}

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_IMAGE_CALLS_H
