// A stream is an in-order queue. Work in the default stream waits for all other blocking streams, and they for it.
#ifndef XLATE_SYCL_QUEUES_H
#define XLATE_SYCL_QUEUES_H

#include <cstring>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "selection.h"

#define XLATE_GRAPH_FUNCTION inline
#include "../common/graph_nodes.h"

namespace xlate {
namespace types {

using command = std::function<void(sycl::handler &)>;

struct device_state;

struct stream_state {
  sycl::queue queue;
  device_state *device;
  unsigned flags;
  int priority;
  sycl::event last{};
  // What the next command has to wait for in other streams.
  std::vector<sycl::event> awaited{};
  uint64_t submitted = 0, known_to_default = 0, known_of_default = 0;
  graphs::position capture{};
};
using stream_t = stream_state *;

struct device_state {
  sycl::device device;
  // The first is the default stream.
  std::list<stream_state> streams{};
  size_t preparations_done = 0;
};

}  // namespace types

constexpr unsigned stream_default = 0, stream_non_blocking = 1;
constexpr stream_t default_stream = nullptr;

namespace detail {

// Never destroyed, since the destructors of a program's static objects may still free memory.
template <class T>
T &lasting() {
  static T &object = *new T;
  return object;
}

using guard = std::lock_guard<std::recursive_mutex>;
inline std::recursive_mutex &lock() { return lasting<std::recursive_mutex>(); }

// What has to happen on a device before anything else does, such as giving variables their initial values.
using preparations = std::vector<std::function<void(sycl::queue &)>>;
inline void (*look_for_faults)() = nullptr;
inline void (*resize_heap)(sycl::queue &) = nullptr;
inline size_t heap_bytes = 8 << 20;

inline stream_state &add_stream(device_state &owner, unsigned flags, int priority) {
  const auto on_failure = [](const sycl::exception_list &failures) {
    for (const std::exception_ptr &failure : failures) or_stop([&] { std::rethrow_exception(failure); });
  };
  const sycl::property::queue::in_order in_order;
  const sycl::property_list properties = vendor::needs_profiling(owner.device)
                                             ? sycl::property_list{in_order, sycl::property::queue::enable_profiling()}
                                             : sycl::property_list{in_order};
  owner.streams.push_back(
      {or_stop([&] { return sycl::queue(owner.device, on_failure, properties); }), &owner, flags, priority});
  return owner.streams.back();
}

inline void finish(stream_state &stream) {
  std::vector<sycl::event> awaited;
  {
    const guard held(lock());
    awaited = stream.awaited;
  }
  or_stop([&] { sycl::event::wait(awaited), stream.queue.wait_and_throw(); });
  if (look_for_faults) look_for_faults();
}

inline void finish(device_state &device) {
  const guard held(lock());
  for (stream_state &stream : device.streams) finish(stream);
}

inline std::vector<device_state> &devices() {
  static std::vector<device_state> &all = []() -> auto & {
    for (const sycl::device &device : or_stop(choose_devices)) lasting<std::vector<device_state>>().push_back({device});
    std::atexit([] {
      for (device_state &device : devices()) finish(device);
    });
    return lasting<std::vector<device_state>>();
  }();
  return all;
}

// Otherwise the driver would compile them at the first launch, which a program is likely to time. Libraries bring
// thousands of kernels of their own, which would take minutes.
inline void compile_kernels(const sycl::queue &queue) {
  std::vector<sycl::kernel_id> own;
  for (const sycl::kernel_id &kernel : sycl::get_kernel_ids())
    if (std::strstr(kernel.get_name(), "add_kernel") && sycl::is_compatible({kernel}, queue.get_device()))
      own.push_back(kernel);
  try {
    if (!own.empty())
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {queue.get_device()}, own);
  } catch (const sycl::exception &) {  // a kernel that is launched will fail again
  }
}

inline thread_local int current_index = 0;

inline device_state &current_device() {
  const guard held(lock());
  device_state &state = devices()[current_index];
  if (state.streams.empty()) compile_kernels(add_stream(state, stream_default, 0).queue);
  while (state.preparations_done < lasting<preparations>().size())
    or_stop([&] { lasting<preparations>()[state.preparations_done++](state.streams.front().queue); });
  return state;
}

inline stream_state &resolve(stream_t stream) { return stream ? *stream : current_device().streams.front(); }

// graphs.h sets these when a capture begins, so that other programs need none of its code.
inline struct {
  graphs::graph *(*captured)(graphs::position);
  graphs::position (*advance)(graphs::position, const graphs::work &);
  graphs::position (*join)(graphs::position, graphs::position);
} captures;
inline bool is_open(graphs::position at) { return at.capture && captures.captured(at); }
inline bool is_capturing(const stream_state &stream) { return is_open(stream.capture); }

inline void order_with_default_stream(stream_state &stream) {
  const guard held(lock());
  stream_state &first = stream.device->streams.front();
  for (stream_state &other : stream.device->streams) {
    if (&other == &first || other.flags & stream_non_blocking) continue;
    if (&stream == &first && std::exchange(other.known_to_default, other.submitted) != other.submitted)
      first.awaited.push_back(other.last);
    if (&stream == &other && std::exchange(other.known_of_default, first.submitted) != first.submitted)
      other.awaited.push_back(first.last);
  }
}

inline error submit(stream_t handle, graphs::kind type, const command &work, bool wait = false) {
  stream_state &stream = resolve(handle);
  {
    const guard held(lock());
    if (is_capturing(stream)) {
      const auto again = new auto([=](stream_t where) { return submit(where, type, work); });
      return stream.capture = captures.advance(stream.capture, graphs::work_of<stream_t>(type, again)), success;
    }
    order_with_default_stream(stream);
    stream.last = or_stop([&] {
      return stream.queue.submit([&](sycl::handler &handler) { handler.depends_on(stream.awaited), work(handler); });
    });
    stream.awaited.clear(), ++stream.submitted;
  }
  if (wait) finish(stream);
  return report(success);
}

inline bool is_complete(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete;
}

}  // namespace detail

// The queue behind a stream, for SYCL code of your own.
inline sycl::queue &queue(stream_t stream = default_stream) { return detail::resolve(stream).queue; }

}  // namespace xlate

#endif  // XLATE_SYCL_QUEUES_H
