// The routines of cuBLAS and hipBLAS that are BLAS's and LAPACK's, and their handles and copies.
#include "blas.h"

#include <cstdio>
#include <tuple>
#include <vector>

namespace xlate::emu::stand_ins {
namespace {

// An array is followed by its step or its leading dimension, so any other pointer to constant data is a factor.
template <size_t Place, class All>
auto taken(const void *handle, const All &all) {
  using Own = std::tuple_element_t<Place, All>;
  constexpr bool is_last = Place + 1 == std::tuple_size_v<All>;
  constexpr bool has_step = std::is_same_v<std::tuple_element_t<Place + !is_last, All>, int>;
  if constexpr (std::is_const_v<std::remove_pointer_t<Own>> && !has_step)
    return Scalar(std::get<Place>(all), sizeof *std::get<Place>(all), context(handle).pointer_mode);
  else
    return for_blas(std::get<Place>(all));
}

template <class All, size_t... Places>
BlasStatus call_with(const void *handle, Routine routine, const All &all, std::index_sequence<Places...>) {
  return [=](auto... given) {
    return in_stream(handle, [=] { fortran(routine, given...); });
  }(taken<Places>(handle, all)...);
}

// A routine that has BLAS's arguments after the handle.
template <class... Arguments>
BlasStatus call(const void *handle, Routine routine, Arguments... arguments) {
  if (!handle) return CU_(BLAS_STATUS_NOT_INITIALIZED);
  was_refused = false;
  call_with(handle, routine, std::tuple(arguments...), std::index_sequence_for<Arguments...>());
  return was_refused ? CU_(BLAS_STATUS_INVALID_VALUE) : CU_(BLAS_STATUS_SUCCESS);
}

// One whose result BLAS returns.
template <class... Arguments>
BlasStatus call_for_result(const void *handle, Routine routine, Arguments... arguments) {
  const auto run = [=](auto *result, auto... given) {
    using Result = Standard<std::remove_pointer_t<decltype(result)>>;
    return for_result(handle, [=] { *reinterpret_cast<Result *>(result) = fortran<Result>(routine, given...); });
  };
  const std::tuple all(arguments...);
  if constexpr (sizeof...(Arguments) == 4)
    return run(std::get<3>(all), std::get<0>(all), std::get<1>(all), std::get<2>(all));
  else
    return run(std::get<5>(all), std::get<0>(all), std::get<1>(all), std::get<2>(all), std::get<3>(all),
               std::get<4>(all));
}

// The libraries' form leaves B as it is.
template <class T, class... Modes>
BlasStatus trmm(Routine routine, const void *handle, CU(blasSideMode_t) side, CU(blasFillMode_t) half, Operation op,
                CU(blasDiagType_t) diagonal, int m, int n, const T *alpha, const T *a, int a_lead, const T *b,
                int b_lead, T *c, int c_lead) {
  in_stream(handle, [=] {
    for (size_t column = 0; column < size_t(n); ++column)
      std::memmove(c + column * c_lead, b + column * b_lead, m * sizeof(T));
  });
  return call(handle, routine, side, half, op, diagonal, m, n, alpha, a, a_lead, c, c_lead);
}

template <class T>
BlasStatus trsm_batched(Routine routine, const void *handle, CU(blasSideMode_t) side, CU(blasFillMode_t) half,
                        Operation op, CU(blasDiagType_t) diagonal, int m, int n, const T *alpha, const T *const *a,
                        int a_lead, T *const *b, int b_lead, int count) {
  const Scalar factor(alpha, sizeof(T), context(handle).pointer_mode);
  return in_stream(handle, [=] {
    for (int i = 0; i < count; ++i)
      fortran(routine, for_blas(side), for_blas(half), for_blas(op), for_blas(diagonal), m, n, factor, a[i], a_lead,
              b[i], b_lead);
  });
}

// LAPACK has no factorisation without pivots.
template <class Number>
int eliminate(Number *a, int n, size_t lead) {
  for (int k = 0; k < n; ++k) {
    if (a[k + k * lead] == Number()) return k + 1;
    for (int row = k + 1; row < n; ++row) a[row + k * lead] /= a[k + k * lead];
    for (int column = k + 1; column < n; ++column)
      for (int row = k + 1; row < n; ++row) a[row + column * lead] -= a[row + k * lead] * a[k + column * lead];
  }
  return 0;
}

template <class T>
BlasStatus getrf_batched(Routine routine, const void *handle, int n, T *const *a, int lead, int *pivots, int *failures,
                         int count) {
  return in_stream(handle, [=] {
    for (size_t i = 0; i < size_t(count); ++i) {
      int failure = 0;
      if (pivots)
        fortran(routine, n, n, a[i], lead, pivots + i * n, &failure);
      else
        failure = eliminate(reinterpret_cast<Standard<T> *>(a[i]), n, lead);
      if (failures) failures[i] = failure;
    }
  });
}

std::vector<int> pivots_of(const int *all, int n, size_t index) {
  std::vector<int> made(n);
  for (int i = 0; i < n; ++i) made[i] = all ? all[index * n + i] : i + 1;
  return made;
}

template <class A, class T>
BlasStatus getrs_batched(Routine routine, const void *handle, Operation op, int n, int columns, A a, int a_lead,
                         const int *pivots, T *const *b, int b_lead, int *problem, int count) {
  *problem = 0;
  return in_stream(handle, [=] {
    for (int i = 0, failure; i < count; ++i)
      fortran(routine, for_blas(op), n, columns, a[i], a_lead, pivots_of(pivots, n, i).data(), b[i], b_lead, &failure);
  });
}

template <class A, class T>
BlasStatus getri_batched(Routine routine, const void *handle, int n, A a, int a_lead, const int *pivots, T *const *c,
                         int c_lead, int *failures, int count) {
  return in_stream(handle, [=] {
    std::vector<T> work(n + 1);
    for (int i = 0; i < count; ++i) {
      for (size_t column = 0; column < size_t(n); ++column)
        std::memcpy(c[i] + column * c_lead, a[i] + column * a_lead, n * sizeof(T));
      fortran(routine, n, c[i], c_lead, pivots_of(pivots, n, i).data(), work.data(), n + 1, failures + i);
    }
  });
}

template <class T>
BlasStatus gels_batched(Routine routine, const void *handle, Operation op, int m, int n, int columns, T *const *a,
                        int a_lead, T *const *b, int b_lead, int *problem, int *failures, int count) {
  *problem = 0;
  if (CU_OR(for_blas(op) != 'N' || m < n, false)) return CU_(BLAS_STATUS_NOT_SUPPORTED);
  return in_stream(handle, [=] {
    std::vector<T> work(64 * (m + n + columns));
    for (int i = 0, failure; i < count; ++i)
      fortran(routine, for_blas(op), m, n, columns, a[i], a_lead, b[i], b_lead, work.data(), int(work.size()),
              failures ? failures + i : &failure);
  });
}

BlasStatus copy_matrix_async(int rows, int columns, int size, const void *from, int from_lead, void *to, int to_lead,
                             RUNTIME(Stream_t) stream) {
  if (rows < 0 || columns < 0 || size <= 0 || from_lead <= 0 || to_lead <= 0) return CU_(BLAS_STATUS_INVALID_VALUE);
  const size_t bytes = size;
  const bool failed = RUNTIME(Memcpy2DAsync)(to, to_lead * bytes, from, from_lead * bytes, rows * bytes, columns,
                                             RUNTIME(MemcpyDefault), stream);
  return failed ? CU_(BLAS_STATUS_MAPPING_ERROR) : CU_(BLAS_STATUS_SUCCESS);
}
BlasStatus copy_matrix(int rows, int columns, int size, const void *from, int from_lead, void *to, int to_lead) {
  const BlasStatus status = copy_matrix_async(rows, columns, size, from, from_lead, to, to_lead, nullptr);
  return synchronize(static_cast<Stream *>(nullptr)), status;
}
BlasStatus copy_vector_async(int count, int size, const void *from, int from_step, void *to, int to_step,
                             RUNTIME(Stream_t) stream) {
  return copy_matrix_async(1, count, size, from, from_step, to, to_step, stream);
}
BlasStatus copy_vector(int count, int size, const void *from, int from_step, void *to, int to_step) {
  return copy_matrix(1, count, size, from, from_step, to, to_step);
}

const char *status_name(BlasStatus status) {
#define NAMED(name) \
  if (status == CU_(BLAS_STATUS_##name)) return CU_OR("CU", "HIP") "BLAS_STATUS_" #name;
  NAMED(SUCCESS)
  NAMED(NOT_INITIALIZED) NAMED(INVALID_VALUE) NAMED(MAPPING_ERROR) NAMED(NOT_SUPPORTED) return "<not supported>";
}

}  // namespace

// What OpenBLAS calls for a wrong argument. cuBLAS prints much the same, but takes a negative size in GEMV for none.
extern "C" void xerbla_(const char *routine, const int *number) {
  if (std::strncmp(routine + 1, "GEMV", 4) == 0 && *number <= 3) return;
  was_refused = true;
  if (CU_OR(true, false))
    std::printf(" ** On entry to %.6s parameter number %d had an illegal value\n", routine, *number);
}

#define THROUGH(function, name, routine) \
  DECLARE_FORTRAN(routine)               \
  ADAPT(blas##name, [](auto handle, auto... given) { return function(handle, FORTRAN(routine), given...); })
#define SAME(T, t, name) THROUGH(call, T##name, t##name)
#define RETURNING(name, routine) THROUGH(call_for_result, name, routine)
#define BY(T, t, function, name, routine) \
  DECLARE_FORTRAN(t##routine)             \
  ADAPT(blas##T##name, [](auto... given) { return function(FORTRAN(t##routine), given...); })
#define EXTREMES(T, t, unused) RETURNING(I##t##amax, i##t##amax) RETURNING(I##t##amin, i##t##amin)

// clang-format off
ADAPT_HANDLE(blas)
ADAPT(blasSetPointerMode, set<&Context::pointer_mode>) ADAPT(blasGetPointerMode, get<&Context::pointer_mode>)
ADAPT(blasSetMathMode, set<&Context::math_mode>) ADAPT(blasGetMathMode, get<&Context::math_mode>)
ADAPT(blasSetAtomicsMode, nothing) ADAPT(blasSetWorkspace, nothing)
ADAPT(CU_OR(blasGetStatusName, blasStatusToString), status_name)
#ifndef XLATE_FOR_HIP
ADAPT(blasGetStatusString, status_name)
ADAPT(blasGetVersion, [](auto, int *version) -> BlasStatus { return *version = CUBLAS_VERSION, Done(); })
#endif
ADAPT(blasSetMatrix, copy_matrix) ADAPT(blasSetMatrixAsync, copy_matrix_async)
ADAPT(blasGetMatrix, copy_matrix) ADAPT(blasGetMatrixAsync, copy_matrix_async)
ADAPT(blasSetVector, copy_vector) ADAPT(blasSetVectorAsync, copy_vector_async)
ADAPT(blasGetVector, copy_vector) ADAPT(blasGetVectorAsync, copy_vector_async)

EACH_TYPE(SAME, axpy) EACH_TYPE(SAME, scal) EACH_TYPE(SAME, copy) EACH_TYPE(SAME, swap) EACH_REAL(SAME, rot)
SAME(Cs, cs, scal) SAME(Zd, zd, scal) SAME(Cs, cs, rot) SAME(Zd, zd, rot) EACH_TYPE(EXTREMES, )
RETURNING(Sdot, sdot) RETURNING(Cdotu, cdotu) RETURNING(Cdotc, cdotc)
RETURNING(Ddot, ddot) RETURNING(Zdotu, zdotu) RETURNING(Zdotc, zdotc)
RETURNING(Snrm2, snrm2) RETURNING(Dnrm2, dnrm2) RETURNING(Scnrm2, scnrm2) RETURNING(Dznrm2, dznrm2)
RETURNING(Sasum, sasum) RETURNING(Dasum, dasum) RETURNING(Scasum, scasum) RETURNING(Dzasum, dzasum)

EACH_TYPE(SAME, gemv) EACH_TYPE(SAME, gbmv) EACH_TYPE(SAME, symv) EACH_TYPE(SAME, syr) EACH_TYPE(SAME, trmv)
EACH_TYPE(SAME, trsv) EACH_TYPE(SAME, tbmv) EACH_TYPE(SAME, tbsv) EACH_REAL(SAME, ger) EACH_REAL(SAME, sbmv)
EACH_REAL(SAME, syr2) EACH_COMPLEX(SAME, geru) EACH_COMPLEX(SAME, gerc) EACH_COMPLEX(SAME, hemv)
EACH_COMPLEX(SAME, hbmv) EACH_COMPLEX(SAME, her) EACH_COMPLEX(SAME, her2)

EACH_TYPE(SAME, gemm) EACH_TYPE(SAME, symm) EACH_TYPE(SAME, syrk) EACH_TYPE(SAME, syr2k) EACH_TYPE(SAME, trsm)
EACH_COMPLEX(SAME, hemm) EACH_COMPLEX(SAME, herk) EACH_COMPLEX(SAME, her2k) EACH_TYPE(BY, trmm, trmm, trmm)

EACH_TYPE(BY, trsm_batched, trsmBatched, trsm) EACH_TYPE(BY, getrf_batched, getrfBatched, getrf)
EACH_TYPE(BY, getrs_batched, getrsBatched, getrs) EACH_TYPE(BY, getri_batched, getriBatched, getri)
EACH_TYPE(BY, gels_batched, gelsBatched, gels)
// clang-format on

}  // namespace xlate::emu::stand_ins
