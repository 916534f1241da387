"""Put a certificate of convexity into words and formulas."""

from collections.abc import Mapping
from typing import Literal

from stepsolve.exact.domains import domain_of, smooth_domain
from stepsolve.exact.numbers import ONE, Scalar, parts, symbols, total
from stepsolve.exact.polynomials import Unknowns
from stepsolve.exact.scalars import scalar_of
from stepsolve.methods.arithmetic import scaled
from stepsolve.methods.optimization.regions import Proof
from stepsolve.methods.optimization.shapes import Curvature, part
from stepsolve.methods.optimization.signs import Lemma, Prover, squares
from stepsolve.methods.optimization.writing import opened
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.certificates import Piece, Shape
from stepsolve.model.claims import Chain, System, chain
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Deriv, Sym, Term, names_in


def stated(*conditions: Chain) -> System:
    """Conditions to stand among a step's words."""
    return System(conditions)


def kind_word(kind: str) -> Message:
    return say(f"convex.is-{kind}")


def names_of(unknowns: Unknowns) -> list[Sym]:
    return [getattr(each, "name") for each in unknowns]  # noqa: B009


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
    line = worked(*before, _shown(lemma))
    if lemma.term == b.ZERO and line.links or not _is_plain(lemma):
        return line
    return line.then(">" if lemma.strict else ">=", 0)


def write_shape(sheet: Worksheet, proof: Proof, shape: Shape, name: Term | None = None) -> None:
    """The parts first, and then the rule that joins them."""
    shown = name or shape.term
    if shape.rule == "hessian":
        _write_hessian(sheet, shape, proof.curvatures[shape], shown)
        return
    inner = [each for each in dict.fromkeys(shape.parts) if each.rule != "affine"]
    if shape.rule == "sum" and shape.numbers == (ONE,):
        write_shape(sheet, proof, shape.parts[0], name)
        return
    for each in inner:
        write_shape(sheet, proof, each)
    key: str = shape.rule
    if key == "power":
        exponent = shape.numbers[0]
        key = "even" if not inner and exponent % 2 == 0 < exponent else "power" if exponent >= 1 else "root"
        key = "reciprocal" if exponent < 0 else key
    elif key == "norm" and shape.numbers[0] == 1:
        key = "abs"
    elif key == "sum":
        negative = any(Prover().positive(-w) for w, own in zip(shape.numbers, shape.parts, strict=True) if own in inner)
        key = "difference" if negative else "sum"
    words = say(
        f"convex.rule-{key}", function=shown, parts=[each.term for each in shape.parts], kind=kind_word(shape.kind)
    )
    sheet.note(words)


def _write_hessian(sheet: Worksheet, shape: Shape, found: Curvature, shown: Term) -> None:
    names, size = names_of(found.unknowns), len(found.rows)
    rows = scaled(ONE if shape.kind == "convex" else -ONE, found.rows)
    where = say("convex.there" if symbols(*(each for row in rows for each in row)) else "convex.nowhere")
    strictly = found.strict and names == names_in(shape.term) and not _has_edge(shape.term)
    outcome = say("convex.so-strictly" if strictly else "convex.so", function=shown, kind=kind_word(shape.kind))
    sign = say(f"convex.{shape.kind}-{'strict' if found.strict else 'weak'}")
    if size == 1:
        line = _second_derivative(shape, found, shown)
        sheet.note(say("convex.second", function=shown, sign=sign, where=where), line)
        sheet.note(outcome)
        return
    matrix = b.matrix(map(opened, row) for row in found.rows)
    partials = b.matrix((Deriv(shown, (x, y)) for y in names) for x in names)
    heads = [Deriv(shown, (), "hessian")] if names == names_in(shape.term) else [partials] * (size == 2)
    display = chain(*heads, matrix)
    words = say("convex.hessian", function=shown, variables=names)
    sheet.note(words, display)
    which = say(f"convex.matrix-{shape.kind}")
    if found.test == "diagonal":
        sheet.note(say("convex.diagonal", sign=sign, where=where, so=outcome))
        return
    if found.test == "squares":
        lines = [_completed(sheet, rows, found.unknowns)]
    else:
        lines = [
            signed(
                lemma,
                b.det(b.matrix(map(opened, row) for row in part(rows, chosen)))
                if chosen[1:]
                else opened(rows[chosen[0]][chosen[0]]),
            )
            for chosen, lemma in found.minors.items()
        ]
    sheet.note(say(f"convex.{found.test}", matrix=which, where=where), *dict.fromkeys(lines))
    sheet.note(outcome)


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


def write_substitution(sheet: Worksheet, solved: Mapping[Sym, Term]) -> None:
    if solved:
        pairs = [say("convex.put-for", name=name, value=value) for name, value in solved.items()]
        sheet.note(say("convex.eliminate", pairs=pairs))


def write_pieces(sheet: Worksheet, proof: Proof, pieces: list[Piece]) -> None:
    """Why each condition keeps the set convex."""
    if flat := [each.condition for each in pieces if each.shape and each.shape.rule == "affine" and not each.helpers]:
        sheet.note(say("convex.piece-affine", conditions=stated(*flat)))
    for piece in pieces:
        condition = System((piece.condition,))
        if piece.shape is None:
            if names_in(*piece.condition.terms) and scalar_of(b.sub(*piece.condition.terms)):
                sheet.note(say(f"convex.piece-{piece.rule}", condition=condition))
        elif piece.condition not in flat:
            helpers = dict(zip(("first", "second"), piece.helpers, strict=False))
            with sheet.inside(
                say(f"convex.piece-{piece.rule}", condition=condition, function=piece.shape.term, **helpers),
                role="note",
            ):
                write_shape(sheet, proof, piece.shape)
