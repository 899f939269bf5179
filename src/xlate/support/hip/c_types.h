// What HIP has only for C++: a type that its libraries' headers name, a default argument, and alignments.
#ifndef XLATE_HIP_C_TYPES_H
#define XLATE_HIP_C_TYPES_H

// A build that leaves the GPU out names no platform.
#if !defined(__cplusplus) && (defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__))
#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

// Without these, a struct that holds a vector has another layout in C than in the files with kernels.
#define XLATE_ALIGN(name) typedef name xlate_c_##name __align__(sizeof(name));
XLATE_ALIGN(char2)
XLATE_ALIGN(uchar2)
XLATE_ALIGN(char4)
XLATE_ALIGN(uchar4)
XLATE_ALIGN(short2)
XLATE_ALIGN(ushort2)
XLATE_ALIGN(short4)
XLATE_ALIGN(ushort4)
XLATE_ALIGN(int2)
XLATE_ALIGN(uint2)
XLATE_ALIGN(int4)
XLATE_ALIGN(uint4)
XLATE_ALIGN(long2)
XLATE_ALIGN(ulong2)
XLATE_ALIGN(longlong2)
XLATE_ALIGN(ulonglong2)
XLATE_ALIGN(float2)
XLATE_ALIGN(float4)
XLATE_ALIGN(double2)
#define char2 xlate_c_char2
#define uchar2 xlate_c_uchar2
#define char4 xlate_c_char4
#define uchar4 xlate_c_uchar4
#define short2 xlate_c_short2
#define ushort2 xlate_c_ushort2
#define short4 xlate_c_short4
#define ushort4 xlate_c_ushort4
#define int2 xlate_c_int2
#define uint2 xlate_c_uint2
#define int4 xlate_c_int4
#define uint4 xlate_c_uint4
#define long2 xlate_c_long2
#define ulong2 xlate_c_ulong2
#define longlong2 xlate_c_longlong2
#define ulonglong2 xlate_c_ulonglong2
#define float2 xlate_c_float2
#define float4 xlate_c_float4
#define double2 xlate_c_double2

#define XLATE_HOST_MALLOC(memory, bytes, flags, ...) hipHostMalloc(memory, bytes, flags)
#define hipHostMalloc(...) XLATE_HOST_MALLOC(__VA_ARGS__, 0, 0)

typedef struct {
  unsigned short x;
} __half;
#endif

#endif  // XLATE_HIP_C_TYPES_H
