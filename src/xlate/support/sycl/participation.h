// A work-item's flag (see barriers.h), for the code that cannot take it as a parameter: lambdas, operators,
// constructors and destructors. It travels in local memory, where each work-item has a byte of its own.
#ifndef XLATE_SYCL_PARTICIPATION_H
#define XLATE_SYCL_PARTICIPATION_H

#include "barriers.h"

#if defined(__SYCL_DEVICE_ONLY__) && !defined(XLATE_NATIVE_WORK_GROUPS)
#define XLATE_KEEPS_FLAGS 1
#endif

// From here to the end of the block, `xlate::takes_part()` is the condition. The objects that are declared after this
// still see it in their destructors.
#define XLATE_TAKE_PART(condition) const xlate::taking_part XLATE_NUMBERED(xlate_taking_part_, __COUNTER__)(condition)
#define XLATE_NUMBERED(name, number) XLATE_NUMBERED_NOW(name, number)
#define XLATE_NUMBERED_NOW(name, number) name##number

// Stands for the `return` before a value, as XLATE_LEAVE does for one without.
#ifdef XLATE_NATIVE_WORK_GROUPS
#define XLATE_LEAVE_WITH(result, flag) return
#else
#define XLATE_LEAVE_WITH(result, flag) (flag = false, result) =
#endif

namespace xlate {
namespace detail {

#ifdef XLATE_KEEPS_FLAGS
struct work_item_flags {
  bool of[1024];
};
XLATE_DEVICE bool &own_flag() {
  return vendor::work_group_object<work_item_flags, work_item_flags>().of[vendor::item().get_local_linear_id()];
}
#endif

XLATE_DEVICE void set_flag([[maybe_unused]] bool value) {
#ifdef XLATE_KEEPS_FLAGS
  own_flag() = value;
#endif
}

}  // namespace detail

// Local memory starts without a value, so each kernel that may come to `takes_part` begins with this.
XLATE_DEVICE void all_take_part() { detail::set_flag(true); }

// Whether this work-item is to do the work of the function that it is in, or has only come for the barriers.
XLATE_DEVICE bool takes_part() {
#ifdef XLATE_KEEPS_FLAGS
  return detail::own_flag();
#else
  return true;
#endif
}

// Sets the flag for as long as it lives.
class taking_part {
 public:
  explicit taking_part(bool condition) : before_(takes_part()) { detail::set_flag(condition); }
  taking_part(const taking_part &) = delete;
  ~taking_part() { detail::set_flag(before_); }

 private:
  bool before_;
};

// What a macro that is the head of a loop or a branch applies to its condition, to keep the work-group together.
struct together {
  bool &flag;
  bool operator()(bool wants) const { return group_enters(flag = wants); }
};

}  // namespace xlate

#endif  // XLATE_SYCL_PARTICIPATION_H
