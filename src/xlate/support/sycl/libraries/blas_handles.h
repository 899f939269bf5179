// cuBLAS's handles, options and copies. The numbers are cuBLAS's.
#ifndef XLATE_SYCL_LIBRARIES_BLAS_HANDLES_H
#define XLATE_SYCL_LIBRARIES_BLAS_HANDLES_H

#include <complex>
#include <oneapi/mkl/blas.hpp>

#include "../bfloat16.h"
#include "../complex.h"
#include "calls.h"
#include "data_types.h"

#define XLATE_BLAS_STATUSES(X)                                              \
  X(success, SUCCESS, 0, "success")                                         \
  X(not_initialized, NOT_INITIALIZED, 1, "the library was not initialized") \
  X(alloc_failed, ALLOC_FAILED, 3, "an allocation failed")                  \
  X(invalid_value, INVALID_VALUE, 7, "an argument has an invalid value")    \
  X(arch_mismatch, ARCH_MISMATCH, 8, "the device lacks a feature")          \
  X(mapping_error, MAPPING_ERROR, 11, "a copy failed")                      \
  X(execution_failed, EXECUTION_FAILED, 13, "a kernel failed")              \
  X(internal_error, INTERNAL_ERROR, 14, "the library failed")               \
  X(not_supported, NOT_SUPPORTED, 15, "the operation is not supported")     \
  X(license_error, LICENSE_ERROR, 16, "the licence is not valid")

