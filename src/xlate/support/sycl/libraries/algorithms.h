// Thrust's algorithms, on oneDPL.
#ifndef XLATE_SYCL_LIBRARIES_ALGORITHMS_H
#define XLATE_SYCL_LIBRARIES_ALGORITHMS_H

#include "stencils.h"

// The algorithms whose arguments or meaning are not oneDPL's.
namespace xlate::dpl::detail::adapted {

template <class P, class In, class Unary, class T, class Binary>
T transform_reduce(P policy, In first, In last, Unary unary, T start, Binary binary) {
  return one::transform_reduce(policy, first, last, start, binary, unary);
}
template <class P, class In, class Out, class Unary, class Binary>
Out transform_inclusive_scan(P policy, In first, In last, Out out, Unary unary, Binary binary) {
  return one::transform_inclusive_scan(policy, first, last, out, binary, unary);
}
template <class P, class In, class Out, class Unary, class T, class Binary>
Out transform_exclusive_scan(P policy, In first, In last, Out out, Unary unary, T start, Binary binary) {
  return one::transform_exclusive_scan(policy, first, last, out, start, binary, unary);
}
template <class P, class In, class Out, class T = value_of<In>, class Binary = plus<>>
Out exclusive_scan(P policy, In first, In last, Out out, T start = T(), Binary binary = {}) {
  return one::exclusive_scan(policy, first, last, out, start, binary);
}

template <class P, class Out, class F>
void tabulate(P policy, Out first, Out last, F function) {
  for_indices(policy, last - first, [=](std::ptrdiff_t i) { first[i] = function(i); });
}
template <class P, class Out, class T = value_of<Out>>
void sequence(P policy, Out first, Out last, T start = T(), T step = T(1)) {
  adapted::tabulate(policy, first, last, [=](std::ptrdiff_t i) { return start + step * T(i); });
}
template <class P, class Map, class In, class Out>
Out gather(P policy, Map first, Map last, In in, Out out) {
  return for_indices(policy, last - first, [=](std::ptrdiff_t i) { out[i] = in[first[i]]; }), out + (last - first);
}
template <class P, class In, class Map, class Out>
void scatter(P policy, In first, In last, Map map, Out out) {
  for_indices(policy, last - first, [=](std::ptrdiff_t i) { out[map[i]] = first[i]; });
}

// With one value to look for, oneDPL's functions of these names are C++'s, which would read device memory on the host.
#define XLATE_BOUND(name, goes_before)                                                                           \
  template <class P, class In, class T, class Less = less<>, require<!is_iterator<T>> = 0>                       \
  In name(P policy, In first, In last, T wanted, Less precedes = {}) {                                           \
    return first + one::count_if(policy, first, last, [=](const value_of<In> &x) { return bool(goes_before); }); \
  }                                                                                                              \
  template <class P, class In, class Values, class Out, class... Less>                                           \
  Out name(P policy, In first, In last, Values values, Values values_end, Out out, Less... precedes) {           \
    return one::name(policy, first, last, values, values_end, out, precedes...);                                 \
  }
XLATE_BOUND(lower_bound, precedes(x, wanted))
XLATE_BOUND(upper_bound, !precedes(wanted, x))

template <class P, class Keys, class Values, class Same = equal_to<>>
pair<Keys, Values> unique_by_key(P policy, Keys first, Keys last, Values values, Same same = {}) {
  const auto both = one::make_zip_iterator(first, values);
  const auto same_key = [=](auto a, auto b) { return bool(same(std::get<0>(a), std::get<0>(b))); };
  const auto count = one::unique(policy, both, both + (last - first), same_key) - both;
  return {first + count, values + count};
}

}  // namespace xlate::dpl::detail::adapted

#define XLATE_ALGORITHM_AS(name, result, function)                                                          \
  template <class... Arguments>                                                                             \
  auto name(Arguments... arguments) {                                                                       \
    return detail::run<detail::result>([](auto... lowered) { return function(lowered...); }, arguments...); \
  }
#define XLATE_ALGORITHM(name, result) XLATE_ALGORITHM_AS(name, result, oneapi::dpl::name)
#define XLATE_ADAPTED(name, result) XLATE_ALGORITHM_AS(name, result, detail::adapted::name)

