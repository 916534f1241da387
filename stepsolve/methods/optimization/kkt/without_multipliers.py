"""What the stationarity conditions say of the variables alone, once the multipliers are eliminated."""

from contextlib import suppress
from itertools import pairwise

from stepsolve.exact.numbers import ZERO, Scalar, product, symbols
from stepsolve.messages.errors import Undecided
from stepsolve.methods.arithmetic import dot
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.methods.optimization.tools.simplex import null_space
from stepsolve.model.claims import System, relation
from stepsolve.model.theorems.active_sets import WithoutMultipliers


def without_multipliers(problem: Standard, active: list[int]) -> WithoutMultipliers | None:
    """Each line is a combination in which the multipliers cancel, less the factors that are never zero."""
    if not 0 < len(active) < problem.size:
        return None
    prover, lines, combinations = Prover(map(fact_of, problem.smooth)), [], []
    with suppress(Undecided):
        for weights in _across(problem, active):
            if not (whole := dot(weights, problem.gradients[0])):
                continue
            if not symbols(rest := _vanishing_part(whole, prover)):
                return None
            lines.append(relation(problem.sheet.factored(rest), "=", 0))
            combinations.append(tuple(weights))
        system = System(tuple(lines), len(lines) > 1)
        return WithoutMultipliers(tuple(active), tuple(combinations), system) if lines else None
    return None


def _across(problem: Standard, active: list[int]) -> list[list[Scalar]]:
    """Vectors at right angles to the gradients of the active constraints."""
    normals = [problem.gradients[k + 1] for k in active]
    if all(problem.flat[k] for k in active):
        return null_space(normals, problem.size)
    if normals[1:]:
        return []
    (normal,), places = normals, range(problem.size)
    return [[normal[j] if k == i else -normal[i] if k == j else ZERO for k in places] for i, j in pairwise(places)]


def _vanishing_part(value: Scalar, prover: Prover) -> Scalar:
    import sympy as sp

    from stepsolve.exact.bridge import from_sympy, to_sympy

    top = sp.factor(sp.expand(sp.numer(sp.together(to_sympy(value))), power_exp=False, log=False))
    factors = (from_sympy(factor) for factor in sp.Mul.make_args(top))
    return product(own for own in factors if symbols(own) and not (prover.positive(own) or prover.positive(-own)))
