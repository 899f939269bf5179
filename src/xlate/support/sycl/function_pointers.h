// Function pointers in kernels. On the device a pointer holds a function's number, and a call compares that with the
// number of each function whose address the program takes.
#ifndef XLATE_SYCL_FUNCTION_POINTERS_H
#define XLATE_SYCL_FUNCTION_POINTERS_H

#include "numbers.h"

namespace xlate {

// What `&Function` is in the value of a device variable.
template <auto Function>
decltype(Function) device_address() {
  constexpr uintptr_t number = detail::number_of<Function>();
  return reinterpret_cast<decltype(Function)>(number);
}

// What `&Function` is in code.
template <auto Function>
decltype(Function) address() {
#ifdef __SYCL_DEVICE_ONLY__
  return device_address<Function>();
#else
  return Function;
#endif
}

namespace detail {

// A pointer that is none of them fails the kernel, as a bad one does in CUDA.
template <class Result, auto Function, auto... Others, class Pointer, class... Arguments>
static Result call_one_of(Pointer pointer, Arguments &&...arguments) {
  if constexpr (std::is_convertible_v<decltype(Function), Pointer>) {
    constexpr uintptr_t number = number_of<Function>();
    if (reinterpret_cast<uintptr_t>(pointer) == number) return Function(std::forward<Arguments>(arguments)...);
  }
  if constexpr (sizeof...(Others) > 0) {
    return call_one_of<Result, Others...>(pointer, std::forward<Arguments>(arguments)...);
  } else {
    return trap_without<Result>();
  }
}

template <class Result, class Pointer, class... Arguments>
static Result call_listed(Pointer pointer, Arguments &&...arguments);

template <class Result, class... Parameters>
static auto caller_of(Result (*pointer)(Parameters...)) {
  return [=](Parameters... arguments) -> Result {
    return call_listed<Result>(pointer, std::forward<Parameters>(arguments)...);
  };
}

}  // namespace detail

// `xlate::indirect(f)(x)` is `f(x)`, whether `f` is a pointer or an object.
template <class Callee>
static decltype(auto) indirect(Callee &&callee) {
#ifdef __SYCL_DEVICE_ONLY__
  if constexpr (std::is_function_v<std::remove_pointer_t<std::decay_t<Callee>>>)
    return detail::caller_of(+callee);
  else
#endif
    return std::forward<Callee>(callee);
}

}  // namespace xlate

// Ends a file, and lists the functions that its kernels may call through pointers.
#define XLATE_CALLED_THROUGH_POINTERS(...)                                                   \
  template <class Result, class Pointer, class... Arguments>                                 \
  Result xlate::detail::call_listed(Pointer pointer, Arguments &&...arguments) {             \
    return call_one_of<Result, __VA_ARGS__>(pointer, std::forward<Arguments>(arguments)...); \
  }

#endif  // XLATE_SYCL_FUNCTION_POINTERS_H
