// Prints a hash of the very bytes of each copy to the host and of each buffer at its end. It shares nothing with
// xlate's probes, and so can say whether a fault that they missed changed anything.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#ifdef ORACLE_SYCL
#define ORACLE_CALL(hip, sycl) xlate::sycl
#else
#define ORACLE_CALL(hip, sycl) hip
#endif

namespace oracle {

struct Buffer {
  void *start;
  size_t bytes;
};
inline std::vector<Buffer> &buffers = *new std::vector<Buffer>;

inline void report(const void *data, size_t bytes) {
  std::fprintf(stderr, "\noracle: %zx\n", std::hash<std::string_view>()({static_cast<const char *>(data), bytes}));
}

inline void report(Buffer &buffer) {
  if (!buffer.start) return;
  std::vector<char> copy(buffer.bytes);
  (void)ORACLE_CALL(hipDeviceSynchronize, device_synchronize)();
  (void)ORACLE_CALL(hipMemcpy, memcpy)(copy.data(), buffer.start, buffer.bytes, ORACLE_CALL(hipMemcpyDefault, memcpy_default));
  report(copy.data(), copy.size());
  buffer.start = nullptr;
}

template <class Pointer>
auto allocate(Pointer **slot, size_t bytes) {
  const auto status = ORACLE_CALL(hipMalloc, malloc_device)((void **)slot, bytes);
  const char *const fill = std::getenv("ORACLE_FILL");
  (void)ORACLE_CALL(hipMemset, memset)(*(void **)slot, fill ? std::atoi(fill) : 0, bytes);
  (void)ORACLE_CALL(hipDeviceSynchronize, device_synchronize)();
  if (buffers.empty())
    std::atexit([] {
      for (Buffer &buffer : buffers) report(buffer);
    });
  buffers.push_back({*(void **)slot, bytes});
  return status;
}

inline auto release(void *start) {
  for (Buffer &buffer : buffers)
    if (buffer.start == start) report(buffer);
  return ORACLE_CALL(hipFree, free)(start);
}

template <class Direction, class... Stream>
auto copy(void *to, const void *from, size_t bytes, Direction direction, Stream...) {
  (void)ORACLE_CALL(hipDeviceSynchronize, device_synchronize)();
  const auto status = ORACLE_CALL(hipMemcpy, memcpy)(to, from, bytes, direction);
  if (int(direction) == 2) report(to, bytes);
  return status;
}

}  // namespace oracle
