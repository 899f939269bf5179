"""Child processes with a time limit that covers everything they start."""

import contextlib
import functools
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

OUTPUT_LIMIT = 64 << 20
_POLL_SECONDS = 0.05
_interrupted = threading.Event()
_guardian_lock = threading.Lock()
_GUARDIAN = """
live=' '
while read -r sign group; do
    case $sign$live in
    +*) live="$live$group " ;;
    -*" $group "*) live="${live%% $group *} ${live#* $group }" ;;
    esac
done
for group in $live; do kill -s KILL -- "-$group"; done
"""


class Outcome(Struct, frozen=True):
    """How a command ended. A death by signal N has status 128 + N, as in a shell."""

    status: int
    stdout: str
    stderr: str
    seconds: float
    timed_out: bool = False
    flooded: bool = False

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.timed_out and not self.flooded

    @property
    def signal_name(self) -> str | None:
        return signal.Signals(self.status - 128).name if 128 < self.status < 160 else None


def run(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    capture: bool = True,
    merge_stderr: bool = False,
) -> Outcome:
    """Run `command` in a process group of its own, which is killed when the command ends, however it ends.

    Without `capture` the command uses this process's own standard streams.
    """
    started = time.monotonic()
    pipe = subprocess.PIPE if capture else None
    try:
        child = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL if capture else None,
            stdout=pipe,
            stderr=subprocess.STDOUT if merge_stderr else pipe,
            start_new_session=True,
        )
    except OSError as error:
        return Outcome(127, "", f"{command[0]}: {error.strerror}", 0.0)
    output = (bytearray(), bytearray())
    with child:
        try:
            _tell_guardian(f"+ {child.pid}")
            timed_out, flooded = _follow(child, output, None if timeout is None else started + timeout)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            _tell_guardian(f"- {child.pid}")
    status = child.returncode if child.returncode >= 0 else 128 - child.returncode
    stdout, stderr = (data.decode("utf-8", "backslashreplace") for data in output)
    return Outcome(status, stdout, stderr, time.monotonic() - started, timed_out, flooded)


@functools.cache
def _guardian() -> "subprocess.Popen[bytes]":
    """A shell that outlives this process, even a killed one, to kill the process groups that it leaves."""
    quiet = subprocess.DEVNULL
    command = ["/bin/sh", "-c", _GUARDIAN]
    return subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)


def _tell_guardian(message: str) -> None:
    with _guardian_lock, contextlib.suppress(OSError):
        if pipe := _guardian().stdin:
            pipe.write(f"{message}\n".encode())


def interrupt_all() -> None:
    """Make every `run`, in any thread, kill its command and raise KeyboardInterrupt."""
    _interrupted.set()


def _follow(
    child: "subprocess.Popen[bytes]", output: tuple[bytearray, bytearray], deadline: float | None
) -> tuple[bool, bool]:
    """Collect output until the child ends. Returns whether it ran out of time, and whether it printed too much."""
    with selectors.DefaultSelector() as selector:
        for stream, data in zip((child.stdout, child.stderr), output, strict=True):
            if stream:
                selector.register(stream, selectors.EVENT_READ, data)
        while True:
            if _interrupted.is_set():
                raise KeyboardInterrupt
            ended = child.poll() is not None
            ready = selector.select(0 if ended else _POLL_SECONDS) if selector.get_map() else []
            for key, _ in ready:
                if chunk := os.read(key.fd, 1 << 16):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            if ended and not ready:
                return False, False
            if sum(map(len, output)) > OUTPUT_LIMIT:
                return False, True
            if deadline is not None and time.monotonic() > deadline:
                return True, False
            if not selector.get_map():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
