// Atomic operations on global and local memory. They are relaxed, and return the old value.
#ifndef XLATE_SYCL_ATOMICS_H
#define XLATE_SYCL_ATOMICS_H

#include "extensions.h"
#include "barriers.h"
#include "vectors.h"

namespace xlate {
namespace detail {

template <sycl::memory_scope Scope, class T>
XLATE_DEVICE auto atomic(T *address) {
  return sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope>(*address);
}

template <sycl::memory_scope Scope, class T, class Next>
XLATE_DEVICE T update(T *address, Next next) {
  if constexpr (sizeof(T) == 2) {
    // There are no atomics this narrow, so the word around the value is replaced.
    const unsigned shift = 8 * (reinterpret_cast<uintptr_t>(address) & 2);
    const auto own = [=](unsigned word) { return bits_as<T>(uint16_t(word >> shift)); };
    return own(update<Scope>(reinterpret_cast<unsigned *>(address - shift / 16), [=](unsigned word) {
      return (word & ~(0xffffu << shift)) | unsigned(bits_as<uint16_t>(T(next(own(word))))) << shift;
    }));
  } else {
    const auto place = atomic<Scope>(reinterpret_cast<unsigned *>(address));
    unsigned old = place.load();
    while (!place.compare_exchange_strong(old, bits_as<unsigned>(T(next(bits_as<T>(old)))))) {
    }
    return bits_as<T>(old);
  }
}

}  // namespace detail

#define XLATE_SCOPES(define, name, ...)                                 \
  define(name, sycl::memory_scope::device, __VA_ARGS__)                 \
      define(name##_block, sycl::memory_scope::work_group, __VA_ARGS__) \
          define(name##_system, sycl::memory_scope::system, __VA_ARGS__)
#define XLATE_FETCH(name, scope, T, member) \
  XLATE_DEVICE T name(T *address, T value) { return detail::atomic<scope>(address).member(value); }
#define XLATE_UPDATE(name, scope, T, formula)                              \
  XLATE_DEVICE T name(T *address, T value) {                               \
    return detail::update<scope>(address, [=](T old) { return formula; }); \
  }
#define XLATE_COMPARE_AND_SWAP(name, scope, T)                                                \
  XLATE_DEVICE T name(T *address, T expected, T value) {                                      \
    return detail::atomic<scope>(address).compare_exchange_strong(expected, value), expected; \
  }
#define XLATE_ATOMIC_ORDER_AND_BITS(T)                \
  XLATE_SCOPES(XLATE_FETCH, atomic_min, T, fetch_min) \
  XLATE_SCOPES(XLATE_FETCH, atomic_max, T, fetch_max) \
  XLATE_SCOPES(XLATE_FETCH, atomic_and, T, fetch_and) \
  XLATE_SCOPES(XLATE_FETCH, atomic_or, T, fetch_or)   \
  XLATE_SCOPES(XLATE_FETCH, atomic_xor, T, fetch_xor)
#define XLATE_ATOMIC_INTEGER(T)                       \
  XLATE_ATOMIC_ORDER_AND_BITS(T)                      \
  XLATE_SCOPES(XLATE_FETCH, atomic_add, T, fetch_add) \
  XLATE_SCOPES(XLATE_FETCH, atomic_exch, T, exchange) \
  XLATE_SCOPES(XLATE_COMPARE_AND_SWAP, atomic_cas, T)

XLATE_ATOMIC_INTEGER(int)
XLATE_ATOMIC_INTEGER(unsigned)
XLATE_ATOMIC_INTEGER(unsigned long long)
XLATE_ATOMIC_ORDER_AND_BITS(long long)
XLATE_SCOPES(XLATE_FETCH, atomic_sub, int, fetch_sub)
XLATE_SCOPES(XLATE_FETCH, atomic_sub, unsigned, fetch_sub)
XLATE_SCOPES(XLATE_FETCH, atomic_add, float, fetch_add)
XLATE_SCOPES(XLATE_FETCH, atomic_add, double, fetch_add)
XLATE_SCOPES(XLATE_FETCH, atomic_exch, float, exchange)
#ifdef XLATE_NVIDIA_ARCH
#define XLATE_WRAPPING(name, scope, operation)                                                        \
  XLATE_DEVICE unsigned name(unsigned *address, unsigned limit) {                                     \
    return scope == sycl::memory_scope::system ? __nvvm_atom_sys_##operation##_gen_ui(address, limit) \
                                               : __nvvm_atom_##operation##_gen_ui(address, limit);    \
  }
XLATE_SCOPES(XLATE_WRAPPING, atomic_inc, inc)
XLATE_SCOPES(XLATE_WRAPPING, atomic_dec, dec)
#else
XLATE_SCOPES(XLATE_UPDATE, atomic_inc, unsigned, old >= value ? 0 : old + 1)
XLATE_SCOPES(XLATE_UPDATE, atomic_dec, unsigned, old == 0 || old > value ? value : old - 1)
#endif

XLATE_DEVICE unsigned short atomic_cas(unsigned short *address, unsigned short expected, unsigned short value) {
  return detail::update<sycl::memory_scope::device>(address,
                                                    [=](unsigned short old) { return old == expected ? value : old; });
}
// Each component is atomic by itself.
XLATE_DEVICE ::float2 atomic_add(::float2 *address, ::float2 value) {
  return {atomic_add(&address->x, value.x), atomic_add(&address->y, value.y)};
}
XLATE_DEVICE ::float4 atomic_add(::float4 *address, ::float4 value) {
  return {atomic_add(&address->x, value.x), atomic_add(&address->y, value.y), atomic_add(&address->z, value.z),
          atomic_add(&address->w, value.w)};
}

// The forms that name a memory order and a scope.
template <class T>
XLATE_DEVICE T atomic_load_n(const T *address, sycl::memory_order order,
                             sycl::memory_scope scope = sycl::memory_scope::system) {
  return detail::atomic<sycl::memory_scope::system>(const_cast<std::remove_volatile_t<T> *>(address))
      .load(order, scope);
}
#define XLATE_ORDERED(name, member)                                                                     \
  template <class T>                                                                                    \
  XLATE_DEVICE auto name(T *address, typename identity<T>::type value, sycl::memory_order order,        \
                         sycl::memory_scope scope = sycl::memory_scope::system) {                       \
    return detail::atomic<sycl::memory_scope::system>(const_cast<std::remove_volatile_t<T> *>(address)) \
        .member(value, order, scope);                                                                   \
  }
XLATE_ORDERED(atomic_store_n, store)
XLATE_ORDERED(atomic_exchange_n, exchange)
XLATE_ORDERED(atomic_fetch_add, fetch_add)
XLATE_ORDERED(atomic_fetch_sub, fetch_sub)
XLATE_ORDERED(atomic_fetch_and, fetch_and)
XLATE_ORDERED(atomic_fetch_or, fetch_or)
XLATE_ORDERED(atomic_fetch_xor, fetch_xor)
XLATE_ORDERED(atomic_fetch_min, fetch_min)
XLATE_ORDERED(atomic_fetch_max, fetch_max)
XLATE_DEVICE void atomic_thread_fence(sycl::memory_order order, sycl::memory_scope scope = sycl::memory_scope::system) {
  if (order == sycl::memory_order::relaxed) return;
  if (scope == sycl::memory_scope::system) return fence_system();
  scope == sycl::memory_scope::device ? fence_device() : fence_work_group();
}

}  // namespace xlate

#endif  // XLATE_SYCL_ATOMICS_H
