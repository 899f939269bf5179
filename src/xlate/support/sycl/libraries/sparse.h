// cuSPARSE's products and triangular solves, on oneMKL.
#ifndef XLATE_SYCL_LIBRARIES_SPARSE_H
#define XLATE_SYCL_LIBRARIES_SPARSE_H

#include <oneapi/mkl/spblas.hpp>
#include <optional>

#include "sparse_conversions.h"

namespace xlate::sparse {
namespace detail {

namespace mkl = oneapi::mkl;
using xlate::detail::conjugate_if, xlate::detail::with_blas_type;

// A matrix as oneMKL knows it, for the length of a scope. Devices take only plain matrices by rows, so any other is
// copied into one.
template <class T>
class known {
  std::optional<scratch<int64_t>> starts_, places_;
  std::optional<scratch<T>> values_;
  sycl::queue &queue_;

  template <class Index>
  void describe(const matrix &a) {
    mkl::sparse::set_csr_data(
        queue_, handle, a.rows, a.columns, a.entries, a.outer.base ? mkl::index_base::one : mkl::index_base::zero,
        static_cast<Index *>(a.outer.data), static_cast<Index *>(a.inner.data), static_cast<T *>(a.values))
        .wait();
  }

 public:
  mkl::sparse::matrix_handle_t handle = nullptr;

  known(matrix a, operation_t op, stream_t stream, bool needs_wide = false) : queue_(queue(stream)) {
    if (op || a.format != format_csr || a.outer.type != a.inner.type || (needs_wide && a.inner.type != index_64i)) {
      matrix copy = a;
      copy.format = op ? format_csc : format_csr;
      copy.outer = {starts_.emplace(copy.lines() + 1).get(), index_64i, 0},
      copy.inner = {places_.emplace(a.entries).get(), index_64i, 0};
      T *const values = values_.emplace(a.entries).get();
      copy.values = values, compress<T>(copy, a, stream);
      for_indices(op == operation_conjugate_transpose ? a.entries : 0, stream,
                  [=](size_t i) { values[i] = conjugate_if(true, values[i]); });
      a = copy;
      if (op) std::swap(a.rows, a.columns);
    }
    stream_synchronize(stream), mkl::sparse::init_matrix_handle(&handle);
    a.inner.type == index_64i ? describe<int64_t>(a) : describe<int>(a);
  }
  ~known() { queue_.wait(), mkl::sparse::release_matrix_handle(queue_, &handle).wait(); }
};

// op(b), in the order of the result `c`. It is copied if it is not so already, or is the result itself.
template <class T>
class operand {
  std::optional<scratch<T>> memory_;

