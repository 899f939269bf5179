"""The families into which the study sorts APIs, from rules/topics.tsv."""

import functools
import re
from dataclasses import dataclass

from xlate.base.locations import RULES
from xlate.base.tables import table_rows


@dataclass(frozen=True)
class Topic:
    title: str
    is_library: bool = False


@functools.cache
def _rows() -> list[tuple[Topic, list[str], re.Pattern[str]]]:
    rows = ([*row, "", ""] for row in table_rows(RULES / "topics.tsv"))
    return [(Topic(row[0], bool(row[3])), row[1].split(), re.compile(row[2] or ".*")) for row in rows]


@functools.cache
def topic_of(name: str, family: str) -> Topic:
    """A family of the user's own rules is a topic by itself."""
    fitting = (topic for topic, families, pattern in _rows() if family in families and pattern.fullmatch(name))
    return next(fitting, Topic(family))
