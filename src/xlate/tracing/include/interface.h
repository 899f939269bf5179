// What an instrumented program and the tracing library say to each other.
//
// The headers of this directory come before a program's own first line. So they include nothing else, lest they hide
// a missing include, and they avoid short names, which a -D may have taken.
#ifndef XLATE_TRACE_INTERFACE_H
#define XLATE_TRACE_INTERFACE_H

namespace xlate_trace {

typedef decltype(sizeof 0) ByteCount;

struct Site {
  const char *label, *source_file;
  int source_line;
};

struct Type;
struct MemberList {
  void (*add_member)(MemberList &, const char *label, ByteCount byte_offset, const Type &);
};

struct Type {
  // i, u, f: a number. p: a pointer. a: an array. s: a class. o: nothing is known.
  char category;
  ByteCount byte_count;
  const char *spelling;
  // Of an array, or the value_type of a class.
  const Type *element_type;
  void (*list_members)(MemberList &);
};

// The program's own GPU runtime. A timer brackets one launch, and is gone once it has been read.
// Plain SYCL has no timers: its launches are not told apart from other commands.
struct Backend {
  bool (*wait_for_device)();
  bool (*is_allocated)(const void *);
  bool (*read_memory)(void *, const void *, ByteCount);
  void (*fill_memory)(void *, int, ByteCount);
  void *(*start_timer)(void *);
  void (*stop_timer)(void *, void *);
  double (*read_timer)(void *);
};

enum Operation {
  op_device,
  op_pinned,
  op_managed,
  op_register,
  op_array,
  op_copy,
  op_read_variable,
  op_fill,
  op_reset,
  op_begin_capture,
  op_end_capture
};

struct Place {
  const void *address;
  const Type *pointee;
  ByteCount row_pitch, slice_pitch;
};

// An array that kernels can write through a surface. Any other has no texel bytes.
struct ArrayShape {
  const Type *channel_type;
  ByteCount texel_bytes, column_count, row_count, slice_count;
};

// The arguments of a call of the runtime.
struct Call {
  Operation operation;
  Site call_site;
  Place copy_to, copy_from;
  ByteCount row_bytes, row_count, slice_count, byte_offset;
  int direction;
  // Where an allocation leaves its results.
  void *const *address_slot;
  const ByteCount *pitch_slot;
  // What was allocated beyond the size that the program asked for.
  ByteCount guard_bytes;
  ArrayShape (*shape_of_array)(void *);
  bool (*move_array)(void *, const ArrayShape &, void *, bool);
};

struct Launch {
  Site call_site;
  unsigned extents[6];
  void *on_stream;
  // A library's call has no stream that could be timed.
  bool in_library;
  void *running_timer;
};

struct Elements {
  const void *address;
  ByteCount byte_count;
};

struct Hooks {
  void (*before_release)(const Backend &, const void *);
  void (*before_reset)(const Backend &);
  void (*after_call)(const Backend &, const Call &);
  void (*before_launch)(const Backend &, Launch &);
  void (*after_launch)(const Backend &, Launch &);
  void (*add_variable)(const Site &, const Type &, bool (*)(void *));
  ByteCount (*guard_bytes)();
  // A pointer that the open launch is given.
  void (*add_argument)(const Place &);
  void (*add_workspace)(const void *);
  // A vector on the device. The function finds its elements, given the address of its watcher.
  void (*add_vector)(const Backend &, const Site &, const Type &, const void *, Elements (*)(const void *));
  void (*remove_vector)(const void *);
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_INTERFACE_H
