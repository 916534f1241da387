"""Terms in which functions, quotients, powers and added numbers go through the entries of a vector."""

from collections.abc import Callable
from dataclasses import replace

from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.notes.interpret.unknowns import is_activation
from stepsolve.notes.sampling import grids
from stepsolve.notes.sampling.functions import FUNCTIONS, power
from stepsolve.notes.sampling.grids import Grid, NoValue, Value, cells, multiply, number, size
from stepsolve.notes.sampling.opaque import Sampler
from stepsolve.notes.sampling.points import Point
from stepsolve.notes.sampling.programs import Program

_ENTRY, _LEAST_SHARE = Sym("entry"), 1e-3


class EntrywiseSampler(Sampler):
    def _algebra(self, term: Term) -> Program:
        match term:
            case t.Add(parts):
                return _each(_sum, list(map(self, parts)))
            case t.Frac(top, bottom):
                return _each(lambda above, below: multiply(above, 1 / number(below)), [self(top), self(bottom)])
            case t.Pow(base, exponent):
                return _each(power, [self(base), self(exponent)])
        return super()._algebra(term)

    def _applied(self, term: t.Apply) -> Program:
        if not is_activation(term):
            return super()._applied(term)
        operand = self(term.args[0])
        if term.head == Sym("softmax"):
            return lambda point: _softmax(operand(point))
        of_a_number = super()._applied(replace(term, args=(_ENTRY,)))

        def run(point: Point) -> Value:
            def at(value: Value) -> Value:
                with point.binding({_ENTRY.key: value}):
                    return of_a_number(point)

            return _through(at, [operand(point)])

        return run


def _sum(*values: Value) -> Value:
    """1 − σ(u) has too few digits left for a second derivative, where σ(u) is nearly 1."""
    result = grids.total(values)
    if 0 < size(result) < _LEAST_SHARE * max(map(size, values)):
        raise NoValue
    return result


def _softmax(scores: Value) -> Value:
    weights = FUNCTIONS["exp"](scores)
    return multiply(1 / sum(cells(weights)), weights)


def _each(operation: Callable[..., Value], parts: list[Program]) -> Program:
    def run(point: Point) -> Value:
        values = [part(point) for part in parts]
        point.work += 2 * len(values)
        point.largest = max(point.largest, *map(size, values))
        return _through(operation, values)

    return run


def _through(operation: Callable[..., Value], values: list[Value]) -> Value:
    """At each entry of the vectors among the values, which must be alike."""
    shapes = {(value.height, value.width) for value in values if type(value) is Grid and value.is_vector}
    if not shapes:
        return operation(*values)
    (height, width), *others = shapes
    columns = [value.cells if type(value) is Grid else [value] * (height * width) for value in values]
    if others or any(len(column) != height * width for column in columns):
        raise NoValue
    return Grid(height, width, [number(operation(*entries)) for entries in zip(*columns, strict=True)])
