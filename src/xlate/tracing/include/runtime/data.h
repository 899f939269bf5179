// The data check: follows the program's buffers, and writes down what launches, copies and the end leave in them.
#ifndef XLATE_TRACE_RUNTIME_DATA_H
#define XLATE_TRACE_RUNTIME_DATA_H

#include <list>
#include <utility>

#include "contents.h"
#include "schedule.h"

namespace xlate_trace {

struct Variable {
  Site site;
  const Type *type;
  bool (*read)(void *);
};

class DataTrace {
 public:
  DataTrace(Output &output, const Backend &backend) : output_(output), backend_(backend), contents_(output) {}

  void add(const Variable &variable) {
    if (variable.type->byte_count > max_variable_bytes) return;
    Buffer &buffer = declare(variable.site, "variable", variable.type->byte_count);
    buffer.type = variable.type, buffer.read_variable = variable.read, buffer.on_device = true;
    variables_.push_back(&buffer);
  }

  void allocated(const Call &call) {
    char *const start = static_cast<char *>(*call.address_slot);
    const size_t rows = call.row_count * call.slice_count, pitch = call.pitch_slot ? *call.pitch_slot : call.row_bytes;
    if (!start || !rows || !pitch) return;
    if (call.operation == op_pinned)
      std::memset(start, 0, pitch * rows);
    else
      backend_.clear_memory(start, pitch * rows);
    // Whatever was there has been freed by a call without probes.
    for (size_t probed : {size_t(0), pitch * rows - 1})
      if (const Buffer *old = holding(start + probed)) live_.erase(old->region.start);
    live_.erase(live_.lower_bound(start), live_.lower_bound(start + pitch * rows));
    const uint64_t ordinal = ++uses_[place_of(call.call_site)];
    if ((ordinal > dense_ && !is_power_of_two(ordinal)) || buffers_.size() >= max_buffers) return;
    const char *const kinds[] = {"device", "pinned", "managed"};
    Buffer &buffer = declare(call.call_site, kinds[call.operation], call.row_bytes * rows);
    buffer.type = call.copy_to.pointee, buffer.on_device = call.operation == op_device;
    buffer.region = {start, call.row_bytes, rows, 1, pitch, 0, backend_.read_memory};
    live_[start] = &buffer;
    if (is_looking_) look_before_launch(buffer);  // allocated among a launch's arguments
  }

  void releasing(const void *memory) {
    const auto found = live_.find(static_cast<const char *>(memory));
    if (found == live_.end()) return;
    conclude(*found->second);
    live_.erase(found);
  }

  void written(const Call &call) {
    if (Buffer *buffer = holding(call.copy_to.address)) buffer->is_written = true, adopt(*buffer, call.copy_from);
  }

  void copied(const Call &call) {
    written(call);
    const bool of_variable = call.operation == op_read_variable;
    Buffer *source = of_variable ? variable(call.call_site.label) : holding(call.copy_from.address);
    const Buffer *target = holding(call.copy_to.address);
    const bool inferred =
        call.direction == inferred_direction && (source || of_variable) && !(target && target->on_device);
    const Place &to = call.copy_to;
    const Region region{static_cast<const char *>(to.address),
                        call.row_bytes,
                        call.row_count,
                        call.slice_count,
                        to.row_pitch,
                        to.slice_pitch};
    if ((call.direction != to_host && !inferred) || !region.bytes() || !to.address) return;
    if (!backend_.wait_for_device()) return;
    const size_t offset = !source ? 0 : of_variable ? call.byte_offset : offset_in(*source, call.copy_from.address);
    if (!source) source = &elsewhere(call.call_site);
    adopt(*source, call.copy_to), adopt(*source, call.copy_from);
    // The pointers say best what is copied: a pool of bytes or a variable's member may be read as something else.
    const Type *type = better(better(to.pointee, call.copy_from.pointee), source->type);
    if (!source->is_produced && may_have_changed(*source) && source->checks++ < 2) look(*source, false);
    if (region.bytes() == source->bytes) source->copied_whole_at = launches_;
    Fingerprint found = *contents_.fingerprint(region, type);
    if (++source->copies > dense_ || copy_count_ >= max_copies) return fold(*source, call.call_site, region, found);
    const int content = store(region, found, *source, output_budget_);
    write_copy(*source, call.call_site, 1, offset, content);
  }

  void launching(const Launch &launch) {
    std::vector<Buffer *> buffers = variables_;
    uint64_t cost = 0;
    for (const auto &[start, buffer] : live_) buffers.push_back(buffer), cost += std::max(buffer->bytes, min_cost);
    before_.clear();
    is_looking_ = schedule_.looks_at(launches_ + 1, ++uses_[place_of(launch.call_site)], cost);
    if (!(is_looking_ = is_looking_ && backend_.wait_for_device())) return;
    output_.write(Row("start", launches_ + 1, launch.call_site));
    std::sort(buffers.begin(), buffers.end(), [](const Buffer *a, const Buffer *b) { return a->number < b->number; });
    for (Buffer *buffer : buffers) look_before_launch(*buffer);
  }

