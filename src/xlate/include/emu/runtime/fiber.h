// Switching between stacks. On x86-64 that takes a few instructions; elsewhere ucontext does it, far more slowly.
#ifndef XLATE_EMU_RUNTIME_FIBER_H
#define XLATE_EMU_RUNTIME_FIBER_H

#include <cstddef>

#if defined(__x86_64__) && defined(__ELF__) && !defined(XLATE_EMU_UCONTEXT)

extern "C" void xlate_emu_switch(void **from, void *to);
asm(R"(
  .pushsection .text
  .type xlate_emu_switch, @function
xlate_emu_switch:
  pushq %rbp; pushq %rbx; pushq %r12; pushq %r13; pushq %r14; pushq %r15
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  popq %r15; popq %r14; popq %r13; popq %r12; popq %rbx; popq %rbp
  ret
  .popsection
)");

namespace xlate::emu {
class Fiber {
 public:
  void prepare(char *stack, size_t bytes, void (*entry)()) {
    // Six saved registers, the address to return to, and an empty slot that ends a backtrace.
    void **top = reinterpret_cast<void **>(stack + bytes);
    top[-1] = nullptr;
    top[-2] = reinterpret_cast<void *>(entry);
    stack_pointer_ = top - 8;
  }
  void switch_to(Fiber &next) { xlate_emu_switch(&stack_pointer_, next.stack_pointer_); }

 private:
  void *stack_pointer_ = nullptr;
};
}  // namespace xlate::emu

#else

#include <ucontext.h>

namespace xlate::emu {
class Fiber {
 public:
  void prepare(char *stack, size_t bytes, void (*entry)()) {
    getcontext(&context_);
    context_.uc_stack.ss_sp = stack;
    context_.uc_stack.ss_size = bytes;
    context_.uc_link = nullptr;
    makecontext(&context_, entry, 0);
  }
  void switch_to(Fiber &next) { swapcontext(&context_, &next.context_); }

 private:
  ucontext_t context_;
};
}  // namespace xlate::emu

#endif

#endif  // XLATE_EMU_RUNTIME_FIBER_H
