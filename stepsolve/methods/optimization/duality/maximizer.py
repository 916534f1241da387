"""How a dual problem with equations is solved, and how its multipliers give back the primal point."""

from collections.abc import Sequence
from typing import Literal

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.polynomials import affine_row, has_degree
from stepsolve.messages.errors import Undecided
from stepsolve.methods.optimization.duality.function import Inner
from stepsolve.methods.optimization.kkt.written_cases import implication
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.points import has_root
from stepsolve.methods.optimization.tools.signs import fact_of
from stepsolve.methods.optimization.tools.simplex import solved
from stepsolve.methods.optimization.writing import opened, put
from stepsolve.methods.worksheet import alike
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, chain, define, iff, relation
from stepsolve.model.steps import say
from stepsolve.model.terms import Apply, Deriv, Sym


def _only_solution(system: Sequence[Chain], names: Sequence[Sym]) -> list[Scalar] | None:
    gaps, unknowns = [fact_of(line)[0] for line in system], tuple(map(symbol, names))
    if not all(has_degree(1, gap, unknowns) for gap in gaps):
        return None
    try:
        found = solved([affine_row(gap, unknowns) for gap in gaps], len(names))
    except Undecided:  # the equations also tie the other letters
        return None
    return found[0] if found and not found[1] else None


def _values(problem: Standard, names: Sequence[Sym], values: Sequence[Scalar]) -> list[Chain]:
    return [relation(name, "=", problem.sheet.term(value)) for name, value in zip(names, values, strict=True)]


def write_on_equations(problem: Standard, inner: Inner, function: Apply, best: list[Scalar]) -> bool:
    """The equations remove some multipliers, and the slopes by the others are set to zero. False if that fails."""
    sheet, at = problem.sheet, dict(zip(problem.multipliers, best, strict=True))
    equations = [line for line in inner.domain if line.links[0].sign == "="]
    zeros = [problem.multipliers[k] for k in problem.inequalities if not best[k]]
    removed = [name for name in problem.multipliers if name not in zeros][-len(equations) :]
    kept = [name for name in problem.multipliers if name not in removed]
    if not kept or not (expressed := _only_solution(equations, removed)):
        return False
    reduced = substitute(inner.value, dict(zip(map(symbol, removed), expressed, strict=True)))
    slopes = {name: opened(derivative(reduced, symbol(name))) for name in kept}
    flat = [relation(slope, "=", 0) for slope in slopes.values()]
    on_edge = [relation(name if name in zeros else slope, "=", 0) for name, slope in slopes.items()]
    if symbols(*best) or _only_solution(on_edge, kept) != [at[name] for name in kept]:
        return False
    shorter, formulas = b.applied(sheet.claim("s", "φ", "ψ"), *kept), _values(problem, removed, expressed)
    put_in = put(function, {name: line.terms[1] for name, line in zip(removed, formulas, strict=True)})
    sheet.note(say("dual.remove", names=removed), iff(equations, formulas), define(shorter, put_in, opened(reduced)))
    style: Literal["partial", "d"] = "partial" if kept[1:] else "d"
    sheet.note("dual.slopes", *(chain(Deriv(shorter, (name,), style), slope) for name, slope in slopes.items()))
    if zeros and (free := _only_solution(flat, kept)) and free != [at[name] for name in kept]:
        sheet.note("dual.by-slopes", implication(flat, _values(problem, kept, free)))
    edge = "dual.on-edge" if set(kept) - set(zeros) else "dual.at-corner"
    words = say(edge, names=zeros) if zeros else say("dual.by-slopes")
    sheet.note(words, implication([*on_edge, *formulas], _values(problem, problem.multipliers, best)))
    return True


def write_recovery(problem: Standard, inner: Inner, best: list[Scalar], point: list[Scalar]) -> None:
    """The minimizer of L gives some variables, and the constraints with a multiplier that is not zero give the rest."""
    sheet = problem.sheet
    if has_root([*best, *point]) or symbols(*best, *point):
        return
    numbers = {name: sheet.term(value) for name, value in zip(problem.multipliers, best, strict=True)}
    places = (j for j in range(problem.size) if j not in inner.free)
    system = [relation(problem.variables[j], "=", put(opened(inner.minimizer.point[j]), numbers)) for j in places]
    for term in (term for k, term in enumerate(problem.terms) if best[k] or problem.equal[k]):
        system += [] if _only_solution(system, problem.variables) else [relation(term, "=", 0)]
    if _only_solution(system, problem.variables) == point:
        values = _values(problem, problem.variables, point)
        if not inner.free and all(
            alike(mine.terms[1], theirs.terms[1]) for mine, theirs in zip(system, values, strict=True)
        ):
            formulas = zip(problem.variables, map(opened, inner.minimizer.point), strict=True)
            system = [*_values(problem, problem.multipliers, best), *(relation(x, "=", own) for x, own in formulas)]
        words = "dual.recover-slack" if inner.free else "dual.recover"
        sheet.note(words, implication(system, values))
