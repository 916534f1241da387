"""A stated answer, which has the form of a definition: an eigenvalue, an eigenvector, a null vector, the cofactors.

The words say which it is. It is wrong only of the one matrix in hand, and only if that is near or the miss is.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import as_scalar, eigenvalues, is_vector
from stepsolve.kernel.decide.compare import places_of, rounds_to, term_of
from stepsolve.model.steps import say
from stepsolve.model.terms import Matrix, Sym, Term, names_in, substitute
from stepsolve.notes.explain.differences import differing_entries
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.entries import latest_square
from stepsolve.notes.interpret.rewriting import alternatives
from stepsolve.notes.interpret.standing import NEAR
from stepsolve.notes.judge.slips import note_wrong_cofactors, with_alternating_signs
from stepsolve.notes.judgement import FOLLOWS, Judgement, Site, judged
from stepsolve.notes.read.prose import EIGENVALUES, EIGENVECTORS, EXPRESSION, FORMULA, NULL_VECTORS

_OF_ANOTHER = re.compile(
    rf"{EXPRESSION}|逆|伴随|广义|左|协方差|奇异|inverse|adjugate|generali[sz]ed|left|covariance|singular", re.IGNORECASE
)
_OF_A_KIND = re.compile(
    r"(?<![该此个述，,：:\s])(?:矩阵|方阵)的?(?:所有|全部)?特征|\b(?:an?|any|every) [\w -]{0,24}matri", re.IGNORECASE
)
_LARGEST = 6
_COINCIDENCE = 5  # nonzero entries that agree


def judge_answer(site: Site, context: Context) -> Judgement | None:
    name, cues = site.left, site.cues
    if not isinstance(name, Sym) or cues.denied or not (context.squares or context.latest):
        return None
    values = [context.value(member) for member in alternatives(site.right)]
    if len(values) == 1 and isinstance(values[0], Mat):
        return _matrix(site, name, values[0], context) if not symbols(*values[0]) else None
    numbers = [as_scalar(value) for value in values if isinstance(value, Scalar) and not symbols(value)]
    if name.name != "λ" or len(numbers) < len(values) or cues.supposes or not EIGENVALUES.search(cues.before):
        return None
    return judge_eigenvalues(site, numbers, context)


def _matrix(site: Site, name: Sym, value: Mat, context: Context) -> Judgement | None:
    cues = site.cues
    if not is_vector(value):
        return _of_cofactors(value, context) if isinstance(site.right, Matrix) and not cues.supposes else None
    if places_of(site.right) or value.is_zero or cues.supposes and not EIGENVECTORS.search(cues.before[-12:]):
        return None
    column = Mat((tuple(value),)).T
    if EIGENVECTORS.search(cues.before):
        return _certain(
            _eigenvector(name, column, context), site, context, is_near_miss=_has_near_eigenvector(column, context)
        )
    return _null_vector(column, site, context) if NULL_VECTORS.search(cues.before + cues.after) else None


def _squares(context: Context) -> list[Mat]:
    return [seen.matrix for seen in context.squares if seen.matrix.order <= _LARGEST]


def _certain(found: Judgement | None, site: Site, context: Context, is_near_miss: bool = True) -> Judgement | None:
    """A failure stands if the words can only mean the matrix in hand, and that is near."""
    if not found or found.verdict not in ("wrong", "suspect"):
        return found
    before = site.cues.before
    named = re.findall(r"(?<![A-Za-z])[A-DF-HJ-Z](?![A-Za-z])", before)
    subject = next((part for part in before.split(FORMULA)[::-1] if re.search("特征|[Ee]igen", part)), "")
    is_latest = all(context.matrix(Sym(letter)) in (context.squares[0].matrix,) for letter in named[-1:])
    is_of_a_kind = not named and bool(_OF_A_KIND.search(subject))
    if is_of_a_kind or _OF_ANOTHER.search(subject) or not is_latest or context.clock - context.squares[0].clock > NEAR:
        return None
    if site.cues.is_claim or len(context.squares) == 1 and not context.slips:
        return found
    return replace(found, verdict="suspect") if is_near_miss else None


def judge_eigenvalues(site: Site, values: list[Scalar], context: Context) -> Judgement | None:
    if not (squares := _squares(context)):
        return None
    spectra = [[root for root, _ in eigenvalues(matrix)] for matrix in squares]
    places = places_of(site.right)
    roots = [root for spectrum in spectra for root in spectrum]
    strangers = [x for x in values if not any(root == x or rounds_to(root, x, places) for root in roots)]
    if not strangers:
        return judged("holds", "eigenvalue")
    root: dict[Term, Term] = {Sym("λ"): term_of(strangers[0], context.scope)}
    polynomials = (term for term in context.slips.values() if names_in(term) == list(root))
    if any(context.value(substitute(polynomial, root)) == 0 for polynomial in polynomials):
        return FOLLOWS
    true = [term_of(root, context.scope) for root in spectra[0]]
    return _certain(judged("wrong", "not-an-eigenvalue", say("check.eigenvalues", values=true)), site, context)


def _is_eigenvector(matrix: Mat, vector: Mat) -> bool:
    return len(matrices.reduce(Mat.beside((vector, matrix @ vector)))[1]) == 1


def _has_near_eigenvector(vector: Mat, context: Context) -> bool:
    fitting = [matrix for matrix in _squares(context)[:1] if matrix.order == vector.shape[0]]
    return any(_mended(vector, partial(_is_eigenvector, matrix)) for matrix in fitting)


def _mended(vector: Mat, is_right: Callable[[Mat], bool]) -> Mat | None:
    return next(filter(is_right, _neighbours(vector)), None)


def _neighbours(vector: Mat) -> Iterator[Mat]:
    """The vector with the sign or the last digit of one entry changed."""
    entries = list(vector)
    for factor, step in ((-1, 0), (1, 1), (1, -1)):
        for k, entry in enumerate(entries):
            near = Mat.of([x] for x in (*entries[:k], factor * entry + step, *entries[k + 1 :]))
            yield from [] if near.is_zero else [near]


def _eigenvector(name: Sym, vector: Mat, context: Context) -> Judgement | None:
    if not (fitting := [matrix for matrix in _squares(context) if matrix.order == vector.shape[0]]):
        return None
    latest = [key for key, origin in context.origins.items() if key[0] == "λ" and origin.formula >= context.formula - 1]
    own = Sym("λ", name.sub)
    keys = [*([own.key] if own.key in context.origins else []), *(latest if len(latest) == 1 else [])]
    values = [value for key in keys if not isinstance(value := context.value(Sym.from_key(key)), Mat | None)]
    for matrix in (matrix for matrix in fitting if _is_eigenvector(matrix, vector)):
        image = matrix @ vector
        if not values or any(image.equals(vector.scaled(as_scalar(value))) for value in values):
            return judged("holds", "eigenvector")
        if any(Sym.from_key(key) in context.slips for key in keys):
            return FOLLOWS
        factor = next(b / a for a, b in zip(vector, image, strict=True) if a)
        return judged("suspect", "other-eigenvalue", value=term_of(factor, context.scope))
    if context.latest and _is_null(context.latest.matrix, vector):  # of λE − A, for a matrix that we were not given
        return judged("holds", "null-vector")
    image_term = term_of(fitting[0] @ vector, context.scope)
    return judged("wrong", "not-an-eigenvector", say("check.image", value=image_term))


def _is_null(matrix: Mat, vector: Mat) -> bool:
    """The matrix may be augmented."""
    extra = matrix.shape[1] - vector.shape[0]
    return extra in (0, 1) and (matrix.part(range(matrix.shape[0]), range(vector.shape[0])) @ vector).is_zero


def _null_vector(vector: Mat, site: Site, context: Context) -> Judgement | None:
    """A member of a basis for the solutions of the latest matrix. One that is no near miss may be another matrix's."""
    if not context.latest:
        return None
    matrix, clock = context.latest
    if _is_null(matrix, vector):
        return FOLLOWS if matrix in context.spoiled else judged("holds", "null-vector")
    mended = _mended(vector, lambda near: _is_null(matrix, near)) if matrix.shape[1] == vector.shape[0] else None
    is_shown = mended or site.cues.is_claim and matrix.shape[1] == vector.shape[0]
    if not is_shown or context.clock - clock > NEAR:
        return None
    image = say("check.sent-to", value=term_of(matrix @ vector, context.scope))
    return judged("wrong", "not-a-null-vector", image, fix=term_of(mended, context.scope) if mended else None)


