// Thrust's device pointers, and its other iterators as oneDPL's.
#ifndef XLATE_SYCL_LIBRARIES_ITERATORS_H
#define XLATE_SYCL_LIBRARIES_ITERATORS_H

#include <oneapi/dpl/execution>
#include <oneapi/dpl/iterator>

#include "calls.h"
#include "functional.h"

namespace xlate::dpl {

template <class T>
class device_ptr;

// An element in device memory. On the host each access is a copy.
template <class T>
class device_reference {
  using Value = std::remove_const_t<T>;

 public:
  explicit device_reference(T *place) : place_(place) {}
  device_reference(const device_reference &) = default;
  device_ptr<T> operator&() const { return device_ptr<T>(place_); }
#ifdef __SYCL_DEVICE_ONLY__
  operator Value() const { return *place_; }
  const device_reference &operator=(const Value &value) const { return *place_ = value, *this; }
#else
  operator Value() const { return xlate::detail::read(place_); }
  const device_reference &operator=(const Value &value) const { return xlate::detail::write(place_, value), *this; }
#endif
  const device_reference &operator=(const device_reference &other) const { return *this = Value(other); }

#define XLATE_COMPOUND(op)                                          \
  const device_reference &operator op(const Value &operand) const { \
    Value value = *this;                                            \
    return value op operand, *this = value;                         \
  }
  XLATE_COMPOUND(+=)
  XLATE_COMPOUND(-=)
  XLATE_COMPOUND(*=)
  XLATE_COMPOUND(/=)
  XLATE_COMPOUND(|=)
  XLATE_COMPOUND(&=)
  const device_reference &operator++() const { return *this += 1; }
  const device_reference &operator--() const { return *this -= 1; }

 private:
  T *place_;
};

template <class T>
class device_ptr {
 public:
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = device_ptr;
  using reference = device_reference<T>;
  using iterator_category = std::random_access_iterator_tag;

  device_ptr(std::nullptr_t = nullptr) {}
  explicit device_ptr(T *raw) : raw_(raw) {}
  template <class U, require<std::is_convertible_v<U *, T *>> = 0>
  device_ptr(device_ptr<U> other) : raw_(other.get()) {}

  T *get() const { return raw_; }
  explicit operator bool() const { return raw_; }
  reference operator*() const { return reference(raw_); }
  reference operator[](difference_type index) const { return reference(raw_ + index); }
  device_ptr &operator+=(difference_type step) { return raw_ += step, *this; }
  device_ptr &operator-=(difference_type step) { return *this += -step; }
  device_ptr &operator++() { return *this += 1; }
  device_ptr &operator--() { return *this -= 1; }
  device_ptr operator++(int) { return ++*this - 1; }
  device_ptr operator--(int) { return --*this + 1; }
  friend device_ptr operator+(device_ptr start, difference_type step) { return start += step; }
  friend device_ptr operator+(difference_type step, device_ptr start) { return start += step; }
  friend device_ptr operator-(device_ptr start, difference_type step) { return start -= step; }

#define XLATE_RELATION(op) \
  friend auto operator op(device_ptr a, device_ptr b) { return a.raw_ op b.raw_; }
  XLATE_RELATION(-)
  XLATE_RELATION(==)
  XLATE_RELATION(!=)
  XLATE_RELATION(<)
  XLATE_RELATION(>)
  XLATE_RELATION(<=)
  XLATE_RELATION(>=)

 private:
  T *raw_ = nullptr;
};

template <class T>
T *raw_pointer_cast(device_ptr<T> wrapped) {
  return wrapped.get();
}
template <class T>
T *raw_pointer_cast(T *raw) {
  return raw;
}
template <class T>
device_ptr<T> device_pointer_cast(T *raw) {
  return device_ptr<T>(raw);
}
template <class T>
device_ptr<T> device_pointer_cast(device_ptr<T> wrapped) {
  return wrapped;
}
template <class T>
device_ptr<T> device_malloc(size_t count) {
  T *raw = nullptr;
  if (malloc_device(&raw, count * sizeof(T)) == error_memory_allocation) throw std::bad_alloc();
  return device_ptr<T>(raw);
}
template <class T>
void device_free(device_ptr<T> memory) {
  xlate::free(memory.get());
}

namespace detail {

// Thrust calls function objects that are not const, and copies any to the device. oneDPL does neither.
template <class F>
struct callable {
  alignas(F) unsigned char bytes[sizeof(F)];
  callable(const F &function) { __builtin_memcpy(bytes, static_cast<const void *>(&function), sizeof(F)); }
  template <class... Arguments>
  auto operator()(Arguments &&...arguments) const -> std::decay_t<std::invoke_result_t<F &, Arguments...>> {
    callable copy = *this;
    return (*reinterpret_cast<F *>(copy.bytes))(std::forward<Arguments>(arguments)...);
  }
};

template <class T>
struct constant {
  T value;
  T operator()(std::ptrdiff_t) const { return value; }
};

template <class Tuple>
struct zip_of;
template <class... Iterators>
struct zip_of<tuple<Iterators...>> {
  using type = oneapi::dpl::zip_iterator<Iterators...>;
};

}  // namespace detail

using oneapi::dpl::counting_iterator, oneapi::dpl::permutation_iterator;
// Again, for the overloads that oneDPL adds for its own tuples.
using std::get;
using std::make_reverse_iterator, std::reverse_iterator;

template <class F, class Iterator, class... Ignored>
using transform_iterator = oneapi::dpl::transform_iterator<Iterator, detail::callable<F>>;
template <class Tuple>
using zip_iterator = typename detail::zip_of<Tuple>::type;
template <class = void>
using discard_iterator = oneapi::dpl::discard_iterator;

template <class T>
struct constant_iterator : oneapi::dpl::transform_iterator<counting_iterator<std::ptrdiff_t>, detail::constant<T>> {
  using Base = oneapi::dpl::transform_iterator<counting_iterator<std::ptrdiff_t>, detail::constant<T>>;
  explicit constant_iterator(T value = T()) : Base(counting_iterator<std::ptrdiff_t>(0), {value}) {}
  constant_iterator(Base other) : Base(other) {}
};

template <class T>
counting_iterator<T> make_counting_iterator(T first) {
  return counting_iterator<T>(first);
}
template <class T>
typename constant_iterator<T>::Base make_constant_iterator(T value) {
  return constant_iterator<T>(value);
}
inline discard_iterator<> make_discard_iterator() { return {}; }
template <class Iterator, class F>
transform_iterator<F, Iterator> make_transform_iterator(Iterator base, F function) {
  return {base, function};
}
template <class Values, class Indices>
permutation_iterator<Values, Indices> make_permutation_iterator(Values values, Indices indices) {
  return {values, indices};
}
template <class... Iterators>
auto make_zip_iterator(Iterators... iterators) {
  return oneapi::dpl::make_zip_iterator(iterators...);
}
template <class... Iterators>
auto make_zip_iterator(tuple<Iterators...> iterators) {
  return std::make_from_tuple<oneapi::dpl::zip_iterator<Iterators...>>(iterators);
}

template <class F>
struct zip_function {
  mutable F function;
  template <class Tuple, size_t... Places>
  auto call(Tuple &all, std::index_sequence<Places...>) const {
    return function(get<Places>(all)...);
  }
  template <class Tuple>
  auto operator()(Tuple all) const {
    return call(all, std::make_index_sequence<tuple_size<Tuple>::value>());
  }
};
template <class F>
zip_function<F> make_zip_function(F function) {
  return {function};
}

}  // namespace xlate::dpl

#endif  // XLATE_SYCL_LIBRARIES_ITERATORS_H
