// The dense routines of cuSOLVER and hipSOLVER, on LAPACK.
#include <algorithm>
#include <vector>

#include "blas.h"

#ifdef XLATE_FOR_HIP
#include <hipsolver/hipsolver.h>
#else
#include <cusolverDn.h>
#endif

namespace xlate::emu::stand_ins {
namespace {

using Status = CU(solverStatus_t);
using Half = CU(blasFillMode_t);
using Job = CU(solverEigMode_t);

char letter_of(Job job) { return job == CU_(SOLVER_EIG_MODE_VECTOR) ? 'V' : 'N'; }

// More workspace than any of these routines needs for matrices with so many lines.
template <class T>
struct Work : std::vector<T> {
  explicit Work(int lines) : std::vector<T>(70 * size_t(lines) + 64) {}
  int length() const { return int(this->size()); }
};

#define MATRIX(a) T *a, int a##_lead
#define UNUSED_WORKSPACE T *, int

template <class T>
Status on_half(Routine routine, const void *handle, Half half, int n, MATRIX(a), UNUSED_WORKSPACE, int *failure) {
  return in_stream(handle, [=] { fortran(routine, for_blas(half), n, a, a_lead, failure); });
}
template <class T>
Status potrs(Routine routine, const void *handle, Half half, int n, int columns, const MATRIX(a), MATRIX(b),
             int *failure) {
  return in_stream(handle, [=] { fortran(routine, for_blas(half), n, columns, a, a_lead, b, b_lead, failure); });
}
template <class T>
Status potrf_batched(Routine routine, const void *handle, Half half, int n, T **a, int lead, int *failures, int count) {
  return in_stream(handle, [=] {
    for (int i = 0; i < count; ++i) fortran(routine, for_blas(half), n, a[i], lead, failures + i);
  });
}

template <class T>
Status getrf(Routine routine, const void *handle, int m, int n, MATRIX(a), T *, int *pivots, int *failure) {
  if (!pivots) lacks("a factorisation without pivots in " CU_OR("cuSOLVER", "hipSOLVER"));
  return in_stream(handle, [=] { fortran(routine, m, n, a, a_lead, pivots, failure); });
}
template <class T>
Status getrs(Routine routine, const void *handle, Operation op, int n, int columns, const MATRIX(a), const int *pivots,
             MATRIX(b), int *failure) {
  return in_stream(handle, [=] { fortran(routine, for_blas(op), n, columns, a, a_lead, pivots, b, b_lead, failure); });
}

template <class T>
Status geqrf(Routine routine, const void *handle, int m, int n, MATRIX(a), T *scales, UNUSED_WORKSPACE, int *failure) {
  return in_stream(handle, [=] {
    Work<T> work(n);
    fortran(routine, m, n, a, a_lead, scales, work.data(), work.length(), failure);
  });
}
template <class T>
Status orgqr(Routine routine, const void *handle, int m, int n, int k, MATRIX(a), const T *scales, UNUSED_WORKSPACE,
             int *failure) {
  return in_stream(handle, [=] {
    Work<T> work(n);
    fortran(routine, m, n, k, a, a_lead, scales, work.data(), work.length(), failure);
  });
}
template <class T>
Status ormqr(Routine routine, const void *handle, CU(blasSideMode_t) side, Operation op, int m, int n, int k,
             const MATRIX(a), const T *scales, MATRIX(c), UNUSED_WORKSPACE, int *failure) {
  return in_stream(handle, [=] {
    Work<T> work(m + n);
    fortran(routine, for_blas(side), for_blas(op), m, n, k, a, a_lead, scales, c, c_lead, work.data(), work.length(),
            failure);
  });
}

// All methods for eigenvalues and singular values are LAPACK's QR iteration. The complex forms take real workspace too.
template <class T, class Real>
Status eigenvalues(Routine routine, const void *handle, Job job, Half half, int n, MATRIX(a), Real *values,
                   UNUSED_WORKSPACE, int *failures, const void * = nullptr, int count = 1) {
  return in_stream(handle, [=] {
    Work<T> work(n);
    for (size_t i = 0; i < size_t(count); ++i) {
      const auto solve = [&](auto... more) {
        fortran(routine, letter_of(job), for_blas(half), n, a + i * n * a_lead, a_lead, values + i * n, work.data(),
                work.length(), more..., failures + i);
      };
      if constexpr (std::is_class_v<T>)
        solve(Work<Real>(n).data());
      else
        solve();
    }
  });
}

template <class T, class Real>
Status gesvd(Routine routine, const void *handle, char left, char right, int m, int n, MATRIX(a), Real *values,
             MATRIX(u), MATRIX(v), UNUSED_WORKSPACE, Real *, int *failure) {
  return in_stream(handle, [=] {
    Work<T> work(m + n);
    const auto solve = [&](auto... more) {
      fortran(routine, left, right, m, n, a, a_lead, values, u, u_lead, v, v_lead, work.data(), work.length(), more...,
              failure);
    };
    if constexpr (std::is_class_v<T>)
      solve(Work<Real>(m + n).data());
    else
      solve();
  });
}

// The size of the workspace comes before the settings and the count, where there are such.
template <class... Arguments>
Status size_of_work(Arguments... arguments) {
  const auto fill = [](auto given) {
    if constexpr (std::is_same_v<decltype(given), int *>) *given = 16;
  };
  return (fill(arguments), ...), Done();
}

}  // namespace

#define BY(T, t, function, name, routine) \
  DECLARE_FORTRAN(t##routine)             \
  ADAPT(solverDn##T##name, [](auto... given) { return function(FORTRAN(t##routine), given...); })
#define WITH_WORK(T, t, function, name, routine) \
  BY(T, t, function, name, routine) ADAPT(solverDn##T##name##_bufferSize, size_of_work)
#define SETTINGS(Kind, kind)                        \
  ADAPT(solverDnCreate##Kind##Info, create<char>)   \
  ADAPT(solverDnDestroy##Kind##Info, destroy<char>) \
  ADAPT(solverDnX##kind##SetTolerance, nothing) ADAPT(solverDnX##kind##SetMaxSweeps, nothing)

// clang-format off
ADAPT_HANDLE(solverDn) SETTINGS(Syevj, syevj) SETTINGS(Gesvdj, gesvdj)
EACH_TYPE(WITH_WORK, on_half, potrf, potrf) EACH_TYPE(WITH_WORK, on_half, potri, potri) EACH_TYPE(BY, potrs, potrs, potrs)
EACH_TYPE(BY, potrf_batched, potrfBatched, potrf)
EACH_TYPE(WITH_WORK, getrf, getrf, getrf) EACH_TYPE(BY, getrs, getrs, getrs) EACH_TYPE(WITH_WORK, geqrf, geqrf, geqrf)
EACH_REAL(WITH_WORK, orgqr, orgqr, orgqr) EACH_COMPLEX(WITH_WORK, orgqr, ungqr, ungqr)
EACH_REAL(WITH_WORK, ormqr, ormqr, ormqr) EACH_COMPLEX(WITH_WORK, ormqr, unmqr, unmqr)
EACH_REAL(WITH_WORK, eigenvalues, syevd, syev) EACH_COMPLEX(WITH_WORK, eigenvalues, heevd, heev)
EACH_REAL(WITH_WORK, eigenvalues, syevj, syev) EACH_COMPLEX(WITH_WORK, eigenvalues, heevj, heev)
EACH_REAL(WITH_WORK, eigenvalues, syevjBatched, syev) EACH_COMPLEX(WITH_WORK, eigenvalues, heevjBatched, heev)
EACH_TYPE(WITH_WORK, gesvd, gesvd, gesvd)
// clang-format on

}  // namespace xlate::emu::stand_ins
