// The driver API's devices, contexts and memory. SYCL has one context for all, and no modules to load.
#ifndef XLATE_SYCL_DRIVER_H
#define XLATE_SYCL_DRIVER_H

#include "copies.h"

namespace xlate::driver {

using pointer = unsigned long long;
using context = device_state *;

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
inline error get_error_string(error status, const char **text) {
  return *text = xlate::get_error_string(status), success;
}

inline error ctx_get_current(context *current) { return *current = &detail::current_device(), success; }
inline error ctx_set_current(context current) {
  return current ? set_device(int(current - detail::devices().data())) : success;
}
inline error ctx_create(context *created, unsigned, int device) {
  const error status = set_device(device);
  return status ? status : ctx_get_current(created);
}
inline error ctx_create(context *created, const void *, unsigned flags, int device) {
  return ctx_create(created, flags, device);
}
inline error ctx_destroy(context) { return device_synchronize(); }

inline error mem_free(pointer memory) { return xlate::free((void *)memory); }
inline error copy_to_device(pointer to, const void *from, size_t bytes) {
  return xlate::memcpy((void *)to, from, bytes);
}
inline error copy_to_host(void *to, pointer from, size_t bytes) { return xlate::memcpy(to, (void *)from, bytes); }
inline error copy_on_device(pointer to, pointer from, size_t bytes) {
  return xlate::memcpy((void *)to, (void *)from, bytes);
}

template <class T>
error fill(pointer memory, T value, size_t count) {
  return detail::submit(
      default_stream, [=](sycl::handler &handler) { handler.fill((void *)memory, value, count); }, true);
}

}  // namespace xlate::driver

#endif  // XLATE_SYCL_DRIVER_H
