// The intrinsics that a port brings its own code for, over edge cases and random operands.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include "../common/operands.cuh"

#define MODES(name, ...) ROW(name##_rn(__VA_ARGS__)), ROW(name##_rz(__VA_ARGS__)), ROW(name##_ru(__VA_ARGS__)), ROW(name##_rd(__VA_ARGS__))
__device__ unsigned long long bits_of(__half v) { return bits_of(__half2float(v)); }
__device__ unsigned long long bits_of(__nv_bfloat16 v) { return bits_of(__bfloat162float(v)); }

__global__ void integers() {
  const unsigned a = operand(0), b = operand(1), c = operand(2);
  ROW(__vabs2(a)), ROW(__vabs4(a)), ROW(__vabsss2(a)), ROW(__vabsss4(a));
  ROW(__vneg2(a)), ROW(__vneg4(a)), ROW(__vnegss2(a)), ROW(__vnegss4(a));
  ROW(__vadd2(a, b)), ROW(__vadd4(a, b)), ROW(__vaddss2(a, b)), ROW(__vaddss4(a, b));
  ROW(__vaddus2(a, b)), ROW(__vaddus4(a, b));
  ROW(__vsub2(a, b)), ROW(__vsub4(a, b)), ROW(__vsubss2(a, b)), ROW(__vsubss4(a, b));
  ROW(__vsubus2(a, b)), ROW(__vsubus4(a, b));
  ROW(__vhaddu2(a, b)), ROW(__vhaddu4(a, b));
  ROW(__vcmpeq2(a, b)), ROW(__vcmpeq4(a, b)), ROW(__vcmpne2(a, b)), ROW(__vcmpne4(a, b));
  ROW(__vseteq2(a, b)), ROW(__vseteq4(a, b)), ROW(__vsetne2(a, b)), ROW(__vsetne4(a, b));
  ROW(__vavgs2(a, b)), ROW(__vavgs4(a, b)), ROW(__vavgu2(a, b)), ROW(__vavgu4(a, b));
  ROW(__vabsdiffs2(a, b)), ROW(__vabsdiffs4(a, b)), ROW(__vabsdiffu2(a, b)), ROW(__vabsdiffu4(a, b));
  ROW(__vmaxs2(a, b)), ROW(__vmaxs4(a, b)), ROW(__vmaxu2(a, b)), ROW(__vmaxu4(a, b));
  ROW(__vmins2(a, b)), ROW(__vmins4(a, b)), ROW(__vminu2(a, b)), ROW(__vminu4(a, b));
  ROW(__vsads2(a, b)), ROW(__vsads4(a, b)), ROW(__vsadu2(a, b)), ROW(__vsadu4(a, b));
  ROW(__vcmpges2(a, b)), ROW(__vcmpges4(a, b)), ROW(__vcmpgeu2(a, b)), ROW(__vcmpgeu4(a, b));
  ROW(__vcmpgts2(a, b)), ROW(__vcmpgts4(a, b)), ROW(__vcmpgtu2(a, b)), ROW(__vcmpgtu4(a, b));
  ROW(__vcmples2(a, b)), ROW(__vcmples4(a, b)), ROW(__vcmpleu2(a, b)), ROW(__vcmpleu4(a, b));
  ROW(__vcmplts2(a, b)), ROW(__vcmplts4(a, b)), ROW(__vcmpltu2(a, b)), ROW(__vcmpltu4(a, b));
  ROW(__vsetges2(a, b)), ROW(__vsetges4(a, b)), ROW(__vsetgeu2(a, b)), ROW(__vsetgeu4(a, b));
  ROW(__vsetgts2(a, b)), ROW(__vsetgts4(a, b)), ROW(__vsetgtu2(a, b)), ROW(__vsetgtu4(a, b));
  ROW(__vsetles2(a, b)), ROW(__vsetles4(a, b)), ROW(__vsetleu2(a, b)), ROW(__vsetleu4(a, b));
  ROW(__vsetlts2(a, b)), ROW(__vsetlts4(a, b)), ROW(__vsetltu2(a, b)), ROW(__vsetltu4(a, b));
  ROW(__dp4a(a, b, c)), ROW(__dp4a((int)a, (int)b, (int)c));
  ROW(__dp2a_lo(a, b, c)), ROW(__dp2a_hi((int)a, (int)b, (int)c));
  ROW(__popc(a) - 20), ROW(__ffs(a)), ROW(__ffsll(operand(0))), ROW(__umul24(a, b)), ROW(__mul24(a, b));
  ROW(__rhadd((int)a, (int)b)), ROW(__uhadd(a, b)), ROW(__urhadd(a, b)), ROW(__sad(a, b, c));
  ROW(__byte_perm(a, b, c)), ROW(__brevll(operand(0))), ROW(__mul64hi(operand(0), operand(1)));
  ROW(__funnelshift_l(a, b, c % 70)), ROW(__funnelshift_lc(a, b, c % 70)), ROW(__funnelshift_r(a, b, c % 70)), ROW(__funnelshift_rc(a, b, c % 70));
}

