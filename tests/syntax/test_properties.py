"""Any text gives a term or a located error, and a printed term reads back as itself."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import LimitError, StepsolveError
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.notes.read.statements import Reader
from stepsolve.syntax.cursor import LATEX, PLAIN
from stepsolve.syntax.latex import Style, latex
from stepsolve.syntax.reader import read_formula, read_term
from stepsolve.syntax.tokens import ReadError

SPELLINGS = (
    r"x y A T d e E P r f 1 2 0 3.5 .5 + - * / ^ _ { } ( ) [ ] | \| , ; . ! ' = < > & \\ \{ \} \frac \sqrt \sum \int",
    r"\partial \nabla \hat \mathrm \mathbf \mathbb \text{a} \text{or} \sin \log \max \arg \det \cdot \times \pm \top",
    r"\dots \to \in \iff \Rightarrow \xrightarrow \overset \underset \underbrace \substack \langle \rangle \quad \%",
    r"\begin{bmatrix} \end{bmatrix} \begin{array} \end{array} \begin{cases} \end{cases} \begin{aligned} \end{aligned}",
    r"\lim \left \right r_1 \leftrightarrow ² ₁ √ （ 的 sqrt 1e5",
)
PIECES = [piece for line in SPELLINGS for piece in line.split()]
READERS = {
    "term": lambda text: read_term(text, LATEX),
    "typed": lambda text: read_formula(text, PLAIN),
    "formula": read_formula,
    "notes": lambda text: Reader(text, "fgh", plain=False).statements(),
}


def is_read_or_located(reader, text):
    try:
        return READERS[reader](text) is not None
    except ReadError as error:
        return 0 <= error.at <= len(text) and bool(str(error))
    except LimitError:
        return True


@pytest.mark.parametrize("reader", READERS)
def test_any_run_of_tokens_is_read_or_refused_with_a_place(reader):
    rng = random.Random(reader)
    texts = (" ".join(rng.choices(PIECES, k=rng.randint(0, 12))) for _ in range(4000))
    assert [text for text in texts if not is_read_or_located(reader, text)] == []


@given(st.text(max_size=30), st.sampled_from(sorted(READERS)))
def test_any_text_is_read_or_refused_with_a_place(text, reader):
    assert is_read_or_located(reader, text)


def grown(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    return st.one_of(
        several.map(t.Add),
        st.builds(t.Mul, several, st.sampled_from(["", "times", "cdot"])),
        st.builds(t.Frac, parts, parts),
        st.builds(build.power, parts, st.sampled_from([2, 3, -1])),
        st.builds(build.call, st.sampled_from(["abs", "sin", "sqrt"]), parts),
        st.builds(lambda a, b: build.det(build.matrix([[a, 1], [b, 2]])), parts, parts),
        parts.map(t.Neg),
        parts.map(t.Group),
    )


NAMES = [t.Sym("x"), t.Sym("f"), t.Sym("d"), t.Sym("r"), build.sym("λ", 1), build.sym("y", accent="hat")]
NUMBERS = st.fractions(-12, 12, max_denominator=4).map(t.Num) | st.just(t.Num(Fraction(5, 2), 2))
TERMS = st.recursive(NUMBERS | st.sampled_from(NAMES), grown, max_leaves=8)


def value(term):
    try:
        return Evaluator(Scope(), lambda _, name: Fraction(2 + NAMES.index(name)))(term)
    except StepsolveError as error:
        return error.message.key


@settings(max_examples=400)
@given(TERMS, st.sampled_from(["zh", "en"]))
def test_a_printed_term_reads_back_as_itself(term, lang):
    """Brackets that change nothing are not kept, so the terms are compared by value, and exactly from then on."""
    dialect = type(LATEX)(functions=())
    once = read_term(latex(term, Style(lang)), dialect)
    assert value(once) == value(term)
    twice = read_term(latex(once, Style(lang)), dialect)
    assert read_term(latex(twice, Style(lang)), dialect) == twice
