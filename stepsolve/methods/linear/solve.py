"""The problem of solving a linear system, given as matrices or as equations."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.matrices import Given
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.case import Case
from stepsolve.methods.cases import Answer, by_cases, domain
from stepsolve.methods.linear.cramer import by_cramer
from stepsolve.methods.linear.gauss_jordan import inverse_by_elimination
from stepsolve.methods.linear.inverse import write_determinant, write_inverse
from stepsolve.methods.linear.systems import Equations, Solutions, choice_of_free, eliminate, whole_basis
from stepsolve.methods.worksheet import Worksheet, because
from stepsolve.model import build as b
from stepsolve.model.claims import Arrow, Chain, Claim, Implication, System, chain, define, relation
from stepsolve.model.steps import Message, Vector, Work, say
from stepsolve.model.terms import Add, Mul, Sym, Term


@dataclass(frozen=True, slots=True)
class _Problem:
    equations: Equations
    rows: Rows
    right: list[Scalar]
    solution: Term  # what the solution is called: x, or a column of the unknowns


def solve_matrices(sheet: Worksheet, matrix: Given, right: Given | None, method: str | None) -> Work:
    if right and right.shape[0] != matrix.shape[0]:
        raise InputError("solve.lengths", rows=matrix.shape[0], length=right.shape[0])
    sheet.reserve(matrix.term, *([right.term] if right else []))
    name, definition = sheet.introduce(matrix, "A")
    x, claims, target = sheet.fresh("x", "y", "u"), [definition], None
    if right and any(right.entries):
        target, second = sheet.introduce(right, "b", "β", "d")
        claims.append(second)
    stated = System((relation(Mul((name, x)), "=", target or 0),))
    sheet.problem(say("solve.problem", system=stated), *claims, notes=(*matrix.notes, *(right.notes if right else ())))
    equations = Equations(name, target, [b.sym(x.name, j + 1) for j in range(matrix.shape[1])])
    column = right.entries if right else [ZERO] * matrix.shape[0]
    return _solve(sheet, _Problem(equations, matrix.rows, list(column), x), method)


def solve_equations(sheet: Worksheet, typed: list[Chain], unknowns: Sequence[Sym], method: str | None) -> Work:
    if not unknowns:
        raise InputError("solve.no-unknowns")
    within("elimination", max(len(typed), len(unknowns)))
    sheet.reserve(*unknowns, *(term for each in typed for term in each.terms))
    rows, right = zip(*(_coefficients(each, k, unknowns) for k, each in enumerate(typed, 1)), strict=True)
    system, column = System(tuple(typed), braced=len(typed) > 1), b.column(unknowns)
    sheet.problem(say("solve.problem-equations", unknowns=list(unknowns)), system)
    name, target = sheet.fresh("A"), sheet.fresh("b", "β", "d") if any(right) else None
    as_matrices = System((relation(Mul((sheet.matrix(rows), column)), "=", sheet.column(right)),))
    sheet.step("solve.matrix-form", Implication((system, as_matrices), (Arrow("iff"),)))
    sheet.note(
        "solve.names", define(name, sheet.matrix(rows)), *([define(target, sheet.column(right))] if target else [])
    )
    return _solve(sheet, _Problem(Equations(name, target, unknowns), list(rows), list(right), column), method)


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

    def solve(sheet: Worksheet, case: Case) -> Answer:
        own = _Problem(equations, case.put(rows), case.put([right])[0], problem.solution)
        value = None if general is None else case.put([[general]])[0][0]
        invertible = value is None or case.decide(value)
        if value is not None and whole.parametric:
            sheet.note(None, relation(b.det(equations.matrix), "!=" if invertible else "=", 0))
        found = _directly(sheet, own, method, value, case) if invertible and method != "elimination" else None
        if found is None and method != "elimination" and not whole.parametric:
            sheet.note("solve.fall-back")
        return _conclude(sheet, own, found or eliminate(sheet, equations, start, case))

    def summary(answer: Answer) -> Message:
        if answer["status"] == "none":
            return say("solve.summary-none")
        weights = _weights(sheet, len(answer["basis"]))
        combination = _combination(answer["particular"].term, [each.term for each in answer["basis"]], weights)
        return say(f"solve.summary-{answer['status']}", solution=combination, weights=weights)

    answer = by_cases(sheet, whole, solve, summary)
    unknowns = {"variables": [name.spelling for name in equations.unknowns]}
    given = {"matrix": sheet.matrix(rows), "right": sheet.column(right)}
    return sheet.work("linear.solve", f"solve.title-{method}", given, {**answer, **unknowns}, method)


def _directly(sheet: Worksheet, problem: _Problem, method: str, value: Scalar | None, case: Case) -> Solutions | None:
    """By Cramer's rule or the inverse. None if the matrix proves singular."""
    equations, name = problem.equations, problem.equations.matrix
    if value is not None:
        sheet.note("solve.unique-by-determinant", because("linear.invertibility", matrix=name, invertible=True))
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


