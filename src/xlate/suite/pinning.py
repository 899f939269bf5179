"""Give a worker one of its node's GPUs, whichever runtime its programs use.

Each runtime has a variable that lists the GPUs that it may use, and a scheduler may have set it already. HIP reads
two lists in a row: ROCR_VISIBLE_DEVICES, and then places in that list from HIP_VISIBLE_DEVICES or, without it, from
CUDA_VISIBLE_DEVICES.
"""

from collections.abc import Mapping, Sequence


def variables(rank: int, inherited: Mapping[str, str], nvidia_gpus: int = 0) -> dict[str, str]:
    """What worker `rank` of a node adds to its environment. If there are too few GPUs, workers share them."""

    def listed(name: str) -> list[str]:
        return [entry.strip() for entry in inherited.get(name, "").split(",") if entry.strip()]

    def one_of(granted: Sequence[str]) -> str:
        return granted[rank % len(granted)] if granted else str(rank)

    amd = _chained(listed("ROCR_VISIBLE_DEVICES"), listed("HIP_VISIBLE_DEVICES") or listed("CUDA_VISIBLE_DEVICES"))
    chosen = {
        "CUDA_VISIBLE_DEVICES": one_of(listed("CUDA_VISIBLE_DEVICES") or list(map(str, range(nvidia_gpus)))),
        "ROCR_VISIBLE_DEVICES": one_of(amd),
        "HIP_VISIBLE_DEVICES": "0",
        "GPU_DEVICE_ORDINAL": "0",  # the second list of AMD's OpenCL
        "ZE_AFFINITY_MASK": one_of(listed("ZE_AFFINITY_MASK")),
    }
    if not listed("ZE_AFFINITY_MASK"):
        chosen["ZE_ENABLE_PCI_ID_DEVICE_ORDER"] = "1"  # so that all workers number the GPUs alike
    # For these two, an empty list grants no GPU.
    hidden = (name for name in ("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES") if inherited.get(name) == "")
    return chosen | dict.fromkeys(hidden, "")


def _chained(first: Sequence[str], second: Sequence[str]) -> Sequence[str]:
    """The AMD GPUs that two lists grant. Slurm writes the same numbers into both, and then means the first alone."""
    if not first or not second:
        return first or second
    if all(entry.isdecimal() and int(entry) < len(first) for entry in second):
        return [first[int(entry)] for entry in second]
    return second if set(second) <= set(first) else first
