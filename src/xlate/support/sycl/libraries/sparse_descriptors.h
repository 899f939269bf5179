// cuSPARSE's handles, options and descriptors. The numbers are cuSPARSE's.
#ifndef XLATE_SYCL_LIBRARIES_SPARSE_DESCRIPTORS_H
#define XLATE_SYCL_LIBRARIES_SPARSE_DESCRIPTORS_H

#include "typed.h"

namespace xlate::sparse {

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
  status_zero_pivot,
  status_not_supported,
  status_insufficient_resources
};
enum operation_t { operation_non_transpose, operation_transpose, operation_conjugate_transpose };
enum index_type_t { index_32i = 2, index_64i };
enum index_base_t { index_base_zero, index_base_one };
enum order_t { order_col = 1, order_row };
enum fill_mode_t { fill_mode_lower, fill_mode_upper };
enum diag_type_t { diag_type_non_unit, diag_type_unit };
enum sp_mat_attribute_t { spmat_fill_mode, spmat_diag_type };
enum matrix_type_t { matrix_type_general };
enum action_t { action_symbolic, action_numeric };
enum format_t { format_csr = 1, format_csc, format_coo };
// Which algorithm cuSPARSE is to use.
enum algorithm_t { any_algorithm };
using blas::handle_t, blas::pointer_mode_t, blas::pointer_mode_device, blas::pointer_mode_host;

struct indices {
  void *data;
  index_type_t type;
  int base;

  int64_t operator[](int64_t i) const {
    return (type == index_64i ? static_cast<int64_t *>(data)[i] : static_cast<int *>(data)[i]) - base;
  }
  void set(int64_t i, int64_t value) const {
    if (type == index_64i)
      static_cast<int64_t *>(data)[i] = value + base;
    else
      static_cast<int *>(data)[i] = int(value + base);
  }
  indices from(int64_t i) const { return {static_cast<char *>(data) + i * (type == index_64i ? 8 : 4), type, base}; }
  // The number of the first `count` that are below `value`, if they are sorted.
  int64_t below(int64_t count, int64_t value) const {
    int64_t low = 0;
    while (low < count)
      if (const int64_t middle = (low + count) / 2; (*this)[middle] < value)
        low = middle + 1;
      else
        count = middle;
    return low;
  }
};

// A batch of matrices. `outer` has where each line starts, or for coordinates each entry's row.
struct matrix {
  format_t format;
  int64_t rows, columns, entries;
  indices outer, inner;
  void *values;
  data_type type;
  int64_t outer_stride = 0, entry_stride = 0;
  int count = 1;
  fill_mode_t half = fill_mode_lower;
  diag_type_t diagonal = diag_type_non_unit;

  int64_t lines() const { return format == format_csc ? columns : rows; }
  matrix at(int index) const {
    matrix one = *this;
    one.outer = outer.from(index * outer_stride), one.inner = inner.from(index * entry_stride);
    return one.values = static_cast<char *>(values) + index * entry_stride * xlate::detail::size_of(type), one;
  }
  // An entry's row and column.
  std::pair<int64_t, int64_t> place(int64_t entry) const {
    const int64_t line = format == format_coo ? outer[entry] : outer.below(lines() + 1, entry + 1) - 1;
    return format == format_csc ? std::pair(inner[entry], line) : std::pair(line, inner[entry]);
  }
};

struct vector {
  int64_t entries;
  indices places;
  void *values;
  data_type type;
};

// What the steps of a solve or a product share, and the descriptor of the old interface. None has to hold anything.
struct steps {};

using sp_mat_descr_t = matrix *;
using sp_vec_descr_t = vector *;
using dense_descr_t = xlate::detail::dense *;
using steps_t = steps *;

inline status_t create(handle_t *handle) { return status_t(blas::create(handle)); }
inline status_t set_stream(handle_t handle, stream_t stream) { return status_t(blas::set_stream(handle, stream)); }
inline status_t get_stream(handle_t handle, stream_t *stream) { return status_t(blas::get_stream(handle, stream)); }
inline status_t set_pointer_mode(handle_t handle, pointer_mode_t mode) {
  return status_t(blas::set_pointer_mode(handle, mode));
}
inline const char *get_error_string(status_t status) { return status ? "invalid value" : "success"; }
inline const char *get_error_name(status_t status) {
  return status ? "CUSPARSE_STATUS_INVALID_VALUE" : "CUSPARSE_STATUS_SUCCESS";
}

