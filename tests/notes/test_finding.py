"""Which stretches of notes are taken for mathematics."""

import json

import pytest

from stepsolve.notes.read.formulas import find_formulas
from stepsolve.notes.read.macros import Macros
from stepsolve.notes.read.sources import notes_of, visible
from stepsolve.notes.report.findings import Passage, Report


def spans(text, kind="md"):
    notes = notes_of(text, "notes", kind)
    shown = Macros().collect(visible(notes)[0])
    assert len(shown) == len(notes.text)
    found = find_formulas(shown, bare_lines=kind != "tex").spans
    assert all(len(each.text) == each.end - each.start for each in found)
    return found


def formulas(text, kind="md"):
    return [" ".join(each.text.split()) for each in spans(text, kind)]


def unread(text, kind="md"):
    return [(at, key) for at, name, key in visible(notes_of(text, "notes", kind))[1] if name == "unread"]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": each} for each in cells]})


@pytest.mark.parametrize(
    "text",
    [
        "So $`6*7=48`$ here.",
        "So {math}`6*7=48` here.",
        "So \\\\(6*7=48\\\\) here.",
        "\\\\[6*7=48\\\\]",
        "So $ 6*7=48 $ here.",
        "So \\ensuremath{6*7=48} here.",
        "!!! note\n\n    $$6*7=48$$",
        '??? tip "Title"\n\n    Words first.\n\n    Then 6*7=48.\n\n        code = 1',
        ":::{note}\n$6*7=48$\n:::",
        "```{note}\n:class: a=1\n$6*7=48$\n```\n\n```\nx = 1\n```",
        "````{prf:theorem} Title\n```{math}\n:label: a\n6*7=48\n```\n````",
        "```math\n6*7=48\n```",
        "> ```math\n> 6*7=48\n> ```",
        "Words.\n\n    $$6*7=48$$",
        "1. Words.\n\n        $$\n        6*7=48\n        $$",
        "Words.\n\n    所以$6*7=48$。",
        "- Words.\n\n    More words, $6*7=48$.",
        "<details>\n<summary>Answer</summary>\n\n    Words.\n\n    So 6*7=48\n</details>",
        '<table>\n  <tr>\n\n      <td width="3">$6*7=48$</td></tr></table>',
        '<script type="math/tex">6*7=48</script>',
        "<!-- never closed\n\n$6*7=48$\n\n<!-- x = 1 -->",
        "It`s $6*7=48$ and that`s all.",
        "``Quoted'' $6*7=48$ and ``again''.",
        "$$6*7=48\n\nSome more words here.",
        "$$6*7=48$ and so on.",
        "\\begin{align}\n6*7=48\n\nSome more words here.",
        "$$6*7=48 % since x=1\n$$",
    ],
)
def test_a_formula_is_found_however_it_is_marked_up(text):
    assert formulas(text) == ["6*7=48"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$$\n1+1=2\\\\\n\n    6*7=48\n$$", ["1+1=2\\\\ 6*7=48"]),
        ("```{math}\n1+1=2\n\n2+2=4\n```", ["1+1=2\\\\2+2=4"]),
        ("$$1+1=3\n\nSome words between them.\n\n$$2+2=4$$", ["1+1=3", "2+2=4"]),
        ("$x=1 \\text{ if $y$ is odd}$", ["x=1 \\text{ if $y$ is odd}"]),
        ("$area of disc = \\pi r^2$", ["area of disc = \\pi r^2"]),
        ("$.5+.5=2$", [".5+.5=2"]),
        ("$50 % \\times 80=40$", ["50 % \\times 80=40"]),
        ("$7 % 2=1$", ["7 ¤ 2=1"]),
        ("\\\\(\\\\frac12=x\\_1\\\\)", ["\\frac12=x _1"]),
        ("Let A = \\begin{pmatrix}\n1&2\\\\\n3&4\n\\end{pmatrix}.",
         ["A = \\begin{pmatrix} 1&2\\\\ 3&4 \\end{pmatrix}"]),
        ("So $2+3$ = 6.", ["2+3 = 6"]),
        ("Let A = [[1,2],[3,4]]. Then det A = 1*4-2*3 = 2, so A is invertible.",
         ["A = [[1,2],[3,4]]", "det A = 1*4-2*3 = 2"]),
        ("行列式 det A＝1*4-2*3＝2，所以A可逆", ["det A=1*4-2*3=2"]),
        ("C11 = -24, C12 = 20, C13 = -5", ["C11 = -24, C12 = 20, C13 = -5"]),
        ("代数余子式A11=4，A12=-3", ["A11=4,A12=-3"]),
        ("The rank of A = 2, n = 3", ["n = 3"]),
        ("(2) (3) = 6", ["(2) (3) = 6"]),
        ("2 *3* 4 = 24", ["2 *3* 4 = 24"]),
        ("C11 = -24 C12 = 20", ["C11 = -24,C12 = 20"]),
        ("- **Step 2:** A^-1 = (1/3)[2 -1; -1 2] ✓", ["A^-1 = (1/3)[2 -1; -1 2]"]),
        ("2. adj(A) = [4 -2; -3 1]", ["adj(A) = [4 -2; -3 1]"]),
        ("(a) 2**3 = 8", ["2**3 = 8"]),
        ("2x+3 = 7 => 2x = 4 ⇒ x = 2", ["2x+3 = 7 => 2x = 4 ⇒ x = 2"]),
        ("x^2 = 1 => x = 1 or -1", ["x^2 = 1 => x = 1, -1"]),
        ("(x+1)^2\n= x^2+2x+1\n\n= 4", ["(x+1)^2 = x^2+2x+1 = 4"]),
        ("x = 1 + 2 +\n3 = 6", ["x = 1 + 2 + 3 = 6"]),
        ("x = 1 + 2\n  + 3 = 6", ["x = 1 + 2 + 3 = 6"]),
        ("The determinant of A = 1*4-2*3 = 2 (nonzero).", ["1*4-2*3 = 2"]),
        ("Area = 3*4 = 12 = 1 dozen", ["3*4 = 12"]),
        ("So det A = 2, A is invertible.", ["det A = 2"]),
        ("2*(3+4 = 14", ["2*(3+4 = 14"]),
        ("2+3 = 5    (1)", ["2+3 = 5"]),
        ("| sum | 2+3 = 5 |", ["2+3 = 5"]),
        ("2<sup>3</sup> = 8", ["2^{3} = 8"]),
        ("A = [1 2 3]\n    [4 5 6]", ["A = [1 2 3; 4 5 6]"]),
        ("A =\n[[1 2]\n [3 4]]", ["A = [1 2; 3 4]"]),
        ("A = [[1, 2],\n     [3, 4]]", ["A = [[1, 2], [3, 4]]"]),
        ("A = [1 2\n     3 4]", ["A = [1 2; 3 4]"]),
        ("[1 2]\n[3 4]\nSwap rows 1 and 2:\n[3 4]\n[1 2]", ["[1 2; 3 4]", "[3 4; 1 2]"]),
        ("[1 2; 3 4]\n-> [1 2; 0 -2]", ["[1 2; 3 4]", "[1 2; 0 -2]"]),
        ("u = [1 2]\nv = [3 4]", ["u = [1 2]", "v = [3 4]"]),
    ],
)  # fmt: skip
def test_formulas(text, expected):
    assert formulas(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "50% of 80 = 40", "2 times 3 = 6", "3 km + 2 km = 5 km", "area of 3 squares = 12", "第2行 - 第1行 = 0",
        "3个 + 2个 = 5个", "version 2 = 3", "sqrt of 4 = 2", "Apples cost $3, so 3+4=8 is what I paid: $8",
        "width=100 height=50", "See https://example.org/?a=1+1=3.", '<img src="a.png" w=1 h=2>', "run --n=3",
        "the sum of 1, 2, 3 = 6", "the sum of 2 and 3 = 5", "7/2 = 3 remainder 1", "2*500 = 1 thousand",
        "2*2 = 2的平方", "2乘以3+1=7", "negative 3 + 5 = 2", "rank of A = 2", "determinant A = 2", "so 2*3 = 6!",
        "3 = 1 (apple) + 2 (pears)", "plot(size=2, n=3)", "x == 1", "n += 1", "1+1=\n2+2=", "Title\n=====",
        "[1] A book\n[2] Another", "- [x] done\n- [ ] not", "[a link](page?x=1)", "learning_rate: lr_max = big",
        "Words.\n\n    x = 1 + 1\n    y = 2", 'Words.\n\n    print("$1+1=3$")', "Words.\n\n    echo $a=$b",
        "```{python}\nx = 1\n```", "```{code-cell}\nx = 1\n```", "~~~\n$1+1=3$\n~~~", "Use `$1+1=3$` for it.",
    ],
)  # fmt: skip
def test_no_fragment_and_no_code_is_a_formula(text):
    assert formulas(text) == []


