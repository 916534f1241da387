"""What is said while a determinant of order n is worked.

A ``line`` equates the determinant's name with terms in which matrices have ellipses. Its step shows it as stated, and
the theorem proves it from the line before, for every n at which the matrices have room for their written rows.
Lines are identities of rational functions of the letters, so they hold wherever they divide by no zero.
"""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.claims import Axis, Chain, System, Theorem, relation
from stepsolve.model.patterns import lettered_divisors
from stepsolve.model.steps import Message, say, strung
from stepsolve.model.terms import Sym, Term, mentions

End = Literal["first", "last"]


def stated(*chains: Chain) -> System:
    return System(chains)


def nonzero(term: Term, *counts: Sym) -> list[System]:
    return [stated(relation(divisor, "!=", 0)) for divisor in lettered_divisors(term, *counts)]


def _axis(axis: Axis) -> Message:
    return say(f"pattern.{axis}")


def _end(axis: Axis, end: End) -> Message:
    return say(f"pattern.{end}", axis=_axis(axis))


@dataclass(frozen=True)
class Rewriting(Theorem):
    """The line is the one before it, with determinants replaced by what they equal."""

    line: Chain


@dataclass(frozen=True)
class _Weighted(Rewriting):
    """``weight`` is a formula in ``index``, the number of a line other than that at the ``end``."""

    axis: Axis
    end: End
    weight: Term
    index: Sym
    count: Sym

    def _words(self, key: str) -> Message:
        plain = "" if self.weight == b.ONE else "-negated" if self.weight == b.MINUS_ONE else "-weighted"
        named = {"axis": _axis(self.axis), "end": _end(self.axis, self.end), "index": self.index}
        sentence = say(f"pattern.{key}{plain}", weight=self.weight, **named)
        conditions = nonzero(self.weight, self.count, self.index)
        if not conditions:
            return sentence
        return say("pattern.supposing", conditions=strung(conditions, "pattern.and"), sentence=sentence)


@dataclass(frozen=True)
class Gathered(_Weighted):
    """Multiples of all the other lines are added to the one at this end, which leaves the determinant as it is."""

    def words(self) -> Message:
        return self._words("gather")


@dataclass(frozen=True)
class Spread(_Weighted):
    """Multiples of the line at this end are taken from all the others, which leaves the determinant as it is."""

    def words(self) -> Message:
        return self._words("spread")


@dataclass(frozen=True)
class Differenced(Rewriting):
    """From the last line back, a multiple of the one before is taken from each, which changes no determinant."""

    axis: Axis
    weight: Term

    def words(self) -> Message:
        key = "pattern.differences" if self.weight == b.ONE else "pattern.differences-weighted"
        return say(key, axis=_axis(self.axis), weight=self.weight)


@dataclass(frozen=True)
class FactorTaken(Rewriting):
    """A common factor of the first line comes outside."""

    axis: Axis
    factor: Term

    def words(self) -> Message:
        return say("pattern.factor", end=_end(self.axis, "first"), factor=self.factor)


@dataclass(frozen=True)
class FactorsTaken(Rewriting):
    """A common factor of each line comes outside. It is a formula in ``index``, the number of the line."""

    axis: Axis
    factor: Term
    index: Sym

    def words(self) -> Message:
        key = "pattern.factors" if mentions(self.factor, self.index) else "pattern.same-factors"
        return say(key, axis=_axis(self.axis), factor=self.factor, index=self.index)


@dataclass(frozen=True)
class Reversed(Rewriting):
    """To reverse the order of N lines takes N(N − 1)/2 exchanges, each of which changes the sign."""

    axis: Axis

    def words(self) -> Message:
        return say("pattern.reverse", axis=_axis(self.axis))


@dataclass(frozen=True)
class Expanded(Rewriting):
    """A determinant is the sum, along the line at this place, of each entry times its cofactor."""

    axis: Axis
    place: Term

    def words(self) -> Message:
        return say("pattern.expand", axis=_axis(self.axis), place=self.place)


@dataclass(frozen=True)
class LaplaceExpanded(Rewriting):
    """If two rows are zero outside the columns of the same numbers, Laplace's expansion along them has one term."""

    first: Term
    second: Term

    def words(self) -> Message:
        return say("pattern.laplace", first=self.first, second=self.second)


@dataclass(frozen=True)
class DiagonalProduct(Rewriting):
    """A triangular determinant is the product of its diagonal; by the antidiagonal, times (−1)^(N(N − 1)/2)."""

    is_anti: bool

    def words(self) -> Message:
        return say("pattern.antitriangular" if self.is_anti else "pattern.triangular")


@dataclass(frozen=True)
class Vandermonde(Rewriting):
    """If line k has the powers of xₖ from the zeroth up, the determinant is the product of xᵢ − xⱼ over j < i."""

    axis: Axis
    node: Term
    index: Sym

    def words(self) -> Message:
        return say("pattern.vandermonde", axis=_axis(self.axis), node=self.node, index=self.index)


@dataclass(frozen=True)
class Generalised(Theorem):
    """The line names the determinant of order n, of which the problem's is one."""

    line: Chain

    def words(self) -> Message:
        return say("pattern.generalise")


@dataclass(frozen=True)
class SmallOrders(Theorem):
    """Each line gives the determinant at one order that is a number."""

    lines: tuple[Chain, ...]
    wording: Literal["initial", "at-order"] = "initial"

    def words(self) -> Message:
        return say(f"pattern.{self.wording}")


@dataclass(frozen=True)
class Characteristic(Theorem):
    """This is the characteristic equation of the recurrence of the line before, and these are its two roots."""

    unknown: Sym
    polynomial: Term
    roots: tuple[Term, Term]

    def words(self) -> Message:
        first, second = (b.sym(self.unknown.name, k) for k in (1, 2))
        equation = stated(relation(self.polynomial, "=", 0))
        if self.roots[0] == self.roots[1]:
            roots = [stated(relation(first, "=", second).then("=", self.roots[0]))]
            return say("pattern.equal-roots", equation=equation, roots=roots)
        roots = [stated(relation(name, "=", root)) for name, root in zip((first, second), self.roots, strict=True)]
        return say("pattern.distinct-roots", equation=equation, roots=roots)


@dataclass(frozen=True)
class Induction(Theorem):
    """A formula that has the first values, and satisfies the recurrence of the line before, is the determinant.

    ``counts`` are those of the first values. The line puts the formula into the recurrence, and ends in the formula.
    """

    line: Chain
    count: Sym
    counts: tuple[int, ...]

    def words(self) -> Message:
        return say(
            "pattern.induction-first" if len(self.counts) == 1 else "pattern.induction-second",
            claim=stated(relation(self.line.terms[0], "=", self.line.terms[-1])),
            count=self.count,
            counts=list(self.counts),
            later=stated(relation(self.count, ">=", self.counts[-1] + 1)),
        )


@dataclass(frozen=True)
class SpecialCase(Theorem):
    """With this value for the letter, the line's formula has the first values and satisfies the recurrence."""

    line: Chain
    letter: Sym
    value: Term

    def words(self) -> Message:
        return say("pattern.special-case", condition=stated(relation(self.letter, "=", self.value)))


@dataclass(frozen=True)
class Unconditional(Theorem):
    """The last line divides by no letter. Both its sides are continuous, so it holds where the working divided by 0."""

    def words(self) -> Message:
        return say("pattern.unconditional")
