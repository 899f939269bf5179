// cuSPARSE's conversions and its moves of sparse vectors, as plain kernels.
#ifndef XLATE_SYCL_LIBRARIES_SPARSE_CONVERSIONS_H
#define XLATE_SYCL_LIBRARIES_SPARSE_CONVERSIONS_H

#include <vector>

#include "sparse_descriptors.h"

namespace xlate::sparse {
namespace detail {

using xlate::detail::dense, xlate::detail::for_indices, xlate::detail::move_element, xlate::detail::scratch,
    xlate::detail::size_of;

inline indices ints(const int *data, int base) { return {const_cast<int *>(data), index_32i, base}; }

// Turns the counts of some lines into where each starts. Returns their sum.
inline int64_t add_up(int64_t *counts, int64_t lines, stream_t stream) {
  std::vector<int64_t> starts(lines + 1);
  memcpy_async(starts.data() + 1, counts, lines * sizeof *counts, memcpy_default, stream);
  for (int64_t line = 0; line < lines; ++line) starts[line + 1] += starts[line];
  return memcpy_async(counts, starts.data(), (lines + 1) * sizeof *counts, memcpy_default, stream), starts[lines];
}

// Shell's sort of one line's entries by their places, and of `other` with them. Equal places go by `other`.
template <class Other>
void sort_line(const indices &places, Other *other, int64_t first, int64_t stop) {
  for (int64_t gap = stop - first; gap > 1;) {
    gap = gap < 5 ? 1 : gap * 5 / 11;
    for (int64_t i = first + gap; i < stop; ++i)
      for (int64_t j = i; j >= first + gap; j -= gap) {
        const int64_t low = places[j - gap], high = places[j];
        if (low < high || (low == high && (!other || other[j - gap] <= other[j]))) break;
        places.set(j - gap, high), places.set(j, low);
        if (other) std::swap(other[j - gap], other[j]);
      }
  }
}

// Fills a compressed matrix with the entries of a matrix in any format. Without values, only their places are set.
template <class = void>
void compress(const matrix &to, const matrix &from, stream_t stream) {
  const scratch<int64_t> count_memory(to.lines() + 1), source_memory(from.entries);
  int64_t *const next = count_memory.get(), *const sources = source_memory.get();
  const auto take = [=](int64_t line) {
    return sycl::atomic_ref<int64_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(next[line])++;
  };
  const auto place = [=](int64_t i) {
    const auto [row, column] = from.place(i);
    return to.format == format_csc ? std::pair(column, row) : std::pair(row, column);
  };
  memset_async(next, 0, to.lines() * sizeof *next, stream);
  for_indices(from.entries, stream, [=](size_t i) { take(place(i).first); });
  add_up(next, to.lines(), stream);
  for_indices(to.lines() + 1, stream, [=](size_t line) { to.outer.set(line, next[line]); });
  for_indices(from.entries, stream, [=](size_t i) {
    const auto [line, within] = place(i);
    const int64_t slot = take(line);
    to.inner.set(slot, within), sources[slot] = i;
  });
  for_indices(to.lines(), stream,
              [=](size_t line) { sort_line(to.inner, sources, to.outer[line], to.outer[line + 1]); });
  for_indices(to.values ? from.entries : 0, stream,
              [=, size = size_of(to.type)](size_t i) { move_element(to.values, i, from.values, sources[i], size); });
}

// Calls `visit` with the place within a line, and the place in memory, of each element of it that is not zero.
template <class T, class Visit>
void for_nonzeros(const dense &a, int64_t line, Visit visit) {
  for (int64_t within = 0; within < a.columns; ++within)
    if (static_cast<const T *>(a.values)[a.place(line, within)] != T()) visit(within, a.place(line, within));
}

// Sets where the lines start, and with `has_room` the entries too.
template <class = void>
status_t from_dense(handle_t h, const dense &given, matrix &result, bool has_room) {
  const matrix to = result;
  const dense a = given.transposed_if(to.format == format_csc);
  const scratch<int64_t> memory(a.rows + 1);
  int64_t *const starts = memory.get();
  xlate::detail::with_blas_type(a.type, [&](auto zero) {
    using T = decltype(zero);
    for_indices(a.rows, h->stream, [=](size_t line) {
      starts[line] = 0, for_nonzeros<T>(a, line, [=](int64_t, size_t) { ++starts[line]; });
    });
    result.entries = add_up(starts, a.rows, h->stream);
    for_indices(a.rows + 1, h->stream, [=](size_t line) {
      int64_t slot = starts[line];
      if (to.format != format_coo) to.outer.set(line, slot);
      if (!has_room || int64_t(line) == a.rows) return;
      for_nonzeros<T>(a, line, [&](int64_t within, size_t place) {
        if (to.format == format_coo) to.outer.set(slot, line);
        to.inner.set(slot, within), move_element(to.values, slot++, a.values, place, sizeof(T));
      });
    });
  });
  return status_success;
}

}  // namespace detail

template <class = void>
status_t gather(handle_t h, dense_descr_t from, sp_vec_descr_t to) {
  detail::for_indices(to->entries, h->stream, [x = *to, y = from->values](size_t i) {
    detail::move_element(x.values, i, y, x.places[i], detail::size_of(x.type));
  });
  return status_success;
}
template <class = void>
status_t scatter(handle_t h, sp_vec_descr_t from, dense_descr_t to) {
  detail::for_indices(from->entries, h->stream, [x = *from, y = to->values](size_t i) {
    detail::move_element(y, x.places[i], x.values, i, detail::size_of(x.type));
  });
  return status_success;
}

template <class = void>
status_t sparse_to_dense(handle_t h, sp_mat_descr_t from, dense_descr_t to, algorithm_t, void *) {
  const size_t size = detail::size_of(to->type);
  const detail::dense lines = to->transposed_if(to->is_by_rows);
  memset_2d_async(to->values, to->lead * size, 0, lines.rows * size, lines.columns, h->stream);
  detail::for_indices(from->entries, h->stream, [=, a = *from, b = *to](size_t i) {
    const auto [row, column] = a.place(i);
    detail::move_element(b.values, b.place(row, column), a.values, i, size);
  });
  return status_success;
}
template <class Late = void>
status_t dense_to_sparse_analysis(handle_t h, dense_descr_t from, sp_mat_descr_t to, algorithm_t, void *) {
  return detail::from_dense<Late>(h, *from, *to, false);
}
template <class Late = void>
status_t dense_to_sparse_convert(handle_t h, dense_descr_t from, sp_mat_descr_t to, algorithm_t, void *) {
  return detail::from_dense<Late>(h, *from, *to, true);
}

template <class Late = void>
status_t csr2csc_ex2(handle_t h, int rows, int columns, int entries, const void *values, const int *starts,
                     const int *places, void *new_values, int *new_starts, int *new_places, data_type type,
                     action_t action, index_base_t base, algorithm_t, void *) {
  const matrix from{format_csr,
                    rows,
                    columns,
                    entries,
                    detail::ints(starts, base),
                    detail::ints(places, base),
                    const_cast<void *>(values),
                    type};
  const matrix to{format_csc,
                  rows,
                  columns,
                  entries,
                  detail::ints(new_starts, base),
                  detail::ints(new_places, base),
                  action ? new_values : nullptr,
                  type};
  return detail::compress<Late>(to, from, h->stream), status_success;
}

template <class = void>
status_t xcoo2csr(handle_t h, const int *rows, int entries, int count, int *starts, index_base_t base) {
  detail::for_indices(count + 1, h->stream,
                      [=](size_t row) { starts[row] = int(detail::ints(rows, base).below(entries, row)) + base; });
  return status_success;
}
template <class = void>
status_t xcsr2coo(handle_t h, const int *starts, int entries, int count, int *rows, index_base_t base) {
  detail::for_indices(entries, h->stream,
                      [=](size_t i) { rows[i] = int(detail::ints(starts, base).below(count + 1, i + 1)) - 1 + base; });
  return status_success;
}
template <class = void>
status_t create_identity_permutation(handle_t h, int count, int *out) {
  return detail::for_indices(count, h->stream, [=](size_t i) { out[i] = int(i); }), status_success;
}
// The first start is the base.
template <class = void>
status_t xcsrsort(handle_t h, int rows, int, int, steps_t, const int *starts, int *places, int *permutation, void *) {
  detail::for_indices(rows, h->stream, [=](size_t row) {
    detail::sort_line(detail::ints(places, 0), permutation, starts[row] - *starts, starts[row + 1] - *starts);
  });
  return status_success;
}
template <class Late = void>
status_t xcscsort(handle_t h, int rows, int columns, int entries, steps_t, const int *starts, int *places,
                  int *permutation, void *) {
  return xcsrsort<Late>(h, columns, rows, entries, nullptr, starts, places, permutation, nullptr);
}

}  // namespace xlate::sparse

#endif  // XLATE_SYCL_LIBRARIES_SPARSE_CONVERSIONS_H
