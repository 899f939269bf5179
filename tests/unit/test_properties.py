"""What holds for any input. The examples are seeded; benchmarks/fuzz.py looks further."""

import random
import re

import pytest
from helpers import PROGRAMS, Ported, corpus, write
from hypothesis import given, settings
from hypothesis import strategies as st

from xlate.base.ranges import Ranges
from xlate.cpp.tokens import END, Tokens
from xlate.porting.tree.output import write_port
from xlate.porting.tree.translation import translate

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
PIECES = [*"\"'\\\n\r\t /*#<>(){};=.a1\xe9\x95", "//", "/*", "*/", "\\\n", 'R"(', ')"', "include", "define", "<<<"]
PLAIN = [
    *PIECES,
    *"int struct while min sqrtf printf rand operator template static << >> ## x y if 0 else endif".split(),
]
GAP = re.compile(r"(\s|\\[ \t]*\r?\n|//(\\\r?\n|[^\n])*|/\*.*?(\*/|\Z))*", re.DOTALL | re.ASCII)
FILLERS = [" ", "\t", "  ", " /* cudaFree(p); <<< \" ' { */ ", "\n", " // __global__ void k() {\n", "\n\n"]


def texts(pieces, separator=""):
    return st.lists(st.sampled_from(pieces), max_size=30).map(separator.join)


@seeded
@given(texts(PIECES))
def test_tokens_join_back_to_the_input(source):
    tokens, parts, end = Tokens(source), [], 0
    for index, text in enumerate(tokens.text):
        if text != END:
            parts += [source[end : tokens.start[index]], text]
            end = tokens.end(index)
    assert "".join([*parts, source[end:]]) == source
    assert all(GAP.fullmatch(gap) for gap in (*parts[::2], source[end:]))


@seeded
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 5))))
def test_ranges_are_their_union(pairs):
    ranges = Ranges((start, start + length) for start, length in pairs)
    assert set(filter(ranges.holds, range(30))) == {n for start, length in pairs for n in range(start, start + length)}


@settings(seeded, max_examples=100)
@given(source=texts(PLAIN, " "), name=st.sampled_from(["a.cpp", "a.h", "a.c"]))
def test_a_file_with_no_cuda_comes_out_byte_for_byte(source, name, tmp_path_factory, rules, sycl_rules):
    project = write(tmp_path_factory.mktemp("plain"), {name: source.replace("<<<", "<").encode("latin-1")})
    for rule_set in (rules, sycl_rules):
        assert [(str(path), file.content) for path, file in translate([project], rule_set).files.items()] == [
            (name, None)
        ]


@pytest.mark.parametrize("name", [*PROGRAMS, "cmake-project", "autoconf-project"])
def test_hipifying_a_port_changes_nothing(name, tmp_path, rules):
    first = translate([corpus(name)], rules)
    write_port(first, tmp_path / "port")
    again = Ported(translate([tmp_path / "port"], rules)).files
    del again[".xlate-manifest.json"]
    assert again == Ported(first).files


def with_fillers(source, generator):
    """Comments and white space before tokens, outside directives, and not where they would part `>>` or `::x`."""
    tokens = Tokens(source)
    for index in reversed(range(1, len(tokens))):
        apart = tokens.end(index - 1) < tokens.start[index] or tokens.text[index - 1] in "(,;{"
        if apart and generator.random() < 0.3 and not tokens.directive_of(index):
            source = source[: tokens.start[index]] + generator.choice(FILLERS) + source[tokens.start[index] :]
    return source


def decisions(port):
    code = {
        name: Tokens(text).text for name, text in port.files.items() if name.endswith((".cu", ".cuh", ".cpp", ".h"))
    }
    return code, sorted(port.codes)


@pytest.mark.parametrize("name", PROGRAMS)
def test_comments_and_white_space_change_no_decision(name, tmp_path, rules, sycl_rules):
    generator, ports, topic = random.Random(name), [], corpus(name).parent
    for changed in (False, True):
        files = {
            path.relative_to(topic): path.read_bytes()
            for directory in (name, "common")
            for path in (topic / directory).rglob("*")
            if path.is_file() and path.suffix != ".json"
        }
        for path in (path for path in files if changed and path.suffix in (".cu", ".cuh", ".h")):
            files[path] = with_fillers(files[path].decode("latin-1"), generator).encode("latin-1")
        project = write(tmp_path / str(changed), files) / name
        ports.append([decisions(Ported(translate([project], each))) for each in (rules, sycl_rules)])
    assert ports[0] == ports[1]
