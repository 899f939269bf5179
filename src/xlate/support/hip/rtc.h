// Compiling at run time, with NVRTC's options.
#ifndef XLATE_HIP_RTC_H
#define XLATE_HIP_RTC_H

#include <hip/hiprtc.h>

#include <string>
#include <vector>

// What only tunes NVIDIA's compiler is left out, as is the architecture: hipRTC compiles for the device that is there.
inline hiprtcResult xlate_rtcCompileProgram(hiprtcProgram program, int count, const char *const *options) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return hiprtcCompileProgram(program, count, const_cast<const char **>(options));
#else
  static const char *const starts[][2] = {{"-D", "-D"},
                                          {"--define-macro=", "-D"},
                                          {"-U", "-U"},
                                          {"--undefine-macro=", "-U"},
                                          {"-I", "-I"},
                                          {"--include-path=", "-I"},
                                          {"-std=", "-std="},
                                          {"--std=", "-std="},
                                          {"-include=", "--include="},
                                          {"--pre-include=", "--include="},
                                          {"-fmad=false", "-ffp-contract=off"},
                                          {"--fmad=false", "-ffp-contract=off"}};
  std::vector<std::string> kept;
  for (int i = 0; i < count; ++i) {
    std::string option = options[i];
    if (option.size() == 2 && std::string("DUI").find(option[1]) != option.npos && i + 1 < count)
      option += options[++i];
    for (const auto &start : starts)
      if (option.rfind(start[0], 0) == 0) kept.push_back(start[1] + option.substr(std::string(start[0]).size()));
  }
  std::vector<const char *> words;
  for (const std::string &word : kept) words.push_back(word.c_str());
  return hiprtcCompileProgram(program, int(words.size()), words.data());
#endif
}

#endif  // XLATE_HIP_RTC_H