namespace xlate::dpl {

XLATE_ALGORITHM(all_of, value)
XLATE_ALGORITHM(any_of, value)
XLATE_ALGORITHM(none_of, value)
XLATE_ALGORITHM(count, value)
XLATE_ALGORITHM(count_if, value)
XLATE_ALGORITHM(equal, value)
XLATE_ALGORITHM(is_sorted, value)
XLATE_ALGORITHM(reduce, value)
XLATE_ALGORITHM(fill, value)
XLATE_ALGORITHM(for_each, value)
XLATE_ALGORITHM(generate, value)
XLATE_ALGORITHM(replace, value)
XLATE_ALGORITHM(is_partitioned, value)
XLATE_ALGORITHM(reverse, value)
XLATE_ALGORITHM(stable_sort, value)
XLATE_ALGORITHM(stable_sort_by_key, value)
XLATE_ALGORITHM(fill_n, in_first)
XLATE_ALGORITHM(for_each_n, in_first)
XLATE_ALGORITHM(find, in_first)
XLATE_ALGORITHM(find_if, in_first)
XLATE_ALGORITHM(find_if_not, in_first)
XLATE_ALGORITHM(max_element, in_first)
XLATE_ALGORITHM(min_element, in_first)
XLATE_ALGORITHM(minmax_element, in_first)
XLATE_ALGORITHM(remove, in_first)
XLATE_ALGORITHM(generate_n, in_first)
XLATE_ALGORITHM(is_sorted_until, in_first)
XLATE_ALGORITHM(unique, in_first)
XLATE_ALGORITHM(adjacent_difference, in_last)
XLATE_ALGORITHM(inclusive_scan, in_last)
XLATE_ALGORITHM(merge, in_last)
XLATE_ALGORITHM(remove_copy, in_last)
XLATE_ALGORITHM(replace_copy, in_last)
XLATE_ALGORITHM(set_symmetric_difference, in_last)
XLATE_ALGORITHM(mismatch, in_keys_and_values)
XLATE_ALGORITHM(reverse_copy, in_last)
XLATE_ALGORITHM(set_difference, in_last)
XLATE_ALGORITHM(set_intersection, in_last)
XLATE_ALGORITHM(set_union, in_last)
XLATE_ALGORITHM(swap_ranges, in_last)
XLATE_ALGORITHM(transform, in_last)
XLATE_ALGORITHM(unique_copy, in_last)

// Thrust's sorts and partitions are stable in practice, and programs count on it.
XLATE_ALGORITHM_AS(sort, value, oneapi::dpl::stable_sort)
XLATE_ALGORITHM_AS(sort_by_key, value, oneapi::dpl::stable_sort_by_key)
XLATE_ALGORITHM_AS(stable_partition, in_first, detail::adapted::partition)
XLATE_ALGORITHM_AS(stable_partition_copy, in_last_two, detail::adapted::partition_copy)
XLATE_ALGORITHM_AS(partition_point, in_first, oneapi::dpl::find_if_not)
XLATE_ALGORITHM_AS(uninitialized_fill, value, oneapi::dpl::fill)
XLATE_ALGORITHM_AS(inner_product, value, oneapi::dpl::transform_reduce)
XLATE_ALGORITHM_AS(reduce_by_key, in_last_two, oneapi::dpl::reduce_by_segment)
XLATE_ALGORITHM_AS(inclusive_scan_by_key, in_last, oneapi::dpl::inclusive_scan_by_segment)
XLATE_ALGORITHM_AS(exclusive_scan_by_key, in_last, oneapi::dpl::exclusive_scan_by_segment)

XLATE_ADAPTED(transform_reduce, value)
XLATE_ADAPTED(tabulate, value)
XLATE_ADAPTED(sequence, value)
XLATE_ADAPTED(scatter, value)
XLATE_ADAPTED(replace_if, value)
XLATE_ADAPTED(scatter_if, value)
XLATE_ADAPTED(partition, in_first)
XLATE_ADAPTED(remove_if, in_first)
XLATE_ADAPTED(partition_copy, in_last_two)
XLATE_ADAPTED(unique_by_key_copy, in_last_two)
XLATE_ADAPTED(merge_by_key, in_last_two)
XLATE_ADAPTED(gather, in_last)
XLATE_ADAPTED(gather_if, in_last)
XLATE_ADAPTED(transform_if, in_last)
XLATE_ADAPTED(remove_copy_if, in_last)
XLATE_ADAPTED(replace_copy_if, in_last)
XLATE_ADAPTED(copy_if, in_last)
XLATE_ADAPTED(exclusive_scan, in_last)
XLATE_ADAPTED(transform_inclusive_scan, in_last)
XLATE_ADAPTED(transform_exclusive_scan, in_last)
XLATE_ADAPTED(lower_bound, in_last)
XLATE_ADAPTED(upper_bound, in_last)
XLATE_ADAPTED(unique_by_key, in_keys_and_values)

}  // namespace xlate::dpl

#endif  // XLATE_SYCL_LIBRARIES_ALGORITHMS_H
