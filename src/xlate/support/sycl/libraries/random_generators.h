// cuRAND's generators for the host to call, on oneMKL. All are its Philox, so the numbers are not cuRAND's.
#ifndef XLATE_SYCL_LIBRARIES_RANDOM_GENERATORS_H
#define XLATE_SYCL_LIBRARIES_RANDOM_GENERATORS_H

#include <oneapi/mkl/rng.hpp>
#include <optional>

#include "calls.h"

namespace xlate::rng {

enum status_t {
  status_success,
  status_version_mismatch = 100,
  status_not_initialized,
  status_allocation_failed,
  status_type_error,
  status_out_of_range,
  status_length_not_multiple,
  status_double_precision_required,
  status_launch_failure = 201,
  status_preexisting_failure,
  status_initialization_failed,
  status_arch_mismatch,
  status_internal_error = 999
};
enum rng_type_t {
  rng_pseudo_default = 100,
  rng_pseudo_xorwow,
  rng_pseudo_mrg32k3a = 121,
  rng_pseudo_mtgp32 = 141,
  rng_pseudo_mt19937,
  rng_pseudo_philox4_32_10 = 161
};

struct generator {
  bool fills_host_memory;
  uint64_t seed = 0, offset = 0;
  stream_t stream = default_stream;
  std::optional<oneapi::mkl::rng::philox4x32x10> engine{};
};
using generator_t = generator *;

inline status_t create_generator(generator_t *made, rng_type_t) { return *made = new generator{false}, status_success; }
inline status_t create_generator_host(generator_t *made, rng_type_t) {
  return *made = new generator{true}, status_success;
}
inline status_t destroy_generator(generator_t g) { return device_synchronize(), delete g, status_success; }
inline status_t set_stream(generator_t g, stream_t stream) { return g->stream = stream, status_success; }
inline status_t generate_seeds(generator_t) { return status_success; }
inline status_t set_pseudo_random_generator_seed(generator_t g, uint64_t seed) {
  return g->seed = seed, g->engine.reset(), status_success;
}
inline status_t set_generator_offset(generator_t g, uint64_t offset) {
  return g->offset = offset, g->engine.reset(), status_success;
}

namespace detail {

// An engine belongs to one queue and a generator may change its stream, so this waits on both sides.
template <class T, class Distribution>
status_t draw(generator_t g, T *out, size_t count, const Distribution &distribution, bool mirrored = false) {
  if (!g) return status_not_initialized;
  const xlate::detail::scratch<T> staged(g->fills_host_memory ? count : 0);
  T *values = g->fills_host_memory ? staged.get() : out;
  stream_synchronize(g->stream);
  try {
    if (!g->engine) oneapi::mkl::rng::skip_ahead(g->engine.emplace(queue(), g->seed), g->offset);
    if (count) oneapi::mkl::rng::generate(distribution, *g->engine, count, values).wait();
  } catch (const std::exception &failure) {
    xlate::detail::stop(failure.what());
  }
  xlate::detail::for_indices(mirrored ? count : 0, g->stream, [=](size_t i) { values[i] = 1 - values[i]; });
  if (g->fills_host_memory) memcpy_async(out, values, count * sizeof(T), memcpy_default, g->stream);
  return status_success;
}

}  // namespace detail

template <class = void>
status_t generate(generator_t g, unsigned *out, size_t count) {
  return detail::draw(g, out, count, oneapi::mkl::rng::uniform_bits<unsigned>());
}
// These are above 0 and up to 1, where oneMKL's are from 0 and below 1.
template <class T>
status_t generate_uniform(generator_t g, T *out, size_t count) {
  return detail::draw(g, out, count, oneapi::mkl::rng::uniform<T, oneapi::mkl::rng::uniform_method::accurate>(), true);
}
template <class T>
status_t generate_normal(generator_t g, T *out, size_t count, T mean, T deviation) {
  return detail::draw(g, out, count, oneapi::mkl::rng::gaussian<T>(mean, deviation));
}
template <class T>
status_t generate_log_normal(generator_t g, T *out, size_t count, T mean, T deviation) {
  return detail::draw(g, out, count, oneapi::mkl::rng::lognormal<T>(mean, deviation));
}

}  // namespace xlate::rng

#endif  // XLATE_SYCL_LIBRARIES_RANDOM_GENERATORS_H
