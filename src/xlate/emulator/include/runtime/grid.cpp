// A grid's blocks, taken in turn by a pool of threads.
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>

#include "internal.h"

namespace xlate::emu {
namespace {

constexpr size_t max_resident_blocks = 512;

unsigned worker_count() {
  if (checking) return 1;
  if (const char *chosen = std::getenv("XLATE_EMU_THREADS")) return std::max(std::atoi(chosen), 1);
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(std::thread::hardware_concurrency(), 1u);
}

class Device {
 public:
  void run(const Kernel &kernel, const Configuration &configuration) {
    std::lock_guard<std::mutex> one_grid_at_a_time(launching_);
    std::unique_lock<std::mutex> lock(mutex_);
    kernel_ = &kernel, configuration_ = &configuration;
    blocks_ = uint64_t(configuration.grid.x) * configuration.grid.y * configuration.grid.z;
    batch_ = blocks_ <= max_resident_blocks ? 1 : std::max<uint64_t>(blocks_ / (64 * workers_), 1);
    next_ = 0, arrived_ = 0;
    if (checking) check::begin_grid(kernel, configuration);
    invite(std::min<uint64_t>(workers_, blocks_) - 1);
    lock.unlock();
    take_blocks();
    lock.lock();
    invitations_ = 0;
    finished_.wait(lock, [&] { return busy_ == 0; });
  }

  void add_resident_block() {
    if (next_ < blocks_) {
      std::lock_guard<std::mutex> lock(mutex_);
      if (invitations_ == 0 && busy_ < max_resident_blocks) invite(1);
    }
    std::this_thread::yield();
    if (checking) check::pass_turn();
  }

  // Called by one thread of each block.
  void wait_for_all_blocks() {
    if (blocks_ > max_resident_blocks)
      fatal("kernel %s synchronises a grid of over %zu blocks", kernel_->name, max_resident_blocks);
    const uint64_t goal = (arrived_++ / blocks_ + 1) * blocks_;
    if (checking && arrived_ == goal) check::open_grid_barrier();
    while (arrived_ < goal) add_resident_block();
  }

 private:
  // The caller holds `mutex_`.
  void invite(size_t helpers) {
    invitations_ += helpers;
    for (; threads_ < busy_ + invitations_; ++threads_) std::thread([this] { help(); }).detach();
    for (size_t i = 0; i < helpers; ++i) invited_.notify_one();
  }

  void help() {
    std::unique_lock<std::mutex> lock(mutex_);
    for (;;) {
      invited_.wait(lock, [&] { return invitations_ > 0; });
      --invitations_, ++busy_;
      lock.unlock();
      take_blocks();
      lock.lock();
      if (--busy_ == 0) invitations_ = 0, finished_.notify_one();
    }
  }

  void take_blocks() {
    const Index grid = grid_size = configuration_->grid;
    block_size = configuration_->block;
    // A host program that is linked with -ffast-math flushes subnormal numbers, and its kernels do not.
    std::fenv_t hosts;
    std::fegetenv(&hosts);
    std::fesetenv(FE_DFL_ENV);
    std::fesetround(rounding_);
    for (uint64_t start; (start = next_.fetch_add(batch_)) < blocks_;) {
      for (uint64_t turn = start; turn < std::min(start + batch_, blocks_); ++turn) {
        const uint64_t block = block_at(turn);
        const uint64_t row = block < grid.x ? 0 : block / grid.x, layer = row < grid.y ? 0 : row / grid.y;
        block_index = {unsigned(block - row * grid.x), unsigned(row - layer * grid.y), unsigned(layer)};
        run_block(*kernel_);
      }
    }
    std::fesetenv(&hosts);
  }

  // A block may wait for those before it, so a schedule only reorders neighbours, which can all be resident.
  uint64_t block_at(uint64_t turn) const {
    constexpr uint64_t window = 32;
    if (!schedule_seed() && !is_adverse()) return turn;
    const uint64_t first = turn - turn % window, size = std::min(window, blocks_ - first);
    if (is_adverse()) return first + size - 1 - (turn - first);
    const uint64_t rotated = (turn - first + scramble(schedule_seed() + first) % size) % size;
    return first + (schedule_seed() % 2 ? size - 1 - rotated : rotated);
  }

  const unsigned workers_ = worker_count();
  const int rounding_ = chosen_rounding();
  std::mutex launching_, mutex_;
  std::condition_variable invited_, finished_;
  size_t threads_ = 0, invitations_ = 0, busy_ = 0;
  const Kernel *kernel_ = nullptr;
  const Configuration *configuration_ = nullptr;
  uint64_t blocks_ = 0, batch_ = 1;
  std::atomic<uint64_t> next_{0}, arrived_{0};
};

// Never destroyed: its threads outlive main, and static destructors may still launch.
Device &device() {
  static Device *instance = new Device;
  return *instance;
}

}  // namespace

uint64_t schedule_seed() {
  static const char *const chosen = std::getenv("XLATE_EMU_SEED");
  static const uint64_t seed = chosen ? std::strtoull(chosen, nullptr, 10) : 0;
  return seed;
}

int chosen_rounding() {
  const char *const chosen = std::getenv("XLATE_EMU_ROUNDING");
  return !chosen ? FE_TONEAREST : std::strcmp(chosen, "up") == 0 ? FE_UPWARD : FE_DOWNWARD;
}

bool is_adverse() {
  static const bool chosen = std::getenv("XLATE_EMU_ADVERSE");
  return chosen && !checking;
}

void run_grid(const Kernel &kernel, const Configuration &configuration) { device().run(kernel, configuration); }

void start_another_block() { device().add_resident_block(); }

void grid_barrier() {
  barrier(false);
  // Thread 0 may have exited, so whichever thread runs first stands for the block.
  static __thread bool represented;
  if (!represented) represented = true, device().wait_for_all_blocks();
  barrier(false);
  represented = false;
}

}  // namespace xlate::emu
