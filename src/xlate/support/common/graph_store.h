// The functions of graph_nodes.h. As in CUDA, a graph is for one thread at a time.
#ifndef XLATE_COMMON_GRAPH_STORE_H
#define XLATE_COMMON_GRAPH_STORE_H

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "graph_nodes.h"

namespace xlate {

struct graph_handles::node {
  graph *owner;
  uint64_t identity;  // which its clones have too
  std::vector<node *> earlier;
  graphs::work does;
  std::shared_ptr<void> state;
  std::shared_ptr<graph> inner;
  bool enabled;
};

struct graph_handles::graph {
  std::vector<std::unique_ptr<node>> members;
};

namespace graphs {

using nodes = std::vector<node *>;

namespace store {

inline uint64_t new_identity() {
  static std::atomic<uint64_t> last{0};
  return ++last;
}

inline bool holds(const nodes &listed, const node *wanted) { return std::count(listed.begin(), listed.end(), wanted); }

inline std::map<const node *, size_t> places(const graph &whole) {
  std::map<const node *, size_t> found;
  for (const auto &each : whole.members) found.emplace(each.get(), found.size());
  return found;
}

inline void hand_out(const nodes &listed, node **found, size_t *count) {
  if (found) std::fill_n(found, *count, nullptr);
  *count = found ? std::min(*count, listed.size()) : listed.size();
  if (found) std::copy_n(listed.begin(), *count, found);
}

// It lacks the nodes that are in a cycle, or come after one.
inline nodes in_order(const graph &whole, bool backwards) {
  auto place = places(whole);
  std::vector<std::vector<size_t>> later(place.size());
  std::vector<size_t> awaited;
  std::set<size_t> ready;
  for (const auto &each : whole.members) {
    for (const node *first : each->earlier) later[place[first]].push_back(awaited.size());
    if (each->earlier.empty()) ready.insert(awaited.size());
    awaited.push_back(each->earlier.size());
  }
  nodes order;
  while (!ready.empty()) {
    const size_t next = backwards ? *ready.rbegin() : *ready.begin();
    ready.erase(next), order.push_back(whole.members[next].get());
    for (size_t each : later[next])
      if (--awaited[each] == 0) ready.insert(each);
  }
  return order;
}

inline update_result compare(const graph &whole, const graph &model, node **misfit) {
  if (whole.members.size() != model.members.size()) return other_topology;
  auto own_place = places(whole), their_place = places(model);
  for (size_t i = 0; i < whole.members.size(); ++i) {
    const node &own = *whole.members[i], &their = *(*misfit = model.members[i].get());
    const auto is_in_same_place = [&](const node *a, const node *b) { return own_place[a] == their_place[b]; };
    if (own.earlier.size() != their.earlier.size() ||
        !std::equal(own.earlier.begin(), own.earlier.end(), their.earlier.begin(), is_in_same_place))
      return other_topology;
    if (own.does.type != their.does.type) return other_kind;
    if (const update_result inside = own.inner ? compare(*own.inner, *their.inner, misfit) : updated) return inside;
  }
  return *misfit = nullptr, updated;
}

inline void take_work(graph &whole, const graph &model) {
  for (size_t i = 0; i < whole.members.size(); ++i) {
    node &own = *whole.members[i];
    own.does = model.members[i]->does, own.state = model.members[i]->state;
    if (own.inner) take_work(*own.inner, *model.members[i]->inner);
  }
}

struct capture {
  graph *into;
  std::deque<nodes> frontiers;
};
struct captures {
  std::mutex mutex;
  std::map<uint64_t, capture> open;
};
inline captures &all_captures() {
  static captures *const instance = new captures;
  return *instance;
}
inline capture *capture_at(position at) {
  if (!at.capture) return nullptr;
  const std::lock_guard<std::mutex> held(all_captures().mutex);
  const auto found = all_captures().open.find(at.capture);
  return found == all_captures().open.end() ? nullptr : &found->second;
}

}  // namespace store

XLATE_GRAPH_FUNCTION graph *create(const graph *original) {
  graph *const made = new graph;
  if (!original) return made;
  auto place = store::places(*original);
  for (const auto &each : original->members) made->members.emplace_back(new node(*each));
  for (const auto &each : made->members) {
    each->owner = made;
    for (node *&first : each->earlier) first = made->members[place[first]].get();
    if (each->inner) each->inner.reset(create(each->inner.get()));
  }
  return made;
}

XLATE_GRAPH_FUNCTION void destroy(graph *whole) { delete whole; }

XLATE_GRAPH_FUNCTION node *add(graph *whole, node *const *after, size_t count, const work &does) {
  std::unique_ptr<node> made(new node{whole, store::new_identity(), {}, {}, {}, {}, true});
  replace(made.get(), does);
  if (!whole || (count && !after)) return nullptr;
  for (size_t i = 0; i < count; ++i)
    if (!set_dependency(whole, after[i], made.get(), true)) return nullptr;
  return whole->members.push_back(std::move(made)), whole->members.back().get();
}

XLATE_GRAPH_FUNCTION void remove(node *unwanted) {
  auto &members = unwanted->owner->members;
  for (const auto &each : members) set_dependency(unwanted->owner, unwanted, each.get(), false);
  members.erase(members.begin() + store::places(*unwanted->owner)[unwanted]);
}

XLATE_GRAPH_FUNCTION void replace(node *changed, const work &does) {
  changed->does = does, changed->state.reset(does.state, does.drop);
}

XLATE_GRAPH_FUNCTION const work &work_in(const node *asked) { return asked->does; }
XLATE_GRAPH_FUNCTION bool &is_enabled(node *asked) { return asked->enabled; }

XLATE_GRAPH_FUNCTION void embed(node *holder, const graph *inner) {
  holder->inner.reset(create(inner));
  for (const auto &each : holder->inner->members) each->identity = store::new_identity();
}
XLATE_GRAPH_FUNCTION graph *embedded(const node *holder) { return holder->inner.get(); }

XLATE_GRAPH_FUNCTION node *counterpart(const graph *clone, const node *original) {
  if (!clone || !original) return nullptr;
  for (const auto &each : clone->members)
    if (node *found = each->identity == original->identity ? each.get() : counterpart(each->inner.get(), original))
      return found;
  return nullptr;
}

XLATE_GRAPH_FUNCTION bool set_dependency(graph *whole, node *first, node *then, bool is_wanted) {
  if (!first || !then || first == then || first->owner != whole || then->owner != whole) return false;
  nodes &earlier = then->earlier;
  if (store::holds(earlier, first) == is_wanted) return false;
  is_wanted ? earlier.push_back(first) : void(earlier.erase(std::find(earlier.begin(), earlier.end(), first)));
  return true;
}

XLATE_GRAPH_FUNCTION void list_nodes(const graph *whole, bool only_roots, node **found, size_t *count) {
  nodes listed;
  for (const auto &each : whole->members)
    if (!only_roots || each->earlier.empty()) listed.push_back(each.get());
  store::hand_out(listed, found, count);
}

XLATE_GRAPH_FUNCTION void list_neighbours(const node *asked, bool earlier, node **found, size_t *count) {
  nodes later;
  for (const auto &each : asked->owner->members)
    if (store::holds(each->earlier, asked)) later.push_back(each.get());
  store::hand_out(earlier ? asked->earlier : later, found, count);
}

XLATE_GRAPH_FUNCTION void list_edges(const graph *whole, node **first, node **then, size_t *count) {
  nodes starts, ends;
  for (const auto &each : whole->members)
    for (node *start : each->earlier) starts.push_back(start), ends.push_back(each.get());
  size_t room = *count;
  store::hand_out(starts, first, &room), store::hand_out(ends, then, count);
}

XLATE_GRAPH_FUNCTION bool has_cycle(const graph *whole) {
  return store::in_order(*whole, false).size() < whole->members.size();
}

XLATE_GRAPH_FUNCTION update_result update(graph *whole, const graph *model, node **misfit) {
  *misfit = nullptr;
  const update_result found = store::compare(*whole, *model, misfit);
  if (found == updated) store::take_work(*whole, *model);
  return found;
}

XLATE_GRAPH_FUNCTION int launch(const graph *whole, void *stream, bool backwards) {
  for (const node *each : store::in_order(*whole, backwards)) {
    if (!each->enabled) continue;
    const work &does = each->does;
    if (const int status = each->inner ? launch(each->inner.get(), stream, backwards) : does.submit(does.state, stream))
      return status;
  }
  return 0;
}

XLATE_GRAPH_FUNCTION position begin_capture(graph *whole, node *const *after, size_t count) {
  const std::lock_guard<std::mutex> held(store::all_captures().mutex);
  position start;
  start.capture = store::new_identity();
  store::all_captures().open[start.capture] = {whole, {nodes(after, after + count)}};
  return start;
}

XLATE_GRAPH_FUNCTION graph *captured(position at) {
  const store::capture *const found = store::capture_at(at);
  return found ? found->into : nullptr;
}

XLATE_GRAPH_FUNCTION void end_capture(position at) {
  const std::lock_guard<std::mutex> held(store::all_captures().mutex);
  store::all_captures().open.erase(at.capture);
}

XLATE_GRAPH_FUNCTION node *const *frontier(position at, size_t *count) {
  const nodes &last = store::capture_at(at)->frontiers[at.step];
  return *count = last.size(), last.data();
}

XLATE_GRAPH_FUNCTION position with_frontier(position at, node *const *added, size_t count, bool keeps_others) {
  std::deque<nodes> &frontiers = store::capture_at(at)->frontiers;
  frontiers.push_back(keeps_others ? frontiers[at.step] : nodes());
  for (size_t i = 0; i < count; ++i)
    if (!store::holds(frontiers.back(), added[i])) frontiers.back().push_back(added[i]);
  return at.step = frontiers.size() - 1, at;
}

XLATE_GRAPH_FUNCTION position advance(position at, const work &does) {
  size_t count;
  node *const *const after = frontier(at, &count), *const added = add(captured(at), after, count, does);
  return with_frontier(at, &added, 1, false);
}

XLATE_GRAPH_FUNCTION position join(position own, position other) {
  if (own.capture != other.capture) return captured(own) ? own : other;
  size_t count;
  node *const *const added = frontier(other, &count);
  return with_frontier(own, added, count, true);
}

}  // namespace graphs
}  // namespace xlate

#endif  // XLATE_COMMON_GRAPH_STORE_H
