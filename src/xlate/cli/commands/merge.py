"""`xlate merge`."""

from pathlib import Path

import click

from xlate.base.errors import InputError
from xlate.cli import checking, options
from xlate.report.verdicts import json_results
from xlate.suite import history, session, shards


@click.command("merge")
@click.argument("files", metavar="JSON...", nargs=-1, required=True, type=options.FILE)
@options.history
@checking.with_outputs
def command(files: tuple[Path, ...], history_file: Path | None, outputs: checking.Outputs) -> int:
    """Join the results of `verify --shard`, and add them to the history. Fails if a shard is missing."""
    parts = {path: json_results.load(path) for path in files}
    results = shards.merge(parts)
    if not results:
        raise InputError("these files hold no result")
    # A whole run has written its own history.
    if sharded := [result for shard, own in parts.values() if shard for result in own]:
        session.remember(history_file or history.default_path(), sharded, options.announce)
    return outputs.deliver(results)
