// The matrix cores: products of 16 x 16 x 16 in half and bfloat16.
#ifndef XLATE_EMU_AMD_DEVICE_MATRICES_H
#define XLATE_EMU_AMD_DEVICE_MATRICES_H

#include "wavefronts.h"

namespace xlate::emu::amd {

typedef float FourFloats __attribute__((vector_size(16)));

// Lane l has four elements along k, from 4 * (l / 16), of row l % 16 of A and of that column of B. It gets the four
// rows from 4 * (l / 16) of column l % 16. The hardware also reads and writes the lanes that are not active.
template <class Element>
XLATE_INLINED FourFloats multiply(uint64_t a, uint64_t b, FourFloats sums, unsigned modifiers) {
  uint64_t columns[4];
  meet(WarpOp::exchange, b);
  if (modifiers || ~exchanged.lanes) lacks("llvm.amdgcn.mfma with broadcasts, or in a part of a wavefront");
  for (unsigned part = 0; part < 4; ++part) columns[part] = exchanged.values[lane() % 16 + 16 * part];
  meet(WarpOp::exchange, a);
  const auto element = [](uint64_t four, unsigned k) {
    return float(__builtin_bit_cast(Element, uint16_t(four >> 16 * (k % 4))));
  };
  for (unsigned row = 0; row < 4; ++row)
    for (unsigned k = 0; k < 16; ++k)
      sums[row] += element(exchanged.values[lane() / 16 * 4 + row + k / 4 * 16], k) * element(columns[k / 4], k);
  return sums;
}

#define XLATE_MFMA(function, name, Element)                                                                \
  XLATE_DEFINE(FourFloats, function, "amdgcn.mfma.f32.16x16x16" name,                                      \
               (uint64_t a, uint64_t b, FourFloats sums, unsigned size, unsigned block, unsigned lanes)) { \
    return multiply<Element>(a, b, sums, size | block | lanes);                                            \
  }
XLATE_MFMA(multiply_halves, "f16", _Float16)
XLATE_MFMA(multiply_bfloats, "bf16.1k", __bf16)

}  // namespace xlate::emu::amd

#endif  // XLATE_EMU_AMD_DEVICE_MATRICES_H
