// What AMD's device code calls in the place of the GPU's instructions. It is compiled to bitcode, and inlined.
//
// A function stands for `llvm.NAME` or `__NAME` if it has the symbol `xlate.NAME`. With `.any` at its end it stands for
// every overload, and values reach it as the low bytes of a uint64_t. The meanings are those of AMD's ISA manuals.
#include <cstdint>

#define XLATE_FOR(name) __asm__("xlate." name)
#define XLATE_DEFINE(Result, function, name, parameters) \
  Result function parameters XLATE_FOR(name);            \
  Result function parameters

#include "conversions.h"
#include "dispatch.h"
#include "images.h"
#include "integers.h"
#include "matrices.h"
#include "reals.h"
#include "wavefronts.h"
