// The runtime's calls for memory pools, but for those that allocate. The macros are as for image_calls.h.
#ifndef XLATE_COMMON_POOL_CALLS_H
#define XLATE_COMMON_POOL_CALLS_H

#include "pool_books.h"

#define XLATE_POOL_CALL(Name, name) inline XLATE_API(Error_t, error_t) XLATE_OWN(Name, name)
#define XLATE_POOL xlate::pools::pool *

XLATE_BEGIN_INTRINSICS

XLATE_POOL_CALL(DeviceGetDefaultMemPool, device_get_default_mem_pool)(XLATE_POOL *found, int) {
  return *found = xlate::pools::standard(), XLATE_STATUS(0);
}
XLATE_POOL_CALL(DeviceGetMemPool, device_get_mem_pool)(XLATE_POOL *found, int) {
  return *found = xlate::pools::current(), XLATE_STATUS(0);
}
XLATE_POOL_CALL(DeviceSetMemPool, device_set_mem_pool)(int, XLATE_POOL chosen) {
  return chosen ? (xlate::pools::current() = chosen, XLATE_STATUS(0)) : XLATE_STATUS(1);
}
XLATE_POOL_CALL(MemPoolCreate, mem_pool_create)(XLATE_POOL *made,
                                                const XLATE_API(MemPoolProps, mem_pool_props) * given) {
  return given && given->allocType ? (*made = new xlate::pools::pool, XLATE_STATUS(0)) : XLATE_STATUS(1);
}
// The books stay, since the pool's memory may be freed later.
XLATE_POOL_CALL(MemPoolDestroy, mem_pool_destroy)(XLATE_POOL ended) {
  if (ended == xlate::pools::current()) xlate::pools::current() = xlate::pools::standard();
  return XLATE_STATUS(!ended || ended == xlate::pools::standard());
}
XLATE_POOL_CALL(MemPoolTrimTo, mem_pool_trim_to)(XLATE_POOL, size_t) { return XLATE_STATUS(0); }

XLATE_POOL_CALL(MemPoolSetAttribute, mem_pool_set_attribute)
(XLATE_POOL changed, XLATE_API(MemPoolAttr, mem_pool_attr) which, void *value) {
  using namespace xlate::pools;
  const int index = which;
  if (!changed || index < first_of_reuse || index > most_used || index == reserved || index == used)
    return XLATE_STATUS(1);
  changed->values[index] = index < threshold ? *static_cast<int *>(value) : *static_cast<uint64_t *>(value);
  return XLATE_STATUS(0);
}
XLATE_POOL_CALL(MemPoolGetAttribute, mem_pool_get_attribute)
(XLATE_POOL asked, XLATE_API(MemPoolAttr, mem_pool_attr) which, void *value) {
  using namespace xlate::pools;
  const int index = which;
  if (!asked || index < first_of_reuse || index > most_used) return XLATE_STATUS(1);
  __builtin_memcpy(value, &asked->values[index], index < threshold ? sizeof(int) : sizeof(uint64_t));
  return XLATE_STATUS(0);
}

XLATE_POOL_CALL(MemPoolSetAccess, mem_pool_set_access)(XLATE_POOL, const XLATE_API(MemAccessDesc, mem_access_desc) *,
                                                       size_t) {
  return XLATE_STATUS(0);
}
XLATE_POOL_CALL(MemPoolGetAccess, mem_pool_get_access)
(XLATE_API(MemAccessFlags, mem_access_flags) * found, XLATE_POOL, XLATE_API(MemLocation, mem_location) *) {
  return *found = XLATE_API(MemAccessFlagsProtReadWrite, mem_access_flags_prot_read_write), XLATE_STATUS(0);
}

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_POOL_CALLS_H
