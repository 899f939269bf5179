// The types that describe a launch with attributes. XLATE_OWN is as for image_calls.h, and the includer chooses the
// namespace. Only `cooperative` has an effect: the other attributes here change speed alone.
#ifndef XLATE_COMMON_LAUNCH_TYPES_H
#define XLATE_COMMON_LAUNCH_TYPES_H

enum XLATE_OWN(AccessProperty, access_property) {
  XLATE_OWN(AccessPropertyNormal, access_property_normal),
  XLATE_OWN(AccessPropertyStreaming, access_property_streaming),
  XLATE_OWN(AccessPropertyPersisting, access_property_persisting)
};
struct XLATE_OWN(AccessPolicyWindow, access_policy_window) {
  void *base_ptr;
  size_t num_bytes;
  float hitRatio;
  XLATE_OWN(AccessProperty, access_property) hitProp, missProp;
};
enum XLATE_OWN(LaunchAttributeID, launch_attribute_id) {
  XLATE_OWN(LaunchAttributeAccessPolicyWindow, launch_attribute_access_policy_window) = 1,
  XLATE_OWN(LaunchAttributeCooperative, launch_attribute_cooperative),
  XLATE_OWN(LaunchAttributePriority, launch_attribute_priority) = 8
};
union XLATE_OWN(LaunchAttributeValue, launch_attribute_value) {
  char pad[64];
  XLATE_OWN(AccessPolicyWindow, access_policy_window) accessPolicyWindow;
  int cooperative, priority;
};
struct XLATE_OWN(LaunchAttribute, launch_attribute) {
  XLATE_OWN(LaunchAttributeID, launch_attribute_id) id;
  XLATE_OWN(LaunchAttributeValue, launch_attribute_value) val;
};
struct XLATE_OWN(LaunchConfig_t, launch_config_t) {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  XLATE_API(Stream_t, stream_t) stream;
  XLATE_OWN(LaunchAttribute, launch_attribute) * attrs;
  unsigned numAttrs;
};

#endif  // XLATE_COMMON_LAUNCH_TYPES_H
