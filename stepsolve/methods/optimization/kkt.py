"""A constrained optimum by the KKT conditions."""

from dataclasses import replace
from itertools import count, islice
from typing import Any

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, denominator
from stepsolve.methods.optimization import proofs
from stepsolve.methods.optimization.analysis import Finding, analyse
from stepsolve.methods.optimization.cases import Found
from stepsolve.methods.optimization.casework import Casework
from stepsolve.methods.optimization.pictures import region_figure
from stepsolve.methods.optimization.points import has_root
from stepsolve.methods.optimization.setting import write_conditions, write_problem, write_standard_form
from stepsolve.methods.optimization.simplex import Vector
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.statement import Statement
from stepsolve.methods.optimization.writing import point_term, tuple_of
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import steps
from stepsolve.model.certificates import Curve, Exhaustive, Inequality
from stepsolve.model.claims import Define, chain
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Sym, Term


def starred(name: Sym) -> Sym:
    return replace(name, accent="star")


def kkt(sheet: Worksheet, statement: Statement) -> Work:
    statement.require_derivatives("kkt")
    problem = Standard(statement.program, sheet)
    with statement.without_cases("kkt"):
        finding = analyse(problem)
        descents = [problem.descent_at(each.point) if each.multipliers is None else None for each in finding.optima]
    if finding.status == "undecided":
        statement.refuse_parameters("kkt")
    write_problem(problem, statement)
    write_standard_form(problem, lagrangian=bool(finding.cases))
    _write_work(problem, finding, descents)
    if problem.size == 2 and not statement.parameters:
        sheet.figures += region_figure(
            problem.program, [each.point for each in finding.optima], _landmarks(problem, finding)
        )
    evidence = {"certificate": finding.certificate, "descents": descents}
    answer = _answer(problem, finding) | statement.listed
    title = "kkt.title-free" if not problem.gs else "kkt.title-maximum" if problem.program.maximize else "kkt.title"
    return sheet.work("optimization.kkt", title, statement.given, answer, None, evidence, finding.status != "undecided")


def _write_work(problem: Standard, finding: Finding, descents: list[Vector | None]) -> None:
    sheet, certificate, casework = problem.sheet, finding.certificate, Casework(problem)
    if finding.cases:
        write_conditions(problem)
        casework.write(finding.cases, finding.pivoted)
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
            sheet.note(say("kkt.another", point=casework.point(found.point), function=problem.f_name, value=line))
    for found, descent in zip(finding.optima, descents, strict=True):
        if descent:
            proofs.write_no_multipliers(problem, found, descent, casework)
    word = proofs.optimum_word(problem)
    if finding.optima:
        _write_optima(problem, finding, casework)
    elif finding.status == "undecided":
        sheet.answer(say("kkt.undecided", why=say(f"kkt.doubt-{finding.doubt}", optimum=word)))
    else:
        sheet.answer(say(f"kkt.answer-{finding.status}", optimum=word))


def _write_optima(problem: Standard, finding: Finding, casework: Casework) -> None:
    sheet, first, word = problem.sheet, finding.optima[0], proofs.optimum_word(problem)
    value = Define(casework.value(problem.program.objective, first.point, starred(problem.f_name)))
    if len(finding.optima) == 1:
        pairs = zip(
            (*problem.variables, *problem.multipliers), (*first.point, *(first.multipliers or ())), strict=False
        )
        lines = [Define(sheet.with_decimal(chain(starred(name), casework.exact(each)), each)) for name, each in pairs]
        sheet.answer(None if finding.unique else say("kkt.maybe-others", optimum=word), *lines, value)
        return
    sheet.answer(say("kkt.answer-several", optimum=word, variables=tuple_of(problem.variables)), value)
    for found in finding.optima:
        exact = tuple_of(list(map(casework.exact, found.point)))
        words = {
            "point": chain(exact).then("approx", tuple_of(list(map(sheet.decimal, found.point))))
            if has_root(found.point)
            else exact
        }
        if found.multipliers:
            words |= {"names": tuple_of(problem.multipliers), "values": point_term(sheet, found.multipliers)}
        sheet.answer(say("kkt.optimum-with" if found.multipliers else "kkt.optimum", **words))
    if finding.support and all(problem.flat):
        sheet.answer("kkt.segment")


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


def _answer(problem: Standard, finding: Finding) -> dict[str, Any]:
    sheet = problem.sheet

    def named(found: Found) -> dict[str, Term]:
        return {name.spelling: sheet.term(each) for name, each in problem.named(found.point).items()}

    def multipliers(found: Found) -> Any:
        return found.multipliers and steps.Vector(sheet.column(found.multipliers))

    value = sheet.term(problem.side * problem.at(problem.f, finding.optima[0].point)) if finding.optima else None
    answer = {
        "status": finding.status,
        "value": value,
        "points": list(map(named, finding.optima)),
        "multipliers": list(map(multipliers, finding.optima)),
        "unique": finding.unique,
    }
    return answer | ({"candidates": list(map(named, finding.candidates))} if finding.status == "undecided" else {})
