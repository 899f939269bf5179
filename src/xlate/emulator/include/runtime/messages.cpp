// Error state, and what kernels print.
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include "internal.h"

namespace xlate::emu {
namespace {

__thread int last;
std::atomic<int> kernel_failure;

// A GPU holds a kernel's output back until the host synchronises. Here it is also put in the order of the blocks.
struct Output {
  std::mutex mutex;
  std::map<std::tuple<unsigned, unsigned, unsigned>, std::string> by_block;
};

Output &output() {
  static Output *instance = new Output;
  return *instance;
}

}  // namespace

int report(int status) {
  if (kernel_failure) status = kernel_failure;
  if (status) last = status;
  return status;
}

int last_error(bool clear) {
  const int status = last;
  if (clear) last = success;
  return status;
}

void fail_kernel(int status) { kernel_failure = status; }

void reset_errors() { kernel_failure = last = success; }

void fatal(const char *format, ...) {
  flush_device_output();
  std::fflush(stdout);
  va_list arguments;
  va_start(arguments, format);
  std::fputs("xlate emulator: ", stderr);
  std::vfprintf(stderr, format, arguments);
  std::fputs("\n", stderr);
  va_end(arguments);
  std::abort();
}

int device_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = nullptr;
  const int length = on_device ? vasprintf(&text, format, arguments) : std::vprintf(format, arguments);
  va_end(arguments);
  if (on_device && length >= 0) {
    static const int flushes_at_exit = std::atexit(flush_device_output);
    static_cast<void>(flushes_at_exit);
    std::lock_guard<std::mutex> lock(output().mutex);
    output().by_block[{block_index.z, block_index.y, block_index.x}].append(text, length);
    std::free(text);
  }
  return length;
}

void flush_device_output() {
  std::lock_guard<std::mutex> lock(output().mutex);
  for (const auto &block : output().by_block) std::fwrite(block.second.data(), 1, block.second.size(), stdout);
  output().by_block.clear();
}

}  // namespace xlate::emu
