// The types that describe arrays and textures, for a runtime that has none. XLATE_OWN is as for image_calls.h.
// The includer chooses the namespace, and has included sampler.h.
#ifndef XLATE_COMMON_IMAGE_TYPES_H
#define XLATE_COMMON_IMAGE_TYPES_H

typedef unsigned long long XLATE_OWN(TextureObject_t, texture_object_t), XLATE_OWN(SurfaceObject_t, surface_object_t);

enum XLATE_OWN(ChannelFormatKind, channel_format_kind) {
  XLATE_OWN(ChannelFormatKindSigned, channel_format_kind_signed),
  XLATE_OWN(ChannelFormatKindUnsigned, channel_format_kind_unsigned),
  XLATE_OWN(ChannelFormatKindFloat, channel_format_kind_float),
  XLATE_OWN(ChannelFormatKindNone, channel_format_kind_none)
};
enum XLATE_OWN(TextureAddressMode, texture_address_mode) {
  XLATE_OWN(AddressModeWrap, address_mode_wrap),
  XLATE_OWN(AddressModeClamp, address_mode_clamp),
  XLATE_OWN(AddressModeMirror, address_mode_mirror),
  XLATE_OWN(AddressModeBorder, address_mode_border)
};
enum XLATE_OWN(TextureFilterMode, texture_filter_mode) {
  XLATE_OWN(FilterModePoint, filter_mode_point),
  XLATE_OWN(FilterModeLinear, filter_mode_linear)
};
enum XLATE_OWN(TextureReadMode, texture_read_mode) {
  XLATE_OWN(ReadModeElementType, read_mode_element_type),
  XLATE_OWN(ReadModeNormalizedFloat, read_mode_normalized_float)
};
enum XLATE_OWN(SurfaceBoundaryMode, surface_boundary_mode) {
  XLATE_OWN(BoundaryModeZero, boundary_mode_zero),
  XLATE_OWN(BoundaryModeClamp, boundary_mode_clamp),
  XLATE_OWN(BoundaryModeTrap, boundary_mode_trap)
};
enum XLATE_OWN(ResourceType, resource_type) {
  XLATE_OWN(ResourceTypeArray, resource_type_array),
  XLATE_OWN(ResourceTypeLinear, resource_type_linear) = 2,
  XLATE_OWN(ResourceTypePitch2D, resource_type_pitch_2d)
};
constexpr unsigned XLATE_OWN(ArrayDefault, array_default) = 0;
constexpr unsigned XLATE_OWN(ArrayLayered, array_layered) = 1;
constexpr unsigned XLATE_OWN(ArraySurfaceLoadStore, array_surface_load_store) = 2;
constexpr unsigned XLATE_OWN(ArrayTextureGather, array_texture_gather) = 8;

#define XLATE_FORMAT XLATE_API(ChannelFormatDesc, channel_format_desc)
#define XLATE_FORMAT_KIND XLATE_OWN(ChannelFormatKind, channel_format_kind)

struct XLATE_OWN(ChannelFormatDesc, channel_format_desc) {
  int x, y, z, w;
  XLATE_FORMAT_KIND f;
};

struct XLATE_OWN(ResourceDesc, resource_desc) {
  XLATE_OWN(ResourceType, resource_type) resType;
  union {
    struct {
      XLATE_API(Array_t, array_t) array;
    } array;
    struct {
      void *devPtr;
      XLATE_FORMAT desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      XLATE_FORMAT desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};

struct XLATE_OWN(TextureDesc, texture_desc) {
  XLATE_OWN(TextureAddressMode, texture_address_mode) addressMode[3];
  XLATE_OWN(TextureFilterMode, texture_filter_mode) filterMode;
  XLATE_OWN(TextureReadMode, texture_read_mode) readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  XLATE_OWN(TextureFilterMode, texture_filter_mode) mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};

struct XLATE_OWN(ResourceViewDesc, resource_view_desc);

inline XLATE_FORMAT XLATE_OWN(CreateChannelDesc, create_channel_desc)(int x, int y, int z, int w,
                                                                      XLATE_FORMAT_KIND kind) {
  return {x, y, z, w, kind};
}

template <class T, class Channel = typename xlate::images::channel_of<T>::type>
XLATE_FORMAT XLATE_OWN(CreateChannelDesc, create_channel_desc)() {
  const int bits = 8 * sizeof(Channel), count = sizeof(T) / sizeof(Channel);
  const int kind = std::is_integral<Channel>::value ? std::is_unsigned<Channel>::value : int(xlate::images::float_kind);
  return {bits, bits * (count > 1), bits * (count > 2), bits * (count > 3), XLATE_FORMAT_KIND(kind)};
}

#define XLATE_HALF_FORMAT(count, y, z)                                                             \
  inline XLATE_FORMAT XLATE_OWN(CreateChannelDescHalf##count, create_channel_desc_half##count)() { \
    return {16, y, z, z, XLATE_FORMAT_KIND(xlate::images::float_kind)};                            \
  }
XLATE_HALF_FORMAT(, 0, 0)
XLATE_HALF_FORMAT(1, 0, 0)
XLATE_HALF_FORMAT(2, 16, 0)
XLATE_HALF_FORMAT(4, 16, 16)

#endif  // XLATE_COMMON_IMAGE_TYPES_H
