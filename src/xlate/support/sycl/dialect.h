// The spellings that the headers in common/ use under SYCL.
#ifndef XLATE_SYCL_DIALECT_H
#define XLATE_SYCL_DIALECT_H

#define XLATE_ON_DEVICE
#define XLATE_ON_HOST
#define XLATE_INLINE inline __attribute__((always_inline))
#define XLATE_THREAD_INDEX ::xlate::local_id()
#define XLATE_BLOCK_INDEX ::xlate::group_id()
#define XLATE_BLOCK_SIZE ::xlate::local_range()
#define XLATE_GRID_SIZE ::xlate::group_range()
#define XLATE_BARRIER() ::xlate::barrier()
#define XLATE_SHARED(T, name) T &name = XLATE_LOCAL(T)
#define XLATE_BLOCK_FENCE() ::xlate::fence_work_group()
#define XLATE_ATOMIC_ADD_TO(address, value) ::xlate::atomic_add(address, value)
#define XLATE_BUILTIN(name) name
#define XLATE_WARP(name) ::xlate::lanes::name
#define XLATE_NAME(name) name
#define XLATE_BEGIN_INTRINSICS namespace xlate {
#define XLATE_END_INTRINSICS }

#ifdef __NVPTX__
#define XLATE_NVIDIA_ARCH __SYCL_CUDA_ARCH__
#define XLATE_TRY_LIBDEVICE(Result, name, ...)                                                            \
  SYCL_EXTERNAL std::remove_pointer_t<decltype(::xlate::signature<Result>(__VA_ARGS__))> __nv_##name asm( \
      "__nv_" #name);                                                                                     \
  return __nv_##name(__VA_ARGS__)
#endif

#include "../common/base.h"

namespace xlate {
// Types live apart from functions, or argument-dependent lookup would offer xlate::free for a program's `free(p)`.
namespace types {}
using namespace types;

template <class Result, class... Parameters>
auto signature(Parameters...) -> Result (*)(Parameters...);
}  // namespace xlate

#endif  // XLATE_SYCL_DIALECT_H
