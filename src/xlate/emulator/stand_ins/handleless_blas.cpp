// cuBLAS's interface without handles, which has BLAS's own arguments. hipBLAS has none.
#ifndef XLATE_FOR_HIP
#include <cublas.h>

#include <utility>

#include "fortran.h"

namespace xlate::emu::stand_ins {
namespace {

Stream *stream;
cublasStatus last_status;

template <class Result, class... Arguments>
Result call(Routine routine, Result (*)(Arguments...), Arguments... arguments) {
  if constexpr (std::is_void_v<Result>) {
    as_kernel(stream, [=] { fortran(routine, arguments...); });
    if (std::exchange(was_refused, false)) last_status = CUBLAS_STATUS_INVALID_VALUE;
  } else {
    synchronize(stream);
    return __builtin_bit_cast(Result, fortran<Standard<Result>>(routine, arguments...));
  }
}

}  // namespace

#define AS(name, routine)  \
  DECLARE_FORTRAN(routine) \
  ADAPT(blas##name, [](auto... given) { return call(FORTRAN(routine), decltype (&cublas##name)(), given...); })
#define SAME(T, t, name) AS(T##name, t##name)
#define EXTREMES(T, t, unused) AS(I##t##amax, i##t##amax) AS(I##t##amin, i##t##amin)

// clang-format off
ADAPT(blasInit, nothing) ADAPT(blasShutdown, nothing)
EACH_TYPE(SAME, axpy) EACH_TYPE(SAME, scal) EACH_TYPE(SAME, copy) EACH_TYPE(SAME, swap) EACH_TYPE(EXTREMES, )
EACH_REAL(SAME, dot) EACH_COMPLEX(SAME, dotu) EACH_COMPLEX(SAME, dotc) EACH_REAL(SAME, nrm2) EACH_REAL(SAME, asum)
EACH_TYPE(SAME, gemv) EACH_REAL(SAME, ger) EACH_REAL(SAME, symv) EACH_TYPE(SAME, trsv) EACH_TYPE(SAME, gemm)
EACH_TYPE(SAME, symm) EACH_TYPE(SAME, syrk) EACH_TYPE(SAME, trsm) EACH_TYPE(SAME, trmm)
    // clang-format on

    ADAPT(blasGetError, [] { return std::exchange(last_status, CUBLAS_STATUS_SUCCESS); })
        ADAPT(blasSetKernelStream, [](Stream *given) { return stream = given, CUBLAS_STATUS_SUCCESS; })
            ADAPT(blasAlloc, [](int count, int size, void **made) {
              return cudaMalloc(made, size_t(count) * size) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS;
            }) ADAPT(blasFree, [](void *memory) {
              return cudaFree(memory) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
            })

}  // namespace xlate::emu::stand_ins
#endif
