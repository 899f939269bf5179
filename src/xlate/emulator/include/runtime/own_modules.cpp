// The emulator's modules. Each has a copy of this library, with which it runs a grid when the program's copy says so.
#include <dlfcn.h>

#include <cstring>
#include <string>
#include <vector>

#include "internal.h"
#include "modules.h"

namespace xlate::emu {

// What a module offers to the program that loads it.
struct Entries {
  Argument (*argument)(const void *function, size_t index);
  int (*run)(const void *function, const Configuration &configuration, void **arguments);
};

namespace {

// xlate.emulator.modules writes it, and then the shared object's bytes in hexadecimal.
constexpr char mark[] = "// A module for xlate's emulator\n";

struct Function {
  const Entries *module;
  const void *address;
};

// The kernel's arguments follow it.
struct alignas(64) Closure {
  Function function;
};

void run_in_module(const void *closure, const Configuration &configuration) {
  const Closure *const head = static_cast<const Closure *>(closure);
  const Function &function = head->function;
  std::vector<void *> arguments;
  for (Argument each; (each = function.module->argument(function.address, arguments.size())).bytes;)
    arguments.push_back((char *)(head + 1) + each.offset);
  flush_device_output();
  if (const int status = function.module->run(function.address, configuration, arguments.data())) fail_kernel(status);
}

Argument argument_in_module(const void *handle, size_t index) {
  const Function &function = *static_cast<const Function *>(handle);
  return function.module->argument(function.address, index);
}

void call(const void *handle, void **arguments) {
  std::vector<char> closure(sizeof(Closure));
  std::memcpy(closure.data(), handle, sizeof(Function));
  for (size_t i = 0; const size_t bytes = argument_in_module(handle, i).bytes; ++i) {
    closure.resize(sizeof(Closure) + argument_in_module(handle, i).offset + bytes);
    std::memcpy(&closure[closure.size() - bytes], arguments[i], bytes);
  }
  Kernel kernel = {"of a module", nullptr, closure.data(), closure.size(), 32, max_shared_bytes};
  kernel.run_elsewhere = run_in_module;
  launch(kernel);
}

int run_here(const void *function, const Configuration &given, void **arguments) {
  const int status = launch_by_address(function, {given.grid, given.block, given.shared_bytes, nullptr}, arguments);
  return status ? status : synchronize();
}

}  // namespace

extern "C" const Entries xlate_emu_module_entries = {argument_of, run_here};

Module *load_module(const void *image) {
  if (checking) lacks("checks of modules");
  const char *text = static_cast<const char *>(image);
  if (!text || std::strncmp(text, mark, sizeof mark - 1) != 0) {
    if (text && (std::strstr(text, ".target") || std::strncmp(text, "\177ELF", 4) == 0))
      lacks("code for a GPU that was not built from its source");
    return nullptr;
  }
  const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
  std::string code;
  for (text += sizeof mark - 1; *text > ' '; text += 2) code += char(16 * digit(text[0]) + digit(text[1]));
  return static_cast<Module *>(open_shared_object(code.data(), code.size()));
}

void *find_kernel(Module *module, const char *name) {
  const Function found = {static_cast<const Entries *>(dlsym(module, "xlate_emu_module_entries")),
                          symbol_in(module, name)};
  if (!found.address) return nullptr;
  Function *const handle = new Function(found);
  return register_kernel(handle, call, argument_in_module), handle;
}

void *find_variable(Module *module, const char *name) { return symbol_in(module, name); }

}  // namespace xlate::emu
