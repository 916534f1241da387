"""A teacher's own wording of a problem, in place of ours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from stepsolve.messages.errors import InputError
from stepsolve.model.claims import Chain, System
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Sym, Term, walk
from stepsolve.render.outline import Inline, Paragraph
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.latex import latex
from stepsolve.syntax.latex_claims import Shown
from stepsolve.syntax.reader import read_formula
from stepsolve.syntax.tokens import ReadError

Wording = tuple[Inline, ...]
_FORMULA = re.compile(r"(?<!\\)\$\$?(.+?)(?<!\\)\$\$?")
_DIALECT = Dialect(functions=frozenset("fghpFLr"), slash="tight")


def read_wording(text: str) -> Wording:
    r"""Formulas are read and printed afresh, so no command of the user's reaches a compiler. \$ is a dollar sign."""
    parts = _FORMULA.split(text)
    if any(re.search(r"(?<!\\)\$", words) for words in parts[::2]):
        raise InputError("paper.open-dollar")
    pieces = (_formula(part) if k % 2 else [part.replace(r"\$", "$")] for k, part in enumerate(parts))
    return tuple(filter(None, (own for piece in pieces for own in piece)))


def _formula(text: str) -> Iterator[Inline]:
    try:
        statements = read_formula(text, _DIALECT)
    except ReadError as error:
        raise InputError("paper.formula", formula=text[:60], why=error.message) from None
    lines = tuple(own for own in statements if isinstance(own, Chain))
    yield from [System(lines)] if len(lines) == len(statements) > 1 else statements


def reworded(problem: Sequence[Paragraph], wording: Wording) -> Paragraph:
    """The wording, over those of the Problem's displays that it does not hold itself."""
    quoted = {latex(part) for term in terms_in(wording) for part in walk(term)}
    displays = [claim for paragraph in problem for claim in paragraph.display]
    return replace(problem[0], text=wording, display=tuple(own for own in displays if not _is_quoted(own, quoted)))


def _is_quoted(claim: Shown, quoted: set[str]) -> bool:
    data: list[Term] = [term for term in terms_in(claim) if not isinstance(term, Sym)]
    is_definition = isinstance(claim, Chain) and isinstance(claim.terms[0], Sym)
    return (any if is_definition else all)(latex(term) in quoted for term in data)
