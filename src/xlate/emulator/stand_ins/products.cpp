// The routines of cuBLAS and hipBLAS that BLAS lacks, and cuBLASLt's product: batches, and types named at run time.
#include "blas.h"
#include "typed.h"

#ifdef XLATE_FOR_HIP
#include <hipblaslt/hipblaslt.h>
#else
#include <cublasLt.h>
#endif

namespace xlate::emu::stand_ins {
namespace {

using Computation = CU(blasComputeType_t);

Turn turn_of(Operation op) {
  return op == CU_(BLAS_OP_N) ? Turn::none : op == CU_(BLAS_OP_T) ? Turn::transposed : Turn::adjoint;
}

// An operand that has `rows` and `columns` once it is turned.
Dense operand(const void *data, Type type, Operation op, int rows, int columns, int lead) {
  return turn_of(op) == Turn::none ? Dense{{data, type}, rows, columns, lead}
                                   : Dense{{data, type}, columns, rows, lead};
}

Type type_of_factors(Computation computation, Type result) {
  if (computation == CU_(BLAS_COMPUTE_16F) || computation == CU_(BLAS_COMPUTE_16F_PEDANTIC)) return DATA(R_16F);
  if (computation == CU_(BLAS_COMPUTE_32I) || computation == CU_(BLAS_COMPUTE_32I_PEDANTIC)) return DATA(R_32I);
  return is_complex(result) || result == DATA(R_64F) ? result : DATA(R_32F);
}

// The matrices of a batch: at a stride from `first`, or where it lists them.
struct Batch {
  const void *first;
  Type type;
  int lead;
  long long stride;
  bool is_list;
  const void *operator[](int i) const {
    return is_list ? static_cast<const void *const *>(first)[i] : Array{first, type}.from(i * stride).data;
  }
};

#define SHAPE const void *handle, Operation a_op, Operation b_op, int m, int n, int k

BlasStatus products(SHAPE, const void *alpha, Batch a, Batch b, const void *beta, Batch c, int count, Type factors) {
  const Factor scale(alpha, factors, context(handle).pointer_mode), kept(beta, factors, context(handle).pointer_mode);
  return in_stream(handle, [=] {
    for (int i = 0; i < count; ++i) {
      const Dense out{{c[i], c.type}, m, n, c.lead};
      out.store(*scale * product(operand(a[i], a.type, a_op, m, k, a.lead), turn_of(a_op),
                                 operand(b[i], b.type, b_op, k, n, b.lead), turn_of(b_op)) +
                out.times(*kept));
    }
  });
}

#define TYPED(a) const void *a, Type a##_type, int a##_lead
#define STRIDED(a) \
  Batch { a, a##_type, a##_lead, a##_stride, false }
#define LISTED(a) \
  Batch { a, a##_type, a##_lead, 0, true }

BlasStatus strided_ex(SHAPE, const void *alpha, TYPED(a), long long a_stride, TYPED(b), long long b_stride,
                      const void *beta, TYPED(c), long long c_stride, int count, Computation computation, int) {
  return products(handle, a_op, b_op, m, n, k, alpha, STRIDED(a), STRIDED(b), beta, STRIDED(c), count,
                  type_of_factors(computation, c_type));
}
BlasStatus listed_ex(SHAPE, const void *alpha, TYPED(a), TYPED(b), const void *beta, TYPED(c), int count,
                     Computation computation, int) {
  return products(handle, a_op, b_op, m, n, k, alpha, LISTED(a), LISTED(b), beta, LISTED(c), count,
                  type_of_factors(computation, c_type));
}
BlasStatus single_ex(SHAPE, const void *alpha, TYPED(a), TYPED(b), const void *beta, TYPED(c),
                     Computation computation = CU_(BLAS_COMPUTE_32F), int = 0) {
  return strided_ex(handle, a_op, b_op, m, n, k, alpha, a, a_type, a_lead, 0, b, b_type, b_lead, 0, beta, c, c_type,
                    c_lead, 0, 1, computation, 0);
}

#define PLAIN(a) const void *a, int a##_lead

BlasStatus strided(Type type, SHAPE, const void *alpha, PLAIN(a), long long a_stride, PLAIN(b), long long b_stride,
                   const void *beta, PLAIN(c), long long c_stride, int count) {
  const Type a_type = type, b_type = type, c_type = type;
  return products(handle, a_op, b_op, m, n, k, alpha, STRIDED(a), STRIDED(b), beta, STRIDED(c), count, type);
}
BlasStatus listed(Type type, SHAPE, const void *alpha, PLAIN(a), PLAIN(b), const void *beta, PLAIN(c), int count) {
  const Type a_type = type, b_type = type, c_type = type;
  return products(handle, a_op, b_op, m, n, k, alpha, LISTED(a), LISTED(b), beta, LISTED(c), count, type);
}
BlasStatus single(Type type, SHAPE, const void *alpha, PLAIN(a), PLAIN(b), const void *beta, PLAIN(c)) {
  return strided(type, handle, a_op, b_op, m, n, k, alpha, a, a_lead, 0, b, b_lead, 0, beta, c, c_lead, 0, 1);
}

BlasStatus geam(Type type, const void *handle, Operation a_op, Operation b_op, int m, int n, const void *alpha,
                PLAIN(a), const void *beta, PLAIN(b), PLAIN(c)) {
  const Factor first(alpha, type, context(handle).pointer_mode), second(beta, type, context(handle).pointer_mode);
  return in_stream(handle, [=] {
    Dense{{c, type}, m, n, c_lead}.store(operand(a, type, a_op, m, n, a_lead).times(*first, turn_of(a_op)) +
                                         operand(b, type, b_op, m, n, b_lead).times(*second, turn_of(b_op)));
  });
}

// A vector as a matrix of one row.
Dense row(const void *x, Type type, int n, int step) {
  return {Array{x, type}.from(step < 0 ? int64_t(1 - n) * step : 0), 1, n, step};
}

BlasStatus dgmm(Type type, const void *handle, CU(blasSideMode_t) side, int m, int n, PLAIN(a), const void *x, int step,
                PLAIN(c)) {
  return in_stream(handle, [=] {
    const bool is_left = side == CU_(BLAS_SIDE_LEFT);
    const Eigen::VectorXcd scales = row(x, type, is_left ? m : n, step).load(Turn::transposed);
    const Matrix<Number> given = Dense{{a, type}, m, n, a_lead}.load();
    Dense{{c, type}, m, n, c_lead}.store(is_left ? Matrix<Number>(scales.asDiagonal() * given)
                                                 : given * scales.asDiagonal());
  });
}

BlasStatus dot_ex(Turn turn, const void *handle, int n, TYPED(x), TYPED(y), void *result, Type result_type, Type) {
  return for_result(handle, [=] {
    Array{result, result_type}.set(0,
                                   product(row(y, y_type, n, y_lead), Turn::none, row(x, x_type, n, x_lead), turn)(0));
  });
}
BlasStatus nrm2_ex(const void *handle, int n, TYPED(x), void *result, Type result_type, Type) {
  return for_result(handle, [=] { Array{result, result_type}.set(0, row(x, x_type, n, x_lead).load().norm()); });
}
BlasStatus axpy_ex(const void *handle, int n, const void *alpha, Type alpha_type, TYPED(x), TYPED(y), Type) {
  const Factor scale(alpha, alpha_type, context(handle).pointer_mode);
  return in_stream(handle, [=] {
    row(y, y_type, n, y_lead).store(row(x, x_type, n, x_lead).times(*scale) + row(y, y_type, n, y_lead).load());
  });
}
BlasStatus scal_ex(const void *handle, int n, const void *alpha, Type alpha_type, TYPED(x), Type) {
  const Factor scale(alpha, alpha_type, context(handle).pointer_mode);
  return in_stream(handle, [=] { row(x, x_type, n, x_lead).store(*scale * row(x, x_type, n, x_lead).load()); });
}

// ---- cuBLASLt ----

#define LT_(name) CU_(BLASLT_##name)

struct Plan {
  Type factors;
  Operation a_op = CU_(BLAS_OP_N), b_op = CU_(BLAS_OP_N);
  int epilogue = LT_(EPILOGUE_DEFAULT), pointer_mode = 0, bias_type = -1;
  const void *bias = nullptr;
};

template <class T>
BlasStatus assign(T &member, const void *value, size_t bytes) {
  if (bytes != sizeof member) return CU_(BLAS_STATUS_INVALID_VALUE);
  return std::memcpy(&member, value, bytes), Done();
}

BlasStatus set_in_plan(void *handle, int attribute, const void *value, size_t bytes) {
  Plan &plan = *static_cast<Plan *>(handle);
  switch (attribute) {
    case LT_(MATMUL_DESC_TRANSA):
      return assign(plan.a_op, value, bytes);
    case LT_(MATMUL_DESC_TRANSB):
      return assign(plan.b_op, value, bytes);
    case LT_(MATMUL_DESC_EPILOGUE):
      return assign(plan.epilogue, value, bytes);
    case LT_(MATMUL_DESC_POINTER_MODE):
      return assign(plan.pointer_mode, value, bytes);
    case LT_(MATMUL_DESC_BIAS_POINTER):
      return assign(plan.bias, value, bytes);
    case LT_(MATMUL_DESC_BIAS_DATA_TYPE):
      return assign(plan.bias_type, value, bytes);
  }
  lacks("this attribute in " CU_OR("cu", "hip") "blasLtMatmulDescSetAttribute");
}

BlasStatus set_in_layout(void *handle, int attribute, const void *value, size_t bytes) {
  Dense &layout = *static_cast<Dense *>(handle);
  int order = 0;
  switch (attribute) {
    case LT_(MATRIX_LAYOUT_TYPE):
      return assign(layout.values.type, value, bytes);
    case LT_(MATRIX_LAYOUT_ROWS):
      return assign(layout.rows, value, bytes);
    case LT_(MATRIX_LAYOUT_COLS):
      return assign(layout.columns, value, bytes);
    case LT_(MATRIX_LAYOUT_LD):
      return assign(layout.lead, value, bytes);
    case LT_(MATRIX_LAYOUT_BATCH_COUNT):
      return assign(layout.count, value, bytes);
    case LT_(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET):
      return assign(layout.stride, value, bytes);
    case LT_(MATRIX_LAYOUT_ORDER):
      assign(order, value, bytes), layout.is_by_rows = order == LT_(ORDER_ROW);
      if (layout.is_by_rows || order == LT_(ORDER_COL)) return Done();
  }
  lacks("this attribute in " CU_OR("cu", "hip") "blasLtMatrixLayoutSetAttribute");
}

Number activated(int epilogue, Number value) {
  const double x = value.real();
  if (epilogue == LT_(EPILOGUE_RELU) || epilogue == LT_(EPILOGUE_RELU_BIAS)) return x > 0 ? x : 0;
  if (epilogue == LT_(EPILOGUE_GELU) || epilogue == LT_(EPILOGUE_GELU_BIAS))
    return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
  if (epilogue != LT_(EPILOGUE_DEFAULT) && epilogue != LT_(EPILOGUE_BIAS)) lacks("this epilogue of a product");
  return value;
}

Dense laid_out(const void *data, const void *layout) {
  Dense made = *static_cast<const Dense *>(layout);
  return made.values.data = data, made;
}

#define LAID_OUT(a) const void *a##_data, const void *a##_layout

BlasStatus matmul(const void *, const void *described, const void *alpha, LAID_OUT(a), LAID_OUT(b), const void *beta,
                  LAID_OUT(c), LAID_OUT(d), const void *, void *, size_t, void *stream) {
  const Plan plan = *static_cast<const Plan *>(described);
  if (plan.pointer_mode > 1) lacks("vectors of factors in a product");
  const Factor scale(alpha, plan.factors, plan.pointer_mode), kept(beta, plan.factors, plan.pointer_mode);
  const Dense a = laid_out(a_data, a_layout), b = laid_out(b_data, b_layout), d = laid_out(d_data, d_layout);
  const Dense c = laid_out(c_data, c_layout ? c_layout : d_layout);
  const bool turns_a = plan.a_op != CU_(BLAS_OP_N), turns_b = plan.b_op != CU_(BLAS_OP_N);
  if ((turns_a ? a.columns : a.rows) != d.rows || (turns_b ? b.rows : b.columns) != d.columns ||
      (turns_a ? a.rows : a.columns) != (turns_b ? b.columns : b.rows))
    return CU_(BLAS_STATUS_INVALID_VALUE);
  const Type usual_bias = d.values.type == DATA(R_8I) ? plan.factors : d.values.type;
  const Dense bias{{plan.bias, plan.bias_type < 0 ? usual_bias : Type(plan.bias_type)}, d.rows, d.columns, 0};
  return as_kernel(static_cast<Stream *>(stream), [=] {
    for (int i = 0; i < d.count; ++i) {
      const Matrix<Number> sum = *scale * product(a.at(i), turn_of(plan.a_op), b.at(i), turn_of(plan.b_op)) +
                                 c.at(i).times(*kept) + bias.times(plan.epilogue & LT_(EPILOGUE_BIAS) ? 1 : 0);
      d.at(i).store(sum.unaryExpr([&](Number value) { return activated(plan.epilogue, value); }));
    }
  });
}

}  // namespace

#define PASSING(name, ...) ADAPT(blas##name, [](auto... given) { return __VA_ARGS__; })
#define OF_TYPE(T, type) \
  PASSING(T##gemmStridedBatched, strided(DATA(type), given...)) PASSING(T##gemmBatched, listed(DATA(type), given...))
#define OF_BLAS_TYPE(T, type) \
  OF_TYPE(T, type) PASSING(T##geam, geam(DATA(type), given...)) PASSING(T##dgmm, dgmm(DATA(type), given...))

// clang-format off
OF_BLAS_TYPE(S, R_32F) OF_BLAS_TYPE(D, R_64F) OF_BLAS_TYPE(C, C_32F) OF_BLAS_TYPE(Z, C_64F) OF_TYPE(H, R_16F)
PASSING(Hgemm, single(DATA(R_16F), given...))
PASSING(DotEx, dot_ex(Turn::transposed, given...)) PASSING(DotcEx, dot_ex(Turn::adjoint, given...))
PASSING(Nrm2Ex, nrm2_ex(given...)) PASSING(AxpyEx, axpy_ex(given...)) PASSING(ScalEx, scal_ex(given...))
#ifndef XLATE_FOR_HIP
PASSING(SgemmEx, single_ex(given...))
#endif

// In C++ these have a second form, so their declarations cannot be asked.
#define OVERLOADED(name, function) OVERLOADED_EXPANDED(CU(blas##name), function)
#define OVERLOADED_EXPANDED(name, function) XLATE_EXPORT(name, function)
OVERLOADED(GemmEx, single_ex) OVERLOADED(GemmStridedBatchedEx, strided_ex) OVERLOADED(GemmBatchedEx, listed_ex)

ADAPT(blasLtCreate, create<Context>) ADAPT(blasLtDestroy, destroy<Context>)
ADAPT(blasLtMatmulDescDestroy, destroy<Plan>) ADAPT(blasLtMatrixLayoutDestroy, destroy<Dense>)
ADAPT(blasLtMatmulPreferenceCreate, create<char>) ADAPT(blasLtMatmulPreferenceDestroy, destroy<char>)
ADAPT(blasLtMatmulPreferenceSetAttribute, nothing) PASSING(LtMatmul, matmul(given...))
PASSING(LtMatmulDescSetAttribute, set_in_plan(given...)) PASSING(LtMatrixLayoutSetAttribute, set_in_layout(given...))
    // clang-format on

    ADAPT(blasLtMatmulDescCreate,
          [](auto *made, Computation, Type factors) -> BlasStatus {
            return *reinterpret_cast<Plan **>(made) = new Plan{factors}, Done();
          }) ADAPT(blasLtMatrixLayoutCreate,
                   [](auto *made, Type type, uint64_t rows, uint64_t columns, int64_t lead) -> BlasStatus {
                     return *reinterpret_cast<Dense **>(made) =
                                new Dense{{nullptr, type}, int64_t(rows), int64_t(columns), lead},
                                                    Done();
                   })
        ADAPT(blasLtMatmulAlgoGetHeuristic,
              [](auto, auto, auto, auto, auto, auto, auto, int wanted, auto *choices, int *found) -> BlasStatus {
                *found = wanted > 0;
                return std::memset(static_cast<void *>(choices), 0, *found * sizeof *choices), Done();
              })

}  // namespace xlate::emu::stand_ins
