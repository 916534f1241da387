"""Show that no point is feasible, by a combination of the constraints that is positive."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from stepsolve.exact.numbers import ONE, ZERO, symbols
from stepsolve.exact.polynomials import affine_row, has_degree
from stepsolve.methods.arithmetic import dot, primitive
from stepsolve.methods.optimization.kkt.active_sets import active_sets, solve_case
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.signs import Lemma, Prover, fact_of
from stepsolve.methods.optimization.tools.simplex import Vector, mixed_combination
from stepsolve.model.certificates import Inequality, Program
from stepsolve.model.claims import Chain

_RATIOS = [Fraction(each) for each in ("1", "2", "1/2", "3", "1/3", "4", "1/4", "6", "1/6", "10", "1/10")]


def affine_contradiction(problem: Standard, domain: Sequence[Chain] = ()) -> Inequality | None:
    """Farkas: the affine constraints add up to a positive constant. Motzkin: or to zero, with a strict one in use.

    The affine conditions of the ``domain`` may take part too, but get no weight in the result.
    """
    chosen = [k for k in range(len(problem.gs)) if problem.flat[k]]
    facts = [(problem.gs[k], problem.signs[k]) for k in chosen]
    facts += [(g, sign) for g, sign in map(fact_of, domain) if sign != "!=" and has_degree(1, g, problem.unknowns)]
    rows, free = [affine_row(g, problem.unknowns) for g, _ in facts], [sign == "=" for _, sign in facts]
    if not chosen or symbols(*(each for row in rows for each in row)):
        return None
    found = mixed_combination([*[ZERO] * problem.size, ONE], rows, free)
    if found is None and any(sign == "<" for _, sign in facts):
        marked = [[*row, ONE * (sign == "<")] for (_, sign), row in zip(facts, rows, strict=True)]
        found = mixed_combination([*[ZERO] * (problem.size + 1), ONE], marked, free)
    return Inequality(tuple(problem.spread(chosen, primitive(found[: len(chosen)])))) if found else None


def curved_contradiction(problem: Standard) -> tuple[Inequality, Lemma] | None:
    """A combination that is plainly positive wherever the functions are defined."""
    prover = Prover(map(fact_of, problem.domain))
    for weights in _combinations(problem):
        strict = any(w and sign == "<" for w, sign in zip(weights, problem.signs, strict=True))
        if lemma := prover.prove(dot(weights, problem.gs), not strict):
            return Inequality(tuple(weights), tuple(prover.lemmas)), lemma
    return None


def _combinations(problem: Standard) -> Iterator[Vector]:
    """One constraint; the affine ones; one with the multipliers of its minimum under those; pairs in simple ratios."""
    signed = [(k, ONE * sign) for k, equal in enumerate(problem.equal) for sign in ((1, -1) if equal else (1,))]
    yield from (problem.spread([k], [sign]) for k, sign in signed)
    if problem.domain and (linear := affine_contradiction(problem, problem.domain)):
        yield list(linear.weights)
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
