"""The working of determinants, ranks, inverses and eigenvalues of matrices that have entries, each done once."""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any

from stepsolve.exact.calculus import substitute as with_values
from stepsolve.exact.generators import Root, Symbol, symbol
from stepsolve.exact.numbers import ZERO, Scalar, coefficients, generators, horner, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.meaning.setting import is_explicit, rank, shifted
from stepsolve.messages.errors import Undecided
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.facts.board import Board
from stepsolve.methods.facts.values import Unit, Value, adjugate, entries_of
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.linear.echelon import Start
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.linear.gauss_jordan import inverse_by_elimination
from stepsolve.methods.linear.inverse import write_determinant
from stepsolve.methods.parameters.case import Split
from stepsolve.methods.spectral.characteristic import factored, monic_factors, shifted_term, write_polynomial
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import chain
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term

_MOST_PUT_IN = 3  # matrices that are written out in one line


class Reckoner:
    """``notes`` are what it has worked out, and ``used`` the keys of the board's notes that it went on from."""

    def __init__(self, sheet: Worksheet, board: Board) -> None:
        self.sheet, self.board, self.case, self.values = sheet, board, board.case, board.values
        self.notes: dict[Hashable, Any] = {}
        self.used: list[Hashable] = []

    def recalled(self, *key: Hashable) -> Any:
        if key in self.board.notes:
            self.used.append(key)
        return self.notes.get(key, self.board.notes.get(key))

    def now(self, value: Scalar) -> Scalar:
        return with_values(value, self.case.values)

    def shown(self, value: Value) -> Term:
        if isinstance(value, Unit):
            return b.mul(self.sheet.entry(value.factor), b.IDENTITY) if value.factor else b.ZERO_MATRIX
        return self.sheet.matrix(value) if isinstance(value, list) else self.sheet.factored(value)

    def line(self, term: Term) -> list[Term]:
        """The way from a term to its value. What needs working of its own is worked first."""
        put_in, result = self._put_in(term), self.shown(self.values(term))
        is_short = sum(map(is_explicit, t.walk(put_in))) <= _MOST_PUT_IN
        return list(worked(term, *[put_in] * is_short, result).terms)

    def work_out(self, term: Term) -> Value:
        terms = self.line(term)
        if terms[1:] and not self.is_heavy(term) and not isinstance(term, Sym):
            self.sheet.note("find.compute", chain(*terms))
        return self.values(term)

    def is_heavy(self, term: Term) -> bool:
        is_inverse = isinstance(term, t.Pow) and term.exponent == b.MINUS_ONE and self.board.has_arrays(term.base)
        return is_inverse or isinstance(term, t.Call) and term.name in ("det", "rank", "adj", "tr")

    def _put_in(self, term: Term) -> Term:
        if term in self.board.setting.entries:
            return self._entry(term)
        if not self.is_heavy(term):
            is_block = isinstance(term, t.Matrix) and self.board.setting.arrays_in(term)
            return self.shown(self.values(term)) if isinstance(term, Sym) or is_block else t.rebuild(term, self._put_in)
        body = t.children(term)[0]
        works = {"det": self.determinant, "rank": self.rank, "adj": self._adjugate, "tr": self._trace}
        work = works[term.name] if isinstance(term, t.Call) else self._inverse
        work(body)
        return self.shown(self.values(term))

    def _matrix(self, term: Term) -> Rows:
        """A product is multiplied out in a line of its own."""
        parts = filter(self.board.has_arrays, t.walk(term))
        needs_line = any(isinstance(part, t.Pow | t.Call) or self._is_product(part) for part in parts)
        if needs_line and not self.recalled("line", term):
            self.work_out(term)
            self.notes["line", term] = True
        return self.values.rows(term)

    def _is_product(self, term: Term) -> bool:
        return isinstance(term, t.Mul) and sum(bool(self.board.setting.shape(own)) for own in term.factors) > 1

    def _entry(self, name: Term) -> Term:
        value = self.shown(self.values(name))
        self.sheet.note("find.compute", chain(name, value))
        return value

    def determinant(self, term: Term) -> Scalar:
        if (known := self.recalled("det", term)) is None:
            known = write_determinant(self.sheet, term, self._matrix(term), settled=False).value
            self.notes["det", term] = known
        return self.now(known)

    def _trace(self, term: Term) -> None:
        diagonal = [self.sheet.entry(row[k]) for k, row in enumerate(self._matrix(term))]
        self.sheet.note(
            "find.compute", worked(b.call("tr", term), b.plus(*diagonal), self.shown(self.values(b.call("tr", term))))
        )

    def _adjugate(self, term: Term) -> None:
        self.sheet.note(
            say("find.adjugate"), chain(b.call("adj", term), self.sheet.matrix(adjugate(self._matrix(term))))
        )

    def _inverse(self, term: Term) -> None:
        if self.recalled("inverse", term):
            return
        inverse = self.values.inverse(rows := self._matrix(term))
        if all(not entry for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j):
            self.sheet.note(
                None, worked(b.inverse(term), b.inverse(self.sheet.matrix(rows)), self.sheet.matrix(inverse))
            )
        elif len(rows) == 2 or symbols(*entries_of(rows)):
            formula = t.Mul((t.Frac(b.ONE, self.sheet.factored(value_of(rows))), self.sheet.matrix(adjugate(rows))))
            self.sheet.note("find.by-cofactors", worked(b.inverse(term), formula, self.sheet.matrix(inverse)))
        else:
            inverse_by_elimination(self.sheet, term, rows)
        self.notes["inverse", term] = True

    def echelon(self, name: Term, rows: Matrix, bar: int | None = None) -> Elimination:
        """The operations that all cases share are done once."""
        start: Start | None = self.recalled("start", name)
        if not start:
            start = Start(name, rows, bar)
            if symbols(*entries_of(list(map(list, rows)))) and _will_split(rows, bar, self):
                start = self.notes["start", name] = start.shared(self.sheet, self.case)
        if is_explicit(name) and not start.advanced:
            work = Elimination(self.case.put(rows), bar, self.case)
            work.forward()
            work.widen()
            if work.stages:
                self.sheet.note("echelon.forward", work.shown(self.sheet, bar=bar))
            return work
        return start.echelon(self.sheet, self.case, "echelon.forward")

    def rank(self, term: Term) -> int:
        rows = self._matrix(term)
        if (known := self.recalled("rank", term)) is None:
            is_evident = min(len(rows), len(rows[0])) == 1 and not symbols(*entries_of(rows))
            known = self.values.rank(rows) if is_evident else len(self.echelon(term, rows).pivots)
            self.notes["rank", term] = known
            self.sheet.note(None, chain(rank(term), known))
        return int(known)

    # Eigenvalues

    def polynomial(self, term: Term) -> tuple[Scalar, Symbol]:
        """det(λE − A)."""
        if not (known := self.recalled("polynomial", term)):
            unknown = symbol(self.board.fresh("λ", "μ", "t"))
            known = write_polynomial(self.sheet, term, self._matrix(term), unknown)[0], unknown
            self.notes["polynomial", term] = known
        general, unknown = known
        if (own := self.now(general)) != general and not self.recalled("special", term, own):
            self.notes["special", term, own] = True
            self.sheet.note(None, chain(b.det(shifted_term(term, unknown.name)), factored(self.sheet, own, unknown)))
        return own, unknown

    def eigenvalues(self, term: Term) -> list[Scalar]:
        """With repeats."""
        polynomial, unknown = self.polynomial(term)
        factors = monic_factors(polynomial, unknown)
        if any(symbols(factor) != {unknown} and len(coefficients(factor, unknown)) > 2 for factor, _ in factors):
            raise Undecided("value.roots-out-of-reach")
        roots = [
            root for factor, count in factors for root, times in roots_of(factor, unknown) for _ in range(count * times)
        ]
        if any(isinstance(own, Root) for root in roots for own in generators(root)):
            raise Undecided("value.roots-out-of-reach")
        return roots

    def repeated(self, term: Term) -> list[tuple[Scalar, int]]:
        """The repeated factors of the characteristic polynomial. The case must tell whether there are others."""
        polynomial, unknown = self.polynomial(term)
        factors = monic_factors(polynomial, unknown)
        tests = [
            own for own in _coincidences([factor for factor, _ in factors], unknown, self.sheet) if symbols(own[1])
        ]
        lines = [worked(shown, self.sheet.factored(value)) for shown, value in tests if shown]
        if lines and not self.recalled("tests", term):
            self.notes["tests", term] = True
            self.sheet.note("find.coincidences", *lines)
        for _, value in tests:
            self.case.decide(value)
        return [(factor, count) for factor, count in factors if count > 1]

    def repeated_roots(self, term: Term) -> list[tuple[Scalar, int]]:
        repeated, unknown = self.repeated(term), self.polynomial(term)[1]
        return [(root, count) for factor, count in repeated for root, _ in roots_of(factor, unknown)]

    def shifted_rank(self, term: Term, root: Scalar, exponent: int = 1) -> int:
        return self.rank(b.power(shifted(term, self.sheet.term(root)), exponent))


