"""The laws of determinants, traces, norms and inner products."""

from collections.abc import Sequence

from stepsolve.laws.context import Context, Use
from stepsolve.laws.matrices import lowered
from stepsolve.meaning.products import summands, unit, word
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Call, Mul, Pow, Sym, Term

_TWO = b.term(2)


def determinants(term: Term, context: Context) -> Use | None:
    if not (isinstance(term, Call) and term.name == "det" and (order := context.order(term.args[0]))):
        return None
    (body,) = term.args
    numbers, arrays = context.split(body)
    match body:
        case Sym() if body in context.premises.units:
            return Use("det-identity", b.ONE)
        case Call("transpose", (inner,)):
            return Use("det-transpose", b.det(inner))
        case Call("adj", (inner,)) if not context.is_invertible(inner):
            return Use("det-adjugate", b.power(b.det(inner), lowered(order, 1)))
        case Pow(base, b.MINUS_ONE):
            return Use("det-inverse", b.frac(1, b.det(base)))
        case Pow(base, exponent):
            return Use("det-product", Pow(b.det(base), exponent))
        case _ if numbers:
            matrix = word(arrays) if context.premises.arrays_in(*arrays) else unit(order)
            return Use("det-multiple", Mul((Pow(b.mul(*numbers), order), b.det(matrix))))
        case _ if arrays[1:] and all(map(context.order, arrays)):
            return Use("det-product", Mul(tuple(map(b.det, arrays))))
    return None


def shifted_determinants(term: Term, context: Context) -> Use | None:
    """|I + UV| = |I + VU|, and for square factors |cI + UV| = |cI + VU|."""
    match term:
        case Call("det", (t.Add((first, second)),)):
            for shift, other in ((first, second), (second, first)):
                numbers, arrays = context.split(other)
                fits = shift == b.IDENTITY or all(map(context.order, arrays))
                if context.split(shift)[1] == [b.IDENTITY] and fits and (turn := _best_turn(arrays, context)) != arrays:
                    moved = context.product(numbers, turn)
                    if not context.shape(word(turn)):
                        return Use("det-exchange", t.Add((b.ONE, moved)))
                    return Use("det-exchange", b.det(t.Add((shift, moved) if shift is first else (moved, shift))))
    return None


def factored_determinants(term: Term, context: Context) -> Use | None:
    """|P + Q| = |P||I + P⁻¹Q|, for the invertible summand P that leaves the simplest rest."""
    if not (isinstance(term, Call) and term.name == "det" and len(pair := summands(term.args[0])) == 2):
        return None
    if any(context.split(part)[1] == [b.IDENTITY] for part in pair):
        return None
    ratios = {
        pivot: Mul((b.inverse(pivot), other)) for pivot, other in (pair, pair[::-1]) if context.is_invertible(pivot)
    }
    if not ratios:
        return None
    pivot = min(
        ratios, key=lambda own: _cost(_best_turn(context.split(context.simplest(ratios[own]))[1], context), context)
    )
    return Use("det-factor", Mul((b.det(pivot), b.det(t.Add((b.IDENTITY, ratios[pivot]))))))


def _best_turn(arrays: list[Term], context: Context) -> list[Term]:
    """The rotation that is a number, or that shortens most, or else the first in the alphabet."""
    turns = [arrays[place:] + arrays[:place] for place in range(len(arrays))]
    return min(turns, key=lambda turn: _cost(turn, context), default=arrays)


def _cost(arrays: Sequence[Term], context: Context) -> tuple[bool, int, tuple[int, int, list[int]]]:
    is_array = bool(context.shape(word(arrays)))
    length = len(context.split(context.simplest(word(arrays)))[1]) if is_array else 0
    return is_array, length, context.weight(arrays)


def _flipped(arrays: Sequence[Term], context: Context) -> list[Term] | None:
    """The factors of the transpose, unless one of them is no longer a single factor."""
    turned = [context.simplest(b.transpose(array)) for array in reversed(arrays)]
    return None if any(isinstance(own, t.Add) for own in turned) else turned


def traces(term: Term, context: Context) -> Use | None:
    if not (isinstance(term, Call) and term.name == "tr"):
        return None
    (body,) = term.args
    numbers, arrays = context.split(body)

    def trace(part: Term) -> Term:
        if b.is_negative(part):
            return b.neg(trace(b.neg(part)))
        is_bare = not context.premises.arrays_in(*context.split(part)[1])
        return b.call("tr", t.substitute(part, {b.IDENTITY: unit(context.order(body) or b.ONE)}) if is_bare else part)

    match body:
        case _ if not context.shape(body):
            return Use("trace-number", body)
        case Sym() if body in context.premises.units:
            return Use("trace-identity", body.sub[0])
        case t.Add(parts):
            return Use("trace-linear", b.add(*map(trace, parts)))
        case Call("transpose", (inner,)):
            return Use("trace-transpose", trace(inner))
        case _ if numbers:
            return Use("trace-linear", Mul((*numbers, trace(word(arrays)))))
    return None


def turning(term: Term, context: Context) -> Use | None:
    """Of the ways to write one trace or one inner product, the simplest."""
    if isinstance(term, Call) and term.name == "tr":
        arrays = context.split(term.args[0])[1]
        if (turn := _best_turn(arrays, context)) != arrays:
            return Use("trace-cyclic", b.call("tr", word(turn)) if context.shape(word(turn)) else word(turn))
        turned = _flipped(arrays, context)
        if turned and _is_lighter(_best_turn(turned, context), arrays, context):
            return Use("trace-transpose", b.call("tr", word(turned)))
        return None
    numbers, arrays = context.split(term)
    if not isinstance(term, Mul) or context.premises.inner_run(arrays) != (0, len(arrays)):
        return None
    turned = _flipped(arrays, context)
    if turned and _is_lighter(turned, arrays, context):
        return Use("inner-symmetric", context.product(numbers, turned))
    if turned and context.split(context.premises.tidy(word(turned))) == ([b.MINUS_ONE], arrays):
        return Use("inner-skew", b.ZERO)
    return None


def _is_lighter(arrays: Sequence[Term], other: Sequence[Term], context: Context) -> bool:
    letters = context.split(word(arrays))[1]
    return _cost(letters, context) < _cost(other, context)


def norms(term: Term, context: Context) -> Use | None:
    body, is_squared = (term.base, True) if isinstance(term, Pow) and term.exponent == _TWO else (term, False)
    match body:
        case Call("norm", (array, *order)) if not is_squared and (factors := context.split(array))[0]:
            return Use(
                "norm-multiple", Mul((b.call("abs", b.mul(*factors[0])), b.call("norm", word(factors[1]), *order)))
            )
        case Call("norm", (array,)) if context.premises.is_column(array):
            law, square = "norm", b.term(Mul((b.transpose(array), array)))
        case Call("norm", (array,)):
            law, square = "norm", Mul((array, b.transpose(array)))
        case Call("norm", (array, Sym("F"))):
            law, square = "frobenius", b.call("tr", Mul((b.transpose(array), array)))
        case _:
            return None
    return Use(law, square if is_squared else b.sqrt(square))
