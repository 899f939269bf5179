"""The families into which `scan` sorts APIs, from rules/topics.tsv and rules/libraries.toml."""

import functools
import re
from dataclasses import dataclass

from xlate.base.catalogue.libraries import libraries
from xlate.base.locations import RULES
from xlate.base.tables import table_rows


@dataclass(frozen=True)
class Topic:
    title: str
    is_library: bool = False


@functools.cache
def _rows() -> list[tuple[Topic, list[str], re.Pattern[str]]]:
    rows = ([*row, ".*"] for row in table_rows(RULES / "topics.tsv"))
    return [(Topic(row[0]), row[1].split(), re.compile(row[2])) for row in rows]


@functools.cache
def topic_of(name: str, family: str) -> Topic:
    """A family of the user's own rules is a topic by itself."""
    for topic, families, pattern in _rows():
        if family in families and pattern.fullmatch(name):
            return topic
    library = libraries().get(family)
    return Topic(library.title, library.one_blocker) if library else Topic(family)
