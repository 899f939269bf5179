// Switching between stacks. On x86-64 that takes a few instructions; elsewhere ucontext does it, far more slowly.
#ifndef XLATE_EMU_RUNTIME_FIBER_H
#define XLATE_EMU_RUNTIME_FIBER_H

#include <cstddef>

#include "handover.h"

#if defined(XLATE_EMU_HAS_HANDOVER) && !defined(XLATE_EMU_UCONTEXT)

namespace xlate::emu {
class Fiber {
 public:
  void prepare(char *stack, size_t bytes, void (*entry)()) {
    // The address to go on at, and an empty slot that ends a backtrace.
    void **top = reinterpret_cast<void **>(stack + bytes);
    top[-1] = nullptr;
    top[-2] = reinterpret_cast<void *>(entry);
    stack_pointer_ = top - 2;
  }
  Handover leave_for(Fiber &next) { return {&stack_pointer_, next.stack_pointer_}; }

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
  Handover leave_for(Fiber &next) { return swapcontext(&context_, &next.context_), Handover{}; }

 private:
  ucontext_t context_;
};
}  // namespace xlate::emu

#endif

#endif  // XLATE_EMU_RUNTIME_FIBER_H
