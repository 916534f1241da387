"""Eigenvalues and eigenvectors, of a matrix or of a polynomial in it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from stepsolve.exact.numbers import Scalar, total
from stepsolve.inputs.matrices import Given
from stepsolve.methods.spectral.characteristic import Spectrum, write_eigenvalues
from stepsolve.methods.spectral.eigenspaces import Named, Space, write_eigenspaces
from stepsolve.methods.spectral.orthonormal import has_named_roots
from stepsolve.methods.worksheet import Worksheet, because
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, chain, relation
from stepsolve.model.steps import Message, Vector, Work, say
from stepsolve.model.terms import Mul, Term


def write_spaces(sheet: Worksheet, name: Term, given: Given) -> tuple[Spectrum, list[Space]]:
    spectrum = write_eigenvalues(sheet, name, given.rows)
    with sheet.inside("spectral.vectors"):
        return spectrum, write_eigenspaces(sheet, spectrum)


def whether_diagonalizable(sheet: Worksheet, name: Term, spaces: Sequence[Space]) -> tuple[Message, Any]:
    """The sentence, and the conclusion that it rests on."""
    short = next((each for each in spaces if not each.is_full), None)
    conclusion = because("spectral.diagonalizability", matrix=name, diagonalizable=short is None)
    if short:
        counts = {"algebraic": len(short.root.names), "geometric": len(short.basis)}
        return say("eigen.defective", matrix=name, value=short.root.name, **counts), conclusion
    distinct = all(len(each.basis) == 1 for each in spaces)
    return say("eigen.distinct" if distinct else "eigen.full", matrix=name), conclusion


def vector_line(sheet: Worksheet, vector: Named) -> Chain:
    if has_named_roots([vector.entries]):
        return chain(vector.name).then("approx", sheet.decimals([each] for each in vector.entries))
    return chain(vector.name, sheet.column(vector.entries))


def write_family(sheet: Worksheet, label: Term, value: Scalar, multiplicity: int, basis: Sequence[Named]) -> None:
    """One eigenvalue of the answer, with all of its eigenvectors."""
    letter = sheet.fresh(*("kc" if sheet.lang == "zh" else "ck"))
    weights = [letter] if len(basis) == 1 else [b.sym(letter.name, k + 1) for k in range(len(basis))]
    line = chain(label) if has_named_roots([[value]]) else chain(label, sheet.term(value))
    line = sheet.with_decimal(line, value)
    words = say(
        "eigen.family-one" if len(basis) == 1 else "eigen.family-many",
        value=line if line.links else label,
        counts=say("eigen.multiplicities", algebraic=multiplicity, geometric=len(basis)) if multiplicity > 1 else "",
        vectors=b.add(*(Mul((weight, each.name)) for weight, each in zip(weights, basis, strict=True))),
        weights=System((relation(letter, "!=", 0),)) if len(basis) == 1 else weights,
    )
    sheet.answer(words, *(vector_line(sheet, each) for each in basis))


def write_trace_and_determinant(sheet: Worksheet, spectrum: Spectrum) -> None:
    names = [name for _, name in spectrum.named]
    values = [root.value for root, _ in spectrum.named]
    trace = total(row[k] for k, row in enumerate(spectrum.rows))
    determinant = spectrum.determinant
    plain = [list(map(sheet.term, values))] if all(isinstance(each, Fraction) for each in values) else []
    added = chain(b.add(*names), *(b.plus(*each) for each in plain), sheet.term(trace), b.call("tr", spectrum.matrix))
    multiplied = chain(
        b.mul(*names), *(b.times(*each) for each in plain), sheet.term(determinant), b.det(spectrum.matrix)
    )
    sheet.check("eigen.check", added, multiplied)


def space_answer(value: Term, multiplicity: int, basis: Sequence[Named]) -> dict[str, Any]:
    return {"value": value, "multiplicity": multiplicity, "basis": [Vector(each.name) for each in basis]}


def eigen(sheet: Worksheet, given: Given) -> Work:
    name, definition = sheet.introduce(given, "A")
    sheet.problem("eigen.problem", definition, notes=given.notes)
    spectrum, spaces = write_spaces(sheet, name, given)
    for each in spaces:
        write_family(sheet, each.root.name, each.root.value, len(each.root.names), each.basis)
    sheet.answer(*whether_diagonalizable(sheet, name, spaces))
    if len(given.rows) > 1:
        write_trace_and_determinant(sheet, spectrum)
    answer = {
        "eigenspaces": [space_answer(each.root.name, len(each.root.names), each.basis) for each in spaces],
        "diagonalizable": all(each.is_full for each in spaces),
    }
    return sheet.work("spectral.eigen", "eigen.title", {"matrix": given.term}, answer)
