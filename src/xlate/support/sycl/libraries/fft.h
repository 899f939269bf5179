// cuFFT's plans and transforms, on oneMKL. The numbers are cuFFT's.
#ifndef XLATE_SYCL_LIBRARIES_FFT_H
#define XLATE_SYCL_LIBRARIES_FFT_H

#include <complex>
#include <oneapi/mkl/dft.hpp>
#include <oneapi/mkl/exceptions.hpp>

#include "../complex.h"
#include "calls.h"

namespace xlate::fft {

enum result {
  success,
  invalid_plan,
  alloc_failed,
  invalid_type,
  invalid_value,
  internal_error,
  exec_failed,
  setup_failed,
  invalid_size,
  unaligned_data,
  incomplete_parameter_list,
  invalid_device,
  parse_error,
  no_workspace,
  not_implemented,
  license_error,
  not_supported
};
enum type { r2c = 0x2a, c2r = 0x2c, c2c = 0x29, d2z = 0x6a, z2d = 0x6c, z2z = 0x69 };
constexpr int forward = -1, inverse = 1;
using handle = int;

namespace detail {

namespace dft = oneapi::mkl::dft;

struct layout {
  std::vector<int64_t> embedding;
  int64_t step, distance;
};

struct plan {
  std::vector<int64_t> sizes;
  layout in, out;
  fft::type type;
  int64_t batch;
  stream_t stream;
  // A descriptor is made for one direction and one placement, which a plan leaves open.
  std::map<std::pair<int, bool>, std::shared_ptr<void>> descriptors;
};

inline std::map<handle, plan> &plans() { return xlate::detail::lasting<std::map<handle, plan>>(); }

// The strides, after an offset of 0, and the distance. Without an embedding the data is packed in rows of `row`.
inline std::pair<std::vector<int64_t>, int64_t> strides(const plan &of, const layout &given, int64_t row) {
  std::vector<int64_t> extents = given.embedding.empty() ? of.sizes : given.embedding, steps(extents.size() + 1);
  if (given.embedding.empty()) extents.back() = row;
  int64_t step = given.embedding.empty() ? 1 : given.step;
  for (size_t axis = extents.size(); axis > 0; --axis) steps[axis] = step, step *= extents[axis - 1];
  return {steps, given.embedding.empty() ? step : given.distance};
}

template <class Descriptor>
std::shared_ptr<void> describe(const plan &of, sycl::queue &queue, int direction, bool in_place, bool real) {
  // A real transform keeps half of the spectrum. In place, its rows of reals are padded to that length.
  const int64_t length = of.sizes.back(), spectrum = real ? length / 2 + 1 : length;
  const auto signal = strides(of, direction == forward ? of.in : of.out, real && in_place ? 2 * spectrum : length);
  const auto frequencies = strides(of, direction == forward ? of.out : of.in, spectrum);
  auto made = std::make_shared<Descriptor>(of.sizes);
  made->set_value(dft::config_param::PLACEMENT, in_place ? dft::config_value::INPLACE : dft::config_value::NOT_INPLACE);
  made->set_value(dft::config_param::NUMBER_OF_TRANSFORMS, of.batch);
  made->set_value(dft::config_param::FWD_STRIDES, signal.first);
  made->set_value(dft::config_param::FWD_DISTANCE, signal.second);
  made->set_value(dft::config_param::BWD_STRIDES, frequencies.first);
  made->set_value(dft::config_param::BWD_DISTANCE, frequencies.second);
  made->commit(queue);
  return made;
}

template <class Real, bool IsReal>
result execute(handle number, type expected, void *in, void *out, int direction) {
  using Descriptor = dft::descriptor<sizeof(Real) == 4 ? dft::precision::SINGLE : dft::precision::DOUBLE,
                                     IsReal ? dft::domain::REAL : dft::domain::COMPLEX>;
  using Signal = std::conditional_t<IsReal, Real, std::complex<Real>>;
  const xlate::detail::guard held(xlate::detail::lock());
  const auto found = plans().find(number);
  if (found == plans().end() || found->second.type != expected) return invalid_plan;
  plan &of = found->second;
  try {
    xlate::detail::in_stream(of.stream, [&](sycl::queue &queue) {
      std::shared_ptr<void> &kept = of.descriptors[{direction, in == out}];
      if (!kept) kept = describe<Descriptor>(of, queue, direction, in == out, IsReal);
      Descriptor &descriptor = *static_cast<Descriptor *>(kept.get());
      if (in == out)
        return direction == forward ? dft::compute_forward(descriptor, (Signal *)in)
                                    : dft::compute_backward(descriptor, (Signal *)in);
      return direction == forward ? dft::compute_forward(descriptor, (Signal *)in, (std::complex<Real> *)out)
                                  : dft::compute_backward(descriptor, (std::complex<Real> *)in, (Signal *)out);
    });
  } catch (const oneapi::mkl::exception &failure) {
    xlate::detail::stop(failure.what());
  }
  return success;
}

}  // namespace detail

inline result create(handle *made) {
  const xlate::detail::guard held(xlate::detail::lock());
  static handle last = 0;
  return detail::plans()[*made = ++last] = {}, success;
}

inline result destroy(handle number) {
  device_synchronize();
  const xlate::detail::guard held(xlate::detail::lock());
  return detail::plans().erase(number) ? success : invalid_plan;
}

inline result set_stream(handle number, stream_t stream) {
  device_synchronize();
  const xlate::detail::guard held(xlate::detail::lock());
  if (!detail::plans().count(number)) return invalid_plan;
  detail::plan &of = detail::plans()[number];
  if (std::exchange(of.stream, stream) != stream) of.descriptors.clear();
  return success;
}

inline result make_plan_many(handle number, int rank, const int *sizes, const int *in_embedding, int in_step,
                             int in_distance, const int *out_embedding, int out_step, int out_distance, type kind,
                             int batch, size_t *workspace) {
  const xlate::detail::guard held(xlate::detail::lock());
  if (!detail::plans().count(number)) return invalid_plan;
  if (rank < 1 || rank > 3 || batch < 1 || *std::min_element(sizes, sizes + rank) < 1) return invalid_size;
  const auto listed = [=](const int *values) { return std::vector<int64_t>(values, values + (values ? rank : 0)); };
  const bool packed = !in_embedding || !out_embedding;
  detail::plan &of = detail::plans()[number];
  of = {listed(sizes),
        {listed(packed ? nullptr : in_embedding), in_step, in_distance},
        {listed(packed ? nullptr : out_embedding), out_step, out_distance},
        kind,
        batch,
        of.stream,
        {}};
  if (workspace) *workspace = 0;
  return success;
}
inline result make_plan_1d(handle number, int length, type kind, int batch, size_t *workspace) {
  return make_plan_many(number, 1, &length, nullptr, 1, 0, nullptr, 1, 0, kind, batch, workspace);
}
inline result make_plan_2d(handle number, int rows, int length, type kind, size_t *workspace) {
  const int sizes[] = {rows, length};
  return make_plan_many(number, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, kind, 1, workspace);
}
inline result make_plan_3d(handle number, int planes, int rows, int length, type kind, size_t *workspace) {
  const int sizes[] = {planes, rows, length};
  return make_plan_many(number, 3, sizes, nullptr, 1, 0, nullptr, 1, 0, kind, 1, workspace);
}

inline result plan_many(handle *made, int rank, const int *sizes, const int *in_embedding, int in_step, int in_distance,
                        const int *out_embedding, int out_step, int out_distance, type kind, int batch) {
  return create(made), make_plan_many(*made, rank, sizes, in_embedding, in_step, in_distance, out_embedding, out_step,
                                      out_distance, kind, batch, nullptr);
}
inline result plan_1d(handle *made, int length, type kind, int batch) {
  return create(made), make_plan_1d(*made, length, kind, batch, nullptr);
}
inline result plan_2d(handle *made, int rows, int length, type kind) {
  return create(made), make_plan_2d(*made, rows, length, kind, nullptr);
}
inline result plan_3d(handle *made, int planes, int rows, int length, type kind) {
  return create(made), make_plan_3d(*made, planes, rows, length, kind, nullptr);
}

#define XLATE_TRANSFORMS(Real, Complex, both, from_real, to_real)                    \
  inline result exec_##both(handle plan, Complex *in, Complex *out, int direction) { \
    return detail::execute<Real, false>(plan, both, in, out, direction);             \
  }                                                                                  \
  inline result exec_##from_real(handle plan, Real *in, Complex *out) {              \
    return detail::execute<Real, true>(plan, from_real, in, out, forward);           \
  }                                                                                  \
  inline result exec_##to_real(handle plan, Complex *in, Real *out) {                \
    return detail::execute<Real, true>(plan, to_real, in, out, inverse);             \
  }
XLATE_TRANSFORMS(float, ::float2, c2c, r2c, c2r)
XLATE_TRANSFORMS(double, ::double2, z2z, d2z, z2d)

}  // namespace xlate::fft

#endif  // XLATE_SYCL_LIBRARIES_FFT_H
