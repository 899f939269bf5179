// 8-bit floats.
#ifndef XLATE_SYCL_FP8_H
#define XLATE_SYCL_FP8_H

#include "formats.h"

#define XLATE_FP8(name) name
#define XLATE_FP8_CONSTANT(name) FP8_##name
#include "../common/fp8.h"

#endif  // XLATE_SYCL_FP8_H
