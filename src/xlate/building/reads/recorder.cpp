// Preloaded into builds and runs, this library notes the files and environment variables that they ask for.
//
// Each note is a letter, a name and a NUL, appended to the file that XLATE_READS names. witness.py reads them.
// The library also goes into compilers that bring a C++ library of their own, so it uses the C library alone.
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

enum Note : char { program = 'p', was_read = 'r', looked_for = 'l', written = 'w', variable = 'v' };

char *find_variable(const char *name) {
  const size_t length = strlen(name);
  for (char **entry = environ; length && entry && *entry; ++entry)
    if (!strncmp(*entry, name, length) && (*entry)[length] == '=') return *entry + length + 1;
  return nullptr;
}

// The path is kept, since a program may clear its environment. It is empty for the process that is left out.
const char *log_path() {
  static char path[PATH_MAX];
  static bool is_known;
  if (!is_known && environ) {
    const char *const named = find_variable("XLATE_READS"), *const left_out = find_variable("XLATE_READS_EXCEPT");
    if (named && strlen(named) < sizeof path && !(left_out && atol(left_out) == getpid())) strcpy(path, named);
    is_known = true;
  }
  return path;
}

// Keeps a loop that asks for the same thing from filling the log. A note that is forgotten is merely written again.
bool is_repeated(const char *note) {
  constexpr size_t slots = 1 << 12;
  static uint64_t seen[slots];
  uint64_t hash = 14695981039346656037u;
  for (; *note; ++note) hash = (hash ^ static_cast<unsigned char>(*note)) * 1099511628211u;
  return __atomic_exchange_n(&seen[(hash >> 20) % slots], hash, __ATOMIC_RELAXED) == hash;
}

// The log is opened for each note, so that the program finds its descriptors as it would without this library.
void append(const char *note) {
  if (is_repeated(note)) return;
  const long log = syscall(SYS_openat, AT_FDCWD, log_path(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (log < 0) return;
  syscall(SYS_write, log, note, strlen(note) + 1);
  syscall(SYS_close, log);
}

// Writes the path of an open directory, and returns its length. That is 0 if there is none.
size_t spell_directory(int directory, char *path) {
  if (directory == AT_FDCWD) return getcwd(path, PATH_MAX) ? strlen(path) : 0;
  char link[32];
  snprintf(link, sizeof link, "/proc/self/fd/%d", directory);
  const ssize_t length = readlink(link, path, PATH_MAX);
  return length < 0 ? 0 : length;
}

// A relative path starts from `directory`.
void note(Note kind, const char *name, int directory = AT_FDCWD) {
  const int error = errno;
  if (name && *name && *log_path() && strlen(name) < PATH_MAX) {
    char text[2 * PATH_MAX + 2], *end = text;
    *end++ = kind;
    const bool is_relative = kind != variable && *name != '/';
    const size_t length = is_relative ? spell_directory(directory, end) : 0;
    if (length) end += length, *end++ = '/';
    strcpy(end, name);
    if (length || !is_relative) append(text);
  }
  errno = error;
}

void note_opening(bool opened, const char *path, int flags, int directory = AT_FDCWD) {
  const bool reads = (flags & O_ACCMODE) != O_WRONLY && !(flags & (O_TRUNC | O_EXCL));
  if (!opened || flags & O_PATH || (flags & O_TMPFILE) == O_TMPFILE) return note(looked_for, path, directory);
  if (reads) note(was_read, path, directory);
  if ((flags & O_ACCMODE) != O_RDONLY || !reads) note(written, path, directory);
}

int flags_of(const char *mode) {
  const int access = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
  return access | (*mode == 'w' ? O_TRUNC : 0);
}

mode_t mode_among(int flags, va_list more) {
  return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(more, mode_t) : 0;
}

int note_library(dl_phdr_info *library, size_t, void *) {
  if (strchr(library->dlpi_name, '/')) note(was_read, library->dlpi_name);
  return 0;
}

// The dynamic loader opens libraries by system calls of its own. At the end the list has those of dlopen too.
__attribute__((destructor)) void note_libraries() { dl_iterate_phdr(note_library, nullptr); }

__attribute__((constructor)) void note_program() {
  const int error = errno;
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) > 0) note(program, path);
  note_libraries();
  errno = error;
}

// In glibc 2.33 the old names of stat are found only by their versions: those of x86-64, and of ARM and POWER.
void *next_definition(void **known, const char *name) {
  if (!*known) *known = dlsym(RTLD_NEXT, name);
  if (!*known) *known = dlvsym(RTLD_NEXT, name, "GLIBC_2.2.5");
  if (!*known) *known = dlvsym(RTLD_NEXT, name, "GLIBC_2.17");
  return *known;
}

}  // namespace

