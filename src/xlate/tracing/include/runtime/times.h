// Kernel time, by the device's own events. They are read late, so that launches stay asynchronous.
#ifndef XLATE_TRACE_RUNTIME_TIMES_H
#define XLATE_TRACE_RUNTIME_TIMES_H

#include <deque>
#include <map>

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
    pending_.emplace_back(launch.running_timer, &totals_[launch.call_site.label]);
  }

  void conclude_all() {
    read_down_to(0);
    for (const auto &[label, total] : totals_)
      output_.write(Row("time", total.launches, uint64_t(total.seconds * 1e9), label));
    totals_.clear();
  }

 private:
  static constexpr size_t max_pending = 4096;
  struct Total {
    uint64_t launches = 0;
    double seconds = 0;
  };

  void read_down_to(size_t left) {
    for (; pending_.size() > left; pending_.pop_front()) {
      const auto [timer, total] = pending_.front();
      total->seconds += backend_.read_timer(timer), ++total->launches;
    }
  }

  Output &output_;
  const Backend &backend_;
  std::map<std::string, Total> totals_;  // by the kernel, as its launches spell it
  std::deque<std::pair<void *, Total *>> pending_;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_TIMES_H
