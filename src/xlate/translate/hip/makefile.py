"""A Makefile from nvcc to hipcc."""

import itertools
import re
from collections.abc import Sequence

from xlate import projects
from xlate.diagnostics import Code, Diagnostic
from xlate.rewrite.edits import Edit, line_end
from xlate.syntax import makefile
from xlate.syntax.makefile import Line, Word
from xlate.toolchains import flags
from xlate.translate.nvcc_usage import NVCC, NvccUsage, commands, is_toolkit_path

DEFAULT_ARCH = "gfx90a"
# nvcc accepts narrowing in braces, `register` and "%"PRIu64, and lets a program ignore error codes in silence.
_LENIENCY = "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal -Wno-unused-result -Wno-unused-value"
_SOURCE_ENDINGS = tuple(projects.CUDA_UNITS | projects.HOST_UNITS)
_ARCH_NAME = re.compile(r"(sm|compute)_\d+[af]?|native|all(-major)?")
_HOST_FLAGS_FUNCTION = re.compile(r"\$\(addprefix\s+(?:-Xcompiler|--compiler-options)\s*,(.*)\)", re.DOTALL)
_GENCODE = re.compile(r"--?gencode[ =]\s*arch=(?:\$\(\w+\)|[^\s()])+")
_NVCC_IN_FUNCTION = re.compile(r"(?<![\w/.-])nvcc(?![\w/.-])")


