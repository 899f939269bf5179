// Texture sampling in software, with the arithmetic of NVIDIA's texture units as measured on an H100.
#ifndef XLATE_COMMON_SAMPLER_H
#define XLATE_COMMON_SAMPLER_H

#include <math.h>

#include "images.h"

namespace xlate {
namespace images {

struct texel {
  int channel[4];
};

// A texel's place. An axis that the texture lacks stays 0, and a layer is z.
struct place {
  int axis[3];
};

template <class T, bool = std::is_arithmetic<T>::value>
struct channel_of {
  typedef T type;
};
template <class T>
struct channel_of<T, false> {
  typedef typename std::decay<decltype(T().x)>::type type;
};

template <class T>
XLATE_DEVICE T as(texel from) {
  typedef typename channel_of<T>::type Channel;
  Channel channels[4];
  for (int i = 0; i < 4; ++i) channels[i] = bits_as<Channel>(from.channel[i]);
  return bits_as<T>(channels);
}

XLATE_DEVICE int widen_half(unsigned bits) {
  const unsigned magnitude = bits & 0x7fff;
  const int finite =
      bits_as<int>(magnitude < 0x400 ? magnitude / 16777216.0f : bits_as<float>((magnitude << 13) + (112u << 23)));
  return (magnitude < 0x7c00 ? finite : magnitude << 13 | 0x7f800000) | (bits & 0x8000) << 16;
}

XLATE_DEVICE char *address_of(const image &of, place at) {
  return of.data + (size_t(at.axis[2]) * of.size[1] + at.axis[1]) * of.pitch + size_t(at.axis[0]) * texel_bytes(of);
}

XLATE_DEVICE texel load(const image &of, place at) {
  const char *from = address_of(of, at);
  texel result = {};
  for (int i = 0; i < 4; ++i) {
    if (i >= of.channels) break;
    int &to = result.channel[i];
    if (of.channel_bytes == 4) {
      to = reinterpret_cast<const int *>(from)[i];
    } else if (of.channel_bytes == 2) {
      const unsigned short bits = reinterpret_cast<const unsigned short *>(from)[i];
      to = of.kind == float_kind ? widen_half(bits) : of.kind == signed_kind ? short(bits) : bits;
    } else {
      to = of.kind == signed_kind ? static_cast<signed char>(from[i]) : static_cast<unsigned char>(from[i]);
    }
  }
  return result;
}

XLATE_DEVICE texel load_addressed(const image &of, place at, int axes) {
  for (int axis = 0; axis < axes; ++axis) {
    int &i = at.axis[axis];
    const int size = of.size[axis], mode = of.address[axis];
    if (unsigned(i) < unsigned(size)) continue;
    if (mode == border) return bits_as<texel>(of.border);
    const int period = mode == mirror ? 2 * size : size, phase = (i % period + period) % period;
    i = mode == clamp ? (i < 0 ? 0 : size - 1) : phase < size ? phase : period - 1 - phase;
  }
  return load(of, at);
}

XLATE_DEVICE int unit_float(int value, int scale) {
  return bits_as<int>(value < -scale ? -1.0f : float(value) / scale);
}

XLATE_DEVICE texel converted(const image &of, texel raw) {
  if (of.normalized_reads)
    for (int &channel : raw.channel) channel = unit_float(channel, full_scale(of));
  return raw;
}

// A coordinate in 512ths of a texel, rounded down. A normalized one keeps 21 bits after the point, or more for a
// texture that is too wide for that.
XLATE_DEVICE long long fixed_point(const image &of, int axis, float x) {
  const int size = of.size[axis];
  const bool repeats = of.address[axis] == wrap || of.address[axis] == mirror;
  if (!(fabsf(x) >= 1.17549435e-38f)) x = 0;
  if (repeats && fabsf(x) >= 2) x = fabsf(x) < 16777216.0f ? x - 2 * truncf(x / 2) : 0;
  const float limit = of.normalized_coordinates ? 2.0f : 1073741824.0f;
  x = fminf(fmaxf(x, -limit), limit);
  if (!of.normalized_coordinates) return (long long)floorf(x * 512);
  const int bits = size <= 1 << 14 ? 21 : size <= 1 << 15 ? 22 : 23;
  return (long long)floorf(x * (1 << bits)) * size >> (bits - 9);
}

// The first of the texels that a filter reads, and the share in 256ths of the next one along each axis.
struct footprint {
  place first;
  int share[3];
};

XLATE_DEVICE footprint footprint_of(const image &of, const float (&at)[3], int axes, int layer) {
  footprint result = {{{0, 0, layer}}, {}};
  for (int axis = 0; axis < axes; ++axis) {
    const long long position = (fixed_point(of, axis, at[axis]) - 255) >> 1;
    const int first = result.first.axis[axis] = int(position >> 8);
    const bool clamped = of.address[axis] == clamp && unsigned(first) >= unsigned(of.size[axis] - 1);
    result.share[axis] = clamped ? 0 : int(position & 255);
  }
  return result;
}

// The weights are 256ths too. What is left is split along z, then x, then y, and rounded each time.
XLATE_DEVICE int weight_of(const footprint &area, int x, int y, int z) {
  const int plane = z ? area.share[2] : 256 - area.share[2], right = (plane * area.share[0] + 128) >> 8;
  const int column = x ? right : plane - right, lower = (column * area.share[1] + 127 + x) >> 8;
  return y ? lower : column - lower;
}

// Integers are filtered to 16 bits.
XLATE_DEVICE int filtered_integer(const image &of, int sum) {
  if (of.channel_bytes == 2) return unit_float((sum + 128) >> 8, full_scale(of));
  if (of.kind == unsigned_kind) return unit_float(sum + ((sum + 128) >> 8), 65535);
  return unit_float(sum + (((sum >> 4) + (sum >> 12) + 4) >> 3), 32767);
}

XLATE_DEVICE int filtered_real(const image &of, float sum) {
  const int bits = bits_as<int>(sum);
  return of.channel_bytes == 2 && sum == sum ? (bits + 0x1000) & ~0x1fff : bits;
}

XLATE_DEVICE texel filter(const image &of, const footprint &area, int axes) {
  texel sums = {};
  float reals[4] = {};
  for (int corner = 0; corner < 1 << axes; ++corner) {
    const int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2, weight = weight_of(area, x, y, z);
    if (weight == 0) continue;
    const int *first = area.first.axis;
    const texel value = load_addressed(of, {{first[0] + x, first[1] + y, first[2] + z}}, axes);
    for (int i = 0; i < 4; ++i) {
      if (of.kind == float_kind)
        reals[i] = fmaf(weight / 256.0f, bits_as<float>(value.channel[i]), reals[i]);
      else
        sums.channel[i] += weight * value.channel[i];
    }
  }
  for (int i = 0; i < 4; ++i)
    sums.channel[i] = of.kind == float_kind ? filtered_real(of, reals[i]) : filtered_integer(of, sums.channel[i]);
  return sums;
}

// This statement returns what the texture unit reads, if there is one. Its registers get bits, whatever their type.
#if defined(XLATE_NVIDIA_ARCH) && !defined(XLATE_NVCC)
#define XLATE_TRY_UNIT(convert, unit, instruction, coordinates, ...) \
  if (const unsigned long long handle = __nvvm_ldg_ull(&unit)) {     \
    int r, g, b, a;                                                  \
    asm(instruction " {%0, %1, %2, %3}, [%4, {" coordinates "}];"    \
        : "=r"(r), "=r"(g), "=r"(b), "=r"(a)                         \
        : "l"(handle), __VA_ARGS__);                                 \
    return convert(texel{{r, g, b, a}});                             \
  }
// What stands in for the unit is kept out of the kernel's loops.
#define XLATE_FALLBACK inline __attribute__((noinline))
#else
#define XLATE_FALLBACK XLATE_DEVICE
#define XLATE_TRY_UNIT(...) static_cast<void>(0)
#endif

XLATE_DEVICE texel computed_sample(const image &of, int axes, float x, float y, float z, int layer) {
  const float at[3] = {x, y, z};
  if (unsigned(layer) >= unsigned(of.size[2])) layer = of.size[2] - 1;
  if (of.linear) return filter(of, footprint_of(of, at, axes, layer), axes);
  place nearest = {{0, 0, layer}};
  for (int axis = 0; axis < axes; ++axis) nearest.axis[axis] = int(fixed_point(of, axis, at[axis]) >> 9);
  return converted(of, load_addressed(of, nearest, axes));
}

XLATE_FALLBACK texel computed_in_plane(const image &of, float x, float y, int layer) {
  return computed_sample(of, 2, x, y, 0, layer);
}

XLATE_DEVICE texel sample(const image &of, int axes, float x, float y, float z, int layer = 0) {
  if (axes != 2) return computed_sample(of, axes, x, y, z, layer);
  XLATE_TRY_UNIT(texel, of.plane_unit, "tex.2d.v4.s32.f32", "%5, %6", "f"(x), "f"(y));
  return computed_in_plane(of, x, y, layer);
}

// One channel of the four texels that a filter would read.
XLATE_DEVICE texel gather(const image &of, float x, float y, int channel) {
  const float at[3] = {x, y, 0};
  const place first = footprint_of(of, at, 2, 0).first;
  texel result;
  for (int i = 0; i < 4; ++i)
    result.channel[i] =
        load_addressed(of, {{first.axis[0] + (i == 1 || i == 2), first.axis[1] + (i < 2), 0}}, 2).channel[channel & 3];
  return converted(of, result);
}

template <class T>
XLATE_FALLBACK T loaded_from_line(const image &of, int index) {
  if (unsigned(index) >= unsigned(of.size[0])) return as<T>(texel());
  const bool as_stored = of.channel_bytes == sizeof(typename channel_of<T>::type) && texel_bytes(of) == int(sizeof(T));
  return as_stored ? reinterpret_cast<const T *>(of.data)[index] : as<T>(converted(of, load(of, {{index, 0, 0}})));
}

template <class T>
XLATE_DEVICE T fetch(const image &of, int index) {
  XLATE_TRY_UNIT(as<T>, of.line_unit, "tex.1d.v4.s32.s32", "%5", "r"(index));
  return loaded_from_line<T>(of, index);
}

// Where a surface has a T, or null for a place outside that is not to be clamped. x counts bytes.
template <class T>
XLATE_DEVICE T *surface_cell(const image &of, int x, int y, int z, bool clamps) {
  int at[3] = {x < 0 ? -1 : x / int(sizeof(T)), y, z};
  const int size[3] = {int(of.pitch / sizeof(T)), of.size[1], of.size[2]};
  for (int axis = 0; axis < 3; ++axis) {
    if (unsigned(at[axis]) < unsigned(size[axis])) continue;
    if (!clamps) return nullptr;
    at[axis] = at[axis] < 0 ? 0 : size[axis] - 1;
  }
  return reinterpret_cast<T *>(address_of(of, {{0, at[1], at[2]}})) + at[0];
}

}  // namespace images
}  // namespace xlate

#endif  // XLATE_COMMON_SAMPLER_H
