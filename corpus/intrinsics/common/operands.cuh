// Operands for a thread: edge cases for the first few hundred threads, and random bits for the others.
#pragma once
#include "rows.cuh"

__device__ inline unsigned long long operand(int which) {
  const unsigned long long random = mix(rank_in_grid() * 3 + which + 1), edges[] = {0, 1, ~0ull, 0x80000000, 0x7fffffff, 0x80008080, 1ull << 63};
  return rank_in_grid() < 343 ? edges[rank_in_grid() / (which == 0 ? 1 : which == 1 ? 7 : 49) % 7] : random;
}

// Mostly of similar size, so that sums round; sometimes of any size.
__device__ inline float float_operand(int which) {
  const unsigned edges[] = {0, 0x80000000, 0x3f800000, 0xbf800000, 0x7f7fffff, 1, 0x7f800000}, random = operand(which);
  if (rank_in_grid() < 343) return __uint_as_float(edges[rank_in_grid() / (which == 0 ? 1 : which == 1 ? 7 : 49) % 7]);
  return __uint_as_float(rank_in_grid() % 4 ? (random & 0x87ffffff) | 0x40000000 : random);
}

__device__ inline double double_operand(int which) {
  if (rank_in_grid() < 343) return float_operand(which);
  return __longlong_as_double(rank_in_grid() % 4 ? (operand(which) & 0x81ffffffffffffff) | 0x4000000000000000 : operand(which));
}
