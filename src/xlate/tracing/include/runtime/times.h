// Kernel time, by the device's own events. They are read late, so that launches stay asynchronous.
#ifndef XLATE_TRACE_RUNTIME_TIMES_H
#define XLATE_TRACE_RUNTIME_TIMES_H

#include <deque>

#include "output.h"

namespace xlate_trace {

class KernelTimes {
 public:
  KernelTimes(Output &output, const Backend &backend) : output_(output), backend_(backend) {}

  void launching(Launch &launch) {
    if (pending_.size() >= max_pending) read_down_to(max_pending / 2);
    if (!launch.in_library) launch.running_timer = backend_.start_timer(launch.on_stream);
  }

  void launched(const Launch &launch) {
    if (!launch.running_timer) return;
    backend_.stop_timer(launch.running_timer, launch.on_stream);
    pending_.push_back(launch.running_timer);
  }

  void conclude_all() {
    read_down_to(0);
    output_.write(Row("time", launches_, uint64_t(seconds_ * 1e9)));
    launches_ = 0, seconds_ = 0;
  }

 private:
  static constexpr size_t max_pending = 4096;

  void read_down_to(size_t left) {
    for (; pending_.size() > left; pending_.pop_front()) seconds_ += backend_.read_timer(pending_.front()), ++launches_;
  }

  Output &output_;
  const Backend &backend_;
  std::deque<void *> pending_;
  uint64_t launches_ = 0;
  double seconds_ = 0;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_TIMES_H
