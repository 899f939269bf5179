// What the parts of the run-time library offer each other.
#ifndef XLATE_EMU_RUNTIME_INTERNAL_H
#define XLATE_EMU_RUNTIME_INTERNAL_H

#include "checks.h"
#include "core.h"

namespace xlate::emu {

constexpr size_t max_shared_bytes = 227 << 10;

// With XLATE_EMU_SEED set to other than 0, blocks and atomics come in an order that the seed decides.
uint64_t schedule_seed();
inline uint64_t scramble(uint64_t x) {
  for (int round = 0; round < 2; ++round) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u;
  return x ^ x >> 32;
}

// Runs the block that `block_index` names, on the calling thread.
void run_block(const Kernel &kernel);
void run_grid(const Kernel &kernel, const Configuration &configuration);
// Called by a block whose threads have long been spinning: they may be waiting for a block that has not started.
void start_another_block();
void fail_kernel(int status);

// Puts work at the end of a stream, where it also waits for the work `awaited`. With no `run` it only marks a place.
Ticket hold(Stream *stream, void (*run)(const void *), const void *closure, size_t bytes, Ticket awaited = 0);
// Runs a piece of held work, and all that has to come before it.
void finish(Ticket ticket);
void finish_all();

}  // namespace xlate::emu

#endif  // XLATE_EMU_RUNTIME_INTERNAL_H
