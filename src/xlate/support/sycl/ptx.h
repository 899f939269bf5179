// What translated inline PTX calls.
#ifndef XLATE_SYCL_PTX_H
#define XLATE_SYCL_PTX_H

#include "address_spaces.h"
#include "barriers.h"
#include "intrinsics.h"
#include "warp.h"

#include "../common/ptx.h"

#endif  // XLATE_SYCL_PTX_H
