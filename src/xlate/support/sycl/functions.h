// Stand-ins for function pointers that are constants, since a kernel cannot call through a pointer.
#ifndef XLATE_SYCL_FUNCTIONS_H
#define XLATE_SYCL_FUNCTIONS_H

#include <type_traits>
#include <utility>

// An object whose type says which function it calls. The parentheses rule out namesakes in other namespaces.
#define XLATE_FUNCTION(...)                                                   \
  [](auto &&...xlate_given) -> decltype(auto) {                               \
    return (__VA_ARGS__)(static_cast<decltype(xlate_given)>(xlate_given)...); \
  }

namespace xlate {
namespace detail {

template <class Callee, class Result, class... Parameters>
struct typed_callee {
  Callee callee;
  constexpr Result operator()(Parameters... arguments) const { return callee(std::forward<Parameters>(arguments)...); }
};

template <class Callee, class Result, class... Parameters>
typed_callee<Callee, Result, Parameters...> typed_like(Result (*)(Parameters...));

}  // namespace detail

// `callee`, with the parameters and the result of a Pointer: arguments convert, and choose an overload, as they did.
template <class Pointer, class Callee>
constexpr auto as(Callee callee) {
  return decltype(detail::typed_like<Callee>(std::declval<Pointer>())){callee};
}

}  // namespace xlate

#endif  // XLATE_SYCL_FUNCTIONS_H
