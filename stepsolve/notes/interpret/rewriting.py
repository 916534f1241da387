"""Change a term in one place."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from stepsolve.model.terms import Call, Neg, Num, Sym, Term, children, rebuild

Label = TypeVar("Label")


def rewritten(
    term: Term, rule: Callable[[Term], Iterable[tuple[Label, Term]]], enters: Callable[[Term], bool] = lambda _: True
) -> Iterator[tuple[Label, Term]]:
    """Every term that the rule makes from this one by changing a single part, outermost first."""
    yield from rule(term)
    parts = [] if isinstance(term, Num | Sym) or not enters(term) else children(term)
    for position, part in enumerate(parts):
        for label, new in rewritten(part, rule, enters):
            yield label, with_parts(term, [*parts[:position], new, *parts[position + 1 :]])


def with_parts(term: Term, parts: list[Term]) -> Term:
    remaining = iter(parts)
    return rebuild(term, lambda _: next(remaining))


def alternatives(term: Term) -> list[Term]:
    """The members of a list, and both values of a ±."""
    if isinstance(term, Call) and term.name == "set":
        return [each for member in term.args for each in alternatives(member)]

    def signs(part: Term) -> list[tuple[None, Term]]:
        is_pm = isinstance(part, Call) and part.name == "pm"
        return [(None, each) for body in children(part) for each in (body, Neg(body))] if is_pm else []

    return [each for _, each in rewritten(term, signs)][:2] or [term]
