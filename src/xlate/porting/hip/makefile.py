"""A Makefile from nvcc to hipcc."""

from collections.abc import Sequence
from types import MappingProxyType

from xlate.base.catalogue.libraries import runtime_link
from xlate.cpp.edits import Edit
from xlate.porting.builds.compiler import Compiler
from xlate.porting.builds.makefiles import MakefileRewriter
from xlate.project import projects
from xlate.project.builds import flags, makefile
from xlate.project.builds.flags import LENIENCY
from xlate.project.builds.makefile import Word

DEFAULT_ARCH = "gfx90a"
# nvcc lets a program ignore error codes in silence.
_LENIENCY = f"{LENIENCY} -Wno-unused-result -Wno-unused-value"
_SOURCE_ENDINGS = tuple(projects.CUDA_UNITS | projects.HOST_UNITS)
_HOST_FLAGS = "-D__HIP_PLATFORM_AMD__ -I$(ROCM_PATH)/include"
# Without these, clang itself links no device code, or takes --offload-arch for OpenMP's.
_DEVICE_LINK = "--hip-link -Wno-unused-command-line-argument"
_ROCM = "/opt/rocm"


def hipcc(relocatable: bool) -> Compiler:
    linking = f" {flags.RDC} {_DEVICE_LINK}" if relocatable else ""
    return Compiler(
        "hipcc",
        f"{flags.ARCH}${{HIP_ARCH}}{linking} {_LENIENCY}",
        lambda flag, value: " ".join(flag.for_clang(value)),
        {
            "HIP_ARCH": DEFAULT_ARCH,
            "ROCM_PATH": _ROCM,
            "HIP_HOST_FLAGS": _HOST_FLAGS.replace("$(ROCM_PATH)", "${ROCM_PATH}"),
        },
        host_flags="${HIP_HOST_FLAGS} -Wno-unused-result",
        runtime=f"-L${{ROCM_PATH}}/lib {runtime_link().hip}",
        language="-x hip",
    )


class HipMakefile(MakefileRewriter):
    flags_variable = "HIP_FLAGS"
    toolkit_flags = MappingProxyType({"-I": "$(HIP_HOST_FLAGS)", "-L": "-L$(ROCM_PATH)/lib"})
    nested_arch = flags.ARCH + "$(HIP_ARCH)"

    def _compiler_command(self, words: Sequence[Word], prefix: str, name: str) -> None:
        self._name_compiler(words[0], prefix, name)
        if "-c" not in self._usage.expanded(words):
            self._separate_objects(words)

    def _host_command(self, words: Sequence[Word], prefix: str) -> None:
        usage, head, texts = self._usage, words[0], self._usage.expanded(words)
        if usage.links_device_code and "-o" in texts and "-c" not in texts:
            self._replace(head, head, f"{prefix}hipcc $(HIP_FLAGS)")
        elif "-c" in texts and usage.compiles_host_code_against_cuda and not usage.names_toolkit_headers(words):
            self._replace(head, head, f"{head.text} $(HIP_HOST_FLAGS)")

    def _separate_objects(self, words: Sequence[Word]) -> None:
        """hipcc reads every file that follows a source as a source, until `-x none`."""
        after_source = False
        for word, files in self._input_files(words):
            sources = any(file.endswith(_SOURCE_ENDINGS) for file in files)
            objects = any(file.rstrip(")").endswith((".o", ".a")) for file in files)
            if sources and objects:
                self._replace(word, word, f"$(filter-out %.o %.a,{word.text}) -x none $(filter %.o %.a,{word.text})")
            elif objects and after_source:
                self.edits.append(Edit(word.start, word.start, ("-x none ",), "makefile"))
            after_source = (after_source or sources) and not objects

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
        values = {
            "HIP_FLAGS": " ".join([*needed, _LENIENCY]),
            "HIP_HOST_FLAGS": _HOST_FLAGS,
            "ROCM_PATH": _ROCM,
            "HIP_ARCH": DEFAULT_ARCH,
        }
        return {name: f"{name} ?= {value}" for name, value in values.items()}
