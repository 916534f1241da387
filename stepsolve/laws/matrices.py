"""The laws of products, transposes, inverses and adjugates."""

from collections.abc import Callable
from itertools import product
from math import prod

from stepsolve.laws.context import Context, Use
from stepsolve.meaning.products import summands, whole_number, word
from stepsolve.meaning.setting import inverted
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Call, Mul, Pow, Term

_MOST_SUMMANDS = 200


def units(term: Term, context: Context) -> Use | None:
    """IA = A and OA = O."""
    if isinstance(term, t.Add) and b.ZERO_MATRIX in (sizes := [_unsigned(part) for part in term.terms]):
        kept = [part for part, size in zip(term.terms, sizes, strict=True) if size != b.ZERO_MATRIX]
        return Use("zero", b.add(*kept) if kept else b.ZERO_MATRIX)
    numbers, arrays = context.split(term)
    if b.ZERO_MATRIX in arrays and term != b.ZERO_MATRIX:
        return Use("zero", b.ZERO_MATRIX if context.shape(term) else b.ZERO)
    if b.IDENTITY in arrays and arrays[1:]:
        return Use("identity", context.product(numbers, [array for array in arrays if array != b.IDENTITY]))
    match term:
        case Pow(b.IDENTITY) | Call("transpose" | "adj", (b.IDENTITY,)):
            return Use("identity", b.IDENTITY)
        case Pow(base, b.ZERO | b.ONE as exponent) if context.shape(base):
            return Use("identity", base if exponent == b.ONE else b.IDENTITY)
        case Call("transpose", (b.ZERO_MATRIX,)):
            return Use("zero", b.ZERO_MATRIX)
        case Call("tr" | "det" | "norm", (b.ZERO_MATRIX, *_)):
            return Use("zero", b.ZERO)
    return None


def _unsigned(term: Term) -> Term:
    return b.neg(term) if b.is_negative(term) else term


def cancelling(term: Term, context: Context) -> Use | None:
    """MM⁻¹ = M⁻¹M = I, and AA* = A*A = |A|I."""
    arrays = context.split(term)[1]
    for place, array in enumerate(arrays):
        match array:
            case Pow(base, b.MINUS_ONE):
                law, result = "inverse", b.term(b.IDENTITY)
            case Call("adj", (t.Sym() as base,)):
                law, result = "adjugate", Mul((b.det(base), b.IDENTITY))
            case _:
                continue
        length = len(context.split(base)[1])
        for start, end in ((place - length, place), (place + 1, place + 1 + length)):
            if start >= 0 and end <= len(arrays) and context.values.are_equal(word(arrays[start:end]), base):
                return context.spliced(law, term, min(start, place), max(end, place + 1), result)
    return None


def transposing(term: Term, context: Context) -> Use | None:
    if not (isinstance(term, Call) and term.name == "transpose"):
        return None
    (body,) = term.args
    numbers, arrays = context.split(body)
    match body:
        case _ if not context.shape(body):
            return Use("transpose-number", body)
        case Call("transpose", (inner,)):
            return Use("transpose-twice", inner)
        case t.Add(parts):
            return Use("transpose-sum", b.add(*(_signed(b.transpose, part) for part in parts)))
        case t.Big():
            return Use("transpose-sum", t.Big(body.op, body.index, body.lower, body.upper, b.transpose(body.body)))
        case Pow(base, exponent):
            return Use(
                "transpose-inverse" if exponent == b.MINUS_ONE else "transpose-power", Pow(b.transpose(base), exponent)
            )
        case Call("adj", (inner,)):
            return Use("transpose-adjugate", b.call("adj", b.transpose(inner)))
        case _ if arrays != [body]:
            turned = [_turned(array) for array in reversed(arrays)]
            return Use("transpose-product" if arrays[1:] else "transpose-multiple", context.product(numbers, turned))
    return None


def _turned(array: Term) -> Term:
    if isinstance(array, Call) and array.name == "transpose":
        return array.args[0]
    return array if array == b.IDENTITY else b.transpose(array)


def _signed(operation: Callable[[Term], Term], part: Term) -> Term:
    return b.neg(operation(b.neg(part))) if b.is_negative(part) else operation(part)


