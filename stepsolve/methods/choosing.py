"""Of several ways to a result, the one that costs a reader least."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Num, Term, walk

_Found = TypeVar("_Found")
_LINE, _FRACTION = 6, 3  # what a paragraph and a fraction cost, in signs


def cheapest(sheet: Worksheet, routes: Iterable[Callable[[Worksheet], _Found | None]]) -> _Found | None:
    """Try each route on a scratch sheet, and write the cheapest. One that does not apply returns None."""
    costed = []
    for route in routes:
        if route(scratch := sheet.scratch()) is not None:
            costed.append((_effort(scratch), route))
    return min(costed, key=lambda pair: pair[0])[1](sheet) if costed else None


def _effort(sheet: Worksheet) -> int:
    steps = [step for top in sheet.steps for step in top.walk()]
    parts = (part for step in steps for term in terms_in(step.claims) for part in walk(term))
    return _LINE * len(steps) + sum(map(_signs, parts))


def _signs(term: Term) -> int:
    return len(str(term.value)) + _FRACTION * (term.value.denominator > 1) if isinstance(term, Num) else 1
