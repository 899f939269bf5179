// Where a thread is in its launch, and what it asks of the host.
#ifndef XLATE_EMU_AMD_DEVICE_DISPATCH_H
#define XLATE_EMU_AMD_DEVICE_DISPATCH_H

#include "../runtime/dispatch.h"

namespace xlate::emu::amd {

#define XLATE_AXIS(axis)                                                                               \
  XLATE_DEFINE(unsigned, thread_##axis, "amdgcn.workitem.id." #axis, ()) { return thread_index.axis; } \
  XLATE_DEFINE(unsigned, block_##axis, "amdgcn.workgroup.id." #axis, ()) { return block_index.axis; }
XLATE_AXIS(x)
XLATE_AXIS(y)
XLATE_AXIS(z)

XLATE_DEFINE(const void *, hidden_arguments, "amdgcn.implicitarg.ptr", ()) { return &dispatch->hidden; }
XLATE_DEFINE(const void *, packet, "amdgcn.dispatch.ptr", ()) { return &dispatch->packet; }
XLATE_DEFINE(const void *, arguments, "amdgcn.kernarg.segment.ptr", ()) { return dispatch + 1; }
XLATE_DEFINE(unsigned, static_shared_bytes, "amdgcn.groupstaticsize", ()) { return dispatch->kernel->shared_bytes; }

// Each module defines these. All of its shared memory is one object.
char *shared_start() __asm__("module.shared.start");
char *shared_end() __asm__("module.shared.end");
XLATE_DEFINE(bool, is_shared, "amdgcn.is.shared", (char *p)) { return p >= shared_start() && p < shared_end(); }
// A pointer to shared memory has 32 bits on the GPU, and its low 32 here.
XLATE_DEFINE(char *, shared_at, "shared.at", (uint32_t low)) {
  return shared_start() + uint32_t(low - reinterpret_cast<uintptr_t>(shared_start()));
}
XLATE_DEFINE(bool, is_private, "amdgcn.is.private", (const void *p)) { return is_on_stack(p); }

// The clock ticks each nanosecond, and the steady counter at 100 MHz.
XLATE_DEFINE(uint64_t, cycles, "readcyclecounter", ()) { return nanoseconds(); }
XLATE_DEFINE(uint64_t, memory_time, "amdgcn.s.memtime", ()) { return nanoseconds(); }
XLATE_DEFINE(uint64_t, steady_time, "readsteadycounter", ()) { return nanoseconds() / 10; }
XLATE_DEFINE(uint64_t, real_time, "amdgcn.s.memrealtime", ()) { return nanoseconds() / 10; }

// Every block is on the first compute unit, as the registers HW_ID, XCC_ID, HW_ID1 and HW_ID2 tell.
XLATE_DEFINE(unsigned, hardware_register, "amdgcn.s.getreg", (unsigned field)) {
  const unsigned id = field & 63;
  if (id != 4 && id != 20 && id != 23 && id != 24) lacks("llvm.amdgcn.s.getreg for this register");
  return 0;
}

XLATE_DEFINE(void, trap, "trap", ()) { kill_thread(launch_failure); }
XLATE_DEFINE(void, debug_trap, "debugtrap", ()) {}
XLATE_DEFINE(void, end_program, "amdgcn.endpgm", ()) { kill_thread(success); }
XLATE_DEFINE(void, sleep, "amdgcn.s.sleep", (unsigned)) {}
XLATE_DEFINE(void, set_priority, "amdgcn.s.setprio", (uint16_t)) {}
XLATE_DEFINE(void, scheduling_barrier, "amdgcn.sched.barrier", (unsigned)) {}
XLATE_DEFINE(void, wait_for_memory, "amdgcn.s.waitcnt", (unsigned)) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
XLATE_DEFINE(void, grid_barrier, "amdgcn.ds.gws.barrier", (unsigned, unsigned)) { wait_for_grid(); }
XLATE_DEFINE(void, atomic, "atomic", ()) { before_atomic(); }

XLATE_DEFINE(void *, heap_allocate, "ockl_dm_alloc", (size_t bytes)) { return allocate_on_heap(bytes); }
XLATE_DEFINE(void, heap_free, "ockl_dm_dealloc", (void *memory)) { free_on_heap(memory); }

XLATE_DEFINE(Message *, begin_printf, "ockl_printf_begin", (uint64_t)) { return begin_message(false); }
XLATE_DEFINE(Message *, begin_output, "ockl_fprintf_stdout_begin", ()) { return begin_message(false); }
XLATE_DEFINE(Message *, begin_error, "ockl_fprintf_stderr_begin", ()) { return begin_message(true); }
#define XLATE_APPEND(name)                                                                                     \
  XLATE_DEFINE(uint64_t, name##_text, "ockl_" #name "_append_string_n",                                        \
               (Message * message, const char *text, uint64_t, unsigned is_last)) {                            \
    return append_text(message, text, is_last);                                                                \
  }                                                                                                            \
  XLATE_DEFINE(uint64_t, name##_numbers, "ockl_" #name "_append_args",                                         \
               (Message * message, unsigned count, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, \
                uint64_t f, uint64_t g, unsigned is_last)) {                                                   \
    const uint64_t numbers[] = {a, b, c, d, e, f, g};                                                          \
    return append_numbers(message, count, numbers, is_last);                                                   \
  }
XLATE_APPEND(printf)
XLATE_APPEND(fprintf)

}  // namespace xlate::emu::amd

#endif  // XLATE_EMU_AMD_DEVICE_DISPATCH_H
