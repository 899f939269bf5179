// The two files of a process's trace: NUMBER.records, a line of JSON each, and NUMBER.bytes, which those point into.
// xlate.checking.data.trace reads them.
#ifndef XLATE_TRACE_RUNTIME_OUTPUT_H
#define XLATE_TRACE_RUNTIME_OUTPUT_H

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <vector>

#include "../interface.h"

namespace xlate_trace {

inline uint64_t setting(const char *name, uint64_t otherwise = 0) {
  const char *text = std::getenv((std::string("XLATE_TRACE_") + name).c_str());
  return text ? std::strtoull(text, nullptr, 10) : otherwise;
}

// A JSON array that is being written.
class Row {
 public:
  template <class... Values>
  explicit Row(const Values &...values) {
    (add(values), ...);
  }
  template <class Value>
  void add(const Value &value) {
    items_ += (items_.empty() ? "" : ",") + spell(value);
  }
  std::string text() const { return "[" + items_ + "]"; }

 private:
  template <class Number, class = std::enable_if_t<std::is_integral_v<Number>>>
  static std::string spell(Number number) {
    return std::is_same_v<Number, bool> ? (number ? "true" : "false") : std::to_string(number);
  }
  static std::string spell(const Row &row) { return row.text(); }
  static std::string spell(const Site &site) { return Row(site.label, site.source_file, site.source_line).text(); }
  static std::string spell(const std::string &text) {
    std::string quoted = "\"";
    for (char c : text)
      quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string(1, uint8_t(c) < 32 ? ' ' : c);
    return quoted + '"';
  }

  std::string items_;
};

class Output {
 public:
  // Processes take their numbers in the order in which they first use the device.
  Output() {
    const char *directory = std::getenv("XLATE_TRACE_DIRECTORY");
    for (int number = 0; directory && records_ < 0; ++number) {
      const std::string stem = std::string(directory) + "/" + std::to_string(number);
      records_ = open((stem + ".records").c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
      if (records_ >= 0)
        bytes_ = open((stem + ".bytes").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
      else if (errno != EEXIST)
        fail();
    }
  }

  void write(const Row &row) {
    const std::string line = row.text() + "\n";
    put(records_, line.data(), line.size());
  }
  void append(const void *data, size_t bytes) { put(bytes_, static_cast<const char *>(data), bytes), size_ += bytes; }
  uint64_t size() const { return size_; }

 private:
  static void put(int file, const char *data, size_t bytes) {
    for (ssize_t done = 0; bytes; data += done, bytes -= done)
      if ((done = ::write(file, data, bytes)) < 0) errno == EINTR ? void(done = 0) : fail();
  }
  // A trace with holes could pass for a whole one.
  static void fail() { std::perror("xlate trace"), _exit(125); }

  int records_ = -1, bytes_ = -1;
  uint64_t size_ = 0;
};

}  // namespace xlate_trace

#endif  // XLATE_TRACE_RUNTIME_OUTPUT_H
