"""The rank and the reduced row echelon form, by cases where they depend on a parameter."""

from dataclasses import dataclass, replace

from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.parameters.splitting import by_cases, domain
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.claims import Chain, Link
from stepsolve.model.steps import Message, Work
from stepsolve.model.terms import Term
from stepsolve.model.theorems.linear import Echelon
from stepsolve.questions.goal import Input
from stepsolve.questions.linear import RankOf, ReducedForm


@dataclass(frozen=True, slots=True)
class Start:
    """A named matrix, and the rows that each case goes on from: its own, or those after the shared operations.

    Pivots are sought left of the ``bar``. A ``typed_bar`` is only drawn.
    """

    name: Term
    rows: Matrix
    bar: int | None = None
    advanced: bool = False
    typed_bar: int | None = None

    def shared(self, sheet: Worksheet, case: Case) -> "Start":
        """Write the elimination that is valid for every value of the parameters."""
        if not case.parametric:
            return self
        work = Elimination(self.rows, self.bar, case)
        work.step_towards_echelon()
        if not work.stages:
            return self
        sheet.step("echelon.shared", work.shown(sheet, self.name, bar=self.bar or self.typed_bar))
        return replace(self, rows=work.rows, advanced=True)

    def echelon(self, sheet: Worksheet, case: Case, words: Message | str) -> Elimination:
        """Write the way to echelon form in this case. Right of the bar, at most one row is left nonzero."""
        work = Elimination(case.put(self.rows), self.bar, case)
        work.forward()
        if self.bar is not None:
            work.widen()
        if work.stages:
            sheet.step(words, self._shown(sheet, work))
        elif case.values or not self.advanced:
            form = sheet.matrix(work.rows, self.bar)
            sheet.step(
                Echelon(form, "echelon.put-in" if self.advanced else "echelon.already"), self._shown(sheet, work)
            )
        return work

    def _shown(self, sheet: Worksheet, work: Elimination) -> Chain:
        line = work.shown(sheet, self.name, bar=self.bar or self.typed_bar)
        return Chain(line.terms, (Link("to"), *line.links[1:])) if self.advanced else line


def _begin(sheet: Worksheet, given: Input) -> tuple[Start, Case]:
    case = domain(sheet, given.rows)
    return Start(given.name, given.rows, typed_bar=given.term.bar).shared(sheet, case), case


def rank(sheet: Worksheet, goal: RankOf) -> Work:
    start, whole = _begin(sheet, goal.matrix)

    def solve(sheet: Worksheet, case: Case) -> int:
        sheet.answer(count := len(start.echelon(sheet, case, "echelon.forward").pivots))
        return count

    by_cases(sheet, whole, solve)
    return sheet.work("rank.title", "elimination")


def rref(sheet: Worksheet, goal: ReducedForm) -> Work:
    start, whole = _begin(sheet, goal.matrix)

    def solve(sheet: Worksheet, case: Case) -> Term:
        work = start.echelon(sheet, case, "echelon.forward")
        work.backward()
        if work.stages:
            sheet.step("echelon.backward", work.shown(sheet, bar=start.typed_bar))
        sheet.answer(form := sheet.matrix(work.rows, start.typed_bar))
        return form

    by_cases(sheet, whole, solve)
    return sheet.work("rref.title", "elimination")
