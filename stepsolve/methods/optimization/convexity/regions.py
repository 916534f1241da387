"""Build a convex set from conditions, one at a time, and find the shapes of functions on it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from stepsolve.exact.domains import domain_of, is_monotone_along_lines
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.exact.polynomials import Unknowns, affine_row, has_degree, monomials
from stepsolve.exact.radicals import sqrt
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.methods.arithmetic import dot
from stepsolve.methods.optimization.convexity.curvature import Curvature, Finder, sides_of
from stepsolve.methods.optimization.forms import opposite, standard
from stepsolve.methods.optimization.tools.points import inner_point, value_at
from stepsolve.methods.optimization.tools.signs import Fact, Prover, fact_of, is_rational_function, line_points, meets
from stepsolve.methods.optimization.tools.simplex import solved
from stepsolve.model import build as b
from stepsolve.model.certificates import Convexity, Piece, Shape
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Sym, Term, substitute


@dataclass(frozen=True, slots=True)
class Proof:
    """A certificate, with the Hessians that its explanation shows."""

    certificate: Convexity
    curvatures: dict[Shape, Curvature]


class Region:
    """The conditions that are shown to keep the set convex are its ``pieces``; the others are ``left`` out.

    With ``flat``, the affine equations are first solved for the last variables, which are then put out of everything.
    """

    def __init__(
        self, conditions: Sequence[Chain], variables: Sequence[Sym], terms: Sequence[Term] = (), flat: bool = False
    ) -> None:
        self.unknowns: Unknowns = tuple(map(symbol, variables))
        self.solved = _eliminated(conditions, variables) if flat else {}
        stated = (relation(self.put(each.terms[0]), each.links[0].sign, self.put(each.terms[1])) for each in conditions)
        self.left = sorted(dict.fromkeys(stated), key=lambda each: not has_degree(1, fact_of(each)[0], self.unknowns))
        self.pieces: list[Piece] = []
        everything = [*terms, *(side for each in conditions for side in each.terms)]
        has_roots = any(each.links[0].sign == ">=" for each in domain_of(*everything))
        self._inner = inner_point(conditions, variables) if has_roots else None
        self._at = dict(zip(variables, self._inner, strict=True)) if self._inner else None
        prover = Prover()
        self.finder = Finder(self.unknowns, prover, prover)
        while piece := next((piece for each in self.left for piece in self._pieces(each)), None):
            self._add(piece)

    def put(self, term: Term) -> Term:
        return substitute(term, dict[Term, Term](self.solved.items())) if self.solved else term

    def proof(self, *shapes: Shape) -> Proof:
        lemmas, inner = tuple(dict.fromkeys(self.finder.prover.lemmas)), self._inner and tuple(self._inner)
        certificate = Convexity(tuple(self.pieces), shapes, lemmas, inner or None, tuple(self.solved.items()))
        return Proof(certificate, self.finder.curvatures)

    def convex(self, term: Term, finder: Finder | None = None) -> Shape | None:
        found = (finder or self.finder).shape(self.put(term))
        return found if found and 1 in sides_of(found) else None

    def _add(self, piece: Piece) -> None:
        value, sign = fact_of(piece.condition)
        facts: list[Fact] = [(value, sign), *([(scalar_of(piece.shape.term), sign)] if piece.shape else [])]
        facts += [(-scalar_of(piece.helpers[0]), "<")] if piece.rule == "epigraph" else []
        within = piece.rule == "sublevel" and self._at and value_at(standard(piece.condition)[0], self._at)
        inside = self.finder.inside.given(*facts, (value, "<" if within else sign))
        self.finder = replace(self.finder, prover=self.finder.prover.given(*facts), inside=inside)
        self.pieces.append(piece)
        self.left.remove(piece.condition)

    def _pieces(self, condition: Chain) -> Iterator[Piece]:
        """Each way in which the condition is shown to keep the set convex."""
        (term, sign), prover = standard(condition), self.finder.prover
        value = scalar_of(term)
        if not self.finder.is_defined(*condition.terms):
            return
        if sign != "!=" and symbols(value) and has_degree(1, value, self.unknowns):
            yield Piece("sublevel", condition, Shape("affine", term, "affine"))
        if prover.shows((value, sign)):
            yield Piece("implied", condition)
        if sign != "!=" and (shape := self.convex(term)) and (sign != "=" or shape.kind == "affine"):
            yield Piece("sublevel", condition, shape)
        if self._is_interval(condition):
            yield Piece("interval", condition)
        if sign != "!=" and is_monotone_along_lines(term, self.unknowns):
            yield Piece("monotone", condition)
        if sign == "=":
            signed = (each for each in (term, opposite(term)) if prover.prove(scalar_of(each)))
            yield from (Piece("one-sided", condition, shape) for shape in map(self.convex, signed) if shape)
        elif sign != "!=":
            yield from self._epigraphs(condition, value)
            yield from self._cones(condition, value)

    def _is_interval(self, condition: Chain) -> bool:
        fact = fact_of(condition)
        if len(symbols(fact[0])) != 1:
            return False
        (unknown,) = symbols(fact[0])
        facts = [fact, *(each for each in self.finder.prover.facts if symbols(each[0]) == {unknown})]
        if not all(is_rational_function(value, unknown) for value, _ in facts):
            return False
        inside = (meets(facts, unknown, at) for at in line_points((value for value, _ in facts), unknown))
        return sum(key for key, _ in itertools.groupby(inside)) <= 1

    def _epigraphs(self, condition: Chain, value: Scalar) -> Iterator[Piece]:
        """c − ay ≤ 0, with a positive, says that y is at least c/a."""
        prover = self.finder.prover
        for unknown, side in itertools.product(self.unknowns[::-1], (1, -1)):
            if not has_degree(1, value, (unknown,)):
                continue
            slope, c = affine_row(value, (unknown,))
            a, y = -side * slope, side * unknown.value()
            weakly = (
                has_degree(1, a, self.unknowns) and prover.prove(a) and prover.prove(c, fact_of(condition)[1] != "<")
            )
            if symbols(a) and (prover.positive(a) or weakly):
                finder = replace(
                    self.finder, prover=prover.given((-a, "<")), inside=self.finder.inside.given((-a, "<"))
                )
                if shape := self.convex(b.sub(written(c / a), written(y)), finder):
                    yield Piece("epigraph", condition, shape, (written(a), written(y), written(c)))

    def _cones(self, condition: Chain, value: Scalar) -> Iterator[Piece]:
        """q ≤ r², with r not negative, says that √q is at most r. A product yz is ((y + z)/2)² less a square."""
        prover = self.finder.prover
        for exponents, coefficient in (monomials(value, self.unknowns) or {}).items():
            if sum(exponents) != 2 or symbols(coefficient) or not prover.positive(-coefficient):
                continue
            mean = dot([each.value() for each in self.unknowns], [Fraction(e, 2) for e in exponents])
            for r in (side * sqrt(-coefficient) * mean for side in (1, -1)):
                q = value + r * r
                if (
                    prover.prove(r)
                    and prover.prove(q)
                    and (shape := self.convex(b.sub(b.sqrt(written(q)), written(r))))
                ):
                    yield Piece("cone", condition, shape, (written(q), written(r)))


def _eliminated(conditions: Sequence[Chain], variables: Sequence[Sym]) -> dict[Sym, Term]:
    """The last variables in terms of the first, by the affine equations."""
    unknowns: Unknowns = tuple(map(symbol, variables[::-1]))
    facts = map(fact_of, conditions)
    rows = [affine_row(value, unknowns) for value, sign in facts if sign == "=" and has_degree(1, value, unknowns)]
    if not rows or not (found := solved(rows, len(unknowns))):
        return {}
    start, directions = found
    free: list[Scalar] = [unknowns[k].value() for k in directions]
    values = {
        name: start[j] + (dot(free, [each[j] for each in directions.values()]) if free else ZERO)
        for j, name in enumerate(variables[::-1])
        if j not in directions
    }
    return {name: written(values[name]) for name in variables if name in values}
