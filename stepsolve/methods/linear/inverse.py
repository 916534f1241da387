"""The inverse of a matrix, or the worked reason that there is none."""

from stepsolve.exact.numbers import symbols
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.adjugate import inverse_by_adjugate
from stepsolve.methods.linear.blocks import has_short_inverse, is_diagonal, write_short_inverse
from stepsolve.methods.linear.determinant import Determinant, determinant
from stepsolve.methods.linear.gauss_jordan import inverse_by_elimination
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.parameters.splitting import by_cases, domain
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.linear import Invertible, Singular
from stepsolve.questions.linear import Inverse


def usual_method(rows: Matrix, has_symbols: bool = False) -> str:
    if not has_symbols and has_short_inverse(rows):
        return "blocks"
    return "adjugate" if len(rows) <= (3 if has_symbols else 2) else "gauss-jordan"


def write_determinant(sheet: Worksheet, name: Term, rows: Matrix, settled: bool = True) -> Determinant:
    """``settled``: whether it is zero does not depend on a parameter, so the chain can end by saying so."""
    found = determinant(sheet, rows, b.det(name), short=True)
    line = found.chain.then("!=", 0) if settled and found.value else found.chain
    with sheet.inside(say("inverse.determinant", how=found.how), line):
        found.write_minors(sheet)
    return found


def write_inverse(sheet: Worksheet, name: Sym, rows: Matrix, method: str | None = None) -> Rows | None:
    """Invert a matrix of numbers; None if it is singular."""
    method = method or usual_method(rows)
    if method == "blocks":
        return write_short_inverse(sheet, name, rows)
    if method == "gauss-jordan":
        return inverse_by_elimination(sheet, name, rows)
    value = write_determinant(sheet, name, rows).value
    _say_whether(sheet, name, bool(value))
    return inverse_by_adjugate(sheet, name, rows, value) if value else None


def _say_whether(sheet: Worksheet, name: Term, invertible: bool) -> None:
    sheet.note(Invertible(name) if invertible else Singular(name, "inverse.singular"))


def inverse(sheet: Worksheet, goal: Inverse, method: str | None) -> Work:
    name, given = goal.matrix.name, goal.matrix
    has_symbols = bool(symbols(*given.entries))
    method = method or usual_method(given.rows, has_symbols)
    start = domain(sheet, given.rows)
    general = write_determinant(sheet, name, given.rows, settled=False).value if has_symbols else None

    def invert(sheet: Worksheet, rows: Matrix, case: Case) -> Rows | None:
        if general is None and method == "gauss-jordan":
            return inverse_by_elimination(sheet, name, rows, state=False)
        if general is None:
            return write_inverse(sheet, name, rows, method)
        value = case.put([[general]])[0][0]
        invertible = case.decide(value, final=True)
        sheet.note(None, relation(b.det(name), "!=" if invertible else "=", 0))
        _say_whether(sheet, name, invertible)
        if invertible and method == "adjugate":
            return inverse_by_adjugate(sheet, name, rows, value)
        return inverse_by_elimination(sheet, name, rows, case) if invertible else None

    def solve(sheet: Worksheet, case: Case) -> Term | None:
        rows = case.put(given.rows)
        result = sheet.matrix(inverted) if (inverted := invert(sheet, rows, case)) else None
        if case == start:  # a narrower case has just stated it
            sheet.answer(result)
        if result:
            unit = sheet.matrix(arithmetic.identity(len(rows)))
            sheet.check(None, chain(Mul((name, b.inverse(name))), Mul((sheet.matrix(rows), result)), unit, b.IDENTITY))
        return result

    by_cases(sheet, start, solve)
    return sheet.work(
        "inverse.title" if method == "blocks" and is_diagonal(given.rows) else f"inverse.title-{method}", method
    )
