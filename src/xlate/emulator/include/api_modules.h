// The driver API's modules. runtime/modules.h says what they are here.
#ifndef XLATE_EMU_API_MODULES_H
#define XLATE_EMU_API_MODULES_H

#include "api_driver.h"
#include "api_kernels.h"
#include "runtime/modules.h"

typedef xlate::emu::Module *XL_OR(CUmodule, hipModule_t);
typedef struct XlateFunction *XL_OR(CUfunction, hipFunction_t);

#ifdef XLATE_EMU_HIP
#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)
#else
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define CU_LAUNCH_PARAM_END ((void *)0)
#endif

// None of them has an effect.
enum XL_OR(CUjit_option, hipJitOption) {
  XL_OR(CU_JIT_MAX_REGISTERS, hipJitOptionMaxRegisters),
  XL_OR(CU_JIT_THREADS_PER_BLOCK, hipJitOptionThreadsPerBlock),
  XL_OR(CU_JIT_WALL_TIME, hipJitOptionWallTime),
  XL_OR(CU_JIT_INFO_LOG_BUFFER, hipJitOptionInfoLogBuffer),
  XL_OR(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, hipJitOptionInfoLogBufferSizeBytes),
  XL_OR(CU_JIT_ERROR_LOG_BUFFER, hipJitOptionErrorLogBuffer),
  XL_OR(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, hipJitOptionErrorLogBufferSizeBytes),
  XL_OR(CU_JIT_OPTIMIZATION_LEVEL, hipJitOptionOptimizationLevel)
};
#define XLATE_FUNCTION_ATTRIBUTE(name) XL_OR(CU_FUNC_ATTRIBUTE_##name, HIP_FUNC_ATTRIBUTE_##name)
enum XL_OR(CUfunction_attribute, hipFunction_attribute) {
  XLATE_FUNCTION_ATTRIBUTE(MAX_THREADS_PER_BLOCK),
  XLATE_FUNCTION_ATTRIBUTE(SHARED_SIZE_BYTES),
  XLATE_FUNCTION_ATTRIBUTE(CONST_SIZE_BYTES),
  XLATE_FUNCTION_ATTRIBUTE(LOCAL_SIZE_BYTES),
  XLATE_FUNCTION_ATTRIBUTE(NUM_REGS)
};

#define XLATE_FOUND(thing, otherwise) ((thing) ? XL_DONE : XL_STATUS(xlate::emu::otherwise))
XLATE_DRIVER(ModuleLoadData, (xlate::emu::Module * *module, const void *image),
             XLATE_FOUND(*module = xlate::emu::load_module(image), invalid_image))
XLATE_DRIVER(ModuleLoadDataEx,
             (xlate::emu::Module * *module, const void *image, unsigned, XL_OR(CUjit_option, hipJitOption) *, void **),
             XL_OR(cuModuleLoadData, hipModuleLoadData)(module, image))
inline XLATE_RESULT XL_OR(cuModuleLoad, hipModuleLoad)(xlate::emu::Module **module, const char *path) {
  const void *const image = xlate::emu::read_module(path);
  return image ? XL_OR(cuModuleLoadData, hipModuleLoadData)(module, image)
               : XLATE_RESULT(xlate::emu::report(xlate::emu::file_not_found));
}
// Its code stays, since work that is held back may need it.
XLATE_DRIVER(ModuleUnload, (xlate::emu::Module *), XL_DONE)
XLATE_DRIVER(ModuleGetFunction, (XlateFunction * *function, xlate::emu::Module *module, const char *name),
             XLATE_FOUND(*function = static_cast<XlateFunction *>(xlate::emu::find_kernel(module, name)), not_found))
inline XLATE_RESULT XL_OR(cuModuleGetGlobal, hipModuleGetGlobal)(XLATE_POINTER *address, size_t *bytes,
                                                                 xlate::emu::Module *module, const char *name) {
  void *const found = xlate::emu::find_variable(module, name);
  if (found && address) *address = (XLATE_POINTER)found;
  if (found && bytes) *bytes = xlate::emu::size_of_symbol(found);
  return XLATE_RESULT(XLATE_FOUND(found, not_found));
}

XLATE_DRIVER_AS(cuLaunchKernel, hipModuleLaunchKernel,
                (XlateFunction * function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                 unsigned block_y, unsigned block_z, unsigned shared_bytes, XL_(Stream_t) stream, void **arguments,
                 void **extra),
                xlate::emu::launch_packed(function,
                                          {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream},
                                          arguments, extra))
XLATE_DRIVER(FuncGetAttribute,
             (int *value, XL_OR(CUfunction_attribute, hipFunction_attribute) attribute, XlateFunction *),
             *value = attribute == XLATE_FUNCTION_ATTRIBUTE(MAX_THREADS_PER_BLOCK) ? 1024
                      : attribute == XLATE_FUNCTION_ATTRIBUTE(NUM_REGS)            ? 32
                                                                                   : 0,
             XL_DONE)
XLATE_DRIVER_AS(cuOccupancyMaxActiveBlocksPerMultiprocessor, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
                (int *blocks, XlateFunction *function, int threads, size_t bytes),
                XL_(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, function, threads, bytes))

#ifndef XLATE_EMU_HIP
XLATE_DRIVER(ModuleLoadFatBinary, (CUmodule * module, const void *image), cuModuleLoadData(module, image))

#define XLATE_OLD_LAUNCH(name) cu##name
#define XLATE_LAUNCH_PARAMETER(name) CU_LAUNCH_PARAM_##name
#define XLATE_MODULE_LAUNCH cuLaunchKernel
#include "../../support/common/old_launches.h"
#endif

#endif  // XLATE_EMU_API_MODULES_H
