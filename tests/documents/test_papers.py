import json

import pytest

PAPER = r"""# Quiz
> Ten marks each.
? Given $A=\begin{pmatrix}1&2\\3&4\end{pmatrix}$, find $A^{-1}$ for \$5 & 100%.
inverse "1 2; 3 4"
? How large is $|A|$?
det "7 2; 3 5"
practice rank --count 2
practice find --count 1
"""


@pytest.fixture
def paper(cli, tmp_path):
    def run(*options, text=PAPER, format="md"):
        (path := tmp_path / "quiz.sheet").write_text(text, encoding="utf-8")
        return cli("sheet", path, "--format", format, "--lang", "en", *options)

    return run


def test_one_sheet_gives_the_paper_the_answers_and_the_key(paper):
    questions, answers, key = (paper("--part", part)[1] for part in ("questions", "answers", "key"))
    assert all("Quiz" in text and "5." in text for text in (questions, answers, key))
    assert "Name:" in questions and "29" not in questions and "Solution" not in questions
    assert "29" in answers and "Solution" not in answers and "Ten marks" not in answers
    assert "How large is" in questions and "How large is" in key and "Solution" in key
    assert key == paper()[1]


def test_the_wording_is_followed_by_only_the_data_that_it_lacks(paper):
    questions = paper("--part", "questions")[1]
    assert questions.count(r"1&2\cr 3&4") == questions.count(r"7&2\cr 3&5") == 1


def test_the_paper_in_json_gives_no_answer_away(paper):
    items = json.loads(paper("--part", "questions", format="json")[1])["items"]
    solutions = [item["solution"] for item in items if "solution" in item]
    assert len(solutions) == 5 and not any("answer" in solution for solution in solutions)
    assert {step["role"] for solution in solutions for step in solution["steps"]} == {"problem"}


def test_a_seed_changes_only_the_practice_lines(paper):
    first, again, second = (paper("--part", "questions", "--seed", seed)[1] for seed in (1, 1, 2))
    assert first == again != second
    assert first.partition("Ten marks")[2].partition("3.")[0] == second.partition("Ten marks")[2].partition("3.")[0]


def test_wording_stays_text_in_latex(paper):
    assert r"\$5 \& 100\%" in paper("--part", "questions", format="tex")[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('? It costs $5\ndet "1 2; 3 4"', ":1: The wording has a dollar sign"),
        ('det "1 2; 3 4"\n? And then?', ":2: No problem follows"),
        ('? $\\frac{1}$\ndet "1 2; 3 4"', "cannot be read"),
        ("practice det -o a.pdf", "practice takes"),
        ("practice poems", "poems"),
    ],
)
def test_a_bad_line_is_named(paper, text, cause):
    status, _, error = paper(text=text)
    assert status == 2 and cause in error


def test_how_the_input_was_read_goes_beside_the_paper(paper):
    _, out, error = paper(text='det "e 0; 0 1"')
    assert "real parameter" in error and "real parameter" not in out
