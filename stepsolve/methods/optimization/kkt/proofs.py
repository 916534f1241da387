"""Write why a program has the status that it has."""

from dataclasses import replace

from stepsolve.exact.numbers import ZERO, symbols
from stepsolve.exact.polynomials import monomial
from stepsolve.methods.arithmetic import dot, primitive
from stepsolve.methods.optimization.convexity.explain import signed, write_pieces, write_shape, write_substitution
from stepsolve.methods.optimization.kkt.active_sets import Found
from stepsolve.methods.optimization.kkt.analysis import Finding
from stepsolve.methods.optimization.kkt.naming import Naming
from stepsolve.methods.optimization.kkt.slopes import box, monotone_bounds
from stepsolve.methods.optimization.kkt.supports import Support
from stepsolve.methods.optimization.setting import signed_name
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.signs import Lemma
from stepsolve.methods.optimization.tools.simplex import Vector
from stepsolve.methods.optimization.writing import evaluation, gathered, opened, put
from stepsolve.methods.worksheet import worked
from stepsolve.model import build as b
from stepsolve.model.certificates import Curve, Exhaustive, Factor, Growth, Inequality, Quotient, Supported
from stepsolve.model.claims import Assume, Sign, System, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Add, Deriv, Group, Mul, Term
from stepsolve.model.theorems import optimality as said
from stepsolve.model.theorems import programs
from stepsolve.model.theorems.convexity import Affine, ConvexSet


def optimum_word(problem: Standard) -> Message:
    return programs.optimum_word(problem.program.maximize)


def write_support(problem: Standard, support: Support, multipliers: Vector) -> None:
    """The Lagrangian is convex."""
    sheet, proof = problem.sheet, support.proof
    certificate, solved = proof.certificate, proof.certificate.solved
    write_substitution(sheet, proof)
    if any(
        piece.rule != "implied" and not (piece.shape and piece.shape.rule == "affine") for piece in certificate.pieces
    ):
        sheet.note(ConvexSet(certificate, whole=False))
        write_pieces(sheet, proof)
    elif flat := tuple(piece.condition for piece in certificate.pieces if piece.shape):
        sheet.note(said.Encloses(System(flat), solved))
    if support.curved is None:
        sheet.note(said.ConvexLagrangian(problem.l_name, tuple(multipliers), support.certificate()))
    names: list[Term] = [signed_name(problem), *(problem.names[k] for k in support.curved or ())]
    for name, shape in zip(names, certificate.shapes, strict=False):
        if shape.rule != "affine":
            write_shape(sheet, proof, shape, None if solved or support.curved is None else name)
        elif support.curved is not None:
            sheet.note(Affine(shape.term if solved else name))


def write_convex_optimum(problem: Standard, finding: Finding) -> None:
    sheet, support, best, freedom = problem.sheet, finding.support, finding.optima[0], finding.freedom
    assert support and best.multipliers is not None and isinstance(finding.certificate, Supported)
    optimum = said.SupportedPoint(tuple(best.point), tuple(best.multipliers), finding.certificate)
    only = bool(finding.unique and freedom and freedom.is_curved)
    with sheet.inside(say("kkt.show-global", optimum=optimum_word(problem))):
        write_support(problem, support, best.multipliers)
        by = _kind_of_support(problem, support)
        sheet.note(
            said.GlobalOptimum(optimum, by, only, problem.program.maximize, signed_name(problem), problem.l_name)
        )
        if finding.unique and freedom and not only:
            held = problem.constraints(sorted(freedom.held()))
            sheet.note(said.Pinned(optimum, held, any(map(any, freedom.hessian)), problem.l_name))


def _kind_of_support(problem: Standard, support: Support) -> said.Convexly:
    if support.curved is None:
        return "whole"
    if not all(problem.flat):
        return "parts"
    return "affine" if len(problem.gs) > 1 else "affine-one" if problem.gs else "free"


