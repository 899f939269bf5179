// An element type, flattened to runs of numbers. Padding and pointers are in no run, and so are never compared.
#ifndef XLATE_TRACE_RUNTIME_LAYOUT_H
#define XLATE_TRACE_RUNTIME_LAYOUT_H

#include <algorithm>

#include "output.h"

namespace xlate_trace {

struct Field {
  std::string name;
  size_t offset;
  // i, u, f as in Type; b for bfloat16; o for bytes of unknown meaning.
  char kind;
  size_t width, count;
  size_t end() const { return offset + width * count; }
};
using Fields = std::vector<Field>;

struct Layout {
  std::string name;
  size_t size;
  Fields fields;
  int id = -1;
};

namespace layouts {

constexpr size_t max_fields = 256;

inline Fields flatten(const Type &type);

inline Fields unknown(size_t offset, size_t bytes) {
  const size_t width = bytes % 4 ? 1 : 4;
  return {{"", offset, 'o', width, bytes / width}};
}

// What stands after `= ` in the compiler's `const char *spelling_of() [with Value = float]`.
inline std::string name_of(const Type &type) {
  const std::string text = type.spelling;
  const size_t start = text.find("= ");
  return start == text.npos ? "" : text.substr(start + 2, text.size() - start - 3);
}

// The 16-bit floats of every runtime keep their bits to themselves, so they are known by name.
inline char narrow_kind(const Type &type) {
  const std::string name = name_of(type), last = name.substr(name.rfind(':') + 1);
  const auto among = [&](std::initializer_list<const char *> names) {
    return std::find(names.begin(), names.end(), last) != names.end();
  };
  if (among({"__half", "__half2", "half", "_Float16", "__fp16", "Narrow<5>"})) return 'f';
  return among({"__nv_bfloat16", "__nv_bfloat162", "__hip_bfloat16", "__hip_bfloat162", "hip_bfloat16", "bfloat16",
                "Narrow<8>"})
             ? 'b'
             : 0;
}

inline Fields repeated(const Type &element, size_t bytes) {
  const Fields one = flatten(element);
  const size_t count = bytes / element.byte_count;
  const auto like_first = [&](const Field &field) { return field.kind == one[0].kind && field.width == one[0].width; };
  size_t covered = 0;
  for (const Field &field : one) covered += field.width * field.count;
  if (covered == element.byte_count && std::all_of(one.begin(), one.end(), like_first))
    return {{"", 0, one[0].kind, one[0].width, count * element.byte_count / one[0].width}};
  if (one.size() * count > max_fields) return unknown(0, bytes);
  Fields all;
  for (size_t index = 0; index < count && !one.empty(); ++index)
    for (Field field : one) {
      field.name = "[" + std::to_string(index) + "]" + field.name, field.offset += index * element.byte_count;
      all.push_back(field);
    }
  return all;
}

struct Member {
  size_t offset, end;
  Fields fields;
  bool is_known() const { return fields.empty() || fields[0].kind != 'o'; }
};
struct Members : MemberList {
  std::vector<Member> found;
};

inline void collect(MemberList &list, const char *label, size_t offset, const Type &type) {
  Fields fields = flatten(type);
  for (Field &field : fields) field.name = std::string(".") + label + field.name, field.offset += offset;
  static_cast<Members &>(list).found.push_back({offset, offset + type.byte_count, fields});
}

// Members that overlap are those of a union. Unless they agree on the kind of number, nothing is known of the bytes.
inline void merge(Member &into, const Member &other) {
  const bool alike = !into.fields.empty() && !other.fields.empty() && into.fields[0].kind == other.fields[0].kind &&
                     into.fields[0].width == other.fields[0].width;
  if (other.end <= into.end && (alike || !other.is_known())) return;
  into.end = std::max(into.end, other.end), into.fields = unknown(into.offset, into.end - into.offset);
}

inline Fields of_class(const Type &type) {
  Members members{{collect}, {}};
  type.list_members(members);
  std::vector<Member> &found = members.found, apart;
  if (found.empty())
    return type.element_type && type.byte_count % type.element_type->byte_count == 0
               ? repeated(*type.element_type, type.byte_count)
               : unknown(0, type.byte_count);
  std::sort(found.begin(), found.end(), [](const Member &a, const Member &b) {
    return a.offset != b.offset ? a.offset < b.offset : a.end > b.end;
  });
  for (const Member &member : found)
    if (!apart.empty() && member.offset < apart.back().end)
      merge(apart.back(), member);
    else
      apart.push_back(member);
  apart.push_back({type.byte_count, type.byte_count, {}});
  Fields all;
  size_t reached = 0;
  for (const Member &member : apart) {
    // A gap is padding if alignment can explain it. Otherwise it holds private members or bit-fields.
    const size_t gap = member.offset - reached, alignment = member.offset & -member.offset;
    if (gap && (!reached || gap >= alignment)) all.push_back(unknown(reached, gap)[0]);
    all.insert(all.end(), member.fields.begin(), member.fields.end());
    reached = member.end;
  }
  return all.size() > max_fields ? unknown(0, type.byte_count) : all;
}

inline Fields flatten(const Type &type) {
  if (const char kind = type.byte_count <= 4 ? narrow_kind(type) : 0) return {{"", 0, kind, 2, type.byte_count / 2}};
  switch (type.category) {
    case 'p':
      return {};
    case 'a':
      return repeated(*type.element_type, type.byte_count);
    case 's':
      return of_class(type);
    case 'o':
      return unknown(0, type.byte_count);
    default:
      return {{"", 0, type.category, type.byte_count, 1}};
  }
}

}  // namespace layouts

// Whether two types are views of the same kind of number, as float and float4 are.
inline bool hold_like_numbers(const Type &first, const Type &second) {
  if (std::string(first.spelling) == second.spelling) return true;
  Fields all = layouts::flatten(first);
  for (const Field &field : layouts::flatten(second)) all.push_back(field);
  const auto is_integer = [](const Field &field) { return field.kind == 'i' || field.kind == 'u'; };
  const auto like_first = [&](const Field &field) { return field.kind == all[0].kind && field.width == all[0].width; };
  return std::all_of(all.begin(), all.end(), is_integer) || std::all_of(all.begin(), all.end(), like_first);
}

// Without a type, the elements are `width` bytes of unknown meaning.
inline Layout layout_of(const Type *type, size_t width) {
  if (!type) return {"", width, layouts::unknown(0, width)};
  return {layouts::name_of(*type), type->byte_count, layouts::flatten(*type)};
}

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_LAYOUT_H
