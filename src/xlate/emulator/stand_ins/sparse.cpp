// The operations of cuSPARSE and hipSPARSE, on Eigen.
#include "sparse.h"

#include <algorithm>
#include <numeric>

namespace xlate::emu::stand_ins {
namespace {

using Operation = CU(sparseOperation_t);
constexpr Operation plain = SPARSE_(OPERATION_NON_TRANSPOSE);

Turn turn_of(Operation op) {
  return op == plain ? Turn::none : op == SPARSE_(OPERATION_TRANSPOSE) ? Turn::transposed : Turn::adjoint;
}
Factor factor(const void *handle, const void *given, Type type) {
  return {given, type, bool(context(handle).pointer_mode)};
}

template <class A, class B, class C>
bool fit(const A &a, Operation a_op, const B &b, Operation b_op, const C &c) {
  return (a_op == plain ? a.rows : a.columns) == c.rows && (b_op == plain ? b.columns : b.rows) == c.columns &&
         (a_op == plain ? a.columns : a.rows) == (b_op == plain ? b.rows : b.columns);
}

#define PRODUCT                                                                                               \
  const void *handle, Operation a_op, Operation b_op, const void *alpha, const void *left, const void *right, \
      const void *beta, const void *result, Type type

SparseStatus times_dense(PRODUCT, ...) {
  const Sparse a = described<Sparse>(left);
  const Dense b = described<Dense>(right), c = described<Dense>(result);
  const Factor scale = factor(handle, alpha, type), kept = factor(handle, beta, type);
  if (!fit(a, a_op, b, b_op, c)) return SPARSE_(STATUS_INVALID_VALUE);
  return in_stream(handle, [=] {
    for (int i = 0; i < c.count; ++i)
      c.at(i).store(a.at(i).load(turn_of(a_op)) * b.at(i).times(*scale, turn_of(b_op)) + c.at(i).times(*kept));
  });
}

SparseStatus sampled_product(PRODUCT, ...) {
  const Dense a = described<Dense>(left), b = described<Dense>(right);
  const Sparse all = described<Sparse>(result);
  const Factor scale = factor(handle, alpha, type), kept = factor(handle, beta, type);
  if (!fit(a, a_op, b, b_op, all)) return SPARSE_(STATUS_INVALID_VALUE);
  return in_stream(handle, [=] {
    for (int index = 0; index < all.count; ++index) {
      const Matrix<Number> rows = a.at(index).load(turn_of(a_op)).adjoint(), columns = b.at(index).load(turn_of(b_op));
      const Sparse c = all.at(index);
      c.for_entries([&](int64_t i, int64_t row, int64_t column) {
        c.values.set(i, *scale * rows.col(row).dot(columns.col(column)) + (*kept == 0.0 ? 0 : *kept * c.values[i]));
      });
    }
  });
}

// The product of two sparse matrices is made when its size is asked for, and again when there is memory for it.
Compressed sparse_product(PRODUCT) {
  if (*factor(handle, beta, type) != 0.0) lacks("a sum with the product of two sparse matrices");
  return *factor(handle, alpha, type) *
         (described<Sparse>(left).load(turn_of(a_op)) * described<Sparse>(right).load(turn_of(b_op)));
}
Done size_product(PRODUCT, int, const void *, size_t *bytes, void *workspace) {
  if (!workspace) return *bytes = 16, Done();
  synchronize(context(handle).stream);
  return described<Sparse>(result).entries =
             sparse_product(handle, a_op, b_op, alpha, left, right, beta, result, type).nonZeros(),
         Done();
}
Done copy_product(PRODUCT, int, const void *) {
  synchronize(context(handle).stream);
  return described<Sparse>(result).store(sparse_product(handle, a_op, b_op, alpha, left, right, beta, result, type)),
         Done();
}

template <int Half>
void solve_in_place(const Compressed &a, bool is_unit, Matrix<Number> &x) {
  for (Eigen::Index i = 0; !is_unit && i < a.rows(); ++i)
    if (a.coeff(i, i) == Number(0)) lacks("a result for a triangular system with a zero on its diagonal");
  if (is_unit)
    a.triangularView<Half | Eigen::UnitDiag>().solveInPlace(x);
  else
    Compressed(a.triangularView<Half>()).template triangularView<Half>().solveInPlace(x);
}

SparseStatus solve(const void *handle, Operation a_op, Operation b_op, const void *alpha, const void *left,
                   const void *right, const void *result, Type type, ...) {
  const Sparse a = described<Sparse>(left);
  const Dense b = described<Dense>(right), c = described<Dense>(result);
  const Factor scale = factor(handle, alpha, type);
  if (!fit(a, a_op, b, b_op, c)) return SPARSE_(STATUS_INVALID_VALUE);
  return in_stream(handle, [=] {
    Matrix<Number> x = b.times(*scale, turn_of(b_op));
    const bool is_lower = (a.half == SPARSE_(FILL_MODE_LOWER)) == (a_op == plain);
    (is_lower ? solve_in_place<Eigen::Lower> : solve_in_place<Eigen::Upper>)(a.load(turn_of(a_op)),
                                                                             a.diagonal == SPARSE_(DIAG_TYPE_UNIT), x);
    c.store(x);
  });
}

// The forms for a vector lack the second operation.
template <class Function, class... Rest>
SparseStatus for_vector(Function function, const void *handle, Operation op, Rest... rest) {
  return function(handle, op, plain, rest...);
}

// ---- Sparse vectors ----

Done gather(const void *handle, const void *dense, const void *sparse) {
  return in_stream(handle, [y = described<Dense>(dense).values, x = described<SparseVector>(sparse)] {
    for (int64_t i = 0; i < x.entries; ++i) x.values.set(i, y[x.places[i]]);
  });
}
Done scatter(const void *handle, const void *sparse, const void *dense) {
  return in_stream(handle, [y = described<Dense>(dense).values, x = described<SparseVector>(sparse)] {
    for (int64_t i = 0; i < x.entries; ++i) y.set(x.places[i], x.values[i]);
  });
}
Done axpby(const void *handle, const void *alpha, const void *sparse, const void *beta, const void *dense) {
  const Dense y = described<Dense>(dense);
  const Type type = size_of(y.values.type) == 2 ? DATA(R_32F) : y.values.type;
  return in_stream(handle, [=, x = described<SparseVector>(sparse), scale = factor(handle, alpha, type),
                            kept = factor(handle, beta, type)] {
    Matrix<Number> sum = y.times(*kept);
    for (int64_t i = 0; i < x.entries; ++i) sum(x.places[i]) += *scale * x.values[i];
    y.store(sum);
  });
}
Done dot(const void *handle, Operation op, const void *sparse, const void *dense, void *result, Type type, void *) {
  return for_result(handle, [=, y = described<Dense>(dense).values, x = described<SparseVector>(sparse)] {
    Number sum = 0;
    for (int64_t i = 0; i < x.entries; ++i)
      sum += (op == plain ? x.values[i] : std::conj(x.values[i])) * y[x.places[i]];
    Array{result, type}.set(0, sum);
  });
}

// ---- Conversions ----

Done to_dense(const void *handle, const void *sparse, const void *dense, ...) {
  return in_stream(handle, [a = described<Sparse>(sparse), b = described<Dense>(dense)] { b.store(a.load()); });
}
Done count_entries(const void *handle, const void *dense, const void *sparse, ...) {
  synchronize(context(handle).stream);
  const Compressed made = described<Dense>(dense).load().sparseView();
  Sparse starts = described<Sparse>(sparse);
  starts.inner.data = nullptr, starts.store(made);
  return described<Sparse>(sparse).entries = made.nonZeros(), Done();
}
Done to_sparse(const void *handle, const void *dense, const void *sparse, ...) {
  return in_stream(handle,
                   [a = described<Dense>(dense), b = described<Sparse>(sparse)] { b.store(a.load().sparseView()); });
}

Indices ints(const int *data, int base) { return {data, SPARSE_(INDEX_32I), base}; }

// Only the places of the entries count unless `action` is "numeric".
Done to_columns(const void *handle, int rows, int columns, int entries, const void *values, const int *starts,
                const int *places, void *new_values, int *new_starts, int *new_places, Type type, int action, int base,
                ...) {
  return in_stream(handle, [=] {
    const std::vector<Number> blank(action ? 0 : entries);
    const Sparse from{Format::by_rows,
                      rows,
                      columns,
                      entries,
                      ints(starts, base),
                      ints(places, base),
                      action ? Array{values, type} : Array{blank.data(), DATA(C_64F)}};
    Sparse{Format::by_columns,
           rows,
           columns,
           entries,
           ints(new_starts, base),
           ints(new_places, base),
           {action ? new_values : nullptr, type}}
        .store(from.load());
  });
}

Done rows_to_starts(const void *handle, const int *rows, int entries, int count, int *starts, int base) {
  return in_stream(handle, [=] {
    for (int row = 0; row <= count; ++row)
      starts[row] = std::lower_bound(rows, rows + entries, row + base) - rows + base;
  });
}
Done starts_to_rows(const void *handle, const int *starts, int, int count, int *rows, int base) {
  return in_stream(handle, [=] {
    for (int row = 0; row < count; ++row)
      std::fill(rows + starts[row] - base, rows + starts[row + 1] - base, row + base);
  });
}
Done identity(const void *handle, int count, int *out) {
  return in_stream(handle, [=] { std::iota(out, out + count, 0); });
}

// The first start is the base, so the matrix's old descriptor is not needed.
Done sort_lines(const void *handle, int lines, const int *starts, int *places, int *permutation) {
  return in_stream(handle, [=] {
    for (int line = 0; line < lines; ++line) {
      std::vector<std::pair<int, int>> sorted;
      const int first = starts[line] - starts[0], stop = starts[line + 1] - starts[0];
      for (int i = first; i < stop; ++i) sorted.emplace_back(places[i], permutation ? permutation[i] : 0);
      std::stable_sort(sorted.begin(), sorted.end(), [](auto a, auto b) { return a.first < b.first; });
      for (int i = first; i < stop; ++i) {
        places[i] = sorted[i - first].first;
        if (permutation) permutation[i] = sorted[i - first].second;
      }
    }
  });
}

}  // namespace

#define WITH_WORKSPACE(name, ...) PASSING(name, __VA_ARGS__) ADAPT(sparse##name##_bufferSize, workspace_size)
#define IN_STEPS(name) ADAPT(sparse##name##_createDescr, create<char>) ADAPT(sparse##name##_destroyDescr, destroy<char>)
#define SOLVING(name, ...)                         \
  IN_STEPS(name)                                   \
  ADAPT(sparse##name##_bufferSize, workspace_size) \
  ADAPT(sparse##name##_analysis, nothing) PASSING(name##_solve, __VA_ARGS__)

// clang-format off
WITH_WORKSPACE(SpMV, for_vector(times_dense, given...)) WITH_WORKSPACE(SpMM, times_dense(given...))
WITH_WORKSPACE(SDDMM, sampled_product(given...)) WITH_WORKSPACE(SpVV, dot(given...))
ADAPT(sparseSpMV_preprocess, nothing) ADAPT(sparseSpMM_preprocess, nothing) ADAPT(sparseSDDMM_preprocess, nothing)
SOLVING(SpSV, for_vector(solve, given...)) SOLVING(SpSM, solve(given...))
IN_STEPS(SpGEMM) PASSING(SpGEMM_workEstimation, size_product(given...)) PASSING(SpGEMM_compute, size_product(given...))
PASSING(SpGEMM_copy, copy_product(given...))
PASSING(Gather, gather(given...)) PASSING(Scatter, scatter(given...)) PASSING(Axpby, axpby(given...))
WITH_WORKSPACE(SparseToDense, to_dense(given...)) ADAPT(sparseDenseToSparse_bufferSize, workspace_size)
PASSING(DenseToSparse_analysis, count_entries(given...)) PASSING(DenseToSparse_convert, to_sparse(given...))
WITH_WORKSPACE(Csr2cscEx2, to_columns(given...))
PASSING(Xcoo2csr, rows_to_starts(given...)) PASSING(Xcsr2coo, starts_to_rows(given...))
PASSING(CreateIdentityPermutation, identity(given...))
ADAPT(sparseXcsrsort_bufferSizeExt, workspace_size) ADAPT(sparseXcscsort_bufferSizeExt, workspace_size)
ADAPT(sparseCreateMatDescr, create<char>) ADAPT(sparseDestroyMatDescr, destroy<char>)
ADAPT(sparseSetMatType, nothing) ADAPT(sparseSetMatIndexBase, nothing)
ADAPT(sparseSetMatFillMode, nothing) ADAPT(sparseSetMatDiagType, nothing)
    // clang-format on

    ADAPT(sparseXcsrsort,
          [](auto handle, int rows, int, int, auto, const int *starts, int *places, int *permutation,
             void *) -> SparseStatus { return sort_lines(handle, rows, starts, places, permutation); })
        ADAPT(sparseXcscsort,
              [](auto handle, int, int columns, int, auto, const int *starts, int *places, int *permutation,
                 void *) -> SparseStatus { return sort_lines(handle, columns, starts, places, permutation); })

}  // namespace xlate::emu::stand_ins
