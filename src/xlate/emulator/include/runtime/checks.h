// What the emulator tells the checker of `xlate check`, which is in ../check. Only a build with XLATE_EMU_CHECK has
// that, so each call stands behind `if (checking)`.
#ifndef XLATE_EMU_RUNTIME_CHECKS_H
#define XLATE_EMU_RUNTIME_CHECKS_H

#include "core.h"

namespace xlate {
namespace emu {

#ifdef XLATE_EMU_CHECK
constexpr bool checking = true;
#else
constexpr bool checking = false;
#endif

namespace check {

// ---- Memory ----

void *allocate(size_t bytes, Memory kind);
void release(void *pointer);
void report_bad_free(void *pointer);
void report_overrun(const void *start, size_t bytes, bool writes);
// Memory that the program allocated by itself becomes pinned. With no `bytes` it stops being so.
void set_pinned(void *pointer, size_t bytes);
bool is_host_memory(const void *pointer);
bool is_pageable(const void *pointer);
bool add_symbol(const volatile void *address, size_t bytes, const char *name, bool is_managed);
// The running block's copy of a shared variable. That with no name is the dynamic one.
void *shared_memory(size_t bytes, const char *name);
void copy(void *to, const void *from, size_t bytes);
// Called before the fill itself.
void begin_fill(void *to, size_t bytes);

// ---- Streams ----

// Whether the work that this thread submits next comes from a kernel's own function, and not from a graph.
void set_launching(bool is_launching);
void run_work(Stream *stream, void (*run)(const void *), const void *closure);
void record(Event *event, Stream *stream);
void wait(Stream *stream, Event *event);
void synchronize();
void synchronize(Stream *stream);
void synchronize(Event *event);
void forget(Stream *stream);
void forget(Event *event);

// ---- Kernels ----

void begin_grid(const Kernel &kernel, const Configuration &configuration);
void begin_block(const char *stacks, size_t bytes);
void end_block();
// Lets the other resident blocks run. One block runs at a time.
void pass_turn();
void enter_thread(unsigned x, unsigned y, unsigned z);
void arrive_at_barrier();
void open_barrier();
void open_grid_barrier();
void arrive_in_warp(uint64_t mask);
// The lanes `group` have met. The lanes `sources` are those that a shuffle reads.
void meet_in_warp(unsigned warp, uint64_t group, uint64_t live, uint64_t mask, uint64_t sources);
// A lane waits for lanes that wait elsewhere.
void report_mask(unsigned rank, uint64_t mask);
void atomic(const void *address, size_t bytes, bool uses_old_value);
// Follows a statement that may hold a barrier or a warp operation. One that `is_last` ends its kernel.
void rejoin(uint64_t mark, bool is_last);

}  // namespace check
}  // namespace emu
}  // namespace xlate

#endif  // XLATE_EMU_RUNTIME_CHECKS_H
