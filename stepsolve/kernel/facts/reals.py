"""That no real values meet a condition. It is decided for one letter; for more, it may be true and not be shown."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import product

from stepsolve.exact.decide import evident_sign, is_real
from stepsolve.exact.factoring import factorise
from stepsolve.exact.numbers import ZERO, Generator, Scalar, by_powers, generators, symbols
from stepsolve.exact.polynomials import from_ring, in_ring, is_rational_polynomial
from stepsolve.exact.radicals import roots_of
from stepsolve.kernel.algebra.signs import ALLOWED, ANY, Known, Signs, sample_points
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.formulas import Atom, Either, Formula, all_of, conjuncts, put
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided

Change = dict[Generator, Scalar]
_MOST_FOR_GROEBNER = 7  # letters


def implies(premise: Formula, conclusion: Formula) -> bool:
    return all(is_impossible(all_of((premise, c.negated(part)))) for part in conjuncts(conclusion))


def is_impossible(formula: Formula) -> bool:
    spend(100)
    formula = c.propagated(formula)
    if formula in (c.TRUE, c.FALSE):
        return formula == c.FALSE
    letters = c.letters_of(formula)
    if (changes := forced(formula, letters)) is not None:
        return all(is_impossible(put(formula, change)) for change in changes)
    if (groups := c.components(formula, letters))[1:]:
        return any(map(is_impossible, groups))
    if len(letters) == 1 and (points := line_points(formula, *letters)):
        return all(put(formula, dict.fromkeys(letters, point)) == c.FALSE for point in points)
    if alternatives := divided(formula):
        return all(map(is_impossible, alternatives))
    return _are_incompatible(list(c.atoms_of(formula)))


def slope_of(value: Scalar, letter: Generator) -> Scalar | None:
    """The coefficient of the letter, if the value is of the first degree in it."""
    if any(letter in own.symbols and own is not letter for own in generators(value)):
        return None
    powers = by_powers(value, letter)
    return powers[1] if max(powers) == 1 else None


def solved_outright(formula: Formula, unknowns: Collection[Generator]) -> Change | None:
    """The value of an unknown that an equation has with a constant coefficient."""
    for value in sorted(c.equations_of(formula), key=lambda own: len(symbols(own))):
        for letter in sorted(symbols(value).intersection(unknowns), key=lambda own: -own.serial):
            if (slope := slope_of(value, letter)) is not None and not symbols(slope):
                return {letter: letter.value() - value / slope}
    return None


def forced(formula: Formula, unknowns: Collection[Generator]) -> list[Change] | None:
    """Every value that some equation leaves to one of the unknowns. None if no equation is so simple."""
    if change := solved_outright(formula, unknowns):
        return [change]
    for value in c.equations_of(formula):
        letter, *others = symbols(value)
        with suppress(Undecided):
            if letter in unknowns and not others:
                return [{letter: root} for root, _ in roots_of(value, letter) if is_real(root)]
    return None


def line_points(formula: Formula, letter: Generator) -> list[Scalar]:
    """A point of each stretch on which no atom changes. Empty if an atom is no polynomial."""
    try:
        return sample_points([atom.value for atom in c.atoms_of(formula)], letter)
    except Undecided:
        return []


def divided(formula: Formula) -> list[Formula]:
    """Simpler conditions, of which one holds just when this does. Empty if it is a list of irreducible atoms."""
    atoms = [part for part in conjuncts(formula) if isinstance(part, Atom)]
    choices = sorted((part for part in conjuncts(formula) if isinstance(part, Either)), key=lambda own: len(own.parts))

    def with_each(part: Formula, ways: Collection[Formula]) -> list[Formula]:
        rest = [own for own in conjuncts(formula) if own is not part]
        return [all_of((*rest, way)) for way in ways] or [c.FALSE]

    for atom in sorted(atoms, key=lambda own: own.signs != c.ZERO_ONLY):
        if (ways := _by_factors(atom)) is not None:
            return with_each(atom, ways)
    return with_each(choices[0], choices[0].parts) if choices else []


def _by_factors(atom: Atom) -> list[Formula] | None:
    number, factors = factorise(atom.value)
    varying = [(factor, count) for factor, count in factors if symbols(factor)]
    if len(varying) == 1 and varying[0][1] == 1 or not all(is_real(factor) for factor, _ in factors):
        return None
    ways = [c.zero(factor) for factor, _ in varying] if 0 in atom.signs else []
    if atom.signs >= ALLOWED["!="]:
        return [*ways, all_of(c.signed(factor, ALLOWED["!="]) for factor, _ in varying)]
    for sides in product((1, -1), repeat=len(varying)) if atom.signs != c.ZERO_ONLY else ():
        value: Scalar = number
        for factor, count in factors:
            value *= (sides[varying.index((factor, count))] if symbols(factor) else factor) ** count
        if c.signed(value, atom.signs) == c.TRUE:
            ways.append(all_of(c.signed(own, frozenset([side])) for (own, _), side in zip(varying, sides, strict=True)))
    return ways


def _are_incompatible(atoms: list[Atom]) -> bool:
    known = Known(tuple((atom.value, atom.signs) for atom in atoms))
    if any(not known.signs(atom.value) & atom.signs for atom in atoms):
        return True
    if ways := next(_with_fewer_letters(atoms), None):
        return all(map(is_impossible, ways))
    formula = all_of(atoms)
    simple = (value for value in consequences(c.equations_of(formula)) if _is_simple(value))
    richer = all_of((formula, *map(c.zero, simple)))
    return richer != formula and is_impossible(richer)


def _with_fewer_letters(atoms: list[Atom]) -> Iterator[list[Formula]]:
    """Conditions of which one follows from the atoms: with a letter of an equation, or of inequalities, taken out."""
    formula = all_of(atoms)
    for value in c.equations_of(formula):
        for letter in sorted(symbols(value), key=lambda own: own.serial):
            if (slope := slope_of(value, letter)) is not None:
                others = all_of(atom for atom in atoms if atom.value != value)
                general = (c.signed(slope, ALLOWED["!="]), put(others, {letter: letter.value() - value / slope}))
                yield [all_of(general), all_of((others, c.zero(slope), c.zero(value - slope * letter.value())))]
        if evident_sign(value, weak=True) and (squares := _square_terms(value)):
            yield [all_of((*(atom for atom in atoms if atom.value != value), *map(c.zero, squares)))]
    for letter in sorted(c.letters_of(formula), key=lambda own: own.serial):
        bounds = [atom for atom in atoms if letter in symbols(atom.value) and atom.signs != ALLOWED["!="]]
        slopes = [slope_of(atom.value, letter) for atom in bounds]
        if bounds and all(slope is not None and not symbols(slope) for slope in slopes):
            yield [all_of((*(atom for atom in atoms if letter not in symbols(atom.value)), *_between(bounds, letter)))]


def _square_terms(value: Scalar) -> list[Scalar]:
    """The terms of a sum, if it has several."""
    letter = min(symbols(value), key=lambda own: own.serial)
    rest = by_powers(value, letter).get(0, ZERO)
    return [rest, value - rest] if rest != 0 and rest != value else []


def _between(bounds: list[Atom], letter: Generator) -> Iterator[Formula]:
    """Fourier and Motzkin: each lower bound is below each upper one."""
    gaps: list[tuple[Scalar, Signs]] = []  # the letter less a bound, and the signs that this may have
    for atom in bounds:
        slope = by_powers(atom.value, letter)[1]
        side = 1 if c.signed(slope, ALLOWED[">"]) == c.TRUE else -1
        gaps.append((atom.value / slope, frozenset(side * own for own in atom.signs)))
    for (above, of_lower), (below, of_upper) in product(gaps, repeat=2):
        if -1 not in of_lower and 1 not in of_upper:
            yield c.signed(above - below, ANY - {-1} - (set() if 0 in of_lower & of_upper else {0}))


def consequences(equations: list[Scalar]) -> list[Scalar]:
    """A triangular Gröbner basis of a few rational polynomials."""
    from sympy.polys.groebnertools import groebner

    letters = tuple(sorted(symbols(*equations), key=lambda own: own.serial))
    usable = [value for value in equations if is_rational_polynomial(value, letters)]
    if len(usable) < 2 or len(letters) > _MOST_FOR_GROEBNER:
        return []
    spend(2_000 * len(usable))
    ring, elements = in_ring(usable, letters, "lex")
    return [from_ring(element, letters) for element in groebner(elements, ring)]


def _is_simple(value: Scalar) -> bool:
    return len(symbols(value)) <= 1
