// Arrays, textures and surfaces. They are plain device memory, which kernels sample in software or
// through NVIDIA's texture units.
#ifndef XLATE_SYCL_TEXTURES_H
#define XLATE_SYCL_TEXTURES_H

#include "names.h"
#include "texture_units.h"

#include "../common/sampler.h"

#define XLATE_IF_NATIVE(Name, arguments)
#define XLATE_IMAGE_READ(name) name

namespace xlate::types {
#include "../common/image_types.h"
}

#include "../common/image_calls.h"
#include "../common/image_reads.h"

#endif  // XLATE_SYCL_TEXTURES_H
