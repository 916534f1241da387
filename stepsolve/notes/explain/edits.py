"""A near miss: one small edit makes a false relation exactly true, which would otherwise be a great coincidence."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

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
from stepsolve.notes.interpret.rewriting import rewritten
from stepsolve.notes.interpret.unknowns import is_defined, is_moment
from stepsolve.notes.judgement import Judgement, judged
from stepsolve.notes.sampling.grids import cells, subtract
from stepsolve.notes.sampling.trials import NO_VALUE, Sample, Trials, holds

_SEARCH = 150_000  # units of work for one reading
_KNOB = Sym("knob")
_USUAL_FACTORS = (Fraction(-1), Fraction(2), Fraction(1, 2))
_LARGEST_FACTOR = 12


class NearMiss(NamedTuple):
    """``repaired`` is the relation as it should have been written. ``is_whole``: the edit scales a whole side."""

    judgement: Judgement
    repaired: Relation
    reading: Reading
    is_whole: bool


class _Spot(NamedTuple):
    """A number that may be another, or a term that may lack a sign or a factor."""

    part: Term
    is_number: bool


def near_miss(written: Relation, reading: Reading, left_too: bool = True) -> NearMiss | None:
    """The step must still do something once it is repaired. If it only put one part for another, it may be using a
    fact from elsewhere, as A·A² = A·A does when A² = A.
    """
    with suppress(LimitError, Undecided), work_budget(_SEARCH):
        trials = trials_of(reading)
        sample = next((found for found in trials.samples(reading.claims[0]) if not holds(found, "=")), None)
        for side in (2, 0)[: 1 + left_too] if sample else ():
            assert sample
            for judgement, edited, is_whole in _Search(written, side, reading, trials, sample).edits():
                repaired = (written[0], "=", edited) if side else (edited, "=", written[2])
                if _is_a_step(repaired, reading) and _is_true(repaired, reading):
                    told = {"fix": edited} if side else {"details": (say("check.on-the-left", term=edited),)}
                    return NearMiss(replace(judgement, **told), repaired, reading, is_whole)  # type: ignore[arg-type]
    return None


def _is_true(relation: Relation, reading: Reading) -> bool:
    def restated(base: Reading) -> Reading:
        claim = base.read(relation[0]), relation[1], base.read(relation[2])
        return replace(base, claims=(claim,), larger=base.larger and restated(base.larger))

    return sampled(restated(reading)).status == "tested"


class _Search:
    """The edits of one side that make the relation true at one point."""

    def __init__(self, written: Relation, side: int, reading: Reading, trials: Trials, sample: Sample) -> None:
        self.term, self.other = (written[2], written[0]) if side else (written[0], written[2])
        self.reading, self.trials, self.point = reading, trials, sample.point
        self.value, self.target = (sample.right, sample.left) if side else (sample.left, sample.right)

    def edits(self) -> Iterator[tuple[Judgement, Term, bool]]:
        if self._lacks_a_letter():
            return
        spots = [(_Spot(self.term, False), _scaled(self.term)), *self._everywhere(_spots)]
        spots.sort(key=lambda pair: pair[0].is_number)
        for spot, template in spots:
            yield from self._turned(spot, template, signs=True)
        for spot, template in reversed(spots):
            yield from self._turned(spot, template, signs=False)
        same_names = set(names_in(self.term)) == set(names_in(self.other))
        for judgement, edited in self._everywhere(partial(_swaps, names=names_in(self.term) if same_names else [])):
            if self._fits(edited):
                yield judgement, edited, False

    def _everywhere(self, rule: Callable[[Term], Iterator[tuple[Hashable, Term]]]) -> list:  # type: ignore[type-arg]
        return list(rewritten(self.term, rule, enters=self._may_edit_inside))

    def _may_edit_inside(self, term: Term) -> bool:
        """An unknown function may be even or periodic, and two optima may agree for reasons of their own."""
        if isinstance(term, t.Apply) and not is_moment(term) and not is_defined(term, self.reading.scope):
            return any(leaves(argument) > 2 for argument in term.args) and term.head.name not in ("P", "Pr")
        return not (isinstance(term, t.Call) and term.name in ("argmin", "argmax", "set", "cases"))

    def _lacks_a_letter(self) -> bool:
        """Whether the other side depends on a letter that this one does not have, which no edit here can mend."""
        scope = self.reading.scope
        own, theirs = (names_of(scope, self.reading.read(side)).free for side in (self.term, self.other))
        stems = {name.name.lower() for name in own}
        missing = {name.stem for name in theirs if name.name.lower() not in stems and name.key not in scope.counts}
        if not missing or self.reading.premises or scope.assumptions:
            return False
        with suppress(*NO_VALUE), self.point.within(dict.fromkeys(missing, "′")):
            moved = self.trials.value(self.reading.read(self.other), self.point)
            return not holds(Sample(self.point, moved, self.target), "=")
        return False

    def _fits(self, edited: Term) -> bool:
        with suppress(*NO_VALUE):
            value = self.trials.value(self.reading.read(edited), self.point)
            return holds(Sample(self.point, value, self.target), "=")
        return False

    def _turned(self, spot: _Spot, template: Term, signs: bool) -> Iterator[tuple[Judgement, Term, bool]]:
        """With ``signs``, only a change of sign is tried, which is the likeliest slip."""
        now = spot.part.value if spot.is_number and isinstance(spot.part, t.Num) else Fraction(1)
        template_as_read = self.reading.read(template)

        def value_at(setting: Fraction | float) -> object:
            with self.point.binding({_KNOB.key: float(setting)}):
                return self.trials.value(template_as_read, self.point)

        for setting, factor in [(-now, None)] if signs else self._settings(spot, now, value_at):
            with suppress(*NO_VALUE):
                if setting != now and holds(Sample(self.point, value_at(setting), self.target), "="):
                    judgement, new = _made(spot, factor or build.term(Fraction(setting)))
                    yield judgement, _with_setting(template, spot, new), spot.part is self.term and not spot.is_number

    def _settings(
        self, spot: _Spot, now: Fraction, value_at: Callable[[Fraction], object]
    ) -> Iterator[tuple[Fraction | float, Term | None]]:
        """The neighbours of a number, and the value that would be right if the side were linear in it."""
        if spot.is_number:
            top, bottom = now.as_integer_ratio()
            steps = [now + 1, now - 1] if bottom == 1 or getattr(spot.part, "places", None) else []
            near = steps or [Fraction(top + k, bottom + j) for k, j in ((1, 0), (-1, 0), (0, 1), (0, -1))]
            yield from ((number, None) for number in near if number or isinstance(self.term, t.Matrix))
        else:
            yield from ((factor, None) for factor in _USUAL_FACTORS[1:])
        try:
            slopes = cells(subtract(value_at(now + 1), self.value))
            k = max(range(len(slopes)), key=lambda place: abs(slopes[place]))
            solved = float(now) + (cells(subtract(self.target, self.value))[k] / slopes[k]).real
            exact = Fraction(solved).limit_denominator(100 if spot.is_number else _LARGEST_FACTOR)
        except (*NO_VALUE, IndexError):
            return
        if exact and abs(exact - solved) < 1e-5 and (spot.is_number or abs(exact.numerator) <= _LARGEST_FACTOR):
            yield exact, None
        for count in [] if spot.is_number else self._counts():
            value = self.trials.value(count, self.point)
            for setting, factor in (
                ((value, count), (1 / value, t.Frac(build.ONE, count))) if type(value) is float else ()
            ):
                yield from [(setting, factor)] if abs(setting - solved) < 1e-5 else []

    def _counts(self) -> list[Term]:
        """The letters by which a sum multiplies a constant, or a mean divides."""
        parts = [*walk(self.term), *walk(self.other)]
        bounds = [part.upper for part in parts if isinstance(part, t.Big) and isinstance(part.upper, Sym)]
        return list(dict.fromkeys([*bounds, *(name for name in parts if name in (Sym("n"), Sym("m")))]))


def _scaled(term: Term) -> Term:
    return t.Mul((_KNOB, term))


def _spots(term: Term) -> Iterator[tuple[_Spot, Term]]:
    """The term with the knob in place of a number, or before one of its summands or entries."""
    if isinstance(term, t.Num):
        yield _Spot(term, True), _KNOB
    elif isinstance(term, t.Add | t.Matrix):
        parts = children(term)
        for k in [*range(1, len(parts)), 0]:  # a sign that is written is the likelier slip
            if not isinstance(parts[k], t.Num):
                remaining = iter([*parts[:k], _scaled(parts[k]), *parts[k + 1 :]])
                yield _Spot(parts[k], False), t.rebuild(term, lambda _: next(remaining))  # noqa: B023 (used at once)
    elif isinstance(term, t.Pow | t.Call) and build.is_negative(inner := children(term)[-1]):
        if not isinstance(inner, t.Num):
            yield _Spot(inner, False), substitute(term, {inner: _scaled(inner)})


def _made(spot: _Spot, setting: Term) -> tuple[Judgement, Term]:
    part = spot.part
    if setting == build.neg(part if spot.is_number else build.ONE):
        return judged("wrong", "sign", term=part), build.neg(part)
    if isinstance(part, t.Num) and isinstance(setting, t.Num) and spot.is_number:
        number = replace(setting, places=part.places) if part.places else setting
        return judged("wrong", "number", written=part, true=number), number
    return judged("wrong", "missing-factor", term=part, factor=setting), _times(setting, part)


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


def _with_setting(template: Term, spot: _Spot, new: Term) -> Term:
    return substitute(template, {_KNOB if spot.is_number else _scaled(spot.part): new})


def _swaps(term: Term, names: list[Sym]) -> Iterator[tuple[Judgement, Term]]:
    """A square put in or taken out, or one subscript for another."""
    match term:
        case t.Pow(base, t.Num(exponent)) if exponent == 2:
            yield judged("wrong", "extra-square", term=base), base
        case Sym(sub=sub) if sub:
            others = (name for name in names if name.stem == term.stem and len(name.sub) == len(sub) and name != term)
            yield from ((judged("wrong", "index", written=term, true=name), name) for name in others)
    if isinstance(term, t.Mul | t.Add | t.Frac | t.Big):
        for k, part in enumerate(parts := children(term)):
            if not isinstance(part, t.Num | t.Pow | t.Mul | t.Neg | t.Matrix):
                remaining = iter([*parts[:k], build.power(part, 2), *parts[k + 1 :]])
                yield judged("wrong", "missing-square", term=part), t.rebuild(term, lambda _: next(remaining))  # noqa: B023 (used at once)


def weight(relation: Relation) -> int:
    """How many names and numbers had to agree."""
    return leaves(relation[0]) + leaves(relation[2])


def _is_a_step(relation: Relation, reading: Reading) -> bool:
    left, right = (outline(_as_defined(reading.read(side), reading.scope)) for side in (relation[0], relation[2]))
    repeated = ({outline(left), outline(right)} for left, _, right in reading.premises)
    return left != right and {left, right} not in repeated and not _only_cancels(relation, reading.scope)


def _only_cancels(relation: Relation, scope: Scope) -> bool:
    """3x + 2x = 0 is an equation, though −2x + 2x = 0 is true."""
    sides = (relation[0], relation[2])
    return build.ZERO in sides and len(letters(names_of(scope, *sides).free)) == 1 and weight(relation) < 7


def _as_defined(term: Term, scope: Scope) -> Term:
    definition = definition_of(term, scope)[1]
    is_as_written = definition and (not isinstance(term, t.Apply) or term.args == definition.parameters)
    return definition.term if definition and is_as_written else term
