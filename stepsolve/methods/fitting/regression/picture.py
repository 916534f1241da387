"""The picture of a fit: the curve through the data, or fitted against observed values if there are several features."""

from math import ceil

from stepsolve.exact.decide import approximate
from stepsolve.exact.numbers import Scalar
from stepsolve.methods.fitting.regression.regression import Regression
from stepsolve.model.figures import Figure, Mark, Panel, Point
from stepsolve.model.steps import say

MOST_POINTS, MOST_RESIDUALS, _CURVE_POINTS = 2000, 60, 100


def picture(problem: Regression, exact: list[Scalar]) -> Figure:
    """Raises OverflowError for data past the range of a float."""
    weights, stride = [approximate(each).real for each in exact], ceil(problem.count / MOST_POINTS)
    rows = zip(*(map(float, each.values[::stride]) for each in problem.design), strict=True)
    fitted = [sum(w * each for w, each in zip(weights, row, strict=True)) for row in rows]
    observed, single = list(map(float, problem.target.values[::stride])), len(problem.features) == 1
    across = list(map(float, problem.features[0].values[::stride])) if single else fitted
    margin = (max(across) - min(across) or 10) / 20
    low, width = min(across) - margin, max(across) - min(across) + 2 * margin

    def height(x: float) -> float:
        return sum(w * x ** (k + 1 - problem.intercept) for k, w in enumerate(weights)) if single else x

    curve = tuple((x := low + width * k / _CURVE_POINTS, height(x)) for k in range(_CURVE_POINTS + 1))
    points: tuple[Point, ...] = tuple(zip(across, observed, strict=True))
    marks = [Mark("curve", curve, say("ols.mark-fit"), "result"), Mark("points", points, say("ols.mark-data"))]
    if problem.count <= MOST_RESIDUALS:
        ends = tuple(end for (x, y), each in zip(points, fitted, strict=True) for end in ((x, y), (x, each)))
        marks.insert(0, Mark("segments", ends, say("ols.mark-residuals"), "second"))
    axes = (problem.features[0].heading or "x") if single else "ŷ", problem.target.heading or "y"
    caption = say("ols.figure" if single else "ols.figure-several")
    caption = say("ols.figure-thinned", caption=caption, stride=stride) if stride > 1 else caption
    return Figure(caption, (Panel(tuple(marks), axes),))
