// Memory pools.
#ifndef XLATE_SYCL_POOLS_H
#define XLATE_SYCL_POOLS_H

#include "names.h"

namespace xlate::types {
#include "../common/pool_types.h"
}

#include "../common/pool_calls.h"

#endif  // XLATE_SYCL_POOLS_H
