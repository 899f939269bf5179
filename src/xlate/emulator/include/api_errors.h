// The runtime's error codes and the calls that handle them.
#ifndef XLATE_EMU_API_ERRORS_H
#define XLATE_EMU_API_ERRORS_H

#include "language.h"

#include "../../support/common/error_codes.h"

#define XLATE_ERROR_VALUE(value, in_cuda, in_hip, driver, sycl, text) XL_OR(cuda##in_cuda, hip##in_hip) = value,
#define XLATE_ERROR_TEXT(value, in_cuda, in_hip, driver, sycl, text) \
  case value:                                                        \
    return text;
#define XLATE_ERROR_NAME(value, in_cuda, in_hip, driver, sycl, text) \
  case value:                                                        \
    return XL_OR("cuda" #in_cuda, "hip" #in_hip);

typedef enum XL_OR(cudaError, hipError_t) { XLATE_ERRORS(XLATE_ERROR_VALUE) } XL_(Error_t);
#ifdef XLATE_EMU_HIP
constexpr hipError_t hipErrorMemoryAllocation = hipErrorOutOfMemory,
                     hipErrorInvalidResourceHandle = hipErrorInvalidHandle;
#endif
typedef xlate::emu::Stream *XL_(Stream_t);
typedef xlate::emu::Event *XL_(Event_t);

// The head of a runtime call, and its result.
#define XL_CALL(name) inline XL_(Error_t) XL_(name)
#define XL_STATUS(status) static_cast<XL_(Error_t)>(xlate::emu::report(status))
#define XL_DONE XL_STATUS(xlate::emu::success)
#define XL_INVALID XL_STATUS(xlate::emu::invalid_value)

// How the headers in support/common name things. A HIP port reads some of them again, so hip_runtime.h takes these
// back.
#define XLATE_API(Name, name) XL_(Name)
#define XLATE_OWN(Name, name) XL_(Name)
#define XLATE_STATUS(number) XL_STATUS(number)

XL_CALL(GetLastError)() { return static_cast<XL_(Error_t)>(xlate::emu::last_error(true)); }
XL_CALL(PeekAtLastError)() { return static_cast<XL_(Error_t)>(xlate::emu::last_error(false)); }

inline const char *XL_(GetErrorString)(XL_(Error_t) error) {
  switch (error) { XLATE_ERRORS(XLATE_ERROR_TEXT) }
  return "unrecognized error code";
}
inline const char *XL_(GetErrorName)(XL_(Error_t) error) {
  switch (error) { XLATE_ERRORS(XLATE_ERROR_NAME) }
  return "unrecognized error code";
}

namespace xlate {
namespace emu {

template <class Work>
XL_(Error_t)
enqueue(Stream *stream, graphs::kind type, Work work) {
  const auto run = [](const void *closure) { (*static_cast<const Work *>(closure))(); };
  return static_cast<XL_(Error_t)>(submit(stream, type, run, &work, sizeof work));
}

}  // namespace emu
}  // namespace xlate

#endif  // XLATE_EMU_API_ERRORS_H
