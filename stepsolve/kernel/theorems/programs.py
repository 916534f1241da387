"""The program that the problem poses: its standard form, its conditions, and values at points."""

from collections.abc import Sequence

from stepsolve.exact.domains import domain_of
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar
from stepsolve.kernel.certificates.conditions import as_gap
from stepsolve.kernel.certificates.minimum import Minimum, Numbers, dot, minimum_of
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.decide.compare import is_rounding
from stepsolve.model import build as b
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain, Sign, System
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems import programs as said
from stepsolve.questions.optimization import AboutProgram


def program_of(at: Place) -> Program:
    return at.asked(AboutProgram).program


def problem_of(at: Place) -> Minimum:
    return minimum_of(program_of(at))


def values_of(point: said.Point, at: Place) -> Numbers:
    """The point's values, once they are seen to be what is shown."""
    require(len(point.shown) == len(point.values), "a value for each coordinate")
    for value, shown in zip(point.values, point.shown, strict=True):
        require(is_rounding(value, shown, at.value) if point.rounded else not value - at.scalar(shown), "a coordinate")
    return point.values


def function_at(function: Term, point: Numbers, at: Place) -> Scalar:
    return at.value.binding(
        {name.key: value for name, value in zip(program_of(at).variables, point, strict=True)}
    ).scalar(function)


def general(term: Term, at: Place, multipliers: Sequence[Sym] = ()) -> Scalar:
    """The term as a function of the variables and the multipliers, whatever values the case has given them."""
    names = (*program_of(at).variables, *multipliers)
    return at.value.binding({name.key: symbol(name).value() for name in names}).scalar(term)


def require_start(line: Chain, value: Scalar, at: Place) -> None:
    require(not at.scalar(line.terms[0]) - value, "the value that the line starts from")


def function_of(constraint: said.Constraint, at: Place) -> Scalar:
    functions = problem_of(at).gs
    require(constraint.index in range(len(functions)), "such a constraint")
    require(not general(constraint.name, at) - functions[constraint.index], "the constraint's name")
    return functions[constraint.index]


def require_objective(function: Term, at: Place) -> None:
    """The term is what is minimized."""
    require(not general(function, at) - problem_of(at).f, "the objective")


def require_direction(maximize: bool, at: Place) -> None:
    require(maximize == program_of(at).maximize, "whether a maximum is asked for")


def require_lines(
    system: System, expected: Sequence[tuple[Scalar, str]], multipliers: Sequence[Sym], at: Place
) -> None:
    """The system compares just these values with zero, apart from those that are zero."""
    stated = [(general(b.sub(left, right), at, multipliers), sign) for left, sign, right in relations(system)]

    def includes(lines: Sequence[tuple[Scalar, str]], others: Sequence[tuple[Scalar, str]]) -> bool:
        return all(
            (own, sign) in lines or not own or any(s == sign and not v - own for v, s in lines) for own, sign in others
        )

    require(includes(stated, expected) and includes(expected, stated), "the lines of the system")


@checks(said.DefinedWhere)
def _(theorem: said.DefinedWhere, at: Place) -> None:
    program = program_of(at)
    domain = domain_of(program.objective, *(side for constraint in program.constraints for side in constraint.terms))
    require(set(theorem.conditions.chains) <= set(domain), "the conditions of the domain")


@checks(said.StandardForm)
def _(theorem: said.StandardForm, at: Place) -> None:
    require(len(theorem.names) == len(problem_of(at).gs), "a name for each constraint")
    for index, name in enumerate(theorem.names):
        function_of(said.Constraint(index, name), at)


@checks(said.Strict)
def _(theorem: said.Strict, at: Place) -> None:
    for constraint in theorem.constraints:
        function_of(constraint, at)
        require(as_gap(program_of(at).constraints[constraint.index])[1] == "<", "a strict inequality")


@checks(said.Lagrangian)
def _(theorem: said.Lagrangian, at: Place) -> None:
    problem, weights = problem_of(at), [symbol(name).value() for name in theorem.multipliers]
    require(not problem.f + dot(weights, problem.gs) - general(theorem.name, at), "the Lagrangian")


@checks(said.Conditions)
def _(theorem: said.Conditions, at: Place) -> None:
    problem, weights = problem_of(at), [symbol(name).value() for name in theorem.multipliers]
    require(theorem.has_inequalities != all(problem.equal), "whether there is an inequality")
    expected = [(own + dot(weights, rest), "=") for own, *rest in zip(*problem.gradients, strict=True)]
    expected += [(g, "=") for g, equal in zip(problem.gs, problem.equal, strict=True) if equal]
    rows = zip(weights, problem.gs, problem.program.constraints, problem.equal, strict=True)
    limits: list[tuple[Scalar, Scalar, Sign]] = [
        (weight, g, as_gap(constraint)[1]) for weight, g, constraint, equal in rows if not equal
    ]
    if theorem.general:
        limits = [(at.scalar(theorem.general[0]), at.scalar(theorem.general[1]), "<=")]
    for weight, g, sign in limits:
        expected += [(g, sign), (weight, ">="), (weight * g, "=")]
    require_lines(theorem.system, expected, theorem.multipliers, at)


@checks(said.ValueAt)
def _(theorem: said.ValueAt, at: Place) -> None:
    require_start(theorem.line, function_at(theorem.function, values_of(theorem.point, at), at), at)
