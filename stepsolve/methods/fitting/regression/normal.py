"""Least squares by the normal equations, and the least-norm solution where there are many."""

from dataclasses import dataclass, replace

from stepsolve.exact.numbers import Scalar
from stepsolve.methods import arithmetic
from stepsolve.methods.fitting.regression.regression import Regression
from stepsolve.methods.fitting.samples import TERM_BY_TERM, Numbers
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.linear.systems import Equations, Solutions, eliminate, whole_basis
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.build import hat
from stepsolve.model.claims import Define, System, chain, define, relation
from stepsolve.model.steps import say
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.linear import Invertible
from stepsolve.model.theorems.samples import Design, ManyFits, NormalEquations
from stepsolve.questions.regression import Y

X, A, C, W = Sym("X"), Sym("A"), Sym("c"), Sym("w", accent="hat")


@dataclass(frozen=True, slots=True)
class Fit:
    """The coefficients, now named with hats. ``product`` is Xŵ and ``has_means`` says ȳ, where those were written."""

    weights: list[Scalar]
    unique: bool = True
    product: Term | None = None
    has_means: bool = False


def by_normal_equations(sheet: Worksheet, problem: Regression, numbers: Numbers) -> Fit:
    design, flipped = numbers.table(problem.design), b.transpose(X)
    sheet.step(Design(X, tuple(problem.model.terms()), tuple(problem.model.unknowns)), define(X, design))
    gram, right = Mul((flipped, X)), Mul((flipped, Y))
    left_line, right_line = chain(gram), chain(C, right)
    if problem.count <= TERM_BY_TERM:
        rows = numbers.matrix(each.values for each in problem.design)
        left_line = left_line.then("=", Mul((rows, design)))
        right_line = right_line.then("=", Mul((rows, numbers.table([problem.target]))))
    left_line = left_line.then("=", numbers.matrix(problem.gram))
    if problem.ridge:
        weight, size = numbers(problem.ridge), len(problem.design)
        unit = b.matrix([problem.penalized[i] * (i == j) for j in range(size)] for i in range(size))
        penalty = define(A, b.add(gram, b.mul(weight, unit)), numbers.matrix(problem.left))
        sheet.step("ols.gram", left_line)
        sheet.note("ols.penalty" if problem.intercept else "ols.penalty-all", penalty)
    else:
        sheet.step("ols.gram", Define(chain(A, *left_line.terms)))
    sheet.note("ols.right", Define(right_line.then("=", b.column(map(numbers, problem.right)))))
    return replace(solve_system(sheet, problem, numbers), product=Mul((X, W)))


def normal_system(problem: Regression) -> System:
    return System((relation(Mul((A, b.column(problem.model.unknowns))), "=", C),))


def solve_system(sheet: Worksheet, problem: Regression, numbers: Numbers) -> Fit:
    """Solve Aw = c, where A and c are defined, and name the coefficients."""
    equations = Equations(A, C, problem.model.unknowns)
    stated, names = normal_system(problem), b.column(map(hat, problem.model.unknowns))
    if numbers.rounds and value_of(problem.left):
        return _by_inverse(sheet, problem, names)
    with sheet.inside("ols.solve", stated, NormalEquations(stated)), sheet.continuing():
        found = eliminate(sheet, equations, equations.start(problem.left, problem.right))
    assert found is not None  # the normal equations always have a solution
    weights = _least_norm(sheet, found) if found.basis else found.particular
    if found.basis:
        sheet.note("ols.entries", define(names, W))
    else:
        values = b.column(map(numbers, weights))
        sheet.note("ols.named", define(W, values), define(names, W), chain(Mul((A, W)), C))
    return Fit(weights, unique=not found.basis)


def _by_inverse(sheet: Worksheet, problem: Regression, names: Term) -> Fit:
    """Row operations on decimals would fill the page with fractions."""
    size, stated = len(problem.left), normal_system(problem)
    reduced = Elimination(arithmetic.beside(problem.left, arithmetic.identity(size)), size).reduce()
    inverse = [row[size:] for row in reduced]
    weights = arithmetic.applied(inverse, problem.right)
    sheet.step("ols.solve", stated, NormalEquations(stated))
    sheet.note(
        Invertible(A), sheet.near(chain(b.det(A)), value_of(problem.left)), sheet.near(chain(b.inverse(A)), inverse)
    )
    solution = sheet.near(chain(W, Mul((b.inverse(A), C))), [[weight] for weight in weights])
    sheet.note("ols.by-inverse", Define(solution), define(names, W))
    return Fit(weights)


def _least_norm(sheet: Worksheet, found: Solutions) -> list[Scalar]:
    """The solution that is orthogonal to the null space is the shortest."""
    basis, start, null = whole_basis(found.basis)[0], Sym("η"), Sym("ξ" if len(found.basis) == 1 else "N")
    columns = arithmetic.transposed(basis)
    sheet.step(
        ManyFits(A, C, start, null, several=len(basis) > 1),
        define(start, sheet.column(found.particular)),
        define(null, sheet.matrix(columns)),
    )
    sheet.note("ols.family-why", chain(Mul((A, start)), C), chain(Mul((A, null)), 0))
    gram, overlap = arithmetic.product(basis, columns), arithmetic.applied(basis, found.particular)
    shift = [row[-1] for row in Elimination(arithmetic.beside(gram, [[each] for each in overlap]), len(gram)).reduce()]
    weights = [a - each for a, each in zip(found.particular, arithmetic.applied(columns, shift), strict=True)]
    inner, along = Mul((b.transpose(null), null)), Mul((b.transpose(null), start))
    if len(basis) == 1:
        general = Mul((b.frac(along, inner), null))
        put_in = Mul((b.frac(sheet.term(overlap[0]), sheet.term(gram[0][0])), sheet.matrix(columns)))
    else:
        general = Mul((null, b.inverse(inner), along))
        put_in = Mul((sheet.matrix(columns), b.inverse(sheet.matrix(gram)), sheet.column(overlap)))
    line = define(W, b.sub(start, general), b.sub(sheet.column(found.particular), put_in), sheet.column(weights))
    sheet.step(say("ols.least-norm", null=null), line, chain(Mul((b.transpose(null), W)), 0))
    return weights
