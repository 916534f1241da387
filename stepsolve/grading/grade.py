"""``--answer``: mark the user's own answer to a problem."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from stepsolve.exact.generators import Symbol
from stepsolve.exact.numbers import symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.grading import optima, patterns, projections, regression, spaces, spectral  # noqa: F401 (importing them fills JUDGES)
from stepsolve.grading.cases import Case, are_exhaustive, cases_in, formula_of, meetings, specialised
from stepsolve.grading.formulas import agree_where_defined
from stepsolve.grading.marking import JUDGES, Paper, Wrong, as_near, need
from stepsolve.grading.names import named_values, under_keys
from stepsolve.grading.near import Entry, Near
from stepsolve.grading.rounding import are_contradictory
from stepsolve.grading.written import Reader
from stepsolve.kernel.core.verify import verify
from stepsolve.messages import words
from stepsolve.messages.errors import InputError, NoAnswer
from stepsolve.model.results import Checked, Condition, Result
from stepsolve.model.steps import Formula, Message, say
from stepsolve.model.theorems.likelihood import Trend
from stepsolve.problems.commands import find_problem
from stepsolve.problems.declaration import guarded
from stepsolve.questions.goal import Input
from stepsolve.questions.likelihood import Estimate
from stepsolve.questions.patterns import PatternDeterminant
from stepsolve.syntax.latex import latex

Test = Callable[[Paper], None]
Verdict = tuple[tuple[str, ...], Message | None]  # names, and why they are not right

_TRUTH = dict.fromkeys(("true", "yes", "是"), True) | dict.fromkeys(("false", "no", "否"), False)
_WORDS = (
    {"unique": "唯一解", "infinite": "无穷多解|无穷解", "none": "无解"},
    {
        "positive": "正定|positive definite",
        "negative": "负定|negative definite",
        "positive-semi": "半正定|positive semidefinite",
        "negative-semi": "半负定|negative semidefinite",
        "indefinite": "不定",
        "zero": "零",
    },
    {"affine": "仿射", "convex": "凸", "concave": "凹", "neither": "非凸非凹", "nonconvex": "非凸"},
    {"optimal": "最优", "unbounded": "无界", "infeasible": "不可行"},
)
_ALSO_TRUE = {"affine": ("convex", "concave"), "concave": ("nonconvex",), "neither": ("nonconvex",)}
_NOTHING = ("none", "null", "无", "不存在", "[]")


@dataclass(frozen=True, slots=True)
class Mark:
    """The verdict on one name, or on several that are judged together."""

    names: tuple[str, ...]
    right: bool
    message: str


@dataclass(frozen=True, slots=True)
class Grade:
    marks: tuple[Mark, ...]

    @property
    def ok(self) -> bool:
        return all(each.right for each in self.marks)


def grade(problem: str, *inputs: Any, answer: Mapping[str, Any] | Iterable[str], **options: Any) -> Grade:
    """Judge ``answer``, a dict of names to values or a list of texts such as "NAME=VALUE", to the named problem."""
    with guarded(options) as common:
        if problem == "find" and answer:
            from stepsolve.grading.facts import objection_to

            names, why = objection_to(answer, inputs, options | common)
            return Grade((Mark(names, why is None, words(why or say("grade.right"), common["lang"])),))
        posed = find_problem(problem).work(*inputs, **options | common)
        checked = verify(problem, posed)
        if not checked.decided:
            raise NoAnswer("grade.undecided")
        paper = Paper(posed.goal, posed.answer, checked.answer, {}, Reader(posed.goal))
        if isinstance(answer, Mapping):
            found = _marks(paper, checked, list(answer.items()))
        elif cases := cases_in(texts := [answer] if isinstance(answer, str) else list(answer), paper.reader.letters):
            found = _marks_by_cases(paper, checked, cases)
        else:
            found = _marks(paper, checked, named_values(texts, problem))
    return Grade(
        tuple(Mark(names, why is None, words(why or say("grade.right"), common["lang"])) for names, why in found)
    )


def _marks(paper: Paper, checked: Checked, pairs: list[tuple[str, Any]]) -> list[Verdict]:
    """Under the names that the user wrote."""
    if "cases" in paper.ours:
        raise InputError("grade.cases")
    judged = (name for judge in JUDGES.get(checked.problem, ()) for name in judge.names_on(paper))
    matrix = getattr(paper.goal, "matrix", None)
    letter = matrix.name.key if isinstance(matrix, Input) else "A"
    keys = {key: key for key in (*paper.ours, *_plain(paper.ours), *judged)}
    keys |= {other.key: name.key for other, name in paper.reader.aliases.items()}
    answers = under_keys(pairs, checked, keys, letter)
    paper = replace(paper, theirs=answers.values, numbered=answers.numbered)
    return [
        (tuple(name for key in keys for name in answers.typed[key]), _objection(paper, judge))
        for keys, judge in _plan(checked.problem, paper)
    ]


def _marks_by_cases(paper: Paper, checked: Checked, cases: list[Case]) -> list[Verdict]:
    listed = paper.ours.get("cases") or [{"when": Condition(((),)), "answer": paper.ours}]
    shared = {key: own for key, own in paper.ours.items() if key != "cases"}
    ours = [(formula_of(own["when"]), {**shared, **own["answer"]}) for own in listed]
    found: list[Verdict] = []
    for case in cases:
        pairs, objections = named_values(case.answers, checked.problem), []
        for holds, answer in ours:
            for pins, conditions in meetings(case.holds, holds):
                goal, reader = specialised(paper.goal, pins), Reader(paper.goal, pins)
                there = Paper(goal, paper.found, specialised(answer, pins), {}, reader, assumed=tuple(conditions))
                place = [f"{latex(name)}={latex(value)}" for name, value in pins.items()]
                whys = filter(None, (why for _, why in _marks(there, checked, list(pairs))))
                objections += [say("grade.where", place=place, why=why) if place else why for why in whys]
        found.append(((case.when,), next(iter(objections), None)))
    if not are_exhaustive(cases, [holds for holds, _ in ours]):
        found.append((("cases",), say("grade.cases-left")))
    return found


def _plan(problem: str, paper: Paper) -> list[tuple[tuple[str, ...], Test]]:
    """Each name that was given, in the group that is judged together. With no judge, it is compared with ours."""
    plain, special = _plain(paper.ours), list[str]()
    words_only = (
        name for name in paper.theirs if name in {**plain, **paper.ours} and not isinstance(plain.get(name), str)
    )
    denied = [name for name in words_only if str(paper.theirs[name]).strip().lower() in _NOTHING]
    plan: list[tuple[tuple[str, ...], Test]] = []
    for judge in JUDGES.get(problem, ()):
        special += (names := judge.names_on(paper))
        if given := tuple(each for each in names if each in paper.theirs and each not in denied):
            plan.append((given, judge.test))
    plan += [((name,), partial(_need_absent, name=name)) for name in denied]
    for name in (each for each in paper.theirs if each not in (*special, *denied)):
        if name not in plain and isinstance(paper.ours.get(name), Formula):
            raise InputError("grade.formula")
        if name not in plain:
            raise InputError("grade.unknown", name=name, problem=problem, names=list(dict.fromkeys([*plain, *special])))
        plan.append(((name,), partial(_compare, name=name, ours=plain[name])))
    return plan


def _plain(answer: Mapping[str, Any]) -> dict[str, Any]:
    """The values that can be compared directly. Those in a dict, such as estimates, go by their own names."""
    inner = (each for name, each in answer.items() if isinstance(each, Mapping) and name != "intervals")
    flat = {**answer, **{key: x for each in inner for key, x in each.items()}}
    return {key: each for key, each in flat.items() if each is None or isinstance(each, Result | bool | int | str)}


def _objection(paper: Paper, judge: Test) -> Message | None:
    """None if some reading is right: first the exact one, then the one that takes decimals as rounded."""
    objections = {}
    for rounding, in_columns in itertools.product((False, True), repeat=2):
        reading = replace(paper, rounding=rounding, in_columns=in_columns, conditions=[])
        try:
            judge(reading)
            need(not are_contradictory(reading.conditions), "grade.no-rounding")
        except Wrong as wrong:
            objections[rounding, in_columns] = wrong.message
        else:
            return None
    return objections[True, False]


def _need_absent(paper: Paper, name: str) -> None:
    need({**_plain(paper.ours), **paper.ours}[name] in (None, [], [None]), "grade.exists", name=name)


def _compare(paper: Paper, name: str, ours: Any) -> None:
    text = str(paper.theirs[name]).strip().lower()
    if ours is None:
        raise Wrong("grade.does-not-exist", name=name)
    if isinstance(ours, bool):
        if text not in _TRUTH:
            raise InputError("grade.truth", name=name)
        need(_TRUTH[text] == ours, "grade.not-so", name=name, value=text)
    elif isinstance(ours, str):
        known = next((each for each in _WORDS if ours in each), {ours: ""})
        meant = [word for word, others in known.items() if text in (word, *others.split("|"))]
        if not meant:
            raise InputError("option.choice", option=name, value=text, choices=list(known))
        need(meant[0] in (ours, *_ALSO_TRUE.get(ours, ())), "grade.not-so", name=name, value=text)
    elif isinstance(ours, int):
        need(list(paper.scalar(name).value) == [Fraction(ours)], "grade.not-so", name=name, value=text)
    elif isinstance(paper.goal, PatternDeterminant):
        patterns.need_formula(paper, name)
    elif paper.ours.get("status") == "infinite":
        spaces.need_same_family(paper.their(name, as_near(ours).shape), as_near(ours))
    elif isinstance(paper.found, Estimate) and isinstance(trend := paper.found.reason, Trend) and trend.last:
        (theirs,) = paper.scalar(name)  # the likelihood is flat from our estimate to the last
        paper.need_not_positive(Entry(ours.rows[0][0]) - theirs, "grade.wrong", first=name, place="")
        paper.need_not_positive(theirs - Entry(scalar_of(trend.last)), "grade.wrong", first=name, place="")
    elif ties := paper.ours.get("intervals", {}).get(name):  # every median is an estimate
        (theirs,), (low, high) = paper.scalar(name), (Entry(end.rows[0][0]) for end in ties)
        paper.need_not_positive(low - theirs, "grade.wrong", first=name, place="")
        paper.need_not_positive(theirs - high, "grade.wrong", first=name, place="")
    else:
        _need_value(paper, name, as_near(ours))


def _need_value(paper: Paper, name: str, truth: Near) -> None:
    is_single = truth.shape == (1, 1) and isinstance(paper.theirs[name], str)
    theirs = paper.scalar(name) if is_single and paper.theirs[name][0] != "[" else paper.their(name, truth.shape)
    letters = {
        letter.name.key for letter in symbols(*theirs.value) - symbols(*truth.value) if isinstance(letter, Symbol)
    }
    if strangers := sorted(letters - paper.reader.letters):
        raise InputError("grade.other-letter", name=name, letters=strangers)
    if theirs.matches(truth) or not agree_where_defined(theirs.value, truth.value, paper.goal):
        if not theirs.matches(truth) and min(truth.shape) > 1:
            need(not theirs.T.matches(truth), "grade.transposed", name=name)
        need(theirs.matches(truth) or not theirs.matches(-truth), "grade.negated", name=name)
        paper.need_equal(theirs, truth, name)
