// Assertions and traps in kernels. The host reports them when it next waits, and every later call then fails.
// SYCL cannot stop a work-item, so the kernel itself runs on.
#ifndef XLATE_SYCL_FAULTS_H
#define XLATE_SYCL_FAULTS_H

#include <cassert>

#include "atomics.h"
#include "indices.h"
#include "symbols.h"

#define XLATE_QUOTED(text) #text
#define XLATE_IS_MACRO(name) (sizeof XLATE_QUOTED(name) != sizeof #name)

#ifdef __SYCL_DEVICE_ONLY__
#define XLATE_ASSERT(...)                  \
  (XLATE_IS_MACRO(NDEBUG) || (__VA_ARGS__) \
       ? void()                            \
       : xlate::detail::fail(__FILE__, __LINE__, __PRETTY_FUNCTION__, #__VA_ARGS__))
#else
#define XLATE_ASSERT(...) assert((__VA_ARGS__))
#endif

namespace xlate {
namespace detail {

struct fault_log {
  static constexpr unsigned room = 64;
  unsigned count, trapped;
  struct {
    char file[128], function[128], condition[256];
    int line;
    ::uint3 group, item;
  } assertions[room];
};

// It is host memory, so looking at it costs the host nothing.
inline fault_log *faults = nullptr;
static device_global<fault_log *> faults_on_device;

inline void report_faults() {
  const guard held(lock());
  if (!faults->count && !faults->trapped) return;
  for (device_state &device : devices())
    for (stream_state &stream : device.streams) stream.queue.wait();
  for (unsigned i = 0; i < faults->count && i < fault_log::room; ++i) {
    const auto &f = faults->assertions[i];
    std::fprintf(stderr, "%s:%d: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", f.file, f.line,
                 f.function, f.group.x, f.group.y, f.group.z, f.item.x, f.item.y, f.item.z, f.condition);
  }
  lasting_error = faults->count ? error_assert : error_launch_failure;
  *faults = {};
}

[[maybe_unused]] static const bool faults_are_prepared = [] {
  lasting<preparations>().push_back([](sycl::queue &first) {
    if (!faults) faults = new (sycl::malloc_host<fault_log>(1, first)) fault_log();
    first.memcpy(faults_on_device, &faults, sizeof faults).wait();
    look_for_faults = report_faults;
  });
  return true;
}();

template <size_t Room>
void copy_text(char (&to)[Room], const char *from) {
  for (size_t i = 0; i < Room - 1 && from[i]; ++i) to[i] = from[i];
}

[[maybe_unused]] static void fail(const char *file, int line, const char *function, const char *condition) {
  const unsigned place = atomic_add(&faults_on_device.get()->count, 1u);
  if (place >= fault_log::room) return;
  auto &entry = faults_on_device.get()->assertions[place];
  copy_text(entry.file, file), copy_text(entry.function, function), copy_text(entry.condition, condition);
  entry.line = line, entry.group = group_id(), entry.item = local_id();
}

}  // namespace detail

[[maybe_unused]] static void trap() { detail::faults_on_device.get()->trapped = 1; }

namespace detail {

// Traps in place of a call. Its caller runs on, with zeros for a result.
template <class Result>
static Result trap_without() {
  trap();
  if constexpr (std::is_reference_v<Result>) {
    return static_cast<Result>(
        *reinterpret_cast<std::remove_reference_t<Result> *>(faults_on_device.get()->assertions));
  } else if constexpr (!std::is_void_v<Result>) {
    bytes_of<Result> zeros{};
    return std::move(reinterpret_cast<Result &>(zeros));
  }
}

}  // namespace detail

}  // namespace xlate

#endif  // XLATE_SYCL_FAULTS_H
