"""The feasible region with contours, and the chord of Jensen's inequality."""

import math
from collections.abc import Sequence
from contextlib import suppress

from stepsolve.exact.decide import approximate
from stepsolve.exact.numbers import Scalar
from stepsolve.methods.optimization.forms import standard
from stepsolve.methods.optimization.tools.floats import Column, floats
from stepsolve.model.certificates import Program
from stepsolve.model.figures import Field, Figure, Grid, Mark, Panel, Point
from stepsolve.model.steps import say

_CELLS, _CURVE, _FARTHEST = 41, 80, 1e12


def _floats(points: Sequence[Sequence[Scalar]]) -> list[Point]:
    with suppress(OverflowError):
        found = [(approximate(x).real, approximate(y).real) for x, y in points]
        return [each for each in found if max(map(abs, each)) < _FARTHEST]
    return []


def _spaced(low: float, high: float, count: int) -> Column:
    return [low + (high - low) * k / (count - 1) for k in range(count)]


def _grid(values: Column) -> Grid:
    return tuple(tuple(values[k : k + _CELLS]) for k in range(0, len(values), _CELLS))


def _window(points: list[Point]) -> tuple[Column, Column]:
    """A square about all the points; if they are too few to outline the region, a wider one about the first."""
    ranges = [(min(each), max(each)) for each in zip(*points, strict=True)]
    spread, few = max(high - low for low, high in ranges), len(set(points)) < 3
    x, y = points[0] if few else ((low + high) / 2 for low, high in ranges)
    half = (2 if few else 0.8) * spread or 1.5 * max(abs(x), abs(y)) or 2.0
    return _spaced(x - half, x + half, _CELLS), _spaced(y - half, y + half, _CELLS)


def region_figure(
    program: Program, optima: Sequence[Sequence[Scalar]], others: Sequence[Sequence[Scalar]]
) -> list[Figure]:
    """The window holds the optima and the other points, which are feasible points that the solution met."""
    best = _floats(optima)
    if not (shown := [*best, *_floats(others)]):
        return []
    across, up = _window(shown)
    columns = dict(zip(program.variables, (across * _CELLS, [y for y in up for _ in across]), strict=True))
    values = [(floats(term, columns, _CELLS**2), sign) for term, sign in map(standard, program.constraints)]
    layers: list[Mark | Field] = []
    if limits := [own for own, sign in values if sign != "="]:
        worst = list(map(max, *limits)) if limits[1:] else limits[0]
        layers.append(Field("region", _grid(worst), say("kkt.figure-region")))
    layers.append(Field("contours", _grid(floats(program.objective, columns, _CELLS**2)), say("kkt.figure-contours")))
    curves = [own for own, sign in values if sign == "="]
    layers += [Field("boundary", _grid(own), None if k else say("kkt.figure-equation")) for k, own in enumerate(curves)]
    if best:
        layers.append(Mark("points", tuple(best), say("kkt.figure-optimum"), "result"))
    first, second = (each.spelling for each in program.variables)
    panel = Panel(tuple(layers), (first, second), ((across[0], up[0]), (across[-1], up[-1])), equal=True)
    return [Figure(say("kkt.figure"), (panel,))]


def chord_figure(program: Program, places: Sequence[Scalar], mean: Scalar, average: Scalar) -> list[Figure]:
    """The graph, the chords between the points, and the two sides of the inequality above the mean."""
    xs = sorted({x for x, _ in _floats([(each, each) for each in places])})
    if len(xs) < 2 or not (centre := _floats([(mean, average)])):
        return []

    def graph(column: Column) -> tuple[Point, ...]:
        heights = floats(program.objective, {program.variables[0]: column}, len(column))
        return tuple(each for each in zip(column, heights, strict=True) if math.isfinite(each[1]))

    margin, points = (xs[-1] - xs[0]) / 10, graph(xs)
    marks = (
        Mark("curve", graph(_spaced(xs[0] - margin, xs[-1] + margin, _CURVE)), say("jensen.figure-graph")),
        Mark("curve", (*points, *points[:1]), say("jensen.figure-chords"), "guide"),
        Mark("points", points),
        Mark("points", graph([centre[0][0]]), say("jensen.figure-left"), "result"),
        Mark("points", tuple(centre), say("jensen.figure-right"), "second"),
    )
    return [Figure(say("jensen.figure"), (Panel(marks, (program.variables[0].spelling, "")),))]
