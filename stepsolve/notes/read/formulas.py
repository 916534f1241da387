"""Find the formulas in a text, and join those that go on from one another."""

import re
from typing import NamedTuple

from stepsolve.notes.read.delimited import delimited
from stepsolve.notes.read.spans import Span as Span
from stepsolve.notes.read.undelimited import undelimited

_SIGN = (
    r"[=＝≈]|\\(?:approx|to|sim|[lg]eq?|neq?|iff|implies|x?[rR]ightarrow|Long\w+|Leftrightarrow|overset|xlongequal)"
    r"(?![a-z])"
)
_GOES_ON = re.compile(
    rf"(?:\s|&|\\q?quad|\\displaystyle|\\[,; ]|\\thinspace|\\begin\{{\w+\*?\}})*(?:{_SIGN}|\+|\\times|\\cdot\b)"
)
_LEFT_OPEN = re.compile(rf"(?:{_SIGN}|[-+])\s*\Z")
_NO_WORDS = re.compile(r"(?:\s|<br\s*/?>|&\w+sp;|\\\\|\\cr\b|>)*")
_LISTING = re.compile(r"\s*(?:[,，、]\s*)?(?:(?P<either>或者?|or)|[,，、和且]|and)\s*")
_ARROW = re.compile(r"\\(?:Rightarrow|Longrightarrow|(?:Longl|L)eftrightarrow|implies|iff)|[⇒⇔]")
_ABOUT_A_NAME = re.compile(r"\s*(\\[a-z]+|[a-z])\s*(?:_\{?\d\}?)?\s*(?:[=<>]|\\[lg][et])")


class Found(NamedTuple):
    """``left_out`` has the places of the typed signs that are in no formula."""

    spans: list[Span]
    left_out: list[int]


def find_formulas(text: str, bare_lines: bool) -> Found:
    """In order. Formulas that go on from one another, with no words between, are one."""
    spans = list(delimited(text))
    spans = sorted([*spans, *undelimited(text, spans, typed=bare_lines)])
    runs: list[list[Span]] = []
    for span in (span for span in spans if not span.is_left_out):
        if runs and (mark := _joins_a_conclusion(last := runs[-1][-1], span, text)):
            joined = (last.text + mark).ljust(span.start - last.start) + span.text
            runs[-1][-1] = last._replace(end=span.end, text=joined)
        elif runs and _continues(runs[-1][-1], span, text):
            runs[-1].append(span)
        else:
            runs.append([span])
    return Found(list(map(_merged, runs)), [span.start for span in spans if span.is_left_out])


def _joins_a_conclusion(before: Span, span: Span, text: str) -> str:
    """The mark that joins "x₂ = 2" or "or y = 0" to the conclusion in "… ⇒ x₁ = 1". Empty if it is no part of it."""
    gap = _LISTING.fullmatch(text, before.end, span.start)
    if not gap or _ARROW.search(span.text) or len(parts := _ARROW.split(before.text[-300:])) < 2:
        return ""
    first, other = _ABOUT_A_NAME.match(parts[-1]), _ABOUT_A_NAME.match(span.text)
    if gap["either"] and other:
        return "或"
    return "," if first and other and first[1] == other[1] else ""


def _continues(before: Span, span: Span, text: str) -> bool:
    if before.plain != span.plain or not _NO_WORDS.fullmatch(text, before.end, span.start):
        return False
    return bool(_GOES_ON.match(span.text) or _LEFT_OPEN.search(before.text[-40:]))


def _merged(run: list[Span]) -> Span:
    text = "".join(each.text.ljust(after.start - each.start) for each, after in zip(run, run[1:], strict=False))
    parts = tuple((each.start, each.end, each.display) for each in run) if run[1:] else ()
    return run[0]._replace(
        end=run[-1].end, text=text + run[-1].text, continued=bool(parts) or run[0].continued, parts=parts
    )
