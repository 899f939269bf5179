"""Statements that start with something other than a word."""

import pytest

from xlate.cpp.syntax.statements import parse_statements
from xlate.cpp.tokens import Tokens


@pytest.mark.parametrize(
    "statements",
    [
        ["((short *)row)[i] += 1;", "f();"],
        ["*(volatile int *)flag = 1;", "++(*count);"],
        ["if (a) [[likely]] { f(); } else [[unlikely]] { g(); }", "h();"],
    ],
)
def test_each_is_read_whole(statements):
    tokens = Tokens(" ".join(statements))
    assert [tokens.source_of(each.span) for each in parse_statements(tokens, (0, len(tokens)), {})] == statements
