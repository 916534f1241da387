"""SymPy's matrix expressions as input."""

import pytest
import sympy as sp

import stepsolve

n, t = sp.symbols("n t")
A, B, x = sp.MatrixSymbol("A", 2, 2), sp.MatrixSymbol("B", 2, 2), sp.MatrixSymbol("x", 2, 1)
VALUES = {
    A: sp.ImmutableMatrix([[1, 2], [3, 5]]),
    B: sp.ImmutableMatrix([[0, 1], [4, -1]]),
    x: sp.ImmutableMatrix([1, 3]),
}


@pytest.mark.parametrize(
    "expr",
    [
        A * B - 2 * B.T,
        (A + B).I * x,
        -(A**2) / 3 + sp.Identity(2),
        t * A * (A - B) ** 2,
        sp.Trace(A.T * B) * A,
        sp.log(sp.Determinant(A.T * A)) + sp.Trace(B) ** 2,
        sp.HadamardProduct(A, B + A),
        x.T * A * x,
        sp.ImmutableMatrix([[1, 1]]) * A,
    ],
    ids=str,
)
def test_calc_agrees_with_sympy(expr):
    values = {name: value for name, value in VALUES.items() if expr.has(name)}
    ours, theirs = stepsolve.calc(expr, let=values).answer["value"], expr.subs(values).doit()
    theirs = theirs.as_explicit() if theirs.is_Matrix else theirs
    assert sp.simplify(sp.Matrix([ours]) - sp.Matrix([theirs])).is_zero_matrix


def test_the_sizes_of_the_symbols_are_facts():
    answer = stepsolve.find(sp.Determinant(2 * A), given=[sp.Eq(sp.Determinant(A), 3)]).answer
    assert answer["solutions"][0]["values"] == [12]


def test_an_expression_goes_in_and_comes_out():
    c, unit = sp.MatrixSymbol("C", n, n), sp.Identity(n)
    answer = stepsolve.find((c + 3 * unit).I, given=[sp.Eq(c**2 + 2 * c, 5 * unit)]).answer
    assert (answer["solutions"][0]["values"][0] - (c - unit) / 2).expand().doit().is_ZeroMatrix


def test_a_value_of_another_size_is_refused():
    with pytest.raises(stepsolve.InputError):
        stepsolve.calc(A * A, let={A: sp.eye(3)})


@pytest.mark.parametrize("expr", [sp.MatrixSymbol("E", 2, 2) * A, sp.KroneckerProduct(A, B), A[0, 1] * B], ids=str)
def test_what_cannot_be_read_is_refused(expr):
    with pytest.raises(stepsolve.InputError):
        stepsolve.calc(expr, let=VALUES)
