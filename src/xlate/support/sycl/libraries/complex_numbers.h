// Thrust's complex numbers, which are the standard library's.
#ifndef XLATE_SYCL_LIBRARIES_COMPLEX_NUMBERS_H
#define XLATE_SYCL_LIBRARIES_COMPLEX_NUMBERS_H

#include <complex>

namespace xlate::dpl {

using std::complex, std::abs, std::arg, std::conj, std::norm, std::polar, std::proj;
using std::exp, std::log, std::log10, std::pow, std::sqrt, std::cos, std::sin, std::tan, std::cosh, std::sinh,
    std::tanh;

}  // namespace xlate::dpl

#endif  // XLATE_SYCL_LIBRARIES_COMPLEX_NUMBERS_H
