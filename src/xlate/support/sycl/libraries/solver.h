// cuSOLVER's dense routines, on oneMKL's LAPACK. That gets its workspace here, so they ask for one element.
#ifndef XLATE_SYCL_LIBRARIES_SOLVER_H
#define XLATE_SYCL_LIBRARIES_SOLVER_H

#include <oneapi/mkl/lapack.hpp>

#include "blas.h"

namespace xlate::solver {

enum status_t {
  status_success,
  status_not_initialized,
  status_alloc_failed,
  status_invalid_value,
  status_arch_mismatch,
  status_mapping_error,
  status_execution_failed,
  status_internal_error,
  status_matrix_type_not_supported,
  status_not_supported
};
enum eig_mode_t { eig_mode_novector, eig_mode_vector };
using blas::handle_t;
// Jacobi's method is replaced by one that needs no settings.
struct settings {};
using settings_t = settings *;

inline status_t create(handle_t *handle) { return status_t(blas::create(handle)); }
inline status_t destroy(handle_t handle) { return status_t(blas::destroy(handle)); }
inline status_t set_stream(handle_t handle, stream_t stream) { return status_t(blas::set_stream(handle, stream)); }
inline status_t get_stream(handle_t handle, stream_t *stream) { return status_t(blas::get_stream(handle, stream)); }
inline status_t create_settings(settings_t *made) { return *made = new settings, status_success; }
inline status_t destroy_settings(settings_t made) { return delete made, status_success; }
inline status_t set_limit(settings_t, double) { return status_success; }

// The only `int *` among the arguments receives the size.
template <class... Arguments>
status_t buffer_size(Arguments... arguments) {
  const auto fill = [](auto given) {
    if constexpr (std::is_same_v<decltype(given), int *>) *given = 1;
  };
  return (fill(arguments), ...), status_success;
}

namespace detail {

namespace lapack = oneapi::mkl::lapack;
using blas::detail::native, blas::detail::native_t;

// `size` and `routine` get the queue, and `routine` the workspace too. `failure` is LAPACK's `info`, on the device.
template <class T, class Size, class Routine>
status_t run(handle_t handle, int *failure, Size size, Routine routine) {
  int info = 0;
  const blas::status_t status = blas::detail::call(handle, [&](sycl::queue &queue) {
    const int64_t count = size(queue);
    const xlate::detail::scratch<native_t<T>> workspace(count + 1);
    try {
      routine(queue, workspace.get(), count).wait_and_throw();
    } catch (const lapack::computation_error &problem) {
      info = int(problem.info());
    }
  });
  if (status) return handle ? status_invalid_value : status_not_initialized;
  if (failure) xlate::detail::write(failure, info, handle->stream);
  return status_success;
}

template <class To, class From>
void convert(To *to, const From *from, int count, stream_t stream) {
  xlate::detail::for_indices(count, stream, [=](size_t i) { to[i] = To(from[i]); });
}

inline oneapi::mkl::job job_of(eig_mode_t mode) { return mode ? oneapi::mkl::job::vec : oneapi::mkl::job::novec; }
inline oneapi::mkl::jobsvd job_of(signed char letter) {
  using oneapi::mkl::jobsvd;
  return letter == 'A'   ? jobsvd::vectors
         : letter == 'S' ? jobsvd::somevec
         : letter == 'O' ? jobsvd::vectorsina
                         : jobsvd::novec;
}

}  // namespace detail

// `shape` are the arguments of the routine's question for its workspace, and `all` its own.
#define XLATE_LISTED(...) __VA_ARGS__
#define XLATE_LAPACK(name, shape, all)                                                                                 \
  detail::run<T>(                                                                                                      \
      h, failure,                                                                                                      \
      [&](sycl::queue &queue) {                                                                                        \
        return detail::lapack::name##_scratchpad_size<detail::native_t<T>>(queue, XLATE_LISTED shape);                 \
      },                                                                                                               \
      [&](sycl::queue &queue, auto... workspace) {                                                                     \
        return [&](auto... given) { return detail::lapack::name(queue, detail::native(given)..., workspace...); } all; \
      })
#define XLATE_UNUSED_WORKSPACE T *, int

#define XLATE_ON_HALF(name)                                                                               \
  template <class T>                                                                                      \
  status_t name(handle_t h, blas::fill_mode_t half, int n, XLATE_MATRIX_OF(T, a), XLATE_UNUSED_WORKSPACE, \
                int *failure) {                                                                           \
    return XLATE_LAPACK(name, (detail::native(half), n, a_lead), (half, n, a, a_lead));                   \
  }
XLATE_ON_HALF(potrf)
XLATE_ON_HALF(potri)

template <class T>
status_t potrs(handle_t h, blas::fill_mode_t half, int n, int columns, XLATE_MATRIX_OF(const T, a),
               XLATE_MATRIX_OF(T, b), int *failure) {
  return XLATE_LAPACK(potrs, (detail::native(half), n, columns, a_lead, b_lead),
                      (half, n, columns, const_cast<T *>(a), a_lead, b, b_lead));
}

template <class T>
status_t getrf(handle_t h, int m, int n, XLATE_MATRIX_OF(T, a), T *, int *pivots, int *failure) {
  if (!pivots) xlate::detail::stop("the port's cuSOLVER has no factorisation without pivots");
  const xlate::detail::scratch<int64_t> wide(std::min(m, n));
  const status_t status = XLATE_LAPACK(getrf, (m, n, a_lead), (m, n, a, a_lead, wide.get()));
  return detail::convert(pivots, wide.get(), std::min(m, n), h->stream), status;
}
template <class T>
status_t getrs(handle_t h, blas::operation_t op, int n, int columns, XLATE_MATRIX_OF(const T, a), const int *pivots,
               XLATE_MATRIX_OF(T, b), int *failure) {
  const xlate::detail::scratch<int64_t> wide(n);
  detail::convert(wide.get(), pivots, n, h->stream), stream_synchronize(h->stream);
  return XLATE_LAPACK(getrs, (detail::native(op), n, columns, a_lead, b_lead),
                      (op, n, columns, const_cast<T *>(a), a_lead, wide.get(), b, b_lead));
}

template <class T>
status_t geqrf(handle_t h, int m, int n, XLATE_MATRIX_OF(T, a), T *scales, XLATE_UNUSED_WORKSPACE, int *failure) {
  return XLATE_LAPACK(geqrf, (m, n, a_lead), (m, n, a, a_lead, scales));
}

// Each has a name for reals and one for complex numbers.
#define XLATE_ORTHOGONAL(making, applying, eigenvalues)                                                            \
  template <class T>                                                                                               \
  status_t making(handle_t h, int m, int n, int k, XLATE_MATRIX_OF(T, a), const T *scales, XLATE_UNUSED_WORKSPACE, \
                  int *failure) {                                                                                  \
    return XLATE_LAPACK(making, (m, n, k, a_lead), (m, n, k, a, a_lead, const_cast<T *>(scales)));                 \
  }                                                                                                                \
  template <class T>                                                                                               \
  status_t applying(handle_t h, blas::side_mode_t side, blas::operation_t op, int m, int n, int k,                 \
                    XLATE_MATRIX_OF(const T, a), const T *scales, XLATE_MATRIX_OF(T, c), XLATE_UNUSED_WORKSPACE,   \
                    int *failure) {                                                                                \
    return XLATE_LAPACK(applying, (detail::native(side), detail::native(op), m, n, k, a_lead, c_lead),             \
                        (side, op, m, n, k, const_cast<T *>(a), a_lead, const_cast<T *>(scales), c, c_lead));      \
  }                                                                                                                \
  template <class T, class Real>                                                                                   \
  status_t eigenvalues(handle_t h, eig_mode_t mode, blas::fill_mode_t half, int n, XLATE_MATRIX_OF(T, all),        \
                       Real *values, XLATE_UNUSED_WORKSPACE, int *failure, settings_t = nullptr, int count = 1) {  \
    status_t status = status_success;                                                                              \
    for (; count > 0 && !status; --count, all += size_t(n) * all_lead, values += n, failure += failure != nullptr) \
      status = XLATE_LAPACK(eigenvalues, (detail::job_of(mode), detail::native(half), n, all_lead),                \
                            (detail::job_of(mode), half, n, all, all_lead, values));                               \
    return status;                                                                                                 \
  }
XLATE_ORTHOGONAL(orgqr, ormqr, syevd)
XLATE_ORTHOGONAL(ungqr, unmqr, heevd)

template <class T, class Real>
status_t gesvd(handle_t h, signed char left, signed char right, int m, int n, XLATE_MATRIX_OF(T, a), Real *values,
               XLATE_MATRIX_OF(T, u), XLATE_MATRIX_OF(T, v), XLATE_UNUSED_WORKSPACE, const void *, int *failure) {
  return XLATE_LAPACK(gesvd, (detail::job_of(left), detail::job_of(right), m, n, a_lead, u_lead, v_lead),
                      (detail::job_of(left), detail::job_of(right), m, n, a, a_lead, values, u, u_lead, v, v_lead));
}

}  // namespace xlate::solver

#endif  // XLATE_SYCL_LIBRARIES_SOLVER_H
