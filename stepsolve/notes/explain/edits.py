"""A near miss: one small edit makes a false relation exactly true, which would otherwise be a great coincidence.

Each number, and a factor before each summand, is a knob. It is turned until the relation holds at one point, and the
relation so edited must then hold at all the others.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.limits import work_budget
from stepsolve.messages.errors import LimitError, Undecided
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, children, names_in, substitute, walk
from stepsolve.notes.attempts import sampled, trials_of
from stepsolve.notes.explain.outlines import leaves, outline
from stepsolve.notes.interpret.context import definition_of, letters, names_of
from stepsolve.notes.interpret.readings import Reading
from stepsolve.notes.interpret.rewriting import rewritten, with_parts
from stepsolve.notes.interpret.unknowns import OPTIMA, family_of, is_defined, is_moment
from stepsolve.notes.judgement import Judgement, judged
from stepsolve.notes.sampling.grids import Value, cells, subtract
from stepsolve.notes.sampling.trials import NO_VALUE, Sample, Trials, holds

_SEARCH = 120_000  # units of work for one reading
_KNOB = Sym("knob")
_LARGEST_FACTOR, _LARGEST_DENOMINATOR = 12, 100

Label = TypeVar("Label")
Edit = tuple[Judgement, Term]


class NearMiss(NamedTuple):
    """``is_whole``: the edit scales a whole side."""

    judgement: Judgement
    reading: Reading
    is_whole: bool


def near_miss(reading: Reading, left_too: bool = True) -> NearMiss | None:
    """The step must still do something once it is mended. If it only put one part for another, it may be using a
    fact from elsewhere, as A·A² = A·A does when A² = A.
    """
    ((left, _, right),) = reading.claims
    with suppress(LimitError, Undecided), work_budget(_SEARCH):
        trials = trials_of(reading)
        if not (sample := next((each for each in trials.samples(reading.claims[0]) if not holds(each, "=")), None)):
            return None
        searches = [_Search(right, left, reading, trials, sample._replace(left=sample.right, right=sample.left))]
        for search in [*searches, *[_Search(left, right, reading, trials, sample)] * left_too]:
            for judgement, edited in search.edits():
                mended: Relation = (left, "=", edited) if search.term is right else (edited, "=", right)
                if (
                    _is_a_step(mended, reading)
                    and sampled(replace(reading, claims=(mended,), larger=None)).status == "tested"
                ):
                    is_whole = judgement.message.args.get("term") is search.term
                    return NearMiss(_with_fix(judgement, edited, search.term is right, reading), reading, is_whole)
    return None


def _with_fix(judgement: Judgement, edited: Term, is_right: bool, reading: Reading) -> Judgement:
    if reading.is_rewritten:  # the edited term is no longer in the writer's notation
        return judgement
    told = say("check.on-the-left", term=edited)
    return replace(judgement, fix=edited) if is_right else replace(judgement, details=(told,))


class _Search:
    """The edits of one side that make it equal the other at one point. The sample has this side on its left."""

    def __init__(self, term: Term, other: Term, reading: Reading, trials: Trials, sample: Sample) -> None:
        self.term, self.other, self.reading, self.trials, self.sample = term, other, reading, trials, sample

    def edits(self) -> Iterator[Edit]:
        if self._is_hopeless():
            return
        self.trials.sampler.remember(self.term, self.sample.point, _KNOB)
        is_optimum = any(isinstance(part, t.Call) and part.name in OPTIMA for part in walk(self.term))
        whole = [] if is_optimum else [(self.term, _scaled(self.term))]  # "min −f = max f" speaks of the places
        later: list[Edit] = []
        for summand, template in (*whole, *self._everywhere(_summands)):
            for judgement, new in self._factors(summand, partial(self._value_at, template)):
                edit = judgement, substitute(template, {_scaled(summand): new})
                if judgement.code == "sign":  # the likeliest slip
                    yield edit
                else:
                    later.append(edit)
        for number, template in self._everywhere(_numbers):
            for judgement, new in self._values(number, partial(self._value_at, template)):
                yield judgement, substitute(template, {_KNOB: new})
        yield from later
        names = names_in(self.term)
        swaps = self._everywhere(partial(_swaps, names=names if set(names) == set(names_in(self.other)) else []))
        yield from (edit for edit in swaps if self._fits(self._value_at(edit[1], 0)))

    def _everywhere(self, rule: Callable[[Term], Iterator[tuple[Label, Term]]]) -> Iterator[tuple[Label, Term]]:
        return rewritten(self.term, rule, enters=self._may_edit_inside)

    def _may_edit_inside(self, term: Term) -> bool:
        """An unknown function may be even or periodic, and two optima may agree for reasons of their own."""
        if isinstance(term, t.Apply) and not is_moment(term) and not is_defined(term, self.reading.scope):
            is_compound = any(leaves(argument) > 2 or len(names_in(argument)) > 1 for argument in term.args)
            return is_compound and term.head.name != "P"
        return not (isinstance(term, t.Call) and term.name in ("argmin", "argmax", "set", "cases"))

    def _is_hopeless(self) -> bool:
        """The other side is zero by our reading alone, or depends on something that this side does not have."""
        if self._fits(0.0) and names_in(self.other) and not isinstance(self.other, t.Add | t.Big):
            return True
        own = {name.name.lower() for name in self._ingredients(self.term)}
        scope, point = self.reading.scope, self.sample.point
        tied = {
            name.name.lower()
            for left, _, right in (*self.reading.premises, *scope.assumptions)
            for name in names_in(left, right)
        }
        missing = [name for name in self._ingredients(self.other) if name.name.lower() not in own | tied]
        if not (families := [family_of(name) for name in missing if name.key not in scope.counts]):
            return False
        with point.within(dict.fromkeys(families, "′")):
            return not self._fits(self._value_at(self.other, 0))

    def _ingredients(self, term: Term) -> set[Sym]:
        """Its free names and unknown functions. Those of a definition may be any."""
        scope = self.reading.scope
        free, used = names_of(scope, term)
        parts = self.reading.parts if used and term is self.term else walk(term)
        return {*free, *(part.head for part in parts if isinstance(part, t.Apply) and not is_defined(part, scope))}

    def _value_at(self, template: Term, setting: Fraction | int) -> Value | None:
        point = self.sample.point
        point.bound[_KNOB.key] = float(setting)
        try:
            return self.trials.value(template, point)
        except NO_VALUE:
            return None

    def _fits(self, value: Value | None) -> bool:
        return value is not None and holds(self.sample._replace(left=value), "=")

    def _solved(self, now: Fraction, tried: Fraction, value: Value | None) -> float | None:
        """The setting that would be right if the side were linear in the knob."""
        with suppress(*NO_VALUE, IndexError):
            slopes, gaps = (cells(subtract(other, self.sample.left)) for other in (value, self.sample.right))
            k = max(range(len(slopes)), key=lambda place: abs(slopes[place]))
            return float(now + (tried - now) * (gaps[k] / slopes[k]).real)
        return None

    def _factors(self, summand: Term, value_at: Callable[[Fraction], Value | None]) -> Iterator[Edit]:
        if self._fits(flipped := value_at(Fraction(-1))):
            yield judged("wrong", "sign", term=summand), build.neg(summand)
        elif (solved := self._solved(Fraction(1), Fraction(-1), flipped)) is not None:
            factors: list[Term] = [factor for factor, value in self._counts() if abs(value - solved) < 1e-5]
            number = _simple(solved, _LARGEST_FACTOR)
            factors += [build.term(number)] if number and abs(number.numerator) <= _LARGEST_FACTOR else []
            for factor in factors:
                yield judged("wrong", "missing-factor", term=summand, factor=factor), _times(factor, summand)

    def _counts(self) -> Iterator[tuple[Term, float]]:
        """The letters by which a sum multiplies a constant or a mean divides, with their values."""
        parts = self.reading.parts
        bounds = [part.upper for part in parts if isinstance(part, t.Big) and isinstance(part.upper, Sym)]
        for count in dict.fromkeys([*bounds, *(part for part in parts if isinstance(part, Sym) and part.key in "nm")]):
            if "#" not in count.key and type(value := self._value_at(count, 0)) is float and value:
                yield from ((count, value), (t.Frac(build.ONE, count), 1 / value))

    def _values(self, number: t.Num, value_at: Callable[[Fraction], Value | None]) -> Iterator[Edit]:
        """Its negative and its neighbours. A term does not simply vanish, since a fact may make it."""
        now, (top, bottom) = number.value, number.value.as_integer_ratio()
        steps = [now - 1, now + 1]
        if bottom > 1 and not number.places:
            steps = [Fraction(top + i, bottom + j) for i, j in ((-1, 0), (0, -1), (1, 0), (0, 1))]
        values = {setting: value_at(setting) for setting in dict.fromkeys((-now, *steps)) if setting != now}
        settings = [setting for setting, value in values.items() if self._fits(value)]
        solved = self._solved(now, steps[-1], values[steps[-1]])
        if not settings and solved is not None and (simple := _simple(solved, _LARGEST_DENOMINATOR)) is not None:
            settings = [simple]
        for setting in settings:
            if setting == -now != 0:
                yield judged("wrong", "sign", term=number), build.neg(number)
            elif setting or any(isinstance(part, t.Matrix) for part in walk(self.term)):
                new = t.Num(setting, number.places)
                yield judged("wrong", "number", written=number, true=new), new


def _simple(value: float, largest_denominator: int) -> Fraction | None:
    fraction = Fraction(value).limit_denominator(largest_denominator) if abs(value) < 1e6 else None
    return fraction if fraction is not None and abs(fraction - value) < 1e-6 else None


def _scaled(term: Term) -> Term:
    return t.Mul((_KNOB, term))


def _numbers(term: Term) -> Iterator[tuple[t.Num, Term]]:
    yield from [(term, _KNOB)] if isinstance(term, t.Num) else []


def _summands(term: Term) -> Iterator[tuple[Term, Term]]:
    """The term with the knob before one of its summands or entries, or before a negative exponent or argument."""
    parts = children(term)
    places = [*range(1, len(parts)), 0] if isinstance(term, t.Add | t.Matrix) else []  # a written sign first
    places += [len(parts) - 1] if isinstance(term, t.Pow | t.Call) and parts and build.is_negative(parts[-1]) else []
    for k in places:
        if not isinstance(parts[k], t.Num):
            yield parts[k], with_parts(term, [*parts[:k], _scaled(parts[k]), *parts[k + 1 :]])


def _times(factor: Term, term: Term) -> Term:
    """With a number that already stands in front multiplied in."""
    if build.is_negative(term):
        return build.neg(_times(factor, build.neg(term)))
    match factor, term:
        case t.Num(scale), t.Mul((t.Num(first, None), *rest)):
            return build.mul(scale * first, *rest)
        case t.Num(scale), t.Num(first, None):
            return build.term(scale * first)
    return build.mul(factor, term)


def _swaps(term: Term, names: list[Sym]) -> Iterator[Edit]:
    """A square put in or taken out, or one subscript for another."""
    match term:
        case t.Pow(base, t.Num(exponent)) if exponent == 2:
            yield judged("wrong", "extra-square", term=base), base
        case Sym(sub=sub) if sub and all(isinstance(index, t.Num) for index in sub):
            others = (name for name in names if name.stem == term.stem and len(name.sub) == len(sub) and name != term)
            yield from ((judged("wrong", "index", written=term, true=name), name) for name in others)
    for k, part in enumerate(parts := children(term)) if isinstance(term, t.Mul | t.Add | t.Frac | t.Big) else ():
        if isinstance(part, Sym | t.Add | t.Apply | t.Call):
            squared = with_parts(term, [*parts[:k], build.power(part, 2), *parts[k + 1 :]])
            yield judged("wrong", "missing-square", term=part), squared


def weight(relation: Relation) -> int:
    """How many names and numbers had to agree."""
    return leaves(relation[0]) + leaves(relation[2])


def _is_a_step(relation: Relation, reading: Reading) -> bool:
    sides = {outline(_as_defined(side, reading.scope)) for side in (relation[0], relation[2])}
    repeated = ({outline(left), outline(right)} for left, _, right in reading.premises)
    return len(sides) == 2 and sides not in repeated and not _only_cancels(relation, reading.scope)


def _only_cancels(relation: Relation, scope: Scope) -> bool:
    """3x + 2x = 0 is an equation, though −2x + 2x = 0 is true."""
    sides = (relation[0], relation[2])
    return build.ZERO in sides and len(letters(names_of(scope, *sides).free)) == 1 and weight(relation) < 7


def _as_defined(term: Term, scope: Scope) -> Term:
    definition = definition_of(term, scope)[1]
    is_as_written = definition and (not isinstance(term, t.Apply) or term.args == definition.parameters)
    return definition.term if definition and is_as_written else term
