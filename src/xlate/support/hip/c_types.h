// What HIP has only for C++: a type that its libraries' headers name, and a default argument.
#ifndef XLATE_HIP_C_TYPES_H
#define XLATE_HIP_C_TYPES_H

#ifndef __cplusplus
#include <hip/hip_runtime_api.h>

#define XLATE_HOST_MALLOC(memory, bytes, flags, ...) hipHostMalloc(memory, bytes, flags)
#define hipHostMalloc(...) XLATE_HOST_MALLOC(__VA_ARGS__, 0, 0)

typedef struct {
  unsigned short x;
} __half;
#endif

#endif  // XLATE_HIP_C_TYPES_H
