// The descriptors of cuSPARSE's generic interface, and their matrices as Eigen's.
#ifndef XLATE_EMU_STAND_INS_SPARSE_H
#define XLATE_EMU_STAND_INS_SPARSE_H

#ifdef XLATE_FOR_HIP
#include <hipsparse/hipsparse.h>
#else
#include <cusparse.h>
#endif

#include <Eigen/SparseCore>
#include <vector>

#include "typed.h"

#define SPARSE_(name) CU_(SPARSE_##name)

namespace xlate::emu::stand_ins {

using SparseStatus = CU(sparseStatus_t);
using Compressed = Eigen::SparseMatrix<Number, Eigen::RowMajor, int64_t>;

struct Indices {
  const void *data;
  CU(sparseIndexType_t) type;
  int base;

  bool is_wide() const { return type == SPARSE_(INDEX_64I); }
  int64_t operator[](int64_t i) const {
    return (is_wide() ? static_cast<const int64_t *>(data)[i] : static_cast<const int *>(data)[i]) - base;
  }
  void set(int64_t i, int64_t value) const {
    if (is_wide())
      static_cast<int64_t *>(const_cast<void *>(data))[i] = value + base;
    else
      static_cast<int *>(const_cast<void *>(data))[i] = int(value + base);
  }
  Indices from(int64_t i) const { return {static_cast<const char *>(data) + i * (is_wide() ? 8 : 4), type, base}; }
};

struct SparseVector {
  int64_t size, entries;
  Indices places;
  Array values;
};

enum class Format { by_rows, by_columns, coordinates };

// A batch of matrices. `outer` has where each line starts, or for coordinates each entry's row.
struct Sparse {
  Format format;
  int64_t rows, columns, entries;
  Indices outer, inner;
  Array values;
  int64_t outer_stride = 0, entry_stride = 0;
  int count = 1;
  CU(sparseFillMode_t) half = SPARSE_(FILL_MODE_LOWER);
  CU(sparseDiagType_t) diagonal = SPARSE_(DIAG_TYPE_NON_UNIT);

  Sparse at(int index) const {
    Sparse one = *this;
    one.outer = outer.from(index * outer_stride), one.inner = inner.from(index * entry_stride);
    return one.values = values.from(index * entry_stride), one;
  }

  // Calls `visit` with each entry's number, row and column.
  template <class Visit>
  void for_entries(Visit visit) const {
    for (int64_t i = 0; format == Format::coordinates && i < entries; ++i) visit(i, outer[i], inner[i]);
    for (int64_t line = 0; format != Format::coordinates && line < (format == Format::by_rows ? rows : columns); ++line)
      for (int64_t i = outer[line]; i < outer[line + 1]; ++i)
        format == Format::by_rows ? visit(i, line, inner[i]) : visit(i, inner[i], line);
  }

  Compressed load(Turn turn = Turn::none) const {
    std::vector<Eigen::Triplet<Number, int64_t>> listed;
    for_entries([&](int64_t i, int64_t row, int64_t column) {
      if (turn != Turn::none) std::swap(row, column);
      listed.emplace_back(row, column, turn == Turn::adjoint ? std::conj(values[i]) : values[i]);
    });
    Compressed made(turn == Turn::none ? rows : columns, turn == Turn::none ? columns : rows);
    return made.setFromTriplets(listed.begin(), listed.end()), made;
  }

  // Writes what there is memory for: at first that may be only where the lines start.
  void store(const Compressed &given) const {
    const Compressed made = format == Format::by_columns ? Compressed(given.transpose()) : given;
    for (int64_t line = 0; format != Format::coordinates && outer.data && line <= made.rows(); ++line)
      outer.set(line, made.outerIndexPtr()[line]);
    for (int64_t line = 0, i = 0; inner.data && line < made.rows(); ++line)
      for (Compressed::InnerIterator entry(made, line); entry; ++entry, ++i) {
        if (format == Format::coordinates) outer.set(i, line);
        inner.set(i, entry.col());
        if (values.data) values.set(i, entry.value());
      }
  }
};

// What a descriptor points to. A dense vector is a matrix of one column.
template <class Object>
Object &described(const void *descriptor) {
  return *static_cast<Object *>(const_cast<void *>(descriptor));
}

#define PASSING(name, ...) ADAPT(sparse##name, [](auto... given) -> SparseStatus { return __VA_ARGS__; })

}  // namespace xlate::emu::stand_ins

#endif  // XLATE_EMU_STAND_INS_SPARSE_H
