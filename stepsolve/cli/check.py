"""``stepsolve check FILE...``."""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stepsolve.cli.output import is_among
from stepsolve.cli.patterns import files_matching
from stepsolve.cli.tools import Tool, common_options
from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang, say

if TYPE_CHECKING:
    from stepsolve.notes.report.findings import Report

_SKIPPED_FOLDERS = ("node_modules", "__pycache__", "site-packages")
_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


@click.command("check", cls=Tool)
@click.argument("files", nargs=-1)
@click.option("-e", "--formula", "formulas", metavar="FORMULA", multiple=True)
@click.option("--format", "form", type=click.Choice(["text", "json", "html"]))
@click.option("-o", "--output", metavar="FILE")
@click.option("-v", "--verbose", is_flag=True)
@click.option("--strict", is_flag=True)
@click.option("-j", "--jobs", metavar="N", type=click.IntRange(1, 61), default=1)
@common_options("lang")
@click.pass_obj
def command(
    language: Lang,
    /,
    files: tuple[str, ...],
    formulas: tuple[str, ...],
    form: str | None,
    output: str | None,
    verbose: bool,
    strict: bool,
    jobs: int,
    lang: Lang | None,
) -> int:
    lang = lang or language
    if not files and not formulas:
        raise InputError("check.no-input")
    from stepsolve.notes.checker import check
    from stepsolve.notes.report.findings import Report
    from stepsolve.render.saving import require_writable, save

    if output:
        require_writable(output)
    names = list(dict.fromkeys(name for each in files_matching(files) for name in _notes_in(each)))
    if output and is_among(output, map(Path, names)):
        raise InputError("check.overwrites", path=output)
    claims = [check(each, lang=lang, claim=True) for each in formulas]
    report = Report.joined([*claims, *_checked(names, lang, jobs, strict)], lang)
    form = form or {".json": "json", ".html": "html", ".htm": "html"}.get(Path(output or "").suffix.lower(), "text")
    shown = (
        report.json() if form == "json" else report.html() if form == "html" else report.text(verbose or bool(formulas))
    )
    if output:
        save(output, shown)
    sys.stdout.write(report.totals() + "\n" if output else shown)
    return 0 if report.ok else 1


def _notes_in(name: str) -> list[str]:
    """A file is itself; a folder stands for the notes in it and below it."""
    from stepsolve.notes.read.sources import SUFFIXES

    if not os.path.isdir(name):
        return [name]
    found = []
    for folder, folders, files in os.walk(name):
        folders[:] = sorted(each for each in folders if not each.startswith(".") and each not in _SKIPPED_FOLDERS)
        found += [os.path.join(folder, each) for each in sorted(files) if Path(each).suffix.lower() in SUFFIXES]
    if not found:
        raise InputError("check.empty-folder", path=name)
    return found


def _checked(names: list[str], lang: Lang, jobs: int, strict: bool) -> list["Report"]:
    from stepsolve.notes.checker import check_notes, read_notes

    notes = list(map(read_notes, names))  # a file that cannot be read stops us before any long work
    reports: list[Report] = []
    _collect_seldom()
    with _progress(sum(len(each.text) for each in notes), lang) as reached:
        done = 0

        def within_file(size: int, share: float) -> None:
            reached(done + size * share)

        if jobs > 1 and len(notes) > 1:
            from multiprocessing import get_context

            with get_context("spawn").Pool(min(jobs, len(notes)), _start_worker) as pool:
                checked = pool.imap(partial(check_notes, lang=lang, strict=strict), notes)
                for each, report in zip(notes, checked, strict=True):
                    reports.append(report)
                    reached(done := done + len(each.text))
            return reports
        for each in notes:
            reports.append(check_notes(each, lang, partial(within_file, len(each.text)), strict))
            done += len(each.text)
    return reports


def _collect_seldom() -> None:
    """Checking makes many short-lived closures, and each full collection walks through all of SymPy."""
    gc.set_threshold(4_000, 20, 50)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _collect_seldom()


@contextmanager
def _progress(total: int, lang: Lang) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal's error stream, which goes when the work is done."""
    if not sys.stderr.isatty() or not total:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)  # which would need a thread
    task = bar.add_task(words(say("check.checking"), lang), total=total, visible=False)
    due = time.monotonic() + _QUIET_SECONDS

    def reached(done: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            bar.update(task, completed=done, visible=True, refresh=True)
            due = time.monotonic() + _REDRAW_SECONDS

    with bar:
        yield reached
