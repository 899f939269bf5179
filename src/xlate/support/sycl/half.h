// Half precision.
#ifndef XLATE_SYCL_HALF_H
#define XLATE_SYCL_HALF_H

#include "narrow.h"

namespace xlate {

using half2 = narrow_pair<sycl::half>;
XLATE_NARROW_TYPE(sycl::half, half2, 5, half)

}  // namespace xlate

// The type has none, and would become a float.
inline sycl::half operator+(sycl::half x) { return x; }

#endif  // XLATE_SYCL_HALF_H
