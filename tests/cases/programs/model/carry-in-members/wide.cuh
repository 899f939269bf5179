#pragma once
#include <cstdint>

namespace ptx {
#define LIMB_OP __device__ __forceinline__ uint32_t
LIMB_OP sub_cc(uint32_t a, uint32_t b) { asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
LIMB_OP subc_cc(uint32_t a, uint32_t b) { asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
LIMB_OP addc(uint32_t a, uint32_t b) { asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
}  // namespace ptx

// Which instruction runs depends on how often the chain has been called.
template <int Length>
struct Chain {
  int position = 0;
  __device__ __forceinline__ uint32_t operator()(uint32_t a, uint32_t b) {
    if (++position == 1) asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    else if (position < Length) asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    else asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
  }
};

template <int N>
struct Wide {
  uint32_t limb[N];
  __device__ __forceinline__ Wide operator+(const Wide &other) const {
    Wide sum;
    Chain<N> add;
#pragma unroll
    for (int i = 0; i < N; i++) sum.limb[i] = add(limb[i], other.limb[i]);
    return sum;
  }
  // A subtraction that does not borrow leaves the flag set.
  __device__ __forceinline__ bool operator>=(const Wide &other) const {
    ptx::sub_cc(limb[0], other.limb[0]);
#pragma unroll
    for (int i = 1; i < N; i++) ptx::subc_cc(limb[i], other.limb[i]);
    return ptx::addc(0, 0);
  }
};
