"""The cases of complementary slackness."""

import itertools

from stepsolve.exact.calculus import substitute
from stepsolve.exact.core.field import Scalar
from stepsolve.exact.domains import smooth_domain
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import symbols
from stepsolve.exact.polynomials import groebner_basis, in_ring
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.certificates import critical
from stepsolve.kernel.certificates.conditions import as_gap, fact_of, is_so
from stepsolve.kernel.certificates.minimum import are_distinct, dot
from stepsolve.kernel.certificates.optimality import check_kkt_point, check_no_multipliers
from stepsolve.kernel.core.citing import Place, check_of, checks, require
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.theorems.programs import function_of, general, problem_of, require_lines, require_start, values_of
from stepsolve.model import build as b
from stepsolve.model.theorems import active_sets as said


@checks(said.EveryCase)
def _(theorem: said.EveryCase, at: Place) -> None:
    problem, cases = problem_of(at), set(theorem.cases)
    equations = [k for k in theorem.cases[0] if problem.equal[k]]
    choices = [k for k, equal in enumerate(problem.equal) if not equal and k not in theorem.dormant]
    require(len(cases) == len(theorem.cases) and theorem.fewer == (len(cases) < 2 ** len(choices)), "the count")
    for size in range(max(len(problem.unknowns) - len(equations), 0) + 1):
        for chosen in (tuple(sorted([*equations, *own])) for own in itertools.combinations(choices, size)):
            require(chosen in cases or critical.are_dependent(problem, chosen), "every case")


@checks(said.Dormant)
def _(theorem: said.Dormant, at: Place) -> None:
    known = Known(tuple(map(fact_of, smooth_domain(*problem_of(at).terms))), theorem.lemmas)
    require(all(known.shows(function_of(own, at), ALLOWED["<"]) for own in theorem.constraints), "a strict inequality")


@checks(said.Redundant)
def _(theorem: said.Redundant, at: Place) -> None:
    problem, idle = problem_of(at), [constraint.index for constraint in theorem.constraints]
    for constraint in theorem.constraints:
        function_of(constraint, at)
        earlier = [k for k in range(constraint.index) if problem.equal[k] and k not in idle]
        require(critical.are_dependent(problem, [*earlier, constraint.index]), "a combination")
        require(
            problem.equal[constraint.index] and not critical.are_dependent(problem, earlier), "the earlier equations"
        )


@checks(said.CaseEquations)
def _(theorem: said.CaseEquations, at: Place) -> None:
    equations, _ = critical.equations_of(problem_of(at), theorem.active, theorem.multipliers)
    require_lines(theorem.system, [(equation, "=") for equation in equations], theorem.multipliers, at)


@checks(said.WithoutMultipliers)
def _(theorem: said.WithoutMultipliers, at: Place) -> None:
    problem = problem_of(at)
    known = Known(tuple(map(fact_of, smooth_domain(*problem.terms))))
    stationarity = critical.equations_of(problem, theorem.active)[0][: len(problem.unknowns)]
    require(len(theorem.weights) == len(theorem.system.chains), "a combination for each line")
    for weights, (left, sign, right) in zip(theorem.weights, relations(theorem.system), strict=True):
        side, combined = general(b.sub(left, right), at), dot(weights, stationarity)
        require(sign == "=" and side and symbols(combined) <= set(problem.unknowns), "that the multipliers cancel")
        require(
            all(known.shows(own, ALLOWED["!="]) for own in _factors_of(combined, side)), "a factor that is not zero"
        )


def _factors_of(value: Scalar, divisor: Scalar) -> list[Scalar]:
    """The bases of the factors of the quotient, above and below the bar."""
    import sympy as sp

    from stepsolve.exact.bridge import from_sympy, to_sympy

    top, bottom = sp.fraction(sp.together(to_sympy(value)))
    quotient = sp.factor(sp.expand(top, power_exp=False, log=False)) / sp.factor(to_sympy(divisor))
    factors = (*sp.Mul.make_args(quotient), *sp.Mul.make_args(sp.factor(bottom)))
    return [from_sympy(factor.base if factor.is_Pow else factor) for factor in factors]


@checks(said.Solves)
def _(theorem: said.Solves, at: Place) -> None:
    problem = problem_of(at)
    values = [at.scalar(name) for name in (*problem.program.variables, *theorem.multipliers)]
    require(critical.solves(values, *critical.equations_of(problem, theorem.active)), "a solution")


@checks(said.ConstantSlope)
def _(theorem: said.ConstantSlope, at: Place) -> None:
    problem, value = problem_of(at), at.scalar(theorem.value)
    slope = critical.equations_of(problem, theorem.active)[0][problem.program.variables.index(theorem.variable)]
    require(value and not symbols(value) and not slope - value, "the derivative")


