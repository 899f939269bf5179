// NVIDIA's texture units, through SYCL's bindless images. An image is a view of the plain memory that the software
// sampler reads, and gives the same values. Where none can be made, that sampler serves.
#ifndef XLATE_SYCL_TEXTURE_UNITS_H
#define XLATE_SYCL_TEXTURE_UNITS_H

#include <sycl/ext/oneapi/bindless_images.hpp>

#include "copies.h"

namespace xlate::vendor {

inline sycl::image_channel_type channel_type(const images::image &of) {
  using type = sycl::image_channel_type;
  const type whole[2][3] = {{type::signed_int8, type::signed_int16, type::signed_int32},
                            {type::unsigned_int8, type::unsigned_int16, type::unsigned_int32}};
  const type normalized[2][2] = {{type::snorm_int8, type::snorm_int16}, {type::unorm_int8, type::unorm_int16}};
  if (of.kind == images::float_kind) return of.channel_bytes == 2 ? type::fp16 : type::fp32;
  return of.normalized_reads ? normalized[of.kind][of.channel_bytes / 2] : whole[of.kind][of.channel_bytes / 2];
}

// Bindless images of plain memory have at most two dimensions, a border of zeros, and the hardware's alignment.
inline bool suits_texture_units(const images::image &of) {
  const bool has_colour = of.border[0] || of.border[1] || of.border[2] || of.border[3];
  const bool fits = of.pitch ? of.size[0] <= 65000 && of.size[1] <= 65000 && of.pitch < 1 << 20 : of.size[0] <= 1 << 27;
  const bool is_aligned = uintptr_t(of.data) % 512 == 0 && of.pitch % 32 == 0;
  return of.size[0] > 0 && of.size[2] == 1 && !has_colour && fits && is_aligned;
}

inline void attach_texture_unit(images::image &to) {
  const sycl::device device = queue().get_device();
  if (device.get_backend() != sycl::backend::ext_oneapi_cuda || std::getenv("XLATE_SOFTWARE_TEXTURES") ||
      !device.has(sycl::aspect::ext_oneapi_bindless_images_2d_usm) || !suits_texture_units(to))
    return;
  using mode = sycl::addressing_mode;
  using coordinates = sycl::coordinate_normalization_mode;
  const mode modes[] = {mode::repeat, mode::clamp_to_edge, mode::mirrored_repeat, mode::clamp};
  mode addressing[3] = {modes[to.address[0]], modes[to.address[1]], mode::clamp_to_edge};
  const experimental::bindless_image_sampler sampler(
      addressing, to.normalized_coordinates && to.pitch ? coordinates::normalized : coordinates::unnormalized,
      to.linear ? sycl::filtering_mode::linear : sycl::filtering_mode::nearest);
  experimental::image_descriptor shape;
  shape.width = to.size[0], shape.height = to.pitch ? to.size[1] : 0;
  shape.num_channels = to.channels, shape.channel_type = channel_type(to);
  try {
    (to.pitch ? to.plane_unit : to.line_unit) =
        experimental::create_image(to.data, to.pitch, sampler, shape, queue()).raw_handle;
  } catch (const sycl::exception &) {  // the driver has limits of its own
  }
}

// `object` is the device's copy of the image.
inline void detach_texture_unit(const void *object) {
  images::image of = {};
  if (!object || queue().get_backend() != sycl::backend::ext_oneapi_cuda) return;
  device_synchronize(), xlate::memcpy(&of, object, sizeof of);
  experimental::sampled_image_handle handle(of.plane_unit | of.line_unit);
  if (handle.raw_handle) experimental::destroy_image_handle(handle, queue());
}

}  // namespace xlate::vendor

#define XLATE_ATTACH_UNIT(image) xlate::vendor::attach_texture_unit(image)
#define XLATE_DETACH_UNIT(object) xlate::vendor::detach_texture_unit(object)

#endif  // XLATE_SYCL_TEXTURE_UNITS_H
