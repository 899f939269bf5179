// The tracing library's entry points. It checks data, or with XLATE_TRACE_TIMES=1 it times kernels.
#include <malloc.h>

#include <memory>
#include <mutex>
#include <utility>

#include "data.h"
#include "times.h"

namespace xlate_trace {
namespace {

// Never destroyed, since a program's static objects may free memory at any time.
std::recursive_mutex &mutex = *new std::recursive_mutex;
std::vector<Variable> &variables = *new std::vector<Variable>;
using Guard = std::lock_guard<std::recursive_mutex>;

struct Session {
  Output output;
  std::unique_ptr<DataTrace> data;
  std::unique_ptr<KernelTimes> times;
  const pid_t process = getpid();
  bool has_ended = false;

  void conclude() { data ? data->conclude_all() : times->conclude_all(); }
};
Session *session;
// While a stream is being captured nothing runs, and waiting for the device would spoil the capture.
int captures;
// A launch among another's arguments counts as part of that one.
int depth;

// Null where the probes have to stand aside.
Session *active() {
  return session && !captures && !session->has_ended && session->process == getpid() ? session : nullptr;
}

void end() {
  const Guard guard(mutex);
  if (active()) session->conclude(), session->has_ended = true;
}

// The runtime has started by the time that `end` is registered, and so outlives it.
Session *begin(const Backend &backend) {
  if (!session && !captures) {
    backend.wait_for_device();
    session = new Session;
    if (setting("TIMES"))
      session->times = std::make_unique<KernelTimes>(session->output, backend);
    else
      session->data = std::make_unique<DataTrace>(session->output, backend);
    if (!backend.start_timer) session->output.write(Row("nameless"));
    for (const Variable &variable : variables)
      if (session->data) session->data->add(variable);
    std::atexit(end);
  }
  return active();
}

void before_release(const Backend &, const void *memory) {
  const Guard guard(mutex);
  if (active() && session->data) session->data->releasing(memory);
}

void before_reset(const Backend &) {
  const Guard guard(mutex);
  if (active()) session->conclude();
}

void after_call(const Backend &backend, const Call &call) {
  const Guard guard(mutex);
  if (call.operation == op_reset) return;
  if (call.operation == op_begin_capture) return void(++captures);
  if (call.operation == op_end_capture) return void(captures -= captures > 0);
  if (!begin(backend) || !session->data) return;
  if (call.operation <= op_managed && call.address_slot) session->data->allocated(call);
  if (call.operation == op_register) session->data->registered(call);
  if (call.operation == op_array && call.address_slot) session->data->allocated_array(call);
  if (call.operation == op_fill) session->data->written(call);
  if (call.operation == op_copy || call.operation == op_read_variable) session->data->copied(call);
}

// The lock is held from here to the launch's end, so that another thread's work is not taken for this kernel's.
void before_launch(const Backend &backend, Launch &launch) {
  mutex.lock();
  if (depth++ || !begin(backend)) return;
  session->data ? session->data->launching(launch) : session->times->launching(launch);
}

void after_launch(const Backend &, Launch &launch) {
  if (!--depth && active()) session->data ? session->data->launched(launch) : session->times->launched(launch);
  mutex.unlock();
}

void add_argument(const Place &argument) {
  const Guard guard(mutex);
  if (active() && session->data) session->data->given(argument);
}

void add_workspace(const void *memory) {
  const Guard guard(mutex);
  if (active() && session->data) session->data->set_aside(memory);
}

void add_vector(const Backend &backend, const Site &site, const Type &type, const void *watcher,
                Elements (*find)(const void *)) {
  const Guard guard(mutex);
  if (begin(backend) && session->data) session->data->watch(site, type, watcher, find);
}

void remove_vector(const void *watcher) {
  const Guard guard(mutex);
  if (session && session->data) session->data->unwatch(watcher, active());
}

ByteCount guard_bytes() { return setting("GUARD"); }

void add_variable(const Site &site, const Type &type, bool (*read)(void *)) {
  const Guard guard(mutex);
  variables.push_back({site, &type, read});
  if (session && session->data) session->data->add(variables.back());
}

}  // namespace
}  // namespace xlate_trace

extern "C" __attribute__((visibility("default"))) const xlate_trace::Hooks xlate_trace_hooks = {
    xlate_trace::before_release, xlate_trace::before_reset, xlate_trace::after_call,   xlate_trace::before_launch,
    xlate_trace::after_launch,   xlate_trace::add_variable, xlate_trace::guard_bytes,  xlate_trace::add_argument,
    xlate_trace::add_workspace,  xlate_trace::add_vector,   xlate_trace::remove_vector};

#ifdef __GLIBC__
// In effect where the library is preloaded: host memory starts as zeros too, since programs copy it to the device
// unset.
extern "C" __attribute__((visibility("default"))) void *malloc(size_t bytes) noexcept { return std::calloc(bytes, 1); }
extern "C" __attribute__((visibility("default"))) void *aligned_alloc(size_t alignment, size_t bytes) noexcept {
  void *const memory = memalign(alignment, bytes);
  return memory ? std::memset(memory, 0, bytes) : nullptr;
}
extern "C" __attribute__((visibility("default"))) int posix_memalign(void **memory, size_t alignment,
                                                                     size_t bytes) noexcept {
  if (alignment % sizeof(void *) || !xlate_trace::is_power_of_two(alignment)) return EINVAL;
  return (*memory = aligned_alloc(alignment, bytes)) ? 0 : ENOMEM;
}
#endif
