"""A Makefile from nvcc to icpx."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from xlate.base.catalogue.libraries import libraries
from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit
from xlate.porting.builds.compiler import Compiler, kernel_flags
from xlate.porting.builds.makefiles import MakefileRewriter
from xlate.project.builds import flags
from xlate.project.builds.flags import LENIENCY
from xlate.project.builds.makefile import Word
from xlate.project.builds.nvcc_usage import NvccUsage, program_of
from xlate.project.references import ProjectFiles

# icpx defaults to fast math and to ranges that fit an int, and without optimisation its sub-groups diverge wrongly.
# The noundef analysis would drop a branch whose other side hands an unset variable to a wrapper of a shuffle.
_BASIC = "-O2 -fno-sycl-id-queries-fit-in-int"
_MATH = (
    "-fp-model=precise -ffp-contract=fast-honor-pragmas -foffload-fp32-prec-div -foffload-fp32-prec-sqrt",
    "-no-intel-lib=libimf -Wno-overriding-option",
)
_LENIENCY = (LENIENCY, "-Wno-pass-failed -Xclang -no-enable-noundef-analysis")
THROUGH_POINTERS = "XLATE_CALLS_THROUGH_POINTERS"
"""The option of a port whose compiler has to accept calls through function pointers."""
_AS_C = "-x c -fp-model=precise"
_VARIABLES = """\
# The device to compile for: cpu, intel (GPUs), nvidia or amd.
SYCL_TARGET ?= cpu
NVIDIA_ARCH ?= {arch}
AMD_ARCH ?= gfx90a
# pvc, bmg or dg2 compiles ahead of time, with ocloc. Without one, the driver compiles when the program starts.
INTEL_ARCH ?=
SYCL_AHEAD_OF_TIME = -fsycl-targets=spir64_gen -Xsycl-target-backend "-device $(INTEL_ARCH)"
SYCL_FOR_cpu = -fsycl-targets=spir64
SYCL_FOR_intel = $(if $(INTEL_ARCH),$(SYCL_AHEAD_OF_TIME),-fsycl-targets=spir64)
SYCL_FOR_nvidia = -fsycl-targets=nvptx64-nvidia-cuda -Xsycl-target-backend --cuda-gpu-arch=$(NVIDIA_ARCH) \\
  {like_nvcc}
SYCL_FOR_amd = -fsycl-targets=amdgcn-amd-amdhsa -Xsycl-target-backend --offload-arch=$(AMD_ARCH)
# The arithmetic that nvcc gives, and what else it accepts.
SYCL_MATH = {math}
SYCL_LENIENCY = {leniency}
SYCL_FLAGS ?= -fsycl $(or $(SYCL_FOR_$(SYCL_TARGET)),$(error SYCL_TARGET must be cpu, intel, nvidia or amd)) \\
  {basic} $(SYCL_MATH) $(SYCL_LENIENCY){forced}"""


@dataclass(frozen=True)
class Needs:
    """What a project's sources ask of its build."""

    host_code_uses_sycl: bool
    c_code_uses_sycl: bool
    forced_header: str
    """One that has to come before all else."""
    headers: Collection[str]
    """The support headers that it uses."""
    c_code_calls_sycl: bool = False
    """Whether C files use the runtime. Unless they are compiled as SYCL, they do so through its interface for C."""
    calls_through_pointers: bool = False
    linked_source: str = ""
    """The definitions of that interface, for a program that has no file with kernels to hold them."""
    plain_sources: Collection[str] = ()
    """The names of the host files that need no SYCL, such as a tool that the build runs."""
    fails_on_warnings: bool = False
    """icpx warns of other things than the original's compilers. `-Xclang` wins wherever the build's flag stands."""

    @property
    def flags(self) -> str:
        words = [f"-include {self.forced_header}"] if self.forced_header else []
        words += ["-Xclang -fsycl-allow-func-ptr"] if self.calls_through_pointers else []
        words += ["-Xclang -Wno-error"] if self.fails_on_warnings else []
        for library in libraries().values():
            words += [flags for header, flags in library.sycl_flags.items() if header in self.headers]
        return "".join(f" {word}" for word in dict.fromkeys(words))


def _flag_for_icpx(flag: flags.Flag, value: str, needs: Needs) -> str:
    """A build may name a library that the program does not use. The port then needs no oneMKL."""
    if flag.library and flag.library.sycl_only_with and flag.library.sycl_only_with not in needs.headers:
        return ""
    return flags.with_standard(" ".join(flag.for_icpx(value)), 17)


def icpx(project: ProjectFiles, needs: Needs, suffix: str = ".cpp") -> Compiler:
    return Compiler(
        "icpx",
        " ".join(["-fsycl ${SYCL_TARGET_FLAGS}", _BASIC, *_MATH, *_LENIENCY]) + needs.flags,
        lambda flag, value: _flag_for_icpx(flag, value, needs),
        {"SYCL_TARGET_FLAGS": "-fsycl-targets=spir64"},
        compiles_host_code=True,
        standard=17,
        suffix=suffix,
        kernel_flags=kernel_flags(project, "-O2"),
    )


