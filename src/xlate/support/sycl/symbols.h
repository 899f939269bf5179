// Variables that live on the device, and the copies to and from them.
#ifndef XLATE_SYCL_SYMBOLS_H
#define XLATE_SYCL_SYMBOLS_H

#include "copies.h"

namespace xlate {

// Kernels reach the value with get(), or with [] if it is an array.
template <class T>
using device_global = vendor::device_global<T>;

namespace types {

template <class T>
struct alignas(T) bytes_of {
  unsigned char bytes[sizeof(T)];
};

}  // namespace types

// For a type with a constructor, which device_global rejects. Kernels reach the value with xlate::object(variable).
template <class T>
using device_object = device_global<bytes_of<T>>;

template <class T>
T &object(device_object<T> &variable) {
  return reinterpret_cast<T &>(variable.get());
}
template <class T>
T &object(device_global<T> &variable) {
  return variable.get();
}
template <class T>
T &&object(T &&other) {
  return static_cast<T &&>(other);
}

namespace detail {

// Device variables have no address that the host could know, so a kernel has to look.
template <auto &Variable, uint64_t Unit>
void *address_of() {
  const guard held(lock());
  static std::map<int, void *> known;
  if (!known.count(current_index)) {
    void **cell = sycl::malloc_host<void *>(1, queue());
    or_stop([=] { queue().single_task([=] { *cell = (void *)&Variable.get(); }).wait(); });
    known[current_index] = *cell;
    sycl::free(cell, queue());
  }
  return known[current_index];
}

template <class T>
bool initialize(device_global<T> &variable, const void *value) {
  lasting<preparations>().push_back(
      [&variable, value](sycl::queue &first) { first.memcpy(variable, value, sizeof(T)).wait(); });
  return true;
}

template <class T>
bool fits(size_t bytes, size_t offset) {
  return offset <= sizeof(T) && bytes <= sizeof(T) - offset;
}

}  // namespace detail

template <class T>
error memcpy_to_symbol_async(device_global<T> &variable, const void *from, size_t bytes, size_t offset = 0,
                             memcpy_kind = host_to_device, stream_t stream = default_stream, bool wait = false) {
  if (!detail::fits<T>(bytes, offset)) return detail::report(error_invalid_value);
  const auto copy = [=, &variable](sycl::handler &handler) { handler.memcpy(variable, from, bytes, offset); };
  return bytes ? detail::submit(stream, graphs::copy, copy, wait || detail::is_pageable(from)) : success;
}
template <class T>
error memcpy_to_symbol(device_global<T> &variable, const void *from, size_t bytes, size_t offset = 0,
                       memcpy_kind kind = host_to_device) {
  return memcpy_to_symbol_async(variable, from, bytes, offset, kind, default_stream, true);
}

template <class T>
error memcpy_from_symbol_async(void *to, const device_global<T> &variable, size_t bytes, size_t offset = 0,
                               memcpy_kind = device_to_host, stream_t stream = default_stream, bool wait = false) {
  if (!detail::fits<T>(bytes, offset)) return detail::report(error_invalid_value);
  const auto copy = [=, &variable](sycl::handler &handler) { handler.memcpy(to, variable, bytes, offset); };
  return bytes ? detail::submit(stream, graphs::copy, copy, wait || detail::is_pageable(to)) : success;
}
template <class T>
error memcpy_from_symbol(void *to, const device_global<T> &variable, size_t bytes, size_t offset = 0,
                         memcpy_kind kind = device_to_host) {
  return memcpy_from_symbol_async(to, variable, bytes, offset, kind, default_stream, true);
}

template <class T>
error get_symbol_size(size_t *bytes, const device_global<T> &) {
  return *bytes = sizeof(T), success;
}
template <auto &Variable, uint64_t Unit = vendor::unit>
error get_symbol_address(void **address) {
  return *address = detail::address_of<Variable, Unit>(), success;
}

// A managed variable is shared memory, which kernels find through a device variable that points to it.
// xlate::managed<variable>() is its value, on the host and in kernels.
template <class T>
using managed_global = device_global<T *>;

namespace detail {

template <auto &Pointer>
inline void *managed_memory = nullptr;

template <auto &Pointer>
bool make_managed(const void *value) {
  lasting<preparations>().push_back([=](sycl::queue &first) {
    void *&memory = managed_memory<Pointer>;
    if (!memory) std::memcpy(memory = sycl::malloc_shared(sizeof *Pointer.get(), first), value, sizeof *Pointer.get());
    first.memcpy(Pointer, &memory, sizeof memory).wait();
  });
  return true;
}

}  // namespace detail

template <auto &Pointer>
auto &managed() {
#ifdef __SYCL_DEVICE_ONLY__
  return *Pointer.get();
#else
  if (!detail::managed_memory<Pointer>) detail::current_device();
  return *static_cast<std::remove_reference_t<decltype(Pointer.get())>>(detail::managed_memory<Pointer>);
#endif
}

}  // namespace xlate

#define XLATE_GET_SYMBOL_ADDRESS(address, ...) xlate::get_symbol_address<__VA_ARGS__>(address)

// Gives a device variable its value before anything runs on the device.
#define XLATE_INITIALIZE(variable, value) \
  [[maybe_unused]] static const bool value##_is_set = xlate::detail::initialize(variable, (const void *)&value)
#define XLATE_MANAGE(variable, value) \
  [[maybe_unused]] static const bool value##_is_set = xlate::detail::make_managed<variable>((const void *)&value)

#endif  // XLATE_SYCL_SYMBOLS_H
