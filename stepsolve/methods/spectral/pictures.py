"""Pictures of the SVD and of PCA in the plane."""

import math
from collections.abc import Sequence

from stepsolve.exact.decide import approximate
from stepsolve.exact.numbers import Scalar
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.spectral.orthonormal import Unit, is_complex
from stepsolve.model.figures import Figure, Mark, Panel, Point
from stepsolve.model.steps import say

_MOST_POINTS, _MOST_PROJECTIONS = 2000, 60


def _point(entries: Sequence[Scalar]) -> Point:
    return approximate(entries[0]).real, approximate(entries[1]).real


def circle_and_ellipse(rows: Matrix, right: Sequence[Unit]) -> list[Figure]:
    if (len(rows), len(rows[0])) != (2, 2) or is_complex(rows):
        return []
    try:
        (a, c), (d, e) = map(_point, rows)
    except OverflowError:
        return []
    circle = tuple((math.cos(k * math.pi / 45), math.sin(k * math.pi / 45)) for k in range(91))
    first, second = (_point(each.entries) for each in right)

    def panel(curve: str, arrows: str, points: Sequence[Point]) -> Panel:
        *outline, one, two = points
        marks = (
            Mark("curve", tuple(outline), say(curve), "data"),
            Mark("arrows", ((0, 0), one), say(arrows, number=1), "result"),
            Mark("arrows", ((0, 0), two), say(arrows, number=2), "second"),
        )
        return Panel(marks, equal=True)

    before = (*circle, first, second)
    after = [(a * x + c * y, d * x + e * y) for x, y in before]
    panels = panel("svd.circle", "svd.right-axis", before), panel("svd.ellipse", "svd.left-axis", after)
    return [Figure(say("svd.figure"), panels)]


def axes_and_projections(
    rows: Matrix, mean: Sequence[Scalar], scales: Sequence[Scalar], axes: Sequence[Unit], names: Sequence[str] | None
) -> list[Figure]:
    """In the plane in which the components were found: that of the standardized data, if ``scales`` are not 1."""
    if len(mean) != 2:
        return []
    try:
        (mx, my), (sx, sy) = _point(mean), _point(scales)
        points = [_point(each) for each in rows[:: len(rows) // _MOST_POINTS + 1]]
    except OverflowError:
        return []
    if (sx, sy) != (1, 1):
        points, mx, my = [((x - mx) / sx, (y - my) / sy) for x, y in points], 0, 0
    marks = [Mark("points", tuple(points), say("pca.samples"), "data")]
    for k, (wx, wy) in enumerate(_point(each.entries) for each in axes):
        scores = [(x - mx) * wx + (y - my) * wy for x, y in points]
        ends = tuple((mx + 1.15 * t * wx, my + 1.15 * t * wy) for t in (min(scores), max(scores)))
        marks.append(Mark("segments", ends, say("pca.axis", number=k + 1), "second" if k else "result"))
        if not k and len(points) <= _MOST_PROJECTIONS:
            feet = [(mx + t * wx, my + t * wy) for t in scores]
            joined = tuple(end for pair in zip(points, feet, strict=True) for end in pair)
            marks += [Mark("segments", joined, None, "guide"), Mark("points", tuple(feet), say("pca.feet"), "result")]
    labels = (names[0], names[1]) if names else ("x₁", "x₂")
    return [Figure(say("pca.figure"), (Panel(tuple(marks), labels, equal=True),))]
