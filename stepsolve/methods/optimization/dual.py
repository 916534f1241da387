"""The Lagrange dual: its function, its problem, its value and the gap."""

from typing import Any

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of, smooth_domain
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar, total
from stepsolve.exact.polynomials import Unknowns, affine_row, has_degree
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization import proofs
from stepsolve.methods.optimization.analysis import Finding, analyse
from stepsolve.methods.optimization.cases import Found
from stepsolve.methods.optimization.casework import implication
from stepsolve.methods.optimization.duality import Duality, solve_dual
from stepsolve.methods.optimization.explain import write_shape
from stepsolve.methods.optimization.inner import Inner, inner_minimum
from stepsolve.methods.optimization.kkt import starred
from stepsolve.methods.optimization.naming import Naming
from stepsolve.methods.optimization.points import is_inside
from stepsolve.methods.optimization.setting import signed_name, write_partials, write_problem, write_standard_form
from stepsolve.methods.optimization.signs import fact_of
from stepsolve.methods.optimization.simplex import Vector, solved
from stepsolve.methods.optimization.slater import write_slater
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.statement import Statement
from stepsolve.methods.optimization.writing import evaluation, opened, point_term, put, tuple_of, weighted
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.certificates import Attained, Curve, Primal
from stepsolve.model.claims import Define, System, chain, relation
from stepsolve.model.steps import Formula, Work, say
from stepsolve.model.terms import Apply, Deriv, Term


def dual(sheet: Worksheet, statement: Statement) -> Work:
    statement.require_derivatives("dual")
    if not statement.program.constraints:
        raise InputError("dual.no-constraints")
    problem = Standard(statement.program, sheet)
    with statement.without_cases("dual"):
        finding, inner = analyse(problem), inner_minimum(problem)
        duality = solve_dual(problem, finding, inner)
        decided = (
            duality.settled
            and finding.status != "undecided"
            and bool(inner or duality.escape or finding.status == "unbounded")
        )
        if not decided:
            statement.refuse_parameters("dual")
        write_problem(problem, statement, say("dual.task"))
        write_standard_form(problem)
        answer = _Writer(problem, finding, inner, duality).write()
    first = finding.optima[0].multipliers if finding.optima else None
    evidence = {
        "minimizer": inner and inner.minimizer,
        "primal": Primal(
            finding.certificate, tuple(tuple(each.point) for each in finding.optima), first and tuple(first) or None
        ),
        "reached": duality.reached,
        "mixture": duality.mixture,
        "escape": duality.escape,
        "complete": duality.settled,
    }
    return sheet.work(
        "optimization_dual.dual", "dual.title", statement.given, answer | statement.listed, None, evidence, decided
    )


