// What memory holds at one moment, in bounded space: a hash of all of it, a summary of each of its blocks, and the
// first values of each block, which for all but large buffers are all of them.
#ifndef XLATE_TRACE_RUNTIME_CONTENTS_H
#define XLATE_TRACE_RUNTIME_CONTENTS_H

#include <map>
#include <optional>
#include <tuple>

#include "summary.h"

namespace xlate_trace {

// Rows of bytes, which count as one sequence without the gaps between them.
struct Region {
  const char *start;
  size_t row_bytes, rows = 1, slices = 1, row_pitch = 0, slice_pitch = 0;
  // Null for memory that the host can read.
  bool (*read)(void *, const void *, size_t) = nullptr;
  size_t bytes() const { return row_bytes * rows * slices; }
};

// How many values to keep: at most `bytes`, from all blocks, or else from as many whole ones as fit from `first_block`
// on.
struct Detail {
  size_t bytes;
  bool in_whole_blocks = false;
  size_t first_block = 0;
};

struct Fingerprint {
  uint64_t hash = 0;
  size_t bytes = 0;
  Layout *layout = nullptr;
  Summary summary{};
};

class Contents {
 public:
  explicit Contents(Output &output) : output_(output) {}

  // Null if the memory cannot be read.
  std::optional<Fingerprint> fingerprint(const Region &region, const Type *type) {
    Fingerprint found{0, region.bytes(), &layout(type, region.bytes())};
    staged_ = {};
    for (size_t done = 0; done < found.bytes; done += chunk_bytes) {
      const size_t count = std::min(chunk_bytes, found.bytes - done);
      const char *data = fetch(region, done, count);
      if (!data) return {};
      found.hash = hash_bytes(found.hash, data, count);
    }
    return found;
  }

  // The content's number in the trace. It is written unless the trace has it in such detail. Follows `fingerprint`.
  int store(const Region &region, const Fingerprint &found, Detail detail) {
    const size_t size = found.layout->size, count = found.bytes / size;
    const bool crowded = stored_count_ >= max_detailed;
    const size_t length = std::max<size_t>((count - 1) / (crowded ? 1 : max_blocks_) + 1, 1);
    const size_t blocks = (count - 1) / length + 1, first = std::min(detail.first_block, blocks - 1);
    const size_t room = count * size <= detail.bytes ? blocks * length : detail.bytes / size;
    const size_t kept_blocks = detail.in_whole_blocks ? std::clamp<size_t>(room / length, 1, blocks - first) : blocks;
    const size_t each = std::min(length, room / kept_blocks);
    const auto [entry, is_new] = stored_.try_emplace({found.hash, found.bytes, found.layout});
    if (!is_new && !detail.in_whole_blocks && entry->second.each >= each) return entry->second.number;

    std::vector<Summary> summaries(blocks);
    const uint64_t values_at = output_.size();
    for (size_t block = 0; block < blocks; ++block) {
      size_t wanted = block - first < kept_blocks ? each * size : 0;
      pieces(region, size, block * length, std::min((block + 1) * length, count),
             [&](const char *data, size_t index, size_t elements) {
               add_elements(summaries[block], *found.layout, data, elements, index * size);
               const size_t kept = std::min(wanted, elements * size);
               values_.append(data, kept), wanted -= kept;
               if (values_.size() >= chunk_bytes) flush();
             });
      values_.append(wanted, 0);
    }
    flush();
    const int number = write(found, length, summaries, Row(values_at, first, kept_blocks, each));
    entry->second = {number, detail.in_whole_blocks ? 0 : each};
    return number;
  }

  // Follows `fingerprint`.
  void summarize(const Region &region, Fingerprint &found) {
    const size_t size = found.layout->size;
    pieces(region, size, 0, found.bytes / size, [&](const char *data, size_t index, size_t elements) {
      add_elements(found.summary, *found.layout, data, elements, index * size);
    });
  }
  int store_summary(const Fingerprint &found) {
    return write(found, found.bytes / found.layout->size, {found.summary}, Row(0, 0, 0, 0));
  }

 private:
  static constexpr size_t chunk_bytes = 32 << 20;
  static constexpr int max_detailed = 4096;
  struct Stored {
    int number;
    size_t each;
  };

  Layout &layout(const Type *type, size_t bytes) {
    while (type && type->category == 'a') type = type->element_type;
    if (type && (type->byte_count == 0 || type->byte_count > bytes)) type = nullptr;
    const size_t width = type ? 0 : bytes % 8 == 0 ? 8 : bytes % 4 == 0 ? 4 : 1;
    const auto [entry, is_new] = layouts_.try_emplace({type ? type->spelling : "", type ? type->byte_count : width});
    if (is_new) entry->second = layout_of(type, width);
    return entry->second;
  }

  const char *fetch(const Region &region, size_t offset, size_t count) {
    const bool contiguous = region.rows * region.slices == 1;
    if (contiguous && !region.read) return region.start + offset;
    if (offset >= staged_.first && offset + count <= staged_.second) return &staging_[offset - staged_.first];
    const size_t end = std::min(offset + std::max(count, chunk_bytes), region.bytes());
    if (staging_.size() < end - offset) staging_.resize(end - offset);
    for (size_t at = offset, part; at < end; at += part) {
      const size_t row = at / region.row_bytes, column = at % region.row_bytes;
      const char *from = region.start + row / region.rows * region.slice_pitch + row % region.rows * region.row_pitch;
      part = std::min(region.row_bytes - column, end - at);
      if (!region.read)
        std::memcpy(&staging_[at - offset], from + column, part);
      else if (!region.read(&staging_[at - offset], from + column, part))
        return staged_ = {}, nullptr;
    }
    staged_ = {offset, end};
    return staging_.data();
  }

  template <class Visit>
  void pieces(const Region &region, size_t size, size_t first, size_t stop, Visit visit) {
    for (size_t count; first < stop; first += count) {
      count = std::min(std::max<size_t>(chunk_bytes / 16 / size, 1), stop - first);
      if (const char *data = fetch(region, first * size, count * size)) visit(data, first, count);
    }
  }

  void flush() { output_.append(values_.data(), values_.size()), values_.clear(); }

  int write(const Fingerprint &found, size_t length, const std::vector<Summary> &summaries, const Row &values) {
    Layout &type = *found.layout;
    if (type.id < 0) {
      Row fields;
      for (const Field &f : type.fields) fields.add(Row(f.name, f.offset, std::string(1, f.kind), f.width, f.count));
      output_.write(Row("layout", type.name, type.size, fields));
      type.id = layout_count_++;
    }
    const uint64_t summaries_at = output_.size();
    output_.append(summaries.data(), summaries.size() * sizeof(Summary));
    output_.write(Row("content", type.id, found.bytes, std::to_string(found.hash), length, summaries_at, values));
    return stored_count_++;
  }

  Output &output_;
  const size_t max_blocks_ = setting("BLOCKS", 1);
  std::map<std::pair<std::string, size_t>, Layout> layouts_;
  std::map<std::tuple<uint64_t, size_t, const Layout *>, Stored> stored_;
  int layout_count_ = 0, stored_count_ = 0;
  std::vector<char> staging_;
  std::pair<size_t, size_t> staged_;
  std::string values_;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_CONTENTS_H
