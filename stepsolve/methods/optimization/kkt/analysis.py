"""Settle a program: find its KKT points, and then a certificate for whatever can be shown."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import comb
from typing import Literal

from stepsolve.exact.decide import approximate, ascending
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import Undecided
from stepsolve.methods.arithmetic import Rows, dot
from stepsolve.methods.optimization.convexity.curvature import Finder, hessian
from stepsolve.methods.optimization.kkt import curves
from stepsolve.methods.optimization.kkt.active_sets import (
    Case,
    Found,
    active_sets,
    critical_points,
    irregular_points,
    judged,
    solve_case,
)
from stepsolve.methods.optimization.kkt.bounds import Bounds
from stepsolve.methods.optimization.kkt.contradictions import affine_contradiction, curved_contradiction
from stepsolve.methods.optimization.kkt.slopes import Slope, slopes_about
from stepsolve.methods.optimization.kkt.supports import Freedom, Support, convex_parts, convex_whole
from stepsolve.methods.optimization.standard import Standard, same
from stepsolve.methods.optimization.tools.floats import floats
from stepsolve.methods.optimization.tools.points import columns_of, has_root, samples
from stepsolve.methods.optimization.tools.signs import Lemma, Prover, fact_of
from stepsolve.methods.optimization.tools.simplex import (
    Vector,
    negated,
    negative_direction,
    quadratic_minimum,
    rank,
    side,
)
from stepsolve.model.certificates import Certificate, Curve, Exhaustive, Inequality, Primal

_MOST_CASES = 200  # of a convex quadratic program; past this, pivoting picks the case


@dataclass(slots=True)
class Finding:
    """``candidates`` are the feasible points that the solution compares: KKT points, and those with no multipliers."""

    status: Literal["optimal", "unbounded", "infeasible", "undecided"] = "undecided"
    certificate: Certificate | None = None
    cases: list[Case] = field(default_factory=list)
    pivoted: bool = False
    candidates: list[Found] = field(default_factory=list)
    irregular: list[Found] = field(default_factory=list)  # those of the candidates that no case accepted
    optima: list[Found] = field(default_factory=list)
    unique: bool | None = None
    support: Support | None = None
    freedom: Freedom | None = None
    lemma: Lemma | None = None
    slopes: list[Slope] = field(default_factory=list)
    doubt: str = "unproved"

    @property
    def primal(self) -> Primal:
        first = self.optima[0].multipliers if self.optima else None
        points = tuple(tuple(found.point) for found in self.optima)
        return Primal(self.certificate, points, None if first is None else tuple(first))


def analyse(problem: Standard) -> Finding:
    if contradiction := affine_contradiction(problem):
        return Finding("infeasible", contradiction)
    t = symbol(problem.sheet.fresh("t", "s", "τ"))
    if problem.is_quadratic and (ray := curves.straight_ray(problem, t)):
        return Finding("unbounded", Curve(t.name, tuple(ray)))
    finding = _worked_cases(problem)
    for attempt in (_by_convex_parts, _by_exhaustion, _by_convex_whole, _by_slopes, _by_inequality, _by_another_point):
        with suppress(Undecided):
            if finding.unique is None:
                attempt(problem, finding)
    if finding.status != "undecided":
        return finding
    if curve := curves.find_curve(problem, t, lambda each: curves.falls(problem.at(problem.f, each), t)):
        return Finding("unbounded", Curve(t.name, tuple(curve)))
    return finding if finding.candidates else _without_candidates(problem, finding)


def _worked_cases(problem: Standard) -> Finding:
    pivoted = _pivoted(problem)
    cases = [solve_case(problem, active) for active in pivoted or active_sets(problem)]
    finding = Finding(cases=cases, pivoted=bool(pivoted))
    _add(finding.candidates, (each for case in cases for each in case.accepted if problem.is_feasible(each.point)))
    return finding


def _add(known: list[Found], more: Iterator[Found]) -> None:
    for each in more:
        if not any(same(each.point, other.point) for other in known):
            known.append(each)


def _pivoted(problem: Standard) -> list[list[int]]:
    """The one active set that matters, if the program is a convex quadratic one with too many to list."""
    count = sum(comb(len(problem.inequalities), k) for k in range(problem.size - len(problem.kept) + 1))
    if (
        count <= _MOST_CASES
        or not problem.is_quadratic
        or negative_direction(rows := hessian(problem.f, problem.unknowns))
    ):
        return []
    slope = [problem.at(each, [ZERO] * problem.size) for each in problem.gradients[0]]
    limits = [*problem.rows(range(len(problem.gs))), *map(negated, problem.rows(problem.equations))]
    point = quadratic_minimum(rows, slope, limits)
    multipliers = point and problem.multipliers_at(point)
    return [sorted({*problem.kept, *(k for k in problem.inequalities if multipliers[k])})] if multipliers else []


def _best(problem: Standard, candidates: list[Found]) -> list[Found]:
    values = [problem.at(problem.f, each.point) for each in candidates]
    least = min(values, key=ascending) if values[1:] else values[0] if values else ZERO
    return [each for each, value in zip(candidates, values, strict=True) if not value - least]


def _by_convex_parts(problem: Standard, finding: Finding) -> None:
    for found in _best(problem, finding.candidates)[:1]:
        if found.multipliers is not None and (support := convex_parts(problem, found.multipliers)):
            _support(problem, finding, support)


def _by_convex_whole(problem: Standard, finding: Finding) -> None:
    for found in (
        _best(problem, finding.candidates)[:1] if finding.status == "undecided" and not all(problem.flat) else ()
    ):
        if found.multipliers is not None and (support := convex_whole(problem, found.multipliers)):
            _support(problem, finding, support)


def _support(problem: Standard, finding: Finding, support: Support) -> None:
    finding.status, finding.support, finding.optima = "optimal", support, _best(problem, finding.candidates)
    first, pinning = finding.optima[0], None
    finding.certificate = support.certificate()
    assert first.multipliers is not None
    if len(finding.optima) == 1:
        finding.freedom = Freedom(problem, support, first.point, first.multipliers)
        pinning = finding.freedom.pinning()
        if pinning is None and (other := finding.freedom.neighbour()) and problem.is_smooth(other):
            finding.optima.append(replace(first, point=other))
    finding.certificate = support.certificate(pinning)
    finding.unique = False if finding.optima[1:] else True if pinning is not None else None


def _critical(problem: Standard, finding: Finding) -> tuple[Rows, Vector] | None:
    """Every critical point of every active set, and the levels of the curves of them."""
    points: Rows = []
    levels: Vector = []
    for case in finding.cases:
        irregular = irregular_points(problem, case)
        critical = critical_points(problem, case.active) if irregular is None else case.critical
        if case.kind == "search" or irregular is None and critical is None:
            return None
        own = [each.point for each in case.found if case.kind != "family" and not critical]
        for point in (*own, *(irregular or ()), *(critical.points if critical else ())):
            points += [] if any(same(point, each) for each in points) else [point]
        levels += [each for each in (critical.levels if critical else ()) if each not in levels]
    return points, levels


def _closed(problem: Standard) -> Prover:
    return Prover((g, "=" if equal else "<=") for g, equal in zip(problem.gs, problem.equal, strict=True))


def _in_closure(problem: Standard, point: Vector) -> bool:
    return all(
        side(problem.at(g, point)) in ((0,) if e else (0, -1)) for g, e in zip(problem.gs, problem.equal, strict=True)
    )


def _by_exhaustion(problem: Standard, finding: Finding) -> None:
    """A minimum exists, and it is among the critical points."""
    if not problem.is_polynomial or finding.pivoted:
        return
    if not (critical := _critical(problem, finding)):
        finding.doubt = "incomplete"
        return
    inside = [each for each in critical[0] if _in_closure(problem, each)]
    seen = [each.point for case in finding.cases for each in case.found if each.verdict == "unsupported"]
    others = (judged(problem, each, None) for each in (*inside, *seen) if _is_irregular(problem, each))
    known = len(finding.candidates)
    _add(finding.candidates, (each for each in others if each.verdict != "infeasible"))
    finding.irregular = finding.candidates[known:]
    if not (best := _best(problem, finding.candidates)):
        return
    least, prover = problem.at(problem.f, best[0].point), _closed(problem)
    gaps = [side(problem.at(problem.f, each) - least) for each in inside]
    if (bounds := Bounds(problem, least, prover).search()) is None:
        finding.doubt = "existence"
    elif -1 in gaps:
        finding.doubt = "strict"
    elif not all(side(each - least) >= 0 or prover.shows((problem.f - each, "!=")) for each in critical[1]):
        finding.doubt = "incomplete"
    else:
        alone = gaps.count(0) == 1 and least not in critical[1]
        if finding.status == "undecided" or alone or best[1:]:
            finding.certificate = Exhaustive(
                tuple(bounds), tuple(map(tuple, critical[0])), tuple(critical[1]), tuple(prover.lemmas)
            )
            finding.status, finding.optima, finding.support = "optimal", best, None
            finding.unique = False if best[1:] else alone or None


def _is_irregular(problem: Standard, point: Vector) -> bool:
    active, normals = problem.active_at(point), problem.gradients_at(point)[1:]
    return not all(problem.flat[k] for k in active) and rank([normals[k] for k in active]) < len(active)


def _by_slopes(problem: Standard, finding: Finding) -> None:
    """f falls as one variable after another moves to the best point."""
    if finding.status != "undecided" or len(best := _best(problem, finding.candidates)) != 1:
        return
    prover = Prover()
    if slopes := slopes_about(problem, best[0].point, prover):
        finding.status, finding.optima, finding.slopes, finding.unique = "optimal", best, slopes, True
        finding.certificate = Inequality((ZERO,) * len(problem.gs), tuple(prover.lemmas))


def _by_inequality(problem: Standard, finding: Finding) -> None:
    """f less its best value, alone or with multiples of the constraints, is plainly not negative."""
    if finding.status != "undecided" or not (best := _best(problem, finding.candidates)):
        return
    least, prover = problem.at(problem.f, best[0].point), Prover(map(fact_of, problem.conditions))
    summands = Finder(problem.unknowns, prover, prover).summands(problem.objective)
    parts = [value for weight, term in summands if symbols(value := weight * scalar_of(term))]
    for weights in ([ZERO] * len(problem.gs), best[0].multipliers):
        if weights is None or has_root([least, *weights]):
            continue
        gap = problem.f - least + dot(weights, problem.gs)
        if lemma := prover.prove_sum([*parts, gap - sum(parts, ZERO)]) or prover.prove(gap):
            finding.status, finding.optima, finding.lemma = "optimal", best, lemma
            finding.certificate = Inequality(tuple(weights), tuple(prover.lemmas))
            finding.unique = False if best[1:] else None
            return


def _by_another_point(problem: Standard, finding: Finding) -> None:
    """Where nothing has told whether the optimum is unique, look among simple points for a second."""
    if finding.status != "optimal" or problem.parameters:
        return
    first = finding.optima[0].point
    least, points = problem.at(problem.f, first), samples(problem.conditions, problem.variables)
    values = floats(problem.objective, columns_of(points, problem.variables), len(points))
    for point in (each for each, value in zip(points, values, strict=True) if abs(value - approximate(least)) < 1e-9):
        if problem.is_feasible(point) and problem.is_smooth(point) and not same(point, first):
            if problem.at(problem.f, point) - least:
                continue
            finding.optima, finding.unique = [*finding.optima, judged(problem, point, None)], False
            return


def _without_candidates(problem: Standard, finding: Finding) -> Finding:
    """A closed and bounded set with no critical point in it is empty."""
    if found := curved_contradiction(problem):
        return Finding("infeasible", found[0], lemma=found[1])
    with suppress(Undecided):
        critical = _critical(problem, finding) if problem.is_polynomial and not finding.pivoted else None
        empty = critical and not critical[1] and not any(_in_closure(problem, each) for each in critical[0])
        if critical and empty and (bounds := Bounds(problem, None, prover := _closed(problem)).search()) is not None:
            certificate = Exhaustive(tuple(bounds), tuple(map(tuple, critical[0])), (), tuple(prover.lemmas))
            return replace(finding, status="infeasible", certificate=certificate)
    rejected = (each for case in finding.cases for each in case.found if each.verdict == "infeasible")
    return replace(finding, doubt="strict" if any(_in_closure(problem, e.point) for e in rejected) else "no-candidates")
