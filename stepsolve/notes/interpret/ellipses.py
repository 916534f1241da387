"""1 + 2 + ⋯ + n as a sum, where the written terms leave no doubt of the pattern."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from stepsolve.model.terms import Add, Big, Const, Mul, Num, Sym, Term, children, rebuild, walk

DOTS = Const("dots")


class _NoPattern(Exception):
    pass


def without_dots(term: Term) -> Term:
    if not isinstance(term, Add | Mul) or (parts := children(term)).count(DOTS) != 1:
        return term
    gap = parts.index(DOTS)
    if not gap or gap + 1 == len(parts):
        return term
    taken = {each.name for each in walk(term) if isinstance(each, Sym)}
    index = Sym(next((each for each in "ijkl" if each not in taken), "index"))
    for start in range(gap):
        with suppress(_NoPattern):
            run = _run(parts[start:gap], parts[gap + 1], index, isinstance(term, Add))
            rest = (*parts[:start], run, *parts[gap + 2 :])
            if len(parts) == gap + 2 and (start == 0 or gap - start > 1):
                return run if len(rest) == 1 else Add(rest) if isinstance(term, Add) else Mul(rest)
    return term


def _run(first: list[Term], last: Term, index: Sym, is_sum: bool) -> Big:
    """The first and last terms differ only in one counter, which goes up by one through the written terms."""
    ends: set[tuple[Term, Term]] = set()

    def general(low: Term, high: Term) -> Term:
        if low == high:
            return low
        if isinstance(low, Num) and low.value.denominator == 1 and isinstance(high, Num | Sym):
            ends.add((low, high))
            return index
        partners = iter(children(high))
        if rebuild(low, lambda _: DOTS) != rebuild(high, lambda _: DOTS):
            raise _NoPattern
        return rebuild(low, lambda part: general(part, next(partners)))

    body = general(first[0], last)
    if len(ends) != 1 or len(first) < 2 and body == index:
        raise _NoPattern
    ((low, high),) = ends
    high = replace(high, accent="") if isinstance(high, Sym) else high  # as a subscript it was taken for a label
    assert isinstance(low, Num)

    def at(term: Term, value: Fraction) -> Term:
        return Num(value) if term == index else rebuild(term, lambda part: at(part, value))

    if any(at(body, low.value + k) != each for k, each in enumerate(first)):
        raise _NoPattern
    return Big("sum" if is_sum else "prod", index, low, high, body)
