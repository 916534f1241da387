"""Slater's condition: a convex problem with a strictly feasible point."""

from stepsolve.exact.numbers import ONE
from stepsolve.methods.optimization import proofs
from stepsolve.methods.optimization.analysis import Finding
from stepsolve.methods.optimization.naming import Naming
from stepsolve.methods.optimization.points import defined_first, some_point, strictly
from stepsolve.methods.optimization.simplex import side
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.supports import convex_parts
from stepsolve.methods.optimization.writing import COMPARED, evaluation, point_term
from stepsolve.methods.worksheet import because
from stepsolve.model.steps import say


def write_slater(problem: Standard, finding: Finding, naming: Naming) -> None:
    sheet, program = problem.sheet, problem.program
    affine = all(problem.flat[k] for k in problem.equations)
    if not (support := affine and convex_parts(problem, [ONE] * len(problem.gs), constrained=False)):
        sheet.step("dual.slater-nonconvex" if affine else "dual.slater-curved")
        return
    refined = [each if flat else strictly(each) for each, flat in zip(program.constraints, problem.flat, strict=True)]
    options = ([*problem.smooth, *defined_first(each)] for each in (list(map(strictly, program.constraints)), refined))
    point = (
        None
        if finding.status == "infeasible"
        else next(filter(None, (some_point(each, problem.variables) for each in options)), None)
    )
    conclusion = because("optimization_dual.slater", program=program, proof=support.proof.certificate, point=point)
    with sheet.inside("dual.slater", conclusion):
        proofs.write_support(problem, support)
        if point is None:
            _write_without(problem, finding, naming)
            return
        sheet.note(say("dual.slater-point", point=point_term(sheet, point)))
        signs = [side(problem.at(g, point)) for g in problem.gs]
        for name, term, sign in zip(problem.names, problem.terms, signs, strict=True):
            line = evaluation(sheet, term, problem.named(point))
            sheet.note(say("dual.slater-value", name=name, value=line.then(COMPARED[sign], 0) if sign else line))
        key = (
            "equations"
            if not problem.inequalities
            else "holds"
            if all(signs[k] for k in problem.inequalities)
            else "affine"
        )
        sheet.note(f"dual.slater-{key}")


def _write_without(problem: Standard, finding: Finding, naming: Naming) -> None:
    bare = next((each for each in finding.optima if each.multipliers is None), None)
    if bare and (descent := problem.descent_at(bare.point)):
        proofs.write_no_multipliers(problem, bare, descent, naming)
        problem.sheet.note("dual.slater-fails")
    else:
        problem.sheet.note("dual.slater-infeasible" if finding.status == "infeasible" else "dual.slater-unknown")
