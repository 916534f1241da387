"""Convexity at any size: the smooth terms by their Hessian, and the others as standard functions of affine ones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from stepsolve.exact.scalars import scalar_of
from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import index_of, is_ones, shapes_of
from stepsolve.meaning.exponentials import exponent_of, log_sum_exp_operand, softplus_operand
from stepsolve.meaning.products import summands
from stepsolve.meaning.ranges import TypicalEntry, kept_positive
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.gradients.array_calculus import ArrayCalculus
from stepsolve.methods.fitting.gradients.array_gradient import with_unit_total
from stepsolve.methods.fitting.gradients.backpropagation import Backpropagation
from stepsolve.methods.fitting.gradients.collecting import diagonal_of
from stepsolve.methods.fitting.gradients.matrix_calculus import Product, flipped
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import System, chain, define, relation
from stepsolve.model.operators import operator_of
from stepsolve.model.steps import Work
from stepsolve.model.terms import Deriv, Group, Mul, Sym, Term, children, names_in, walk
from stepsolve.model.theorems.array_convexity import Composed, Outer, Part, SecondOrder, Square, Total, sum_of
from stepsolve.questions.array_convexity import KindOfArrays, Pieces


class Function:
    def __init__(self, sheet: Worksheet, goal: KindOfArrays) -> None:
        self.sheet, self.goal, self.arrays = sheet, goal, goal.arrays
        self.variables, self.shapes = goal.arrays.program.variables, shapes_of(goal.arrays.sizes)
        self.positive: list[Term] = []

    def varies(self, term: Term) -> bool:
        return not set(self.variables).isdisjoint(names_in(term))

    def is_affine(self, term: Term) -> bool:
        moving = list(filter(self.varies, children(term)))
        match term:
            case _ if isinstance(term, Sym) or not self.varies(term):
                return True
            case t.Add() | t.Neg() | t.Group() | t.Big("sum") | t.Call("transpose" | "tr" | "diag"):
                return all(map(self.is_affine, moving))
            case t.Mul() | t.Call("hadamard") | t.Frac():
                is_divisor = isinstance(term, t.Frac) and self.varies(term.bottom)
                return len(moving) == 1 and not is_divisor and self.is_affine(moving[0])
        return False

    def side(self, weight: Term, strictly: bool = False) -> int:
        """1 if the weight is never negative, −1 if it is never positive, and 0 if neither is shown."""
        entry = TypicalEntry(self.shapes)
        value, *inside = map(entry, (weight, *self.positive))
        conditions = (*self.arrays.bounds, *entry.ranges, *(relation(own, ">", 0) for own in inside))
        prover = Prover(map(fact_of, conditions))
        return next((side for side in (1, -1) if prover.prove(side * scalar_of(value), strictly)), 0)

    # Standard functions of affine ones

    def parts(self, term: Term, weight: Term = b.ONE, total: Total = "none") -> list[tuple[Term, Total, Outer, Term]]:
        """Empty if some summand is none of them."""
        match term:
            case _ if self.is_affine(term):
                return [(weight, total, "affine", term)]
            case t.Add(terms):
                found = [self.parts(own, weight, total) for own in terms]
                return [part for own in found for part in own] if all(found) else []
            case t.Neg(body) | t.Group(body):
                return self.parts(body, b.neg(weight) if isinstance(term, t.Neg) else weight, total)
            case t.Frac(top, bottom) if not self.varies(bottom):
                return self.parts(top, b.mul(weight, b.frac(1, bottom)), total)
            case t.Big("sum", body=body) if total == "none":
                return self.parts(body, weight, "samples")
            case t.Mul((*numbers, t.Call("transpose", (row,)), body)) if is_ones(row) and total == "none":
                return [] if any(map(self.varies, numbers)) else self.parts(body, b.mul(weight, *numbers), "entries")
            case t.Mul(factors) if len(moving := list(filter(self.varies, factors))) == 1:
                numbers = [own for own in factors if own is not moving[0]]
                is_scaled = all(self.shapes.of(own) == SCALAR for own in numbers)
                return self.parts(moving[0], b.mul(weight, *numbers), total) if is_scaled else []
        outer, inner = _standard(term) or ("affine", term)
        return [(b.neg(weight) if outer == "log-det" else weight, total, outer, inner)] * self.is_affine(inner)

    def composed(self, term: Term) -> Composed | None:
        match self.parts(term):
            case [(weight, total, outer, inner)] if outer == "affine" or (side := self.side(weight)):
                return Composed(Part(term, weight, total, outer, inner), outer == "affine" or side > 0)
            case [_]:
                raise InputError("arrays.not-shown")
        return None

    # The Hessian

    def second_order(self, function: Term, name: Sym) -> SecondOrder:
        x, v = self.variables[0], self.sheet.claim("v", "u", "h", "d")
        symmetric = [own for own, _ in self.arrays.sizes if self.arrays.has(own, "symmetric", "positive-definite")]
        self.shapes = replace(self.shapes, term=function).with_name(v, x)
        self._find_domain(function)
        working = Backpropagation(self.sheet.scratch(), name, self.shapes, [x], symmetric)
        try:
            gradient = working.gradients()[0]
            for total in self.arrays.totals:
                gradient = with_unit_total(gradient, total.terms[0])
            hessian = working.second(gradient, x)
        except (Undecided, Undefined):
            raise InputError("arrays.not-shown") from None
        squares = list(self._squares(hessian, b.ONE, v, working.calculus(x)))
        if len(sides := {self.side(square.weight) for square in squares}) != 1 or 0 in sides:
            raise InputError("arrays.not-shown")
        heads = [Deriv(name, (x,), style) for style in ("nabla", "hessian")]
        squares = [
            replace(own, weight=b.mul(*sides, own.weight), is_vector=self.shapes.of(own.base) != SCALAR)
            for own in squares
        ]
        form = chain(Mul((b.transpose(v), Group(heads[1]), v)), sum_of(squares, sides == {1}, self.arrays))
        lines = chain(heads[0], gradient), chain(heads[1], hessian), form
        return SecondOrder(name, function, v, tuple(squares), sides == {1}, lines)

    def _find_domain(self, function: Term) -> None:
        for inner in kept_positive(function, self.variables):
            if self.side(inner, strictly=True) != 1:
                if not self.is_affine(inner) or b.call("ln", inner) not in walk(function):
                    raise InputError("arrays.not-shown")
                self.positive.append(inner)

    def _squares(
        self, matrix: Term, weight: Term, u: Term, calculus: ArrayCalculus, total: Total = "none"
    ) -> Iterator[Square]:
        """Those of weight·uᵀ·matrix·u."""
        terms = list(summands(matrix))
        for shares in [own for own in map(diagonal_of, terms) if isinstance(own, t.Call) and own.name == "softmax"]:
            if (outer := b.neg(b.mul(shares, b.transpose(shares)))) in terms and total == "none":
                terms = [own for own in terms if own not in (outer, b.call("diag", shares))]
                yield Square(weight, u, scores=shares.args[0])
        for term in terms:
            product = calculus.product(1, [term])
            factors, scale = product.factors, b.mul(weight, calculus.shown([Product(product.scale)], is_scalar=True))
            half = len(factors) // 2
            left, right = factors[:half], factors[len(factors) - half :]
            if calculus.product(1, flipped(left)).factors != right:
                raise InputError("arrays.not-shown")
            base = b.mul(*right, u)
            match factors[half] if len(factors) % 2 else None:
                case None:
                    yield Square(scale, base, total)
                case t.Big(body=body) if total == "none":
                    yield from self._squares(body, scale, base, calculus, "samples")
                case t.Add() as middle:
                    yield from self._squares(middle, scale, base, calculus, total)
                case t.Call("diag", (diagonal,)) if total == "none":
                    yield Square(b.mul(scale, diagonal), base, "entries")
                case Sym() | t.Pow(Sym(), b.MINUS_ONE) as middle if self.arrays.has(
                    names_in(middle)[0], "positive-definite"
                ):
                    yield Square(scale, base, total, middle)
                case _:
                    raise InputError("arrays.not-shown")

    def is_definite(self, square: Square, direction: Sym) -> bool:
        if square.scores:
            return False
        *matrices, _ = square.base.factors if isinstance(square.base, t.Mul) else [square.base]
        is_one_to_one = all(
            self.arrays.has(own, "full-column-rank", "invertible", "positive-definite") for own in matrices
        )
        return square.base == b.mul(*matrices[:1], direction) and is_one_to_one and self.side(square.weight, True) == 1


def _standard(term: Term) -> tuple[Outer, Term] | None:
    match term:
        case t.Call("norm", (inner, b.ONE)):
            return "one-norm", inner
        case t.Call("norm", (inner, *_)):
            return "norm", inner
        case t.Pow(t.Call("norm", (inner, *order)), t.Num(2)) if order != [b.ONE]:
            return "square", inner
        case t.Pow(inner, t.Num(2)):
            return "square", inner
        case t.Call("abs" | "absolute", (inner,)):
            return "abs", inner
        case t.Call("relu", (inner,)) | t.Call("max", (b.ZERO, inner)) | t.Call("max", (inner, b.ZERO)):
            return "hinge", inner
        case t.Call("ln", (t.Call("det", (inner,)),)):
            return "log-det", inner
    named: dict[Outer, Term | None] = {
        "log-sum-exp": log_sum_exp_operand(term),
        "softplus": softplus_operand(term),
        "exp": exponent_of(term),
    }
    return next(((outer, inner) for outer, inner in named.items() if inner), None)


def _is_smooth(term: Term) -> bool:
    squared = [part.base for part in walk(term) if isinstance(part, t.Pow) and part.exponent == b.term(2)]
    calls = (part for part in walk(term) if isinstance(part, t.Call))
    return not any(
        operator_of(call).kink
        or call.name == "det"
        or call.name == "norm"
        and (call not in squared or b.ONE in call.args)
        for call in calls
    )


def _terms(function: Term) -> list[Term]:
    """A sum over the samples of several terms is taken apart."""
    match function:
        case t.Add(terms):
            return [own for term in terms for own in _terms(term)]
        case t.Big("sum", body=t.Add(terms)):
            inside = [replace(function, body=b.neg(own) if b.is_negative(own) else own) for own in terms]
            return [b.neg(total) if b.is_negative(own) else total for own, total in zip(terms, inside, strict=True)]
        case t.Mul((*front, t.Add() | t.Big() as last)) if all(not isinstance(own, t.Call) for own in front):
            if not any(isinstance(part, t.Call) and part.name == "transpose" for own in front for part in walk(own)):
                return [b.mul(*front, own) for own in _terms(last)]
    return [function]


def convex(sheet: Worksheet, goal: KindOfArrays) -> Work:
    function, program = Function(sheet, goal), goal.arrays.program
    if not all(function.is_affine(b.sub(*own.terms)) and own.links[0].sign != "!=" for own in program.constraints):
        raise InputError("arrays.constraints")
    x, *others = program.variables
    has_hessian = not others and function.shapes.of(x)[0] != 1 == function.shapes.of(x)[1] and not index_of(x)
    is_whole = has_hessian and _is_smooth(program.objective) and not function.is_affine(program.objective)
    terms = [program.objective] if is_whole or function.is_affine(program.objective) else _terms(program.objective)
    smooth = [term for term in terms if has_hessian and _is_smooth(term)]
    smooth = [] if all(map(function.is_affine, smooth)) else smooth
    parts = [function.composed(term) for term in terms if term not in smooth]
    if None in parts:
        raise InputError("arrays.not-shown")
    proof = _write_smooth(function, b.add(*smooth), is_whole) if smooth else None
    composed = tuple(filter(None, parts))
    for theorem in composed:
        sheet.step(theorem)
    bends = {own.is_convex for own in composed if own.part.outer != "affine"} | ({proof.is_convex} if proof else set())
    if len(bends) > 1:
        raise InputError("arrays.not-shown")
    is_strict = bool(proof and any(function.is_definite(own, proof.direction) for own in proof.squares))
    kind: Literal["affine", "convex", "concave"] = "convex" if True in bends else "concave" if bends else "affine"
    sheet.answer(Pieces(kind, composed, proof, tuple(function.positive), is_strict))
    return sheet.work("convex.title-function")


def _write_smooth(function: Function, smooth: Term, is_whole: bool) -> SecondOrder:
    sheet = function.sheet
    name = function.goal.name if is_whole else sheet.claim("g", "h", "q")
    proof = function.second_order(smooth, name)
    if not is_whole:
        sheet.step("arrays.smooth-part", define(name, smooth))
    *derivatives, form = (System((line,)) for line in proof.lines)
    sheet.step(replace(proof, wording="derivatives"), *derivatives)
    sheet.step(replace(proof, wording="form"), form)
    sheet.note(proof)
    return proof
