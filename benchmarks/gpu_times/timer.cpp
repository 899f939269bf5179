// Times every kernel of a process on an NVIDIA GPU, whatever launched it. The driver loads this library if
// CUDA_INJECTION64_PATH names it. At exit it adds a line for each kernel to the file TIMES_FILE:
//
//   launches, nanoseconds, registers, bytes of local memory, name
//
// Processes take turns at the GPU by locking the file TURN_FILE, so that their hosts' work can overlap.
#include <cupti.h>
#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Total {
  unsigned long launches = 0, nanoseconds = 0;
  unsigned registers = 0, local_bytes = 0;
};
auto &totals = *new std::map<std::string, Total>;

void provide_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
  *bytes = 8 << 20, *most_records = 0;
  *buffer = static_cast<uint8_t *>(std::aligned_alloc(8, *bytes));
}

void read_buffer(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t filled) {
  for (CUpti_Activity *record = nullptr; cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS;) {
    const auto &kernel = *reinterpret_cast<CUpti_ActivityKernel10 *>(record);
    Total &total = totals[kernel.name];
    ++total.launches, total.nanoseconds += kernel.end - kernel.start;
    total.registers = kernel.registersPerThread, total.local_bytes = kernel.localMemoryPerThread;
  }
  std::free(buffer);
}

void write_totals() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  std::FILE *file = std::fopen(std::getenv("TIMES_FILE"), "a");
  for (const auto &[name, total] : totals)
    std::fprintf(file, "%lu %lu %u %u %s\n", total.launches, total.nanoseconds, total.registers, total.local_bytes,
                 name.c_str());
  std::fclose(file);
}

struct Turn {
  std::mutex guard;
  int file = open(std::getenv("TURN_FILE"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  bool is_ours = false, has_work_in_flight = false;
  Clock::time_point last_work;
};
Turn &turn = *new Turn;

bool has(const char *name, const char *part) { return std::strstr(name, part); }

void on_driver_call(void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *data) {
  const auto &call = *static_cast<const CUpti_CallbackData *>(data);
  const char *name = call.functionName;
  const std::lock_guard held(turn.guard);
  if (has(name, "Launch") || has(name, "Memset") || has(name, "DtoD")) {
    if (!turn.is_ours) flock(turn.file, LOCK_EX);
    turn.is_ours = turn.has_work_in_flight = true;
  } else if (has(name, "Synchronize") || has(name, "MemcpyDtoH_v2")) {
    turn.has_work_in_flight = call.callbackSite == CUPTI_API_ENTER, turn.last_work = Clock::now();
  }
}

// A turn ends once the program has waited for its work, and has then given the GPU none for a while.
void end_idle_turns() {
  for (;; std::this_thread::sleep_for(2ms)) {
    const std::lock_guard held(turn.guard);
    if (turn.is_ours && !turn.has_work_in_flight && Clock::now() - turn.last_work > 10ms)
      flock(turn.file, LOCK_UN), turn.is_ours = false;
  }
}

}  // namespace

extern "C" int InitializeInjection() {
  CUpti_SubscriberHandle subscriber;
  if (cuptiSubscribe(&subscriber, on_driver_call, nullptr) ||
      cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API) ||
      cuptiActivityRegisterCallbacks(provide_buffer, read_buffer) ||
      cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL))
    return 0;
  std::thread(end_idle_turns).detach();
  return !std::atexit(write_totals);
}
