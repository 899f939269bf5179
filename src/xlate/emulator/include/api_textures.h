// Arrays, textures and surfaces.
#ifndef XLATE_EMU_API_TEXTURES_H
#define XLATE_EMU_API_TEXTURES_H

#include "api_copies.h"
#include "api_streams.h"
#include "vectors.h"

#include "../../support/common/sampler.h"

#define XLATE_IF_NATIVE(Name, arguments)
#define XLATE_IMAGE_READ(name) name

constexpr int XL_(TextureType1D) = 1, XL_(TextureType2D) = 2, XL_(TextureType3D) = 3, XL_(TextureType1DLayered) = 0xf1,
              XL_(TextureType2DLayered) = 0xf2;

#include "../../support/common/image_types.h"

#include "../../support/common/image_calls.h"
#include "../../support/common/image_reads.h"

// In current CUDA, `texture` and `surface` are names that a program may have for itself.
#if defined(XLATE_EMU_HIP) || defined(XLATE_EMU_REFERENCES)
#include "texture_references.h"
#endif

// A HIP port reads two of those again, for definitions of its own.
#undef XLATE_COMMON_IMAGE_CALLS_H
#undef XLATE_COMMON_IMAGE_READS_H
#undef XLATE_IF_NATIVE
#undef XLATE_IMAGE_READ
#undef XLATE_READ_TEXTURE
#undef XLATE_READ_SURFACE
#undef XLATE_WRITE_SURFACE

#endif  // XLATE_EMU_API_TEXTURES_H
