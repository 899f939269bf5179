// The switch between two stacks on x86-64. It is inline, so the compiler saves only the registers that are in use, and
// it ends in a jump, which the processor predicts: a return to another barrier than the last call's never would be.
#ifndef XLATE_EMU_RUNTIME_HANDOVER_H
#define XLATE_EMU_RUNTIME_HANDOVER_H

#if defined(__x86_64__) && defined(__ELF__)
#define XLATE_EMU_HAS_HANDOVER
#endif

namespace xlate {
namespace emu {

// A stack that is not running has the address at which it goes on at its top.
struct Handover {
  void **from;  // null if there is nothing to do
  void *to;
};

__attribute__((always_inline)) inline void hand_over(Handover handover) {
#ifdef XLATE_EMU_HAS_HANDOVER
  if (!handover.from) return;
  // The 128 bytes below the stack pointer may be in use.
  __asm__ __volatile__(
      "leaq -128(%%rsp), %%rsp; pushq %%rbp; leaq 1f(%%rip), %%rcx; pushq %%rcx\n"
      "movq %%rsp, (%%rax); leaq 8(%%rdx), %%rsp; jmpq *(%%rdx)\n"
      "1: popq %%rbp; leaq 128(%%rsp), %%rsp"
      : "+a"(handover.from), "+d"(handover.to)
      :
      : "memory", "cc", "rbx", "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
        "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",
        "xmm14", "xmm15",
#ifdef __AVX512F__
        "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25", "xmm26", "xmm27",
        "xmm28", "xmm29", "xmm30", "xmm31", "k1", "k2", "k3", "k4", "k5", "k6", "k7",
#endif
        "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)");
#else
  (void)handover;
#endif
}

}  // namespace emu
}  // namespace xlate

#endif  // XLATE_EMU_RUNTIME_HANDOVER_H
