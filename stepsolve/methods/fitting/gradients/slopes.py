"""The derivative of an operation on each entry by each of its operands, as a book writes it."""

from dataclasses import replace

from stepsolve.meaning.arrays import SCALAR, Shaped
from stepsolve.meaning.broadcasting import lifted
from stepsolve.meaning.exponentials import exponent_of, softplus_operand
from stepsolve.meaning.letters import EULER, put
from stepsolve.model import build as b
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import Apply, Call, Frac, Num, Pow, Sym, Term, children

_U, _V = Sym("first"), Sym("second")


def is_entrywise(term: Term, shapes: Shaped) -> bool:
    """Whether the term is a function of its operands' entries that is no sum and no product of matrices."""
    match term:
        case Call(name):
            return name in ("hadamard", "max", "min") or operator_of(term).shape in ("function", "entrywise")
        case Frac(_, bottom):
            return shapes.of(bottom) != SCALAR
        case Pow(base, _):
            return base == EULER or 1 in shapes.of(base)
    return isinstance(term, Apply)


def slopes(term: Term, shapes: Shaped) -> list[tuple[Term, Term]]:
    """Each operand, with the derivative by it."""
    if operand := softplus_operand(term) or exponent_of(term):
        return [(operand, term if exponent_of(term) else b.call("sigmoid", operand))]
    operands = dict(zip((_U, _V), children(term), strict=False))
    arrays = [name for name, operand in operands.items() if shapes.of(operand) != SCALAR]
    found = (put(lifted(slope, arrays.__contains__), operands) for slope in _of_numbers(term))
    return list(zip(operands.values(), found, strict=False))


def _of_numbers(term: Term) -> list[Term]:
    match term:
        case Apply(head, _):
            return [Apply(replace(head, accent=f"{head.accent}-prime".lstrip("-")), (_U,))]
        case Frac():
            return [b.frac(1, _V), b.neg(b.frac(_U, b.power(_V, 2)))]
        case Pow(_, exponent):
            lower = Num(exponent.value - 1) if isinstance(exponent, Num) else b.sub(exponent, 1)
            return [b.mul(exponent, b.power(_U, lower))]
        case Call("hadamard"):
            return [_V, _U]
        case Call("relu"):
            return [b.frac(b.add(1, b.call("sign", _U)), 2)]
        case Call("max" | "min" as name, (first, second)):
            gap = _V if first == b.ZERO else _U if second == b.ZERO else b.sub(_U, _V)
            side = b.call("sign", gap)
            found = [b.frac(b.add(1, side), 2), b.frac(b.sub(1, side), 2)]
            return found[::-1] if (name == "min") != (first == b.ZERO) else found
    assert isinstance(term, Call)
    derivative = operator_of(term).derivative
    assert derivative
    return [derivative(_U)]
