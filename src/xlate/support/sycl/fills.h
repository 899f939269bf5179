// Fills with values of more than a byte. They bring two kernels, so only what needs them includes this.
#ifndef XLATE_SYCL_FILLS_H
#define XLATE_SYCL_FILLS_H

#include "queues.h"

namespace xlate::detail {

// Writes the low `size` bytes of `value`, which are 1, 2 or 4, `count` times.
inline error fill_elements(void *memory, unsigned value, unsigned size, size_t count, stream_t stream) {
  return submit(stream, graphs::fill, [=](sycl::handler &handler) {
    size == 1   ? handler.memset(memory, value, count)
    : size == 2 ? handler.fill(memory, uint16_t(value), count)
                : handler.fill(memory, value, count);
  });
}

}  // namespace xlate::detail

#endif  // XLATE_SYCL_FILLS_H
