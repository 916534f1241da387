"""The search for a counterexample: small sizes first, and at each size the simplest entries first."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product

from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.laws.paths import context_of, simplest
from stepsolve.meaning.letters import letters_of
from stepsolve.meaning.premises import Premises
from stepsolve.meaning.products import whole_number
from stepsolve.meaning.setting import measured
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.proofs.points import Point, Value, at_counts, has_quality, is_related
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.questions.proofs import Assertion, Counterexample

_NUMBERS = tuple(map(Fraction, ("1", "0", "-1", "2", "-2", "3", "1/2", "4", "1/3")))
_LARGEST, _MOST_SIZINGS = 3, 12
_IN_ORDER, _AT_RANDOM, _MOST_CANDIDATES = 250, 150, 120  # points at each size, and values of one name
Test = Callable[[Point], bool]


def counterexample(goal: Assertion, place: int, premises: Premises) -> Counterexample | None:
    sides, sign = goal.claim.terms[place : place + 2], goal.claim.links[place].sign
    plain = [_without_derivatives(side, premises) for side in sides]
    for point, counts, terms in _points(goal, premises, plain):
        with suppress(Undecided, Undefined):
            left, right = map(point, terms)
            if not is_related(left, sign, right):
                values = {**counts, **{name: _written(value) for name, value in point.values.items()}}
                return Counterexample(place, tuple(values.items()), _written(left), _written(right))
    return None


def has_example(goal: Assertion, premises: Premises) -> bool:
    return next(_points(goal, premises, []), None) is not None


def holds_at(example: Counterexample, fact: f.Relation) -> bool:
    """False if the example gives no value to a letter of the fact."""
    number = Point({})
    values: dict[Sym, Value] = {
        name: [[scalar_of(entry) for entry in row] for row in term.rows] if isinstance(term, t.Matrix) else number(term)
        for name, term in example.values
    }
    return _meets(Point(values), [_relation_test(t.Call("set", fact.chain.terms), fact)])


def _without_derivatives(side: Term, premises: Premises) -> Term:
    term = premises.opened(side)
    has_derivative = any(isinstance(part, t.Deriv) for part in t.walk(term))
    return simplest(term, context_of(premises)) if has_derivative else term


def _written(value: Value) -> Term:
    if isinstance(value, list):
        return b.matrix(map(written, row) for row in value)
    return written(value)


def _points(
    goal: Assertion, premises: Premises, terms: Sequence[Term]
) -> Iterator[tuple[Point, dict[Sym, Term], list[Term]]]:
    """Points that meet the facts, with the counts that they were made for and the terms at those counts."""
    sizings = sorted(product(range(1, _LARGEST + 1), repeat=min(len(goal.counts), 6)), key=lambda own: (sum(own), own))
    uniform = [(size,) * len(goal.counts) for size in range(1, _LARGEST + 2)]
    has_adjugate = bool(measured(goal.claim.terms, "adj"))
    for sizing in dict.fromkeys([*sizings[:_MOST_SIZINGS], *uniform]):
        orders = [
            size for count, size in zip(goal.counts, sizing, strict=False) if (count, count) in goal.sizes.values()
        ]
        if len(sizing) < len(goal.counts) or has_adjugate and 1 in orders:  # an adjugate is taught from order 2
            continue
        counts: dict[Sym, Term] = dict(zip(goal.counts, map(b.term, sizing), strict=True))
        with suppress(Undecided):
            yield from _points_at(goal, premises, terms, counts)


def _points_at(
    goal: Assertion, premises: Premises, terms: Sequence[Term], counts: dict[Sym, Term]
) -> Iterator[tuple[Point, dict[Sym, Term], list[Term]]]:
    def instances(term: Term) -> list[Term]:
        return at_counts(premises.opened(term), counts, goal)

    def single(term: Term) -> Term:
        if (own := instances(term))[1:]:
            raise Undecided("kernel.no-bounds")
        return own[0]

    tests: list[tuple[list[Sym], Test]] = []
    for fact in premises.facts:
        if isinstance(fact, f.Relation):
            for pair in instances(t.Call("set", fact.chain.terms)):
                tests.append((letters_of(pair), _relation_test(pair, fact)))
        elif isinstance(fact, f.Property):
            tests += [(letters_of(subject), _quality_test(subject, fact)) for subject in instances(fact.subject)]
    names = letters_of(*map(single, goal.claim.terms), *(name for own, _ in tests for name in own))
    options = []
    for name in names:
        own = [test for subjects, test in tests if subjects == [name]]
        fitting = (value for value in _candidates(name, goal, counts) if _meets(Point({name: value}), own))
        options.append(list(islice(fitting, _MOST_CANDIDATES)))
    joint, wanted = [test for subjects, test in tests if len(subjects) != 1], list(map(single, terms))
    for values in _choices(options) if all(options) else ():
        if _meets(point := Point(dict(zip(names, values, strict=True))), joint):
            yield point, counts, wanted


def _relation_test(pair: Term, fact: f.Relation) -> Test:
    left, right = t.children(pair)
    return lambda point: is_related(point(left), fact.chain.links[0].sign, point(right))


def _quality_test(subject: Term, fact: f.Property) -> Test:
    return lambda point: has_quality(point(subject), fact.quality) == fact.holds


def _meets(point: Point, tests: Sequence[Test]) -> bool:
    with suppress(Undecided, Undefined):
        return all(test(point) for test in tests)
    return False


def _candidates(name: Sym, goal: Assertion, counts: dict[Sym, Term]) -> Iterator[Value]:
    """Matrices with few entries that are not zero come first."""
    kin = (
        shape
        for own, shape in goal.sizes.items()
        if own == name or own.stem == name.stem and name.sub and t.names_in(*own.sub)
    )
    if not (shape := next(kin, None)):
        yield from _NUMBERS
        return
    rows, columns = (whole_number(counts.get(size, size) if isinstance(size, Sym) else size) or 1 for size in shape)
    cells = list(product(range(rows), range(columns)))

    def filled(entries: Mapping[tuple[int, int], int | Fraction]) -> Value:
        return [[Fraction(entries.get((i, j), 0)) for j in range(columns)] for i in range(rows)]

    sparse = (
        filled(dict(zip(chosen, entries, strict=True)))
        for count in range(1, len(cells) + 1)
        for digits in ((1,), (1, -1, 2))
        for chosen in combinations(cells, count)
        for entries in product(digits, repeat=count)
        if (digits == (1,)) == (set(entries) == {1})
    )
    yield from islice(sparse, _MOST_CANDIDATES // 2)
    yield filled({})
    for corner in _NUMBERS:  # so that a given determinant or length can be met
        yield filled({(i, j): 1 if i else corner for i, j in cells if i == j})
    draws = random.Random(name.key)
    for _ in range(_MOST_CANDIDATES):
        entries = {cell: draws.choice((-1, 0, 0, 1, 1, 2)) for cell in cells}
        yield filled(entries)
        if rows == columns:
            yield filled({(i, j): entries[min(i, j), max(i, j)] + 2 * (i == j) for i, j in cells})
            order = draws.sample(range(rows), rows)
            yield filled({(i, order[i]): draws.choice((1, -1)) for i in range(rows)})


def _choices(options: Sequence[Sequence[Value]]) -> Iterator[list[Value]]:
    """By the sum of the places in the lists, and then at random."""

    def with_total(total: int, rest: Sequence[Sequence[Value]]) -> Iterator[list[Value]]:
        if not rest:
            yield from [[]] * (total == 0)
        elif total <= sum(len(own) - 1 for own in rest):
            for place, value in enumerate(rest[0][: total + 1]):
                yield from ([value, *others] for others in with_total(total - place, rest[1:]))

    ordered = (values for total in range(sum(map(len, options)) + 1) for values in with_total(total, options))
    yield from (first := list(islice(ordered, _IN_ORDER)))
    draws = random.Random(0)
    for _ in range(_AT_RANDOM if len(first) == _IN_ORDER else 0):
        yield [draws.choice(own) for own in options]
