"""Show that no point is feasible, by a combination of the constraints that is positive."""

import itertools
from collections.abc import Iterator
from fractions import Fraction

from stepsolve.exact.numbers import ONE, ZERO, symbols
from stepsolve.methods.arithmetic import dot, primitive
from stepsolve.methods.optimization.cases import active_sets, solve_case
from stepsolve.methods.optimization.signs import Lemma, Prover, fact_of
from stepsolve.methods.optimization.simplex import Vector, combination
from stepsolve.methods.optimization.standard import Standard
from stepsolve.model.certificates import Inequality, Program

_RATIOS = [Fraction(each) for each in ("1", "2", "1/2", "3", "1/3", "4", "1/4", "6", "1/6", "10", "1/10")]


def affine_contradiction(problem: Standard) -> Inequality | None:
    """Farkas: the affine constraints add up to a positive constant. Motzkin: or to zero, with a strict one in use."""
    chosen = [k for k in (*problem.inequalities, *problem.equations) if problem.flat[k]]
    rows, count = problem.rows(chosen), len(problem.rows(problem.inequalities))
    if not chosen or symbols(*(each for row in rows for each in row)):
        return None
    found = combination([*[ZERO] * problem.size, ONE], rows[:count], rows[count:])
    if found is None and "<" in problem.signs:
        marked = [[*row, ONE * (problem.signs[k] == "<")] for k, row in zip(chosen, rows, strict=True)]
        found = combination([*[ZERO] * (problem.size + 1), ONE], marked[:count], marked[count:])
    return Inequality(tuple(problem.spread(chosen, primitive(found)))) if found else None


def curved_contradiction(problem: Standard) -> tuple[Inequality, Lemma] | None:
    """A combination that is plainly positive wherever the functions are defined."""
    prover = Prover(map(fact_of, problem.domain))
    for weights in _combinations(problem):
        strict = any(w and sign == "<" for w, sign in zip(weights, problem.signs, strict=True))
        if lemma := prover.prove(dot(weights, problem.gs), not strict):
            return Inequality(tuple(weights), tuple(prover.lemmas)), lemma
    return None


def _combinations(problem: Standard) -> Iterator[Vector]:
    """One constraint; one with the multipliers of its minimum under the affine ones; and pairs in simple ratios."""
    signed = [(k, ONE * sign) for k, equal in enumerate(problem.equal) for sign in ((1, -1) if equal else (1,))]
    yield from (problem.spread([k], [sign]) for k, sign in signed)
    flat = [k for k, each in enumerate(problem.flat) if each]
    affine = tuple(problem.program.constraints[k] for k in flat)
    for k, sign in signed:
        inner = Standard(Program(problem.terms[k], affine, problem.variables, sign < 0), problem.sheet)
        if flat and k not in flat and inner.is_quadratic:
            found = (each.multipliers for active in active_sets(inner) for each in solve_case(inner, active).accepted)
            yield from (primitive(problem.spread([k, *flat], [sign, *each])) for each in found if each)
    for ratio, ((j, first), (k, second)) in itertools.product(_RATIOS, itertools.combinations(signed, 2)):
        if j != k and not (problem.flat[j] and problem.flat[k]):
            yield primitive(problem.spread([j, k], [first, ratio * second]))
    yield problem.spread(problem.inequalities, [ONE] * len(problem.inequalities))
