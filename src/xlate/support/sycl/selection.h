// The devices that the program runs on. XLATE_DEVICE=VENDOR:TYPE, such as intel:cpu or *:gpu, chooses them.
#ifndef XLATE_SYCL_SELECTION_H
#define XLATE_SYCL_SELECTION_H

#include <algorithm>
#include <cctype>
#include <vector>

#include "errors.h"

namespace xlate::detail {

inline std::string lower_case(std::string text) {
  for (char &letter : text) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

inline std::string vendor_of(const sycl::device &device) {
  const std::string name = lower_case(device.get_info<sycl::info::device::vendor>());
  return name.find("advanced micro") == 0 ? "amd" : name.substr(0, name.find_first_of(" (,"));
}

inline std::string type_of(const sycl::device &device) {
  return device.is_gpu() ? "gpu" : device.is_cpu() ? "cpu" : "accelerator";
}

inline bool matches(const sycl::device &device, const std::string &choice) {
  const std::string vendor = vendor_of(device), type = type_of(device);
  return choice == vendor + ":" + type || choice == "*:" + type || choice == vendor + ":*" || choice == "*:*";
}

// The best device that matches, and its like from the same platform.
inline std::vector<sycl::device> choose_devices() {
  const char *variable = std::getenv("XLATE_DEVICE");
  const std::string choice = variable && *variable ? lower_case(variable) : "*:*";
  const auto score = [&](const sycl::device &device) {
    return matches(device, choice) ? sycl::default_selector_v(device) : -1;
  };
  std::vector<sycl::device> devices = sycl::device::get_devices();
  std::stable_sort(devices.begin(), devices.end(), [&](auto &a, auto &b) { return score(a) > score(b); });
  if (devices.empty() || score(devices[0]) < 0) {
    std::string message = "no device matches " + choice + ". Devices present:" + (devices.empty() ? " none" : "");
    for (const sycl::device &device : devices)
      message +=
          "\n  " + vendor_of(device) + ":" + type_of(device) + "  " + device.get_info<sycl::info::device::name>();
    stop(message);
  }
  std::vector<sycl::device> chosen;
  for (const sycl::device &device : devices)
    if (device.get_platform() == devices[0].get_platform() && type_of(device) == type_of(devices[0]))
      chosen.push_back(device);
  return chosen;
}

}  // namespace xlate::detail

#endif  // XLATE_SYCL_SELECTION_H
