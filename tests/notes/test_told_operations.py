"""Row operations told in words."""

from fractions import Fraction

import pytest

from stepsolve.model.claims import Swap
from stepsolve.model.terms import Frac, Group, Mul, Neg, Num
from stepsolve.notes.read.told_operations import operations_told


def value(term):
    match term:
        case Num():
            return term.value
        case Neg(body):
            return -value(body)
        case Group(body):
            return value(body)
        case Frac(top, bottom):
            return Fraction(value(top), value(bottom))
        case Mul((first, *rest)):
            return value(first) * (value(Mul(tuple(rest))) if rest else 1)


def outline(operation):
    letter = operation.axis[0]
    if isinstance(operation, Swap):
        return f"{letter}{operation.first + 1}<>{letter}{operation.second + 1}"
    parts = " ".join(f"{value(factor)}{letter}{line + 1}" for factor, line in operation.parts)
    return f"{letter}{operation.target + 1}: {parts}"


TOLD = {
    "r2: 1r2 -2r1": [
        "Subtract twice row 1 from row 2:", "$R_2-2R_1\\to R_2$", "r2-2r1", "第二行减去第一行的2倍",
        "将第1行的-2倍加到第2行", "第一行乘以 $-2$ 加到第二行", "第一行乘以-2，再加到第二行上，得", "R₂ ← R₂ − 2R₁",
        "Multiply row 1 by -2 and add it to row 2 to get", "Replace R2 with R2 - 2*R1.", "第二行减去两倍的第一行",
        "\n\n**Step 1:** subtract two times the first row from the second row\n\n", "$\\xrightarrow{r_{2}-2r_{1}}$",
    ],
    "r3: 1r3 3r1": ["Add 3 times the first row to the third"],
    "r1<>r2": ["Swap rows 1 and 2", "交换第1、2行", "R1 <-> R2", "第一行与第二行互换", "交换第一、二两行"],
    "c1<>c3": ["Interchange the first and third columns"],
    "r2: -1/3r2": ["Divide row 2 by -3", "Multiply row 2 by $-\\frac13$"],
    "r2: 1/2r2": ["Multiply R2 by 1/2", "第2行除以2", "R2 -> 1/2 R2", "R2/2"],
    "r2: 1r2 -2r1, r3: 1r3 1r1": [
        "R2 = R2 - 2R1, R3 <- R3 + R1", "R2 = R2 - 2R1\nR3 = R3 + R1", "第2行减第1行的2倍，然后第3行加上第1行",
        "\n- R2 - 2R1 -> R2\n- R3 + R1 -> R3\n", "Subtract 2R1 from R2 to clear the first entry. Add R1 to R3:",
        "Subtract 2 times row 1 from row 2 and then add row 1 to row 3",
    ],
    "r2: 1r2 -1r1, r3: 1r3 -1r1": ["Subtract row 1 from rows 2 and 3", "第2、3行分别减去第1行"],
}  # fmt: skip


@pytest.mark.parametrize(("words", "expected"), [(words, key) for key, each in TOLD.items() for words in each])
def test_operations(words, expected):
    assert ", ".join(map(outline, operations_told(words))) == expected


@pytest.mark.parametrize(
    "words",
    [
        "row reduce:", "eliminating gives", "初等行变换得", "消元得", "→", "~", "⇒", "$\\to$",
        "Subtract a multiple of row 1 from row 2", "Swap rows 1 and 2 and tidy up", "Add row 1 and row 2",
        "-2r1+r2", "R1 + R2", "Add a row 1 to row 2",
        "第2行乘2减去第1行", "Divide row 2 by 0", "R2 - 2R1 -> R3", "Subtract row 1 from row 2 twice",
    ],
)  # fmt: skip
def test_a_reduction_with_no_readable_operation(words):
    assert operations_told(words) == ()


@pytest.mark.parametrize(
    "words",
    [
        "", "and", "Then", "Its inverse is", "The first row of B is", "Delete row 1:", "Do not swap rows 1 and 2",
        "Its inverse, found by row reduction, is", "Swap rows 1 and 2 of the identity:", "Add some column to column 2",
        "C11 = -24", "转置得",
    ],
)  # fmt: skip
def test_other_words(words):
    assert operations_told(words) is None
