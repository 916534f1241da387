"""Put values, the special ones among them, into matrices with parameters: one case holds, and it is right."""

import itertools

import numpy as np
import pytest
import sympy as sp

import stepsolve
from tests.oracles import random_matrix

a, b = sp.symbols("a b")
ONE_PARAMETER, TWO_PARAMETERS = [0, 1, 1, 2, -1, a, a, a + 1, 2 * a, a**2], [0, 1, 1, 2, -1, 3, a, b]


def points(matrix, cases):
    names = sorted(matrix.free_symbols, key=str)
    for values in itertools.product(range(-2, 3), repeat=len(names)):
        yield dict(zip(names, values, strict=True))
    for relation in (
        each for case in cases for each in case["when"].atoms(sp.Eq) if each.lhs.is_Symbol and not each.has(sp.CRootOf)
    ):
        base = dict.fromkeys(names, 3)
        yield base | {relation.lhs: relation.rhs.subs(base)}


def answers(solution, matrix):
    """Each point's matrix, and the answer of the one case that holds there."""
    cases = solution.answer.get("cases", [{"when": sp.true, "answer": solution.answer}])
    for at in points(matrix, cases):
        (found,) = (case["answer"] for case in cases if case["when"].subs(at) == sp.true)
        yield matrix.subs(at), at, found


def rank(matrix):
    return np.linalg.matrix_rank(np.array(matrix.evalf(30), dtype=complex))


def is_zero(matrix):
    return np.allclose(np.array(matrix.evalf(30), dtype=complex), 0)


@pytest.fixture(params=[(seed, entries) for seed in range(5) for entries in (ONE_PARAMETER, TWO_PARAMETERS)])
def drawn(request):
    seed, entries = request.param
    return lambda rows, columns: sp.Matrix(random_matrix(seed, rows, columns, entries))


@pytest.mark.parametrize("shape", [(3, 4), (3, 3)])
def test_solve(drawn, shape):
    whole = drawn(*shape)
    for numbers, at, found in answers(stepsolve.solve(whole[:, :-1], whole[:, -1]), whole):
        matrix, right = numbers[:, :-1], numbers[:, -1]
        assert (found["status"] == "none") == (rank(numbers) > rank(matrix))
        if found["status"] != "none":
            assert is_zero(matrix * found["particular"].subs(at) - right)
            assert len(found["basis"]) == matrix.cols - rank(matrix)
            assert all(is_zero(matrix * each.subs(at)) for each in found["basis"])


def test_rref_and_span(drawn):
    whole = drawn(2, 3)
    for numbers, at, found in answers(stepsolve.rref(whole), whole):
        assert is_zero(found["rref"].subs(at) - numbers.rref(simplify=True)[0])
    for numbers, _, found in answers(stepsolve.span(whole[:, 0], whole[:, 1], target=whole[:, 2]), whole):
        assert found["rank"] == rank(numbers[:, :2])
        assert (found["coefficients"] is None) == (rank(numbers) > found["rank"])


def test_inverse(drawn):
    whole = drawn(2, 2)
    for numbers, at, found in answers(stepsolve.inverse(whole), whole):
        assert found["invertible"] == (rank(numbers) == 2)
        assert not found["invertible"] or is_zero(numbers * found["inverse"].subs(at) - sp.eye(2))


@pytest.mark.parametrize(
    "text",
    ["1 t 0; t 4 0; 0 0 1", "a 1 1; 1 a 1; 1 1 a", "a 0; 0 b", "a b; b 1", "b -1 2; -1 1 a; 2 a 0", "0 0; 0 a^2-2"],
)
def test_definite(text):
    whole = sp.Matrix([[sp.sympify(each) for each in row.split()] for row in text.split(";")])
    kinds = {(1,): "positive", (-1,): "negative", (0, 1): "positive-semi", (-1, 0): "negative-semi", (0,): "zero"}
    for numbers, _, found in answers(stepsolve.definite(text), whole):
        signs = np.sign(np.round(np.linalg.eigvalsh(np.array(numbers, dtype=float)), 9))
        assert found["kind"] == kinds.get(tuple(sorted(set(signs))), "indefinite")


