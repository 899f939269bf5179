// Integer intrinsics whose HIP namesakes have other parameter or result types, or overflow where CUDA's do not.
#ifndef XLATE_COMMON_INTEGER_H
#define XLATE_COMMON_INTEGER_H

#include "base.h"

XLATE_BEGIN_INTRINSICS

XLATE_INTRINSIC(int, popc, (unsigned x), (x), __builtin_popcount(x))
XLATE_INTRINSIC(int, popcll, (unsigned long long x), (x), __builtin_popcountll(x))
XLATE_INTRINSIC(int, ffs, (int x), (x), x ? __builtin_ctz(x) + 1 : 0)
XLATE_INTRINSIC(int, ffsll, (long long x), (x), x ? __builtin_ctzll(x) + 1 : 0)
XLATE_INTRINSIC(unsigned, umul24, (unsigned x, unsigned y), (x, y), (x & 0xffffff) * (y & 0xffffff))
XLATE_INTRINSIC(int, rhadd, (int x, int y), (x, y), (x | y) - ((x ^ y) >> 1))
XLATE_INTRINSIC(unsigned, uhadd, (unsigned x, unsigned y), (x, y), (x & y) + ((x ^ y) >> 1))
XLATE_INTRINSIC(unsigned, urhadd, (unsigned x, unsigned y), (x, y), (x | y) - ((x ^ y) >> 1))
XLATE_INTRINSIC(int, hadd, (int x, int y), (x, y), (x & y) + ((x ^ y) >> 1))

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_INTEGER_H
