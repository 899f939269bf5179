"""A Makefile from nvcc to another compiler: what all targets have in common."""

import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from xlate.cpp.edits import Edit, line_end
from xlate.cpp.tokens import BOM
from xlate.porting.builds.compiler import BuildRewriter, Compiler, flag_uses
from xlate.project.builds import flags
from xlate.project.builds.inputs import Input, inputs_of
from xlate.project.builds.makefile import Line, Word
from xlate.project.builds.nvcc_usage import NVCC, NvccUsage, end_of, is_toolkit_path, program_of, recipe_commands
from xlate.project.live.systems import lines_on_linux

ARCH_NAME = re.compile(r"(sm|compute)_\d+[af]?|native|all(-major)?")
_HOST_FLAGS_FUNCTION = re.compile(r"\$\(addprefix\s+(?:-Xcompiler|--compiler-options)\s*,(.*)\)", re.DOTALL)
_GENCODE = re.compile(r"--?gencode[ =]\s*arch=(?:\$\(\w+\)|[^\s()])+")
# A port takes the branches that CUDA 13.0 takes for sm_90, in its build as in its sources.
_VERSION = "Cuda compilation tools, release 13.0, V13.0.0"
_ASKS_VERSION = re.compile(r"""(?<=\$\(shell )"?(?:[^\s"]*nvcc|\$[({]NVCC[)}])"? +(?:--version|-V)\b""")
_ASKS_ARCH = re.compile(r"nvidia-smi +--query-gpu=compute_cap +--format=csv,noheader\S*")
_NVCC_IN_FUNCTION = re.compile(r"(?<![\w/.-])nvcc(?![\w/.-])")


