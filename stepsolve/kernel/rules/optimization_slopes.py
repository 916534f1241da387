"""The first-derivative test, one variable after another, on a box that holds the feasible set."""

from collections.abc import Iterator

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of, has_kink, smooth_domain
from stepsolve.exact.generators import Opaque
from stepsolve.exact.numbers import Generator, Scalar, generators, symbols
from stepsolve.exact.polynomials import has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.kernel.algebra.signs import POSITIVE, Fact, Known
from stepsolve.kernel.rules.convexity_signs import fact_of, is_so
from stepsolve.kernel.rules.optimization_posed import Numbers, Posed
from stepsolve.model.terms import Call, Const, Pow, Term

Values = dict[Generator, Scalar]


def slopes_lead_to(problem: Posed, point: Numbers, lemmas: tuple[Term, ...]) -> bool:
    """Whether f is continuous on the box, and falls strictly as each variable in some order moves to the point."""
    function, best = problem.program.objective, dict(zip(problem.unknowns, point, strict=True))
    box = tuple(
        (value, signs)
        for value, signs in map(fact_of, problem.conditions)
        if signs <= {-1, 0} and -1 in signs and len(symbols(value)) == 1 and symbols(value) <= best.keys()
        if has_degree(1, value, problem.unknowns)
    )
    whole, smooth = Known(box, lemmas), list(map(fact_of, smooth_domain(function)))

    def falls(x: Generator, side: int, fixed: Values) -> bool:
        own = [value for value, _ in box if x in symbols(value)]
        if any(is_so(side * derivative(g, x), ">") and not problem.at(g, point) for g in own):
            return True  # the box ends at the point
        known = whole.given(*((-g, POSITIVE) for g in own), (side * (x.value() - best[x]), POSITIVE))
        if not all(known.shows(substitute(value, fixed), signs) for value, signs in smooth):
            return False
        slope = derivative(substitute(problem.f, fixed), x)
        return known.given(*_increasing(slope, {x: best[x]}, side, known)).shows(side * slope, POSITIVE)

    def leads(fixed: Values) -> bool:
        movable = (x for x in best if x not in fixed and falls(x, -1, fixed) and falls(x, 1, fixed))
        return len(fixed) == len(best) or any(leads(fixed | {x: best[x]}) for x in movable)

    return not has_kink(function) and all(whole.shows(*fact_of(each)) for each in domain_of(function)) and leads({})


def _increasing(slope: Scalar, at: Values, side: int, known: Known) -> Iterator[Fact]:
    """ln u and eᵘ are on the same side of their values at the point as u is."""
    for each in generators(slope):
        match written(own := each.value()) if isinstance(each, Opaque) and each.symbols == at.keys() else None:
            case Call("ln", (inside,)) | Pow(Const("e"), inside):
                if known.shows(side * ((u := scalar_of(inside)) - substitute(u, at)), POSITIVE):
                    yield side * (own - substitute(own, at)), POSITIVE
