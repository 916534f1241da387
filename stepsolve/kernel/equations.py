"""Whether conditions follow from conditions: "these equations are equivalent", not "these expressions are equal".

Whatever stands in a denominator is taken to be nonzero, since it was written there; and so with an inverse.
"""

from contextlib import suppress
from itertools import permutations, starmap

from stepsolve.exact.calculus import replace
from stepsolve.exact.generators import Symbol
from stepsolve.exact.ideals import has_no_solution
from stepsolve.exact.numbers import Generator, Scalar, by_powers, denominator, generators, numerator, symbols, total
from stepsolve.kernel.any_size import AnySize
from stepsolve.kernel.differentials import as_derivatives, varying
from stepsolve.kernel.evaluate import Evaluator
from stepsolve.kernel.logarithms import are_equal
from stepsolve.kernel.matrices import Mat, reduce
from stepsolve.kernel.scope import Relation, Scope
from stepsolve.kernel.signs import ALLOWED, Fact, facts, is_nonzero, possible_signs
from stepsolve.kernel.trials import tried
from stepsolve.kernel.values import entries, subtract
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.build import ONE, ZERO
from stepsolve.model.terms import Frac, walk
from stepsolve.model.verdicts import HOLDS, Verdict


def implies(premises: list[Relation], claims: list[Relation], scope: Scope) -> Verdict:
    for proof in (is_proved, _at_any_size, _by_logarithms):
        with suppress(Undecided, Undefined):
            if proof(premises, claims, scope):
                return HOLDS
    if premises or len(claims) != 1 or not varying(claims, scope):
        return tried(claims, scope, premises)
    claim, inner, certain = as_derivatives(claims[0], scope)
    if (verdict := implies([], [claim], inner)).status == "wrong" and not certain:
        raise Undecided("kernel.no-variable")
    return verdict


def _by_logarithms(premises: list[Relation], claims: list[Relation], scope: Scope) -> bool:
    value = Evaluator(scope).scalar
    return all(sign == "=" and are_equal(value(left), value(right), scope, []) for left, sign, right in claims)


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
    known = [*facts(scope), *_gaps(evaluator, premises)]
    wanted = _gaps(evaluator, claims)
    for left, _, right in (*premises, *claims):
        for each in (*walk(left), *walk(right)):
            with suppress(Undecided, Undefined):
                if isinstance(each, Frac) and symbols(below := evaluator.scalar(each.bottom)):
                    known.append((below, ALLOWED["!="]))
    return _follow(known, wanted, scope)


def _follow(known: list[Fact], wanted: list[Fact], scope: Scope) -> bool:
    """Solve the equations that are linear in something, put the solutions into the rest, then try an ideal."""
    while found := _solvable(known, wanted, scope):
        known, wanted = ([(replace(value, found), signs) for value, signs in each] for each in (known, wanted))
    for value, signs in known:
        if not possible_signs(value, scope, known) & signs:
            return True  # the premises cannot hold
    zeros = [numerator(value) for value, signs in known if signs == {0} and value != 0]
    nonzero = [numerator(value) for value, signs in known if 0 not in signs and symbols(value)]
    for value, signs in wanted:
        if possible_signs(value, scope, known) <= signs:
            continue
        if 0 not in signs or value and not zeros:
            return False
        if value and not (
            _is_combination(numerator(value), zeros, known, scope)
            or has_no_solution(zeros, [numerator(value), *nonzero])
        ):
            return False
    return True


def _is_combination(value: Scalar, zeros: list[Scalar], known: list[Fact], scope: Scope) -> bool:
    """Whether the value is Σ cᵢ·zeroᵢ, with each cᵢ defined: a linear system whose coefficients have parameters."""
    values = [*zeros, value]
    names = frozenset[Generator]().union(*map(generators, values))
    unknowns = names - symbols(*(each for each, signs in known if signs != {0}))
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
    return not value - total(c * zero for c, zero in weighted) and all(
        is_nonzero(denominator(c), scope, known) for c, _ in weighted
    )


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


def _solvable(known: list[Fact], wanted: list[Fact], scope: Scope) -> dict[Generator, Scalar] | None:
    """A generator that an equation gives outright, and that hides inside no other."""
    everything = {each for value, _ in (*known, *wanted) for each in generators(value)}
    hidden = {name for each in everything if not isinstance(each, Symbol) for name in each.symbols}
    options = []
    for value, signs in known:
        for each in generators(top := numerator(value)) if signs == {0} else ():
            powers = by_powers(top, each)
            if each.symbols and not each.modulus and each not in hidden and set(powers) - {0} == {1}:
                options.append((len(symbols(powers[1])), not isinstance(each, Symbol), each.serial, each, powers))
    for *_, each, powers in sorted(options, key=lambda option: option[:3]):
        if is_nonzero(powers[1], scope, known):
            return {each: -powers.get(0, 0 * powers[1]) / powers[1]}
    return None
