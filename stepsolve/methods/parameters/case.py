"""One case on real parameters, and how it is split when a method must know the sign of something."""

from dataclasses import dataclass, field, replace

from stepsolve.exact.calculus import beyond, substitute
from stepsolve.exact.decide import ascending, evident_sign, is_real, sign
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import Symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, by_powers, generators, monic, numerator, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.messages.errors import NoAnswer
from stepsolve.methods.arithmetic import Matrix, Rows

Interval = tuple[Scalar | None, Scalar | None]


class Split(Exception):
    """It must be known whether this is zero or, ``by_sign``, what its sign is.

    With ``final``, the method stops where it is zero, so that case need not be solved for a parameter.
    """

    def __init__(self, value: Scalar, by_sign: bool = False, final: bool = False) -> None:
        self.value, self.by_sign, self.final = value, by_sign, final


@dataclass(frozen=True, slots=True)
class Case:
    """Some parameters have values, in terms of the others; those may lie in open intervals.

    ``nonzero``, ``positive`` and ``zero`` hold polynomials in the others. ``met``: those whose roots made the case.
    """

    values: dict[Generator, Scalar] = field(default_factory=dict)
    intervals: dict[Symbol, Interval] = field(default_factory=dict)
    nonzero: tuple[Scalar, ...] = ()
    positive: tuple[Scalar, ...] = ()
    zero: tuple[Scalar, ...] = ()
    met: tuple[Scalar, ...] = ()
    parametric: bool = True

    def put(self, rows: Matrix) -> Rows:
        return [[substitute(entry, self.values) if self.values else entry for entry in row] for row in rows]

    def doubtful(self, value: Scalar) -> list[Scalar]:
        """The factors of the value that can be zero in this case."""
        known = (*self.nonzero, *self.positive)
        found = (each for each, _ in _factors(numerator(value))[1] if each not in known and -each not in known)
        return [each for each in found if self._can_vanish(each)]

    def obstacles(self, value: Scalar) -> list[Scalar]:
        """What would have to be known not to be zero, for the value to be known so."""
        return self.doubtful(value)

    def is_nonzero(self, value: Scalar) -> bool:
        return bool(value) and not self.obstacles(value)

    def decide(self, value: Scalar, final: bool = False) -> bool:
        """Whether the value is nonzero throughout the case. If it is only in part, the case is split."""
        doubtful = self.obstacles(value) if value else []
        if doubtful and not set(doubtful) & set(self.zero):
            raise Split(value, final=final)
        return bool(value) and not doubtful

    def sign_of(self, value: Scalar) -> int:
        """The sign that the value has throughout the case. If it has several, the case is split."""
        constant, factors = _factors(value)
        result = sign(constant)
        for factor, count in factors:
            result *= self._side(factor) if count % 2 else self.decide(factor)
        return result

    def _side(self, factor: Scalar) -> int:
        if factor in self.positive or -factor in self.positive:
            return 1 if factor in self.positive else -1
        if side := self._evident_sign(factor):
            return side
        name, *others = in_order(symbols(factor))
        if others or self.roots(factor):
            raise Split(factor, by_sign=True)
        low, high = self.intervals.get(name, (None, None))
        inside = (low + high) / 2 if low is not None is not high else low + 1 if low is not None else (high or ZERO) - 1
        return sign(substitute(factor, {name: inside}))

    def _evident_sign(self, factor: Scalar) -> int | None:
        bounds: dict[Generator, tuple[Scalar, int]] = {}
        for name, (low, high) in self.intervals.items():
            bounds |= {name: (low, 1)} if low is not None else {name: (high, -1)} if high is not None else {}
        return evident_sign(factor) or evident_sign(beyond(factor, bounds))

    def roots(self, factor: Scalar) -> list[Scalar]:
        """The real roots of a polynomial in one parameter that lie in its interval, ascending."""
        (name,) = in_order(symbols(factor))
        low, high = self.intervals.get(name, (None, None))
        real = (each for each, _ in roots_of(factor, name) if is_real(each))
        inside = (x for x in real if (low is None or sign(x - low) > 0) and (high is None or sign(high - x) > 0))
        return sorted(inside, key=ascending)

    def _can_vanish(self, factor: Scalar) -> bool:
        if self._evident_sign(factor):
            return False
        if any(each.symbols and not isinstance(each, Symbol) for each in generators(factor)):
            raise NoAnswer("cases.not-polynomial", factor=repr(factor))
        name, *others = symbols(factor)
        if others and not is_real(factor):
            raise NoAnswer("cases.complex", factor=repr(factor))
        if others:
            return True
        return any(all(substitute(each, {name: root}) for each in self.nonzero) for root in self.roots(factor))

    def split(self, split: Split) -> list["Case"]:
        """Narrower cases that together make up this one. It may itself raise ``Split``, for a prior question."""
        candidates = [split.value] if split.by_sign else self.doubtful(split.value)
        factor = min(candidates, key=lambda each: (len(symbols(each)), repr(each)))
        case, (name, *others) = replace(self, met=(*self.met, factor)), in_order(symbols(factor))
        powers = by_powers(factor, name)
        if split.final and others and (max(powers) > 1 or symbols(powers[1])):
            return [replace(case, nonzero=(*self.nonzero, factor)), replace(case, zero=(factor,))]
        if not split.by_sign:
            return [replace(case, nonzero=(*self.nonzero, factor)), *case._where_zero(factor)]
        if others:
            sides = [replace(case, positive=(*self.positive, each)) for each in (factor, -factor)]
            return [*sides, *case._where_zero(factor)]
        root, (low, high) = self.roots(factor)[0], self.intervals.get(name, (None, None))
        below, above = (replace(case, intervals=self.intervals | {name: each}) for each in ((low, root), (root, high)))
        return [part for part in (below, *case.with_value(name, root), above) if not part._is_empty]

    @property
    def _is_empty(self) -> bool:
        """Whether the intervals plainly contradict an earlier condition, as a < 0 and b < 0 do ab < −2."""
        return any(self._evident_sign(value) == -1 for value in self.positive)

    def _where_zero(self, factor: Scalar) -> list["Case"]:
        names = in_order(symbols(factor))
        if len(names) == 1:
            return [case for each in self.roots(factor) for case in self.with_value(names[0], each)]
        linear = [(name, by_powers(factor, name)[1]) for name in names if max(by_powers(factor, name)) == 1]
        if not linear:
            raise NoAnswer("cases.beyond", factor=repr(factor))
        name, slope = min(linear, key=lambda each: (len(self.obstacles(each[1])), each[0] in self.intervals))
        if self.obstacles(slope):
            raise Split(slope)
        return self.with_value(name, name.value() - factor / slope)

    def with_value(self, name: Symbol, value: Scalar) -> list["Case"]:
        """The parts of this case where the parameter has the value."""
        change: dict[Generator, Scalar] = {name: value}
        nonzero = [numerator(substitute(each, change)) for each in self.nonzero]
        if not all(nonzero):
            return []
        values = {other: substitute(each, change) for other, each in self.values.items()} | change
        intervals = {other: each for other, each in self.intervals.items() if other is not name}
        case = type(self)(values, intervals, met=self.met)
        for each in nonzero:
            found = case.doubtful(each)
            case = replace(case, nonzero=(*case.nonzero, *found), met=(*case.met, *found))
        low, high = self.intervals.get(name, (None, None))
        gaps = [*([] if low is None else [value - low]), *([] if high is None else [high - value])]
        cases = [case]
        for gap in (*gaps, *(substitute(each, change) for each in self.positive)):
            cases = [part for each in cases for part in each._where_positive(gap)]
        return cases

    def _where_positive(self, value: Scalar) -> list["Case"]:
        try:
            return [self] if self.sign_of(self.put([[value]])[0][0]) > 0 else []
        except Split as split:
            return [part for each in self.narrowed(split) for part in each._where_positive(value)]

    def narrowed(self, split: Split) -> list["Case"]:
        """The split, or the prior one that it turns out to need."""
        try:
            return self.split(split)
        except Split as prior:
            return self.narrowed(prior)


def _factors(value: Scalar) -> tuple[Scalar, list[tuple[Scalar, int]]]:
    """A number, and the irreducible factors that have symbols."""
    if not symbols(value):
        return value, []
    constant: Scalar
    constant, factors = factorise(value)
    varying = []
    for factor, count in factors:
        has_radicals = any(generator.modulus and not generator.symbols for generator in generators(factor))
        scaled = numerator(monic(factor)) if has_radicals else factor  # √2a + 2b and a + √2b are one factor
        constant *= (factor / scaled if symbols(factor) else factor) ** count
        varying += [(scaled, count)] if symbols(factor) else []
    return constant, varying


def in_order(names: frozenset[Generator]) -> list[Symbol]:
    return sorted((each for each in names if isinstance(each, Symbol)), key=lambda each: each.name.order)
