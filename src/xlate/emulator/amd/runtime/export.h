// Gives a C++ function the C name under which AMD's headers declare it. The loader asks a resolver for its address.
#ifndef XLATE_EMU_AMD_RUNTIME_EXPORT_H
#define XLATE_EMU_AMD_RUNTIME_EXPORT_H

#define XLATE_EXPORT(name, ...)                                                             \
  extern "C" void *xlate_resolve_##name() { return reinterpret_cast<void *>(__VA_ARGS__); } \
  void xlate_export_##name() __asm__(#name) __attribute__((ifunc("xlate_resolve_" #name)));

#endif  // XLATE_EMU_AMD_RUNTIME_EXPORT_H
