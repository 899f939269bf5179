// Data whose type is named at run time. It is computed with in double, and rounded once when it is stored.
#ifndef XLATE_EMU_STAND_INS_TYPED_H
#define XLATE_EMU_STAND_INS_TYPED_H

#include <Eigen/Core>
#include <complex>

#include "../../support/common/cuda_dialect.h"
#include "../../support/common/narrow.h"
#include "vendor.h"

namespace xlate::emu::stand_ins {

using Type = CU_OR(cudaDataType, hipDataType);
using Number = std::complex<double>;
template <class T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

template <int ExponentBits>
struct Narrow {
  unsigned short bits;
  Narrow(double x = 0) : bits(rounding::narrow<ExponentBits>(x, rounding::rn)) {}
  operator double() const { return rounding::widened<ExponentBits, 15 - ExponentBits>(bits); }
};

// Calls `use` with a value of the type.
template <class Use>
auto with_type(Type type, Use use) {
  switch (type) {
    case DATA(R_16F):
      return use(Narrow<5>());
    case DATA(R_16BF):
      return use(Narrow<8>());
    case DATA(R_32F):
      return use(float());
    case DATA(R_64F):
      return use(double());
    case DATA(R_8I):
      return use(int8_t());
    case DATA(R_8U):
      return use(uint8_t());
    case DATA(R_32I):
      return use(int32_t());
    case DATA(C_32F):
      return use(std::complex<float>());
    case DATA(C_64F):
      return use(Number());
    default:
      lacks("this data type in a library's call");
  }
}

inline bool is_complex(Type type) { return type == DATA(C_32F) || type == DATA(C_64F); }
inline size_t size_of(Type type) {
  return with_type(type, [](auto value) { return sizeof value; });
}

struct Array {
  const void *data;
  Type type;

  Number operator[](int64_t i) const {
    return with_type(type, [&](auto kind) { return Number(static_cast<const decltype(kind) *>(data)[i]); });
  }
  // Integers saturate.
  void set(int64_t i, Number value) const {
    with_type(type, [&](auto kind) {
      using T = decltype(kind);
      T &to = static_cast<T *>(const_cast<void *>(data))[i];
      if constexpr (std::is_integral_v<T>)
        to = rounding::to_integer<T>(value.real(), rounding::rn);
      else if constexpr (Eigen::NumTraits<T>::IsComplex)
        to = T(value);
      else
        to = T(value.real());
    });
  }
  Array from(int64_t i) const { return {static_cast<const char *>(data) + i * int64_t(size_of(type)), type}; }
};

struct Factor {
  Scalar scalar;
  Type type;
  Factor(const void *given, Type its_type, bool is_on_device)
      : scalar(given, size_of(its_type), is_on_device), type(its_type) {}
  Number operator*() const { return Array{scalar.get(), type}[0]; }
};

enum class Turn { none, transposed, adjoint };

// A batch of dense matrices.
struct Dense {
  Array values;
  int64_t rows, columns, lead;
  bool is_by_rows = false;
  int64_t stride = 0;
  int count = 1;

  int64_t place(int64_t row, int64_t column) const { return is_by_rows ? row * lead + column : column * lead + row; }
  Dense at(int index) const { return {values.from(index * stride), rows, columns, lead, is_by_rows}; }

  template <class T = Number>
  Matrix<T> load(Turn turn = Turn::none) const {
    Matrix<T> made(rows, columns);
    for (int64_t column = 0; column < columns; ++column)
      for (int64_t row = 0; row < rows; ++row)
        if constexpr (std::is_same_v<T, Number>)
          made(row, column) = values[place(row, column)];
        else
          made(row, column) = values[place(row, column)].real();
    if (turn != Turn::none) made.transposeInPlace();
    if (turn == Turn::adjoint) made = made.conjugate();
    return made;
  }
  // With a factor of zero it is not read, and so may hold anything.
  Matrix<Number> times(Number factor, Turn turn = Turn::none) const {
    if (factor != 0.0) return factor * load(turn);
    return turn == Turn::none ? Matrix<Number>::Zero(rows, columns) : Matrix<Number>::Zero(columns, rows);
  }
  void store(const Matrix<Number> &made) const {
    for (int64_t column = 0; column < columns; ++column)
      for (int64_t row = 0; row < rows; ++row) values.set(place(row, column), made(row, column));
  }
};

inline Matrix<Number> product(const Dense &a, Turn a_turn, const Dense &b, Turn b_turn) {
  if (is_complex(a.values.type)) return a.load(a_turn) * b.load(b_turn);
  return Matrix<double>(a.load<double>(a_turn) * b.load<double>(b_turn)).cast<Number>();
}

}  // namespace xlate::emu::stand_ins

#endif  // XLATE_EMU_STAND_INS_TYPED_H
