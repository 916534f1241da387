"""A quotient of two quadratic forms, or one form where another is 1: its extremes are eigenvalues."""

from dataclasses import replace
from typing import get_args

from stepsolve.exact.numbers import ONE
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.arrays.products import Products, Sum, added, scaled, times
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System
from stepsolve.model.steps import Work
from stepsolve.model.terms import Call, Frac, Mul, Pow, Sym, Term, mentions, names_in
from stepsolve.model.theorems.array_programs import ArrayProgram
from stepsolve.model.theorems.rayleigh import Cited, Quotient, RankOne, Stage

Forms = tuple[Term, Term]


def forms_of(arrays: ArrayProgram) -> Forms | None:
    """What stands above and below, if the program is shaped like such a problem."""
    program = arrays.program
    if arrays.counted or program.variables[1:]:
        return None
    match program.objective, program.constraints:
        case Frac(top, bottom), () if mentions(bottom, program.variables[0]):
            return top, bottom
        case top, (Chain((bottom, b.ONE), (link,)),) if link.sign == "=":
            bottom = Pow(bottom, b.term(2)) if isinstance(bottom, Call) and bottom.name == "norm" else bottom
            return (top, bottom) if _matrix_of(bottom, Products(arrays)) else None
    return None


def _matrix_of(form: Term, products: Products) -> Sum | None:
    """The symmetric A of xᵀAx."""
    (x,), square = products.arrays.program.variables, {}
    for word, factor in products.gathered(products(form), [x]).items():
        if len(word) < 2 or (word[0], word[-1]) != (b.transpose(x), x) or x in names_in(*word[1:-1]):
            return None
        square[word[1:-1]] = factor
    is_column = products.shapes.of(x)[1] == 1
    return scaled(ONE / 2, added(square, products.transposed(square))) if is_column else None


def _column_of(matrix: Sum, products: Products) -> Sum | None:
    """The d of ddᵀ."""
    last = next(iter(matrix))[-1:]
    column = {word[:-1]: factor for word, factor in matrix.items() if word[-1:] == last}
    is_column = all(word and products.shapes.of(b.mul(*word))[1] == 1 for word in column)
    return column if is_column and times(column, products.transposed(column)) == matrix else None


def rayleigh(sheet: Worksheet, arrays: ArrayProgram, name: Sym, forms: Forms) -> Work:
    products, program = Products(arrays), arrays.program
    top, bottom = (_matrix_of(form, products) for form in forms)
    if not top or not bottom:
        raise InputError("arrays.not-quadratic")
    if not products.is_definite(bottom):
        raise InputError("arrays.needs-facts")
    column = (found := _column_of(top, products)) and products.term(found)
    above = Mul((column, b.transpose(column))) if column else products.matrix(top)
    letters = sheet.claim("L", "Λ"), sheet.claim("λ", "μ", "ν")
    quotient = Quotient(name, *letters, program.variables[0], above, products.matrix(bottom))
    for wording in get_args(Stage)[bool(program.constraints) :]:
        stage = replace(quotient, wording=wording)
        sheet.step(Cited(stage, stage.lines), *(System((line,)) for line in stage.lines))
    answer = RankOne(quotient, column) if column and program.maximize else quotient
    if answer is not quotient:
        sheet.step(answer)
    sheet.answer(answer)
    return sheet.work("rayleigh.title")
