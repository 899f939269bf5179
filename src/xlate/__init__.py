"""Port CUDA projects to HIP or SYCL, then check that the port computes the same thing.

The names in `__all__` are the Python API, which docs/python-api.md describes. All else may change in any release.
"""

from typing import TYPE_CHECKING

from xlate.base import lazy
from xlate.base.errors import BrokenEnvironmentError, InputError, XlateError
from xlate.base.version import __version__

__all__ = ["BrokenEnvironmentError", "InputError", "XlateError", "__version__", "check", "scan", "translate", "verify"]

if TYPE_CHECKING:
    from xlate.api import check, scan, translate, verify
else:

    def __getattr__(name: str) -> object:
        """Load the API at its first use, since every command and the compiler wrapper import this package too."""
        if name not in __all__:
            raise AttributeError(f"module 'xlate' has no attribute {name!r}")
        return getattr(lazy.load("xlate.api"), name)


def __dir__() -> list[str]:
    return __all__
