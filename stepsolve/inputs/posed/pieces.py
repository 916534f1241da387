"""The rows of a formula in pieces: LaTeX's ``cases``, or plain text such as "0<x<1: θ; 1<=x<2: 1-θ"."""

import re
from dataclasses import dataclass
from typing import Any

from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.syntax.tokens import narrow

_HEAD = re.compile(r"[A-Za-z](?:_\{?\w\}?)?\s*(?:(?:\([^()]*\)|\\?\{[^{}]*\})\s*=|=(?=\s*\\(?:begin|left)))")
_BRACED = re.compile(
    r"(?:\\left\s*\\\{\s*)?\\begin\{(?:d?cases|aligned|matrix|array\}\s*\{[lcr ]+)\}"
    r"(.*)\\end\{\w+\}(?:\s*\\right\s*\.)?[,.。]?",
    re.DOTALL,
)
_LINE_BREAK = re.compile(r"\\\\(?:\[\d[\w.]*\])?|\\cr\b")
_WORDS = re.compile(r"\\(?:text\w*|mbox|mathrm)\s*\{\s*(if|for|when|[当若时]|[a-z. ]{4,10}|其[他它余])[,. 。]*\}")
_SPACING = re.compile(r"\\q?quad\b|\\[,;! ]|\\displaystyle\b")
_OTHERWISE = r"(?:otherwise|else(?:where)?|其[他它余])"
_BEFORE_CONDITION = re.compile(rf"&|\b(?:if|for|when)\b|[当若]|(?=(?<![a-z]){_OTHERWISE})")
_FILLER = re.compile(r"&|\b(?:if|for|when)\b|[当若时]")
_VALUES = re.compile(r"(?:([A-Za-z])\s*=)?([^=<>≤≥]+)")
_RELATION = re.compile(r"\\(?:[gl](?:t|eq?(?:slant)?)|neq?|in)(?![a-z])")
_EDGES = " \t\n,.。"
_MOST_ROWS = 16


@dataclass(frozen=True, slots=True)
class Row:
    """A formula and where it holds, as text. With no ``condition``, it holds wherever no other row does."""

    formula: str
    condition: str | None


def rows_of(source: Any) -> list[Row] | None:
    """None if the formula is not in pieces. A row for "x=1,2" gives one for each value."""
    if not isinstance(source, str):
        return None
    within("formula", len(source))
    text = narrow(source).strip().strip("$").strip()
    text = text[head.end() :].strip() if (head := _HEAD.match(text)) else text
    text = _WORDS.sub(r" \1 ", text)
    if braced := _BRACED.fullmatch(text):
        lines = _LINE_BREAK.split(braced[1])
    else:
        lines = re.split(r"[;\n]", _SPACING.sub(" ", text))
    cells = [(line, _cells(_SPACING.sub(" ", line))) for line in lines if line.strip(_EDGES)]
    if not braced and not any(pair for _, pair in cells):
        return None
    rows = []
    for line, pair in cells:
        if pair is None:
            raise InputError("mle.bad-piece", row=line.strip()[:40])
        rows += _rows(*pair)
    if len(rows) > _MOST_ROWS:
        raise InputError("mle.many-pieces", limit=_MOST_ROWS)
    return rows


def _cells(line: str) -> tuple[str, str] | None:
    """The formula and the condition."""
    if ":" in line:
        condition, _, formula = line.partition(":")
    elif mark := _BEFORE_CONDITION.search(line):
        formula, condition = line[: mark.start()], line[mark.end() :]
    elif (comma := _outer_comma(line)) is not None:
        formula, condition = line[:comma], line[comma + 1 :]
    else:
        return None
    formula, condition = formula.strip().rstrip(_EDGES), _FILLER.sub(" ", condition).lstrip(" ,").rstrip(_EDGES)
    if "..." in line or "dots" in line or "…" in line:
        raise InputError("mle.endless-table")
    return (formula, condition) if formula and condition else None


def _outer_comma(line: str) -> int | None:
    depth = 0
    for position, char in enumerate(line):
        depth += (char in "([{") - (char in ")]}")
        if char == "," and not depth:
            return position
    return None


def _rows(formula: str, condition: str) -> list[Row]:
    if re.fullmatch(_OTHERWISE, condition):
        return [Row(formula, None)]
    if (listed := _VALUES.fullmatch(condition)) and not _RELATION.search(condition):
        return [Row(formula, f"{(listed[1] or 'x').lower()}={value}") for value in listed[2].split(",")]
    return [Row(formula, condition)]
