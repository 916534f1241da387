"""Local extrema: the equations of the stationary points, how they are solved, and then the kind of each point."""

from itertools import combinations

from stepsolve.exact.decide import ascending
from stepsolve.exact.domains import rough_bases, smooth_domain
from stepsolve.exact.numbers import Scalar
from stepsolve.exact.polynomials import Unknowns, gradient
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import InputError
from stepsolve.methods.linear.cofactors import value_of as determinant
from stepsolve.methods.optimization.extrema.kinds import Classifier
from stepsolve.methods.optimization.extrema.setting import Setting
from stepsolve.methods.optimization.extrema.solving import Solver
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.methods.optimization.writing import weighted
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, define, relation
from stepsolve.model.steps import Work
from stepsolve.model.theorems import extrema as said
from stepsolve.questions.extrema import Extrema, StationaryPoints


def extrema(sheet: Worksheet, goal: Extrema) -> Work:
    setting, smooth = Setting(sheet, goal), smooth_domain(*goal.terms)
    if limiting := tuple(own for own in smooth if not Prover().shows(fact_of(own))):
        sheet.note(said.SmoothWhere(limiting))
    system = _lagrange_system(sheet, setting) if goal.equations else _gradient_system(sheet, setting)
    solver = Solver(sheet, system, [*limiting, *goal.region], goal.program.variables)
    search = solver.solve()
    _write_search(solver, search, [[]], is_in_case=False)
    points = sorted(solver.points, key=lambda point: list(map(ascending, point)))
    sheet.note(said.AllPoints(setting.variables, tuple(map(setting.shown, points)), search, bool(goal.equations)))
    classified = Classifier(setting).classify(points) if points else ()
    region = Prover(map(fact_of, goal.region))
    rough = tuple(base for base in rough_bases(*goal.terms) if not region.positive(scalar_of(base)))
    sheet.answer(StationaryPoints(classified, search, rough))
    return sheet.work("extrema.title-lagrange" if goal.equations else "extrema.title")


def _gradient_system(sheet: Worksheet, setting: Setting) -> list[Chain]:
    words = "extrema.first" if len(setting.variables) > 1 else "extrema.first-one"
    sheet.step(words, *(setting.derivative_line(name) for name in setting.variables))
    equations = tuple(relation(setting.derivative(name), "=", 0) for name in setting.variables)
    system = System(equations, braced=len(equations) > 1)
    sheet.step(said.Stationarity(system, ()), system)
    return list(system.chains)


def _lagrange_system(sheet: Worksheet, setting: Setting) -> list[Chain]:
    goal, multipliers = setting.goal, setting.multipliers
    if not _minors(setting.gs, setting.unknowns):
        raise InputError("extrema.dependent")
    penalties = map(weighted, multipliers, setting.constraint_terms)
    definition = define(setting.head, b.add(goal.program.objective, *penalties))
    sheet.step(said.LagrangeFunction(setting.head, multipliers), definition)
    sheet.note("extrema.first", *(setting.derivative_line(name) for name in setting.variables))
    slopes = (relation(setting.derivative(name), "=", 0) for name in setting.variables)
    system = System((*slopes, *goal.equations), True)
    sheet.step(said.Stationarity(system, multipliers), system)
    minors = (relation(setting.tidy(minor), "=", 0) for minor in _minors([setting.f, *setting.gs], setting.unknowns))
    reduced = System((*minors, *goal.equations), True)
    sheet.note(said.WithoutMultipliers(reduced, multipliers), reduced)
    return list(reduced.chains)


def _minors(functions: list[Scalar], unknowns: Unknowns) -> list[Scalar]:
    """The largest minors of the gradients of the functions, less those that are always zero."""
    rows = [gradient(function, unknowns) for function in functions]
    choices = combinations(range(len(unknowns)), len(rows))
    return [minor for columns in choices if (minor := determinant([[row[j] for j in columns] for row in rows]))]


def _write_search(
    solver: Solver, node: said.Fork | said.Rejected | None, paths: list[list[Chain]], is_in_case: bool
) -> None:
    """Cases that go on alike are written once, so several ``paths`` of cases may lead to the node."""
    sheet = solver.sheet
    if not isinstance(node, said.Fork):
        for theorem in [node] if node else map(solver.reached, paths if is_in_case else ()):
            sheet.note(theorem)
        return
    for naming in solver.namings.pop(node.deduction, ()):
        sheet.note("extrema.name-roots", naming)
    sheet.note(node.deduction)
    cases = list(zip(node.deduction.cases, node.branches, strict=True))
    if len(set(node.branches)) == 1:
        _write_search(solver, node.branches[0], [[*path, case] for path in paths for case, _ in cases], is_in_case)
        return
    has_headings = any(isinstance(branch, said.Fork) for branch in node.branches)
    for case, branch in cases:
        onward = [[*path, case] for path in paths]
        if not has_headings:
            _write_search(solver, branch, onward, is_in_case)
            continue
        with sheet.inside(said.InCase(node.deduction, case), role="note" if sheet.names else "case"):
            _write_search(solver, branch, onward, is_in_case=True)
