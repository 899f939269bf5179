// The driver API's devices, contexts, memory, streams and events. SYCL has one context for all, and no modules to load.
#ifndef XLATE_SYCL_DRIVER_H
#define XLATE_SYCL_DRIVER_H

#include "fills.h"
#include "runtime.h"

namespace xlate::driver {

using pointer = unsigned long long;
using context = device_state *;
struct context_parameters {};

inline error init(unsigned) { return success; }
inline error device_get(int *device, int ordinal) {
  return *device = ordinal, detail::is_device(ordinal) ? success : error_invalid_device;
}
inline error device_get_name(char *name, int room, int device) {
  device_properties properties = {};
  const error status = get_device_properties(&properties, device);
  return std::snprintf(name, room, "%s", properties.name), status;
}
inline error device_total_mem(size_t *bytes, int device) {
  device_properties properties = {};
  const error status = get_device_properties(&properties, device);
  return *bytes = properties.totalGlobalMem, status;
}
inline error device_compute_capability(int *major, int *minor, int device) {
  device_properties properties = {};
  const error status = get_device_properties(&properties, device);
  return *major = properties.major, *minor = properties.minor, status;
}

inline error get_error_string(error status, const char **text) {
  return *text = xlate::get_error_string(status), success;
}
#define XLATE_DRIVER_ERROR_NAME(value, cuda, hip, driver, name, words) status == value ? "CUDA_" #driver:
inline error get_error_name(error status, const char **text) {
  return (*text = XLATE_DRIVER_ERRORS(XLATE_DRIVER_ERROR_NAME) nullptr) ? success : error_invalid_value;
}

inline error ctx_get_current(context *current) { return *current = &detail::current_device(), success; }
inline error ctx_set_current(context current) {
  return current ? set_device(int(current - detail::devices().data())) : success;
}
inline error primary_ctx_retain(context *retained, int device) {
  return detail::is_device(device) ? (*retained = &detail::devices()[device], success) : error_invalid_device;
}
inline error primary_ctx_release(int) { return success; }
inline error primary_ctx_set_flags(int, unsigned) { return success; }

inline thread_local std::vector<int> covered_devices;
inline error ctx_push_current(context current) {
  return covered_devices.push_back(detail::current_index), ctx_set_current(current);
}
inline error ctx_pop_current(context *popped) {
  if (popped) ctx_get_current(popped);
  if (!covered_devices.empty()) set_device(covered_devices.back()), covered_devices.pop_back();
  return success;
}
inline error ctx_create(context *created, unsigned, int device) {
  const error status = primary_ctx_retain(created, device);
  return status ? status : ctx_push_current(*created);
}
inline error ctx_create(context *created, const context_parameters *, unsigned flags, int device) {
  return ctx_create(created, flags, device);
}
inline error ctx_destroy(context) { return device_synchronize(); }

inline error mem_alloc_pitch(pointer *memory, size_t *pitch, size_t width, size_t height, unsigned) {
  return malloc_pitch(memory, pitch, width, height);
}
inline error mem_free(pointer memory) { return xlate::free((void *)memory); }
inline error mem_free_async(pointer memory, stream_t stream) { return free_async((void *)memory, stream); }

#define XLATE_DRIVER_COPY(name, To, From)                                                                      \
  inline error name(To to, From from, size_t bytes) { return xlate::memcpy((void *)to, (void *)from, bytes); } \
  inline error name##_async(To to, From from, size_t bytes, stream_t stream) {                                 \
    return memcpy_async((void *)to, (void *)from, bytes, memcpy_default, stream);                              \
  }
XLATE_DRIVER_COPY(copy_to_device, pointer, const void *)
XLATE_DRIVER_COPY(copy_to_host, void *, pointer)
XLATE_DRIVER_COPY(copy_on_device, pointer, pointer)

template <class T>
error fill_async(pointer memory, T value, size_t count, stream_t stream) {
  return detail::fill_elements((void *)memory, value, sizeof value, count, stream);
}
template <class T>
error fill(pointer memory, T value, size_t count) {
  const error status = fill_async(memory, value, count, default_stream);
  return status ? status : stream_synchronize(default_stream);
}

}  // namespace xlate::driver

#endif  // XLATE_SYCL_DRIVER_H
