"""The algebra of a program at any size: symmetric letters, inverses that cancel, and definite matrices."""

from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.algebra.words import SCALAR, UNIT, Algebra, Letter, Word, Words
from stepsolve.kernel.certificates.conditions import as_gap, fact_of
from stepsolve.kernel.core.citing import require
from stepsolve.kernel.decide.any_size import AnySize
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.limits import spend
from stepsolve.model import build as b
from stepsolve.model.facts import Quality
from stepsolve.model.terms import Add, Mul, Neg, Sym, Term, names_in, substitute
from stepsolve.model.theorems.array_programs import ArrayProgram, Curvature, QuadraticLagrangian


class _Cancelling(Algebra):
    """Only a positive definite matrix is inverted. Beside its inverse, its longest word is put in terms of the rest."""

    def __init__(self, arrays: ArrayProgram) -> None:
        super().__init__()
        self.known = Known(tuple(map(fact_of, arrays.bounds)))
        self._qualities = {(name.key, quality) for name, quality in arrays.qualities if isinstance(name, Sym)}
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


class Lagrangian(AnySize):
    """Making one checks that the ``form`` is that of the program's Lagrangian."""

    def __init__(self, arrays: ArrayProgram, form: QuadraticLagrangian) -> None:
        super().__init__(Scope().plus(shapes={name.key: size for name, size in arrays.sizes if size != (b.ONE,) * 2}))
        self.form, self.x, program = form, arrays.variable, arrays.program
        self.algebra = self.matrices = _Cancelling(arrays)
        self._multipliers: dict[Sym, Letter] = {}
        self.gaps = list(map(as_gap, program.constraints))
        taken = {form.name, *(name for name, _ in arrays.sizes)}
        require(len(set(form.multipliers) - taken) == len(form.multipliers) == len(self.gaps), "fresh multipliers")
        terms = [Neg(program.objective) if program.maximize else program.objective]
        for name, (gap, sign) in zip(form.multipliers, self.gaps, strict=True):
            shape = self(gap).shape
            require(sign in ("=", "<=") and shape[1] == UNIT, "a constraint on a column")
            if shape != SCALAR:
                self._multipliers[name] = Letter(name.key, shape)
            terms.append(Mul((b.transpose(name), gap)))
        self.term = Add(tuple(terms))
        self._require_form()

    def _letter(self, name: Sym, prefix: str = "") -> Letter | None:
        letter = self._multipliers.get(name) or super()._letter(name, prefix)
        if letter and self.matrices.has(name.key, "symmetric", "positive-definite"):
            return Letter(letter.name, letter.shape, symmetric=True)
        return letter

    def _require_form(self) -> None:
        form, x = self.form, self.x
        require(x not in names_in(form.hessian, form.slope, form.rest), "constant coefficients")
        require(set(form.multipliers).isdisjoint(names_in(form.hessian)), "a Hessian without multipliers")
        self.require_equal(form.hessian, b.transpose(form.hessian), "symmetry")
        square = b.mul(b.frac(1, 2), b.transpose(x), form.hessian, x)
        linear = b.ZERO if form.slope == b.ZERO else Mul((b.transpose(form.slope), x))
        for each in (form.written, form.expanded, Add((square, linear, form.rest))):
            self.require_equal(self.term, each, "the Lagrangian")
        self.require_equal(form.gradient, Add((b.mul(form.hessian, x), form.slope)), "the gradient")

    def require_equal(self, left: Term, right: Term, what: str, values: dict[Term, Term] | None = None) -> None:
        """With the ``values`` put in."""
        first, second = (self(substitute(each, values or {})) for each in (left, right))
        require(not any((first + second.scaled(-ONE)).terms.values()), what)

    def require_curvature(self, curvature: Curvature) -> None:
        hessian = self(self.form.hessian)
        require(symbols(*hessian.terms.values()).isdisjoint(self.matrices.traces), "plain coefficients")
        shown = {
            "zero": not any(hessian.terms.values()),
            "definite": self.matrices.is_definite(hessian),
            "semidefinite": self.matrices.is_semidefinite(hessian),
            "negative": self.matrices.is_semidefinite(hessian.scaled(-ONE)),
        }
        strongest = next((own for own, holds in shown.items() if holds), None)
        require(curvature == strongest, "the sign of the Hessian")

    def require_least(self, values: dict[Term, Term]) -> None:
        """At these values L is stationary, and so least, and it is so at no other x."""
        require(self.x not in names_in(*values.values()), "a point")
        self.require_curvature("definite")
        self.require_equal(self.form.gradient, b.ZERO, "stationarity", values)
