// For test_sycl_intel.py: a kernel calls each device function with the first list of arguments that it takes, for each
// of a few types. Arguments come from memory and results go there, so that no call is optimised away.
#include "sycl/bfloat16.h"
#include "sycl/complex.h"
#include "sycl/constants.h"
#include "sycl/groups.h"
#include "sycl/intrinsics.h"
#include "sycl/kernels.h"
#include "sycl/libraries/random_states.h"
#include "sycl/printf.h"
#include "sycl/ptx.h"
#include "sycl/simd.h"
#include "sycl/textures.h"

template <class... Arguments>
struct list {};

template <class T>
T next(char *&memory) {
  return *reinterpret_cast<T *>(memory += 16);
}

template <class Function, class... Arguments>
auto attempt(Function function, char *memory, list<Arguments...>, int) -> decltype(void(function(Arguments()...))) {
  using Result = decltype(function(Arguments()...));
  if constexpr (std::is_void_v<Result>)
    function(next<Arguments>(memory)...);
  else
    *reinterpret_cast<Result *>(memory) = function(next<Arguments>(memory)...);
}
int attempt(...);

// Returns void if one of the lists fits, and else an int.
template <class Function, class List, class... Rest>
auto first_of(Function function, char *memory, List first, Rest... rest) {
  if constexpr (std::is_void_v<decltype(attempt(function, memory, first, 0))>)
    attempt(function, memory, first, 0);
  else if constexpr (sizeof...(Rest) > 0)
    return first_of(function, memory, rest...);
  else
    return 0;
}

template <class T, class Function>
auto with_type(Function function, char *memory) {
  return first_of(function, memory, list<T>(), list<T, T>(), list<T, T, T>(), list<T *>(), list<T *, T>(),
                  list<T *, T, T>(), list<T, T, T, T>(), list<T, T *>(), list<T, int *>(), list<T, T *, T *>(),
                  list<T, T, int *>(), list<>());
}

template <class... Types, class Function>
void call(Function function, char *&memory) {
  static_assert((std::is_void_v<decltype(with_type<Types>(function, memory))> || ...), "no list of arguments fits");
  (with_type<Types>(function, memory += 128), ...);
}

#ifdef __SYCL_DEVICE_ONLY__
#define CALL(name, ...) call<__VA_ARGS__>([](auto... a) -> decltype(name(a...)) { return name(a...); }, memory);
#else
#define CALL(name, ...)
#endif

template <class State>
void draw(State *state, float *out) {
  namespace rng = xlate::rng;
  State copy = *state;
  rng::init(rng::bits(&copy), 2, 3, state), rng::skipahead(9, state);
  *out = rng::uniform(state) + rng::normal(state) + rng::normal2(state).y + rng::log_normal(state, *out, *out);
  state[1] = copy;
}

// The functions whose templates take any arguments.
inline void others(char *memory) {
  float *x = reinterpret_cast<float *>(memory);
  const auto image = *reinterpret_cast<xlate::texture_object_t *>(memory);
  x[1] = xlate::tex1Dfetch<float>(image, 1) + xlate::tex2D<float>(image, *x, *x) + xlate::tex2Dgather<float4>(image, *x, *x).y;
  xlate::surf2Dwrite(xlate::tex3D<float4>(image, *x, *x, *x), image, 0, 0);
  draw(reinterpret_cast<xlate::rng::xorwow *>(memory), x + 100);
  draw(reinterpret_cast<xlate::rng::philox *>(memory), x + 101);
  x[2] = xlate::rng::normal4(reinterpret_cast<xlate::rng::philox *>(memory)).w * XLATE_PI_F;
  x[3] = xlate::rounding::narrow<5>(xlate::ptx::f32(*x), xlate::ptx::rz) + min(*x, 1) + pow(*x, *x);
  x[4] = xlate::atomic_fetch_add(x, *x, sycl::memory_order::relaxed);
  xlate::printf("%f %g %d\n", *x, x[1], 3);
}
