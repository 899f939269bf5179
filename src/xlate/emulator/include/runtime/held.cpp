// Under the adverse schedule, work waits in its stream until the host waits for it, or for work that comes after it.
#include <cstdlib>
#include <list>
#include <mutex>
#include <set>
#include <vector>

#include "internal.h"

namespace xlate::emu {
namespace {

// A GPU's queue has its limit too.
constexpr size_t max_held = 1024;

struct Work {
  Ticket ticket, awaited;
  const Stream *stream;  // null for the default stream
  bool is_blocking;      // whether it keeps order with the default stream
  void (*run)(const void *);
  std::vector<char> closure;
};

struct Queue {
  std::recursive_mutex mutex;
  std::list<Work> held;
  Ticket last = 0;
};

Queue &queue() {
  static Queue *instance = (std::atexit(finish_all), new Queue);
  return *instance;
}

using Guard = std::lock_guard<std::recursive_mutex>;

// Takes a piece of work out of the queue, with all that has to come before it.
std::list<Work> take(Ticket ticket) {
  std::list<Work> &held = queue().held, taken;
  std::set<Ticket> tickets = {ticket};
  std::set<const Stream *> streams;
  bool default_waits = false;
  for (auto after = held.end(); after != held.begin();) {
    const auto work = std::prev(after);
    if (!tickets.count(work->ticket) && !streams.count(work->stream) && !(default_waits && work->is_blocking)) {
      after = work;
      continue;
    }
    tickets.insert(work->awaited), streams.insert(work->stream);
    if (work->is_blocking) streams.insert(nullptr);
    default_waits |= work->stream == nullptr;
    taken.splice(taken.begin(), held, work);
  }
  return taken;
}

}  // namespace

Ticket hold(Stream *stream, void (*run)(const void *), const void *closure, size_t bytes, Ticket awaited) {
  const Guard guard(queue().mutex);
  if (queue().held.size() >= max_held) finish_all();
  const bool is_default = &resolve(stream) != stream;
  const char *const start = static_cast<const char *>(closure);
  queue().held.push_back({++queue().last,
                          awaited,
                          is_default ? nullptr : stream,
                          is_default || !(stream->flags & Stream::non_blocking),
                          run,
                          {start, start + bytes}});
  return queue().last;
}

void finish(Ticket ticket) {
  const Guard guard(queue().mutex);
  for (const Work &work : take(ticket))
    if (work.run) work.run(work.closure.data());
}

// What was submitted last goes first, where it may.
void finish_all() {
  const Guard guard(queue().mutex);
  while (!queue().held.empty()) finish(queue().held.back().ticket);
}

}  // namespace xlate::emu
