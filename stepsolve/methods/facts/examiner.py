"""What a fact about matrices with entries amounts to, in a case on their letters."""

from contextlib import suppress

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, coefficients, monic, numerator, symbols
from stepsolve.meaning.setting import beside, is_explicit, is_zero, linear_sides, rank
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.facts.board import Board
from stepsolve.methods.facts.reckoning import Reckoner
from stepsolve.methods.facts.squares import write_squares
from stepsolve.methods.facts.values import Values, entries_of, is_symmetric, like, plus, times
from stepsolve.methods.linear.cofactors import bars, is_triangular, value_of
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, Sign, chain, iff, relation
from stepsolve.model.steps import say
from stepsolve.model.terms import Call, Matrix, Mul, Sym, Term
from stepsolve.model.terms import substitute as put
from stepsolve.model.theorems.deductions import Follows
from stepsolve.model.theorems.ranks import RanksCompared
from stepsolve.model.theorems.spectra import AreSymmetric

Conditions = list[Chain] | None  # on the letters; None if the fact is false
SIGNS: dict[str, tuple[int, ...]] = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class Examiner(Reckoner):
    def conditions(self, fact: f.Fact) -> Conditions:
        match fact:
            case f.Value(chain=own) | f.Relation(own):
                return self._relation(own.terms[0], own.links[0].sign, own.terms[1])
            case f.Property(subject, "invertible", holds):
                return self._compared(self.determinant(subject), "!=" if holds else "=", ZERO)
            case f.Property(subject, "full-row-rank" | "full-column-rank" as quality, holds):
                size = self.board.setting.counts(subject)[quality == "full-column-rank"]
                return self._relation(rank(subject), "=" if holds else "<", b.term(size or 0))
            case f.Property(subject, quality, holds):
                return self._affirmed(self._of_kind(subject, quality), holds)
            case f.Independence(vectors, holds):
                return self._relation(rank(beside(vectors)), "=" if holds else "<", b.term(len(vectors)))
            case f.Pair(left, right, kind, holds):
                return _truth((self._are_similar if kind == "similar" else self._are_congruent)(left, right) == holds)
            case f.Spectrum(subject, roots):
                return self._has_spectrum(subject, list(map(self.values.scalar, roots)))
            case f.Eigenvalue(subject, root, count):
                polynomial, unknown = self.polynomial(subject)
                moved = substitute(polynomial, {unknown: unknown.value() + self.values.scalar(root)})
                return self._all_equal(coefficients(moved, unknown)[:count], [ZERO] * count)
            case f.Inertia(subject, positive, negative) if counts := self.inertia(subject):
                return self._all_equal(
                    list(map(self.values.scalar, (positive, negative))), [ONE * own for own in counts]
                )
            case f.Inertia():
                return None
            case f.Solutions(equation, count, Sym() as unknown):
                return self._has_solutions(equation, unknown, count)
        raise Undecided("kernel.sign")

    def _compared(self, left: Scalar, sign: Sign, right: Scalar) -> Conditions:
        if not symbols(left - right):
            return _truth(
                (bool(left - right) if sign in ("=", "!=") else self.case.sign_of(left - right)) in SIGNS[sign]
            )
        return [relation(self.sheet.factored(left), sign, self.sheet.factored(right))]

    def _all_equal(self, lefts: list[Scalar], rights: list[Scalar]) -> Conditions:
        """Without the equations that repeat another."""
        pairs = {monic(numerator(x - y)): (x, y) for x, y in reversed(list(zip(lefts, rights, strict=True))) if x - y}
        if not all(map(symbols, pairs)):
            return None
        return [relation(self.sheet.term(x), "=", self.sheet.term(y)) for x, y in reversed(pairs.values())]

    def _affirmed(self, conditions: Conditions, holds: bool) -> Conditions:
        return conditions if holds else _truth(not self._hold(conditions))

    def _hold(self, conditions: Conditions) -> bool:
        """It splits the case until that is known."""
        for own in conditions or ():
            gap, sign = self.values.scalar(b.minus(*own.terms)), own.links[0].sign
            if (self.case.decide(gap) if sign in ("=", "!=") else self.case.sign_of(gap)) not in SIGNS[sign]:
                return False
        return conditions is not None

    def _relation(self, left: Term, sign: Sign, right: Term) -> Conditions:
        with suppress(Undecided):
            return self._by_determinant(left, sign, right)
        try:
            first, second = self.work_out(left), self.work_out(right)
        except Undefined:
            return None
        if isinstance(first, Scalar) and isinstance(second, Scalar):
            return self._compared(first, sign, second)
        model = next((own for own in (first, second) if isinstance(own, list)), [[ZERO]])
        return self._affirmed(self._all_equal(*(entries_of(like(own, model)) for own in (first, second))), sign == "=")

    def _by_determinant(self, left: Term, sign: Sign, right: Term) -> Conditions:
        """Whether a square matrix with letters has full rank."""
        if isinstance(left, Call) and left.name == "rank" and (order := self.board.setting.order(left.args[0])):
            size, rows = self.values.scalar(order), self.values.rows(left.args[0])
            gaps = [self.values.scalar(right) - k for k in range(len(rows) + 1)]
            allowed = [k for k, gap in enumerate(gaps) if not symbols(gap) and -self.case.sign_of(gap) in SIGNS[sign]]
            if symbols(value_of(rows)) and allowed in ([size], list(range(len(rows)))):
                return self._compared(self.determinant(left.args[0]), "!=" if size in allowed else "=", ZERO)
        raise Undecided("kernel.sign")

    def _of_kind(self, subject: Term, quality: f.Quality) -> Conditions:
        rows = self.values.rows(subject)
        match quality:
            case "symmetric":
                return self._all_equal(entries_of(rows), entries_of(arithmetic.transposed(rows)))
            case "diagonal":
                off = [entry for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j]
                return self._all_equal(off, [ZERO] * len(off))
            case "orthogonal":
                return self._relation(Mul((b.transpose(subject), subject)), "=", b.IDENTITY)
            case "positive-definite":
                return self._is_definite(subject, rows)
            case "repeated-eigenvalue" | "distinct-eigenvalues":
                return _truth(bool(self.repeated(subject)) == (quality == "repeated-eigenvalue"))
        if is_symmetric(rows):
            self.sheet.note(AreSymmetric((subject,)))
            return []
        roots = self.repeated_roots(subject)
        return _truth(all(self.shifted_rank(subject, root) == len(rows) - count for root, count in roots))

    def _is_definite(self, subject: Term, rows: Rows) -> Conditions:
        conditions = self._of_kind(subject, "symmetric")
        corners = [[row[:order] for row in rows[:order]] for order in range(1, len(rows) + 1)]
        lines = (chain(bars(self.sheet, own), self.sheet.factored(value_of(own))) for own in corners[1:])
        self.sheet.note(None, *lines)
        for own in (self._compared(value_of(corner), ">", ZERO) for corner in corners):
            conditions = None if own is None or conditions is None else list(dict.fromkeys(conditions + own))
        return conditions

    def state_eigenvalues(self, subject: Term) -> f.Spectrum:
        rows = self._matrix(subject)
        roots = [row[k] for k, row in enumerate(rows)] if is_triangular(rows) else self.eigenvalues(subject)
        spectrum = f.Spectrum(subject, tuple(map(self.sheet.term, roots)))
        self.sheet.note(Follows((), (spectrum,), "triangular" if is_triangular(rows) else ""))
        return spectrum

    def _has_spectrum(self, subject: Term, roots: list[Scalar]) -> Conditions:
        polynomial, unknown = self.polynomial(subject)
        wanted: Scalar = ONE
        for root in roots:
            wanted *= unknown.value() - root
        return self._all_equal(*(coefficients(own, unknown)[::-1] for own in (polynomial, wanted)))

    def _are_similar(self, left: Term, right: Term) -> bool:
        (polynomial, unknown), (other, its_unknown) = self.polynomial(left), self.polynomial(right)
        if not self._hold(self._all_equal(coefficients(polynomial, unknown), coefficients(other, its_unknown))):
            return False
        if all(is_symmetric(self.values.rows(own)) for own in (left, right)):
            self.sheet.note(AreSymmetric((left, right)))
            return True
        for root, count in self.repeated_roots(left):
            for exponent in range(1, count):
                ranks = {self.shifted_rank(own, root, exponent) for own in (left, right)}
                if len(ranks) > 1:
                    return False
                if ranks == {len(self.values.rows(left)) - count}:
                    break
        return True

    def _are_congruent(self, left: Term, right: Term) -> bool:
        counts = self.inertia(left), self.inertia(right)
        if not any(counts):
            raise Undecided("kernel.sign")
        return counts[0] == counts[1]

    def inertia(self, subject: Term) -> tuple[int, int] | None:
        """By the eigenvalues, if there are letters and those are simple; else by squares. None unless symmetric."""
        if not self._hold(self._of_kind(subject, "symmetric")):
            return None
        rows, weights = self.values.rows(subject), None
        is_diagonal = self._of_kind(subject, "diagonal") == []
        if self.recalled("polynomial", subject) or symbols(*entries_of(rows)) and not is_diagonal:
            with suppress(Undecided):
                Reckoner(self.sheet.scratch(), self.board).eigenvalues(subject)
                weights = self.eigenvalues(subject)
        signs = list(map(self.case.sign_of, weights or [weight for weight, _ in write_squares(self, subject)]))
        counts = signs.count(1), signs.count(-1)
        self.sheet.note(Follows((), (f.Inertia(subject, *map(b.term, counts)),)))
        return counts

    def _has_solutions(self, equation: Chain, unknown: Sym, count: f.Count) -> Conditions:
        if sides := linear_sides(equation, unknown):
            matrix, right = sides
            if count == "one" and self.board.setting.order(matrix):
                return self._relation(rank(matrix), "=", b.term(len(self.values.rows(matrix))))
            work = self.augmented(matrix, right)
        else:
            work = self.by_entries([equation], unknown)
        if not is_solvable(work):
            return _truth(count == "none")
        return _truth(count in ("some", "one" if len(work.pivots) == work.width else "infinite"))

    def augmented(self, matrix: Term, right: Term) -> Elimination:
        """The echelon form of (A | b), or of A if b is zero."""
        rows = self._matrix(matrix)
        if is_zero(right):
            return self._with_ranks(matrix, matrix, self.echelon(matrix, rows))
        other = like(self.values(right), arithmetic.identity(len(rows)))
        whole = arithmetic.beside(rows, other)
        has_names = not (is_explicit(matrix) or is_explicit(right))
        name = b.side_by_side(matrix, right, bar=1) if has_names else self.sheet.matrix(whole, len(rows[0]))
        return self._with_ranks(matrix, name, self.echelon(name, whole, len(rows[0])))

    def _with_ranks(self, matrix: Term, whole: Term, work: Elimination) -> Elimination:
        """State the ranks of the coefficients and of the augmented matrix."""
        total = sum(map(any, work.rows))
        if is_explicit(whole):  # it has no name, and its rows have just been shown
            self.sheet.note(RanksCompared(matrix, whole, len(work.pivots), total))
        elif total == len(work.pivots):
            self.sheet.note(None, chain(rank(matrix), rank(whole), total))
        else:
            self.sheet.note(None, chain(rank(matrix), len(work.pivots)), chain(rank(whole), total))
        return work

    def by_entries(self, equations: list[Chain], unknown: Sym) -> Elimination:
        """The echelon form of the system that the entries of the unknown meet, row by row."""
        rows, right, general = linear_system(self.board, equations, unknown)
        matrix, column = self.sheet.matrix(rows), self.sheet.column(right)
        if not self.recalled("entries", *equations):
            self.notes[("entries", *equations)] = True
            filled = [Chain(tuple(put(side, {unknown: general}) for side in own.terms), own.links) for own in equations]
            system = relation(Mul((matrix, b.column(own for row in general.rows for own in row))), "=", column)
            self.sheet.note(say("equation.entries", unknown=unknown), iff(filled if filled[1:] else filled[0], system))
        whole = self.sheet.matrix(augmented := arithmetic.beside(rows, [[own] for own in right]), len(rows[0]))
        return self._with_ranks(matrix, whole, self.echelon(whole, augmented, len(rows[0])))


