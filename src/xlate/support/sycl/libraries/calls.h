// What every call into a library needs: its place in a stream, and values from either side of the bus.
#ifndef XLATE_SYCL_LIBRARIES_CALLS_H
#define XLATE_SYCL_LIBRARIES_CALLS_H

#include "../runtime.h"

namespace xlate::detail {

// Libraries submit to the queue themselves, so a marker on each side keeps their work in order with other streams.
template <class Work>
auto in_stream(stream_t stream, Work work) {
  if (is_capturing(resolve(stream))) stop("a graph cannot capture calls into oneDPL or oneMKL");
  struct markers {
    stream_t stream;
    void place() { submit(stream, graphs::empty, vendor::marker); }
    ~markers() { place(); }
  } around{stream};
  around.place();
  return or_stop([&] { return work(queue(stream)); });
}

// Device memory for the length of a scope.
template <class T>
class scratch {
 public:
  explicit scratch(size_t count) {
    if (malloc_device(&data_, count * sizeof(T)) == error_memory_allocation) throw std::bad_alloc();
  }
  scratch(const scratch &) = delete;
  ~scratch() { xlate::free(data_); }
  T *get() const { return data_; }

 private:
  T *data_ = nullptr;
};

template <class T>
T read(const T *from, stream_t stream = default_stream) {
  alignas(T) unsigned char bytes[sizeof(T)];
  memcpy_async(bytes, from, sizeof(T), memcpy_default, stream);
  return *reinterpret_cast<T *>(bytes);
}

template <class T>
void write(T *to, const typename identity<T>::type &value, stream_t stream = default_stream) {
  memcpy_async(to, &value, sizeof(T), memcpy_default, stream);
}

template <class Body>
void for_indices(size_t count, stream_t stream, Body body) {
  if (count)
    submit(stream, graphs::kernel,
           [=](sycl::handler &handler) { handler.parallel_for(count, [=](size_t i) { body(i); }); });
}

}  // namespace xlate::detail

#endif  // XLATE_SYCL_LIBRARIES_CALLS_H
