// libcu++'s atomic types, as relaxed atomic functions between fences.
//
// The includer defines XLATE_LIBCU, the namespace; XLATE_IS_ON_DEVICE; XLATE_RELAXED(Name, name, scope, ...), which
// calls the atomic function that CUDA and SYCL ports name so; XLATE_RELAXED_LOAD(scope, address); and
// XLATE_FENCE(scope).
#ifndef XLATE_COMMON_ATOMIC_OBJECTS_H
#define XLATE_COMMON_ATOMIC_OBJECTS_H

#include <atomic>
#include <cstddef>

#include "base.h"

namespace XLATE_LIBCU {

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };

using ::std::memory_order;
using ::std::memory_order_acq_rel;
using ::std::memory_order_acquire;
using ::std::memory_order_consume;
using ::std::memory_order_relaxed;
using ::std::memory_order_release;
using ::std::memory_order_seq_cst;

XLATE_ANYWHERE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  if (order == memory_order_relaxed) return;
#if XLATE_IS_ON_DEVICE
  XLATE_FENCE(scope);
#else
  (void)scope, __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

namespace xlate_detail {

// It stands around one access.
template <thread_scope Scope>
struct ordering {
  memory_order order;
  XLATE_ANYWHERE explicit ordering(memory_order given) : order(given) {
    if (order != memory_order_acquire && order != memory_order_consume) XLATE_LIBCU::atomic_thread_fence(order, Scope);
  }
  XLATE_ANYWHERE ~ordering() {
    if (order != memory_order_release) XLATE_LIBCU::atomic_thread_fence(order, Scope);
  }
};

// An object as bits of the word that it is in.
template <class T, thread_scope Scope>
class cell {
  static_assert(sizeof(T) <= 8 && (sizeof(T) & (sizeof(T) - 1)) == 0, "an atomic object has 1, 2, 4 or 8 bytes");
  typedef typename ::std::conditional<sizeof(T) == 8, unsigned long long, unsigned>::type Word;
  Word *word_;
  unsigned shift_;

  XLATE_ANYWHERE Word read() const {
#if XLATE_IS_ON_DEVICE
    return XLATE_RELAXED_LOAD(Scope, word_);
#else
    return __atomic_load_n(word_, __ATOMIC_RELAXED);
#endif
  }
  XLATE_ANYWHERE Word swap(Word expected, Word wanted) const {
#if XLATE_IS_ON_DEVICE
    return XLATE_RELAXED(CAS, cas, Scope, word_, expected, wanted);
#else
    return __atomic_compare_exchange_n(word_, &expected, wanted, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED), expected;
#endif
  }

 public:
  XLATE_ANYWHERE explicit cell(const volatile T *address)
      : word_(reinterpret_cast<Word *>(const_cast<char *>(reinterpret_cast<const volatile char *>(address)) -
                                       offset(address))),
        shift_(8 * offset(address)) {}
  XLATE_ANYWHERE static unsigned offset(const volatile T *address) {
    return sizeof(T) < 4 ? reinterpret_cast<uintptr_t>(address) % 4 : 0;
  }

  XLATE_ANYWHERE T load() const { return ::xlate::bits_as<T>(read() >> shift_); }

  template <class Next>
  XLATE_ANYWHERE T update(Next next) const {
    const Word field = Word(~0ull >> (64 - 8 * sizeof(T))) << shift_;
    for (Word seen = read();;) {
      const T old = ::xlate::bits_as<T>(seen >> shift_);
      const Word found = swap(seen, (seen & ~field) | ::xlate::bits_as<Word>(T(next(old))) << shift_);
      if (found == seen) return old;
      seen = found;
    }
  }

  template <class Step>
  XLATE_ANYWHERE T add(Step step) const {
#if XLATE_IS_ON_DEVICE
    typedef typename ::std::conditional<::std::is_floating_point<T>::value, T, Word>::type Number;
    if (::std::is_arithmetic<T>::value && sizeof(T) >= 4)
      return ::xlate::bits_as<T>(
          XLATE_RELAXED(Add, add, Scope, reinterpret_cast<Number *>(word_), ::xlate::bits_as<Number>(step)));
#endif
    return update([=](T old) { return old + step; });
  }
};

// The members of `atomic` and `atomic_ref`. Place has the object, and `address()`.
template <class T, thread_scope Scope, class Place>
class operations : public Place {
  typedef typename ::std::conditional<::std::is_pointer<T>::value, ptrdiff_t, T>::type Step;
  XLATE_ANYWHERE cell<T, Scope> own() const volatile { return cell<T, Scope>(this->address()); }

 public:
  typedef T value_type;
  static constexpr bool is_always_lock_free = true;
  using Place::Place;

