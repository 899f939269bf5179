// Virtual calls in kernels. On the device an object holds its class's number where the pointer to its table of
// functions would be, and a call compares that with the number of each class that the object may have.
#ifndef XLATE_SYCL_VIRTUAL_CALLS_H
#define XLATE_SYCL_VIRTUAL_CALLS_H

#include "numbers.h"
#include "recursion.h"

namespace xlate {

// As a member that takes no room, it has its object's address. It is made after the bases, so the last one counts.
template <class Class>
struct dynamic_type {
#ifdef __SYCL_DEVICE_ONLY__
  dynamic_type() {
    constexpr uintptr_t number = detail::number_of<Class>();
    __builtin_memcpy(static_cast<void *>(this), &number, sizeof number);
  }
  dynamic_type(const dynamic_type &) : dynamic_type() {}
  dynamic_type &operator=(const dynamic_type &) { return *this; }
#endif
};

namespace detail {

template <class Class, class = void>
constexpr bool has_number = false;
template <class Class>
constexpr bool has_number<Class, std::void_t<decltype(Class::xlate_type)>> = true;

// Gives `visit` the object as what it really is. One that the host made fails the kernel, as it does in CUDA.
template <class Result, class Class, class... Others, class Object, class Visit>
static Result visit_one_of(Object &object, Visit visit) {
  if constexpr (std::is_base_of_v<Object, Class> && !std::is_abstract_v<Class>) {
    constexpr uintptr_t number = number_of<Class>();
    uintptr_t held;
    __builtin_memcpy(&held, static_cast<const void *>(&object), sizeof held);
    if (held == number)
      return visit(static_cast<std::conditional_t<std::is_const_v<Object>, const Class, Class> &>(object));
  }
  if constexpr (sizeof...(Others) > 0) {
    return visit_one_of<Result, Others...>(object, visit);
  } else {
    return trap_without<Result>();
  }
}

template <class Result, class Object, class Visit>
static Result visit_listed(Object &object, Visit visit);

}  // namespace detail

// `xlate::dynamic(*shape, XLATE_MEMBER(area))(x)` is `shape->area(x)`. A recursive call has a depth, for the classes
// whose function takes one.
template <class Object, class AsWritten, class Own, class... Depth>
static auto dynamic(Object &&object, AsWritten as_written, [[maybe_unused]] Own own, Depth...) {
  return [=, &object](auto &&...given) -> decltype(auto) {
#ifdef __SYCL_DEVICE_ONLY__
    if constexpr (detail::has_number<std::decay_t<Object>>)
      return detail::visit_listed<decltype(as_written(object, static_cast<decltype(given)>(given)...))>(
          object, [&](auto &real) -> decltype(auto) {
            if constexpr (sizeof...(Depth) && std::is_invocable_v<Own, decltype(real), decltype(given)..., Depth...>)
              return apart([&] { return own(real, static_cast<decltype(given)>(given)..., Depth()...); });
            else
              return own(real, static_cast<decltype(given)>(given)...);
          });
    else
#endif
      return as_written(object, static_cast<decltype(given)>(given)...);
  };
}

// For `xlate::heap_delete`, with a virtual destructor.
struct heap_place;
template <class Class>
static auto destroy(Class *object, const heap_place &, int)
    -> std::enable_if_t<detail::has_number<Class> && std::has_virtual_destructor_v<Class>> {
  detail::visit_listed<void>(*object, [](auto &real) {
    using Real = std::decay_t<decltype(real)>;
    real.Real::~Real();
  });
}

}  // namespace xlate

#define XLATE_MEMBER(name)                                                                                       \
  [](auto &xlate_self, auto &&...xlate_given) -> decltype(auto) {                                                \
    return xlate_self.name(static_cast<decltype(xlate_given)>(xlate_given)...);                                  \
  },                                                                                                             \
      [](auto &xlate_self, auto &&...xlate_given)                                                                \
          -> decltype(xlate_self.xlate_##name(xlate_self, static_cast<decltype(xlate_given)>(xlate_given)...)) { \
        return xlate_self.xlate_##name(xlate_self, static_cast<decltype(xlate_given)>(xlate_given)...);          \
      }

// These end a class: one of the first, and one of the second for each virtual function that it declares.
#define XLATE_DYNAMIC_TYPE(Class) \
 public:                          \
  [[no_unique_address]] xlate::dynamic_type<Class> xlate_type;
#define XLATE_OWN_MEMBER(Class, name)                                                 \
  template <class XlateSelf, class... XlateGiven>                                     \
  static auto xlate_##name(XlateSelf &xlate_self, XlateGiven &&...xlate_given)        \
      -> decltype(xlate_self.Class::name(std::forward<XlateGiven>(xlate_given)...)) { \
    return xlate_self.Class::name(std::forward<XlateGiven>(xlate_given)...);          \
  }

// Ends a file, and lists the classes whose virtual functions its kernels may call.
#define XLATE_CALLED_VIRTUALLY(...)                                 \
  template <class Result, class Object, class Visit>                \
  Result xlate::detail::visit_listed(Object &object, Visit visit) { \
    return visit_one_of<Result, __VA_ARGS__>(object, visit);        \
  }

#endif  // XLATE_SYCL_VIRTUAL_CALLS_H
