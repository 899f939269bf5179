// What the headers in common/ build on. They are C++11, since a project's own flags compile them. Each target first
// includes its dialect, which says how qualifiers, indices and intrinsics are spelled.
#ifndef XLATE_COMMON_BASE_H
#define XLATE_COMMON_BASE_H

#include <cstdint>
#include <type_traits>

#define XLATE_DEVICE XLATE_ON_DEVICE XLATE_INLINE
#define XLATE_ANYWHERE XLATE_ON_HOST XLATE_ON_DEVICE XLATE_INLINE

// Whether clang is compiling for one of NVIDIA's or AMD's GPUs.
#if defined(__NVPTX__) || defined(__AMDGCN__)
#define XLATE_FOR_GPU 1
#endif

// A lane that only receives from a shuffle may pass a variable that it never set. Unless told, clang concludes that
// the branch which sets it is always taken. It misreads the attribute in member functions, so those take a reference.
#ifdef __clang__
#define XLATE_MAYBE_UNSET __attribute__((maybe_undef))
#else
#define XLATE_MAYBE_UNSET
#endif

// Defines an intrinsic as the expression that follows `arguments`, unless the dialect has it natively.
#ifndef XLATE_INTRINSIC
#define XLATE_INTRINSIC(Result, name, parameters, arguments, ...) \
  XLATE_DEVICE Result XLATE_NAME(name) parameters { return __VA_ARGS__; }
#endif

// Where the dialect can call NVIDIA's libdevice, this statement returns what its function `__nv_name` does.
#ifndef XLATE_TRY_LIBDEVICE
#define XLATE_TRY_LIBDEVICE(Result, name, ...) static_cast<void>(0)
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
