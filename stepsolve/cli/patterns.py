"""Patterns in the names of files, such as ``*.md``, which the shells of Windows pass on as they are."""

import glob
import os
from collections.abc import Iterable


def files_matching(patterns: Iterable[str]) -> list[str]:
    """A file's own name is never a pattern, and one that matches nothing stays, to be reported as missing."""
    return [name for pattern in patterns for name in _matches(pattern) or [pattern]]


def _matches(pattern: str) -> list[str]:
    return [] if os.path.lexists(pattern) else sorted(glob.glob(os.path.expanduser(pattern), recursive=True))