  void launched(const Launch &launch) {
    ++launches_;
    const uint64_t kernel = kernels_.try_emplace(bare_name(launch.call_site.label), kernels_.size()).first->second;
    history_ = mix(history_ + kernel + 1);
    if (!std::exchange(is_looking_, false) || !backend_.wait_for_device()) return;
    Row buffers, extents;
    for (const Before &before : before_) {
      Buffer &buffer = *before.buffer;
      const int after = look(buffer, true);
      if (after < 0) continue;
      buffer.is_produced |= buffer.hash != before.hash;
      buffers.add(Row(buffer.number, before.content, after));
    }
    for (unsigned extent : launch.extents) extents.add(extent);
    output_.write(Row("launch", launches_, std::to_string(history_), launch.call_site, extents, buffers));
  }

  // The device is about to be reset, or the program to end.
  void conclude_all() {
    for (Buffer &buffer : buffers_) {
      flush_folded(buffer);
      const auto found = live_.find(buffer.region.start);
      if (buffer.read_variable || (found != live_.end() && found->second == &buffer)) conclude(buffer);
    }
    live_.clear();
    output_.write(Row("end", launches_, std::to_string(history_)));
  }

 private:
  static constexpr int to_host = 2, inferred_direction = 4;
  static constexpr size_t max_buffers = 4096, max_copies = 4096, max_variable_bytes = 256 << 20, min_cost = 16 << 10;

  struct Buffer {
    int number;
    std::string name;
    size_t bytes;
    Region region{};
    const Type *type = nullptr;
    bool (*read_variable)(void *) = nullptr;
    bool on_device = false;
    // As of the last look, which came after `seen_at` launches. Since then the host may have written to it.
    std::optional<uint64_t> hash{};
    uint64_t seen_at = 0;
    bool is_written = false;
    // Whether a kernel is known to have changed it.
    bool is_produced = false;
    uint64_t copies = 0, checks = 0, copied_whole_at = 0;
    // The latest copies, which are not written one by one.
    Fingerprint folded{}, last_copy{};
    uint64_t folded_count = 0;
    Site folded_site{};
  };
  struct Before {
    Buffer *buffer;
    int content;
    std::optional<uint64_t> hash;
  };

  static std::tuple<std::string, int, std::string> place_of(const Site &site) {
    return {site.source_file, site.source_line, site.label};
  }
  static std::string bare_name(std::string label) {
    label.resize(label.substr(0, label.find('<')).find_last_not_of(") ") + 1);
    return label.substr(label.find_last_of("(: ") + 1);
  }
  // Bytes are what programs call memory whose type they do not care to state.
  static const Type *better(const Type *first, const Type *second) {
    return first && (first->byte_count > 1 || !second) ? first : second;
  }
  static void adopt(Buffer &buffer, const Place &place) { buffer.type = better(buffer.type, place.pointee); }
  static size_t offset_in(const Buffer &buffer, const void *address) {
    const size_t distance = static_cast<const char *>(address) - buffer.region.start, pitch = buffer.region.row_pitch;
    return distance / pitch * buffer.region.row_bytes + distance % pitch;
  }

  Buffer &declare(const Site &site, const char *kind, size_t bytes) {
    output_.write(Row("buffer", site, kind, bytes));
    buffers_.push_back({int(buffers_.size()), site.label, bytes});
    buffers_.back().seen_at = launches_;
    return buffers_.back();
  }

  Buffer *holding(const void *address) {
    auto after = live_.upper_bound(static_cast<const char *>(address));
    if (after == live_.begin()) return nullptr;
    const Region &region = (--after)->second->region;
    return address < region.start + region.row_pitch * region.rows ? after->second : nullptr;
  }
  Buffer *variable(const std::string &name) {
    const auto named = [&](const Buffer *buffer) { return buffer->name == name; };
    const auto found = std::find_if(variables_.begin(), variables_.end(), named);
    return std::count_if(found, variables_.end(), named) == 1 ? *found : nullptr;
  }
  // Stands for all memory that is copied from under this name, and that no probe saw allocated.
  Buffer &elsewhere(const Site &site) {
    Buffer *&known = elsewhere_[site.label];
    return *(known = known ? known : &declare(site, "other", 0));
  }

  bool may_have_changed(const Buffer &buffer) const { return buffer.bytes && buffer.seen_at != launches_; }