def _will_split(rows: Matrix, bar: int | None, reckoner: Reckoner) -> bool:
    try:
        work = Elimination(rows, bar, reckoner.case)
        work.forward()
        work.widen()
    except Split:
        return True
    return False


def _coincidences(factors: Sequence[Scalar], unknown: Symbol, sheet: Worksheet) -> list[tuple[Term | None, Scalar]]:
    """Numbers of which one is zero just when a root is repeated, each with the formula that it comes from."""
    lists = sorted((coefficients(factor, unknown) for factor in factors), key=len)
    tests: list[tuple[Term | None, Scalar]] = []
    for first, second in combinations(lists, 2):
        if len(first) > 2 and symbols(*first, *second):
            raise Undecided("value.roots-out-of-reach")
        powers = (
            b.times(sheet.term(own), b.power(sheet.term(-first[0]), k)) if k else sheet.term(own)
            for k, own in enumerate(second)
        )
        tests.append((b.plus(*reversed(list(powers))) if len(second) > 2 else None, horner(second, -first[0])))
    for own in (own for own in lists if len(own) > 2 and symbols(*own)):
        if len(own) == 3:
            shown = b.minus(t.Pow(sheet.term(own[1]), b.term(2)), b.times(4, sheet.term(own[0])))
            tests.append((shown, own[1] ** 2 - 4 * own[0]))
        else:
            tests.append((None, _discriminant(own)))
    return tests


def _discriminant(terms: Sequence[Scalar]) -> Scalar:
    """Up to its sign: the resultant of a polynomial and its derivative."""
    slope = [k * own for k, own in enumerate(terms)][1:]
    size = len(terms) + len(slope) - 2
    bands = ((own, size - len(own) + 1) for own in (terms, slope))
    return value_of([[*[ZERO] * k, *own, *[ZERO] * (count - 1 - k)] for own, count in bands for k in range(count)])