def _weights(sheet: Worksheet, count: int) -> list[Sym]:
    letter = sheet.fresh(*("kct" if sheet.lang == "zh" else "ctk"))
    return [letter] if count == 1 else [b.sym(letter.name, k + 1) for k in range(count)]


def _combination(particular: Term | None, basis: Sequence[Term], weights: Sequence[Sym]) -> Term:
    is_zero = basis and all(entry == b.ZERO for row in getattr(particular, "rows", [[1]]) for entry in row)
    terms = [*([] if particular is None or is_zero else [particular]), *map(Mul, zip(weights, basis, strict=True))]
    return Add(tuple(terms)) if len(terms) > 1 else terms[0]


def _conclude(sheet: Worksheet, problem: _Problem, found: Solutions | None) -> Answer:
    equations, name = problem.equations, problem.equations.matrix
    if found is None:
        sheet.answer("solve.none")
        return {"status": "none", "particular": None, "basis": None}
    particular, (basis, scales) = sheet.column(found.particular), whole_basis(found.basis)

    def put_back(label: Term, value: Term, *results: Term) -> Chain:
        return chain(Mul((name, label)), Mul((sheet.matrix(problem.rows), value)), *results)

    if not basis:
        sheet.answer("solve.unique" if equations.right else "solve.only-zero", define(problem.solution, particular))
        if equations.right:
            sheet.check(None, put_back(problem.solution, particular, sheet.column(problem.right), equations.right))
        return {"status": "unique", "particular": Vector(particular), "basis": []}
    eta, letter = sheet.fresh("η", "γ") if equations.right else None, sheet.fresh("ξ", "ζ")
    names = [letter] if len(basis) == 1 else [b.sym(letter.name, k + 1) for k in range(len(basis))]
    vectors, weights = list(map(sheet.column, basis)), _weights(sheet, len(basis))
    claims: list[Claim] = [*map(define, names, vectors), because("linear.null_basis", matrix=name, basis=names)]
    if eta:
        sheet.step(say("solve.particular", free=list(found.free)), define(eta, particular))
    sheet.step(
        say("solve.basis" if eta else "solve.basis-homogeneous", choice=choice_of_free(found.free, scales, sheet)),
        *claims,
    )
    general = _combination(eta, names, weights), _combination(particular, vectors, weights)
    sheet.answer(say("solve.general", weights=weights), define(problem.solution, *general))
    checks = (
        [put_back(eta, particular, sheet.column(problem.right), equations.right)] if eta and equations.right else []
    )
    together = b.side_by_side(*names) if names[1:] else names[0]
    columns = sheet.matrix(list(zip(*basis, strict=True)))
    sheet.check(None, *checks, put_back(together, columns, sheet.matrix([[ZERO] * len(basis)] * len(problem.rows))))
    return {"status": "infinite", "particular": Vector(particular), "basis": list(map(Vector, vectors))}
