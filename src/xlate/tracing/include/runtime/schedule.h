// Which launches to look at. The choice depends on the program's calls alone, so original and port make the same one.
#ifndef XLATE_TRACE_RUNTIME_SCHEDULE_H
#define XLATE_TRACE_RUNTIME_SCHEDULE_H

#include "output.h"

namespace xlate_trace {

inline bool is_power_of_two(uint64_t n) { return (n & (n - 1)) == 0; }

// Every launch at first; then the 2nd, 4th, 8th and so on of each place in the source; then only the first of each.
class Schedule {
 public:
  // The launch is the program's `number`th and its place's `ordinal`th. A look at it reads `cost` bytes.
  bool looks_at(uint64_t number, uint64_t ordinal, uint64_t cost) {
    if (step_) return number >= first_ && number <= last_ && ((number - first_) % step_ == 0 || number == last_);
    const bool dense = number <= dense_ && spent_ + cost <= budget_ / 64;
    const bool sparse = is_power_of_two(ordinal) && looks_ < 4 * dense_ && spent_ + cost <= budget_ / 8;
    const bool first = ordinal == 1 && looks_ < 16 * dense_ && spent_ + cost <= budget_;
    if (!dense && !sparse && !first) return false;
    return spent_ += cost, ++looks_, true;
  }

 private:
  const uint64_t dense_ = setting("LAUNCHES"), budget_ = setting("READ_BYTES");
  // A second run closes in on a difference: it looks at these launches and no others.
  const uint64_t first_ = setting("FIRST"), last_ = setting("LAST"), step_ = setting("STEP");
  uint64_t spent_ = 0, looks_ = 0;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_SCHEDULE_H
