// The data check: follows the program's buffers, and writes down what launches, copies and the end leave in them.
#ifndef XLATE_TRACE_RUNTIME_DATA_H
#define XLATE_TRACE_RUNTIME_DATA_H

#include <sys/uio.h>

#include <functional>
#include <list>
#include <utility>

#include "contents.h"
#include "sequence.h"
#include "schedule.h"

namespace xlate_trace {

struct Variable {
  Site site;
  const Type *type;
  bool (*read)(void *);
};

class DataTrace {
 public:
  DataTrace(Output &output, const Backend &backend)
      : output_(output), backend_(backend), contents_(output), sequence_(output) {}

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
    sequence_.note_thread();
    if (call.operation == op_pinned)
      std::memset(start, fill_, pitch * rows + call.guard_bytes);
    else
      backend_.fill_memory(start, fill_, pitch * rows + call.guard_bytes);
    forget(start, pitch * rows);
    const Region region{start, call.row_bytes, rows, 1, pitch, 0, backend_.read_memory};
    const uint64_t ordinal = ++uses_[place_of(call.call_site)];
    if ((ordinal > dense_ && !is_power_of_two(ordinal)) || buffers_.size() >= max_buffers) {
      members_[start] = {call.call_site, region, call.copy_to.pointee, call.guard_bytes, launches_, ++member_count_};
      return;
    }
    const char *const kinds[] = {"device", "pinned", "managed"};
    Buffer &buffer = follow(call, kinds[call.operation], region);
    buffer.on_device = call.operation == op_device, buffer.guard_bytes = call.guard_bytes;
    if (is_looking_) look_before_launch(buffer);  // allocated among a launch's arguments
  }

  // The program may free such memory without a word, so it is read in a way that cannot fault, and not at the end.
  void registered(const Call &call) {
    const auto read = [](void *to, const void *from, size_t bytes) {
      const iovec local{to, bytes}, remote{const_cast<void *>(from), bytes};
      return process_vm_readv(getpid(), &local, 1, &remote, 1, 0) == ssize_t(bytes);
    };
    const char *const start = static_cast<const char *>(call.copy_to.address);
    if (!start || !call.row_bytes || holding(start) || buffers_.size() >= max_buffers) return;
    follow(call, "registered", {start, call.row_bytes, 1, 1, call.row_bytes, 0, read}).is_borrowed = true;
  }

  void allocated_array(const Call &call) {
    void *const handle = *call.address_slot;
    const ArrayShape shape = call.shape_of_array(handle);
    std::vector<char> fresh(shape.texel_bytes * shape.column_count * shape.row_count * shape.slice_count, fill_);
    if (fresh.empty() || buffers_.size() >= max_buffers || !call.move_array(handle, shape, fresh.data(), false)) return;
    Buffer &buffer = declare(call.call_site, "array", fresh.size());
    buffer.type = shape.channel_type, buffer.on_device = true, buffer.array = handle;
    buffer.read_variable = [=, move = call.move_array](void *to) { return move(handle, shape, to, true); };
    variables_.push_back(&buffer);
  }

  void releasing(const void *memory) {
    const char *const start = static_cast<const char *>(memory);
    const auto is_array = [&](const Buffer *buffer) { return memory && buffer->array == memory; };
    if (const auto found = live_.find(start); found != live_.end())
      conclude(*found->second), live_.erase(found);
    else if (const auto member = members_.find(start); member != members_.end())
      conclude(member->second), members_.erase(member);
    else if (const auto array = std::find_if(variables_.begin(), variables_.end(), is_array); array != variables_.end())
      conclude(**array), variables_.erase(array);
  }

  void watch(const Site &site, const Type &type, const void *watcher, Elements (*find)(const void *)) {
    sequence_.note_thread();
    const uint64_t ordinal = ++uses_[place_of(site)];
    if ((ordinal > dense_ && !is_power_of_two(ordinal)) || buffers_.size() >= max_buffers) return;
    Buffer &buffer = declare(site, "vector", find(watcher).byte_count);
    buffer.type = &type, buffer.on_device = true, buffer.watcher = watcher, buffer.find_elements = find;
    variables_.push_back(&buffer);
  }

  void unwatch(const void *watcher, bool may_look) {
    const auto found = std::find_if(variables_.begin(), variables_.end(),
                                    [&](const Buffer *each) { return each->watcher == watcher; });
    if (found == variables_.end()) return;
    if (may_look) conclude(**found);
    (*found)->is_workspace = true;  // an open launch may still hold it
    variables_.erase(found);
  }

  void given(const Place &argument) {
    if (Buffer *buffer = holding(argument.address)) adopt(*buffer, argument);
  }

  // What a library leaves in its workspace is its own business, so only copies of that are compared.
  void set_aside(const void *memory) {
    Buffer *buffer = holding(memory);
    for (Buffer *each : variables_)
      if (each->watcher && each->find_elements(each->watcher).address == memory) buffer = each;
    if (memory && buffer) buffer->is_workspace = buffer->is_produced = true;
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
    add_copy(*source, call.call_site, region, type, offset);
  }

