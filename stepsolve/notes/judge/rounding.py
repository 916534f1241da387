"""Rounded decimals, after ≈ or after =."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count

from stepsolve.exact.decide import approximate
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.written import decimal
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value, as_matrix, entries
from stepsolve.kernel.decide.compare import is_rounding, places_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build
from stepsolve.model.steps import say
from stepsolve.model.terms import Matrix, Num, Sym, Term, rebuild, walk
from stepsolve.notes.attempts import attempt
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.readings import readings
from stepsolve.notes.judge.slips import as_written
from stepsolve.notes.judgement import CONDITION, FOLLOWS, Judgement, Site, accepted, judged, undecided

_LOOSE = 0.05  # how far off a value may be that is not written as a decimal
_MOST_INPUTS = 40


def judge_approximation(site: Site, context: Context) -> Judgement:
    if (outcome := attempt([(site.left, "=", site.right)], context)).is_sound:
        return accepted(outcome)
    if not outcome.is_closed:
        is_value = not context.names(site.right).free or not site.in_chain
        return CONDITION if is_value else undecided(say("kernel.not-a-rounding"))
    if not outcome.is_refuted:
        return undecided(outcome.verdict.reason)
    found = _compared(site, context)
    if found.verdict == "wrong" and context.slips and _compared(*as_written(site, context)).is_sound:
        return FOLLOWS
    stored = outcome.reading.names.used
    if found.verdict in ("wrong", "suspect") and not site.cues.is_claim and not context.stand(stored):
        return judged("unchecked", "other-meaning", *found.details, lines=context.lines_of(stored))
    return judged("given", "contradiction") if found.verdict == "wrong" and site.cues.denied else found


def written_as_equal(site: Site, context: Context) -> Judgement | None:
    """An equals sign before a rounded decimal."""
    inputs = _inlined(site.left, context), _inlined(site.right, context)
    if site.link.sign != "=" or not any(map(places_of, inputs)):
        return None
    flipped = replace(site, left=site.right, right=site.left)
    is_stated_first = isinstance(site.left, Num | Sym | Matrix) and not isinstance(site.right, Num)
    for each in (site, flipped) if is_stated_first else (site,):
        with suppress(Undecided, Undefined):
            found = _compared(each, context, strict=True)
            if found.verdict != "wrong" and (places_of(each.right) or found.code == "rounded-inputs"):
                return judged("suspect", "rounded-with-equals", *found.details)
    return None


def _compared(site: Site, context: Context, strict: bool = False) -> Judgement:
    """The best that any reading gives."""
    found: list[Judgement] = []
    for reading in readings([(site.left, "=", site.right)], context):
        left, _, right = reading.claims[0]
        try:
            found.append(_closeness(left, right, Evaluator(reading.scope), context, strict))
        except (Undefined, Undecided):
            if not found:
                raise
    return min(found, key=lambda each: ("holds", "tested", "suspect", "wrong").index(each.verdict))


def _closeness(left: Term, right: Term, evaluator: Evaluator, context: Context, strict: bool) -> Judgement:
    value, shown, places = evaluator(left), evaluator(right), places_of(right)
    if as_matrix(value).shape != as_matrix(shown).shape:
        return judged("wrong", "shape", left=as_matrix(value).size_text, right=as_matrix(shown).size_text)
    if symbols(*entries(value), *entries(shown)):
        raise Undecided("value.has-symbols")
    with suppress(Undecided):
        if places and is_rounding(value, right, evaluator):
            return judged("holds", "rounded")
    fix = _rounded(value, places or 4)
    said = say("check.value-is", value=_rounded(value, (places or 2) + 2))
    gaps = [abs(approximate(a - b)) for a, b in zip(entries(value), entries(shown), strict=True)]
    own = _errors(right, evaluator, context, least=1)
    carried = _errors(left, evaluator, context, least=2)
    if any(carried) and all(gap <= 1.5 * a + b + 1e-12 for gap, a, b in zip(gaps, carried, own, strict=True)):
        return judged("tested", "rounded-inputs")
    if places and all(gap <= error * (1 + 1e-9) for gap, error in zip(gaps, own, strict=True)):
        return judged("holds", "rounded")
    sizes = [abs(approximate(each)) for each in entries(value)]
    is_cut = all(
        abs(approximate(entry)) <= size * (1 + 1e-9) for entry, size in zip(entries(shown), sizes, strict=True)
    )
    is_last_digit = all(gap < 2 * error * (1 - 1e-9) or not gap for gap, error in zip(gaps, own, strict=True))
    if places and is_last_digit and (is_cut or places > 1):
        return judged("suspect", "truncated" if is_cut else "rounding", said, fix=fix)
    if not places and not strict and all(map(_is_near, gaps, sizes, entries(shown))):
        return judged("holds", "rounded")
    if not places and not strict and all(gap <= 4 * _LOOSE * size for gap, size in zip(gaps, sizes, strict=True)):
        return judged("suspect", "rounding", said, fix=fix)
    return judged("wrong", "rounding", said, fix=fix)


def _is_near(gap: float, size: float, shown: Scalar) -> bool:
    """A whole number is right to its last digit that is not zero; anything else, to a few parts in a hundred."""
    if isinstance(shown, Fraction) and shown.denominator == 1:
        digits = str(abs(shown.numerator))
        zeros = len(digits) - len(digits.rstrip("0")) if shown else 0
        return bool(gap <= 10**zeros / 2 or gap <= size / 100)
    return gap <= _LOOSE * size


def _rounded(value: Value, places: int) -> Term:
    def one(entry: Scalar) -> Term:
        return build.term(entry) if isinstance(entry, Fraction) and entry.denominator == 1 else decimal(entry, places)

    return build.matrix(map(one, row) for row in value.rows) if isinstance(value, Mat) else one(entries(value)[0])


def _inlined(term: Term, context: Context, depth: int = 4) -> Term:
    """The term with the names that were given as decimals written out."""
    if not isinstance(term, Sym):
        return term if isinstance(term, Num) else rebuild(term, lambda part: _inlined(part, context, depth))
    definition = context.scope.names.get(term.key)
    if not definition or not depth or term in context.scope.root_names.values():
        return term
    written = _inlined(definition.term, context, depth - 1)
    return written if places_of(written) and context.value(written) == context.value(term) else term


def _errors(term: Term, evaluator: Evaluator, context: Context, least: int) -> list[float]:
    """How far each entry can move if every decimal of at least so many places is off by half its last place."""
    term = _inlined(term, context)
    base = entries(evaluator(term))
    total = [0.0] * len(base)
    for nudged in _nudged(term, least):
        moves = (abs(approximate(a - b)) for a, b in zip(entries(evaluator(nudged)), base, strict=True))
        total = [a + b for a, b in zip(total, moves, strict=True)]
    return total


def _nudged(term: Term, least: int) -> Iterator[Term]:
    def is_rounded(each: Term) -> bool:
        if not isinstance(each, Num) or not each.places or each.places < least:
            return False
        is_round = abs(each.value) * 10**each.places in (1, 5) or each.places == 2 and each.value * 20 % 1 == 0
        return least == 1 or not is_round  # 0.001 and 0.25 are likely exact

    def moved(each: Term, target: int, serial: Iterator[int]) -> Term:
        if isinstance(each, Num) and is_rounded(each) and next(serial) == target:
            return Num(each.value + Fraction(5, 10 ** ((each.places or 0) + 1)))
        return rebuild(each, lambda part: moved(part, target, serial))

    for target in range(min(_MOST_INPUTS, sum(map(is_rounded, walk(term))))):
        yield moved(term, target, count())
