// cuBLAS's matrix products: single, in batches, and with types that are named at run time.
#ifndef XLATE_SYCL_LIBRARIES_GEMM_H
#define XLATE_SYCL_LIBRARIES_GEMM_H

#include "blas.h"

#define XLATE_GEMM_SHAPE handle_t h, operation_t a_op, operation_t b_op, int m, int n, int k

namespace xlate::blas {
namespace detail {

// cuBLAS prints which argument is wrong, by its number in the reference BLAS.
template <class T>
bool complains(operation_t a_op, operation_t b_op, int m, int n, int k, int a_lead, int b_lead, int c_lead) {
  const int wrong = m < 0                                ? 3
                    : n < 0                              ? 4
                    : k < 0                              ? 5
                    : a_lead < std::max(1, a_op ? k : m) ? 8
                    : b_lead < std::max(1, b_op ? n : k) ? 10
                    : c_lead < std::max(1, m)            ? 13
                                                         : 0;
  const char letter = std::is_class_v<T> ? (sizeof(T) == 2   ? 'H'
                                            : sizeof(T) == 8 ? 'C'
                                                             : 'Z')
                      : sizeof(T) == 4   ? 'S'
                                         : 'D';
  if (wrong) std::printf(" ** On entry to %cGEMM  parameter number %d had an illegal value\n", letter, wrong);
  return wrong;
}

// Calls `product` with a value of the inputs' type, of the output's and of the factors'.
template <class Product>
status_t with_types(data_type a, data_type b, data_type c, Product product) {
  if (a == b && a == c) {
    if (a == real_32f) return product(float(), float(), float());
    if (a == real_64f) return product(double(), double(), double());
    if (a == real_16f) return product(sycl::half(), sycl::half(), sycl::half());
    if (a == real_16bf) return product(bfloat16(), bfloat16(), float());
    if (a == complex_32f) return product(std::complex<float>(), std::complex<float>(), std::complex<float>());
    if (a == complex_64f) return product(std::complex<double>(), std::complex<double>(), std::complex<double>());
  }
  if (a == b && a == real_16f && c == real_32f) return product(sycl::half(), float(), float());
  if (a == b && a == real_16bf && c == real_32f) return product(bfloat16(), float(), float());
  if (a == b && a == real_8i && c == real_32f) return product(int8_t(), float(), float());
  if (a == b && a == real_8i && c == real_32i) return product(int8_t(), int32_t(), float());
  return status_not_supported;
}

// The factors have the type that the product is computed in, which is a compute_type_t or a data_type.
template <class Factor>
Factor factor(handle_t h, const void *given, int computed_in) {
  if constexpr (sizeof(Factor) <= sizeof(float)) {
    if (computed_in == compute_16f || computed_in == real_16f)
      return Factor(scalar(h, static_cast<const sycl::half *>(given)));
    if (computed_in == compute_32i || computed_in == real_32i)
      return Factor(scalar(h, static_cast<const int *>(given)));
    return Factor(scalar(h, static_cast<const float *>(given)));
  } else {
    return scalar(h, static_cast<const Factor *>(given));
  }
}

// oneMKL reads the sizes of a group while the products run.
template <class In, class Out, class Factor>
status_t grouped(XLATE_GEMM_SHAPE, Factor alpha, const void *a, int a_lead, const void *b, int b_lead, Factor beta,
                 const void *c, int c_lead, int count) {
  return call(h, [&](sycl::queue &queue) {
    const mkl::transpose first = native(a_op), second = native(b_op);
    mkl::blas::column_major::gemm_batch(queue, &first, &second, &m, &n, &k, &alpha, (const In **)a, &a_lead,
                                        (const In **)b, &b_lead, &beta, (Out **)c, &c_lead, 1, &count)
        .wait();
  });
}

}  // namespace detail

template <class T>
status_t gemm(XLATE_GEMM_SHAPE, const T *alpha, XLATE_MATRIX_OF(const T, a), XLATE_MATRIX_OF(const T, b), const T *beta,
              XLATE_MATRIX_OF(T, c)) {
  if (detail::complains<T>(a_op, b_op, m, n, k, a_lead, b_lead, c_lead)) return status_invalid_value;
  return detail::call(h, XLATE_MKL(gemm), a_op, b_op, m, n, k, detail::scalar(h, alpha), a, a_lead, b, b_lead,
                      detail::scalar(h, beta), c, c_lead);
}

template <class T>
status_t gemm_strided_batched(XLATE_GEMM_SHAPE, const T *alpha, XLATE_MATRIX_OF(const T, a), int64_t a_stride,
                              XLATE_MATRIX_OF(const T, b), int64_t b_stride, const T *beta, XLATE_MATRIX_OF(T, c),
                              int64_t c_stride, int count) {
  return detail::call(h, XLATE_MKL(gemm_batch), a_op, b_op, m, n, k, detail::scalar(h, alpha), a, a_lead, a_stride, b,
                      b_lead, b_stride, detail::scalar(h, beta), c, c_lead, c_stride, count);
}

template <class T>
status_t gemm_batched(XLATE_GEMM_SHAPE, const T *alpha, XLATE_MATRIX_OF(const T *const, a),
                      XLATE_MATRIX_OF(const T *const, b), const T *beta, XLATE_MATRIX_OF(T *const, c), int count) {
  using Native = detail::native_t<T>;
  return detail::grouped<Native, Native, Native>(h, a_op, b_op, m, n, k, detail::native(detail::scalar(h, alpha)), a,
                                                 a_lead, b, b_lead, detail::native(detail::scalar(h, beta)), c, c_lead,
                                                 count);
}

#define XLATE_TYPED(Pointer, a) Pointer a, data_type a##_type, int a##_lead
#define XLATE_FACTOR(name) detail::factor<decltype(scale)>(h, name, computed_in)

template <class = void>
status_t gemm_ex(XLATE_GEMM_SHAPE, const void *alpha, XLATE_TYPED(const void *, a), XLATE_TYPED(const void *, b),
                 const void *beta, XLATE_TYPED(void *, c), int computed_in = compute_32f, gemm_algo_t = gemm_default) {
  return detail::with_types(a_type, b_type, c_type, [&](auto in, auto out, auto scale) {
    using In = const decltype(in) *;
    return detail::call(h, XLATE_MKL(gemm), a_op, b_op, m, n, k, XLATE_FACTOR(alpha), In(a), a_lead, In(b), b_lead,
                        XLATE_FACTOR(beta), (decltype(out) *)c, c_lead);
  });
}

template <class = void>
status_t gemm_strided_batched_ex(XLATE_GEMM_SHAPE, const void *alpha, XLATE_TYPED(const void *, a), int64_t a_stride,
                                 XLATE_TYPED(const void *, b), int64_t b_stride, const void *beta,
                                 XLATE_TYPED(void *, c), int64_t c_stride, int count, int computed_in, gemm_algo_t) {
  return detail::with_types(a_type, b_type, c_type, [&](auto in, auto out, auto scale) {
    using In = const decltype(in) *;
    return detail::call(h, XLATE_MKL(gemm_batch), a_op, b_op, m, n, k, XLATE_FACTOR(alpha), In(a), a_lead, a_stride,
                        In(b), b_lead, b_stride, XLATE_FACTOR(beta), (decltype(out) *)c, c_lead, c_stride, count);
  });
}

template <class = void>
status_t gemm_batched_ex(XLATE_GEMM_SHAPE, const void *alpha, XLATE_TYPED(const void *const *, a),
                         XLATE_TYPED(const void *const *, b), const void *beta, XLATE_TYPED(void *const *, c),
                         int count, int computed_in, gemm_algo_t) {
  return detail::with_types(a_type, b_type, c_type, [&](auto in, auto out, auto scale) {
    return detail::grouped<decltype(in), decltype(out)>(h, a_op, b_op, m, n, k, XLATE_FACTOR(alpha), a, a_lead, b,
                                                        b_lead, XLATE_FACTOR(beta), c, c_lead, count);
  });
}

}  // namespace xlate::blas

#endif  // XLATE_SYCL_LIBRARIES_GEMM_H
