"""The time limit stops everything and harms nothing. The clock is the tests' own, so no test depends on speed."""

import importlib
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import mpmath
import pytest

import stepsolve
from stepsolve import timing
from stepsolve.limits import spend, time_limit
from stepsolve.render import layout, programs
from stepsolve.web import jobs
from tests.oracles import random_matrix
from tests.render import tools


@pytest.fixture(params=["threads", "no threads", "no ctypes"])
def platform(request, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    if request.param == "no threads":
        monkeypatch.setattr(threading.Thread, "start", refuse)
    if request.param == "no ctypes":
        monkeypatch.setitem(sys.modules, "ctypes", None)


@pytest.fixture
def run_out(monkeypatch):
    """Stops the clock. Once this is called, the clock is a year ahead and goes on."""
    clock = SimpleNamespace(read=lambda: 0.0)
    monkeypatch.setattr(timing, "monotonic", lambda: clock.read())
    return lambda: setattr(clock, "read", lambda: time.monotonic() + 365 * 86_400)


def idle():
    time.sleep(0.001)


def for_ever():
    while True:
        idle()


def for_a_while():
    """Long enough to be stopped several times."""
    for _ in range(200):
        idle()


def stopped(seconds=0.01):
    return pytest.raises(stepsolve.NoAnswer, match=f"No answer in {seconds} s")


def test_an_import_is_finished_first(platform, run_out, tmp_path, monkeypatch):
    (tmp_path / "slow.py").write_text("import sys\nsys.meanwhile()\nfinished = True")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meanwhile", lambda: (run_out(), spend(1), for_a_while()), raising=False)
    with stopped(), time_limit(0.01):
        importlib.import_module("slow")
        for_ever()
    assert sys.modules.pop("slow").finished


def test_it_holds_in_a_script_that_is_being_imported(platform, tmp_path, monkeypatch):
    script = "from stepsolve.limits import time_limit\nwith time_limit(0.01):\n  while True: (lambda: 0)()"
    (tmp_path / "script.py").write_text(script)
    monkeypatch.syspath_prepend(tmp_path)
    with stopped():
        importlib.import_module("script")


def test_a_clean_up_is_finished_first(platform, run_out):
    class Tidy:
        def __enter__(self):
            return self

        def __exit__(self, *_):
            run_out()
            for_a_while()
            self.finished = True

    with stopped(), time_limit(0.01):
        with Tidy() as tidy:
            pass
        for_ever()
    assert tidy.finished


@pytest.mark.parametrize("afterwards", [for_ever, int, lambda: 1 / 0], ids=["goes on", "returns", "fails"])
def test_it_is_never_swallowed(platform, run_out, afterwards):
    with stopped(), time_limit(0.01):
        with suppress(BaseException):
            run_out()
            for_ever()
        afterwards()


def test_global_state_is_put_back(platform, run_out):
    before = mpmath.mp.prec, sys.gettrace()
    with stopped(), time_limit(0.01):
        mpmath.mp.prec += 100
        run_out()
        for_ever()
    assert (mpmath.mp.prec, sys.gettrace()) == before
    spend(1)


@pytest.mark.parametrize(("outer", "inner"), [(0.02, 600), (600, 0.02)])
def test_the_shorter_of_two_limits_is_reported(platform, outer, inner):
    with stopped(0.02), time_limit(outer), time_limit(inner):
        for_ever()


def test_it_works_from_a_thread():
    with ThreadPoolExecutor() as pool, stopped(0.001):
        pool.submit(stepsolve.svd, random_matrix(0, 12, 12), time_limit=0.001).result()


def test_the_spinner_and_the_bar_need_no_thread(platform, cli, monkeypatch, tmp_path):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    (tmp_path / "a.md").write_text("$1+1=2$")
    assert cli("det", "1 2; 3 4")[0] == cli("check", tmp_path / "a.md")[0] == 0


def test_short_limits_in_a_new_process_break_no_later_call():
    script = """
import stepsolve
for _ in range(20):
    try:
        stepsolve.eigen("1 2 0; 2 5 1; 0 1 7", time_limit=0.02).html()
    except stepsolve.NoAnswer:
        pass
print(stepsolve.det("a 1; 1 a").answer["det"].expand())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("a**2 - 1\n", "")


@pytest.fixture
def slow_rendering(run_out, monkeypatch, tmp_path):
    flow = layout.Layout.flow
    monkeypatch.setattr(layout.Layout, "flow", lambda *arguments: (run_out(), flow(*arguments))[1])
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        ["det", "1 2; 3 4", "-o", "out.html"],
        ["practice", "det", "--count", 1, "-o", "out.md"],
        ["fill", "a.md"],
    ],
    ids=lambda command: command[0],
)
def test_it_covers_rendering_and_nothing_is_written(slow_rendering, cli, tmp_path, command):
    files = {"a.md": '<!-- stepsolve: det "1 2; 3 4" -->'}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, _, error = cli(*command, "--time-limit", 7)
    assert status == 3 and "No answer in 7 s" in error
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_sheet_is_rendered_within_the_sum_of_its_problems_limits(slow_rendering, cli, tmp_path):
    (tmp_path / "a.sheet").write_text("det 5\ndet 6")
    status, _, error = cli("sheet", "a.sheet", "-o", "out.tex")
    assert status == 3 and "No answer in 60 s" in error and not (tmp_path / "out.tex").exists()


def test_it_covers_rendering_in_python(slow_rendering, tmp_path):
    solution = replace(stepsolve.det("1 2; 3 4"), time_limit=7)
    with stopped(7):
        solution.save("out.md")
    assert list(tmp_path.iterdir()) == []


def test_it_covers_rendering_on_the_page(slow_rendering):
    reply = jobs.perform(jobs.solve, jobs.Asked({"problem": "det", "values": {"matrix": ["5"]}}, "en", 7))
    assert reply.status == 422 and b"No answer in 7 s" in reply.body


def test_a_typesetter_is_ended():
    with stopped(0.2), time_limit(0.2):
        programs.typeset("Typst", [sys.executable, "-c", "while True: pass"], b"")


def test_a_typesetter_that_dies_is_reported():
    with pytest.raises(stepsolve.NoAnswer, match="Typst could not finish typesetting .no memory."):
        programs.typeset("Typst", [sys.executable, "-c", "raise SystemExit('no memory')"], b"")


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_too_much_to_typeset_is_refused(format, monkeypatch):
    monkeypatch.setattr(f"stepsolve.render.{format}.MOST_TYPESET", 20_000)
    with pytest.raises(stepsolve.InputError, match="past the limit.*20,000 characters"):
        stepsolve.inverse(random_matrix(0, 10, 10)).render(format)
    assert stepsolve.inverse(random_matrix(0, 10, 10), detail="brief").render(format)


def test_a_long_pdf_is_set_by_a_process_of_its_own(monkeypatch):
    monkeypatch.setattr("stepsolve.render.pdf._QUICK", 0)
    assert "行列式" in tools.pdf_text(stepsolve.det("1 2; 3 4", lang="zh").render("pdf"))
