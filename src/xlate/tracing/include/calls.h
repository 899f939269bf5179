// The probes around calls of the runtime. The call stays as it is written, and each argument that matters passes
// through a function that notes it. rules/trace.tsv says which those are.
#ifndef XLATE_TRACE_CALLS_H
#define XLATE_TRACE_CALLS_H
#pragma GCC system_header

#if !defined(__cplusplus) || defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define XLATE_TRACE_CALL(operation, label, ...) __VA_ARGS__
#define XLATE_TRACE_ALLOCATION(operation, label, ...) __VA_ARGS__
#define XLATE_TRACE_ALGORITHM(label, ...) __VA_ARGS__
#define XLATE_TRACE_AS(role, ...) __VA_ARGS__
#define XLATE_TRACE_CAST(role, ...) (XLATE_TRACE_TYPE_##role)(__VA_ARGS__)
#else
#define XLATE_TRACE_CALL(operation, label, ...) \
  (xlate_trace::OpenCall(xlate_trace::operation, XLATE_TRACE_SITE label), xlate_trace::close_call(__VA_ARGS__))
// For a call that returns what it allocates.
#define XLATE_TRACE_ALLOCATION(operation, label, ...) \
  (xlate_trace::OpenCall(xlate_trace::operation, XLATE_TRACE_SITE label), xlate_trace::close_allocation(__VA_ARGS__))
// A library's call with any result, or none. It counts as a launch that lasts to the end of the full expression.
#define XLATE_TRACE_ALGORITHM(label, ...) (xlate_trace::OpenLaunch(XLATE_TRACE_SITE label).start(true), __VA_ARGS__)
#define XLATE_TRACE_AS(role, ...) xlate_trace::role(__VA_ARGS__)
#define XLATE_TRACE_CAST(role, ...) (XLATE_TRACE_TYPE_##role) XLATE_TRACE_AS(role, __VA_ARGS__)
#endif
// A cast to one of these would hide the element type, so it moves outside the probe.
#define XLATE_TRACE_TYPE_as_slot void **
#define XLATE_TRACE_TYPE_as_to void *
#define XLATE_TRACE_TYPE_as_from void *

#ifdef __cplusplus
#include "library.h"
#include "types.h"

