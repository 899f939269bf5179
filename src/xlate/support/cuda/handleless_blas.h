// The first cuBLAS API, on top of the second: one handle for the program, letters for options, scalars by value, and
// an error that is kept until it is asked for.
#ifndef XLATE_CUDA_HANDLELESS_BLAS_H
#define XLATE_CUDA_HANDLELESS_BLAS_H

#include <cublas_v2.h>
#include <cuda_runtime.h>

struct xlate_blas_state {
  cublasHandle_t handle;
  cublasStatus_t status;
};
inline xlate_blas_state &xlate_blas() {
  static xlate_blas_state state = {nullptr, CUBLAS_STATUS_SUCCESS};
  return state;
}

inline cublasStatus_t xlate_blas_init() {
  return xlate_blas().handle ? CUBLAS_STATUS_SUCCESS : cublasCreate(&xlate_blas().handle);
}
// A program need not initialize the library.
inline cublasHandle_t xlate_blas_handle() { return xlate_blas_init(), xlate_blas().handle; }
inline cublasStatus_t xlate_blas_shutdown() {
  const cublasStatus_t status = cublasDestroy(xlate_blas_handle());
  return xlate_blas().handle = nullptr, status;
}
inline cublasStatus_t xlate_blas_get_error() {
  const cublasStatus_t status = xlate_blas().status;
  return xlate_blas().status = CUBLAS_STATUS_SUCCESS, status;
}
inline cublasStatus_t xlate_blas_set_kernel_stream(cudaStream_t stream) {
  return cublasSetStream(xlate_blas_handle(), stream);
}
inline cublasStatus_t xlate_blas_alloc(int count, int size, void **memory) {
  return cudaMalloc(memory, size_t(count) * size) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}
inline cublasStatus_t xlate_blas_free(const void *memory) {
  return cudaFree(const_cast<void *>(memory)) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

// An argument of the first API, which becomes whatever the second takes in its place.
template <class T>
struct xlate_blas_argument {
  T value;
  template <class Given>
  xlate_blas_argument(Given given) : value(given) {}
  T get() const { return value; }
};
// Arrays stay as they are, and a scalar is passed by its address.
template <class T>
struct xlate_blas_argument<const T *> {
  const T *array;
  T scalar;
  xlate_blas_argument(const T *given) : array(given), scalar() {}
  xlate_blas_argument(T given) : array(nullptr), scalar(given) {}
  const T *get() const { return array ? array : &scalar; }
};
#define XLATE_BLAS_OPTION(Type, choice)                      \
  template <>                                                \
  struct xlate_blas_argument<Type> {                         \
    char letter;                                             \
    xlate_blas_argument(char given) : letter(given | ' ') {} \
    Type get() const { return choice; }                      \
  };
XLATE_BLAS_OPTION(cublasOperation_t, letter == 'n' ? CUBLAS_OP_N : letter == 't' ? CUBLAS_OP_T : CUBLAS_OP_C)
XLATE_BLAS_OPTION(cublasFillMode_t, letter == 'l' ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER)
XLATE_BLAS_OPTION(cublasSideMode_t, letter == 'l' ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT)
XLATE_BLAS_OPTION(cublasDiagType_t, letter == 'u' ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT)

// xlate_blas_call(routine, arguments...) calls a routine of the second API with arguments of the first.
template <class... Parameters, class... Given>
void xlate_blas_call(cublasStatus_t (*routine)(cublasHandle_t, Parameters...), Given... given) {
  xlate_blas().status = routine(xlate_blas_handle(), xlate_blas_argument<Parameters>(given).get()...);
}

// The same for routines that return a number.
template <class T, class Result>
Result xlate_blas_result(cublasStatus_t (*routine)(cublasHandle_t, int, const T *, int, Result *), int n, const void *x,
                         int step) {
  Result result = Result();
  return xlate_blas_call(routine, n, static_cast<const T *>(x), step, &result), result;
}
template <class T>
T xlate_blas_result(cublasStatus_t (*routine)(cublasHandle_t, int, const T *, int, const T *, int, T *), int n,
                    const void *x, int x_step, const void *y, int y_step) {
  T result = T();
  return xlate_blas_call(routine, n, static_cast<const T *>(x), x_step, static_cast<const T *>(y), y_step, &result),
         result;
}

#endif  // XLATE_CUDA_HANDLELESS_BLAS_H
