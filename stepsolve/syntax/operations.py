"""Labels of row and column operations: r₂−2r₁, R₂ ← R₂−2R₁, r₁↔r₂, r₂÷3."""

from stepsolve.model.build import MINUS_ONE, ONE, frac, mul
from stepsolve.model.claims import Axis, Combine, Operation, Swap
from stepsolve.model.terms import Add, Frac, Group, Mul, Neg, Num, Sym, Term
from stepsolve.syntax.expressions import quotient
from stepsolve.syntax.forms import Forms
from stepsolve.syntax.tokens import ReadError

Line = tuple[Axis, int]
_AXES: dict[str, Axis] = {"r": "row", "row": "row", "c": "column", "col": "column", "column": "column"}


def read_operations(reader: Forms, closer: str) -> list[Operation]:
    """The operations up to and including ``closer``."""
    found: list[Operation] = []
    while not reader.takes(closer):
        if reader.takes_run(r"\substack", "{"):
            found += read_operations(reader, "}")
        elif not reader.takes(",", ";", r"\\", r"\quad"):
            found.append(_operation(reader))
    return found


def _operation(reader: Forms) -> Operation:
    at, body = reader.token.at, reader.expression()
    target = _line(body)
    if reader.takes(r"\leftrightarrow"):
        other = _line(reader.expression())
        if target and other and target[0] == other[0]:
            return Swap(target[1], other[1], target[0])
        raise ReadError("read.operation", at)
    if reader.token.kind == "sign":
        reader.advance()
        other_side = reader.expression()
        target, body = (target, other_side) if target else (_line(other_side), body)
    parts = _parts(body, ONE)
    if not parts or len({line[0] for _, line in parts}) > 1:
        raise ReadError("read.operation", at)
    axis, index = target or parts[0][1]
    return Combine(index, tuple((factor, line[1]) for factor, line in parts), axis)


def _line(term: Term) -> Line | None:
    match term:
        case Sym(name, (Num(index),)) if name.lower() in _AXES and index.denominator == 1 and index > 0:
            return _AXES[name.lower()], int(index) - 1

    return None


def _parts(term: Term, factor: Term) -> list[tuple[Term, Line]]:
    """The term as a combination of lines, or nothing if it is not one."""
    if line := _line(term):
        return [(factor, line)]
    match term:
        case Add(terms):
            each = [_parts(one, factor) for one in terms]
            return [part for parts in each for part in parts] if all(each) else []
        case Group(body):
            return _parts(body, factor)
        case Neg(body):
            return _parts(body, mul(MINUS_ONE, factor))
        case Frac(top, bottom):
            inverse = Num(1 / bottom.value) if isinstance(bottom, Num) and bottom.value else frac(1, bottom)
            return _parts(top, mul(factor, inverse if factor == ONE else quotient(ONE, bottom)))
        case Mul(factors):
            for position in reversed(range(len(factors))):
                if parts := _parts(factors[position], mul(factor, *factors[:position], *factors[position + 1 :])):
                    return parts
    return []
