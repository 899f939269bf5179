// What the other support headers build on. They are C++11, since a project's own flags compile them.
#ifndef XLATE_COMMON_BASE_H
#define XLATE_COMMON_BASE_H

#include <cstdint>
#include <type_traits>

#define XLATE_DEVICE __device__ __forceinline__
#define XLATE_ANYWHERE __host__ __device__ __forceinline__

// The name under which CUDA's intrinsic `__name` is offered.
#ifndef XLATE_NAME
#define XLATE_NAME(name) xlate_##name
#endif

// Whether NVIDIA's own intrinsics are there.
#if defined(__NVCC__) && !defined(XLATE_EMU_LOWERING)
#define XLATE_NVCC 1
#endif

// Defines an intrinsic: NVIDIA's own under nvcc, and the expression that follows `arguments` elsewhere.
#ifdef XLATE_NVCC
#define XLATE_INTRINSIC(Result, name, parameters, arguments, ...) \
  XLATE_DEVICE Result XLATE_NAME(name) parameters { return __##name arguments; }
#else
#define XLATE_INTRINSIC(Result, name, parameters, arguments, ...) \
  XLATE_DEVICE Result XLATE_NAME(name) parameters { return __VA_ARGS__; }
#endif

namespace xlate {

template <class T>
struct identity {
  typedef T type;
};

template <bool Condition>
using require = typename std::enable_if<Condition, int>::type;

// The bytes of `from` as a To, cut short or filled with zeros.
template <class To, class From>
XLATE_ANYWHERE To bits_as(const From &from) {
  To to = To();
  __builtin_memcpy(static_cast<void *>(&to), static_cast<const void *>(&from),
                   sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

// `value` with each of its 32-bit words replaced by `exchange(word)`.
template <class T, class Exchange>
XLATE_DEVICE T by_words(T value, Exchange exchange) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
  for (int &word : words) word = exchange(word);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

}  // namespace xlate

#endif  // XLATE_COMMON_BASE_H
