// The bfloat16 format.
#ifndef XLATE_SYCL_BFLOAT16_H
#define XLATE_SYCL_BFLOAT16_H

#include "half.h"

namespace xlate {

using vendor::bfloat16;
using bfloat162 = narrow_pair<bfloat16>;
XLATE_NARROW_TYPE(bfloat16, bfloat162, 8, bfloat16)

}  // namespace xlate

inline xlate::bfloat16 operator+(xlate::bfloat16 x) { return x; }

#endif  // XLATE_SYCL_BFLOAT16_H