class _Writer:
    def __init__(self, problem: Standard, finding: Finding, inner: Inner | None, duality: Duality) -> None:
        self.problem, self.sheet, self.finding, self.inner, self.duality = (
            problem,
            problem.sheet,
            finding,
            inner,
            duality,
        )
        self.name, self.naming = self.sheet.fresh("q", "θ", "ψ"), Naming(problem)
        self.function = Apply(self.name, tuple(problem.multipliers))
        self.names: Unknowns = tuple(map(symbol, problem.multipliers))
        self.least = problem.at(problem.f, finding.optima[0].point) if finding.optima else None

    def write(self) -> dict[str, Any]:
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
        for key, sign in (("dual.linear", True), ("dual.strict", False)):
            if own := tuple(each for each in conditions if (each.links[0].sign == "=") == sign):
                sheet.note(say(key, lagrangian=problem.l_name), System(own, len(own) > 1))
        is_quadratic = all(has_degree(2, each, problem.unknowns) for each in (problem.f, *problem.gs))
        if len(inner.free) < problem.size:
            write_shape(sheet, inner.proof, inner.minimizer.convexity.shapes[0], problem.l_name)
        values = {
            name: sheet.entry(value) if is_quadratic else opened(value)
            for name, value in problem.named(inner.minimizer.point).items()
        }
        key = (
            "dual.all-free" if len(inner.free) == problem.size else "dual.some-free" if inner.free else "dual.least-at"
        )
        free = [problem.variables[j] for j in inner.free]
        words = say(
            key,
            variables=tuple_of(list(values)),
            point=tuple_of(list(values.values())),
            free=free,
            lagrangian=problem.l_name,
        )
        lagrangian = b.add(problem.objective, *map(weighted, problem.multipliers, problem.terms))
        short = problem.size * len(problem.gs) <= 6 and domain_of(lagrangian) == smooth_domain(lagrangian)
        middle = [put(lagrangian, values)] if short and key != "dual.all-free" else []
        sheet.note(words, Define(worked(self.function, *middle, opened(inner.value))))
        if inner.domain:
            sheet.step(say("dual.state", function=self.function), System(tuple(inner.domain), len(inner.domain) > 1))
        else:
            sheet.step(say("dual.state-free", function=self.function))

    def _escape(self, curve: Curve) -> None:
        problem, sheet = self.problem, self.sheet
        with sheet.inside(say("dual.minimize-only", name=self.name, lagrangian=problem.l_name)):
            proofs.write_along(problem, curve, bound=False)
            sheet.note(say("dual.escapes", function=signed_name(problem), lagrangian=problem.l_name, name=self.name))

    def _attained(self, reached: Attained) -> None:
        problem, sheet, inner = self.problem, self.sheet, self.inner
        assert self.duality.support is not None and self.duality.value is not None
        multipliers, applied = list(reached.multipliers), self.duality.value
        with sheet.inside("dual.solve"):
            if roots := self.naming.named([Found(list(reached.point), multipliers, "accepted")]):
                sheet.note("kkt.recall-roots", *roots)
            words = {"names": tuple_of(problem.multipliers), "values": self.naming.point(multipliers)}
            if inner and is_inside(inner.domain, problem.multipliers, multipliers):
                derived = self._derivation(inner, multipliers)
                at, head = (
                    dict(zip(problem.multipliers, multipliers, strict=True)),
                    Apply(self.name, tuple(map(sheet.term, multipliers))),
                )
                line = sheet.with_decimal(evaluation(sheet, opened(inner.value), at, head), applied)
                sheet.note(say("dual.value-there" if derived else "dual.take", **words), line)
                return
            sheet.note(say("dual.take-edge" if inner else "dual.take-directly", **words))
            proofs.write_support(problem, self.duality.support)
            value = sheet.with_decimal(chain(sheet.term(applied)), applied)
            sheet.note(
                say(
                    "dual.edge-value",
                    lagrangian=problem.l_name,
                    name=self.name,
                    point=self.naming.point(reached.point),
                    value=value,
                )
            )

    def _derivation(self, inner: Inner, multipliers: Vector) -> bool:
        """The equations that give the multipliers: the dual's own, or else those of its stationary point."""
        problem, sheet = self.problem, self.sheet
        zeros = [k for k in problem.inequalities if not multipliers[k]]
        system = [each for each in inner.domain if each.links[0].sign == "="]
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
        if found and not found[1] and set(system) != set(last):
            sheet.note(words, implication(system, last))
            return True
        if system:
            sheet.note(words, System(tuple(system), len(system) > 1))
        return set(system) == set(last)

    def _approached(self, curve: Curve) -> None:
        assert self.inner is not None and self.duality.value is not None
        sheet, along = self.sheet, substitute(self.inner.value, dict(zip(self.names, curve.point, strict=True)))
        words = say(
            "dual.approached",
            names=tuple_of(self.problem.multipliers),
            curve=point_term(sheet, curve.point),
            parameter=curve.parameter,
            limit=sheet.term(self.duality.value),
        )
        sheet.step(words, chain(Apply(self.name, tuple(map(sheet.term, curve.point))), opened(along)))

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
            else:
                sheet.step(f"dual.primal-{finding.status}")
            return
        best = finding.optima[0]
        roots = [] if isinstance(duality.reached, Attained) and strong else self.naming.named([best])
        words = say(
            "dual.weak" if strong else "dual.primal-optimal",
            value=self.naming.value(problem.objective, best.point),
            point=self.naming.point(best.point),
            function=signed_name(problem),
            name=self.name,
        )
        with sheet.inside("dual.compare"):
            if roots:
                sheet.note("kkt.recall-roots", *roots)
            sheet.note(words)
            if strong:
                sheet.note("dual.both-optimal" if isinstance(duality.reached, Attained) else "dual.both-optimal-limit")

    def _mixture(self, points: list[Vector]) -> None:
        problem, sheet = self.problem, self.sheet
        with sheet.inside(
            say(
                "dual.mixture",
                points=[point_term(sheet, each) for each in points],
                name=self.name,
                lagrangian=problem.l_name,
            )
        ):
            for name, value in (*zip(problem.names, problem.gs, strict=True), (signed_name(problem), problem.f)):
                own = [problem.at(value, each) for each in points]
                line = chain(b.frac(b.plus(*map(sheet.term, own)), len(own)), sheet.term(total(own) / len(own)))
                sheet.note(say("dual.average", name=name, value=line))
            sheet.note(say("dual.so-no-better", function=signed_name(problem), name=self.name))

    def _answer(self) -> dict[str, Any]:
        sheet, inner, duality, turn = self.sheet, self.inner, self.duality, self.problem.side
        values: dict[str, Scalar | None] = {"d": duality.value, "p": self.least}
        names = {key: starred(sheet.fresh(key, key.upper())) for key in values}
        lines = [
            Define(sheet.with_decimal(chain(names[key], sheet.term(turn * v)), turn * v))
            for key, v in values.items()
            if v is not None
        ]
        gap = None if duality.value is None or self.least is None else self.least - duality.value
        if turn < 0:
            sheet.answer(say("dual.answer-flipped", function=b.neg(self.function)))
        if gap is not None:
            difference = b.sub(names["p"], names["d"]) if turn > 0 else b.sub(names["d"], names["p"])
            sheet.answer(
                say("dual.answer-gap" if gap else "dual.answer-strong", dual=names["d"], primal=names["p"]),
                *lines,
                sheet.with_decimal(chain(difference, sheet.term(gap)), gap),
            )
        else:
            key = (
                "escape"
                if duality.escape
                else self.finding.status
                if duality.settled and duality.value is None
                else "undecided"
            )
            sheet.answer(say(f"dual.answer-{key}", primal=names["p"], dual=names["d"]), *lines)

        def shown(value: Scalar | None) -> Term | None:
            return None if value is None else sheet.term(turn * value)

        return {
            "status": self.finding.status,
            "dual_function": inner and opened(turn * inner.value),
            "dual_domain": inner and list(map(Formula, inner.domain)),
            "dual_value": shown(duality.value),
            "primal_value": shown(self.least),
            "gap": None if gap is None else sheet.term(gap),
        }
