"""How a Makefile uses nvcc: which commands run it, and which variables carry its flags."""

import re
from collections.abc import Iterator, Sequence

from xlate.project.builds import flags, makefile
from xlate.project.builds.makefile import Line, Word

NVCC = re.compile(r'"?(.*/)?nvcc(\.exe)?"?|\$\(shell (which|command -v) nvcc[^)]*\)')
_HOST_COMPILER = re.compile(
    r"(.*/)?(g\+\+|gcc|cc|c\+\+|clang(\+\+)?|icp?[cx]|mpi(cc|cxx|c\+\+|CC))(-\d+)?|\$[({](CC|CXX)[)}]"
)
_TOOLKIT_PATH = re.compile(
    r"(/.*/cuda[-\d./]*|\$[({](CUDA|NVCC)\w*[)}]/?)(/targets/[\w-]+)?/+(include|lib(64)?(/stubs)?)/?"
)
_FLAG_VARIABLE = re.compile(r"FLAG|NVCC|CUDA|GENCODE|LIB|INC|LDADD", re.IGNORECASE)
_RULE_FOR_C = re.compile(r"^(%\.o ?: ?%\.c\b|\.c\.o ?:)")
_SEPARATORS = frozenset({";", "&&", "||", "|", "then", "do", "else"})
_PREFIXES = re.compile(r"^(?:[+-]|@(?!\w+@))*")
_LAUNCHERS = re.compile(r"[@+-]*(time|ccache|env|\$\(EXEC\)|\w+=.*)?")


def is_toolkit_path(path: str) -> bool:
    """Whether `path` is the CUDA toolkit's directory of headers or of libraries."""
    return _TOOLKIT_PATH.fullmatch(path.strip('"')) is not None


def commands(words: Sequence[Word]) -> Iterator[list[Word]]:
    """The shell commands of a recipe line, each from the word that names its program."""
    command: list[Word] = []
    for word in words:
        if word.text not in _SEPARATORS and (command or not _LAUNCHERS.fullmatch(word.text)):
            command.append(Word(word.text.removesuffix(";"), word.start))
        if command and (word.text in _SEPARATORS or word.text.endswith(";")):
            yield command
            command = []
    if command:
        yield command


def recipe_commands(line: Line) -> Iterator[list[Word]]:
    """The shell commands of a recipe line, up to its comment."""
    comment = next((place for place, word in enumerate(line.words) if word.text[0] == "#"), None)
    return commands(line.words[:comment])


def end_of(command: Sequence[Word]) -> int:
    """The offset at which further arguments go."""
    last = command[-1]
    closes_subshell = last.text.count(")") > last.text.count("(")
    return last.end - 1 if closes_subshell else last.end


def program_of(command: Sequence[Word]) -> str:
    """The first word without make's prefixes `@`, `-` and `+`. The `@` of configure's `@NAME@` is not one."""
    return _PREFIXES.sub("", command[0].text)


def _outside_conditions(lines: Sequence[Line]) -> Iterator[Line]:
    depth = 0
    for line in lines:
        first = line.words[0].text if line.kind in ("condition", "other") else ""
        depth += first.startswith("if") * (line.kind == "condition") - (first == "endif")
        yield from [line] if depth <= 0 else []


