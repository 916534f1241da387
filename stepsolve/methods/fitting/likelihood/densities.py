"""A density with one unknown parameter: its factors, and where the sample and the parameter may lie."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import sympy as sp

from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.inputs.posed.likelihood import TypedDensity
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model.build import entry_of
from stepsolve.model.claims import Chain, Sign, relation
from stepsolve.model.terms import Call, Frac, Group, Mul, Neg, Pow, Sym, Term, names_in, substitute

Expr = Any  # of SymPy
_WEAK: dict[Sign, Sign] = {"<": "<=", ">": ">="}


@dataclass(frozen=True)
class Density:
    """``conditions`` are on the variable, the parameter and any known constants. ``key`` names the estimate."""

    term: Term
    variable: Sym
    parameter: Sym
    conditions: tuple[Chain, ...]
    key: str
    family: str | None = None
    inferred: tuple[Chain, ...] = ()
    cdf: Term | None = None  # what it is the derivative of, if that is how it was given

    @property
    def x(self) -> Expr:
        return expr_of(self.variable)

    @property
    def theta(self) -> Expr:
        return expr_of(self.parameter)

    @cached_property
    def powers(self) -> dict[Expr, Expr]:
        """The density as a product: the exponent of each base."""
        found: dict[Expr, Expr] = {}
        for base, exponent in _powers(self.term, sp.S.One):
            found[base] = found.get(base, 0) + exponent
        return {base: exponent for base, exponent in found.items() if base != 1 and exponent != 0}

    @property
    def has_support(self) -> bool:
        return any(self.variable in names_in(*condition.terms) for condition in self.conditions)

    def at_entry(self, term: Term) -> Term:
        return substitute(term, {self.variable: entry_of(self.variable)})

    def stated(self, conditions: Sequence[Chain]) -> tuple[Chain, ...]:
        """The conditions on xᵢ, with 0 < x and x < 1 run together."""
        found: list[Chain] = []
        for each in conditions:
            terms = tuple(map(self.at_entry, each.terms))
            if found and found[-1].terms[-1] == terms[0] and found[-1].links[-1].sign[0] == each.links[0].sign[0]:
                found[-1] = found[-1].then(each.links[0], terms[1])
            else:
                found.append(Chain(terms, each.links))
        return tuple(found)

    @property
    def positive_factors(self) -> list[Chain]:
        """What must be assumed, beyond the conditions, for each factor to have a logarithm."""
        known = [gap(each) for each in (*self.conditions, *self.inferred) if each.links[0].sign in _WEAK]
        doubtful = (each for each in self.powers if each.free_symbols and not isinstance(each, sp.factorial))
        rest = (each for each in doubtful if each not in known and not _is_polynomial_in(each, self.theta))
        return [relation(term_of(each), ">", 0) for each in rest if not each.is_positive]


def gap(condition: Chain) -> Expr:
    """What an inequality says is positive, or not negative."""
    left, right = map(expr_of, condition.terms)
    return right - left if condition.links[0].sign[0] == "<" else left - right


def closed(condition: Chain) -> Chain:
    sign = condition.links[0].sign
    return relation(condition.terms[0], _WEAK.get(sign, sign), condition.terms[1])


def opened(condition: Chain) -> Chain:
    sign = condition.links[0].sign
    return relation(condition.terms[0], "<" if sign[0] == "<" else ">", condition.terms[1])


def _powers(term: Term, exponent: Expr) -> Iterator[tuple[Expr, Expr]]:
    match term:
        case Group(body):
            yield from _powers(body, exponent)
        case Frac(top, bottom):
            yield from (*_powers(top, exponent), *_powers(bottom, -exponent))
        case Mul(factors) if names_in(term) and not isinstance(factors[0], Neg):
            yield from (pair for each in factors for pair in _powers(each, exponent))
        case Pow(base, raised):
            yield from _powers(base, exponent * expr_of(raised))
        case Call("sqrt", (body,)):
            yield from _powers(body, exponent / 2)
        case Call("exp", (body,)):
            yield sp.E, exponent * expr_of(body)
        case _:
            base = expr_of(term)
            yield (1 / base, -exponent) if base.is_Rational and base.p == 1 else (base, exponent)


def _is_polynomial_in(expr: Expr, theta: Expr) -> bool:
    return expr.free_symbols == {theta} and bool(expr.is_polynomial(theta))


def density_of(typed: TypedDensity, family: str | None) -> Density:
    density = Density(typed.term, typed.variable, typed.parameter, typed.conditions, typed.key, family)
    try:
        _require_linear(density)
        return replace(density, inferred=_range_of(density))
    except (Undecided, Undefined) as error:
        raise InputError("mle.bad-density", why=error.message) from None


def _require_linear(density: Density) -> None:
    x, theta = density.x, density.theta
    for each in map(gap, density.conditions):
        if each.has(theta) and (each.diff(theta).has(x, theta) or each.diff(x).has(x, theta)):
            raise InputError("mle.bad-support")


def _range_of(density: Density) -> tuple[Chain, ...]:
    """The ends, beyond those that were typed, of the last interval on which the factors without x are positive."""
    theta, name = density.theta, density.parameter
    bases = [each for each in density.powers if _is_polynomial_in(each, theta)]
    typed = [each for each in map(gap, density.conditions) if each.free_symbols == {theta}]
    marks = sorted({root for each in (*bases, *typed) for root in sp.solveset(each, theta, sp.Reals)})
    for low, high in reversed(list(pairwise([None, *marks, None]))):
        inside = sp.S.Zero if not marks else high - 1 if low is None else low + 1 if high is None else (low + high) / 2
        if all(each.subs(theta, inside) > 0 for each in (*bases, *typed)):
            ends = [(end, side) for end, side in ((low, 1), (high, -1)) if end is not None]
            new = [(term_of(end), side) for end, side in ends if all(each.subs(theta, end) != 0 for each in typed)]
            return tuple(
                relation(name, "<", end)
                if side < 0
                else relation(end, "<", name)
                if len(new) > 1
                else relation(name, ">", end)
                for end, side in new
            )
    raise InputError("mle.no-range", name=name.key)
