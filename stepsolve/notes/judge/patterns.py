"""Steps with a determinant that has ellipses, or with the name Dₙ of one. They are tried at small orders."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product

from stepsolve.kernel.evaluation.orders import agree_at
from stepsolve.kernel.evaluation.scope import Scope, sides
from stepsolve.meaning.patterns.entries import LARGE, entry_at, linear, written_out
from stepsolve.meaning.patterns.reading import Reading, mended, read_pattern
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model.patterns import COLUMN, ROW, Order, Pattern, picture_parts
from stepsolve.model.steps import say
from stepsolve.model.terms import Big, Matrix, Sym, Term, children, mentions, names_in, rebuild, walk
from stepsolve.notes.interpret.context import Context, Family
from stepsolve.notes.interpret.notation import Notation
from stepsolve.notes.judgement import DEFINITION, FOLLOWS, Judgement, Site, judged

_COUNTS = (5, 6, 7, 8)  # all four, since a sign may have the period 4
_COUNT_LETTERS = "nkmN"
_LARGEST = 24  # order that is written out
_MOST_PICTURES = 3  # in one step
_REACH = 400  # letters of prose, for which a name stands after a step has borne it out
Readings = dict[Term, Reading]  # by picture


def judge_pattern(site: Site, notation: Notation, context: Context) -> Judgement | None:
    """``site`` has the sides as they were written. None if it has no such determinant, or nothing can be said."""
    has_pictures = bool(_pictures(site.left) or _pictures(site.right))
    if site.link.sign != "=" or not (has_pictures or context.families):
        return None
    step = _Step(site, notation, context)
    judgement = step.judge()
    is_named = isinstance(site.left, Sym) and picture_parts(site.right) and not step.is_claimed
    if is_named and not (judgement and (judgement.is_sound or judgement.verdict == "suspect")):
        return step.define()
    return judgement


def _pictures(term: Term) -> list[Term]:
    return [term] if picture_parts(term) else [own for part in children(term) for own in _pictures(part)]


def _parts(picture: Term) -> tuple[Matrix, Term | None]:
    parts = picture_parts(picture)
    assert parts
    return parts


def _plain(term: Term) -> Term:
    """A count in a subscript may have been taken for a label."""
    is_label = isinstance(term, Sym) and term.accent == "label" and term.name in _COUNT_LETTERS
    return Sym(term.name) if isinstance(term, Sym) and is_label else rebuild(term, _plain)


class _Step:
    def __init__(self, site: Site, notation: Notation, context: Context) -> None:
        self.site, self.notation, self.context = site, notation, context
        self.sides = _plain(site.left), _plain(site.right)
        self.pictures = list(dict.fromkeys(own for side in self.sides for own in _pictures(side)))
        self.names = [name for name in names_in(*self.sides) if self._family(name)]
        self.families = [context.families[name.stem] for name in self.names]
        self.is_claimed = site.cues.is_claim and bool(self.names)

    def _family(self, name: Sym) -> Family | None:
        family = self.context.families.get(name.stem)
        return family if family and len(name.sub) == family.subscripts and not self._is_entry(name) else None

    def _is_entry(self, name: Sym) -> bool:
        return any(name in names_in(picture) for picture in self.pictures)

    def define(self) -> Judgement | None:
        """The name is that of a new determinant, and no longer that of any other."""
        name, picture = self.sides
        assert isinstance(name, Sym)
        self.context.families.pop(name.stem, None)
        matrix, order = _parts(picture)
        with suppress(InputError):
            reading = read_pattern(matrix, order or next(iter(name.sub), None))
            self.context.families[name.stem] = Family(reading, picture, len(name.sub), self.context.clock)
            self.context.forget(name)
            return DEFINITION
        return None

    def judge(self) -> Judgement | None:
        if len(self.pictures) > _MOST_PICTURES or isinstance(self.sides[0], Sym) and not self._family(self.sides[0]):
            return None
        choices = [list(self._readings(picture)) for picture in self.pictures]
        if not all(choices):
            return self._with_one_entry_mended(choices)
        trials = [self._trials(dict(zip(self.pictures, chosen, strict=True))) for chosen in product(*choices)]
        if any(outcomes and all(outcomes.values()) for outcomes in trials):
            for name, family in zip(self.names, self.families, strict=True):
                self.context.families[name.stem] = family._replace(clock=self.context.clock)
            return judged("tested", "trials")
        if not all(trials) or any(any(outcomes.values()) for outcomes in trials) or not self._may_convict():
            return None
        if any(family.has_slipped for family in self.families):
            return FOLLOWS
        for name, family in zip(self.names, self.families, strict=True):
            self.context.families[name.stem] = family._replace(has_slipped=True)
        key = "check.at-an-order" if len(trials[0]) > 1 else "check.written-out"
        return Judgement("wrong", "value", say(key, counts=list(_COUNTS)))

    def _orders(self, written: Term | None) -> list[Term | None]:
        """One that is not written may be that of the name, or that of a minor."""
        if written:
            return [written]
        named = [family.reading.pattern.order for family in self.families if not family.reading.fixed]
        fixed = [b.term(own.pattern.order.at(own.fixed)) for own, *_ in self.families if own.fixed]
        usual = named[0] if named else Order(Sym("n"))
        return [*fixed, *(order.term for order in named), None, *(usual.less(lines).term for lines in (1, 2, -1))]

    def _readings(self, picture: Term) -> Iterator[Reading]:
        if named := [family.reading for family in self.context.families.values() if family.picture == picture]:
            yield named[-1]
            return
        matrix, written = _parts(picture)
        seen = set()
        for order in self._orders(written):
            with suppress(InputError):
                if (reading := read_pattern(matrix, order)) not in seen:
                    seen.add(reading)
                    yield reading

    def _trials(self, readings: Readings) -> dict[int, bool]:
        """Whether the sides agree, by the count that was tried. Empty if they cannot be worked out."""
        known = [*readings.values(), *(family.reading for family in self.context.families.values())]
        letters = {own.pattern.order.count for own in known}
        letters |= {letter for name in self.names for letter in names_in(*name.sub)}
        has_count = any(mentions(side, letter) for side in self.sides for letter in letters)
        if not (readings or self.names or has_count and self.site.in_chain):
            return {}
        unnumbered = [family.reading for family in self.families if not family.subscripts]
        is_general = has_count or any(not own.fixed for own in (*readings.values(), *unnumbered))
        with suppress(Undecided, Undefined):
            counts = _COUNTS if is_general else _COUNTS[:1]
            return {count: self._agrees(readings, dict.fromkeys(letters, count)) for count in counts}
        return {}

    def _agrees(self, readings: Readings, counts: dict[Sym, int]) -> bool:
        """With the values that letters were given, or else with none."""
        left, right = (self._written_out(side, readings, counts) for side in self.sides)
        if self.context.names(left, right).used:
            with suppress(Undecided, Undefined):
                if agree_at(left, right, counts, self.context.scope):
                    return True
        return agree_at(left, right, counts, Scope())

    def _written_out(self, side: Term, readings: Readings, counts: dict[Sym, int]) -> Term:
        def opened(term: Term) -> Term:
            if term in readings:
                pattern, fixed = readings[term]
                return _determinant(pattern, fixed or counts[pattern.order.count])
            if not isinstance(term, Sym) or not (family := self._family(term)):
                return rebuild(term, opened)
            pattern, fixed = family.reading
            if not term.sub:
                return _determinant(pattern, fixed or counts[pattern.order.count])
            if (form := linear(term.sub[0], tuple(counts))) is None:
                raise Undecided("value.constant-dots")
            size = form.get(b.ONE, Fraction(0)) + sum(form.get(letter, 0) * own for letter, own in counts.items())
            count = (size - pattern.order.plus) / pattern.order.times
            if count.denominator > 1:
                raise Undecided("value.constant-dots")
            return _determinant(pattern, int(count))

        return self.notation(opened(side))

    def _may_convict(self) -> bool:
        """The step must be put as an identity, about a determinant that can mean only what we took it for."""
        cues, context = self.site.cues, self.context
        is_supposed = cues.supposes and not self.site.in_chain or cues.governed and not self.site.in_chain
        if is_supposed or cues.denied or cues.absurd or not (self.pictures or self.names):
            return False
        formulas = (formula for family in self.families for _, formula in family.reading.pattern.pieces)
        inside = [name for name in names_in(*self.pictures, *formulas) if name not in (ROW, COLUMN)]
        letters = {name.name for name in inside} - set(_COUNT_LETTERS)
        indices = [part.index for side in self.sides for part in walk(side) if isinstance(part, Big)]
        known = letters | {name.name for name in (*self.names, *indices)} | set(_COUNT_LETTERS)
        doubts = (
            any(name.name not in known for name in names_in(*self.sides)),
            not letters.isdisjoint(self._restricted_letters()),
            letters and not all(names_in(side) for side in self.sides),  # an equation to be solved
            any(context.clock - family.clock > _REACH for family in self.families),
            len(self.names) > 1 and any(name.sub for name in inside),  # Dₙ₋₁ may be the one without a₁
        )
        return not any(doubts)

    def _restricted_letters(self) -> set[str]:
        """Those that have a value, or that an equation has been stated of."""
        equations = [own for condition in self.context.conditions for own in condition.relations if own[1] == "="]
        return {name.name for name in (*names_in(*sides(equations)), *map(Sym.from_key, self.context.origins))}

    def _with_one_entry_mended(self, choices: list[list[Reading]]) -> Judgement | None:
        """A determinant that shows no pattern may have one, but for an entry, with which the step holds."""
        unread = [picture for picture, readings in zip(self.pictures, choices, strict=True) if not readings]
        if len(unread) > 1 or not self.names:
            return None
        matrix, written = _parts(unread[0])
        others = {picture: readings[0] for picture, readings in zip(self.pictures, choices, strict=True) if readings}
        with suppress(InputError):
            for pattern, cell in mended(matrix, written or self.families[0].reading.pattern.order.term):
                if (outcomes := self._trials({**others, unread[0]: Reading(pattern)})) and all(outcomes.values()):
                    meant = entry_at(pattern, *(place.at(pattern.order.at(LARGE)) for place in (cell.row, cell.column)))
                    place = {"row": cell.spot[0] + 1, "column": cell.spot[1] + 1}
                    why = say("check.breaks-pattern", **place, written=cell.entry, meant=meant)
                    return Judgement("suspect", "ellipsis", why)
        return None


def _determinant(pattern: Pattern, count: int) -> Term:
    if count < 1 or not 1 <= pattern.order.at(count) <= _LARGEST:
        raise Undecided("value.constant-dots")
    return b.det(written_out(pattern, count))
