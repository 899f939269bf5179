"""CPU seconds of xlate and of its peers on one source tree, side by side.

A peer is NAME=COMMAND. In the command, {src} is a fresh copy of the tree, {out} a directory that does not exist yet,
and {files} the copy's sources. Commands take turns, and the least of each one's rounds counts.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from xlate.project import projects
from xlate.report.text import columns

OWN = {name: f"{shlex.quote(sys.executable)} -m xlate {name} {{src}} -o {{out}}" for name in ("hipify", "syclify")}


@dataclass(frozen=True)
class Usage:
    cpu: float
    wall: float
    megabytes: float
    """Of the largest process."""


def sources(tree: Path) -> list[Path]:
    return [path for path in (projects.walk(tree) if tree.is_dir() else [tree]) if projects.is_source(path)]


def measure(name: str, command: str, tree: Path) -> Usage:
    with tempfile.TemporaryDirectory() as directory:
        copy, log = Path(directory, "in", tree.name), Path(directory, "log")
        copy.parent.mkdir()
        shutil.copytree(tree, copy, symlinks=True) if tree.is_dir() else shutil.copy(tree, copy)
        places = {"{src}": [copy], "{out}": [Path(directory, "out")], "{files}": sources(copy)}
        words = [str(each) for word in shlex.split(command) for each in places.get(word, [word])]
        with log.open("w") as output:
            started = time.perf_counter()
            child = subprocess.Popen(words, cwd=directory, stdout=output, stderr=output)
            _, status, used = os.wait4(child.pid, 0)
            wall, child.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        # xlate's 1 is for unsupported code, which a real tree has.
        if child.returncode > (name in OWN) or child.returncode < 0:
            sys.exit(f"{name} ended with status {child.returncode}:\n{log.read_text(errors='replace')[-2000:]}")
    return Usage(used.ru_utime + used.ru_stime, wall, used.ru_maxrss / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, help="a directory, or one file")
    parser.add_argument("peers", nargs="*", metavar="NAME=COMMAND")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    if not given.tree.exists() or not all("=" in peer for peer in given.peers):
        parser.error("give a tree that exists, and each peer as NAME=COMMAND")
    tree, commands = given.tree.resolve(), OWN | dict(peer.split("=", 1) for peer in given.peers)
    rounds = [{name: measure(name, command, tree) for name, command in commands.items()} for _ in range(given.rounds)]
    cpu = {name: min(each[name].cpu for each in rounds) for name in commands}
    rows = [
        (
            *(name, f"{cpu[name]:.3f}", f"{cpu[name] / cpu['hipify']:.2f}"),
            *(f"{min(each[name].wall for each in rounds):.3f}", round(max(each[name].megabytes for each in rounds))),
        )
        for name in commands
    ]
    print(f"{len(sources(tree))} sources, {sum(path.stat().st_size for path in sources(tree)) / 1e6:.2f} MB")
    print(columns(("command", "CPU s", "over hipify", "wall s", "MB"), rows), end="")


if __name__ == "__main__":
    main()
