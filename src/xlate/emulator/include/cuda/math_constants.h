#pragma once
#include "cuda_runtime.h"

#ifdef __cplusplus
#include "../constants.h"
#endif
