#pragma once
#include "cuda_runtime.h"

#ifdef __cplusplus
#include "../complex.h"
#else
typedef struct __attribute__((aligned(8))) {
  float x, y;
} cuComplex, cuFloatComplex;
typedef struct __attribute__((aligned(16))) {
  double x, y;
} cuDoubleComplex;
#endif