class SyclMakefile(MakefileRewriter):
    flags_variable = "SYCL_FLAGS"
    toolkit_flags = MappingProxyType({"-I": "", "-L": ""})
    c_compiler = f"icpx -O2 {_AS_C}"
    nested_arch = ""

    def __init__(self, shown: str, source: str, usage: NvccUsage, project: ProjectFiles, needs: Needs) -> None:
        self._needs = needs
        super().__init__(shown, source, icpx(project, needs), usage, bool(project.c_files))

    def _compiler_command(self, words: Sequence[Word], prefix: str, name: str) -> None:
        """With -fsycl, icpx compiles C as C++. So C files get a command of their own."""
        head, inputs = words[0], self._inputs(words)
        if self._needs.linked_source and not self._usage.only_compiles(words):
            self.edits.append(Edit(head.end, head.end, (f" {self._needs.linked_source}",), "makefile"))
        if self._needs.c_code_uses_sycl or not any(each.has_c for each in inputs):
            if self._usage.may_be_either(name) and self._needs_icpx(words):
                self._replace(head, head, prefix + self._if_ours(name, name, self._instead_of(name)))
            else:
                self._name_compiler(head, prefix, name)
        elif self._usage.only_compiles(words) and not any(each.has_cxx for each in inputs):
            self._replace(head, head, prefix + self.c_compiler)
            self._append(words, f" {self._for_c(words)}")
        else:
            for each in self._compile_c_apart(words, prefix, name):
                self._replace(each.word, each.word, each.text)

    def _for_c(self, words: Sequence[Word]) -> str:
        return self._c_standard(words) or flags.C_STANDARD

    def _for_built_in_rule(self, words: Sequence[Word]) -> str:
        return "" if self._needs.c_code_uses_sycl else f"{_AS_C} {self._for_c(words)}"

    def _host_command(self, words: Sequence[Word], prefix: str) -> None:
        head, needs = words[0], self._needs
        has_c_calls = needs.c_code_calls_sycl and not needs.c_code_uses_sycl
        if has_c_calls and self._links(words, ".o", ".a", ".c") and not self._usage.may_be_archiver(program_of(words)):
            self._compiler_command(words, prefix, "nvcc")
        elif self._needs_icpx(words):
            self._replace(head, head, prefix + self._instead_of(head.text.removeprefix(prefix)))

    def _links(self, words: Sequence[Word], *suffixes: str) -> bool:
        texts = self._usage.expanded(words)
        has_input = any(not each.suffixes.isdisjoint(suffixes) for each in self._inputs(words))
        return "-c" not in texts and "-o" in texts and has_input

    def _needs_icpx(self, words: Sequence[Word]) -> bool:
        """Only icpx can link kernels, and compile what includes SYCL's headers."""
        needs, inputs = self._needs, self._inputs(words)
        cxx = {each.text.rpartition("/")[2] for each in inputs if each.has_cxx}
        compiles_cxx = needs.host_code_uses_sycl and not cxx.issubset(needs.plain_sources)
        compiles_c = needs.c_code_uses_sycl and any(each.has_c for each in inputs)
        return (self._links(words, ".o", ".a") and self._usage.runs_nvcc) or compiles_cxx or compiles_c

    def _other_word(self, word: Word) -> None:
        if word.text == "-O0":
            self._replace(word, word, "-O1")
            reason = "`-O0` became `-O1`, since unoptimised sub-group operations give wrong results on the CPU"
            self._report(word.start, Code.BUILD_FLAG, reason, "A program without warp operations can go back to -O0.")
        else:
            super()._other_word(word)

    def _arch_flag(self, value: str) -> str:
        return ""

    def _definitions(self) -> dict[str, str]:
        variables = self._usage.arch_variables
        arch = f"$({min(variables)})" if variables else "sm_90"
        math, leniency, like_nvcc = (" \\\n  ".join(lines) for lines in (_MATH, _LENIENCY, flags.LIKE_NVCC))
        text = _VARIABLES.format(
            like_nvcc=like_nvcc, arch=arch, basic=_BASIC, math=math, leniency=leniency, forced=self._needs.flags
        )
        return {"SYCL_FLAGS": text}


class SyclAutomakefile(SyclMakefile):
    """configure makes icpx, with all its flags, the C++ compiler."""

    def _compiler_command(self, words: Sequence[Word], prefix: str, name: str) -> None:
        self._replace(words[0], words[0], f"{prefix}$(CXX)")

    def _host_command(self, words: Sequence[Word], prefix: str) -> None:
        pass
