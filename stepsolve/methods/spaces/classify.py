"""Whether a matrix is diagonal, triangular, symmetric or orthogonal."""

from stepsolve.inputs.matrices import Given
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.worksheet import Worksheet, because
from stepsolve.model import build as b
from stepsolve.model.claims import chain
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Mul


def _equal(left: Matrix, right: Matrix) -> bool:
    return not any(a - c for pair in zip(left, right, strict=True) for a, c in zip(*pair, strict=True))


def classify(sheet: Worksheet, given: Given) -> Work:
    name, definition = sheet.introduce(given, "A")
    sheet.problem("classify.problem", definition, notes=given.notes)
    rows, across, found = given.rows, arithmetic.transposed(given.rows), dict[str, bool]()
    filled = [(i, j) for i, row in enumerate(rows) for j, entry in enumerate(row) if entry]
    for kind, strays in (
        ("upper", [(i, j) for i, j in filled if i > j]),
        ("lower", [(i, j) for i, j in filled if i < j]),
    ):
        found[kind] = not strays
        i, j = (strays or [(0, 0)])[0]
        words = say(
            f"classify.{kind}-{'no' if strays else 'yes'}", row=i + 1, column=j + 1, entry=sheet.term(rows[i][j])
        )
        sheet.step(words, because("spaces.classify", matrix=name, **{kind: not strays}))
    found = {"diagonal": found["upper"] and found["lower"], **found}
    sheet.note(f"classify.diagonal-{'yes' if found['diagonal'] else 'no'}")
    square = len(rows) == len(across)
    found["symmetric"] = square and _equal(rows, across)
    flipped = chain(b.transpose(name), sheet.matrix(across))
    if not square:
        found["orthogonal"] = False
        sheet.step("classify.not-square", flipped)
    else:
        sheet.step("classify.transpose", flipped.then("=" if found["symmetric"] else "!=", name))
        product = arithmetic.product(across, rows)
        found["orthogonal"] = _equal(product, arithmetic.identity(len(rows)))
        line = chain(
            Mul((b.transpose(name), name)), Mul((sheet.matrix(across), sheet.matrix(rows))), sheet.matrix(product)
        )
        sheet.step("classify.product", line.then("=" if found["orthogonal"] else "!=", b.IDENTITY))
    for key, wanted in (("classify.is", True), ("classify.is-not", False)):
        if kinds := [say(f"classify.{kind}") for kind, holds in found.items() if holds == wanted]:
            sheet.answer(say(key, matrix=name, kinds=kinds))
    return sheet.work("spaces.classify", "classify.title", {"matrix": given.term}, found)
