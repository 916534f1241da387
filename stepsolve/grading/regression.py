"""The coefficients of a least-squares fit."""

from stepsolve.exact.numbers import ONE
from stepsolve.grading.marking import Paper, judges
from stepsolve.grading.near import Entry, Near
from stepsolve.inputs.entries import entry_term
from stepsolve.kernel.core.citing import Place
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Mul, Term, names_in
from stepsolve.syntax.latex import latex


def _estimate_names(paper: Paper) -> list[str]:
    return [name.key for name in paper.goal.model.unknowns]


def _coefficients(paper: Paper, ours: Near) -> Near:
    """As a list, as the fitted line, or each by its name. Where the fit is unique, some may be left out."""
    if "coefficients" in paper.theirs:
        return paper.their("coefficients", ours.shape)
    if "line" in paper.theirs:
        return _of_line(paper)
    names = _estimate_names(paper)
    if not paper.ours["unique"] and not paper.theirs.keys() >= set(names):
        raise InputError("grade.whole-point", names=names)
    return Near.column(
        next(iter(paper.scalar(name))) if name in paper.theirs else own for name, own in zip(names, ours, strict=True)
    )


def _of_line(paper: Paper) -> Near:
    """The number before each term of the model, with the digits that it was written in."""
    typed = entry_term(paper.theirs["line"])
    terms = paper.goal.model.terms()
    found: dict[Term, Term] = {}
    for part in typed.terms if isinstance(typed, Add) else (typed,):
        size = b.neg(part) if b.is_negative(part) else part
        factors = size.factors if isinstance(size, Mul) else (size,)
        term, number = (
            (factors[-1], b.mul(*factors[:-1])) if factors[-1] in terms[1:] or names_in(size) else (b.ONE, size)
        )
        if term not in terms or term in found or names_in(number):
            raise InputError("grade.model", model=latex(paper.goal.model.formula(paper.goal.model.unknowns)))
        found[term] = b.neg(number) if b.is_negative(part) else number
    return paper.reader.matrix("line", [[latex(found.get(term, b.ZERO))] for term in terms], paper.rounding)


@judges("ols", "coefficients", "line", more=_estimate_names)
def least_squares(paper: Paper) -> None:
    """With collinear data, any coefficients that give the same fitted values are right."""
    ours, model, at = paper.our("coefficients"), paper.goal.model, Place(paper.goal, Scope())
    theirs = _coefficients(paper, ours)
    if paper.ours["unique"]:
        paper.need_equal(theirs, ours, "coefficients")
        return
    features = map(at.matrix, paper.goal.features)
    columns = [[Entry(x**k) for x in feature] for feature in features for k in range(1, model.degree + 1)]
    design = Near.of([[Entry(ONE)] * paper.goal.count] * model.intercept + columns).T
    paper.need_equal(design @ theirs, design @ ours, "Xw")
