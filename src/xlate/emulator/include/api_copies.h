// Copies and fills: linear, pitched, and of symbols.
#ifndef XLATE_EMU_API_COPIES_H
#define XLATE_EMU_API_COPIES_H

#include "api_memory.h"

#include "../../support/common/images.h"

typedef struct XL_(Array) * XL_(Array_t);
typedef const XL_(Array) * XL_(Array_const_t);

enum XL_(MemcpyKind) : int {
  XL_(MemcpyHostToHost),
  XL_(MemcpyHostToDevice),
  XL_(MemcpyDeviceToHost),
  XL_(MemcpyDeviceToDevice),
  XL_(MemcpyDefault)
};
struct XL_(Memcpy3DParms) {
  XL_(Array_t) srcArray;
  XL_(Pos) srcPos;
  XL_(PitchedPtr) srcPtr;
  XL_(Array_t) dstArray;
  XL_(Pos) dstPos;
  XL_(PitchedPtr) dstPtr;
  XL_(Extent) extent;
  XL_(MemcpyKind) kind;
};

namespace xlate {
namespace emu {

// A box within pitched memory.
struct Box {
  char *origin;
  size_t pitch, slice;

  Box(XL_(PitchedPtr) memory, XL_(Pos) at) : pitch(memory.pitch), slice(memory.pitch * memory.ysize) {
    origin = static_cast<char *>(memory.ptr) + at.x + at.y * pitch + at.z * slice;
  }
  char *row(size_t y, size_t z) const { return origin + y * pitch + z * slice; }
  int check(XL_(Extent) size, bool is_target) const {
    if (size.width == 0 || size.height == 0 || size.depth == 0) return success;
    if (size.width > pitch) return invalid_pitch;
    const size_t bytes = row(size.height - 1, size.depth - 1) + size.width - origin;
    return origin && fits(origin, bytes, is_target) ? success : invalid_value;
  }
};

inline XL_(Error_t) then_wait(XL_(Error_t) status, Stream *stream = nullptr) {
  return status ? status : XL_STATUS(synchronize(stream));
}

// A symbol is given as itself, or as its address.
struct Symbol {
  template <class T>
  Symbol(const T &symbol) : address((char *)&symbol), bytes(size_of<T>(0)) {}
  Symbol(const void *&&symbol) : address((char *)symbol), bytes(SIZE_MAX) {}
  Symbol(const void *&symbol) : address((char *)symbol), bytes(SIZE_MAX) {}
  template <class T>
  Symbol(T *&&symbol) : address((char *)symbol), bytes(SIZE_MAX) {}

  template <class T>
  static constexpr auto size_of(int) -> decltype(sizeof(T)) {
    return sizeof(T);
  }
  template <class T>
  static constexpr size_t size_of(long) {
    return SIZE_MAX;
  }
  bool holds(size_t offset, size_t count, bool is_target) const {
    return fits_symbol(address, bytes, offset, count, is_target);
  }

  char *address;
  size_t bytes;
};

}  // namespace emu
}  // namespace xlate

XL_CALL(Memcpy3DAsync)(const XL_(Memcpy3DParms) * given, XL_(Stream_t) stream = nullptr) {
  XL_(Memcpy3DParms) copy = *given;
  if (!xlate::images::unfold_arrays(copy)) return XL_INVALID;
  const xlate::emu::Box to(copy.dstPtr, copy.dstPos), from(copy.srcPtr, copy.srcPos);
  const XL_(Extent) size = copy.extent;
  if (unsigned(copy.kind) > XL_(MemcpyDefault)) return XL_STATUS(xlate::emu::invalid_direction);
  if (int status = to.check(size, true)) return XL_STATUS(status);
  if (int status = from.check(size, false)) return XL_STATUS(status);
  const XL_(Error_t) status = xlate::emu::enqueue(stream, xlate::graphs::copy, [=] {
    for (size_t z = 0; z < size.depth; ++z)
      for (size_t y = 0; y < size.height; ++y) xlate::emu::copy_bytes(to.row(y, z), from.row(y, z), size.width);
  });
  const bool is_awaited = xlate::emu::copy_is_awaited(to.origin, from.origin) && !xlate::emu::capturing(stream);
  return is_awaited ? xlate::emu::then_wait(status, stream) : status;
}
XL_CALL(Memcpy2DAsync)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                       XL_(MemcpyKind) kind, XL_(Stream_t) stream = nullptr) {
  const XL_(Memcpy3DParms) copy = {nullptr,
                                   {},
                                   {const_cast<void *>(from), from_pitch, width, height},
                                   nullptr,
                                   {},
                                   {to, to_pitch, width, height},
                                   {width, height, 1},
                                   kind};
  return XL_(Memcpy3DAsync)(&copy, stream);
}
XL_CALL(MemcpyAsync)(void *to, const void *from, size_t bytes, XL_(MemcpyKind) kind, XL_(Stream_t) stream = nullptr) {
  return XL_(Memcpy2DAsync)(to, bytes, from, bytes, bytes, 1, kind, stream);
}
XL_CALL(Memcpy3D)(const XL_(Memcpy3DParms) * copy) { return xlate::emu::then_wait(XL_(Memcpy3DAsync)(copy)); }
XL_CALL(Memcpy2D)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                  XL_(MemcpyKind) kind) {
  return xlate::emu::then_wait(XL_(Memcpy2DAsync)(to, to_pitch, from, from_pitch, width, height, kind));
}
XL_CALL(Memcpy)(void *to, const void *from, size_t bytes, XL_(MemcpyKind) kind) {
  return xlate::emu::then_wait(XL_(MemcpyAsync)(to, from, bytes, kind));
}
XL_CALL(MemcpyPeer)(void *to, int, const void *from, int, size_t bytes) {
  return XL_(Memcpy)(to, from, bytes, XL_(MemcpyDefault));
}

