// What AMD's retargeted device code and the run-time library know of each other.
#ifndef XLATE_EMU_AMD_RUNTIME_DISPATCH_H
#define XLATE_EMU_AMD_RUNTIME_DISPATCH_H

#include "../../include/runtime/core.h"

namespace xlate::emu::amd {

// A module has one for each kernel, as the symbol `xlate.kernel.NAME`. entries.py writes it.
struct KernelRecord {
  void (*entry)(const void *arguments);
  const char *name;
  uint32_t lanes, thread_limit, shared_bytes, private_bytes, registers, argument_bytes, argument_count;
  struct {
    uint32_t offset, size;
  } arguments[];
};

// Where the blocks of a cooperative launch meet. The layout is that of AMD's device library.
struct GridMeeting {
  uint64_t of_several_devices[4];
  uint32_t arrivals, unused, blocks;
};

// The arguments that follow a kernel's own, in code objects from version 5 on.
struct HiddenArguments {
  uint32_t blocks[3];
  uint16_t block_size[3], remainder[3];
  uint64_t unused[5];
  uint16_t dimensions;
  void *printf_buffer, *hostcall_buffer;
  GridMeeting *meeting;
  void *heap, *queue, *completion;
  uint32_t dynamic_shared_bytes;
  char rest[132];
};
static_assert(offsetof(HiddenArguments, meeting) == 88 && sizeof(HiddenArguments) == 256);

// HSA's packet for a launch.
struct Packet {
  uint16_t header, dimensions, block_size[3], unused;
  uint32_t threads[3], private_bytes, shared_bytes;
  uint64_t rest[4];
};

// A launch. The kernel's own arguments follow it.
struct Dispatch {
  const KernelRecord *kernel;
  HiddenArguments hidden;
  Packet packet;
};
extern __thread const Dispatch *dispatch;

// Ends the program. `xlate verify` knows these words.
[[noreturn]] inline void lacks(const char *what) { fatal("hip-amd-cpu lacks %s", what); }

// A message of printf's is its format and then its arguments. The last part prints it, and gives its length.
struct Message;
Message *begin_message(bool is_error);
uint64_t append_numbers(Message *message, unsigned count, const uint64_t *numbers, bool is_last);
uint64_t append_text(Message *message, const char *text, bool is_last);

void *allocate_on_heap(size_t bytes);
void free_on_heap(void *memory);
void wait_for_grid();

// The architecture that the program's device code was compiled for.
const char *architecture();

}  // namespace xlate::emu::amd

#endif  // XLATE_EMU_AMD_RUNTIME_DISPATCH_H