class NvccUsage:
    """What the lines of a Makefile say about nvcc and its flags."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.variables = makefile.Variables(lines)
        every = [command for line in lines if line.kind == "recipe" for command in commands(line.words)]
        nvcc_commands = [command for command in every if self.may_be_nvcc(program_of(command))]
        self.runs_nvcc = bool(nvcc_commands)
        self._heads = self._reached([command[0] for command in nvcc_commands])
        self._flag_variables = self._reached([word for command in nvcc_commands for word in command])
        flag_lines = [line.words for line in lines if line.kind == "assignment" and self.holds_flags(line.variable)]
        uses = [use for words in (*flag_lines, *nvcc_commands) for use in flags.read_nvcc([w.text for w in words])]

        self._always_set = {line.variable for line in _outside_conditions(lines)}
        architectures = [use.value for use in uses if use.flag and use.flag.is_arch]
        always = (flags.read_nvcc([word.text for word in line.words]) for line in _outside_conditions(lines))
        self.chooses_arch = bool(architectures) and any(
            use.flag and use.flag.is_arch for each in always for use in each
        )
        self.arch_variables = {
            name
            for name in map(makefile.sole_reference, architectures)
            if name
            and all(re.fullmatch(r"(sm|compute)_\d+[af]?|native", v) for v in self.variables.values.get(name, "?"))
        }
        """Variables that hold the architecture's name and nothing else."""
        self.relocatable = any(use.flag and flags.RDC in use.flag.clang for use in uses)
        self.optimizes_host_alone = any(
            side and word.startswith("-O")
            for use in uses
            if use.flag
            for side, word in flags.sides(use.flag.for_clang(use.value))
        )
        self.links_device_code = any(self.is_device_link(self.expanded(command)) for command in nvcc_commands)
        words = [word.text for line in lines for word in line.words]
        self.uses_openmp = any("-fopenmp" in word for word in words)
        self.compiles_openmp = any("-fopenmp" in text for words in nvcc_commands for text in self.expanded(words))
        """Whether nvcc does. What takes its place then needs clang's OpenMP library, which g++ does not link."""
        rules = (" ".join(word.text for word in line.words) for line in lines if line.kind == "other")
        self.has_rule_for_c = any(map(_RULE_FOR_C.search, rules))
        self.compiles_host_code_against_cuda = "-lcudart" in words

    def _reached(self, words: Sequence[Word]) -> set[str]:
        """The variables that `words` refer to, however indirectly."""
        seen, pending = set(), [word.text for word in words]
        while pending:
            for name in makefile.references(pending.pop()):
                if name not in seen:
                    seen.add(name)
                    pending += self.variables.values.get(name, [])
        return seen

    def expanded(self, words: Sequence[Word]) -> list[str]:
        return [text for word in words for text in self.variables.expand(word.text)]

    def may_be_nvcc(self, word: str) -> bool:
        return any(
            NVCC.fullmatch(text) or text in ("$(NVCC)", "${NVCC}", "@NVCC@") for text in self.variables.expand(word)
        )

    def is_host_compiler(self, word: str) -> bool:
        return any(map(_HOST_COMPILER.fullmatch, self.variables.expand(word)))

    def flags_go_in_recipe(self, word: str) -> bool:
        """Whether new flags can follow `word` in recipes. Otherwise they join the variable that names it."""
        name = makefile.sole_reference(word)
        return name is None or (name in self._heads and not self.may_be_either(word))

    def may_be_either(self, word: str) -> bool:
        """Whether a variable that names nvcc may name a host compiler instead, if only as make's default."""
        name, values = makefile.sole_reference(word), self.variables.expand(word)
        has_default = name in ("CC", "CXX") and name not in self._always_set
        return has_default or (any(map(_HOST_COMPILER.fullmatch, values)) and "-ccbin" not in values)

    def may_be_archiver(self, word: str) -> bool:
        return "ar" in self.variables.expand(word)

    def reaches_nvcc(self, variable: str) -> bool:
        return variable in self._flag_variables

    def holds_flags(self, variable: str) -> bool:
        return self.reaches_nvcc(variable) or _FLAG_VARIABLE.search(variable) is not None

    def names_toolkit_headers(self, words: Sequence[Word]) -> bool:
        return any(text.startswith("-I") and is_toolkit_path(text[2:]) for text in self.expanded(words))

    def only_compiles(self, words: Sequence[Word]) -> bool:
        return "-c" in flags.nvcc_to_clang(self.expanded(words))

    def forces_cuda(self, words: Sequence[Word]) -> bool:
        """Whether a command has `-x cu`."""
        return any(use.flag and use.flag.clang == "-x hip" for use in flags.read_nvcc(self.expanded(words)))

    @staticmethod
    def is_device_link(texts: Sequence[str]) -> bool:
        return "-dlink" in texts or "--device-link" in texts
