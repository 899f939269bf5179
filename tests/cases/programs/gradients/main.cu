// cuBLASLt's epilogues for training, a product with a diagonal matrix, and a batch of products with vectors.
#include <cublasLt.h>
#include <cublas_v2.h>

#include <cstdio>
#include <vector>

constexpr int m = 16, n = 8, k = 32;

float *filled(int count, int period) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) values[i] = (i * 7 % period - period / 2) / 8.f;
  float *memory;
  cudaMalloc(&memory, count * sizeof(float));
  cudaMemcpy(memory, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  return memory;
}

void show(const char *name, int status, const float *memory, int count) {
  std::vector<float> values(count);
  cudaMemcpy(values.data(), memory, count * sizeof(float), cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += values[i] * (1 + i % 5);
  printf("%s: %d %.1f\n", name, status, sum);
}

int product(cublasLtEpilogue_t epilogue, cublasOperation_t turn, float *a, float *b, float *d, float *bias, float *aux) {
  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t how;
  cublasLtMatrixLayout_t left, right, result;
  const int64_t lead = m;
  const float one = 1, zero = 0;
  const cublasDataType_t type = CUDA_R_32F;
  cublasLtCreate(&handle);
  cublasLtMatmulDescCreate(&how, CUBLAS_COMPUTE_32F, type);
  cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_SCALE_TYPE, &type, sizeof type);
  cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_TRANSB, &turn, sizeof turn);
  cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
  cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);
  cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, &aux, sizeof aux);
  cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, &lead, sizeof lead);
  cublasLtMatrixLayoutCreate(&left, type, m, k, m);
  cublasLtMatrixLayoutCreate(&right, type, turn ? n : k, turn ? k : n, turn ? n : k);
  cublasLtMatrixLayoutCreate(&result, type, m, n, m);
  return cublasLtMatmul(handle, how, &one, a, left, b, right, &zero, d, result, d, result, nullptr, filled(1 << 20, 3), 4 << 20, 0);
}

int main() {
  float *a = filled(m * k, 11), *b = filled(k * n, 13), *d = filled(m * n, 3), *bias = filled(m, 5), *aux = filled(m * n, 3);
  show("gelu", product(CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLAS_OP_N, a, b, d, bias, aux), d, m * n);
  show("its input", 0, aux, m * n);
  show("its gradient", product(CUBLASLT_EPILOGUE_DGELU, CUBLAS_OP_N, a, b, d, nullptr, aux), d, m * n);
  show("sums of a", product(CUBLASLT_EPILOGUE_BGRADA, CUBLAS_OP_N, a, b, d, bias, nullptr), bias, m);
  show("sums of b", product(CUBLASLT_EPILOGUE_BGRADB, CUBLAS_OP_T, a, b, d, bias, nullptr), bias, n);

  cublasHandle_t handle;
  cublasCreate(&handle);
  show("rows scaled", cublasSdgmm(handle, CUBLAS_SIDE_LEFT, m, n, a, m, b, 2, d, m), d, m * n);
  show("columns scaled", cublasSdgmm(handle, CUBLAS_SIDE_RIGHT, m, n, a, m, b, -1, d, m), d, m * n);
  float *listed[] = {a, a + m * n, b, b + n, d, d + m}, **pointers;
  const float two = 2, half = 0.5f;
  cudaMalloc(&pointers, sizeof listed);
  cudaMemcpy(pointers, listed, sizeof listed, cudaMemcpyHostToDevice);
  show("batch", cublasSgemvBatched(handle, CUBLAS_OP_N, m, n, &two, pointers, m, pointers + 2, 1, &half, pointers + 4, 1, 2), d, 2 * m);
}
