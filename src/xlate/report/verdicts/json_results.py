"""Verdicts as JSON. docs/verifying.md describes the format; fields may be added to a schema, never removed."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from xlate.base.errors import InputError
from xlate.base.tables import read_json
from xlate.base.version import __version__
from xlate.checking import stored
from xlate.checking.result import Result
from xlate.report.verdicts.means import means
from xlate.suite.shards import Shard

SCHEMA = 1


def to_json(results: Sequence[Result], shard: Shard | None = None) -> str:
    report: dict[str, Any] = {"schema": SCHEMA, "xlate": __version__, "results": list(map(stored.encode, results))}
    report["geometric_means"] = list(map(dataclasses.asdict, means(results)))
    return json.dumps(report | {"shard": shard and dataclasses.asdict(shard)}, indent=2) + "\n"


def load(path: Path) -> tuple[Shard | None, list[Result]]:
    return parse(read_json(path, SCHEMA), path)


def parse(report: dict[str, Any], path: Path) -> tuple[Shard | None, list[Result]]:
    """The shard and the results in `report`, which was read from `path`."""
    if not isinstance(report.get("results"), list):
        raise InputError(f"{path} has no `results`, so it is not from `xlate verify --json`")
    try:
        shard: Shard | None = msgspec.convert(report.get("shard"), Shard | None)
        return shard, list(map(stored.decode, report["results"]))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error
