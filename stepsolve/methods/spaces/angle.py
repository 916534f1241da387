"""The inner product and the angle of two real vectors."""

from fractions import Fraction

from stepsolve.exact.radicals import sqrt
from stepsolve.exact.scalars import constant, function
from stepsolve.messages.errors import InputError
from stepsolve.methods import arithmetic
from stepsolve.methods.linear.norms import write_norm
from stepsolve.methods.spectral.orthonormal import is_complex
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.steps import Work
from stepsolve.model.terms import Frac, Mul
from stepsolve.questions.linear import norm_term
from stepsolve.questions.spaces import Angle, Angles


def angle(sheet: Worksheet, goal: Angle) -> Work:
    first, second = goal.first, goal.second
    if first.shape != second.shape:
        raise InputError("spaces.lengths", first=first.shape[0], other=second.shape[0])
    if not any(first.entries) or not any(second.entries):
        raise InputError("angle.zero")
    if is_complex([first.entries, second.entries]):
        raise InputError("angle.complex")
    x, y = first.name, second.name
    dot, inner = arithmetic.dot(first.entries, second.entries), Mul((b.transpose(x), y))
    products = (b.times(sheet.term(a), sheet.term(c)) for a, c in zip(first.entries, second.entries, strict=True))
    sheet.step("angle.dot", worked(inner, b.plus(*products), sheet.term(dot)))
    two_norm = Fraction(2)
    with sheet.inside("angle.lengths"), sheet.continuing():
        lengths = [write_norm(sheet, name, each.rows, two_norm, quiet=True) for name, each in ((x, first), (y, second))]
    cosine = dot / sqrt(lengths[0][0] ** 2 * lengths[1][0] ** 2)
    formula = Frac(inner, Mul((norm_term(x, two_norm), norm_term(y, two_norm))))
    put_in = Frac(sheet.term(dot), b.times(lengths[0][1], lengths[1][1]))
    sheet.step("angle.cosine", worked(formula, put_in, sheet.term(cosine)))
    value, inverse = function("arccos", [cosine]), b.call("arccos", sheet.term(cosine))
    turn = value / constant("pi")
    radians, degrees = (sheet.term(value), sheet.term(turn * 180)) if isinstance(turn, Fraction) else (inverse, None)
    sheet.answer(Angles(sheet.term(dot), sheet.term(cosine), radians, degrees))
    return sheet.work("angle.title")
