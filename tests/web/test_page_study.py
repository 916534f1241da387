"""Studying, and making a paper, in Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.driving import (
    boxes,
    cell,
    cells,
    choose,
    downloaded,
    paste,
    press,
    solve,
)


def verdict_on(page, work, text):
    page.locator(f"#{work}").fill(text)
    press(page, {"answer": "Mark my answer", "lines": "Judge my line"}[work])
    return page.locator(f"#{work}-verdict .verdict")


def test_her_answer_is_marked_while_the_solution_is_hidden(page):
    paste(page, "2 1; 7 4")
    solve(page, "Let me try")
    expect(page.locator("#steps section")).to_have_count(1)
    expect(verdict_on(page, "answer", "A^-1 = 4 -7; -1 2")).to_contain_text("transpose")
    expect(verdict_on(page, "answer", "not invertible")).to_have_text("not invertible: wrong.")
    expect(verdict_on(page, "answer", "4 -1\n-7 2")).to_contain_text("right")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("4 -1\n-7 2")
    expect(page.locator("#steps section")).to_have_count(1)


def test_her_next_line_is_judged_from_where_the_hint_ends(page):
    choose(page, "rref")
    paste(page, "1 2 3; 2 5 7; 1 3 5")
    solve(page, "Let me try")
    solve(page, "Hint: next step")
    expect(verdict_on(page, "lines", "-> 1 2 3; 0 1 1; 0 0 0")).to_have_text("This line is wrong.")
    expect(verdict_on(page, "lines", "-> 1 2 3; 0 1 1; 0 0 1")).to_have_text("This line is right.")


def test_a_hint_never_opens_two_cases(page):
    choose(page, "solve")
    paste(page, "a 1 1; 1 a 1; 1 1 a")
    paste(page, "1 a a^2", cell(page, 1, 1, "#field-b"))
    solve(page)
    solve(page, "One at a time")
    cases = [0]
    while page.locator("#onward").is_visible():
        solve(page, "Hint: next step")
        cases.append(page.locator("#steps").text_content().count("Case "))
    assert cases[-1] >= 3 and set(np.diff(cases)) == {0, 1}
    expect(page.locator("#steps .answer").first).to_be_visible()


def test_another_exercise_comes_with_its_solution_hidden(page):
    paste(page, "2 1; 7 4")
    solve(page)
    solve(page, "Another like it")
    matrix = np.array(cells(page), dtype=int)
    assert matrix.shape == (2, 2) and matrix.tolist() != [[2, 1], [7, 4]]
    expect(page.locator("#steps section")).to_have_count(1)
    typed = "; ".join(" ".join(f"{entry:.6f}" for entry in row) for row in np.linalg.inv(matrix))
    expect(verdict_on(page, "answer", typed)).to_contain_text("right")
    press(page, "Undo")
    assert cells(page) == [["2", "1"], ["7", "4"]]


@pytest.mark.parametrize(
    ("problem", "field", "text"), [("prove", "claim", "(AB)^T=B^TA^T"), ("extrema", "function", "x^3-3x")]
)
def test_a_formula_is_solved_from_its_form(page, problem, field, text):
    choose(page, problem)
    boxes(page, field).press_sequentially(f"{text}\n")
    expect(page.locator("#steps .answer").first).to_be_visible()


def test_a_teacher_makes_a_paper(page):
    paste(page, "2 1; 7 4")
    solve(page)
    press(page, "Add to the paper")
    page.get_by_role("tab", name="Paper").click()
    page.get_by_label("Title").fill("Week 3")
    page.get_by_label("Wording of item 1").fill("Invert $A$ (5 marks).")
    page.get_by_label("Draw exercises").select_option("det")
    press(page, "Add")
    press(page, "Remove item 1")
    press(page, "Put back the removed item")
    page.reload()
    expect(page.locator("#sheet .problem")).to_have_count(3)
    expect(page.locator("#sheet .problem").first).to_contain_text("(5 marks)")
    first = downloaded(page, "Markdown", "#preview")[1].decode()
    page.get_by_label("Version").fill("2")
    second = downloaded(page, "Markdown", "#preview")[1].decode()
    assert "Week 3" in first and "Answer" not in first and first.split("$$")[3:] != second.split("$$")[3:]
    press(page, "Answers")
    expect(page.locator("#sheet .answer")).to_have_count(3)
    name, content = downloaded(page, "PDF", "#preview")
    assert name == "answers.pdf" and content.startswith(b"%PDF")
