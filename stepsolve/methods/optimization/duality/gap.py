"""The Lagrange dual: its function, its problem, its value and the gap."""

from dataclasses import replace
from typing import Literal

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of, smooth_domain
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Scalar, total
from stepsolve.exact.polynomials import Unknowns, affine_row, has_degree
from stepsolve.inputs.posed.program import Statement
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.convexity.convex import write_domain
from stepsolve.methods.optimization.convexity.explain import write_shape
from stepsolve.methods.optimization.duality.function import Inner, inner_minimum
from stepsolve.methods.optimization.duality.maximizer import write_on_equations, write_recovery
from stepsolve.methods.optimization.duality.slater import write_slater
from stepsolve.methods.optimization.duality.value import Duality, solve_dual
from stepsolve.methods.optimization.kkt import proofs
from stepsolve.methods.optimization.kkt.active_sets import Found
from stepsolve.methods.optimization.kkt.analysis import Finding, analyse
from stepsolve.methods.optimization.kkt.naming import Naming
from stepsolve.methods.optimization.kkt.written_cases import implication
from stepsolve.methods.optimization.setting import signed_name, write_partials, write_standard_form
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.points import is_inside
from stepsolve.methods.optimization.tools.signs import fact_of
from stepsolve.methods.optimization.tools.simplex import Vector, solved
from stepsolve.methods.optimization.writing import evaluation, opened, put, weighted
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.certificates import Attained, Curve
from stepsolve.model.claims import Define, System, chain, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Apply, Deriv, Term
from stepsolve.model.theorems import duality as said
from stepsolve.questions.optimization import Dual, DualFunction, Gap


def dual(sheet: Worksheet, goal: Dual, statement: Statement) -> Work:
    statement.require_derivatives("dual")
    if not goal.program.constraints:
        raise InputError("dual.no-constraints")
    problem = Standard(goal.program, sheet, goal.name)
    with statement.without_cases("dual"):
        finding, inner = analyse(problem), inner_minimum(problem)
        write_domain(sheet, *statement.terms)
        write_standard_form(problem)
        sheet.answer(answer := _Writer(problem, finding, inner, solve_dual(problem, finding, inner)).write())
    if not goal.is_decided(answer):
        statement.refuse_parameters("dual")
    return sheet.work("dual.title")


