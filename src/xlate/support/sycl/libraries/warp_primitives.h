// CUB's reductions and scans within a warp, or within its parts of a power of two of lanes.
#ifndef XLATE_SYCL_LIBRARIES_WARP_PRIMITIVES_H
#define XLATE_SYCL_LIBRARIES_WARP_PRIMITIVES_H

#include "../warp.h"
#include "thread_primitives.h"

namespace xlate::primitives {
namespace detail {

template <int Lanes>
struct warp_part {
  static_assert(Lanes <= 32 && (Lanes & (Lanes - 1)) == 0, "the port's warp primitives take a power of two of lanes");
  struct TempStorage {};
  warp_part(TempStorage &) {}
  const int lane = lanes::lane_id() % Lanes;
  const unsigned mask = ~0u >> (32 - Lanes) << (lanes::lane_id() - lane);
};

}  // namespace detail

template <class T, int Lanes = 32>
struct WarpReduce : detail::warp_part<Lanes> {
  using detail::warp_part<Lanes>::warp_part;

  template <class Op>
  T Reduce(T value, Op op, int valid = Lanes) {
    for (int step = 1; step < Lanes; step *= 2) {
      const T other = lanes::shfl_down_sync(this->mask, value, step, Lanes);
      if (this->lane + step < sycl::min(valid, Lanes)) value = op(value, other);
    }
    return value;
  }
  T Sum(T value, int valid = Lanes) { return Reduce(value, primitives::Sum(), valid); }
};

template <class T, int Lanes = 32>
struct WarpScan : detail::warp_part<Lanes> {
  using detail::warp_part<Lanes>::warp_part;

  T Broadcast(T value, unsigned source) { return lanes::shfl_sync(this->mask, value, source, Lanes); }

  template <class Op, class... Total, class = std::invoke_result_t<Op, T, T>>
  void InclusiveScan(T value, T &result, T start, Op op, Total &...total) {
    InclusiveScan(value, value, op, total...);
    result = op(start, value);
  }
  template <class Op, class... Total, class = std::invoke_result_t<Op, T, T>>
  void InclusiveScan(T value, T &result, Op op, Total &...total) {
    for (int step = 1; step < Lanes; step *= 2) {
      const T other = lanes::shfl_up_sync(this->mask, value, step, Lanes);
      if (this->lane >= step) value = op(other, value);
    }
    result = value, ((total = Broadcast(value, Lanes - 1)), ...);
  }
  template <class Op, class... Total, class = std::invoke_result_t<Op, T, T>>
  void ExclusiveScan(T value, T &result, Op op, Total &...total) {
    InclusiveScan(value, value, op, total...);
    result = lanes::shfl_up_sync(this->mask, value, 1, Lanes);
  }
  template <class Op, class... Total, class = std::invoke_result_t<Op, T, T>>
  void ExclusiveScan(T value, T &result, T start, Op op, Total &...total) {
    ExclusiveScan(value, value, op, total...);
    result = this->lane ? T(op(start, value)) : start;
  }
  template <class... Total>
  void InclusiveSum(T value, T &result, Total &...total) {
    InclusiveScan(value, result, Sum(), total...);
  }
  template <class... Total>
  void ExclusiveSum(T value, T &result, Total &...total) {
    ExclusiveScan(value, result, T(), Sum(), total...);
  }
};

}  // namespace xlate::primitives

#endif  // XLATE_SYCL_LIBRARIES_WARP_PRIMITIVES_H
