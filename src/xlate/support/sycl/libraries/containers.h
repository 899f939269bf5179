// Thrust's vectors, and copies between host and device.
#ifndef XLATE_SYCL_LIBRARIES_CONTAINERS_H
#define XLATE_SYCL_LIBRARIES_CONTAINERS_H

#include <memory>
#include <vector>

#include "dispatch.h"

namespace xlate::dpl {
namespace detail {

template <class Iterator>
using value_of = typename std::iterator_traits<Iterator>::value_type;

template <class From, class To>
void copy_on_device(From from, size_t count, To to, stream_t stream = default_stream) {
  xlate::detail::for_indices(count, stream, [from = lower(from), to = lower(to)](size_t i) { to[i] = from[i]; });
}

template <class From, class T>
void download(From from, size_t count, T *to) {
  if constexpr (std::is_convertible_v<From, device_ptr<const T>>) {
    xlate::memcpy(to, from.get(), count * sizeof(T));
  } else {
    const xlate::detail::scratch<T> staged(count);
    copy_on_device(from, count, staged.get());
    xlate::memcpy(to, staged.get(), count * sizeof(T));
  }
}

template <class T, class To>
void upload(const T *from, size_t count, To to) {
  if constexpr (std::is_same_v<To, device_ptr<T>>) {
    xlate::memcpy(to.get(), from, count * sizeof(T));
  } else {
    const xlate::detail::scratch<T> staged(count);
    xlate::memcpy(staged.get(), from, count * sizeof(T));
    copy_on_device(staged.get(), count, to);
  }
}

}  // namespace detail

template <class From, class To>
To copy(device_policy policy, From first, From last, To out) {
  detail::copy_on_device(first, last - first, out, policy.stream);
  return stream_synchronize(policy.stream), out + (last - first);
}
template <class From, class To>
To copy(host_policy, From first, From last, To out) {
  return std::copy(first, last, out);
}
template <class From, class To, require<detail::is_iterator<From>> = 0>
To copy(From first, From last, To out) {
  constexpr detail::side source = detail::side_of<From>, target = detail::side_of<To>;
  if constexpr (source == detail::on_device && target == detail::on_host) {
    const auto staged = std::make_unique<detail::value_of<From>[]>(last - first);
    detail::download(first, last - first, staged.get());
    return std::copy(staged.get(), staged.get() + (last - first), out);
  } else if constexpr (source == detail::on_host && target == detail::on_device) {
    const size_t count = std::distance(first, last);
    const auto staged = std::make_unique<detail::value_of<From>[]>(count);
    std::copy(first, last, staged.get());
    return detail::upload(staged.get(), count, out), out + count;
  } else {
    return dpl::copy(std::conditional_t<detail::side_of<From, To> == detail::on_device, device_policy, host_policy>(),
                     first, last, out);
  }
}
template <class From, class Count, class To>
To copy_n(From first, Count count, To out) {
  return dpl::copy(first, From(first + count), out);
}
template <class Policy, class From, class Count, class To>
To copy_n(Policy policy, From first, Count count, To out) {
  return dpl::copy(policy, first, From(first + count), out);
}

template <class T>
struct device_allocator {
  using value_type = T;
  using pointer = device_ptr<T>;
  using size_type = size_t;
  pointer allocate(size_t count) { return device_malloc<T>(count); }
  void deallocate(pointer memory, size_t) { device_free(memory); }
};
template <class T>
using device_malloc_allocator = device_allocator<T>;

// An allocator gives the memory, and does not construct the elements.
template <class T, class Allocator = device_allocator<T>>
class device_vector {
 public:
  using value_type = T;
  using size_type = size_t;
  using difference_type = std::ptrdiff_t;
  using reference = device_reference<T>;
  using const_reference = device_reference<const T>;
  using iterator = device_ptr<T>;
  using const_iterator = device_ptr<const T>;
  using pointer = iterator;
  using const_pointer = const_iterator;

  device_vector() = default;
  explicit device_vector(size_t count, const T &value = T()) { resize(count, value); }
  template <class Iterator, require<detail::is_iterator<Iterator>> = 0>
  device_vector(Iterator first, Iterator last) {
    assign(first, last);
  }
  template <class U, class Its>
  device_vector(const std::vector<U, Its> &other) : device_vector(other.begin(), other.end()) {}
  template <class U, class Its>
  device_vector(const device_vector<U, Its> &other) : device_vector(other.begin(), other.end()) {}
  device_vector(std::initializer_list<T> values) : device_vector(values.begin(), values.end()) {}
  device_vector(const device_vector &other) : device_vector(other.begin(), other.end()) {}
  device_vector(device_vector &&other) noexcept { swap(other); }
  ~device_vector() { release(data_); }

