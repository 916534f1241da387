"""Determinants with ellipses in notes."""

import pytest

import stepsolve
from tests.patterns.exams import EXAMS, solved


def bars(diagonal, other, first_row=None):
    first_row = first_row or rf"{diagonal}&{other}&\cdots&{other}"
    rows = rf"{other}&{diagonal}&\cdots&{other}\\\vdots&\vdots&&\vdots\\{other}&{other}&\cdots&{diagonal}"
    return rf"\begin{{vmatrix}}{first_row}\\{rows}\end{{vmatrix}}"


BAND = r"\begin{vmatrix}2&1\\1&2&1\\&\ddots&\ddots&\ddots\\&&1&2&1\\&&&1&2\end{vmatrix}"
GATHERED = bars("x", "a", r"1&1&\cdots&1")


def verdicts(text):
    return [finding.verdict for finding in stepsolve.check(text).findings if finding.verdict != "given"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"$${bars(4, 1)}_{{n}}=(n+3)3^{{n-1}}$$", ["tested"]),
        (f"$${bars(4, 1)}_{{n}}=(n+4)3^{{n-1}}$$", ["wrong"]),
        (f"$${bars(4, 1)}_{{n+1}}=(n+4)3^{{n}}$$", ["tested"]),
        (f"$${bars(4, 1)}_{{6}}=2187$$", ["tested"]),
        (f"$${bars(4, 1)}_{{6}}=2188$$", ["wrong"]),
        (f"$${bars(4, 1)}=(n+2)3^{{n-2}}$$", ["tested"]),  # with no subscript, it may be a minor
        (f"$$D_n={bars('x', 'a')}=[x+(n-1)a]{GATHERED}=[x+(n-1)a](x-a)^{{n-1}}$$", ["tested", "tested"]),
        (f"$$D_n={bars('x', 'a')}=(x+na){GATHERED}=(x+na)(x-a)^{{n-1}}$$", ["wrong", "follows"]),
        (f"设 $D_n={BAND}$，则 $D_n=2D_{{n-1}}-D_{{n-2}}$，所以 $D_n=n+1$。", ["tested", "tested"]),
        (f"设 $D_n={BAND}$，则 $D_n=2D_{{n-1}}+D_{{n-2}}$，所以 $D_n=n$。", ["wrong", "follows"]),
    ],
)
def test_a_step_is_tried_at_small_orders(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"$${bars('x', 'a')}_n=0$$",  # an equation in x
        f"当 $x=a$ 时，$${bars('x', 'a')}_n=0$$",
        f"若 $x+a=1$，则 $${bars('x', 'a')}_n=[1+(n-2)a](1-2a)^{{n-1}}$$",
        f"当 n 为奇数时，$${bars(0, 1)}_n=n-1$$",
        f"$$D_n={BAND}=n+1$$\n\n另一个行列式是 $$D_n={bars(4, 1)}=(n+3)3^{{n-1}}$$",
        f"$$D_n={BAND}$$\n\n## 例 2\n\n图中的行列式 $D_n=2^n$。",
        f"$${bars('A', 'B')}_n=|A+(n-1)B||A-B|^{{n-1}}$$",  # blocks
    ],
)
def test_a_right_step_is_not_called_wrong(text):
    assert not {"wrong", "suspect"} & set(verdicts(text))


@pytest.mark.parametrize("name", EXAMS)
def test_our_own_working_is_never_called_wrong(name):
    assert set(verdicts(solved(name).markdown())) <= {"holds", "tested"}


def test_an_entry_that_breaks_the_pattern_is_pointed_out():
    slipped = bars("x", "a", r"1&2&\cdots&1")
    report = stepsolve.check(f"$$D_n={bars('x', 'a')}$$\n\n$$D_n=[x+(n-1)a]{slipped}$$", lang="en")
    (finding,) = (finding for finding in report.findings if finding.verdict == "suspect")
    assert "row 1, cell 2" in finding.message
