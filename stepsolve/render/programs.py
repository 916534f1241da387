"""Typst and Pandoc, which the time limit cannot interrupt. They run as processes of their own, which it can end."""

import subprocess
from collections.abc import Sequence

from stepsolve.messages.errors import NoAnswer
from stepsolve.timing import stop, uninterrupted

# Characters of LaTeX in a document's formulas. Typst takes a kilobyte of memory for each.
MOST_TYPESET = 1_000_000


def typeset(name: str, command: Sequence[str], source: bytes) -> bytes:
    """What the program writes when it is given the source."""
    try:
        with uninterrupted() as seconds:
            done = subprocess.run(command, input=source, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        stop()
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise NoAnswer("render.program-failed", program=name, why=complaint[:200] or done.returncode)
    return done.stdout
