// The 16-bit floats, under the names that the headers in common/ use.
#ifndef XLATE_SYCL_FORMATS_H
#define XLATE_SYCL_FORMATS_H

#include "bfloat16.h"

namespace xlate {
namespace formats {
typedef sycl::half half;
typedef xlate::half2 half2;
typedef xlate::half_raw half_raw;
typedef xlate::half2_raw half2_raw;
typedef xlate::bfloat16 bfloat16;
typedef xlate::bfloat16_raw bfloat16_raw;
typedef xlate::bfloat162_raw bfloat162_raw;
}  // namespace formats
}  // namespace xlate

#endif  // XLATE_SYCL_FORMATS_H
