// The integer and bit-cast intrinsics that CUDA and HIP both have, for targets that have none.
#ifndef XLATE_COMMON_BITS_H
#define XLATE_COMMON_BITS_H

#include "base.h"

XLATE_BEGIN_INTRINSICS

XLATE_DEVICE int XLATE_BUILTIN(clz)(int x) { return x ? __builtin_clz(x) : 32; }
XLATE_DEVICE int XLATE_BUILTIN(clzll)(long long x) { return x ? __builtin_clzll(x) : 64; }
XLATE_DEVICE unsigned long long XLATE_BUILTIN(brevll)(unsigned long long x) {
  XLATE_TRY_LIBDEVICE(unsigned long long, brevll, x);
  x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
  x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
  return __builtin_bswap64((x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4);
}
XLATE_DEVICE unsigned XLATE_BUILTIN(brev)(unsigned x) {
  XLATE_TRY_LIBDEVICE(unsigned, brev, x);
  return XLATE_BUILTIN(brevll)(x) >> 32;
}
XLATE_DEVICE unsigned XLATE_BUILTIN(byte_perm)(unsigned x, unsigned y, unsigned selector) {
  XLATE_TRY_LIBDEVICE(unsigned, byte_perm, x, y, selector);
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= unsigned(uint8_t((uint64_t(y) << 32 | x) >> 8 * (selector >> 4 * i & 7))) << 8 * i;
  return result;
}
XLATE_DEVICE int XLATE_BUILTIN(mul24)(int x, int y) {
  return int(int64_t(int(unsigned(x) << 8) >> 8) * (int(unsigned(y) << 8) >> 8));
}
XLATE_DEVICE int XLATE_BUILTIN(mulhi)(int x, int y) { return int64_t(x) * y >> 32; }
XLATE_DEVICE unsigned XLATE_BUILTIN(umulhi)(unsigned x, unsigned y) { return uint64_t(x) * y >> 32; }
XLATE_DEVICE unsigned XLATE_BUILTIN(sad)(int x, int y, unsigned sum) {
  XLATE_TRY_LIBDEVICE(unsigned, sad, x, y, sum);
  return sum + (x > y ? unsigned(x) - y : unsigned(y) - x);
}
XLATE_DEVICE unsigned XLATE_BUILTIN(usad)(unsigned x, unsigned y, unsigned sum) {
  XLATE_TRY_LIBDEVICE(unsigned, usad, x, y, sum);
  return sum + (x > y ? x - y : y - x);
}
XLATE_DEVICE unsigned XLATE_BUILTIN(funnelshift_lc)(unsigned low, unsigned high, unsigned n) {
  return (uint64_t(high) << 32 | low) << (n < 32 ? n : 32) >> 32;
}
XLATE_DEVICE unsigned XLATE_BUILTIN(funnelshift_rc)(unsigned low, unsigned high, unsigned n) {
  return (uint64_t(high) << 32 | low) >> (n < 32 ? n : 32);
}
XLATE_DEVICE unsigned XLATE_BUILTIN(funnelshift_l)(unsigned low, unsigned high, unsigned n) {
  return XLATE_BUILTIN(funnelshift_lc)(low, high, n & 31);
}
XLATE_DEVICE unsigned XLATE_BUILTIN(funnelshift_r)(unsigned low, unsigned high, unsigned n) {
  return XLATE_BUILTIN(funnelshift_rc)(low, high, n & 31);
}
XLATE_DEVICE unsigned XLATE_BUILTIN(fns)(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  for (int left = offset < 0 ? -offset : offset; base < 32; base += offset > 0 ? 1 : -1)
    if ((mask >> base & 1) && --left == 0) return base;
  return ~0u;
}

XLATE_DEVICE int XLATE_BUILTIN(float_as_int)(float x) { return xlate::bits_as<int>(x); }
XLATE_DEVICE unsigned XLATE_BUILTIN(float_as_uint)(float x) { return xlate::bits_as<unsigned>(x); }
XLATE_DEVICE float XLATE_BUILTIN(int_as_float)(int x) { return xlate::bits_as<float>(x); }
XLATE_DEVICE float XLATE_BUILTIN(uint_as_float)(unsigned x) { return xlate::bits_as<float>(x); }
XLATE_DEVICE long long XLATE_BUILTIN(double_as_longlong)(double x) { return xlate::bits_as<long long>(x); }
XLATE_DEVICE double XLATE_BUILTIN(longlong_as_double)(long long x) { return xlate::bits_as<double>(x); }
XLATE_DEVICE int XLATE_BUILTIN(double2hiint)(double x) { return XLATE_BUILTIN(double_as_longlong)(x) >> 32; }
XLATE_DEVICE int XLATE_BUILTIN(double2loint)(double x) { return int(XLATE_BUILTIN(double_as_longlong)(x)); }
XLATE_DEVICE double XLATE_BUILTIN(hiloint2double)(int high, int low) {
  return XLATE_BUILTIN(longlong_as_double)(uint64_t(high) << 32 | unsigned(low));
}

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_BITS_H
