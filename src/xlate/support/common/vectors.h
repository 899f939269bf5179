// The vector types, with CUDA's sizes and alignments. An includer with other types defines XLATE_VECTOR.
#ifndef XLATE_COMMON_VECTORS_H
#define XLATE_COMMON_VECTORS_H

#ifndef XLATE_VECTOR
#define XLATE_VECTOR_CHAR signed char
#define XLATE_VECTOR(name, T, length, ...)                                                                   \
  struct alignas(length == 3 ? sizeof(T) : length * sizeof(T) > 16 ? 16 : length * sizeof(T)) name##length { \
    T __VA_ARGS__;                                                                                           \
  };

#define XLATE_ALIGNED_VECTOR(name, T, bytes)                  \
  struct alignas(bytes) name##4_##bytes##a { T x, y, z, w; }; \
  inline name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) { return {x, y, z, w}; }
#define XLATE_ALIGNED_VECTORS(name, T) XLATE_ALIGNED_VECTOR(name, T, 16) XLATE_ALIGNED_VECTOR(name, T, 32)
XLATE_ALIGNED_VECTORS(long, long)
XLATE_ALIGNED_VECTORS(ulong, unsigned long)
XLATE_ALIGNED_VECTORS(longlong, long long)
XLATE_ALIGNED_VECTORS(ulonglong, unsigned long long)
XLATE_ALIGNED_VECTORS(double, double)
#endif

#define XLATE_VECTORS(name, T)                                       \
  XLATE_VECTOR(name, T, 1, x)                                        \
  XLATE_VECTOR(name, T, 2, x, y)                                     \
  XLATE_VECTOR(name, T, 3, x, y, z)                                  \
  XLATE_VECTOR(name, T, 4, x, y, z, w)                               \
  inline name##1 make_##name##1(T x) { return name##1 {x}; }         \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

XLATE_VECTORS(char, XLATE_VECTOR_CHAR)
XLATE_VECTORS(uchar, unsigned char)
XLATE_VECTORS(short, short)
XLATE_VECTORS(ushort, unsigned short)
XLATE_VECTORS(int, int)
XLATE_VECTORS(uint, unsigned)
XLATE_VECTORS(long, long)
XLATE_VECTORS(ulong, unsigned long)
XLATE_VECTORS(longlong, long long)
XLATE_VECTORS(ulonglong, unsigned long long)
XLATE_VECTORS(float, float)
XLATE_VECTORS(double, double)

#endif  // XLATE_COMMON_VECTORS_H
