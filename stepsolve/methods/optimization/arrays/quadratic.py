"""Convexity, the dual and the optimum of a quadratic function of a vector, under affine constraints."""

from dataclasses import replace

from stepsolve.exact.numbers import ONE
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.arrays.products import Products, Sum, added, scaled, term_of, times
from stepsolve.methods.optimization.forms import opposite, standard
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import System, relation
from stepsolve.model.steps import Work
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems import array_programs as said
from stepsolve.questions.array_programs import ArrayDual, ArrayOptimum

_HALF = ONE / 2


class Quadratic:
    """The Lagrangian as ½xᵀHx + vᵀx + r: its ``hessian``, ``slope`` and ``rest``."""

    def __init__(self, sheet: Worksheet, arrays: said.ArrayProgram, name: Sym) -> None:
        self.sheet, self.program, self.x = sheet, arrays.program, arrays.variable
        self.products = products = Products(arrays)
        self.objective = opposite(self.program.objective) if self.program.maximize else self.program.objective
        self.constraints = list(map(standard, self.program.constraints))
        if any(sign not in ("=", "<=") for _, sign in self.constraints):
            raise InputError("arrays.not-quadratic")
        self.multipliers = self._multipliers()
        written, whole = [self.objective], products(self.objective)
        for multiplier, (gap, _) in zip(self.multipliers, self.constraints, strict=True):
            self.affine(gap)
            is_scalar = products.is_scalar(gap)
            products.sizes[multiplier.key] = (b.ONE if is_scalar else Sym("rows"), b.ONE)
            weight = multiplier if is_scalar else b.transpose(multiplier)
            written.append(b.mul(weight, gap))
            whole = added(whole, times(products(weight), products(gap)))
        self.hessian, self.slope, self.rest = self.split(whole)
        self.name: Term = b.neg(name) if self.program.maximize else name
        if self.constraints:
            self.name = name = sheet.claim("L", "Λ")
        form = said.QuadraticLagrangian(
            name,
            tuple(self.multipliers),
            b.add(*written),
            term_of(products.gathered(whole)),
            term_of(added(times(self.hessian, products(self.x)), self.slope)),
            term_of(self.hessian, b.IDENTITY),
            term_of(self.slope),
            term_of(self.rest),
        )
        self.form = replace(form, lines=said.lines_of(form, self.x, self.name))

    def _multipliers(self) -> list[Sym]:
        letters = {"<=": self.sheet.claim("λ", "α", "γ"), "=": self.sheet.claim("ν", "μ", "β")}
        signs = [sign for _, sign in self.constraints]
        return [
            b.sym(letters[sign].name, signs[: k + 1].count(sign)) if signs.count(sign) > 1 else letters[sign]
            for k, sign in enumerate(signs)
        ]

    def _require_constant(self, *parts: Sum) -> None:
        if any({self.x, b.transpose(self.x)} & set(word) for part in parts for word in part):
            raise InputError("arrays.not-quadratic")

    def affine(self, gap: Term) -> tuple[Sum, Sum]:
        """A and d, where the gap is Ax + d."""
        value = self.products(gap)
        value = self.products.gathered(value) if self.products.is_scalar(gap) else value
        matrix = {word[:-1]: factor for word, factor in value.items() if word[-1:] == (self.x,)}
        shift = {word: factor for word, factor in value.items() if word[-1:] != (self.x,)}
        self._require_constant(matrix, shift)
        if () in shift and not self.products.is_scalar(gap):
            raise InputError("arrays.not-quadratic")
        return matrix, shift

    def split(self, value: Sum) -> tuple[Sum, Sum, Sum]:
        square: Sum = {}
        row: Sum = {}
        rest: Sum = {}
        for word, factor in self.products.gathered(value).items():
            if word[-1:] != (self.x,):
                rest[word] = factor
            elif word[0] == b.transpose(self.x):
                square[word[1:-1]] = factor
            else:
                row[word[:-1]] = factor
        self._require_constant(square, row, rest)
        return added(square, self.products.transposed(square)), self.products.transposed(row), rest

    def write(self, curvature: said.Curvature) -> said.Curved:
        function, *derivatives = (System((each,)) for each in self.form.lines)
        self.sheet.step("arrays.lagrangian" if self.constraints else "arrays.expand", function, self.form)
        self.sheet.step("arrays.differentiate", *derivatives, self.form)
        self.sheet.note(curved := said.Curved(self.form, curvature))
        return curved

    def least_point(self, slope: Sum) -> Sum:
        return scaled(-ONE, times(self.products.inverse(self.hessian), slope))

    def write_stationary(self) -> said.StationaryAt:
        point = relation(self.x, "=", term_of(self.least_point(self.slope)))
        self.write("definite")
        self.sheet.step(stationary := said.StationaryAt(self.form, point), System((point,)))
        return stationary

    def signed(self, value: Sum) -> Term:
        """In the terms of the problem as it was asked."""
        return term_of(scaled(-ONE if self.program.maximize else ONE, self.products.gathered(value)))


