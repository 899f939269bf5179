"""`hip-amd-cpu`: the code of AMD's own compiler, retargeted to the CPU and run by the emulator's scheduler."""

from xlate.base.catalogue.libraries import libraries

FAMILIES = frozenset(
    family for family, each in libraries().items() if each.emulated or not libraries()[each.part_of or family].link
)
"""The API families that it has: the emulator's, and those that are all in headers."""
LACKS = "hip-amd-cpu lacks"
"""The words that start an error about what is not emulated. runtime/dispatch.h has them too."""
