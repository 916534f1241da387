"""The command and the report: files as people save them, positions, formats and limits."""

import io
import json
import random
from pathlib import Path

import numpy as np
import pytest

import stepsolve
from stepsolve.limits import counted_cache, spend, work_budget
from stepsolve.messages.errors import LimitError
from stepsolve.notes import walker
from stepsolve.notes.interpret import context

HOMEWORK = (
    "# 作业\n\n设矩阵 $A=\\begin{pmatrix}1&2\\\\3&5\\end{pmatrix}$，我们先来计算它的行列式，再求它的逆矩阵。\n\n"
    "于是 $|A|=1\\times5-2\\times3=1$。\n"
)


def verdicts(text, **options):
    return [each.verdict for each in stepsolve.check(text, **options).findings]


def places(cli, path):
    status, out, _ = cli("check", path, "--format", "json")
    return status, [(each["line"], each["column"], each["verdict"]) for each in json.loads(out)["findings"]]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_encodings_and_line_ends_give_the_same_findings(cli, tmp_path, encoding, newline):
    path = tmp_path / "作业.md"
    path.write_bytes(HOMEWORK.replace("\n", newline).encode(encoding))
    assert places(cli, path) == (1, [(3, 7, "given"), (5, 8, "holds"), (5, 26, "wrong")])


def test_json_has_the_fixed_fields(cli, tmp_path):
    (path := tmp_path / "a.md").write_text("$2+2=5$")
    data = json.loads(cli("check", path, "--format", "json")[1])
    message = "the two sides are not equal; the left side is 4 and the right side is 5"
    finding = {"file": str(path), "cell": None, "line": 1, "column": 5, "verdict": "wrong", "code": "value"}
    assert data["findings"] == [finding | {"message": message, "fix": "4"}]
    assert data["summary"] == dict.fromkeys(("holds", "tested", "follows", "suspect", "given", "unchecked"), 0) | {
        "wrong": 1
    }


def test_the_caret_stands_under_the_sign_in_chinese_text(cli, tmp_path):
    (path := tmp_path / "a.md").write_text("所以 $2+2=5$", "utf-8")
    assert cli("check", path)[1].splitlines()[2:4] == [" 1 | 所以 $2+2=5$", "   |          ^"]


def test_a_sign_inside_a_macro_argument_keeps_its_column():
    (finding,) = stepsolve.check("\\newcommand{\\eq}[1]{#1}\n$\\eq{1+1=3}$").findings
    assert (finding.line, finding.column, finding.verdict) == (2, 9, "wrong")


def test_a_notebook_keeps_definitions_across_cells_and_skips_code(cli, tmp_path):
    cells = [("markdown", "$B=(1,2)^T$"), ("code", "# $1+1=3$"), ("markdown", ["Its length:\n", "so $B^TB=6$"])]
    (path := tmp_path / "a.ipynb").write_text(json.dumps({"cells": [{"cell_type": k, "source": s} for k, s in cells]}))
    found = [(each.cell, each.line, each.column, each.verdict) for each in stepsolve.check(path).findings]
    assert found == [(1, 1, 3, "given"), (3, 2, 9, "wrong")]
    path.write_text("[1, 2")
    assert cli("check", path)[::2] == (2, f"stepsolve: {path} is not a valid Jupyter notebook.\n")


def test_a_folder_gives_the_same_report_with_several_jobs(cli, tmp_path):
    for name, text in {"a.md": "$1+1=2$", "b.tex": "\\(2+2=5\\) % $1=2$", "c.txt": "3*3=9", "d.py": "$1=2$"}.items():
        (tmp_path / name).write_text(text)
    alone = cli("check", tmp_path, "-v")
    assert alone[1].endswith("3 steps: 2 hold, 1 wrong; 0 givens\n")
    assert cli("check", tmp_path, "-v", "--jobs", 2) == alone


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"$7-2=5$")))
    assert places(cli, "-") == (0, [(1, 5, "holds")])


@pytest.mark.parametrize(
    ("formula", "status"),
    [("AB=BA", 1), ("tr(AB)=tr(BA)", 0), ("r(AB)=r(A)", 1), ("x+y=1", 1), ("A=A^T", 1), ("$x^2\\ge0$", 0)]
    + [("sqrt(x**2)=x", 1), ("det(-A)=det(A)", 1), ("x^2=1 => x=1", 1), ("-x<=abs(x)", 0), ("2+2", 2)],
)
def test_one_formula_is_a_claim(cli, formula, status):
    assert cli("check", "-e", formula)[0] == status


def test_bad_input_names_its_cause(cli, tmp_path):
    (path := tmp_path / "a.md").write_text("$1=1$")
    for arguments, cause in [((), "Name a file"), (("no.md",), "no.md"), ((path, "-o", path), "overwrite")]:
        status, _, error = cli("check", *arguments)
        assert (status, cause in error) == (2, True)
    assert path.read_text() == "$1=1$"


