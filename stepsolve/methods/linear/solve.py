"""The problem of solving a linear system, given as matrices or as equations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.cramer import by_cramer
from stepsolve.methods.linear.gauss_jordan import inverse_by_elimination
from stepsolve.methods.linear.inverse import write_determinant, write_inverse
from stepsolve.methods.linear.systems import Equations, Solutions, eliminate, whole_basis
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.parameters.splitting import by_cases, domain
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Arrow, Chain, Implication, System, chain, define, relation
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Sym, Term, children
from stepsolve.model.theorems.linear import BasisByFreeUnknowns, Coefficients, Invertible, Particular, Singular
from stepsolve.questions import systems as asked


@dataclass(frozen=True, slots=True)
class _Problem:
    equations: Equations
    rows: Rows
    right: list[Scalar]
    solution: Term  # what the solution is called: x, or a column of the unknowns


def solve(sheet: Worksheet, goal: asked.LinearSystem, method: str | None) -> Work:
    if not isinstance(form := goal.system, asked.MatrixForm):
        return _solve(sheet, _in_matrix_form(sheet, form, goal.unknowns), method)
    equations = Equations(form.matrix.name, form.right.name if form.right else None, goal.unknowns)
    right = form.right.entries if form.right else [ZERO] * form.matrix.shape[0]
    return _solve(sheet, _Problem(equations, form.matrix.rows, right, form.unknown), method)


def _in_matrix_form(sheet: Worksheet, typed: tuple[Chain, ...], unknowns: Sequence[Sym]) -> _Problem:
    rows, right = zip(*(_coefficients(equation, k, unknowns) for k, equation in enumerate(typed, 1)), strict=True)
    system, column = System(typed, braced=len(typed) > 1), b.column(unknowns)
    name, target = sheet.fresh("A"), sheet.fresh("b", "β", "d") if any(right) else None
    as_matrices = System((relation(Mul((sheet.matrix(rows), column)), "=", sheet.column(right)),))
    sheet.step("solve.matrix-form", Implication((system, as_matrices), (Arrow("iff"),)))
    names = [define(name, sheet.matrix(rows)), *([define(target, sheet.column(right))] if target else [])]
    sheet.note(Coefficients(name, target), *names)
    return _Problem(Equations(name, target, unknowns), list(rows), list(right), column)


def _coefficients(equation: Chain, number: int, unknowns: Sequence[Sym]) -> tuple[list[Scalar], Scalar]:
    if equation.links[0].sign != "=":
        raise InputError("solve.not-an-equation", number=number)
    names: list[Generator] = list(map(symbol, unknowns))
    try:
        gap = scalar_of(equation.terms[0]) - scalar_of(equation.terms[1])
        row = [derivative(gap, each) for each in names]
        if symbols(*row) & set(names):
            raise InputError("solve.not-linear", number=number, unknowns=[each.key for each in unknowns])
        return row, -substitute(gap, dict.fromkeys(names, ZERO))
    except (Undecided, Undefined) as error:
        raise InputError("solve.unusable", number=number, why=error.message) from None


def _solve(sheet: Worksheet, problem: _Problem, method: str | None) -> Work:
    equations, rows, right = problem.equations, problem.rows, problem.right
    square = len(rows) == len(rows[0])
    if method in ("cramer", "inverse") and not square:
        raise InputError("solve.needs-square", method=method, rows=len(rows), columns=len(rows[0]))
    whole = domain(sheet, [*rows, right])
    by_determinant = square and len(rows) > 1 and bool(symbols(*(each for row in rows for each in row)))
    method = method or ("cramer" if by_determinant and len(rows) == 2 else "elimination")
    general = None
    if by_determinant or method == "cramer":
        general = write_determinant(sheet, equations.matrix, rows, settled=not whole.parametric).value
    start = equations.start(rows, right)
    start = start.shared(sheet, whole) if general is None and method == "elimination" else start

    def solve(sheet: Worksheet, case: Case) -> asked.Solutions | None:
        own = _Problem(equations, case.put(rows), case.put([right])[0], problem.solution)
        value = None if general is None else case.put([[general]])[0][0]
        invertible = value is None or case.decide(value)
        if value is not None and whole.parametric:
            sheet.note(None, relation(b.det(equations.matrix), "!=" if invertible else "=", 0))
        found = _directly(sheet, own, method, value, case) if invertible and method != "elimination" else None
        if found is None and method != "elimination" and not whole.parametric:
            sheet.note(Singular(equations.matrix, "solve.fall-back"))
        return _conclude(sheet, own, found or eliminate(sheet, equations, start, case))

    by_cases(sheet, whole, solve)
    return sheet.work(f"solve.title-{method}", method)


def _directly(sheet: Worksheet, problem: _Problem, method: str, value: Scalar | None, case: Case) -> Solutions | None:
    """By Cramer's rule or the inverse. None if the matrix proves singular."""
    equations, name = problem.equations, problem.equations.matrix
    if value is not None:
        sheet.note(Invertible(name, "solve.unique-by-determinant"))
        if not equations.right:
            return Solutions([ZERO] * len(problem.rows), [])
        if method == "cramer":
            return Solutions(by_cramer(sheet, equations, problem.rows, problem.right, value), [])
    assert isinstance(name, Sym)
    if value is None and not symbols(*(each for row in problem.rows for each in row)):
        inverse = write_inverse(sheet, name, problem.rows)
    else:
        inverse = inverse_by_elimination(sheet, name, problem.rows, case)
    if inverse is None:
        return None
    solution, right = arithmetic.applied(inverse, problem.right), sheet.column(problem.right)
    formula = Mul((b.inverse(name), equations.right or right))
    sheet.step("solve.multiply", chain(formula, Mul((sheet.matrix(inverse), right)), sheet.column(solution)))
    return Solutions(solution, [])


