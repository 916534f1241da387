"""Checking notes, in Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.driving import (
    press,
    write_notes,
)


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


def test_plain_lines_are_typeset_as_read_and_stay_apart(page):
    write_notes(page, "2^10 = 1024\n1*4-2*3\n= 4-6\n= -3\n\n$1=1$\n$2=2$")
    formulas = page.locator("#marked .formula math")
    expect(formulas.first.locator("msup > :last-child")).to_have_text("10")
    lines = page.locator("#marked math:not(.finding *)")
    assert lines.all_text_contents() == ["210=1024", "1×4−2×3", "=4−6", "=−3", "1=1", "2=2"]
    assert min(np.diff([line.bounding_box()["y"] for line in lines.all()])) > 10
    expect(page.locator("#marked .formula.wrong")).to_have_text("=−3")


@pytest.mark.parametrize("between", ["\n", " "])
def test_the_wrong_row_of_a_block_is_marked_and_selected(page, between):
    rows = [r"2(3+4) &= 2\times 7", "&= 15", r"&= 3\times 5"]
    write_notes(page, "$$\\begin{aligned}" + f"\\\\{between}".join(rows) + "\\end{aligned}$$")
    expect(page.locator("#marked mtr.wrong")).to_have_text("=15")
    page.locator("#marked mtr.wrong mn").click()
    selected = page.get_by_label("Your notes").evaluate(
        "area => area.value.slice(area.selectionStart, area.selectionEnd)"
    )
    assert selected.strip() == "&= 15"


def test_the_counts_lead_to_the_findings_and_reasons_need_no_mouse(page):
    write_notes(page, "$1+1=3$\n\n$2+2=5$\n\n$1+=2$")
    for line in ("line 1", "line 3"):
        page.get_by_role("button", name="2 wrong").press("Enter")
        expect(page.locator(":focus")).to_contain_text(line)
    expect(page.locator(".finding.unchecked")).to_be_hidden()
    page.keyboard.press("Tab")
    expect(page.locator(".finding.unchecked")).to_be_visible()


def test_strict_is_a_switch(page):
    write_notes(page, "$x^2+1=2x$")
    lenient = page.locator("#summary").text_content()
    page.get_by_role("switch").check()
    expect(page.locator("#summary .wrong")).to_be_visible()
    assert "wrong" not in lenient


def test_findings_are_shown_as_they_come(page):
    """The first reply is made to say that it is only a part, and the next one is held."""

    def in_part(route):
        if not route.request.post_data_json["done"]:
            route.fulfill(json=route.fetch().json() | {"total": 4})

    page.route("**/api/check*", in_part)
    page.get_by_role("tab", name="Check").click()
    with page.expect_request(lambda sent: "api/check" in sent.url and sent.post_data_json["done"] == 1):
        page.get_by_label("Your notes").fill("$1+1=3$")
    expect(page.locator("#marked .finding.wrong")).to_be_visible()
    expect(page.locator("#checking")).to_contain_text("25%")
