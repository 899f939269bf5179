// What lowered source calls. See xlate.emulator for the lowering itself.
#ifndef XLATE_EMU_LOWERING_H
#define XLATE_EMU_LOWERING_H

#include "stretches.h"
#include "vectors.h"

namespace xlate {
namespace emu {

inline void configure(dim3 grid, dim3 block, size_t shared_bytes = 0, Stream *stream = nullptr) {
  push_configuration({{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream});
}

// Each thread gets its own copy of the arguments' bytes, which, as on a GPU, is neither constructed nor destroyed.
// The indices are passed as well, so that a body which takes them has them in registers. One that is `Alone` calls
// nothing that could ask for its index or wait.
template <class Body, bool Alone>
void run_threads(const void *arguments) {
  alignas(Body) char given[sizeof(Body)];
  __builtin_memcpy(given, arguments, sizeof(Body));
  const auto block = blockIdx;
  const auto size = blockDim, grid = gridDim;
  const Index end = loop_end;
  for (auto thread = threadIdx; thread.z < end.z; thread.y = 0, threadIdx.z = ++thread.z)
    for (threadIdx.y = thread.y; thread.y < end.y; thread.x = 0, threadIdx.y = ++thread.y)
      for (; thread.x < end.x; ++thread.x) {
        alignas(Body) char copy[sizeof(Body)];
        __builtin_memcpy(copy, given, sizeof(Body));
        if (!Alone) threadIdx.x = thread.x;
        if (checking) check::enter_thread(thread.x, thread.y, thread.z);
        (*reinterpret_cast<Body *>(copy))(thread, block, size, grid);
        if (!Alone && __builtin_expect(!plain_loop, false)) return;
      }
}

// For a body that runs all of the block's threads itself.
template <class Body>
void run_whole_block(const void *arguments) {
  alignas(Body) char copy[sizeof(Body)];
  __builtin_memcpy(copy, arguments, sizeof(Body));
  (*reinterpret_cast<Body *>(copy))(threadIdx, blockIdx, blockDim, gridDim);
}

// `capture` returns the kernel's body as a lambda that holds the arguments.
template <class Capture>
void launch_body(const char *name, Capture capture, void (*run)(const void *)) {
  using Body = decltype(capture());
  alignas(Body) char storage[sizeof(Body)];
  const Body *body = new (storage) Body(capture());
  launch(Kernel{name, run, body, sizeof(Body), warpSize, XL_OR(227, 64) << 10});
}

template <bool Alone, class Capture>
void launch(const char *name, Capture capture) {
  launch_body(name, capture, run_threads<decltype(capture()), Alone>);
}

// Stretches also end where a loop or a branch does, which may hide a missing barrier. The adverse schedule must not.
template <bool Alone, class ForThread, class ForBlock>
void launch(const char *name, ForThread for_thread, ForBlock for_block) {
  if (is_adverse()) return launch<Alone>(name, for_thread);
  launch_body(name, for_block, run_whole_block<decltype(for_block())>);
}

template <class... Parameters, size_t... Places>
void call_with(void (*kernel)(Parameters...), [[maybe_unused]] void **arguments, std::index_sequence<Places...>) {
  kernel(*static_cast<typename std::remove_reference<Parameters>::type *>(arguments[Places])...);
}

template <class... Parameters>
bool register_kernel(void (*kernel)(Parameters...)) {
  register_kernel(
      reinterpret_cast<const void *>(kernel),
      [](const void *function, void **arguments) {
        call_with(reinterpret_cast<void (*)(Parameters...)>(const_cast<void *>(function)), arguments,
                  std::index_sequence_for<Parameters...>());
      },
      [](const void *, size_t index) {
        const size_t sizes[] = {sizeof(Parameters)..., 0}, alignments[] = {alignof(Parameters)..., 1};
        size_t offset = 0;
        for (size_t i = 0; i < index; ++i) offset = (offset + sizes[i] + alignments[i + 1] - 1) & -alignments[i + 1];
        return Argument{offset, sizes[index]};
      });
  return true;
}

template <class Function, Function *Kernel>
inline const bool registered = register_kernel(Kernel);

struct DynamicShared {
  template <class T>
  operator T &() const {
    return *static_cast<T *>(dynamic_shared_memory());
  }
};

// For `xlate check`, each shared variable is a reference to memory with room around it.
struct CheckedShared {
  const char *name;
  template <class T>
  operator T &() const {
    return *static_cast<T *>(check::shared_memory(sizeof(T), name));
  }
};

// The compiler does not instrument a call that stores its result straight into memory.
template <class T>
__attribute__((always_inline)) constexpr T &&through_temporary(T &&value) {
  return static_cast<T &&>(value);
}

// Old code counts on a warp's lanes keeping step from one access of volatile memory to the next.
inline void step() {
  if (on_device) warp_operation(WarpOp::step, 0);
}
template <class T>
T in_step(T value) {
  return step(), value;
}

[[noreturn]] inline void assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  if (!on_device) fatal("%s:%u: %s: Assertion `%s' failed.", file, line, function, condition);
  fprintf(stderr, "%s:%u: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line, blockIdx.x,
          blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z, condition);
  kill_thread(XL_OR(assertion_failed, launch_failure));
}

}  // namespace emu
}  // namespace xlate

#endif  // XLATE_EMU_LOWERING_H
