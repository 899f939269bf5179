// Graphs, built node by node or captured from streams. A launch submits their nodes in turn.
#ifndef XLATE_SYCL_GRAPHS_H
#define XLATE_SYCL_GRAPHS_H

#include "fills.h"
#include "kernel_pointers.h"
#include "pools.h"

#include "../common/graph_store.h"

namespace xlate::types {
#include "../common/graph_types.h"
}

namespace xlate::graphs {

inline position &position_of(stream_t where) {
  detail::captures = {captured, advance, join};
  return detail::resolve(where).capture;
}
inline size_t argument_size(const void *kernel, size_t index) { return detail::known_kernel(kernel).sizes[index]; }
inline int fill_row(void *memory, unsigned value, unsigned size, size_t count, stream_t where) {
  return detail::fill_elements(memory, value, size, count, where);
}
inline bool runs_backwards() { return false; }
[[noreturn]] inline void lacks(const char *what) { detail::stop(std::string("SYCL ports lack ") + what); }

}  // namespace xlate::graphs

#include "../common/graph_calls.h"

#endif  // XLATE_SYCL_GRAPHS_H
