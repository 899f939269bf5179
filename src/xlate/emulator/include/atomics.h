// Atomics, barriers and fences. An atomic that changes nothing may be a thread's way of waiting for another.
#ifndef XLATE_EMU_ATOMICS_H
#define XLATE_EMU_ATOMICS_H

#include "language.h"

#include "../../support/common/base.h"

inline void __syncthreads() { xlate::emu::barrier(false); }
inline int __syncthreads_count(int predicate) { return xlate::emu::barrier(predicate).agreed; }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST), xlate::emu::poll(); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST), xlate::emu::poll(); }
inline void __threadfence_system() { __threadfence(); }

namespace xlate {
namespace emu {

// `xlate check` is told of it as one access, and does not see its parts.
#ifdef XLATE_EMU_CHECK
#define XLATE_UNSEEN __attribute__((no_sanitize_thread))
#else
#define XLATE_UNSEEN
#endif
template <class T, class Update>
XLATE_UNSEEN T update(T *address, Update next, bool uses_old_value = true) {
  T old, replacement;
  before_atomic();
  if (checking) check::atomic(address, sizeof(T), uses_old_value);
  __atomic_load(address, &old, __ATOMIC_ACQUIRE);
  do {
    replacement = next(old);
    if (__builtin_memcmp(&old, &replacement, sizeof(T)) == 0) return poll(), old;
  } while (!__atomic_compare_exchange(address, &old, &replacement, true, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE));
  return old;
}

}  // namespace emu
}  // namespace xlate

#define XLATE_ATOMIC_AS(name, T, formula)                                                     \
  inline T name(T *address, T value) {                                                        \
    return xlate::emu::update(address, [=]([[maybe_unused]] T old) -> T { return formula; }); \
  }
#define XLATE_EXCH_AS(name, T)                                           \
  inline T name(T *address, T value) {                                   \
    return xlate::emu::update(address, [=](T) { return value; }, false); \
  }
#define XLATE_CAS_AS(name, T)                                                                                     \
  inline T name(T *address, T expected, T value) {                                                                \
    return xlate::emu::update(address,                                                                            \
                              [=](T old) { return __builtin_memcmp(&old, &expected, sizeof(T)) ? old : value; }); \
  }
#ifdef XLATE_EMU_HIP
#define XLATE_SCOPES(define, name, ...) define(name, __VA_ARGS__) define(name##_system, __VA_ARGS__)
#else
#define XLATE_SCOPES(define, name, ...) \
  define(name, __VA_ARGS__) define(name##_system, __VA_ARGS__) define(name##_block, __VA_ARGS__)
#endif
#define XLATE_ATOMIC_ADD(T) XLATE_SCOPES(XLATE_ATOMIC_AS, atomicAdd, T, old + value)
#define XLATE_ATOMIC_SUB(T) XLATE_SCOPES(XLATE_ATOMIC_AS, atomicSub, T, old - value)
#define XLATE_ATOMIC_EXCH(T) XLATE_SCOPES(XLATE_EXCH_AS, atomicExch, T)
#define XLATE_ATOMIC_CAS(T) XLATE_SCOPES(XLATE_CAS_AS, atomicCAS, T)
#define XLATE_ATOMIC_ORDER(T)                                            \
  XLATE_SCOPES(XLATE_ATOMIC_AS, atomicMin, T, value < old ? value : old) \
  XLATE_SCOPES(XLATE_ATOMIC_AS, atomicMax, T, value > old ? value : old)
#define XLATE_ATOMIC_BITS(T)                              \
  XLATE_SCOPES(XLATE_ATOMIC_AS, atomicAnd, T, old &value) \
  XLATE_SCOPES(XLATE_ATOMIC_AS, atomicOr, T, old | value) \
  XLATE_SCOPES(XLATE_ATOMIC_AS, atomicXor, T, old ^ value)
#define XLATE_ATOMIC_INTEGER(T) \
  XLATE_ATOMIC_ADD(T) XLATE_ATOMIC_EXCH(T) XLATE_ATOMIC_CAS(T) XLATE_ATOMIC_ORDER(T) XLATE_ATOMIC_BITS(T)

XLATE_ATOMIC_INTEGER(int)
XLATE_ATOMIC_INTEGER(unsigned)
XLATE_ATOMIC_INTEGER(unsigned long long)
XLATE_ATOMIC_SUB(int)
XLATE_ATOMIC_SUB(unsigned)
XLATE_ATOMIC_ADD(float)
XLATE_ATOMIC_ADD(double)
XLATE_ATOMIC_EXCH(float)
XLATE_ATOMIC_ORDER(long long)
XLATE_ATOMIC_CAS(unsigned short)
XLATE_SCOPES(XLATE_ATOMIC_AS, atomicInc, unsigned, old >= value ? 0 : old + 1)
XLATE_SCOPES(XLATE_ATOMIC_AS, atomicDec, unsigned, old == 0 || old > value ? value : old - 1)

#ifdef XLATE_EMU_HIP
XLATE_ATOMIC_INTEGER(unsigned long)
XLATE_ATOMIC_SUB(unsigned long)
XLATE_ATOMIC_SUB(unsigned long long)
XLATE_ATOMIC_SUB(float)
XLATE_ATOMIC_SUB(double)
XLATE_ATOMIC_EXCH(double)
XLATE_ATOMIC_CAS(float)
XLATE_ATOMIC_CAS(double)
XLATE_ATOMIC_ORDER(float)
XLATE_ATOMIC_ORDER(double)
XLATE_ATOMIC_AS(unsafeAtomicAdd, float, old + value)
XLATE_ATOMIC_AS(unsafeAtomicAdd, double, old + value)
#else
XLATE_ATOMIC_BITS(long long)
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
#define __nv_atomic_load_n(address, order, ...) (xlate::emu::poll(), __atomic_load_n(address, order))
#define __nv_atomic_store_n(address, value, order, ...) __atomic_store_n(address, value, order)
#define __nv_atomic_exchange_n(address, value, order, ...) __atomic_exchange_n(address, value, order)
#define __nv_atomic_fetch_add(address, value, order, ...) __atomic_fetch_add(address, value, order)
#define __nv_atomic_fetch_sub(address, value, order, ...) __atomic_fetch_sub(address, value, order)
#define __nv_atomic_thread_fence(order, ...) __atomic_thread_fence(order)
#endif

#endif  // XLATE_EMU_ATOMICS_H
