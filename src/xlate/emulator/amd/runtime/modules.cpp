// The calls that clang's host code makes: it registers its device code, kernels and variables, and launches.
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "../../include/runtime/description.h"
#include "../../include/runtime/modules.h"
#include "dispatch.h"

namespace xlate::emu::amd {

__thread const Dispatch *dispatch;

namespace {

constexpr size_t shared_memory_bytes = 64 << 10;
constexpr char record_prefix[] = "xlate.kernel.";
constexpr char bundle_mark[] = "__CLANG_OFFLOAD_BUNDLE__";

// The device code of one file, or of a whole program under -fgpu-rdc. It is a shared object for the CPU.
class Module {
 public:
  // A bundle of clang's has a mark, a count, and for each entry its offset, its size and its name.
  explicit Module(const char *bundle) {
    const char *place = bundle + std::strlen(bundle_mark);
    const auto number = [&] {
      uint64_t value;
      return std::memcpy(&value, place, 8), place += 8, value;
    };
    for (uint64_t left = number(); left > 0; --left) {
      const uint64_t offset = number(), size = number(), length = number();
      const std::string name(place, length);
      place += length;
      if (const size_t at = name.find("gfx"); at != name.npos)
        code_ = {bundle + offset, size}, architecture = name.substr(at);
    }
  }

  void *find(const std::string &name) {
    std::call_once(loaded_, [this] { handle_ = open_shared_object(code_.data(), code_.size()); });
    return symbol_in(handle_, name.c_str());
  }

  std::string architecture;

