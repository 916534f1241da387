"""The likelihood of a normal distribution in any number of dimensions."""

from fractions import Fraction

from stepsolve.exact.calculus import derivative
from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.kernel.algebra.logarithms import logarithm
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import POSITIVE, Known
from stepsolve.kernel.algebra.words import Letter, Word, Words, number
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.decide.any_size import AnySize
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.model.theorems import gaussian as said
from stepsolve.questions import gaussian as asked

_DEVIATION = Sym("deviation")
_SYMMETRIC = asked.COVARIANCE, asked.SCATTER


class Moments(AnySize):
    """Matrices of any size, with sums over the sample of scalars that are at most quadratic in xᵢ."""

    def __init__(self) -> None:
        shapes: dict[str, tuple[Term, Term]] = {name.key: (asked.D, asked.D) for name in _SYMMETRIC}
        shapes |= {name.key: (asked.D, b.ONE) for name in (asked.MU, asked.MEAN, _DEVIATION)}
        super().__init__(Scope(shapes=shapes))

    def __call__(self, term: Term) -> Words:
        match term:
            case asked.LOG:
                return self(asked.LOG_LIKELIHOOD)
            case t.Big(body=body) if term == asked.total(body):
                one = self(t.substitute(body, {asked.X_I: b.add(asked.MEAN, _DEVIATION)})).scalar
                return number(self._averaged(one) * self(asked.N).scalar)
            case t.Call("ln", (body,)):
                known = Known(((self(b.det(asked.COVARIANCE)).scalar, POSITIVE),))
                return number(logarithm(self(body).scalar, known))
            case t.Deriv(wrt=(name,)) if name in _SYMMETRIC:  # a symmetric step is met both as itself and transposed
                return super().__call__(term).scaled(Fraction(1, 2))
        return super().__call__(term)

    def _letter(self, name: Sym, prefix: str = "") -> Letter | None:
        found = super()._letter(name, prefix)
        return Letter(found.name, found.shape, symmetric=True) if found and name in _SYMMETRIC else found

    def _averaged(self, value: Scalar) -> Scalar:
        """The mean over the sample of a value that is linear in the traces that hold the deviation."""
        traces = self.algebra.traces.items()
        varying = {name: word for name, word in traces if any(own.name == _DEVIATION.key for own in word)}
        hidden = (*self.algebra.inverses, *(own.text for own in self.algebra.determinants.values()))
        require(not any(_DEVIATION.key in text for text in hidden), "a polynomial in the observation")
        for name in symbols(value) & varying.keys():
            weight = derivative(value, name)
            require(symbols(weight).isdisjoint(varying), "a sum that the moments give")
            value += weight * (self._mean_trace(varying[name]) - name.value())
        return value

    def _mean_trace(self, word: Word) -> Scalar:
        """For the deviation u, the mean of aᵀu is 0, and that of uᵀAu is tr(AS)."""
        places = [k for k, own in enumerate(word) if own.name == _DEVIATION.key]
        if len(places) == 1:
            return Fraction(0)
        start = next(k for k in places if word[k].flipped)
        _, *inner, last = word[start:] + word[:start]
        require(len(places) == 2 and last.name == _DEVIATION.key, "a quadratic form")
        return self.algebra.trace(self.algebra.times(Words.of(tuple(inner)), self(asked.SCATTER)))


def require_notation(at: Place, *terms: Term) -> None:
    """ℓ is the log-likelihood, and x̄ and S are the moments wherever they are used."""
    at.asked(asked.GaussianEstimation)
    used = {*names_in(*terms), *([asked.MEAN] if asked.SCATTER in names_in(*terms) else [])}
    for name in used & asked.MOMENTS.keys():
        require(name.key in at.scope.names and at.scope.names[name.key].term == asked.MOMENTS[name], "the moments")


def _require_equal(left: Term, right: Term, what: str) -> None:
    value = Moments()
    gap = value(left) + value(right).scaled(-ONE)
    require(not any(gap.terms.values()), what)


@checks(said.ByMoments)
def _(theorem: said.ByMoments, at: Place) -> None:
    require_notation(at, *theorem.line.terms)
    for left, link, right in theorem.line.relations():
        require(link.sign == "=", "an equation")
        _require_equal(left, right, "the line")


@checks(said.GreatestAtMoments)
def require_greatest(theorem: said.GreatestAtMoments, at: Place) -> None:
    require_notation(at, asked.MISFIT)
    require(set(names_in(theorem.rest, theorem.weight)) <= {asked.N, asked.D}, "constants")
    require(Known(counts=frozenset([asked.N.key])).signs(at.scalar(theorem.weight)) == POSITIVE, "a positive weight")
    _require_equal(asked.LOG, b.sub(theorem.rest, b.mul(theorem.weight, asked.MISFIT)), "the log-likelihood")


def moments_of(table: Term, at: Place) -> tuple[Mat, Mat]:
    """From the sums of the products of each two columns, with a column of ones in front."""
    data = at.matrix(table)
    columns = Mat(((ONE,) * data.shape[0], *data.T.rows))
    means = (columns @ columns.T).scaled(Fraction(1, data.shape[0]))
    mean = Mat.of([own] for own in means.rows[0][1:])
    return mean, means.without(0, 0) - mean @ mean.T


@checks(said.SampleMoments)
def _(theorem: said.SampleMoments, at: Place) -> None:
    table = at.asked(asked.GaussianEstimation).table
    require(table, "a sample")
    mean, scatter = moments_of(table or b.ZERO, at)
    require(mean.equals(at.matrix(theorem.mean)) and scatter.equals(at.matrix(theorem.scatter)), "the moments")
