"""The language of facts, and what each problem does with one."""

import pytest
import sympy as sp

import stepsolve
from stepsolve.inputs.facts import read_facts
from stepsolve.meaning.facts import restated
from stepsolve.messages import pieces
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Mul, Sym
from tests.oracles import latex_of

A, B, X, N = map(Sym, "ABxn")
FIRST, SECOND, THREE = b.sym("α", 1), b.sym("α", 2), b.term(3)
SYSTEM = relation(Mul((A, X)), "=", Sym("b"))
WORDINGS = [
    (
        ["A=1 2; 3 n", r"A=\begin{pmatrix}1&2\\3&n\end{pmatrix}", "A＝1，2；3，n"],
        [f.Value(A, b.matrix([[1, 2], [3, N]]))],
    ),
    (["A=(α1,α2)", r"$A=(\alpha_1,\alpha_2)$"], [f.Value(A, b.side_by_side(FIRST, SECOND))]),
    (["B=A+E", "B = A + I"], [f.Value(B, b.add(A, b.IDENTITY))]),
    (["A^*=4 1; 3 1", "A*=4 1; 3 1"], [f.Relation(relation(b.call("adj", A), "=", b.matrix([[4, 1], [3, 1]])))]),
    (["AB=O"], [f.Relation(relation(Mul((A, B)), "=", b.ZERO_MATRIX))]),
    (["r(A)=2", "A has rank 2", "A 的秩为 2"], [f.Relation(relation(b.call("rank", A), "=", 2))]),
    (
        ["x,n>0", "x>0 and n>0", "x, n are positive", "x、n 均为正数"],
        [f.Relation(relation(name, ">", 0)) for name in (X, N)],
    ),
    (["A is n x n", "A 是 n 阶矩阵", r"A\in\mathbb{R}^{n\times n}", "let A be an n-by-n matrix"], [f.Size(A, N, N)]),
    (
        ["A 是 3 阶实对称矩阵", "A is a 3x3 real symmetric matrix"],
        [f.Size(A, THREE, THREE), f.Property(A, "symmetric")],
    ),
    (["A, B are invertible", "A 和 B 都可逆"], [f.Property(A, "invertible"), f.Property(B, "invertible")]),
    (["A is not invertible", "A is singular", "A 不可逆"], [f.Property(A, "invertible", False)]),
    (["A is diagonalizable", "A 可对角化", "A 相似于对角矩阵"], [f.Property(A, "diagonalizable")]),
    (["A has full row rank", "A 行满秩"], [f.Property(A, "full-row-rank")]),
    (["A has a repeated eigenvalue", "A 有重特征值"], [f.Property(A, "repeated-eigenvalue")]),
    (["A is similar to B", "A 与 B 相似", "A~B", "A and B are similar"], [f.Pair(A, B, "similar")]),
    (["A is not congruent to B", "A 与 B 不合同"], [f.Pair(A, B, "congruent", False)]),
    (["eigenvalues(A)=1,1,0", "A 的特征值为 1,1,0"], [f.Spectrum(A, (b.ONE, b.ONE, b.ZERO))]),
    (["inertia(A)=n,0"], [f.Inertia(A, N, b.ZERO)]),
    (["α1,α2 are independent", "向量组 α1,α2 线性无关"], [f.Independence((FIRST, SECOND))]),
    (["α1,α2 are linearly dependent", "α1,α2 线性相关"], [f.Independence((FIRST, SECOND), False)]),
    (["Ax=b has no solution", "Ax=b 无解"], [f.Solutions(SYSTEM, "none")]),
    (["Ax=b has a solution", "Ax=b 有解"], [f.Solutions(SYSTEM, "some")]),
    (["Ax=b has one solution", "方程组 Ax=b 有唯一解"], [f.Solutions(SYSTEM, "one")]),
    (["Ax=b has infinitely many solutions", "Ax=b 有无穷多解"], [f.Solutions(SYSTEM, "infinite")]),
]


@pytest.mark.parametrize(("text", "facts"), [(text, facts) for texts, facts in WORDINGS for text in texts])
def test_each_wording_is_read_and_can_be_restated(text, facts):
    assert list(read_facts([text])) == facts
    (sentence,) = restated(facts)
    assert list(pieces(sentence, "zh")) != list(pieces(sentence, "en"))


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("A is symetric", "A is symmetric"),
        ("A is skew-symmetric", "A is symmetric"),
        ("A 是反对称矩阵", "A 是对称矩阵"),
        ("A is positive semidefinite", "A is positive definite"),
        ("A is not symmetric and invertible", "A is not invertible"),
        ("Ax=b 有非零解", "Ax=b 有解"),
    ],
)
def test_anything_else_is_refused_with_the_nearest_form(text, nearest):
    with pytest.raises(stepsolve.InputError) as refusal:
        read_facts([text])
    assert refusal.value.message.args == {"fact": text, "nearest": nearest}


