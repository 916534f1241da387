"""Realness, conjugates, moduli and signs of values with symbols, against floating point at real points."""

import cmath
import random
from contextlib import suppress

import mpmath
import pytest
import sympy as sp

import stepsolve
from stepsolve.exact.bridge import to_sympy
from stepsolve.exact.decide import conjugate, evident_sign, is_real, is_zero, sign
from stepsolve.exact.radicals import absolute
from stepsolve.messages.errors import Undecided
from tests.exact.test_scalars import roots, value

I = "sqrt(-1)"  # noqa: E741
REAL = ["x", "2", "exp(x)", "exp(1/x)", "2^x", "sqrt(x^2+1)", "sqrt(x^2-2x+2)", "ln(1+x^2)", "abs(x)", "sin(x)"]
REAL_ON_DOMAIN = ["sqrt(x)", "ln(x)", "x^(1/3)", "x^x", "arcsin(x)", "exp(sqrt(x))", "sqrt(ln(x))", "sqrt(1-x^2)"]
COMPLEX = [I, f"exp({I}*x)", "(-1)^x", "(-2)^x", f"{I}^x", f"sqrt(x+{I})", f"sin({I}*x+1)", f"ln(x+{I})"]
COMPLEX += ["sqrt(-1-x^2)", "ln(-1-x^2)", f"exp({I})", "arcsin(2)", f"(x+{I})^(1/3)", f"exp({I}*sqrt(x))"]
SHAPES = ["{}", "({})^2", "({})*({})", "{}+{}", "({})^2+({})^2", "-({})^2-1", "({})/(3+{})", "sqrt({})", "exp({})"]
POINTS = [-7 / 3, -2 / 5, 3 / 7, 9 / 4]


def at(scalar, point):
    """By mpmath, which takes principal values."""
    return complex(sp.lambdify(sp.Symbol("x", real=True), to_sympy(scalar), "mpmath")(mpmath.mpf(point)))


def close(left, right):
    return cmath.isclose(left, right, rel_tol=1e-9, abs_tol=1e-9)


@pytest.mark.parametrize("seed", range(80))
def test_each_is_right_or_undecided(seed):
    draw = random.Random(seed)
    atoms = [draw.choice(draw.choice([REAL, REAL_ON_DOMAIN, COMPLEX])) for _ in range(2)]
    shape = draw.choice(SHAPES)
    scalar = value(shape.format(*atoms))
    for point in POINTS:
        number, parts = at(scalar, point), [at(value(atom), point) for atom in atoms]
        has_left_domain = any(part.imag for part, atom in zip(parts, atoms, strict=True) if atom in REAL_ON_DOMAIN)
        is_inside = not has_left_domain and (shape != "sqrt({})" or parts[0].real >= 0)
        with suppress(Undecided):
            assert close(at(conjugate(scalar), point), number.conjugate())
        with suppress(Undecided):
            assert close(at(absolute(scalar), point), abs(number))
        with suppress(Undecided):
            assert not (is_inside and is_real(scalar)) or close(number.imag, 0)
        with suppress(Undecided):
            side = evident_sign(scalar, weak=True)
            assert not (is_inside and side) or close(number * side, abs(number))


@pytest.mark.parametrize("text", REAL)
def test_what_is_always_real_is_its_own_conjugate(text):
    assert conjugate(value(text)) == value(text)


@pytest.mark.parametrize("text", REAL_ON_DOMAIN)
def test_what_is_real_only_on_its_domain_has_no_known_conjugate(text):
    assert is_real(value(text))
    with pytest.raises(Undecided):
        conjugate(value(text))


@pytest.mark.parametrize("text", [f"exp({I}*x)", f"exp(2*{I}*x)", "(-1)^n", f"{I}^n"])
def test_a_point_of_the_unit_circle(text):
    unit = value(text)
    assert not is_real(unit) and evident_sign(unit**2, weak=True) is None
    assert absolute(unit) == unit * conjugate(unit) == 1


def test_named_roots_that_are_not_real():
    real, *pair = roots(1, 0, 0, -2)
    assert conjugate(pair[0]) == pair[1] and is_zero(absolute(pair[0]) - real)
    assert sign(pair[0] * pair[1]) == 1 and evident_sign(pair[0] ** 2 * value("exp(x)")) is None
    with pytest.raises(Undecided):
        sign(pair[0] ** 2)


def test_the_conjugate_transpose_of_a_matrix_with_functions():
    assert stepsolve.calc("A^H A", let={"A": "exp(sqrt(-1)*x) 0; 0 1"}).answer["value"] == sp.eye(2)
    with pytest.raises((stepsolve.InputError, stepsolve.NoAnswer), match="may not be real"):
        stepsolve.calc("A^H A", let={"A": "sqrt(x) 0; 0 1"})