def write_candidates(problem: Standard, finding: Finding, naming: Naming) -> None:
    """The points with no multipliers, and the value at every candidate."""
    sheet = problem.sheet
    if claims := naming.named(finding.candidates if problem.inequalities else finding.irregular):
        sheet.note("kkt.recall-roots", *claims)
    if finding.irregular:
        sheet.note(said.Irregular(tuple(naming.point(found.point) for found in finding.irregular)))
    elif problem.gs and isinstance(finding.certificate, Exhaustive):
        candidates = tuple(tuple(found.point) for found in finding.candidates)
        sheet.note(said.Regular(finding.certificate, candidates, all(problem.flat)))
    for found in finding.candidates:
        line = naming.value(problem.program.objective, found.point)
        sheet.note(programs.ValueAt(problem.f_name, naming.point(found.point), line, "convex.value-at"))


def _write_bounds(problem: Standard, enclosure: said.Enclosure) -> None:
    """Why the points that matter are bounded."""
    sheet, bounds, best = problem.sheet, enclosure.certificate.bounds, enclosure.best
    least = ZERO if best is None else problem.at(problem.f, best)
    rows = [*problem.gs, ZERO if best is None else problem.f - least]
    growths = [bound for bound in bounds if isinstance(bound, Growth)]
    quotients = [bound for bound in bounds if isinstance(bound, Quotient)]
    uses_best = any(own.weights[-1] for own in growths) or any(
        k == len(problem.gs) for q in quotients for k, *_ in q.factors
    )
    if uses_best and best is not None:
        sign: Sign = ">=" if problem.program.maximize else "<="
        sheet.note(said.NoWorse(best, relation(problem.program.objective, sign, sheet.term(problem.side * least))))
    for factor in (bound for bound in bounds if isinstance(bound, Factor)):
        condition = relation(sheet.term(factor.sign * rows[factor.constraint]), "<=", 0)
        sheet.note(said.SignOfFactor(enclosure, factor, condition, problem.variables[factor.variable]))
    if lines := tuple(
        dict.fromkeys(relation(sheet.term(dot(primitive(own.weights), rows)), "<=", 0) for own in growths)
    ):
        sheet.note(said.Outgrown(enclosure, system := System(lines, len(lines) > 1)), system)
    for quotient in quotients:
        top, bottom = (_monomials(problem, quotient, side) for side in (1, -1))
        sheet.note(said.BoundedQuotient(enclosure, quotient, problem.variables[quotient.variable], b.frac(top, bottom)))


def _monomials(problem: Standard, quotient: Quotient, side: int) -> Term:
    """The factors on one side of the bar, each kept apart."""
    found = [
        (problem.sheet.term(monomial(key, problem.unknowns)), power * side) for _, _, key, power in quotient.factors
    ]
    kept = [b.power(term, power) for term, power in found if power > 0]
    return b.mul(*(Group(each) if isinstance(each, Mul) and kept[1:] else each for each in kept))


def write_exhaustive(problem: Standard, finding: Finding, naming: Naming) -> None:
    sheet, certificate, word = problem.sheet, finding.certificate, optimum_word(problem)
    assert isinstance(certificate, Exhaustive)
    enclosure = said.Enclosure(certificate, tuple(finding.optima[0].point) if finding.optima else None)
    with sheet.inside("kkt.compare" if finding.candidates else "kkt.no-candidate"):
        write_candidates(problem, finding, naming)
    with sheet.inside(say("kkt.show-exists", optimum=word) if finding.optima else "kkt.show-empty"):
        _write_bounds(problem, enclosure)
        sheet.note(said.Compact(enclosure, problem.program.maximize))
        if finding.optima and "<" in problem.signs:
            sheet.note(said.Compact(enclosure, problem.program.maximize, "edges"))
        if certificate.levels or any(
            case.kind == "family" or case.critical and case.critical.on_curves for case in finding.cases
        ):
            sheet.note(said.Compact(enclosure, problem.program.maximize, "curves"))


def write_no_multipliers(problem: Standard, found: Found, descent: Vector, naming: Naming) -> None:
    problem.sheet.note(said.NoMultipliers(naming.point(found.point), naming.point(descent), signed_name(problem)))


def _combined(problem: Standard, certificate: Inequality) -> Term:
    return b.add(
        *(b.mul(problem.sheet.term(w), name) for w, name in zip(certificate.weights, problem.names, strict=True))
    )


