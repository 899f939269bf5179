// The first cuBLAS API: no handle, letters for options, scalars by value, and errors to be asked for.
#include <cstdio>
#include <cublas.h>

void handleless() {
  const float values[6] = {1, -2, 3, 4, -9, 6};
  float *a, *c, result[4];
  cublasStatus status = cublasInit();
  cublasAlloc(6, sizeof(float), (void **)&a), cublasAlloc(4, sizeof(float), (void **)&c);
  cublasSetVector(6, sizeof(float), values, 1, a, 1);
  cublasSgemm('t', 'N', 2, 2, 3, 2.0f, a, 3, a, 3, 0.0f, c, 2);
  cublasSaxpy(2, -1.0f, a, 2, c, 1);
  cublasSgemv('n', 2, 3, 1.0f, a, 2, a, 1, 1.0f, c + 2, 1);
  cublasSscal(4, 0.5f, c, 1);
  cublasGetVector(4, sizeof(float), c, 1, result, 1);
  printf("handleless: %g %g %g %g\n", result[0], result[1], result[2], result[3]);
  printf("returned: %g %d %g\n", cublasSdot(3, a, 1, a + 3, 1), cublasIsamax(6, a, 1), cublasSasum(6, a, 1));
  const int before = cublasGetError();
  cublasSgemm('n', 'n', 2, 2, -1, 2.0f, a, 3, a, 3, 0.0f, c, 2);
  const int after = cublasGetError();
  printf("errors: %d %d %d %d\n", int(status), before, after, int(cublasGetError()));
  cublasFree(a), cublasFree(c), cublasShutdown();
}
