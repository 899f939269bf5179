// What a file with kernels gets, beyond the runtime.
#ifndef XLATE_SYCL_KERNELS_H
#define XLATE_SYCL_KERNELS_H

#define XLATE_KERNEL_SOURCE 1

#include "barriers.h"
#include "implicit.h"
#include "launch.h"
#include "math.h"
#include "runtime.h"

#endif  // XLATE_SYCL_KERNELS_H