def test_the_plane_of_solutions_that_sympy_loses():
    cases = stepsolve.solve("a 1 1; 1 a 1; 1 1 a", "1 a a^2").answer["cases"]
    found = {case["when"]: (case["answer"]["status"], len(case["answer"]["basis"] or ())) for case in cases}
    assert found == {sp.Ne(a, -2) & sp.Ne(a, 1): ("unique", 0), sp.Eq(a, 1): ("infinite", 2), sp.Eq(a, -2): ("none", 0)}


def test_cases_that_end_alike_are_merged_and_those_with_no_real_value_dropped():
    assert len(stepsolve.rank("a 0 0; 0 b 0; 0 0 c").answer["cases"]) == 4
    assert stepsolve.rank("a -1; 1 a").answer == {"rank": 2}


def test_a_special_value_that_needs_a_cubic_is_named():
    solution = stepsolve.rank("a 1; a+1 a^2")
    assert "CRootOf" not in solution.markdown()
    assert sp.Eq(a, sp.CRootOf(a**3 - a - 1, 0)) in [case["when"] for case in solution.answer["cases"]]


def test_past_linear_factors_there_is_no_answer_rather_than_a_generic_one():
    with pytest.raises(stepsolve.NoAnswer, match="linear in none"):
        stepsolve.rank("a b; b a+1")


@pytest.mark.parametrize("problem", ["svd", "lu", "qr", "pinv", "norm", "classify", "jordan"])
def test_a_problem_that_cannot_state_cases_refuses_a_parameter(problem):
    with pytest.raises(stepsolve.InputError, match="may depend on a"):
        getattr(stepsolve, problem)("a 1; 1 2")


@pytest.mark.parametrize("rows", [[[a, 1, 1], [1, b, 1], [1, 2 * b, 1]], [[a, 1], [1, a], [1, 2]], [[a], [a - 1]]])
def test_homogeneous(rows):
    for numbers, _, found in answers(stepsolve.solve(rows), sp.Matrix(rows)):
        assert len(found["basis"]) == numbers.cols - rank(numbers)


def test_a_divisor_that_cancels_is_still_not_zero():
    cases = stepsolve.inverse("a^2/a 0; 0 a-1").answer["cases"]
    assert [case["answer"]["invertible"] for case in cases] == [True, False]
    assert cases[1]["when"] == sp.Eq(a, 1)


def test_a_general_matrix_has_just_two_cases_for_its_inverse():
    assert [str(case["when"]) for case in stepsolve.inverse("a b; c d").answer["cases"]] == [
        "Ne(a*d - b*c, 0)",
        "Eq(a*d - b*c, 0)",
    ]


@pytest.mark.parametrize("method", ["elimination", "cofactor"])
@pytest.mark.parametrize("corner, middle", [(a, 1 / a), (1 / (a - 1), a), (a / b, 1 / (a - b))])
def test_a_determinant_with_parameters_in_denominators(corner, middle, method):
    matrix = sp.Matrix([[corner, 1, 0], [1, middle, 1], [0, 1, a]])
    assert sp.cancel(stepsolve.det(matrix, method=method).answer["det"] - matrix.det()) == 0


def test_square_roots_beside_parameters():
    whole = sp.Matrix([[sp.sqrt(2), -1], [a * b, a]])
    for numbers, at, found in answers(stepsolve.rref(whole), whole):
        assert is_zero(found["rref"].subs(at) - numbers.rref(simplify=True)[0])
    whole, conjugate = sp.Matrix([[a, sp.sqrt(2)], [2 * a, a - 1]]), {a: 1 - 2 * sp.sqrt(2)}
    general, _ = stepsolve.inverse(whole).answer["cases"]
    assert general["when"] == sp.Ne(a, 0) & sp.Ne(a, 1 + 2 * sp.sqrt(2))
    assert is_zero(whole.subs(conjugate) * general["answer"]["inverse"].subs(conjugate) - sp.eye(2))


def test_a_complex_factor_in_several_parameters_is_refused():
    with pytest.raises(stepsolve.NoAnswer, match="not real"):
        stepsolve.rank([[a + sp.I * b]])
