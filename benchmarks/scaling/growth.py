"""How the time of `xlate verify` grows with ten times the data, launches, allocations or output lines.

Each is measured for a right port and for a wrong one, once the builds are in the cache. It fails if a ratio is over 12.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_PROGRAM = Path(__file__).resolve().parent
_XLATE = (sys.executable, "-m", "xlate")
_SIZES = {"data": 4_000_000, "launches": 50_000, "allocations": 10_000, "lines": 10_000}
_MOST = 12


def seconds(port: Path, kind: str, size: int, verdict: str) -> float:
    options = ["--toolchain", "cuda-emu,hip-emu", "--no-cache", "--repeat", "0", "--json", "-"]
    started = time.perf_counter()
    command = [*_XLATE, "verify", str(_PROGRAM), "--port", str(port), *options, "--", kind, str(size)]
    (result,) = json.loads(subprocess.run(command, capture_output=True).stdout)["results"]
    if result["verdict"] != verdict:
        sys.exit(f"{kind} {size}: {result['verdict']}, not {verdict}: {result['reason']}")
    return time.perf_counter() - started


def main() -> int:
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for wrong, verdict in enumerate(("match", "mismatch")):
            port = Path(scratch, verdict)
            subprocess.run([*_XLATE, "hipify", _PROGRAM, "-o", port], check=True, capture_output=True)
            source = port / "main.cu"
            source.write_text(source.read_text().replace("#define WRONG 0", f"#define WRONG {wrong}"))
            seconds(port, "data", 1000, verdict)
            for kind, size in _SIZES.items():
                small, large = (seconds(port, kind, each, verdict) for each in (size, 10 * size))
                ratios.append(large / small)
                print(f"{verdict:9}{kind:12}{size:9}{small:7.1f} s{large:7.1f} s{ratios[-1]:6.1f}x", flush=True)
    return int(max(ratios) > _MOST)


if __name__ == "__main__":
    sys.exit(main())