XL_CALL(Memset3DAsync)(XL_(PitchedPtr) memory, int value, XL_(Extent) size, XL_(Stream_t) stream = nullptr) {
  const xlate::emu::Box box(memory, {});
  if (box.check(size, true)) return XL_INVALID;
  return xlate::emu::enqueue(stream, xlate::graphs::fill, [=] {
    for (size_t z = 0; z < size.depth; ++z)
      for (size_t y = 0; y < size.height; ++y) xlate::emu::fill_elements(box.row(y, z), value, 1, size.width);
  });
}
XL_CALL(Memset2DAsync)(void *memory, size_t pitch, int value, size_t width, size_t height,
                       XL_(Stream_t) stream = nullptr) {
  return XL_(Memset3DAsync)({memory, pitch, width, height}, value, {width, height, 1}, stream);
}
XL_CALL(MemsetAsync)(void *memory, int value, size_t bytes, XL_(Stream_t) stream = nullptr) {
  return XL_(Memset2DAsync)(memory, bytes, value, bytes, 1, stream);
}
XL_CALL(Memset3D)(XL_(PitchedPtr) memory, int value, XL_(Extent) size) {
  const XL_(Error_t) status = XL_(Memset3DAsync)(memory, value, size);
  return xlate::emu::fill_is_awaited(memory.ptr) ? xlate::emu::then_wait(status) : status;
}
XL_CALL(Memset2D)(void *memory, size_t pitch, int value, size_t width, size_t height) {
  return XL_(Memset3D)({memory, pitch, width, height}, value, {width, height, 1});
}
XL_CALL(Memset)(void *memory, int value, size_t bytes) { return XL_(Memset2D)(memory, bytes, value, bytes, 1); }

XL_CALL(MemcpyToSymbolAsync)(xlate::emu::Symbol symbol, const void *from, size_t bytes, size_t offset = 0,
                             XL_(MemcpyKind) kind = XL_(MemcpyHostToDevice), XL_(Stream_t) stream = nullptr) {
  return symbol.holds(offset, bytes, true) ? XL_(MemcpyAsync)(symbol.address + offset, from, bytes, kind, stream)
                                           : XL_INVALID;
}
XL_CALL(MemcpyFromSymbolAsync)(void *to, xlate::emu::Symbol symbol, size_t bytes, size_t offset = 0,
                               XL_(MemcpyKind) kind = XL_(MemcpyDeviceToHost), XL_(Stream_t) stream = nullptr) {
  return symbol.holds(offset, bytes, false) ? XL_(MemcpyAsync)(to, symbol.address + offset, bytes, kind, stream)
                                            : XL_INVALID;
}
XL_CALL(MemcpyToSymbol)(xlate::emu::Symbol symbol, const void *from, size_t bytes, size_t offset = 0,
                        XL_(MemcpyKind) kind = XL_(MemcpyHostToDevice)) {
  return xlate::emu::then_wait(XL_(MemcpyToSymbolAsync)(symbol, from, bytes, offset, kind));
}
XL_CALL(MemcpyFromSymbol)(void *to, xlate::emu::Symbol symbol, size_t bytes, size_t offset = 0,
                          XL_(MemcpyKind) kind = XL_(MemcpyDeviceToHost)) {
  return xlate::emu::then_wait(XL_(MemcpyFromSymbolAsync)(to, symbol, bytes, offset, kind));
}
XL_CALL(GetSymbolAddress)(void **address, xlate::emu::Symbol symbol) { return *address = symbol.address, XL_DONE; }
XL_CALL(GetSymbolSize)(size_t *bytes, xlate::emu::Symbol symbol) {
  return *bytes = symbol.bytes, *bytes == SIZE_MAX ? XL_INVALID : XL_DONE;
}

#endif  // XLATE_EMU_API_COPIES_H
