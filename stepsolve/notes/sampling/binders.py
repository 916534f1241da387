"""Terms that bind a variable: sums, derivatives, integrals, limits and optima."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice

from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import Undecided
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.interpret.context import names_of
from stepsolve.notes.interpret.unknowns import OPTIMA, family_of
from stepsolve.notes.sampling import grids, quadrature
from stepsolve.notes.sampling.grids import Grid, NoValue, Value, cells, multiply, number, size, subtract, total
from stepsolve.notes.sampling.points import CANDIDATE, Point, chance
from stepsolve.notes.sampling.programs import Program, Programs

_STEP, _CANDIDATES, _MOST_VARIABLES = 1e-4, 8, 4
_FILTERS: dict[str, Callable[[float, float], bool]] = {
    "≠": float.__ne__,
    "<": float.__lt__,
    ">": float.__gt__,
    "≤": float.__le__,
    "≥": float.__ge__,
}


class Binders(Programs):
    """``formal``: an integral, a limit or a series is not worked out, but stands for some linear operation.

    ``varied`` are the names whose differentials are written.
    """

    def __init__(self, scope: Scope, formal: bool, varied: Sequence[Sym]) -> None:
        super().__init__(scope)
        self.formal, self.varied = formal, varied

    def make(self, term: Term) -> Program:
        match term:
            case t.Big():
                return self._big(term)
            case t.Deriv():
                return self._derivative(term)
            case t.Integral() | t.Limit() if self.formal:
                return self._linear(term)
            case t.Integral(variable, lower, upper, body) if lower and upper:
                return partial(_integrated, self._function_of(variable, self(body)), self(lower), self(upper))
            case t.Integral(variable, None, None, body):
                return self._antiderivative(variable, body)
            case t.Limit(variable, end, _, body) if build.INFINITY in walk(end):
                function, sign = self._function_of(variable, self(body)), -1 if build.is_negative(end) else 1
                return lambda point: quadrature.settled(partial(function, point), sign, variable.name in "nmkN")
            case t.Integral() | t.Limit():
                raise Undecided("check.no-closed-form")
            case t.Call(name, (over, body)) if name in OPTIMA:
                return self._optimum(name, over, body)
            case t.Call("differential", (body,)) if self.varied:
                return self._differential(self(body))
            case t.Call("where", (body, Sym() as variable, value)):
                function, place = self._function_of(variable, self(body)), self(value)
                return lambda point: function(point, place(point))
        return super().make(term)

    def _function_of(self, variable: Sym, program: Program) -> Callable[[Point, Value], Value]:
        key_at = self.key(variable)

        def run(point: Point, value: Value) -> Value:
            outer = point.bound
            point.bound = {**outer, key_at(point): value}
            try:
                return program(point)
            finally:
                point.bound = outer

        return run

    def _big(self, term: t.Big) -> Program:
        function = self._function_of(term.index, self(term.body))
        if term.upper == build.INFINITY and term.op == "sum" and not self.formal:
            first = self.whole(term.lower or build.ONE)
            return lambda point: _rough(point, quadrature.series(partial(function, point), first(point)))
        members = self._range(term) if term.upper else self._members(term)

        def run(point: Point) -> Value:
            values = [function(point, member) for member in members(point)]
            if term.op == "prod":
                return reduce(multiply, values, 1.0)
            point.largest = max([point.largest, *map(size, values)])
            return total(values)

        return run

    def _range(self, term: t.Big) -> Callable[[Point], list[Value]]:
        """The values of the index, without those that a condition such as i ≠ j leaves out."""
        assert term.upper
        low, keeps = self.whole(term.lower or build.ONE), None
        high = None if term.upper == build.INFINITY else self.whole(term.upper)
        if isinstance(condition := term.condition, t.Apply) and condition.head.name in _FILTERS:
            keeps = (
                _FILTERS[condition.head.name],
                [self._function_of(term.index, self(side)) for side in condition.args],
            )
        elif condition:
            raise Undecided("kernel.no-bounds")

        def run(point: Point) -> list[Value]:
            first = low(point)
            last = high(point) if high else first + 1 + int(point.count("∞"))
            point.pay(3 * max(0, last - first + 1))
            indices = map(float, range(first, last + 1))
            return [k for k in indices if not keeps or keeps[0](*(side(point, k) for side in keeps[1]))]

        return run

    def _members(self, term: t.Big) -> Callable[[Point], list[Value]]:
        """A few members for a set. They depend on the set alone, so that the index may be renamed."""
        index = term.index
        label = self._label(t.substitute(term.condition or index, {index: Sym("member")}))
        is_index = any(index in names_in(*name.sub) for name in walk(term.body) if isinstance(name, Sym))
        shape_at = self.shape(index.key, f"{index.stem}_")

        def run(point: Point) -> list[Value]:
            name = label(point)
            point.pay(4)
            places = range(int(point.count(name)))
            if is_index or index.key in self.scope.counts:
                return [float(10 + int(chance(name) * 50) + k) for k in places]
            return [point.value(f"{name}#{k}", shape_at(point)) for k in places]

        return run

    def _label(self, term: Term) -> Callable[[Point], str]:
        """A text for a set or a bound, in which an index stands by its value."""
        keys = [self.key(part) for part in walk(term) if isinstance(part, Sym)]
        outline = Sym("", (t.substitute(term, dict.fromkeys(names_in(term), build.ZERO)),)).key
        heads = "".join(part.head.key for part in walk(term) if isinstance(part, t.Apply))
        return lambda point: outline + heads + " ".join(key(point) for key in keys)

    def _linear(self, term: t.Integral | t.Limit) -> Program:
        """A limit is the value at some point, since it also respects products; an integral is a weighted sum."""
        function, shape_at = self._function_of(term.variable, self(term.body)), self.shape(term.variable.key)
        ends = (term.point, Sym(term.side or "both")) if isinstance(term, t.Limit) else (term.lower, term.upper)
        label = self._label(t.Add(tuple(end or Sym("open") for end in ends)))

        moving = [name.key for name in names_in(*filter(None, ends))]

        def run(point: Point) -> Value:
            places = (f"{point.bound[key]:.3f}" for key in moving if type(point.bound.get(key)) is float)
            name = label(point) + " ".join(places) + "∫" * _depth(term.body)
            point.pay(4)
            if isinstance(term, t.Limit):
                return function(point, point.value(name))
            weights = [(0.3 + chance(name, k), point.value(f"{name}#{k}", shape_at(point))) for k in range(2)]
            return total(multiply(weight, function(point, place)) for weight, place in weights)

        return run

    def _antiderivative(self, variable: Sym, body: Term) -> Program:
        """Right to first order about the point, which is all that a derivative sees of it."""
        place, integrand = self(variable), self(body)
        return lambda point: multiply(integrand(point), number(place(point)) - point.values.get(variable.key, 0.0))

    def _optimum(self, name: str, over: Term, body: Term) -> Program:
        """The optimum over a few candidates. Its place is told by their whole order, which few objectives share."""
        stems, objective = list(map(family_of, _variables(over))), self(body)

        def run(point: Point) -> Value:
            values = []
            for k in range(_CANDIDATES if name.startswith("arg") else 3):
                point.pay(4)
                with point.within(dict.fromkeys(stems, f"{CANDIDATE}{k}")):
                    values.append(number(objective(point)))
            if len(set(values)) < len(values):  # the objective does not show how it depends on the variable
                raise Undecided("check.rests-on-an-optimum")
            if not name.startswith("arg"):
                return min(values) if name == "minover" else max(values)
            return 1 + chance(str(sorted(range(len(values)), key=values.__getitem__, reverse=name == "argmax")))

        return run

    def _derivative(self, term: t.Deriv) -> Program:
        if term.style in ("nabla", "hessian") and len(term.wrt) != 1:
            return self(self._in_partials(term))
        if not term.wrt:
            raise Undecided("kernel.no-variable")
        program = self(term.body)
        for variable in term.wrt * (2 if term.style == "hessian" else 1):
            program = self._by(program, variable)
        return program

    def _in_partials(self, term: t.Deriv) -> Term:
        """A gradient or a Hessian by several numbers, which are all its free names unless they are given."""
        names = term.wrt or sorted(names_of(self.scope, term.body).free, key=lambda name: name.order)
        if self.scope.shapes or self.scope.counts or not 1 < len(names) <= _MOST_VARIABLES:
            raise Undecided("kernel.no-variable")
        columns = [(name,) for name in names] if term.style == "hessian" else [()]
        return build.matrix([t.Deriv(term.body, (name, *column)) for column in columns] for name in names)

    def _differential(self, body: Program) -> Program:
        """The change along one seeded direction."""
        places = [(name.key, self(name), self.shape(name.key)) for name in self.varied]

        def run(point: Point) -> Value:
            moves = [(key, place(point), point.value(f"d {key}", shape(point))) for key, place, shape in places]
            ends = []
            for step in (_STEP, -_STEP):
                point.pay(4)
                with point.binding({key: grids.add(now, multiply(step, way)) for key, now, way in moves}):
                    ends.append(body(point))
            return _rough(point, multiply(0.5 / _STEP, subtract(*ends)))

        return run

    def _by(self, body: Program, variable: Term) -> Program:
        """By central differences, shaped like the variable. A derivative by σ² moves σ, its positive root."""
        is_square = isinstance(variable, t.Pow) and variable.exponent == build.term(2)
        name = t.children(variable)[0] if is_square else variable
        if not isinstance(name, Sym):
            raise Undecided("kernel.no-variable")
        moved_body, place = self._function_of(name, body), self(variable)

        def run(point: Point) -> Value:
            now = place(point)
            step = _STEP * min(1.0, max(size(now), 0.02))

            def slopes() -> Iterator[Value]:
                for moved in (partial(_moved, now, k) for k in range(len(cells(now)))):
                    point.pay(4)
                    ends = []
                    for value in (moved(step), moved(-step)):
                        ends.append(moved_body(point, math.sqrt(value) if is_square else value))
                    point.largest = max(point.largest, size(ends[0]))
                    yield multiply(0.5 / step, subtract(*ends))

            return _rough(point, _laid_out(list(slopes()), now))

        return run


def _variables(over: Term) -> list[Sym]:
    """What stands under a maximum: names, or a condition such as h ∈ H that starts with them."""
    return names_in(over.args[0] if isinstance(over, t.Apply) else over)


def _depth(body: Term) -> int:
    """Each of nested integrals needs places of its own."""
    return len(list(islice((part for part in walk(body) if isinstance(part, t.Integral | t.Limit)), 4)))


def _moved(value: Value, place: int, step: float) -> Value:
    if type(value) is not Grid:
        return number(value) + step
    return Grid(value.height, value.width, [cell + step * (k == place) for k, cell in enumerate(value.cells)])


def _laid_out(slopes: list[Value], variable: Value) -> Value:
    if type(variable) is not Grid:
        return slopes[0]
    if type(slopes[0]) is not Grid:
        return Grid(variable.height, variable.width, list(map(number, slopes)))
    if not (variable.is_vector and slopes[0].is_vector):
        raise Undecided("kernel.tensor")
    return grids.of_rows(list(map(cells, slopes)))


def _integrated(function: Callable[[Point, Value], Value], low: Program, high: Program, point: Point) -> Value:
    ends, largest = (number(low(point)), number(high(point))), point.largest
    if complex in map(type, ends):
        raise NoValue
    value = quadrature.integral(partial(function, point), *ends)
    point.largest = max(largest, 1.0)  # far out, the integrand has huge parts that say nothing of the error
    return _rough(point, value)


def _rough(point: Point, value: Value) -> Value:
    point.is_rough = True
    return value
