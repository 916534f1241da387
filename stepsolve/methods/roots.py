"""List the roots of a polynomial: by square roots where those serve, and otherwise by name, with certain decimals."""

from dataclasses import dataclass

from stepsolve.exact.decide import rounded
from stepsolve.exact.generators import Root, Symbol
from stepsolve.exact.numbers import Scalar, generators
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.written import decimal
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
    sheet: Worksheet, polynomial: Scalar, unknown: Symbol, first: int = 1, shown: Term | None = None
) -> tuple[Roots, list[Listed]]:
    """The claim that lists every root, real ones first and descending. The names are the unknown's, numbered."""
    found: list[Listed] = []
    for value, count in roots_of(polynomial, unknown):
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
        else:
            lines.append(sheet.with_decimal(chain(*each.names, sheet.term(each.value)), each.value))
    return Roots(relation(shown or sheet.factored(polynomial), "=", 0), unknown.name, tuple(lines)), found


def _tells_apart(roots: list[Listed], places: int) -> bool:
    """Whether so many places show each root as different from the others, and from zero."""
    shown = [rounded(each.value, places) for each in roots]
    return len(set(shown)) == len(roots) and all(
        any(own) or not each.root for own, each in zip(shown, roots, strict=True)
    )
