"""Notes, checked for a moment at each request. A worker remembers how far it has come, and what stood above an edit."""

import time
from functools import lru_cache

from stepsolve.limits import within
from stepsolve.notes.checker import report_on
from stepsolve.notes.read.sources import notes_of
from stepsolve.notes.resuming import Resumable
from stepsolve.web.requests import Asked, Reply, as_json, without_styles

_MOMENT = 0.4  # seconds
_CHARACTERS_A_SECOND = 60_000  # long notes get longer moments, since each reply typesets them whole


@lru_cache(maxsize=4)
def _checker(tab: str, strict: bool) -> Resumable:
    return Resumable(strict)


def check(asked: Asked) -> Reply:
    """``done`` is how far the last reply came. This one comes further, even from a worker that starts afresh."""
    within("notes-bytes", len(text := asked.get("text", "")))
    notes, done_before = notes_of(text, "<text>", None), asked.get("done", 0)
    deadline = time.monotonic() + min(_MOMENT + len(text) / _CHARACTERS_A_SECOND, asked.seconds / 4)
    checker = _checker(asked.get("tab", ""), asked.get("strict", False))
    stretch = checker.go_on(notes, lambda done: done <= done_before or time.monotonic() < deadline)
    report = report_on(notes, stretch.formulas, asked.lang)
    html = without_styles(report.html(fragment=True))
    return as_json(html=html, summary=report.summary, done=stretch.done, total=stretch.total)
