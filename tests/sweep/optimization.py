"""Small programs, many of them degenerate. The oracle is a grid: no feasible point on it may beat the answer."""

import re

import numpy as np
import sympy as sp

from tests.sweep.draws import expression
from tests.sweep.trials import Trial, near

AFFINE = ["X", "Y", "1"]
QUADRATIC = ["X^2", "Y^2", "X^2", "Y^2", "X*Y", "X", "Y", "(X-Y)^2"]
CURVED = ["X^2", "Y^2", "X", "Y", "X^4", "X^3", "exp(X)", "ln(X)", "ln(Y)", "sqrt(X)", "X*ln(X)", "1/X"]
REGIONS = ["X>=0", "Y>=0", "X<=2", "X^2+Y^2<=1", "X^2+Y^2=2", "Y>=X^2", "X*Y>=1", "X^2<=0", "X+Y=1", "X+Y<=sqrt(2)"]
NAMES = [("x", "y"), ("x", "y"), ("x1", "x2"), ("λ", "ν"), ("f", "g"), ("t", "L")]
GRID = [axis.ravel() for axis in np.meshgrid(np.arange(-16, 17) / 4, np.arange(-16, 17) / 4)]


def _values(text, points):
    """NaN where it has no real value."""
    with np.errstate(all="ignore"):
        values = sp.lambdify(sp.symbols("X Y"), expression(text), "numpy")(*points) + 0 * points[0]
    return np.where(np.isfinite(values), values, np.nan)


def _feasible(constraints, points):
    inside = np.ones(len(points[0]), dtype=bool)
    for constraint in constraints:
        left, sign, right = re.split("([<>]?=)", constraint)
        gap = _values(f"{left}-({right})", points)
        inside &= {"<=": gap, ">=": -gap, "=": abs(gap)}[sign] <= 1e-12
    return inside


def _constraints(draw, least):
    def one():
        affine = draw.polynomial(AFFINE[:2]) + draw.choice(["<=", ">=", "="]) + draw.choice(["0", "1", "-2", "1/2"])
        return draw.choice([affine, draw.choice(REGIONS)])

    return [one() for _ in range(draw.randint(least, 3 if draw.large else 2))]


def _function(draw, more=()):
    return draw.polynomial(draw.choice([AFFINE, QUADRATIC, QUADRATIC, [*CURVED, *more]]))


def _trial(draw, function, constraints, options, agrees):
    names = dict(zip("XY", draw.choice(NAMES), strict=True))
    texts = [re.sub("[XY]", lambda name: names[name[0]], text) for text in (function, *constraints)]
    options = {"st": texts[1:] or None, "vars": ",".join(names.values()), **options}
    return Trial(texts[:1], options, agrees, defined=not constraints)  # they may leave none of the domain


def _program(draw, least, key):
    function, constraints, maximize = _function(draw), _constraints(draw, least), draw.maybe(None, True)
    side = -1 if maximize else 1

    def agrees(answer):
        values = side * _values(function, GRID)[_feasible(constraints, GRID)]
        values = values[~np.isnan(values)]
        assert answer["status"] != "infeasible" or not len(values)
        assert answer["status"] != "optimal" or (values >= side * answer[key] - 1e-9).all()
        if answer.get("dual_value") is not None:
            assert (values >= side * answer["dual_value"] - 1e-9).all()

    return _trial(draw, function, constraints, {"maximize": maximize}, agrees)


def kkt(draw):
    return _program(draw, 0, "value")


def dual(draw):
    return _program(draw, 1, "primal_value")


def extrema(draw):
    """Each value is f's, each point meets the constraint, and no point near a free minimum is lower."""
    function = draw.polynomial(draw.choice([QUADRATIC, [*QUADRATIC, "X^3", "Y^3", "X^4", "X^2*Y"], CURVED]))
    function = draw.choice([function, function, function, f"({function})*exp({draw.choice(['X', 'X-Y'])})"])
    constraints = draw.choice([[], [], [], ["X>0"], ["X+Y=1"], ["X^2+Y^2=2"], ["X*Y=1"], ["Y=X^2"]])
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)

    def agrees(answer):
        for own in answer["points"]:
            x, y = (np.array([value.real]) for value in own["point"].values())
            assert near(own["value"], _values(function, [x, y])[0])
            if "=" in "".join(constraints):
                assert abs(_values(constraints[0].replace("=", "-(") + ")", [x, y])[0]) < 1e-9
                continue
            around = _values(function, [x + np.cos(turns) / 1e4, y + np.sin(turns) / 1e4]) - own["value"].real
            slack = 1e-13 * max(1, abs(own["value"]))
            assert own["kind"] != "min" or not (around < -slack).any()
            assert own["kind"] != "max" or not (around > slack).any()

    return _trial(draw, function, constraints, {}, agrees)


def convex(draw):
    function, constraints = _function(draw, ["abs(X)", "abs(X-Y)", "ln(exp(X)+exp(Y))"]), _constraints(draw, 0)[:1]

    def agrees(answer):
        starts = [axis[_feasible(constraints, GRID)] for axis in GRID]
        ends = [np.random.default_rng(0).permutation(axis) for axis in starts]
        middles = [(start + end) / 2 for start, end in zip(starts, ends, strict=True)]
        sag = _values(function, starts) + _values(function, ends) - 2 * _values(function, middles)
        assert answer["kind"] not in ("convex", "affine") or not (sag < -1e-9).any()
        assert answer["kind"] not in ("concave", "affine") or not (sag > 1e-9).any()

    if constraints and draw.random() < 0.3:
        return Trial([], {"st": [text.lower() for text in _constraints(draw, 1)]})
    return _trial(draw, function, constraints, {}, agrees)


def jensen(draw):
    function = _function(draw, ["abs(X)"])
    weights = draw.choice([["1"], ["1/2", "1/2"], ["0", "1"], ["0.1", "0.2", "0.7"]])
    points = [draw.choices(["1", "1", "2", "1/2", "4", "sqrt(2)"], k=2) for _ in weights]

    def agrees(answer):
        shares = np.array([float(expression(text)) for text in weights])
        places = np.array([[float(expression(text)) for text in point] for point in points]).T
        assert near(answer["mean_of_f"], _values(function, places) @ shares)
        assert near(answer["f_of_mean"], _values(function, places @ shares[:, None])[0])

    options = {"points": "; ".join(map(" ".join, points)), "weights": " ".join(weights)}
    return _trial(draw, function, [], options, agrees)


GENERATORS = {generator.__name__: generator for generator in (convex, jensen, dual, kkt, extrema)}
