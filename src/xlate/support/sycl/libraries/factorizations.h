// cuBLAS's batched factorisations, on oneMKL's LAPACK.
#ifndef XLATE_SYCL_LIBRARIES_FACTORIZATIONS_H
#define XLATE_SYCL_LIBRARIES_FACTORIZATIONS_H

#include <oneapi/mkl/lapack.hpp>

#include "blas.h"

namespace xlate::blas {
namespace detail {

// A singular matrix is for the caller to learn of, through `find_zero_pivots`.
template <class T, class Factorize>
void with_workspace(int64_t size, Factorize factorize) {
  const xlate::detail::scratch<T> workspace(size);
  try {
    factorize(workspace.get(), size).wait_and_throw();
  } catch (const mkl::lapack::batch_error &) {
  }
}

// For each matrix, the place of the first zero on its diagonal, from 1, or else 0.
template <class T>
void find_zero_pivots(handle_t h, T **matrices, int n, int lead, int *found, int count) {
  xlate::detail::for_indices(found ? count : 0, h->stream, [=](size_t i) {
    found[i] = 0;
    for (int j = n; j > 0; --j)
      if (matrices[i][size_t(j - 1) * (lead + 1)] == T()) found[i] = j;
  });
}

}  // namespace detail

// Without `pivots` no rows are exchanged.
template <class T, class Native = detail::native_t<T>>
status_t getrf_batched(handle_t h, int n, XLATE_MATRIX_OF(T *const, a), int *pivots, int *failures, int count) {
  namespace lapack = oneapi::mkl::lapack;
  return detail::call(h, [&](sycl::queue &queue) {
    int64_t size = n, lead = a_lead, batch = count;
    Native **matrices = (Native **)a;
    if (pivots) {
      const xlate::detail::scratch<int64_t> wide_memory(size * batch);
      const xlate::detail::scratch<int64_t *> start_memory(batch);
      int64_t *wide = wide_memory.get(), **starts = start_memory.get();
      queue.parallel_for(count, [=](size_t i) { starts[i] = wide + i * size; }).wait();
      detail::with_workspace<Native>(
          lapack::getrf_batch_scratchpad_size<Native>(queue, &size, &size, &lead, 1, &batch), [&](auto... workspace) {
            return lapack::getrf_batch(queue, &size, &size, matrices, &lead, starts, 1, &batch, workspace...);
          });
      queue.parallel_for(size * batch, [=](size_t i) { pivots[i] = int(wide[i]); });
    } else {
      detail::with_workspace<Native>(
          lapack::getrfnp_batch_scratchpad_size<Native>(queue, &size, &size, &lead, 1, &batch), [&](auto... workspace) {
            return lapack::getrfnp_batch(queue, &size, &size, matrices, &lead, 1, &batch, workspace...);
          });
    }
    detail::find_zero_pivots(h, matrices, n, a_lead, failures, count);
  });
}

template <class T, class Native = detail::native_t<T>>
status_t gels_batched(handle_t h, operation_t op, int m, int n, int columns, XLATE_MATRIX_OF(T *const, a),
                      XLATE_MATRIX_OF(T *const, b), int *problem, int *failures, int count) {
  namespace lapack = oneapi::mkl::lapack;
  *problem = 0;
  if (op != op_n || m < n) return status_not_supported;
  return detail::call(h, [&](sycl::queue &queue) {
    auto plain = detail::native(op);
    int64_t rows = m, width = n, right = columns, lead = a_lead, right_lead = b_lead, batch = count;
    const int64_t size =
        lapack::gels_batch_scratchpad_size<Native>(queue, &plain, &rows, &width, &right, &lead, &right_lead, 1, &batch);
    detail::with_workspace<Native>(size, [&](auto... workspace) {
      return lapack::gels_batch(queue, &plain, &rows, &width, &right, (Native **)a, &lead, (Native **)b, &right_lead, 1,
                                &batch, workspace...);
    });
    detail::find_zero_pivots(h, (Native **)a, n, a_lead, failures, count);
  });
}

}  // namespace xlate::blas

#endif  // XLATE_SYCL_LIBRARIES_FACTORIZATIONS_H
