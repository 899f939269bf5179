// Addresses in local memory as numbers.
#ifndef XLATE_SYCL_ADDRESS_SPACES_H
#define XLATE_SYCL_ADDRESS_SPACES_H

#include "local_memory.h"

#define XLATE_SHARED_ANCHOR &::xlate::vendor::work_group_object<char, void>()
#include "../common/address_spaces.h"

#endif  // XLATE_SYCL_ADDRESS_SPACES_H
