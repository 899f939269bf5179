// The types that describe memory pools. XLATE_OWN is as for image_calls.h, and the includer chooses the namespace.
#ifndef XLATE_COMMON_POOL_TYPES_H
#define XLATE_COMMON_POOL_TYPES_H

typedef xlate::pools::pool *XLATE_OWN(MemPool_t, mem_pool_t);

enum XLATE_OWN(MemPoolAttr, mem_pool_attr) {
  XLATE_OWN(MemPoolReuseFollowEventDependencies, mem_pool_reuse_follow_event_dependencies) = 1,
  XLATE_OWN(MemPoolReuseAllowOpportunistic, mem_pool_reuse_allow_opportunistic),
  XLATE_OWN(MemPoolReuseAllowInternalDependencies, mem_pool_reuse_allow_internal_dependencies),
  XLATE_OWN(MemPoolAttrReleaseThreshold, mem_pool_attr_release_threshold),
  XLATE_OWN(MemPoolAttrReservedMemCurrent, mem_pool_attr_reserved_mem_current),
  XLATE_OWN(MemPoolAttrReservedMemHigh, mem_pool_attr_reserved_mem_high),
  XLATE_OWN(MemPoolAttrUsedMemCurrent, mem_pool_attr_used_mem_current),
  XLATE_OWN(MemPoolAttrUsedMemHigh, mem_pool_attr_used_mem_high)
};
enum XLATE_OWN(MemAllocationType, mem_allocation_type) {
  XLATE_OWN(MemAllocationTypeInvalid, mem_allocation_type_invalid),
  XLATE_OWN(MemAllocationTypePinned, mem_allocation_type_pinned)
};
enum XLATE_OWN(MemAllocationHandleType, mem_allocation_handle_type) {
  XLATE_OWN(MemHandleTypeNone, mem_handle_type_none)
};
enum XLATE_OWN(MemAccessFlags, mem_access_flags) {
  XLATE_OWN(MemAccessFlagsProtNone, mem_access_flags_prot_none),
  XLATE_OWN(MemAccessFlagsProtRead, mem_access_flags_prot_read),
  XLATE_OWN(MemAccessFlagsProtReadWrite, mem_access_flags_prot_read_write) = 3
};
struct XLATE_OWN(MemAccessDesc, mem_access_desc) {
  XLATE_OWN(MemLocation, mem_location) location;
  XLATE_OWN(MemAccessFlags, mem_access_flags) flags;
};
struct XLATE_OWN(MemPoolProps, mem_pool_props) {
  XLATE_OWN(MemAllocationType, mem_allocation_type) allocType;
  XLATE_OWN(MemAllocationHandleType, mem_allocation_handle_type) handleTypes;
  XLATE_OWN(MemLocation, mem_location) location;
  void *win32SecurityAttributes;
  size_t maxSize;
  unsigned char reserved[56];
};

#endif  // XLATE_COMMON_POOL_TYPES_H