def convex(problem: Quadratic) -> Work:
    products, hessian = problem.products, problem.hessian
    if problem.constraints:
        raise InputError("arrays.constraints")
    curvature: said.Curvature
    if not hessian:
        curvature = "zero"
    elif products.is_semidefinite(hessian):
        curvature = "definite" if products.is_definite(hessian) else "semidefinite"
    elif products.is_semidefinite(scaled(-ONE, hessian)):
        curvature = "negative"
    else:
        raise InputError("arrays.needs-facts")
    problem.sheet.answer(problem.write(curvature))
    return problem.sheet.work("convex.title-function")


def dual(problem: Quadratic) -> Work:
    if not problem.constraints:
        raise InputError("dual.no-constraints")
    pairs = zip(problem.multipliers, problem.constraints, strict=True)
    signs = tuple(relation(name, ">=", 0) for name, (_, sign) in pairs if sign != "=")
    form, rest = problem.form, problem.signed(problem.rest)
    if problem.hessian:
        point = problem.write_stationary().point.terms[1]
        inverse = scaled(_HALF if problem.program.maximize else -_HALF, problem.products.inverse(problem.hessian))
        (word, factor), *others = inverse.items()
        middle = (term_of(inverse),) if others else word
        square = b.mul(term_of({(): ONE if others else factor}), b.transpose(form.slope), *middle, form.slope)
        problem.sheet.answer(ArrayDual(form, point, b.add(square, rest), signs))
    else:
        problem.write("zero")
        problem.sheet.answer(ArrayDual(form, None, rest, (relation(form.slope, "=", 0), *signs)))
    return problem.sheet.work("dual.title")


def kkt(problem: Quadratic) -> Work:
    products, sheet = problem.products, problem.sheet
    if problem.constraints[1:] or any(sign != "=" or products.is_scalar(gap) for gap, sign in problem.constraints):
        raise InputError("arrays.constraints")
    stationary = problem.write_stationary()
    _, slope, rest = problem.split(products(problem.objective))
    point = problem.least_point(slope)
    value = added(rest, scaled(_HALF, times(products.transposed(slope), point)))
    multipliers = []
    for name, (gap, _) in zip(problem.multipliers, problem.constraints, strict=True):
        matrix, shift = problem.affine(gap)
        pull = problem.least_point(products.transposed(matrix))  # how the point moves with the multiplier
        coefficient, miss = scaled(-ONE, times(matrix, pull)), added(times(matrix, point), shift)
        weights = times(products.inverse(coefficient), miss)
        multipliers.append(term_of(weights))
        equation = relation(term_of(times(coefficient, products(name))), "=", term_of(miss))
        solved = relation(name, "=", multipliers[-1])
        sheet.step(said.FeasibleFor(stationary, equation, solved), System((equation,)), System((solved,)))
        point = added(point, times(pull, weights))
        value = added(value, scaled(_HALF, times(products.transposed(miss), weights)))
    sheet.answer(ArrayOptimum(problem.form, term_of(point), tuple(multipliers), problem.signed(value)))
    maximum = "kkt.title-maximum" if problem.program.maximize else "kkt.title"
    return sheet.work(maximum if problem.constraints else "kkt.title-free")
