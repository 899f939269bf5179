// Finds the tracing library. Without XLATE_TRACE_LIBRARY in the environment, the probes do nothing.
#ifndef XLATE_TRACE_LIBRARY_H
#define XLATE_TRACE_LIBRARY_H
#pragma GCC system_header

#include "interface.h"

#define XLATE_TRACE_SITE(...) \
  xlate_trace::Site { #__VA_ARGS__, __FILE__, __LINE__ }

namespace xlate_trace {

char *get_variable(const char *) __asm__("getenv");
void *open_library(const char *, int) __asm__("dlopen");
void *find_symbol(void *, const char *) __asm__("dlsym");

inline const Hooks *load_hooks() {
  const char *library_path = get_variable("XLATE_TRACE_LIBRARY");
  void *loaded = library_path ? open_library(library_path, 2) : nullptr;
  return loaded ? static_cast<const Hooks *>(find_symbol(loaded, "xlate_trace_hooks")) : nullptr;
}

inline const Hooks *hooks() {
  static const Hooks *const loaded = load_hooks();
  return loaded;
}

// backend.h defines it, at the end of each translation unit.
inline const Backend &backend();

// A stack of the temporaries that are open in this thread: an argument may itself be a call that has probes.
template <class Open>
class Innermost {
 public:
  Innermost() : outer_(innermost()) { innermost() = static_cast<Open *>(this); }
  static Open *&innermost() {
    static __thread Open *current;
    return current;
  }
  void leave() { innermost() = outer_; }

 private:
  Open *outer_;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_LIBRARY_H
