"""``find``: right answers by kind, the working that a teacher expects, and what is refused."""

import json

import pytest
import sympy as sp

import stepsolve
from tests.facts.asking import QUESTIONS, ask, summary
from tests.sweep.draws import Draw
from tests.sweep.facts import question


@pytest.mark.parametrize(("asked", "answer"), QUESTIONS.items())
def test_the_answer(asked, answer):
    assert summary(ask(asked).answer) == answer


def is_instance(solution, truths, letters):
    """Whether some values of the solution's free letters make it the secret."""
    gaps = []
    for value, truth in zip(solution["values"], truths, strict=True):
        gaps += list(sp.Matrix([value]) - sp.Matrix([truth]))
    gaps = [gap.subs(letters) for gap in gaps]
    return sp.sympify(solution["when"]).subs(letters) != sp.false and (not any(gaps) or bool(sp.solve(gaps)))


@pytest.mark.parametrize("seed", range(40))
def test_true_facts_never_lose_the_matrix_that_they_came_from(seed):
    asked = question(Draw(seed, large=False))
    answer = stepsolve.find(*asked.goals, given=asked.given).answer
    for own in answer["solutions"] if asked.goals == ["eigenvalues(A)"] else ():
        own["values"] = [sp.Matrix(sorted(own["values"][0], key=sp.default_sort_key))]
    assert answer["status"] == "undecided" or any(
        is_instance(own, asked.truths, asked.letters) for own in answer["solutions"]
    )


def test_one_invertible_matrix_is_enough():
    a, b = sp.Matrix([[-2, -2, 1], [2, 3, -2], [0, 0, -2]]), sp.Matrix([[2, 1, 0], [0, -1, 0], [0, 0, -2]])
    (solution,) = ask("x y P --any | A=-2 -2 1; 2 x -2; 0 0 -2 | B=2 1 0; 0 -1 0; 0 0 y | P^{-1}AP=B").answer[
        "solutions"
    ]
    x, y, p = solution["values"]
    assert (x, y) == (3, -2) and p.inv() * a * p == b


@pytest.mark.parametrize("kind", ["orthogonal", "invertible"])
def test_one_congruence_is_enough(kind):
    (solution,) = ask(f"Q --any | A=2 1 1; 1 2 1; 1 1 2 | Q is {kind} | Q^TAQ=diag(1,4,1)").answer["solutions"]
    (q,) = solution["values"]
    assert sp.simplify(q.T * (sp.ones(3) + sp.eye(3)) * q) == sp.diag(1, 4, 1)
    assert kind == "invertible" or sp.simplify(q.T * q) == sp.eye(3)


def test_a_formula_in_a_matrix_is_a_sympy_expression():
    (value,) = ask("(A+3E)^{-1} | A is 2x2 | A^2+2A-5E=O").answer["solutions"][0]["values"]
    a = sp.Matrix([[0, 5], [1, -2]])
    assert sp.Matrix(value.subs(sp.MatrixSymbol("A", 2, 2), sp.ImmutableMatrix(a)).doit()) == (a + 3 * sp.eye(2)).inv()


def test_a_trace_is_used_where_it_will_do():
    text = ask("a b | A=1 b 1; b a 1; 1 1 1 | B=diag(0,1,4) | A 与 B 相似", lang="zh").text()
    assert "迹" in text and "行变换" not in text


def test_a_candidate_that_fails_is_shown_to_fail():
    text = ask("a | A=1 2 1; 2 3 a+2; 1 a -2 | b=1;3;0 | Ax=b has no solution", lang="en").text()
    assert "a = 3" in text and text.rstrip().endswith("a = -1")


def test_a_contradiction_has_its_reason():
    solution = ask("|A| | eigenvalues(A)=1,2,3 | tr(A)=7", lang="en")
    assert solution.decided and "cannot hold together: tr A = 7, tr A = 6" in solution.text()


def test_what_is_undecided_shows_what_was_derived(cli):
    given = ("A is 3x3", "|A-E|=0", "A is symmetric")
    status, out, _ = cli("find", "|A^2+E|", *(word for fact in given for word in ("--given", fact)), "--lang", "en")
    assert status == 3 and "1 is an eigenvalue" in " ".join(out.split())


def test_the_json_has_each_solution_and_its_condition():
    answer = json.loads(ask("a b | A=1 a; 0 1 | B=1 0; b 1 | AB=BA").json())["answer"]
    assert [[value["exact"] for value in own["values"]] for own in answer["solutions"]] == [["a", "0"], ["0", "b"]]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("a | A=1 a; 0 1 | A is rather nice", "not in a known form"),
        ("c | A=1 a; 0 1 | r(A)=1", "c"),
        ("X | A=1 2; 3 4 | B=1 2 3; 4 5 6; 7 8 9 | AX=B", "AX=B"),
        ("a | A=1 a; i 1 | r(A)=1", "real"),
        ("A | A is 2x2 | A>E", "A>E"),
        ("a | A=1 a; 1/0 1 | r(A)=1", "zero"),
        ("|A| | A is 40x40 | A^2=A", "12"),
    ],
)
def test_what_cannot_be_read_is_refused(asked, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        ask(asked, lang="en")