def test_calc_uses_definitions_signs_and_sizes():
    assert stepsolve.calc("B^2", given=["A=1 a; 0 1", "B=A-2E", "a=3"]).answer["value"] == sp.Matrix([[1, -6], [0, 1]])
    assert stepsolve.calc("|A|", given=["A=(α1,α2)", "α1=1;2", "α2=3;4"]).answer["value"] == -2
    assert stepsolve.calc("sqrt(a^2)", given="a>0").answer["value"] == sp.Symbol("a")
    assert stepsolve.calc("AX=O", let={"A": "1 2; 2 4"}, given="X is 2x1").answer["value"].shape == (2, 1)


def test_grad_uses_symmetry_and_kinds_and_restates_them():
    solution = stepsolve.grad("1/2 x^T A x + b^T x", wrt="x", given="A 是对称矩阵", lang="en")
    assert (latex_of(solution, "gradient"), latex_of(solution, "hessian")) == ("Ax+b", "A")
    assert "It is given that $A$ is symmetric." in solution.markdown()
    along = stepsolve.grad(r"\|x-t d\|^2", wrt="t", given="t is a scalar")
    assert latex_of(along, "hessian") == r"2(d^{\top}d)"


def test_programs_and_densities_use_values_and_signs():
    assert stepsolve.convex("a*x^2+b*x", vars="x", given="a<0").answer["kind"] == "concave"
    assert stepsolve.kkt("x^2+y^2", st="x+y=a", given="a=2").answer["value"] == 2
    assert stepsolve.kkt("x+1/x", given="x>0").answer["value"] == 2
    assert stepsolve.dual("x^2", st="x>=a", given={"a": 3}).answer["dual_value"] == 9
    shifted = stepsolve.mle([1, 2, 6], density="e^(-(x-m)/t)/t", support="x>=m", given=["m=1", "t>0"])
    assert shifted.answer["estimates"] == {"t": 2}


@pytest.mark.parametrize("step", ["sin(sin(sin(a{0})))", "a{0}+a{0}+a{0}+a{0}"])
def test_definitions_cannot_grow_past_the_limits(step):
    with pytest.raises(stepsolve.InputError, match="limit"):
        stepsolve.calc("a0", given=[f"a{k}={step.format(k + 1)}" for k in range(55)], lang="en")


SQUARE = {"let": {"A": "1 2; 3 4"}}


@pytest.mark.parametrize(
    ("problem", "formula", "options", "facts", "cause"),
    [
        ("calc", "A", SQUARE, ["A is symmetric"], "contradicts"),
        ("calc", "A", SQUARE, ["A is 3x3"], "contradicts"),
        ("calc", "A", SQUARE, ["A is singular"], "contradicts"),
        ("calc", "A", SQUARE, ["A is diagonalizable"], "cannot use"),
        ("calc", "A", SQUARE, ["B is 2x2"], "does not have"),
        ("calc", "a", {}, ["a>1", "a<0"], "contradicts"),
        ("calc", "a", {}, ["a=1", "a=2"], "contradicts"),
        ("calc", "a", {}, ["a=1", "a>2"], "contradicts"),
        ("calc", "a", {}, ["a=c", "c=a"], "circle"),
        ("grad", "tr(A)", {}, ["A is m x n"], "contradicts"),
        ("grad", "x^T A x", {"wrt": "x"}, ["A>0"], "cannot use"),
        ("grad", "x^T A x", {"wrt": "x"}, ["A is orthogonal"], "cannot use"),
        ("grad", "x^T A x", {"wrt": "x", "at": {"x": "1 2", "A": "1 0; 0 1"}}, ["A is 3x3"], "contradicts"),
        ("grad", "|x|", {"at": -1}, ["x>0"], "contradicts"),
        ("kkt", "a*x^2", {}, ["a>0"], "variable or a parameter"),
        ("kkt", "a*x^2", {"vars": "x"}, ["a is symmetric"], "cannot use"),
        ("convex", "a*x^2", {"vars": "x"}, ["x=1"], "cannot use"),
        ("mle", "normal", {}, ["σ=1"], "cannot use"),
    ],
)
def test_a_fact_is_never_ignored(problem, formula, options, facts, cause):
    with pytest.raises(stepsolve.InputError, match=cause) as refusal:
        getattr(stepsolve, problem)(formula, given=facts, lang="en", **options)
    assert refusal.value.message.args["fact"] in facts


@pytest.mark.parametrize(
    ("fact", "formula", "verdicts"),
    [
        ("A is symmetric", "A^TB=AB", ["holds"]),
        ("A 是 3 阶矩阵", "|2A|=8|A|", ["holds"]),
        ("A=1 2; 3 4", "|A|=-3", ["wrong"]),
        ("p,q>0", r"\sqrt{p^2}\sqrt{q^2}=pq", ["holds"]),
        ("f(x,y)=x+y", "f(1,2)=3", ["holds"]),
        ("symmetric", r"\nabla_w w^TSw=2Sw", ["tested"]),
        ("A is rather nice", "1+1=2", ["unchecked", "holds"]),
    ],
)
def test_notes_assume_the_same_facts(fact, formula, verdicts):
    report = stepsolve.check(f"<!-- stepsolve-assume: {fact} -->\n\nSo ${formula}$\n")
    assert [finding.verdict for finding in report.findings] == verdicts
