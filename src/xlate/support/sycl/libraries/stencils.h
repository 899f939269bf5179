// Thrust's algorithms that oneDPL lacks, among them those that take their test from a stencil.
#ifndef XLATE_SYCL_LIBRARIES_STENCILS_H
#define XLATE_SYCL_LIBRARIES_STENCILS_H

#include "containers.h"

#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/numeric>

namespace xlate::dpl::detail::adapted {

namespace one = oneapi::dpl;

template <class P, class Body>
void for_indices(P policy, std::ptrdiff_t count, Body body) {
  one::for_each(policy, counting_iterator<std::ptrdiff_t>(0), counting_iterator<std::ptrdiff_t>(count), body);
}

// Memory for the length of a scope, on the side where a policy runs.
template <class P, class T>
auto room(P, size_t count) {
  if constexpr (std::is_same_v<P, std::decay_t<decltype(one::execution::seq)>>)
    return std::make_unique<T[]>(count);
  else
    return xlate::detail::scratch<T>(count);
}

template <class Test>
auto opposite(Test test) {
  return [=](const auto &x) { return !test(x); };
}
struct is_true {
  template <class T>
  bool operator()(const T &x) const {
    return bool(x);
  }
};

template <class P, class In, class Out, class Test>
Out copy_if(P policy, In first, In last, Out out, Test test) {
  return one::copy_if(policy, first, last, out, test);
}
template <class P, class In, class Stencil, class Out, class Test>
Out copy_if(P policy, In first, In last, Stencil stencil, Out out, Test test) {
  const auto from = one::make_zip_iterator(first, stencil);
  const auto to = one::make_zip_iterator(out, one::discard_iterator());
  return out + (one::copy_if(policy, from, from + (last - first), to,
                             [=](auto both) { return bool(test(std::get<1>(both))); }) -
                to);
}

// In each of these, the form without a stencil tests the elements themselves.
template <class P, class In, class Stencil, class Out, class Test>
Out remove_copy_if(P policy, In first, In last, Stencil stencil, Out out, Test test) {
  return adapted::copy_if(policy, first, last, stencil, out, opposite(test));
}
template <class P, class In, class Out, class Test>
Out remove_copy_if(P policy, In first, In last, Out out, Test test) {
  return one::remove_copy_if(policy, first, last, out, test);
}

template <class P, class In, class Stencil, class Yes, class No, class Test>
pair<Yes, No> partition_copy(P policy, In first, In last, Stencil stencil, Yes yes, No no, Test test) {
  return {adapted::copy_if(policy, first, last, stencil, yes, test),
          adapted::remove_copy_if(policy, first, last, stencil, no, test)};
}
template <class P, class In, class Yes, class No, class Test>
pair<Yes, No> partition_copy(P policy, In first, In last, Yes yes, No no, Test test) {
  return one::partition_copy(policy, first, last, yes, no, test);
}

template <class P, class In, class Stencil, class Test>
In partition(P policy, In first, In last, Stencil stencil, Test test) {
  const auto memory = room<P, value_of<In>>(policy, last - first);
  const auto middle = adapted::copy_if(policy, first, last, stencil, memory.get(), test);
  one::copy(policy, memory.get(), adapted::remove_copy_if(policy, first, last, stencil, middle, test), first);
  return first + (middle - memory.get());
}
template <class P, class In, class Test>
In partition(P policy, In first, In last, Test test) {
  return one::stable_partition(policy, first, last, test);
}

template <class P, class In, class Stencil, class Test>
In remove_if(P policy, In first, In last, Stencil stencil, Test test) {
  const auto memory = room<P, value_of<In>>(policy, last - first);
  return one::copy(policy, memory.get(), adapted::remove_copy_if(policy, first, last, stencil, memory.get(), test),
                   first);
}
template <class P, class In, class Test>
In remove_if(P policy, In first, In last, Test test) {
  return one::remove_if(policy, first, last, test);
}

template <class P, class In, class Stencil, class Out, class Test, class T>
Out replace_copy_if(P policy, In first, In last, Stencil stencil, Out out, Test test, T value) {
  for_indices(policy, last - first,
              [=](std::ptrdiff_t i) { out[i] = test(stencil[i]) ? value_of<In>(value) : value_of<In>(first[i]); });
  return out + (last - first);
}
template <class P, class In, class Out, class Test, class T>
Out replace_copy_if(P policy, In first, In last, Out out, Test test, T value) {
  return adapted::replace_copy_if(policy, first, last, first, out, test, value);
}
template <class P, class In, class... Rest>
void replace_if(P policy, In first, In last, Rest... rest) {
  const auto with = [&](auto stencil, auto test, auto value) {
    adapted::replace_copy_if(policy, first, last, stencil, first, test, value);
  };
  if constexpr (sizeof...(rest) == 2)
    with(first, rest...);
  else
    with(rest...);
}

template <class P, class In, class Other, class Stencil, class Out, class F, class Test>
Out transform_if(P policy, In first, In last, Other other, Stencil stencil, Out out, F function, Test test) {
  for_indices(policy, last - first, [=](std::ptrdiff_t i) {
    if (test(stencil[i])) out[i] = function(first[i], other[i]);
  });
  return out + (last - first);
}
template <class P, class In, class Stencil, class Out, class F, class Test>
Out transform_if(P policy, In first, In last, Stencil stencil, Out out, F function, Test test) {
  return adapted::transform_if(
      policy, first, last, first, stencil, out, [=](const auto &x, const auto &) { return function(x); }, test);
}
template <class P, class In, class Out, class F, class Test>
Out transform_if(P policy, In first, In last, Out out, F function, Test test) {
  return adapted::transform_if(policy, first, last, first, out, function, test);
}

template <class P, class Map, class Stencil, class In, class Out, class Test = is_true>
Out gather_if(P policy, Map first, Map last, Stencil stencil, In in, Out out, Test test = {}) {
  return adapted::transform_if(
      policy, first, last, stencil, out, [=](auto place) -> value_of<In> { return in[place]; }, test);
}
template <class P, class In, class Map, class Stencil, class Out, class Test = is_true>
void scatter_if(P policy, In first, In last, Map map, Stencil stencil, Out out, Test test = {}) {
  for_indices(policy, last - first, [=](std::ptrdiff_t i) {
    if (test(stencil[i])) out[map[i]] = first[i];
  });
}

template <class P, class Keys, class Values, class OutKeys, class OutValues, class Same = equal_to<>>
pair<OutKeys, OutValues> unique_by_key_copy(P policy, Keys first, Keys last, Values values, OutKeys keys, OutValues out,
                                            Same same = {}) {
  const counting_iterator<std::ptrdiff_t> places(0);
  const auto is_head = [=](std::ptrdiff_t i) { return i == 0 || !same(first[i - 1], first[i]); };
  return {adapted::copy_if(policy, first, last, places, keys, is_head),
          adapted::copy_if(policy, values, Values(values + (last - first)), places, out, is_head)};
}

template <class P, class A, class B, class AValues, class BValues, class Keys, class Values, class Less = less<>>
pair<Keys, Values> merge_by_key(P policy, A a, A a_end, B b, B b_end, AValues a_values, BValues b_values, Keys keys,
                                Values values, Less precedes = {}) {
  const auto left = one::make_zip_iterator(a, a_values);
  const auto right = one::make_zip_iterator(b, b_values);
  one::merge(policy, left, left + (a_end - a), right, right + (b_end - b), one::make_zip_iterator(keys, values),
             [=](auto x, auto y) { return bool(precedes(std::get<0>(x), std::get<0>(y))); });
  return {keys + (a_end - a) + (b_end - b), values + (a_end - a) + (b_end - b)};
}

}  // namespace xlate::dpl::detail::adapted

#endif  // XLATE_SYCL_LIBRARIES_STENCILS_H
