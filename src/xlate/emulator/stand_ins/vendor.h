// What lets one adapter serve NVIDIA's library and AMD's. It is compiled against either's own headers, with
// XLATE_FOR_HIP for AMD's, and takes each function's parameters from its declaration there.
#ifndef XLATE_EMU_STAND_INS_VENDOR_H
#define XLATE_EMU_STAND_INS_VENDOR_H

#include <cfenv>
#include <cstring>
#include <type_traits>

#include "../amd/runtime/export.h"
#include "../include/runtime/core.h"

#ifdef XLATE_FOR_HIP
#define CU(name) hip##name
#define CU_(name) HIP##name
#define RUNTIME(name) hip##name
#define DATA(type) HIP_##type
#define CU_OR(in_cuda, in_hip) in_hip
#else
#define CU(name) cu##name
#define CU_(name) CU##name
#define RUNTIME(name) cuda##name
#define DATA(type) CUDA_##type
#define CU_OR(in_cuda, in_hip) in_cuda
#endif

// Defines a library's function as a function, a template or a lambda that fits its declaration.
#define ADAPT(name, ...) ADAPT_EXPANDED(CU(name), __VA_ARGS__)
#define ADAPT_EXPANDED(name, ...) XLATE_EXPORT(name, static_cast<decltype(&name)>(__VA_ARGS__))

// `define` gets a type's letter in BLAS, in both cases.
#define EACH_REAL(define, ...) define(S, s, __VA_ARGS__) define(D, d, __VA_ARGS__)
#define EACH_COMPLEX(define, ...) define(C, c, __VA_ARGS__) define(Z, z, __VA_ARGS__)
#define EACH_TYPE(define, ...) EACH_REAL(define, __VA_ARGS__) EACH_COMPLEX(define, __VA_ARGS__)

namespace xlate::emu::stand_ins {

// What a library's handle points to.
struct Context {
  Stream *stream = nullptr;
  int pointer_mode = 0;  // 1 in all libraries if scalars are on the device
  int math_mode = 0;
};
inline Context &context(const void *handle) { return *static_cast<Context *>(const_cast<void *>(handle)); }

// It converts to the status "success" of any library.
struct Done {
  template <class Status>
  operator Status() const {
    return Status();
  }
};

// Runs `work` as a kernel would run: in its stream or graph, and with the rounding that `xlate verify` asks for.
template <class Work>
Done as_kernel(Stream *stream, Work work) {
  static_assert(std::is_trivially_copyable_v<Work>);
  Kernel kernel{"a library's call", nullptr, &work, sizeof work, 32, 0};
  kernel.run_elsewhere = [](const void *bytes, const Configuration &) {
    alignas(Work) char copy[sizeof(Work)];
    const int before = std::fegetround();
    std::fesetround(chosen_rounding());
    (*static_cast<Work *>(std::memcpy(copy, bytes, sizeof copy)))();
    std::fesetround(before);
  };
  return push_configuration({{1, 1, 1}, {1, 1, 1}, 0, stream}), launch(kernel), Done();
}
template <class Work>
Done in_stream(const void *handle, Work work) {
  return as_kernel(context(handle).stream, work);
}
// For work whose result the host may read at once.
template <class Work>
Done for_result(const void *handle, Work work) {
  in_stream(handle, work);
  if (!context(handle).pointer_mode) synchronize(context(handle).stream);
  return {};
}

// A factor. One on the host is read at the call, and one on the device when the work runs.
class Scalar {
 public:
  Scalar(const void *given, size_t bytes, bool is_on_device) : on_device_(is_on_device ? given : nullptr) {
    if (!is_on_device) std::memcpy(value_, given, bytes);
  }
  const void *get() const { return on_device_ ? on_device_ : value_; }

 private:
  const void *on_device_;
  alignas(16) char value_[16];
};

// ---- Functions that many libraries have. A status is the result, as the declaration has it ----

template <class Status, class... Arguments>
Status nothing(Arguments...) {
  return Done();
}
template <class Object, class Status, class Handle>
Status create(Handle *made) {
  return *made = reinterpret_cast<Handle>(new Object()), Done();
}
template <class Object, class Status, class Handle>
Status destroy(Handle handle) {
  return delete static_cast<const Object *>(static_cast<const void *>(handle)), Done();
}
template <auto Member, class Status, class Handle, class Value>
Status set(Handle handle, Value value) {
  return context(handle).*Member = std::decay_t<decltype(Context().*Member)>(value), Done();
}
template <auto Member, class Status, class Handle, class Value>
Status get(Handle handle, Value *value) {
  return *value = Value(context(handle).*Member), Done();
}
// The last argument receives the size of a workspace, which is not used. Programs allocate it, so it is not zero.
template <class Status, class... Arguments>
Status workspace_size(Arguments... arguments) {
  return *(arguments, ...) = 16, Done();
}

#define ADAPT_HANDLE(library)                      \
  ADAPT(library##Create, create<Context>)          \
  ADAPT(library##Destroy, destroy<Context>)        \
  ADAPT(library##SetStream, set<&Context::stream>) \
  ADAPT(library##GetStream, get<&Context::stream>)

}  // namespace xlate::emu::stand_ins

#endif  // XLATE_EMU_STAND_INS_VENDOR_H
