"""Change a term in one place."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from stepsolve.model.terms import Num, Sym, Term, children, rebuild

Label = TypeVar("Label")


def rewritten(term: Term, rule: Callable[[Term], Iterable[tuple[Label, Term]]]) -> Iterator[tuple[Label, Term]]:
    """Every term that the rule makes from this one by changing a single part, outermost first."""
    yield from rule(term)
    parts = [] if isinstance(term, Num | Sym) else children(term)
    for position, part in enumerate(parts):
        for label, new in rewritten(part, rule):
            yield label, with_parts(term, [*parts[:position], new, *parts[position + 1 :]])


def with_parts(term: Term, parts: list[Term]) -> Term:
    remaining = iter(parts)
    return rebuild(term, lambda _: next(remaining))
