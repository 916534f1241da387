"""What a user does on the page."""

import json

from playwright.sync_api import expect

COPY = """([text, html]) => {
  addEventListener("copy", (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", text);
    if (html) event.clipboardData.setData("text/html", html);
  }, { once: true });
  document.execCommand("copy");
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, problem):
    page.get_by_label("Problem", exact=True).select_option(problem)


def cell(page, row, column, field="#fields"):
    return page.locator(field).get_by_label(f"Row {row}, column {column}", exact=True).first


def cells(page):
    return page.locator("#fields .cells div").evaluate_all("rows => rows.map(r => [...r.children].map(c => c.value))")


def boxes(page, name):
    return page.locator(f"#field-{name} textarea")


def texts(page, name):
    return [text for text in boxes(page, name).evaluate_all("all => all.map(box => box.value)") if text]


def paste(page, text, into=None, html=None):
    page.evaluate(COPY, [text, html])
    (into or cell(page, 1, 1)).press("ControlOrMeta+v")


def paste_cells(page, rows, into=None, with_html=True):
    """In both the flavours that a spreadsheet puts on the clipboard."""
    body = "".join("<tr>" + "".join(f'<td style="height:15pt">{x}</td>' for x in row) + "</tr>" for row in rows)
    html = f"<html><head><style>td {{ color: black }}</style></head><body><table>{body}</table></body></html>"
    paste(page, "".join("\t".join(map(str, row)) + "\r\n" for row in rows), into, html if with_html else None)


def settle(page, region="#paper"):
    expect(page.locator(region)).to_have_attribute("aria-busy", "false")


def solve(page, button="Show the steps"):
    with page.expect_response("**/api/solve*") as reply:
        press(page, button)
    settle(page)
    return reply.value


def downloaded(page, name, region="#paper"):
    page.locator(region).get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.locator(region).get_by_role("button", name=name, exact=True).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def answer(page):
    return json.loads(downloaded(page, "JSON")[1])["answer"]


def copied_link(page):
    page.evaluate("document.getElementById('toast').textContent = ''")
    press(page, "Copy link")
    expect(page.locator("#toast")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def write_notes(page, text):
    page.get_by_role("tab", name="Check").click()
    page.get_by_label("Your notes").fill(text)
    settle(page, "#verdicts")


def as_typed(values):
    """A request's values, with cells as they are typed and nothing blank."""
    return {
        name: [item if isinstance(item, str) else "; ".join(map(" ".join, item)) for item in items if item]
        for name, items in values.items()
    }
