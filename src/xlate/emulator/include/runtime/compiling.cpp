// Compiling at run time.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "modules.h"

namespace xlate::emu {

struct Source {
  std::string text, name, code{}, log{};
  std::map<std::string, std::string> headers{}, lowered_names{};
};

namespace {

namespace files = std::filesystem;

// A variable of this name points to what an expression names.
constexpr char pointer_prefix[] = "xlate_expression_";

std::string quoted(const std::string &word) {
  std::string text = " '";
  for (char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + "'";
}

std::string content_of(const files::path &path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// NVRTC's options that nvcc has too, and that bear on what the code does.
bool is_passed_on(const std::string &option) {
  for (const char *start :
       {"-D", "-U", "-I", "--define-macro", "--undefine-macro", "--include-path", "-std", "--std", "--pre-include"})
    if (option.rfind(start, 0) == 0) return true;
  return option[0] != '-';
}

}  // namespace

Source *new_source(const char *text, const char *name, int count, const char *const *headers,
                   const char *const *names) {
  Source *const made = new Source{text, name ? name : "default_program"};
  for (int i = 0; i < count; ++i) made->headers[names[i]] = headers[i];
  return made;
}

void delete_source(Source *source) { delete source; }

void add_expression(Source *source, const char *expression) {
  source->lowered_names.emplace(expression, pointer_prefix + std::to_string(source->lowered_names.size()));
}

const char *lowered_name(Source *source, const char *expression) {
  const auto found = source->lowered_names.find(expression);
  return found == source->lowered_names.end() ? nullptr : found->second.c_str();
}

void *symbol_in(void *shared_object, const char *name) {
  void *const found = dlsym(shared_object, name);
  return found && std::strncmp(name, pointer_prefix, sizeof pointer_prefix - 1) == 0 ? *static_cast<void **>(found)
                                                                                     : found;
}

bool compile(Source *source, bool as_hip, int count, const char *const *options) {
  std::string name = files::temp_directory_path() / "xlate-rtc-XXXXXX";
  if (!mkdtemp(name.data())) fatal("cannot make a directory to compile in");
  const files::path directory = name, included = directory / "include";
  for (const auto &[header, text] : source->headers) {
    const files::path path = included / files::path(header).relative_path().lexically_normal();
    if (*path.lexically_relative(included).begin() == "..") lacks("headers for NVRTC whose names lead upward");
    files::create_directories(path.parent_path()), std::ofstream(path) << text;
  }
  std::ofstream program(directory / "program.cu");
  program << (as_hip ? "#include <hip/hip_runtime.h>\n" : "") << "#line 1 " << files::path(source->name) << '\n'
          << source->text << '\n';
  for (const auto &[expression, pointer] : source->lowered_names)
    program << "extern \"C\" { __device__ __attribute__((used)) auto " << pointer << " = " << expression << "; }\n";
  program.close();

  std::string command = (as_hip ? "hipcc --genco" : "nvcc -ptx") + quoted("-I" + included.string());
  for (int i = 0; i < count; ++i) command += !as_hip && !is_passed_on(options[i]) ? "" : quoted(options[i]);
  command += quoted(directory / "program.cu") + " -o" + quoted(directory / "code") + " >" + quoted(directory / "log") +
             " 2>&1";
  const bool succeeded = std::system(("LD_PRELOAD= " + command).c_str()) == 0;
  source->code = content_of(directory / "code"), source->log = content_of(directory / "log");
  return files::remove_all(directory), succeeded;
}

Text code_of(Source *source) { return {source->code.c_str(), source->code.size() + 1}; }
Text log_of(Source *source) { return {source->log.c_str(), source->log.size() + 1}; }

}  // namespace xlate::emu
