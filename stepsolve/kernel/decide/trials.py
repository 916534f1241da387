"""Exact trials at seeded points. A trial can refute a claim; passing them all is never a proof.

Sizes run from 1 to 5 and differ from each other; values include negatives, zeros and singular matrices. The
first trials are the smallest, so that a counterexample is easy to follow.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TypeGuard

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import discs, is_real
from stepsolve.exact.generators import Opaque, symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, coefficients, generators, numerator, parts, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple, Value, entries, subtract
from stepsolve.kernel.decide.compare import compare, term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.names import Names, unknowns
from stepsolve.kernel.evaluation.scope import Relation, Scope, sides
from stepsolve.limits import spend
from stepsolve.messages.errors import LimitError, Undecided, Undefined
from stepsolve.model import build
from stepsolve.model.steps import say
from stepsolve.model.terms import Big, Call, Const, Deriv, Mul, Neg, Num, Pow, Sym, Term, children, names_in, walk
from stepsolve.model.verdicts import TESTED, Verdict

ENOUGH, FEWEST = 14, 4
ALL, SPARSE = range(120), range(-14, 0)  # the numbers of trials; the sparse ones have sizes 1 and 2, and many zeros
FAR = range(1000, 1012)  # these have values of very different sizes, which an inequality must survive too
_SCALES = (Fraction(1, 1000), Fraction(1), Fraction(30), Fraction(1000))


class Point:
    """The values of one trial, each chosen when it is first asked for."""

    def __init__(self, number: int, conditions: list[Relation], fixed: dict[Sym, Value] | None = None) -> None:
        self.number, self.conditions, self.fixed = number, conditions, fixed or {}

    def __call__(self, evaluator: Names, name: Sym) -> Value:
        if name in self.fixed:
            return self.fixed[name]
        scope, number = evaluator.scope, self.number
        rng = random.Random(f"{number} {name.key}")
        if name.key in scope.counts and number in SPARSE:
            return Fraction(1 if number < -10 else 2)
        if name.key in scope.counts:
            return Fraction((1, 2, 2, 2, 3)[number] if number < 5 else rng.randint(1, 5 if number % 4 == 3 else 3))
        positive = _is_positive(name, scope) or number > 4 and number % 3 == 0

        def entry() -> Scalar:
            if number in SPARSE:
                return Fraction(1 if positive else rng.choice((0, 0, 1, 1, 1, -1)))
            if number in FAR:
                return rng.choice(_SCALES) * rng.randint(1, 9) * (1 if positive else rng.choice((1, -1)))
            if number < 5:
                return Fraction(rng.choice((1, 2) if positive else (-1, 1, 2, 0) if number else (-1, 1)))
            if positive and number % 2:
                return Fraction(rng.randint(1, 6), 7)
            whole = rng.randint(1, 9) if positive else rng.randint(-1, 1) if number % 5 == 2 else rng.randint(-7, 7)
            return Fraction(whole, rng.choice((1, 1, 2, 3)))

        if (shape := evaluator.shape_of(name)) is None:
            return entry()
        if any(_says_orthonormal(each, name) for each in self.conditions):
            return _orthonormal(shape, rng)
        matrix = Mat.of([entry() for _ in range(shape[1])] for _ in range(shape[0]))
        return _with_symmetry(matrix, name, self.conditions, rng) if shape[0] == shape[1] else matrix


def _is_positive(name: Sym, scope: Scope) -> bool:
    """xᵢ > 0 is meant for every i."""
    return name.key in scope.positive or bool(name.sub) and any(f"{name.stem}_{k}" in scope.positive for k in "ijk")


def _with_symmetry(matrix: Mat, name: Sym, conditions: list[Relation], rng: random.Random) -> Mat:
    """A matrix made to be symmetric or idempotent, where the conditions say that it is."""
    partners = {b if a == name else a for a, sign, b in conditions if sign == "=" and name in (a, b)}
    symmetric = build.transpose(name) in partners
    if partners & {Mul((name, name)), build.power(name, 2)}:
        basis = _orthonormal((matrix.order, rng.randint(1, matrix.order)), rng)
        onto = basis @ basis.T
        return onto if symmetric else onto + onto @ matrix @ (Mat.identity(matrix.order) - onto)
    return matrix + matrix.T if symmetric else matrix


def _says_orthonormal(relation: Relation, name: Sym) -> bool:
    flipped, length = build.transpose(name), (Call("norm", (name,)), Call("norm", (name, Num(Fraction(2)))))
    lefts = (Mul((flipped, name)), Mul((name, flipped)), *length, *(Pow(each, Num(Fraction(2))) for each in length))
    left, sign, right = relation
    inverts = {left, right} == {flipped, build.inverse(name)}
    return sign == "=" and (inverts or left in lefts and right in (build.ONE, build.IDENTITY))


def _orthonormal(shape: tuple[int, int], rng: random.Random) -> Mat:
    """Part of a product of rational reflections."""
    size = max(shape)
    result = Mat.identity(size)
    for _ in range(rng.randint(1, 2)):
        v = Mat.of([Fraction(rng.choice((-2, -1, 1, 2, 3)))] for _ in range(size))
        result -= (result @ v @ v.T).scaled(2 / (v.T @ v).rows[0][0])
    return result.part(range(shape[0]), range(shape[1]))


def holds_at(evaluator: Evaluator, relation: Relation) -> bool:
    """A relation between numbers. Those with logarithms and the like are equal if they agree to 60 digits."""
    left, sign, right = evaluator(relation[0]), relation[1], evaluator(relation[2])
    with suppress(Undefined):  # the shapes may differ
        gaps = entries(subtract(left, right))
        is_transcendental = any(isinstance(each, Opaque) for gap in gaps for each in generators(gap))
        if sign in ("=", "<=", ">=") and is_transcendental and not symbols(*gaps) and all(map(_is_tiny, gaps)):
            return True
    return compare(left, sign, right, evaluator.scope)


def _is_tiny(value: Scalar) -> bool:
    return any((ball.size + ball.radius).bit_length() < ball.bits - 200 for ball in discs(value, 512))


def points(scope: Scope, premises: list[Relation], claims: list[Relation], numbers: range = ALL) -> Iterator[Evaluator]:
    """Evaluators at points where the premises, and the assumptions that bear on the claims, hold."""
    scope = _with_counts(scope, sides((*premises, *claims, *scope.assumptions)))
    for number in numbers:
        with suppress(Undefined):
            conditions = _bearing(Evaluator(scope, Point(number, [])), premises, claims)
            if evaluator := _satisfying(scope, number, conditions):
                yield evaluator


def _with_counts(scope: Scope, terms: list[Term]) -> Scope:
    """Sizes, the bounds of sums and the exponents of matrices are tried at whole numbers only."""
    definitions = (*scope.names.values(), *scope.functions.values(), *scope.families.values())
    terms = [*terms, *(definition.term for definition in definitions if definition.value is None)]
    parts = [part for term in terms for part in walk(term)]
    bounds = [part.upper for part in parts if isinstance(part, Big) and part.upper]
    sizes = [size for shape in scope.shapes.values() for size in shape]
    scope = scope.plus(counts=[name.key for name in names_in(*bounds, *sizes)])
    exponents: list[Term] = []
    for part in parts:
        with suppress(Undecided, Undefined):
            if isinstance(part, Pow) and names_in(part.exponent):
                exponents += [part.exponent] if isinstance(Evaluator(scope, Point(1, []))(part.base), Mat) else []
    return scope.plus(counts=[name.key for name in names_in(*exponents)])


def _bearing(evaluator: Evaluator, premises: list[Relation], claims: list[Relation]) -> list[Relation]:
    """The premises, and the assumptions that are tied to them or to the claims by a free name."""

    def stems(relation: Relation) -> set[str]:
        probe = Evaluator(evaluator.scope, evaluator.choose)
        with suppress(Undefined, Undecided):
            probe(relation[0]), probe(relation[2])
        return {name.stem for name in (*probe.free, *names_in(relation[0], relation[2]))}

    found, rest = list(premises), [(each, stems(each)) for each in evaluator.scope.assumptions]
    tied = set().union(*map(stems, (*premises, *claims))) if rest else set()
    while linked := [pair for pair in rest if pair[1] & tied]:
        found += [each for each, _ in linked]
        tied = tied.union(*(names for _, names in linked))
        rest = [pair for pair in rest if pair not in linked]
    return found


def _satisfying(scope: Scope, number: int, conditions: list[Relation]) -> Evaluator | None:
    equations = [each for each in conditions if each[1] == "="]
    evaluator = Evaluator(scope, Point(number, equations))
    if not all([holds_at(evaluator, each) for each in equations]):  # noqa: C419 (every name must be met)
        fixed = _given_outright(evaluator, equations) or _solved(evaluator, number, equations)
        evaluator = Evaluator(scope, Point(number, equations, fixed))
    return evaluator if all(holds_at(evaluator, each) for each in conditions) else None


def _given_outright(start: Evaluator, equations: list[Relation]) -> dict[Sym, Value]:
    """The value of x, if the only equation that fails is x = something without x."""
    failing = [each for each in equations if not holds_at(start, each)]
    name, _, body = failing[0]
    if len(failing) > 1 or not isinstance(name, Sym) or name not in start.free:
        return {}
    probe = Evaluator(start.scope, start.choose)
    value = probe(body)
    for each in (side for a, _, b in equations if (a, b) != (name, body) for side in (a, b)):
        probe(each)
    return {} if name in probe.free or isinstance(value, Multiple) or value == 0 else {name: value}


def _solved(start: Evaluator, number: int, equations: list[Relation]) -> dict[Sym, Value]:
    """New values for as many names as the equations are jointly linear in; failing that, for one by its roots."""
    scope, rng = start.scope, random.Random(number)
    names = [name for name in start.free if name.key not in scope.counts]
    names = [name for name in names if not any(_says_orthonormal(each, name) for each in equations)]
    rng.shuffle(names)
    chosen: dict[Sym, Value] = {}
    residuals: list[Scalar] = []
    fallback: dict[Sym, Value] = {}
    for name in names:
        now, fresh = start.free[name], Sym(f"solved{len(chosen)}")
        variable: Value = unknowns(fresh, now.shape) if isinstance(now, Mat) else symbol(fresh).value()
        if isinstance(now, Mat) and len(entries(now)) > 9:
            continue
        spend(100 * len(entries(now)))
        with suppress(Undefined, Undecided):
            trying = Evaluator(scope, Point(number, equations, chosen | {name: variable}))
            found = [numerator(each) for a, _, b in equations for each in entries(subtract(trying(a), trying(b)))]
            if all(map(_is_linear, found)):
                chosen[name], residuals = variable, found
            elif not chosen and not isinstance(now, Mat) and (curved := [each for each in found if symbols(each)]):
                real = [each for each, _ in roots_of(curved[0], symbol(fresh)) if is_real(each)]
                fallback = {name: rng.choice(real)} if real else fallback
    if not chosen or fallback and rng.random() < 0.5:
        return fallback or _by_one_entry(start, number, equations, names)
    old = {
        _only(a): b for name, v in chosen.items() for a, b in zip(entries(v), entries(start.free[name]), strict=True)
    }
    solution = _linear_solution(residuals, old)
    return {
        name: v.map(lambda a: solution[_only(a)]) if isinstance(v, Mat) else solution[_only(entries(v)[0])]
        for name, v in chosen.items()
    }


def _by_one_entry(start: Evaluator, number: int, equations: list[Relation], names: list[Sym]) -> dict[Sym, Value]:
    """A matrix with its first entry changed, for an equation such as |A| = 3 that is linear in that entry."""
    unknown = symbol(Sym("solved"))
    for name in names:
        if isinstance(now := start.free[name], Mat):
            varied = Mat(((unknown.value(), *now.rows[0][1:]), *now.rows[1:]))
            trying = Evaluator(start.scope, Point(number, equations, {name: varied}))
            with suppress(Undefined, Undecided):
                gaps = [numerator(x) for a, _, b in equations for x in entries(subtract(trying(a), trying(b)))]
                if symbols(*gaps) and all(map(_is_linear, gaps)):
                    solution = _linear_solution(gaps, {unknown: now.rows[0][0]})
                    return {name: varied.map(partial(substitute, values=solution))}
    return {}


def _only(value: Scalar) -> Generator:
    return next(iter(symbols(value)))


def _is_linear(value: Scalar) -> bool:
    inside_function = any(each.symbols and each.symbols != {each} for each in generators(value))
    return not inside_function and all(sum(e for each, e in m if each.symbols) <= 1 for m in parts(value)[0])


def _linear_solution(residuals: list[Scalar], old: dict[Generator, Scalar]) -> dict[Generator, Scalar]:
    """A solution that keeps the old values of the free unknowns."""
    rows = [
        [*([*coefficients(each, unknown), ZERO, ZERO][1] for unknown in old), substitute(each, old)]
        for each in residuals
    ]
    form, pivots = matrices.reduce(Mat.of(rows))
    order, solution = list(old), dict(old)
    for row, j in zip(form.rows, pivots, strict=False):
        if j < len(order):
            solution[order[j]] -= row[-1]
    return solution


def tried(
    claims: list[Relation], scope: Scope, premises: list[Relation] | None = None, numbers: range = ALL
) -> Verdict:
    """``wrong`` with the first counterexample, ``tested`` if enough trials pass, else ``unchecked``."""
    passed, undecided, reason = 0, 0, say("kernel.no-trials")
    for evaluator in points(scope, premises or [], claims, numbers):
        try:
            for claim in claims:
                left, right = evaluator(claim[0]), evaluator(claim[2])
                reals = (*entries(left), *entries(right), *_square_roots(claim, evaluator))
                if not all(map(is_real, reals)) and not _is_complex(claim, evaluator):
                    raise Undefined("value.not-real")
                if not holds_at(evaluator, claim):
                    at = sorted(evaluator.free.items(), key=lambda pair: pair[0].order)
                    point = tuple((name, term_of(value, scope)) for name, value in at)
                    failure = say("kernel.counterexample")
                    return Verdict("wrong", failure, "value", term_of(left, scope), term_of(right, scope), point)
        except Undefined as error:
            reason = error.message
            continue
        except Undecided:
            if (undecided := undecided + 1) > passed:
                raise
            continue
        if (passed := passed + 1) == ENOUGH:
            break
    if passed < FEWEST:
        return Verdict("unchecked", reason)
    if numbers == ALL and any(sign in ("<", "<=", ">", ">=") for _, sign, _ in claims):
        with suppress(Undecided, LimitError):
            if (far := tried(claims, scope, premises, FAR)).status == "wrong":
                return far
    return TESTED


def _square_roots(claim: Relation, evaluator: Evaluator) -> list[Scalar]:
    """They must be real as well as the sides: ‖(√a, √b)‖² speaks of a, b ≥ 0."""
    roots = (part for side in sides([claim]) for part in _outside_sums(side) if _is_square_root(part))
    return [entry for root in roots for entry in entries(evaluator(root))]


def _outside_sums(term: Term) -> Iterator[Term]:
    yield term
    for part in () if isinstance(term, Big | Deriv) else children(term):
        yield from _outside_sums(part)


def _is_square_root(term: Term) -> TypeGuard[Call]:
    return isinstance(term, Call) and term.name == "sqrt"


def _is_complex(claim: Relation, evaluator: Evaluator) -> bool:
    """Whether the claim, or a definition that it uses, has complex numbers of its own."""
    used = [evaluator.scope.names[key] for key in evaluator.used if key in evaluator.scope.names]
    terms: list[Term] = [claim[0], claim[2], *(each.term for each in used)]
    values = [entry for each in used if each.value is not None for entry in entries(each.value)]
    parts = [part for term in terms for part in walk(term)]
    has_imaginary_root = any(_is_square_root(part) and _is_negative_number(part.args[0]) for part in parts)
    return Const("i") in parts or has_imaginary_root or not all(map(is_real, values))


def _is_negative_number(term: Term) -> bool:
    return build.is_negative(term) and all(isinstance(part, Neg | Num) for part in walk(term))
