// What host code gets: devices, memory, streams and events.
#ifndef XLATE_SYCL_RUNTIME_H
#define XLATE_SYCL_RUNTIME_H

#include "copies.h"
#include "implicit.h"
#include "streams.h"
#include "vectors.h"
#include "versions.h"

#endif  // XLATE_SYCL_RUNTIME_H
