"""A partial derivative rule by rule: each line applies one rule to every derivative that is left."""

from itertools import combinations
from typing import Any

import sympy as sp

from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.methods.fitting.notation import partial
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Sign, relation
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import (
    Add,
    Call,
    Deriv,
    Frac,
    Group,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    children,
    names_in,
    rebuild,
    substitute,
    walk,
)

MOST_LINES = 8


def differentiate(expr: Any, variable: Any) -> Any:
    """By SymPy, away from the kinks of |u| and max."""
    found = expr.diff(variable).replace(sp.DiracDelta, lambda *_: sp.S.Zero)
    return found.replace(sp.Heaviside, lambda argument, *_: (1 + sp.sign(argument)) / 2)


def simplest(expr: Any) -> Term:
    """A polynomial multiplied out, unless that is much longer; anything else in its shortest form."""
    if expr.is_polynomial():
        highest = max((each.exp for each in expr.atoms(sp.Pow) if each.base.is_Add and each.exp.is_Integer), default=0)
        if highest <= 2 and sp.count_ops(expanded := sp.expand(expr)) <= 2 * sp.count_ops(expr):
            return term_of(expanded)
        return term_of(expr)
    termwise = sp.Add(*map(_shorter, sp.Add.make_args(expr)))
    return term_of(_shorter(termwise))


def _shorter(expr: Any) -> Any:
    if sp.count_ops(expr) > 150 or any(abs(each.exp) > 8 for each in expr.atoms(sp.Pow) if each.exp.is_Rational):
        return expr
    forms = (each for each in (sp.factor_terms(expr), sp.factor(expr)) if not each.as_coeff_Mul()[1].is_Add)
    return min((expr, *forms), key=sp.count_ops)


class Derivative:
    """``lines`` lead from the derivative of the body to ``result``; ``rules`` are those used, in order."""

    def __init__(self, body: Term, variable: Sym) -> None:
        self.variable = variable
        self.rules: dict[str, None] = {}
        lines = [self._rule(body)]
        while _is_unfinished(lines[-1]):
            lines.append(self._next(lines[-1]))
        self.result = _tidied(lines[-1])
        self.lines = [*lines[: MOST_LINES - 1], *lines[MOST_LINES - 1 :][-1:], self.result]

    def _next(self, term: Term) -> Term:
        match term:
            case _ if not _is_unfinished(term):
                return term
            case Deriv(Add(terms)) if all(self._is_monomial(each) for each in terms if self._varies(each)):
                return b.add(*(self._rule(each) for each in terms if self._varies(each)))
            case Deriv(body):
                return self._rule(body)
            case Add(terms):
                return b.add(*map(self._next, terms))
            case Mul(factors):
                return b.mul(*map(self._next, factors))
            case Neg(body):
                return b.neg(self._next(body))
        return rebuild(term, self._next)

    def _varies(self, term: Term) -> bool:
        return self.variable in names_in(term)

    def _later(self, term: Term) -> Term:
        """The derivative of a part, left for the next line unless it is plain."""
        return b.ONE if term == self.variable else partial(term, self.variable) if self._varies(term) else b.ZERO

    def _is_monomial(self, term: Term) -> bool:
        match term:
            case Pow(base, exponent):
                return base == self.variable and not self._varies(exponent)
            case Mul(factors):
                return [self._is_monomial(each) for each in factors if self._varies(each)] == [True]
            case Frac(top, bottom):
                return self._is_monomial(top) and not self._varies(bottom)
            case Neg(body):
                return self._is_monomial(body)
        return term == self.variable

    def _rule(self, term: Term) -> Term:
        if not self._varies(term):
            return self._used("constant", b.ZERO)
        if self._is_monomial(term):
            return self._used("power", term_of(expr_of(term).diff(expr_of(self.variable)).powsimp()))
        match term:
            case Group(body):
                return self._rule(body)
            case Neg(body):
                return b.neg(self._rule(body))
            case Add(terms):
                signed = ((b.is_negative(each), each) for each in terms)
                summands = (b.neg(self._later(b.neg(each))) if minus else self._later(each) for minus, each in signed)
                return self._used("sum", b.add(*summands))
            case Mul(factors):
                moving = [k for k, each in enumerate(factors) if self._varies(each)]
                summands = (b.mul(*factors[:k], *factors[k + 1 :], self._later(factors[k])) for k in moving)
                return self._used("product" if len(moving) > 1 else "multiple", b.add(*summands))
            case Frac(top, bottom) if not self._varies(bottom):
                return self._used("multiple", b.mul(b.frac(1, bottom), self._later(top)))
            case Frac(top, bottom):
                above = b.sub(b.mul(bottom, self._later(top)), b.mul(top, self._later(bottom)))
                return self._used("quotient", b.frac(above, b.power(bottom, 2)))
        return self._composed(term)

    def _composed(self, term: Term) -> Term:
        """A power or a function: its derivative by each argument, times the argument's own."""
        inner = list(dict.fromkeys(filter(self._varies, children(term))))
        if isinstance(term, Call) and (slope := operator_of(term).derivative):
            total = b.mul(slope(inner[0]), self._later(inner[0]))
            return self._used("table" if inner == [self.variable] else "chain", total)
        slots: dict[Term, Term] = {each: b.sym("ϡ", k) for k, each in enumerate(inner)}
        outer = expr_of(rebuild(term, lambda part: slots.get(part, part)))
        back = {slot: each for each, slot in slots.items()}
        slopes = (substitute(term_of(_shorter(differentiate(outer, expr_of(slot)).powsimp())), back) for slot in back)
        total = b.add(*(b.mul(slope, self._later(each)) for slope, each in zip(slopes, inner, strict=True)))
        return self._used("table" if inner == [self.variable] else "chain", total)

    def _used(self, rule: str, result: Term) -> Term:
        self.rules[rule] = None
        return result