def is_solvable(work: Elimination) -> bool:
    return sum(map(any, work.rows)) == len(work.pivots)


def linear_system(board: Board, equations: list[Chain], unknown: Sym) -> tuple[Rows, list[Scalar], Matrix]:
    """The coefficients, the right side, and the unknown with letters for its entries."""
    (height, width), values = board.setting.counts(unknown), board.values
    if not (height and width):
        raise Undecided("value.size-unknown")
    names = board.fresh_list(height * width, "x", "y", "z", "u")
    general = b.matrix(names[k : k + width] for k in range(0, len(names), width))
    letters: list[Generator] = list(map(symbol, names))
    value = Values({**values.matrices, unknown: values.rows(general)}, values.entries, values.case)
    gaps = [gap for own in equations for gap in entries_of(plus(value(own.terms[0]), times(-ONE, value(own.terms[1]))))]
    gaps = list({monic(numerator(gap)): gap for gap in gaps if gap}.values()) or [ZERO]
    rows = [[derivative(gap, letter) for letter in letters] for gap in gaps]
    if not symbols(*entries_of(rows)).isdisjoint(letters):
        raise Undecided("find.not-linear")
    return rows, [-substitute(gap, dict.fromkeys(letters, ZERO)) for gap in gaps], general


def _truth(holds: bool) -> Conditions:
    return [] if holds else None
