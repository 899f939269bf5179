// Math constants.
#ifndef XLATE_SYCL_CONSTANTS_H
#define XLATE_SYCL_CONSTANTS_H

#define XLATE_CONSTANT_NAME(name) XLATE##name
#include "../common/constants.h"

#endif  // XLATE_SYCL_CONSTANTS_H
