// Which work CUDA orders before which. Work runs when it is submitted; the clocks here say what else could have been.
// All host threads count as one, since their own synchronisation is not seen.
#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include "accesses.h"
#include "log.h"
#include "order.h"

namespace xlate::emu::check {

Running running;

namespace {

// For each stream, the start of its latest work that is known to have ended.
using Clock = std::map<size_t, Stamp>;
constexpr size_t default_stream = 0;

// A stream with work that the host has not waited for.
struct Busy {
  Clock clock;
  std::deque<Stamp> starts;
  bool is_blocking;
};

struct State {
  std::recursive_mutex mutex;
  std::map<const Stream *, size_t> numbers;
  size_t last_number = default_stream;
  std::map<size_t, Busy> busy;
  std::map<Stamp, Work> pending;  // by its start
  std::map<const Event *, Clock> events;
  Clock *current = nullptr;  // that of the running work
};

thread_local bool launching;

State &state() {
  static State *instance = new State;
  return *instance;
}

size_t number_of(Stream *stream) {
  if (reinterpret_cast<uintptr_t>(stream) <= 1) return default_stream;
  const auto [place, is_new] = state().numbers.try_emplace(&resolve(stream), state().last_number + 1);
  state().last_number += is_new;
  return place->second;
}

void join(Clock &clock, const Clock &other) {
  for (const auto &[stream, time] : other)
    if (state().busy.count(stream)) clock[stream] = std::max(clock[stream], time);
}

// The stream, with a clock that has all that its next work comes after.
Busy &catch_up(Stream *stream) {
  const size_t own = number_of(stream);
  const bool is_blocking = !(resolve(stream).flags & Stream::non_blocking);
  Busy &self = state().busy.try_emplace(own, Busy{{}, {}, is_blocking}).first->second;
  Clock clock;
  for (const auto &[number, other] : state().busy)
    if (number == own || (own == default_stream ? other.is_blocking : is_blocking && number == default_stream))
      join(clock, other.clock);
  return self.clock = clock, self;
}

// The start of the oldest work that may still be running, for one who knows `clock`.
Stamp oldest_unknown(const Clock &clock) {
  Stamp oldest = never;
  for (const auto &[number, stream] : state().busy) {
    const auto known = clock.find(number);
    const auto next =
        std::upper_bound(stream.starts.begin(), stream.starts.end(), known == clock.end() ? 0 : known->second);
    if (next != stream.starts.end()) oldest = std::min(oldest, *next);
  }
  return oldest;
}

void return_to_host() {
  const Stamp now = tick();
  running = {};
  running.own = now;
  running.settled[0] = state().pending.empty() ? never : state().pending.begin()->first;
}

void host_learns(Clock clock) {
  auto &busy = state().busy;
  if (state().current) return;
  for (const auto &[number, time] : clock) {
    const auto stream = busy.find(number);
    for (; stream != busy.end() && !stream->second.starts.empty() && stream->second.starts.front() <= time;) {
      state().pending.erase(stream->second.starts.front());
      stream->second.starts.pop_front();
    }
  }
  // A stream with no work of its own may still be waiting for another's.
  const auto has_work = [&](const auto &entry) {
    const auto stream = busy.find(entry.first);
    return stream != busy.end() && !stream->second.starts.empty() && stream->second.starts.front() <= entry.second;
  };
  for (auto stream = busy.begin(); stream != busy.end();) {
    const Clock &own = stream->second.clock;
    stream = std::any_of(own.begin(), own.end(), has_work) ? std::next(stream) : busy.erase(stream);
  }
  return_to_host();
}

auto pending_at(Stamp stamp) {
  auto &pending = state().pending;
  const auto after = pending.upper_bound(stamp);
  return after != pending.begin() && stamp < std::prev(after)->second.end ? std::prev(after) : pending.end();
}

}  // namespace

Stamp tick() {
  if (time_of(running.own) == time_of(never)) fatal("the program has synchronised too often for the checker");
  return time_of(running.own += one_tick);
}

Guard::Guard(bool optional)
    : is_locked_(!on_device && (optional ? state().mutex.try_lock() : (state().mutex.lock(), true))) {}

Guard::~Guard() {
  if (is_locked_) state().mutex.unlock();
}

Work *work_at(Stamp stamp) {
  const auto found = pending_at(stamp);
  return found == state().pending.end() ? nullptr : &found->second;
}

bool is_ordered_across_work(Stamp earlier) {
  const auto work = pending_at(earlier);
  if (work == state().pending.end()) return true;
  if (!state().current) return false;
  const auto known = state().current->find(work->second.stream);
  return known != state().current->end() && known->second >= work->first;
}

void learn_of_work(Stamp flag) {
  if (is_ordered_across_work(flag)) return;
  const auto work = pending_at(flag);
  const Clock learnt = {{work->second.stream, work->first}};
  state().current ? join(*state().current, learnt) : host_learns(learnt);
}

void set_launching(bool is_launching) { launching = is_launching; }

void run_work(Stream *stream, void (*run)(const void *), const void *closure) {
  const Guard guard;
  if (state().current) return run(closure);
  Busy &own = catch_up(stream);
  const Stamp start = tick();
  running.settled[0] = std::min(oldest_unknown(own.clock), start);
  running.work = start;
  Work &work = state().pending[start] = {never, number_of(stream), site_here(), "", launching};
  own.clock[work.stream] = start, own.starts.push_back(start);
  state().current = &own.clock;
  run(closure);
  settle_write();
  state().current = nullptr;
  return_to_host();
  work.end = time_of(running.own);
}

void record(Event *event, Stream *stream) {
  const Guard guard;
  state().events[event] = catch_up(stream).clock;
}

void wait(Stream *stream, Event *event) {
  const Guard guard;
  join(catch_up(stream).clock, state().events[event]);
}

void synchronize() {
  const Guard guard;
  if (!state().current) state().busy.clear(), state().pending.clear(), return_to_host();
}

void synchronize(Stream *stream) {
  const Guard guard;
  host_learns(catch_up(stream).clock);
}

void synchronize(Event *event) {
  const Guard guard;
  host_learns(state().events[event]);
}

void forget(Stream *stream) {
  const Guard guard;
  state().numbers.erase(stream);
}

void forget(Event *event) {
  const Guard guard;
  state().events.erase(event);
}

}  // namespace xlate::emu::check