  // The number of the buffer's content, if that is to be stored and could be read; otherwise -1.
  int look(Buffer &buffer, bool is_stored, uint64_t *budget = nullptr) {
    Region region = buffer.region;
    if (buffer.read_variable) {
      variable_value_.resize(buffer.bytes);
      if (!buffer.read_variable(variable_value_.data())) return -1;
      region = {variable_value_.data(), buffer.bytes};
    } else if (!backend_.is_allocated(region.start)) {
      return -1;
    }
    // Only a kernel can have changed device memory that the host did not write to. Variables have no probes for that.
    const bool tells = buffer.on_device && !buffer.read_variable && !buffer.is_written && may_have_changed(buffer);
    if (tells && !buffer.hash) buffer.hash = hash_of_zeros(buffer.bytes);
    const std::optional<Fingerprint> found = contents_.fingerprint(region, buffer.type);
    if (!found) return -1;
    buffer.is_produced |= tells && found->hash != buffer.hash;
    buffer.hash = found->hash, buffer.seen_at = launches_, buffer.is_written = false;
    return is_stored ? store(region, *found, buffer, budget ? *budget : launch_budget_) : -1;
  }

  void look_before_launch(Buffer &buffer) {
    if (const int content = look(buffer, true); content >= 0) before_.push_back({&buffer, content, buffer.hash});
  }

  uint64_t hash_of_zeros(size_t bytes) {
    void *zeros = std::calloc(bytes, 1);
    const uint64_t hash = zeros ? contents_.fingerprint({static_cast<char *>(zeros), bytes}, nullptr)->hash : 0;
    return std::free(zeros), hash;
  }

  int store(const Region &region, const Fingerprint &found, const Buffer &buffer, uint64_t &budget) {
    Detail detail{std::min<size_t>(value_bytes_, std::max<size_t>(budget / 4, 2048))};
    if (uint64_t(buffer.number) == focus_buffer_ && launches_ == focus_launch_ && focus_budget_ > 0)
      detail = {focus_bytes, true, focus_block_};
    const uint64_t before = output_.size();
    const int number = contents_.store(region, found, detail);
    uint64_t &charged = detail.in_whole_blocks ? focus_budget_ : budget;
    charged -= std::min(charged, output_.size() - before);
    return number;
  }

  void conclude(Buffer &buffer) {
    flush_folded(buffer);
    if (buffer.copied_whole_at == launches_ || !(buffer.is_produced || may_have_changed(buffer))) return;
    if (!backend_.wait_for_device()) return;
    if (const int content = look(buffer, true, &output_budget_); content >= 0)
      output_.write(Row("final", buffer.number, launches_, content, buffer.is_produced));
  }

  // Later copies are summed up in groups of doubling size, so a loop of any length leaves a short trace.
  void fold(Buffer &buffer, const Site &site, const Region &region, Fingerprint &found) {
    const Fingerprint &last = buffer.last_copy;
    if (last.hash == found.hash && last.layout == found.layout)
      found.summary = last.summary;
    else
      contents_.summarize(region, found);
    buffer.last_copy = found;
    Fingerprint &total = buffer.folded;
    if (!buffer.folded_count++) total = {0, 0, found.layout}, buffer.folded_site = site;
    total.hash = mix(total.hash + found.hash), total.bytes += found.bytes;
    total.summary.placed += mix(found.summary.placed + buffer.copies), total.summary.unplaced += found.summary.unplaced;
    total.summary.weighted += weight(~buffer.copies) * found.summary.weighted;
    total.summary.plain += found.summary.plain, total.summary.squares += found.summary.squares;
    if (is_power_of_two(buffer.copies)) flush_folded(buffer);
  }
  void flush_folded(Buffer &buffer) {
    if (const uint64_t count = std::exchange(buffer.folded_count, 0))
      write_copy(buffer, buffer.folded_site, count, 0, contents_.store_summary(buffer.folded));
  }
  void write_copy(const Buffer &buffer, const Site &site, uint64_t count, size_t offset, int content) {
    output_.write(
        Row("copy", buffer.number, launches_, content, buffer.is_produced, site, buffer.copies, count, offset));
    ++copy_count_;
  }

  Output &output_;
  const Backend &backend_;
  Contents contents_;
  Schedule schedule_;
  const uint64_t dense_ = setting("REPEATS"), value_bytes_ = setting("VALUE_BYTES");
  uint64_t launch_budget_ = setting("ALL_VALUE_BYTES") / 2, output_budget_ = launch_budget_;
  // A second run keeps more of one buffer at one moment.
  static constexpr size_t focus_bytes = 64 << 20;
  const uint64_t focus_buffer_ = setting("BUFFER", ~0ul), focus_launch_ = setting("LAUNCH"),
                 focus_block_ = setting("BLOCK");
  uint64_t focus_budget_ = 2 * focus_bytes;

  std::list<Buffer> buffers_;
  std::map<const char *, Buffer *> live_;
  std::vector<Buffer *> variables_;
  std::map<std::string, Buffer *> elsewhere_;
  std::map<std::tuple<std::string, int, std::string>, uint64_t> uses_;
  // Kernels are numbered as they first appear, so that `history_` is the same for a port that renames them.
  std::map<std::string, uint64_t> kernels_;
  uint64_t launches_ = 0, history_ = 0, copy_count_ = 0;
  bool is_looking_ = false;
  std::vector<Before> before_;
  std::vector<char> variable_value_;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_DATA_H