@checks(said.AllSolutions)
def _(theorem: said.AllSolutions, at: Place) -> None:
    problem, active, solutions = problem_of(at), theorem.active, theorem.solutions
    if (system := critical.linear_system(problem, active)) is not None:
        form, pivots = system
        size = form.shape[1] - 1
        require(not solutions if size in pivots else len(pivots) == size and len(solutions) == 1, "how many solutions")
        require(not any(row[-1] + value for own in solutions for row, value in zip(form.rows, own, strict=True)), "it")
        return
    equations, unknowns = critical.equations_of(problem, active)
    require(theorem.wording == "real" and are_distinct(solutions), "distinct real solutions")
    require(all(critical.solves(solution, equations, unknowns) for solution in solutions), "the solutions")
    require(critical.real_count(equations, unknowns) == len(solutions), "the number of real solutions")


@checks(said.Family)
def _(theorem: said.Family, at: Place) -> None:
    system = critical.linear_system(problem_of(at), theorem.active)
    require(system and (size := system[0].shape[1] - 1) not in system[1] and len(system[1]) < size, "many solutions")


@checks(said.FamilyExcluded)
def _(theorem: said.FamilyExcluded, at: Place) -> None:
    problem = problem_of(at)
    equations, unknowns = critical.equations_of(problem, theorem.active)
    multipliers = zip(theorem.active, unknowns[len(problem.unknowns) :], strict=True)
    limits = [g for g, equal in zip(problem.gs, problem.equal, strict=True) if not equal]
    limits += [-multiplier.value() for k, multiplier in multipliers if not problem.equal[k]]
    require(all(is_so(weight, ">=") for weight in theorem.weights[: len(limits)]), "the weights' signs")
    require(is_so(dot(theorem.weights, [*limits, *equations]), ">"), "a positive combination")


@checks(said.Eliminant)
def _(theorem: said.Eliminant, at: Place) -> None:
    equations, unknowns = critical.equations_of(problem_of(at), theorem.active, theorem.multipliers)
    polynomial = general(theorem.polynomial, at, theorem.multipliers)
    require(symbols(polynomial) == {symbol(theorem.unknown)}, "a polynomial in the unknown")
    require(not in_ring([polynomial], unknowns)[1][0].rem(groebner_basis(equations, unknowns)[1]), "the remainder")


@checks(said.CriticalPoints)
def _(theorem: said.CriticalPoints, at: Place) -> None:
    problem = problem_of(at)
    levels = [problem.side * at.scalar(level) for level in theorem.levels]
    critical.check_critical(problem, theorem.active, theorem.points, levels)


@checks(said.Candidate)
def _(theorem: said.Candidate, at: Place) -> None:
    equations, unknowns = critical.equations_of(problem_of(at), theorem.active)
    values = dict(zip(unknowns, values_of(theorem.point, at), strict=False))
    spoken_of = (equation for equation in equations if symbols(equation).isdisjoint(set(unknowns) - set(values)))
    require(not any(substitute(equation, values) for equation in spoken_of), "the equations")


@checks(said.KktPoint)
def _(theorem: said.KktPoint, at: Place) -> None:
    check_kkt_point(problem_of(at), theorem.point, theorem.multipliers)


@checks(said.Infeasible)
def _(theorem: said.Infeasible, at: Place) -> None:
    problem = problem_of(at)
    value = problem.at(function_of(theorem.constraint, at), theorem.point)
    allowed = fact_of(problem.program.constraints[theorem.constraint.index])[1]
    require(not Known().signs(value) & allowed, "a broken constraint")
    if theorem.line:
        require_start(theorem.line, value, at)


@checks(said.NegativeMultiplier)
def _(theorem: said.NegativeMultiplier, at: Place) -> None:
    require(theorem.index in range(len(theorem.multipliers)), "such a multiplier")
    value = theorem.multipliers[theorem.index]
    require(not problem_of(at).equal[theorem.index] and is_so(value, "<"), "a negative multiplier")
    if theorem.line:
        require_start(theorem.line, value, at)


@checks(said.Unsupported)
def _(theorem: said.Unsupported, at: Place) -> None:
    check_no_multipliers(problem_of(at), theorem.point, theorem.direction)


@checks(said.Rejected)
def _(theorem: said.Rejected, at: Place) -> None:
    for reason in filter(None, theorem.reasons):
        check_of(type(reason))(reason, at)


@checks(said.OnStrictEdge)
def _(theorem: said.OnStrictEdge, at: Place) -> None:
    problem = problem_of(at)
    strict = {k for k, line in enumerate(problem.program.constraints) if as_gap(line)[1] == "<"}
    are_cases = all(list(case) == sorted(set(case) & set(range(len(problem.gs)))) for case in theorem.cases)
    require(are_cases and len(set(theorem.cases)) == len(theorem.cases), "different cases")
    require(all(strict.intersection(case) for case in theorem.cases), "a strict inequality")