class MakefileRewriter:
    def __init__(self, shown: str, source: str, context: Sequence[Line]) -> None:
        """`context` holds the lines of all the files that make reads together with this one."""
        self.edits: list[Edit] = []
        self.diagnostics: list[Diagnostic] = []
        self._shown, self._source = shown, source
        self._usage = NvccUsage(context)
        self._rule: Sequence[Word] = ()
        """The targets and prerequisites of the rule whose recipe is being read."""
        for line in makefile.parse(source):
            if line.kind == "recipe":
                for command in commands(line.words):
                    self._command(command)
            elif line.kind == "assignment":
                self._assignment(line)
            else:
                self._rule = line.words if any(":" in word.text for word in line.words) else self._rule
                for word in line.words:
                    self._nested(word)
        self._add_variables()

    def _replace(self, first: Word, last: Word, text: str) -> None:
        if text != self._source[first.start : last.end]:
            start = first.start - (not text and self._source[first.start - 1] == " ")
            self.edits.append(Edit(start, last.end, (text,), "makefile"))

    def _report(self, word: Word, code: Code, reason: str, advice: str) -> None:
        self.diagnostics.append(Diagnostic.at(self._shown, self._source, word.start, code, reason, advice))

    def _command(self, words: Sequence[Word]) -> None:
        usage, head = self._usage, words[0]
        name = head.text.lstrip("@-+")
        prefix = head.text.removesuffix(name)
        texts = usage.expanded(words)
        if usage.may_be_nvcc(name):
            compiler = "hipcc" if NVCC.fullmatch(name) else name
            if usage.is_device_link(texts):
                output = next((after.text for w, after in itertools.pairwise(words) if w.text == "-o"), "$@")
                # hipcc links device code in the final link, so the object of this step is left empty.
                self._replace(head, words[-1], f"{prefix}{compiler} -x c++ -c /dev/null -o {output}")
                return
            self._replace(head, head, prefix + compiler + (" $(HIP_FLAGS)" if usage.flags_go_in_recipe(name) else ""))
            if "-c" not in texts:
                self._separate_objects(words)
        elif usage.links_device_code and usage.is_host_compiler(name) and "-o" in texts and "-c" not in texts:
            self._replace(head, head, f"{prefix}hipcc $(HIP_FLAGS)")
        elif not usage.is_host_compiler(name):
            for word in words:
                self._nested(word)
            return
        elif "-c" in texts and usage.compiles_host_code_against_cuda and not usage.names_toolkit_headers(words):
            self._replace(head, head, f"{head.text} $(HIP_HOST_FLAGS)")
        self._flags(words[1:])

    def _separate_objects(self, words: Sequence[Word]) -> None:
        """hipcc reads every file that follows a source as a source, until `-x none`."""
        colon = next((place for place, word in enumerate(self._rule) if ":" in word.text), 0)
        prerequisites = self._usage.expanded(self._rule[colon + 1 :])
        automatic = {"$^": prerequisites, "$+": prerequisites, "$<": prerequisites[:1]}
        after_source = False
        for before, word in itertools.pairwise(words):
            files = [] if before.text == "-o" else automatic.get(word.text) or self._usage.expanded([word])
            sources = any(file.endswith(_SOURCE_ENDINGS) for file in files)
            objects = any(file.rstrip(")").endswith((".o", ".a")) for file in files)
            if sources and objects:
                self._replace(word, word, f"$(filter-out %.o %.a,{word.text}) -x none $(filter %.o %.a,{word.text})")
            elif objects and after_source:
                self.edits.append(Edit(word.start, word.start, ("-x none ",), "makefile"))
            after_source = (after_source or sources) and not objects

    def _assignment(self, line: Line) -> None:
        usage, words = self._usage, list(line.words)
        if line.variable in usage.arch_variables and len(words) == 1 and _ARCH_NAME.fullmatch(words[0].text):
            self._replace(words[0], words[0], "$(HIP_ARCH)")
            return
        compiler = next((word for word in words[:2] if NVCC.fullmatch(word.text)), None)
        if compiler:
            words.remove(compiler)
            in_recipe = usage.flags_go_in_recipe(f"$({line.variable})")
            self._replace(compiler, compiler, "hipcc" if in_recipe else "hipcc $(HIP_FLAGS)")
        if compiler or usage.holds_flags(line.variable):
            self._flags(words)
        else:
            for word in words:
                self._nested(word)

    def _flags(self, words: Sequence[Word]) -> None:
        has_arch = False
        for use in flags.read_nvcc([word.text for word in words]):
            first, last, flag = words[use.index], words[use.index + use.count - 1], use.flag
            if flag is None:
                self._other_word(first)
            elif flag.is_arch:
                variable = makefile.sole_reference(use.value)
                value = use.value if variable in self._usage.arch_variables else "$(HIP_ARCH)"
                self._replace(first, last, "" if has_arch else flags.ARCH + value)
                has_arch = True
            elif flag.clang == "UNSUPPORTED":
                self._report(first, Code.UNSUPPORTED_BUILD, f"`{first.text}` {flag.note}", "Rewrite this step.")
            else:
                self._replace(first, last, " ".join(flag.for_clang(use.value)))
                if flag.note:
                    advice = "It was dropped; check the timings."
                    self._report(first, Code.BUILD_FLAG, f"`{first.text}` {flag.note}", advice)

    def _other_word(self, word: Word) -> None:
        option, path = word.text[:2], word.text[2:]
        if option in ("-I", "-L") and any(map(is_toolkit_path, self._usage.variables.expand(path))):
            self._replace(word, word, "$(HIP_HOST_FLAGS)" if option == "-I" else "-L$(ROCM_PATH)/lib")
        else:
            self._nested(word)

    def _nested(self, word: Word) -> None:
        """Flags and the compiler's name inside make's functions and conditions."""
        text = _HOST_FLAGS_FUNCTION.sub(r"\1", word.text)
        text = _GENCODE.sub(flags.ARCH + "$(HIP_ARCH)", text)
        if "(" in text:
            text = _NVCC_IN_FUNCTION.sub("hipcc", text)
        self._replace(word, word, text)

    def _add_variables(self) -> None:
        usage = self._usage
        arch = f"$({min(usage.arch_variables)})" if usage.arch_variables else "$(HIP_ARCH)"
        needed = [flags.ARCH + arch] * (usage.relocatable or not usage.chooses_arch) + [flags.RDC] * usage.relocatable
        if usage.relocatable or usage.uses_openmp:
            # Without it, clang itself links no device code, or takes --offload-arch for OpenMP's.
            needed += ["--hip-link", "-Wno-unused-command-line-argument"]
        definitions = {
            "HIP_FLAGS": " ".join([*needed, _LENIENCY]),
            "HIP_HOST_FLAGS": "-D__HIP_PLATFORM_AMD__ -I$(ROCM_PATH)/include",
            "ROCM_PATH": "/opt/rocm",
            "HIP_ARCH": DEFAULT_ARCH,
        }
        written = " ".join(part for edit in self.edits for part in edit.parts if isinstance(part, str))
        lines: list[str] = []
        for name, value in definitions.items():
            if f"$({name})" in written:
                lines.insert(0, f"{name} ?= {value}")
                written += value
        if lines:
            self.edits.append(Edit(0, 0, (line_end(self._source).join([*lines, "", ""]),), "makefile"))
