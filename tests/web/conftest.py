import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
WAIT = 60_000  # milliseconds


@pytest.fixture(scope="session")
def address():
    """Of a server started as a user starts it."""
    command = [sys.executable, "-m", "stepsolve", "serve", "--port", "0", "--time-limit", "300"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=300, trust_env=False) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=WAIT)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-quic"])


@pytest.fixture
def page(browser, address):
    """The open page. It may raise no error, break no rule of its policy, and ask nothing of another host."""
    faults = []
    with browser.new_context(
        locale="en-GB", permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce"
    ) as context:
        opened = context.new_page()
        opened.set_default_timeout(WAIT)
        opened.on("pageerror", faults.append)
        opened.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        opened.on("request", lambda sent: sent.url.startswith((address, "data:", "blob:")) or faults.append(sent.url))
        opened.goto(address)
        opened.get_by_label("Row 1, column 1").wait_for()
        yield opened
    assert faults == []
