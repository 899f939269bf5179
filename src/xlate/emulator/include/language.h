// CUDA's and HIP's extensions of C++, as the emulator has them. XLATE_EMU_HIP selects HIP's names and behaviour.
#ifndef XLATE_EMU_LANGUAGE_H
#define XLATE_EMU_LANGUAGE_H

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#include "../../support/common/cuda_dialect.h"
#include "qualifiers.h"
#include "runtime/checks.h"
#include "runtime/core.h"
#include "spelling.h"

#ifdef XLATE_EMU_HIP
#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif
#else
#define __builtin_align__ __align__
#define __grid_constant__
#endif

constexpr int warpSize = XL_OR(32, __AMDGCN_WAVEFRONT_SIZE);

#ifndef XLATE_EMU_HIP
struct uint3;
#endif

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x_ = 1, unsigned y_ = 1, unsigned z_ = 1) : x(x_), y(y_), z(z_) {}
#ifndef XLATE_EMU_HIP
  constexpr dim3(uint3 v);
  constexpr operator uint3() const;
#endif
};

extern __thread XL_OR(uint3, xlate::emu::Index) threadIdx __asm__("xlate_emu_thread_index"), blockIdx
    __asm__("xlate_emu_block_index");
extern __thread XL_OR(dim3, xlate::emu::Index) blockDim __asm__("xlate_emu_block_size"), gridDim
    __asm__("xlate_emu_grid_size");

#endif  // XLATE_EMU_LANGUAGE_H
