// Device, pinned and managed memory. All of it is the host's, starts as zeros, and is aligned as CUDA's is.
#include <cstdlib>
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

}  // namespace

int allocate(void **pointer, size_t bytes, Memory kind) {
  if (!pointer) return report(invalid_value);
  *pointer = nullptr;
  if (bytes == 0) return report(success);
  std::lock_guard<std::mutex> lock(heap().mutex);
  void *block = bytes <= total_memory - heap().in_use ? std::calloc(bytes + 2 * margin + alignment, 1) : nullptr;
  if (!block) return report(out_of_memory);
  const uintptr_t address = (reinterpret_cast<uintptr_t>(block) + margin + alignment - 1) & ~(alignment - 1);
  heap().allocations[address] = {block, bytes, kind};
  heap().in_use += bytes;
  *pointer = reinterpret_cast<void *>(address);
  return report(success);
}

int release(void *pointer, bool host) {
  if (!pointer) return report(success);
  const int status = synchronize();
  std::lock_guard<std::mutex> lock(heap().mutex);
  const auto found = heap().allocations.find(reinterpret_cast<uintptr_t>(pointer));
  if (found == heap().allocations.end() || (found->second.kind == Memory::host) != host) return report(invalid_value);
  heap().in_use -= found->second.bytes;
  std::free(found->second.block);
  heap().allocations.erase(found);
  return status;
}

Memory memory_kind(const void *pointer) {
  std::lock_guard<std::mutex> lock(heap().mutex);
  const auto *found = heap().holding(pointer);
  return found ? found->second.kind : Memory::unknown;
}

bool fits(const void *pointer, size_t bytes) {
  std::lock_guard<std::mutex> lock(heap().mutex);
  const auto *found = heap().holding(pointer);
  return !found || bytes <= found->first + found->second.bytes - reinterpret_cast<uintptr_t>(pointer);
}

size_t memory_in_use() {
  std::lock_guard<std::mutex> lock(heap().mutex);
  return heap().in_use;
}

}  // namespace xlate::emu