__global__ void floats() {
  const float a = float_operand(0), b = float_operand(1), c = float_operand(2);
  const double x = double_operand(0), y = double_operand(1), z = double_operand(2);
  const bool moderate = fabs(x * y) > 1e-250 && fabs(x * y) < 1e300;
  MODES(__fadd, a, b);
  MODES(__fsub, a, b);
  MODES(__fmul, a, b);
  MODES(__fdiv, a, b);
  MODES(__frcp, a);
  MODES(__fsqrt, a);
  MODES(__fmaf, a, b, c);
  MODES(__dadd, x, y);
  MODES(__dsub, x, y);
  MODES(__dmul, x, y);
  MODES(__ddiv, x, y);
  MODES(__drcp, x);
  MODES(__dsqrt, x);
  if (moderate) MODES(__fma, x, y, z);
  MODES(__float2int, a);
  MODES(__float2uint, a);
  MODES(__float2ll, a);
  MODES(__float2ull, a);
  MODES(__double2int, x);
  MODES(__double2uint, x);
  MODES(__double2ll, x);
  MODES(__double2ull, x);
  MODES(__double2float, x);
  MODES(__ll2float, operand(0));
  MODES(__ull2double, operand(0));
  ROW(__saturatef(a / 64));
}

__global__ void narrow_floats() {
  const float wide = float_operand(0);
  const __half a = __ushort_as_half(operand(0)), b = __ushort_as_half(operand(1)), c = __ushort_as_half(operand(2));
  const __nv_bfloat16 x = __float2bfloat16_rn(wide), y = __float2bfloat16(float_operand(1));
  MODES(__float2half, wide);
  MODES(__float2half, wide / 4e6f);
  MODES(__float2bfloat16, wide);
  MODES(__int2half, (int)operand(0) >> 14);
  MODES(__ll2bfloat16, operand(0));
  MODES(__half2int, a);
  MODES(__bfloat162int, x);
  MODES(__bfloat162ull, x);
  ROW(__hadd(a, b)), ROW(__hmul(a, b)), ROW(__hfma(a, b, c)), ROW(__hadd_sat(a, b));
  ROW(__hmax(a, b)), ROW(__hmin(a, b)), ROW(__hgeu(a, b)), ROW(__hne(a, b)), ROW(__hisinf(a));
  ROW(__high2half(__hmax2(__halves2half2(a, b), __halves2half2(b, c)))), ROW(__double2half(double_operand(0)));
  ROW(__hadd(x, y)), ROW(__hmul(x, y)), ROW(__hfma(x, y, x)), ROW(__low2float(__floats2bfloat162_rn(wide, 1)));
  __shared__ __half sums[2];
  if (threadIdx.x < 2) sums[threadIdx.x] = __float2half(0);
  __syncthreads();
  atomicAdd(&sums[threadIdx.x % 2], __float2half(threadIdx.x % 4));
  __syncthreads();
  ROW(sums[threadIdx.x % 2]);
}

int main() {
  integers<<<32, 128>>>();
  floats<<<32, 128>>>();
  narrow_floats<<<32, 128>>>();
  return print_rows();
}
