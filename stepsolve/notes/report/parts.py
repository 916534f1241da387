"""Formulas that go on from one another are judged as one, and shown as they were written."""

import re
from bisect import bisect_right
from typing import NamedTuple

from stepsolve.model.claims import Chain
from stepsolve.notes.judge.formulas import Marked
from stepsolve.notes.judge.implications import Marks
from stepsolve.notes.report.findings import Read

_NEXT_LINE = re.compile(r"\n\s*(?=[=＝≈≤≥<>→]|->)")


class Part(NamedTuple):
    """``signs`` has the place in ``latex`` of each mark."""

    start: int
    end: int
    display: bool
    latex: str
    marks: Marks
    signs: tuple[int, ...]
    read: Read


def parts_of(marked: Marked, text: str) -> list[Part]:
    span = marked.span
    extents = [
        line
        for part in span.parts or [(span.start, span.end, span.display)]
        for line in (_lines(text, *part) if span.plain else [part])
    ]
    later = [start - span.start for start, _, _ in extents[1:]]
    origins = marked.origins or range(len(marked.latex))
    parts = []
    for number, (extent, read) in enumerate(zip(extents, _read_in_parts(marked, later), strict=True)):
        own = [k for k in range(len(marked.latex)) if not later or bisect_right(later, origins[k]) == number]
        latex = "".join(marked.latex[k] for k in own)
        marks = [mark for mark in marked.marks if bisect_right(later, mark[0] - span.start) == number]
        indent = len(latex) - len(latex.lstrip())
        places = {span.start + origins[k]: place - indent for place, k in enumerate(own)} if marks else {}
        parts.append(Part(*extent, latex.strip(), marks, tuple(places.get(at, 0) for at, _ in marks), read))
    return parts


def _lines(text: str, start: int, end: int, display: bool) -> list[tuple[int, int, bool]]:
    """A plain formula may go on over several lines, each of which starts with a sign."""
    gaps = _NEXT_LINE.finditer(text, start, end)
    edges = [start, *(edge for gap in gaps for edge in gap.span()), end]
    return [(first, last, display) for first, last in zip(edges[::2], edges[1::2], strict=True)]


def _read_in_parts(marked: Marked, later: list[int]) -> list[Read]:
    """A chain can be cut where each later part starts with one of its signs."""
    if not later:
        return [marked.read]
    unread: list[Read] = [()] * (len(later) + 1)
    if len(marked.read) != 1 or not isinstance(chain := marked.read[0], Chain):
        return unread
    parts: list[Read] = [chain.terms[:1], *unread[1:]]
    for _, link, term in chain.relations():
        parts[bisect_right(later, link.at)] += (link, term)
    firsts = {len(marked.latex) - len(marked.latex[start:].lstrip()) for start in later}
    return parts if firsts <= {link.at for link in chain.links} else unread
