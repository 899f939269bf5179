// Enough of CUDA to run a generated kernel with a thread of the host's for each of its own, under ThreadSanitizer.
#include <execinfo.h>

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#define __global__
#define __device__
#define __forceinline__ inline
#define __shared__ static

struct dim3 {
  unsigned x, y;
};
inline thread_local dim3 threadIdx;
inline dim3 blockIdx, blockDim, gridDim{3, 1};

// The barrier of the running block. As in CUDA, it does not wait for threads that have exited.
class Block {
 public:
  int kernel = 0;
  bool has_met_after_exit = false;

  void start(int threads) { alive_ = threads_ = threads; }

  // Ends the program if two threads wait in different places, which CUDA leaves undefined.
  int wait(bool vote) {
    std::vector<void *> stack(64);
    stack.resize(backtrace(stack.data(), stack.size()));
    std::unique_lock lock(mutex_);
    if (waiting_++ == 0) stack_ = stack;
    if (stack != stack_) {
      fprintf(stderr, "kernel %d: threads wait at different barriers\n", kernel);
      _Exit(1);
    }
    votes_ += vote;
    const long phase = phase_;
    release_if_complete();
    released_.wait(lock, [&] { return phase_ != phase; });
    return result_;
  }

  void leave() {
    std::unique_lock lock(mutex_);
    --alive_;
    release_if_complete();
  }

 private:
  void release_if_complete() {
    if (waiting_ == 0 || waiting_ < alive_) return;
    has_met_after_exit |= alive_ < threads_;
    result_ = votes_;
    waiting_ = votes_ = 0;
    ++phase_;
    released_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable released_;
  std::vector<void *> stack_;
  int threads_ = 0, alive_ = 0, waiting_ = 0, votes_ = 0, result_ = 0;
  long phase_ = 0;
};
inline Block running;

inline void __syncthreads() { running.wait(false); }
inline int __syncthreads_count(int vote) { return running.wait(vote); }
inline void __threadfence_block() {}
inline unsigned atomicAdd(unsigned *to, unsigned value) { return __atomic_fetch_add(to, value, __ATOMIC_RELAXED); }

// Prints the kernel's number, and whether some of its threads met at a barrier after others had exited.
inline void run(int number, void (*kernel)(const unsigned *, unsigned *, int), dim3 size) {
  unsigned in[3 * 96], out[3 * 96] = {};
  for (unsigned i = 0; i < 3 * 96; ++i) in[i] = (i + 1) * 2654435761u >> 7;
  running.kernel = number;
  running.has_met_after_exit = false;
  blockDim = size;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) {
    std::vector<std::thread> threads;
    running.start(size.x * size.y);
    for (unsigned i = 0; i < size.x * size.y; ++i) {
      threads.emplace_back([&, i] {
        threadIdx = {i % size.x, i / size.x};
        kernel(in, out, 2);
        running.leave();
      });
    }
    for (std::thread &thread : threads) thread.join();
  }
  printf("%d %d\n", number, running.has_met_after_exit);
}
