"""Soft thresholding, and its kind: a strictly convex function with kinks, by cases on one parameter."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.core.field import Scalar
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, symbols
from stepsolve.exact.polynomials import has_degree
from stepsolve.exact.written import written
from stepsolve.meaning.broadcasting import shapes_of
from stepsolve.meaning.letters import put
from stepsolve.messages.errors import Undecided
from stepsolve.methods.optimization.kkt.piecewise import Line, inside, need
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain, Sign, System, relation
from stepsolve.model.steps import Work
from stepsolve.model.terms import Add, Call, Mul, Neg, Num, Pow, Sym, Term, names_in, rebuild, walk
from stepsolve.model.theorems.array_programs import ArrayProgram
from stepsolve.model.theorems.piecewise import Bowl, Branch, LeastWhen, Separable
from stepsolve.questions.piecewise import Threshold


def threshold(sheet: Worksheet, goal: Threshold) -> Work:
    """Undecided is raised unless the parameter of unknown sign only shifts the derivative."""
    line, (variable,) = Line(goal), goal.program.variables[:1]
    x, intervals = line.x, line.intervals(line.kinks())
    need(intervals[1:] and not goal.program.constraints and not goal.program.maximize)
    formulas = list(map(line.formula, intervals))
    slopes = [derivative(formula, x) for formula in formulas]
    signed = {symbol(name) for bound in goal.bounds for name in names_in(*bound.terms)}
    need(len(free := symbols(*slopes) - {x, *signed}) == 1)
    (parameter,) = free
    pulls = {derivative(slope, parameter) for slope in slopes}
    need(len(pulls) == 1 and symbols(*pulls).isdisjoint({x, parameter}))
    need(all(has_degree(1, slope, (x,)) and line.side(derivative(slope, x)) > 0 for slope in slopes))
    (pull,) = pulls

    def zero_at(slope: Scalar, kink: Scalar) -> Term:
        """The parameter for which the slope is zero at the kink."""
        return sheet.entry(-substitute(slope, {x: kink, parameter: ZERO}) / pull)

    branches, places, marks = list[Branch](), list[tuple[Scalar, Scalar, bool]](), list[Term]()
    for (low, high), formula, slope in zip(intervals, formulas, slopes, strict=True):
        ends = [None if end is None else sheet.entry(end) for end in (low, high)]
        shift, opened = substitute(slope, {x: ZERO}), line.branch(goal.program.objective, inside((low, high)))
        shown = b.add(sheet.term(slope - shift), sheet.term(shift))
        branches.append(Branch(goal.name, variable, ends[0], ends[1], _tidied(opened), shown))
        marks += [zero_at(slope, end) for end in (low, high) if end is not None]
        places += [(line.zeros(slope)[0], formula, False), *([] if high is None else [(high, formula, True)])]
    for (_, kink), (left, right) in zip(intervals, pairwise(slopes), strict=False):
        need(line.signs.prove(substitute(right - left, {x: kink or ZERO})))
    if line.side(pull) > 0:
        places, marks = places[::-1], marks[::-1]
    bowl, name = Bowl(tuple(branches)), written(parameter.value())
    cases = tuple(
        LeastWhen(bowl, when, sheet.entry(point), sheet.factored(substitute(formula, {x: point})), is_kink)
        for when, (point, formula, is_kink) in zip(_stretches(name, marks), places, strict=True)
    )
    if goal.whole:
        entry = relation(goal.name, "=", goal.program.objective)
        sheet.step(Separable(entry), System((entry,)))
    with sheet.inside("piecewise.open"):
        for branch in branches:
            sheet.note(branch)
    with sheet.inside(bowl):
        for case in cases:
            sheet.note(case)
    sheet.answer(cases)
    return sheet.work("piecewise.title")


def _tidied(term: Term) -> Term:
    """With the sign of a branch in front of its product."""
    match term := term if isinstance(term, Sym) else rebuild(term, _tidied):
        case Mul(factors):
            return b.mul(*factors)
        case Add(terms):
            return b.add(*terms)
    return term


def _stretches(parameter: Term, marks: list[Term]) -> Iterator[Chain]:
    """Open for a branch, and closed for a kink."""
    yield relation(parameter, "<", marks[0])
    for k, (low, high) in enumerate(pairwise(marks)):
        sign: Sign = "<" if k % 2 else "<="
        yield relation(low, sign, parameter).then(sign, high)
    yield relation(parameter, ">", marks[-1])


def of_an_entry(arrays: ArrayProgram) -> Program | None:
    """The program of one entry, if the function has a 1-norm, and is a sum with a term for each entry."""
    shapes, program, x = shapes_of(arrays.sizes), arrays.program, arrays.program.variables[0]
    vectors = {name: b.entry_of(name) for name, size in arrays.sizes if size != (b.ONE, b.ONE)}

    def is_combination(vector: Term) -> bool:
        is_plain = all(isinstance(part, Sym | Num | Add | Neg | Mul) for part in walk(vector))
        return is_plain and shapes.of(vector) == shapes.of(x)

    def entry(term: Term) -> Term:
        match term:
            case Add(terms):
                return Add(tuple(map(entry, terms)))
            case Neg(body):
                return Neg(entry(body))
            case Call("norm", (vector, b.ONE)) if is_combination(vector):
                return b.call("abs", put(vector, vectors))
            case Pow(Call("norm", (vector, *order)), Num(2)) if is_combination(vector) and order != [b.ONE]:
                return b.power(put(vector, vectors), 2)
            case Mul((Call("transpose", (left,)), right)) if is_combination(left) and is_combination(right):
                return b.mul(put(left, vectors), put(right, vectors))
            case Mul((first, *rest)) if vectors.keys().isdisjoint(names_in(first)):
                return b.mul(first, entry(b.mul(*rest)))
        raise Undecided("value.has-symbols")

    has_kink = any(isinstance(part, Call) and part.args[1:] == (b.ONE,) for part in walk(program.objective))
    if (
        not has_kink
        or program.constraints
        or program.variables[1:]
        or {arrays.shape(own) for own in vectors} != {arrays.shape(x)}
    ):
        return None
    with suppress(Undecided):
        return Program(entry(program.objective), (), (vectors[x],), program.maximize)
    return None