namespace xlate::blas {

#define XLATE_BLAS_STATUS(name, NAME, value, text) status_##name = value,
enum status_t { XLATE_BLAS_STATUSES(XLATE_BLAS_STATUS) };
enum operation_t { op_n, op_t, op_c };
enum fill_mode_t { fill_mode_lower, fill_mode_upper };
enum side_mode_t { side_left, side_right };
enum diag_type_t { diag_non_unit, diag_unit };
enum pointer_mode_t { pointer_mode_host, pointer_mode_device };
enum math_t { default_math, tensor_op_math, pedantic_math, tf32_tensor_op_math };
enum gemm_algo_t { gemm_default = -1, gemm_default_tensor_op = 99 };
enum compute_type_t {
  compute_16f = 64,
  compute_32f = 68,
  compute_32f_pedantic,
  compute_64f,
  compute_32i = 72,
  compute_32f_fast_16f = 74,
  compute_32f_fast_16bf,
  compute_32f_fast_tf32 = 77
};

struct context {
  stream_t stream = default_stream;
  pointer_mode_t pointers = pointer_mode_host;
};
using handle_t = context *;

inline status_t create(handle_t *handle) { return *handle = new context, status_success; }
inline status_t destroy(handle_t handle) { return delete handle, status_success; }
inline status_t set_stream(handle_t handle, stream_t stream) { return handle->stream = stream, status_success; }
inline status_t get_stream(handle_t handle, stream_t *stream) { return *stream = handle->stream, status_success; }
inline status_t set_pointer_mode(handle_t handle, pointer_mode_t mode) {
  return handle->pointers = mode, status_success;
}
inline status_t get_pointer_mode(handle_t handle, pointer_mode_t *mode) {
  return *mode = handle->pointers, status_success;
}
// A mode only allows less precision, so it can be ignored.
inline status_t set_math_mode(handle_t, math_t) { return status_success; }

#define XLATE_BLAS_TEXT(name, NAME, value, text) \
  if (status == value) return text;
inline const char *get_status_string(status_t status) {
  XLATE_BLAS_STATUSES(XLATE_BLAS_TEXT)
  return "unknown status";
}
#define XLATE_BLAS_NAME(name, NAME, value, text) XLATE_BLAS_TEXT(, , value, "CUBLAS_STATUS_" #NAME)
inline const char *get_status_name(status_t status) {
  XLATE_BLAS_STATUSES(XLATE_BLAS_NAME)
  return get_status_string(status);
}

inline status_t copy_matrix_async(int rows, int columns, size_t size, const void *from, int from_lead, void *to,
                                  int to_lead, stream_t stream) {
  if (rows < 0 || columns < 0 || from_lead <= 0 || to_lead <= 0) return status_invalid_value;
  const error failure =
      memcpy_2d_async(to, to_lead * size, from, from_lead * size, rows * size, columns, memcpy_default, stream);
  return failure ? status_mapping_error : status_success;
}
inline status_t copy_matrix(int rows, int columns, size_t size, const void *from, int from_lead, void *to,
                            int to_lead) {
  const status_t status = copy_matrix_async(rows, columns, size, from, from_lead, to, to_lead, default_stream);
  return stream_synchronize(default_stream), status;
}
inline status_t copy_vector_async(int count, size_t size, const void *from, int from_step, void *to, int to_step,
                                  stream_t stream) {
  return copy_matrix_async(1, count, size, from, from_step, to, to_step, stream);
}
inline status_t copy_vector(int count, size_t size, const void *from, int from_step, void *to, int to_step) {
  return copy_matrix(1, count, size, from, from_step, to, to_step);
}

namespace detail {

namespace mkl = oneapi::mkl;

// An argument as oneMKL takes it.
template <class T>
T native(T same) {
  return same;
}
inline int64_t native(int number) { return number; }
inline mkl::transpose native(operation_t op) {
  return op == op_n ? mkl::transpose::nontrans : op == op_t ? mkl::transpose::trans : mkl::transpose::conjtrans;
}
inline mkl::uplo native(fill_mode_t mode) { return mode == fill_mode_lower ? mkl::uplo::lower : mkl::uplo::upper; }
inline mkl::side native(side_mode_t mode) { return mode == side_left ? mkl::side::left : mkl::side::right; }
inline mkl::diag native(diag_type_t type) { return type == diag_unit ? mkl::diag::unit : mkl::diag::nonunit; }
#define XLATE_NATIVE_COMPLEX(Pair, T)                                                        \
  inline std::complex<T> native(Pair z) { return {z.x, z.y}; }                               \
  inline std::complex<T> *native(Pair *z) { return reinterpret_cast<std::complex<T> *>(z); } \
  inline const std::complex<T> *native(const Pair *z) { return reinterpret_cast<const std::complex<T> *>(z); }
XLATE_NATIVE_COMPLEX(::float2, float)
XLATE_NATIVE_COMPLEX(::double2, double)

template <class T>
using native_t = std::remove_pointer_t<decltype(native(std::declval<T *>()))>;

template <class T>
T scalar(handle_t handle, const T *given) {
  return handle && handle->pointers == pointer_mode_device ? xlate::detail::read(given, handle->stream) : *given;
}

// Few programs check a status, so a failure that cuBLAS would not have had stops the port.
template <class Routine, class... Arguments>
status_t call(handle_t handle, Routine routine, Arguments... arguments) {
  if (!handle) return status_not_initialized;
  try {
    xlate::detail::in_stream(handle->stream, [&](sycl::queue &queue) { routine(queue, native(arguments)...); });
  } catch (const mkl::invalid_argument &) {
    return status_invalid_value;
  } catch (const mkl::exception &failure) {
    xlate::detail::stop(failure.what());
  }
  return status_success;
}

// oneMKL writes a result to memory that the device can reach, and the program's may be the host's.
template <class T, class Routine, class... Arguments>
status_t call_for_result(handle_t handle, T *result, Routine routine, Arguments... arguments) {
  if (!handle || handle->pointers == pointer_mode_device) return call(handle, routine, arguments..., result);
  const xlate::detail::scratch<T> cell(1);
  const status_t status = call(handle, routine, arguments..., cell.get());
  return *result = xlate::detail::read(cell.get(), handle->stream), status;
}

}  // namespace detail
}  // namespace xlate::blas

#endif  // XLATE_SYCL_LIBRARIES_BLAS_HANDLES_H
