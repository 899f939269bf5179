// What the modules of the emulator and those of hip-amd-cpu have in common.
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#include "modules.h"

namespace xlate::emu {

const void *read_module(const char *path) {
  std::ifstream file(path, std::ios::binary);
  return file ? (new std::string(std::istreambuf_iterator<char>(file), {}))->c_str() : nullptr;
}

// The file stays open, since the loader takes two objects with one path for the same.
void *open_shared_object(const char *code, size_t bytes) {
  const int file = memfd_create("device code", MFD_CLOEXEC);
  if (file < 0 || write(file, code, bytes) != ssize_t(bytes))
    fatal("cannot load device code: %s", std::strerror(errno));
  void *const handle = dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle) fatal("cannot load device code: %s", dlerror());
  return handle;
}

size_t size_of_symbol(const void *address) {
  Dl_info place;
  ElfW(Sym) *symbol = nullptr;
  return dladdr1(address, &place, reinterpret_cast<void **>(&symbol), RTLD_DL_SYMENT) && symbol ? symbol->st_size : 0;
}

int launch_packed(const void *function, const Configuration &configuration, void **arguments, void **extra) {
  if (!function) return report(invalid_handle);
  // The list has pairs of a mark and a value. 1 marks the buffer and 2 its size.
  char *buffer = nullptr;
  for (; extra && (*extra == (void *)1 || *extra == (void *)2); extra += 2)
    if (*extra == (void *)1) buffer = static_cast<char *>(extra[1]);
  std::vector<void *> unpacked;
  for (Argument each; !arguments && (each = argument_of(function, unpacked.size())).bytes;) {
    if (!buffer) return report(invalid_value);
    unpacked.push_back(buffer + each.offset);
  }
  return launch_by_address(function, configuration, arguments ? arguments : unpacked.data());
}

}  // namespace xlate::emu
