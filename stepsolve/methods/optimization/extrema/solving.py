"""Every real solution of a system, found as by hand: factor, combine two equations, substitute, and take cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from stepsolve.exact.calculus import substitute
from stepsolve.exact.export import sympy_text
from stepsolve.exact.factoring import cleared, factorise
from stepsolve.exact.generators import Root, Symbol, symbol
from stepsolve.exact.numbers import (
    ONE,
    Generator,
    Scalar,
    by_powers,
    denominator,
    generators,
    numerator,
    product,
    symbols,
)
from stepsolve.exact.polynomials import is_rational_polynomial
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import NoAnswer
from stepsolve.methods.optimization.extrema.factors import UNSOLVED, Case, Factoring, Zeros, is_exponential
from stepsolve.methods.optimization.extrema.forms import as_product, is_irreducible, plainly
from stepsolve.methods.optimization.forms import standard
from stepsolve.methods.optimization.tools.algebra import eliminants_of
from stepsolve.methods.optimization.tools.signs import SIGNS, Prover, fact_of, squares
from stepsolve.methods.optimization.tools.simplex import Vector, side
from stepsolve.methods.roots import listed_roots
from stepsolve.methods.worksheet import Worksheet, alike
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Roots, relation
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.extrema import Deduction, Fork, Reached, Rejected

_COMBINING = 1.5  # what taking two equations together adds to the cost of a step
_EASY = 3  # the cost below which nothing better is looked for


@dataclass(frozen=True, slots=True)
class Line:
    """A relation as it is printed, and the difference of its sides. It may give an ``unknown`` its value."""

    chain: Chain
    gap: Scalar
    unknown: Generator | None = None

    @property
    def value(self) -> Scalar:
        assert self.unknown
        return self.unknown.value() - self.gap


@dataclass(frozen=True, slots=True)
class Move:
    """The sources give ``value`` = 0: as their sum with these ``weights`` or, with none, by elimination."""

    sources: tuple[Line, ...]
    weights: tuple[Scalar, ...]
    value: Scalar
    zeros: Zeros

    @property
    def cost(self) -> float:
        return self.zeros.cost + _COMBINING * (len(self.sources) > 1)


def line_of(equation: Chain) -> Line:
    return Line(equation, scalar_of(b.sub(*equation.terms)))


def put_in(value: Scalar, known: Sequence[Line]) -> tuple[Scalar, list[Line]]:
    """The value with each of the known values put in, in turn, and those that were needed."""
    used = []
    for line in known:
        if line.unknown and line.unknown in symbols(value):
            value = substitute(value, {line.unknown: line.value})
            used.append(line)
    return value, used


class Solver:
    """``points`` collects the solutions, and ``namings`` the roots that a deduction is the first to need."""

    def __init__(
        self, sheet: Worksheet, system: Sequence[Chain], domain: Sequence[Chain], names: Sequence[Sym]
    ) -> None:
        self.sheet, self.system, self.domain = sheet, system, domain
        self.unknowns = tuple(map(symbol, names))
        self.points: list[Vector] = []
        self.namings: dict[Deduction, list[Roots]] = {}
        self._factoring = Factoring(self.unknowns, Prover(map(fact_of, domain)))
        self._solved: dict[Chain, Line] = {}
        self._root_count = 0

    def solve(self) -> Fork:
        search = self._search(list(map(line_of, self.system)), [])
        assert isinstance(search, Fork)  # only a case can be rejected
        return search

    def reached(self, path: list[Chain]) -> Reached:
        """The point at the end of a path of cases."""
        known = [self._solved[case] for case in path if case in self._solved]
        point = (plainly(self.sheet, put_in(unknown.value(), known)[0]) for unknown in self.unknowns)
        return Reached(tuple(line.chain for line in known), tuple(point))

    def _search(self, equations: list[Line], known: list[Line]) -> Fork | Rejected | None:
        is_whole = len(known) == len(self.unknowns)
        if known and (rejected := self._rejection(known, self.system if is_whole else ())):
            return rejected
        if is_whole:
            point = [put_in(unknown.value(), known)[0] for unknown in self.unknowns]
            if all(any(own - other for own, other in zip(point, seen, strict=True)) for seen in self.points):
                self.points.append(point)
            return None
        left = {line: value for line in equations if (value := put_in(line.gap, known)[0])}
        move = self._best_move(left, known)
        deduction = self._deduction(move, known)
        branches = []
        for case, chain in zip(move.zeros.cases, deduction.cases, strict=True):
            line = Line(chain, case.left - case.right, case.unknown)
            if case.unknown:
                self._solved[chain] = line
                branches.append(self._search(list(left), [*known, line]))
            else:
                branches.append(self._search([line if own in move.sources else own for own in left], known))
        return Fork(deduction, tuple(branches))

    def _rejection(self, known: list[Line], equations: Sequence[Chain]) -> Rejected | None:
        divisors = (denominator(line.value) for line in known[::-1])
        nonzero = [relation(self.sheet.term(divisor), "!=", 0) for divisor in divisors if symbols(divisor)]
        for condition in (*nonzero, *self.domain, *equations):
            term, link = standard(condition)
            value, used = put_in(scalar_of(term), known)
            if used and not symbols(value) and side(value) not in SIGNS[link]:
                return Rejected(tuple(line.chain for line in used), condition)
        return None

    def _best_move(self, left: dict[Line, Scalar], known: list[Line]) -> Move:
        if not left:
            raise self._family(known)
        for line, value in left.items():
            if len(left) > 1 and (zeros := self._factoring.without_exponentials(value)):
                return Move((line,), (ONE,), value, zeros)
        moves = [Move((line,), (ONE,), value, self._factoring.zeros(value)) for line, value in left.items()]
        moves = [move for move in moves if move.zeros.is_progress]
        if all(move.cost >= _EASY for move in moves):
            moves += [move for move in self._combinations(left) if move.zeros.cost < UNSOLVED]
        if best := min(moves or self._eliminations(left), key=lambda move: move.cost, default=None):
            return best
        raise NoAnswer("extrema.unsolved", equations=[self._text(value) for value in left.values()])

    def _combinations(self, left: dict[Line, Scalar]) -> Iterator[Move]:
        for sources in combinations(left, 2):
            first, second = (left[line] for line in sources)
            for weights in ((ONE, -ONE), (ONE, ONE), *_cancelling(first, second)):
                if value := weights[0] * first + weights[1] * second:
                    yield Move(sources, weights, value, self._factoring.zeros(value))

    def _eliminations(self, left: dict[Line, Scalar]) -> list[Move]:
        values = list(left.values())
        present = tuple(unknown for unknown in self.unknowns if unknown in symbols(*values))
        if len(values) < 2 or not all(is_rational_polynomial(value, present) for value in values):
            return []
        eliminants = eliminants_of(values, present) or {}
        plain = (product(factor for factor, _ in factorise(own)[1]) for own in eliminants.values())
        return [Move(tuple(left), (), value, self._factoring.zeros(value)) for value in plain]

    def _family(self, known: list[Line]) -> NoAnswer:
        values = [f"{self._text(line.value + line.gap)} = {self._text(line.value)}" for line in known]
        free = [own.name.spelling for own in self.unknowns if all(line.unknown is not own for line in known)]
        return NoAnswer("extrema.family", values=say("extrema.family-where", values=values) if known else "", free=free)

    def _text(self, value: Scalar) -> str:
        return sympy_text(value).replace("**", "^")

    def _deduction(self, move: Move, known: list[Line]) -> Deduction:
        zeros, namings = move.zeros, self._name_roots(move)
        used = {line for source in move.sources for line in put_in(source.gap, known)[1]}
        equation = relation(as_product(self.sheet, move.value), "=", 0)
        if len(move.sources) == 1 and not used and self._adds_nothing(move, equation):
            equation = move.sources[0].chain
        deduction = Deduction(
            tuple(line.chain for line in move.sources),
            tuple(line.chain for line in move.sources if line.chain not in self.system),
            tuple(map(self.sheet.term, move.weights)),
            tuple(line.chain for line in known if line in used),
            equation,
            self._nonzero(move),
            tuple(map(self._completed, zeros.squares)),
            tuple(map(self._case, zeros.cases)),
            self._lemmas(move),
        )
        self.namings.setdefault(deduction, namings)
        return deduction

    def _adds_nothing(self, move: Move, equation: Chain) -> bool:
        """Whether factoring the source only takes a number out of it, or changes the order of its factors."""
        return is_irreducible(move.value) or alike(move.sources[0].chain.terms[0], equation.terms[0])

    def _nonzero(self, move: Move) -> tuple[Term, ...]:
        """The factors that were dropped, with the exponentials as one. None is named if it is the whole."""
        factors = [(factor, count) for factor, count in factorise(cleared(move.value))[1] if symbols(factor)]
        exponentials = {factor: factor**count for factor, count in factors if is_exponential(factor)}
        others = [
            factor**count for factor, count in factors if factor in move.zeros.nonzero and factor not in exponentials
        ]
        named = [product(exponentials.values())] * bool(exponentials) + others
        return tuple(as_product(self.sheet, factor) for factor in named if symbols(factor / move.value))

    def _lemmas(self, move: Move) -> tuple[Term, ...]:
        prover = self._factoring.prover
        signed = (way * factor for factor in move.zeros.nonzero for way in (1, -1))
        return tuple(lemma.term for value in signed if (lemma := prover.positive(value)))

    def _case(self, case: Case) -> Chain:
        return relation(as_product(self.sheet, case.left), "=", plainly(self.sheet, case.right))

    def _completed(self, value: Scalar) -> Chain:
        parts = (
            b.mul(self.sheet.term(weight), b.power(self.sheet.term(base), 2)) for weight, base in squares(value)[0]
        )
        return relation(self.sheet.term(value), "=", b.add(*parts))

    def _name_roots(self, move: Move) -> list[Roots]:
        """Give names to the roots that radicals cannot write."""
        claims = []
        for case in move.zeros.cases:
            for root in _roots_in(case.right):
                if root not in self.sheet.names:
                    letter = symbol(self.sheet.fresh("r", "s", "u", "v"))
                    terms = (c * letter.value() ** k for k, c in enumerate(root.roots.polynomial))
                    claim, listed = listed_roots(self.sheet, sum(terms, 0 * ONE), letter, self._root_count + 1)
                    self._root_count += len(listed)
                    claims.append(claim)
        return claims


def _roots_in(value: Scalar) -> Iterator[Root]:
    for part in sorted(generators(value), key=lambda part: part.serial):
        yield from [part] if isinstance(part, Root) else (root for own in part.modulus for root in _roots_in(own))


def _cancelling(first: Scalar, second: Scalar) -> Iterator[tuple[Scalar, Scalar]]:
    """Weights that cancel a function, such as a logarithm, in which both values are linear."""
    tops = numerator(first), numerator(second)
    shared = generators(tops[0]) & generators(tops[1])
    for function in sorted(shared, key=lambda part: part.serial):
        powers = [by_powers(top, function) for top in tops]
        if function.symbols and not isinstance(function, Symbol) and all(set(own) == {0, 1} for own in powers):
            ratio = powers[1][1] * denominator(first) / (powers[0][1] * denominator(second))
            yield numerator(ratio), -denominator(ratio)
