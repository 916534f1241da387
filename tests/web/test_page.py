"""Both halves of the page, driven in Chromium."""

import json
from pathlib import Path
from urllib.parse import parse_qs

import numpy as np
import pytest
from playwright.sync_api import expect

from stepsolve.web.forms import page_data

RELEASED_LINKS = (Path(__file__).parents[1] / "released" / "samples" / "links.txt").read_text().split()
PHONE = {"width": 360, "height": 720}
UNLABELLED = """() => [...document.querySelectorAll("input, select, textarea, button, summary")]
  .filter((each) => !(each.ariaLabel || each.labels?.length || each.matches("button, summary") && each.textContent))
  .map((each) => each.outerHTML)"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def cells(page):
    return page.locator("#fields .cells div").evaluate_all("rows => rows.map(r => [...r.children].map(c => c.value))")


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_label("Row 1, column 1").first.press("ControlOrMeta+v")


def solve(page):
    with page.expect_response("**/api/solve*") as reply:
        press(page, "Show the steps")
    expect(page.locator("#paper")).to_have_attribute("aria-busy", "false")
    return reply.value


def downloaded(page, name):
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        press(page, name)
    return download.value.suggested_filename, download.value.path().read_bytes()


def answer(page):
    return json.loads(downloaded(page, "JSON")[1])["answer"]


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


@pytest.mark.parametrize(("entry", "cause"), [("", "Fill in this entry"), ("1 2", "holds one entry")])
def test_a_cell_is_never_guessed(page, entry, cause):
    (cell := page.get_by_label("Row 2, column 2")).fill(entry)
    press(page, "Show the steps")
    expect(cell).to_be_focused()
    assert cause in cell.evaluate("cell => cell.validationMessage")


def test_an_error_is_shown_as_text_and_the_input_stays(page):
    solve(page)
    press(page, "As text")
    page.get_by_role("textbox", name="Matrix").fill("<b>1 2; 3 4")
    solve(page)
    expect(page.get_by_role("alert")).to_contain_text("<b>1")
    expect(page.locator("#steps")).to_be_hidden()
    expect(page.get_by_role("textbox", name="Matrix")).to_have_value("<b>1 2; 3 4")


def test_steps_are_revealed_one_at_a_time(page):
    solve(page)
    sections, final = page.locator("#steps section:visible"), page.locator("#steps .answer")
    every = sections.count()
    press(page, "One at a time")
    expect(sections).to_have_count(1)
    press(page, "Next step")
    page.keyboard.press("Enter")
    expect(sections).to_have_count(3)
    expect(final).to_be_hidden()
    press(page, "Show the rest")
    expect(sections).to_have_count(every)
    expect(final.locator("math").first).to_be_visible()


def test_latex_is_copied_and_a_pdf_downloaded(page, cli):
    paste(page, "2 1; 7 4")
    solve(page)
    press(page, "Copy LaTeX")
    expect(page.locator("#toast")).to_have_text("Copied")
    printed = cli("inverse", "2 1; 7 4", "--format", "tex", "--fragment")[1]
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == printed.splitlines()
    name, content = downloaded(page, "PDF")
    assert name == "inverse.pdf" and content.startswith(b"%PDF")


def test_a_link_shares_the_problem(page):
    paste(page, "a+1 1; 0 2")
    solve(page)
    press(page, "Copy link")
    expect(page.locator("#toast")).to_have_text("Copied")
    steps, link = page.locator("#steps").text_content(), page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#steps")).to_have_text(steps)
    assert cells(page) == [["a+1", "1"], ["0", "2"]]


def test_the_form_of_a_link_is_pinned(page, address):
    page.goto(f"{address}#problem=solve&system=2+1%3B+1+3&system=3+5&method=cramer&detail=full&lang=zh")
    expect(page.locator("#steps h2")).to_contain_text("克拉默")
    expect(page.get_by_label("详略")).to_have_value("full")


@pytest.mark.parametrize("link", RELEASED_LINKS, ids=lambda link: link.partition("&")[0])
def test_a_released_link_opens_whole(page, address, link):
    with page.expect_request("**/api/solve*") as sent:
        page.goto(address + link)
    expect(page.locator("#steps .answer").first).to_be_visible()
    asked, linked = sent.value.post_data_json, parse_qs(link.removeprefix("#"))
    assert [asked["problem"], "en"] == linked.pop("problem") + linked.pop("lang")
    assert {name: asked["values"].get(name) for name in linked} == linked


def test_the_language_changes_and_what_was_typed_stays(page):
    paste(page, "5 1; 9 2")
    solve(page)
    press(page, "中文")
    expect(page.locator("#steps .answer")).to_contain_text("答案")
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    assert cells(page) == [["5", "1"], ["9", "2"]]


def test_ones_own_matrix_is_kept_for_another_problem(page):
    paste(page, "5 1; 9 2")
    page.get_by_label("Problem", exact=True).select_option("det")
    solve(page)
    assert answer(page)["det"]["exact"] == "1"


def test_a_table_is_pasted_with_its_headings(page):
    page.get_by_label("Problem", exact=True).select_option("ols")
    press(page, "Clear")
    paste(page, "学时\t成绩\r\n1\t52\r\n2\t61\r\n4\t73\r\n")
    solve(page)
    expect(page.locator("#steps")).to_contain_text("学时")
    assert np.allclose(answer(page)["coefficients"]["approx"], np.polyfit([1, 2, 4], [52, 61, 73], 1)[::-1])


def test_inputs_are_added_and_removed(page):
    page.get_by_label("Problem", exact=True).select_option("calc")
    page.get_by_label("Expression").fill("A + C")
    page.get_by_role("button", name="Add another").first.click()
    page.keyboard.type("C=1 0; 0 1")
    press(page, "Remove Its matrices 2")
    assert solve(page).request.post_data_json["values"]["let"] == ["A=1 2; 3 4", "C=1 0; 0 1"]
    assert answer(page)["value"]["exact"] == [["2", "2"], ["3", "5"]]


def test_a_slow_problem_can_be_stopped(page):
    page.route("**/api/solve*", lambda route: None)
    press(page, "Show the steps")
    with page.expect_event("requestfailed"):
        press(page, "Stop")
    expect(page.get_by_role("button", name="Show the steps")).to_be_focused()


def test_the_form_of_every_example_is_labelled_and_asks_for_that_example(page):
    page.route("**/api/solve*", lambda route: route.fulfill(status=422, json={"error": "-"}))
    for form in page_data("en")["problems"]:
        page.get_by_label("Problem", exact=True).select_option(form["name"])
        assert page.evaluate(UNLABELLED) == []
        defaults = {each["name"]: [each["default"]] for each in form["fields"]}
        for number, example in enumerate(form["examples"], 1):
            with page.expect_request("**/api/solve*") as sent:
                page.get_by_role("button", name=f"Example {number}", exact=True).dispatch_event("click")
            assert defaults | sent.value.post_data_json["values"] == defaults | example


def test_notes_are_marked_as_one_types(page):
    page.get_by_role("tab", name="Solve").press("ArrowRight")
    notes, summary = page.get_by_label("Your notes"), page.locator("#summary")
    notes.press_sequentially("First\n\n$2\\times 3 = 5$")
    expect(summary).to_have_text("1 wrong")
    expect(page.locator("#marked math").first).to_be_visible()
    page.locator("#marked [data-line]").first.click()
    assert notes.evaluate("area => area.value.slice(area.selectionStart, area.selectionEnd)") == "$2\\times 3 = 5$"
    page.locator("#marked .finding").press("Enter")
    page.keyboard.type("$2\\times 3 = 6$")
    expect(summary).to_have_text("1 shown to hold")
    page.reload()
    expect(summary).to_have_text("1 shown to hold")


@pytest.mark.parametrize(
    ("lang", "sample", "wrong"), [("en", "Insert a sample", "1 wrong"), ("zh", "插入示例", "错误 1")]
)
def test_the_sample_has_one_wrong_step(page, address, lang, sample, wrong):
    page.goto(f"{address}#check&lang={lang}")
    press(page, sample)
    expect(page.locator("#summary .wrong")).to_have_text(wrong)


def test_notes_stay_text(page):
    page.get_by_role("tab", name="Check").click()
    page.get_by_label("Your notes").fill('<h6 id="mine">x</h6>\n\n![a](a.png) $\\text{<i>}$ $1=1$')
    expect(page.locator("#marked")).to_contain_text('<h6 id="mine">')
    expect(page.locator("#marked :is(#mine, img, i)")).to_have_count(0)


def test_nothing_is_wider_than_a_phone(page):
    page.set_viewport_size(PHONE)
    paste(page, "; ".join(" ".join(str((3 * i + j * j) % 7 + (i == j)) for j in range(8)) for i in range(8)))
    page.get_by_label("Method").select_option("gauss-jordan")
    solve(page)
    expect(page.locator("#steps h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.get_by_role("tab", name="Check").click()
    page.get_by_label("Your notes").fill("$$" + "+".join(["1"] * 60) + "=61$$")
    expect(page.locator("#summary")).to_have_text("1 wrong")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
