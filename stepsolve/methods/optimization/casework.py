"""Write the cases of complementary slackness, each with the reason that it is accepted or rejected."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager

from stepsolve.exact.numbers import coefficients, symbols
from stepsolve.exact.polynomials import affine_row, has_degree
from stepsolve.methods.optimization.cases import Case, Found
from stepsolve.methods.optimization.naming import Naming
from stepsolve.methods.optimization.points import has_root
from stepsolve.methods.optimization.setting import partials, signed_name
from stepsolve.methods.optimization.simplex import Vector, rank, side, solved
from stepsolve.methods.optimization.standard import Standard, same
from stepsolve.methods.optimization.writing import COMPARED, evaluation, put, tuple_of
from stepsolve.methods.worksheet import because
from stepsolve.model import build as b
from stepsolve.model.claims import Arrow, Assume, Chain, Claim, Conclusion, Implication, System, chain, relation
from stepsolve.model.steps import Detail, Message, say
from stepsolve.model.terms import Num, Sym, names_in

_MOST_WORKED, _MOST_LISTED = 3, 16  # rejected cases: worked in full, and given a line each at the normal detail
_WITHOUT_SOLUTIONS = {
    "linear": "kkt.no-solution",
    "family": "kkt.family-excluded",
    "polynomial": "kkt.no-real-solution",
    "search": "kkt.none-found",
}
_MOST_PUT_BACK = 4
_MOST_DEGREE, _MOST_FOLLOWED = 12, 4  # of an eliminant that is shown, and of one that a reader can follow


def implication(*systems: Sequence[Chain], binds: bool = False) -> Implication:
    """Each system is braced, but for a last one that only gives values."""
    shown = [System(tuple(each), len(each) > 1 and k < len(systems) - 1) for k, each in enumerate(systems)]
    return Implication(tuple(shown), (Arrow("implies"),) * (len(systems) - 1), binds)


class Casework(Naming):
    def __init__(self, problem: Standard) -> None:
        super().__init__(problem)
        self._number = 0  # of the case in hand
        self._accepted: list[tuple[int, Vector]] = []

    def write(self, cases: list[Case], pivoted: bool) -> None:
        problem, sheet = self.problem, self.sheet
        if not problem.inequalities:
            kind = "equations" if problem.gs else "gradient" if problem.size > 1 else "derivative"
            with sheet.inside(f"kkt.solve-{kind}"):
                self._write_idle()
                with sheet.inside(None, role="case") if self._is_linear(cases[0]) else sheet.continuing():
                    self._worked(cases[0])
            return
        rejected = [each for each in cases if not each.accepted]
        folded = len(rejected) > _MOST_WORKED
        with sheet.inside(self._opening(cases, pivoted)):
            self._write_idle()
            for number, case in enumerate(cases, 1):
                self._number = number
                hidden = not case.accepted and len(rejected) > _MOST_LISTED
                if (
                    folded
                    and not case.accepted
                    and (case.kind in ("linear", "family") or case.kind == "polynomial" and not case.found)
                ):
                    self._brief(number, case, "full" if hidden else "normal")
                else:
                    with self._heading(
                        number,
                        case,
                        "",
                        (),
                        "full" if hidden else "normal" if folded and not case.accepted else "brief",
                    ):
                        self._worked(case)
            if len(rejected) > _MOST_LISTED:
                reasons = Counter(each.found[0].verdict if each.found else "none" for each in rejected)
                counts = [say(f"kkt.count-{key}", count=count) for key, count in reasons.most_common()]
                sheet.note(say("kkt.folded", count=len(rejected), reasons=counts))

    def _opening(self, cases: list[Case], pivoted: bool) -> Message:
        if pivoted:
            return say("kkt.pivoted")
        choices = len(self.problem.inequalities) - len(self.problem.dormant)
        if len(cases) == 1:
            return say("kkt.one-case")
        return say("kkt.cases" if len(cases) == 2**choices else "kkt.cases-fewer", count=len(cases))

    def _write_idle(self) -> None:
        problem = self.problem
        if problem.dormant:
            self.sheet.note(say("kkt.dormant", names=[problem.names[k] for k in problem.dormant]))
        if redundant := [problem.names[k] for k in problem.equations if k not in problem.kept]:
            self.sheet.note(say("kkt.redundant", names=redundant))

    def _heading(
        self, number: int, case: Case, rest: Message | str, claims: Sequence[Claim], detail: Detail
    ) -> AbstractContextManager[None]:
        problem = self.problem
        active = [problem.names[k] for k in case.active if not problem.equal[k]]
        if len(problem.inequalities) == 1:
            which = say(
                "kkt.active-only" if active else "kkt.inactive-only",
                multiplier=problem.multipliers[problem.inequalities[0]],
            )
        elif len(active) == len(problem.inequalities) or not active:
            which = say("kkt.active-all" if active else "kkt.active-none")
        else:
            which = say("kkt.active" if active[1:] else "kkt.active-one", names=active)
        return self.sheet.inside(
            say("kkt.case", number=number, which=which, rest=rest), *claims, role="case", detail=detail
        )

    def _unknowns(self, case: Case) -> list[Sym]:
        return [*self.problem.variables, *(self.problem.multipliers[k] for k in case.active)]

    def _solution(self, case: Case, found: Found) -> Vector:
        assert found.multipliers is not None
        return [*found.point, *(found.multipliers[k] for k in case.active)]

    def _complete(self, case: Case) -> Conclusion:
        """That the case has no other solutions, or none that could be accepted."""
        premises = {"program": self.problem.program, "active": case.active}
        if case.critical:
            return because(
                "optimization_cases.critical", **premises, points=case.critical.points, levels=case.critical.levels
            )
        if case.excluding:
            return because("optimization_cases.excluded", **premises, weights=case.excluding)
        return because(
            "optimization_cases.solutions", **premises, found=[self._solution(case, each) for each in case.found]
        )

    def _brief(self, number: int, case: Case, detail: Detail) -> None:
        words = say(_WITHOUT_SOLUTIONS[case.kind])
        for found in case.found:
            words = say(
                "kkt.gives",
                point=self.point(found.point),
                variables=tuple_of(self.problem.variables),
                fault=self._fault(found),
            )
        with self._heading(
            number, case, words, [] if case.kind == "family" and case.found else [self._complete(case)], detail
        ):
            pass

    def _fault(self, found: Found) -> Message:
        """Why the point is rejected."""
        problem, k = self.problem, found.fault
        if found.verdict == "unsupported":
            return say("kkt.unsupported")
        if found.verdict == "negative":
            assert found.multipliers is not None
            value = found.multipliers[k]
            line = self.sheet.with_decimal(chain(self.sheet.term(value)), value).then("<", 0)
            return say("kkt.negative", multiplier=problem.multipliers[k], value=line)
        line, sign = self.value(problem.terms[k], found.point), side(problem.at(problem.gs[k], found.point))
        return say(
            "kkt.infeasible",
            name=problem.names[k],
            value=line.then(COMPARED[sign], 0) if sign else line if line.links else b.ZERO,
        )

    def _is_linear(self, case: Case) -> bool:
        """Whether the equations are linear, and have one solution."""
        if case.kind != "polynomial":
            return case.kind == "linear" and bool(case.found)
        equations, unknowns = self.problem.equations_of(case.active)
        return bool(case.found) and all(has_degree(1, each, unknowns) for each in equations)

    def _worked(self, case: Case) -> None:
        problem = self.problem
        sides = [*partials(problem, case.active), *(problem.terms[k] for k in case.active)]
        system = [relation(each, "=", 0) for each in dict.fromkeys(sides) if each != b.ZERO]
        if self._is_linear(case):
            self._linear(case, system)
            return
        for variable, each in zip(problem.variables, sides, strict=False):
            if each != b.ZERO and not names_in(each):
                name = problem.l_name if problem.gs else signed_name(problem)
                self.sheet.note(say("kkt.constant", name=name, variable=variable, value=each))
                return
        if system and case.kind != "polynomial":
            self.sheet.note(None, System(tuple(system), len(system) > 1))
        if case.kind == "polynomial":
            self._polynomial(case, system)
        elif case.kind == "critical":
            self._critical(case)
        elif not case.found:
            self.sheet.note(_WITHOUT_SOLUTIONS[case.kind], *([] if case.kind == "search" else [self._complete(case)]))
        else:
            self.sheet.note("kkt.family" if case.kind == "family" else "kkt.found", *self.named(case.found))
            self._solutions(case)

    def _linear(self, case: Case, system: list[Chain]) -> None:
        sheet, (found,) = self.sheet, case.found
        values = dict(zip(self._unknowns(case), self._solution(case, found), strict=True))
        last = [relation(name, "=", sheet.term(value)) for name, value in values.items()]
        middle = self._through_multipliers(case)
        systems = [system, *([middle] if middle else []), last] if set(system) != set(last) else []
        sheet.note(
            "kkt.substitute" if middle else None,
            implication(*systems, binds=True) if systems else Assume(System(tuple(last))),
        )
        self._verdict(case, found)

    def _verdict(self, case: Case, found: Found) -> None:
        """Accept or reject a solution whose values the unknowns now have."""
        problem, sheet, k = self.problem, self.sheet, found.fault
        values = dict(zip(self._unknowns(case), self._solution(case, found), strict=True))
        if found.verdict == "infeasible":
            line, sign = (
                evaluation(sheet, problem.terms[k], values, problem.names[k]),
                side(problem.at(problem.gs[k], found.point)),
            )
            sheet.note(None, line.then(COMPARED[sign], 0) if sign else line)
            sheet.note("kkt.rejected-infeasible")
        elif found.verdict == "negative":
            line = chain(problem.multipliers[k], sheet.term(values[problem.multipliers[k]])).then("<", 0)
            sheet.note(say("kkt.rejected-negative", value=line))
        elif earlier := next((number for number, point in self._accepted if same(point, found.point)), None):
            sheet.note(say("kkt.again", number=earlier), self._is_kkt_point(found))
        elif problem.gs:
            self._accepted.append((self._number, found.point))
            self._put_back(case, found)
        else:
            sheet.note("kkt.is-stationary", self._is_kkt_point(found))

    def _is_kkt_point(self, found: Found) -> Conclusion:
        return because(
            "optimization.kkt_point", program=self.problem.program, point=found.point, multipliers=found.multipliers
        )

    def _through_multipliers(self, case: Case) -> list[Chain]:
        """The variables in terms of the multipliers, and the active constraints with those put in."""
        problem = self.problem
        equations, _ = problem.equations_of(case.active)
        rows = [affine_row(each, problem.unknowns) for each in equations[: problem.size]]
        if not 0 < len(case.active) < problem.size or rank([row[:-1] for row in rows]) < problem.size:
            return []
        found = solved(rows, problem.size)
        assert found is not None
        values = {name: self.sheet.term(each) for name, each in problem.named(found[0]).items()}
        lines = [relation(name, "=", each) for name, each in values.items()]
        return [*lines, *(relation(put(problem.terms[k], values), "=", 0) for k in case.active)]

    def _put_back(self, case: Case, found: Found) -> None:
        problem, sheet = self.problem, self.sheet
        values = dict(zip(self._unknowns(case), self._solution(case, found), strict=True))
        sides = (each for each in partials(problem, case.active) if not isinstance(each, Num | Sym))
        lines = [evaluation(sheet, each, values, each) for each in sides]
        for k, (name, term) in enumerate(zip(problem.names, problem.terms, strict=True)):
            line = evaluation(sheet, term, values, name)
            lines.append(line.then("<", 0) if problem.at(problem.gs[k], found.point) else line)
        for name in (problem.multipliers[k] for k in case.active if not problem.equal[k]):
            lines.append(chain(name, sheet.term(values[name])).then(">=", 0))
        key = "kkt.put-back" if problem.inequalities else "kkt.put-back-equations"
        sheet.note(key, *dict.fromkeys(lines), self._is_kkt_point(found))

    def _polynomial(self, case: Case, system: list[Chain]) -> None:
        sheet, claims = self.sheet, self.named(case.found)
        if not self._eliminated(case, system):
            sheet.note(None, System(tuple(system), len(system) > 1))
        if claims:
            sheet.note("kkt.name-roots", *claims)
        key = "kkt.solutions" if case.found[1:] else "kkt.solution" if case.found else "kkt.no-real-solution"
        sheet.note(say(key, count=len(case.found)), self._complete(case))
        self._solutions(case)

    def _eliminated(self, case: Case, system: list[Chain]) -> bool:
        """Show the equations with the polynomial in one unknown that they lead to, if there is one worth showing."""
        equations, unknowns = self.problem.equations_of(case.active)
        shown = ((u, own) for u, p in case.eliminants.items() if 2 < len(own := coefficients(p, u)) <= _MOST_DEGREE + 1)
        if all(len(symbols(each)) <= 1 for each in equations) or not (found := next(shown, None)):
            return False
        position, own = unknowns.index(found[0]), found[1]
        name, polynomial = self._unknowns(case)[position], self.sheet.factored(case.eliminants[found[0]])
        if len(own) <= _MOST_FOLLOWED + 1 and len(unknowns) <= 4 and all(has_degree(2, e, unknowns) for e in equations):
            self.sheet.note(say("kkt.eliminate", unknown=name), implication(system, [relation(polynomial, "=", 0)]))
            return True
        premises = {"program": self.problem.program, "active": case.active, "unknown": position, "coefficients": own}
        self.sheet.note(None, System(tuple(system), len(system) > 1))
        words = say("kkt.eliminant", unknown=name, polynomial=polynomial)
        self.sheet.note(words, because("optimization_cases.eliminant", **premises))
        return True

    def _solutions(self, case: Case) -> None:
        """A few solutions are each put back under a heading; many, or ones with named roots, get a line each."""
        sheet, names = self.sheet, self._unknowns(case)
        solutions = [self._solution(case, each) for each in case.found]
        if len(solutions) > _MOST_PUT_BACK or any(map(has_root, solutions)):
            for found, solution in zip(case.found, solutions, strict=True):
                self._line(found, names, solution)
            return
        for number, (found, solution) in enumerate(zip(case.found, solutions, strict=True), 1):
            values = Assume(
                System(tuple(relation(name, "=", sheet.term(v)) for name, v in zip(names, solution, strict=True)))
            )
            label = f"{self._number}.{number}" if self._number else number
            heading = say("kkt.subcase", number=label, values=values) if solutions[1:] else None
            with sheet.continuing() if self._number and not heading else sheet.inside(heading, role="case"):
                if not heading:
                    sheet.note(None, values)
                self._verdict(case, found)

    def _line(self, found: Found, names: Sequence[Sym], values: Vector) -> None:
        accepted = found.verdict == "accepted"
        verdict = say("kkt.accepted" if self.problem.gs else "kkt.stationary") if accepted else self._fault(found)
        words = say("kkt.at", unknowns=tuple_of(names), values=self.point(values), verdict=verdict)
        self.sheet.note(words, *([self._is_kkt_point(found)] if accepted else []))

    def _critical(self, case: Case) -> None:
        problem = self.problem
        assert case.critical is not None
        levels = [self.sheet.term(problem.side * each) for each in case.critical.levels]
        key = "kkt.curves" if levels else "kkt.isolated" if case.critical.points else "kkt.line"
        self.sheet.note(say(key, function=problem.f_name, levels=levels), self._complete(case), *self.named(case.found))
        for found in case.found:
            self._line(found, problem.variables, found.point)
