"""The Lagrangian of a program at any size, in blocks."""

from collections.abc import Mapping

from stepsolve.exact.numbers import symbols
from stepsolve.kernel.certificates.arrays import Arrays
from stepsolve.kernel.certificates.conditions import as_gap
from stepsolve.kernel.core.citing import require
from stepsolve.meaning.broadcasting import family_of
from stepsolve.meaning.letters import put
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Group, Mul, Neg, Sym, Term, names_in
from stepsolve.model.theorems.array_programs import ArrayProgram, Block, Curvature, QuadraticLagrangian, lines_of


class Lagrangian(Arrays):
    """Making one checks that the ``form`` is that of the program's Lagrangian."""

    def __init__(self, arrays: ArrayProgram, form: QuadraticLagrangian) -> None:
        super().__init__(arrays, form.multipliers)
        self.form, self.program = form, arrays.program
        self.gaps = list(map(as_gap, self.program.constraints))
        require(len(form.multipliers) == len(self.gaps), "a multiplier for each constraint")
        terms = [Neg(self.program.objective) if self.program.maximize else self.program.objective]
        for name, (gap, sign) in zip(form.weights, self.gaps, strict=True):
            is_alike = self.shapes.of(name) == self.shapes.of(gap) and arrays.is_for_each(name) == arrays.is_for_each(
                gap
            )
            require(is_alike and sign in ("=", "<="), "a multiplier like its constraint")
            terms.append(self.paired(name, gap))
        require(form.lines == lines_of(form, arrays), "the lines")
        require(tuple(block.variable for block in form.blocks) == self.program.variables, "a block for each variable")
        self.require_constant(form.rest)
        blocks = [self._value_of(block) for block in form.blocks]
        for stated in (form.written, form.collected, b.add(*blocks, form.rest)):
            self.require_equal(Add(tuple(terms)), stated, "the Lagrangian")

    def require_constant(self, *terms: Term) -> None:
        families = {family_of(name) for name in self.program.variables}
        require(families.isdisjoint(map(family_of, names_in(*terms))), "a term without the variables")

    def _value_of(self, block: Block) -> Term:
        x, hessian = block.unknown, block.hessian
        self.require_constant(hessian, block.slope)
        require(set(self.form.weights).isdisjoint(names_in(hessian)), "a Hessian without multipliers")
        require(self(hessian) == self(hessian).T, "symmetry")
        require(self.arrays.is_for_each(x) or not self.arrays.is_for_each(block.slope), "a slope without an index")
        gradient = b.transpose(block.gradient) if block.is_turned else block.gradient
        self.require_equal(gradient, b.add(self._times(hessian, x), block.slope), "the gradient")
        return b.add(b.mul(b.frac(1, 2), self.paired(x, self._times(hessian, x))), self.paired(x, block.slope))

    @staticmethod
    def _times(hessian: Term, x: Term) -> Term:
        return b.ZERO if hessian == b.ZERO else Mul((Group(hessian), x))

    def require_curvature(self, block: Block, *allowed: Curvature) -> None:
        require(block in self.form.blocks, "a block")
        hessian = self(block.hessian)
        require(symbols(*hessian.terms.values()).isdisjoint(self.matrices.traces), "plain coefficients")
        shown = {
            "zero": not any(hessian.terms.values()),
            "definite": self.matrices.is_definite(hessian),
            "semidefinite": self.matrices.is_semidefinite(hessian),
        }
        require(next((own for own, holds in shown.items() if holds), None) in allowed, "the sign of the Hessian")

    def least_value(self, block: Block, point: Term, weights: Mapping[Sym, Term] | None = None) -> Term:
        """The block is least just at the point, for these values of the multipliers. There Hx = −v."""
        self.require_constant(point)
        self.require_divisors(point)
        self.require_curvature(block, "definite")
        values = {block.variable: point, **(weights or {})}
        self.require_equal(block.gradient, b.ZERO, "stationarity", values)
        return put(b.mul(b.frac(1, 2), self.paired(block.unknown, block.slope)), values)