class MakefileRewriter(BuildRewriter, ABC):
    flags_variable: str
    """The variable that holds the flags which the compiler always needs."""
    toolkit_flags: Mapping[str, str]
    """What stands for the -I and the -L that name CUDA's directories."""
    c_compiler: str
    """The command for C files."""
    nested_arch: str
    """What stands for an architecture flag inside one of make's functions."""

    def __init__(self, shown: str, source: str, compiler: Compiler, usage: NvccUsage, has_c_files: bool) -> None:
        """`usage` is that of all the files that make reads together with this one."""
        super().__init__(shown, source, compiler)
        self._usage = usage
        self._rule: Sequence[Word] = ()
        """The targets and prerequisites of the rule whose recipe is being read."""
        self._kernel_variable = self.flags_variable.replace("_", "_KERNEL_")
        for line in lines_on_linux(source):
            if line.kind == "recipe":
                for command in recipe_commands(line):
                    self._command(command)
            elif line.kind == "assignment":
                self._assignment(line)
            else:
                self._rule = line.words if any(":" in word.text for word in line.words) else self._rule
                for word in line.words:
                    self._nested(word)
        self._mend_built_in_rule(has_c_files)
        self._add_variables()

    @abstractmethod
    def _compiler_command(self, words: Sequence[Word], prefix: str, name: str) -> None:
        """Rewrite what is special about a command of nvcc's, whose first word is `prefix` and `name`."""

    @abstractmethod
    def _host_command(self, words: Sequence[Word], prefix: str) -> None:
        """The same for a command of the host compiler."""

    @abstractmethod
    def _for_c(self, words: Sequence[Word]) -> str:
        """The flags that have to follow `words` where nvcc compiled a C file with them."""

    @abstractmethod
    def _arch_flag(self, value: str) -> str: ...

    @abstractmethod
    def _definitions(self) -> dict[str, str]:
        """The lines that define each variable which edits may use, each before those that it uses."""

    def _arch_variable(self, value: Word) -> None:
        """Rewrite the value of a variable that holds an NVIDIA architecture."""

    def _add_variables(self) -> None:
        written = " ".join(part for edit in self.edits for part in edit.parts if isinstance(part, str))
        lines: list[str] = []
        kernels = {self._kernel_variable: f"{self._kernel_variable} ?= {self._compiler.kernel_flags}"}
        for name, definition in (kernels | self._definitions()).items():
            if f"$({name})" in written:
                lines[:0] = definition.splitlines()
                written += definition
        if lines:
            top = len(BOM) if self._source.startswith(BOM) else 0
            self.edits.append(Edit(top, top, (line_end(self._source).join([*lines, "", ""]),), "makefile"))

    def _name_compiler(self, head: Word, prefix: str, name: str, after: str = "") -> None:
        compiler = self._compiler.name if NVCC.fullmatch(name) else name
        needed = f" $({self.flags_variable})" if self._usage.flags_go_in_recipe(name) else ""
        self._replace(head, head, prefix + compiler + needed + after)

    def _if_ours(self, name: str, text: str, otherwise: str = "") -> str:
        """`text` for where the command `name` is the new compiler, which make decides if it may be a host compiler."""
        if not self._usage.may_be_either(name):
            return text
        return f"$(if $(findstring {self._compiler.name},{name}),{text}{otherwise and ','}{otherwise})"

    def _instead_of(self, name: str) -> str:
        """The new compiler in place of a host compiler, with the options that the variable `name` has after that."""
        values, compiler = self._usage.variables.expand(name), f"{self._compiler.name} $({self.flags_variable})"
        compiler += f" $(filter -%,{name})" if any(text.startswith("-") for text in values) else ""
        return (
            f"$(if $(filter ar %-ar %/ar,{name}),{name},{compiler})" if self._usage.may_be_archiver(name) else compiler
        )

    def _append(self, words: Sequence[Word], text: str) -> None:
        self.edits.append(Edit(end_of(words), end_of(words), (text,), "makefile"))

    def _inputs(self, words: Sequence[Word]) -> list[Input]:
        return inputs_of(words, self._rule, self._usage.variables)

    def _c_standard(self, words: Sequence[Word]) -> str:
        """If `words` name a C++ standard, the flag that overrides it for a C file: the last `-std` counts."""
        texts = flags.nvcc_to_clang(self._usage.expanded(words))
        if not any(map(flags.is_cxx_standard, texts)):
            return ""
        return next((text for text in reversed(texts) if re.fullmatch(r"-std=(c|gnu)\d\w", text)), flags.C_STANDARD)

    def _compile_c_apart(self, words: Sequence[Word], prefix: str, name: str) -> list[Input]:
        """Give the C files of a command a step before it. Returns its inputs, with their text when those are gone."""
        inputs, links = self._inputs(words), not self._usage.only_compiles(words)
        sources = f"$(filter %.c,{' '.join(each.word.text for each in inputs if each.has_c)})"
        uses = flag_uses([each.word for each in inputs if each.is_option])
        passed = (
            self._compiler.translate(use.flag, use.value) if use.flag else use.first.text
            for use in uses
            if not (use.flag and use.flag.is_arch)
        )
        options = f"$(filter-out %.o %.a %.so,{' '.join(filter(None, passed))}) {self._for_c(words)}"
        step = f"{self.c_compiler} {flags.QUIET} {options} -c $c{' -o $(notdir $c).o' if links else ''}"
        objects = f" $(addsuffix .o,$(notdir {sources}))" if links else ""
        self._name_compiler(words[0], f"{prefix}$(foreach c,{sources},{step} &&) ", name, objects)
        return [each.without_c() for each in inputs]

    def _mend_built_in_rule(self, has_c_files: bool) -> None:
        """make's own rule for C files runs $(CC) with $(CFLAGS), which may be nvcc with a C++ standard."""
        usage, top = self._usage, len(self._source)
        sets_compiler = any(line.variable == "CC" for line in lines_on_linux(self._source))
        if has_c_files and sets_compiler and usage.may_be_nvcc("$(CC)") and not usage.has_rule_for_c:
            given = [Word("$(CFLAGS)", 0), Word("$(CPPFLAGS)", 0)]
            if needed := self._for_built_in_rule(given):
                ending = line_end(self._source)
                self.edits.append(Edit(top, top, (f"{ending}COMPILE.c += {needed}{ending}",), "makefile"))

    def _for_built_in_rule(self, words: Sequence[Word]) -> str:
        return self._for_c(words)

    def _replace(self, first: Word, last: Word, text: str) -> None:
        if text != self._source[first.start : last.end]:
            start = first.start
            if not text and self._source[start - 1] == " ":
                start -= 1
            self.edits.append(Edit(start, last.end, (text,), "makefile"))

    def _command(self, words: Sequence[Word]) -> None:
        usage, head = self._usage, words[0]
        name = program_of(words)
        prefix = head.text.removesuffix(name)
        if usage.may_be_nvcc(name):
            if usage.is_device_link(usage.expanded(words)):
                compiler = self._compiler.name if NVCC.fullmatch(name) else name
                output = next((after.text for w, after in itertools.pairwise(words) if w.text == "-o"), "$@")
                # Device code is linked in the final link, so the object of this step is left empty.
                self._replace(head, words[-1], f"{prefix}{compiler} -x c++ -c /dev/null -o {output}")
                return
            self._compiler_command(words, prefix, name)
            if self._compiler.kernel_flags:
                self._append(words, " " + self._if_ours(name, f"$({self._kernel_variable})"))
        elif usage.is_host_compiler(name):
            self._host_command(words, prefix)
        else:
            for word in words:
                self._nested(word)
            return
        self._flags(words[1:], may_be_hosts=not usage.may_be_nvcc(name))

    def _assignment(self, line: Line) -> None:
        usage, words = self._usage, list(line.words)
        if line.variable in usage.arch_variables and len(words) == 1 and ARCH_NAME.fullmatch(words[0].text):
            self._arch_variable(words[0])
            return
        compiler = next((word for word in words[:2] if NVCC.fullmatch(word.text)), None)
        if compiler:
            words.remove(compiler)
            in_recipe = usage.flags_go_in_recipe(f"$({line.variable})")
            self._replace(compiler, compiler, self._compiler.name + ("" if in_recipe else f" $({self.flags_variable})"))
        if compiler or usage.holds_flags(line.variable):
            self._flags(words, may_be_hosts=not (compiler or usage.reaches_nvcc(line.variable)))
        else:
            for word in words:
                self._nested(word)

    def _flags(self, words: Sequence[Word], *, may_be_hosts: bool) -> None:
        has_arch = False
        for use in flag_uses(words, may_be_hosts=may_be_hosts):
            if use.flag is None:
                self._other_word(use.first)
            elif use.flag.is_arch:
                self._replace(use.first, use.last, "" if has_arch else self._arch_flag(use.value))
                has_arch = True
            elif (text := self._translated(use, use.flag)) is not None:
                self._replace(use.first, use.last, text)

    def _other_word(self, word: Word) -> None:
        option, path = word.text[:2], word.text[2:]
        if option in ("-I", "-L") and any(map(is_toolkit_path, self._usage.variables.expand(path))):
            self._replace(word, word, self.toolkit_flags[option])
        else:
            self._nested(word)

    def _nested(self, word: Word) -> None:
        """Flags and the compiler's name inside make's functions and conditions."""
        if "(" not in word.text and "gencode" not in word.text:
            return
        text = _HOST_FLAGS_FUNCTION.sub(r"\1", word.text)
        text = _GENCODE.sub(self.nested_arch, text)
        if "(" in text:
            text = _ASKS_ARCH.sub("echo 9.0", _ASKS_VERSION.sub(f'echo "{_VERSION}"', text))
            text = _NVCC_IN_FUNCTION.sub(self._compiler.name, text)
        self._replace(word, word, text)
