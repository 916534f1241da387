"""Exact arithmetic against floating point and SymPy."""

import cmath
import itertools
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import stepsolve
from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import approximate, is_zero, rounded, sign
from stepsolve.exact.export import sympy_text
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import denominator, horner, product, symbols, total
from stepsolve.exact.radicals import roots_of, sqrt
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import factored, written
from stepsolve.messages.errors import Undefined
from stepsolve.model.terms import Sym
from stepsolve.syntax.cursor import PLAIN
from stepsolve.syntax.reader import read_term
from tests.oracles import answer_of, array, close, random_matrix

X = symbol(Sym("x"))
small = st.integers(-6, 6)
surds = st.lists(st.tuples(small, st.sampled_from([1, 2, 3, 6, 8, -1, -3])), min_size=1, max_size=3)


def value(text):
    return scalar_of(read_term(text, PLAIN))


def roots(*coefficients):
    return [
        each for each, count in roots_of(horner(map(Fraction, coefficients[::-1]), X.value()), X) for _ in range(count)
    ]


@settings(max_examples=60)
@given(surds, surds)
def test_square_roots_form_a_field(first, second):
    a, b = (total(k * sqrt(Fraction(n)) for k, n in each) for each in (first, second))
    x, y = (sum(k * cmath.sqrt(n) for k, n in each) for each in (first, second))
    assert bool(b) == (abs(y) > 1e-9)
    assert cmath.isclose(approximate(a * b - a), x * y - x, abs_tol=1e-9)
    assert not b or a / b * b == a
    assert scalar_of(written(a * b)) == a * b
    assert sp.expand(sp.sympify(sympy_text(a)) - to_sympy(a)) == 0


@settings(max_examples=40)
@given(st.lists(small, min_size=2, max_size=7))
def test_roots_agree_with_numpy_and_with_vieta(rest):
    found = roots(1, *rest)
    assert np.allclose(np.poly(list(map(approximate, found))), [1, *rest], atol=1e-7)
    assert is_zero(total(found) + rest[0]) and is_zero(product(found) - (-1) ** len(rest) * rest[-1])


@pytest.mark.parametrize("coefficients", [(1, 1, 3, 0, 1, 2), (1, 0, 5, 0, 2), (1, 2, 0, 8, 48), (3, 0, 0, 1, 0, 1, 5)])
def test_a_named_root_is_the_same_root_in_sympy(coefficients):
    for each in roots(*coefficients):
        scale, named = sp.sympify(sympy_text(each)).as_coeff_Mul()
        assert cmath.isclose(complex(scale * named.eval_approx(20)), approximate(each))
        assert is_zero(from_sympy(to_sympy(each)) - each)


def test_relations_that_only_some_polynomials_have_are_still_decided():
    a, b, c = roots(1, 0, -3, 1)  # its roots are polynomials in each other
    assert [is_zero(x * x - 2 - y) for x, y in itertools.product([a], (a, b, c))].count(True) == 1


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(3+2sqrt(2)) - 1 - sqrt(2)",
        "sqrt(10+2sqrt(5))*sqrt(10-2sqrt(5)) - 4sqrt(5)",
        "sqrt(1000003^2*1000033) - 1000003sqrt(1000033)",
        "(x^2-1)/(x-1) - x - 1",
        "ln(6) - ln(2) - ln(3)",
        "4^(1/3) - 2/2^(1/3)",
        "arccos((9+2^(1/3))/sqrt((9+2^(1/3))^2))",
        "1/(2^(1/4)*2^(1/4) + sqrt(2)) - sqrt(2)/4",
        "3^n*((1+sqrt(2))^(1/4) - sqrt(sqrt(1+sqrt(2))))",
        "sin(x)^2 + cos(x)^2 - 1",
        "6^(n+1) - 6*2^n*3^n",
    ],
)
def test_zeros(text):
    assert is_zero(value(text))


@pytest.mark.parametrize("text", ["sqrt(x^2) - x", "sqrt(10^40+1) - 10^20", "exp(-2000)", "pi - 355/113"])
def test_what_is_close_to_zero_or_sometimes_zero_is_not_zero(text):
    assert not is_zero(value(text))


def test_roots_of_large_numbers_multiply_out_without_being_factored():
    p, q, r = 1_000_000_007 * 1_000_000_009, 998_244_353 * 1_000_003, 1_000_003 * 1_000_033
    a, b, c = (sqrt(Fraction(number)) for number in (p, q, r))
    assert sqrt(Fraction(p * q)) == a * b and sqrt(Fraction(p**3)) == p * a
    assert is_zero(b * c - 1_000_003 * sqrt(Fraction(998_244_353 * 1_000_033)))


@pytest.mark.parametrize(
    "below",
    ["x+sqrt(2)", "(x-sqrt(2))^2", "x*y+sqrt(3)", "(x+sqrt(2))*(y-sqrt(3))", "x^2+sqrt(2)*y", "x-sqrt(1+sqrt(2))"],
)
def test_a_quotient_has_no_pole_at_the_conjugates_of_its_poles(below):
    bottom, quotient = value(below), value(f"(x+1)/({below})")
    assert not symbols(denominator(quotient) / bottom)
    assert scalar_of(written(quotient)) == scalar_of(factored(quotient)) == quotient
    for at in map(value, ("sqrt(2)", "-sqrt(2)", "-sqrt(1+sqrt(2))")):
        if there := substitute(bottom, {X: at}):
            assert is_zero(substitute(quotient, {X: at}) * there - at - 1)


def test_powers_of_a_cube_root_are_reduced():
    assert value("2^(1/3)") ** 3 == 2 and value("1/(1+2^(1/3))") == value("(2^(2/3) - 2^(1/3) + 1)/3")


def test_factors_that_square_roots_hide_are_found():
    hidden = value("3(x+sqrt(2))^2*(y+sqrt(2))")
    assert set(factorise(hidden)[1]) == {(value("x+sqrt(2)"), 2), (value("y+sqrt(2)"), 1)}
    assert scalar_of(factored(hidden)) == hidden


def test_signs_and_digits_are_certain_under_cancellation():
    tiny = value("sqrt(10^40+1) - 10^20")
    assert sign(tiny) == 1 and rounded(tiny * 10**21, 6)[0] == 5
    assert rounded(Fraction(-5, 1000), 2)[0] == Fraction(-1, 100)


def test_division_by_a_disguised_zero_is_undefined():
    with pytest.raises(Undefined):
        value("1/(sqrt(2)*sqrt(3) - sqrt(6))")


@pytest.mark.parametrize("text", ["(a^2-b^2)/(2b-4a)", "1/(2-a)^3", "-a*b+a", "3/(a*b) - 1/2"])
def test_a_value_is_written_and_factored_as_itself(text):
    assert scalar_of(written(value(text))) == scalar_of(factored(value(text))) == value(text)


@pytest.mark.parametrize("seed, largest", [(0, 99), (1, 99), (2, 99_999)])
def test_standardized_data_has_a_rational_characteristic_polynomial(seed, largest):
    data = random_matrix(seed, 12, 6, range(1, largest))
    variances = array(answer_of(stepsolve.pca(data, k=2, standardize=True))["variances"])
    assert close(variances, np.linalg.eigvalsh(np.corrcoef(data, rowvar=False))[::-1])
