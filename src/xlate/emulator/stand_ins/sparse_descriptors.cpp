// The handles and descriptors of cuSPARSE and hipSPARSE.
#include "sparse.h"

namespace xlate::emu::stand_ins {
namespace {

using IndexType = CU(sparseIndexType_t);

template <class Object>
Done made(void *descriptor, Object object) {
  return *static_cast<Object **>(descriptor) = new Object(object), Done();
}

#define PARTS const void *outer, const void *inner, const void *values

Done compressed(Format format, void *descriptor, int64_t rows, int64_t columns, int64_t entries, PARTS,
                IndexType outer_type, IndexType inner_type, int base, Type type) {
  return made(
      descriptor,
      Sparse{format, rows, columns, entries, {outer, outer_type, base}, {inner, inner_type, base}, {values, type}});
}
Done coordinates(void *descriptor, int64_t rows, int64_t columns, int64_t entries, PARTS, IndexType index_type,
                 int base, Type type) {
  return compressed(Format::coordinates, descriptor, rows, columns, entries, outer, inner, values, index_type,
                    index_type, base, type);
}
Done sparse_vector(void *descriptor, int64_t size, int64_t entries, const void *places, const void *values,
                   IndexType index_type, int base, Type type) {
  return made(descriptor, SparseVector{size, entries, {places, index_type, base}, {values, type}});
}
Done dense_vector(void *descriptor, int64_t size, const void *values, Type type) {
  return made(descriptor, Dense{{values, type}, size, 1, size});
}
Done dense_matrix(void *descriptor, int64_t rows, int64_t columns, int64_t lead, const void *values, Type type,
                  CU(sparseOrder_t) order) {
  return made(descriptor, Dense{{values, type}, rows, columns, lead, order == SPARSE_(ORDER_ROW)});
}

Done set_pointers(const void *descriptor, PARTS) {
  Sparse &matrix = described<Sparse>(descriptor);
  return matrix.outer.data = outer, matrix.inner.data = inner, matrix.values.data = values, Done();
}
template <class Object>
Done set_values(const void *descriptor, const void *values) {
  return described<Object>(descriptor).values.data = values, Done();
}
template <class Object>
Done get_values(const void *descriptor, void **values) {
  return *values = const_cast<void *>(described<Object>(descriptor).values.data), Done();
}

Done get_size(const void *descriptor, int64_t *rows, int64_t *columns, int64_t *entries) {
  const Sparse &matrix = described<Sparse>(descriptor);
  return *rows = matrix.rows, *columns = matrix.columns, *entries = matrix.entries, Done();
}
Done set_sparse_batch(const void *descriptor, int count, int64_t outer_stride, int64_t entry_stride) {
  Sparse &matrix = described<Sparse>(descriptor);
  return matrix.count = count, matrix.outer_stride = outer_stride, matrix.entry_stride = entry_stride, Done();
}
Done set_dense_batch(const void *descriptor, int count, int64_t stride) {
  return described<Dense>(descriptor).count = count, described<Dense>(descriptor).stride = stride, Done();
}
Done set_attribute(const void *descriptor, int attribute, const void *value, size_t) {
  Sparse &matrix = described<Sparse>(descriptor);
  return std::memcpy(attribute == SPARSE_(SPMAT_FILL_MODE) ? static_cast<void *>(&matrix.half) : &matrix.diagonal,
                     value, sizeof(int)),
         Done();
}

const char *status_name(SparseStatus status) {
  return status ? CU_OR("CU", "HIP") "SPARSE_STATUS_INVALID_VALUE" : CU_OR("CU", "HIP") "SPARSE_STATUS_SUCCESS";
}

}  // namespace

#define CREATING(name, ...) PASSING(Create##name, __VA_ARGS__) PASSING(CreateConst##name, __VA_ARGS__)
#define HOLDING(name, Object)                 \
  ADAPT(sparseDestroy##name, destroy<Object>) \
  PASSING(name##SetValues, set_values<Object>(given...)) PASSING(name##GetValues, get_values<Object>(given...))

// clang-format off
ADAPT_HANDLE(sparse) ADAPT(sparseGetErrorName, status_name) ADAPT(sparseGetErrorString, status_name)
ADAPT(sparseSetPointerMode, set<&Context::pointer_mode>) ADAPT(sparseGetPointerMode, get<&Context::pointer_mode>)
CREATING(Csr, compressed(Format::by_rows, given...)) CREATING(Csc, compressed(Format::by_columns, given...))
CREATING(Coo, coordinates(given...)) CREATING(SpVec, sparse_vector(given...))
CREATING(DnVec, dense_vector(given...)) CREATING(DnMat, dense_matrix(given...))
HOLDING(SpMat, Sparse) HOLDING(SpVec, SparseVector) HOLDING(DnVec, Dense) HOLDING(DnMat, Dense)
PASSING(CsrSetPointers, set_pointers(given...)) PASSING(CscSetPointers, set_pointers(given...))
PASSING(CooSetPointers, set_pointers(given...)) PASSING(SpMatGetSize, get_size(given...))
PASSING(CsrSetStridedBatch, set_sparse_batch(given...)) PASSING(DnMatSetStridedBatch, set_dense_batch(given...))
PASSING(SpMatSetAttribute, set_attribute(given...))
    // clang-format on

    ADAPT(sparseCooSetStridedBatch, [](auto matrix, int count, int64_t stride) -> SparseStatus {
      return set_sparse_batch(matrix, count, stride, stride);
    })

}  // namespace xlate::emu::stand_ins
