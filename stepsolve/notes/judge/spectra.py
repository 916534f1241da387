"""Numbers and vectors that the words call eigenvalues and eigenvectors."""

import re

from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import as_scalar, eigenvalues, is_vector
from stepsolve.kernel.decide.compare import places_of, rounds_to, term_of
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, names_in, substitute
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.judge.judgement import FOLLOWS, Judgement, Site, judged
from stepsolve.notes.read.prose import EXPRESSION, FORMULA

_VALUES = re.compile(r"特征值|特征根|eigenvalue", re.IGNORECASE)
_VECTORS = re.compile(r"特征向量|eigenvector", re.IGNORECASE)
_ANOTHER = re.compile(
    rf"{EXPRESSION}|逆|伴随|广义|左|协方差|奇异|inverse|adjugate|generali[sz]ed|left|covariance|singular", re.IGNORECASE
)
_LARGEST = 6


def eigenpair(site: Site, context: Context) -> Judgement | None:
    name, cues = site.left, site.cues
    value = context.value(site.right)
    squares = [each for each in context.squares if each.order <= _LARGEST]
    if not isinstance(name, Sym) or value is None or not squares or cues.denied:
        return None
    if cues.mood in ("let", "if") and cues.direct and not _VECTORS.search(cues.before[-12:]):
        return None
    if isinstance(value, Mat):
        if not is_vector(value) or symbols(*value) or places_of(site.right) or not _VECTORS.search(cues.before):
            return None
        found = _vector(name, Mat((tuple(value),)).T, squares, context)
    elif name.name == "λ" and _VALUES.search(cues.before) and not symbols(as_scalar(value)):
        found = _value(as_scalar(value), places_of(site.right), squares, context)
    else:
        return None
    if not found or found.verdict != "wrong":
        return found
    named = re.findall(r"(?<![A-Za-z])[B-HJ-Z](?![A-Za-z])", cues.before)
    subject = next((each for each in cues.before.split(FORMULA)[::-1] if re.search("特征|[Ee]igen", each)), "")
    if _ANOTHER.search(subject) or any(each not in context.scope.names for each in named):
        return None
    is_certain = len(squares) == 1 and not context.slips
    return found if is_certain else Judgement("suspect", found.code, found.message, found.details)


def _value(value: Scalar, places: int | None, squares: list[Mat], context: Context) -> Judgement:
    spectra = [[each for each, _ in eigenvalues(matrix)] for matrix in squares]
    if any(each == value or rounds_to(each, value, places) for spectrum in spectra for each in spectrum):
        return judged("holds", "eigenvalue")
    root: dict[Term, Term] = {Sym("λ"): term_of(value, context.scope)}
    polynomials = (each for each in context.slips.values() if names_in(each) == list(root))
    if any(context.value(substitute(each, root)) == 0 for each in polynomials):
        return FOLLOWS
    true = [term_of(each, context.scope) for each in spectra[0]]
    return judged("wrong", "not-an-eigenvalue", say("check.eigenvalues", values=true))


def _vector(name: Sym, vector: Mat, squares: list[Mat], context: Context) -> Judgement | None:
    fitting = [each for each in squares if each.order == vector.shape[0]]
    if not fitting or vector.is_zero:
        return None
    latest = [key for key, origin in context.origins.items() if key[0] == "λ" and origin.formula >= context.formula - 1]
    own = Sym("λ", name.sub)
    keys = [*([own.key] if own.key in context.origins else []), *(latest if len(latest) == 1 else [])]
    values = [each for key in keys if not isinstance(each := context.value(Sym.from_key(key)), Mat | None)]
    for matrix in fitting:
        image = matrix @ vector
        if len(matrices.reduce(Mat.beside((vector, image)))[1]) > 1:
            continue
        if not values or any(image.equals(vector.scaled(as_scalar(each))) for each in values):
            return judged("holds", "eigenvector")
        if any(Sym.from_key(key) in context.slips for key in keys):
            return FOLLOWS
        factor = next(b / a for a, b in zip(vector, image, strict=True) if a)
        return judged("suspect", "other-eigenvalue", value=term_of(factor, context.scope))
    image_term = term_of(fitting[0] @ vector, context.scope)
    return judged("wrong", "not-an-eigenvector", say("check.image", value=image_term))
