"""A constrained optimum by the KKT conditions."""

from itertools import count, islice

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, denominator
from stepsolve.inputs.posed.program import Statement
from stepsolve.methods.optimization.convexity.convex import write_domain
from stepsolve.methods.optimization.kkt import proofs
from stepsolve.methods.optimization.kkt.analysis import Finding, analyse
from stepsolve.methods.optimization.kkt.written_cases import Casework
from stepsolve.methods.optimization.pictures import region_figure
from stepsolve.methods.optimization.setting import write_conditions, write_standard_form
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.simplex import Vector
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.certificates import Curve, Exhaustive, Inequality
from stepsolve.model.claims import Define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Term
from stepsolve.model.theorems.optimality import AnotherOptimum
from stepsolve.questions.optimization import Candidates, NoOptimum, Optima, OptimalPoint, Optimum, starred


def kkt(sheet: Worksheet, goal: Optimum, statement: Statement) -> Work:
    statement.require_derivatives("kkt")
    problem = Standard(goal.program, sheet, goal.name)
    with statement.without_cases("kkt"):
        finding = analyse(problem)
        descents = [problem.descent_at(each.point) if each.multipliers is None else None for each in finding.optima]
    if finding.status == "undecided":
        statement.refuse_parameters("kkt")
    write_domain(sheet, *statement.terms)
    write_standard_form(problem, lagrangian=bool(finding.cases))
    _write_work(problem, finding, descents)
    if problem.size == 2 and not statement.parameters:
        sheet.figures += region_figure(
            problem.program, [each.point for each in finding.optima], _landmarks(problem, finding)
        )
    title = "kkt.title-free" if not problem.gs else "kkt.title-maximum" if problem.program.maximize else "kkt.title"
    return sheet.work(title)


def _write_work(problem: Standard, finding: Finding, descents: list[Vector | None]) -> None:
    sheet, certificate, casework = problem.sheet, finding.certificate, Casework(problem)
    if finding.cases:
        write_conditions(problem)
        casework.write(finding.cases, finding.pivoted, is_convex=bool(finding.support and finding.unique))
    if finding.support:
        proofs.write_convex_optimum(problem, finding)
        if problem.inequalities and (claims := casework.named(finding.optima)):
            sheet.note("kkt.recall-roots", *claims)
    elif isinstance(certificate, Exhaustive):
        proofs.write_exhaustive(problem, finding, casework)
    elif isinstance(certificate, Curve):
        proofs.write_curve(problem, certificate)
    elif finding.slopes:
        proofs.write_slopes(problem, finding, casework)
    elif isinstance(certificate, Inequality) and finding.optima:
        proofs.write_inequality(problem, finding, casework)
    elif certificate:
        proofs.write_contradiction(problem, finding)
    elif finding.candidates:
        with sheet.inside("kkt.compare"):
            proofs.write_candidates(problem, finding, casework)
    for found in finding.optima:
        if found not in finding.candidates:
            line = casework.value(problem.program.objective, found.point)
            sheet.note(
                AnotherOptimum(tuple(finding.optima[0].point), casework.point(found.point), problem.f_name, line)
            )
    for found, descent in zip(finding.optima, descents, strict=True):
        if descent:
            proofs.write_no_multipliers(problem, found, descent, casework)
    sheet.answer(_answer(problem, finding, descents, casework))


def _answer(
    problem: Standard, finding: Finding, descents: list[Vector | None], casework: Casework
) -> Optima | NoOptimum | Candidates:
    def terms(values: Vector) -> tuple[Term, ...]:
        return tuple(map(casework.exact, values))

    if finding.certificate is None or finding.status == "undecided":
        return Candidates(tuple(terms(found.point) for found in finding.candidates), finding.doubt)
    if finding.status != "optimal":
        return NoOptimum(finding.status, finding.certificate)
    points = tuple(
        OptimalPoint(
            terms(found.point), None if found.multipliers is None else terms(found.multipliers), tuple(descent or ())
        )
        for found, descent in zip(finding.optima, descents, strict=True)
    )
    value = Define(casework.value(problem.program.objective, finding.optima[0].point, starred(problem.f_name)))
    is_convex = bool(finding.support) and all(problem.flat)
    return Optima(points, value, finding.unique, tuple(problem.multipliers), finding.certificate, is_convex)


def _landmarks(problem: Standard, finding: Finding) -> list[Vector]:
    """Points for the picture to hold: feasible ones that the cases met, or else the nearest that they rejected."""
    if isinstance(finding.certificate, Curve):
        t = symbol(finding.certificate.parameter)
        curve = finding.certificate.point
        defined = (k for k in count(1, 2) if all(substitute(denominator(each), {t: ONE * k}) for each in curve))
        return [[substitute(each, {t: ONE * k}) for each in curve] for k in islice(defined, 2)]
    found = [each for case in finding.cases for each in case.found]
    inside = [each.point for each in (*finding.candidates, *found) if each.verdict != "infeasible"]
    return inside if inside[2:] else [*inside, *(each.point for each in found[:1])]
