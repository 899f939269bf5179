"""How much a trace holds. Original and port get the same limits, and so look at the same moments."""

import msgspec

from xlate.tracing.instrument import Instrumentation


class Limits(msgspec.Struct, frozen=True):
    """The bounds on the size of a trace."""

    blocks: int = 256
    """Summaries per buffer."""
    launches: int = 256
    """So many are all looked at; later ones, ever more rarely."""
    read_bytes: int = 16 << 30
    """What the looks at launches may read in all."""
    repeats: int = 64
    """Copies from one buffer, or allocations in one place, that are kept one by one."""
    value_bytes: int = 16 << 20
    """Values kept of one buffer at one moment."""
    all_value_bytes: int = 256 << 20
    all_probes: bool = False
    """False in the recordings of the first release."""

    @property
    def instrumentation(self) -> Instrumentation:
        return Instrumentation.PROBES if self.all_probes else Instrumentation.FIRST_PROBES

    def requests(self) -> dict[str, int]:
        return {name.upper(): int(value) for name, value in msgspec.structs.asdict(self).items()}


LIVE = Limits(all_probes=True)
RECORDED = Limits(blocks=8, launches=32, repeats=32, value_bytes=512, all_value_bytes=64 << 10, all_probes=True)
