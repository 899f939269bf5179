// What code calls that was compiled with -fsanitize=thread. The sanitizer's own library is not linked.
#include "accesses.h"
#include "order.h"

using namespace xlate::emu;
using namespace xlate::emu::check;

namespace {

uintptr_t address_of(const volatile void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// The compiler's own atomics, such as those of `std::atomic`.
void check_atomic(const volatile void *pointer, size_t bytes, Access access, int order, uintptr_t instruction) {
  if (on_device && access.writes && order >= __ATOMIC_RELEASE) fence(of_device);
  access.flags = strong;
  check_instruction(address_of(pointer), bytes, access, instruction);
}

constexpr Access updating = {true, true};

}  // namespace

#define XLATE_CALLER reinterpret_cast<uintptr_t>(__builtin_return_address(0))

#define XLATE_ACCESS(name, bytes, access)                                                    \
  __attribute__((optimize("omit-frame-pointer"))) void __tsan_##name##bytes(void *pointer) { \
    if (!is_settled_quickly<bytes, access.writes>(address_of(pointer), XLATE_CALLER))        \
      check_instruction(address_of(pointer), bytes, access, XLATE_CALLER);                   \
  }                                                                                          \
  void __tsan_volatile_##name##bytes(void *pointer) {                                        \
    const Access made = {access.reads, access.writes, strong | is_volatile};                 \
    check_instruction(address_of(pointer), bytes, made, XLATE_CALLER);                       \
  }
#define XLATE_ACCESSES(bytes) XLATE_ACCESS(read, bytes, reading) XLATE_ACCESS(write, bytes, writing)

#define XLATE_UPDATE(bits, name, builtin)                                                                     \
  uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *at, uint##bits##_t value, int order) { \
    return check_atomic(at, bits / 8, updating, order, XLATE_CALLER), builtin(at, value, __ATOMIC_SEQ_CST);   \
  }
#define XLATE_COMPARE(bits, strength)                                                                           \
  bool __tsan_atomic##bits##_compare_exchange_##strength(volatile uint##bits##_t *at, uint##bits##_t *expected, \
                                                         uint##bits##_t value, int order, int) {                \
    check_atomic(at, bits / 8, updating, order, XLATE_CALLER);                                                  \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);         \
  }
#define XLATE_ATOMICS(bits)                                                                                  \
  uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *at, int order) {                  \
    return check_atomic(at, bits / 8, reading, order, XLATE_CALLER), __atomic_load_n(at, __ATOMIC_SEQ_CST);  \
  }                                                                                                          \
  void __tsan_atomic##bits##_store(volatile uint##bits##_t *at, uint##bits##_t value, int order) {           \
    check_atomic(at, bits / 8, writing, order, XLATE_CALLER), __atomic_store_n(at, value, __ATOMIC_SEQ_CST); \
  }                                                                                                          \
  XLATE_UPDATE(bits, exchange, __atomic_exchange_n)                                                          \
  XLATE_UPDATE(bits, fetch_add, __atomic_fetch_add)                                                          \
  XLATE_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                          \
  XLATE_UPDATE(bits, fetch_and, __atomic_fetch_and)                                                          \
  XLATE_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                            \
  XLATE_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                          \
  XLATE_UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                                        \
  XLATE_COMPARE(bits, strong)                                                                                \
  XLATE_COMPARE(bits, weak)

extern "C" {

void __tsan_init() { open_log(); }

// clang-format off
XLATE_ACCESSES(1) XLATE_ACCESSES(2) XLATE_ACCESSES(4) XLATE_ACCESSES(8) XLATE_ACCESSES(16)
XLATE_ATOMICS(8) XLATE_ATOMICS(16) XLATE_ATOMICS(32) XLATE_ATOMICS(64)
    // clang-format on

    void __tsan_read_range(void *pointer, size_t bytes) {
  check_instruction(address_of(pointer), bytes, reading, XLATE_CALLER);
}
void __tsan_write_range(void *pointer, size_t bytes) {
  check_instruction(address_of(pointer), bytes, writing, XLATE_CALLER);
}
void __tsan_vptr_update(void *pointer, void *) {
  check_instruction(address_of(pointer), sizeof(void *), writing, XLATE_CALLER);
}

// From -fsanitize=float-cast-overflow.
void __ubsan_handle_float_cast_overflow(void *, void *) {
  if (on_device) report({"float-cast", "", acting("cast", site_at(XLATE_CALLER))});
}

// `__threadfence()` is the first of these, and `__threadfence_block()` the second.
void __tsan_atomic_thread_fence(int) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (on_device) fence(of_device);
}
void __tsan_atomic_signal_fence(int) {
  if (on_device) fence(of_block);
}
}
