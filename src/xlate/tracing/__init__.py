"""Probes in a scratch copy's sources, and the library that they report to. include has the C++."""
