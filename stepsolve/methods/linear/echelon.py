"""The rank and the reduced row echelon form, by cases where they depend on a parameter."""

from dataclasses import dataclass, replace

from stepsolve.exact.numbers import symbols
from stepsolve.inputs.matrices import Given
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.case import Case
from stepsolve.methods.cases import Answer, by_cases, domain
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Link, chain
from stepsolve.model.steps import Message, Work, say
from stepsolve.model.terms import Term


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
        if work.stages or not self.advanced:
            sheet.step(words if work.stages else "echelon.already", self._shown(sheet, work))
        elif case.values:
            sheet.step("echelon.put-in", self._shown(sheet, work))
        return work

    def _shown(self, sheet: Worksheet, work: Elimination) -> Chain:
        line = work.shown(sheet, self.name, bar=self.bar or self.typed_bar)
        return Chain(line.terms, (Link("to"), *line.links[1:])) if self.advanced else line


def _begin(sheet: Worksheet, given: Given, problem: str) -> tuple[Start, Case]:
    name, definition = sheet.introduce(given, "A")
    sheet.problem(f"{problem}.problem", definition, notes=given.notes)
    case = domain(sheet, given.rows)
    return Start(name, given.rows, typed_bar=given.term.bar).shared(sheet, case), case


def rank(sheet: Worksheet, given: Given) -> Work:
    start, whole = _begin(sheet, given, "rank")

    def solve(sheet: Worksheet, case: Case) -> Answer:
        count = len(start.echelon(sheet, case, "echelon.forward").pivots)
        sheet.answer(say("rank.count", count=count), chain(b.call("rank", start.name), count))
        return {"rank": count}

    answer = by_cases(sheet, whole, solve, lambda answer: say("rank.summary", count=answer["rank"]))
    return sheet.work("linear.rank", "rank.title", {"matrix": given.term}, answer, "elimination")


def rref(sheet: Worksheet, given: Given) -> Work:
    start, whole = _begin(sheet, given, "rref")

    def solve(sheet: Worksheet, case: Case) -> Answer:
        work = start.echelon(sheet, case, "echelon.forward")
        work.backward()
        if work.stages:
            sheet.step("echelon.backward", work.shown(sheet, bar=start.typed_bar))
        result, count = sheet.matrix(work.rows, start.typed_bar), len(work.pivots)
        stated = [] if symbols(*given.entries) else [chain(start.name).then("to", result)]
        sheet.answer(say("rref.count", count=count), *stated, chain(b.call("rank", start.name), count))
        return {"rref": result, "rank": count}

    answer = by_cases(sheet, whole, solve, lambda each: say("rref.summary", form=each["rref"], count=each["rank"]))
    return sheet.work("linear.rref", "rref.title", {"matrix": given.term}, answer, "elimination")
