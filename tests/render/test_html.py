"""The HTML file, in a browser."""

import pytest

import stepsolve
from tests.render.tools import program


@pytest.fixture(scope="module")
def page():
    from playwright.sync_api import sync_playwright

    executable = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable).new_context(offline=True).new_page()


def test_a_click_folds_the_sub_steps(page):
    page.set_content(stepsolve.svd("3 0; 4 5").html())
    step = page.locator("section.step:has(.inner)").first
    assert step.locator(".inner").first.is_visible()
    step.locator("summary").first.click()
    assert not step.locator(".inner").first.is_visible()
    assert page.locator("img").evaluate("image => image.naturalWidth") > 0


def test_the_bar_of_a_mean_clears_its_letter(page):
    page.set_content(stepsolve.derive("ols").html())
    gaps = page.locator("mover:has(> mo:text-is('¯'))").evaluate_all(
        """all => all.map(each => each.children[0].getBoundingClientRect().top
                                  - each.children[1].getBoundingClientRect().bottom)"""
    )
    assert gaps and min(gaps) > 0


def test_only_formulas_scroll_on_a_phone_and_nothing_on_a_desk(page):
    page.set_content(stepsolve.inverse("1 2 3; 2 2 1; 3 4 3", method="gauss-jordan", lang="zh").html())
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.set_viewport_size({"width": 1000, "height": 700})
    assert page.locator(".display").evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")
