#pragma once
#include "hip_runtime.h"

#ifdef __cplusplus
#include "../../constants.h"
#endif
