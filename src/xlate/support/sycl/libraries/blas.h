// cuBLAS's routines, on oneMKL. Each is a template, so that only those which a program calls are compiled.
#ifndef XLATE_SYCL_LIBRARIES_BLAS_H
#define XLATE_SYCL_LIBRARIES_BLAS_H

#include "blas_handles.h"

#define XLATE_MKL(name) [](auto &&...given) { return oneapi::mkl::blas::column_major::name(given...); }

namespace xlate::blas {

#define XLATE_VECTOR_OF(T, x) T *x, int x##_step
#define XLATE_MATRIX_OF(T, a) T *a, int a##_lead

template <class T>
status_t axpy(handle_t h, int n, const T *alpha, XLATE_VECTOR_OF(const T, x), XLATE_VECTOR_OF(T, y)) {
  return detail::call(h, XLATE_MKL(axpy), n, detail::scalar(h, alpha), x, x_step, y, y_step);
}
template <class T, class Factor = T>
status_t scal(handle_t h, int n, const Factor *alpha, XLATE_VECTOR_OF(T, x)) {
  return detail::call(h, XLATE_MKL(scal), n, detail::scalar(h, alpha), x, x_step);
}
template <class T>
status_t copy(handle_t h, int n, XLATE_VECTOR_OF(const T, x), XLATE_VECTOR_OF(T, y)) {
  return detail::call(h, XLATE_MKL(copy), n, x, x_step, y, y_step);
}
template <class T>
status_t swap(handle_t h, int n, XLATE_VECTOR_OF(T, x), XLATE_VECTOR_OF(T, y)) {
  return detail::call(h, XLATE_MKL(swap), n, x, x_step, y, y_step);
}
template <class T>
status_t rot(handle_t h, int n, XLATE_VECTOR_OF(T, x), XLATE_VECTOR_OF(T, y), const T *c, const T *s) {
  return detail::call(h, XLATE_MKL(rot), n, x, x_step, y, y_step, detail::scalar(h, c), detail::scalar(h, s));
}

#define XLATE_DOT(name)                                                                                   \
  template <class T>                                                                                      \
  status_t name(handle_t h, int n, XLATE_VECTOR_OF(const T, x), XLATE_VECTOR_OF(const T, y), T *result) { \
    return detail::call_for_result(h, result, XLATE_MKL(name), n, x, x_step, y, y_step);                  \
  }
XLATE_DOT(dot)
XLATE_DOT(dotc)
XLATE_DOT(dotu)

#define XLATE_NORM(name)                                                        \
  template <class T, class Real = T>                                            \
  status_t name(handle_t h, int n, XLATE_VECTOR_OF(const T, x), Real *result) { \
    return detail::call_for_result(h, result, XLATE_MKL(name), n, x, x_step);   \
  }
XLATE_NORM(asum)
XLATE_NORM(nrm2)

#define XLATE_INDEX(name)                                                                                          \
  template <class T>                                                                                               \
  status_t name(handle_t h, int n, XLATE_VECTOR_OF(const T, x), int *result) {                                     \
    const auto from_one = [](auto &&...given) { return XLATE_MKL(name)(given..., oneapi::mkl::index_base::one); }; \
    return detail::call_for_result(h, result, from_one, n, x, x_step);                                             \
  }
XLATE_INDEX(iamax)
XLATE_INDEX(iamin)

template <class T>
status_t gemv(handle_t h, operation_t op, int m, int n, const T *alpha, XLATE_MATRIX_OF(const T, a),
              XLATE_VECTOR_OF(const T, x), const T *beta, XLATE_VECTOR_OF(T, y)) {
  if (m <= 0 || n <= 0) return status_success;
  return detail::call(h, XLATE_MKL(gemv), op, m, n, detail::scalar(h, alpha), a, a_lead, x, x_step,
                      detail::scalar(h, beta), y, y_step);
}
template <class T>
status_t gemv_batched(handle_t h, operation_t op, int m, int n, const T *alpha, XLATE_MATRIX_OF(const T *const, a),
                      XLATE_VECTOR_OF(const T *const, x), const T *beta, XLATE_VECTOR_OF(T *const, y), int count) {
  const size_t length = std::max(count, 0);
  std::vector<T *> on_host(3 * length);
  const void *const arrays[] = {a, x, y};
  for (int i = 0; i < 3; ++i)
    memcpy_async(on_host.data() + i * length, arrays[i], length * sizeof *a, memcpy_default, h->stream);
  stream_synchronize(h->stream);
  status_t status = status_success;
  for (size_t i = 0; i < length && status == status_success; ++i)
    status = gemv<T>(h, op, m, n, alpha, on_host[i], a_lead, on_host[length + i], x_step, beta, on_host[2 * length + i],
                     y_step);
  return status;
}
// The product with a diagonal matrix.
template <class T>
status_t dgmm(handle_t h, side_mode_t side, int m, int n, XLATE_MATRIX_OF(const T, a), XLATE_VECTOR_OF(const T, x),
              XLATE_MATRIX_OF(T, c)) {
  if (m < 0 || n < 0) return status_invalid_value;
  const T *const first = x_step < 0 ? x - int64_t(x_step) * ((side == side_left ? m : n) - 1) : x;
  xlate::detail::for_indices(size_t(m) * n, h->stream, [=](size_t i) {
    const int64_t row = i % m, column = i / m;
    c[column * c_lead + row] = a[column * a_lead + row] * first[(side == side_left ? row : column) * x_step];
  });
  return status_success;
}
template <class T>
status_t symv(handle_t h, fill_mode_t half, int n, const T *alpha, XLATE_MATRIX_OF(const T, a),
              XLATE_VECTOR_OF(const T, x), const T *beta, XLATE_VECTOR_OF(T, y)) {
  return detail::call(h, XLATE_MKL(symv), half, n, detail::scalar(h, alpha), a, a_lead, x, x_step,
                      detail::scalar(h, beta), y, y_step);
}
template <class T>
status_t ger(handle_t h, int m, int n, const T *alpha, XLATE_VECTOR_OF(const T, x), XLATE_VECTOR_OF(const T, y),
             XLATE_MATRIX_OF(T, a)) {
  return detail::call(h, XLATE_MKL(ger), m, n, detail::scalar(h, alpha), x, x_step, y, y_step, a, a_lead);
}
#define XLATE_TRIANGULAR(name)                                                             \
  template <class T>                                                                       \
  status_t name(handle_t h, fill_mode_t half, operation_t op, diag_type_t diagonal, int n, \
                XLATE_MATRIX_OF(const T, a), XLATE_VECTOR_OF(T, x)) {                      \
    return detail::call(h, XLATE_MKL(name), half, op, diagonal, n, a, a_lead, x, x_step);  \
  }
XLATE_TRIANGULAR(trmv)
XLATE_TRIANGULAR(trsv)

template <class T>
status_t symm(handle_t h, side_mode_t side, fill_mode_t half, int m, int n, const T *alpha, XLATE_MATRIX_OF(const T, a),
              XLATE_MATRIX_OF(const T, b), const T *beta, XLATE_MATRIX_OF(T, c)) {
  return detail::call(h, XLATE_MKL(symm), side, half, m, n, detail::scalar(h, alpha), a, a_lead, b, b_lead,
                      detail::scalar(h, beta), c, c_lead);
}
template <class T>
status_t syrk(handle_t h, fill_mode_t half, operation_t op, int n, int k, const T *alpha, XLATE_MATRIX_OF(const T, a),
              const T *beta, XLATE_MATRIX_OF(T, c)) {
  return detail::call(h, XLATE_MKL(syrk), half, op, n, k, detail::scalar(h, alpha), a, a_lead, detail::scalar(h, beta),
                      c, c_lead);
}
template <class T>
status_t trsm(handle_t h, side_mode_t side, fill_mode_t half, operation_t op, diag_type_t diagonal, int m, int n,
              const T *alpha, XLATE_MATRIX_OF(const T, a), XLATE_MATRIX_OF(T, b)) {
  return detail::call(h, XLATE_MKL(trsm), side, half, op, diagonal, m, n, detail::scalar(h, alpha), a, a_lead, b,
                      b_lead);
}
template <class T>
status_t geam(handle_t h, operation_t a_op, operation_t b_op, int m, int n, const T *alpha, XLATE_MATRIX_OF(const T, a),
              const T *beta, XLATE_MATRIX_OF(const T, b), XLATE_MATRIX_OF(T, c)) {
  // A matrix whose factor is 0 may be null.
  if (!b) b = a, b_op = a_op, b_lead = a_lead;
  if (!a) a = b, a_op = b_op, a_lead = b_lead;
  return detail::call(h, XLATE_MKL(omatadd), a_op, b_op, m, n, detail::scalar(h, alpha), a, a_lead,
                      detail::scalar(h, beta), b, b_lead, c, c_lead);
}

// A dot product of 16-bit numbers is summed in 32 bits.
template <class = void>
status_t dot_ex(handle_t h, int n, const void *x, data_type type, int x_step, const void *y, data_type y_type,
                int y_step, void *result, data_type result_type, data_type) {
  const auto run = [=](auto *typed) {
    using T = std::remove_pointer_t<decltype(typed)>;
    return dot<T>(h, n, static_cast<const T *>(x), x_step, static_cast<const T *>(y), y_step, typed);
  };
  if (type == y_type && type == result_type) {
    if (type == real_32f) return run(static_cast<float *>(result));
    if (type == real_64f) return run(static_cast<double *>(result));
    if (type == real_16f) return run(static_cast<sycl::half *>(result));
    if (type == real_16bf) return run(static_cast<bfloat16 *>(result));
  }
  xlate::detail::stop("the port's dot_ex takes real vectors and a result of one type");
}

}  // namespace xlate::blas

#endif  // XLATE_SYCL_LIBRARIES_BLAS_H
