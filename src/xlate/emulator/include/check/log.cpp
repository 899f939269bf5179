#include "log.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <unordered_map>

#include "../runtime/internal.h"
#include "order.h"

namespace xlate::emu::check {

Site sites[site_count];

namespace {

constexpr int max_frames = 16;
// The first counts launches, and the others findings.
constexpr size_t max_counts = 1 << 16;

struct Trace {
  void *frames[max_frames];
  int depth;
  bool is_written;
};
Trace *traces[site_count];
bool peeks[site_count];
SiteId used_sites;
uintptr_t stacks_begin, stacks_end;
Region nowhere;

int file = -1;
uint64_t *counts;

void write_line(std::string line) {
  line += '\n';
  if (file >= 0 && write(file, line.data(), line.size()) != ssize_t(line.size())) fatal("cannot write the findings");
}

// JSON, with a character for each byte.
std::string quoted(const char *text) {
  std::string json = "\"";
  for (const char *digits = "0123456789abcdef"; *text; ++text) {
    const unsigned char byte = *text;
    if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
      json += std::string("\\u00") + digits[byte >> 4] + digits[byte & 15];
    else
      json += *text;
  }
  return json + '"';
}

std::string field(const char *name, const std::string &json) { return ",\"" + std::string(name) + "\":" + json; }
std::string field(const char *name, const char *text) { return field(name, quoted(text)); }
std::string number(const char *name, int64_t value) { return field(name, std::to_string(value)); }
std::string triple(Index at) {
  return '[' + std::to_string(at.x) + ',' + std::to_string(at.y) + ',' + std::to_string(at.z) + ']';
}

// A field with a site's number. Its frames are written first, each as a file and an address in that.
std::string site_field(const char *name, SiteId site) {
  if (Trace *trace = traces[site]; trace && !trace->is_written) {
    trace->is_written = true;
    char program[4096] = {};
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) program[0] = 0;
    std::string frames;
    for (int i = 0; i < trace->depth; ++i) {
      Dl_info symbol;
      link_map *module;
      if (!dladdr1(trace->frames[i], &symbol, reinterpret_cast<void **>(&module), RTLD_DL_LINKMAP)) continue;
      const uintptr_t call = reinterpret_cast<uintptr_t>(trace->frames[i]) - 1 - module->l_addr;
      frames += frames.empty() ? "[" : ",[";
      frames += quoted(*module->l_name ? module->l_name : program) + ',' + std::to_string(call) + ']';
    }
    write_line("{\"type\":\"site\"" + number("site", site) + field("frames", '[' + frames + ']') + '}');
  }
  return number(name, site);
}

std::string describe(const Party &party) {
  const Work *const work = work_at(party.stamp);
  std::string json = "{\"action\":" + quoted(party.action) + site_field("site", site_of(party.stamp));
  if (work) json += site_field("work", work->site) + field("kernel", work->kernel) + number("skipped", work->is_launch);
  if (work && *work->kernel && party.stamp >= running.work)
    json += field("block", triple(block_at(party.stamp))) + field("thread", triple(thread_at(party.stamp)));
  return json + '}';
}

std::string describe(const Region &region, uintptr_t address) {
  static const char *const spaces[] = {"",        "device",  "heap",   "shared",  "symbol",
                                       "managed", "managed", "pinned", "pageable"};
  return "{\"space\":" + quoted(spaces[int(region.space)]) + field("name", region.name) +
         number("bytes", region.is_freed ? region.capacity : region.limit) + number("offset", address - region.begin) +
         site_field("allocated", region.allocated_at) + site_field("freed", region.freed_at) + '}';
}

SiteId work_site(const Party &party) {
  const Work *const work = party.stamp ? work_at(party.stamp) : nullptr;
  return work ? work->site : 0;
}

using Key = std::array<uint64_t, 5>;
struct KeyHash {
  size_t operator()(const Key &key) const {
    return scramble(key[0] + key[1] * 3 + key[2] * 5 + key[3] * 7 + key[4] * 11);
  }
};

}  // namespace

