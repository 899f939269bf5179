// rocTX's markers and ranges, which go nowhere.
#pragma once
#include <stdint.h>

typedef uint64_t roctx_range_id_t;
static inline void roctxMarkA(const char *message __attribute__((unused))) {}
static inline int roctxRangePushA(const char *message __attribute__((unused))) { return 0; }
static inline int roctxRangePop(void) { return 0; }
static inline roctx_range_id_t roctxRangeStartA(const char *message __attribute__((unused))) { return 0; }
static inline void roctxRangeStop(roctx_range_id_t range __attribute__((unused))) {}