  // The memory stays where it is if it is large enough, since the program may hold a pointer to it.
  device_vector &operator=(const device_vector &other) { return assign(other.begin(), other.end()), *this; }
  template <class Other, class = decltype(std::declval<const Other &>().begin())>
  device_vector &operator=(const Other &other) {
    return assign(other.begin(), other.end()), *this;
  }
  device_vector &operator=(device_vector &&other) noexcept { return swap(other), *this; }

  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }

#define XLATE_ACCESS(Qualifier)                                         \
  device_ptr<Qualifier T> data() Qualifier { return data_; }            \
  auto begin() Qualifier { return data(); }                             \
  auto end() Qualifier { return data() + size_; }                       \
  auto rbegin() Qualifier { return std::make_reverse_iterator(end()); } \
  auto rend() Qualifier { return std::make_reverse_iterator(begin()); } \
  auto operator[](size_t index) Qualifier { return data()[index]; }     \
  auto front() Qualifier { return *begin(); }                           \
  auto back() Qualifier { return end()[-1]; }
  XLATE_ACCESS()
  XLATE_ACCESS(const)
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }

  void swap(device_vector &other) noexcept {
    std::swap(data_, other.data_), std::swap(size_, other.size_), std::swap(capacity_, other.capacity_);
  }
  void reserve(size_t count) {
    if (count > capacity_) reallocate(count);
  }
  void shrink_to_fit() { reallocate(size_); }
  void clear() { size_ = 0; }
  void resize(size_t count, const T &value = T()) {
    if (count > capacity_) reallocate(std::max(count, 2 * capacity_));
    if (count > size_) detail::copy_on_device(make_constant_iterator(value), count - size_, end());
    size_ = count;
  }
  void assign(size_t count, const T &value) { clear(), resize(count, value); }
  template <class Iterator, require<detail::is_iterator<Iterator>> = 0>
  void assign(Iterator first, Iterator last) {
    clear(), reserve(std::distance(first, last));
    size_ = dpl::copy(first, last, begin()) - begin();
  }
  void push_back(const T &value) { resize(size_ + 1, value); }
  void pop_back() { --size_; }
  iterator erase(iterator first, iterator last) {
    const device_vector rest(last, end());
    return size_ = dpl::copy(rest.begin(), rest.end(), first) - begin(), first;
  }
  iterator erase(iterator place) { return erase(place, place + 1); }
  template <class Iterator, require<detail::is_iterator<Iterator>> = 0>
  void insert(iterator place, Iterator first, Iterator last) {
    device_vector joined(size_ + std::distance(first, last));
    dpl::copy(place, end(), dpl::copy(first, last, dpl::copy(begin(), place, joined.begin())));
    swap(joined);
  }

 private:
  void reallocate(size_t count) {
    const iterator old = std::exchange(data_, iterator(allocator_.allocate(count)));
    xlate::memcpy(data_.get(), old.get(), size_ * sizeof(T));
    release(old), capacity_ = count;
  }
  void release(iterator memory) {
    if (memory.get()) allocator_.deallocate(memory, capacity_);
  }

  Allocator allocator_;
  iterator data_;
  size_t size_ = 0, capacity_ = 0;
};

template <class T>
struct host_vector : std::vector<T> {
  host_vector() = default;
  explicit host_vector(size_t count, const T &value = T()) : std::vector<T>(count, value) {}
  host_vector(std::initializer_list<T> values) : std::vector<T>(values) {}
  template <class Iterator, require<detail::is_iterator<Iterator>> = 0>
  host_vector(Iterator first, Iterator last) {
    assign(first, last);
  }
  template <class Other, class = decltype(std::declval<const Other &>().begin())>
  host_vector(const Other &other) : host_vector(other.begin(), other.end()) {}
  template <class U, class Its>
  host_vector &operator=(const device_vector<U, Its> &other) {
    return assign(other.begin(), other.end()), *this;
  }

  void assign(size_t count, const T &value) { std::vector<T>::assign(count, value); }
  template <class Iterator, require<detail::is_iterator<Iterator>> = 0>
  void assign(Iterator first, Iterator last) {
    this->resize(std::distance(first, last));
    dpl::copy(first, last, this->begin());
  }
};

}  // namespace xlate::dpl

#endif  // XLATE_SYCL_LIBRARIES_CONTAINERS_H
