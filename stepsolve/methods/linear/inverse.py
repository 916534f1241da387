"""The inverse of a matrix, or the worked reason that there is none."""

from stepsolve.inputs.matrices import Given
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.case import Case
from stepsolve.methods.cases import Answer, by_cases, domain
from stepsolve.methods.linear.adjugate import inverse_by_adjugate
from stepsolve.methods.linear.determinant import Determinant, determinant
from stepsolve.methods.linear.gauss_jordan import inverse_by_elimination
from stepsolve.methods.worksheet import Worksheet, because
from stepsolve.model import build as b
from stepsolve.model.claims import chain, relation
from stepsolve.model.steps import Message, Work, say
from stepsolve.model.terms import Mul, Sym, Term


def usual_method(rows: Matrix, has_symbols: bool = False) -> str:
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
    if (method or usual_method(rows)) == "gauss-jordan":
        return inverse_by_elimination(sheet, name, rows)
    value = write_determinant(sheet, name, rows).value
    _say_whether(sheet, name, bool(value))
    return inverse_by_adjugate(sheet, name, rows, value) if value else None


def _say_whether(sheet: Worksheet, name: Term, invertible: bool) -> None:
    words = say("inverse.exists" if invertible else "inverse.singular", matrix=name)
    sheet.note(words, because("linear.invertibility", matrix=name, invertible=invertible))


def inverse(sheet: Worksheet, given: Given, method: str | None) -> Work:
    name, definition = sheet.introduce(given, "A")
    sheet.problem("inverse.problem", definition, notes=given.notes)
    method = method or usual_method(given.rows, given.has_symbols)
    start = domain(sheet, given.rows)
    general = write_determinant(sheet, name, given.rows, settled=False).value if given.has_symbols else None

    def solve(sheet: Worksheet, case: Case) -> Answer:
        rows, found = case.put(given.rows), None
        if general is None and method == "gauss-jordan":
            found = inverse_by_elimination(sheet, name, rows, state=False)
        elif general is None:
            found = write_inverse(sheet, name, rows, method)
        else:
            value = case.put([[general]])[0][0]
            invertible = case.decide(value, final=True)
            sheet.note(None, relation(b.det(name), "!=" if invertible else "=", 0))
            _say_whether(sheet, name, invertible)
            if invertible and method == "adjugate":
                found = inverse_by_adjugate(sheet, name, rows, value)
            elif invertible:
                found = inverse_by_elimination(sheet, name, rows, case)
        if found is None:
            if general is None:
                sheet.answer(say("inverse.none", matrix=name))
            return {"invertible": False, "inverse": None}
        result = sheet.matrix(found)
        if general is None:
            sheet.answer(None, chain(b.inverse(name), result))
        unit = sheet.matrix(arithmetic.identity(len(rows)))
        sheet.check(None, chain(Mul((name, b.inverse(name))), Mul((sheet.matrix(rows), result)), unit, b.IDENTITY))
        return {"invertible": True, "inverse": result}

    def summary(answer: Answer) -> Message:
        return (
            say("inverse.summary", inverse=answer["inverse"]) if answer["invertible"] else say("inverse.summary-none")
        )

    answer = by_cases(sheet, start, solve, summary)
    return sheet.work("linear.inverse", f"inverse.title-{method}", {"matrix": given.term}, answer, method)
