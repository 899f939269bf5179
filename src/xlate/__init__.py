"""Port CUDA projects to HIP and check the result.

The command line is the public interface. Every module of this package is internal and may change in any release.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
