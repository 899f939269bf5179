// Texture and surface references, as CUDA had them up to version 11. A read uses the settings of that moment.
#ifndef XLATE_EMU_TEXTURE_REFERENCES_H
#define XLATE_EMU_TEXTURE_REFERENCES_H

struct textureReference {
  int normalized;
  XL_(TextureFilterMode) filterMode;
  XL_(TextureAddressMode) addressMode[3];
  XL_(ChannelFormatDesc) channelDesc;
  mutable xlate::images::image bound;
};

template <class T, int Shape = 1, XL_(TextureReadMode) Mode = XL_(ReadModeElementType)>
struct texture : textureReference {
  static constexpr int channels = sizeof(T) / sizeof(typename xlate::images::channel_of<T>::type);
  using Floats = std::conditional_t<channels == 1, float, std::conditional_t<channels == 2, float2, float4>>;
  using Texel = std::conditional_t<Mode == XL_(ReadModeElementType), T, Floats>;

  texture(int normalize = 0, XL_(TextureFilterMode) filter = XL_(FilterModePoint),
          XL_(TextureAddressMode) mode = XL_(AddressModeClamp))
      : textureReference{normalize, filter, {mode, mode, mode}, XL_(CreateChannelDesc) < T>(), {}} {}

  xlate::images::image image() const {
    xlate::images::image now = bound;
    now.linear = filterMode, now.normalized_reads = Mode;
    return set_addressing(now, addressMode, normalized), now;
  }
};

namespace xlate {
namespace emu {

// A reference is given as itself or by its address, and so is a format.
template <class T>
struct Given {
  Given(const T &given) : it(&given) {}
  Given(const T *given) : it(given) {}
  const T *it;
};
using GivenTexture = Given<textureReference>;
using GivenFormat = Given<XL_(ChannelFormatDesc)>;

}  // namespace emu
}  // namespace xlate

XL_CALL(BindTexture2D)(size_t *offset, xlate::emu::GivenTexture texture, const void *memory,
                       xlate::emu::GivenFormat format, size_t width, size_t height, size_t pitch) {
  if (offset) *offset = 0;
  return XL_STATUS(set_memory(texture.it->bound, memory, *format.it, width, height, pitch));
}
XL_CALL(BindTexture2D)(size_t *offset, const textureReference &texture, const void *memory, size_t width, size_t height,
                       size_t pitch) {
  return XL_(BindTexture2D)(offset, texture, memory, texture.channelDesc, width, height, pitch);
}
XL_CALL(BindTexture)(size_t *offset, xlate::emu::GivenTexture texture, const void *memory,
                     xlate::emu::GivenFormat format, size_t bytes = UINT_MAX) {
  const int bits = format.it->x + format.it->y + format.it->z + format.it->w;
  return bits < 8 ? XL_INVALID : XL_(BindTexture2D)(offset, texture, memory, format, bytes / (bits / 8), 1, 0);
}
XL_CALL(BindTexture)(size_t *offset, const textureReference &texture, const void *memory, size_t bytes = UINT_MAX) {
  return XL_(BindTexture)(offset, texture, memory, texture.channelDesc, bytes);
}
XL_CALL(BindTextureToArray)(xlate::emu::GivenTexture texture, XL_(Array_const_t) array,
                            xlate::emu::GivenFormat = nullptr) {
  return array ? (texture.it->bound = xlate::images::array_of(array).texels, XL_DONE) : XL_INVALID;
}
XL_CALL(UnbindTexture)(xlate::emu::GivenTexture) { return XL_DONE; }

#define XLATE_REFERENCE_READ(name, parameters, arguments, ...)                                \
  template <class Stored, int Shape, XL_(TextureReadMode) Mode,                               \
            class T = typename texture<Stored, Shape, Mode>::Texel>                           \
  XLATE_DEVICE T name(const texture<Stored, Shape, Mode> &reference, XLATE_LIST parameters) { \
    const xlate::images::image of = reference.image();                                        \
    return __VA_ARGS__;                                                                       \
  }
XLATE_TEXTURE_READS(XLATE_REFERENCE_READ)

#ifndef XLATE_EMU_HIP
constexpr int cudaSurfaceType1D = 1, cudaSurfaceType2D = 2, cudaSurfaceType3D = 3, cudaSurfaceType1DLayered = 0xf1,
              cudaSurfaceType2DLayered = 0xf2;

struct surfaceReference {
  mutable xlate::images::image bound;
  operator cudaSurfaceObject_t() const { return (cudaSurfaceObject_t)&bound; }
};
template <class T, int Shape = 1>
struct surface : surfaceReference {};

XL_CALL(BindSurfaceToArray)(xlate::emu::Given<surfaceReference> surface, cudaArray_const_t array,
                            xlate::emu::GivenFormat = nullptr) {
  return array ? (surface.it->bound = xlate::images::array_of(array).texels, XL_DONE) : XL_INVALID;
}
#endif

#endif  // XLATE_EMU_TEXTURE_REFERENCES_H
