// What kernels do with textures and surfaces. The includer defines XLATE_API as for image_calls.h, and
// XLATE_IMAGE_READ(name). It defines XLATE_NATIVE_READS where the compiler's own functions are to do the work.
#ifndef XLATE_COMMON_IMAGE_READS_H
#define XLATE_COMMON_IMAGE_READS_H

#include "sampler.h"

#define XLATE_LIST(...) __VA_ARGS__
#define XLATE_IMAGE(object) (*(const ::xlate::images::image *)(object))
#define XLATE_SAMPLE(...) ::xlate::images::as<T>(::xlate::images::sample(of, __VA_ARGS__))
#define XLATE_TEXTURE XLATE_API(TextureObject_t, texture_object_t)
#define XLATE_SURFACE XLATE_API(SurfaceObject_t, surface_object_t)
#define XLATE_BOUNDARY \
  XLATE_API(SurfaceBoundaryMode, surface_boundary_mode) mode = XLATE_API(BoundaryModeTrap, boundary_mode_trap)

// `of` is the image, and `parameters` are those after the texture.
#define XLATE_TEXTURE_READS(X)                                                                             \
  X(tex1Dfetch, (int x), (x), ::xlate::images::fetch<T>(of, x))                                            \
  X(tex1D, (float x), (x), XLATE_SAMPLE(2, x, 0, 0)) /* a single row, which has borders above and below */ \
  X(tex2D, (float x, float y), (x, y), XLATE_SAMPLE(2, x, y, 0))                                           \
  X(tex3D, (float x, float y, float z), (x, y, z), XLATE_SAMPLE(3, x, y, z))                               \
  X(tex1DLayered, (float x, int layer), (x, layer), XLATE_SAMPLE(1, x, 0, 0, layer))                       \
  X(tex2DLayered, (float x, float y, int layer), (x, y, layer), XLATE_SAMPLE(2, x, y, 0, layer))           \
  X(tex1DLod, (float x, float level), (x, level), (void(level), XLATE_SAMPLE(2, x, 0, 0)))                 \
  X(tex2DLod, (float x, float y, float level), (x, y, level), (void(level), XLATE_SAMPLE(2, x, y, 0)))     \
  X(tex3DLod, (float x, float y, float z, float level), (x, y, z, level), (void(level), XLATE_SAMPLE(3, x, y, z)))

#define XLATE_SURFACE_SHAPES(X)                                   \
  X(surf1D, (int x), (x), (x, 0, 0))                              \
  X(surf2D, (int x, int y), (x, y), (x, y, 0))                    \
  X(surf3D, (int x, int y, int z), (x, y, z), (x, y, z))          \
  X(surf1DLayered, (int x, int layer), (x, layer), (x, 0, layer)) \
  X(surf2DLayered, (int x, int y, int layer), (x, y, layer), (x, y, layer))

#ifdef XLATE_NATIVE_READS
#define XLATE_READ_TEXTURE(name, arguments, ...) return ::name<T>(texture, XLATE_LIST arguments)
#else
#define XLATE_READ_TEXTURE(name, arguments, ...)           \
  const ::xlate::images::image &of = XLATE_IMAGE(texture); \
  return __VA_ARGS__
#define XLATE_CELL(place)                                                  \
  ::xlate::images::surface_cell<T>(XLATE_IMAGE(surface), XLATE_LIST place, \
                                   mode == XLATE_API(BoundaryModeClamp, boundary_mode_clamp))
#define XLATE_READ_SURFACE(shape, arguments, place) \
  const T *cell = XLATE_CELL(place);                \
  *value = cell ? *cell : ::xlate::bits_as<T>('\0')
#define XLATE_WRITE_SURFACE(shape, arguments, place) \
  if (T *cell = XLATE_CELL(place)) *cell = value
#endif

#define XLATE_DEFINE_READ(name, parameters, arguments, ...)                                           \
  template <class T>                                                                                  \
  XLATE_DEVICE T XLATE_IMAGE_READ(name)(XLATE_TEXTURE texture, XLATE_LIST parameters) {               \
    XLATE_READ_TEXTURE(name, arguments, __VA_ARGS__);                                                 \
  }                                                                                                   \
  template <class T>                                                                                  \
  XLATE_DEVICE void XLATE_IMAGE_READ(name)(T * value, XLATE_TEXTURE texture, XLATE_LIST parameters) { \
    *value = XLATE_IMAGE_READ(name)<T>(texture, XLATE_LIST arguments);                                \
  }

#define XLATE_DEFINE_SURFACE(shape, parameters, arguments, place)                                              \
  template <class T>                                                                                           \
  XLATE_DEVICE void XLATE_IMAGE_READ(shape##read)(T * value, XLATE_SURFACE surface, XLATE_LIST parameters,     \
                                                  XLATE_BOUNDARY) {                                            \
    XLATE_READ_SURFACE(shape, arguments, place);                                                               \
  }                                                                                                            \
  template <class T>                                                                                           \
  XLATE_DEVICE T XLATE_IMAGE_READ(shape##read)(XLATE_SURFACE surface, XLATE_LIST parameters, XLATE_BOUNDARY) { \
    T value;                                                                                                   \
    return XLATE_IMAGE_READ(shape##read)(&value, surface, XLATE_LIST arguments, mode), value;                  \
  }                                                                                                            \
  template <class T>                                                                                           \
  XLATE_DEVICE void XLATE_IMAGE_READ(shape##write)(T value, XLATE_SURFACE surface, XLATE_LIST parameters,      \
                                                   XLATE_BOUNDARY) {                                           \
    XLATE_WRITE_SURFACE(shape, arguments, place);                                                              \
  }

XLATE_BEGIN_INTRINSICS
XLATE_TEXTURE_READS(XLATE_DEFINE_READ)
XLATE_DEFINE_READ(tex2Dgather, (float x, float y, int channel = 0), (x, y, channel),
                  ::xlate::images::as<T>(::xlate::images::gather(of, x, y, channel)))
XLATE_SURFACE_SHAPES(XLATE_DEFINE_SURFACE)
XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_IMAGE_READS_H