def write_inequality(problem: Standard, finding: Finding, naming: Naming) -> None:
    sheet, certificate = problem.sheet, finding.certificate
    assert isinstance(certificate, Inequality) and finding.lemma is not None
    with sheet.inside("kkt.compare"):
        write_candidates(problem, finding, naming)
    least = problem.at(problem.f, finding.optima[0].point)
    gap = b.add(signed_name(problem), sheet.term(-least), _combined(problem, certificate))
    line = signed(finding.lemma, gap)
    sheet.step(said.LowerBound(tuple(finding.optima[0].point), certificate, line, problem.program.maximize), line)


def write_slopes(problem: Standard, finding: Finding, naming: Naming) -> None:
    sheet, word, point = problem.sheet, optimum_word(problem), problem.named(finding.optima[0].point)
    with sheet.inside("kkt.compare"):
        write_candidates(problem, finding, naming)
    assert isinstance(finding.certificate, Inequality)
    function, values, lemmas = problem.program.objective, tuple(point.values()), finding.certificate.lemmas
    with sheet.inside(say("kkt.show-slopes", optimum=word)):
        if ranges := box(problem):
            sheet.note(said.Encloses(System(tuple(ranges))))
        for condition, bound in monotone_bounds(problem).items():
            sheet.note(said.MonotoneBound(condition, bound))
        for k, slope in enumerate(finding.slopes):
            name, value = slope.variable, sheet.term(point[slope.variable])
            earlier = tuple(own.variable for own in finding.slopes[:k])
            signs = tuple((side, side * problem.side) for side in slope.sides)
            line = worked(Deriv(function, (name,), "partial" if problem.size > 1 else "d"), gathered(slope.value))
            sheet.note(said.Slope(values, lemmas, earlier, name, value, signs), line)
            function = put(function, {name: value})
        sheet.note(said.SlopesLead(values, lemmas, problem.f_name, problem.program.maximize))


def write_contradiction(problem: Standard, finding: Finding) -> None:
    sheet, certificate = problem.sheet, finding.certificate
    assert isinstance(certificate, Inequality)
    value = dot(certificate.weights, problem.gs)
    opened = [b.mul(sheet.term(w), term) for w, term in zip(certificate.weights, problem.terms, strict=True) if w]
    shown = b.plus(*(Group(each) if isinstance(each, Add) else each for each in opened)) if opened[1:] else opened[0]
    lemma = finding.lemma or Lemma(sheet.term(value), bool(value))
    line = worked(_combined(problem, certificate), shown, lemma.term)
    sheet.step("kkt.combine", line.then(">", 0) if value and not symbols(value) else line)
    sheet.note(said.Contradiction(certificate, lemma.strict))


def write_along(problem: Standard, curve: Curve, bound: bool) -> None:
    """Each function along the curve. With ``bound``, the variables keep these values for the rest of the case."""
    sheet, at = problem.sheet, problem.named(curve.point)
    functions = [*zip(problem.names, problem.terms, strict=True), (problem.f_name, problem.program.objective)]
    on_curve = said.OnCurve(curve, problem.variables, tuple(map(opened, curve.point)))
    if bound:
        values = System(tuple(relation(name, "=", value) for name, value in zip(at, on_curve.coordinates, strict=True)))
        words, now = say("kkt.let", parameter=curve.parameter), replace(on_curve, coordinates=problem.variables)
        sheet.note(words, Assume(values), now)
        sheet.note("kkt.then", *(evaluation(sheet, term, at, name) for name, term in functions))
        return
    sheet.note(on_curve)
    for name, term in functions:
        point = programs.Point(curve.point, on_curve.coordinates)
        sheet.note(programs.ValueAt(name, point, evaluation(sheet, term, at), "kkt.along"))


def write_curve(problem: Standard, curve: Curve, bound: bool = True) -> None:
    sheet = problem.sheet
    with sheet.inside("kkt.show-unbounded"), sheet.supposing():
        write_along(problem, curve, bound)
        sheet.note(said.Unbounded(curve, problem.f_name, problem.program.maximize, bool(problem.gs)))
