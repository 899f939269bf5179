// The vector types: plain structs in CUDA, and in HIP a class template with element-wise operators.
#ifndef XLATE_EMU_VECTORS_H
#define XLATE_EMU_VECTORS_H

#include "language.h"

#ifdef XLATE_EMU_HIP
#include "hip_vectors.h"
#define XLATE_VECTOR(name, T, length, ...) using name##length = HIP_vector_type<T, length>;
#define XLATE_VECTOR_CHAR char
typedef unsigned char uchar;
#endif

#include "../../support/common/vectors.h"

#ifndef XLATE_EMU_HIP
constexpr dim3::dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
constexpr dim3::operator uint3() const { return {x, y, z}; }
#endif

#endif  // XLATE_EMU_VECTORS_H
