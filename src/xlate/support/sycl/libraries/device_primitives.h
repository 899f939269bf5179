// CUB's primitives for the whole device, on oneDPL. That finds its own scratch memory, so they ask for one byte.
#ifndef XLATE_SYCL_LIBRARIES_DEVICE_PRIMITIVES_H
#define XLATE_SYCL_LIBRARIES_DEVICE_PRIMITIVES_H

#include "algorithms.h"
#include "block_primitives.h"

// The head of a primitive, and the statement with which it answers the question for its scratch memory.
#define XLATE_PRIMITIVE(name, ...) \
  static error name(void *scratch, size_t &bytes, __VA_ARGS__, stream_t stream = default_stream, bool = false)
#define XLATE_SIZE_ONLY() \
  if (!scratch) return bytes = 1, success

namespace xlate::primitives {

template <class T>
using CountingInputIterator = dpl::counting_iterator<T>;
template <class T>
using ConstantInputIterator = dpl::constant_iterator<T>;
template <class T, class F, class Iterator>
using TransformInputIterator = dpl::transform_iterator<F, Iterator>;

template <class T>
struct DoubleBuffer {
  T *d_buffers[2];
  int selector = 0;
  DoubleBuffer(T *current = nullptr, T *alternate = nullptr) : d_buffers{current, alternate} {}
  T *Current() const { return d_buffers[selector]; }
  T *Alternate() const { return d_buffers[selector ^ 1]; }
};

namespace detail {

using dpl::detail::value_of;

template <class Out, class T>
error put(Out out, T value, stream_t stream) {
  return dpl::detail::copy_on_device(dpl::make_constant_iterator(value), 1, out, stream), success;
}

// CUB sums in the type of the output, where that is known.
template <class In, class Out>
using sum_of = std::conditional_t<std::is_pointer_v<Out>, value_of<Out>, value_of<In>>;

}  // namespace detail

struct DeviceReduce {
  template <class In, class Out, class Op, class T>
  XLATE_PRIMITIVE(Reduce, In in, Out out, std::ptrdiff_t count, Op op, T start) {
    XLATE_SIZE_ONLY();
    using Total = std::decay_t<std::invoke_result_t<Op, T, detail::value_of<In>>>;
    return detail::put(out, dpl::reduce(dpl::device.on(stream), in, In(in + count), Total(start), op), stream);
  }
  template <class In, class Out>
  XLATE_PRIMITIVE(Sum, In in, Out out, std::ptrdiff_t count) {
    return Reduce(scratch, bytes, in, out, count, primitives::Sum(), detail::sum_of<In, Out>(), stream);
  }
  template <class Keys, class Unique, class In, class Out, class Number, class Op>
  XLATE_PRIMITIVE(ReduceByKey, Keys keys, Unique unique, In in, Out out, Number runs, Op op, std::ptrdiff_t count) {
    XLATE_SIZE_ONLY();
    return detail::put(
        runs,
        dpl::reduce_by_key(dpl::device.on(stream), keys, Keys(keys + count), in, unique, out, Equality(), op).first -
            unique,
        stream);
  }

#define XLATE_EXTREME(Name, worst)                                                                                     \
  template <class In, class Out, class T = detail::value_of<In>>                                                       \
  XLATE_PRIMITIVE(Name, In in, Out out, std::ptrdiff_t count) {                                                        \
    return Reduce(scratch, bytes, in, out, count, primitives::Name(), std::numeric_limits<T>::worst(), stream);        \
  }                                                                                                                    \
  template <class In, class Out, class T = detail::value_of<In>>                                                       \
  XLATE_PRIMITIVE(Arg##Name, In in, Out out, int count) {                                                              \
    const auto pairs =                                                                                                 \
        dpl::make_transform_iterator(dpl::counting_iterator<int>(0),                                                   \
                                     [in = dpl::detail::lower(in)](int i) { return KeyValuePair<int, T>(i, in[i]); }); \
    const KeyValuePair<int, T> none(count ? count : 1, std::numeric_limits<T>::worst());                               \
    return Reduce(scratch, bytes, pairs, out, count, primitives::Arg##Name(), none, stream);                           \
  }
  XLATE_EXTREME(Max, lowest)
  XLATE_EXTREME(Min, max)
};

struct DeviceSegmentedReduce {
  template <class In, class Out, class Begins, class Ends, class Op, class T>
  XLATE_PRIMITIVE(Reduce, In in, Out out, int segments, Begins begins, Ends ends, Op op, T start) {
    XLATE_SIZE_ONLY();
    dpl::tabulate(dpl::device.on(stream), out, out + segments, [=](std::ptrdiff_t segment) mutable {
      T total = start;
      for (auto i = begins[segment]; i < ends[segment]; ++i) total = op(total, in[i]);
      return total;
    });
    return success;
  }
  template <class In, class Out, class Begins, class Ends>
  XLATE_PRIMITIVE(Sum, In in, Out out, int segments, Begins begins, Ends ends) {
    return Reduce(scratch, bytes, in, out, segments, begins, ends, primitives::Sum(), detail::sum_of<In, Out>(),
                  stream);
  }
#define XLATE_SEGMENTED_EXTREME(Name, worst)                                           \
  template <class In, class Out, class Begins, class Ends>                             \
  XLATE_PRIMITIVE(Name, In in, Out out, int segments, Begins begins, Ends ends) {      \
    return Reduce(scratch, bytes, in, out, segments, begins, ends, primitives::Name(), \
                  std::numeric_limits<detail::value_of<In>>::worst(), stream);         \
  }
  XLATE_SEGMENTED_EXTREME(Max, lowest)
  XLATE_SEGMENTED_EXTREME(Min, max)
};

struct DeviceScan {
  template <class In, class Out, class Op, class T>
  XLATE_PRIMITIVE(ExclusiveScan, In in, Out out, Op op, T start, std::ptrdiff_t count) {
    XLATE_SIZE_ONLY();
    using Total = std::decay_t<std::invoke_result_t<Op, T, detail::value_of<In>>>;
    return dpl::exclusive_scan(dpl::device.on(stream), in, In(in + count), out, Total(start), op), success;
  }
  template <class In, class Out, class Op>
  XLATE_PRIMITIVE(InclusiveScan, In in, Out out, Op op, std::ptrdiff_t count) {
    XLATE_SIZE_ONLY();
    using Total = std::decay_t<std::invoke_result_t<Op, detail::value_of<In>, detail::value_of<In>>>;
    return dpl::transform_inclusive_scan(dpl::device.on(stream), in, In(in + count), out, dpl::identity<Total>(), op),
           success;
  }
  template <class In, class Out>
  XLATE_PRIMITIVE(ExclusiveSum, In in, Out out, std::ptrdiff_t count) {
    return ExclusiveScan(scratch, bytes, in, out, Sum(), detail::value_of<In>(), count, stream);
  }
  template <class In, class Out>
  XLATE_PRIMITIVE(InclusiveSum, In in, Out out, std::ptrdiff_t count) {
    return InclusiveScan(scratch, bytes, in, out, Sum(), count, stream);
  }
};

// It keeps no memory for later.
struct CachingDeviceAllocator {
  explicit CachingDeviceAllocator(bool = false) {}
  error DeviceAllocate(void **memory, size_t bytes, stream_t = default_stream) { return malloc_device(memory, bytes); }
  error DeviceFree(void *memory) { return xlate::free(memory); }
  error FreeAllCached() { return success; }
};

struct DeviceSelect {
  template <class In, class Out, class Number, class Test>
  XLATE_PRIMITIVE(If, In in, Out out, Number selected, std::ptrdiff_t count, Test test) {
    XLATE_SIZE_ONLY();
    return detail::put(selected, dpl::copy_if(dpl::device.on(stream), in, In(in + count), out, test) - out, stream);
  }
  template <class In, class Flags, class Out, class Number>
  XLATE_PRIMITIVE(Flagged, In in, Flags flags, Out out, Number selected, std::ptrdiff_t count) {
    XLATE_SIZE_ONLY();
    return detail::put(
        selected, dpl::copy_if(dpl::device.on(stream), in, In(in + count), flags, out, dpl::identity<bool>()) - out,
        stream);
  }
  template <class In, class Out, class Number>
  XLATE_PRIMITIVE(Unique, In in, Out out, Number selected, std::ptrdiff_t count) {
    XLATE_SIZE_ONLY();
    return detail::put(selected, dpl::unique_copy(dpl::device.on(stream), in, In(in + count), out) - out, stream);
  }
};

struct DeviceHistogram {
  template <class In, class Counter, class Level>
  XLATE_PRIMITIVE(HistogramEven, In in, Counter *bins, int levels, Level lowest, Level end, std::ptrdiff_t count) {
    XLATE_SIZE_ONLY();
    memset_async(bins, 0, (levels - 1) * sizeof(Counter), stream);
    xlate::detail::for_indices(count, stream, [=, in = dpl::detail::lower(in)](size_t i) {
      const std::common_type_t<Level, detail::value_of<In>> sample = in[i];
      if (!(sample >= lowest && sample < end)) return;
      int bin;
      if constexpr (std::is_integral_v<decltype(sample)>)
        bin = int(uint64_t(sample - lowest) * (levels - 1) / (end - lowest));
      else
        bin = sycl::min(int((sample - lowest) * ((levels - 1) / decltype(sample)(end - lowest))), levels - 2);
      ++sycl::atomic_ref<Counter, sycl::memory_order::relaxed, sycl::memory_scope::device>(bins[bin]);
    });
    return success;
  }
};

struct DeviceRadixSort {
#define XLATE_BITS int first_bit = 0, int end_bit = 8 * sizeof(Key)
#define XLATE_SORTS(Order, descending)                                                                                \
  template <class Key>                                                                                                \
  XLATE_PRIMITIVE(SortKeys##Order, const Key *keys, Key *sorted, size_t count, XLATE_BITS) {                          \
    XLATE_SIZE_ONLY();                                                                                                \
    return sort(descending, first_bit, end_bit, count, stream, keys, sorted, (char *)nullptr, (char *)nullptr);       \
  }                                                                                                                   \
  template <class Key, class Value>                                                                                   \
  XLATE_PRIMITIVE(SortPairs##Order, const Key *keys, Key *sorted, const Value *values, Value *moved, size_t count,    \
                  XLATE_BITS) {                                                                                       \
    XLATE_SIZE_ONLY();                                                                                                \
    return sort(descending, first_bit, end_bit, count, stream, keys, sorted, values, moved);                          \
  }                                                                                                                   \
  template <class Key>                                                                                                \
  XLATE_PRIMITIVE(SortKeys##Order, DoubleBuffer<Key> &keys, size_t count, XLATE_BITS) {                               \
    XLATE_SIZE_ONLY();                                                                                                \
    keys.selector ^= 1;                                                                                               \
    return SortKeys##Order(scratch, bytes, keys.Alternate(), keys.Current(), count, first_bit, end_bit, stream);      \
  }                                                                                                                   \
  template <class Key, class Value>                                                                                   \
  XLATE_PRIMITIVE(SortPairs##Order, DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values, size_t count, XLATE_BITS) { \
    XLATE_SIZE_ONLY();                                                                                                \
    keys.selector ^= 1, values.selector ^= 1;                                                                         \
    return SortPairs##Order(scratch, bytes, keys.Alternate(), keys.Current(), values.Alternate(), values.Current(),   \
                            count, first_bit, end_bit, stream);                                                       \
  }
  XLATE_SORTS(, false)
  XLATE_SORTS(Descending, true)

 private:
  template <class Key, class Value>
  static error sort(bool descending, int first_bit, int end_bit, size_t count, stream_t stream, const Key *keys,
                    Key *sorted, const Value *values, Value *moved) {
    using Digits = std::conditional_t<(sizeof(Key) > 4), uint64_t, uint32_t>;
    const xlate::detail::scratch<Digits> digit_memory(count);
    const xlate::detail::scratch<size_t> place_memory(count);
    Digits *digits = digit_memory.get();
    size_t *places = place_memory.get();
    xlate::detail::for_indices(count, stream, [=](size_t i) {
      digits[i] = Digits(detail::radix_digits(keys[i], first_bit, end_bit, descending)), places[i] = i;
    });
    dpl::stable_sort_by_key(dpl::device.on(stream), digits, digits + count, places);
    xlate::detail::for_indices(count, stream, [=](size_t i) {
      sorted[i] = keys[places[i]];
      if (values) moved[i] = values[places[i]];
    });
    return success;
  }
};

}  // namespace xlate::primitives

#endif  // XLATE_SYCL_LIBRARIES_DEVICE_PRIMITIVES_H