 public:
  dense laid_out;
  operand(const dense &b, operation_t op, const dense &c, stream_t stream) : laid_out(b.transposed_if(op)) {
    const dense from = laid_out;
    const bool conjugates = op == operation_conjugate_transpose;
    if (from.is_by_rows == c.is_by_rows && !conjugates && b.values != c.values) return;
    T *const copy = memory_.emplace(from.rows * from.columns).get();
    const dense to =
        laid_out = {copy, b.type, from.rows, from.columns, c.is_by_rows ? from.columns : from.rows, c.is_by_rows};
    xlate::detail::for_elements(to, stream, [=](int, int64_t row, int64_t column) {
      copy[to.place(row, column)] =
          conjugate_if(conjugates, static_cast<const T *>(from.values)[from.place(row, column)]);
    });
  }
  const T *values() const { return static_cast<const T *>(laid_out.values); }
};

inline mkl::layout layout_of(const dense &c) { return c.is_by_rows ? mkl::layout::row_major : mkl::layout::col_major; }
constexpr mkl::transpose plain = mkl::transpose::nontrans;

template <class A, class B, class C>
bool fit(const A &a, operation_t a_op, const B &b, operation_t b_op, const C &c) {
  return (a_op ? a.columns : a.rows) == c.rows && (b_op ? b.rows : b.columns) == c.columns &&
         (a_op ? a.rows : a.columns) == (b_op ? b.columns : b.rows);
}

// `work` gets the queue and the two factors, if the shapes fit.
template <class A, class B, class C, class Work>
status_t run(handle_t h, operation_t a_op, operation_t b_op, const void *alpha, const A &a, const B &b,
             const void *beta, const C &c, data_type type, Work work) {
  if (!fit(a, a_op, b, b_op, c)) return status_invalid_value;
  if (a.type != type || b.type != type || c.type != type)
    xlate::detail::stop("the port's cuSPARSE computes in the type of its data");
  blas::status_t status;
  with_blas_type(type, [&](auto zero) {
    const auto read = [&](const void *factor) {
      return factor ? blas::detail::scalar(h, static_cast<const decltype(zero) *>(factor)) : zero;
    };
    status = blas::detail::call(
        h, [&, scale = read(alpha), kept = read(beta)](sycl::queue &queue) { work(queue, scale, kept); });
  });
  return status ? status_invalid_value : status_success;
}

}  // namespace detail

#define XLATE_SPARSE_PRODUCT(A, B, C)                                                                                 \
  handle_t h, operation_t a_op, operation_t b_op, const void *alpha, A a, B b, const void *beta, C c, data_type type, \
      algorithm_t

template <class = void>
status_t sp_mm(XLATE_SPARSE_PRODUCT(sp_mat_descr_t, dense_descr_t, dense_descr_t), void *) {
  return detail::run(h, a_op, b_op, alpha, *a, *b, beta, *c, type, [&](sycl::queue &queue, auto scale, auto kept) {
    using T = decltype(scale);
    for (int i = 0; i < c->count; ++i) {
      const detail::operand<T> right(b->at(i), b_op, c->at(i), h->stream);
      const detail::known<T> left(a->at(i), a_op, h->stream);
      T *const out = static_cast<T *>(c->at(i).values);
      if (c->columns == 1 && !c->is_by_rows)
        detail::mkl::sparse::gemv(queue, detail::plain, scale, left.handle, right.values(), kept, out);
      else
        detail::mkl::sparse::gemm(queue, detail::layout_of(*c), detail::plain, detail::plain, scale, left.handle,
                                  right.values(), c->columns, right.laid_out.lead, kept, out, c->lead);
    }
  });
}
template <class Late = void>
status_t sp_mv(handle_t h, operation_t op, const void *alpha, sp_mat_descr_t a, dense_descr_t x, const void *beta,
               dense_descr_t y, data_type type, algorithm_t, void *) {
  return sp_mm<Late>(h, op, operation_non_transpose, alpha, a, x, beta, y, type, any_algorithm, nullptr);
}

template <class = void>
status_t sp_sm_solve(handle_t h, operation_t a_op, operation_t b_op, const void *alpha, sp_mat_descr_t a,
                     dense_descr_t b, dense_descr_t c, data_type type, algorithm_t, steps_t) {
  namespace mkl = oneapi::mkl;
  return detail::run(h, a_op, b_op, alpha, *a, *b, nullptr, *c, type, [&](sycl::queue &queue, auto scale, auto) {
    using T = decltype(scale);
    const detail::operand<T> right(*b, b_op, *c, h->stream);
    const detail::known<T> left(*a, a_op, h->stream);
    mkl::sparse::trsm(queue, detail::layout_of(*c), detail::plain, detail::plain,
                      bool(a->half) == bool(a_op) ? mkl::uplo::lower : mkl::uplo::upper,
                      a->diagonal ? mkl::diag::unit : mkl::diag::nonunit, scale, left.handle, right.values(),
                      c->columns, right.laid_out.lead, static_cast<T *>(c->values), c->lead);
  });
}
template <class Late = void>
status_t sp_sv_solve(handle_t h, operation_t op, const void *alpha, sp_mat_descr_t a, dense_descr_t x, dense_descr_t y,
                     data_type type, algorithm_t, steps_t) {
  return sp_sm_solve<Late>(h, op, operation_non_transpose, alpha, a, x, y, type, any_algorithm, nullptr);
}

// oneMKL has no sampled product.
template <class = void>
status_t sddmm(XLATE_SPARSE_PRODUCT(dense_descr_t, dense_descr_t, sp_mat_descr_t), void *) {
  return detail::run(h, a_op, b_op, alpha, *a, *b, beta, *c, type, [&](sycl::queue &, auto scale, auto kept) {
    using T = decltype(scale);
    detail::for_indices(c->count * c->entries, h->stream, [=, all_a = *a, all_b = *b, all = *c](size_t i) {
      const int index = int(i / all.entries);
      const detail::dense left = all_a.at(index).transposed_if(a_op), right = all_b.at(index).transposed_if(b_op);
      const auto [row, column] = all.at(index).place(i % all.entries);
      T sum = 0, &entry = static_cast<T *>(all.at(index).values)[i % all.entries];
      for (int64_t k = 0; k < left.columns; ++k)
        sum += detail::conjugate_if(a_op == operation_conjugate_transpose,
                                    static_cast<const T *>(left.values)[left.place(row, k)]) *
               detail::conjugate_if(b_op == operation_conjugate_transpose,
                                    static_cast<const T *>(right.values)[right.place(k, column)]);
      entry = scale * sum + (kept == T() ? T() : kept * entry);
    });
  });
}

namespace detail {

// The product of two sparse matrices is made when its size is asked for, and again with `has_room` for it.
template <class = void>
status_t sparse_product(XLATE_SPARSE_PRODUCT(sp_mat_descr_t, sp_mat_descr_t, sp_mat_descr_t), bool has_room) {
  return run(h, a_op, b_op, alpha, *a, *b, beta, *c, type, [&](sycl::queue &queue, auto scale, auto kept) {
    using T = decltype(scale);
    using mkl::sparse::matmat_request, mkl::sparse::matrix_view_descr;
    if (kept != T()) xlate::detail::stop("the port's cuSPARSE adds nothing to the product of two sparse matrices");
    const known<T> left(*a, a_op, h->stream, true), right(*b, b_op, h->stream, true);
    const scratch<int64_t> starts(c->rows + 1);
    const auto made_of = [&](int64_t *places, T *values) {
      return matrix{format_csr, c->rows, c->columns, c->entries, {starts.get(), index_64i, 0}, {places, index_64i, 0},
                    values,     type};
    };
    c->entries = 0;
    const known<T> product(made_of(nullptr, nullptr), operation_non_transpose, h->stream);
    mkl::sparse::matmat_descr_t how = nullptr;
    mkl::sparse::init_matmat_descr(&how);
    mkl::sparse::set_matmat_data(how, matrix_view_descr::general, plain, matrix_view_descr::general, plain,
                                 matrix_view_descr::general);
    const auto ask = [&](matmat_request request, int64_t *size = nullptr) {
      mkl::sparse::matmat(queue, left.handle, right.handle, product.handle, request, how, size, nullptr, {}).wait();
    };
    int64_t *const entries = sycl::malloc_host<int64_t>(1, queue);
    ask(matmat_request::work_estimation), ask(matmat_request::compute), ask(matmat_request::get_nnz, entries);
    c->entries = *entries, sycl::free(entries, queue);
    if (has_room) {
      const scratch<int64_t> places(c->entries);
      const scratch<T> values(c->entries);
      mkl::sparse::set_csr_data(queue, product.handle, c->rows, c->columns, c->entries, mkl::index_base::zero,
                                starts.get(), places.get(), values.get())
          .wait();
      ask(matmat_request::finalize), compress<T>(*c, made_of(places.get(), values.get()), h->stream);
      for_indices(c->entries, h->stream, [=, out = static_cast<T *>(c->values)](size_t i) { out[i] *= scale; });
    }
    mkl::sparse::release_matmat_descr(&how);
  });
}

}  // namespace detail

template <class Late = void>
status_t sp_gemm_compute(XLATE_SPARSE_PRODUCT(sp_mat_descr_t, sp_mat_descr_t, sp_mat_descr_t), steps_t, size_t *bytes,
                         void *workspace) {
  return workspace ? detail::sparse_product<Late>(h, a_op, b_op, alpha, a, b, beta, c, type, any_algorithm, false)
                   : buffer_size(bytes);
}
inline status_t sp_gemm_work_estimation(handle_t, operation_t, operation_t, const void *, sp_mat_descr_t,
                                        sp_mat_descr_t, const void *, sp_mat_descr_t, data_type, algorithm_t, steps_t,
                                        size_t *bytes, void *) {
  return buffer_size(bytes);
}
template <class Late = void>
status_t sp_gemm_copy(XLATE_SPARSE_PRODUCT(sp_mat_descr_t, sp_mat_descr_t, sp_mat_descr_t), steps_t) {
  return detail::sparse_product<Late>(h, a_op, b_op, alpha, a, b, beta, c, type, any_algorithm, true);
}

}  // namespace xlate::sparse

#endif  // XLATE_SYCL_LIBRARIES_SPARSE_H
