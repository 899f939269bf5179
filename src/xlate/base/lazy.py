"""The one place where modules are loaded late. Every other import stands at the top of its file.

Porting one file should take a quarter of a second, and a build starts xlate's compiler wrapper for every source. So
three kinds of module are loaded only when they are needed:

- the Python API, and each command of `xlate`. A library that only some commands use, such as numpy or jinja2, is
  imported in the usual way by a module that only those commands load;
- each target of a translation, of which a run needs one;
- libraries that are optional (Parsl, rattler), or slow to load and seldom needed (libclang, multiprocessing,
  rich's progress bar).
"""

import importlib
import importlib.util
from typing import Any

from xlate.base.errors import BrokenEnvironmentError


def load(name: str) -> Any:
    """Import the module `name` now."""
    return importlib.import_module(name)


def require(name: str, advice: str) -> None:
    """Raise BrokenEnvironmentError with `advice` unless the optional library `name` is installed."""
    if importlib.util.find_spec(name) is None:
        raise BrokenEnvironmentError(advice)