  XLATE_ANYWHERE bool is_lock_free() const volatile { return true; }
  XLATE_ANYWHERE T load(memory_order order = memory_order_seq_cst) const volatile {
    return ordering<Scope>(order), own().load();
  }
  XLATE_ANYWHERE void store(T value, memory_order order = memory_order_seq_cst) const volatile {
    exchange(value, order);
  }
  XLATE_ANYWHERE operator T() const volatile { return load(); }
  XLATE_ANYWHERE T operator=(T value) const volatile { return store(value), value; }

#define XLATE_ATOMIC_UPDATE(name, formula)                                                   \
  XLATE_ANYWHERE T name(T value, memory_order order = memory_order_seq_cst) const volatile { \
    return ordering<Scope>(order), own().update([=](T old) { return (void)old, formula; });  \
  }
  XLATE_ATOMIC_UPDATE(exchange, value)
  XLATE_ATOMIC_UPDATE(fetch_and, old &value)
  XLATE_ATOMIC_UPDATE(fetch_or, old | value)
  XLATE_ATOMIC_UPDATE(fetch_xor, old ^ value)
  XLATE_ATOMIC_UPDATE(fetch_min, value < old ? value : old)
  XLATE_ATOMIC_UPDATE(fetch_max, old < value ? value : old)
  XLATE_ANYWHERE T fetch_add(Step step, memory_order order = memory_order_seq_cst) const volatile {
    return ordering<Scope>(order), own().add(step);
  }
  XLATE_ANYWHERE T fetch_sub(Step step, memory_order order = memory_order_seq_cst) const volatile {
    return fetch_add(-step, order);
  }

  XLATE_ANYWHERE bool compare_exchange_strong(T &expected, T value, memory_order order = memory_order_seq_cst,
                                              memory_order = memory_order_seq_cst) const volatile {
    const uint64_t wanted = ::xlate::bits_as<uint64_t>(expected);
    const ordering<Scope> around(order);
    expected = own().update([=](T old) { return ::xlate::bits_as<uint64_t>(old) == wanted ? value : old; });
    return ::xlate::bits_as<uint64_t>(expected) == wanted;
  }
  template <class... Orders>
  XLATE_ANYWHERE bool compare_exchange_weak(T &expected, T value, Orders... orders) const volatile {
    return compare_exchange_strong(expected, value, orders...);
  }

  XLATE_ANYWHERE T operator+=(Step step) const volatile { return fetch_add(step) + step; }
  XLATE_ANYWHERE T operator-=(Step step) const volatile { return fetch_sub(step) - step; }
  XLATE_ANYWHERE T operator&=(T value) const volatile { return fetch_and(value) & value; }
  XLATE_ANYWHERE T operator|=(T value) const volatile { return fetch_or(value) | value; }
  XLATE_ANYWHERE T operator^=(T value) const volatile { return fetch_xor(value) ^ value; }
  XLATE_ANYWHERE T operator++() const volatile { return *this += 1; }
  XLATE_ANYWHERE T operator--() const volatile { return *this -= 1; }
  XLATE_ANYWHERE T operator++(int) const volatile { return fetch_add(1); }
  XLATE_ANYWHERE T operator--(int) const volatile { return fetch_sub(1); }

  XLATE_ANYWHERE void wait(T old, memory_order order = memory_order_seq_cst) const volatile {
    while (::xlate::bits_as<uint64_t>(load(order)) == ::xlate::bits_as<uint64_t>(old)) continue;
  }
  XLATE_ANYWHERE void notify_one() const volatile {}
  XLATE_ANYWHERE void notify_all() const volatile {}
};

template <class T>
struct owning {
  alignas(sizeof(T)) mutable T value_;
  owning() = default;
  owning(const owning &) = delete;
  XLATE_ANYWHERE constexpr owning(T value) : value_(value) {}
  XLATE_ANYWHERE const volatile T *address() const volatile { return &value_; }
};

template <class T>
struct referring {
  const volatile T *address_;
  static constexpr size_t required_alignment = sizeof(T);
  XLATE_ANYWHERE explicit referring(const volatile T &object) : address_(&object) {}
  XLATE_ANYWHERE const volatile T *address() const volatile { return address_; }
};

}  // namespace xlate_detail

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : xlate_detail::operations<T, Scope, xlate_detail::owning<T>> {
  atomic() = default;
  XLATE_ANYWHERE constexpr atomic(T value) : xlate_detail::operations<T, Scope, xlate_detail::owning<T>>(value) {}
  XLATE_ANYWHERE T operator=(T value) { return this->store(value), value; }
};

template <class T, thread_scope Scope = thread_scope_system, class Plain = typename ::std::remove_cv<T>::type>
struct atomic_ref : xlate_detail::operations<Plain, Scope, xlate_detail::referring<Plain>> {
  XLATE_ANYWHERE explicit atomic_ref(T &object)
      : xlate_detail::operations<Plain, Scope, xlate_detail::referring<Plain>>(object) {}
  XLATE_ANYWHERE Plain operator=(Plain value) const { return this->store(value), value; }
};

}  // namespace XLATE_LIBCU

#endif  // XLATE_COMMON_ATOMIC_OBJECTS_H
