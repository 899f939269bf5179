"""The garbage collector's setting for commands that model C++."""

import gc


def collect_seldom() -> None:
    """A model is millions of small objects that live until its file is done, so the collector has little to find."""
    gc.set_threshold(200_000)