def inverting(term: Term, context: Context) -> Use | None:
    if not (isinstance(term, Pow) and context.shape(term) and (times := whole_number(term.exponent) or 0) < 0):
        return None
    if times < -1:
        return Use("power", Mul((b.inverse(term.base),) * -times)) if context.split(term)[1] != [term] else None
    if isinstance(term.base, Pow) and term.base.exponent == b.MINUS_ONE:
        return Use("inverse-twice", term.base.base)
    numbers, arrays = context.split(term.base)
    if numbers:
        return Use("inverse-multiple", Mul((b.frac(1, b.mul(*numbers)), b.inverse(word(arrays)))))
    if arrays[1:] and all(map(context.order, arrays)):
        return Use("inverse-product", word(map(b.inverse, reversed(arrays))))
    return None


def joining_inverses(term: Term, context: Context) -> Use | None:
    """B⁻¹A⁻¹ = (AB)⁻¹."""
    numbers, arrays = context.split(term)
    bases = [array.base for array in arrays if isinstance(array, Pow) and array.exponent == b.MINUS_ONE]
    if len(bases) < max(len(arrays), 2):
        return None
    return Use("inverse-product", context.product(numbers, [b.inverse(word(reversed(bases)))]))


def clearing_inverses(term: Term, context: Context) -> Use | None:
    """(I + A⁻¹)⁻¹ = (A + I)⁻¹A, where the sum with no inverse in it is known to be invertible."""
    if not (isinstance(term, Pow) and term.exponent == b.MINUS_ONE and isinstance(term.base, t.Add)):
        return None
    plain = [own for own in context.premises.invertible if isinstance(own, t.Add) and not inverted([own])]
    for factor, whole in product(inverted([term.base]), plain):
        if context.shape(factor) == context.shape(whole) == context.shape(term):
            for way in (1, -1):
                products = (Mul((factor, part)[::way]) for part in term.base.terms)
                if context.values.are_equal(b.add(*map(context.simplest, products)), whole):
                    return Use("inverse-product", Mul((b.inverse(whole), factor)[::way]))
    return None


def adjugating(term: Term, context: Context) -> Use | None:
    if not (isinstance(term, Call) and term.name == "adj"):
        return None
    (body,) = term.args
    numbers, arrays = context.split(body)
    if context.is_invertible(body):
        return Use("adjugate-inverse", Mul((b.det(body), b.inverse(body))))
    if numbers and context.premises.arrays_in(*arrays) and (order := context.order(body)):
        return Use("adjugate-multiple", Mul((Pow(b.mul(*numbers), lowered(order, 1)), b.call("adj", word(arrays)))))
    if arrays[1:] and all(map(context.order, arrays)):
        return Use("adjugate-product", word(b.call("adj", array) for array in reversed(arrays)))
    return None


def lowered(order: Term, amount: int) -> Term:
    return b.term(order.value - amount) if isinstance(order, t.Num) else b.sub(order, amount)


def conjugating(term: Term, context: Context) -> Use | None:
    """(P⁻¹AP)ᵏ = P⁻¹AᵏP."""
    if not (isinstance(term, Pow) and isinstance(term.exponent, t.Sym) and context.shape(term)):
        return None
    match context.split(term.base):
        case [], [first, *middle, last] if middle and context.order(first):
            if context.simplest(Mul((last, first))) == b.IDENTITY:
                return Use("power-similar", Mul((first, Pow(word(middle), term.exponent), last)))
    return None


def numbers_first(term: Term, context: Context) -> Use | None:
    """A row times a column is a number, which moves to the front of its product."""
    numbers, arrays = context.split(term)
    run = context.premises.inner_run(arrays)
    if not run or run == (0, len(arrays)):
        return None
    start, end = run
    return Use("inner-number", context.product([*numbers, word(arrays[start:end])], arrays[:start] + arrays[end:]))


def distributing(term: Term, context: Context) -> Use | None:
    numbers, arrays = context.split(term)
    if arrays == [term] or not any(isinstance(array, t.Add) for array in arrays):
        return None
    if prod(len(summands(array)) for array in arrays) > _MOST_SUMMANDS:
        return None
    products = []
    for chosen in product(*map(summands, arrays)):
        inner, letters = context.split(Mul(chosen))
        products.append(context.product([*numbers, *inner], [own for own in letters if own != b.IDENTITY]))
    return Use("distributive", t.Add(tuple(products)))
