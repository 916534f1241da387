"""The algebra of a program at any size: symmetric letters, inverses that cancel, and definite matrices."""

from collections.abc import Iterable, Mapping

from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.algebra.words import SCALAR, UNIT, Algebra, Letter, Word, Words
from stepsolve.kernel.certificates.conditions import fact_of
from stepsolve.kernel.core.citing import require
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.decide.any_size import AnySize
from stepsolve.kernel.decide.entrywise import by_entries
from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.limits import spend
from stepsolve.meaning.broadcasting import family_of, shapes_of
from stepsolve.meaning.letters import put
from stepsolve.model import build as b
from stepsolve.model.claims import System
from stepsolve.model.facts import Quality
from stepsolve.model.terms import Add, Frac, Group, Mul, Neg, Sym, Term, walk
from stepsolve.model.theorems.array_programs import ArrayProgram


class _Cancelling(Algebra):
    """Only a positive definite matrix is inverted. Beside its inverse, its longest word is put in terms of the rest."""

    def __init__(self, arrays: ArrayProgram) -> None:
        super().__init__()
        self.known = Known(tuple(map(fact_of, arrays.bounds)))
        self._qualities = {(name.key, quality) for name, quality in arrays.qualities if isinstance(name, Sym)}
        self._nonzero = {name.key for name in arrays.nonzero}
        self._rules: dict[Word, dict[Word, Scalar]] = {}

    def has(self, name: str, *qualities: Quality) -> bool:
        return any((name, each) in self._qualities for each in qualities)

    def inverse(self, value: Words) -> Words:
        require(self.is_definite(value), "an inverse that exists")
        ((letter,),) = (found := super().inverse(value)).terms
        leads = [word for word, c in value.terms.items() if self.known.is_nonzero(c)]
        lead = max(leads, key=lambda word: (len(word), word))
        if len(lead) == max(map(len, value.terms)):
            scale = 1 / value.terms[lead]
            rest = {word: -c * scale for word, c in value.terms.items() if word != lead}
            self._rules[(*lead, letter)] = {(): scale, **{(*word, letter): c for word, c in rest.items()}}
            self._rules[(letter, *lead)] = {(): scale, **{(letter, *word): c for word, c in rest.items()}}
        return found

    def _reduced(self, word: Word, factor: Scalar) -> list[tuple[Word, Scalar]]:
        spend(10)
        for pattern, meaning in self._rules.items():
            for k in range(len(word) - len(pattern) + 1):
                if word[k : k + len(pattern)] == pattern:
                    parts = ((word[:k] + own + word[k + len(pattern) :], factor * c) for own, c in meaning.items())
                    return [each for part in parts for each in self._reduced(*part)]
        return [(word, factor)]

    def times(self, left: Words, right: Words) -> Words:
        if SCALAR in (left.shape, right.shape):
            return super().times(left, right)
        result = super().times(Words({}, left.shape), Words({}, right.shape))
        for u, p in left.terms.items():
            for v, q in right.terms.items():
                for word, c in self._reduced(u + v, p * q):
                    rest, factor = self._without_scalars(word)
                    result += Words({rest: c * factor}, result.shape)
        return result

    def _is_weight(self, letter: Letter) -> bool:
        return letter.name in self.inverses or self.has(letter.name, "positive-definite")

    def is_semidefinite(self, matrix: Words) -> bool:
        """Each term is cBᵀB or cBᵀWB, with c ≥ 0 and W positive definite."""
        return all(
            word == tuple(each.T for each in reversed(word))
            and (len(word) % 2 == 0 or self._is_weight(word[len(word) // 2]))
            and self.known.signs(c) <= ALLOWED[">="]
            for word, c in matrix.terms.items()
        )

    def is_definite(self, matrix: Words) -> bool:
        """In one term, c > 0 and every factor of B has independent columns."""

        def is_one_to_one(letter: Letter) -> bool:
            rank: Quality = "full-row-rank" if letter.flipped else "full-column-rank"
            return self._is_weight(letter) or self.has(letter.name, rank, "invertible")

        return self.is_semidefinite(matrix) and any(
            self.known.signs(c) <= ALLOWED[">"] and all(map(is_one_to_one, word[(len(word) + 1) // 2 :]))
            for word, c in matrix.terms.items()
        )

    def is_positive(self, value: Scalar) -> bool:
        """Whether it is a positive multiple of uᵀMu, for a positive definite M and a vector u that is not zero."""
        if not (inner := [name for name in symbols(value) if name in self.traces]):
            return self.known.signs(value) <= ALLOWED[">"]
        word = self.traces[inner[0]]
        start = next((k for k, letter in enumerate(word) if letter.shape[0] == UNIT), 0)
        row, *middle, column = word[start:] + word[:start]
        is_nonzero = column.name in self._nonzero or column.name.startswith("1_")
        is_form = row == column.T and self.is_definite(Words.of(tuple(middle)))
        return is_nonzero and is_form and self.is_positive(value / inner[0].value())


class Arrays(AnySize):
    """The terms of a program, with ``more`` names of given shapes."""

    def __init__(self, arrays: ArrayProgram, more: Iterable[tuple[Sym, tuple[Term, Term]]] = ()) -> None:
        sizes = [*arrays.sizes, *more]
        require(len({family_of(name) for name, _ in sizes}) == len(sizes), "fresh names")
        super().__init__(Scope().plus(shapes={name.key: size for name, size in sizes if size != (b.ONE, b.ONE)}))
        self.arrays, self.shapes = arrays, shapes_of(sizes)
        self.algebra = self.matrices = _Cancelling(arrays)

    def _letter(self, name: Sym, prefix: str = "") -> Letter | None:
        letter = super()._letter(name, prefix)
        if letter and self.matrices.has(name.key, "symmetric", "positive-definite"):
            return Letter(letter.name, letter.shape, symmetric=True)
        return letter

    def require_equal(self, left: Term, right: Term, what: str, values: Mapping[Sym, Term] | None = None) -> None:
        """With the ``values`` put in. A sum over samples is read at a typical entry."""
        left, right = (put(side, values or {}) for side in (left, right))
        if self.arrays.counted:
            self.require_by_entries(left, right, what)
        else:
            require(not any((self(left) + self(right).scaled(-ONE)).terms.values()), what)

    def require_by_entries(self, left: Term, right: Term, what: str, scope: Scope | None = None) -> None:
        """For every sample, if the terms have its index."""
        if self.arrays.is_for_each(gap := Add((left, Neg(right)))):
            left, right = (
                self.arrays.over_samples(b.power(b.call("norm", gap) if self.is_array(gap) else gap, 2)),
                b.ZERO,
            )
        names = (name for name, _ in self.arrays.sizes if self.arrays.has(name, "symmetric", "positive-definite"))
        symmetric: list[Relation] = [
            (b.transpose(name), "=", name) for name in names if name not in self.arrays.program.variables
        ]
        known = Scope(functions=scope.functions if scope else {}, entrywise=True)
        verdict = by_entries(
            left,
            "=",
            right,
            known.plus(shapes=self.shapes.sizes, assumptions=[*symmetric, *relations(System(self.arrays.totals))]),
        )
        require(verdict.status == "holds", what)

    def is_array(self, term: Term) -> bool:
        return self.shapes.of(term) != (1, 1)

    def paired(self, left: Term, right: Term) -> Term:
        """The inner product of two of one shape, added up over the samples if the first has their index."""
        if b.ZERO in (left, right):
            return b.ZERO
        product: Term = Mul((b.transpose(left) if self.is_array(left) else left, Group(right)))
        product = b.call("tr", product) if self.shapes.of(left)[1] != 1 else product
        return self.arrays.over_samples(product) if self.arrays.is_for_each(left) else product

    def require_divisors(self, *terms: Term) -> None:
        for part in (part for term in terms for part in walk(term) if isinstance(part, Frac)):
            divisor = self(part.bottom).scalar
            require(self.matrices.is_positive(divisor) or self.matrices.known.is_nonzero(divisor), "a divisor")
