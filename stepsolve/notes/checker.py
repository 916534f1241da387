"""Check notes: the Python entry point, on which the command and the web page stand."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from stepsolve.inputs.files import decode, read_bytes
from stepsolve.limits import within
from stepsolve.messages import Fixed, default_lang, pieces
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang, Message
from stepsolve.model.terms import Term
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.standing import Ledger
from stepsolve.notes.judge.formulas import Formulas, Marked
from stepsolve.notes.judgement import Judgement
from stepsolve.notes.read.formulas import Span
from stepsolve.notes.read.macros import Macros
from stepsolve.notes.read.prose import CLAIMED
from stepsolve.notes.read.sources import SUFFIXES, Kind, Notes, notes_of
from stepsolve.notes.report.findings import Finding, Passage, Report
from stepsolve.notes.report.parts import parts_of
from stepsolve.notes.walker import Walker
from stepsolve.render.drawing import one_line
from stepsolve.syntax.latex import Style, latex

Progress = Callable[[float], None]
_EXCERPT = 70


def check(
    notes: str | os.PathLike[str],
    *,
    lang: Lang | None = None,
    kind: Kind | None = None,
    claim: bool = False,
    strict: bool = False,
) -> Report:
    """Find the wrong steps in notes.

    A string is the notes themselves, never a file's name; a ``Path`` is a file. ``kind`` is "md", "tex", "ipynb" or
    "txt"; by default a file's suffix or the text shows it. With ``claim``, the string is one formula, and is claimed
    for all values of its names. With ``strict``, the notes are one derivation, and every step is such a claim.
    """
    if lang not in (None, "zh", "en"):
        raise InputError("option.choice", option="lang", value=str(lang), choices=["zh", "en"])
    if kind not in (None, *SUFFIXES.values()):
        raise InputError("option.choice", option="kind", value=str(kind), choices=sorted(set(SUFFIXES.values())))
    lang = lang or default_lang()
    if isinstance(notes, os.PathLike):
        return check_notes(read_notes(os.fspath(notes), kind), lang, strict=strict)
    if not isinstance(notes, str):
        raise InputError("check.not-text", kind=type(notes).__name__)
    within("notes-bytes", len(notes))
    return _check_claim(notes, lang) if claim else check_notes(notes_of(notes, "<text>", kind), lang, strict=strict)


def read_notes(name: str, kind: Kind | None = None) -> Notes:
    path = Path(name)
    data = read_bytes(path, "notes-bytes")
    return notes_of(decode(data, path).text if data else "", name, kind or SUFFIXES.get(path.suffix.lower()))


def check_notes(notes: Notes, lang: Lang, progress: Progress | None = None, strict: bool = False) -> Report:
    ledger = Ledger()
    report = report_on(notes, Walker(notes, ledger, strict).walk(), lang, progress)
    if ledger.has_hindsight:
        report = report_on(notes, Walker(notes, Ledger(foreseen=ledger), strict).walk(), lang)
    return report


def _check_claim(formula: str, lang: Lang) -> Report:
    notes = notes_of(formula, "-e", "txt")
    text = re.sub(r"\A\s*(?:\$+|\\[(\[])|(?:\$+|\\[)\]])\s*\Z", lambda found: " " * len(found[0]), notes.text)
    span = Span(0, len(text), text, True, plain="\\" not in text and "{" not in text)
    marked = Formulas(notes, text, Macros()).judge(span, CLAIMED, Context())
    if not marked.marks:
        raise InputError("check.no-relation", formula=formula[:80])
    return report_on(notes, [marked], lang)


def report_on(notes: Notes, formulas: Iterable[Marked], lang: Lang, progress: Progress | None = None) -> Report:
    passages, position = [], 0
    for marked in formulas:
        span = marked.span
        style = Style(lang, next((letter for letter in "IE" if letter in marked.latex), ""))
        for part in parts_of(marked, notes.text):
            findings = tuple(_finding(notes, at, judgement, style) for at, judgement in part.marks)
            words = notes.text[position : part.start]
            passages.append(
                Passage(notes.name, words, part.latex, part.display, findings, span.plain, part.signs, part.read)
            )
            position = part.end
        if progress:
            progress(position / len(notes.text))
    passages.append(Passage(notes.name, notes.text[position:]))
    return Report([finding for each in passages for finding in each.findings], lang, passages)


def _finding(notes: Notes, at: int, judgement: Judgement, style: Style) -> Finding:
    headline, *details = (_said(each, style) for each in (judgement.message, *judgement.details))
    return Finding(
        notes.name,
        *notes.place(at),
        judgement.verdict,
        judgement.code,
        headline,
        tuple(details),
        latex(judgement.fix, style) if judgement.fix else None,
        notes.around(at, _EXCERPT) if judgement.verdict in ("wrong", "suspect") else ("", ""),
        judgement.shown,
    )


def _said(message: Message, style: Style) -> str:
    def piece(each: str | Fixed | Term) -> str:
        return (
            each if isinstance(each, str) else each.latex if isinstance(each, Fixed) else one_line(latex(each, style))
        )

    return "".join(map(piece, pieces(message, style.lang)))
