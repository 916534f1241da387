"""Forms, in Chromium: only what she gave is solved, and an error shows where it is."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from stepsolve.web.forms import page_data
from tests.web.driving import (
    answer,
    as_typed,
    boxes,
    cell,
    cells,
    choose,
    downloaded,
    paste,
    paste_cells,
    press,
    settle,
    solve,
    texts,
)

PHONE = {"width": 360, "height": 720}
UNLABELLED = """() => [...document.querySelectorAll("input, select, textarea, button, summary")]
  .filter((each) => !(each.ariaLabel || each.labels?.length || each.matches("button, summary") && each.textContent))
  .map((each) => each.outerHTML)"""


def test_a_matrix_is_typed_and_solved_by_keyboard_alone(page):
    for name in ("Remove the last row", "Remove the last column"):
        page.get_by_role("button", name=name).press("Enter")
        expect(page.get_by_role("button", name=name)).to_be_focused()
    page.get_by_label("Row 1, column 1").select_text()
    for text, key in (("-1", "Tab"), ("1 / 2", "ArrowDown"), ("4", "Shift+Tab"), ("3", "Enter")):
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.get_by_role("region", name="Solution")).to_be_focused()
    assert np.allclose(answer(page)["inverse"]["approx"], np.linalg.inv([[-1, 0.5], [3, 4]]))


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("2\t1\r\n7\t4\r\n", True),
        ("2 1; 7 4", True),
        ("[[2, 1],\n [7, 4]]", True),
        ("2 1\n7 4", True),
        (r"\begin{bmatrix}2&1\\7&4\end{bmatrix}", False),
        ("np.array([[2,1],[7,4]])", False),
        ("2，1；7，4", False),
    ],
)
def test_a_pasted_matrix_fills_the_grid_or_stays_text(page, text, grid):
    paste(page, text)
    assert cells(page) == ([["2", "1"], ["7", "4"]] if grid else [])
    solve(page)
    assert answer(page)["inverse"]["exact"] == [["4", "-1"], ["-7", "2"]]


def test_latex_is_copied_and_a_pdf_downloaded(page, cli):
    paste(page, "2 1; 7 4")
    solve(page)
    press(page, "Copy LaTeX")
    expect(page.locator("#toast")).to_have_text("Copied")
    printed = cli("inverse", "2 1; 7 4", "--format", "tex", "--fragment")[1]
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == printed.splitlines()
    name, content = downloaded(page, "PDF")
    assert name == "inverse.pdf" and content.startswith(b"%PDF")


def test_nothing_is_wider_than_a_phone(page):
    page.set_viewport_size(PHONE)
    paste(page, "; ".join(" ".join(str((3 * i + j * j) % 7 + (i == j)) for j in range(8)) for i in range(8)))
    page.get_by_label("Method").select_option("gauss-jordan")
    solve(page)
    expect(page.locator("#steps h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for wide in (page.locator("#fields .scroll"), page.locator("#steps [data-scrolls]").first):
        assert "scrolls" in wide.evaluate("box => getComputedStyle(box, '::after').content")
    page.get_by_role("tab", name="Check").click()
    page.get_by_label("Your notes").fill("$$" + "+".join(["1"] * 60) + "=61$$")
    expect(page.locator("#summary")).to_have_text("1 wrong")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_form_of_every_example_is_labelled_and_asks_for_that_example(page):
    page.route("**/api/solve*", lambda route: route.fulfill(status=422, json={"error": "-"}))
    for form in page_data("en")["problems"]:
        choose(page, form["name"])
        assert page.evaluate(UNLABELLED) == []
        defaults = {each["name"]: [each["default"]] for each in form["fields"]}
        for number, example in enumerate(form["examples"], 1):
            with page.expect_request("**/api/solve*") as sent:
                page.get_by_role("button", name=f"Example {number}", exact=True).dispatch_event("click")
            assert defaults | as_typed(sent.value.post_data_json["values"]) == defaults | example


@pytest.mark.parametrize(
    ("entry", "cause"), [("", "is empty"), ("1 2", "“1 2” in row 2"), ("sqrt(2", "“)”"), ("3-", "“3-” in row 2")]
)
def test_a_bad_cell_is_marked_and_named(page, entry, cause):
    paste(page, "1 2; 3 4")
    cell(page, 2, 1).fill(entry)
    solve(page)
    expect(cell(page, 2, 1)).to_be_focused()
    expect(cell(page, 2, 1)).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#field-matrix [role=alert]")).to_contain_text(cause)
    cell(page, 2, 1).fill("3")
    expect(page.locator("[aria-invalid]")).to_have_count(0)


def test_an_error_marks_its_box_in_the_pages_language(page):
    choose(page, "kkt")
    boxes(page, "function").fill("x^2")
    boxes(page, "st").fill("x>=1")
    page.locator("#field-st").get_by_role("button", name="Add another").click()
    page.keyboard.type("x+(<b>2")
    press(page, "中文")
    solve(page, "开始求解")
    expect(boxes(page, "st").nth(1)).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#field-st [role=alert]")).to_contain_text("“x+(<b>2”")
    expect(page.locator("#solve-error")).to_contain_text("字符")


@pytest.mark.parametrize("with_html", [True, False])
def test_a_column_with_thousands_stays_a_column(page, with_html):
    choose(page, "norm")
    paste_cells(page, [["1,200"], ["3,400"]], with_html=with_html)
    assert cells(page) == [["1,200"], ["3,400"]]
    solve(page)
    expect(page.locator("#solve-error")).to_contain_text("choose its “Decimal mark”")
    page.get_by_label("Decimal mark").select_option("point")
    solve(page)
    assert answer(page)["l1"]["exact"] == "4600"


@pytest.mark.parametrize("with_html", [True, False])
def test_an_accounting_bracket_is_a_minus(page, with_html):
    choose(page, "det")
    paste_cells(page, [[1, "(5)"], [2, 3]], with_html=with_html)
    solve(page)
    expect(page.locator("#read-as")).to_have_text("“(5)” is read as -5.")
    assert answer(page)["det"]["exact"] == "13"


def test_only_the_html_shows_that_decimal_commas_are_one_column(page):
    paste_cells(page, [["1,5"], ["2,5"]])
    assert cells(page) == [["1,5"], ["2,5"]]


@pytest.mark.parametrize("with_html", [True, False])
@pytest.mark.parametrize(("expression", "field"), [("2A", "let"), ("2", "expression")])
def test_a_matrix_pasted_into_arithmetic_keeps_its_shape(page, expression, field, with_html):
    choose(page, "calc")
    boxes(page, "expression").press_sequentially(expression)
    paste_cells(page, [[1, 2], [3, 4]], boxes(page, field), with_html)
    solve(page)
    assert answer(page)["value"]["exact"] == [["2", "4"], ["6", "8"]]


def test_a_pasted_table_is_not_fitted_to_the_examples_values(page):
    choose(page, "ols")
    solve(page, "Example 1")
    rows = [[1, 7, 52], [2, 3, 61], [4, 9, 73], [5, 1, 70], [8, 2, 99]]
    paste_cells(page, [["学时", "年龄", "成绩"], *rows])
    page.get_by_role("combobox", name="Column to fit").select_option(label="学时")
    page.get_by_role("combobox", name="Columns of features").select_option(label="成绩")
    solve(page)
    hours, _, marks = zip(*rows, strict=True)
    assert np.allclose(answer(page)["coefficients"]["approx"], np.polyfit(marks, hours, 1)[::-1])


def test_ones_own_density_shows_its_fields_and_meets_no_sample(page):
    choose(page, "mle")
    solve(page, "Example 1")
    expect(boxes(page, "density")).to_be_hidden()
    page.get_by_label("Distribution", exact=True).select_option(label="Your own density")
    for name, text in (("density", "t*e^(-t*x)"), ("param", "t"), ("support", "x>0")):
        boxes(page, name).fill(text)
    assert set(solve(page).request.post_data_json["values"]) == {"density", "param", "support"}
    expect(page.locator("#steps .answer")).to_be_visible()


def test_a_new_function_keeps_the_rest_of_the_example_only_if_asked(page):
    choose(page, "grad")
    solve(page, "Example 1")
    boxes(page, "function").fill("x^3")
    assert texts(page, "wrt") == texts(page, "at") == []
    press(page, "Keep it")
    assert [texts(page, name) for name in ("function", "wrt", "at")] == [["x^3"], ["x", "y"], ["1 2"]]


def test_one_problem_does_not_inherit_the_constraints_of_another(page):
    choose(page, "kkt")
    boxes(page, "st").fill("x>=1")
    choose(page, "convex")
    assert texts(page, "st") == []


def test_a_system_says_which_is_a_and_which_is_b(page):
    choose(page, "solve")
    expect(page.get_by_role("group", name="Coefficient matrix A")).to_be_visible()
    paste(page, "3 5", cell(page, 1, 1, "#field-b"))
    solve(page)
    expect(page.locator("#field-A [role=alert]")).to_have_text("Fill in “Coefficient matrix A” first.")
    press(page, "Clear")
    paste(page, "2 1 3; 1 3 5")
    solve(page)
    expect(page.locator("#field-b [role=alert]")).to_contain_text("Fill in the right side b")
    press(page, "The last column of A is b")
    solve(page)
    assert answer(page)["particular"]["exact"] == ["4/5", "7/5"]


def assert_outdated(page):
    expect(page.locator("#outdated")).to_be_visible()
    expect(page.get_by_role("button", name="Copy LaTeX")).to_be_disabled()
    assert page.locator("#download").evaluate("menu => menu.inert")


def test_a_solution_for_another_input_says_so(page):
    paste(page, "1 2; 3 4")
    solve(page)
    held = []
    page.route("**/api/solve*", lambda route: held.append(route))
    cell(page, 1, 1).fill("5")
    assert_outdated(page)
    with page.expect_request("**/api/solve*"):
        press(page, "Show the steps")
    with page.expect_event("requestfailed"):
        press(page, "Stop")
    expect(page.get_by_role("button", name="Show the steps")).to_be_focused()
    assert_outdated(page)
    with page.expect_request("**/api/solve*"):
        press(page, "Show the steps")
    cell(page, 1, 1).fill("6")
    held[-1].continue_()
    settle(page)
    assert_outdated(page)
    cell(page, 1, 1).fill("5")
    expect(page.locator("#outdated")).to_be_hidden()


def test_problems_are_grouped_by_chapter_and_found_in_either_language(page):
    assert page.locator("#problem optgroup[label='Quadratic forms'] option").count() == 2
    for words, problem in (("施密特", "orthogonalize"), ("Lagrange multi", "extrema"), ("inverse", "inverse")):
        page.get_by_role("searchbox").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator("#problem")).to_have_value(problem)


def test_facts_are_added_one_by_one_and_typeset_as_read(page):
    choose(page, "find")
    boxes(page, "goals").fill("|2A|")
    boxes(page, "given").press_sequentially("A is 3x3\n|A|=2^10\nA is nice")
    readings = page.locator("#field-given .reading")
    expect(readings.nth(1).locator("msup")).to_have_text("210")
    expect(readings.nth(2)).to_contain_text("A is nice")
    press(page, "Remove Facts 3")
    solve(page)
    assert "8192" in json.dumps(answer(page))


def test_a_browser_set_to_chinese_opens_in_chinese(browser, address):
    with browser.new_context(locale="zh-CN") as context:
        (page := context.new_page()).goto(address)
        expect(page.get_by_role("button", name="开始求解")).to_be_visible()
