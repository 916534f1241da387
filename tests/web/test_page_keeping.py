"""Nothing typed is lost, in Chromium; and links."""

from pathlib import Path
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.web.driving import (
    answer,
    as_typed,
    cell,
    cells,
    choose,
    copied_link,
    paste,
    paste_cells,
    press,
    solve,
    write_notes,
)

RELEASED_LINKS = (Path(__file__).parents[1] / "released" / "samples" / "links.txt").read_text().split()
TYPED = [["5", "1"], ["9", "2"]]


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
    assert {name: as_typed(asked["values"]).get(name) for name in linked} == linked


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


def test_a_reload_keeps_what_was_typed_before_and_after_solving(page):
    cell(page, 1, 2).fill("sqrt(2")
    page.reload()
    expect(cell(page, 1, 2)).to_have_value("sqrt(2")
    paste(page, "5 1; 9 2")
    solve(page)
    cell(page, 2, 1).fill("8")
    page.reload()
    expect(page.locator("#outdated")).to_be_visible()
    assert cells(page) == [["5", "1"], ["8", "2"]]


def test_back_and_forward_keep_an_edit_and_the_link_follows(page):
    paste(page, "5 1; 9 2")
    solve(page)
    cell(page, 2, 1).fill("8")
    solve(page)
    cell(page, 2, 1).fill("7")
    for move, entry in ((page.go_back, "8"), (page.go_back, "9"), (page.go_forward, "8")):
        move()
        expect(cell(page, 2, 1)).to_have_value(entry)
        expect(page.locator("#outdated")).to_be_hidden()
        assert f"#problem=inverse&matrix=5+1%3B+{entry}+2&" in copied_link(page)
    page.go_forward()
    expect(cell(page, 2, 1)).to_have_value("7")


def test_other_problems_are_visited_and_the_matrix_is_still_there(page):
    paste(page, "5 1; 9 2")
    for problem in ("solve", "pca", "quadratic", "inverse"):
        choose(page, problem)
    assert cells(page) == TYPED
    for key in ["ArrowDown"] * 30 + ["ArrowUp"] * 30:
        page.locator("#problem").press(key)
    expect(page.locator("#problem")).to_have_value("inverse")
    assert cells(page) == TYPED


def test_a_paste_and_a_removed_row_are_undone(page):
    paste(page, "5 1; 9 2")
    paste_cells(page, [[7, 8]], cell(page, 2, 1))
    assert cells(page) == [["5", "1"], ["7", "8"]]
    page.keyboard.press("ControlOrMeta+z")
    assert cells(page) == TYPED
    paste_cells(page, [[7, 8, 9]])
    press(page, "Undo")
    press(page, "Remove the last row")
    page.reload()
    press(page, "Undo")
    assert cells(page) == TYPED
    press(page, "Redo")
    assert cells(page) == TYPED[:1]


def test_her_input_comes_back_after_examples_and_after_a_link(page, address):
    paste(page, "5 1; 9 2")
    solve(page, "Example 1")
    solve(page, "Example 2")
    press(page, "Undo")
    assert cells(page) == TYPED
    page.goto(f"{address}#problem=inverse&matrix=3")
    expect(cell(page, 1, 1)).to_have_value("3")
    press(page, "Undo")
    assert cells(page) == TYPED


def test_two_tabs_keep_their_own_notes(page, address):
    write_notes(page, "$1+1=2$")
    (other := page.context.new_page()).goto(address)
    write_notes(other, "$2+2=4$")
    other.close()
    page.reload()
    expect(page.get_by_label("Your notes")).to_have_value("$1+1=2$")
    page.get_by_label("Other notes").select_option(index=1)
    expect(page.get_by_label("Your notes")).to_have_value("$2+2=4$")
    expect(page.get_by_label("Other notes")).to_contain_text("$1+1=2$")


def test_a_sample_goes_under_her_notes_and_can_be_undone(page):
    write_notes(page, "$A=5$")
    press(page, "Insert a sample")
    expect(page.locator("#summary .wrong")).to_have_text("1 wrong")
    assert page.get_by_label("Your notes").input_value().startswith("$A=5$\n\n#")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.get_by_label("Your notes")).to_have_value("$A=5$")
