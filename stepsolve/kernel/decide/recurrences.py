"""Equations in a power Aⁿ of a matrix of numbers, for every whole n.

Sums and products of constants, n, cⁿ and Aⁿ satisfy a linear recurrence with constant coefficients. If its order is
at most d, an equation that holds for d consecutive n holds for every later n.
"""

from fractions import Fraction
from functools import reduce
from math import ceil

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value, entries, has_symbols, subtract
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Relation, Scope, sides
from stepsolve.messages.errors import Undecided
from stepsolve.model import terms as t
from stepsolve.model.build import sub
from stepsolve.model.terms import Sym, Term

Recurrence = dict[Value, int]  # each base, with the power of its characteristic polynomial that is needed
_CONSTANT: Recurrence = {Fraction(1): 1}


def by_recurrence(premises: list[Relation], claims: list[Relation], scope: Scope) -> bool:
    if len(claims) != 1 or claims[0][1] != "=":
        return False
    left, _, right = claims[0]
    free = [name for name in t.names_in(left, right) if name.key not in scope.names]
    if len(free) != 1 or not _is_exponent_of_matrix(n := free[0], sides(claims), scope):
        return False
    recurrence = _recurrence(sub(left, right), n, Evaluator(scope))
    order = sum(times * (base.order if isinstance(base, Mat) else 1) for base, times in recurrence.items())
    first = _least(n, scope)
    evaluators = (Evaluator(scope).binding({n.key: Fraction(k)}) for k in range(first, first + order))
    return not any(any(entries(subtract(value(left), value(right)))) for value in evaluators)


def _is_exponent_of_matrix(name: Sym, terms: list[Term], scope: Scope) -> bool:
    """Only then is the letter known to be a whole number."""
    powers = (part for term in terms for part in t.walk(term) if isinstance(part, t.Pow) and part.exponent == name)
    return any(isinstance(Evaluator(scope)(power.base), Mat) for power in powers)


def _least(name: Sym, scope: Scope) -> int:
    bounds = (right for left, sign, right in scope.assumptions if (left, sign) == (name, ">="))
    return max([1, *(ceil(bound.value) for bound in bounds if isinstance(bound, t.Num))])


def _recurrence(term: Term, n: Sym, value: Evaluator) -> Recurrence:
    if n not in t.names_in(term):
        _number(term, value)
        return _CONSTANT
    parts = (_recurrence(part, n, value) for part in t.children(term))
    match term:
        case t.Sym():
            return {Fraction(1): 2}
        case t.Add() | t.Neg() | t.Group() | t.Matrix():
            return reduce(_of_sum, parts)
        case t.Mul():
            return reduce(_of_product, parts)
        case t.Frac(_, bottom) if n not in t.names_in(bottom):
            return reduce(_of_product, parts)
        case t.Pow(base, t.Num(times)) if times.denominator == 1 and 0 < times < 13:
            return reduce(_of_product, [_recurrence(base, n, value)] * int(times))
        case t.Pow(base, exponent) if _is_shifted(exponent, n, value):
            return {_number(base, value): 1}
    raise Undecided("kernel.needs-trials")


def _number(term: Term, value: Evaluator) -> Value:
    if has_symbols(worth := value(term)):
        raise Undecided("kernel.needs-trials")
    return worth


def _is_shifted(exponent: Term, n: Sym, value: Evaluator) -> bool:
    """Whether the exponent is n plus a whole number."""
    return value.whole(sub(exponent, n)) is not None


def _of_sum(left: Recurrence, right: Recurrence) -> Recurrence:
    return {base: max(left.get(base, 0), right.get(base, 0)) for base in (*left, *right)}


def _of_product(left: Recurrence, right: Recurrence) -> Recurrence:
    """One factor must be a polynomial in n; its degree adds to the other's multiplicities."""
    polynomial, other = (left, right) if left.keys() == _CONSTANT.keys() else (right, left)
    if polynomial.keys() != _CONSTANT.keys():
        raise Undecided("kernel.needs-trials")
    return {base: times + polynomial[Fraction(1)] - 1 for base, times in other.items()}
