// Device, pinned and managed memory. All of it is the host's, starts as zeros, and is aligned as CUDA's is.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "internal.h"

namespace xlate::emu {
namespace {

constexpr uintptr_t alignment = 256;
// A GPU forgives accesses a little outside an allocation, and many programs make them.
constexpr size_t margin = 4096;

struct Allocation {
  void *block;
  size_t bytes;
  Memory kind;
  pools::pool *pool;
};

struct Heap {
  std::mutex mutex;
  std::map<uintptr_t, Allocation> allocations;
  size_t in_use = 0;

  const std::pair<const uintptr_t, Allocation> *holding(const void *pointer) const {
    const uintptr_t address = reinterpret_cast<uintptr_t>(pointer);
    auto after = allocations.upper_bound(address);
    if (after == allocations.begin()) return nullptr;
    --after;
    return address < after->first + after->second.bytes ? &*after : nullptr;
  }
};

Heap &heap() {
  static Heap *instance = new Heap;
  return *instance;
}

// Takes an allocation off the books. Returns its block, or null if there is none of that kind.
void *take_out(void *pointer, bool host) {
  std::lock_guard<std::mutex> lock(heap().mutex);
  const auto found = heap().allocations.find(reinterpret_cast<uintptr_t>(pointer));
  if (found == heap().allocations.end() || (found->second.kind == Memory::host) != host) return nullptr;
  void *const block = found->second.block;
  heap().in_use -= found->second.bytes;
  if (pools::pool *pool = found->second.pool) pool->count(-found->second.bytes);
  heap().allocations.erase(found);
  return block;
}

int refuse_release(void *pointer) {
  if (checking) check::report_bad_free(pointer);
  return report(invalid_value);
}

}  // namespace

int allocate(void **pointer, size_t bytes, Memory kind, pools::pool *pool) {
  if (!pointer) return report(invalid_value);
  *pointer = nullptr;
  if (bytes == 0) return report(success);
  if (bytes > total_memory - std::min(memory_in_use(), total_memory)) return report(out_of_memory);
  void *const block = checking ? check::allocate(bytes, kind) : std::calloc(bytes + 2 * margin + alignment, 1);
  if (!block) return report(out_of_memory);
  const uintptr_t address = (reinterpret_cast<uintptr_t>(block) + (checking ? 0 : margin) + alignment - 1) & -alignment;
  std::lock_guard<std::mutex> lock(heap().mutex);
  heap().allocations[address] = {block, bytes, kind, pool};
  if (pool) pool->count(bytes);
  heap().in_use += bytes;
  *pointer = reinterpret_cast<void *>(address);
  return report(success);
}

int release(void *pointer, bool host) {
  if (!pointer) return report(success);
  const int status = synchronize();
  void *const block = take_out(pointer, host);
  if (!block) return refuse_release(pointer);
  checking ? check::release(block) : std::free(block);
  return status;
}

int release_in_stream(void *pointer, Stream *stream) {
  if (!checking || !pointer) return release(pointer, false);
  void *const block = take_out(pointer, false);
  const auto run = [](const void *closure) { check::release(*static_cast<void *const *>(closure)); };
  return block ? submit(stream, graphs::release, run, &block, sizeof block) : refuse_release(pointer);
}

void register_host_memory(void *pointer, size_t bytes) {
  if (checking) check::set_pinned(pointer, bytes);
}

Memory memory_kind(const void *pointer) {
  std::lock_guard<std::mutex> lock(heap().mutex);
  const auto *found = heap().holding(pointer);
  return found ? found->second.kind : Memory::unknown;
}

// A copy is done with pageable memory when it returns. Only the checker can tell that from having ended.
bool copy_is_awaited(const void *to, const void *from) {
  if (checking) return check::is_pageable(to) || (check::is_host_memory(to) && check::is_host_memory(from));
  return memory_kind(to) == Memory::unknown || memory_kind(from) == Memory::unknown;
}

bool fill_is_awaited(const void *to) { return memory_kind(to) == Memory::host || memory_kind(to) == Memory::managed; }

bool fits(const void *pointer, size_t bytes, bool is_target) {
  std::unique_lock<std::mutex> lock(heap().mutex);
  const auto *found = heap().holding(pointer);
  if (!found || bytes <= found->first + found->second.bytes - reinterpret_cast<uintptr_t>(pointer)) return true;
  lock.unlock();
  if (checking) check::report_overrun(pointer, bytes, is_target);
  return false;
}

bool fits_symbol(const void *symbol, size_t symbol_bytes, size_t offset, size_t bytes, bool is_target) {
  if (offset <= symbol_bytes && bytes <= symbol_bytes - offset) return true;
  if (checking) check::report_overrun(static_cast<const char *>(symbol) + offset, bytes, is_target);
  return false;
}

void copy_bytes(void *to, const void *from, size_t bytes) {
  checking ? check::copy(to, from, bytes) : void(std::memmove(to, from, bytes));
}

void fill_elements(void *to, uint32_t value, size_t size, size_t count) {
  if (checking) check::begin_fill(to, size * count);
  if (size == 1) std::memset(to, value, count);
  if (size == 2) std::fill_n(static_cast<uint16_t *>(to), count, value);
  if (size == 4) std::fill_n(static_cast<uint32_t *>(to), count, value);
}

size_t memory_in_use() {
  std::lock_guard<std::mutex> lock(heap().mutex);
  return heap().in_use;
}

}  // namespace xlate::emu
