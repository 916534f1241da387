"""The greatest and the least value of a quotient of two quadratic forms, at any size."""

from stepsolve.kernel.certificates.arrays import Arrays
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.meaning.letters import put
from stepsolve.model import build as b
from stepsolve.model.terms import Call, Frac, Mul, Neg, Pow, Sym, names_in
from stepsolve.model.theorems import rayleigh as said
from stepsolve.questions.rayleigh import ExtremeQuotient


def require_quotient(theorem: said.Quotient, at: Place) -> Arrays:
    goal = at.asked(ExtremeQuotient)
    program, x = goal.arrays.program, theorem.variable
    algebra = Arrays(goal.arrays, [(name, (b.ONE, b.ONE)) for name in (theorem.multiplier, theorem.lagrangian)])
    require(program.variables == (x,) and algebra.shapes.of(x)[1] == 1 and theorem.name == goal.name, "one column")
    require(x not in names_in(theorem.top, theorem.bottom), "constant matrices")
    algebra.require_equal(theorem.top, b.transpose(theorem.top), "symmetry")
    require(algebra.matrices.is_definite(algebra(theorem.bottom)), "a positive definite matrix")
    top, bottom = theorem.form(theorem.top), theorem.form(theorem.bottom)
    algebra.require_equal(program.objective, top if program.constraints else Frac(top, bottom), "the function")
    for left, link, right in (own for constraint in program.constraints for own in constraint.relations()):
        require(link.sign == "=" and right == b.ONE and len(program.constraints) == 1, "one equation")
        is_length = isinstance(left, Call) and left.name == "norm"
        algebra.require_equal(Pow(left, b.term(2)) if is_length else left, bottom, "the constraint")
    return algebra


@checks(said.Quotient)
def _(theorem: said.Quotient, at: Place) -> None:
    require_quotient(theorem, at)


@checks(said.Cited)
def _(theorem: said.Cited, at: Place) -> None:
    algebra, quotient = require_quotient(theorem.quotient, at), theorem.quotient
    require(theorem.lines == quotient.lines, "the lines")
    if quotient.wording == "lagrangian":
        lagrangian, gradient = (line.terms[1] for line in theorem.lines)
        step = Sym("step")
        moved = Arrays(algebra.arrays, [(step, algebra.arrays.shape(quotient.variable))])
        ends = (put(lagrangian, {quotient.variable: b.add(quotient.variable, way)}) for way in (step, Neg(step)))
        moved.require_equal(Frac(b.minus(*ends), b.term(2)), moved.paired(step, gradient), "the gradient")


@checks(said.RankOne)
def require_rank_one(theorem: said.RankOne, at: Place) -> None:
    algebra = require_quotient(theorem.quotient, at)
    require(algebra.arrays.program.maximize and algebra.shapes.of(theorem.column)[1] == 1, "a maximum, and a column")
    require(theorem.quotient.variable not in names_in(theorem.column), "a constant column")
    algebra.require_equal(theorem.quotient.top, Mul((theorem.column, b.transpose(theorem.column))), "rank one")
