"""Check a method's work on a goal: the Problem, every step, and the answer, which is then put into print."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.kernel.core.backing import among_words, require_backing
from stepsolve.kernel.core.citing import Place, Refuted, cite, judge
from stepsolve.kernel.core.claims import decide, is_defined, relations
from stepsolve.kernel.core.outcomes import judge_outcomes, outcome_steps
from stepsolve.kernel.core.results import ScopePen, exported
from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.messages import is_aside
from stepsolve.messages.errors import NoAnswer
from stepsolve.model.claims import Assume, Claim, Define, Implication, Link, System, Theorem
from stepsolve.model.records import parts_of, terms_in
from stepsolve.model.results import Checked
from stepsolve.model.steps import Answered, ByCases, Lang, Message, Step, say
from stepsolve.model.terms import Sym, names_in
from stepsolve.model.verdicts import SOUND, Verdict, weakest
from stepsolve.questions.goal import Goal, Posed


class FailedCheck(NoAnswer):
    """A step of our own was not accepted. That is a fault in a method."""

    def __init__(self, where: str, reason: Message | None) -> None:
        super().__init__("kernel.failed-check", where=where, reason=reason or say("kernel.sign"))


@dataclass(frozen=True)
class Progress:
    """``supposed`` is what the method has assumed on its own; ``cases`` are those that it has finished."""

    scope: Scope
    supposed: tuple[Relation, ...] = ()
    cases: tuple[tuple[System, Scope], ...] = ()
    answers: tuple[tuple[Any, Scope], ...] = ()


def verify(problem: str, posed: Posed, lang: Lang = "en", digits: int = 4) -> Checked:
    checker, goal, work = Checker(posed.goal, lang, digits), posed.goal, posed.work
    statement, progress = checker.problem()
    steps, progress = checker.steps(work.steps, progress)
    if len(progress.answers) != 1:
        raise FailedCheck("answer", say("kernel.one-answer"))
    ((answer, scope),) = progress.answers
    spellings = {name.key: name.spelling for name in checker.letters if name.bare}
    is_decided = isinstance(answer, ByCases) or goal.is_decided(answer)
    keys = exported(goal, answer, scope)
    asides = tuple(step.words for step in statement if step.words and is_aside(step.words.key))
    printed = (*(step for step in statement if step.words not in asides), *steps)
    return Checked(problem, work.method, work.title, printed, keys, work.figures, is_decided, spellings, asides)


class Checker:
    def __init__(self, goal: Goal[Any], lang: Lang, digits: int) -> None:
        self.goal, self.lang, self.digits = goal, lang, digits
        self.letters: frozenset[Sym] = frozenset(names_in(*terms_in(goal)))

    def problem(self) -> tuple[list[Step], Progress]:
        scope = Scope(linear=frozenset(name.key for name in self.goal.linear_unknowns()), entrywise=self.goal.entrywise)
        scope = scope.plus(assumptions=relations(System(tuple(self.goal.domain()))))
        steps, progress = self._printed(
            (replace(step, role="problem") for step in self.goal.statement()), Progress(scope)
        )
        return steps, Progress(progress.scope)

    def steps(self, steps: Iterable[Step], progress: Progress) -> tuple[list[Step], Progress]:
        checked: list[Step] = []
        for step in steps:
            own, progress = (
                self._answer(step, progress) if isinstance(step.text, Answered) else self._step(step, progress)
            )
            checked += own
        return checked, progress

    def _step(self, step: Step, before: Progress) -> tuple[list[Step], Progress]:
        try:
            require_backing(step, self.goal, self.letters)
        except Refuted as error:
            raise FailedCheck(_title(step), say("kernel.unbacked", what=str(error))) from None
        if step.role == "answer":
            raise FailedCheck(_title(step), say("kernel.one-answer"))
        own, progress = self._claims(step, before)
        heading = next((part.system for part in among_words(step.text) if isinstance(part, Assume)), None)
        if step.role == "case" and heading:  # its answer is stated under its heading
            progress = replace(
                progress, supposed=tuple(own for own in progress.supposed if own not in relations(heading))
            )
        inner, progress = self.steps(step.steps, progress)
        if step.role == "case":  # what it defines and assumes ends with it
            ending = replace(progress.scope, cases=progress.cases[len(before.cases) :])
            worked = [(heading, ending)] if heading and not progress.supposed else []
            progress = replace(before, cases=(*before.cases, *worked))
        return [replace(own, steps=tuple(inner))], progress

    def _claims(self, step: Step, progress: Progress) -> tuple[Step, Progress]:
        """The step's claims, then the theorems that it cites, and then any claims in the words of those."""
        said = [*among_words(step.text), *step.claims]
        theorems = [part for part in said if isinstance(part, Theorem)]
        shown = tuple(part for part in said if isinstance(part, Claim) and not isinstance(part, Theorem))
        verdicts, progress = self._decided(shown, step, progress)
        for theorem in theorems:
            verdict, scope = cite(theorem, Place(self.goal, progress.scope, shown))
            verdicts.append(_accepted(verdict, step))
            progress = replace(progress, scope=scope)
        speaking = [part.words() for part in among_words(step.text) if isinstance(part, Theorem)]
        spoken, progress = self._decided(
            [part for part in among_words(speaking) if isinstance(part, Claim)], step, progress
        )
        status, text = weakest([*verdicts, *spoken]).status if verdicts else None, _spoken(step.text)
        if status == "tested":
            text = say("kernel.only-tested", words=text or "")
        displayed = tuple(claim for claim in step.claims if not isinstance(claim, Theorem))
        return replace(step, text=text, claims=displayed, verdict=status), progress

    def _decided(self, claims: Iterable[Claim], step: Step, progress: Progress) -> tuple[list[Verdict], Progress]:
        verdicts, scope, supposed = list[Verdict](), progress.scope, progress.supposed
        for claim in claims:
            if isinstance(claim, Define) and is_defined(claim.name, scope):
                claim = claim.chain  # a name keeps its meaning
            own, scope = decide(claim, scope)
            verdicts.append(_accepted(weakest(own), step))
            if any(verdict.status == "tested" for verdict in own) and not _has_only_equations(claim):
                raise FailedCheck(_title(step), say("kernel.sampled"))
            supposed += _supposed_by(claim)
        return verdicts, replace(progress, scope=scope, supposed=supposed)

    def _answer(self, step: Step, progress: Progress) -> tuple[list[Step], Progress]:
        """The answer's own lines come first, since they may name its parts; then it is judged."""
        assert isinstance(step.text, Answered)
        answer, goal, pen = step.text.value, self.goal, ScopePen(progress.scope, self.letters, self.lang, self.digits)
        by_cases = isinstance(answer, ByCases)
        if not set(progress.supposed) <= set(relations(System(() if by_cases else tuple(goal.provisos(answer))))):
            raise FailedCheck("answer", say("kernel.supposed"))
        lines = outcome_steps(goal, answer, pen) if by_cases else goal.answer_steps(answer, pen)
        steps, after = self._printed((replace(line, role=step.role) for line in lines), progress)
        scope = after.scope
        verdict = (
            judge_outcomes(answer, progress.cases, Place(goal, scope))
            if by_cases
            else judge(answer, Place(goal, replace(scope, cases=progress.cases)))
        )
        if verdict.status == "unchecked" and not by_cases and (weaker := goal.weakened(answer)):
            return self._answer(replace(step, text=Answered(weaker)), progress)
        status = _accepted(verdict, step).status
        if status == "tested" and all(line.verdict != "tested" for line in steps):
            steps.append(Step(say("kernel.only-tested", words=""), role=step.role))
        steps = [replace(line, verdict=weakest([Verdict(line.verdict or status), verdict]).status) for line in steps]
        return steps, replace(progress, scope=scope, answers=(*progress.answers, (answer, scope)))

    def _printed(self, steps: Iterable[Step], progress: Progress) -> tuple[list[Step], Progress]:
        """Steps that the goal wrote. Their words need no backing, but their claims are decided like any others."""
        checked = []
        for step in steps:
            own, progress = self._claims(step, progress)
            inner, progress = self._printed(step.steps, progress)
            checked.append(replace(own, steps=tuple(inner)))
        return checked, progress


def _accepted(verdict: Verdict, step: Step) -> Verdict:
    if verdict.status not in SOUND:
        raise FailedCheck(_title(step), verdict.reason)
    return verdict


def _title(step: Step) -> str:
    return step.text.key if isinstance(step.text, Message) else type(step.text).__name__ if step.text else step.role


def _supposed_by(claim: Claim) -> tuple[Relation, ...]:
    if isinstance(claim, Implication) and claim.binds:
        return tuple(relations(claim.systems[-1]))
    return tuple(relations(claim.system)) if isinstance(claim, Assume) else ()


def _has_only_equations(claim: Claim) -> bool:
    """A false equation fails at nearly every point, but a false inequality can hold at all that were tried."""
    return all(part.sign == "=" for part in parts_of(claim) if isinstance(part, Link))


def _spoken(words: Any) -> Any:
    """The words, with each theorem's sentence in its place."""
    if isinstance(words, Theorem):
        return words.words()
    if isinstance(words, Message):
        return Message(words.key, {name: _spoken(part) for name, part in words.args.items()})
    return [_spoken(part) for part in words] if isinstance(words, list | tuple) else words
