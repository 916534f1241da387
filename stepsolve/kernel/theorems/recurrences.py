"""A recurrence for a determinant of order n: its first values, its characteristic roots, and induction."""

import sympy as sp

from stepsolve.exact.indexed import Expr, expression, opened
from stepsolve.kernel.algebra.indexed import is_zero
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.decide.naturals import Form
from stepsolve.kernel.decide.patterns import determinant_at, is_defined
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.kernel.theorems.working import Working
from stepsolve.model.claims import chain
from stepsolve.model.patterns import lettered_divisors
from stepsolve.model.terms import Term
from stepsolve.model.theorems import patterns as said


@checks(said.Generalised)
def _(theorem: said.Generalised, at: Place) -> None:
    working = Working(at)
    require(theorem.line == chain(working.name, working.sides[0]), "the pattern of the problem")


@checks(said.SmallOrders)
def _(theorem: said.SmallOrders, at: Place) -> list[Relation]:
    """A low order is worked out, and any other comes from the formula of the last line."""
    working = Working(at)
    member = working.goal.member
    counts = {working.goal.name_at(count): count for count in (*range(1, working.start), member.count if member else 1)}
    for line in theorem.lines:
        name, *sides = line.terms
        count = next((count for own, count in counts.items() if own == name), None)
        require(count and sides and all(link.sign == "=" for link in line.links), "an order that is a number")
        assert count
        if count < working.start:
            truth = determinant_at(working.pattern, count)
        else:
            require(working.is_closed(working.last), "a formula for every order")
            truth = working.value(working.last, Form(count))
        for side in sides:
            gap = working.value(side, Form(count)) - truth
            require(working.is_closed(side) and (gap == 0 or is_zero(opened(gap))), "the value")
    return [relation for line in theorem.lines for relation in working.establishing(line)]


@checks(said.Characteristic)
def _(theorem: said.Characteristic, at: Place) -> None:
    working = Working(at)
    unknown, (first, second) = expression(theorem.unknown, {}), (expression(root, {}) for root in theorem.roots)
    powers = {name: unknown ** (2 - steps) for name, steps in working.steps_back.items()}
    polynomial = expression(theorem.polynomial, {})
    require(is_zero(unknown**2 - working.value(working.last, working.count, powers) - polynomial), "the equation")
    require(is_zero((unknown - first) * (unknown - second) - polynomial), "the roots")
    require(is_zero(first - second) == (theorem.roots[0] == theorem.roots[1]), "whether the roots are equal")


def _require_induction(
    working: Working, recurrence: Term, sides: tuple[Term, ...], first: int, put: dict[Expr, Expr]
) -> int:
    """The formula is the last side. It is right below the count from which the recurrence is proved, and satisfies it.

    Gives how far back the recurrence reaches.
    """
    formula, names = sides[-1], working.determinants_in(recurrence)
    require(names and set(names) <= set(working.steps_back) and working.is_closed(formula), "a recurrence")
    reach = max(working.steps_back[name] for name in names)
    require(1 <= first <= working.start - reach, "enough first values")
    require(all(working.gives_determinant(formula, count, put) for count in range(first, working.start)), "the start")
    lower = {name: working.value(formula, working.count - steps) for name, steps in working.steps_back.items()}
    wanted = working.value(recurrence, working.count, lower).xreplace(put)
    require(all(is_zero(working.value(side, working.count, lower) - wanted) for side in sides), "the inductive step")
    return reach


@checks(said.Induction)
def _(theorem: said.Induction, at: Place) -> list[Relation]:
    working, first = Working(at), theorem.counts[0]
    reach = _require_induction(working, working.last, working.right_sides(theorem.line), first, {})
    shown = {name for name, _ in working.proved}
    require(
        theorem.count == working.letter and theorem.counts == tuple(range(first, first + reach)), "the first counts"
    )
    require(all(working.goal.name_at(count) in shown for count in theorem.counts), "the first values")
    for count in range(first + reach, working.start):  # the sentence uses the recurrence from here on
        names = working.determinants_in(working.last)
        lower = {name: determinant_at(working.pattern, count - working.steps_back[name]) for name in names}
        gap = working.value(working.last, Form(count), lower) - determinant_at(working.pattern, count)
        require(is_zero(opened(gap)), "the recurrence at a low order")
    return working.establishing(theorem.line)


@checks(said.SpecialCase)
def _(theorem: said.SpecialCase, at: Place) -> None:
    working = Working(at)
    require(len(working.sides) > 2 and is_defined(theorem.value, {}) and theorem.letter != working.letter, "a value")
    put = {expression(theorem.letter, {}): expression(theorem.value, {})}
    require(not any(value.has(*put) or not isinstance(letter, sp.Symbol) for letter, value in put.items()), "a letter")
    _require_induction(working, working.sides[-2], working.right_sides(theorem.line), working.pattern.least_count, put)


@checks(said.Unconditional)
def _(theorem: said.Unconditional, at: Place) -> None:
    working = Working(at)
    is_whole = not lettered_divisors(working.last, working.letter)
    require(working.is_closed(working.last) and is_whole, "a formula that divides by no letter")
