from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp

import stepsolve
from stepsolve.kernel.core.verify import verify
from stepsolve.methods.fitting.regression import regression
from stepsolve.model.claims import relation
from tests.examples import posed, with_answer


def floats(value):
    return np.array(value, dtype=float).ravel()


@pytest.mark.parametrize("method", ["partials", "normal"])
@pytest.mark.parametrize("seed", range(24))
def test_agrees_with_numpy(seed, method):
    rng = np.random.default_rng(seed)
    rows, columns, intercept, ridge = rng.integers(2, 9), rng.integers(1, 4), seed % 4 > 0, [0, 0, 1.5][seed % 3]
    x, y = rng.integers(-9, 10, (rows, columns)) / [1, 4][seed % 2], rng.choice(19, rows, replace=False) - 9
    if seed % 5 == 0:
        x[:, -1] = 2 * x[:, 0] if columns > 1 else 3
    degree = 3 if columns == 1 and seed % 2 else 1
    design = np.hstack([np.ones((rows, int(intercept))), *(x**k for k in range(1, degree + 1))])
    stacked = np.vstack([design, np.sqrt(ridge) * np.eye(design.shape[1])[int(intercept) :]])
    expected, _, rank, _ = np.linalg.lstsq(stacked, np.pad(y, (0, len(stacked) - rows)), rcond=1e-10)

    answer = stepsolve.ols(x, y, method=method, intercept=intercept, degree=degree, ridge=ridge).answer

    sse = np.sum((y - design @ expected) ** 2)
    assert floats(answer["coefficients"]) == pytest.approx(expected, abs=1e-8)
    assert float(answer["sse"]) == pytest.approx(sse, abs=1e-8)
    assert float(answer["r2"]) == pytest.approx(1 - sse / (rows * y.var()), abs=1e-8)
    assert answer["unique"] == (rank == design.shape[1])


def test_the_slope_is_shown_from_the_sums_and_from_the_deviations():
    text = stepsolve.ols("1 2 3 4 5", "2 3 5 4 6").markdown()
    assert r"\frac{5\times69-15\times20}{5\times55-15^{2}}" in text
    assert r"(x_{i}-\bar{x})(y_{i}-\bar{y})" in text


def test_r2_does_not_exist_for_a_constant_target():
    assert stepsolve.ols("1 2 3", "5 5 5").answer["r2"] is None


def test_a_small_coefficient_is_not_rounded_to_zero():
    assert r"\approx0.00000033" in stepsolve.ols("3", "0.000001", intercept=False).markdown()


@pytest.fixture
def houses(tmp_path):
    path = tmp_path / "houses.csv"
    path.write_text("name,价格 $a_1$,area,age\nA,3,1,5\nB,5,2,1\nC,7,3,4\nD,9,4,9\n", encoding="utf-8")
    return str(path)


@pytest.mark.parametrize("column", ["价格 $a_1$", "2", 2])
def test_a_column_is_chosen_by_heading_or_by_its_number_in_the_file(houses, column):
    solution = stepsolve.ols(houses, y=column)
    assert list(solution.answer["coefficients"]) == [1, 2, 0]
    assert r"价格 \$a\_1\$" in solution.markdown()
    assert solution.notes == ["Column 1 (name) holds labels, and is not used."]


def test_features_can_be_chosen(houses):
    assert list(stepsolve.ols(houses, y="AREA", x="2").answer["coefficients"]) == [sp.S(-1) / 2, sp.S.Half]


def test_a_data_frame_is_a_table():
    frame = pd.DataFrame({"t": [0, 1, 2], "height": [1.5, 2.5, 3.5]})
    assert floats(stepsolve.ols(frame, y="height").answer["coefficients"]).tolist() == [1.5, 1]
    assert floats(stepsolve.ols(frame[["t"]], y=frame["height"]).answer["coefficients"]).tolist() == [1.5, 1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"y": "cost"}, "no column “cost”"),
        ({"y": "name"}, "holds labels"),
        ({"y": "area", "x": "area"}, "both a feature"),
        ({"degree": 2}, "single feature"),
        ({"degree": 0}, "positive"),
        ({"ridge": -1}, "not negative"),
        ({"target": "1 2"}, "4 samples"),
        ({"target": "1 2 3 4", "y": "area"}, "twice"),
    ],
)
def test_bad_input_names_its_cause(houses, options, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        stepsolve.ols(houses, **options)


@pytest.mark.parametrize("method", ["partials", "normal"])
def test_long_data_is_summed_whole_and_printed_short(method):
    rng = np.random.default_rng(0)
    x = rng.integers(0, 500, 12_000) / 10
    y = np.round(2 * x + rng.normal(size=len(x)), 1)
    solution = stepsolve.ols(x, y, method=method)
    assert floats(solution.answer["coefficients"]) == pytest.approx(np.polyfit(x, y, 1)[::-1])
    assert len(solution.markdown()) < 8000


def test_the_picture_joins_each_point_to_the_fitted_curve():
    (figure,) = stepsolve.ols("0 1 2", "0 2 1").checked.figures
    marks = {mark.kind: mark.points for mark in figure.panels[0].layers}
    assert marks["segments"] == ((0, 0), (0, 0.5), (1, 2), (1, 1), (2, 1), (2, 1.5))
    assert all(y == pytest.approx(0.5 + x / 2) for x, y in marks["curve"])


def test_a_wrong_sum_carried_through_the_method_is_refused(monkeypatch):
    right = regression.moment
    monkeypatch.setattr(regression, "moment", lambda *columns: right(*columns) + Fraction(1))
    with pytest.raises(stepsolve.NoAnswer):
        stepsolve.ols("1 2 3", "2 3 5")


def test_a_solution_that_is_not_the_shortest_is_refused():
    def other(fit):
        lines = (relation(line.terms[0], "=", value) for line, value in zip(fit.coefficients, (3, 0), strict=True))
        return replace(fit, coefficients=tuple(lines))

    with pytest.raises(stepsolve.NoAnswer):
        verify("ols", with_answer(posed('ols "2 2 2" "1 2 6"'), other))
