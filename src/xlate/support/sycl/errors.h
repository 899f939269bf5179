// Error codes. They have CUDA's numbers and texts, so that a program's checks and messages stay as they were.
#ifndef XLATE_SYCL_ERRORS_H
#define XLATE_SYCL_ERRORS_H

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "extensions.h"

#include "../common/error_codes.h"

// With those that HIP lacks.
#define XLATE_SYCL_ERRORS(X)                                                                            \
  XLATE_ERRORS(X)                                                                                       \
  X(16, ErrorInvalidHostPointer, , , error_invalid_host_pointer, "invalid host pointer")                \
  X(46, ErrorDevicesUnavailable, , , error_devices_unavailable, "device(s) is/are busy or unavailable") \
  X(716, ErrorMisalignedAddress, , , error_misaligned_address, "misaligned address")                    \
  X(800, ErrorNotPermitted, , , error_not_permitted, "operation not permitted")

namespace xlate {
namespace types {

#define XLATE_ERROR_VALUE(value, cuda, hip, driver, name, text) name = value,
enum error { XLATE_SYCL_ERRORS(XLATE_ERROR_VALUE) };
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

}  // namespace detail

inline error peek_at_last_error() { return detail::last_error; }
inline error get_last_error() { return std::exchange(detail::last_error, detail::lasting_error); }

#define XLATE_ERROR_TEXT(value, cuda, hip, driver, name, text) \
  if (status == value) return text;
inline const char *get_error_string(error status) {
  XLATE_SYCL_ERRORS(XLATE_ERROR_TEXT)
  return "unrecognized error code";
}

// The name that the original printed.
#define XLATE_ERROR_NAME(value, cuda, hip, driver, name, text) \
  if (status == value) return "cuda" #cuda;
inline const char *get_error_name(error status) {
  XLATE_SYCL_ERRORS(XLATE_ERROR_NAME)
  return get_error_string(status);
}

}  // namespace xlate

#endif  // XLATE_SYCL_ERRORS_H
