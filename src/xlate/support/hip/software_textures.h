// For programs with surfaces or gathers. On AMD, HIP's surfaces have no boundary modes and take a layer for a level of
// detail, and its gathers read another channel than CUDA's.
#ifndef XLATE_HIP_SOFTWARE_TEXTURES_H
#define XLATE_HIP_SOFTWARE_TEXTURES_H

#if !defined(__HIP_PLATFORM_NVIDIA__) && !defined(XLATE_SOFTWARE_TEXTURES)
#define XLATE_SOFTWARE_TEXTURES
#endif

#include "textures.h"

#endif  // XLATE_HIP_SOFTWARE_TEXTURES_H
