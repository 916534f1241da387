"""Find why a function is convex or concave: by its Hessian, or by the rules of composition."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from stepsolve.exact.domains import as_power, domain_of, has_kink, smooth_domain
from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols, total
from stepsolve.exact.polynomials import Unknowns, gradient, has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.methods.arithmetic import Matrix, Rows, minor, scaled
from stepsolve.methods.optimization.forms import opposite
from stepsolve.methods.optimization.tools.signs import Lemma, Prover, fact_of, squares
from stepsolve.methods.optimization.tools.simplex import negative_direction
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.certificates import Kind, Shape
from stepsolve.model.terms import Term

Summand = tuple[Scalar, Term]
_MOST_SYMBOLIC = 4  # the order of a Hessian with symbols whose minors are all worked out
_MOST_MINORS = 3  # past this order, a Hessian of numbers is shown semidefinite by completing squares

HessianTest = Literal["diagonal", "leading", "principal", "squares"]


@dataclass(frozen=True, slots=True)
class Curvature:
    """A Hessian, and the minors of it (of its opposite, if the function is concave) that show the kind."""

    unknowns: Unknowns
    rows: Rows
    test: HessianTest
    minors: dict[tuple[int, ...], Lemma]

    @property
    def strict(self) -> bool:
        return self.test != "squares" and all(each.strict for each in self.minors.values())


def hessian(value: Scalar, unknowns: Unknowns) -> Rows:
    return [list(gradient(first, unknowns)) for first in gradient(value, unknowns)]


def part(rows: Matrix, chosen: Iterable[int], columns: Iterable[int] | None = None) -> Rows:
    kept = list(chosen)
    across = kept if columns is None else list(columns)
    return [[rows[i][j] for j in across] for i in kept]


def determinant(rows: Matrix) -> Scalar:
    if len(rows) == 1:
        return rows[0][0]
    if len(rows) > 3 and (lead := rows[0][0]) and not symbols(lead):
        return lead * determinant(
            [[a - row[0] * c / lead for a, c in zip(row[1:], rows[0][1:], strict=True)] for row in rows[1:]]
        )
    return total((-1) ** j * each * determinant(minor(rows, 0, j)) for j, each in enumerate(rows[0]) if each != 0)


def _kind(sides: set[int]) -> Kind | None:
    return "affine" if len(sides) == 2 else "convex" if 1 in sides else "concave" if sides else None


def sides_of(shape: Shape) -> set[int]:
    """The signs s for which s times the function is convex."""
    return {side for side, other in ((1, "concave"), (-1, "convex")) if shape.kind != other}


def _exponent(term: Term) -> Term | None:
    """u, if the term is the exponential of u."""
    match term:
        case t.Pow(t.Const("e"), exponent) | t.Call("exp", (exponent,)):
            return exponent
    return None


@dataclass
class Finder:
    """``inside`` proves on the interior of the region. ``curvatures`` keeps the Hessians, for the explanation."""

    unknowns: Unknowns
    prover: Prover
    inside: Prover
    curvatures: dict[Shape, Curvature] = field(default_factory=dict)

    def is_defined(self, *terms: Term) -> bool:
        return all(self.prover.shows(fact_of(each)) for each in domain_of(*terms))

    def shape(self, term: Term) -> Shape | None:
        if not self.is_defined(term):
            return None
        if has_degree(1, scalar_of(term), self.unknowns):
            return Shape("affine", term, "affine")
        is_small = len(symbols(scalar_of(term)).intersection(self.unknowns)) <= _MOST_MINORS
        if self._is_composed(term) and not (is_small and self._log_sum_exp(term)):  # the rule would only name it
            return self._by_form(term) or self._by_hessian(term)
        return self._by_hessian(term) or self._by_form(term)

    def _is_composed(self, term: Term) -> bool:
        """Whether it has a kink, a norm or a log-sum-exp, which the rules explain better than a Hessian does."""
        return has_kink(term) or any(self._log_sum_exp(each) or self._norm(each) for each in t.walk(term))

    def _is_constant(self, term: Term) -> bool:
        return {name.key for name in t.names_in(term)}.isdisjoint(getattr(each, "name").key for each in self.unknowns)  # noqa: B009

    def _by_hessian(self, term: Term) -> Shape | None:
        if has_kink(term) or not all(self.inside.shows(fact_of(each)) for each in smooth_domain(term)):
            return None
        value = scalar_of(term)
        unknowns = tuple(each for each in self.unknowns if each in symbols(value))
        rows = hessian(value, unknowns)
        if not any(each for row in rows for each in row):
            return None
        for side, kind in ((ONE, "convex"), (-ONE, "concave")):
            if found := self._minors(scaled(side, rows)):
                shape = Shape("hessian", term, "convex" if kind == "convex" else "concave")
                self.curvatures[shape] = Curvature(unknowns, rows, *found)
                return shape
        return None

    def _minors(self, rows: Rows) -> tuple[HessianTest, dict[tuple[int, ...], Lemma]] | None:
        size, numbers = len(rows), not symbols(*(each for row in rows for each in row))
        principal = (each for k in range(size) for each in itertools.combinations(range(size), k + 1))
        tests: dict[HessianTest, Iterable[tuple[int, ...]]] = {"diagonal": ((k,) for k in range(size))}
        if any(rows[i][j] for i in range(size) for j in range(i)):
            if numbers and negative_direction(rows) or not numbers and size > _MOST_SYMBOLIC:
                return None
            tests = {"leading": (tuple(range(k + 1)) for k in range(size))}
            tests |= {"squares": ()} if numbers and size > _MOST_MINORS else {"principal": principal}
        for test, chosen in tests.items():
            found = {}
            for each in chosen:
                value = determinant(part(rows, each))
                prover = self.inside if symbols(value) else Prover()  # on an empty region, any number is positive
                if not (lemma := prover.positive(value) or test != "leading" and prover.prove(value)):
                    break
                found[each] = lemma
            else:
                return test, found
        return None

    def summands(self, term: Term, weight: Scalar = ONE) -> Iterator[Summand]:
        """The term as a sum of constant multiples."""
        match term:
            case _ if self._is_constant(term):
                yield weight * scalar_of(term), b.ONE
            case t.Add(terms):
                yield from (found for each in terms for found in self.summands(each, weight))
            case t.Neg(body) | t.Group(body):
                yield from self.summands(body, -weight if isinstance(term, t.Neg) else weight)
            case t.Frac(top, bottom) if self._is_constant(bottom):
                yield from self.summands(top, weight / scalar_of(bottom))
            case t.Frac(top, bottom) if self._is_constant(top):
                yield weight * scalar_of(top), b.inverse(bottom)
            case t.Mul(factors) if constants := [each for each in factors if self._is_constant(each)]:
                rest = b.mul(*(each for each in factors if each not in constants))
                yield from self.summands(rest, weight * scalar_of(t.Mul(tuple(constants))))
            case t.Call("log", (body, base)) if self._is_constant(base):
                yield weight / scalar_of(b.call("ln", base)), b.call("ln", body)
            case _:
                yield weight, term

    def _by_form(self, term: Term) -> Shape | None:
        summands = list(self.summands(term))
        if summands != [(ONE, term)]:
            plain = [each for each in summands if not self._is_composed(each[1])]
            powers = [each for each in summands if has_degree(2, scalar_of(each[1]), self.unknowns)]
            groups = (each for each in (plain, powers) if 1 < len(each) < len(summands))
            return next(filter(None, (self._sum(term, summands, together) for together in (*groups, []))), None)
        if found := self._norm(term) or self._log_sum_exp(term):
            return found
        if power := as_power(term):
            return self._power(term, *power)
        if exponent := _exponent(term):
            return self._through(Shape("exp", term, "convex"), [exponent], 1)
        match term:
            case t.Call("max", args):
                return self._through(Shape("max", term, "convex"), args, 1)
            case t.Call("min" | "ln" as name, args):
                return self._through(Shape("min" if name == "min" else "ln", term, "concave"), args, -1)
            case t.Call("abs", (body,)):
                signed = (each for each in (body, opposite(body)) if self.prover.prove(scalar_of(each)))
                inner = next(map(self.shape, signed), None)
                return inner and Shape("signed", term, inner.kind, (inner,))
        return None

    def _through(self, shape: Shape, inner: Iterable[Term], side: int) -> Shape | None:
        """The shape with its parts, if each of them is convex (side 1) or concave (side −1)."""
        found = [self.shape(each) for each in inner]
        parts = tuple(each for each in found if each and side in sides_of(each))
        return replace(shape, parts=parts) if len(parts) == len(found) else None

    def _sum(self, term: Term, summands: list[Summand], together: list[Summand]) -> Shape | None:
        if together:
            merged = b.add(*(b.mul(written(weight), core) for weight, core in together))
            summands = [(ONE, merged), *(each for each in summands if each not in together)]
        parts, sides = [], {1, -1}
        for weight, core in summands:
            turn = 1 if self.prover.prove(weight) else -1 if self.prover.prove(-weight) else 0
            if (found := self.shape(core)) is None:
                return None
            parts.append(found)
            sides &= {turn * side for side in sides_of(found)} if turn or found.kind != "affine" else sides
        kind = _kind(sides)
        return kind and Shape("sum", term, kind, tuple(parts), tuple(weight for weight, _ in summands))

    def _power(self, term: Term, base: Term, exponent: Fraction) -> Shape | None:
        shape = Shape("power", term, "concave" if 0 < exponent < 1 else "convex", numbers=(exponent,))
        if exponent > 0 and exponent % 2 == 0 and has_degree(1, scalar_of(base), self.unknowns):
            return self._through(shape, [base], 1)
        signed = self.prover.prove(scalar_of(base), exponent < 0)
        return self._through(shape, [base], 1 if exponent >= 1 else -1) if signed else None

    def _norm(self, term: Term) -> Shape | None:
        """A p-norm of affine functions, with weights: |u|, the root of a sum of squares, and their like."""
        found: list[Summand] = []
        order = ONE
        if isinstance(term, t.Call) and term.name == "abs":
            value = scalar_of(term.args[0])
            found = [] if self.prover.prove(value) or self.prover.prove(-value) else [(ONE, term.args[0])]
        elif (power := as_power(term)) and 0 < power[1] < 1:
            order = 1 / power[1]
            found = self._squares(power[0]) if order == 2 else []
            found = found or self._sizes(power[0], order)
        if not found or not all(Prover().positive(w) and has_degree(1, scalar_of(u), self.unknowns) for w, u in found):
            return None
        parts = tuple(Shape("affine", each, "affine") for _, each in found)
        return Shape("norm", term, "convex", parts, (order, *(weight for weight, _ in found)))

    def _squares(self, term: Term) -> list[Summand]:
        if not has_degree(2, value := scalar_of(term), self.unknowns):
            return []
        found, rest = squares(value)
        constant = [(rest, b.ONE)] if rest else []
        return [*((weight, written(base)) for weight, base in found), *constant] if not symbols(rest) else []

    def _sizes(self, term: Term, order: Fraction) -> list[Summand]:
        found = []
        for weight, core in self.summands(term):
            base, exponent = (b.ONE, order) if core == b.ONE else as_power(core) or (core, ZERO)
            barred = isinstance(base, t.Call) and base.name == "abs"
            if exponent != order or core != b.ONE and barred == (order % 2 == 0):
                return []
            found.append((weight, t.children(base)[0] if barred else base))
        return found

    def _log_sum_exp(self, term: Term) -> Shape | None:
        if not isinstance(term, t.Call) or term.name != "ln":
            return None
        summands = list(self.summands(term.args[0]))
        exponents = [b.ZERO if core == b.ONE else _exponent(core) for _, core in summands]
        if len(summands) < 2 or None in exponents or not all(Prover().positive(weight) for weight, _ in summands):
            return None
        shape = Shape("log-sum-exp", term, "convex", numbers=tuple(weight for weight, _ in summands))
        return self._through(shape, filter(None, exponents), 1)
