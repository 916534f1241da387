"""``find --answer``: one solution or several, a general one with its constants, a range, a formula, or none."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import symbols
from stepsolve.grading.spaces import is_same_family
from stepsolve.inputs.facts import read_facts
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple, as_matrix
from stepsolve.kernel.core.verify import verify
from stepsolve.kernel.decide.compare import is_rounding, places_of
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.grounds import Grounds
from stepsolve.kernel.facts.reals import implies
from stepsolve.meaning.letters import with_identity
from stepsolve.meaning.setting import inverted
from stepsolve.messages.errors import InputError, NoAnswer, Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, relation
from stepsolve.model.records import terms_in
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Call, Matrix, Sym, Term, children, names_in, rebuild
from stepsolve.problems.commands import find_problem
from stepsolve.questions.facts import Findings, Search, Solution, Sought
from stepsolve.syntax.tokens import narrow

_OR = re.compile(r"\s+or\s+|或者?")
_NONE = re.compile(r"(?:status\s*=\s*)?(?:none|no solution|无解|不存在)")


@dataclass(frozen=True)
class Attempt:
    """Values for some of the goals, and conditions on letters."""

    values: dict[Sought, Term]
    conditions: list[Chain]


def objection_to(
    answer: Mapping[str, Any] | Iterable[str], goals: Sequence[Any], options: dict[str, Any]
) -> tuple[tuple[str, ...], Message | None]:
    """What was answered, and why it is not right."""
    texts = _texts(answer)
    posed = find_problem("find").work(*goals, **options)
    if not verify("find", posed).decided:
        raise NoAnswer("grade.undecided")
    goal, findings, names = posed.goal, posed.answer, tuple(_name(text) for text in texts)
    assert isinstance(goal, Search) and isinstance(findings, Findings)
    if any(isinstance(text, str) and _NONE.fullmatch(text) for text in texts):
        return names, say("grade.find-exists") if findings.solutions else None
    attempts = [_attempt(own, goal) for own in _alternatives(texts)]
    if not findings.solutions:
        return names, say("grade.find-none")
    if goal.any_one:
        all_fit = all(_fits(own, goals, options) for own in _alternatives(texts))
        return names, None if all_fit else say("grade.find-unfit")
    return names, _Comparison(goal).objection(attempts, findings.solutions)


def _texts(answer: Mapping[str, Any] | Iterable[str]) -> list[Any]:
    if isinstance(answer, Mapping):
        return [f"{name}={value}" if isinstance(value, str) else (name, value) for name, value in answer.items()]
    return [narrow(text).strip() for text in ([answer] if isinstance(answer, str) else answer)]


def _name(text: Any) -> str:
    return str(text[0]) if isinstance(text, tuple) else re.split(r"(?<![<>!])=", text)[0].strip()


def _alternatives(texts: Sequence[Any]) -> list[list[Any]]:
    """The first value of each answer is one solution, the second another. "a=±1" and "a=1 or -1" have two."""
    lists = []
    for text in texts:
        parts = _OR.split(text) if isinstance(text, str) else [text]
        if len(parts) == 1 and isinstance(text, str) and text.count("±") == 1:
            parts = [text.replace("±", side) for side in ("+", "-")]
        lists.append(
            [own if k == 0 or re.search("[=<>≠≤≥]", own) else f"{_name(text)}={own}" for k, own in enumerate(parts)]
        )
    count = max(map(len, lists))
    if any(1 < len(own) < count for own in lists):
        raise InputError("grade.find-goal", text=str(texts[0])[:60])
    return [[own[k] if own[1:] else own[0] for own in lists] for k in range(count)]


def _attempt(texts: Sequence[Any], goal: Search) -> Attempt:
    attempt, letters = Attempt({}, []), set(names_in(*terms_in(goal))).difference(goal.sizes)
    for fact in read_facts(texts):
        subject, *values = f.terms_of(fact)
        aspect = (
            "eigenvalues" if isinstance(fact, f.Spectrum) else "inertia" if isinstance(fact, f.Inertia) else "value"
        )
        is_equation = not isinstance(fact, f.Relation) or fact.chain.links[0].sign == "="
        subject = _bars_as_determinants(with_identity([subject])[0][0])
        sought = [own for own in goal.sought if own.aspect == aspect and _bars_as_determinants(own.term) == subject]
        if sought and is_equation:
            attempt.values[sought[0]] = values[0] if aspect == "value" else b.column(values)
        elif isinstance(fact, f.Equation) and letters.issuperset(names_in(subject, *values)):
            attempt.conditions.append(fact.chain)
        else:
            raise InputError("grade.find-goal", text=fact.source)
    return attempt


def _bars_as_determinants(term: Term) -> Term:
    term = rebuild(term, _bars_as_determinants)
    return b.det(term.args[0]) if isinstance(term, Call) and term.name == "abs" else term


def _fits(texts: Sequence[Any], goals: Sequence[Any], options: dict[str, Any]) -> bool:
    """Whether the facts still have a solution, with the answer among them."""
    given = options.get("given") or ()
    given = [given] if isinstance(given, str) else list(given.items() if isinstance(given, Mapping) else given)
    try:
        posed = find_problem("find").work(*goals, **options | {"given": [*texts, *given]})
    except InputError:
        return False
    if not verify("find", posed).decided:
        raise NoAnswer("grade.undecided")
    return bool(posed.answer.solutions)


class _Comparison:
    def __init__(self, goal: Search) -> None:
        self.goal, self.letters = goal, frozenset(map(symbol, names_in(*terms_in(goal))))
        self.grounds = Grounds(goal, Scope(shapes={name.key: shape for name, shape in goal.sizes.items()}), goal.facts)

    def objection(self, attempts: Sequence[Attempt], solutions: Sequence[Solution]) -> Message | None:
        """Each attempt is one of the solutions, as far as the goals that it gives go, and each solution is given."""
        letters = [own for own in self.goal.sought if isinstance(own.subject, Sym) and not own.shape]
        is_range = any(own.conditions for own in attempts) or any(own.when[0].chains for own in solutions)
        if is_range and all(set(own.values) <= set(letters) for own in attempts):
            return self._of_ranges(attempts, solutions, letters)
        matches = [[self._is_same(attempt, solution) for solution in solutions] for attempt in attempts]
        if not all(map(any, matches)):
            return say("grade.find-unfit")
        return None if all(map(any, zip(*matches, strict=True))) else say("grade.find-more")

    def _of_ranges(
        self, attempts: Sequence[Attempt], solutions: Sequence[Solution], letters: Sequence[Sought]
    ) -> Message | None:
        def condition(chains: Iterable[Chain]) -> c.Formula:
            return c.all_of(self.grounds.of_atoms(own) for own in chains)

        def valued(values: Mapping[Sought, Term]) -> list[Chain]:
            return [relation(own.subject, "=", value) for own, value in values.items() if own in letters]

        theirs = c.any_of(condition([*valued(own.values), *own.conditions]) for own in attempts)
        given = [(valued(dict(zip(self.goal.sought, own.values, strict=True))), own.when) for own in solutions]
        ours = c.any_of(condition([*values, *when.chains]) for values, systems in given for when in systems)
        return None if implies(theirs, ours) and implies(ours, theirs) else say("grade.find-range")

    def _is_same(self, attempt: Attempt, solution: Solution) -> bool:
        ours = dict(zip(self.goal.sought, solution.values, strict=True))
        try:
            return all(self._agrees(sought, value, ours[sought]) for sought, value in attempt.values.items())
        except (Undecided, Undefined):
            return False

    def _agrees(self, sought: Sought, theirs: Term, ours: Term) -> bool:
        grounds, theirs = self.grounds, with_identity([theirs])[0][0] if sought.shape else theirs
        if not grounds.is_concrete(theirs, ours) or isinstance(grounds.value(ours), Multiple):
            return (
                bool(inverted([ours]) or not inverted([theirs]))
                and theirs != sought.subject
                and grounds.algebra.are_equal(theirs, ours)
            )
        truth, value = as_matrix(grounds.value(ours)), grounds.value(theirs)
        own = Mat.identity(truth.order, value.factor) if isinstance(value, Multiple) else as_matrix(value)
        if truth.shape[1] == 1 == own.shape[0] and isinstance(theirs, Matrix):
            own, theirs = own.T, b.column(children(theirs))
        if own.shape != truth.shape:
            return False
        if sought.aspect == "eigenvalues":
            return any(self._is_near(Mat.of([entry] for entry in order), theirs) for order in set(permutations(truth)))
        if symbols(*truth) - self.letters:
            return is_same_family(own, truth, self.letters)
        return own.equals(truth) or self._is_near(truth, theirs)

    def _is_near(self, truth: Mat, theirs: Term) -> bool:
        if truth.equals(as_matrix(self.grounds.value(theirs))):
            return True
        return places_of(theirs) is not None and not symbols(*truth) and is_rounding(truth, theirs, self.grounds.value)
