// Graphs of work, for a runtime that has none. graph_store.h defines these functions; graph_calls.h builds on them.
// A graph runs its nodes one after the other, in an order that its dependencies allow.
#ifndef XLATE_COMMON_GRAPH_NODES_H
#define XLATE_COMMON_GRAPH_NODES_H

#include <cstddef>
#include <cstdint>

// `inline` where the definitions are in a header too.
#ifndef XLATE_GRAPH_FUNCTION
#define XLATE_GRAPH_FUNCTION
#endif

namespace xlate {

// Programs hold pointers to these. Beside the functions, they would offer those for a program's own `launch(graph)`.
namespace graph_handles {
struct graph;
struct node;
}  // namespace graph_handles

namespace graphs {

using graph_handles::graph;
using graph_handles::node;

// With CUDA's numbers.
enum kind { kernel, copy, fill, host, child, empty, wait, record, allocation = 10, release };
enum update_result { updated, other_topology = 2, other_kind };

// What a node does. The node owns `state`, which never changes, and shares it with its clones.
struct work {
  kind type;
  void *state;
  int (*submit)(const void *state, void *stream);
  void (*drop)(void *state);
  // Within `state`: the parameters as the program gave them. Null for work that was captured.
  const void *parameters;
};

// `state` has an operator that takes a Stream.
template <class Stream, class State>
work work_of(kind type, State *state, const void *parameters = nullptr) {
  return {type, state,
          [](const void *own, void *stream) { return int((*static_cast<const State *>(own))(Stream(stream))); },
          [](void *own) { delete static_cast<State *>(own); }, parameters};
}

XLATE_GRAPH_FUNCTION graph *create(const graph *original = nullptr);
XLATE_GRAPH_FUNCTION void destroy(graph *whole);
// Null if one of `after` is not in the graph.
XLATE_GRAPH_FUNCTION node *add(graph *whole, node *const *after, size_t count, const work &does);
XLATE_GRAPH_FUNCTION void remove(node *unwanted);
XLATE_GRAPH_FUNCTION void replace(node *changed, const work &does);
XLATE_GRAPH_FUNCTION const work &work_in(const node *asked);
XLATE_GRAPH_FUNCTION bool &is_enabled(node *asked);
// Makes a node run a copy of a graph.
XLATE_GRAPH_FUNCTION void embed(node *holder, const graph *inner);
XLATE_GRAPH_FUNCTION graph *embedded(const node *holder);
// The node of a clone that was copied from `original`, or null.
XLATE_GRAPH_FUNCTION node *counterpart(const graph *clone, const node *original);
// False if the dependency is already as wanted, or the nodes are not both in the graph.
XLATE_GRAPH_FUNCTION bool set_dependency(graph *whole, node *first, node *then, bool is_wanted);

// Each of these fills as much of an array as there is. Given none, it only counts.
XLATE_GRAPH_FUNCTION void list_nodes(const graph *whole, bool only_roots, node **found, size_t *count);
XLATE_GRAPH_FUNCTION void list_neighbours(const node *asked, bool earlier, node **found, size_t *count);
XLATE_GRAPH_FUNCTION void list_edges(const graph *whole, node **first, node **then, size_t *count);

XLATE_GRAPH_FUNCTION bool has_cycle(const graph *whole);
// Gives each node the work of the node in its place in `model`, if the graphs have one shape.
XLATE_GRAPH_FUNCTION update_result update(graph *whole, const graph *model, node **misfit);
// Of the nodes that may run next, the oldest does, or with `backwards` the newest.
XLATE_GRAPH_FUNCTION int launch(const graph *whole, void *stream, bool backwards);

// Where a stream or an event stands in a capture. Once that has ended, `captured` says null for all its positions.
struct position {
  uint64_t capture = 0;
  size_t step = 0;
};
XLATE_GRAPH_FUNCTION position begin_capture(graph *whole, node *const *after, size_t count);
XLATE_GRAPH_FUNCTION graph *captured(position at);
XLATE_GRAPH_FUNCTION void end_capture(position at);
// Adds a node, and returns the position after it.
XLATE_GRAPH_FUNCTION position advance(position at, const work &does);
// The position of a stream at `own` that waits for an event at `other`.
XLATE_GRAPH_FUNCTION position join(position own, position other);
// The nodes that the next work at a position depends on.
XLATE_GRAPH_FUNCTION node *const *frontier(position at, size_t *count);
XLATE_GRAPH_FUNCTION position with_frontier(position at, node *const *nodes, size_t count, bool keeps_others);

}  // namespace graphs
}  // namespace xlate

#endif  // XLATE_COMMON_GRAPH_NODES_H
