// Cooperative groups. A grid can be counted and ranked, but has no barrier: cooperative launches are not ported.
#ifndef XLATE_SYCL_GROUPS_H
#define XLATE_SYCL_GROUPS_H

#include "barriers.h"
#include "warp.h"

#define XLATE_GROUPS xlate::groups
#define XLATE_GRID_SYNC() static_cast<void>(0)
#include "../common/group_algorithms.h"

#endif  // XLATE_SYCL_GROUPS_H
