"""Marks that stand in for what is not read. Each keeps the offsets of the source."""

import re

HIDDEN = "¤"  # stands where code was, so that the formulas around it are not taken as neighbours
CELL_END = "\x1e"  # white space between the cells of a notebook, which no formula crosses

_DELIMITED_RELATION = re.compile(r"(?:\$|\\[(\[]|\\begin\{)[^$]{0,300}?(?:[=≈≤≥]|\\(?:approx|[lg]eq?|to|sim)\b)")
_TYPED_RELATION = re.compile(r"\d ?[-+*/×^] ?\d{1,20} ?[=＝]")


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def hidden(text: str) -> str:
    return HIDDEN + blank(text[1:]) if text else ""


def holds_mathematics(text: str) -> bool:
    """Whether a writer would want to know that this text was left out."""
    return bool(_DELIMITED_RELATION.search(text) or _TYPED_RELATION.search(text))
