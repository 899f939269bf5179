// The vector types for C, with the layout that they have in C++.
#if !defined(XLATE_COMMON_C_VECTORS_H) && !defined(__cplusplus)
#define XLATE_COMMON_C_VECTORS_H

#define XLATE_C_VECTOR(name, alignment, members)            \
  typedef struct __attribute__((aligned(alignment))) name { \
    members;                                                \
  } name;
#define XLATE_C_VECTORS(name, T)                    \
  XLATE_C_VECTOR(name##1, sizeof(T), T x)           \
  XLATE_C_VECTOR(name##2, 2 * sizeof(T), T x; T y)  \
  XLATE_C_VECTOR(name##3, sizeof(T), T x; T y; T z) \
  XLATE_C_VECTOR(name##4, sizeof(T) > 4 ? 16 : 4 * sizeof(T), T x; T y; T z; T w)

XLATE_C_VECTORS(char, signed char)
XLATE_C_VECTORS(uchar, unsigned char)
XLATE_C_VECTORS(short, short)
XLATE_C_VECTORS(ushort, unsigned short)
XLATE_C_VECTORS(int, int)
XLATE_C_VECTORS(uint, unsigned)
XLATE_C_VECTORS(long, long)
XLATE_C_VECTORS(ulong, unsigned long)
XLATE_C_VECTORS(longlong, long long)
XLATE_C_VECTORS(ulonglong, unsigned long long)
XLATE_C_VECTORS(float, float)
XLATE_C_VECTORS(double, double)

#endif  // XLATE_COMMON_C_VECTORS_H
