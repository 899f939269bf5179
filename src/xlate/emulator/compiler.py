"""`nvcc` and `hipcc` on the emulator: preprocess, lower, and compile with the host compiler."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from xlate import emulator
from xlate.base import garbage
from xlate.cpp.edits import EditConflictError
from xlate.emulator import instrumentation, modules, stand_ins
from xlate.emulator.lowering import Options, lower
from xlate.project.builds import flags
from xlate.toolchains.command_line import CommandLine, Source, instead_of_device_link
from xlate.toolchains.model import Toolchain

_MACROS = {
    "cuda": "__CUDACC__ __NVCC__ __CUDACC_VER_MAJOR__=13 __CUDACC_VER_MINOR__=0 __CUDACC_VER_BUILD__=0".split(),
    "hip": ["__HIPCC__", "__HIP__", "__HIP_PLATFORM_AMD__"],
}
_DEVICE_MACROS = {"cuda": ["__CUDA_ARCH__=900"], "hip": ["__HIP_DEVICE_COMPILE__", "__AMDGCN__"]}
# nvcc includes its runtime unasked. hipcc does not, and a port that forgot to must fail here too.
_IMPLICIT_HEADER = {"cuda": "cuda_runtime.h", "hip": "xlate_implicit.h"}
_TESTS_THE_PASS = re.compile(rb"__CUDA_ARCH__|__HIP_DEVICE_COMPILE__|__AMDGCN__")
_HAS_REFERENCES = re.compile(
    rb"\bcudaBind(Texture|Surface)|^\s*((static|extern)\s+)?(texture|surface)\s*<", re.MULTILINE
)
_LACKS_CCCL = re.compile(rb"fatal error: '?(thrust|cub|cuda)/")
_USER_FILE = re.compile(r'^# 1 "([^<"][^"]*)"(?: 1)?$', re.MULTILINE)
# Kernels are always optimised. GPU code puns types freely, and gets no fused operations that it did not ask for.
_CODE = ["-O2", "-w", "-fpermissive", "-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off", "-pthread"]
_FUSED = ["-march=native", "-ffp-contract=fast"]
_OVERRIDDEN = re.compile(r"-O.*|-std=(c|gnu)\+\+(98|03|0x|11|1y|14)|-Werror.*")
_DEPENDENCIES = ("-MD", "-MMD")


def compile_for_emulator(toolchain: Toolchain, words: Sequence[str]) -> int:
    garbage.collect_seldom()
    hip = toolchain.kind.language == "hip"
    if "--version" in words or "-V" in words:
        print(f"xlate {toolchain.name}: Cuda compilation tools, release 13.0, V13.0.0")
        return 0
    if empty := instead_of_device_link(words):
        return subprocess.call([*toolchain.compiler, *empty])
    line = CommandLine.parse(flags.clang_to_host(words if hip else flags.nvcc_to_clang(words)), cpp_is_gpu=hip)
    if modules.FLAG in line.items and line.sources:
        line.output = line.output or modules.default_name(words, line.sources[0].path)
    with tempfile.TemporaryDirectory(prefix="xlate-") as scratch:
        try:
            _Compilation(toolchain, line, Path(scratch)).run()
        except subprocess.CalledProcessError as error:
            return error.returncode if error.returncode > 0 else 1
    return 0


class _Compilation:
    def __init__(self, toolchain: Toolchain, line: CommandLine, scratch: Path) -> None:
        self._toolchain, self._line, self._scratch = toolchain, line, scratch
        self._language = toolchain.kind.language
        self._flags = [word for word in line.flags if word not in ("-c", "--emit-static-lib", modules.FLAG)]
        self._is_module = modules.FLAG in line.items
        self._options = Options(self._language == "hip", toolchain.lockstep, toolchain.checked, self._is_module)
        if self._is_module:
            self._flags.append("-fPIC")

    def _compile(self, *words: str | Path) -> None:
        subprocess.run([*self._toolchain.compiler, *words], check=True)

    def run(self) -> None:
        line = self._line
        if not line.items:
            sys.exit(f"{self._toolchain.name}: error: no input files")
        objects: dict[Source, str] = {}
        for number, source in enumerate(line.sources):
            own_name = line.output or Path(source.path).with_suffix(".o").name
            objects[source] = (
                own_name if "-c" in line.items and not self._is_module else str(self._scratch / f"{number}.o")
            )
            self._source(source, objects[source])
        inputs = [objects[item] if isinstance(item, Source) else item for item in line.items]
        if "--emit-static-lib" in line.items:
            subprocess.run(["ar", "rcs", line.output or "a.a", *(w for w in inputs if w.endswith(".o"))], check=True)
        elif self._is_module:
            self._link(*objects.values(), *modules.LINK_FLAGS, "-s", "-o", self._scratch / "module.so")
            modules.write(self._scratch / "module.so", Path(str(line.output)))
        elif line.links:
            self._link(*self._for_side(inputs, gpu=False), "-o", line.output or "a.out")

    def _link(self, *words: str | Path) -> None:
        linked = stand_ins.in_place_of(words, lambda: emulator.math_libraries(self._toolchain))
        self._compile(*linked, f"-L{emulator.library(self._toolchain)}", "-lxlate_emu", "-pthread", "-ldl")

    def _source(self, source: Source, output: str) -> None:
        line = self._line
        gpu = source.language == "gpu"
        options = [word for word in self._for_side(self._flags, gpu=gpu) if not (gpu and _OVERRIDDEN.fullmatch(word))]
        if gpu and not any(word.startswith("-std=") for word in options):
            options.append("-std=gnu++17")
        options += [word for directory in emulator.include_dirs(self._toolchain) for word in ("-isystem", directory)]
        options += self._macros(gpu)
        if any(flag in options for flag in _DEPENDENCIES):
            options += [] if "-MT" in options else ["-MT", output]
            options += [] if "-MF" in options else ["-MF", str(Path(output).with_suffix(".d"))]
        named = ["-x", "c++" if gpu else source.language, source.path]
        if line.only_preprocesses:
            self._compile(*options, *named, *(["-o", line.output] if line.output else []))
        elif not gpu:
            self._make_object(output, *options, "-w", *named)
        else:
            host, options = self._preprocess_for_host(options, named)
            texts = [Path(name).read_bytes() for name in set(_USER_FILE.findall(host)) if Path(name).is_file()]
            tests_pass = any(map(_TESTS_THE_PASS.search, texts))
            if any(map(_HAS_REFERENCES.search, texts)):
                options.append("-DXLATE_EMU_REFERENCES")
                host = self._preprocess(*options, *_CODE, *named)
            device_macros = [f"-D{macro}" for macro in _DEVICE_MACROS[self._language]]
            device = self._preprocess(*options, *_CODE, *device_macros, *named) if tests_pass else None
            lowered = self._scratch / "lowered.ii"
            try:
                text = lower(host, device, self._options)
            except (ValueError, IndexError, RecursionError, EditConflictError):
                sys.exit(
                    f"{source.path}: error: the emulator cannot follow this file's syntax; see what nvcc says of it"
                )
            lowered.write_bytes(text.encode("latin-1"))
            code_flags = [word for word in options if re.match(r"-(std=|f|m|g|pg)", word)]
            self._make_object(output, *code_flags, *_CODE, *(_FUSED if self._toolchain.fused else []), lowered)

    def _make_object(self, output: str, *words: str | Path) -> None:
        checked = self._toolchain.checked
        self._compile(*words, *(instrumentation.FLAGS if checked else ()), "-c", "-o", output)
        if checked:
            subprocess.run([*instrumentation.RENAME, output], check=True)

    def _for_side(self, words: Sequence[str], *, gpu: bool) -> list[str]:
        """The flags for one file. One with kernels gets their arithmetic, which no flag for host code changes."""
        kept = []
        for side, word in flags.sides(words):
            if side == flags.FOR_DEVICE:
                kept += [word] if gpu and word in ("-ffast-math", "-fno-fast-math") else []
            elif not (gpu and flags.HOST_MATH.fullmatch(word)):
                kept.append(word)
            elif self._language == "hip" and not side:
                kept.append("-ffast-math" if word == "-Ofast" else word)
        return kept

    def _macros(self, gpu: bool) -> list[str]:
        macros = [f"__AMDGCN_WAVEFRONT_SIZE={self._toolchain.wave}"] if self._language == "hip" else []
        if self._toolchain.checked:
            macros.append("XLATE_EMU_CHECK")
        if not gpu:
            return [f"-D{macro}" for macro in macros]
        macros += [*_MACROS[self._language], "XLATE_EMU_LOWERING"]
        return [*(f"-D{macro}" for macro in macros), "-include", _IMPLICIT_HEADER[self._language]]

    def _preprocess_for_host(self, options: list[str], named: Sequence[str]) -> tuple[str, list[str]]:
        """The text and its options. NVIDIA's libcu++ replaces the emulator's only in a file that needs it."""
        with_cccl = emulator.with_cccl(self._toolchain, options)
        try:
            return self._preprocess(*options, *_CODE, *named, is_quiet=with_cccl is not None), options
        except subprocess.CalledProcessError as error:
            if with_cccl is None:
                raise
            options = with_cccl if _LACKS_CCCL.search(error.stderr) else options
            return self._preprocess(*options, *_CODE, *named), options

    def _preprocess(self, *words: str, is_quiet: bool = False) -> str:
        result = self._scratch / "preprocessed.ii"
        # Otherwise gcc attributes each expansion of a system header's macro to that header.
        tracking = [] if "clang" in " ".join(self._toolchain.compiler) else ["-ftrack-macro-expansion=0"]
        command = [*self._toolchain.compiler, *words, *tracking, "-E", "-o", str(result)]
        subprocess.run(command, check=True, stderr=subprocess.PIPE if is_quiet else None)
        return result.read_bytes().decode("latin-1")
