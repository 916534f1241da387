"""Conditions on real letters: signs of polynomials, joined by "and" and "or"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import is_real, sign
from stepsolve.exact.numbers import Generator, Scalar, denominator, numerator, parts, symbols
from stepsolve.exact.written import content
from stepsolve.kernel.algebra.signs import ALLOWED, ANY, Signs
from stepsolve.messages.errors import Undecided, Undefined


@dataclass(frozen=True, slots=True)
class Atom:
    value: Scalar
    signs: Signs


@dataclass(frozen=True, slots=True)
class All:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Either:
    parts: tuple[Formula, ...]


Formula = Atom | All | Either
TRUE, FALSE = All(()), Either(())
ZERO_ONLY = ALLOWED["="]


def truth(holds: bool) -> Formula:
    return TRUE if holds else FALSE


def signed(value: Scalar, signs: Signs) -> Formula:
    """That the value, wherever it is defined, has one of the signs. Multiples of a polynomial give one atom."""
    if signs in (ANY, frozenset()):
        return truth(bool(signs))
    is_of_zero = signs in (ZERO_ONLY, ALLOWED["!="])
    if not value or not symbols(value):
        return truth(bool(value) != (0 in signs) if is_of_zero else sign(value) in signs)
    if not (is_of_zero or is_real(value)):
        raise Undecided("value.not-real")
    whole = numerator(value) * (1 if is_of_zero else denominator(value))
    if not symbols(whole):
        return signed(whole, signs)
    top = parts(whole)[0]
    side = 1 if top[max(top, key=lambda monomial: [(own.serial, power) for own, power in monomial])] > 0 else -1
    return Atom(whole * side / content(whole), frozenset(side * own for own in signs))


def zero(value: Scalar) -> Formula:
    return signed(value, ZERO_ONLY)


def all_of(formulas: Iterable[Formula]) -> Formula:
    signs: dict[Scalar, Signs] = {}
    others: dict[Formula, None] = {}
    for part in (own for formula in formulas for own in conjuncts(formula)):
        if isinstance(part, Atom):
            signs[part.value] = signs.get(part.value, ANY) & part.signs
        else:
            others[part] = None
        if part == FALSE or isinstance(part, Atom) and not signs[part.value]:
            return FALSE
    kept = (*(Atom(value, allowed) for value, allowed in signs.items()), *others)
    return kept[0] if len(kept) == 1 else All(kept)


def any_of(formulas: Iterable[Formula]) -> Formula:
    kept: dict[Formula, None] = {}
    for formula in formulas:
        if formula == TRUE:
            return TRUE
        kept |= dict.fromkeys(formula.parts if isinstance(formula, Either) else [formula])
    return next(iter(kept)) if len(kept) == 1 else Either(tuple(kept))


def negated(formula: Formula) -> Formula:
    if isinstance(formula, Atom):
        return Atom(formula.value, ANY - formula.signs)
    return (any_of if isinstance(formula, All) else all_of)(map(negated, formula.parts))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, All) else (formula,)


def atoms_of(formula: Formula) -> Iterator[Atom]:
    if isinstance(formula, Atom):
        yield formula
    else:
        for part in formula.parts:
            yield from atoms_of(part)


def letters_of(formula: Formula) -> frozenset[Generator]:
    return symbols(*(atom.value for atom in atoms_of(formula)))


def equations_of(formula: Formula) -> list[Scalar]:
    """The values that the formula outright says are zero."""
    return [part.value for part in conjuncts(formula) if isinstance(part, Atom) and part.signs == ZERO_ONLY]


def put(formula: Formula, values: Mapping[Generator, Scalar]) -> Formula:
    if not isinstance(formula, Atom):
        return (all_of if isinstance(formula, All) else any_of)(put(part, values) for part in formula.parts)
    if symbols(formula.value).isdisjoint(values):
        return formula
    try:
        return signed(substitute(formula.value, values), formula.signs)
    except Undefined:
        return FALSE


def propagated(formula: Formula) -> Formula:
    """With what its outright atoms say put into its alternatives."""
    known = {part.value: part.signs for part in conjuncts(formula) if isinstance(part, Atom)}

    def simplified(part: Formula) -> Formula:
        if not isinstance(part, Atom):
            return (all_of if isinstance(part, All) else any_of)(map(simplified, part.parts))
        possible = known.get(part.value, ANY)
        return TRUE if possible <= part.signs else part if possible & part.signs else FALSE

    simpler = all_of(part if isinstance(part, Atom) else simplified(part) for part in conjuncts(formula))
    return formula if simpler == formula else propagated(simpler)


def components(formula: Formula, letters: frozenset[Generator]) -> list[Formula]:
    """The conjuncts in groups that share none of the letters."""
    groups: list[tuple[frozenset[Generator], list[Formula]]] = []
    for part in conjuncts(formula):
        own = letters_of(part) & letters
        linked = [group for group in groups if group[0] & own]
        groups = [group for group in groups if not group[0] & own]
        groups.append((own.union(*(shared for shared, _ in linked)), [*(p for _, ps in linked for p in ps), part]))
    return [all_of(members) for _, members in sorted(groups, key=lambda group: len(group[0]))]
