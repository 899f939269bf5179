// The devices that the program runs on. XLATE_DEVICE=VENDOR:TYPE, such as intel:cpu or *:gpu, chooses them.
#ifndef XLATE_SYCL_SELECTION_H
#define XLATE_SYCL_SELECTION_H

#include <strings.h>

#include <cctype>
#include <cstring>
#include <vector>

#include "errors.h"

namespace xlate::detail {

// As XLATE_DEVICE names it: the first word, in lower case.
inline std::string vendor_of(const sycl::device &device) {
  std::string name = device.get_info<sycl::info::device::vendor>();
  for (char &letter : name) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return name.find("advanced micro") == 0 ? "amd" : name.substr(0, name.find_first_of(" (,"));
}

inline const char *type_of(const sycl::device &device) {
  return device.is_gpu() ? "gpu" : device.is_cpu() ? "cpu" : "accelerator";
}

inline bool matches(const sycl::device &device, const char *choice) {
  char vendor[64], type[64];
  return std::sscanf(choice, "%63[^:]:%63s", vendor, type) == 2 &&
         (!std::strcmp(vendor, "*") || !strcasecmp(vendor, vendor_of(device).c_str())) &&
         (!std::strcmp(type, "*") || !strcasecmp(type, type_of(device)));
}

// The best device that matches, and its like from the same platform.
inline std::vector<sycl::device> choose_devices() {
  const char *variable = std::getenv("XLATE_DEVICE"), *choice = variable && *variable ? variable : "*:*";
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  const sycl::device *best = nullptr;
  int best_score = -1;
  for (const sycl::device &device : devices)
    if (matches(device, choice) && sycl::default_selector_v(device) > best_score)
      best = &device, best_score = sycl::default_selector_v(device);
  if (!best) {
    std::fflush(stdout);
    std::fprintf(stderr, "SYCL error: no device matches %s. Devices present:%s\n", choice,
                 devices.empty() ? " none" : "");
    for (const sycl::device &device : devices)
      std::fprintf(stderr, "  %s:%s  %s\n", vendor_of(device).c_str(), type_of(device),
                   device.get_info<sycl::info::device::name>().c_str());
    std::_Exit(3);
  }
  std::vector<sycl::device> chosen = {*best};
  for (const sycl::device &device : devices)
    if (&device != best && device.get_platform() == best->get_platform() &&
        !std::strcmp(type_of(device), type_of(*best)))
      chosen.push_back(device);
  return chosen;
}

}  // namespace xlate::detail

#endif  // XLATE_SYCL_SELECTION_H