// Defines the C library's function `name`, whatever its header declares. The body finds the real one with REAL.
#define HOOK(result, name, ...)                                                                     \
  static void *real_##name;                                                                         \
  extern "C" __attribute__((visibility("default"))) result hook_##name(__VA_ARGS__) __asm__(#name); \
  result hook_##name(__VA_ARGS__)
#define REAL(name) reinterpret_cast<decltype(&hook_##name)>(next_definition(&real_##name, #name))

// `parameters` and `arguments` are lists in parentheses. `noting` is a statement that may use `result`.
#define UNPACK(...) __VA_ARGS__
#define FORWARD(type, name, parameters, arguments, noting) \
  HOOK(type, name, UNPACK parameters) {                    \
    type const result = REAL(name) arguments;              \
    noting;                                                \
    return result;                                         \
  }
// Most functions have a second name, for programs that ask for large files.
#define FORWARD_BOTH(type, name, ...) FORWARD(type, name, __VA_ARGS__) FORWARD(type, name##64, __VA_ARGS__)

#define FORWARD_OPEN(name, parameters, arguments, directory)                \
  HOOK(int, name, UNPACK parameters, ...) {                                 \
    va_list more;                                                           \
    va_start(more, flags);                                                  \
    const int file = REAL(name)(UNPACK arguments, mode_among(flags, more)); \
    va_end(more);                                                           \
    note_opening(file >= 0, path, flags, directory);                        \
    return file;                                                            \
  }

// clang-format off
FORWARD_OPEN(open, (const char *path, int flags), (path, flags), AT_FDCWD)
FORWARD_OPEN(open64, (const char *path, int flags), (path, flags), AT_FDCWD)
FORWARD_OPEN(openat, (int at, const char *path, int flags), (at, path, flags), at)
FORWARD_OPEN(openat64, (int at, const char *path, int flags), (at, path, flags), at)
FORWARD(int, __open_2, (const char *path, int flags), (path, flags), note_opening(result >= 0, path, flags))
FORWARD(int, __open64_2, (const char *path, int flags), (path, flags), note_opening(result >= 0, path, flags))
FORWARD(int, __openat_2, (int at, const char *path, int flags), (at, path, flags),
        note_opening(result >= 0, path, flags, at))
FORWARD(int, __openat64_2, (int at, const char *path, int flags), (at, path, flags),
        note_opening(result >= 0, path, flags, at))
FORWARD_BOTH(FILE *, fopen, (const char *path, const char *mode), (path, mode),
             note_opening(result, path, flags_of(mode)))
FORWARD_BOTH(FILE *, freopen, (const char *path, const char *mode, FILE *old), (path, mode, old),
             note_opening(result, path, flags_of(mode)))
FORWARD(DIR *, opendir, (const char *path), (path), note_opening(result, path, O_RDONLY))
FORWARD_BOTH(int, scandir, (const char *path, void *list, void *filter, void *order), (path, list, filter, order),
             note_opening(result >= 0, path, O_RDONLY))

FORWARD_BOTH(int, creat, (const char *path, mode_t mode), (path, mode), note(written, path))
FORWARD_BOTH(int, mkstemp, (char *path), (path), note(written, path))
FORWARD(int, mkdir, (const char *path, mode_t mode), (path, mode), note(result ? looked_for : written, path))
FORWARD(int, rename, (const char *old, const char *path), (old, path), note(written, path))

FORWARD(int, access, (const char *path, int mode), (path, mode), note(looked_for, path))
FORWARD(int, faccessat, (int at, const char *path, int mode, int flags), (at, path, mode, flags),
        note(looked_for, path, at))
FORWARD_BOTH(int, stat, (const char *path, void *status), (path, status), note(looked_for, path))
FORWARD_BOTH(int, lstat, (const char *path, void *status), (path, status), note(looked_for, path))
FORWARD_BOTH(int, fstatat, (int at, const char *path, void *status, int flags), (at, path, status, flags),
             note(looked_for, path, at))
FORWARD(int, statx, (int at, const char *path, int flags, unsigned mask, void *status),
        (at, path, flags, mask, status), note(looked_for, path, at))
// Programs that were built for a glibc before 2.33 call these instead.
FORWARD_BOTH(int, __xstat, (int version, const char *path, void *status), (version, path, status),
             note(looked_for, path))
FORWARD_BOTH(int, __lxstat, (int version, const char *path, void *status), (version, path, status),
             note(looked_for, path))
// clang-format on

// Allocators call these while the dynamic loader is at work, so they must not ask it for the real ones.
extern "C" __attribute__((visibility("default"))) char *getenv(const char *name) noexcept {
  note(variable, name);
  return find_variable(name);
}

extern "C" __attribute__((visibility("default"))) char *secure_getenv(const char *name) noexcept {
  return getauxval(AT_SECURE) ? nullptr : getenv(name);
}