template <class Object>
status_t destroy(Object *made) {
  return delete made, status_success;
}
template <class... Arguments>
status_t nothing(Arguments...) {
  return status_success;
}
// The last argument receives the size of a workspace, which is not used.
template <class... Arguments>
status_t buffer_size(Arguments... arguments) {
  return *std::get<sizeof...(arguments) - 1>(std::tie(arguments...)) = 1, status_success;
}

#define XLATE_SPARSE_PARTS const void *outer, const void *inner, const void *values

template <format_t Format>
status_t create_compressed(sp_mat_descr_t *made, int64_t rows, int64_t columns, int64_t entries, XLATE_SPARSE_PARTS,
                           index_type_t outer_type, index_type_t inner_type, index_base_t base, data_type type) {
  *made = new matrix{Format,
                     rows,
                     columns,
                     entries,
                     {const_cast<void *>(outer), outer_type, base},
                     {const_cast<void *>(inner), inner_type, base},
                     const_cast<void *>(values),
                     type};
  return status_success;
}
inline status_t create_coo(sp_mat_descr_t *made, int64_t rows, int64_t columns, int64_t entries, XLATE_SPARSE_PARTS,
                           index_type_t index_type, index_base_t base, data_type type) {
  return create_compressed<format_coo>(made, rows, columns, entries, outer, inner, values, index_type, index_type, base,
                                       type);
}
inline status_t create_sp_vec(sp_vec_descr_t *made, int64_t, int64_t entries, const void *places, const void *values,
                              index_type_t index_type, index_base_t base, data_type type) {
  return *made = new vector{entries, {const_cast<void *>(places), index_type, base}, const_cast<void *>(values), type},
         status_success;
}
inline status_t create_dn_mat(dense_descr_t *made, int64_t rows, int64_t columns, int64_t lead, const void *values,
                              data_type type, order_t order) {
  return *made = new xlate::detail::dense{const_cast<void *>(values), type, rows, columns, lead, order == order_row},
         status_success;
}
inline status_t create_dn_vec(dense_descr_t *made, int64_t size, const void *values, data_type type) {
  return create_dn_mat(made, size, 1, size, values, type, order_col);
}
inline status_t create_steps(steps_t *made) { return *made = new steps, status_success; }

template <class Object>
status_t set_values(Object *to, void *values) {
  return to->values = values, status_success;
}
template <class Object>
status_t get_values(Object *from, void **values) {
  return *values = from->values, status_success;
}
inline status_t set_pointers(sp_mat_descr_t to, void *outer, void *inner, void *values) {
  return to->outer.data = outer, to->inner.data = inner, set_values(to, values);
}
inline status_t sp_mat_get_size(sp_mat_descr_t from, int64_t *rows, int64_t *columns, int64_t *entries) {
  return *rows = from->rows, *columns = from->columns, *entries = from->entries, status_success;
}
inline status_t csr_set_strided_batch(sp_mat_descr_t to, int count, int64_t outer_stride, int64_t entry_stride) {
  return to->count = count, to->outer_stride = outer_stride, to->entry_stride = entry_stride, status_success;
}
inline status_t coo_set_strided_batch(sp_mat_descr_t to, int count, int64_t stride) {
  return csr_set_strided_batch(to, count, stride, stride);
}
inline status_t dn_mat_set_strided_batch(dense_descr_t to, int count, int64_t stride) {
  return to->count = count, to->stride = stride, status_success;
}
inline status_t sp_mat_set_attribute(sp_mat_descr_t to, sp_mat_attribute_t which, const void *value, size_t) {
  return std::memcpy(which == spmat_fill_mode ? static_cast<void *>(&to->half) : &to->diagonal, value, sizeof(int)),
         status_success;
}

}  // namespace xlate::sparse

#endif  // XLATE_SYCL_LIBRARIES_SPARSE_DESCRIPTORS_H
