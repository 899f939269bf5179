"""CMake files. The language CUDA and FindCUDA give way to the language GPU, which support/cmake defines."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from xlate.base.catalogue.libraries import links
from xlate.base.diagnostics import Code
from xlate.base.locations import SUPPORT
from xlate.cpp.edits import Edit, line_end
from xlate.porting import support
from xlate.porting.builds.compiler import Compiler, FlagRewriter
from xlate.project.builds import cmake
from xlate.project.builds.makefile import Word

MODULES = Path(support.DIRECTORY, "cmake")
_LINKS = [link for link in links() if link.cmake]
_TARGETS = {name.lower(): link.cmake for link in _LINKS for name in (*link.names, *link.cmake_names)}
_RENAMES = {
    r"CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES|CUDA(Toolkit)?_(TOOLKIT_)?INCLUDE(_DIRS?)?": "GPU_INCLUDE_DIRS",
    r"CUDAToolkit_LIBRARY_DIR|CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES": "GPU_LIBRARY_DIR",
    r"CUDA_TOOLKIT_ROOT_DIR|CUDAToolkit_(ROOT|LIBRARY_ROOT|TARGET_DIR)": "GPU_ROOT_DIR",
    r"CUDA(Toolkit)?_(FOUND|VERSION(_MAJOR|_MINOR)?)(_STRING)?": r"GPU_\2",
    r"CUDA_NVCC_FLAGS(_[A-Z]+)?": r"GPU_FLAGS\1",
    r"CMAKE_CUDA_(\w+)": r"CMAKE_GPU_\1",
    r"CUDA_(LIBRARIES|STANDARD\w*|ARCHITECTURES|SEPARABLE_COMPILATION)": r"GPU_\1",
    r"CUDA_(RESOLVE_DEVICE_SYMBOLS|RUNTIME_LIBRARY)": r"GPU_\1",
    r"cuda_std_(\d+)": r"cxx_std_\1",
    r"(?i:cuda_include_directories)": "include_directories",
    r"(?i:cuda_(add_(executable|library|cublas_to_target|cufft_to_target)))": r"gpu_\1",
}
_NAME = re.compile(r"(?<![\w:])CUDA::\w+|\w+")
_LANGUAGE_TEST = re.compile(r"\$<(?:COMPILE|LINK)_LANG(?:UAGE|_AND_ID):(?:\w+,)*(CUDA)\b")
_HOLDS_FLAGS = re.compile(r"FLAG|NVCC|CUDA|GENCODE|OPT", re.IGNORECASE)
_TAKES_FLAGS = re.compile(r".*_(options|definitions|properties|property)|cuda_add_\w+")
_READ_BY_SHELL = re.compile(r"(CMAKE_CUDA|CUDA_NVCC)_FLAGS\w*")
# The targets of CUDAToolkit that are not named after a library.
_NVIDIA_TARGETS = {"CUDA::nvml": "-lnvidia-ml", "CUDA::nvtx3": "-ldl"}
_UNSUPPORTED = ("cuda_compile", "cuda_compile_ptx", "cuda_compile_fatbin", "cuda_compile_cubin", "cuda_wrap_srcs")


def modules(compiler: Compiler, sources: Iterable[str]) -> Iterator[tuple[Path, str]]:
    """The files that a project with the CMake files `sources` needs, by their paths within it."""
    for path in sorted((SUPPORT / "cmake").iterdir()):
        yield MODULES / path.name, path.read_text()
    standards = re.findall(r"(?:CUDA_STANDARD\s+|cuda_std_)(2\d)", " ".join(sources))
    libraries = {link.cmake: compiler.library(link.names[0]) for link in _LINKS} | {"runtime": compiler.runtime}
    lines = [f"# How this project is built with {compiler.name}. -DNAME=VALUE or the environment sets these."]
    for name, default in compiler.variables.items():
        lines += [
            f'set({name} "$ENV{{{name}}}" CACHE STRING "")',
            f"if(NOT {name})",
            f'  set({name} "{default}")',
            "endif()",
        ]
    settings = {
        "COMPILER": compiler.name,
        "FLAGS": compiler.flags,
        "KERNEL_FLAGS": compiler.kernel_flags,
        "LANGUAGE": compiler.language,
        "SUFFIX": compiler.suffix.rpartition(".")[2],
        "STANDARD": max(["17", *standards]),
        "HOST_FLAGS": compiler.flags if compiler.compiles_host_code else compiler.host_flags,
        "C_FLAGS": compiler.host_flags,
        "LIBRARIES": ";".join(f"{name} {flags or ''}".strip() for name, flags in libraries.items()),
    }
    lines += ["", *(f'set(XLATE_{name} "{value}")' for name, value in settings.items())]
    if compiler.compiles_host_code:
        lines += ["if(NOT CMAKE_CXX_COMPILER)", f"  set(CMAKE_CXX_COMPILER {compiler.name})", "endif()"]
    yield MODULES / "settings.cmake", "\n".join([*lines, ""])


class CMakeRewriter(FlagRewriter):
    def __init__(self, shown: str, source: str, compiler: Compiler, is_top: bool) -> None:
        super().__init__(shown, source, compiler)
        for command in cmake.commands(source):
            if command.name == "project":
                self._project(command, is_top)
                is_top = False
            elif command.name in _UNSUPPORTED:
                reason = f"`{command.head.text}` runs nvcc outside any target"
                self._report(
                    command.head.start, Code.UNSUPPORTED_BUILD, reason, "List the sources in a target instead."
                )
            elif not self._drops(command):
                self._command(command)

    def _project(self, command: cmake.Command, is_top: bool) -> None:
        for word in command.arguments[1:]:
            if word.text != "CUDA":
                continue
            if "CXX" not in command.texts:
                self._replace(word.start, word.end, "CXX")
            elif self._source[word.start - 1] == " ":
                self._replace(word.start - 1, word.end, "")
            else:
                self._replace(word.start, word.end, "")
        if is_top:
            before, after = (
                f'include("${{CMAKE_CURRENT_LIST_DIR}}/{MODULES}/{name}.cmake")' for name in ("settings", "gpu")
            )
            new_line = line_end(self._source)
            self.edits.append(Edit(command.head.start, command.head.start, (before + new_line,), "build-file"))
            self.edits.append(Edit(command.end, command.end, (new_line + after,), "build-file"))

    def _drops(self, command: cmake.Command) -> bool:
        """The commands that look for CUDA, or choose its compiler or architectures, have nothing left to do."""
        name, first = command.name, next(iter(command.texts), "")
        finds = name in ("find_package", "check_language") and first in ("CUDA", "CUDAToolkit")
        enables = name == "enable_language" and {*command.texts} - {"OPTIONAL"} == {"CUDA"}
        chooses = name == "cuda_select_nvcc_arch_flags" or (name, first) == ("set", "CMAKE_CUDA_COMPILER")
        if finds or enables or chooses or (name == "include" and first.startswith("FindCUDA")):
            self._replace(command.head.start, command.end, "")
            return True
        return False

    def _command(self, command: cmake.Command) -> None:
        source, name, texts = self._source, command.name, command.texts
        variable = texts[:1] if name == "set" else texts[:2]
        names_flags = name in ("set", "list", "string") and any(map(_HOLDS_FLAGS.search, variable))
        if names_flags or _TAKES_FLAGS.fullmatch(name) or name == "target_link_libraries":
            words = [word for argument in command.arguments for word in self._words(argument.start, argument.end)]
            # Elsewhere CMake takes each item of a list for one flag, and drops those that repeat.
            is_shell = "SHELL:" in " ".join(texts) or any(map(_READ_BY_SHELL.fullmatch, variable))
            in_one_item = "$<" in " ".join(texts) or (
                name.endswith("_options") and any(map(_is_quoted, command.arguments))
            )
            self._flags(words, ";" if in_one_item and not is_shell else " ", keeps_pairs=is_shell)
        for place, word in enumerate(command.arguments):
            if word.text == "CUDA" and (name == "enable_language" or texts[place - 1].endswith("LANGUAGE")):
                self._replace(word.start, word.end, "GPU")
            elif name.endswith("link_libraries") and place and (target := _target(word.text)):
                self._replace(word.start, word.end, f"GPU::{target}")
        for word in (command.head, *command.arguments):
            for found in _LANGUAGE_TEST.finditer(source, word.start, word.end):
                self._replace(*found.span(1), "GPU")
            for found in _NAME.finditer(source, word.start, word.end):
                self._rename(found)

    def _rename(self, found: re.Match[str]) -> None:
        name, library = found[0], re.fullmatch(r"CUDA_(\w+)_LIBRAR(?:Y|IES)", found[0])
        if name.startswith("CUDA::"):
            if target := _target(name.removeprefix("CUDA::")):
                self._replace(*found.span(), f"GPU::{target}")
            elif self._compiler.is_nvcc:
                self._replace(*found.span(), _NVIDIA_TARGETS.get(name, name.replace("CUDA::", "-l")))
            else:
                self._report(
                    found.start(), Code.UNSUPPORTED_BUILD, f"`{name}` has no counterpart", "Link another library."
                )
        elif library and (target := _target(library[1])):
            self._replace(*found.span(), f"GPU_{target.upper()}_LIBRARIES")
        elif "cuda" in name.lower():
            for pattern, new in _RENAMES.items():
                if whole := re.fullmatch(pattern, name):
                    self._replace(*found.span(), whole.expand(new))


def _is_quoted(word: Word) -> bool:
    return word.text.startswith('"')


def _target(library: str) -> str | None:
    return _TARGETS.get(library.lower().removesuffix("_static"))
