"""Find why the feasible points that are no worse than a given value are bounded."""

import itertools
from collections.abc import Iterator
from fractions import Fraction

from stepsolve.exact.numbers import ONE, ZERO, Scalar
from stepsolve.exact.polynomials import Monomials, affine_row, has_degree, monomial, monomials
from stepsolve.methods.arithmetic import dot, identity
from stepsolve.methods.optimization.convexity.curvature import determinant, part
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.signs import Prover
from stepsolve.methods.optimization.tools.simplex import Vector, combination, mixed_combination, side
from stepsolve.model.certificates import Bound, Factor, Growth, Quotient


class Bounds:
    """The rows are the constraints and then f − least. A variable's bounds are kept as (its index, the side)."""

    def __init__(self, problem: Standard, least: Scalar | None, prover: Prover) -> None:
        self.unknowns, self.size, self.prover = problem.unknowns, problem.size, prover
        self.rows = [*problem.gs, ZERO if least is None else problem.f - least]
        self.equal = [*problem.equal, False]
        self.sides: set[tuple[int, int]] = set()
        self.found: list[Bound] = []

    def search(self) -> list[Bound] | None:
        """The constraints alone are tried first, since a bounded feasible set is the plainest reason."""
        for count in (len(self.rows) - 1, len(self.rows)):
            while len(self.sides) < 2 * self.size and self._advance(count):
                pass
        return self.found if len(self.sides) == 2 * self.size else None

    def _advance(self, count: int) -> bool:
        for weights in self._combinations(count):
            table = monomials(dot(weights, self.rows), self.unknowns) or {}
            for leads in self._leads(table):
                if gained := self._gain(table, leads) - self.sides:
                    self.sides |= gained
                    self.found.append(Growth(tuple(weights), tuple(leads.items())))
                    return True
        return self._by_factor(count) or self._by_quotient(count)

    def _by_factor(self, count: int) -> bool:
        """A product that is positive, and whose other factor is not negative, gives a variable its sign."""
        for (k, sign), (j, unknown), turn in itertools.product(self._signed(count), enumerate(self.unknowns), (1, -1)):
            if has_degree(1, self.rows[k], (unknown,)) and not self.prover.prove(turn * unknown.value()):
                slope, rest = affine_row(sign * self.rows[k], (unknown,))
                if slope and self.prover.positive(rest) and self.prover.prove(-turn * slope):
                    self.prover = self.prover.given((-turn * unknown.value(), "<"))
                    self.sides.add((j, -turn))
                    self.found.append(Factor(j, turn, k, sign))
                    return True
        return False

    def _signed(self, count: int) -> Iterator[tuple[int, int]]:
        return ((k, sign) for k in range(count) for sign in ((1, -1) if self.equal[k] else (1,)))

    def _combinations(self, count: int) -> Iterator[Vector]:
        """Single rows; then what the affine rows give for a variable; then pairs, plain or with a term cancelled."""
        units = identity(len(self.rows))
        singles = [[sign * each for each in units[k]] for k, sign in self._signed(count)]
        yield from singles
        flat = [k < count and has_degree(1, row, self.unknowns) for k, row in enumerate(self.rows)]
        normals = [
            affine_row(row if own else ZERO, self.unknowns)[:-1] for row, own in zip(self.rows, flat, strict=True)
        ]
        for j, sign in itertools.product(range(self.size), (1, -1)):
            target = [sign * each for each in identity(self.size)[j]]
            if (j, sign) not in self.sides and (weights := mixed_combination(target, normals, self.equal)):
                yield weights
        for first, second in itertools.combinations(singles, 2):
            p, q = (monomials(dot(each, self.rows), self.unknowns) or {} for each in (first, second))
            ratios = [-p[key] / q[key] for key in p if any(key) and key in q and side(p[key] * q[key]) < 0]
            for ratio in dict.fromkeys([ONE, *ratios, *(2 * each for each in ratios), *(each / 2 for each in ratios)]):
                yield [u + ratio * v for u, v in zip(first, second, strict=True)]

    def _leads(self, table: Monomials) -> Iterator[dict[int, int]]:
        highest: dict[int, int] = {}
        for key in sorted(table, key=sum):
            if sum(key) == max(key) > 0:
                highest[key.index(max(key))] = max(key)
        loose = {j: e for j, e in highest.items() if not {(j, 1), (j, -1)} <= self.sides}
        yield from [loose] if loose else []
        yield from ({j: e} for j, e in loose.items() if len(loose) > 1)

    def _gain(self, table: Monomials, leads: dict[int, int]) -> set[tuple[int, int]]:
        """The bounds that follow if the leading powers outgrow the rest of a polynomial that is at most zero."""
        pure = {j: tuple(e if i == j else 0 for i in range(self.size)) for j, e in leads.items()}
        together = set(leads.values()) == {2} and self._is_definite(table, list(leads))
        for key, coefficient in table.items():
            weight = sum(Fraction(key[j], e) for j, e in leads.items())
            others = [j for j, e in enumerate(key) if e and j not in leads]
            if key in pure.values() or together and weight == 1 and not others:
                continue
            outgrown = weight < 1 and all({(j, 1), (j, -1)} <= self.sides for j in others)
            if not (
                outgrown
                or self._rises(key, coefficient)
                or self.prover.prove(coefficient * monomial(key, self.unknowns))
            ):
                return set()
        if all(self._rises(key, table[key]) for key in pure.values()):
            return set(itertools.product(leads, (1, -1)))
        return {(j, side(table[key])) for j, key in pure.items() if len(leads) == 1 and key[j] % 2}

    def _rises(self, key: tuple[int, ...], coefficient: Scalar) -> bool:
        """Whether the term is a power of one variable, and is bounded below."""
        if sum(key) != max(key):
            return False
        return (key.index(max(key)), -side(coefficient)) in self.sides if max(key) % 2 else side(coefficient) > 0

    def _is_definite(self, table: Monomials, chosen: list[int]) -> bool:
        def entry(i: int, j: int) -> Scalar:
            return table.get(tuple((k == i) + (k == j) for k in range(self.size)), ZERO) * (1 + (i == j))

        form = [[entry(i, j) for j in chosen] for i in chosen]
        return all(side(determinant(part(form, range(k + 1)))) > 0 for k in range(len(form)))

    def _by_quotient(self, count: int) -> bool:
        """For variables that are not negative: a variable as bounded monomials over ones that keep away from zero."""
        if not all(self.prover.prove(each.value()) for each in self.unknowns):
            return False
        options = []
        for k, sign in self._signed(count):
            table = {key: sign * c for key, c in (monomials(self.rows[k], self.unknowns) or {}).items()}
            constant = table.pop((0,) * self.size, ZERO)
            if all(side(each) > 0 for each in table.values()):
                options += [(k, sign, key, 1) for key in table]
            elif len(table) == 1 and side(constant) > 0:
                options += [(k, sign, key, -1) for key in table]
        vectors = [[ONE * turn * e for e in key] for _, _, key, turn in options]
        for j, unit in enumerate(identity(self.size)):
            if (j, 1) not in self.sides and (weights := combination(unit, vectors)):
                factors = tuple(
                    (k, sign, key, turn * w) for (k, sign, key, turn), w in zip(options, weights, strict=True) if w
                )
                self.found.append(Quotient(j, factors))
                self.sides |= {(j, 1), (j, -1)}
                return True
        return False
