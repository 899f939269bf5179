// The math constants.
#ifndef XLATE_EMU_CONSTANTS_H
#define XLATE_EMU_CONSTANTS_H

#include "language.h"

#define XLATE_CONSTANT_NAME(name) XL_OR(CUDART##name, HIP##name)
#include "../../support/common/constants.h"

#endif  // XLATE_EMU_CONSTANTS_H