def test_a_string_is_never_a_path(tmp_path):
    (path := tmp_path / "a.md").write_text("$1+1=3$")
    assert (stepsolve.check(str(path)).ok, stepsolve.check(Path(path)).ok) == (True, False)


def test_html_marks_each_formula_and_keeps_markup_as_text():
    page = stepsolve.check("<script>x</script> ![a](b.png) $1+1=2$, $2+2=5$ $\\text{<b>}=\\blob$").html()
    assert ('class="formula holds"' in page, 'class="finding wrong"' in page) == (True, True)
    assert [tag for tag in ("<script", "<img", "<b>}") if tag in page] == []


def test_an_interrupt_leaves_no_file(cli, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    (path := tmp_path / "a.md").write_text("$1=1$")
    monkeypatch.setattr(walker.Walker, "walk", interrupt)
    assert cli("check", path, "-o", tmp_path / "report.html")[0] == 130
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "text",
    [
        "$9^{9^{9^9}}=1$",
        "$9^9^9^9=1$",
        f"${'(' * 50_000}1{')' * 50_000}=1$",
        f"${'{' * 50_000}1{'}' * 50_000}=1$",
        "$\\sum_{k=1}^{10^{12}}\\frac1k=1$",
        "\\newcommand{\\again}{\\again}$\\again=1$",
        "\\newcommand{\\twice}{\\twice\\twice}$\\twice=1$",
        "$(a+b+c+d+f+g)^{15000}=(a+b+c+d+f+g)^{14999}(a+b+c+d+f+g)$",
        "$\\int_0^1 9^{9^{9^9}}dx=1$",
        "$100000000!=1$",
    ],
    ids=lambda text: text[:30],
)
def test_a_formula_past_a_limit_costs_only_itself(text):
    found = verdicts(f"{text}\n\n$2+2=5$")
    assert found[0] in ("unchecked", "given")
    assert found[1:] == ["wrong"]


def test_what_is_remembered_does_not_grow_with_the_notes(monkeypatch):
    monkeypatch.setattr(context, "MOST_NAMES", 20)
    notes = "\n\n".join(f"$a_{{{k}}}={k}$, $u_{{{k}}}+v_{{{k}}}>1$" for k in range(2 * context.MOST_NAMES))
    reader = walker.Walker(walker.Notes("a", "md", notes), walker.Ledger())
    assert sum(len(each.marks) for each in reader.walk()) == 4 * context.MOST_NAMES
    assert len(reader.context.scope.names) == context.MOST_NAMES
    assert len(reader.context.conditions) == context.MOST_CONDITIONS


def test_products_are_judged_as_numpy_judges_them():
    def written(matrix):
        return "\\begin{bmatrix}" + "\\\\".join("&".join(map(str, row)) for row in matrix) + "\\end{bmatrix}"

    rng = np.random.default_rng(0)
    for _ in range(30):
        rows, inner, columns = rng.integers(1, 5, 3)
        a, b = rng.integers(-9, 10, (rows, inner)), rng.integers(-9, 10, (inner, columns))
        claimed = a @ b + (rng.random((rows, columns)) < 0.15)
        text = f"Let $A={written(a)}$ and $B={written(b)}$. Then $AB={written(claimed)}$."
        assert stepsolve.check(text).ok == np.array_equal(a @ b, claimed)


def test_damaged_notes_still_give_a_report():
    rng = random.Random(0)
    lines = [
        line
        for path in sorted(Path(__file__).parent.glob("cases/*.md"))
        for line in path.read_text("utf-8").split("\n")
    ]
    short = [line for line in lines if "$" in line and len(line) < 160]
    for _ in range(150):
        text = rng.choice(short)
        at, donor = rng.randrange(len(text)), rng.choice(short)
        start = rng.randrange(len(donor))
        damaged = text[:at] + donor[start : start + rng.randrange(9)] + text[at + rng.randrange(5) :]
        assert all(1 <= each.column <= len(damaged) for each in stepsolve.check(damaged).findings), damaged


@pytest.mark.parametrize("formula", [r"e^{2ix}\ge0", r"e^{2\sqrt{-1}x}\ge0", r"\exp(ix)>0"])
def test_a_phase_has_no_sign(cli, formula):
    assert "1 step: 1 unchecked" in cli("check", "-e", formula, "--lang", "en")[1]


def test_a_finding_shows_fonts_and_accents_as_they_were_written():
    (finding,) = stepsolve.check(
        r"$(\mathcal{D}+\dot x)^2=\mathcal{D}^2-2\mathcal{D}\dot x+\dot x^2$", lang="en"
    ).findings
    assert "2𝒟ẋ" in finding.message


def test_work_that_was_cached_costs_the_budget_as_much_again():
    @counted_cache(4)
    def costly(units):
        spend(units)
        return units

    for _ in range(2):
        with work_budget(10):
            assert costly(7) == 7
            with pytest.raises(LimitError):
                spend(4)
        with pytest.raises(LimitError), work_budget(6):
            costly(7)
