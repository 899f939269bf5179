// How the headers in common/ name the runtime's types and calls. image_calls.h describes the macros.
#ifndef XLATE_SYCL_NAMES_H
#define XLATE_SYCL_NAMES_H

#include "runtime.h"

#define XLATE_API(Name, name) xlate::name
#define XLATE_OWN(Name, name) name
#define XLATE_STATUS(number) xlate::detail::report(xlate::error(number))

#endif  // XLATE_SYCL_NAMES_H
