"""Fuzz the parsers of C++ and of build files, the model and the passes with atheris, which must be installed.

    python benchmarks/fuzz.py DIRECTORY [--model] -max_total_time=1200

DIRECTORY holds the fuzzer's inputs, and is seeded from the corpus. Further arguments are libFuzzer's.
With `--model` all inputs are C++, and are not ported: the model is asked about each token instead.
"""

import importlib
import random
import re
import sys
import tempfile
from pathlib import Path
from unittest import mock

import atheris

with atheris.instrument_imports(include=["xlate"], enable_loader_override=False):
    from xlate.base.errors import InputError
    from xlate.cpp import limits
    from xlate.cpp.model.calling.graph import calls_of
    from xlate.cpp.model.program import program_of
    from xlate.cpp.model.reading.entities import Function, Typed
    from xlate.cpp.model.semantic import KernelCalls
    from xlate.cpp.syntax.names import is_name
    from xlate.cpp.tokens import END, Tokens
    from xlate.porting.sycl.calls import forbidden
    from xlate.porting.tree.translation import translate
    from xlate.rules.rules import RuleSet
    from xlate.suite.discover import describe

    # xlate would load these late, and the fuzzer would be blind to them.
    for language in ("hip", "sycl", "cuda"):
        importlib.import_module(f"xlate.porting.{language}.target")

NAMES = ("main.cu", "Makefile", "CMakeLists.txt", "configure.ac", "Makefile.am")
RULES = [RuleSet(target) for target in ("hip", "sycl", "cuda")]
WORDS = (
    b"( ) [ ] { } < > <<< >>> , ; : :: = ## # \\\n \n#define \n#if \n#else \n#endif \n\t $( ${ operator template "
    b"struct asm texture __global__ __device__ __shared__ __syncthreads() return for if do "
    b"namespace using typedef typename enum class auto decltype virtual friend new delete this else switch case "
    b"~ * & . -> ... >> ? []{} __VA_ARGS__ \n#undef \n#ifndef "
    b"nvcc -Xcompiler -arch -x -I -dlink include"
).split(b" ")
CORPUS = Path(__file__).resolve().parents[1] / "corpus"


def check_tokens(source: str) -> None:
    tokens, end = Tokens(source), 0
    for index, text in enumerate(tokens.text):
        assert tokens.start[index] >= end and (text == END or source.startswith(text, tokens.start[index]))
        end = tokens.end(index)


def check_model(data: bytes) -> None:
    program, file = program_of(data[1:].decode("latin-1"), {"dim3", "float4", "atomicAdd"})
    if limits.is_too_deep(file.tokens):
        return
    outline = program.files.outline(file)
    for index, text in enumerate(file.tokens.text):
        program.spaces.at(file, index)
        for node in outline.nodes_at(index)[:1]:
            program.types.of_node(file, node)
        if is_name(text):
            program.names.meaning(file, index)
    for entity in program.entities(file, lambda _: True):
        program.names.qualified_name(entity)
        program.declared(entity.name)
        if isinstance(entity, Typed):
            program.types.of(entity)
        if isinstance(entity, Function):
            program.types.result(entity)
            calls_of(program, entity)
    for macro in map(outline.definition, file.macros):
        calls_of(program, macro)
    assert program.pastes and program.spaces.device_code


def check(data: bytes) -> None:
    """The first byte chooses the kind of file, and the target."""
    kind, content = data[0] if data else 0, data[1:]
    name, rules = NAMES[kind % len(NAMES)], RULES[kind // len(NAMES) % len(RULES)]
    check_tokens(content.decode("latin-1"))
    files = {"main.cu": b"__global__ void k() {}\n"}
    files |= {"configure.ac": b"AC_INIT\n", "Makefile.am": b""} if name.endswith((".ac", ".am")) else {}
    with tempfile.TemporaryDirectory() as directory:
        # Deep enough that no `../` of an input leads to anything.
        project = Path(directory, *"abcdef")
        project.mkdir(parents=True)
        for each, text in (files | {name: content if content.count(b"..") < 6 else b""}).items():
            (project / each).write_bytes(text)
        try:
            port = translate([project], rules)
            if name == "Makefile":
                describe(project, project, rules, None)
        except InputError:
            return
    assert not any("xlate fails on" in found.reason for found in port.diagnostics), port.diagnostics[0]


def mutate(data: bytes, limit: int, number: int) -> bytes:
    """Half of the changes keep words whole, which gets them past the tokenizer."""
    chance, words = random.Random(number), re.findall(rb"\s*(?:\w+|\S)", data[1:])
    if not words or chance.random() < 0.5:
        return bytes(atheris.Mutate(data, limit))
    for _ in range(chance.randint(1, 4)):
        start, other = chance.randrange(len(words) + 1), chance.randrange(len(words) + 1)
        taken = chance.choice([[], words[other : other + chance.randint(1, 12)], [b" " + chance.choice(WORDS)]])
        words[start : start + chance.choice([0, 1, 1, 3, 20, limit])] = taken
    return (data[:1] + b"".join(words))[:limit]


def seed(directory: Path, names: tuple[str, ...]) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for kind, name in enumerate(names):
        for number, path in enumerate(sorted(CORPUS.rglob(name))):
            first = kind + len(NAMES) * (number % len(RULES))
            for start in range(0, path.stat().st_size, 1000):
                piece = path.read_bytes()[start : start + 1500]
                (directory / f"seed-{kind}-{number}-{start}").write_bytes(bytes([first]) + piece)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    # libclang would take a second for each input that reaches it.
    mock.patch.object(forbidden, "kernel_calls", lambda *given: KernelCalls()).start()
    only_model, arguments = "--model" in sys.argv, [each for each in sys.argv[1:] if each != "--model"]
    seed(Path(arguments[0]), NAMES[:1] if only_model else NAMES)
    sys.setrecursionlimit(10 * limits.MAX_NESTING)  # as a translation does
    options = [sys.argv[0], "-max_len=1500", "-timeout=10", *arguments]
    atheris.Setup(options, check_model if only_model else check, custom_mutator=mutate)
    atheris.Fuzz()
