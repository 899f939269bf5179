// Fingerprints. A hash tells whether bytes are the same; a summary, whether numbers are the same within a tolerance.
#ifndef XLATE_TRACE_RUNTIME_SUMMARY_H
#define XLATE_TRACE_RUNTIME_SUMMARY_H

#include <cmath>
#include <cstring>

#include "layout.h"

namespace xlate_trace {

// Recordings hold the results of everything in this file, so a change here needs a new version of their format.
inline uint64_t mix(uint64_t x) {
  x = (x ^ x >> 32) * 0x9e3779b97f4a7c15u;
  return x ^ x >> 29;
}

inline uint64_t hash_bytes(uint64_t seed, const char *data, size_t bytes) {
  uint64_t lanes[8] = {1, 2, 3, 4, 5, 6, 7, 8}, words[8];
  for (size_t done = 0; done < bytes; done += sizeof words) {
    if (bytes - done >= sizeof words)
      std::memcpy(words, data + done, sizeof words);
    else
      std::memcpy(std::memset(words, 0, sizeof words), data + done, bytes - done);
    for (int lane = 0; lane < 8; ++lane) lanes[lane] = mix(lanes[lane] + words[lane]);
  }
  for (uint64_t lane : lanes) seed = mix(mix(seed) + lane);
  return seed;
}

// Between -1 and 1. Rounding errors cancel under such weights, and a wrong or misplaced value does not.
inline double weight(uint64_t place) { return double(int64_t(mix(mix(place + 1)))) * 0x1p-63; }

// Of a stretch of elements. All five are sums, so the summaries of two stretches add up to that of both.
struct Summary {
  // Of the integers, with and without their places.
  uint64_t placed = 0, unplaced = 0;
  // Of the reals.
  double weighted = 0, plain = 0, squares = 0;
};

namespace summaries {

struct Half {
  uint16_t bits;
  operator double() const {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? (fraction + 1024) * 0x1p-25 * (1 << exponent)
                                       : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
  }
};
struct BrainFloat {
  uint16_t bits;
  operator double() const {
    const uint32_t wide = uint32_t(bits) << 16;
    float value;
    return std::memcpy(&value, &wide, 4), value;
  }
};

template <class Number>
void add_field(Summary &total, const Field &field, size_t stride, const char *data, size_t count, uint64_t start) {
  Summary sum;
  for (size_t element = 0; element < count; ++element)
    for (size_t within = field.offset; within < field.end(); within += sizeof(Number)) {
      const size_t at = element * stride + within;
      Number number;
      std::memcpy(&number, data + at, sizeof number);
      uint64_t whole;
      if constexpr (std::is_integral_v<Number>) {
        whole = number;
      } else {
        const double real = number;
        if (std::fabs(real) < 1e30) {
          sum.weighted += real * weight(start + at), sum.plain += real, sum.squares += real * real;
          continue;
        }
        // A stand-in for infinity, such as FLT_MAX, would drown the other values.
        whole = std::isnan(real) ? 1 : real > 0 ? 2 : 3;
      }
      whole = mix(mix(whole + 1) + within);
      sum.unplaced += whole, sum.placed += mix(whole + start + at);
    }
  total.placed += sum.placed, total.unplaced += sum.unplaced;
  total.weighted += sum.weighted, total.plain += sum.plain, total.squares += sum.squares;
}

}  // namespace summaries

// `start` is the offset of `data` in the whole.
inline void add_elements(Summary &total, const Layout &layout, const char *data, size_t count, uint64_t start) {
  using namespace summaries;
  for (const Field &field : layout.fields) {
    if (field.kind == 'o') continue;
    const size_t width = field.width;
    const auto real = width == 2 ? add_field<Half> : width == 4 ? add_field<float> : add_field<double>;
    const auto narrow = width == 1 ? add_field<uint8_t> : add_field<uint16_t>;
    const auto whole = width <= 2 ? narrow : width == 4 ? add_field<uint32_t> : add_field<uint64_t>;
    const auto add = field.kind == 'b' ? add_field<BrainFloat> : field.kind == 'f' ? real : whole;
    add(total, field, layout.size, data, count, start);
  }
}

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_SUMMARY_H
