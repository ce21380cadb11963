"""Bearings for coding agents from plain files: notes, ownership, answers and task state."""

from ._native import Definition, Error, FileError, Reply, Toolbox, UnknownToolError, __version__

__all__ = [
    "Definition",
    "Error",
    "FileError",
    "Reply",
    "Toolbox",
    "UnknownToolError",
    "__version__",
]
