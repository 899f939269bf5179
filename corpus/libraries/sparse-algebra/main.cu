// cuSPARSE beyond products with a vector: other formats, triangular solves, sampled and sparse products, conversions.
#include <cstdio>
#include <cusparse.h>
#include <vector>

template <class T> T *upload(const std::vector<T> &host) {
  T *device;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}
template <class T> T *zeros(size_t count) { return upload(std::vector<T>(count + 1)); }

template <class T> void show(const char *name, const T *device, int count) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  printf("%s:", name);
  for (T value : host) printf(" %g", double(value) + 0.0);
  printf("\n");
}

constexpr cusparseOperation_t PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE, TURNED = CUSPARSE_OPERATION_TRANSPOSE;
constexpr cusparseIndexType_t INTS = CUSPARSE_INDEX_32I;
constexpr cusparseIndexBase_t ZERO = CUSPARSE_INDEX_BASE_ZERO;

cusparseDnMatDescr_t dense(double *values, int rows, int columns, cusparseOrder_t order) {
  cusparseDnMatDescr_t made;
  cusparseCreateDnMat(&made, rows, columns, order == CUSPARSE_ORDER_ROW ? columns : rows, values, CUDA_R_64F, order);
  return made;
}

int main() {
  cusparseHandle_t h;
  cusparseCreate(&h);
  const double one = 1, two = 2, none = 0;
  size_t bytes;
  int *starts = upload<int>({0, 1, 3, 5}), *columns = upload<int>({0, 0, 1, 0, 2});
  double *values = upload<double>({2, 1, 4, -3, 0.5});
  cusparseSpMatDescr_t lower, listed, sampled, square, found;
  cusparseCreateCsr(&lower, 3, 3, 5, starts, columns, values, INTS, INTS, ZERO, CUDA_R_64F);

  double *out = zeros<double>(9);
  const auto b = dense(upload<double>({1, 2, 3, 4, 5, 6}), 3, 2, CUSPARSE_ORDER_ROW), c = dense(out, 3, 2, CUSPARSE_ORDER_ROW);
  cusparseCreateCoo(&listed, 3, 3, 3, upload<int>({1, 1, 3}), upload<int>({1, 3, 2}), values, INTS, CUSPARSE_INDEX_BASE_ONE, CUDA_R_64F);
  cusparseSpMM_bufferSize(h, TURNED, PLAIN, &two, listed, b, &none, c, CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT, &bytes);
  cusparseSpMM(h, TURNED, PLAIN, &two, listed, b, &none, c, CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT, zeros<char>(bytes));
  show("coordinates", out, 6);

  for (cusparseOperation_t op : {PLAIN, TURNED}) {
    cusparseSpSMDescr_t solver;
    cusparseSpSM_createDescr(&solver);
    cusparseSpSM_bufferSize(h, op, PLAIN, &two, lower, b, c, CUDA_R_64F, CUSPARSE_SPSM_ALG_DEFAULT, solver, &bytes);
    cusparseSpSM_analysis(h, op, PLAIN, &two, lower, b, c, CUDA_R_64F, CUSPARSE_SPSM_ALG_DEFAULT, solver, zeros<char>(bytes));
    cusparseSpSM_solve(h, op, PLAIN, &two, lower, b, c, CUDA_R_64F, CUSPARSE_SPSM_ALG_DEFAULT, solver);
    cusparseSpSM_destroyDescr(solver);
    show("solved", out, 6);
  }

  double *samples = upload<double>({1, 1, 1, 1, 1});
  cusparseCreateCsr(&sampled, 3, 3, 5, starts, columns, samples, INTS, INTS, ZERO, CUDA_R_64F);
  cusparseSDDMM_bufferSize(h, PLAIN, TURNED, &one, b, b, &two, sampled, CUDA_R_64F, CUSPARSE_SDDMM_ALG_DEFAULT, &bytes);
  cusparseSDDMM(h, PLAIN, TURNED, &one, b, b, &two, sampled, CUDA_R_64F, CUSPARSE_SDDMM_ALG_DEFAULT, zeros<char>(bytes));
  show("sampled", samples, 5);

  cusparseSpGEMMDescr_t steps;
  cusparseSpGEMM_createDescr(&steps);
  int *new_starts = zeros<int>(4), *new_columns = zeros<int>(9);
  cusparseCreateCsr(&square, 3, 3, 0, new_starts, nullptr, nullptr, INTS, INTS, ZERO, CUDA_R_64F);
#define PRODUCT h, PLAIN, PLAIN, &two, lower, sampled, &none, square, CUDA_R_64F, CUSPARSE_SPGEMM_DEFAULT, steps
  cusparseSpGEMM_workEstimation(PRODUCT, &bytes, nullptr);
  cusparseSpGEMM_workEstimation(PRODUCT, &bytes, zeros<char>(bytes));
  cusparseSpGEMM_compute(PRODUCT, &bytes, nullptr);
  cusparseSpGEMM_compute(PRODUCT, &bytes, zeros<char>(bytes));
  int64_t rows, width, entries;
  cusparseSpMatGetSize(square, &rows, &width, &entries);
  cusparseCsrSetPointers(square, new_starts, new_columns, out);
  cusparseSpGEMM_copy(PRODUCT);
  show("product's columns", new_columns, entries), show("product", out, entries);

#define TURNING h, 3, 3, 5, values, starts, columns, out, new_starts, new_columns, CUDA_R_64F, CUSPARSE_ACTION_NUMERIC, ZERO, CUSPARSE_CSR2CSC_ALG1
  cusparseCsr2cscEx2_bufferSize(TURNING, &bytes);
  cusparseCsr2cscEx2(TURNING, zeros<char>(bytes));
  show("column starts", new_starts, 4), show("rows", new_columns, 5), show("by columns", out, 5);

  const auto whole = dense(out, 3, 3, CUSPARSE_ORDER_COL);
  cusparseSparseToDense_bufferSize(h, lower, whole, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes);
  cusparseSparseToDense(h, lower, whole, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, zeros<char>(bytes));
  show("dense", out, 9);
  cusparseCreateCsr(&found, 3, 3, 0, new_starts, nullptr, nullptr, INTS, INTS, ZERO, CUDA_R_64F);
  cusparseDenseToSparse_bufferSize(h, whole, found, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes);
  char *work = zeros<char>(bytes);
  cusparseDenseToSparse_analysis(h, whole, found, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, work);
  cusparseSpMatGetSize(found, &rows, &width, &entries);
  cusparseCsrSetPointers(found, new_starts, new_columns, samples);
  cusparseDenseToSparse_convert(h, whole, found, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, work);
  show("sparse again", samples, entries), show("its starts", new_starts, 4);
}