SiteId site_at(uintptr_t key) {
  // Site 0 stands for no site, and for all that there is no room for.
  SiteId id = home_of(key);
  while (id == 0 || (sites[id].key && sites[id].key != key)) id = (id + 1) % site_count;
  if (sites[id].key) return id;
  if (used_sites > site_count - site_count / 8) return sites[0].region = &nowhere, 0;
  ++used_sites, sites[id].region = &nowhere;
  __atomic_store_n(&sites[id].key, key, __ATOMIC_RELEASE);  // other host threads read sites with no guard
  traces[id] = new Trace{};
  traces[id]->depth = backtrace(traces[id]->frames, max_frames);
  return id;
}

SiteId site_here() {
  uint64_t key = 0;
  if (on_device) {
    // Kernels keep frame pointers, which are far quicker to follow.
    auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    for (int depth = 0; depth < max_frames && frame >= stacks_begin && frame + 16 <= stacks_end; ++depth) {
      const uintptr_t *const saved = reinterpret_cast<const uintptr_t *>(frame);
      key = key * 0x9e3779b97f4a7c15u + saved[1];
      if (!saved[1] || saved[0] <= frame) break;
      frame = saved[0];
    }
  } else {
    void *frames[max_frames];
    const int depth = backtrace(frames, max_frames);
    for (int i = 0; i < depth; ++i) key = key * 0x9e3779b97f4a7c15u + reinterpret_cast<uintptr_t>(frames[i]);
  }
  return site_at(scramble(key) | uint64_t(1) << 63);
}

void set_stacks(const char *stacks, size_t bytes) {
  stacks_begin = reinterpret_cast<uintptr_t>(stacks), stacks_end = stacks_begin + bytes;
}

void open_log() {
  if (counts) return;
  const char *const directory = std::getenv("XLATE_CHECK_DIRECTORY");
  // A tool that the build runs has none.
  if (!directory) return void(counts = new uint64_t[max_counts]());
  std::string path = std::string(directory) + "/XXXXXX";
  const size_t bytes = max_counts * sizeof *counts;
  const int counted = mkostemp(path.data(), O_CLOEXEC);
  void *const memory = counted < 0 || ftruncate(counted, bytes)
                           ? MAP_FAILED
                           : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, counted, 0);
  file = open((path + ".log").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (memory == MAP_FAILED || file < 0) fatal("cannot write the findings in %s", directory);
  close(counted);
  counts = static_cast<uint64_t *>(memory);
}

void count_launch() { open_log(), ++counts[0]; }

void report(const Finding &finding) {
  static auto &known = *new std::unordered_map<Key, size_t, KeyHash>;
  open_log();
  const Party &party = finding.party, &other = finding.other;
  const bool spans_work = other.stamp && other.stamp < running.work;
  const Key key = {reinterpret_cast<uintptr_t>(finding.kind), reinterpret_cast<uintptr_t>(finding.detail),
                   uint64_t(site_of(party.stamp)) << 32 | site_of(other.stamp),
                   spans_work ? uint64_t(work_site(party)) << 32 | work_site(other) : 0,
                   finding.region ? uint64_t(finding.region->space) : 0};
  const auto [place, is_new] = known.try_emplace(key, std::min(known.size() + 1, max_counts - 1));
  ++counts[place->second];
  if (!is_new) return;
  std::string json = "{\"type\":\"finding\"" + number("counter", place->second) + field("kind", finding.kind) +
                     field("detail", finding.detail) + field("party", describe(party)) +
                     number("bytes", finding.bytes) + field("mask", std::to_string(finding.mask));
  if (other.stamp) json += field("other", describe(other));
  if (finding.region) json += field("memory", describe(*finding.region, finding.address));
  write_line(json + '}');
}

void report_peek(SiteId site) {
  if (!peeks[site]) peeks[site] = true, write_line("{\"type\":\"peek\"" + site_field("site", site) + '}');
}

}  // namespace xlate::emu::check
