"""Cases that can also ask about eigenvalues: values with square roots, i, sines and cosines of the parameters."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import conjugate, is_real
from stepsolve.exact.generators import IMAGINARY, Root, Symbol
from stepsolve.exact.numbers import Generator, Scalar, generators, numerator, parts, symbols, total
from stepsolve.exact.pieces import dividing_roots, over_root, real_and_imaginary, squares, varying_roots
from stepsolve.exact.radicals import roots_of, sqrt
from stepsolve.exact.trigonometry import Angle, angles, shortest
from stepsolve.messages.errors import NoAnswer, Undecided
from stepsolve.methods.parameters.case import Case, Split

Point = dict[Generator, Scalar]


class WideCase(Case):
    """Its conditions are on polynomials in the parameters, or in the sine and the cosine of one angle."""

    __slots__ = ()

    @staticmethod
    def of(case: Case) -> "WideCase":
        return WideCase(case.values, case.intervals, case.nonzero, case.positive, case.zero, case.met, case.parametric)

    def obstacles(self, value: Scalar) -> list[Scalar]:
        factors = self.doubtful(shortest(numerator(value) * dividing_roots(value)))
        return [piece for factor in factors for piece in self._pieces(factor)]

    def need_some_nonzero(self, values: Iterable[Scalar]) -> None:
        """Split the case unless the values, which are not all identically zero, never vanish together."""
        live = []
        for value in filter(None, values):
            if self.is_nonzero(value):
                return
            live.append(value)
        tops = [numerator(value) for value in live if not varying_roots(value)]
        with suppress(Undecided):
            if self.is_nonzero(total(top * conjugate(top) for top in tops)):
                return
        raise Split(min(live, key=lambda value: (len(self.obstacles(value)), len(parts(value)[0]), repr(value))))

    def _pieces(self, factor: Scalar) -> list[Scalar]:
        """Real values of which one is zero wherever the factor is."""
        if split := over_root(factor):
            return self.obstacles(split.norm) if split.norm else [factor]
        is_plain = _is_polynomial(factor) and len(symbols(factor)) == 1
        if is_plain or not all(own.always_real or own is IMAGINARY for own in generators(factor)):
            return [factor]
        if not is_real(factor):
            return min((self.obstacles(part) for part in real_and_imaginary(factor)[::-1] if part), key=len)
        if not (completed := squares(factor)):
            return [factor]
        return min(map(self.obstacles, reversed(completed.bases.values())), key=len)

    def _can_vanish(self, factor: Scalar) -> bool:
        if self._evident_sign(factor):
            return False
        if angle := _angle_of(factor):
            return self._is_pinned(angle) or bool(self._points(factor, angle))
        if (completed := squares(factor)) and len(symbols(factor)) > 1:
            return not completed.has_constant and all(map(completed.where_zero, (*self.nonzero, *self.positive)))
        is_beyond = not _is_polynomial(factor) or len(symbols(factor)) > 1
        return is_beyond or super()._can_vanish(factor)

    def _side(self, factor: Scalar) -> int:
        """The sign of u + v√q is that of the larger of its terms."""
        if side := self._evident_sign(factor):
            return side
        if (split := over_root(factor)) and split.root.always_real:
            if (larger := self.sign_of(split.norm)) < 0:
                return self.sign_of(split.weight)
            side = self.sign_of(split.rest)
            return side if larger or side == self.sign_of(split.weight) else 0
        if not _is_polynomial(factor):
            raise NoAnswer("cases.sign-beyond", factor=repr(factor))
        if completed := squares(factor):
            return completed.side * self.decide(factor)
        return super()._side(factor)

    def split(self, split: Split) -> list[Case]:
        if split.by_sign:
            return super().split(split)
        pieces = self.obstacles(split.value)
        factor = min(pieces, key=lambda piece: (len(symbols(piece)), len(parts(piece)[0]), repr(piece)))
        if angle := _angle_of(factor):
            return self._split_circle(factor, angle)
        if not _is_polynomial(factor):
            raise NoAnswer("cases.not-polynomial", factor=repr(factor))
        return super().split(Split(factor))

    def _is_pinned(self, angle: Angle) -> bool:
        """Whether the sine or the cosine has a value, which leaves the other two."""
        return angle.sine in self.values or angle.cosine in self.values

    def _split_circle(self, factor: Scalar, angle: Angle) -> list[Case]:
        if self._is_pinned(angle):
            pinned, free = (angle.sine, angle.cosine) if angle.sine in self.values else (angle.cosine, angle.sine)
            size = sqrt(1 - self.values[pinned] ** 2)
            return [replace(self, values=self.values | {free: side * size}) for side in (1, -1)]
        points = self._points(factor, angle)
        if any(isinstance(own, Root) for point in points for own in generators(point[angle.sine])):
            raise NoAnswer("cases.angles-beyond", factor=repr(factor))
        others = tuple(known for known in self.nonzero if angle not in angles(known))
        if len(points) == 2 and others == self.nonzero:  # sin t = 0 says more briefly that cos t is 1 or −1
            points = [dict(shared) for shared in [points[0].items() & points[1].items()] if shared] or points
        special = (replace(self, values=self.values | point, nonzero=others) for point in points)
        return [replace(self, nonzero=(*self.nonzero, factor)), *special]

    def _points(self, factor: Scalar, angle: Angle) -> list[Point]:
        """The points of the circle, within this case, where the factor is zero."""
        chart, missed = angle.charts
        tangents = roots_of(substitute(factor, chart), angle.half_tangent)
        points = [
            {wave: substitute(value, {angle.half_tangent: tangent}) for wave, value in chart.items()}
            for tangent, _ in tangents
            if is_real(tangent)
        ]
        points += [] if substitute(factor, missed) else [missed]
        return [point for point in points if all(substitute(known, point) for known in self.nonzero)]


def _is_polynomial(value: Scalar) -> bool:
    return all(isinstance(own, Symbol) for own in generators(value) if own.symbols)


def _angle_of(value: Scalar) -> Angle | None:
    """The angle, if the value is a real polynomial in just its sine and cosine."""
    varying = {own for own in generators(value) if own.symbols}
    return next((angle for angle in angles(value) if varying <= {angle.sine, angle.cosine} and is_real(value)), None)
