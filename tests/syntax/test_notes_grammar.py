"""What notes write is read as it is meant, and what is not read has a true reason.

In readings.txt each formula has its outline below it: f[x] is a function's value, <…> a matrix, and ? an unread side.
"""

import random
import re
from pathlib import Path

import pytest

from stepsolve.messages import words
from stepsolve.messages.errors import InputError, LimitError
from stepsolve.model import terms as t
from stepsolve.syntax.latex import latex
from stepsolve.syntax.reader import read_term
from stepsolve.syntax.tokens import narrow
from tests.syntax.outline import outline, outlined, read


def readings():
    for section in Path(__file__).with_name("readings.txt").read_text(encoding="utf-8").split("\n\n"):
        heading, *lines = section.splitlines()
        for formula, expected in zip(lines[::2], lines[1::2], strict=True):
            yield formula, heading == "# plain text", expected.strip()


READINGS = list(readings())


@pytest.mark.parametrize(("formula", "plain", "expected"), READINGS, ids=[each[0] for each in READINGS])
def test_a_formula_is_read_as_it_is_meant(formula, plain, expected):
    assert outlined(formula, plain) == expected


def flat(term):
    """Products within products print alike, and so do the determinant of a matrix and the matrix between bars."""
    term = t.rebuild(term, flat)
    if isinstance(term, t.Call) and term.name == "det":
        return t.Call("abs", term.args)
    if not isinstance(term, t.Mul):
        return term.body if isinstance(term, t.Group) else term
    return t.Mul(tuple(x for each in term.factors for x in (each.factors if isinstance(each, t.Mul) else [each])))


def test_what_was_read_prints_as_something_that_reads_the_same():
    sides = {side for formula, plain, _ in READINGS for chain in read(formula, plain)[1] for side in chain.terms}
    for side in sides:
        if not isinstance(side, t.Text):
            (chain,) = read(f"y={latex(side)}")[1]
            assert outline(flat(chain.terms[1])) == outline(flat(side)), latex(side)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"x=\frac{\bigcup_i A_i}{2}", r"“\bigcup” is not read"),
        (r"x=(a\oplus b)", r"“\oplus” is not read"),
        (r"x=\frac{1}{2", "“}” is missing"),
        (r"x=(1+2", "“)” is missing"),
        (r"x=1+2)", "“)” closes no bracket"),
        (r"x=\sqrt{1+}", "nothing follows “+”"),
        (r"x=3\text{ cm}", r"it has the unit “\text{ cm}”"),
        (r"x=\int_0^1 t", "the integral has no differential, such as dx"),
        (r"x=\lim a_n", "the limit does not say which variable tends to what"),
        (r"x=\begin{cases}1\\2\end{cases}", "one of the cases has no condition"),
    ],
)
def test_the_reason_names_what_is_not_read(formula, reason):
    assert [words(each, "en") for each in read(formula)[0].troubles.values()] == [reason]


@pytest.mark.parametrize(
    ("formula", "signs"),
    [
        (r"a\overset{\eqref{eq:d}}{=}b=c", ["=", "="]),
        (r"a\xlongequal{\text{by parts}}b\overset{\text{def}}{=}c", ["=", ":="]),
        (r"a\xlongequal{r_2-r_1}b\xrightarrow{\text{初等行变换}}c", ["=", "to"]),
        (r"\begin{aligned}a&=b\\&=c&&\text{by symmetry}\\&=d\end{aligned}", ["=", "=", "="]),
        (r"\begin{aligned}a&=b\tag{1}\\&=c\quad\text{(由对称性)}\end{aligned}", ["=", "="]),
        (r"a=b\quad(1)", ["="]),
    ],
)
def test_a_label_or_a_remark_leaves_the_chain_whole(formula, signs):
    _, (chain,) = read(formula)
    assert [link.sign for link in chain.links] == signs
    assert "".join(term.name for term in chain.terms) == "abcd"[: len(signs) + 1]


def damaged(rng):
    pieces = re.findall(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|.", rng.choice(READINGS)[0])
    start = rng.randrange(len(pieces))
    pieces[start : start + rng.choice([0, 1, 99])] = rng.choices(pieces, k=rng.randint(0, 2))
    return "".join(each + " " * (each[0] == "\\" and each[-1].isalpha()) for each in pieces)


def test_a_damaged_formula_is_never_refused_whole_and_no_bracket_is_blamed_falsely():
    rng = random.Random(0)
    for text in (damaged(rng) for _ in range(3000)):
        for trouble in read(text, plain=rng.random() < 0.2)[0].troubles.values():
            if trouble.key == "read.expected" and (closer := trouble.args["wanted"]) in ")]":
                assert narrow(text).count(closer) < narrow(text).count({")": "(", "]": "["}[closer]), text


@pytest.mark.parametrize("opener", ["{", "(", r"\int ", r"\sum_i ", r"\lim_{x\to0}", r"\mathbb{E}", r"\dim "])
def test_deep_nesting_is_refused(opener):
    try:
        reader, _ = read("y=" + opener * 3000 + "x")
    except LimitError:
        return
    assert reader.troubles


@pytest.mark.parametrize(
    "formula", [r"P(X\le1)", r"\sum_{x\in D}x", r"x_{i\bullet}", r"\mathfrak{L}", "1 2", "[1 2;3 4]"]
)
def test_typed_input_has_none_of_these_forms(formula):
    with pytest.raises(InputError):
        read_term(formula)
