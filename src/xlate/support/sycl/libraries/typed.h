// Dense matrices whose type is named at run time, for cuBLASLt and cuSPARSE.
#ifndef XLATE_SYCL_LIBRARIES_TYPED_H
#define XLATE_SYCL_LIBRARIES_TYPED_H

#include "blas_handles.h"

namespace xlate::detail {

// Calls `use` with a value of a type that oneMKL's sparse routines have.
template <class Use>
void with_blas_type(data_type type, Use use) {
  if (type == real_32f) return use(float());
  if (type == real_64f) return use(double());
  if (type == complex_32f) return use(std::complex<float>());
  if (type == complex_64f) return use(std::complex<double>());
  stop("the port's library has no such operation on this data type");
}

inline size_t size_of(data_type type) {
  return type == real_8i                         ? 1
         : type == real_16f || type == real_16bf ? 2
         : type == real_32f || type == real_32i  ? 4
         : type == complex_64f                   ? 16
                                                 : 8;
}

// An element that is only moved.
XLATE_DEVICE void move_element(void *to, size_t to_place, const void *from, size_t from_place, size_t size) {
  for (size_t i = 0; i < size; ++i)
    static_cast<char *>(to)[to_place * size + i] = static_cast<const char *>(from)[from_place * size + i];
}

template <class T>
T conjugate_if(bool wanted, T x) {
  if constexpr (std::is_class_v<T>)
    return wanted ? std::conj(x) : x;
  else
    return x;
}

// A batch of matrices. A vector has one column.
struct dense {
  void *values;
  data_type type;
  int64_t rows, columns, lead;
  bool is_by_rows = false;
  int64_t stride = 0;
  int count = 1;

  size_t place(int64_t row, int64_t column) const { return is_by_rows ? row * lead + column : column * lead + row; }
  dense at(int index) const {
    return {static_cast<char *>(values) + index * stride * size_of(type), type, rows, columns, lead, is_by_rows};
  }
  dense transposed_if(bool wanted) const {
    return wanted ? dense{values, type, columns, rows, lead, !is_by_rows, stride, count} : *this;
  }
};

// Calls `body` on the device with the number of a matrix, a row and a column.
template <class Body>
void for_elements(const dense &shape, stream_t stream, Body body) {
  for_indices(shape.count * shape.rows * shape.columns, stream, [=](size_t i) {
    body(int(i / shape.rows / shape.columns), int64_t(i % shape.rows), int64_t(i / shape.rows % shape.columns));
  });
}

template <class = void>
void copy_elements(const dense &to, const dense &from, stream_t stream) {
  for_elements(to, stream, [=, size = size_of(to.type)](int i, int64_t row, int64_t column) {
    move_element(to.values, i * to.stride + to.place(row, column), from.values,
                 i * from.stride + from.place(row, column), size);
  });
}

}  // namespace xlate::detail

#endif  // XLATE_SYCL_LIBRARIES_TYPED_H
