// HIP's own cooperative groups, whose tiles may be as wide as a wavefront.
#ifndef XLATE_EMU_HIP_HIP_HIP_COOPERATIVE_GROUPS_H
#define XLATE_EMU_HIP_HIP_HIP_COOPERATIVE_GROUPS_H

#include "hip_runtime.h"

namespace cooperative_groups {

class thread_group {
 public:
  unsigned size() const { return size_; }
  unsigned thread_rank() const { return rank_; }
  bool is_valid() const { return true; }
  void sync() const { sync_(); }

 protected:
  thread_group(unsigned size, unsigned rank, void (*sync)()) : size_(size), rank_(rank), sync_(sync) {}

 private:
  friend thread_group tiled_partition(const thread_group &parent, unsigned size) {
    return thread_group(size, parent.thread_rank() % size, __builtin_amdgcn_wave_barrier);
  }
  unsigned size_, rank_;
  void (*sync_)();
};
thread_group tiled_partition(const thread_group &parent, unsigned size);

struct thread_block : thread_group {
  thread_block()
      : thread_group(blockDim.x * blockDim.y * blockDim.z,
                     threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), __syncthreads) {}
  static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  static dim3 group_dim() { return {blockDim.x, blockDim.y, blockDim.z}; }
};

struct grid_group : thread_group {
  explicit grid_group(const thread_block &block)
      : thread_group(
            gridDim.x * gridDim.y * gridDim.z * block.size(),
            (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) * block.size() + block.thread_rank(),
            xlate::emu::grid_barrier) {}
};

template <unsigned Size, class Parent = void>
struct thread_block_tile : thread_group {
  static_assert(Size <= warpSize, "a tile is at most a wavefront");
  thread_block_tile() : thread_group(Size, __lane_id() % Size, __builtin_amdgcn_wave_barrier) {}
  unsigned meta_group_rank() const { return thread_block().thread_rank() / Size; }
  unsigned meta_group_size() const { return (thread_block().size() + Size - 1) / Size; }
  template <class T>
  T shfl(T value, int rank) const {
    return __shfl(value, rank, Size);
  }
  template <class T>
  T shfl_up(T value, unsigned delta) const {
    return __shfl_up(value, delta, Size);
  }
  template <class T>
  T shfl_down(T value, unsigned delta) const {
    return __shfl_down(value, delta, Size);
  }
  template <class T>
  T shfl_xor(T value, unsigned bits) const {
    return __shfl_xor(value, bits, Size);
  }
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return grid_group(thread_block()); }
template <unsigned Size>
thread_block_tile<Size> tiled_partition(const thread_block &) {
  return {};
}
inline void sync(const thread_group &group) { group.sync(); }

}  // namespace cooperative_groups

#endif  // XLATE_EMU_HIP_HIP_HIP_COOPERATIVE_GROUPS_H
