// NVRTC and hipRTC.
#ifndef XLATE_EMU_API_RTC_H
#define XLATE_EMU_API_RTC_H

#include "language.h"
#include "runtime/modules.h"

#define XLATE_RTC(name) XL_OR(nvrtc##name, hiprtc##name)
// clang-format off
#define XLATE_RTC_RESULTS(X) \
  X(SUCCESS) X(ERROR_OUT_OF_MEMORY) X(ERROR_PROGRAM_CREATION_FAILURE) X(ERROR_INVALID_INPUT) X(ERROR_INVALID_PROGRAM) \
  X(ERROR_INVALID_OPTION) X(ERROR_COMPILATION) X(ERROR_BUILTIN_OPERATION_FAILURE) \
  X(ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) X(ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION) \
  X(ERROR_NAME_EXPRESSION_NOT_VALID) X(ERROR_INTERNAL_ERROR)
// clang-format on
#define XLATE_RTC_STATUS(name) XL_OR(NVRTC_##name, HIPRTC_##name)
#define XLATE_RTC_VALUE(name) XLATE_RTC_STATUS(name),
#define XLATE_RTC_NAME(name) XL_OR("NVRTC_", "HIPRTC_") #name,
#define XLATE_RTC_CALL(name, parameters, ...) \
  inline XLATE_RTC(Result) XLATE_RTC(name) parameters { return XLATE_RTC(Result)((__VA_ARGS__)); }
#define XLATE_RTC_TEXT(name, part)                                                                                \
  XLATE_RTC_CALL(Get##name##Size, (xlate::emu::Source * program, size_t *bytes), *bytes = part(program).bytes, 0) \
  XLATE_RTC_CALL(Get##name, (xlate::emu::Source * program, char *text),                                           \
                 memcpy(text, part(program).start, part(program).bytes), 0)

enum XLATE_RTC(Result) { XLATE_RTC_RESULTS(XLATE_RTC_VALUE) };
typedef xlate::emu::Source *XLATE_RTC(Program);

inline const char *XLATE_RTC(GetErrorString)(XLATE_RTC(Result) result) {
  static const char *const names[] = {XLATE_RTC_RESULTS(XLATE_RTC_NAME)};
  return names[result];
}

XLATE_RTC_CALL(Version, (int *major, int *minor), *major = XL_OR(13, 9), *minor = 0)
XLATE_RTC_CALL(CreateProgram,
               (xlate::emu::Source * *program, const char *text, const char *name, int count,
                const char *const *headers, const char *const *names),
               *program = xlate::emu::new_source(text, name, count, headers, names), 0)
XLATE_RTC_CALL(DestroyProgram, (xlate::emu::Source * *program), delete_source(*program), *program = nullptr, 0)
XLATE_RTC_CALL(CompileProgram, (xlate::emu::Source * program, int count, const char *const *options),
               compile(program, XL_OR(false, true), count, options) ? XLATE_RTC_STATUS(SUCCESS)
                                                                    : XLATE_RTC_STATUS(ERROR_COMPILATION))
XLATE_RTC_CALL(AddNameExpression, (xlate::emu::Source * program, const char *expression),
               add_expression(program, expression), 0)
XLATE_RTC_CALL(GetLoweredName, (xlate::emu::Source * program, const char *expression, const char **name),
               (*name = lowered_name(program, expression)) ? XLATE_RTC_STATUS(SUCCESS)
                                                           : XLATE_RTC_STATUS(ERROR_NAME_EXPRESSION_NOT_VALID))
XLATE_RTC_TEXT(ProgramLog, log_of)
#ifdef XLATE_EMU_HIP
XLATE_RTC_TEXT(Code, code_of)
#else
XLATE_RTC_TEXT(PTX, code_of)
XLATE_RTC_TEXT(CUBIN, code_of)
#endif

#endif  // XLATE_EMU_API_RTC_H
