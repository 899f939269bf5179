// NVML's common queries, under NVML's own names. The runtime answers those about devices and memory. Power, temperature
// and load come from AMD's SMI library where that is installed, and are otherwise "not supported".
#ifndef XLATE_CUDA_NVML_H
#define XLATE_CUDA_NVML_H

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>

enum nvmlReturn_t {
  NVML_SUCCESS,
  NVML_ERROR_UNINITIALIZED,
  NVML_ERROR_INVALID_ARGUMENT,
  NVML_ERROR_NOT_SUPPORTED,
  NVML_ERROR_NO_PERMISSION,
  NVML_ERROR_NOT_FOUND = 6,
  NVML_ERROR_INSUFFICIENT_SIZE,
  NVML_ERROR_DRIVER_NOT_LOADED = 9,
  NVML_ERROR_UNKNOWN = 999
};
enum nvmlTemperatureSensors_t { NVML_TEMPERATURE_GPU };
enum nvmlClockType_t { NVML_CLOCK_GRAPHICS, NVML_CLOCK_SM, NVML_CLOCK_MEM };
enum {
  NVML_DEVICE_NAME_BUFFER_SIZE = 64,
  NVML_DEVICE_NAME_V2_BUFFER_SIZE = 96,
  NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE = 80,
  NVML_DEVICE_SERIAL_BUFFER_SIZE = 30,
  NVML_DEVICE_UUID_BUFFER_SIZE = 80
};
typedef struct xlate_nvml_device *nvmlDevice_t;  // the device's number plus one
struct nvmlMemory_t {
  unsigned long long total, free, used;
};
struct nvmlUtilization_t {
  unsigned gpu, memory;
};
enum nvmlTemperatureThresholds_t { NVML_TEMPERATURE_THRESHOLD_SHUTDOWN, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN };
enum nvmlSamplingType_t { NVML_TOTAL_POWER_SAMPLES, NVML_GPU_UTILIZATION_SAMPLES, NVML_MEMORY_UTILIZATION_SAMPLES };
enum nvmlValueType_t { NVML_VALUE_TYPE_DOUBLE, NVML_VALUE_TYPE_UNSIGNED_INT };
union nvmlValue_t {
  double dVal;
  unsigned uiVal;
  unsigned long ulVal;
  unsigned long long ullVal;
};
struct nvmlSample_t {
  unsigned long long timeStamp;
  nvmlValue_t sampleValue;
};
constexpr unsigned long long nvmlClocksThrottleReasonNone = 0, nvmlClocksThrottleReasonGpuIdle = 0x1,
                             nvmlClocksThrottleReasonSwPowerCap = 0x4, nvmlClocksThrottleReasonHwSlowdown = 0x8,
                             nvmlClocksThrottleReasonSwThermalSlowdown = 0x20,
                             nvmlClocksThrottleReasonHwThermalSlowdown = 0x40,
                             nvmlClocksThrottleReasonHwPowerBrakeSlowdown = 0x80, nvmlClocksThrottleReasonAll = 0x1ff;

inline int xlate_nvml_index(nvmlDevice_t device) { return int(reinterpret_cast<uintptr_t>(device)) - 1; }

// Calls a function of AMD's library that takes a device's number and leaves one value, and gives that value over
// `unit`.
template <class Value, class... Arguments>
nvmlReturn_t xlate_nvml_sensor(unsigned *found, Value unit, const char *name, nvmlDevice_t device,
                               Arguments... arguments) {
  static void *const library = dlopen("librocm_smi64.so", RTLD_LAZY);
  static const bool is_ready = library && reinterpret_cast<int (*)(uint64_t)>(dlsym(library, "rsmi_init"))(0) == 0;
  const auto function =
      reinterpret_cast<int (*)(uint32_t, Arguments..., Value *)>(is_ready ? dlsym(library, name) : nullptr);
  Value value = 0;
  const bool is_known = function && function(xlate_nvml_index(device), arguments..., &value) == 0;
  return *found = unsigned(value / unit), is_known ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

inline nvmlReturn_t nvmlInit() { return NVML_SUCCESS; }
inline nvmlReturn_t nvmlShutdown() { return NVML_SUCCESS; }
inline const char *nvmlErrorString(nvmlReturn_t result) {
  static const char *const texts[] = {"Success", "Uninitialized", "Invalid Argument", "Not Supported"};
  return result <= NVML_ERROR_NOT_SUPPORTED ? texts[result] : "Unknown Error";
}

inline nvmlReturn_t nvmlDeviceGetCount(unsigned *count) {
  int found = 0;
  return (void)cudaGetDeviceCount(&found), *count = found, NVML_SUCCESS;
}
inline nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
  unsigned count;
  nvmlDeviceGetCount(&count), *device = reinterpret_cast<nvmlDevice_t>(uintptr_t(index) + 1);
  return index < count ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}
inline nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index) {
  return *index = xlate_nvml_index(device), NVML_SUCCESS;
}
inline nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned room) {
  cudaDeviceProp properties;
  if (cudaGetDeviceProperties(&properties, xlate_nvml_index(device))) return NVML_ERROR_INVALID_ARGUMENT;
  return std::snprintf(name, room, "%s", properties.name), NVML_SUCCESS;
}
inline nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
  int before;
  size_t unused, total;
  if (cudaGetDevice(&before) || cudaSetDevice(xlate_nvml_index(device)) || cudaMemGetInfo(&unused, &total) ||
      cudaSetDevice(before))
    return NVML_ERROR_INVALID_ARGUMENT;
  return *memory = {total, unused, total - unused}, NVML_SUCCESS;
}

// In milliwatts, degrees Celsius and percent.
inline nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *power) {
  return xlate_nvml_sensor<uint64_t>(power, 1000, "rsmi_dev_power_ave_get", device, 0u);
}
inline nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned *power) {
  return xlate_nvml_sensor<uint64_t>(power, 1000, "rsmi_dev_power_cap_get", device, 0u);
}
inline nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t, unsigned *degrees) {
  return xlate_nvml_sensor<int64_t>(degrees, 1000, "rsmi_dev_temp_metric_get", device, 0u, 0);
}
inline nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *load) {
  xlate_nvml_sensor<uint32_t>(&load->memory, 1, "rsmi_dev_memory_busy_percent_get", device);
  return xlate_nvml_sensor<uint32_t>(&load->gpu, 1, "rsmi_dev_busy_percent_get", device);
}

inline nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t, nvmlClockType_t, unsigned *rate) {
  return *rate = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t, nvmlClockType_t, unsigned *rate) {
  return *rate = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t, unsigned *speed) {
  return *speed = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t, unsigned long long *energy) {
  return *energy = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t, nvmlTemperatureThresholds_t, unsigned *degrees) {
  return *degrees = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t, unsigned long long *reasons) {
  return *reasons = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t, nvmlSamplingType_t, unsigned long long, nvmlValueType_t *,
                                         unsigned *count, nvmlSample_t *) {
  return *count = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlDeviceSetCpuAffinity(nvmlDevice_t) { return NVML_ERROR_NOT_SUPPORTED; }
inline nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t, char *text, unsigned) {
  return *text = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlDeviceGetSerial(nvmlDevice_t, char *text, unsigned) {
  return *text = 0, NVML_ERROR_NOT_SUPPORTED;
}
inline nvmlReturn_t nvmlSystemGetDriverVersion(char *text, unsigned) { return *text = 0, NVML_ERROR_NOT_SUPPORTED; }

#define nvmlInit_v2 nvmlInit
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex

#endif  // XLATE_CUDA_NVML_H
