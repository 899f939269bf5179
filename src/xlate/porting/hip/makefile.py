"""A Makefile from nvcc to hipcc."""

import itertools
from collections.abc import Sequence
from types import MappingProxyType
from typing import NamedTuple

from xlate.base.catalogue.libraries import runtime_link
from xlate.porting.builds.compiler import Compiler, kernel_flags
from xlate.porting.builds.makefiles import MakefileRewriter
from xlate.project.builds import flags, makefile
from xlate.project.builds.flags import LENIENCY
from xlate.project.builds.inputs import OBJECTS, Input
from xlate.project.builds.makefile import Word
from xlate.project.builds.nvcc_usage import NvccUsage
from xlate.project.builds.reading import BuildFacts

DEFAULT_ARCH = "gfx90a"
# nvcc lets a program ignore error codes in silence.
_LENIENCY = f"{LENIENCY} -Wno-unused-result -Wno-unused-value"
_OBJECTS = " ".join(f"%{suffix}" for suffix in OBJECTS)
# hipcc's default, which it leaves out when it sees any -O, even one for the host alone.
_LEVEL = "-O3"
_HOST_FLAGS = "-D__HIP_PLATFORM_AMD__ -I$(ROCM_PATH)/include"
# Without these, clang itself links no device code, or takes --offload-arch for OpenMP's.
_DEVICE_LINK = f"--hip-link {flags.QUIET}"
_ROCM = "/opt/rocm"


def hipcc(project: BuildFacts, standard: int) -> Compiler:
    """`standard` is the oldest C++ that the port's libraries take."""
    linking = f" {flags.RDC} {_DEVICE_LINK}" if project.relocatable else ""
    return Compiler(
        "hipcc",
        f"{flags.ARCH}${{HIP_ARCH}}{linking} {_LEVEL} {_LENIENCY}",
        lambda flag, value: flags.with_standard(" ".join(flag.for_clang(value)), standard),
        {
            "HIP_ARCH": DEFAULT_ARCH,
            "ROCM_PATH": _ROCM,
            "HIP_HOST_FLAGS": _HOST_FLAGS.replace("$(ROCM_PATH)", "${ROCM_PATH}"),
        },
        host_flags="${HIP_HOST_FLAGS} -Wno-unused-result",
        runtime=f"-L${{ROCM_PATH}}/lib {runtime_link().hip}",
        standard=standard,
        kernel_flags=kernel_flags(project, _LEVEL),
    )


class CFiles(NamedTuple):
    """What a project's C files ask of its build."""

    exist: bool
    use_hip: bool


