"""Whether a function is convex on its domain, or whether a set is."""

from stepsolve.exact.domains import domain_of
from stepsolve.inputs.posed.program import Statement
from stepsolve.methods.optimization.convexity.chords import check_function, check_set, write_bending, write_leaving
from stepsolve.methods.optimization.convexity.explain import write_pieces, write_shape, write_substitution
from stepsolve.methods.optimization.convexity.regions import Proof, Region
from stepsolve.methods.optimization.convexity.witness import Search
from stepsolve.methods.optimization.tools.points import defined_first
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain, System
from stepsolve.model.steps import Work
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems import convexity as said
from stepsolve.model.theorems.programs import DefinedWhere
from stepsolve.questions.convexity import Bending, KindOfFunction


def find_proof(program: Program, is_set: bool = False) -> Proof | None:
    """A certificate for the set of the constraints and, unless ``is_set``, for the function on it."""
    terms = () if is_set else (program.objective,)
    conditions = defined_first(program.constraints, *terms)
    region = Region(conditions, program.variables, terms, flat=not is_set)
    if region.left and is_set:
        region = Region(conditions, program.variables, terms, flat=True)
    if region.left:
        return None
    shapes = [region.finder.shape(region.put(each)) for each in terms]
    return region.proof(*filter(None, shapes)) if all(shapes) else None


def write_domain(sheet: Worksheet, *terms: Term) -> None:
    """The conditions for the terms to have values, less those that always hold or that earlier ones give."""
    needed: list[Chain] = []
    for condition in domain_of(*terms):
        needed += [] if Prover(map(fact_of, needed)).shows(fact_of(condition)) else [condition]
    if needed:
        sheet.write("problem", DefinedWhere(System(tuple(needed))), ())


def _write_proof(sheet: Worksheet, proof: Proof, name: Term) -> None:
    """The domain is convex, and the function is of its kind there."""
    certificate = proof.certificate
    (shape,), solved = certificate.shapes, certificate.solved
    if solved or any(piece.rule != "implied" for piece in certificate.pieces):
        with sheet.inside(said.ConvexSet(certificate, whole=True)):
            write_substitution(sheet, proof)
            write_pieces(sheet, proof)
    with sheet.inside(said.Becomes(name, solved, shape.term) if solved else "convex.function"):
        write_shape(sheet, proof, shape, None if solved else name)


def convex_function(sheet: Worksheet, goal: KindOfFunction, statement: Statement) -> Work:
    write_domain(sheet, *statement.terms)
    if proof := find_proof(goal.program):
        _write_proof(sheet, proof, goal.name)
        sheet.answer(proof.certificate)
        check_function(sheet, goal.program, proof.certificate.shapes[0].kind)
    else:
        sheet.answer(refutation := _refute(sheet, goal.program, goal.name))
        if not goal.is_decided(refutation):
            statement.refuse_parameters("convex")
    return sheet.work("convex.title-function")


def _refute(sheet: Worksheet, program: Program, name: Sym) -> said.Chord | Bending:
    search = Search(defined_first(program.constraints, program.objective), program.variables, [program.objective])
    if chord := search.leaving():
        return write_leaving(sheet, search, chord, "domain-broken")
    above, below = (search.bending(program.objective, side) for side in (1, -1))
    not_convex = write_bending(sheet, program, above, name, "convex") if above else None
    return Bending(not_convex, write_bending(sheet, program, below, name, "concave") if below else None)


def convex_set(sheet: Worksheet, statement: Statement) -> Work:
    program = statement.program
    write_domain(sheet, *statement.terms)
    if proof := find_proof(program, is_set=True):
        with sheet.inside("convex.sublevel-sets"):
            write_substitution(sheet, proof)
            write_pieces(sheet, proof)
        sheet.answer(proof.certificate)
        check_set(sheet, program)
    elif chord := (search := Search(defined_first(program.constraints), program.variables)).leaving():
        sheet.answer(write_leaving(sheet, search, chord, "set-broken"))
    else:
        statement.refuse_parameters("convex")
        sheet.answer(None)
    return sheet.work("convex.title-region")
