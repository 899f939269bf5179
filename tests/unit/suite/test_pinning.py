"""The GPU that each worker finds, by each runtime's own reading of the variables."""

import pytest

from xlate.suite import pinning

CUDA, ROCR, HIP, ZE = "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"
NODE = [f"GPU-{letter}" for letter in "abcdefgh"]


def narrowed(gpus, listed):
    """A list holds places or UUIDs, and ends at the first that is not there."""
    if listed is None:
        return gpus
    known = dict(zip(map(str, range(len(gpus))), gpus, strict=True)) | {gpu: gpu for gpu in gpus}
    entries = [*listed.split(","), None]
    return [known[entry] for entry in entries[: [entry in known for entry in entries].index(False)]]


RUNTIMES = {
    "cuda": lambda env: narrowed(NODE, env.get(CUDA)),
    "hip": lambda env: narrowed(narrowed(NODE, env.get(ROCR)), env.get(HIP) or env.get(CUDA) or None),
    "level zero": lambda env: narrowed(NODE, env.get(ZE) or None),
}


def found(runtime, inherited, workers, **more):
    seen = (RUNTIMES[runtime](inherited | pinning.variables(rank, inherited, **more)) for rank in range(workers))
    return " ".join("".join(gpu[-1] for gpu in gpus) or "-" for gpus in seen)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_each_worker_has_its_own(runtime):
    assert found(runtime, {}, 4) == "a b c d"
    assert found(runtime, dict.fromkeys((CUDA, ROCR, ZE), "1,2,5"), 3) == "b c f"


@pytest.mark.parametrize(
    ("runtime", "inherited", "wanted"),
    [
        ("cuda", {CUDA: "GPU-g,GPU-c"}, "g c"),
        ("cuda", {CUDA: "3"}, "d d"),
        ("cuda", {CUDA: ""}, "- -"),
        ("hip", {ROCR: "4, 5"}, "e f"),
        ("hip", {HIP: "6,7"}, "g h"),
        ("hip", {CUDA: "6,7"}, "g h"),
        ("hip", {CUDA: ""}, "a b"),
        ("hip", {ROCR: ""}, "- -"),
        ("hip", {ROCR: "4,5,6,7", HIP: "2,3", CUDA: "0"}, "g h"),
        ("hip", {ROCR: "GPU-b,GPU-d,GPU-e", HIP: "GPU-e,GPU-d"}, "e d"),
        ("level zero", {ZE: "4,5"}, "e f"),
        ("level zero", {ZE: ""}, "a b"),
    ],
)
def test_workers_keep_to_what_was_granted(runtime, inherited, wanted):
    assert found(runtime, inherited, 2) == wanted


def test_more_workers_than_nvidia_gpus_share_them():
    assert found("cuda", {}, 4, nvidia_gpus=2) == "a b a b"
