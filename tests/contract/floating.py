"""Whether a changed line is still true, judged by NumPy.

Each operation that holds the change is done in floating point. The parts beside it, which the change did not touch,
have their exact values, and so do functions, sums and derivatives.
"""

import operator
from dataclasses import replace
from functools import reduce
from itertools import islice, pairwise

import numpy as np
import sympy as sp

from stepsolve.exact.bridge import to_sympy
from stepsolve.exact.decide import approximate
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple
from stepsolve.kernel.decide.trials import points
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.model import terms as t
from stepsolve.model.build import sub

RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _norm(value, order=None):
    return np.linalg.norm(value.ravel(), 2 if order is None else order.item().real)


FUNCTIONS = {
    "det": np.linalg.det,
    "abs": abs,
    "sqrt": np.sqrt,
    "ln": np.log,
    "exp": np.exp,
    "norm": _norm,
    "transpose": np.transpose,
    "rank": np.linalg.matrix_rank,
    "max": lambda *values: max(value.item().real for value in values),
    "min": lambda *values: min(value.item().real for value in values),
}


def _times(left, right):
    return left * right if (1, 1) in (left.shape, right.shape) else left @ right


def value_of(term, changed, exact):
    """As a matrix of complex numbers. ``changed`` are the terms that hold the change."""
    if not any(term is own for own in changed) or isinstance(term, t.Apply | t.Big | t.Deriv):
        value = exact(term)
        rows = value.rows if isinstance(value, Mat) else [[value.factor if isinstance(value, Multiple) else value]]
        return np.array([[approximate(entry) for entry in row] for row in rows])
    parts = [value_of(part, changed, exact) for part in t.children(term)]
    match term:
        case t.Num(value):
            result = float(value)
        case t.Add():
            result = sum(parts)
        case t.Neg():
            result = -parts[0]
        case t.Group():
            result = parts[0]
        case t.Mul():
            result = reduce(_times, parts)
        case t.Frac():
            result = parts[0] / parts[1]
        case t.Pow() if parts[0].shape != (1, 1):
            result = np.linalg.matrix_power(parts[0], round(parts[1].item().real))
        case t.Pow():
            result = parts[0] ** parts[1]
        case t.Matrix(rows):
            result = np.block([parts[k : k + len(rows[0])] for k in range(0, len(parts), len(rows[0]))])
        case t.Call(name) if name in FUNCTIONS:
            result = FUNCTIONS[name](*parts)
        case _:
            raise NotImplementedError(term)
    return np.atleast_2d(result).astype(complex)


def _holds(left, sign, right):
    are_equal = np.allclose(left, right, atol=1e-9)
    if sign in RELATIONS:
        return sign in ("<=", ">=") if are_equal else RELATIONS[sign](left.item().real, right.item().real)
    if sign == "to":
        ranks = {np.linalg.matrix_rank(matrix, tol=1e-9) for matrix in (left, right, np.vstack([left, right]))}
        return len(ranks) == 1
    return are_equal != (sign == "!=")


def is_still_true(before, after, changed, scope):
    """Whether the changed side keeps its value or, failing that, its relations with its neighbours."""
    old, new = next(pair for pair in zip(before.terms, after.terms, strict=True) if pair[0] is not pair[1])
    beside = [(left, link.sign, right) for left, link, right in after.relations() if left is new or right is new]

    def always(relations):
        places = list(islice(points(scope, [], [(old, "=", old), *beside], range(5, 60)), 4))
        sides = (
            (value_of(a, changed, at), sign, value_of(b, changed, at)) for at in places for a, sign, b in relations
        )
        return bool(places and relations) and all(_holds(*relation) for relation in sides)

    return always([(old, "=", new)]) or always(beside)


def still_follows(implication, scope):
    """Whether SymPy finds that every real solution of each system solves the next."""
    value = Evaluator(replace(scope, names={key: own for key, own in scope.names.items() if own.value is None}))
    systems = [[to_sympy(value.scalar(sub(*line.terms))) for line in system.chains] for system in implication.systems]
    for before, after in pairwise(systems):
        solutions = (own for own in sp.solve(before, dict=True) if all(x.is_real is not False for x in own.values()))
        if any(sp.simplify(gap.subs(solution)) != 0 for solution in solutions for gap in after):
            return False
    return all(arrow.sign == "implies" for arrow in implication.arrows)