class HipMakefile(MakefileRewriter):
    flags_variable = "HIP_FLAGS"
    toolkit_flags = MappingProxyType({"-I": "$(HIP_HOST_FLAGS)", "-L": "-L$(ROCM_PATH)/lib"})
    c_compiler = "hipcc -x c"
    nested_arch = flags.ARCH + "$(HIP_ARCH)"

    def __init__(self, shown: str, source: str, compiler: Compiler, usage: NvccUsage, c_files: CFiles) -> None:
        self._c_files = c_files
        super().__init__(shown, source, compiler, usage, c_files.exist)

    def _for_c(self, words: Sequence[Word]) -> str:
        """In a C file, hipcc does not say which platform HIP's headers are for."""
        if self._usage.forces_cuda(words):
            return ""
        return f"{self._c_standard(words)} {'$(HIP_HOST_FLAGS)' if self._c_files.use_hip else ''}".strip()

    def _compiler_command(self, words: Sequence[Word], prefix: str, name: str) -> None:
        """clang refuses a C++ standard for a C file, and a C standard for any other."""
        inputs = self._inputs(words)
        for_c = self._for_c(words) if any(each.has_c for each in inputs) else ""
        if for_c and self._c_standard(words) and any(each.has_cxx for each in inputs):
            inputs = self._compile_c_apart(words, prefix, name)
        elif self._usage.may_be_either(name) and self._needs_hipcc(words):
            self._replace(words[0], words[0], prefix + self._if_ours(name, name, self._instead_of(name)))
        else:
            self._name_compiler(words[0], prefix, name)
            if for_c:
                self._append(words, f" {for_c}")
        if self._usage.forces_cuda(words):
            first = next((each for each in inputs if not each.is_option), None)
            if first and not self._usage.forces_cuda(words[: words.index(first.word)]):
                self._replace(first.word, first.word, f"-x hip {first.text}")
        else:
            self._mark_languages(inputs)

    def _host_command(self, words: Sequence[Word], prefix: str) -> None:
        usage, head, texts = self._usage, words[0], self._usage.expanded(words)
        if self._needs_hipcc(words):
            self._replace(head, head, prefix + self._instead_of(head.text.removeprefix(prefix)))
        elif "-c" in texts and usage.compiles_host_code_against_cuda and not usage.names_toolkit_headers(words):
            self._replace(head, head, f"{head.text} $(HIP_HOST_FLAGS)")

    def _needs_hipcc(self, words: Sequence[Word]) -> bool:
        """Whether it links what a host compiler cannot."""
        usage, texts = self._usage, self._usage.expanded(words)
        has_openmp = usage.compiles_openmp and not any(each.has_c or each.has_cxx for each in self._inputs(words))
        return (usage.links_device_code or has_openmp) and "-o" in texts and "-c" not in texts

    def _mark_languages(self, inputs: Sequence[Input]) -> None:
        """hipcc puts `-x` before each source, which holds for the objects that follow too.

        `-x none` ends that. But after any `-x` of the user's, hipcc marks no more sources.
        """
        after_source, marks = False, True
        for each in inputs:
            parts = []
            if not each.is_option:
                sources = f"$(filter-out {_OBJECTS},{each.text})" if each.has_objects else each.text
                parts.append(sources if marks else _with_language(each, sources))
                after_source = True
            if each.has_objects and after_source:
                parts += ["-x none", each.text if each.is_option else f"$(filter {_OBJECTS},{each.text})"]
                after_source = marks = False
            if parts or each.text != each.word.text:
                self._replace(each.word, each.word, " ".join(parts) or each.text)

    def _flags(self, words: Sequence[Word], *, may_be_hosts: bool) -> None:
        """hipcc takes the value of a flag for a source too, unless the two are one word."""
        for flag, value in itertools.pairwise(words):
            if flag.text == "-include" and any(file.endswith(".cuh") for file in self._usage.expanded([value])):
                self._replace(flag, value, f"--include={value.text}")
        super()._flags(words, may_be_hosts=may_be_hosts)

    def _arch_flag(self, value: str) -> str:
        return flags.ARCH + (value if makefile.sole_reference(value) in self._usage.arch_variables else "$(HIP_ARCH)")

    def _arch_variable(self, value: Word) -> None:
        self._replace(value, value, "$(HIP_ARCH)")

    def _definitions(self) -> dict[str, str]:
        usage = self._usage
        arch = f"$({min(usage.arch_variables)})" if usage.arch_variables else "$(HIP_ARCH)"
        needed = []
        if usage.relocatable or not usage.chooses_arch:
            needed.append(flags.ARCH + arch)
        if usage.relocatable:
            needed.append(flags.RDC)
        if usage.relocatable or usage.uses_openmp:
            needed.append(_DEVICE_LINK)
        if usage.optimizes_host_alone:
            needed.append(_LEVEL)
        values = {
            "HIP_FLAGS": " ".join([*needed, _LENIENCY]),
            "HIP_HOST_FLAGS": _HOST_FLAGS,
            "ROCM_PATH": _ROCM,
            "HIP_ARCH": DEFAULT_ARCH,
        }
        return {name: f"{name} ?= {value}" for name, value in values.items()}


def _with_language(sources: Input, text: str) -> str:
    if sources.has_c and sources.has_cxx:
        return f"-x c $(filter %.c,{text}) -x hip $(filter-out %.c,{text})"
    return f"-x {'c' if sources.has_c else 'hip'} {text}"
