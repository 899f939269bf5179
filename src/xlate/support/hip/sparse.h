// A triangular solve, which in hipSPARSE is given the analysis's buffer once more.
#ifndef XLATE_HIP_SPARSE_H
#define XLATE_HIP_SPARSE_H

#include <hipsparse/hipsparse.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#define xlate_sparseSpSM_analysis cusparseSpSM_analysis
#define xlate_sparseSpSM_solve cusparseSpSM_solve
#else
#include <map>
#include <mutex>

inline void *&xlate_buffer_of(hipsparseSpSMDescr_t solver) {
  static std::mutex mutex;
  static std::map<hipsparseSpSMDescr_t, void *> buffers;
  const std::lock_guard<std::mutex> lock(mutex);
  return buffers[solver];
}

#define XLATE_SOLVE_PARAMETERS                                                                               \
  hipsparseHandle_t handle, hipsparseOperation_t a_op, hipsparseOperation_t b_op, const void *alpha,         \
      hipsparseConstSpMatDescr_t a, hipsparseConstDnMatDescr_t b, hipsparseDnMatDescr_t c, hipDataType type, \
      hipsparseSpSMAlg_t method, hipsparseSpSMDescr_t solver

inline hipsparseStatus_t xlate_sparseSpSM_analysis(XLATE_SOLVE_PARAMETERS, void *buffer) {
  return hipsparseSpSM_analysis(handle, a_op, b_op, alpha, a, b, c, type, method, solver,
                                xlate_buffer_of(solver) = buffer);
}
inline hipsparseStatus_t xlate_sparseSpSM_solve(XLATE_SOLVE_PARAMETERS) {
  return hipsparseSpSM_solve(handle, a_op, b_op, alpha, a, b, c, type, method, solver, xlate_buffer_of(solver));
}
#endif

#endif  // XLATE_HIP_SPARSE_H
