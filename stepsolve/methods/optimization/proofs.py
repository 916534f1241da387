"""Write why a program has the status that it has."""

from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.exact.polynomials import monomial
from stepsolve.methods.arithmetic import dot, primitive
from stepsolve.methods.optimization.analysis import Finding
from stepsolve.methods.optimization.cases import Found
from stepsolve.methods.optimization.explain import signed, stated, write_pieces, write_shape, write_substitution
from stepsolve.methods.optimization.naming import Naming
from stepsolve.methods.optimization.setting import signed_name
from stepsolve.methods.optimization.signs import Lemma
from stepsolve.methods.optimization.simplex import Vector
from stepsolve.methods.optimization.slopes import box
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.supports import Support
from stepsolve.methods.optimization.writing import evaluation, gathered, opened, put, tuple_of
from stepsolve.methods.worksheet import because, worked
from stepsolve.model import build as b
from stepsolve.model.certificates import Curve, Exhaustive, Factor, Growth, Inequality, Quotient
from stepsolve.model.claims import Assume, System, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Add, Deriv, Group, Mul, Term


def optimum_word(problem: Standard) -> Message:
    return say("opt.maximum" if problem.program.maximize else "opt.minimum")


def write_support(problem: Standard, support: Support) -> None:
    """The Lagrangian is convex."""
    sheet, proof = problem.sheet, support.proof
    certificate = proof.certificate
    write_substitution(sheet, dict(certificate.solved))
    if any(each.rule != "implied" and not (each.shape and each.shape.rule == "affine") for each in certificate.pieces):
        sheet.note("kkt.convex-region")
        write_pieces(sheet, proof, list(certificate.pieces))
    elif flat := [each.condition for each in certificate.pieces if each.shape]:
        sheet.note(say("kkt.convex-where", conditions=stated(*flat)))
    if not certificate.shapes:
        sheet.note(say("kkt.semidefinite", name=problem.l_name))
        return
    if support.curved is None:
        sheet.note(say("kkt.lagrangian-is", name=problem.l_name, function=certificate.shapes[0].term))
    names: list[Term] = [signed_name(problem), *(problem.names[k] for k in support.curved or ())]
    for name, shape in zip(names, certificate.shapes, strict=True):
        if shape.rule != "affine":
            write_shape(sheet, proof, shape, None if certificate.solved or support.curved is None else name)
        elif support.curved is not None:
            sheet.note(say("kkt.affine", function=shape.term if certificate.solved else name))


def write_convex_optimum(problem: Standard, finding: Finding) -> None:
    sheet, support, word = problem.sheet, finding.support, optimum_word(problem)
    assert support is not None
    with sheet.inside(say("kkt.show-global", optimum=word)):
        write_support(problem, support)
        kind = (
            "whole"
            if support.curved is None
            else "free"
            if not problem.gs
            else "affine"
            if all(problem.flat)
            else "parts"
        )
        kind = "affine-one" if kind == "affine" and len(problem.gs) == 1 else kind
        only = finding.unique and finding.freedom and finding.freedom.is_curved
        outcome = say("kkt.the-only" if only else "kkt.a-global", optimum=word)
        sheet.note(say(f"kkt.so-{kind}", outcome=outcome, name=problem.l_name, function=signed_name(problem)))
        if finding.unique and finding.freedom and not only:
            held = finding.freedom.held()
            key = "kkt.pinned" if not any(map(any, finding.freedom.hessian)) else "kkt.pinned-curved"
            sheet.note(say(key, names=[problem.names[k] for k in sorted(held)], name=problem.l_name))


def write_candidates(problem: Standard, finding: Finding, naming: Naming) -> None:
    """The points with no multipliers, and the value at every candidate."""
    sheet = problem.sheet
    if claims := naming.named(finding.candidates if problem.inequalities else finding.irregular):
        sheet.note("kkt.recall-roots", *claims)
    if finding.irregular:
        sheet.note(say("kkt.irregular", points=[naming.point(each.point) for each in finding.irregular]))
    elif problem.gs and isinstance(finding.certificate, Exhaustive):
        sheet.note("kkt.regular-affine" if all(problem.flat) else "kkt.regular")
    for found in finding.candidates:
        line = naming.value(problem.program.objective, found.point)
        sheet.note(say("convex.value-at", point=naming.point(found.point), function=problem.f_name, value=line))


