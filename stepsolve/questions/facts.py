"""What facts say of unknown numbers, matrices and expressions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, System, chain, relation
from stepsolve.model.records import UNPRINTED, terms_in
from stepsolve.model.steps import MatrixFormula, Message, Step, Vector, When, say, strung
from stepsolve.model.terms import Matrix, Sym, Term, children, names_in, walk
from stepsolve.model.theorems.deductions import Given, is_bulky
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks

Shape = tuple[Term, Term]


@dataclass(frozen=True, slots=True)
class Sought:
    """The term is as it was written, and the ``subject`` has a quadratic form's matrix in its place."""

    term: Term
    subject: Term
    aspect: Literal["value", "eigenvalues", "inertia"]
    shape: Shape | None

    def fact(self, value: Term) -> f.Fact:
        """That it has this value. Eigenvalues and inertia are columns."""
        entries = tuple(row[0] for row in value.rows) if isinstance(value, Matrix) else ()
        if self.aspect == "value":
            return f.related(relation(self.subject, "=", value))
        return f.Spectrum(self.subject, entries) if self.aspect == "eigenvalues" else f.Inertia(self.subject, *entries)

    def words(self) -> Message | Term:
        return self.term if self.aspect == "value" else say(f"find.{self.aspect}-of", subject=self.term)


@dataclass(frozen=True, slots=True)
class Form:
    name: Sym
    term: Term
    variables: tuple[Sym, ...]
    matrix: Sym


@dataclass(frozen=True, slots=True)
class Solution:
    """A value for each goal, wherever one of the systems holds. Any other letter in it is free."""

    values: tuple[Term, ...]
    when: tuple[System, ...] = (System(()),)


@dataclass(frozen=True, slots=True)
class Findings:
    """With ``status`` "possible", no solution is missing, but it is not shown that the facts can hold."""

    status: Literal["found", "none", "possible", "undecided"]
    solutions: tuple[Solution, ...] = ()


@dataclass(frozen=True)
class Search(Goal[Findings]):
    """``stated`` are the facts as they were read. The working has ``facts``, in which forms are matrices, and an
    inverse that is written exists. ``entries`` says what each cofactor and entry stands for."""

    sought: tuple[Sought, ...]
    stated: tuple[f.Fact, ...]
    facts: tuple[f.Fact, ...]
    sizes: Mapping[Sym, Shape]
    entries: Mapping[Sym, Term]
    forms: tuple[Form, ...]
    any_one: bool
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    def domain(self) -> Iterable[Chain]:
        return ()  # it is among the facts

    def statement(self) -> Iterator[Step]:
        shown = [fact for fact in self.stated if isinstance(fact, f.Equation) and is_bulky(fact)]
        said = [f.in_words(fact) for fact in self.stated if fact not in shown]
        asked = say("find.asked-any" if self.any_one else "find.asked", goals=[own.words() for own in self.sought])
        if shown:
            yield line("find.let", *(System((fact.chain,)) for fact in shown))
        yield line(say("find.problem", facts=strung(said), asked=asked) if said else asked, Given())
        yield from remarks(self.notes)

    def is_decided(self, answer: Findings) -> bool:
        return answer.status in ("found", "none")

    def weakened(self, answer: Findings) -> Findings | None:
        says_nothing = Solution(tuple(own.subject for own in self.sought)) in answer.solutions
        if answer.status == "found" and not (self.any_one or says_nothing):
            return replace(answer, status="possible")
        return None if answer.status == "undecided" else Findings("undecided")

    def answer_steps(self, answer: Findings, pen: Pen) -> Iterator[Step]:
        if answer.status != "found":
            yield line(f"find.answer-{answer.status}")
        elif answer.solutions[1:]:
            yield line(say("find.answer-several", count=len(answer.solutions)))
        elif self.any_one:
            yield line("find.answer-any")
        for number, solution in enumerate(answer.solutions, 1):
            steps = list(self._solution(solution, pen, bool(answer.solutions[1:])))
            if answer.solutions[1:]:
                steps[0] = replace(steps[0], text=say("find.numbered", number=number, words=steps[0].text or ""))
            yield from steps

    def _solution(self, solution: Solution, pen: Pen, is_one_of_many: bool) -> Iterator[Step]:
        """It is displayed, unless it is one of several that give only letters their values."""
        pairs = [(goal, value) for goal, value in zip(self.sought, solution.values, strict=True) if goal.term != value]
        equations = [System((relation(goal.term, "=", value),)) for goal, value in pairs if goal.aspect == "value"]
        remarks = self._remarks(solution)
        are_letters = all(isinstance(goal.term, Sym) and not goal.shape for goal, _ in pairs)
        if not pairs or is_one_of_many and are_letters:
            yield line(say("find.sentence", words=strung([*equations, *remarks])))
            return
        if equations:
            yield line(None, *equations)
        for goal, value in (pair for pair in pairs if pair[0].aspect != "value"):
            yield line(say(f"find.{goal.aspect}-are", subject=goal.term), *_listed(goal, children(value), pen))
        if remarks:
            limited = {*names_in(*terms_in(solution.when)), *self._free_letters(solution)}
            are_shown = limited.issubset(names_in(*(value for _, value in pairs)))
            yield line(say("find.where" if are_shown else "find.besides", words=strung(remarks)))

    def _remarks(self, solution: Solution) -> list[Any]:
        """The solution's condition, and which of its letters are free."""
        remarks: list[Any] = []
        if solution.when[0].chains:
            clauses = [strung([System((part,)) for part in own.chains], "cases.and") for own in solution.when]
            remarks.append(strung(clauses, "find.or"))
        if free := self._free_letters(solution):
            remarks.append(say("find.free", letters=free))
        return remarks

    def _free_letters(self, solution: Solution) -> list[Sym]:
        bound = {*self.sizes, *names_in(*terms_in((self.sizes, solution.when)))}
        return [name for name in names_in(*solution.values) if name not in bound]

    def keys(self, answer: Findings) -> Keys:
        solutions = [
            {"values": list(map(self._value, self.sought, own.values)), "when": When(own.when)}
            for own in answer.solutions
        ]
        if not self.is_decided(answer):
            return {"status": "undecided", "solutions": []}
        return {"status": answer.status, "solutions": solutions}

    def _value(self, goal: Sought, value: Term) -> Term | Vector | MatrixFormula:
        has_entries = any(isinstance(part, Matrix) for part in walk(value)) and self.sizes.keys().isdisjoint(
            names_in(value)
        )
        if goal.aspect == "value" and goal.shape and not has_entries:
            return MatrixFormula(value, goal.shape, self.sizes)
        return Vector(value) if goal.aspect != "value" or goal.shape and goal.shape[1] == b.ONE else value


def _listed(goal: Sought, values: Sequence[Term], pen: Pen) -> Iterator[System]:
    """λ₁ = 0, λ₂ = λ₃ = 1; or p = 2, q = 0."""
    if goal.aspect == "inertia":
        names = [pen.fresh("p", "u", "m"), pen.fresh("q", "v", "l")]
        yield from (System((relation(name, "=", value),)) for name, value in zip(names, values, strict=True))
        return
    letter, count = pen.fresh("λ", "μ", "ν").name, 0
    for value, times in Counter(values).items():
        yield System((chain(*(b.sym(letter, count + k + 1) for k in range(times)), value),))
        count += times
