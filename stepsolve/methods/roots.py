"""List the roots of a polynomial: by square roots where those serve, and otherwise by name, with certain decimals."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepsolve.exact.decide import rounded
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import Root, Surd, Symbol
from stepsolve.exact.numbers import ZERO, Scalar, coefficients, generators, product, symbols
from stepsolve.exact.radicals import roots_of, sqrt
from stepsolve.exact.trigonometry import forms
from stepsolve.exact.written import decimal
from stepsolve.messages.errors import NoAnswer
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Roots, chain, relation
from stepsolve.model.terms import Sym, Term


@dataclass(frozen=True, slots=True)
class Listed:
    """A root, with one name for each time that it occurs."""

    value: Scalar
    names: tuple[Sym, ...]

    @property
    def name(self) -> Sym:
        return self.names[0]

    @property
    def root(self) -> Root | None:
        """Set when the root can be written only by its name."""
        return next((each for each in generators(self.value) if isinstance(each, Root)), None)


def listed_roots(
    sheet: Worksheet,
    polynomial: Scalar,
    unknown: Symbol,
    first: int = 1,
    shown: Term | None = None,
    roots: Sequence[tuple[Scalar, int]] = (),
) -> tuple[Roots, list[Listed]]:
    """The claim that lists every root, real ones first and descending. The names are the unknown's, numbered.

    The ``roots`` of a polynomial with parameters are handed in.
    """
    found: list[Listed] = []
    for value, count in roots or roots_of(polynomial, unknown):
        number = first + sum(len(each.names) for each in found)
        found.append(
            Listed(value, tuple(b.sym(unknown.name.name, *unknown.name.sub, number + k) for k in range(count)))
        )
    places = sheet.digits
    while any(each.root for each in found) and not _tells_apart(found, places):
        places += 1
    lines = []
    for each in found:
        if each.root:
            sheet.names.setdefault(each.root, each.name)
            lines.append(chain(*each.names).then("approx", decimal(each.value, places)))
        elif len(symbols(polynomial)) > 1:
            lines.append(chain(*each.names, sheet.term(each.value)))
        else:
            lines.append(sheet.with_decimal(chain(*each.names, sheet.term(each.value)), each.value))
    return Roots(relation(shown or sheet.factored(polynomial), "=", 0), unknown.name, tuple(lines)), found


def roots_in_parameters(factors: Sequence[tuple[Scalar, int]], unknown: Symbol) -> list[tuple[Scalar, int]]:
    """The roots of monic factors, as formulas that hold for all values of the parameters."""
    roots: dict[Scalar, int] = {}
    for factor, count in factors:
        if any(isinstance(own, Root) for own in generators(factor)):
            raise NoAnswer("spectral.special-values")
        match coefficients(factor, unknown):
            case [constant, _]:
                values = [-constant]
            case [constant, linear, _]:
                gap = either_root(linear**2 - 4 * constant)
                values = [(gap - linear) / 2, (-gap - linear) / 2]
            case longer:
                raise NoAnswer("spectral.long-factor", degree=len(longer) - 1)
        for value in values:
            same = next((known for known in roots if not known - value), value)
            roots[same] = roots.get(same, 0) + count
    return list(roots.items())


def either_root(value: Scalar) -> Scalar:
    """One of the two square roots, with square factors taken out whatever their sign: 2b rather than √(4b²)."""
    if not value:
        return ZERO

    def root_of(form: Scalar) -> Scalar:
        outside = product(factor ** (count // 2) for factor, count in factorise(form)[1])
        return outside * sqrt(form / outside**2)

    return min(map(root_of, forms(value)), key=_count_of_radicals)


def _count_of_radicals(value: Scalar) -> int:
    """Those of whole numbers are not counted."""
    return sum(isinstance(own, Surd) and not own.plain for own in generators(value))


def _tells_apart(roots: list[Listed], places: int) -> bool:
    """Whether so many places show each root as different from the others, and from zero."""
    shown = [rounded(each.value, places) for each in roots]
    return len(set(shown)) == len(roots) and all(
        any(own) or not each.root for own, each in zip(shown, roots, strict=True)
    )