namespace xlate_trace {

struct OpenCall : Call, Innermost<OpenCall> {
  bool counts_elements = false;
  OpenCall(Operation chosen, const Site &place) : Call() {
    operation = chosen, call_site = place, row_count = slice_count = 1, direction = 4;
    if (chosen == op_reset && hooks()) hooks()->before_reset(backend());
  }
};
inline OpenCall &open_call() { return *OpenCall::innermost(); }

// SYCL's calls return an event, and throw if they fail.
template <class Status>
auto has_failed(const Status &call_status, int) -> decltype(bool(int(call_status))) {
  return int(call_status);
}
template <class Event>
bool has_failed(const Event &, long) {
  return false;
}

template <class Status>
Status close_call(Status call_status) {
  OpenCall &whole = open_call();
  if (whole.counts_elements && whole.copy_to.pointee) whole.row_bytes *= whole.copy_to.pointee->byte_count;
  if (!has_failed(call_status, 0) && hooks()) hooks()->after_call(backend(), whole);
  whole.leave();
  return call_status;
}

// The address in a pointer, or in one of Thrust's.
template <class Value>
Value *address_in(Value *pointer) {
  return pointer;
}
template <class Pointer>
auto address_in(const Pointer &wrapped) -> decltype(wrapped.get()) {
  return wrapped.get();
}

template <class Pointer>
Pointer close_allocation(Pointer allocated) {
  void *const memory = (void *)address_in(allocated);
  open_call().address_slot = &memory, open_call().copy_to.pointee = pointee_of(address_in(allocated), 0);
  return close_call(0), allocated;
}

template <class Value>
Value *note(Place &place, Value *pointer) {
  place.address = (const void *)pointer, place.pointee = pointee_of(pointer, 0);
  return pointer;
}

// The second of each pair takes an object that converts to a pointer.
template <class Value>
Value *as_to(Value *pointer) {
  return note(open_call().copy_to, pointer);
}
inline void *as_to(void *pointer) { return note(open_call().copy_to, pointer); }
template <class Value>
Value *as_from(Value *pointer) {
  return note(open_call().copy_from, pointer);
}
inline const void *as_from(const void *pointer) { return note(open_call().copy_from, pointer); }
// On NVIDIA, HIP's addresses for the driver are integers. These take no other integer, such as a literal 0.
template <class T>
struct DriversAddress {};
template <>
struct DriversAddress<unsigned long long> {
  typedef unsigned long long Type;
};
template <class T>
typename DriversAddress<T>::Type as_from(T address) {
  return as_from(reinterpret_cast<const void *>(address)), address;
}
template <class T>
typename DriversAddress<T>::Type as_to(T address) {
  return as_to(reinterpret_cast<void *>(address)), address;
}
template <class Value>
Value **as_slot(Value **slot) {
  open_call().address_slot = (void *const *)slot;
  open_call().copy_to.pointee = pointee_of(static_cast<Value *>(nullptr), 0);
  return slot;
}
// The address of an integer that holds a pointer, or of an array of pointers.
template <class Holder>
Holder *as_slot(Holder *slot) {
  return open_call().address_slot = (void *const *)slot, slot;
}

// arrays.h defines these two, at the end of the translation unit.
template <class Handle>
ArrayShape shape_of(void *);
template <class Handle>
bool move_array(void *, const ArrayShape &, void *, bool);
// The first type, which the compiler then looks at only once it knows the second.
template <class Value, class>
struct Dependent {
  typedef Value Result;
};
template <class Handle>
Handle *as_array_slot(Handle *slot) {
  open_call().shape_of_array = shape_of<Handle>, open_call().move_array = move_array<Handle>;
  return open_call().address_slot = (void *const *)slot, slot;
}
template <class Handle>
Handle as_released_array(Handle handle) {
  if (hooks()) hooks()->before_release(backend(), handle);
  return handle;
}

inline void *as_released(void *pointer) {
  if (hooks()) hooks()->before_release(backend(), pointer);
  return pointer;
}
template <class Pointer>
Pointer as_released_object(Pointer wrapped) {
  return as_released((void *)address_in(wrapped)), wrapped;
}
template <class Value>
Value *as_argument(Value *pointer) {
  Place given = Place();
  note(given, pointer);
  if (hooks()) hooks()->add_argument(given);
  return pointer;
}

inline ByteCount as_bytes(ByteCount amount) { return open_call().row_bytes = amount; }
// Of elements, whose size is known only at the call's end.
inline ByteCount as_count(ByteCount amount) { return open_call().counts_elements = true, as_bytes(amount); }
inline ByteCount as_size(ByteCount amount) {
  const bool has_room = amount && amount < ByteCount(-1) / 2 && hooks();
  return as_bytes(amount) + (open_call().guard_bytes = has_room ? hooks()->guard_bytes() : 0);
}
inline ByteCount as_rows(ByteCount amount) { return open_call().row_count = amount; }
inline ByteCount as_offset(ByteCount amount) { return open_call().byte_offset = amount; }
inline ByteCount as_to_pitch(ByteCount amount) { return open_call().copy_to.row_pitch = amount; }
inline ByteCount as_from_pitch(ByteCount amount) { return open_call().copy_from.row_pitch = amount; }
inline ByteCount *as_pitch_slot(ByteCount *slot) { return open_call().pitch_slot = slot, slot; }

template <class Direction>
Direction as_direction(Direction chosen) {
  return open_call().direction = int(chosen), chosen;
}
template <class Box>
Box *as_box_slot(Box *slot) {
  return open_call().address_slot = &slot->ptr, open_call().pitch_slot = &slot->pitch, slot;
}
template <class Box>
Box as_box(Box filled) {
  return open_call().copy_to.address = filled.ptr, filled;
}
template <class Extent>
Extent as_extent(Extent amounts) {
  return as_bytes(amounts.width), as_rows(amounts.height), open_call().slice_count = amounts.depth, amounts;
}

template <class Box, class Position>
Place corner(const Box &whole, const Position &first) {
  const ByteCount slice = whole.pitch * whole.ysize, skipped = first.x + first.y * whole.pitch + first.z * slice;
  return {whole.ptr ? static_cast<char *>(whole.ptr) + skipped : nullptr, nullptr, whole.pitch, slice};
}
template <class Parameters>
Parameters *as_parameters(Parameters *given) {
  open_call().copy_to = corner(given->dstPtr, given->dstPos);
  open_call().copy_from = corner(given->srcPtr, given->srcPos);
  return as_extent(given->extent), as_direction(given->kind), given;
}

// The queues that a program in plain SYCL has used. They are never destroyed, since its end is looked at too.
template <class Queue>
struct UsedQueue {
  Queue kept;
  UsedQueue *earlier;
  static UsedQueue *&latest() {
    static UsedQueue *head;
    return head;
  }
  static void add(const Queue &given) {
    for (UsedQueue *each = latest(); each; each = each->earlier)
      if (each->kept == given) return;
    UsedQueue *const added = new UsedQueue{given, nullptr};
    added->earlier = __atomic_exchange_n(&latest(), added, __ATOMIC_ACQ_REL);
  }
};
template <class Queue>
void note_queue(const Queue &given) {
  UsedQueue<Queue>::add(given);
}
template <class Queue>
void note_queue(Queue *given) {
  note_queue(*given);
}
template <class Queue>
Queue &&as_queue(Queue &&given) {
  return note_queue(given), static_cast<Queue &&>(given);
}

}  // namespace xlate_trace
#endif

#endif  // XLATE_TRACE_CALLS_H
