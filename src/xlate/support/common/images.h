// Arrays, textures and surfaces in plain device memory. The numbers of modes, kinds and errors are CUDA's.
#ifndef XLATE_COMMON_IMAGES_H
#define XLATE_COMMON_IMAGES_H

#include <cstddef>

#include "base.h"

namespace xlate {
namespace images {

enum kind { signed_kind, unsigned_kind, float_kind };
enum address_mode { wrap, clamp, mirror, border };
enum status { done, bad_value = 1, bad_format = 20, bad_filter = 26, bad_read_mode = 27, not_supported = 801 };

// What a texture or surface object points to.
struct image {
  char *data;
  size_t pitch;
  // The handles with which NVIDIA's texture units read it in one dimension or in two, or 0.
  unsigned long long line_unit, plane_unit;
  int size[3];
  // A channel here is an integer widened to 32 bits, or the bits of a float.
  int border[4];
  unsigned char channel_bytes, channels, kind, address[3];
  bool linear, normalized_coordinates, normalized_reads;
};

// What an array's handle points to, on the host.
struct array {
  image texels;
  size_t width, height, depth;
  unsigned flags;
};

XLATE_ANYWHERE int texel_bytes(const image &of) { return of.channel_bytes * of.channels; }

// The integer that a normalized read turns into 1.
XLATE_ANYWHERE int full_scale(const image &of) { return (1 << (8 * of.channel_bytes - (of.kind == signed_kind))) - 1; }

inline const array &array_of(const void *handle) { return *static_cast<const array *>(handle); }

template <class Format>
status set_format(image &to, const Format &format) {
  const int bits = format.x, channels = format.w ? 4 : format.y ? 2 : 1;
  const bool even = format.y == (channels > 1) * bits && format.z == (channels > 2) * bits && format.w == format.z;
  if (int(format.f) > float_kind + 1) return not_supported;
  if (!even || int(format.f) > float_kind || !(bits == 32 || bits == 16 || (bits == 8 && int(format.f) != float_kind)))
    return bad_format;
  to.channel_bytes = bits / 8, to.channels = channels, to.kind = format.f;
  return done;
}

template <class Format>
status set_memory(image &to, const void *data, const Format &format, size_t width, size_t height, size_t pitch) {
  to.data = static_cast<char *>(const_cast<void *>(data)), to.pitch = pitch;
  to.size[0] = int(width < 1u << 30 ? width : 1u << 30), to.size[1] = int(height), to.size[2] = 1;
  return data ? set_format(to, format) : bad_value;
}

template <class Resource>
status set_resource(image &to, const Resource &from) {
  if (int(from.resType) == 0)
    return from.res.array.array ? (to = array_of(from.res.array.array).texels, done) : bad_value;
  if (int(from.resType) == 3) {
    const auto &plane = from.res.pitch2D;
    return set_memory(to, plane.devPtr, plane.desc, plane.width, plane.height, plane.pitchInBytes);
  }
  if (int(from.resType) != 2) return not_supported;
  const auto &line = from.res.linear;
  if (const status problem = set_format(to, line.desc)) return problem;
  return set_memory(to, line.devPtr, line.desc, line.sizeInBytes / texel_bytes(to), 1, 0);
}

// Wrapping and mirroring need normalized coordinates, and are clamping without them.
template <class Modes>
XLATE_ANYWHERE void set_addressing(image &to, const Modes &modes, bool normalized) {
  to.normalized_coordinates = normalized;
  for (int axis = 0; axis < 3; ++axis)
    to.address[axis] = normalized || int(modes[axis]) == border ? int(modes[axis]) : clamp;
}

template <class Description>
status set_sampling(image &to, const Description &how, bool can_filter) {
  to.linear = can_filter && int(how.filterMode), to.normalized_reads = int(how.readMode);
  if (how.sRGB) return not_supported;
  if (to.normalized_reads && (to.kind == float_kind || to.channel_bytes == 4)) return bad_read_mode;
  if (to.linear && to.kind != float_kind && !to.normalized_reads) return bad_filter;
  set_addressing(to, how.addressMode, how.normalizedCoords);
  for (int channel = 0; channel < to.channels; ++channel) {
    const float color = how.borderColor[channel], lowest = to.kind == signed_kind ? -1.0f : 0.0f;
    const float unit = color > 1 ? 1 : color < lowest ? lowest : color;
    to.border[channel] =
        to.normalized_reads ? int(unit * full_scale(to) + (unit < 0 ? -0.5f : 0.5f)) : bits_as<int>(color);
  }
  return done;
}

// Turns one end of a 3D copy from an array into pitched memory. Within an array, x counts texels and not bytes.
template <class Handle, class Box, class Position, class Extent>
bool unfold(Handle &handle, Box &box, Position &at, Extent size, size_t &unit) {
  if (!handle) return true;
  const image &of = array_of(handle).texels;
  const bool inside = at.x + size.width <= size_t(of.size[0]) && at.y + size.height <= size_t(of.size[1]) &&
                      at.z + size.depth <= size_t(of.size[2]);
  handle = nullptr, unit = texel_bytes(of), at.x *= unit;
  box.ptr = of.data, box.pitch = box.xsize = of.pitch, box.ysize = of.size[1];
  return inside;
}

// False if the copy reaches outside an array.
template <class Parameters>
bool unfold_arrays(Parameters &copy) {
  size_t unit = 1;
  const bool inside = unfold(copy.srcArray, copy.srcPtr, copy.srcPos, copy.extent, unit) &&
                      unfold(copy.dstArray, copy.dstPtr, copy.dstPos, copy.extent, unit);
  return copy.extent.width *= unit, inside;
}

// Where a rectangle of an array starts, or null if it reaches outside.
inline char *corner(const void *handle, size_t x_bytes, size_t y, size_t width_bytes, size_t height) {
  const image *of = handle ? &array_of(handle).texels : nullptr;
  const bool inside = of && x_bytes + width_bytes <= of->pitch && y + height <= size_t(of->size[1]);
  return inside ? of->data + y * of->pitch + x_bytes : nullptr;
}

}  // namespace images
}  // namespace xlate

#endif  // XLATE_COMMON_IMAGES_H
