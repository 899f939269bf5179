// The generators of cuRAND and hipRAND that the host calls, on the vendor's own header for kernels. Numbers are dealt
// out from subsequences in the order that cuRAND's manual calls legacy.
#include <cstdio>

#ifdef XLATE_FOR_HIP
#include <hip/hip_runtime.h>
#include <hiprand/hiprand.h>
#include <hiprand/hiprand_kernel.h>
#else
#include <curand.h>
#include <curand_kernel.h>
#endif

#include <vector>

#include "vendor.h"

namespace xlate::emu::stand_ins {
namespace {

using Status = CU(randStatus_t);
using Xorwow = CU(randStateXORWOW_t);
using Mrg = CU(randStateMRG32k3a_t);
using Philox = CU(randStatePhilox4_32_10_t);

// Each of `Count` subsequences in turn serves `Run` draws.
template <class State, size_t Count, size_t Run>
class Sequences {
  std::vector<State> states_;

 public:
  void restart() { states_.clear(); }
  State *for_draw(unsigned long long seed, unsigned long long offset, unsigned long long draw) {
    const size_t turn = (offset + draw) / Run % Count;
    while (states_.size() <= turn) {
      const unsigned long long own = states_.size() * Run, rest = offset % (Count * Run);
      const unsigned long long used =
          offset / (Count * Run) * Run + (rest > own ? std::min<unsigned long long>(rest - own, Run) : 0);
      CU(rand_init)(seed, own / Run, used, &states_.emplace_back());
    }
    return &states_[turn];
  }
};

struct Generator : Context {
  int kind;
  bool is_for_host;
  unsigned long long seed = 0, offset = 0, draws = 0;
  Sequences<Xorwow, 4096, 1> xorwow;
  Sequences<Mrg, 4096, 1> mrg;
  Sequences<Philox, 65536, 4> philox;

  template <class Use>
  auto draw(Use use) {
    if (kind == CU_(RAND_RNG_PSEUDO_MRG32K3A)) return use(mrg.for_draw(seed, offset, draws++));
    if (kind == CU_(RAND_RNG_PSEUDO_PHILOX4_32_10)) return use(philox.for_draw(seed, offset, draws++));
    return use(xorwow.for_draw(seed, offset, draws++));
  }
};

template <bool IsForHost, class Handle, class Kind>
Status create_generator(Handle *made, Kind kind) {
  const bool is_known = kind == CU_(RAND_RNG_PSEUDO_DEFAULT) || kind == CU_(RAND_RNG_PSEUDO_XORWOW) ||
                        kind == CU_(RAND_RNG_PSEUDO_MRG32K3A) || kind == CU_(RAND_RNG_PSEUDO_PHILOX4_32_10);
  if (!is_known) lacks("generators other than XORWOW, MRG32k3a and Philox");
  return *made = reinterpret_cast<Handle>(new Generator{{}, kind, IsForHost}), Done();
}

// A change takes its place among the generator's work.
template <class Work>
Status in_order(void *handle, Work work) {
  Generator *const generator = static_cast<Generator *>(handle);
  if (!generator) return CU_(RAND_STATUS_NOT_INITIALIZED);
  if (generator->is_for_host) return work(*generator), Done();
  return in_stream(generator, [=] { work(*generator); });
}

template <auto Member, class Handle>
Status restart_with(Handle handle, unsigned long long value) {
  return in_order(handle, [=](Generator &g) {
    g.*Member = value, g.draws = 0, g.xorwow.restart(), g.mrg.restart(), g.philox.restart();
  });
}

template <class T, class Use>
Status fill(void *handle, T *out, size_t count, Use use) {
  return in_order(handle, [=](Generator &g) {
    for (size_t i = 0; i < count; ++i) out[i] = g.draw(use);
  });
}
template <class T, class Use>
Status fill_pairs(void *handle, T *out, size_t count, Use use) {
  if (CU_OR(count % 2, false)) return CU_(RAND_STATUS_LENGTH_NOT_MULTIPLE);
  return in_order(handle, [=](Generator &g) {
    for (size_t i = 0; i < count; i += 2) {
      const auto pair = g.draw(use);
      out[i] = pair.x;
      if (i + 1 < count) out[i + 1] = pair.y;
    }
  });
}

}  // namespace

#define SINGLE(name, function)                                                              \
  ADAPT(randGenerate##name, [](auto g, auto *out, size_t count, auto... given) {            \
    return fill(g, out, count, [=](auto *state) { return CU(function)(state, given...); }); \
  })
#define PAIRED(name, ...)                                                                    \
  ADAPT(randGenerate##name, [](auto g, auto *out, size_t count, auto mean, auto deviation) { \
    return fill_pairs(g, out, count, [=](auto *state) { __VA_ARGS__; });                     \
  })
#define SCALED(function)           \
  auto pair = CU(function)(state); \
  return pair.x = pair.x * deviation + mean, pair.y = pair.y * deviation + mean, pair

// clang-format off
ADAPT(randCreateGenerator, create_generator<false>) ADAPT(randCreateGeneratorHost, create_generator<true>)
ADAPT(randSetStream, set<&Context::stream>) ADAPT(randGenerateSeeds, nothing) ADAPT(randSetGeneratorOrdering, nothing)
ADAPT(randSetPseudoRandomGeneratorSeed, restart_with<&Generator::seed>)
ADAPT(randSetGeneratorOffset, restart_with<&Generator::offset>)
SINGLE(, rand) SINGLE(Uniform, rand_uniform) SINGLE(UniformDouble, rand_uniform_double) SINGLE(Poisson, rand_poisson)
PAIRED(Normal, SCALED(rand_normal2)) PAIRED(NormalDouble, SCALED(rand_normal2_double))
PAIRED(LogNormal, return CU(rand_log_normal2)(state, mean, deviation))
PAIRED(LogNormalDouble, return CU(rand_log_normal2_double)(state, mean, deviation))
    // clang-format on

    ADAPT(randDestroyGenerator, [](auto generator) { return synchronize(), destroy<Generator, Status>(generator); })

}  // namespace xlate::emu::stand_ins
