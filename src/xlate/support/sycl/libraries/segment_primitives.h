// CUB's primitives for the whole device that work on runs, segments or neighbours, or sort by comparison.
#ifndef XLATE_SYCL_LIBRARIES_SEGMENT_PRIMITIVES_H
#define XLATE_SYCL_LIBRARIES_SEGMENT_PRIMITIVES_H

#include "device_primitives.h"

namespace xlate::primitives {

struct DeviceRunLengthEncode {
  template <class In, class Unique, class Lengths, class Number>
  XLATE_PRIMITIVE(Encode, In in, Unique unique, Lengths lengths, Number runs, std::ptrdiff_t count) {
    return DeviceReduce::ReduceByKey(scratch, bytes, in, unique, dpl::make_constant_iterator(1), lengths, runs, Sum(),
                                     count, stream);
  }
};

struct DeviceAdjacentDifference {
#define XLATE_DIFFERENCES(name, side)                                                           \
  template <class In, class Out, class Op = std::minus<>>                                       \
  XLATE_PRIMITIVE(name##Copy, In in, Out out, std::ptrdiff_t count, Op op = {}) {               \
    XLATE_SIZE_ONLY();                                                                          \
    dpl::tabulate(dpl::device.on(stream), out, Out(out + count),                                \
                  [=, in = dpl::detail::lower(in)](std::ptrdiff_t i) mutable {                  \
                    return i + side < 0 || i + side == count ? in[i] : op(in[i], in[i + side]); \
                  });                                                                           \
    return success;                                                                             \
  }                                                                                             \
  template <class In, class Op = std::minus<>>                                                  \
  XLATE_PRIMITIVE(name, In in, std::ptrdiff_t count, Op op = {}) {                              \
    XLATE_SIZE_ONLY();                                                                          \
    const xlate::detail::scratch<detail::value_of<In>> copy(count);                             \
    dpl::detail::copy_on_device(in, count, copy.get(), stream);                                 \
    return name##Copy(scratch, bytes, copy.get(), in, count, op, stream);                       \
  }
  XLATE_DIFFERENCES(SubtractLeft, -1)
  XLATE_DIFFERENCES(SubtractRight, 1)
};

// The items that are not selected follow in reverse order.
struct DevicePartition {
  template <class In, class Flags, class Out, class Number>
  XLATE_PRIMITIVE(Flagged, In in, Flags flags, Out out, Number selected, std::ptrdiff_t count) {
    XLATE_SIZE_ONLY();
    const auto ends = dpl::partition_copy(dpl::device.on(stream), in, In(in + count), flags, out,
                                          std::make_reverse_iterator(out + count), dpl::identity<bool>());
    return detail::put(selected, ends.first - out, stream);
  }
  template <class In, class Out, class Number, class Test>
  XLATE_PRIMITIVE(If, In in, Out out, Number selected, std::ptrdiff_t count, Test test) {
    return Flagged(scratch, bytes, in, dpl::make_transform_iterator(in, test), out, selected, count, stream);
  }
};

struct DeviceMergeSort {
#define XLATE_MERGE_SORTS(Stable)                                                                            \
  template <class Keys, class Less>                                                                          \
  XLATE_PRIMITIVE(Stable##SortKeys, Keys keys, std::ptrdiff_t count, Less less) {                            \
    XLATE_SIZE_ONLY();                                                                                       \
    return dpl::stable_sort(dpl::device.on(stream), keys, Keys(keys + count), less), success;                \
  }                                                                                                          \
  template <class Keys, class Values, class Less>                                                            \
  XLATE_PRIMITIVE(Stable##SortPairs, Keys keys, Values values, std::ptrdiff_t count, Less less) {            \
    XLATE_SIZE_ONLY();                                                                                       \
    return dpl::stable_sort_by_key(dpl::device.on(stream), keys, Keys(keys + count), values, less), success; \
  }                                                                                                          \
  template <class In, class Keys, class Less>                                                                \
  XLATE_PRIMITIVE(Stable##SortKeysCopy, In in, Keys keys, std::ptrdiff_t count, Less less) {                 \
    if (scratch) dpl::detail::copy_on_device(in, count, keys, stream);                                       \
    return SortKeys(scratch, bytes, keys, count, less, stream);                                              \
  }
  XLATE_MERGE_SORTS()
  XLATE_MERGE_SORTS(Stable)
};

namespace detail {

// One sort of all items, first by where their segment starts. An item of no segment is not written.
template <class Key, class Value, class Begins, class Ends>
error sort_segments(bool descending, int first_bit, int end_bit, size_t count, int segments, Begins begins, Ends ends,
                    stream_t stream, const Key *keys, Key *sorted, const Value *values, Value *moved) {
  struct item {
    size_t segment, place;
    bool is_in_segment;
  };
  const xlate::detail::scratch<item> memory(count);
  item *const items = memory.get();
  xlate::detail::for_indices(count, stream, [=](size_t i) { items[i] = {i, i, false}; });
  xlate::detail::for_indices(segments, stream, [=](size_t segment) {
    for (auto i = begins[segment]; i < ends[segment]; ++i) items[i] = {size_t(begins[segment]), size_t(i), true};
  });
  dpl::stable_sort(dpl::device.on(stream), items, items + count, [=](item a, item b) {
    if (a.segment != b.segment) return a.segment < b.segment;
    return by_digits(first_bit, end_bit, descending)(keys[a.place], keys[b.place]);
  });
  xlate::detail::for_indices(count, stream, [=](size_t i) {
    if (items[i].is_in_segment) sorted[i] = keys[items[i].place];
    if (items[i].is_in_segment && values) moved[i] = values[items[i].place];
  });
  return success;
}

}  // namespace detail

// The variable arguments are the parameters from the segments' ends to the stream.
#define XLATE_SEGMENTED_SORTS(Stable, Order, descending, bits, ...)                                                 \
  template <class Key, class Value, class Begins, class Ends>                                                       \
  XLATE_PRIMITIVE(Stable##SortPairs##Order, const Key *keys, Key *sorted, const Value *values, Value *moved,        \
                  size_t count, int segments, Begins begins, __VA_ARGS__) {                                         \
    XLATE_SIZE_ONLY();                                                                                              \
    return detail::sort_segments(descending, XLATE_UNWRAPPED bits, count, segments, begins, ends, stream, keys,     \
                                 sorted, values, moved);                                                            \
  }                                                                                                                 \
  template <class Key, class Begins, class Ends>                                                                    \
  XLATE_PRIMITIVE(Stable##SortKeys##Order, const Key *keys, Key *sorted, size_t count, int segments, Begins begins, \
                  __VA_ARGS__) {                                                                                    \
    XLATE_SIZE_ONLY();                                                                                              \
    return detail::sort_segments(descending, XLATE_UNWRAPPED bits, count, segments, begins, ends, stream, keys,     \
                                 sorted, (char *)nullptr, (char *)nullptr);                                         \
  }
#define XLATE_UNWRAPPED(...) __VA_ARGS__

struct DeviceSegmentedRadixSort {
  XLATE_SEGMENTED_SORTS(, , false, (first_bit, end_bit), Ends ends, XLATE_BITS)
  XLATE_SEGMENTED_SORTS(, Descending, true, (first_bit, end_bit), Ends ends, XLATE_BITS)
};

struct DeviceSegmentedSort {
  XLATE_SEGMENTED_SORTS(, , false, (0, 8 * sizeof(Key)), Ends ends)
  XLATE_SEGMENTED_SORTS(, Descending, true, (0, 8 * sizeof(Key)), Ends ends)
  XLATE_SEGMENTED_SORTS(Stable, , false, (0, 8 * sizeof(Key)), Ends ends)
  XLATE_SEGMENTED_SORTS(Stable, Descending, true, (0, 8 * sizeof(Key)), Ends ends)
};

}  // namespace xlate::primitives

#endif  // XLATE_SYCL_LIBRARIES_SEGMENT_PRIMITIVES_H