 private:
  std::string_view code_;
  std::once_flag loaded_;
  void *handle_ = nullptr;
};

// A kernel or a variable, which host code knows by the address of a stand-in.
struct Symbol {
  Module *module;
  std::string name;
  size_t bytes;
  void *address = nullptr;
};

struct Registry {
  std::mutex mutex;
  std::map<const void *, Symbol> kernels, variables;
  std::string architecture = "gfx90a";
};

Registry &registry() {
  static Registry *instance = new Registry;
  return *instance;
}

const Symbol *look_up(std::map<const void *, Symbol> &symbols, const void *stand_in) {
  std::lock_guard<std::mutex> lock(registry().mutex);
  const auto found = symbols.find(stand_in);
  if (found == symbols.end()) return nullptr;
  Symbol &symbol = found->second;
  if (!symbol.address) symbol.address = symbol.module->find(symbol.name);
  return symbol.address ? &symbol : nullptr;
}

const KernelRecord *kernel_of(const void *function) {
  const Symbol *symbol = look_up(registry().kernels, function);
  return symbol ? static_cast<const KernelRecord *>(symbol->address) : nullptr;
}

void run_threads(const void *closure) {
  const Dispatch *const given = dispatch = static_cast<const Dispatch *>(closure);
  const auto entry = given->kernel->entry;
  const Index end = loop_end;
  if (GridMeeting *meeting = given->hidden.meeting) meeting->blocks = grid_size.x * grid_size.y * grid_size.z;
  for (Index &thread = thread_index; thread.z < end.z; thread.y = 0, ++thread.z)
    for (; thread.y < end.y; thread.x = 0, ++thread.y)
      for (; thread.x < end.x; ++thread.x) {
        entry(given + 1);
        if (!plain_loop) return;
      }
}

__thread bool is_cooperative;

Dispatch describe(const KernelRecord &kernel, const Configuration &c) {
  static GridMeeting meeting;  // one grid runs at a time
  Dispatch made = {&kernel, {}, {}};
  const unsigned blocks[] = {c.grid.x, c.grid.y, c.grid.z}, size[] = {c.block.x, c.block.y, c.block.z};
  for (int axis = 0; axis < 3; ++axis) {
    made.hidden.blocks[axis] = blocks[axis], made.packet.threads[axis] = blocks[axis] * size[axis];
    made.hidden.block_size[axis] = made.packet.block_size[axis] = size[axis];
  }
  made.hidden.dimensions = made.packet.dimensions = 3;
  made.hidden.meeting = is_cooperative ? &meeting : nullptr;
  made.hidden.dynamic_shared_bytes = c.shared_bytes;
  made.packet.private_bytes = kernel.private_bytes, made.packet.shared_bytes = kernel.shared_bytes + c.shared_bytes;
  return made;
}

void call(const void *function, void **arguments) {
  const KernelRecord *kernel = kernel_of(function);
  if (!kernel) fatal("a kernel that is launched has no device code");
  const Dispatch head = describe(*kernel, pending_configuration());
  std::vector<char> closure(sizeof head + kernel->argument_bytes);
  std::memcpy(closure.data(), &head, sizeof head);
  for (unsigned i = 0; i < kernel->argument_count; ++i)
    std::memcpy(&closure[sizeof head + kernel->arguments[i].offset], arguments[i], kernel->arguments[i].size);
  launch({kernel->name, run_threads, closure.data(), closure.size(), kernel->lanes,
          shared_memory_bytes - kernel->shared_bytes, kernel->thread_limit, true});
}

Argument describe_argument(const void *function, size_t index) {
  const KernelRecord *kernel = kernel_of(function);
  if (!kernel || index >= kernel->argument_count) return {};
  return {kernel->arguments[index].offset, kernel->arguments[index].size};
}

struct Pending {
  dim3 grid, block;
  size_t shared_bytes;
  hipStream_t stream;
};
// A launch's arguments may themselves launch. Static destructors may launch too, so this is never destroyed.
std::vector<Pending> &pending() {
  static __thread std::vector<Pending> *instance;
  return *(instance ? instance : instance = new std::vector<Pending>);
}

hipError_t status(int number) { return hipError_t(report(number)); }

template <class Copy>
hipError_t copy_symbol(const void *stand_in, size_t offset, size_t bytes, Copy copy) {
  const Symbol *symbol = look_up(registry().variables, stand_in);
  if (!symbol) return status(hipErrorInvalidSymbol);
  if (offset > symbol->bytes || bytes > symbol->bytes - offset) return status(invalid_value);
  return copy(static_cast<char *>(symbol->address) + offset);
}

}  // namespace

const char *architecture() { return registry().architecture.c_str(); }

extern "C" {

Module *__hipRegisterFatBinary(const void *wrapper) {
  // The wrapper has a mark and a version, of 4 bytes each, and then the bundle's address.
  Module *module = new Module(static_cast<const char *const *>(wrapper)[1]);
  if (!module->architecture.empty()) registry().architecture = module->architecture;
  return module;
}
void __hipUnregisterFatBinary(Module *) {}

void __hipRegisterFunction(Module *module, const void *function, const char *, const char *name) {
  std::lock_guard<std::mutex> lock(registry().mutex);
  registry().kernels.insert({function, {module, std::string(record_prefix) + name, 0}});
  register_kernel(function, call, describe_argument);
}

void __hipRegisterVar(Module *module, const void *variable, const char *, const char *name, int, size_t bytes) {
  std::lock_guard<std::mutex> lock(registry().mutex);
  registry().variables.insert({variable, {module, name, bytes}});
}

// Both sides reach a managed variable through a pointer.
void __hipRegisterManagedVar(Module *module, void **pointer, const void *value, const char *name, size_t bytes) {
  if (!*pointer) {
    if (allocate(pointer, bytes, Memory::managed)) fatal("no memory for the managed variable %s", name);
    std::memcpy(*pointer, value, bytes);
  }
  if (void *on_device = module->find(name)) *static_cast<void **>(on_device) = *pointer;
  std::lock_guard<std::mutex> lock(registry().mutex);
  registry().variables.insert({*pointer, {module, name, bytes, *pointer}});
}

void __hipRegisterTexture() { lacks("HIP's texture references"); }
void __hipRegisterSurface() { lacks("HIP's surface references"); }

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, hipStream_t stream) {
  return pending().push_back({grid, block, shared_bytes, stream}), hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, hipStream_t *stream) {
  if (pending().empty()) fatal("a kernel was called without a launch configuration");
  const Pending last = pending().back();
  *grid = last.grid, *block = last.block, *shared_bytes = last.shared_bytes, *stream = last.stream;
  return pending().pop_back(), hipSuccess;
}

hipError_t hipLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                           hipStream_t stream) {
  if (!kernel_of(function)) return status(invalid_function);
  // AMD's GPUs count the threads along an axis in 32 bits.
  if (uint64_t(grid.x) * block.x > UINT32_MAX) return status(invalid_configuration);
  const Configuration configuration = {
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, reinterpret_cast<Stream *>(stream)};
  return hipError_t(launch_by_address(function, configuration, arguments));
}

