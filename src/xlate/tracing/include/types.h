// What the compiler knows of an element type. C++ cannot list a class's members, so every name that is a member
// anywhere in the program is tried; the generated members.h has them.
#ifndef XLATE_TRACE_TYPES_H
#define XLATE_TRACE_TYPES_H
#pragma GCC system_header

#include "interface.h"

namespace xlate_trace {

template <class Value>
const Type &type_of();

template <class Owner, class Member>
void add_member(MemberList &member_list, const char *label, Member Owner::*to_member) {
  ByteCount byte_offset;  // which is what such a pointer holds
  __builtin_memcpy(&byte_offset, &to_member, sizeof byte_offset);
  member_list.add_member(member_list, label, byte_offset, type_of<Member>());
}

#define XLATE_TRACE_POINTER_TO(member) static_cast<decltype(XlateOwner::member) XlateOwner::*>(&XlateOwner::member)
#define XLATE_TRACE_MEMBER(member)                                                                   \
  template <class XlateOwner>                                                                        \
  auto try_##member(MemberList &xlate_list, int) -> decltype(void(XLATE_TRACE_POINTER_TO(member))) { \
    xlate_trace::add_member<XlateOwner>(xlate_list, #member, XLATE_TRACE_POINTER_TO(member));        \
  }                                                                                                  \
  template <class XlateOwner>                                                                        \
  void try_##member(MemberList &, long) {}
#include "members.h"
#undef XLATE_TRACE_MEMBER

template <class Owner>
void list_members(MemberList &member_list) {
#define XLATE_TRACE_MEMBER(member) try_##member<Owner>(member_list, 0);
#include "members.h"
}

template <class Owner>
auto value_type_of(int) -> decltype(void(sizeof(typename Owner::value_type)), static_cast<const Type *>(nullptr)) {
  return sizeof(typename Owner::value_type) < sizeof(Owner) ? &type_of<typename Owner::value_type>() : nullptr;
}
template <class Owner>
const Type *value_type_of(long) {
  return nullptr;
}

template <class Value, bool = __is_class(Value) || __is_union(Value)>
struct Description {
  static void complete(Type &described) { described.category = __is_enum(Value) ? 'i' : 'o'; }
};
template <class Value>
struct Description<Value, true> {
  static void complete(Type &described) {
    described.category = 's', described.list_members = list_members<Value>;
    described.element_type = value_type_of<Value>(0);
  }
};
template <class Value>
struct Description<Value *, false> {
  static void complete(Type &described) { described.category = 'p'; }
};
template <class Value, ByteCount Length>
struct Description<Value[Length], false> {
  static void complete(Type &described) { described.category = 'a', described.element_type = &type_of<Value>(); }
};

#define XLATE_TRACE_NUMBER(Number, letter)                                 \
  template <>                                                              \
  struct Description<Number, false> {                                      \
    static void complete(Type &described) { described.category = letter; } \
  };
#define XLATE_TRACE_INTEGER(Number) XLATE_TRACE_NUMBER(signed Number, 'i') XLATE_TRACE_NUMBER(unsigned Number, 'u')
XLATE_TRACE_INTEGER(char)
XLATE_TRACE_INTEGER(short)
XLATE_TRACE_INTEGER(int)
XLATE_TRACE_INTEGER(long)
XLATE_TRACE_INTEGER(long long)
XLATE_TRACE_NUMBER(char, 'i')
XLATE_TRACE_NUMBER(bool, 'u')
XLATE_TRACE_NUMBER(float, 'f')
XLATE_TRACE_NUMBER(double, 'f')

// These are only asked for their result's type, which is the argument's without const and volatile.
template <class Value>
struct Plain {
  typedef Value Result;
};
template <class Value>
Plain<Value> plain(const volatile Value *);

template <class Value>
const char *spelling_of() {
  return __PRETTY_FUNCTION__;
}

template <class Value>
Type describe() {
  Type described = {'o', sizeof(Value), spelling_of<Value>(), nullptr, nullptr};
  Description<Value>::complete(described);
  return described;
}

template <class Value>
const Type &type_of() {
  static const Type described = describe<typename decltype(plain(static_cast<Value *>(nullptr)))::Result>();
  return described;
}

// Null for void, and for a class that is only declared.
template <class Value>
auto pointee_of(Value *, int) -> decltype(void(sizeof(Value[1])), static_cast<const Type *>(nullptr)) {
  return &type_of<Value>();
}
inline const Type *pointee_of(const volatile void *, long) { return nullptr; }

}  // namespace xlate_trace

#endif  // XLATE_TRACE_TYPES_H
