"""``find --answer``: one solution or several, a general one with its constants, a range, a formula, or none."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.grading.spaces import is_same_family
from stepsolve.inputs.facts import read_facts
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple, as_matrix
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.core.verify import verify
from stepsolve.kernel.decide.compare import is_rounding, places_of
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.grounds import Grounds
from stepsolve.kernel.facts.reals import implies
from stepsolve.limits import within
from stepsolve.meaning.letters import with_identity
from stepsolve.meaning.setting import inverted
from stepsolve.messages.errors import InputError, NoAnswer, Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, System, relation
from stepsolve.model.records import terms_in
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Call, Matrix, Sym, Term, children, names_in, rebuild
from stepsolve.problems.commands import find_problem
from stepsolve.questions.facts import Findings, Search, Solution, Sought
from stepsolve.syntax.tokens import narrow

_OR = re.compile(r"\s+or\s+|或者?")
_SIGN = re.compile(r"[=<>≠≤≥]|\\[lgn][et]|特征值")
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
    posed = find_problem("find").work(*goals, **options)
    if not verify("find", posed).decided:
        raise NoAnswer("grade.undecided")
    goal, findings, texts = posed.goal, posed.answer, _texts(answer)
    assert isinstance(goal, Search) and isinstance(findings, Findings)
    names = tuple(map(_name, texts))
    if any(isinstance(text, str) and _NONE.fullmatch(text) for text in texts):
        return names, say("grade.find-exists") if findings.solutions else None
    if len(goals) == len(texts) == 1 and isinstance(texts[0], str) and not _SIGN.search(texts[0]):
        texts = [f"{goals[0]}={texts[0]}"]
    choices = [_choices(text, goal) for text in texts]
    readings = [[_attempt(own, goal) for own in reading] for reading in _readings(choices)]
    if not findings.solutions:
        return names, say("grade.find-none")
    if goal.any_one:
        all_fit = all(_fits(own, goals, options) for own in _readings(choices)[0])
        return names, None if all_fit else say("grade.find-unfit")
    objections = [_Comparison(goal).objection(attempts, findings.solutions) for attempts in readings]
    return names, objections[0] if all(objections) else None


def _texts(answer: Mapping[str, Any] | Iterable[str]) -> list[Any]:
    if isinstance(answer, Mapping):
        return [f"{name}={value}" if isinstance(value, str) else (name, value) for name, value in answer.items()]
    return [narrow(text).strip() for text in ([answer] if isinstance(answer, str) else answer)]


def _name(text: Any) -> str:
    return str(text[0]) if isinstance(text, tuple) else re.split(r"(?<![<>!])=", text)[0].strip()


def _choices(text: Any, goal: Search) -> list[Any]:
    """There are two in "a=1 or -1" and in "a=±1", and in "a=1,-1" if a is a number."""
    if not isinstance(text, str):
        return [text]
    parts = _OR.split(text)
    if not parts[1:] and text.count("±") == 1:
        return [text.replace("±", side) for side in "+-"]
    if not parts[1:] and _is_list_of_numbers(text, goal):
        parts = text.split(",")
    return [own if k == 0 or _SIGN.search(own) else f"{_name(text)}={own}" for k, own in enumerate(parts)]


def _is_list_of_numbers(text: str, goal: Search) -> bool:
    if text.count("=") != 1 or "," not in text.partition("=")[2]:
        return False
    answered = _attempt([text], goal).values
    return any(own.aspect == "value" and not own.shape and isinstance(answered[own], Matrix) for own in answered)


def _readings(choices: Sequence[list[Any]]) -> list[list[Sequence[Any]]]:
    """The solutions that are meant: the first choices together, the second together; or else every combination."""
    count = max(map(len, choices))
    within("sum-terms", prod(map(len, choices)))
    combinations: list[Sequence[Any]] = list(product(*choices))
    if any(1 < len(own) < count for own in choices):
        return [combinations]
    return [[[own[k] if own[1:] else own[0] for own in choices] for k in range(count)], combinations]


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
        if is_range:
            raise InputError("grade.cases")
        matches = [[self._is_same(attempt, solution) for solution in solutions] for attempt in attempts]
        if not all(map(any, matches)):
            return say("grade.find-general" if any(map(self._is_general, solutions)) else "grade.find-unfit")
        return None if all(map(any, zip(*matches, strict=True))) else say("grade.find-more")

    def _is_general(self, solution: Solution) -> bool:
        return not self.letters.issuperset(map(symbol, names_in(*solution.values)))

    def _of_ranges(
        self, attempts: Sequence[Attempt], solutions: Sequence[Solution], letters: Sequence[Sought]
    ) -> Message | None:
        def condition(chains: Iterable[Chain]) -> c.Formula:
            return c.all_of(self.grounds.of_atoms(relation(*own)) for own in relations(System(tuple(chains))))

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
            return self._are_listed(list(truth), children(theirs))
        if symbols(*truth) - self.letters:
            return is_same_family(own, truth, self.letters)
        return own.equals(truth) or self._is_near(truth, theirs)

    def _are_listed(self, values: list[Scalar], listed: Sequence[Term]) -> bool:
        """In any order."""
        for term in listed:
            if not (near := [value for value in values if self._is_near(Mat.of([[value]]), b.column([term]))]):
                return False
            values.remove(near[0])
        return True

    def _is_near(self, truth: Mat, theirs: Term) -> bool:
        if truth.equals(as_matrix(self.grounds.value(theirs))):
            return True
        return places_of(theirs) is not None and not symbols(*truth) and is_rounding(truth, theirs, self.grounds.value)
