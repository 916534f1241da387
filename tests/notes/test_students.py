"""A student's own working: the first slip is marked, and its copies follow."""

import random

import numpy as np
import pytest
import sympy as sp

import stepsolve

PLACES = [(i, j) for i in range(3) for j in range(3)]


def tex(matrix, kind="pmatrix"):
    return rf"\begin{{{kind}}}" + r"\\".join("&".join(map(str, row)) for row in matrix.tolist()) + rf"\end{{{kind}}}"


def typed(matrix):
    return "[" + "; ".join(" ".join(map(str, row)) for row in matrix.tolist()) + "]"


class Inverse:
    """An inverse by the adjugate, with the cofactor at ``slip`` miscalculated. Its line ends with a space."""

    def __init__(self, seed, has_slip=True):
        rng = random.Random(seed)
        matrices = iter(lambda: sp.Matrix(3, 3, lambda *_: rng.randint(-4, 6)), None)
        self.matrix = next(each for each in matrices if abs(each.det()) > 1 and all(each.cofactor_matrix()))
        self.det, self.cofactors = self.matrix.det(), self.matrix.cofactor_matrix()
        self.slip = rng.choice(PLACES) if has_slip else None
        if has_slip:
            self.cofactors[self.slip] += rng.choice([2, -2 * self.cofactors[self.slip]])
        self.mark = " " * has_slip

    def lines(self, template):
        def line(i, j):
            minor, value = self.matrix.minor_submatrix(i, j), self.cofactors[i, j]
            a, b, c, d = (f"({entry})" if entry < 0 else entry for entry in minor)
            parts = {"ij": f"{i + 1}{j + 1}", "sum": f"{i + 1}+{j + 1}", "sign": "-" * ((i + j) % 2), "value": value}
            parts |= {"minor": tex(minor, "vmatrix"), "unsigned": value * (-1) ** (i + j), "work": f"{a}*{d}-{b}*{c}"}
            return template % parts + self.mark * ((i, j) == self.slip)

        return "\n".join(line(*place) for place in PLACES)

    def in_latex(self, middle):
        start = f"已知 $A={tex(self.matrix)}$，求逆矩阵。\n\n$|A|={self.det}$\n"
        return f"{start}\n{middle}\n\n$A^*={tex(self.cofactors.T)}$\n\n{self.result()}"

    def result(self):
        return rf"$A^{{-1}}=\frac{{1}}{{{self.det}}}{tex(self.cofactors.T)}$"

    def in_english(self, middle):
        start = f"Let $A={tex(self.matrix)}$, so $\\det A={self.det}$. The cofactors are\n"
        return f"{start}\n{middle}\n\nHence $\\operatorname{{adj}}(A)={tex(self.cofactors.T)}$.\n\n{self.result()}"

    def in_text(self, middle):
        adjugate = typed(self.cofactors.T)
        return f"A = {typed(self.matrix)}\n{middle}\nA* = {adjugate}\nA^-1 = (1/{self.det}) * {adjugate}"


WAYS = {
    "values": lambda w: w.in_latex(w.lines("$A_{%(ij)s}=%(value)s$")),
    "determinants": lambda w: w.in_latex(w.lines("$A_{%(ij)s}=%(sign)s%(minor)s=%(value)s$")),
    "powers of -1": lambda w: w.in_latex(w.lines("$$A_{%(ij)s}=(-1)^{%(sum)s}%(minor)s=%(value)s$$")),
    "minors": lambda w: w.in_latex(w.lines("$M_{%(ij)s}=%(minor)s=%(unsigned)s$")),
    "aligned": lambda w: w.in_latex(
        "$$\\begin{aligned}\n" + w.lines(r"A_{%(ij)s}&=%(value)s\\") + "\n\\end{aligned}$$"
    ),
    "a table": lambda w: w.in_latex("| 代数余子式 |\n|---|\n" + w.lines("| $A_{%(ij)s}=%(value)s$ |")),
    "a list": lambda w: w.in_english(w.lines("- $C_{%(ij)s}=%(value)s$")),
    "arithmetic": lambda w: w.in_english(w.lines("$C_{%(ij)s}=%(sign)s(%(work)s)=%(value)s$")),
    "one matrix": lambda w: w.in_english(f"$C={tex(w.cofactors)}${w.mark}"),
    "only the adjugate": lambda w: f"$A={tex(w.matrix)}$\n\n$A^*={tex(w.cofactors.T)}${w.mark}\n\n{w.result()}",
    "plain text": lambda w: w.in_text(w.lines("A%(ij)s = %(sign)s(%(work)s) = %(value)s")),
    "words on the line": lambda w: w.in_text(w.lines("代数余子式 A%(ij)s = %(value)s")).replace(" = ", "＝"),
}


