// The driver's launches from before CUDA 4, which set a kernel's block and arguments call by call. The includer
// defines:
//
//   XLATE_OLD_LAUNCH(Name)          the name of a call that is defined here
//   XLATE_MODULE_LAUNCH             the call that launches a module's kernel
//   XLATE_LAUNCH_PARAMETER(NAME)    the marks in that call's `extra` list
#ifndef XLATE_COMMON_OLD_LAUNCHES_H
#define XLATE_COMMON_OLD_LAUNCHES_H

namespace xlate {
namespace old_launches {

template <class Result, class Function, class Stream>
struct signature {
  typedef Result result;
  typedef Function function;
  typedef Stream stream;
};
template <class Result, class Function, class Stream, class N>
signature<Result, Function, Stream> signature_of(Result (*)(Function, N, N, N, N, N, N, N, Stream, void **, void **));
typedef decltype(signature_of(XLATE_MODULE_LAUNCH)) types;
typedef types::result result;

struct setting {
  const void *function;
  setting *next;
  unsigned block[3], shared_bytes;
  size_t argument_bytes;
  alignas(16) char arguments[4096];
};

inline setting &of(const void *function) {
  static setting *latest;
  for (setting *each = latest; each; each = each->next)
    if (each->function == function) return *each;
  return *(latest = new setting{function, latest, {1, 1, 1}, 0, 0, {}});
}

}  // namespace old_launches
}  // namespace xlate

#define XLATE_OLD_CALL(name) inline xlate::old_launches::result XLATE_OLD_LAUNCH(name)

XLATE_OLD_CALL(FuncSetBlockShape)(const void *function, int x, int y, int z) {
  unsigned *const block = xlate::old_launches::of(function).block;
  return block[0] = x, block[1] = y, block[2] = z, xlate::old_launches::result();
}
XLATE_OLD_CALL(FuncSetSharedSize)(const void *function, unsigned bytes) {
  return xlate::old_launches::of(function).shared_bytes = bytes, xlate::old_launches::result();
}
XLATE_OLD_CALL(ParamSetSize)(const void *function, unsigned bytes) {
  return xlate::old_launches::of(function).argument_bytes = bytes, xlate::old_launches::result();
}
XLATE_OLD_CALL(ParamSetv)(const void *function, int offset, const void *value, unsigned bytes) {
  xlate::old_launches::setting &kept = xlate::old_launches::of(function);
  const bool fits = offset >= 0 && size_t(offset) + bytes <= sizeof kept.arguments;
  if (fits) __builtin_memcpy(kept.arguments + offset, value, bytes);
  return xlate::old_launches::result(!fits);
}
XLATE_OLD_CALL(ParamSeti)(const void *function, int offset, unsigned value) {
  return XLATE_OLD_LAUNCH(ParamSetv)(function, offset, &value, sizeof value);
}
XLATE_OLD_CALL(ParamSetf)(const void *function, int offset, float value) {
  return XLATE_OLD_LAUNCH(ParamSetv)(function, offset, &value, sizeof value);
}

XLATE_OLD_CALL(LaunchGridAsync)(xlate::old_launches::types::function function, int width, int height,
                                xlate::old_launches::types::stream stream) {
  xlate::old_launches::setting &kept = xlate::old_launches::of(function);
  void *extra[] = {XLATE_LAUNCH_PARAMETER(BUFFER_POINTER), kept.arguments, XLATE_LAUNCH_PARAMETER(BUFFER_SIZE),
                   &kept.argument_bytes, XLATE_LAUNCH_PARAMETER(END)};
  return XLATE_MODULE_LAUNCH(function, width, height, 1, kept.block[0], kept.block[1], kept.block[2], kept.shared_bytes,
                             stream, nullptr, extra);
}
XLATE_OLD_CALL(LaunchGrid)(xlate::old_launches::types::function function, int width, int height) {
  return XLATE_OLD_LAUNCH(LaunchGridAsync)(function, width, height, nullptr);
}
XLATE_OLD_CALL(Launch)(xlate::old_launches::types::function function) {
  return XLATE_OLD_LAUNCH(LaunchGrid)(function, 1, 1);
}

#endif  // XLATE_COMMON_OLD_LAUNCHES_H