def _tidied(term: Term) -> Term:
    """In its simplest form, with each sigmoid kept as one: σ(1 − σ)."""
    sigmoids = dict.fromkeys(each for each in walk(term) if isinstance(each, Call) and each.name == "sigmoid")
    slots: dict[Term, Term] = {each: b.sym("ϡ", k) for k, each in enumerate(sigmoids)}
    expr = expr_of(substitute(term, slots))
    return substitute(term_of(_shorter(expr)) if slots else simplest(expr), {v: k for k, v in slots.items()})


def _is_unfinished(term: Term) -> bool:
    return any(isinstance(each, Deriv) for each in walk(term))


def smoothed(term: Term) -> Term:
    """|u|² is u², which has no kink."""
    match term := rebuild(term, smoothed):
        case Pow(Call("abs", (inner,)), Num(exponent) as raised) if exponent % 2 == 0:
            return Pow(inner, raised)
    return term


def kinks(term: Term) -> list[tuple[Term, Term]]:
    """The pairs of values that must differ for the rules to apply."""
    found: list[tuple[Term, Term]] = []
    for each in walk(term):
        if isinstance(each, Call) and operator_of(each).kink:
            meeting = combinations(each.args if each.args[1:] else (*each.args, b.ZERO), 2)
            found += [(u, v) if names_in(u) else (v, u) for u, v in meeting]
    return list(dict.fromkeys(found))


def inside_domains(term: Term) -> list[Chain]:
    """What keeps each root and each function with a domain away from its ends, where the rules apply."""
    bounds: list[tuple[Term, Sign, int]] = []
    for part in walk(term):
        if isinstance(part, Call):
            bounds += [(part.args[0], sign, end) for sign, end in operator_of(part).domain]
        elif isinstance(part, Pow) and not names_in(part.exponent) and not expr_of(part.exponent).is_integer:
            bounds.append((part.base, ">", 0))
    conditions = (
        relation(body if end else term_of(expr_of(body).as_content_primitive()[1]), ">" if sign[0] == ">" else "<", end)
        for body, sign, end in bounds
        if names_in(body) and (end or not expr_of(body).is_positive)
    )
    return list(dict.fromkeys(conditions))
