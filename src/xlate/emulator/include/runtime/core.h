// The interface of the emulator's run-time library, which CUDA and HIP programs share.
#ifndef XLATE_EMU_RUNTIME_CORE_H
#define XLATE_EMU_RUNTIME_CORE_H

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../../../support/common/graph_nodes.h"
#include "../../../support/common/pool_books.h"
#include "handover.h"

struct dim3;

namespace xlate {
namespace emu {

// Error codes, which have the same values in CUDA and HIP.
enum Status {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_direction = 21,
  invalid_function = 98,
  invalid_device = 101,
  invalid_image = 200,
  file_not_found = 301,
  invalid_handle = 400,
  illegal_state = 401,
  not_found = 500,
  assertion_failed = 710,
  launch_failure = 719,
};

// Notes a failure as the calling thread's last error. A kernel's failure overrides every later status.
int report(int status);
int last_error(bool clear);
void reset_errors();
[[noreturn]] void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Ends a program that needs what is not emulated. Its verdict is `unsupported`.
[[noreturn]] inline void lacks(const char *what) { fatal("the emulator lacks %s", what); }

// ---- Device code ----

constexpr unsigned max_block_threads = 1024;

struct Index {
  unsigned x, y, z;
  // As in AMD's headers, to dim3 alone.
  template <class T, class = typename std::enable_if<std::is_same<T, dim3>::value>::type>
  operator T() const {
    return T{x, y, z};
  }
};

// Where a thread is in its program: a chain with one link for each function and loop that it is inside. The lanes
// of a warp that are at the same place are the active ones, and those that are behind go first.
struct Scope;
extern __thread Scope *innermost;
struct Scope {
  Scope *const outer = innermost;
  uint32_t iteration = 0, statement = 0;
  Scope() { innermost = this; }
  Scope(const Scope &) = delete;
  ~Scope() { innermost = outer; }
};
struct Iteration {
  Scope &loop;
  ~Iteration() { ++loop.iteration, loop.statement = 0; }
};
// Follows a variable, so that the lanes are at the end of its block when its destructor runs.
struct Leaving {
  Scope &scope;
  uint32_t end;
  ~Leaving() { scope.statement = end; }
};

extern __thread bool on_device;
extern __thread bool plain_loop;  // no thread of this block has had to wait so far
extern __thread Index loop_end;   // the plain loop runs from `thread_index` to here
extern __thread unsigned polls;
extern __thread Index thread_index __asm__("xlate_emu_thread_index"), block_index __asm__("xlate_emu_block_index"),
    block_size __asm__("xlate_emu_block_size"), grid_size __asm__("xlate_emu_grid_size");

struct Tally {
  int arrived, agreed;
};
extern __thread Tally released;  // of the barrier that opened last
Handover arrive_at_barrier(bool predicate);
__attribute__((always_inline)) inline Tally barrier(bool predicate) {
  hand_over(arrive_at_barrier(predicate));
  return released;
}
void grid_barrier();

enum class WarpOp { step, sync, shuffle, ballot, match, exchange, barrier, pause };
// Waits for the lanes in `mask`, or with a mask of 0 for those that are active. A shuffle gives the value of lane
// `source`, a ballot the lanes with a value, and a match the lanes with the caller's value.
uint64_t warp_operation(WarpOp operation, uint64_t mask, uint64_t value = 0, unsigned source = 0);

// For a kernel that is `in_lockstep`. The lanes that are at one place meet there, and all others wait for them. After a
// `barrier` the whole warp waits for the block, and after a `pause` until the other warps have run.
Handover arrive_in_lockstep(WarpOp operation, uint64_t value);
// What the lanes gave to the `exchange` that the running thread has just left.
struct Exchange {
  uint64_t lanes, votes, values[64];
};
extern __thread Exchange exchanged;

// Called where a thread may be waiting for another, so that the other gets to run.
void yield();
inline void poll() {
  if (++polls % 64 == 0) yield();
}

// Called before an atomic operation. Under a seeded schedule, other threads may get there first.
extern __thread bool may_overtake;
void be_overtaken();
inline void before_atomic() {
  if (may_overtake) be_overtaken();
}

[[noreturn]] void kill_thread(int status);
void *dynamic_shared_memory();
// The sizes of the stack, of printf's buffer and of the heap.
inline size_t *limits() {
  static size_t sizes[] = {512 << 10, 8 << 20, 8 << 20};
  return sizes;
}
// Whether an address is in the local memory of one of the running block's threads.
bool is_on_stack(const void *address);
int device_printf(const char *format, ...);
void flush_device_output();

// ---- Launches and streams ----

struct Stream;

struct Configuration {
  Index grid, block;
  size_t shared_bytes;
  Stream *stream;
};

struct Kernel {
  const char *name;
  void (*run_threads)(const void *arguments);
  const void *arguments;
  size_t argument_bytes;
  unsigned lanes;
  size_t shared_limit;
  unsigned thread_limit = max_block_threads;
  bool in_lockstep = false;
  // For a module's kernel: what runs the whole grid.
  void (*run_elsewhere)(const void *arguments, const Configuration &configuration) = nullptr;
};

// A launch pushes its configuration and calls the kernel's function, whose body calls `launch`.
void push_configuration(const Configuration &configuration);
const Configuration &pending_configuration();
void launch(const Kernel &kernel);

using Caller = void (*)(const void *function, void **arguments);
// Where a kernel's argument lies among the others. Past the last one, it has no bytes.
struct Argument {
  size_t offset, bytes;
};
using Describer = Argument (*)(const void *function, size_t index);
void register_kernel(const void *function, Caller caller, Describer describer);
Argument argument_of(const void *function, size_t index);
int launch_by_address(const void *function, const Configuration &configuration, void **arguments);

// Work runs at once, which is one valid order for any set of streams, unless its stream is being captured or the
// schedule is the adverse one.
int submit(Stream *stream, graphs::kind type, void (*run)(const void *closure), const void *closure, size_t bytes);
// The mode of <cfenv> in which kernels compute. `xlate verify` learns from others how far rounding can move results.
int chosen_rounding();
// With XLATE_EMU_ADVERSE set, threads and blocks run from the last to the first, and work is held back in its stream.
bool is_adverse();

// The number of a piece of work that is held back.
using Ticket = uint64_t;

struct Stream {
  static constexpr unsigned non_blocking = 1;
  unsigned flags = 0;
  int priority = 0;
  graphs::position capture{};
};
struct Event {
  bool timed = true, recorded = false;
  double milliseconds = 0;
  graphs::position capture{};
  Ticket ticket = 0;
};
Stream &resolve(Stream *stream);
int record(Event *event, Stream *stream);
int wait(Stream *stream, Event *event);
int synchronize();
int synchronize(Stream *stream);
int synchronize(Event *event);
void destroy(Stream *stream);
void destroy(Event *event);
// The device's clock. A program's own clocks can be made steady without it.
uint64_t nanoseconds();

bool capturing(Stream *stream);

// ---- Memory ----

enum class Memory { unknown, host, device, managed };
int allocate(void **pointer, size_t bytes, Memory kind, pools::pool *pool = nullptr);
int release(void *pointer, bool host);
int release_in_stream(void *pointer, Stream *stream);
// With no `bytes`, the memory stops being registered.
void register_host_memory(void *pointer, size_t bytes);
Memory memory_kind(const void *pointer);
// Whether an asynchronous copy has ended when its call returns.
bool copy_is_awaited(const void *to, const void *from);
// The same for a fill in the default stream.
bool fill_is_awaited(const void *to);
// False if the range starts in an allocation and runs past its end.
bool fits(const void *pointer, size_t bytes, bool is_target);
bool fits_symbol(const void *symbol, size_t symbol_bytes, size_t offset, size_t bytes, bool is_target);
// For the work of streams. These and the calls above are not inline, so that `xlate check` sees them in all files.
void copy_bytes(void *to, const void *from, size_t bytes);
// Writes the low `size` bytes of `value`, which are 1, 2 or 4, `count` times.
void fill_elements(void *to, uint32_t value, size_t size, size_t count);
size_t memory_in_use();
constexpr size_t total_memory = size_t(16) << 30;

}  // namespace emu
}  // namespace xlate

#endif  // XLATE_EMU_RUNTIME_CORE_H
