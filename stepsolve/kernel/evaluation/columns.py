"""Sums over the rows of data: Σ xᵢyᵢ, where x and y are defined as vectors.

A name whose last subscript is the index is an entry of the vector that is named without it: xᵢ of x, x₂ᵢ of x₂.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import repeat
from math import prod
from operator import mul

from stepsolve.exact.numbers import Generator, Scalar, denominator, generators, parts, quotient, total
from stepsolve.kernel.algebra.matrices import Mat, over_one_denominator
from stepsolve.kernel.evaluation.names import Names
from stepsolve.limits import spend
from stepsolve.model.build import ONE
from stepsolve.model.terms import Big, Sym, names_in

Column = Sequence[Scalar]


def columns_in(evaluator: Names, term: Big, length: int) -> dict[str, Column]:
    """The entries that each such name of the body runs through, by its key."""
    scope, found = evaluator.scope, dict[str, Column]()
    for name in names_in(term.body):
        if name.sub[-1:] != (term.index,) or names_in(*name.sub[:-1]):
            continue
        vector, first = Sym(name.name, name.sub[:-1], name.accent), Sym(name.name, (*name.sub[:-1], ONE), name.accent)
        own = first.key in scope.names or first.key in evaluator.bound or (name.stem, len(name.sub)) in scope.families
        if vector.key in scope.names and not own:
            value = evaluator(vector)
            if isinstance(value, Mat) and sorted(value.shape) == [1, length]:
                found[name.key] = list(value)
    return found


def polynomial_sum(body: Scalar, columns: dict[Generator, Column]) -> Scalar | None:
    """The sum of a polynomial in the columns' symbols over their rows, in integers. None if it is not one."""
    hidden = (generators(body) - set(columns)) | generators(denominator(body))
    if any(each.symbols & set(columns) for each in hidden):
        return None
    if not all(type(entry) is Fraction for column in columns.values() for entry in column):
        return None
    whole = {each: over_one_denominator(tuple(column)) for each, column in columns.items()}
    length, found = len(next(iter(columns.values()))), []
    for monomial, coefficient in parts(body)[0].items():
        factors = [whole[each] for each, exponent in monomial if each in whole for _ in range(exponent)]
        spend(length * len(factors))
        products: Iterable[int] = factors[0][0] if factors else repeat(1, length)
        for entries, _ in factors[1:]:
            products = map(mul, products, entries)
        rest = quotient({tuple(pair for pair in monomial if pair[0] not in whole): coefficient}, {(): 1})
        found.append(rest * Fraction(sum(products), prod(scale for _, scale in factors)))
    return total(found) / denominator(body)
