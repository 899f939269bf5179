// A library that is preloaded to change what a program's clocks say. XLATE_CLOCKS chooses how:
//
//   fast     They run about a thousand times as fast, unevenly, and on another date. What moves then is a timing.
//   steady   The program's nth reading is the same in every run, and so are its seeds and the loops that it times.
#include <dlfcn.h>
#include <link.h>
#include <sys/resource.h>
#include <sys/time.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>

#define XLATE_EXPORTED extern "C" __attribute__((visibility("default")))
#define XLATE_CALLER __builtin_return_address(0)

namespace {

constexpr int64_t second = 1000000000, speed = 1000;

bool is_steady() {
  static const char *const chosen = std::getenv("XLATE_CLOCKS");
  return chosen && std::strcmp(chosen, "steady") == 0;
}

bool is_date(clockid_t clock) { return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE; }

// Whether code is the executable's own. A runtime's libraries read clocks too, each in its own way.
bool is_programs(const void *code) {
  const auto in_first_object = [](dl_phdr_info *object, size_t, void *address) {
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; ++part)
      if (part->p_type == PT_LOAD && uintptr_t(address) - (object->dlpi_addr + part->p_vaddr) < part->p_memsz) return 2;
    return 1;
  };
  return dl_iterate_phdr(in_first_object, const_cast<void *>(code)) == 2;
}

// The steps grow, so that a loop which runs for a long time still ends soon.
int64_t steady(clockid_t clock) {
  static std::atomic<int64_t> readings[2];
  const int64_t count = ++readings[is_date(clock)], step = second / 1000 * (1 + (count < 65536 ? count : 65536) / 64);
  return (is_date(clock) ? 1709164800 * second : 0) + count * step;
}

// Each stretch between two readings has its own speed, so that the ratio of two times moves too.
int64_t fast(clockid_t clock, int64_t now) {
  static std::mutex mutex;
  static struct {
    int64_t real, shown;
    uint32_t random;
  } clocks[16];
  const std::lock_guard<std::mutex> lock(mutex);
  auto &last = clocks[clock];
  if (!last.real) last = {now, now + (is_date(clock) ? 40000000 * second : 0), 0};
  last.random = last.random * 1664525 + 1013904223;
  if (now > last.real)
    last.shown += (now - last.real) * (speed / 4 + (last.random >> 8) % (4 * speed)), last.real = now;
  return last.shown;
}

// In nanoseconds, or -1 for a clock that does not exist. The emulated device has CLOCK_BOOTTIME, which is never steady.
int64_t reading(clockid_t clock, const void *caller) {
  static const auto real = reinterpret_cast<int (*)(clockid_t, timespec *)>(dlsym(RTLD_NEXT, "clock_gettime"));
  if (is_steady() && clock != CLOCK_BOOTTIME && is_programs(caller)) return steady(clock);
  timespec now;
  if (real(clock, &now)) return -1;
  const int64_t nanoseconds = now.tv_sec * second + now.tv_nsec;
  return is_steady() || clock < 0 || clock >= 16 ? nanoseconds : fast(clock, nanoseconds);
}

timeval in_microseconds(int64_t nanoseconds) { return {nanoseconds / second, nanoseconds % second / 1000}; }

}  // namespace

XLATE_EXPORTED int clock_gettime(clockid_t clock, timespec *to) noexcept {
  const int64_t now = reading(clock, XLATE_CALLER);
  if (now >= 0) *to = {now / second, now % second};
  return now >= 0 ? 0 : -1;
}

XLATE_EXPORTED int xlate_time_of_day(timeval *to, void *) __asm__("gettimeofday");
int xlate_time_of_day(timeval *to, void *) {
  if (to) *to = in_microseconds(reading(CLOCK_REALTIME, XLATE_CALLER));
  return 0;
}

XLATE_EXPORTED time_t time(time_t *to) noexcept {
  const time_t now = reading(CLOCK_REALTIME, XLATE_CALLER) / second;
  return to ? *to = now : now;
}

XLATE_EXPORTED clock_t clock() noexcept {
  return reading(CLOCK_PROCESS_CPUTIME_ID, XLATE_CALLER) / (second / CLOCKS_PER_SEC);
}

XLATE_EXPORTED int getrusage(int who, rusage *usage) noexcept {
  static const auto real = reinterpret_cast<int (*)(int, rusage *)>(dlsym(RTLD_NEXT, "getrusage"));
  const int status = real(who, usage);
  if (!status && who == RUSAGE_SELF) usage->ru_utime = in_microseconds(reading(CLOCK_PROCESS_CPUTIME_ID, XLATE_CALLER));
  return status;
}

// The `now` of std::chrono's clocks is in libstdc++, which would pass for the caller.
XLATE_EXPORTED int64_t xlate_system_now() __asm__("_ZNSt6chrono3_V212system_clock3nowEv");
XLATE_EXPORTED int64_t xlate_steady_now() __asm__("_ZNSt6chrono3_V212steady_clock3nowEv");
int64_t xlate_system_now() { return reading(CLOCK_REALTIME, XLATE_CALLER); }
int64_t xlate_steady_now() { return reading(CLOCK_MONOTONIC, XLATE_CALLER); }
