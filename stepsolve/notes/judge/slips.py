"""One slip is one finding: later steps are tried again with the writer's own wrong values."""

from dataclasses import replace
from fractions import Fraction

from stepsolve.exact.numbers import total
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core import claims
from stepsolve.model import build
from stepsolve.model.terms import Apply, Call, Frac, Mul, Sym, Term, names_in, substitute
from stepsolve.notes.attempts import attempt
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.entries import implied_meanings
from stepsolve.notes.judgement import Site


def follows_from_slips(site: Site, context: Context) -> bool:
    is_touched = any(each in context.slips for each in (site.left, *names_in(site.left, site.right)))
    if not context.slips or not is_touched and not context.names(site.left, site.right).used:
        return False
    site, writer = as_written(site, context)
    return attempt([site.relation], writer).is_sound


def as_written(site: Site, context: Context) -> tuple[Site, Context]:
    """The relation and its context with the writer's values in place of the true ones."""
    writer, stated = context.copy(), _stated(context)
    for key, definition in writer.scope.names.items():
        if definition.uses:
            slipped = replace(definition, term=substitute(definition.term, stated), value=None)
            writer.scope = writer.scope.plus(names={key: slipped})
    for term, value in context.slips.items():
        if isinstance(term, Sym) or isinstance(term, Apply) and all(isinstance(each, Sym) for each in term.args):
            writer.scope = claims.define(term, value, writer.scope)
    return replace(site, left=substitute(site.left, stated), right=substitute(site.right, stated)), writer


def _stated(context: Context) -> dict[Term, Term]:
    """The wrong values of compound terms. A wrong determinant or adjugate also spoils the inverse."""
    stated: dict[Term, Term] = {term: value for term, value in context.slips.items() if not isinstance(term, Sym)}
    for term, value in list(stated.items()):
        if isinstance(term, Call) and term.name in ("abs", "det"):
            stated |= {Call(name, term.args): value for name in ("abs", "det")}
    for term in list(stated):
        if isinstance(term, Call) and term.name in ("det", "adj"):
            adjugate, det = (stated.get(each, each) for each in (Call("adj", term.args), Call("det", term.args)))
            stated.setdefault(build.inverse(term.args[0]), Mul((Frac(build.ONE, det), adjugate)))
    return stated


def is_read_off(value: Term, context: Context) -> bool:
    """Whether the value is the last columns of a matrix at which a wrong reduction ended, or an entry of the last."""
    found = context.value(value) if context.spoiled else None
    if not isinstance(found, Mat):
        return any(found in list(each.columns[-1]) for each in context.spoiled if found is not None)
    return any(each.columns[-found.shape[1] :] == found.columns for each in context.spoiled)


def note_wrong_cofactors(matrix: Mat, cofactors: Mat, context: Context) -> None:
    """Keep what the determinant, the adjugate and the inverse come to with the writer's cofactors."""
    lines = zip((*matrix.rows, *matrix.T.rows), (*cofactors.rows, *cofactors.T.rows), strict=True)
    determinants = {total(a * b for a, b in zip(*pair, strict=True)) for pair in lines}
    inverses = [cofactors.T.scaled(1 / determinant) for determinant in determinants if determinant]
    minors = with_alternating_signs(cofactors)
    context.echoes = [cofactors, cofactors.T, minors, *inverses, *determinants - {matrices.determinant(matrix)}]


def with_alternating_signs(matrix: Mat) -> Mat:
    return Mat.of([(-1) ** (i + j) * entry for j, entry in enumerate(row)] for i, row in enumerate(matrix.rows))


def note_wrong_cofactor(name: Term, value: Term, context: Context) -> None:
    """A₂₃ or M₂₃ was given a wrong value."""
    meaning, written = next(iter(implied_meanings(name, context)), None), context.value(value)
    if not meaning or meaning.role == "entry" or not isinstance(written, Fraction) or not meaning.matrix.is_rational:
        return
    true = matrices.adjugate(meaning.matrix).T
    earlier = [echo for echo in context.echoes[:1] if isinstance(echo, Mat) and echo.shape == true.shape]
    rows, (row, column) = [list(row) for row in (*earlier, true)[0].rows], meaning.place
    rows[row][column] = written * (-1) ** ((row + column) * (meaning.role == "minor"))
    note_wrong_cofactors(meaning.matrix, Mat.of(rows), context)


def is_echo(value: Term, context: Context) -> bool:
    return bool(context.echoes) and context.value(value) in context.echoes
