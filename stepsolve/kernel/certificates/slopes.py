"""The first-derivative test, one variable after another, on a box that holds the feasible set."""

from collections.abc import Iterator

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of, has_kink, smooth_domain
from stepsolve.exact.generators import Opaque
from stepsolve.exact.numbers import Generator, Scalar, by_powers, denominator, generators, symbols
from stepsolve.exact.polynomials import has_degree
from stepsolve.exact.scalars import constant, function, power, scalar_of
from stepsolve.exact.written import written
from stepsolve.kernel.algebra.signs import POSITIVE, Fact, Known, Signs
from stepsolve.kernel.certificates.conditions import fact_of, is_so
from stepsolve.kernel.certificates.minimum import Minimum, Numbers
from stepsolve.model.terms import Call, Const, Pow, Term

Values = dict[Generator, Scalar]


def unwrapped(fact: Fact) -> Fact:
    """a·ln u + k has the sign of a(u − e^(−k/a)), and a·eᵘ + k that of a(u − ln(−k/a))."""
    value, signs = fact
    varying = [each for each in generators(value) if each.symbols]
    if len(varying) != 1 or not isinstance(varying[0], Opaque) or symbols(denominator(value)):
        return fact
    if not {1} <= set(powers := by_powers(value, varying[0])) <= {0, 1}:
        return fact
    level, side = varying[0].value() - value / powers[1], 1 if is_so(powers[1], ">") else -1
    match written(varying[0].value()):
        case Call("ln", (inside,)):
            return side * (scalar_of(inside) - power(constant("e"), level)), signs
        case Pow(Const("e"), inside) if is_so(level, ">"):
            return side * (scalar_of(inside) - function("ln", [level])), signs
    return fact


class Slopes:
    def __init__(self, problem: Minimum, point: Numbers, lemmas: tuple[Term, ...]) -> None:
        self.problem, self.best = problem, dict(zip(problem.unknowns, point, strict=True))
        facts = map(unwrapped, map(fact_of, problem.conditions))
        box = (fact for fact in facts if self._bounds_one_variable(*fact))
        self.box = Known(tuple(box), lemmas)

    def _bounds_one_variable(self, value: Scalar, signs: Signs) -> bool:
        is_of_one = len(symbols(value)) == 1 and symbols(value) <= self.best.keys()
        return signs in ({-1}, {-1, 0}) and is_of_one and has_degree(1, value, self.problem.unknowns)

    def _bounds_of(self, x: Generator) -> list[Scalar]:
        return [value for value, _ in self.box.facts if x in symbols(value)]

    def ends_at_point(self, x: Generator, side: int) -> bool:
        return any(is_so(side * derivative(g, x), ">") and not substitute(g, self.best) for g in self._bounds_of(x))

    def falls(self, x: Generator, side: int, fixed: Values) -> bool:
        """Whether f falls strictly as x comes from this side to its value at the point."""
        if self.ends_at_point(x, side):
            return True
        known = self.box.given(
            *((-g, POSITIVE) for g in self._bounds_of(x)), (side * (x.value() - self.best[x]), POSITIVE)
        )
        smooth = map(fact_of, smooth_domain(self.problem.program.objective))
        if not all(known.shows(substitute(value, fixed), signs) for value, signs in smooth):
            return False
        slope = derivative(substitute(self.problem.f, fixed), x)
        return known.given(*_increasing(slope, {x: self.best[x]}, side, known)).shows(side * slope, POSITIVE)

    def lead_to_point(self) -> bool:
        """Whether f is continuous on the box, and falls strictly as each variable in some order moves to the point."""
        function = self.problem.program.objective
        is_continuous = all(self.box.shows(*fact_of(condition)) for condition in domain_of(function))
        return not has_kink(function) and is_continuous and self._lead({})

    def _lead(self, fixed: Values) -> bool:
        movable = (x for x in self.best if x not in fixed and self.falls(x, -1, fixed) and self.falls(x, 1, fixed))
        return len(fixed) == len(self.best) or any(self._lead(fixed | {x: self.best[x]}) for x in movable)


def _increasing(slope: Scalar, at: Values, side: int, known: Known) -> Iterator[Fact]:
    """ln u and eᵘ are on the same side of their values at the point as u is."""
    for each in generators(slope):
        match written(own := each.value()) if isinstance(each, Opaque) and each.symbols == at.keys() else None:
            case Call("ln", (inside,)) | Pow(Const("e"), inside):
                if known.shows(side * ((u := scalar_of(inside)) - substitute(u, at)), POSITIVE):
                    yield side * (own - substitute(own, at)), POSITIVE
