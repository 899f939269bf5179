// Modules, which the driver API loads, and programs that are compiled at run time.
//
// What `nvcc -ptx`, `-cubin` or `-fatbin` makes on the emulator is a shared object for the CPU, written as text, since
// programs read PTX as a string. On hip-amd-cpu it is clang's bundle, and that runtime defines the first three
// functions.
#ifndef XLATE_EMU_RUNTIME_MODULES_H
#define XLATE_EMU_RUNTIME_MODULES_H

#include "core.h"

namespace xlate {
namespace emu {

struct Module;

// Each of these gives null for what is not there. A kernel's handle can be launched by address.
Module *load_module(const void *image);
void *find_kernel(Module *module, const char *name);
void *find_variable(Module *module, const char *name);

// A file's content, with a zero after it. It is never freed.
const void *read_module(const char *path);
void *open_shared_object(const char *code, size_t bytes);
size_t size_of_symbol(const void *address);
// With no `arguments`, they are packed in a buffer that the list `extra` names.
int launch_packed(const void *function, const Configuration &configuration, void **arguments, void **extra);

// A source with its headers. It is compiled by the build's own `nvcc` or `hipcc`.
struct Source;
struct Text {
  const char *start;
  size_t bytes;  // with the zero at its end
};
Source *new_source(const char *text, const char *name, int count, const char *const *headers, const char *const *names);
void delete_source(Source *source);
void add_expression(Source *source, const char *expression);
// The name under which a module has what an expression names.
const char *lowered_name(Source *source, const char *expression);
bool compile(Source *source, bool as_hip, int count, const char *const *options);
Text code_of(Source *source);
Text log_of(Source *source);
// The symbol for a name, which may be one that `lowered_name` gave.
void *symbol_in(void *shared_object, const char *name);

}  // namespace emu
}  // namespace xlate

#endif  // XLATE_EMU_RUNTIME_MODULES_H
