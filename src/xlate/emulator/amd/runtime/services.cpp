// What AMD's device library asks of the host: printf, the heap, the time, and the barrier of a grid.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <string>

#include "dispatch.h"

namespace xlate::emu::amd {

struct Message {
  struct Part {
    uint64_t number;
    std::string text;
  };
  bool is_error;
  std::deque<Part> parts;

  Part take() {
    if (parts.empty()) return {};
    const Part part = parts.front();
    return parts.pop_front(), part;
  }
};

namespace {

template <class Value>
std::string formatted(const std::string &conversion, Value value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

// The text of one conversion, such as `%*.3f`.
std::string convert(std::string conversion, Message &message) {
  const char kind = conversion.back();
  if (kind == '%') return "%";
  for (size_t star; (star = conversion.find('*')) != conversion.npos;)
    conversion.replace(star, 1, std::to_string(int(message.take().number)));
  const Message::Part value = message.take();
  if (kind == 's') return formatted(conversion, value.text.c_str());
  if (!std::strchr("aAeEfFgG", kind)) return kind == 'n' ? "" : formatted(conversion, value.number);
  double real;
  return std::memcpy(&real, &value.number, sizeof real), formatted(conversion, real);
}

uint64_t finish(Message *message) {
  const std::string format = message->take().text;
  std::string text;
  for (size_t place = 0; place < format.size(); ++place) {
    const size_t last = format[place] == '%' ? format.find_first_of("diouxXaAeEfFgGcspn%", place + 1) : format.npos;
    text += last == format.npos ? format.substr(place, 1) : convert(format.substr(place, last + 1 - place), *message);
    if (last != format.npos) place = last;
  }
  message->is_error ? std::fputs(text.c_str(), stderr) : device_printf("%s", text.c_str());
  delete message;
  return text.size();
}

}  // namespace

Message *begin_message(bool is_error) { return new Message{is_error, {}}; }

uint64_t append_numbers(Message *message, unsigned count, const uint64_t *numbers, bool is_last) {
  for (unsigned i = 0; i < count; ++i) message->parts.push_back({numbers[i], ""});
  return is_last ? finish(message) : reinterpret_cast<uint64_t>(message);
}

uint64_t append_text(Message *message, const char *text, bool is_last) {
  message->parts.push_back({0, text ? text : ""});
  return append_numbers(message, 0, nullptr, is_last);
}

void *allocate_on_heap(size_t bytes) { return bytes ? std::malloc(bytes) : nullptr; }
void free_on_heap(void *memory) { std::free(memory); }

// One thread of each block calls this.
void wait_for_grid() {
  static std::atomic<uint32_t> arrived, round;
  if (!dispatch->hidden.meeting) fatal("kernel %s synchronises a grid that is not cooperative", dispatch->kernel->name);
  const uint32_t before = round;
  if (++arrived == dispatch->hidden.meeting->blocks) arrived = 0, ++round;
  while (round == before) yield();
}

}  // namespace xlate::emu::amd
