"""Kinks, parameters with signs, and monotone constraints."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import minimize_scalar

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck
from stepsolve.messages.errors import InputError
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("1/2*(x-3)^2+|x|", lambda x: (x - 3) ** 2 / 2 + abs(x)),
        ("(x-1)^2+5|x|", lambda x: (x - 1) ** 2 + 5 * abs(x)),
        ("x^2+max(0,1-x)", lambda x: x**2 + max(0, 1 - x)),
        ("|x-1|+|x-2|+|x-7|", lambda x: abs(x - 1) + abs(x - 2) + abs(x - 7)),
    ],
)
def test_kinks(text, function):
    assert float(stepsolve.kkt(text).answer["value"]) == pytest.approx(minimize_scalar(function).fun, abs=1e-6)


def test_a_budget():
    answer = stepsolve.kkt("max x*y", st="p*x+q*y=m", vars="x,y", given="p,q,m>0").answer
    assert {name: str(own) for name, own in answer["points"][0].items()} == {"x": "m/(2*p)", "y": "m/(2*q)"}


def test_a_sign_that_matters_must_be_given():
    with pytest.raises(InputError):
        stepsolve.kkt("a*x^2+b*x", vars="x")
    assert str(stepsolve.kkt("a*x^2+b*x", vars="x", given="a>0").answer["points"][0]["x"]) == "-b/(2*a)"


@pytest.mark.parametrize(("constraint", "value"), [("ln(1+x)<=1", sp.E - 1), ("e^x<=3", sp.log(3))])
def test_a_monotone_constraint(constraint, value):
    assert stepsolve.kkt("max x", st=["x>=0", constraint]).answer["value"] == value


@pytest.mark.parametrize("change", [{"value": b.ONE}, {"point": (b.ZERO,)}])
def test_the_kernel_rejects_a_wrong_answer(monkeypatch, change):
    answer = Worksheet.answer
    monkeypatch.setattr(Worksheet, "answer", lambda sheet, own: answer(sheet, replace(own, **change)))
    with pytest.raises(FailedCheck):
        stepsolve.kkt("1/2*(x-3)^2+|x|")


@pytest.mark.parametrize(
    ("function", "oracle"),
    [
        ("1/2*(x-a)^2+c*|x|", lambda x, a: (x - a) ** 2 / 2 + 1.5 * abs(x)),
        ("c*x^2+a*x+|x|+2|x-1|", lambda x, a: 1.5 * x**2 + a * x + abs(x) + 2 * abs(x - 1)),
        ("(x-a)^2+c*max(0,1-x)", lambda x, a: (x - a) ** 2 + 1.5 * max(0, 1 - x)),
    ],
)
def test_just_one_case_of_a_threshold_holds_and_has_the_minimum(function, oracle):
    cases = stepsolve.kkt(function, vars="x", given="c>0").answer["cases"]
    for a in np.arange(-8, 8.5, 0.5):
        values = {"a": sp.Rational(a), "c": sp.Rational(3, 2)}

        def at(expr, values=values):
            return expr.subs({name: values[name.name] for name in expr.free_symbols})

        (answer,) = (case["answer"] for case in cases if at(case["when"]))
        found = minimize_scalar(oracle, args=(a,), bounds=(-20, 20), options={"xatol": 1e-9})
        assert float(at(answer["points"][0]["x"])) == pytest.approx(found.x, abs=1e-5)
        assert float(at(answer["value"])) == pytest.approx(found.fun, abs=1e-5)


def test_a_one_norm_is_thresholded_entry_by_entry():
    cases = stepsolve.kkt("1/2||x-v||^2+c||x||_1", vars="x", given="c>0").answer["cases"]
    assert [str(case["answer"]["points"][0]["x_i"]) for case in cases] == ["c + v_i", "0", "-c + v_i"]
