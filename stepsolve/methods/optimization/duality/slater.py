"""Slater's condition: a convex problem with a strictly feasible point."""

from stepsolve.exact.numbers import ONE, Scalar
from stepsolve.methods.optimization.kkt import proofs
from stepsolve.methods.optimization.kkt.analysis import Finding
from stepsolve.methods.optimization.kkt.naming import Naming
from stepsolve.methods.optimization.kkt.supports import convex_parts
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.points import defined_first, some_point, strictly
from stepsolve.methods.optimization.tools.simplex import Vector, side
from stepsolve.methods.optimization.writing import COMPARED, evaluation, shown_point
from stepsolve.model.certificates import Convexity
from stepsolve.model.theorems import duality as said
from stepsolve.model.theorems.programs import ValueAt


def write_slater(problem: Standard, finding: Finding, naming: Naming) -> None:
    sheet, program, ones = problem.sheet, problem.program, list[Scalar]([ONE] * len(problem.gs))
    if not all(problem.flat[k] for k in problem.equations):
        sheet.step(said.CurvedEquation())
        return
    if not (support := convex_parts(problem, ones, constrained=False)):
        sheet.step("dual.slater-nonconvex")
        return
    refined = [own if flat else strictly(own) for own, flat in zip(program.constraints, problem.flat, strict=True)]
    options = ([*problem.smooth, *defined_first(own)] for own in (list(map(strictly, program.constraints)), refined))
    points = () if finding.status == "infeasible" else (some_point(option, problem.variables) for option in options)
    with sheet.inside("dual.slater"):
        proofs.write_support(problem, support, ones)
        if point := next(filter(None, points), None):
            _write_point(problem, support.proof.certificate, point)
        else:
            _write_without(problem, support.proof.certificate, finding, naming)


def _write_point(problem: Standard, proof: Convexity, point: Vector) -> None:
    sheet, signs = problem.sheet, [side(problem.at(g, point)) for g in problem.gs]
    sheet.note(said.ConvexProgram(proof, shown := shown_point(sheet, point)))
    for name, term, sign in zip(problem.names, problem.terms, signs, strict=True):
        line = evaluation(sheet, term, problem.named(point))
        sheet.note(ValueAt(name, shown, line.then(COMPARED[sign], 0) if sign else line, "dual.slater-value"))
    is_tight = not all(signs[k] for k in problem.inequalities)
    sheet.note(
        said.Slater(proof, tuple(point), "affine" if is_tight else "holds" if problem.inequalities else "equations")
    )


def _write_without(problem: Standard, proof: Convexity, finding: Finding, naming: Naming) -> None:
    bare = next((found for found in finding.optima if found.multipliers is None), None)
    if bare and (descent := problem.descent_at(bare.point)):
        proofs.write_no_multipliers(problem, bare, descent, naming)
        problem.sheet.note(
            said.SlaterFails(finding.primal, tuple(bare.point), tuple(descent)), said.ConvexProgram(proof, None)
        )
    elif finding.status == "infeasible":
        problem.sheet.note(said.NoFeasiblePoint(finding.primal, "dual.slater-infeasible"))
    else:
        problem.sheet.note(said.ConvexProgram(proof, None))