def _of_cofactors(written: Mat, context: Context) -> Judgement | None:
    """A new matrix that agrees with the cofactors of the one in hand in all entries, or in all but one."""
    matrix = latest_square(context)
    if not matrix or matrix.shape != written.shape or not 2 < matrix.order <= _LARGEST or not matrix.is_rational:
        return None
    if sum(a != b for a, b in zip(matrix, written, strict=True)) < _COINCIDENCE:
        return None
    adjugate = matrices.adjugate(matrix)
    candidates = {"cofactors": adjugate.T, "adjugate": adjugate, "minors": with_alternating_signs(adjugate.T)}
    gaps = {kind: sum(a != b for a, b in zip(true, written, strict=True)) for kind, true in candidates.items()}
    kind = min(gaps, key=gaps.__getitem__)
    true, what = candidates[kind], say(f"check.of-{kind}")
    if gaps[kind] > 1 or sum(bool(a) and a == b for a, b in zip(true, written, strict=True)) < _COINCIDENCE:
        return None
    if not gaps[kind]:
        return judged("holds", "cofactors", what=what)
    if written in context.echoes:
        return FOLLOWS
    as_cofactors = {"cofactors": written, "adjugate": written.T, "minors": with_alternating_signs(written)}
    note_wrong_cofactors(matrix, as_cofactors[kind], context)
    details = differing_entries(true, written, context)
    return judged("wrong", "cofactor", *details, fix=term_of(true, context.scope), what=what)
