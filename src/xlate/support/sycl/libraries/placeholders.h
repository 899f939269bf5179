// Thrust's placeholders, from which `_1 * 2 + _2` makes a function object.
#ifndef XLATE_SYCL_LIBRARIES_PLACEHOLDERS_H
#define XLATE_SYCL_LIBRARIES_PLACEHOLDERS_H

#include <tuple>
#include <type_traits>

namespace xlate::dpl::placeholders {

template <class F>
struct expression {
  F function;
  template <class... Arguments>
  constexpr decltype(auto) operator()(Arguments &&...arguments) const {
    return function(arguments...);
  }
};
template <class F>
expression(F) -> expression<F>;

template <size_t Place>
struct argument {
  template <class... Arguments>
  constexpr auto &operator()(Arguments &...arguments) const {
    return std::get<Place>(std::tie(arguments...));
  }
};
constexpr expression<argument<0>> _1;
constexpr expression<argument<1>> _2;
constexpr expression<argument<2>> _3;

template <class T>
constexpr bool is_expression = false;
template <class F>
constexpr bool is_expression<expression<F>> = true;

template <class T, class... Arguments>
constexpr decltype(auto) value_of(const T &operand, Arguments &...arguments) {
  if constexpr (is_expression<T>)
    return operand(arguments...);
  else
    return operand;
}

#define XLATE_PLACEHOLDER_BINARY(op)                                                                   \
  template <class A, class B, class = std::enable_if_t<is_expression<A> || is_expression<B>>>          \
  constexpr auto operator op(A a, B b) {                                                               \
    return expression{[=](auto &...given) { return value_of(a, given...) op value_of(b, given...); }}; \
  }
#define XLATE_PLACEHOLDER_ARITHMETIC(op) XLATE_PLACEHOLDER_BINARY(op) XLATE_PLACEHOLDER_BINARY(op## =)
#define XLATE_PLACEHOLDER_UNARY(op)                                    \
  template <class F>                                                   \
  constexpr auto operator op(expression<F> a) {                        \
    return expression{[=](auto &...given) { return op a(given...); }}; \
  }

// clang-format off
XLATE_PLACEHOLDER_ARITHMETIC(+) XLATE_PLACEHOLDER_ARITHMETIC(-) XLATE_PLACEHOLDER_ARITHMETIC(*)
XLATE_PLACEHOLDER_ARITHMETIC(/) XLATE_PLACEHOLDER_ARITHMETIC(%) XLATE_PLACEHOLDER_ARITHMETIC(&)
XLATE_PLACEHOLDER_ARITHMETIC(|) XLATE_PLACEHOLDER_ARITHMETIC(^) XLATE_PLACEHOLDER_ARITHMETIC(<<)
XLATE_PLACEHOLDER_ARITHMETIC(>>) XLATE_PLACEHOLDER_BINARY(<) XLATE_PLACEHOLDER_BINARY(<=) XLATE_PLACEHOLDER_BINARY(>)
XLATE_PLACEHOLDER_BINARY(>=) XLATE_PLACEHOLDER_BINARY(==) XLATE_PLACEHOLDER_BINARY(!=) XLATE_PLACEHOLDER_BINARY(&&)
XLATE_PLACEHOLDER_BINARY(||) XLATE_PLACEHOLDER_UNARY(-) XLATE_PLACEHOLDER_UNARY(!) XLATE_PLACEHOLDER_UNARY(~)
XLATE_PLACEHOLDER_UNARY(++) XLATE_PLACEHOLDER_UNARY(--)
// clang-format on

}  // namespace xlate::dpl::placeholders

#endif  // XLATE_SYCL_LIBRARIES_PLACEHOLDERS_H