def lines_with(verdict, text, **options):
    return [each.line for each in stepsolve.check(text, **options).findings if each.verdict == verdict]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("seed", range(4))
def test_one_wrong_cofactor_is_one_finding(way, seed):
    text = WAYS[way](Inverse(seed))
    lines = text.split("\n")
    assert lines_with("wrong", text) == [number for number, line in enumerate(lines, 1) if line.endswith(" ")]
    assert len(lines) in lines_with("follows", text)
    assert not lines_with("suspect", text)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("strict", [False, True])
def test_a_right_inverse_is_confirmed(way, strict):
    text = WAYS[way](Inverse(9, has_slip=False))
    findings = stepsolve.check(text, strict=strict).findings
    assert {each.verdict for each in findings} <= {"holds", "given"}
    assert findings[-1].verdict == "holds"


@pytest.mark.parametrize(
    "between", ["\n\n", "\n\nSubtract {k} times row 1 from row 2:\n\n", "\n第二行减去第一行的{k}倍，得\n"]
)
@pytest.mark.parametrize("written", [typed, lambda matrix: f"$${tex(matrix)}$$"])
def test_a_matrix_under_another_goes_on_from_it(between, written):
    rng = np.random.default_rng(1)
    for _ in range(4):
        before = rng.integers(2, 9, (3, 4))
        before[0, 0] = 1
        after = before - np.outer([0, before[1, 0], 0], before[0])
        start = written(before) + between.format(k=before[1, 0])
        assert [each.verdict for each in stepsolve.check(start + written(after)).findings] == ["holds"]
        after[1, 2] += 1
        assert [each.verdict for each in stepsolve.check(start + written(after)).findings] == ["wrong"]


def test_a_changed_coefficient_is_named_with_its_right_value():
    rng, (x, y) = random.Random(2), sp.symbols("x y")
    for _ in range(15):
        product = sp.prod(rng.randint(2, 5) * x + rng.choice([-3, -2, 2, 3]) * y + k for k in (1, 2))
        expanded = sp.expand(product)
        slipped = expanded + rng.choice([x * x, y * y])
        assert stepsolve.check(f"${sp.latex(product)}={sp.latex(expanded)}$").findings[0].verdict == "holds"
        (finding,) = stepsolve.check(f"${sp.latex(product)}={sp.latex(slipped)}$").findings
        assert finding.verdict == "wrong"
        assert finding.fix == sp.latex(expanded).replace(" ", "")


@pytest.mark.parametrize(
    "text", ["$AB=BA$", "$(a+b)^2=a^2+b^2+ab+3$", r"$\nabla_x x^TAx=2Ax$", r"$t^2=3t\Rightarrow t=3$"]
)
def test_strict_takes_a_doubtful_step_as_a_claim(cli, tmp_path, text):
    (path := tmp_path / "notes.md").write_text(text, encoding="utf-8")
    assert (cli("check", path)[0], cli("check", path, "--strict")[0]) == (0, 1)


def test_strict_keeps_names_across_headings_and_lets_an_equation_start_the_work():
    text = "$A=\\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}$\n\n# Next\n\n$|A|=2$\n\n$3x-1=8$\n\n$3x=9$\n\n$x=3$"
    assert (lines_with("wrong", text), lines_with("wrong", text, strict=True)) == ([], [5])
