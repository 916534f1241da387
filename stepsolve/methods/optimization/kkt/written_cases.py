"""Write the cases of complementary slackness, each with the reason that it is accepted or rejected."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from stepsolve.exact.numbers import Scalar, coefficients, symbols
from stepsolve.exact.polynomials import affine_row, has_degree
from stepsolve.methods.optimization.kkt.active_sets import Case, Found
from stepsolve.methods.optimization.kkt.naming import Naming
from stepsolve.methods.optimization.kkt.without_multipliers import without_multipliers
from stepsolve.methods.optimization.setting import partials, signed_name
from stepsolve.methods.optimization.standard import Standard, same
from stepsolve.methods.optimization.tools.points import has_root
from stepsolve.methods.optimization.tools.simplex import Vector, rank, side, solved
from stepsolve.methods.optimization.writing import COMPARED, evaluation, put
from stepsolve.model import build as b
from stepsolve.model.claims import Arrow, Assume, Chain, Claim, Implication, System, Theorem, chain, relation
from stepsolve.model.steps import Detail, Label, Message, say
from stepsolve.model.terms import Num, Sym, names_in
from stepsolve.model.theorems import active_sets as said

_MOST_WORKED, _MOST_LISTED = 3, 16  # rejected cases: worked in full, and given a line each at the normal detail
_MOST_PUT_BACK = 4
_MOST_DEGREE, _MOST_FOLLOWED = 12, 4  # of an eliminant that is shown, and of one that a reader can follow


def implication(*systems: Sequence[Chain], binds: bool = False) -> Implication:
    """Each system is braced, but for a last one that only gives values."""
    shown = [System(tuple(each), len(each) > 1 and k < len(systems) - 1) for k, each in enumerate(systems)]
    return Implication(tuple(shown), (Arrow("implies"),) * (len(systems) - 1), binds)


def _is_brief(case: Case) -> bool:
    """Whether one line can say why the case is rejected."""
    return case.kind in ("linear", "family") or case.kind == "polynomial" and not case.found


def _path_to_optimum(cases: list[Case]) -> list[Case]:
    """From the first case on: a broken constraint is made active, and one with a negative multiplier is released."""
    by_active, path = {frozenset(case.active): case for case in cases}, [cases[0]]
    while not path[-1].accepted:
        last = path[-1]
        following = by_active.get(frozenset(last.active) ^ {last.found[0].fault}) if len(last.found) == 1 else None
        if following is None or following in path:
            return []
        path.append(following)
    return path


class Casework(Naming):
    def __init__(self, problem: Standard) -> None:
        super().__init__(problem)
        self._number = 0  # of the case in hand
        self._accepted: list[tuple[int, Vector]] = []

    def write(self, cases: list[Case], pivoted: bool, is_convex: bool) -> None:
        """Where it ``is_convex``, one KKT point settles the problem, and the other cases can be left out."""
        problem, sheet = self.problem, self.sheet
        if not problem.inequalities:
            kind = "equations" if problem.gs else "gradient" if problem.size > 1 else "derivative"
            with sheet.inside(f"kkt.solve-{kind}"):
                self._write_idle()
                with sheet.supposing() if self._is_linear(cases[0]) else sheet.continuing():
                    self._worked(cases[0])
            return
        path = _path_to_optimum(cases) if is_convex and not pivoted and len(cases) > _MOST_WORKED + 1 else []
        cases = path or cases
        on_edge = [case for case in cases if any(problem.signs[k] == "<" for k in case.active)]
        on_edge = on_edge if on_edge[1:] else []
        rejected = [case for case in cases if not case.accepted and case not in on_edge]
        folded = len(rejected) > _MOST_WORKED
        with sheet.inside("kkt.by-trial" if path else self._opening(cases, pivoted)):
            self._write_idle()
            for number, case in enumerate(sorted(cases, key=on_edge.__contains__), 1):
                self._number = number
                hidden = case in on_edge or not case.accepted and len(rejected) > _MOST_LISTED
                if folded and not case.accepted and _is_brief(case):
                    self._brief(number, case, "full" if hidden else "normal")
                    continue
                with self._heading(
                    number, case, "", (), "full" if hidden else "normal" if folded and not case.accepted else "brief"
                ):
                    self._worked(case)
            if len(rejected) > _MOST_LISTED:
                sheet.note(said.Rejected(tuple(map(self._reason, rejected))))
            if on_edge:
                sheet.note(said.OnStrictEdge(tuple(tuple(case.active) for case in on_edge)))

    def _opening(self, cases: list[Case], pivoted: bool) -> Message | Theorem:
        if pivoted:
            return say("kkt.pivoted")
        dormant = tuple(self.problem.dormant)
        fewer = len(cases) < 2 ** (len(self.problem.inequalities) - len(dormant))
        return said.EveryCase(tuple(tuple(case.active) for case in cases), dormant, fewer)

    def _write_idle(self) -> None:
        problem = self.problem
        if problem.dormant:
            self.sheet.note(said.Dormant(problem.constraints(problem.dormant), tuple(problem.inside.lemmas)))
        if redundant := problem.constraints(k for k in problem.equations if k not in problem.kept):
            self.sheet.note(said.Redundant(redundant))

    def _heading(
        self, number: int, case: Case, rest: Message | Theorem | str, claims: Sequence[Claim], detail: Detail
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
            say("kkt.case", number=Label(number), which=which, rest=rest), *claims, role="case", detail=detail
        )

    def _multipliers(self, case: Case) -> tuple[Sym, ...]:
        return tuple(self.problem.multipliers[k] for k in case.active)

    def _unknowns(self, case: Case) -> list[Sym]:
        return [*self.problem.variables, *self._multipliers(case)]

    def _solution(self, case: Case, found: Found) -> Vector:
        assert found.multipliers is not None
        return [*found.point, *(found.multipliers[k] for k in case.active)]

    def _complete(self, case: Case) -> said.CriticalPoints | said.FamilyExcluded | said.AllSolutions:
        """That the case has no other solutions, or none that could be accepted."""
        active = tuple(case.active)
        if case.critical:
            levels = tuple(self.sheet.term(self.problem.side * level) for level in case.critical.levels)
            return said.CriticalPoints(active, tuple(map(tuple, case.critical.points)), levels, self.problem.f_name)
        if case.excluding:
            return said.FamilyExcluded(active, tuple(case.excluding))
        solutions = tuple(tuple(self._solution(case, found)) for found in case.found)
        return said.AllSolutions(active, solutions, "linear" if case.kind == "linear" else "real")

    def _equations(self, case: Case, system: Sequence[Chain]) -> said.CaseEquations:
        return said.CaseEquations(tuple(case.active), self._multipliers(case), System(tuple(system), len(system) > 1))

    def _write_equations(self, case: Case, system: Sequence[Chain]) -> None:
        equations = self._equations(case, system)
        self.sheet.note(None, equations.system, equations)

    def _write_without_multipliers(self, case: Case) -> None:
        if reduced := without_multipliers(self.problem, case.active):
            self.sheet.note(reduced, reduced.system)

    def _reason(self, case: Case) -> said.Rejection | None:
        if case.found:
            return self._fault(case.found[0], shown=False)
        return self._constant(case) or (None if case.kind == "search" else self._complete(case))

    def _brief(self, number: int, case: Case, detail: Detail) -> None:
        if not case.found:
            words: Message | Theorem = self._complete(case)
        else:
            point = said.Candidate(tuple(case.active), self.point(case.found[-1].point))
            words = say(
                "kkt.gives",
                point=point,
                variables=b.tuple_of(self.problem.variables),
                fault=self._fault(case.found[-1]),
            )
        with self._heading(
            number, case, words, [self._complete(case)] if case.kind == "linear" and case.found else [], detail
        ):
            pass

    def _fault(self, found: Found, shown: bool = True) -> said.Rejection:
        """Why the point is rejected. What is not ``shown`` needs no names for its roots."""
        problem, k = self.problem, found.fault
        if found.verdict == "unsupported":
            return said.Unsupported(tuple(found.point), tuple(problem.descent_at(found.point) or ()))
        if found.verdict == "negative":
            assert found.multipliers is not None
            value = found.multipliers[k]
            line = self.sheet.with_decimal(chain(self.sheet.term(value)), value).then("<", 0) if shown else None
            return said.NegativeMultiplier(tuple(found.multipliers), k, problem.multipliers[k], line, "kkt.negative")
        value_line = (
            _compared(self.value(problem.terms[k], found.point), problem.at(problem.gs[k], found.point))
            if shown
            else None
        )
        return said.Infeasible(tuple(found.point), problem.constraints([k])[0], value_line)

    def _constant(self, case: Case) -> said.ConstantSlope | None:
        """A derivative that is a number, and so cannot be zero."""
        problem = self.problem
        name, slopes = problem.l_name if problem.gs else signed_name(problem), partials(problem, case.active)
        constant = (
            pair for pair in zip(problem.variables, slopes, strict=True) if pair[1] != b.ZERO and not names_in(pair[1])
        )
        return next((said.ConstantSlope(tuple(case.active), name, *pair) for pair in constant), None)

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
        if constant := self._constant(case):
            self.sheet.note(constant)
            return
        if system and case.kind != "polynomial":
            self._write_equations(case, system)
        if case.kind == "search" and case.found:
            self._write_without_multipliers(case)
        if case.kind == "polynomial":
            self._polynomial(case, system)
        elif case.kind == "critical":
            self.sheet.note(self._complete(case), *self.named(case.found))
            for found in case.found:
                self._line(case, found, problem.variables, found.point)
        elif not case.found:
            self.sheet.note("kkt.none-found" if case.kind == "search" else self._complete(case))
        else:
            self.sheet.note(
                said.Family(tuple(case.active)) if case.kind == "family" else "kkt.found", *self.named(case.found)
            )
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
            self._equations(case, system),
            self._solves(case),
        )
        self._verdict(case, found)

    def _verdict(self, case: Case, found: Found) -> None:
        """Accept or reject a solution whose values the unknowns now have."""
        problem, sheet, k = self.problem, self.sheet, found.fault
        values = dict(zip(self._unknowns(case), self._solution(case, found), strict=True))
        if found.verdict == "infeasible":
            line = evaluation(sheet, problem.terms[k], values, problem.names[k])
            sheet.note(None, _compared(line, problem.at(problem.gs[k], found.point)))
            sheet.note(self._fault(found, shown=False))
        elif found.verdict == "negative":
            line = chain(name := problem.multipliers[k], sheet.term(values[name])).then("<", 0)
            sheet.note(said.NegativeMultiplier(tuple(found.multipliers or ()), k, name, line, "kkt.rejected-negative"))
        elif earlier := next((number for number, point in self._accepted if same(point, found.point)), None):
            sheet.note(replace(_kkt_point(found), wording="again", case=Label(earlier)))
        elif problem.gs:
            self._accepted.append((self._number, found.point))
            self._put_back(case, found)
        else:
            sheet.note(replace(_kkt_point(found), wording="is-stationary"))

    def _solves(self, case: Case) -> said.Solves:
        return said.Solves(tuple(case.active), self._multipliers(case))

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
        accepted = replace(_kkt_point(found), wording="put-back" if problem.inequalities else "put-back-equations")
        sheet.note(accepted, *dict.fromkeys(line for line in lines if line.links))

    def _polynomial(self, case: Case, system: list[Chain]) -> None:
        sheet, claims = self.sheet, self.named(case.found)
        if not self._eliminated(case, system):
            self._write_equations(case, system)
            self._write_without_multipliers(case)
        if claims:
            sheet.note("kkt.name-roots", *claims)
        sheet.note(self._complete(case))
        self._solutions(case)

    def _eliminated(self, case: Case, system: list[Chain]) -> bool:
        """Show the equations with the polynomial in one unknown that they lead to, if there is one worth showing."""
        equations, unknowns = self.problem.equations_of(case.active)
        shown = ((u, own) for u, p in case.eliminants.items() if 2 < len(own := coefficients(p, u)) <= _MOST_DEGREE + 1)
        if all(len(symbols(each)) <= 1 for each in equations) or not (found := next(shown, None)):
            return False
        position, own = unknowns.index(found[0]), found[1]
        name, polynomial = self._unknowns(case)[position], self.sheet.factored(case.eliminants[found[0]])
        reduced = without_multipliers(self.problem, case.active)
        is_small = len(own) <= _MOST_FOLLOWED + 1 and len(unknowns) <= 4
        if not reduced and is_small and all(has_degree(2, equation, unknowns) for equation in equations):
            self.sheet.note(
                say("kkt.eliminate", unknown=name),
                implication(system, [relation(polynomial, "=", 0)]),
                self._equations(case, system),
            )
            return True
        self._write_equations(case, system)
        self._write_without_multipliers(case)
        self.sheet.note(said.Eliminant(tuple(case.active), self._multipliers(case), name, polynomial))
        return True

    def _solutions(self, case: Case) -> None:
        """A few solutions are each put back under a heading; many, or ones with named roots, get a line each."""
        sheet, names = self.sheet, self._unknowns(case)
        solutions = [self._solution(case, each) for each in case.found]
        if len(solutions) > _MOST_PUT_BACK or any(map(has_root, solutions)):
            for found, solution in zip(case.found, solutions, strict=True):
                self._line(case, found, names, solution)
            return
        for number, (found, solution) in enumerate(zip(case.found, solutions, strict=True), 1):
            values = Assume(
                System(tuple(relation(name, "=", sheet.term(v)) for name, v in zip(names, solution, strict=True)))
            )
            label = f"{self._number}.{number}" if self._number else Label(number)
            heading = say("kkt.subcase", number=label, values=values) if solutions[1:] else None
            with sheet.continuing() if self._number and not heading else sheet.inside(heading, role="case"):
                sheet.note(None, *([] if heading else [values]), self._solves(case))
                self._verdict(case, found)

    def _line(self, case: Case, found: Found, names: Sequence[Sym], values: Vector) -> None:
        verdict: Theorem = self._fault(found) if found.verdict != "accepted" else _kkt_point(found)
        if found.verdict == "accepted" and not self.problem.gs:
            verdict = replace(_kkt_point(found), wording="stationary")
        point = said.Candidate(tuple(case.active), self.point(values))
        self.sheet.note(say("kkt.at", unknowns=b.tuple_of(names), values=point, verdict=verdict))


def _kkt_point(found: Found) -> said.KktPoint:
    return said.KktPoint(tuple(found.point), tuple(found.multipliers or ()), "accepted")


def _compared(line: Chain, value: Scalar) -> Chain:
    return line.then(COMPARED[side(value)], 0) if value else line
