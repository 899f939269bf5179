// The sequence of a program's launches, and whether several of its threads take part.
#ifndef XLATE_TRACE_RUNTIME_SEQUENCE_H
#define XLATE_TRACE_RUNTIME_SEQUENCE_H

#include <map>

#include "summary.h"

namespace xlate_trace {

class Sequence {
 public:
  explicit Sequence(Output &output) : output_(output) {}

  // Kernels are numbered as they first appear, so that the history is the same for a port that renames them.
  void add(const Site &site) {
    note_thread();
    const auto [entry, is_new] = numbers_.try_emplace(bare_name(site.label), kernels_.size());
    if (is_new) kernels_.push_back({site, 0});
    ++kernels_[entry->second].launches;
    history_ = mix(history_ + entry->second + 1);
  }

  void note_thread() {
    static __thread bool is_known;
    if (!is_known && (is_known = true, ++threads_ == 2)) output_.write(Row("threads"));
  }

  std::string history() const { return std::to_string(history_); }

  void conclude() {
    Row counts;
    for (const Kernel &kernel : kernels_) counts.add(Row(kernel.first_site, kernel.launches));
    output_.write(Row("kernels", counts));
  }

 private:
  struct Kernel {
    Site first_site;
    uint64_t launches;
  };

  static std::string bare_name(std::string label) {
    label.resize(label.substr(0, label.find('<')).find_last_not_of(") ") + 1);
    return label.substr(label.find_last_of("(: ") + 1);
  }

  Output &output_;
  std::map<std::string, uint64_t> numbers_;
  std::vector<Kernel> kernels_;
  uint64_t history_ = 0, threads_ = 0;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_SEQUENCE_H
