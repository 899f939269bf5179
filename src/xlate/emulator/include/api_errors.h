// The runtime's error codes and the calls that handle them.
#ifndef XLATE_EMU_API_ERRORS_H
#define XLATE_EMU_API_ERRORS_H

#include "language.h"

#define XLATE_ERRORS(X)                                                                                   \
  X(XL_(Success), 0, "no error")                                                                          \
  X(XL_(ErrorInvalidValue), 1, "invalid argument")                                                        \
  X(XL_OR(cudaErrorMemoryAllocation, hipErrorOutOfMemory), 2, "out of memory")                            \
  X(XL_OR(cudaErrorInitializationError, hipErrorNotInitialized), 3, "initialization error")               \
  X(XL_OR(cudaErrorCudartUnloading, hipErrorDeinitialized), 4, "driver shutting down")                    \
  X(XL_(ErrorInvalidConfiguration), 9, "invalid configuration argument")                                  \
  X(XL_(ErrorInvalidPitchValue), 12, "invalid pitch argument")                                            \
  X(XL_(ErrorInvalidSymbol), 13, "invalid device symbol")                                                 \
  X(XL_(ErrorInvalidDevicePointer), 17, "invalid device pointer")                                         \
  X(XL_(ErrorInvalidMemcpyDirection), 21, "invalid copy direction for memcpy")                            \
  X(XL_(ErrorInsufficientDriver), 35, "driver version is insufficient for runtime version")               \
  X(XL_(ErrorInvalidDeviceFunction), 98, "invalid device function")                                       \
  X(XL_(ErrorNoDevice), 100, "no device is detected")                                                     \
  X(XL_(ErrorInvalidDevice), 101, "invalid device ordinal")                                               \
  X(XL_(ErrorUnsupportedLimit), 215, "limit is not supported on this architecture")                       \
  X(XL_OR(cudaErrorInvalidResourceHandle, hipErrorInvalidHandle), 400, "invalid resource handle")         \
  X(XL_(ErrorIllegalState), 401, "the operation cannot be performed in the present state")                \
  X(XL_(ErrorInvalidChannelDescriptor), 20, "invalid channel descriptor")                                 \
  X(XL_(ErrorNotReady), 600, "device not ready")                                                          \
  X(XL_(ErrorIllegalAddress), 700, "an illegal memory access was encountered")                            \
  X(XL_(ErrorLaunchOutOfResources), 701, "too many resources requested for launch")                       \
  X(XL_OR(cudaErrorLaunchTimeout, hipErrorLaunchTimeOut), 702, "the launch timed out and was terminated") \
  X(XL_(ErrorPeerAccessAlreadyEnabled), 704, "peer access is already enabled")                            \
  X(XL_(ErrorAssert), 710, "device-side assert triggered")                                                \
  X(XL_(ErrorLaunchFailure), 719, "unspecified launch failure")                                           \
  X(XL_(ErrorCooperativeLaunchTooLarge), 720, "too many blocks in cooperative launch")                    \
  X(XL_(ErrorNotSupported), 801, "operation not supported")                                               \
  X(XL_(ErrorUnknown), 999, "unknown error")

#define XLATE_ERROR_VALUE(name, value, text) name = value,
#define XLATE_ERROR_TEXT(name, value, text) \
  case name:                                \
    return text;
#define XLATE_QUOTE(name) #name
#define XLATE_ERROR_NAME(name, value, text) \
  case name:                                \
    return XLATE_QUOTE(name);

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
enqueue(Stream *stream, Work work) {
  const auto run = [](const void *closure) { (*static_cast<const Work *>(closure))(); };
  return static_cast<XL_(Error_t)>(submit(stream, run, &work, sizeof work));
}

}  // namespace emu
}  // namespace xlate

#endif  // XLATE_EMU_API_ERRORS_H
