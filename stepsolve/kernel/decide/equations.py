"""Proofs that conditions follow from conditions, wherever every term in them is defined."""

from collections.abc import Callable
from contextlib import suppress
from itertools import permutations, starmap

from stepsolve.exact.calculus import replace
from stepsolve.exact.generators import Symbol
from stepsolve.exact.ideals import has_no_solution
from stepsolve.exact.numbers import Generator, Scalar, by_powers, generators, numerator, symbols, total
from stepsolve.kernel.algebra.logarithms import are_equal
from stepsolve.kernel.algebra.matrices import Mat, reduce
from stepsolve.kernel.algebra.signs import ALLOWED, Fact, Known
from stepsolve.kernel.algebra.values import entries, subtract
from stepsolve.kernel.decide.any_size import AnySize
from stepsolve.kernel.decide.differentials import varying
from stepsolve.kernel.decide.recurrences import by_recurrence
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.build import ONE, ZERO, sub
from stepsolve.model.terms import Frac, walk
from stepsolve.model.verdicts import Reason


def proof_of(premises: list[Relation], claims: list[Relation], scope: Scope) -> Reason | None:
    """The procedure that shows the claims to follow, if one does."""
    procedures: dict[Reason, Callable[[list[Relation], list[Relation], Scope], bool]] = {
        "algebra": is_proved,
        "any-size": _at_any_size,
        "logarithms": _by_logarithms,
        "recurrence": by_recurrence,
        "signs": _by_form,
    }
    for reason, procedure in procedures.items():
        with suppress(Undecided, Undefined):
            if procedure(premises, claims, scope):
                return reason
    return None


def _by_logarithms(premises: list[Relation], claims: list[Relation], scope: Scope) -> bool:
    evaluator = Evaluator(scope)
    return all(
        sign == "=" and are_equal(evaluator.scalar(left), evaluator.scalar(right), evaluator.known)
        for left, sign, right in claims
    )


def _by_form(premises: list[Relation], claims: list[Relation], scope: Scope) -> bool:
    """An inequality that is plain from the way that it is written, as a sum of squares is."""
    if any(sign == "=" or sign not in ALLOWED for _, sign, _ in claims):
        return False
    evaluator = Evaluator(scope)
    known = evaluator.known.given(*_gaps(evaluator, premises))
    return all(known.as_written(sub(left, right), evaluator.scalar) <= ALLOWED[sign] for left, sign, right in claims)


def _at_any_size(premises: list[Relation], claims: list[Relation], scope: Scope) -> bool:
    if not scope.shapes:
        return False
    reader, known = AnySize(scope, varying(claims, scope)), list[Fact]()
    if len(premises) == len(claims) == 1 and any(starmap(reader.are_one_system, permutations([*premises, *claims]))):
        return True
    wanted = [fact for each in claims for fact in reader.facts(each)]
    for each in (*scope.assumptions, *premises):
        with suppress(Undecided, Undefined):
            known += reader.facts(each, consequences=True)
    return _follow(known, wanted, scope)


def is_proved(premises: list[Relation], claims: list[Relation], scope: Scope) -> bool:
    evaluator = Evaluator(scope)
    known = [*evaluator.known.facts, *_gaps(evaluator, premises)]
    wanted = _gaps(evaluator, claims)
    for left, _, right in (*premises, *claims):
        for each in (*walk(left), *walk(right)):
            with suppress(Undecided, Undefined):
                if isinstance(each, Frac) and symbols(below := evaluator.scalar(each.bottom)):
                    known.append((below, ALLOWED["!="]))
    return _follow(known, wanted, scope)


def _follow(facts: list[Fact], wanted: list[Fact], scope: Scope) -> bool:
    """Solve the equations that are linear in something, put the solutions into the rest, then try an ideal."""
    assumed = Evaluator(scope).known
    while solved := _solvable(facts, wanted, assumed.given(*facts)):
        facts, wanted = ([(replace(value, solved), signs) for value, signs in group] for group in (facts, wanted))
    known = assumed.given(*facts)
    if any(not known.signs(value) & signs for value, signs in facts):
        return True  # the premises cannot hold
    zeros = [numerator(value) for value, signs in facts if signs == {0} and value != 0]
    nonzero = [numerator(value) for value, signs in facts if 0 not in signs and symbols(value)]
    for value, signs in wanted:
        if known.signs(value) <= signs:
            continue
        if signs == ALLOWED["!="] and zeros and has_no_solution([*zeros, numerator(value)], nonzero):
            continue
        if 0 not in signs or value and not zeros:
            return False
        if value and not (
            _is_combination(numerator(value), zeros, facts, known)
            or has_no_solution(zeros, [numerator(value), *nonzero])
        ):
            return False
    return True


def _is_combination(value: Scalar, zeros: list[Scalar], facts: list[Fact], known: Known) -> bool:
    """Whether the value is Σ cᵢ·zeroᵢ, with each cᵢ defined: a linear system whose coefficients have parameters."""
    values = [*zeros, value]
    names = frozenset[Generator]().union(*map(generators, values))
    unknowns = names - symbols(*(each for each, signs in facts if signs != {0}))
    if unknowns == names or not all(isinstance(each, Symbol) for each in names):
        return False
    rows = [
        [by_powers(each, name).get(1, 0 * each) for each in values]
        for name in sorted(unknowns, key=lambda each: each.serial)
    ]
    if not rows or unknowns & symbols(*(each for row in rows for each in row)):
        return False
    reduced, pivots = reduce(Mat.of(rows))
    if len(zeros) in pivots:
        return False
    weighted = [(row[-1], zeros[k]) for row, k in zip(reduced.rows, pivots, strict=False)]
    return not value - total(c * zero for c, zero in weighted) and all(known.is_defined(c) for c, _ in weighted)


def is_contradictory(conditions: list[Relation], scope: Scope) -> bool:
    """Whether it is shown that no real values satisfy the conditions."""
    return is_proved(conditions, [(ZERO, "=", ONE)], scope)


def _gaps(evaluator: Evaluator, relations: list[Relation]) -> list[Fact]:
    found: list[Fact] = []
    for left, sign, right in relations:
        gaps = entries(subtract(evaluator(left), evaluator(right)))
        if sign not in ALLOWED or sign != "=" and len(gaps) > 1:
            raise Undecided("kernel.sign")
        found += [(each, ALLOWED[sign]) for each in gaps]
    return found


def _solvable(facts: list[Fact], wanted: list[Fact], known: Known) -> dict[Generator, Scalar] | None:
    """A generator that an equation gives outright, and that hides inside no other."""
    everything = {each for value, _ in (*facts, *wanted) for each in generators(value)}
    hidden = {name for each in everything if not isinstance(each, Symbol) for name in each.symbols}
    options = []
    for value, signs in facts:
        for each in generators(top := numerator(value)) if signs == {0} else ():
            powers = by_powers(top, each)
            if each.symbols and not each.modulus and each not in hidden and set(powers) - {0} == {1}:
                options.append((len(symbols(powers[1])), not isinstance(each, Symbol), each.serial, each, powers))
    for *_, each, powers in sorted(options, key=lambda option: option[:3]):
        if known.is_nonzero(powers[1]):
            return {each: -powers.get(0, 0 * powers[1]) / powers[1]}
    return None
