// What translated inline PTX calls. A PTX register is a bag of bits, which each instruction reads as its own type.
// The includer has declared the warp operations, and included address_spaces.h.
#ifndef XLATE_COMMON_PTX_H
#define XLATE_COMMON_PTX_H

#include "copies.h"
#include "narrow.h"

// An instruction that NVIDIA's GPUs run as it is, and the statements that do the same elsewhere.
#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 800
#define XLATE_PTX_OR(instruction, ...) asm volatile instruction;
#else
#define XLATE_PTX_OR(instruction, ...) __VA_ARGS__
#endif

namespace xlate {
namespace ptx {

using rounding::rd;
using rounding::rn;
using rounding::ru;
using rounding::rz;

// Integers convert to integers, and floats to floats. Anything else keeps its bits.
template <class To, class From>
using converts =
    std::integral_constant<bool, (std::is_integral<To>::value &&
                                  (std::is_integral<From>::value || std::is_enum<From>::value)) ||
                                     (std::is_floating_point<To>::value && std::is_floating_point<From>::value)>;
template <class To, class From, require<converts<To, From>::value> = 0>
XLATE_DEVICE To read_as(From value) {
  return static_cast<To>(value);
}
template <class To, class From, require<!converts<To, From>::value> = 0>
XLATE_DEVICE To read_as(From value) {
  return bits_as<To>(value);
}

template <class Register, class T>
XLATE_DEVICE void set(Register &target, T value) {
  target = read_as<typename std::remove_cv<Register>::type>(value);
}

#define XLATE_PTX_TYPE(name, Type)                    \
  template <class T>                                  \
  XLATE_DEVICE Type name(XLATE_MAYBE_UNSET T value) { \
    return read_as<Type>(value);                      \
  }
XLATE_PTX_TYPE(u8, uint8_t)
XLATE_PTX_TYPE(s8, int8_t)
XLATE_PTX_TYPE(u16, uint16_t)
XLATE_PTX_TYPE(s16, int16_t)
XLATE_PTX_TYPE(u32, uint32_t)
XLATE_PTX_TYPE(s32, int32_t)
XLATE_PTX_TYPE(u64, unsigned long long)
XLATE_PTX_TYPE(s64, long long)
XLATE_PTX_TYPE(f32, float)
XLATE_PTX_TYPE(f64, double)

// The memory operand `[address + offset]`.
template <class T, class Address>
XLATE_DEVICE T *at(Address address, long long offset = 0) {
  return reinterpret_cast<T *>(u64(address) + offset);
}

template <class T, class Address>
XLATE_DEVICE T *shared_at(Address address, int offset = 0) {
  return static_cast<T *>(XLATE_NAME(cvta_shared_to_generic)(u32(address) + offset));
}
XLATE_DEVICE uint32_t to_shared(const void *pointer) { return uint32_t(XLATE_NAME(cvta_generic_to_shared)(pointer)); }

XLATE_DEVICE uint32_t bytes_to_read(uint32_t, uint32_t given) { return given; }
XLATE_DEVICE uint32_t bytes_to_read(uint32_t size, bool reads_none) { return reads_none ? 0 : size; }
XLATE_DEVICE void copy(void *to, const void *from, uint32_t size, uint32_t read) {
  copy_and_pad(to, from, size, size - read);
}

// A load or store may name another type than the program's own accesses do.
template <class T>
XLATE_DEVICE T load(const T *from) {
  T value;
  __builtin_memcpy(&value, __builtin_assume_aligned(from, sizeof(T)), sizeof(T));
  return value;
}
template <class T>
XLATE_DEVICE void store(T *to, T value) {
  __builtin_memcpy(__builtin_assume_aligned(to, sizeof(T)), &value, sizeof(T));
}
template <class T>
XLATE_DEVICE volatile T &shared_with_others(T *place) {
  return *place;
}

// The bits of an integer, zero-extended: arithmetic on them wraps as PTX's does.
template <class T>
XLATE_DEVICE unsigned long long wrap(T value) {
  return static_cast<typename std::make_unsigned<T>::type>(value);
}

XLATE_DEVICE uint32_t mul_hi(uint32_t a, uint32_t b) { return XLATE_BUILTIN(umulhi)(a, b); }
XLATE_DEVICE int32_t mul_hi(int32_t a, int32_t b) { return XLATE_BUILTIN(mulhi)(a, b); }
XLATE_DEVICE unsigned long long mul_hi(unsigned long long a, unsigned long long b) {
  return XLATE_BUILTIN(umul64hi)(a, b);
}
XLATE_DEVICE long long mul_hi(long long a, long long b) { return XLATE_BUILTIN(mul64hi)(a, b); }

// a + b + carry_in in the width of T, with the carry out.
template <class T>
XLATE_DEVICE T add_carry(unsigned long long a, T b, bool carry_in, bool &carry) {
  const unsigned long long first = wrap(T(a)), sum = wrap(T(first + wrap(b) + carry_in));
  carry = carry_in ? sum <= first : sum < first;
  return T(sum);
}

template <class T>
XLATE_DEVICE T shl(T value, uint32_t count) {
  return count < 8 * sizeof(T) ? T(wrap(value) << count) : T(0);
}
template <class T>
XLATE_DEVICE T shr(T value, uint32_t count) {
  return count < 8 * sizeof(T) ? T(value >> count) : T(T(value >> (8 * sizeof(T) - 1)) >> 1);
}

template <class T>
XLATE_DEVICE T bfe(T value, uint32_t position, uint32_t length) {
  const uint32_t spare = (length & 255) < 8 * sizeof(T) ? 8 * sizeof(T) - (length & 255) : 0;
  return shr(shl(shr(value, position & 255), spare), spare);
}
template <class T>
XLATE_DEVICE T bfi(T field, T into, uint32_t position, uint32_t length) {
  const T mask = shl(T(shl(T(1), length & 255) - 1), position & 255);
  return (into & ~mask) | (shl(field, position & 255) & mask);
}
template <class T>
XLATE_DEVICE uint32_t bfind(T value) {
  return 63 - XLATE_BUILTIN(clzll)(wrap(T(value ^ shr(value, 64))));
}

XLATE_DEVICE uint32_t prmt(uint32_t a, uint32_t b, uint32_t selector) {
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i, selector >>= 4) {
    const uint32_t byte = uint8_t((uint64_t(b) << 32 | a) >> (8 * (selector & 7)));
    result |= (selector & 8 ? (byte >> 7) * 255 : byte) << (8 * i);
  }
  return result;
}

XLATE_DEVICE uint32_t lop3(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (int row = 0; row < 8; ++row)
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

// `clamp` packs the segment mask into bits 8 to 12 and the last lane that may be read into bits 0 to 4.
enum Shuffle { up, down, bfly, idx };
// It is -1 for a lane that is out of range.
XLATE_DEVICE int source_lane(Shuffle mode, uint32_t operand, uint32_t clamp) {
  const int lane = XLATE_WARP(lane_id)(), b = operand & 31, segment = clamp >> 8 & 31;
  const int bound = (lane & segment) | (clamp & 31 & ~segment);
  const int source = mode == up     ? lane - b
                     : mode == down ? lane + b
                     : mode == bfly ? lane ^ b
                                    : (lane & segment) | (b & ~segment);
  return (mode == up ? source >= bound : source <= bound) ? source : -1;
}
XLATE_DEVICE uint32_t shfl(Shuffle mode, uint32_t value, uint32_t operand, uint32_t clamp, uint32_t mask) {
  const int source = source_lane(mode, operand, clamp);
  return XLATE_WARP(shfl_sync)(mask, value, source < 0 ? int(XLATE_WARP(lane_id)()) : source);
}

XLATE_DEVICE uint32_t warp_id() {
  return (XLATE_THREAD_INDEX.x +
          XLATE_BLOCK_SIZE.x * (XLATE_THREAD_INDEX.y + XLATE_BLOCK_SIZE.y * XLATE_THREAD_INDEX.z)) /
         32;
}

}  // namespace ptx
}  // namespace xlate

#endif  // XLATE_COMMON_PTX_H
