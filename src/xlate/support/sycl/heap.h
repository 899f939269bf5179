// `malloc` and `new` in kernels. The heap is one allocation, from which blocks of a power of two are cut. A block that
// is freed goes on the list for its size. On the host these are the usual functions.
#ifndef XLATE_SYCL_HEAP_H
#define XLATE_SYCL_HEAP_H

#include <cstdlib>
#include <new>

#include "queues.h"
#include "atomics.h"

namespace xlate {
namespace detail {

// Places and sizes count units of 16 bytes, and a block's first unit is its head.
struct alignas(16) heap_unit {
  unsigned size_class, next_free;
};
struct heap_books {
  heap_unit *units;
  unsigned long long capacity, used;
  // The low half is a place, or 0. The high half counts changes, so that a stale list is never taken for the present.
  unsigned long long first_free[32];
};
inline vendor::device_global<heap_books> heap_on_device;

// Rounding up may double a block.
inline void make_heap(sycl::queue &queue) {
  heap_books books;
  queue.memcpy(&books, heap_on_device).wait();
  if (books.used > 1) return;
  sycl::free(books.units, queue);
  books = {sycl::malloc_device<heap_unit>(2 * heap_bytes / 16, queue), 2 * heap_bytes / 16, 1, {}};
  if (!books.units) books.capacity = 0;
  queue.memcpy(heap_on_device, &books).wait();
}
inline const bool has_heap = (resize_heap = make_heap, lasting<preparations>().push_back(make_heap), true);

template <class T>
using ordered = sycl::atomic_ref<T, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

XLATE_DEVICE unsigned long long with_first(unsigned long long list, unsigned place) {
  return ((list >> 32) + 1) << 32 | place;
}

XLATE_DEVICE void *take_block(size_t bytes) {
  heap_books &books = heap_on_device.get();
  if (bytes / 16 >= books.capacity) return nullptr;
  const unsigned size_class = 64 - __builtin_clzll((bytes + 15) / 16 | 1);
  const ordered<unsigned long long> list(books.first_free[size_class]), used(books.used);
  for (unsigned long long seen = list.load(); unsigned(seen);) {
    heap_unit *const block = books.units + unsigned(seen);
    if (list.compare_exchange_strong(seen, with_first(seen, ordered<unsigned>(block->next_free).load())))
      return block + 1;
  }
  for (unsigned long long place = used.load(); place + (1ull << size_class) <= books.capacity;)
    if (used.compare_exchange_strong(place, place + (1ull << size_class)))
      return books.units[place].size_class = size_class, books.units + place + 1;
  return nullptr;
}

XLATE_DEVICE void return_block(const volatile void *memory) {
  if (!memory) return;
  heap_books &books = heap_on_device.get();
  heap_unit *const block = static_cast<heap_unit *>(const_cast<void *>(memory)) - 1;
  const ordered<unsigned long long> list(books.first_free[block->size_class]);
  unsigned long long seen = list.load();
  do ordered<unsigned>(block->next_free).store(unsigned(seen));
  while (!list.compare_exchange_strong(seen, with_first(seen, unsigned(block - books.units))));
}

}  // namespace detail

#ifdef __SYCL_DEVICE_ONLY__
#define XLATE_HEAP(on_device, on_host) on_device
#else
#define XLATE_HEAP(on_device, on_host) on_host
#endif

inline void *heap_malloc(size_t bytes) { return XLATE_HEAP(detail::take_block, std::malloc)(bytes); }
inline void heap_free(void *memory) { XLATE_HEAP(detail::return_block, std::free)(memory); }

// `new (xlate::heap) T`
constexpr struct heap_place {
} heap;

// `virtual_calls.h` has the better overload for a virtual destructor.
template <class T>
void destroy(T *object, heap_place, long) {
  object->~T();
}

template <class T>
void heap_delete(T *object) {
  XLATE_HEAP(if (object) destroy(object, heap, 0); detail::return_block(object), delete object);
}

// Where destructors have to run, `new[]` puts the count before the elements.
template <class T>
void heap_delete_array(T *first) {
#ifdef __SYCL_DEVICE_ONLY__
  if constexpr (std::is_trivially_destructible_v<T>) {
    detail::return_block(first);
  } else if (first) {
    for (size_t left = reinterpret_cast<const size_t *>(first)[-1]; left > 0; --left) first[left - 1].~T();
    detail::return_block(reinterpret_cast<const char *>(first) - std::max(sizeof(size_t), alignof(T)));
  }
#else
  delete[] first;
#endif
}

}  // namespace xlate

inline void *operator new(size_t bytes, xlate::heap_place) noexcept {
  return XLATE_HEAP(xlate::heap_malloc(bytes), operator new(bytes, std::nothrow));
}
inline void *operator new[](size_t bytes, xlate::heap_place) noexcept {
  return XLATE_HEAP(xlate::heap_malloc(bytes), operator new[](bytes, std::nothrow));
}

#endif  // XLATE_SYCL_HEAP_H