def write_bounds(problem: Standard, certificate: Exhaustive, least: Scalar | None) -> None:
    """Why the points that matter are bounded."""
    sheet = problem.sheet
    rows = [*problem.gs, ZERO if least is None else problem.f - least]
    growths = [each for each in certificate.bounds if isinstance(each, Growth)]
    quotients = [each for each in certificate.bounds if isinstance(each, Quotient)]
    if any(each.weights[-1] for each in growths) or any(k == len(problem.gs) for q in quotients for k, *_ in q.factors):
        assert least is not None
        better = relation(
            problem.program.objective, ">=" if problem.program.maximize else "<=", sheet.term(problem.side * least)
        )
        sheet.note(say("kkt.sublevel", condition=System((better,))))
    for factor in (each for each in certificate.bounds if isinstance(each, Factor)):
        name, row = problem.variables[factor.variable], factor.sign * rows[factor.constraint]
        condition = System((relation(sheet.term(row), "<=", 0),))
        sheet.note(say("kkt.factor", condition=condition, variable=name, sign=_sign_word(factor.side)))
    if lines := [relation(sheet.term(dot(primitive(each.weights), rows)), "<=", 0) for each in growths]:
        sheet.note("kkt.bounded", System(tuple(dict.fromkeys(lines)), len(set(lines)) > 1))
    for quotient in quotients:
        top, bottom = (_monomials(problem, quotient, side) for side in (1, -1))
        sheet.note(say("kkt.quotient", variable=problem.variables[quotient.variable], quotient=b.frac(top, bottom)))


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
    least = problem.at(problem.f, finding.optima[0].point) if finding.optima else None
    with sheet.inside("kkt.compare" if finding.candidates else "kkt.no-candidate"):
        write_candidates(problem, finding, naming)
    with sheet.inside(say("kkt.show-exists", optimum=word) if finding.optima else "kkt.show-empty"):
        write_bounds(problem, certificate, least)
        sheet.note(say("kkt.so-exists" if finding.optima else "kkt.so-empty", optimum=word))
        if certificate.levels or any(
            each.kind == "family" or each.critical and each.critical.on_curves for each in finding.cases
        ):
            sheet.note("kkt.curves-no-better")


def write_no_multipliers(problem: Standard, found: Found, descent: Vector, naming: Naming) -> None:
    words = say(
        "kkt.no-multipliers",
        point=naming.point(found.point),
        direction=naming.point(descent),
        function=signed_name(problem),
    )
    problem.sheet.note(
        words, because("optimization.no_multipliers", program=problem.program, point=found.point, direction=descent)
    )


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
    key = "kkt.lower-bound-weighted" if any(certificate.weights) else "kkt.lower-bound"
    sheet.step(say(key, optimum=optimum_word(problem)), signed(finding.lemma, gap))


def write_slopes(problem: Standard, finding: Finding, naming: Naming) -> None:
    sheet, word, point = problem.sheet, optimum_word(problem), problem.named(finding.optima[0].point)
    with sheet.inside("kkt.compare"):
        write_candidates(problem, finding, naming)
    function = problem.program.objective
    with sheet.inside(say("kkt.show-slopes", optimum=word)):
        if ranges := box(problem):
            sheet.note(say("kkt.convex-where", conditions=stated(*ranges)))
        for slope in finding.slopes:
            name, value = slope.variable, sheet.term(point[slope.variable])
            signs = [
                say(f"kkt.slope-{'above' if side > 0 else 'below'}", value=value, sign=_sign_word(side * problem.side))
                for side in slope.sides
            ]
            line = worked(Deriv(function, (name,), "partial" if problem.size > 1 else "d"), gathered(slope.value))
            key = "kkt.slope" if slope is finding.slopes[0] else "kkt.slope-next"
            sheet.note(say(key, name=name, signs=signs), line)
            function = put(function, {name: value})
        sheet.note(say("kkt.so-slopes" if problem.size > 1 else "kkt.so-slope", function=problem.f_name, optimum=word))


def _sign_word(side: int) -> Message:
    return say("convex.convex-strict" if side > 0 else "convex.concave-strict")


def write_contradiction(problem: Standard, finding: Finding) -> None:
    sheet, certificate = problem.sheet, finding.certificate
    assert isinstance(certificate, Inequality)
    value = dot(certificate.weights, problem.gs)
    opened = [b.mul(sheet.term(w), term) for w, term in zip(certificate.weights, problem.terms, strict=True) if w]
    shown = b.plus(*(Group(each) if isinstance(each, Add) else each for each in opened)) if opened[1:] else opened[0]
    lemma = finding.lemma or Lemma(sheet.term(value), bool(value))
    line = worked(_combined(problem, certificate), shown, lemma.term)
    sheet.step("kkt.combine", line.then(">", 0) if value and not symbols(value) else line)
    sheet.note("kkt.contradiction" if lemma.strict else "kkt.contradiction-strict")


def write_along(problem: Standard, curve: Curve, bound: bool) -> None:
    """Each function along the curve. With ``bound``, the variables keep these values to the end of the solution."""
    sheet, at = problem.sheet, problem.named(curve.point)
    functions = [*zip(problem.names, problem.terms, strict=True), (problem.f_name, problem.program.objective)]
    if bound:
        values = System(tuple(relation(name, "=", opened(value)) for name, value in at.items()))
        sheet.note(say("kkt.let", parameter=curve.parameter), Assume(values))
        sheet.note("kkt.then", *(evaluation(sheet, term, at, name) for name, term in functions))
        return
    shown = tuple_of(list(map(opened, curve.point)))
    sheet.note(say("kkt.follow", variables=tuple_of(problem.variables), curve=shown, parameter=curve.parameter))
    for name, term in functions:
        sheet.note(say("kkt.along", name=name, value=evaluation(sheet, term, at)))


def write_curve(problem: Standard, curve: Curve, bound: bool = True) -> None:
    with problem.sheet.inside("kkt.show-unbounded"):
        write_along(problem, curve, bound)
        key = "kkt.so-unbounded" if problem.gs else "kkt.so-unbounded-free"
        limit = b.INFINITY if problem.program.maximize else b.neg(b.INFINITY)
        problem.sheet.note(say(key, parameter=curve.parameter, function=problem.f_name, limit=limit))
