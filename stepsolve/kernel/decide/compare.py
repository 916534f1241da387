"""One relation between two values."""

from fractions import Fraction

from stepsolve.exact.decide import is_real, rounded
from stepsolve.exact.generators import IMAGINARY
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.written import decimal, written
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.algebra.values import Multiple, Value, as_matrix, entries, subtract
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build
from stepsolve.model.claims import Sign
from stepsolve.model.terms import Matrix, Num, Term, walk


def compare(left: Value, sign: Sign, right: Value, scope: Scope) -> bool:
    """True if the relation holds wherever the assumptions do, False if it fails as numbers. Else Undecided."""
    if sign not in ALLOWED:
        raise Undecided("kernel.sign")
    if sign == "=" and left == right:
        return True
    try:
        gaps = entries(subtract(left, right))
    except Undefined:
        return sign == "!="  # the shapes differ
    if symbols(*gaps):
        if sign == "=" and not any(gaps) or sign == "!=" and any(map(Evaluator(scope).known.is_nonzero, gaps)):
            return True
        if sign not in ("=", "!=") and all(Evaluator(scope).known.signs(gap) <= ALLOWED[sign] for gap in gaps):
            return True
        raise Undecided("kernel.needs-trials")
    if sign in ("=", "!="):
        return any(gaps) == (sign == "!=")
    if not all(map(is_real, gaps)):
        raise Undecided("value.not-real")
    if len(gaps) > 1 and not any(min(as_matrix(each).shape) == 1 < len(entries(each)) for each in (left, right)):
        raise Undecided("kernel.matrix-order")
    return all(Known().signs(each) <= ALLOWED[sign] for each in gaps)


def places_of(term: Term) -> int | None:
    """The fewest decimal places of any decimal in the term."""
    return min((each.places for each in walk(term) if isinstance(each, Num) and each.places), default=None)


def rounds_to(value: Scalar, shown: Scalar, places: int | None) -> bool:
    """Whether ``shown`` is the value correctly rounded. A tie may go either way."""
    if places is None:
        return not value - shown
    re, im = rounded(value, places)
    tie = isinstance(gap := value - shown, Fraction) and abs(gap) * 10**places == Fraction(1, 2)
    return tie or shown == re + im * IMAGINARY.value()


def is_rounding(value: Value, term: Term, evaluator: Evaluator) -> bool:
    """Whether the term, a decimal or a matrix of them, is the value correctly rounded."""
    shown = evaluator(term)
    if as_matrix(value).shape != as_matrix(shown).shape:
        return False
    cells = [each for row in term.rows for each in row] if isinstance(term, Matrix) else [term]
    if len(cells) != len(entries(shown)):
        raise Undecided("kernel.not-a-rounding")
    return all(map(rounds_to, entries(value), entries(shown), map(places_of, cells)))


def term_of(value: Value, scope: Scope) -> Term:
    """A value written out. A root that has no name is given in decimals."""

    def one(entry: Scalar) -> Term:
        try:
            return written(entry, scope.root_names)
        except LookupError:
            return decimal(entry, 6)

    if isinstance(value, Multiple):
        return build.mul(one(value.factor), build.IDENTITY)
    return build.matrix(map(one, row) for row in value.rows) if isinstance(value, Mat) else one(value)
