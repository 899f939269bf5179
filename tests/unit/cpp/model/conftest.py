"""Programs whose comments say what the model must answer about the token after them.

- `/*1*/` labels a declaration.
- `/*=1*/` says what a name means, and `/*>1*/` what the calls at a token may run.
- `1|2` is either of two, `?` makes the answer open, and `/*>*/` says that nothing is called.
"""

import re
from pathlib import Path

import pytest

from xlate.cpp.model.answers import Answer, any_of
from xlate.cpp.model.calling.graph import calls_of
from xlate.cpp.model.files import Sources
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.tokens import Tokens

LIBRARY = {"atomicAdd", "dim3", "float2", "float4", "__syncthreads", "cudaMalloc"}


def calls_at(program, file, index):
    calls = calls_of(program, program.routine_at(file, index))
    return any_of([Answer(), *(call.callees for call in calls if call.token == index)])


@pytest.fixture
def check():
    """Takes a text, or a dictionary of files."""

    def run(sources, defines=()):
        sources = sources if isinstance(sources, dict) else {"main.cu": sources}
        files = [SourceFile(Path(name), Tokens(text)) for name, text in sources.items()]
        included = {file.path: {name: Path(name) for name in sources} for file in files}
        program = Program(files, included, LIBRARY, Sources(), defines)
        marks = [
            (file, file.tokens.index_at(mark.end()), *mark.groups())
            for file in files
            for mark in re.finditer(r"/\*([=>]?)([\d|?]*)\*/", file.tokens.source)
        ]
        labels = {(file, index): label for file, index, question, label in marks if not question}
        expected, answered = [], []
        for file, index, question, answer in (mark for mark in marks if mark[2]):
            found = program.names.meaning(file, index) if question == "=" else calls_at(program, file, index)
            named = sorted(labels.get((each.file, each.token), repr(each)) for each in found.candidates)
            where = file.tokens.position(file.tokens.start[index]), file.tokens.text[index]
            expected.append((where, answer))
            answered.append((where, "|".join([*named, "?"] if found.is_open else named)))
        assert expected and answered == expected

    return run
