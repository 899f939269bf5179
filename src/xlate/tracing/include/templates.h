// The probes for Thrust and CUB. xlate.tracing.templates says where they stand.
#ifndef XLATE_TRACE_TEMPLATES_H
#define XLATE_TRACE_TEMPLATES_H
#pragma GCC system_header

#include "calls.h"

// Follows the definition of a vector on the device, or ends the class that has it as a member.
#define XLATE_TRACE_VECTOR(name) \
  xlate_trace::Watcher<decltype(name)> xlate_trace_watches_##name __attribute__((unused)){name, XLATE_TRACE_SITE(name)};

namespace xlate_trace {

// It knows its vector by the distance to it, so that the copy of a class watches the copy's own member.
template <class Vector>
class Watcher {
 public:
  Watcher(const Vector &watched, const Site &place) : distance_((char *)&watched - (char *)this), place_(place) {
    start();
  }
  Watcher(const Watcher &other) noexcept : distance_(other.distance_), place_(other.place_) { start(); }
  Watcher &operator=(const Watcher &) noexcept { return *this; }
  ~Watcher() {
    if (hooks()) hooks()->remove_vector(this);
  }

 private:
  typedef typename Vector::value_type Value;

  void start() {
    if (hooks()) hooks()->add_vector(backend(), place_, type_of<Value>(), this, elements_of);
  }
  static Elements elements_of(const void *watcher) {
    const Vector &watched = *(const Vector *)((const char *)watcher + ((const Watcher *)watcher)->distance_);
    return {address_in(watched.data()), watched.size() * sizeof(Value)};
  }

  long distance_;
  Site place_;
};

template <class Pointer>
Pointer &&as_workspace(Pointer &&given) {
  if (hooks()) hooks()->add_workspace(given);
  return static_cast<Pointer &&>(given);
}

template <class Buffers>
auto note_halves(const Buffers &both, int) -> decltype(void(both.d_buffers)) {
  as_workspace(both.d_buffers[0]), as_workspace(both.d_buffers[1]);
}
template <class Other>
void note_halves(const Other &, long) {}
template <class Buffers>
Buffers &&as_halves(Buffers &&given) {
  return note_halves(given, 0), static_cast<Buffers &&>(given);
}

}  // namespace xlate_trace

#endif  // XLATE_TRACE_TEMPLATES_H
