"""The Lagrangian of a program at any size, collected by its variables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, symbols
from stepsolve.meaning.broadcasting import family_of, shapes_of
from stepsolve.meaning.shapes import size_as_term
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.arrays.products import (
    SUMMED,
    Products,
    Sum,
    added,
    apart,
    scaled,
    times,
)
from stepsolve.methods.optimization.forms import opposite, standard
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import System, relation
from stepsolve.model.steps import say
from stepsolve.model.terms import Call, Sym, Term, names_in, rebuild
from stepsolve.model.theorems import array_programs as said

HALF = ONE / 2


@dataclass(frozen=True, slots=True)
class Quadratic:
    """½⟨x, Hx⟩ + ⟨v, x⟩, multiplied out, and as it is printed."""

    hessian: Sum
    slope: Sum
    block: said.Block


class Lagrangian:
    def __init__(self, sheet: Worksheet, arrays: said.ArrayProgram, name: Sym) -> None:
        self.sheet, self.arrays, self.program = sheet, arrays, arrays.program
        self.constraints = list(map(standard, self.program.constraints))
        if any(sign not in ("=", "<=") for _, sign in self.constraints):
            raise InputError("arrays.not-quadratic")
        multipliers = tuple(self._multipliers())
        self.products = Products(arrays, *multipliers)
        self.objective = opposite(self.program.objective) if self.program.maximize else self.program.objective
        weighted = (
            self._weighted(name, gap) for (name, _), (gap, _) in zip(multipliers, self.constraints, strict=True)
        )
        written = b.add(self.objective, *weighted)
        self.parts, self.rest = self.split(written)
        if any(set(dict(multipliers)) & set(names_in(part.block.hessian)) for part in self.parts):
            raise InputError("arrays.not-quadratic")
        rest = self.products.scalar(self.rest)
        form = said.QuadraticLagrangian(
            sheet.claim("L", "Λ") if multipliers else b.neg(name) if self.program.maximize else name,
            multipliers,
            written,
            b.add(*map(self._collected, self.parts), rest),
            tuple(part.block for part in self.parts),
            rest,
        )
        self.form = replace(form, lines=said.lines_of(form, arrays))

    def _multipliers(self) -> Iterator[tuple[Sym, said.Shape]]:
        """λ for inequalities and ν for equations. With samples, each constraint has a letter of its own."""
        arrays, signs, shapes = self.arrays, [sign for _, sign in self.constraints], shapes_of(self.arrays.sizes)
        usual = {} if arrays.counted else {"<=": self.sheet.claim("λ", "α", "γ"), "=": self.sheet.claim("ν", "μ", "β")}
        for k, (gap, sign) in enumerate(self.constraints):
            if arrays.counted:
                name = Sym(self.sheet.claim(*"αμβγην").name, arrays.counted[:1] * arrays.is_for_each(gap))
            else:
                name = b.sym(usual[sign].name, *[signs[: k + 1].count(sign)] * (signs.count(sign) > 1))
            rows, columns = map(size_as_term, shapes.of(gap))
            if columns != b.ONE and sign != "=" or arrays.is_for_each(gap) and rows != b.ONE:
                raise InputError("arrays.not-quadratic")
            yield name, (rows, columns)

    def _weighted(self, multiplier: Sym, gap: Term) -> Term:
        sign, size = (-1, b.neg(gap)) if b.is_negative(gap) else (1, gap)
        product = self.paired(multiplier, size)
        return b.mul(sign, self.arrays.over_samples(product) if self.arrays.is_for_each(gap) else product)

    def paired(self, left: Term, right: Term) -> Term:
        rows, columns = self.products.shapes.of(left)
        product = b.mul(left if rows == columns == 1 else b.transpose(left), right)
        return product if columns == 1 else b.call("tr", product)

    def split(self, scalar: Term) -> tuple[list[Quadratic], Sum]:
        """A part for each variable, and the rest. A product of two variables is refused."""
        rest, parts = self.products(scalar), []
        for variable in self.program.variables:
            part, rest = (self._of_number if self.products.is_scalar(variable) else self._of_array)(variable, rest)
            parts.append(part)
        constants = (term for part in parts for term in (part.block.hessian, part.block.slope))
        left = {family_of(name) for name in names_in(*constants, self.products.scalar(rest))}
        if any(family_of(variable) in left for variable in self.program.variables):
            raise InputError("arrays.not-quadratic")
        return parts, self.products.gathered(rest)

    def _of_number(self, variable: Sym, value: Sum) -> tuple[Quadratic, Sum]:
        x = symbol(variable)
        first = added({word: derivative(factor, x) for word, factor in value.items()})
        if self.arrays.is_for_each(variable):
            first = apart(first)[1]
        hessian = added({word: derivative(factor, x) for word, factor in first.items()})
        slope, rest = (added({word: substitute(c, {x: ZERO}) for word, c in own.items()}) for own in (first, value))
        if set(hessian) - {()} or SUMMED in symbols(*hessian.values()):
            raise InputError("arrays.not-quadratic")
        write = self.products.scalar
        return Quadratic(hessian, slope, said.Block(variable, write(hessian), write(slope), write(first))), rest

    def _of_array(self, variable: Sym, value: Sum) -> tuple[Quadratic, Sum]:
        products, both = self.products, (variable, b.transpose(variable))
        if self.arrays.is_for_each(variable):
            raise InputError("arrays.not-quadratic")
        for x, turned in (both, both[::-1]):
            words = products.gathered(value, [x])
            own = {word[:-1]: factor for word, factor in words.items() if word[-1:] == (x,)}
            square = {word[1:]: factor for word, factor in own.items() if word[:1] == (turned,)}
            row = {word: factor for word, factor in own.items() if word[:1] != (turned,)}
            if not any(set(both) & set(word) for word in (*square, *row)):
                break
        hessian, slope = added(square, products.transposed(square)), products.transposed(row)
        if SUMMED in symbols(*hessian.values()) or self.arrays.counted and set(hessian) - {()}:
            raise InputError("arrays.not-quadratic")
        gradient = added(times(hessian, {(x,): ONE}), slope)
        shown = products.term(gradient if x == variable else products.transposed(gradient))
        block = said.Block(variable, products.matrix(hessian), products.term(slope), shown, is_turned=x != variable)
        return Quadratic(hessian, slope, block), {word: c for word, c in words.items() if word[-1:] != (x,)}

    def _collected(self, part: Quadratic) -> Term:
        products, x = self.products, part.block.unknown
        if products.is_scalar(x):
            square = b.mul(products.scalar(scaled(HALF, part.hessian)), b.power(x, 2))
            if not self.arrays.is_for_each(x):
                return b.add(square, b.mul(x, part.block.slope))
            return self.arrays.over_samples(b.add(square, b.mul(part.block.slope, x)))
        half = scaled(HALF, part.hessian)
        if len(half) > 1:
            square = self.paired(x, b.mul(products.matrix(half), x))
        else:
            square = products.scalar(times(products.transposed({(x,): ONE}), half, {(x,): ONE}))
        if len(part.slope) < 2 and not apart(part.slope)[1]:
            linear = products.scalar(times(products.transposed(part.slope), {(x,): ONE}))
        elif apart(part.slope)[1]:
            linear = self.paired(x, part.block.slope)
        else:
            linear = self.paired(part.block.slope, x)
        return _untwisted(b.add(square, linear))

    def write(self) -> None:
        function, *derivatives = (System((line,)) for line in self.form.lines)
        words = say("arrays.lagrangian", multipliers=self.form.weights) if self.constraints else say("arrays.expand")
        self.sheet.step(words, function, self.form)
        self.sheet.step("arrays.differentiate", *derivatives, self.form)

    def write_curvature(self, part: Quadratic, curvature: said.Curvature) -> None:
        """A positive multiple of the identity, or of a matrix that is said to be definite, needs no words."""
        if len(part.hessian) > 1 or any(word[1:] for word in part.hessian):
            self.sheet.note(said.Curved(self.form, part.block, curvature))

    def least_point(self, part: Quadratic) -> Sum:
        """Of the unknown, which may be the variable's transpose."""
        return scaled(-ONE, times(self.products.inverse(part.hessian), part.slope))

    def as_variable(self, part: Quadratic, point: Sum) -> Term:
        return self.products.term(self.products.transposed(point) if part.block.is_turned else point)

    def write_least(self, part: Quadratic) -> said.LeastAt:
        point = self.as_variable(part, self.least_point(part))
        least = said.LeastAt(self.form, part.block, relation(part.block.variable, "=", point))
        self.write_curvature(part, "definite")
        self.sheet.note(least, System((least.line,)))
        return least


def _untwisted(term: Term) -> Term:
    """(Xᵀ)ᵀ as X."""
    match term := rebuild(term, _untwisted):
        case Call("transpose", (Call("transpose", (body,)),)):
            return body
    return term