  void launching(const Launch &launch) {
    uint64_t cost = 0;
    for (const auto &[start, buffer] : live_) cost += std::max(buffer->bytes, min_cost);
    before_.clear();
    is_looking_ = schedule_.looks_at(launches_ + 1, ++uses_[place_of(launch.call_site)], cost);
    if (!(is_looking_ = is_looking_ && backend_.wait_for_device())) return;
    output_.write(Row("start", launches_ + 1, launch.call_site));
    std::vector<Buffer *> buffers = variables_;
    for (const auto &[start, buffer] : live_) buffers.push_back(buffer);
    std::sort(buffers.begin(), buffers.end(), [](const Buffer *a, const Buffer *b) { return a->number < b->number; });
    for (Buffer *buffer : buffers) look_before_launch(*buffer);
  }

  void launched(const Launch &launch) {
    ++launches_;
    sequence_.add(launch.call_site);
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
    output_.write(Row("launch", launches_, sequence_.history(), launch.call_site, extents, buffers));
  }

  // The device is about to be reset, or the program to end.
  void conclude_all() {
    std::map<uint64_t, const Member *> in_order;
    for (const auto &[start, member] : members_) in_order[member.number] = &member;
    for (const auto &[number, member] : in_order) conclude(*member);
    for (Buffer &buffer : buffers_) {
      flush_folded(buffer);
      const auto found = live_.find(buffer.region.start);
      const bool is_live = found != live_.end() && found->second == &buffer && !buffer.is_borrowed;
      if (is_live || (!buffer.region.start && std::count(variables_.begin(), variables_.end(), &buffer)))
        conclude(buffer);
    }
    live_.clear(), members_.clear();
    const auto is_array = [](const Buffer *buffer) { return buffer->array != nullptr; };
    variables_.erase(std::remove_if(variables_.begin(), variables_.end(), is_array), variables_.end());
    sequence_.conclude();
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
    // Reads a variable or an array whole.
    std::function<bool(void *)> read_variable{};
    const void *array = nullptr;
    // A vector's elements move, and are found anew for each look.
    const void *watcher = nullptr;
    Elements (*find_elements)(const void *) = nullptr;
    bool on_device = false, is_borrowed = false, is_workspace = false;
    // Whether its type is only that of a pointer into it, and whether such pointers have disagreed.
    bool is_adopted = false, is_mixed = false;
    size_t guard_bytes = 0;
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
  // One of very many allocations in one place. It is read only at its end, as the next copy from that place's group.
  struct Member {
    Site site;
    Region region;
    const Type *type;
    size_t guard_bytes;
    uint64_t allocated_at, number;
  };
  struct Before {
    Buffer *buffer;
    int content;
    std::optional<uint64_t> hash;
  };

  using Where = std::tuple<std::string, int, std::string>;
  static Where place_of(const Site &site) { return {site.source_file, site.source_line, site.label}; }
  // Bytes are what programs call memory whose type they do not care to state.
  static const Type *better(const Type *first, const Type *second) {
    return first && (first->byte_count > 1 || !second) ? first : second;
  }
  // Memory that was allocated as bytes takes the type of the pointers into it. In a pool they differ, and it has none.
  void adopt(Buffer &buffer, const Place &place) {
    const Type *const chosen = better(buffer.type, place.pointee), *const seen = place.pointee;
    const bool may_disagree = tells_pools_ && buffer.is_adopted && seen && seen != chosen && seen->byte_count > 1;
    buffer.is_mixed |= may_disagree && !hold_like_numbers(*chosen, *seen);
    buffer.is_adopted = !buffer.is_mixed && (buffer.is_adopted || chosen != buffer.type);
    buffer.type = buffer.is_mixed ? nullptr : chosen;
  }
  static size_t offset_in(const Buffer &buffer, const void *address) {
    const size_t distance = static_cast<const char *>(address) - buffer.region.start, pitch = buffer.region.row_pitch;
    return distance / pitch * buffer.region.row_bytes + distance % pitch;
  }

  Buffer &declare(Site site, const char *kind, size_t bytes) {
    // A call that a macro puts together is labelled with its whole argument, such as `(void **)&a`.
    if (const char *name = std::strchr(site.label, '&'); name && std::strchr("(&", site.label[0]))
      site.label = name + 1;
    output_.write(Row("buffer", site, kind, bytes));
    buffers_.push_back({int(buffers_.size()), site.label, bytes});
    buffers_.back().seen_at = launches_;
    return buffers_.back();
  }

  Buffer &follow(const Call &call, const char *kind, const Region &region) {
    Buffer &buffer = declare(call.call_site, kind, region.bytes());
    buffer.type = call.copy_to.pointee, buffer.region = region;
    return *(live_[region.start] = &buffer);
  }

  // Whatever was there has been freed by a call without probes.
  void forget(const char *start, size_t bytes) {
    for (size_t probed : {size_t(0), bytes - 1})
      if (const Buffer *old = holding(start + probed)) live_.erase(old->region.start);
    live_.erase(live_.lower_bound(start), live_.lower_bound(start + bytes));
    members_.erase(members_.lower_bound(start), members_.lower_bound(start + bytes));
  }

  Buffer *holding(const void *address) {
    auto after = live_.upper_bound(static_cast<const char *>(address));
    if (after == live_.begin()) return nullptr;
    const Region &region = (--after)->second->region;
    return address < region.start + region.row_pitch * region.rows ? after->second : nullptr;
  }
  Buffer *variable(const std::string &name) {
    const auto named = [&](const Buffer *buffer) { return buffer->name == name && !buffer->array && !buffer->watcher; };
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
    if (buffer.is_workspace) return -1;
    Region region = buffer.region;
    if (buffer.watcher) {
      const Elements found = buffer.find_elements(buffer.watcher);
      if (!found.byte_count || !backend_.is_allocated(found.address)) return -1;
      buffer.bytes = found.byte_count;
      region = {static_cast<const char *>(found.address), buffer.bytes, 1, 1, buffer.bytes, 0, backend_.read_memory};
    } else if (buffer.read_variable) {
      variable_value_.resize(buffer.bytes);
      if (!buffer.read_variable(variable_value_.data())) return -1;
      region = {variable_value_.data(), buffer.bytes};
    } else if (!buffer.is_borrowed && !backend_.is_allocated(region.start)) {
      return -1;
    }
    // Only a kernel can have changed device memory that the host did not write to. Only allocations have probes for
    // that.
    const bool tells = buffer.on_device && buffer.region.start && !buffer.is_written && may_have_changed(buffer);
    if (tells && !buffer.hash) buffer.hash = hash_when_fresh(buffer.bytes);
    const std::optional<Fingerprint> found = contents_.fingerprint(region, buffer.type);
    if (!found) return -1;
    buffer.is_produced |= tells && found->hash != buffer.hash;
    buffer.hash = found->hash, buffer.seen_at = launches_, buffer.is_written = false;
    return is_stored ? store(region, *found, buffer, budget ? *budget : launch_budget_) : -1;
  }

  void look_before_launch(Buffer &buffer) {
    if (const int content = look(buffer, true); content >= 0) before_.push_back({&buffer, content, buffer.hash});
  }

  uint64_t hash_when_fresh(size_t bytes) {
    void *fresh = std::calloc(bytes, 1);
    if (fresh && fill_) std::memset(fresh, fill_, bytes);
    const uint64_t hash = fresh ? contents_.fingerprint({static_cast<char *>(fresh), bytes}, nullptr)->hash : 0;
    return std::free(fresh), hash;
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
    check_guard(buffer, buffer.region, buffer.guard_bytes);
    const bool is_known = buffer.copied_whole_at == launches_ && buffer.copies <= dense_;
    if (is_known || !(buffer.is_produced || may_have_changed(buffer)) || !backend_.wait_for_device()) return;
    if (const int content = look(buffer, true, &output_budget_); content >= 0)
      output_.write(Row("final", buffer.number, launches_, content, buffer.is_produced));
  }

  void conclude(const Member &member) {
    if (member.allocated_at == launches_ || !backend_.wait_for_device() || !backend_.is_allocated(member.region.start))
      return;
    Buffer *&group = groups_[place_of(member.site)];
    if (!group) group = &declare(member.site, "group", 0);
    check_guard(*group, member.region, member.guard_bytes);
    add_copy(*group, member.site, member.region, member.type, 0);
  }

  void check_guard(const Buffer &buffer, const Region &region, size_t guard_bytes) {
    if (!guard_bytes || !backend_.wait_for_device() || !backend_.is_allocated(region.start)) return;
    std::vector<char> guard(guard_bytes);
    if (!backend_.read_memory(guard.data(), region.start + region.row_bytes, guard_bytes)) return;
    const auto last = std::find_if(guard.rbegin(), guard.rend(), [&](char byte) { return byte != fill_; });
    if (last != guard.rend()) output_.write(Row("overrun", buffer.number, guard.rend() - last));
  }

  void add_copy(Buffer &source, const Site &site, const Region &region, const Type *type, size_t offset) {
    std::optional<Fingerprint> found = contents_.fingerprint(region, type);
    if (!found) return;
    if (++source.copies > dense_ || copy_count_ >= max_copies) return fold(source, site, region, *found);
    write_copy(source, site, 1, offset, store(region, *found, source, output_budget_));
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
  Sequence sequence_;
  Schedule schedule_;
  // What fresh memory holds.
  const char fill_ = char(setting("FILL"));
  const bool tells_pools_ = setting("ALL_PROBES");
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
  std::map<const char *, Member> members_;
  std::map<Where, Buffer *> groups_;
  std::map<Where, uint64_t> uses_;
  uint64_t launches_ = 0, copy_count_ = 0, member_count_ = 0;
  bool is_looking_ = false;
  std::vector<Before> before_;
  std::vector<char> variable_value_;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_DATA_H
