// cuBLASLt's product, as oneMKL's and a kernel for the epilogue. The numbers are cuBLASLt's.
#ifndef XLATE_SYCL_LIBRARIES_MATMUL_H
#define XLATE_SYCL_LIBRARIES_MATMUL_H

#include "gemm.h"
#include "typed.h"

namespace xlate::blas::lt {

enum epilogue_t {
  epilogue_default = 1,
  epilogue_relu,
  epilogue_bias = 4,
  epilogue_relu_bias = 6,
  epilogue_gelu = 32,
  epilogue_gelu_bias = 36,
  epilogue_gelu_aux = 160,
  epilogue_gelu_aux_bias = 164,
  epilogue_dgelu = 192,
  epilogue_bgrada = 256,
  epilogue_bgradb = 512
};
enum order_t { order_col, order_row };
enum pointer_mode_t { pointer_mode_host, pointer_mode_device };
enum matmul_desc_attributes_t {
  matmul_desc_scale_type = 1,
  matmul_desc_pointer_mode,
  matmul_desc_transa,
  matmul_desc_transb,
  matmul_desc_epilogue = 7,
  matmul_desc_bias_pointer,
  matmul_desc_epilogue_aux_pointer = 11,
  matmul_desc_epilogue_aux_ld,
  matmul_desc_bias_data_type = 26
};
enum matrix_layout_attribute_t {
  matrix_layout_type,
  matrix_layout_order,
  matrix_layout_rows,
  matrix_layout_cols,
  matrix_layout_ld,
  matrix_layout_batch_count,
  matrix_layout_strided_batch_offset
};
enum matmul_preference_attributes_t { matmul_pref_max_workspace_bytes = 1 };

struct plan {
  data_type factors;
  operation_t a_op = op_n, b_op = op_n;
  int epilogue = epilogue_default, pointer_mode = pointer_mode_host;
  void *bias = nullptr, *aux = nullptr;
  int64_t aux_lead = 0;
  int bias_type = -1;  // that of the result
};
struct matmul_algo_t {};
struct matmul_heuristic_result_t {
  matmul_algo_t algo;
  size_t workspaceSize;
  status_t state;
  float wavesCount;
};
using blas::handle_t, blas::create, blas::destroy, blas::get_status_name, blas::get_status_string;
using matmul_desc_t = plan *;
using matrix_layout_t = xlate::detail::dense *;
using matmul_preference_t = matmul_algo_t *;

inline status_t matmul_desc_create(matmul_desc_t *made, compute_type_t, data_type factors) {
  return *made = new plan{factors}, status_success;
}
inline status_t matrix_layout_create(matrix_layout_t *made, data_type type, int64_t rows, int64_t columns,
                                     int64_t lead) {
  return *made = new xlate::detail::dense{nullptr, type, rows, columns, lead}, status_success;
}
inline status_t matmul_preference_create(matmul_preference_t *made) {
  return *made = new matmul_algo_t, status_success;
}
inline status_t matmul_desc_destroy(matmul_desc_t made) { return delete made, status_success; }
inline status_t matrix_layout_destroy(matrix_layout_t made) { return delete made, status_success; }
inline status_t matmul_preference_destroy(matmul_preference_t made) { return delete made, status_success; }

template <class T>
status_t assign(T &member, const void *value, size_t bytes) {
  return bytes == sizeof member ? (std::memcpy(&member, value, bytes), status_success) : status_invalid_value;
}
inline status_t matmul_desc_set_attribute(matmul_desc_t to, matmul_desc_attributes_t which, const void *value,
                                          size_t bytes) {
  if (which == matmul_desc_scale_type) return assign(to->factors, value, bytes);
  if (which == matmul_desc_bias_pointer) return assign(to->bias, value, bytes);
  if (which == matmul_desc_bias_data_type) return assign(to->bias_type, value, bytes);
  if (which == matmul_desc_epilogue_aux_pointer) return assign(to->aux, value, bytes);
  if (which == matmul_desc_epilogue_aux_ld) return assign(to->aux_lead, value, bytes);
  if (which == matmul_desc_transa || which == matmul_desc_transb)
    return assign(which == matmul_desc_transa ? to->a_op : to->b_op, value, bytes);
  return assign(which == matmul_desc_epilogue ? to->epilogue : to->pointer_mode, value, bytes);
}
inline status_t matrix_layout_set_attribute(matrix_layout_t to, matrix_layout_attribute_t which, const void *value,
                                            size_t bytes) {
  if (which == matrix_layout_order)
    return to->is_by_rows = *static_cast<const int *>(value) == order_row, status_success;
  if (which == matrix_layout_type) return assign(to->type, value, bytes);
  if (which == matrix_layout_batch_count) return assign(to->count, value, bytes);
  int64_t *const numbers[] = {&to->rows, &to->columns, &to->lead, nullptr, &to->stride};
  return assign(*numbers[which - matrix_layout_rows], value, bytes);
}
inline status_t matmul_preference_set_attribute(matmul_preference_t, matmul_preference_attributes_t, const void *,
                                                size_t) {
  return status_success;
}
inline status_t matmul_algo_get_heuristic(handle_t, matmul_desc_t, matrix_layout_t, matrix_layout_t, matrix_layout_t,
                                          matrix_layout_t, matmul_preference_t, int wanted,
                                          matmul_heuristic_result_t *choices, int *found) {
  return std::fill_n(choices, *found = wanted > 0, matmul_heuristic_result_t()), status_success;
}

// The gradient of a bias: the sum of each row of `factor`.
template <class T, class Real>
void sum_rows(const xlate::detail::dense &factor, T *sums, stream_t stream) {
  xlate::detail::for_indices(factor.rows, stream, [=](size_t row) {
    Real sum = 0;
    for (int64_t i = 0; i < factor.columns; ++i)
      sum += Real(static_cast<const T *>(factor.values)[factor.place(row, i)]);
    sums[row] = T(sum);
  });
}

// The product has been rounded to its type by now, so a 16-bit result is rounded twice.
template <class T>
void finish(const xlate::detail::dense &a, const xlate::detail::dense &b, const xlate::detail::dense &d,
            const plan &how, stream_t stream) {
  using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
  T *const bias = static_cast<T *>(how.bias), *const aux = static_cast<T *>(how.aux);
  if (how.epilogue >= epilogue_bgrada)
    return sum_rows<T, Real>(how.epilogue == epilogue_bgrada ? a : b.transposed_if(true), bias, stream);
  xlate::detail::for_elements(
      d, stream, [=, epilogue = how.epilogue, lead = how.aux_lead](int i, int64_t row, int64_t column) {
        T &element = static_cast<T *>(d.values)[i * d.stride + d.place(row, column)];
        const Real sum = Real(element) + (epilogue & epilogue_bias ? Real(bias[row]) : 0);
        const Real x = epilogue == epilogue_dgelu ? Real(aux[column * lead + row]) : sum;
        const Real scale = Real(0.7978845608028654), cubic = Real(0.044715),
                   step = sycl::tanh(scale * (x + cubic * x * x * x));
        if (epilogue == epilogue_gelu_aux || epilogue == epilogue_gelu_aux_bias) aux[column * lead + row] = T(x);
        if (epilogue == epilogue_dgelu)
          element = T(sum * ((1 + step) / 2 + x / 2 * (1 - step * step) * scale * (1 + 3 * cubic * x * x)));
        else
          element = T(epilogue & epilogue_gelu ? x / 2 * (1 + step) : epilogue & epilogue_relu && x < 0 ? 0 : x);
      });
}

#define XLATE_LAID_OUT(a) const void *a##_values, matrix_layout_t a##_layout

template <class = void>
status_t matmul(handle_t, matmul_desc_t how, const void *alpha, XLATE_LAID_OUT(a), XLATE_LAID_OUT(b), const void *beta,
                XLATE_LAID_OUT(c), XLATE_LAID_OUT(d), const matmul_algo_t *, void *, size_t, stream_t stream) {
  const auto with = [](matrix_layout_t layout, const void *values) {
    xlate::detail::dense made = *layout;
    return made.values = const_cast<void *>(values), made;
  };
  const auto d = with(d_layout, d_values);
  auto a = with(a_layout, a_values).transposed_if(how->a_op), b = with(b_layout, b_values).transposed_if(how->b_op);
  if (a.rows != d.rows || b.columns != d.columns || a.columns != b.rows) return status_invalid_value;
  if (how->a_op == op_c || how->b_op == op_c || (c_values && c_layout->type != d.type))
    xlate::detail::stop("the port's cuBLASLt conjugates nothing, and needs C and D of one type");
  if (c_values && c_values != d_values) xlate::detail::copy_elements(d, with(c_layout, c_values), stream);

  const bool has_other_types =
      (how->bias_type >= 0 && how->bias_type != d.type) || (how->epilogue >= epilogue_bgrada && a.type != d.type);
  if (has_other_types || (how->epilogue >= epilogue_gelu_aux && d.count > 1)) return status_not_supported;

  const auto left = a, right = b;
  // A result by rows is the product of the transposes, by columns.
  if (d.is_by_rows) std::tie(a, b) = std::pair(b.transposed_if(true), a.transposed_if(true));
  context own{stream, blas::pointer_mode_t(how->pointer_mode)};
  const status_t status = gemm_strided_batched_ex(
      &own, a.is_by_rows ? op_t : op_n, b.is_by_rows ? op_t : op_n, a.rows, b.columns, a.columns, alpha, a.values,
      a.type, a.lead, a.stride, b.values, b.type, b.lead, b.stride, beta, d.values, d.type, d.lead,
      d.count > 1 ? d.stride : d.lead * b.columns, d.count, how->factors, gemm_default);
  if (status || how->epilogue == epilogue_default) return status;
  if (d.type == real_32f)
    finish<float>(left, right, d, *how, stream);
  else if (d.type == real_64f)
    finish<double>(left, right, d, *how, stream);
  else if (d.type == real_16f)
    finish<sycl::half>(left, right, d, *how, stream);
  else if (d.type == real_16bf)
    finish<bfloat16>(left, right, d, *how, stream);
  else
    return status_not_supported;
  return status;
}

}  // namespace xlate::blas::lt

#endif  // XLATE_SYCL_LIBRARIES_MATMUL_H
