// cuFFT and hipFFT, on FFTW.
#ifdef XLATE_FOR_HIP
#include <hipfft/hipfft.h>
#else
#include <cufft.h>
#endif
#include <fftw3.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "vendor.h"

namespace xlate::emu::stand_ins {
namespace {

using Status = CU(fftResult);
using Handle = CU(fftHandle);
using Kind = CU(fftType);

// Where one side's elements lie. With no `stride` they lie as FFTW has them by default, which is as in the libraries.
struct Layout {
  int sizes[3], stride, distance;
};
struct Plan {
  int rank, sizes[3], count;
  Layout in, out;
  Stream *stream;
};

// A handle is a plan's number, from 1. FFTW's planner is for one thread at a time too.
std::mutex mutex;
std::deque<Plan> plans;

Status create_plan(Handle *made) {
  const std::lock_guard<std::mutex> lock(mutex);
  return plans.emplace_back(), *made = Handle(plans.size()), Done();
}
Plan &plan_of(Handle handle) {
  const std::lock_guard<std::mutex> lock(mutex);
  return plans.at(size_t(handle) - 1);
}

template <class Size>
Status make_many(Handle handle, int rank, Size *sizes, Size *in, Size in_stride, Size in_distance, Size *out,
                 Size out_stride, Size out_distance, Kind, Size count, size_t *workspace) {
  if (rank < 1 || rank > 3 || count < 1 || *std::min_element(sizes, sizes + rank) < 1) return CU_(FFT_INVALID_SIZE);
  Plan &plan = plan_of(handle);
  plan = {rank, {}, int(count), {}, {}, plan.stream};
  std::copy_n(sizes, rank, plan.sizes);
  if (in && out) {
    plan.in = {{}, int(in_stride), int(in_distance)}, plan.out = {{}, int(out_stride), int(out_distance)};
    std::copy_n(in, rank, plan.in.sizes), std::copy_n(out, rank, plan.out.sizes);
  }
  if (workspace) *workspace = 16;
  return Done();
}
Status make(Handle handle, std::initializer_list<int> given, Kind kind, int count, size_t *workspace) {
  int sizes[3], *const plain = nullptr;
  return make_many(handle, std::copy(given.begin(), given.end(), sizes) - sizes, sizes, plain, 0, 0, plain, 0, 0, kind,
                   count, workspace);
}
Status make_1d(Handle handle, int x, Kind kind, int count, size_t *workspace) {
  return make(handle, {x}, kind, count, workspace);
}
Status make_2d(Handle handle, int x, int y, Kind kind, size_t *workspace) {
  return make(handle, {x, y}, kind, 1, workspace);
}
Status make_3d(Handle handle, int x, int y, int z, Kind kind, size_t *workspace) {
  return make(handle, {x, y, z}, kind, 1, workspace);
}

// A real transform's complex side has half its last axis, and in place the real side is padded to match.
template <class Own, class Other>
Layout layout_of(const Plan &plan, Layout given, bool is_in_place) {
  if (given.stride) return given;
  Layout made{{plan.sizes[0], plan.sizes[1], plan.sizes[2]}, 1, 1};
  int &last = made.sizes[plan.rank - 1];
  if (sizeof(Own) > sizeof(Other)) last = last / 2 + 1;
  if (sizeof(Own) < sizeof(Other) && is_in_place) last = 2 * (last / 2 + 1);
  for (int axis = 0; axis < plan.rank; ++axis) made.distance *= made.sizes[axis];
  return made;
}

// FFTW's type for a real, or for the vendors' pair of them.
template <class T>
auto *for_fftw(T *data) {
  if constexpr (std::is_class_v<T>)
    return reinterpret_cast<std::conditional_t<sizeof(T) == 8, fftwf_complex, fftw_complex> *>(data);
  else
    return data;
}
void run_once(fftwf_plan plan) { fftwf_execute(plan), fftwf_destroy_plan(plan); }
void run_once(fftw_plan plan) { fftw_execute(plan), fftw_destroy_plan(plan); }

template <class Planner, class In, class Out, class... Direction>
Status execute(Planner planner, Handle handle, In *from, Out *to, Direction... direction) {
  const Plan plan = plan_of(handle);
  if (!plan.rank) return CU_(FFT_INVALID_PLAN);
  const bool is_in_place = static_cast<void *>(from) == to;
  const Layout in = layout_of<In, Out>(plan, plan.in, is_in_place),
               out = layout_of<Out, In>(plan, plan.out, is_in_place);
  return as_kernel(plan.stream, [=] {
    const std::lock_guard<std::mutex> lock(mutex);
    const auto made = planner(plan.rank, plan.sizes, plan.count, for_fftw(from), in.sizes, in.stride, in.distance,
                              for_fftw(to), out.sizes, out.stride, out.distance, direction..., FFTW_ESTIMATE);
    if (!made) lacks("a transform with this layout");
    run_once(made);
  });
}

}  // namespace

#define PLANNED(kind, function)                                                                            \
  ADAPT(fftMakePlan##kind, function)                                                                       \
  ADAPT(fftPlan##kind,                                                                                     \
        [](Handle *made, auto... given) { return create_plan(made), function(*made, given..., nullptr); }) \
  ADAPT(fftGetSize##kind, workspace_size) ADAPT(fftEstimate##kind, workspace_size)
#define TRANSFORM(kind, planner) ADAPT(fftExec##kind, [](auto... given) { return execute(planner, given...); })

// clang-format off
ADAPT(fftCreate, create_plan) ADAPT(fftDestroy, nothing) ADAPT(fftSetAutoAllocation, nothing)
ADAPT(fftSetWorkArea, nothing) ADAPT(fftGetSize, workspace_size) ADAPT(fftMakePlanMany64, make_many)
PLANNED(1d, make_1d) PLANNED(2d, make_2d) PLANNED(3d, make_3d) PLANNED(Many, make_many)
TRANSFORM(C2C, fftwf_plan_many_dft) TRANSFORM(R2C, fftwf_plan_many_dft_r2c) TRANSFORM(C2R, fftwf_plan_many_dft_c2r)
TRANSFORM(Z2Z, fftw_plan_many_dft) TRANSFORM(D2Z, fftw_plan_many_dft_r2c) TRANSFORM(Z2D, fftw_plan_many_dft_c2r)
    // clang-format on

    ADAPT(fftSetStream, [](Handle handle, auto stream) -> Status {
      return plan_of(handle).stream = reinterpret_cast<Stream *>(stream), Done();
    })

}  // namespace xlate::emu::stand_ins
