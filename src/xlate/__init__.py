"""Port CUDA projects to HIP or SYCL, then check that the port computes the same thing.

The names in `__all__` are the Python API, which docs/python-api.md describes. All else may change in any release.
"""

import sys
from types import ModuleType

from xlate.base.errors import BrokenEnvironmentError, InputError, XlateError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from xlate.api import scan, translate, verify

__version__ = "0.1.0"
__all__ = ["BrokenEnvironmentError", "InputError", "XlateError", "__version__", "scan", "translate", "verify"]


class _Package(ModuleType):
    """The functions are loaded at their first use, and keep their names when a subpackage of that name is imported."""

    def __getattr__(self, name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'xlate' has no attribute {name!r}")
        from xlate import api

        function = getattr(api, name)
        if package := sys.modules.get(f"{__name__}.{name}"):
            function.__dict__ = vars(package)  # so that `import xlate.verify.result as result` finds its way
        return function

    def __setattr__(self, name: str, value: object) -> None:
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return __all__


sys.modules[__name__].__class__ = _Package
