"""Put a certificate of convexity into words and formulas."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from stepsolve.exact.domains import domain_of, smooth_domain
from stepsolve.exact.numbers import ONE, Scalar, parts, symbols, total
from stepsolve.exact.polynomials import Unknowns
from stepsolve.exact.scalars import scalar_of
from stepsolve.methods.arithmetic import scaled
from stepsolve.methods.optimization.convexity.curvature import Curvature, part
from stepsolve.methods.optimization.convexity.regions import Proof
from stepsolve.methods.optimization.tools.points import names_of
from stepsolve.methods.optimization.tools.signs import Lemma, Prover, squares
from stepsolve.methods.optimization.writing import opened
from stepsolve.methods.worksheet import Worksheet, alike, then, worked
from stepsolve.model import build as b
from stepsolve.model.certificates import Shape
from stepsolve.model.claims import Chain, System, chain
from stepsolve.model.terms import Deriv, Term, names_in
from stepsolve.model.theorems import convexity as said


def _is_plain(lemma: Lemma) -> bool:
    """Whether the lemma has its sign under no condition."""
    plain = Prover().prove(scalar_of(lemma.term), lemma.strict)
    return plain is not None and plain.term == lemma.term


def _shown(lemma: Lemma) -> Term:
    """A lemma that is only a product of powers reads best with those of each base gathered."""
    value = scalar_of(lemma.term)
    return opened(value) if all(len(each) == 1 for each in parts(value)) else lemma.term


def signed(lemma: Lemma, *before: Term) -> Chain:
    """A chain that ends in the lemma, and in its sign if that needs no condition."""
    line = chain(*before) if before and alike(before[-1], _shown(lemma)) else worked(*before, _shown(lemma))
    if lemma.term == b.ZERO and line.links or not _is_plain(lemma):
        return line
    return line.then(">" if lemma.strict else ">=", 0)


def write_shape(sheet: Worksheet, proof: Proof, shape: Shape, name: Term | None = None) -> None:
    """The parts first, and then the rule that joins them."""
    shown = name or shape.term
    if shape.rule == "hessian":
        _write_hessian(sheet, proof, shape, shown)
        return
    inner = [each for each in dict.fromkeys(shape.parts) if each.rule != "affine"]
    if shape.rule == "sum" and shape.numbers == (ONE,):
        write_shape(sheet, proof, shape.parts[0], name)
        return
    for each in inner:
        write_shape(sheet, proof, each)
    weights = (weight for weight, own in zip(shape.numbers, shape.parts, strict=False) if own in inner)
    negative = shape.rule == "sum" and any(Prover().positive(-weight) for weight in weights)
    sheet.note(said.Composed(proof.certificate, shape, shown, negative))


def _write_hessian(sheet: Worksheet, proof: Proof, shape: Shape, shown: Term) -> None:
    curvature = proof.curvatures[shape]
    names, varies = names_of(curvature.unknowns), bool(symbols(*(entry for row in curvature.rows for entry in row)))
    has_every_name = names == names_in(shape.term)
    outcome = said.OfKind(
        proof.certificate, shape, shown, curvature.strict and has_every_name and not _has_edge(shape.term)
    )
    passes = said.Curved(proof.certificate, shape, shown, curvature.test, curvature.strict, varies)
    if len(names) == 1:
        sheet.note(replace(passes, test="second"), _second_derivative(shape, curvature, shown))
        sheet.note(outcome)
        return
    matrix = b.matrix(map(opened, row) for row in curvature.rows)
    partials = b.matrix((Deriv(shown, (x, y)) for y in names) for x in names)
    heads = [Deriv(shown, (), "hessian")] if has_every_name else [partials] if len(names) == 2 else []
    sheet.note(said.Hessian(shown, tuple(names), display := chain(*heads, matrix)), display)
    if curvature.test == "diagonal":
        sheet.note(then(passes, outcome))
        return
    lines = tuple(dict.fromkeys(_test_lines(sheet, shape, curvature)))
    sheet.note(replace(passes, lines=lines), *lines)
    sheet.note(outcome)


def _test_lines(sheet: Worksheet, shape: Shape, curvature: Curvature) -> Iterator[Chain]:
    rows = scaled(ONE if shape.kind == "convex" else -ONE, curvature.rows)
    if curvature.test == "squares":
        yield _completed(sheet, rows, curvature.unknowns)
        return
    for chosen, lemma in curvature.minors.items():
        minor = b.matrix(map(opened, row) for row in part(rows, chosen))
        yield signed(lemma, b.det(minor) if chosen[1:] else minor.rows[0][0])


def _second_derivative(shape: Shape, found: Curvature, shown: Term) -> Chain:
    (name,), lemma, convex = names_of(found.unknowns), found.minors[0,], shape.kind == "convex"
    style: Literal["d", "partial"] = "d" if names_in(shape.term) == [name] else "partial"
    last = _shown(lemma) if convex else b.neg(_shown(lemma))
    line = worked(Deriv(shown, (name, name), style), opened(found.rows[0][0]), last)
    if not _is_plain(lemma):
        return line
    return line.then((">" if lemma.strict else ">=") if convex else "<" if lemma.strict else "<=", 0)


def _has_edge(term: Term) -> bool:
    """Whether the domain has an edge at which the Hessian says nothing."""
    return domain_of(term) != smooth_domain(term)


def _completed(sheet: Worksheet, rows: list[list[Scalar]], unknowns: Unknowns) -> Chain:
    form = total(
        c * u.value() * v.value()
        for row, u in zip(rows, unknowns, strict=True)
        for c, v in zip(row, unknowns, strict=True)
    )
    terms = (b.mul(sheet.term(weight), b.power(sheet.term(base), 2)) for weight, base in squares(form)[0])
    return chain(sheet.term(form), b.add(*terms)).then(">=", 0)


def write_substitution(sheet: Worksheet, proof: Proof) -> None:
    if solved := proof.certificate.solved:
        sheet.note(said.Eliminated(solved))


def write_pieces(sheet: Worksheet, proof: Proof) -> None:
    """Why each condition keeps the set convex."""
    certificate = proof.certificate
    flat = [own.condition for own in certificate.pieces if own.shape and own.shape.rule == "affine" and not own.helpers]
    if flat:
        sheet.note(said.HalfSpaces(certificate, System(tuple(flat))))
    for piece in certificate.pieces:
        if piece.shape is None:
            if names_in(*piece.condition.terms) and scalar_of(b.sub(*piece.condition.terms)):
                sheet.note(said.KeepsConvex(certificate, piece))
        elif piece.condition not in flat:
            with sheet.inside(said.KeepsConvex(certificate, piece), role="note"):
                write_shape(sheet, proof, piece.shape)
