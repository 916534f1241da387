"""Decide a relation under its readings. It is sound if it holds in any one of them.

Samples in floating point come first, since most relations in notes are no identities. What passes them goes to the
kernel for a proof. Values with no unknowns are always compared exactly.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TypeVar

from stepsolve.kernel.core.implications import implies, where_defined
from stepsolve.kernel.core.links import decide_link
from stepsolve.kernel.decide.equations import is_contradictory, proof_of
from stepsolve.kernel.evaluation.scope import Relation, sides
from stepsolve.limits import work_budget
from stepsolve.messages.errors import LimitError, Undecided, Undefined
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.claims import Link
from stepsolve.model.operators import operator_of
from stepsolve.model.steps import say
from stepsolve.model.terms import walk
from stepsolve.model.verdicts import HOLDS, TESTED, Verdict, weakest
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.readings import NO_SHAPES, Reading, plain_reading, readings
from stepsolve.notes.interpret.unknowns import is_moment, random_families
from stepsolve.notes.sampling.entrywise import EntrywiseSampler
from stepsolve.notes.sampling.opaque import Sampler
from stepsolve.notes.sampling.trials import ENOUGH, ENOUGH_WITH_KINKS, NO_TRIALS, Trials

Found = TypeVar("Found")

ALL = 12  # readings of one relation
_SAMPLING, _SCREENING, _GUESS, _PROOF = 40_000, 8_000, 12_000, 1_500  # units of work
_FOLDING = ("norm", "arcsin", "arccos", "arctan")
_OUT_OF_WORK = say("limit.work")
_KERNEL = 100_000
_TWO = build.term(2)
_FLOAT_DIGITS = 10**6


@dataclass(frozen=True)
class Outcome:
    """The sound reading, or the plainest. ``failures`` are the readings that make it false in different ways."""

    verdict: Verdict
    reading: Reading
    failures: tuple[Reading, ...] = ()

    @property
    def is_sound(self) -> bool:
        return self.verdict.status in ("holds", "tested")

    @property
    def is_refuted(self) -> bool:
        """False for values that its letters can have, with nothing unknown in it."""
        return self.verdict.status == "wrong" and not self.reading.unknown

    @property
    def is_closed(self) -> bool:
        """Whether every name has a value."""
        scope = self.reading.scope
        return not self.reading.unknown and all(
            name.sub and name.stem in scope.entries and scope.entries[name.stem].key in scope.names
            for name in self.reading.names.free
        )


def attempt(
    claims: Sequence[Relation],
    context: Context,
    premises: Sequence[Relation] = (),
    link: Link | None = None,
    most: int = ALL,
) -> Outcome:
    """With fewer than all readings, the relation is only a guess of ours, and is given little work."""
    tried: list[Outcome] = []
    for reading in islice(readings(claims, context, premises), most):
        outcome = Outcome(decide(reading, link, in_earnest=most == ALL and len(tried) <= bool(premises)), reading)
        if outcome.is_sound:
            return outcome
        tried.append(outcome)
    failures: dict[object, Reading] = {}
    for failed in (failed for failed in tried if failed.verdict.status == "wrong"):
        values = failed.verdict.left, failed.verdict.right, failed.reading.names.used
        failures.setdefault(values, failed.reading)
    return replace(tried[0], failures=tuple(failures.values()))


def decide(reading: Reading, link: Link | None = None, in_earnest: bool = False) -> Verdict:
    if not reading.has_shapes:
        return Verdict("unchecked", NO_SHAPES)
    is_closed = not (reading.names.free or reading.unknown or reading.premises or reading.larger)
    if is_closed or link and (link.operations or link.sign == "to"):
        exact = exactly(reading, link) if in_earnest else briefly(partial(exactly, reading, link), _KERNEL)
        is_open = exact.status == "unchecked" and is_closed and (not link or link.sign == "=")
        return TESTED if is_open and sampled(reading).status == "tested" else exact
    verdict = sampled(reading, _SAMPLING if in_earnest else _SCREENING)
    if verdict == NO_TRIALS and reading.scope.assumptions:  # old assumptions may leave no room, and not be needed
        unassuming = sampled(replace(reading, scope=replace(reading.scope, assumptions=())), _SCREENING)
        verdict = unassuming if unassuming.status == "tested" else verdict
    is_equation = all(sign == "=" for _, sign, _ in reading.claims)
    if verdict.status == "wrong":  # a point may meet its premises too loosely, so a proof overrules it
        is_doubtful = reading.premises and in_earnest and not reading.unknown and not reading.larger
        return HOLDS if is_doubtful and briefly(partial(exactly, reading, link), _SAMPLING) == HOLDS else verdict
    if reading.unknown or reading.larger:
        return verdict if is_equation else Verdict("unchecked", reading.unknown)
    if verdict.status == "unchecked":
        is_kernels = verdict != NO_TRIALS and verdict.reason != _OUT_OF_WORK or reading.premises and in_earnest
        return (
            briefly(partial(exactly, reading, link), _KERNEL if in_earnest else _GUESS // 4) if is_kernels else verdict
        )
    if not is_equation or reading.premises and in_earnest or _has_long_numbers(reading):
        # The kernel also tries zeros, singular matrices and distant values.
        exact = briefly(partial(exactly, reading, link), _SAMPLING if in_earnest else _GUESS)
        is_unrefuted = is_equation and not exact.provisos or in_earnest and exact.reason == _OUT_OF_WORK
        return verdict if exact.status == "unchecked" and is_unrefuted else exact
    return HOLDS if _is_soon_proved(reading) else verdict


def briefly(work: Callable[[], Verdict], units: int = _GUESS) -> Verdict:
    """With a small budget of its own, so that trying a guess never costs the verdict."""
    try:
        with work_budget(units):
            return work()
    except (Undecided, Undefined, LimitError) as error:
        return Verdict("unchecked", error.message)


def searching(search: Callable[[], Found | None], units: int) -> Found | None:
    """Most searches find nothing, so each has one budget for all that it tries."""
    with suppress(LimitError), work_budget(units):
        return search()
    return None


def trials_of(reading: Reading) -> Trials:
    scope, premises = reading.scope, (*reading.premises, *reading.scope.assumptions)
    has_moments = any(map(is_moment, (*reading.parts, *(part for side in sides(premises) for part in walk(side)))))
    random = random_families(sides(reading.claims), scope) if has_moments else ()
    differentials = [part.args[0] for part in reading.parts if isinstance(part, t.Call) and part.name == "differential"]
    varied = [name for name in dict.fromkeys(differentials) if isinstance(name, t.Sym) and name in reading.names.free]
    sampler = EntrywiseSampler if scope.entrywise else Sampler
    return Trials(sampler(scope, reading.formal, random, reading.independent, varied), premises)


def sampled(reading: Reading, units: int = _SAMPLING) -> Verdict:
    """A relation that passes its first trial within the ``units`` of work is worth the rest."""

    def work() -> Verdict:
        with work_budget(units):
            trials, verdicts = trials_of(reading), []
            if not reading.claims or not trials.has_a_sample(reading.claims[0]):
                return NO_TRIALS
        for claim in reading.claims:
            verdicts.append(trials.verdict(claim, ENOUGH_WITH_KINKS if has_kinks(reading) else ENOUGH))
            if verdicts[-1].status != "tested":
                break
        return weakest(verdicts)

    verdict = briefly(work, 2 * _SAMPLING)
    return sampled(reading.larger) if reading.larger and verdict.status == "tested" else verdict


def has_kinks(reading: Reading) -> bool:
    """Whether a side may be one formula for some signs of its letters, and another for others."""
    powers = [part for part in reading.parts if isinstance(part, t.Pow)]
    squared = [power.base for power in powers if power.exponent == _TWO]
    return any(_has_kink(part, squared) for part in reading.parts if isinstance(part, t.Pow | t.Call))


def _has_kink(term: t.Term, squared: list[t.Term]) -> bool:
    match term:
        case t.Pow(base, exponent):
            is_whole = isinstance(exponent, t.Num) and exponent.value.denominator == 1
            return not is_whole and isinstance(base, t.Pow)
        case t.Call("sqrt" | "root", (base, *_)):
            return any(isinstance(part, t.Pow) for part in walk(base))
        case t.Call(name):
            return (operator_of(term).kink or name in _FOLDING) and not any(term is base for base in squared)
    return False


def exactly(reading: Reading, link: Link | None = None) -> Verdict:
    """A writer who divides by a coefficient means that it is not zero. Dividing by the one unknown is never free."""
    premises, claims, scope = list(reading.premises), list(reading.claims), reading.scope
    if scope.entrywise:  # the kernel's typical entry knows only what a method writes
        return Verdict("unchecked", say("kernel.needs-trials"))
    try:
        if premises or len(claims) > 1:
            has_one_unknown = len(reading.letters(*sides(premises))) == 1 and not scope.shapes
            return (implies if has_one_unknown else where_defined)(premises, claims, scope)
        ((left, sign, right),) = claims
        return decide_link(left, link or Link(sign), right, scope)[0]
    except (Undecided, Undefined) as error:
        return Verdict("unchecked", error.message)


def _has_long_numbers(reading: Reading) -> bool:
    numbers = (part.value for part in reading.parts if isinstance(part, t.Num))
    return any(max(abs(number.numerator), number.denominator) > _FLOAT_DIGITS for number in numbers)


def _is_soon_proved(reading: Reading) -> bool:
    if reading.scope.entrywise or any(isinstance(part, t.Integral | t.Limit) for part in reading.parts):
        return False
    scope = reading.scope.counting(*sides((*reading.premises, *reading.claims)))
    with suppress(LimitError), work_budget(_PROOF):
        if proof_of(list(reading.premises), list(reading.claims), scope):
            return True
    are_matrices_assumed = bool(scope.assumptions and scope.shapes)  # the kernel first puts in what is said of them
    return are_matrices_assumed and briefly(partial(exactly, reading), _PROOF).status == "holds"


def are_contradictory(relations: Sequence[Relation], context: Context) -> bool:
    """Whether it is shown that nothing satisfies the relations."""
    reading = plain_reading((), context, relations)
    with suppress(Undecided, Undefined, LimitError), work_budget(_GUESS):
        return not reading.unknown and is_contradictory(list(reading.premises), reading.scope)
    return False
