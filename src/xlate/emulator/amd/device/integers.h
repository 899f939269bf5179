// Integer instructions.
#ifndef XLATE_EMU_AMD_DEVICE_INTEGERS_H
#define XLATE_EMU_AMD_DEVICE_INTEGERS_H

#include <algorithm>

namespace xlate::emu::amd {

// A GPU's division never traps. What it gives for a divisor of 0 is not specified.
#define XLATE_DIVISIONS(bits)                                                                      \
  XLATE_DEFINE(uint##bits##_t, udiv##bits, "udiv.i" #bits, (uint##bits##_t a, uint##bits##_t b)) { \
    return b ? a / b : -1;                                                                         \
  }                                                                                                \
  XLATE_DEFINE(uint##bits##_t, urem##bits, "urem.i" #bits, (uint##bits##_t a, uint##bits##_t b)) { \
    return b ? a % b : a;                                                                          \
  }                                                                                                \
  XLATE_DEFINE(int##bits##_t, sdiv##bits, "sdiv.i" #bits, (int##bits##_t a, int##bits##_t b)) {    \
    return b == 0 ? -1 : b == -1 ? -uint##bits##_t(a) : a / b;                                     \
  }                                                                                                \
  XLATE_DEFINE(int##bits##_t, srem##bits, "srem.i" #bits, (int##bits##_t a, int##bits##_t b)) {    \
    return b == 0 ? a : b == -1 ? 0 : a % b;                                                       \
  }
XLATE_DIVISIONS(8)
XLATE_DIVISIONS(16)
XLATE_DIVISIONS(32)
XLATE_DIVISIONS(64)

inline int64_t field(unsigned word, unsigned first, unsigned bits, bool is_signed) {
  const uint64_t at_top = uint64_t(word) << (64 - first - bits);
  return is_signed ? int64_t(at_top) >> (64 - bits) : at_top >> (64 - bits);
}
inline unsigned extract(unsigned word, unsigned first, unsigned bits, bool is_signed) {
  return bits % 32 ? field(word, first % 32, std::min(bits % 32, 32 - first % 32), is_signed) : 0;
}
XLATE_DEFINE(unsigned, ubfe, "amdgcn.ubfe.i32", (unsigned x, unsigned at, unsigned n)) {
  return extract(x, at, n, false);
}
XLATE_DEFINE(unsigned, sbfe, "amdgcn.sbfe.i32", (unsigned x, unsigned at, unsigned n)) {
  return extract(x, at, n, true);
}

XLATE_DEFINE(unsigned, align_byte, "amdgcn.alignbyte", (unsigned high, unsigned low, unsigned bytes)) {
  return (uint64_t(high) << 32 | low) >> 8 * (bytes & 3);
}

// A selector's byte chooses one of eight bytes, the sign of an odd one of them, 0 or 255.
XLATE_DEFINE(unsigned, permute_bytes, "amdgcn.perm", (unsigned high, unsigned low, unsigned selector)) {
  const uint64_t bytes = uint64_t(high) << 32 | low;
  unsigned result = 0;
  for (unsigned place = 0; place < 32; place += 8) {
    const unsigned chosen = selector >> place & 255;
    const bool is_full = chosen > 12 || (chosen >= 8 && chosen < 12 && bytes >> (16 * (chosen - 8) + 15) & 1);
    result |= (chosen < 8 ? bytes >> 8 * chosen & 255 : is_full ? 255u : 0u) << place;
  }
  return result;
}

XLATE_DEFINE(unsigned, sum_of_differences, "amdgcn.sad.u8", (unsigned a, unsigned b, unsigned sum)) {
  for (unsigned first = 0; first < 32; first += 8)
    sum += std::abs(field(a, first, 8, false) - field(b, first, 8, false));
  return sum;
}

inline unsigned dot(unsigned bits, unsigned a, bool a_signed, unsigned b, bool b_signed, int64_t sum, bool clamps,
                    bool is_signed) {
  for (unsigned first = 0; first < 32; first += bits)
    sum += field(a, first, bits, a_signed) * field(b, first, bits, b_signed);
  return clamps ? std::clamp<int64_t>(sum, is_signed ? INT32_MIN : 0, is_signed ? INT32_MAX : UINT32_MAX) : sum;
}
#define XLATE_DOTS(count)                                                                                          \
  XLATE_DEFINE(unsigned, sdot##count, "amdgcn.sdot" #count, (unsigned a, unsigned b, int sum, bool clamps)) {      \
    return dot(32 / count, a, true, b, true, sum, clamps, true);                                                   \
  }                                                                                                                \
  XLATE_DEFINE(unsigned, udot##count, "amdgcn.udot" #count, (unsigned a, unsigned b, unsigned sum, bool clamps)) { \
    return dot(32 / count, a, false, b, false, sum, clamps, false);                                                \
  }                                                                                                                \
  XLATE_DEFINE(unsigned, sudot##count, "amdgcn.sudot" #count,                                                      \
               (bool a_signed, unsigned a, bool b_signed, unsigned b, int sum, bool clamps)) {                     \
    return dot(32 / count, a, a_signed, b, b_signed, sum, clamps, true);                                           \
  }
XLATE_DOTS(2)
XLATE_DOTS(4)
XLATE_DOTS(8)

}  // namespace xlate::emu::amd

#endif  // XLATE_EMU_AMD_DEVICE_INTEGERS_H