class _Writer:
    def __init__(self, problem: Standard, finding: Finding, inner: Inner | None, duality: Duality) -> None:
        self.problem, self.sheet = problem, problem.sheet
        self.finding, self.inner, self.duality = finding, inner, duality
        self.minimizer = inner.minimizer if inner else None
        self.name, self.naming = self.sheet.fresh("q", "θ", "ψ"), Naming(problem)
        self.function = Apply(self.name, tuple(problem.multipliers))
        self.names: Unknowns = tuple(map(symbol, problem.multipliers))
        self.least = problem.at(problem.f, finding.optima[0].point) if finding.optima else None

    def write(self) -> Gap:
        if self.inner:
            self._function(self.inner)
        elif self.duality.escape:
            self._escape(self.duality.escape)
        elif self.finding.status != "unbounded":
            self.sheet.step(say("dual.no-closed-form", name=self.name, lagrangian=self.problem.l_name))
        if isinstance(reached := self.duality.reached, Attained):
            self._attained(reached)
        elif reached:
            self._approached(reached)
        self._primal()
        write_slater(self.problem, self.finding, self.naming)
        return self._answer()

    def _function(self, inner: Inner) -> None:
        problem, sheet, conditions = self.problem, self.sheet, inner.minimizer.conditions
        write_partials(problem, say("dual.minimize", name=self.name, lagrangian=problem.l_name))
        for equations in (True, False):
            if own := tuple(line for line in conditions if (line.links[0].sign == "=") == equations):
                system = System(own, len(own) > 1)
                sheet.note(said.Finite(inner.minimizer, system, equations, problem.l_name), system)
        is_quadratic = all(has_degree(2, each, problem.unknowns) for each in (problem.f, *problem.gs))
        if len(inner.free) < problem.size:
            write_shape(sheet, inner.proof, inner.minimizer.convexity.shapes[0], problem.l_name)
        values = {
            name: sheet.entry(value) if is_quadratic else opened(value)
            for name, value in problem.named(inner.minimizer.point).items()
        }
        free = tuple(problem.variables[j] for j in inner.free)
        words = said.LeastAt(
            inner.minimizer, problem.variables, tuple(values.values()), free, self.function, problem.l_name
        )
        lagrangian = b.add(problem.objective, *map(weighted, problem.multipliers, problem.terms))
        short = problem.size * len(problem.gs) <= 6 and domain_of(lagrangian) == smooth_domain(lagrangian)
        middle = [put(lagrangian, values)] if short and len(free) < problem.size else []
        sheet.note(words, Define(worked(self.function, *middle, opened(inner.value))))
        domain = System(tuple(inner.domain), len(inner.domain) > 1)
        sheet.step(said.DualProblem(inner.minimizer, self.function, domain), *([domain] if inner.domain else []))

    def _escape(self, curve: Curve) -> None:
        problem, sheet = self.problem, self.sheet
        with sheet.inside(say("dual.minimize-only", name=self.name, lagrangian=problem.l_name)):
            proofs.write_along(problem, curve, bound=False)
            sheet.note(said.Escapes(curve, signed_name(problem), problem.l_name, self.name))

    def _attained(self, reached: Attained) -> None:
        problem, sheet, inner = self.problem, self.sheet, self.inner
        assert self.duality.support is not None and self.duality.value is not None
        multipliers, applied = list(reached.multipliers), self.duality.value
        with sheet.inside("dual.solve"):
            if roots := self.naming.named([Found(list(reached.point), multipliers, "accepted")]):
                sheet.note("kkt.recall-roots", *roots)
            chosen = said.Chosen(self.minimizer, tuple(problem.multipliers), self.naming.point(multipliers), "inside")
            if inner and is_inside(inner.domain, problem.multipliers, multipliers):
                is_derived = self._derivation(inner, multipliers)
                at, head = (
                    dict(zip(chosen.names, multipliers, strict=True)),
                    b.applied(self.name, *map(sheet.term, multipliers)),
                )
                line = sheet.with_decimal(evaluation(sheet, opened(inner.value), at, head), applied)
                sheet.note(replace(chosen, wording="value-there") if is_derived else chosen, line)
                write_recovery(problem, inner, multipliers, list(reached.point))
                return
            sheet.note(replace(chosen, place="edge" if inner else "directly"))
            proofs.write_support(problem, self.duality.support, multipliers)
            value = sheet.with_decimal(chain(sheet.term(applied)), applied)
            sheet.note(said.DualValue(reached, self.naming.point(reached.point), value, problem.l_name, self.name))

    def _derivation(self, inner: Inner, multipliers: Vector) -> bool:
        """The equations that give the multipliers: the dual's own, or else those of its stationary point."""
        problem, sheet = self.problem, self.sheet
        zeros = [k for k in problem.inequalities if not multipliers[k]]
        system = [each for each in inner.domain if each.links[0].sign == "="]
        if system and write_on_equations(problem, inner, self.function, multipliers):
            return True
        if not system:
            slopes = [derivative(inner.value, each) for each in self.names]
            shown = [
                chain(Deriv(self.function, (name,), "partial" if slopes[1:] else "d"), opened(each))
                for name, each in zip(problem.multipliers, slopes, strict=True)
            ]
            sheet.note("dual.differentiate", *shown)
            system = [relation(opened(each), "=", 0) for k, each in enumerate(slopes) if k not in zeros and each != 0]
        key = "dual.by-slackness" if inner.minimizer.directions else "dual.by-slopes"
        words = say(f"{key}-zeros" if zeros else key, names=[problem.multipliers[k] for k in zeros])
        system += [relation(problem.multipliers[k], "=", 0) for k in zeros]
        values = [fact_of(each)[0] for each in system]
        last = [
            relation(name, "=", sheet.term(each)) for name, each in zip(problem.multipliers, multipliers, strict=True)
        ]
        linear = all(has_degree(1, each, self.names) for each in values)
        found = linear and solved([affine_row(each, self.names) for each in values], len(self.names))
        equations = said.DualEquations(inner.minimizer, System(tuple(system), len(system) > 1), tuple(multipliers))
        if found and not found[1] and set(system) != set(last):
            sheet.note(words, implication(system, last), equations)
            return True
        if system:
            sheet.note(words, equations.system, equations)
        return set(system) == set(last)

    def _approached(self, curve: Curve) -> None:
        assert self.inner is not None and self.duality.value is not None
        sheet, along = self.sheet, substitute(self.inner.value, dict(zip(self.names, curve.point, strict=True)))
        coordinates = tuple(map(sheet.term, curve.point))
        approached = said.Approached(self.inner.minimizer, curve, coordinates, sheet.term(self.duality.value))
        sheet.step(approached, chain(Apply(self.name, coordinates), opened(along)))

    def _primal(self) -> None:
        problem, sheet, finding, duality = self.problem, self.sheet, self.finding, self.duality
        strong = duality.value is not None and self.least is not None and not self.least - duality.value
        if duality.mixture and not strong:
            self._mixture(duality.mixture)
        if not finding.optima:
            if isinstance(finding.certificate, Curve):
                proofs.write_curve(problem, finding.certificate, bound=False)
            elif finding.status == "infeasible" and not finding.cases:
                proofs.write_contradiction(problem, finding)
            elif finding.status == "infeasible":
                sheet.step(said.NoFeasiblePoint(finding.primal, "dual.primal-infeasible"))
            else:
                sheet.step("dual.primal-undecided")
            return
        best = finding.optima[0]
        roots = [] if isinstance(duality.reached, Attained) and strong else self.naming.named([best])
        point, line = self.naming.point(best.point), self.naming.value(problem.objective, best.point)
        wording: Literal["dual.weak", "dual.primal-optimal"] = "dual.weak" if strong else "dual.primal-optimal"
        with sheet.inside("dual.compare"):
            if roots:
                sheet.note("kkt.recall-roots", *roots)
            sheet.note(said.PrimalValue(finding.primal, point, line, signed_name(problem), self.name, wording))
            if strong and duality.reached:
                sheet.note(said.BothOptimal(self.minimizer, duality.reached, point.values))

    def _mixture(self, points: list[Vector]) -> None:
        problem, sheet, shown = self.problem, self.sheet, tuple(map(self.naming.point, points))
        mixture = said.Mixture(shown, self.name, signed_name(problem), problem.l_name, "dual.mixture")
        with sheet.inside(mixture):
            for name, value in (*zip(problem.names, problem.gs, strict=True), (signed_name(problem), problem.f)):
                own = [problem.at(value, point) for point in points]
                line = chain(b.frac(b.plus(*map(sheet.term, own)), len(own)), sheet.term(total(own) / len(own)))
                sheet.note(said.Average(name, tuple(map(tuple, points)), line))
            sheet.note(replace(mixture, wording="dual.so-no-better"))

    def _answer(self) -> Gap:
        inner, duality, turn = self.inner, self.duality, self.problem.side

        def shown(value: Scalar | None) -> Term | None:
            return None if value is None else self.sheet.term(turn * value)

        gap = None if duality.value is None or self.least is None else self.least - duality.value
        return Gap(
            status=self.finding.status,
            primal=self.finding.primal,
            primal_value=shown(self.least),
            name=self.function,
            function=DualFunction(opened(turn * inner.value), tuple(inner.domain), inner.minimizer) if inner else None,
            dual_value=shown(duality.value),
            gap=None if gap is None else self.sheet.term(gap or ZERO),
            reached=duality.reached,
            mixture=tuple(map(tuple, duality.mixture)),
            escape=duality.escape,
            settled=duality.settled,
            multipliers=tuple(map(self.sheet.term, duality.reached.multipliers))
            if isinstance(duality.reached, Attained)
            else (),
        )
