"""Points and values that may hold roots with no closed form, which must be named before they are written."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from stepsolve.exact.generators import Root, Surd, symbol
from stepsolve.exact.numbers import Generator, Scalar, by_powers, generators, horner, numerator
from stepsolve.methods.optimization.kkt.active_sets import Found
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.points import has_root, value_at
from stepsolve.methods.optimization.tools.simplex import Vector
from stepsolve.methods.optimization.writing import evaluation, shown_point
from stepsolve.methods.roots import listed_roots
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Roots
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.programs import Point


def roots_in(values: Iterable[Scalar]) -> Iterator[Root]:
    for each in (each for value in values for each in sorted(generators(value), key=lambda each: each.serial)):
        yield from [each] if isinstance(each, Root) else roots_in(each.modulus)


class Naming:
    def __init__(self, problem: Standard) -> None:
        self.problem, self.sheet = problem, problem.sheet
        self._lists: dict[Generator, Roots] = {}  # the claim that names each root
        self._numbered: Counter[Sym] = Counter()

    def named(self, found: Iterable[Found]) -> list[Roots]:
        """The lists of roots that give these points and multipliers the names that they are written in."""
        claims = []
        for each in found:
            names = (*self.problem.variables, *self.problem.multipliers)
            values = dict(zip(names, (*each.point, *(each.multipliers or ())), strict=False))
            for root in roots_in(values.values()):
                if root not in self._lists:
                    own = next((name for name, value in values.items() if value == root.value()), None)
                    self._name(root, own if own and not self._clashes(own) else self.sheet.fresh("r", "ρ"))
                claims.append(self._lists[root])
        return list(dict.fromkeys(claims))

    def _clashes(self, name: Sym) -> bool:
        """Whether numbering the name could give one that is in use."""
        return any(each.name == name.name and len(each.sub) > len(name.sub) for each in self.problem.variables)

    def _name(self, root: Root, name: Sym) -> None:
        polynomial = numerator(horner(root.modulus, symbol(name).value()))
        claim, listed = listed_roots(self.sheet, polynomial, symbol(name), self._numbered[name] + 1)
        self._numbered[name] += len(listed)
        self._lists |= {each.root: claim for each in listed if each.root}

    def point(self, values: Sequence[Scalar]) -> Point:
        return shown_point(self.sheet, values)

    def value(self, term: Term, point: Vector, *heads: Term) -> Chain:
        at = self.problem.named(point)
        return self.sheet.with_decimal(evaluation(self.sheet, term, at, *heads), value_at(term, at))

    def exact(self, value: Scalar) -> Term:
        """The value, with a square root that every term has taken out."""
        for each in generators(value):
            if isinstance(each, Surd) and has_root(each.modulus) and list(powers := by_powers(value, each)) == [1]:
                return b.mul(self.sheet.term(powers[1]), self.sheet.term(each.value()))
        return self.sheet.term(value)