def test_typed_text_beside_a_formula_is_no_relation_of_its_own():
    assert formulas("$a$ + 2 = 5 and the rank of $A$ = 2") == ["a", "A"]


def test_only_a_whole_line_is_a_display():
    assert [(each.plain, each.display) for each in spans("1. x = 2.\n\nThen y = 3 too.")] == [
        (True, True),
        (True, False),
    ]


@pytest.mark.parametrize("first", ["```python\nx = 1", "<!-- open", "$$", "<pre>", "\\begin{align}"])
def test_each_cell_is_read_on_its_own(first):
    assert formulas(notebook(first, "$$6*7=48$$", "--> </pre> \\end{align}"), "ipynb") == ["6*7=48"]


def test_latex_displays_under_other_names():
    text = "\\def\\be{\\begin{equation}}\\def\\ee{\\end{equation}}\\be 1=2\\ee and \\begin{dmath}3=4\\end{dmath} x=1"
    assert formulas(text, "tex") == ["1=2", "3=4"]


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("Words.\n```\ncode\n\n$1+1=3$", "md", [(7, "check.unclosed-block")]),
        ("```py\ncode\n\n$1+1=3$\n\n```py\ncode\n```", "md", [(0, "check.unclosed-block")]),
        ("```\nx = 1", "md", []),
        ("\\begin{verbatim}\n$1+1=3$", "tex", [(0, "check.unclosed-block")]),
        ("[1 2] * [5 6] = [19 22]\n[3 4]   [7 8]   [43 50]", "txt", [(0, "check.tangled-matrices")]),
        ("    [1 2]\nA = [3 4]\n    [5 6]", "txt", [(4, "check.tangled-matrices")]),
    ],
)
def test_what_is_left_out_is_reported(text, kind, expected):
    assert (unread(text, kind), formulas(text, kind)) == (expected, [])


def test_the_page_shows_typed_formulas_and_admonitions_as_they_are():
    passages = [
        Passage("a", "!!! note\n\n    Of 2*3 or 4*5, <b>\n\n    ", "2^10<1*4-2*3", plain=True),
        Passage("a", "\n\n```{tip}\n", "x=1"),
        Passage("a", "\n```\n"),
    ]
    page = Report([], "en", passages).html()
    assert "2^10&lt;1*4-2*3" in page and "2*3 or 4*5, &lt;b&gt;" in page and "<pre>" not in page
