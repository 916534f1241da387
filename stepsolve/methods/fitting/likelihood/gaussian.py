"""The multivariate normal: its estimates at any size, and then for a table."""

from collections.abc import Sequence

from stepsolve.inputs.posed.likelihood import Vectors
from stepsolve.methods.fitting.samples import TERM_BY_TERM, Column, Numbers, moment
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.worksheet import Text, Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, chain, define
from stepsolve.model.terms import Deriv, Mul
from stepsolve.model.theorems.gaussian import ByMoments, GreatestAtMoments, SampleMoments
from stepsolve.questions import gaussian as q
from stepsolve.questions.gaussian import COVARIANCE, LOG, MEAN, MU, PRECISION, SCATTER, X_I, N
from stepsolve.questions.goal import Posed


def derivation(sheet: Worksheet) -> Posed:
    sheet.answer(q.Fitted(*q.GENERAL, _at_any_size(sheet)))
    return Posed(q.GaussianDerivation(None), sheet.work("derive.title-gaussian"))


def estimation(sheet: Worksheet, sample: Vectors) -> Posed:
    numbers = Numbers(sheet, sample.columns)
    sheet.answer(_for_table(sheet, sample.columns, numbers, _at_any_size(sheet)))
    return Posed(q.GaussianEstimation(numbers.table(sample.columns), sample.notes), sheet.work("mle.title"))


def _at_any_size(sheet: Worksheet) -> GreatestAtMoments:
    def show(words: Text, line: Chain, numbered: bool = True) -> None:
        (sheet.step if numbered else sheet.note)(words, System((line,)), ByMoments(line))

    half, shift = b.frac(N, 2), b.sub(MEAN, MU)
    constant, distances = b.neg(b.mul(b.frac(b.mul(N, q.D), 2), b.call("ln", q.TURN))), q.total(q.distance(X_I))
    volume = b.neg(b.mul(half, b.call("ln", b.det(COVARIANCE))))
    show("gaussian.open", chain(LOG, b.add(constant, volume, b.neg(b.mul(b.frac(1, 2), distances)))))
    sheet.step("gaussian.moments", *(define(name, value) for name, value in q.MOMENTS.items()))
    about_mean = q.total(b.mul(b.transpose(b.sub(X_I, MEAN)), PRECISION, b.sub(X_I, MEAN)))
    split = (b.add(own, b.mul(N, q.distance(MEAN))) for own in (about_mean, b.mul(N, q.SPREAD)))
    show("gaussian.split", chain(distances, *split), numbered=False)
    show("gaussian.so", chain(LOG, b.sub(constant, b.mul(half, q.MISFIT))), numbered=False)
    show("gaussian.by-mean", chain(Deriv(LOG, (MU,), "nabla"), b.mul(N, PRECISION, shift)))
    pull = b.mul(half, PRECISION, b.add(SCATTER, q.outer(shift)), PRECISION)
    by_covariance = chain(Deriv(LOG, (COVARIANCE,), "nabla"), b.sub(pull, b.mul(half, PRECISION)))
    show("gaussian.by-covariance", by_covariance, numbered=False)
    sheet.step(reason := GreatestAtMoments(constant, half))
    return reason


def _for_table(sheet: Worksheet, columns: Sequence[Column], numbers: Numbers, reason: GreatestAtMoments) -> q.Fitted:
    n = len(columns[0])
    means = [moment(column) / n for column in columns]
    pairs = list(zip(columns, means, strict=True))
    scatter = [[moment(one, other) / n - u * v for other, v in pairs] for one, u in pairs]
    mean, covariance = numbers.matrix([own] for own in means), numbers.matrix(scatter)
    summed = numbers.matrix([own * n] for own in means), numbers.matrix([own * n for own in row] for row in scatter)
    share, products = b.frac(1, n), []
    if n <= TERM_BY_TERM:
        deviations = [[value - centre for value in column.values] for column, centre in pairs]
        products = [Mul((share, numbers.matrix(deviations), numbers.matrix(zip(*deviations, strict=True))))]
    lines = chain(Mul((share, summed[0])), mean), chain(*products, Mul((share, summed[1])), covariance)
    sheet.step(SampleMoments(mean, covariance), *lines)
    estimate = chain(b.hat(COVARIANCE), covariance) if value_of(scatter) else None
    return q.Fitted(chain(b.hat(MU), mean), estimate, reason)
