// What every instrumented file includes first. The generated language.h says which runtime the program uses.
#ifndef XLATE_TRACE_PROBES_H
#define XLATE_TRACE_PROBES_H
#pragma GCC system_header

#include "language.h"
#include "macro_calls.h"

// What macro_calls.h builds on. A pasted name stays as it is, unless XLATE_TRACE_FOR_name puts another in its place.
#define XLATE_TRACE_PASTED(name) XLATE_TRACE_CHOOSE(XLATE_TRACE_FOR_##name, name, )
#define XLATE_TRACE_CHOOSE(...) XLATE_TRACE_SECOND(__VA_ARGS__)
#define XLATE_TRACE_SECOND(first, second, ...) second
#define XLATE_TRACE_BY_COUNT(name, ...) \
  XLATE_TRACE_TENTH(__VA_ARGS__, name##9, name##8, name##7, name##6, name##5, name##4, name##3, name##2, name##1, )
#define XLATE_TRACE_TENTH(x1, x2, x3, x4, x5, x6, x7, x8, x9, tenth, ...) tenth

#if defined(XLATE_TRACE_SYCL)
#define XLATE_TRACE_DIM3 xlate::dim3
#define XLATE_TRACE_STREAM xlate::stream_t
#define XLATE_TRACE_READ(to, variable) xlate::memcpy_from_symbol(to, variable, sizeof(XLATE_TRACE_VALUE(variable)))
#define XLATE_TRACE_VALUE(variable) variable.get()
#else
#ifdef XLATE_TRACE_HIP
#define XLATE_TRACE_API(name) hip##name
#define XLATE_TRACE_READ(to, variable) hipMemcpyFromSymbol(to, HIP_SYMBOL(variable), sizeof variable)
#else
#define XLATE_TRACE_API(name) cuda##name
#define XLATE_TRACE_READ(to, variable) cudaMemcpyFromSymbol(to, variable, sizeof variable)
#endif
#define XLATE_TRACE_DIM3 dim3
#define XLATE_TRACE_STREAM XLATE_TRACE_API(Stream_t)
#define XLATE_TRACE_VALUE(variable) variable
#endif

#ifdef __cplusplus
extern "C++" {
#include "calls.h"
#include "launches.h"
#include "templates.h"

namespace xlate_trace {

template <class Reference>
struct Referred;
template <class Value>
struct Referred<Value &> {
  static bool add_variable(const Site &place, bool (*read_value)(void *)) {
    if (hooks()) hooks()->add_variable(place, type_of<Value>(), read_value);
    return true;
  }
};

}  // namespace xlate_trace
}

// Follows the definition of a variable that lives on the device.
#define XLATE_TRACE_VARIABLE(variable)                                                                           \
  static bool xlate_trace_read_##variable(void *xlate_to) { return !int(XLATE_TRACE_READ(xlate_to, variable)); } \
  __attribute__((unused)) static const bool xlate_trace_knows_##variable =                                       \
      xlate_trace::Referred<decltype((XLATE_TRACE_VALUE(variable)))>::add_variable(XLATE_TRACE_SITE(variable),   \
                                                                                   xlate_trace_read_##variable);
#else
#include "calls.h"
#include "launches.h"
#define XLATE_TRACE_VARIABLE(variable)
#endif

#endif  // XLATE_TRACE_PROBES_H
