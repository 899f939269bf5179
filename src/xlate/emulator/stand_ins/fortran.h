// Calls of OpenBLAS's BLAS and LAPACK, through Fortran's interface: all four types have it alike.
#ifndef XLATE_EMU_STAND_INS_FORTRAN_H
#define XLATE_EMU_STAND_INS_FORTRAN_H

#include <complex>

#include "vendor.h"

// A routine by its name, such as FORTRAN(sgemm), once that is declared.
#define FORTRAN(name) (&name##_)
#define DECLARE_FORTRAN(name) extern "C" void name##_();

namespace xlate::emu::stand_ins {

using Routine = void (*)();

// Whether a routine has found fault with an argument. Work that is held back tells that too late for its status.
inline thread_local bool was_refused;

template <class T>
const void *by_reference(const T &value) {
  return &value;
}
template <class T>
const void *by_reference(T *const &array) {
  return array;
}
inline const void *by_reference(const Scalar &factor) { return factor.get(); }

// Fortran also takes the length of each argument that is a letter. There are at most four.
template <class Result = void, class... Arguments>
Result fortran(Routine routine, const Arguments &...arguments) {
  using Exact = Result (*)(decltype(by_reference(arguments))..., size_t, size_t, size_t, size_t);
  return reinterpret_cast<Exact>(routine)(by_reference(arguments)..., 1, 1, 1, 1);
}

// The standard library's type for a number, or for the vendors' pair of reals.
template <class T>
using Standard =
    std::conditional_t<std::is_class_v<T>, std::complex<std::conditional_t<sizeof(T) == 8, float, double>>, T>;

}  // namespace xlate::emu::stand_ins

#endif  // XLATE_EMU_STAND_INS_FORTRAN_H
