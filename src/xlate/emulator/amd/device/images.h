// The texture units, which support/'s sampler stands in for. A texture object points to an `image`.
#ifndef XLATE_EMU_AMD_DEVICE_IMAGES_H
#define XLATE_EMU_AMD_DEVICE_IMAGES_H

#define XLATE_ON_DEVICE
#define XLATE_ON_HOST
#define XLATE_INLINE inline
#include "../../../support/common/sampler.h"

namespace xlate::emu::amd {

typedef float Float2 __attribute__((ext_vector_type(2)));
typedef float Float4 __attribute__((ext_vector_type(4)));
typedef const images::image &Image;

inline Float4 channels(images::texel found) { return bits_as<Float4>(found); }

// An image has one level of detail.
#define XLATE_SAMPLE(shape, Place, ...)                                                                              \
  XLATE_DEFINE(Float4, sample_##shape, "ockl_image_sample_" #shape, (Image of, void *, Place at)) {                  \
    return channels(images::sample(of, __VA_ARGS__));                                                                \
  }                                                                                                                  \
  XLATE_DEFINE(Float4, sample_level_##shape, "ockl_image_sample_lod_" #shape, (Image of, void *, Place at, float)) { \
    return sample_##shape(of, nullptr, at);                                                                          \
  }
XLATE_SAMPLE(1D, float, 2, at, 0, 0)
XLATE_SAMPLE(2D, Float2, 2, at.x, at.y, 0)
XLATE_SAMPLE(3D, Float4, 3, at.x, at.y, at.z)
XLATE_SAMPLE(1Da, Float2, 1, at.x, 0, 0, int(at.y))
XLATE_SAMPLE(2Da, Float4, 2, at.x, at.y, 0, int(at.z))

#define XLATE_GATHER(letter, channel)                                                                        \
  XLATE_DEFINE(Float4, gather_##letter, "ockl_image_gather4" #letter "_2D", (Image of, void *, Float2 at)) { \
    return channels(images::gather(of, at.x, at.y, channel));                                                \
  }
XLATE_GATHER(r, 0)
XLATE_GATHER(g, 1)
XLATE_GATHER(b, 2)
XLATE_GATHER(a, 3)

XLATE_DEFINE(Float4, fetch, "ockl_image_load_1Db", (Image of, int index)) {
  if (unsigned(index) >= unsigned(of.size[0])) return 0;
  return channels(images::converted(of, images::load(of, {{index, 0, 0}})));
}

}  // namespace xlate::emu::amd

#endif  // XLATE_EMU_AMD_DEVICE_IMAGES_H
