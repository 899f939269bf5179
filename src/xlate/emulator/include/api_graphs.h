// Graphs, and the memory pools that their types refer to.
#ifndef XLATE_EMU_API_GRAPHS_H
#define XLATE_EMU_API_GRAPHS_H

#include "api_copies.h"
#include "api_kernels.h"
#include "api_streams.h"

#include "../../support/common/pool_types.h"

#include "../../support/common/graph_types.h"

namespace xlate {
namespace graphs {

inline position &position_of(emu::Stream *where) { return emu::resolve(where).capture; }
inline size_t argument_size(const void *kernel, size_t index) { return emu::argument_of(kernel, index).bytes; }
inline int fill_row(void *memory, unsigned value, unsigned size, size_t count, emu::Stream *where) {
  return emu::enqueue(where, fill, [=] { emu::fill_elements(memory, value, size, count); });
}
inline bool runs_backwards() { return emu::is_adverse(); }
[[noreturn]] inline void lacks(const char *what) { emu::lacks(what); }

}  // namespace graphs
}  // namespace xlate

#include "../../support/common/graph_calls.h"
#include "../../support/common/pool_calls.h"

#endif  // XLATE_EMU_API_GRAPHS_H
