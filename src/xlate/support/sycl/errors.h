// Error codes. They have CUDA's numbers and texts, so that a program's checks and messages stay as they were.
#ifndef XLATE_SYCL_ERRORS_H
#define XLATE_SYCL_ERRORS_H

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>

#include "extensions.h"

#define XLATE_ERRORS(X)                                                                                       \
  X(success, 0, "no error")                                                                                   \
  X(error_invalid_value, 1, "invalid argument")                                                               \
  X(error_memory_allocation, 2, "out of memory")                                                              \
  X(error_initialization_error, 3, "initialization error")                                                    \
  X(error_cudart_unloading, 4, "driver shutting down")                                                        \
  X(error_invalid_configuration, 9, "invalid configuration argument")                                         \
  X(error_invalid_pitch_value, 12, "invalid pitch argument")                                                  \
  X(error_invalid_symbol, 13, "invalid device symbol")                                                        \
  X(error_invalid_host_pointer, 16, "invalid host pointer")                                                   \
  X(error_invalid_device_pointer, 17, "invalid device pointer")                                               \
  X(error_invalid_texture, 18, "invalid texture reference")                                                   \
  X(error_invalid_channel_descriptor, 20, "invalid channel descriptor")                                       \
  X(error_invalid_memcpy_direction, 21, "invalid copy direction for memcpy")                                  \
  X(error_insufficient_driver, 35, "driver version is insufficient for runtime version")                      \
  X(error_devices_unavailable, 46, "device(s) is/are busy or unavailable")                                    \
  X(error_missing_configuration, 52, "kernel call is not configured")                                         \
  X(error_invalid_device_function, 98, "invalid device function")                                             \
  X(error_no_device, 100, "no device is detected")                                                            \
  X(error_invalid_device, 101, "invalid device ordinal")                                                      \
  X(error_no_kernel_image_for_device, 209, "no kernel image is available for execution on the device")        \
  X(error_unsupported_limit, 215, "limit is not supported on this architecture")                              \
  X(error_peer_access_unsupported, 217, "peer access is not supported between these two devices")             \
  X(error_invalid_resource_handle, 400, "invalid resource handle")                                            \
  X(error_illegal_state, 401, "the operation cannot be performed in the present state")                       \
  X(error_not_ready, 600, "device not ready")                                                                 \
  X(error_illegal_address, 700, "an illegal memory access was encountered")                                   \
  X(error_launch_out_of_resources, 701, "too many resources requested for launch")                            \
  X(error_launch_timeout, 702, "the launch timed out and was terminated")                                     \
  X(error_peer_access_already_enabled, 704, "peer access is already enabled")                                 \
  X(error_peer_access_not_enabled, 705, "peer access has not been enabled")                                   \
  X(error_assert, 710, "device-side assert triggered")                                                        \
  X(error_host_memory_already_registered, 712, "part or all of the requested memory range is already mapped") \
  X(error_misaligned_address, 716, "misaligned address")                                                      \
  X(error_launch_failure, 719, "unspecified launch failure")                                                  \
  X(error_not_permitted, 800, "operation not permitted")                                                      \
  X(error_not_supported, 801, "operation not supported")                                                      \
  X(error_unknown, 999, "unknown error")

namespace xlate {
namespace types {

#define XLATE_ERROR_VALUE(name, value, text) name = value,
enum error { XLATE_ERRORS(XLATE_ERROR_VALUE) };
using error_t = error;

}  // namespace types

namespace detail {

inline thread_local error last_error = success;
// A failed assertion or a trap spoils every later call.
inline error lasting_error = success;

inline error report(error status) {
  if (lasting_error != success) status = lasting_error;
  if (status != success && status != error_not_ready) last_error = status;
  return status;
}

// For failures that the original could not have had, and so does not check for.
[[noreturn]] inline void stop(const std::string &reason) {
  std::fflush(stdout);
  std::fprintf(stderr, "SYCL error: %s\n", reason.c_str());
  std::_Exit(3);
}

inline std::string explained(const sycl::exception &failure) {
  const std::string text = failure.what();
  if (failure.code() != sycl::errc::kernel_not_supported || text.find("fp64") == text.npos) return text;
  return "a kernel computes in double, and this device has no fp64. Intel's Arc A-series, Flex, Iris Xe and recent UHD "
         "graphics lack it. Use float, also in constants such as 0.5f, or choose another device with XLATE_DEVICE.";
}

template <class Work>
auto or_stop(Work work) {
  try {
    return work();
  } catch (const sycl::exception &failure) {
    stop(explained(failure));
  }
}

inline std::string camel_case(const char *name) {
  std::string result;
  for (bool first = true; *name; first = *name++ == '_')
    if (*name != '_') result += first ? char(*name - 'a' + 'A') : *name;
  return result;
}

}  // namespace detail

inline error peek_at_last_error() { return detail::last_error; }
inline error get_last_error() { return std::exchange(detail::last_error, detail::lasting_error); }

#define XLATE_ERROR_TEXT(name, value, text) \
  if (status == value) return text;
inline const char *get_error_string(error status) {
  XLATE_ERRORS(XLATE_ERROR_TEXT)
  return "unrecognized error code";
}

// The name that the original printed.
#define XLATE_ERROR_NAME(name, value, text) {value, "cuda" + detail::camel_case(#name)},
inline const char *get_error_name(error status) {
  static const auto &names = *new std::map<int, std::string>{XLATE_ERRORS(XLATE_ERROR_NAME)};
  return names.count(status) ? names.at(status).c_str() : get_error_string(status);
}

}  // namespace xlate

#endif  // XLATE_SYCL_ERRORS_H