def _conclude(sheet: Worksheet, problem: _Problem, solutions: Solutions | None) -> asked.Solutions | None:
    answer = _named(sheet, problem.equations, solutions) if solutions else None
    sheet.answer(answer)
    if answer and (lines := _put_back(sheet, problem, answer)):
        sheet.check(None, *lines)
    return answer


def _named(sheet: Worksheet, equations: Equations, solutions: Solutions) -> asked.Solutions:
    """Write the particular solution and the basis, if there are infinitely many solutions."""
    particular, (basis, scales) = sheet.column(solutions.particular), whole_basis(solutions.basis)
    if not basis:
        return asked.Solutions(particular)
    eta, letter = sheet.fresh("η", "γ") if equations.right else None, sheet.fresh("ξ", "ζ")
    names = (letter,) if len(basis) == 1 else tuple(b.sym(letter.name, k + 1) for k in range(len(basis)))
    vectors, unknowns, free = tuple(map(sheet.column, basis)), tuple(equations.unknowns), tuple(solutions.free)
    if eta and equations.right:
        sheet.step(Particular(equations.matrix, equations.right, eta, unknowns, free), define(eta, particular))
    chosen = BasisByFreeUnknowns(equations.matrix, names, unknowns, free, tuple(map(sheet.entry, scales)))
    sheet.step(replace(chosen, wording="solve.basis") if eta else chosen, *map(define, names, vectors))
    return asked.Solutions(particular, vectors, (eta, *names))


def _put_back(sheet: Worksheet, problem: _Problem, answer: asked.Solutions) -> list[Chain]:
    def product(label: Term, value: Term, *results: Term) -> Chain:
        return chain(Mul((problem.equations.matrix, label)), Mul((sheet.matrix(problem.rows), value)), *results)

    lines, (eta, *others) = [], answer.names or (None,)
    if right := problem.equations.right:
        lines.append(product(eta or problem.solution, answer.particular, sheet.column(problem.right), right))
    if names := list(filter(None, others)):
        columns = b.matrix(zip(*(children(vector) for vector in answer.basis), strict=True))
        zeros = sheet.matrix([[ZERO] * len(names)] * len(problem.rows))
        lines.append(product(b.side_by_side(*names) if names[1:] else names[0], columns, zeros))
    return lines
