// From a launch's configuration to a grid that runs or is captured.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

#include "internal.h"

namespace xlate::emu {
namespace {

// A launch's arguments may themselves launch.
constexpr int max_nesting = 16;
__thread Configuration pending[max_nesting];
__thread int depth, status_of_launch;

// What a stream is given. The kernel's arguments follow it.
struct alignas(64) Launch {
  Kernel kernel;
  Configuration configuration;
};

bool valid(const Configuration &c) {
  const uint64_t threads = uint64_t(c.block.x) * c.block.y * c.block.z;
  return threads >= 1 && threads <= max_block_threads && c.block.z <= 64 && c.grid.x >= 1 && c.grid.x < 1u << 31 &&
         c.grid.y >= 1 && c.grid.y <= 65535 && c.grid.z >= 1 && c.grid.z <= 65535;
}

// `xlate verify` runs a program once without its kernels, to learn whether its output depends on them.
bool kernels_are_skipped() {
  static const bool skipped = [] {
    const char *marker = std::getenv("XLATE_EMU_SKIP_KERNELS");
    if (FILE *file = marker ? std::fopen(marker, "w") : nullptr) std::fclose(file);
    return marker != nullptr;
  }();
  return skipped;
}

void run(const void *closure) {
  Launch launch;
  std::memcpy(&launch, closure, sizeof launch);
  launch.kernel.arguments = static_cast<const char *>(closure) + sizeof launch;
  flush_device_output();
  if (!kernels_are_skipped())
    launch.kernel.run_elsewhere ? launch.kernel.run_elsewhere(launch.kernel.arguments, launch.configuration)
                                : run_grid(launch.kernel, launch.configuration);
}

struct Registered {
  Caller call;
  Describer describe;
};
std::map<const void *, Registered> &kernels() {
  static auto *instance = new std::map<const void *, Registered>;
  return *instance;
}

const Registered &kernel_at(const void *function) {
  const auto found = kernels().find(function);
  if (found == kernels().end())
    fatal("a launch by address names no known kernel; a template must be defined in a file that has such a launch");
  return found->second;
}

}  // namespace

void push_configuration(const Configuration &configuration) {
  if (on_device) fatal("a kernel launches another, which the emulator does not support");
  if (depth == max_nesting) fatal("launches nest more than %d deep", max_nesting);
  pending[depth++] = configuration;
}

const Configuration &pending_configuration() { return pending[depth - 1]; }

void launch(const Kernel &kernel) {
  if (depth == 0) fatal("kernel %s was called without a launch configuration", kernel.name);
  const Launch header{kernel, pending[--depth]};
  if (!valid(header.configuration) || header.configuration.shared_bytes > kernel.shared_limit) {
    status_of_launch = report(valid(header.configuration) ? invalid_value : invalid_configuration);
    return;
  }
  const Index block = header.configuration.block;
  if (block.x * block.y * block.z > kernel.thread_limit) {
    status_of_launch = report(launch_failure);
    return;
  }
  std::vector<char> closure(sizeof header + kernel.argument_bytes);
  std::memcpy(closure.data(), &header, sizeof header);
  std::memcpy(closure.data() + sizeof header, kernel.arguments, kernel.argument_bytes);
  if (checking) check::set_launching(true);
  status_of_launch = submit(header.configuration.stream, graphs::kernel, run, closure.data(), closure.size());
  if (checking) check::set_launching(false);
}

void register_kernel(const void *function, Caller caller, Describer describer) {
  kernels()[function] = {caller, describer};
}

Argument argument_of(const void *function, size_t index) { return kernel_at(function).describe(function, index); }

int launch_by_address(const void *function, const Configuration &configuration, void **arguments) {
  push_configuration(configuration);
  kernel_at(function).call(function, arguments);
  return status_of_launch;
}

}  // namespace xlate::emu