hipError_t hipLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                      unsigned shared_bytes, hipStream_t stream) {
  is_cooperative = true;
  const hipError_t result = hipLaunchKernel(function, grid, block, arguments, shared_bytes, stream);
  return is_cooperative = false, result;
}

#if HIP_VERSION_MAJOR >= 7
hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *c, const void *function, void **arguments) {
  for (unsigned i = 0; i < c->numAttrs; ++i)
    is_cooperative |= c->attrs[i].id == hipLaunchAttributeCooperative && c->attrs[i].val.cooperative;
  const hipError_t result =
      hipLaunchKernel(function, c->gridDim, c->blockDim, arguments, c->dynamicSmemBytes, c->stream);
  return is_cooperative = false, result;
}
#endif

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *function) {
  const KernelRecord *kernel = kernel_of(function);
  if (!kernel) return status(invalid_function);
  *attributes = {};
  attributes->sharedSizeBytes = kernel->shared_bytes, attributes->localSizeBytes = kernel->private_bytes;
  attributes->maxThreadsPerBlock = kernel->thread_limit, attributes->numRegs = kernel->registers;
  attributes->maxDynamicSharedSizeBytes = shared_memory_bytes - kernel->shared_bytes;
  attributes->binaryVersion = attributes->ptxVersion = 90;
  return status(success);
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *grid, int *block, const void *function, size_t, int limit) {
  const KernelRecord *kernel = kernel_of(function);
  if (!kernel) return status(invalid_function);
  *grid = resident_blocks * multiprocessors;
  *block = limit > 0 && unsigned(limit) < kernel->thread_limit ? limit : kernel->thread_limit;
  return status(success);
}

hipError_t hipGetSymbolAddress(void **address, const void *symbol) {
  return copy_symbol(symbol, 0, 0, [=](char *start) { return *address = start, status(success); });
}
hipError_t hipGetSymbolSize(size_t *bytes, const void *variable) {
  const Symbol *symbol = look_up(registry().variables, variable);
  return symbol ? (*bytes = symbol->bytes, status(success)) : status(hipErrorInvalidSymbol);
}
hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind) {
  return copy_symbol(symbol, offset, bytes, [=](char *to) { return hipMemcpy(to, from, bytes, kind); });
}
hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind) {
  return copy_symbol(symbol, offset, bytes, [=](char *from) { return hipMemcpy(to, from, bytes, kind); });
}
hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind,
                                  hipStream_t stream) {
  return copy_symbol(symbol, offset, bytes, [=](char *to) { return hipMemcpyAsync(to, from, bytes, kind, stream); });
}
hipError_t hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind,
                                    hipStream_t stream) {
  return copy_symbol(symbol, offset, bytes, [=](char *from) { return hipMemcpyAsync(to, from, bytes, kind, stream); });
}

}  // extern "C"
}  // namespace xlate::emu::amd

namespace xlate::emu {

// It is loaded at once, since the program may free the image.
Module *load_module(const void *image) {
  if (!image || std::strncmp(static_cast<const char *>(image), amd::bundle_mark, sizeof amd::bundle_mark - 1) != 0)
    return nullptr;
  amd::Module *const module = new amd::Module(static_cast<const char *>(image));
  return module->find(""), reinterpret_cast<Module *>(module);
}

void *find_variable(Module *module, const char *name) { return reinterpret_cast<amd::Module *>(module)->find(name); }

void *find_kernel(Module *module, const char *name) {
  // A name from `lowered_name` leads to the kernel's record.
  Dl_info place;
  const void *const record = find_variable(module, name);
  std::string *const handle = new std::string(
      record && dladdr(record, &place) && place.dli_sname ? place.dli_sname + sizeof amd::record_prefix - 1 : name);
  amd::__hipRegisterFunction(reinterpret_cast<amd::Module *>(module), handle, name, handle->c_str());
  return amd::kernel_of(handle) ? handle : nullptr;
}

}  // namespace xlate::emu
