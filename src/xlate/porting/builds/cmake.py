"""CMake files. The language CUDA becomes HIP, or for SYCL plain C++. `cmake_dialects` has the new words."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit, line_end
from xlate.porting.builds.cmake_dialects import HIP, MODULES, Dialect, link_named, linked
from xlate.porting.builds.compiler import Compiler, FlagRewriter
from xlate.project.builds import cmake
from xlate.project.builds.makefile import Word

_NAME = re.compile(r"(?<![\w:])CUDA::\w+|\$\{CUDA_\w*LIBRAR(?:Y|IES)\}|\w+")
_LANGUAGE_TEST = re.compile(r"\$<(COMPILE|LINK)_LANGUAGE:(?:\w+,)*(CUDA)\b")
_COMPILER_TEST = re.compile(r"\$<(?:(COMPILE|LINK)_LANG_AND_ID:CUDA,|CUDA_COMPILER_ID:)([\w,]+)>")
_HOLDS_FLAGS = re.compile(r"FLAG|NVCC|CUDA|GENCODE|OPT", re.IGNORECASE)
_TAKES_FLAGS = re.compile(r".*_(options|definitions|properties|property)|cuda_(add|compile)\w*|target_link_libraries")
_READ_BY_SHELL = re.compile(r"(CMAKE_CUDA|CUDA_NVCC)_FLAGS\w*")
_NAMES_LANGUAGE_FIRST = re.compile(r"check_(source_(compiles|runs)|compiler_flag|linker_flag)")
_NVCC = re.compile(r"nvcc|.*/nvcc|\$\{(CMAKE_CUDA_COMPILER|CUDA(Toolkit)?_NVCC_EXECUTABLE|NVCC\w*)\}")
_ENDS_COMMAND = re.compile(r"[A-Z_]{4,}|&&|\|\|?|;")
_CUDA_CODE = re.compile(r"\bcuda[A-Z]\w+\s*\(|__global__")
_STANDARD = re.compile(r"(?:CUDA_STANDARD\s+|cuda_std_)(\d\d)\b")
_HEADER_TARGET = re.compile(r"\b(Thrust|CUB|CCCL|libcudacxx)::\w+")
_PACKAGES = ("CUDA", "CUDAToolkit", "Thrust", "CUB", "CCCL", "libcudacxx")


class CMakeRewriter(FlagRewriter):
    def __init__(self, shown: str, source: str, compiler: Compiler, dialect: Dialect) -> None:
        super().__init__(shown, source, compiler)
        self._dialect, self._first_project = dialect, None
        for command in cmake.commands(source):
            if command.name == "project":
                self._project(command)
                self._first_project = self._first_project or command
            elif not self._drops(command) and not self._replaces(command):
                self._command(command)

    def start_project(self, packages: Sequence[str]) -> None:
        """For the top file: read the port's own files around `project()`, and find the target's packages."""
        if command := self._first_project:
            before, after = (
                f'include("${{CMAKE_CURRENT_LIST_DIR}}/{MODULES}/{name}.cmake")'
                for name in ("settings", self._dialect.name)
            )
            lines, new_line = [after, *(f"find_package({name} REQUIRED)" for name in packages)], line_end(self._source)
            self.edits.append(Edit(command.head.start, command.head.start, (before + new_line,), "build-file"))
            self.edits.append(Edit(command.end, command.end, (new_line + new_line.join(lines),), "build-file"))

    def _project(self, command: cmake.Command) -> None:
        for word in (word for word in command.arguments[1:] if word.text == "CUDA"):
            if self._dialect.language not in command.texts:
                self._replace(word.start, word.end, self._dialect.language)
            else:
                self._replace(word.start - (self._source[word.start - 1] == " "), word.end, "")

    def _drops(self, command: cmake.Command) -> bool:
        """The commands that look for CUDA, or choose its compiler or architectures, have nothing left to do."""
        name, (first, second, *_) = command.name, [*command.texts, "", ""]
        finds = name in ("find_package", "check_language") and first in _PACKAGES
        enables = name == "enable_language" and {*command.texts} - {"OPTIONAL"} == {"CUDA"}
        changed = first if name in ("set", "unset") else second if (name, first) == ("list", "APPEND") else ""
        chooses = name == "cuda_select_nvcc_arch_flags" or changed in (
            "CMAKE_CUDA_COMPILER",
            "CMAKE_CUDA_ARCHITECTURES",
        )
        if finds or enables or chooses or (name == "include" and first.startswith("FindCUDA")):
            self._replace(command.head.start, command.end, "")
            return True
        return False

    def _replaces(self, command: cmake.Command) -> bool:
        """The commands that become others as a whole."""
        name, texts = command.name, command.texts
        if name == "thrust_create_target" and texts:
            self._replace(command.head.start, command.end, f"add_library({texts[0]} INTERFACE)")
            return True
        sought = next(filter(None, map(link_named, texts[1:3])), None) if name == "find_library" else None
        adds = re.fullmatch(r"cuda_add_(\w+)_to_target", name)
        link = sought or (adds and link_named(adds[1]))
        if link and texts:
            items = " ".join(linked(link, self._dialect, self._compiler))
            self._replace(command.head.start, command.end, f"{'set' if sought else 'gpu_link'}({texts[0]} {items})")
        return bool(link)

    def _command(self, command: cmake.Command) -> None:
        self._check(command)
        self._rewrite_flags(command)
        self._rewrite_custom_command(command)
        self._rewrite_arguments(command)
        source, start = self._source, command.head.start
        for found in _COMPILER_TEST.finditer(source, start, command.end):
            true = f"$<{found[1]}_LANGUAGE:{self._dialect.language}>" if found[1] else "$<BOOL:1>"
            self._replace(*found.span(), true if "NVIDIA" in found[2] else "$<BOOL:0>")
        for found in _HEADER_TARGET.finditer(source, start, command.end):
            self._library(*found.span(), "cudart")
        for found in _STANDARD.finditer(source, start, command.end):
            if int(found[1]) < self._compiler.standard or found[1] == "98":
                self._replace(found.start(), found.end(), self._renamed(found[0][:-2] + str(self._compiler.standard)))
        for word in (command.head, *command.arguments):
            for found in _LANGUAGE_TEST.finditer(source, word.start, word.end):
                self._replace(*found.span(2), self._dialect.language)
            for found in _NAME.finditer(source, word.start, word.end):
                self._rename(found)

    def _check(self, command: cmake.Command) -> None:
        name, start, module = command.name, command.head.start, re.fullmatch(r"cuda_compile_(\w+)", command.name)
        if module and self._dialect is HIP and command.arguments:
            self._replace(start, command.arguments[0].start, f"hip_compile_module({module[1]} ")
        elif module or name == "cuda_wrap_srcs":
            reason = f"`{command.head.text}` runs nvcc outside any target"
            self._report(start, Code.UNSUPPORTED_BUILD, reason, "List the sources in a target instead.")
        elif name != "message" and any(map(_CUDA_CODE.search, command.texts)):
            reason = "CUDA code inside a CMake file is not translated"
            self._report(start, Code.BUILD_FLAG, reason, "If the port needs it, move it to a file of its own.")

    def _rewrite_flags(self, command: cmake.Command) -> None:
        name, texts = command.name, command.texts
        variable = texts[:1] if name == "set" else texts[:2]
        names_flags = name in ("set", "list", "string") and any(map(_HOLDS_FLAGS.search, variable))
        if names_flags or _TAKES_FLAGS.fullmatch(name):
            words = [word for argument in command.arguments for word in self._words(argument.start, argument.end)]
            # Elsewhere CMake takes each item of a list for one flag, and drops those that repeat.
            text, is_nvccs = " ".join(texts), any(map(_READ_BY_SHELL.fullmatch, variable))
            is_shell = "SHELL:" in text or is_nvccs
            in_one_item = "$<" in text or (name.endswith("_options") and any(map(_is_quoted, command.arguments)))
            may_be_hosts = not (is_nvccs or _LANGUAGE_TEST.search(text) or _COMPILER_TEST.search(text))
            self._flags(
                words, ";" if in_one_item and not is_shell else " ", keeps_pairs=is_shell, may_be_hosts=may_be_hosts
            )

    def _rewrite_custom_command(self, command: cmake.Command) -> None:
        for place, (before, word) in enumerate(pairwise(command.arguments), 2):
            if before.text == "COMMAND" and _NVCC.fullmatch(word.text.strip('"')):
                rest = (each for each in command.arguments[place:] if each.text != "ARGS")
                given = takewhile(lambda each: not _ENDS_COMMAND.fullmatch(each.text), rest)
                self._replace(word.start, word.end, self._dialect.command)
                self._flags([each for one in given for each in self._words(one.start, one.end)], may_be_hosts=False)

    def _rewrite_arguments(self, command: cmake.Command) -> None:
        """Languages, architectures and libraries."""
        name, words, texts = command.name, command.arguments, command.texts
        lists_libraries = name.endswith("link_libraries") or (
            name in ("set", "list") and "LIB" in " ".join(texts[:2]).upper()
        )
        for place, word in enumerate(words):
            before = texts[place - 1] if place else ""
            if word.text == "CUDA" and before == "LANGUAGE" and self._dialect is not HIP:
                self._replace(words[place - 1].start, word.end, "SYCL_KERNELS ON")
            elif word.text == "CUDA" and (
                name == "enable_language"
                or before.endswith("LANGUAGE")
                or (not place and _NAMES_LANGUAGE_FIRST.fullmatch(name))
            ):
                self._replace(word.start, word.end, self._dialect.language)
            elif (
                word.text == "CUDA_ARCHITECTURES"
                and name.startswith("set_")
                and words[place + 1 :]
                and self._dialect is HIP
            ):
                last = words[-1] if name == "set_property" else words[place + 1]
                self._replace(word.start, last.end, 'HIP_ARCHITECTURES "${CMAKE_HIP_ARCHITECTURES}"')
            elif (
                lists_libraries
                and (place or name == "link_libraries")
                and texts[place].islower() | (texts[place] in ("cublasLt", "nvToolsExt"))
            ):
                self._library(word.start + _is_quoted(word), word.end - _is_quoted(word), texts[place])

    def _library(self, start: int, end: int, name: str) -> bool:
        if link := link_named(name):
            self._replace(start, end, ";".join(linked(link, self._dialect, self._compiler)))
            if link.note:
                self._report(start, Code.BUILD_FLAG, f"`{name}` {link.note}", "It was dropped.")
        return link is not None

    def _rename(self, found: re.Match[str]) -> None:
        name = found[0]
        if name.startswith("CUDA::"):
            if not self._library(*found.span(), name.removeprefix("CUDA::")):
                self._report(
                    found.start(), Code.UNSUPPORTED_BUILD, f"`{name}` has no counterpart", "Link another library."
                )
        elif name.startswith("$"):
            self._library(*found.span(), name[len("${CUDA_") : name.rindex("LIBRAR")].rstrip("_") or "cudart")
        elif "cuda" in name.lower():
            self._replace(*found.span(), self._renamed(name))

    def _renamed(self, text: str) -> str:
        def word(found: re.Match[str]) -> str:
            matches = ((re.fullmatch(pattern, found[0]), new) for pattern, new in self._dialect.renames.items())
            return next((whole.expand(new) for whole, new in matches if whole), found[0])

        return re.sub(r"\w+", word, text)


def _is_quoted(word: Word) -> bool:
    return word.text.startswith('"')
