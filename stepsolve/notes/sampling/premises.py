"""Move a point until equations hold there, by Newton's method along a few seeded directions."""

from collections.abc import Callable
from contextlib import suppress
from operator import mul

from stepsolve.notes.sampling import grids
from stepsolve.notes.sampling.grids import Grid, NoValue, Number, cells
from stepsolve.notes.sampling.points import Point, chance

_MOST_STEPS, _MOST_EQUATIONS, _NUDGE, _ZERO = 12, 30, 1e-6, 1e-9


def settle(point: Point, residuals: Callable[[Point], list[Number]]) -> None:
    """Raises NoValue if no such point is found near this one. Short steps keep the values general."""
    gaps = _real(residuals(point))
    if _are_closed(gaps, point):
        return
    keys = list(point.values)
    place = [cell for key in keys for cell in cells(point.values[key])]
    if not place or len(gaps) > _MOST_EQUATIONS:
        raise NoValue

    def gaps_at(moved: list[float]) -> list[float]:
        point.pay(4 + len(keys))
        _put(point, keys, moved)
        point.largest = 0.0
        return _real(residuals(point))

    directions = _directions(len(place), len(gaps) + (len(gaps) > 1), point.number)
    if len(directions) < len(place) and _fails_at_zero(len(place), gaps_at):
        directions.append(place)  # along which a length is soonest put right
    slopes: list[list[float]] = []
    for _ in range(_MOST_STEPS):
        if not slopes:
            nudged = (gaps_at([x + _NUDGE * d for x, d in zip(place, way, strict=True)]) for way in directions)
            slopes = [[(new - old) / _NUDGE for new, old in zip(row, gaps, strict=True)] for row in nudged]
        point.pay(len(slopes) ** 2 * len(gaps) // 8)
        amounts, before = _least_squares(slopes, gaps), max(map(abs, gaps))
        step = [sum(map(mul, amounts, column)) for column in zip(*directions, strict=True)]
        place, gaps = _descend(place, step, gaps, gaps_at)
        slopes = slopes if max(map(abs, gaps)) < before / 100 else []  # they are kept while they serve
        if _are_closed(gaps, point):
            _put(point, keys, [x if abs(x) > _ZERO else 0.0 for x in place])  # nothing may be divided by these
            return
    raise NoValue


def _real(gaps: list[Number]) -> list[float]:
    return [part for gap in gaps for part in ((gap.real, gap.imag) if type(gap) is complex else (gap,))]


def _are_closed(gaps: list[float], point: Point) -> bool:
    return max(map(abs, gaps), default=0) <= (1e-9 if point.is_rough else 1e-11) * max(1.0, point.largest)


def _fails_at_zero(dimension: int, gaps_at: Callable[[list[float]], list[float]]) -> bool:
    with suppress(ArithmeticError, ValueError):
        return max(map(abs, gaps_at([0.0] * dimension))) > _NUDGE
    return False


def _directions(dimension: int, wanted: int, seed: int) -> list[list[float]]:
    if dimension <= wanted:
        return [[float(i == j) for j in range(dimension)] for i in range(dimension)]
    return [[2 * chance(f"{i}:{j}", seed) - 1 for j in range(dimension)] for i in range(wanted)]


def _put(point: Point, keys: list[str], place: list[float]) -> None:
    start = 0
    for key in keys:
        old = point.values[key]
        count = len(cells(old))
        part = place[start : start + count]
        point.values[key] = Grid(old.height, old.width, part) if type(old) is Grid else part[0]
        start += count


def _least_squares(slopes: list[list[float]], gaps: list[float]) -> list[float]:
    """Slightly damped, so that equations which repeat one another do no harm."""
    rows = [[*(sum(map(mul, a, b)) for b in slopes), -sum(map(mul, a, gaps))] for a in slopes]
    damping = 1e-9 * max(row[k] for k, row in enumerate(rows))
    for k, row in enumerate(rows):
        row[k] += damping
    if not damping:
        raise NoValue
    grids.eliminate(rows)
    return [row[-1] for row in rows]


def _descend(
    place: list[float], step: list[float], gaps: list[float], gaps_at: Callable[[list[float]], list[float]]
) -> tuple[list[float], list[float]]:
    for share in (1.0, 0.4, 0.1):
        moved = [x + share * d for x, d in zip(place, step, strict=True)]
        try:
            closer = gaps_at(moved)
        except (ArithmeticError, ValueError):
            continue
        if sum(map(mul, closer, closer)) < (1 - share / 4) * sum(map(mul, gaps, gaps)):
            return moved, closer
    raise NoValue
