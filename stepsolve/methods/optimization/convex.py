"""Whether a function is convex on its domain, or whether a set is."""

from typing import Any

from stepsolve.exact.domains import domain_of
from stepsolve.exact.numbers import ONE
from stepsolve.methods.optimization.chords import check_function, check_set, write_bending, write_leaving
from stepsolve.methods.optimization.explain import kind_word, stated, write_pieces, write_shape, write_substitution
from stepsolve.methods.optimization.points import defined_first
from stepsolve.methods.optimization.regions import Proof, Region
from stepsolve.methods.optimization.signs import Prover, fact_of
from stepsolve.methods.optimization.statement import Statement
from stepsolve.methods.optimization.witness import Chord, Search
from stepsolve.methods.worksheet import Worksheet, because
from stepsolve.model import steps
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain, define
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Apply, Sym, Term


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


def write_proof(sheet: Worksheet, program: Program, proof: Proof, name: Term) -> None:
    """The domain is convex, and the function is of its kind there."""
    certificate = proof.certificate
    (shape,), pieces = certificate.shapes, list(certificate.pieces)
    if certificate.solved or any(each.rule != "implied" for each in pieces):
        with sheet.inside("convex.domain"):
            write_substitution(sheet, dict(certificate.solved))
            write_pieces(sheet, proof, pieces)
    opening = say("convex.becomes", name=name, function=shape.term) if certificate.solved else say("convex.function")
    with sheet.inside(
        opening, because("convexity.function", program=program, proof=certificate, kind=shape.kind, witness=None)
    ):
        write_shape(sheet, proof, shape, None if certificate.solved else name)


def write_domain(sheet: Worksheet, *terms: Term) -> None:
    """The conditions for the terms to have values, less those that always hold or that earlier ones give."""
    needed: list[Chain] = []
    for each in domain_of(*terms):
        needed += [] if Prover(map(fact_of, needed)).shows(fact_of(each)) else [each]
    if needed:
        sheet.problem(say("convex.defined-where", conditions=stated(*needed)))


def convex_function(sheet: Worksheet, statement: Statement) -> Work:
    program, name = statement.program, sheet.fresh("f", "F", "φ")
    proof = find_proof(program)
    function = define(name if proof else Apply(name, program.variables), program.objective)
    key = "convex.problem-on" if program.constraints else "convex.problem"
    sheet.problem(say(key, function=function, conditions=stated(*program.constraints)), notes=statement.notes)
    write_domain(sheet, *statement.terms)
    witness: dict[str, Chord] = {}
    if proof:
        write_proof(sheet, program, proof, name)
        kind: str = proof.certificate.shapes[0].kind
        sheet.answer(say("convex.answer", function=name, kind=kind_word(kind)))
        if kind != "affine":
            sheet.answer(f"convex.graph-{kind}")
        check_function(sheet, program, kind)
    else:
        witness = _refute(sheet, statement, name)
        kind = "neither" if witness else "undecided"
    return _work(sheet, statement, "function", kind, proof, witness)


def _refute(sheet: Worksheet, statement: Statement, name: Sym) -> dict[str, Chord]:
    program = statement.program
    search = Search(defined_first(program.constraints, program.objective), program.variables, [program.objective])
    if chord := search.leaving():
        write_leaving(sheet, search, chord, "convex.domain-broken")
        sheet.answer(say("convex.answer-domain", function=name))
        return {"outside": chord}
    found = {key: search.bending(program.objective, s) for key, s in (("not_convex", 1), ("not_concave", -1))}
    witness = {key: chord for key, chord in found.items() if chord}
    for key, chord in witness.items():
        write_bending(sheet, program, chord, name, key.replace("_", "-"))
    if len(witness) == 2:
        sheet.answer(say("convex.answer-neither", function=name))
        return witness
    statement.refuse_parameters("convex")
    sheet.answer(say("convex.undecided-half" if witness else "convex.undecided", function=name))
    return {}


def convex_set(sheet: Worksheet, statement: Statement) -> Work:
    program = statement.program
    sheet.problem(say("convex.problem-set", conditions=stated(*program.constraints)), notes=statement.notes)
    write_domain(sheet, *statement.terms)
    witness: dict[str, Chord] = {}
    if proof := find_proof(program, is_set=True):
        with sheet.inside("convex.sublevel-sets"):
            write_substitution(sheet, dict(proof.certificate.solved))
            write_pieces(sheet, proof, list(proof.certificate.pieces))
        conclusion = because("convexity.region", program=program, proof=proof.certificate, kind="convex", witness=None)
        sheet.answer("convex.answer-intersection" if proof.certificate.pieces[1:] else "convex.answer-set", conclusion)
        check_set(sheet, program)
    elif chord := (search := Search(defined_first(program.constraints), program.variables)).leaving():
        write_leaving(sheet, search, chord, "convex.set-broken")
        sheet.answer("convex.answer-nonconvex")
        witness = {"outside": chord}
    else:
        statement.refuse_parameters("convex")
        sheet.answer("convex.undecided-set")
    return _work(
        sheet, statement, "region", "convex" if proof else "nonconvex" if witness else "undecided", proof, witness
    )


def _work(
    sheet: Worksheet, statement: Statement, rule: str, kind: str, proof: Proof | None, witness: dict[str, Chord]
) -> Work:
    def shown(chord: Chord) -> dict[str, Any]:
        first, second = (steps.Vector(sheet.column(each)) for each in (chord.first, chord.second))
        return {"t": sheet.term(ONE / 2), "a": first, "b": second}

    answer = {"kind": kind, "witness": {key: shown(each) for key, each in witness.items()} or None}
    return sheet.work(
        f"convexity.{rule}",
        f"convex.title-{rule}",
        statement.given,
        answer | statement.listed,
        evidence={"proof": proof and proof.certificate},
        decided=kind != "undecided",
    )
