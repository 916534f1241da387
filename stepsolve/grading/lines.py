"""Judge a student's own next lines of a solution."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from stepsolve.grading.grade import grade
from stepsolve.messages.errors import InputError, StepsolveError
from stepsolve.model.claims import Chain
from stepsolve.model.records import terms_in
from stepsolve.model.steps import Message, Status, say
from stepsolve.model.terms import Matrix
from stepsolve.notes.checker import check
from stepsolve.notes.read.statements import Reader
from stepsolve.notes.report.findings import Finding, Report
from stepsolve.notes.report.typed import latex_as_read
from stepsolve.problems.commands import Command
from stepsolve.render.formats import render
from stepsolve.render.outline import Block, Paragraph
from stepsolve.solution import Solution
from stepsolve.syntax.latex import Style, latex
from stepsolve.syntax.tokens import narrow

_GOES_ON = re.compile(r"\s*(?:[=＝≈→]|\\(?:to|sim|approx|x?rightarrow)\b)(?!>)")
_ARROW = re.compile(r"->|[~～](?=\s*[\[(\d-])")
_BARE_MATRIX = re.compile(r"(?<![^=→|])([^=→|\[\]\\]*;[^=→|\[\]\\]*)(?![^=→|])")  # between signs or bars
_ADJUGATES = "adjugate"  # tells the checker what a star means here, as it does in a problem
_WORST_FIRST: tuple[Status, ...] = ("wrong", "suspect", "follows", "unchecked", "tested", "holds")
_OWN = "\u2063"  # an invisible mark between our lines and hers
_WIDE = 200  # em, so that no line is broken


class Judged(NamedTuple):
    """``report`` has the lines as they were read, with the findings that may be shown."""

    verdict: Status
    message: Message
    report: Report


def judge_lines(command: Command, solution: Solution, shown: Sequence[Block], typed: Sequence[str]) -> Judged:
    """The verdict on the last line, which follows the ``shown`` part of the solution and the lines before it.

    Only what she has seen can make a line wrong. The rest of our solution may name things in another way, so a line
    that disagrees with it is no more than suspect.
    """
    first, *others = (_as_latex(line, solution.style) for line in typed)
    start, is_sure = _start_for(first, shown, solution) if _GOES_ON.match(first) else ("", True)
    lines = [f"{start} {first}", *others]
    report, last = _checked_after(shown, lines, solution)
    verdict = _verdict(last)
    if not is_sure and _verdict([own for own in report.findings if own.line == 1]) not in ("holds", "tested"):
        return Judged("unchecked", say("line.no-start"), Report([], report.lang))
    if verdict != "unchecked":
        return Judged(verdict, say(f"line.{verdict}"), report)
    unmarked = Report([], report.lang, [passage._replace(findings=(), signs=()) for passage in report.passages])
    with suppress(StepsolveError):
        if grade(command.problem.name, *command.inputs, answer=typed[-1:], **command.options).ok:
            return Judged("holds", say("line.answer"), unmarked)
    verdict = _verdict(_checked_after(solution.outline(), lines, solution)[1])
    if verdict in ("holds", "tested"):
        return Judged(verdict, say("line.agrees"), unmarked)
    if verdict in ("wrong", "suspect"):
        return Judged("suspect", say("line.disagrees"), unmarked)
    return Judged("unchecked", say("line.unchecked" if last else "line.no-sign"), report)


def _as_latex(line: str, style: Style) -> str:
    """A plain line is read as in notes, but a matrix needs no brackets."""
    if "\\" in (line := line.strip("$ ")):
        return line
    line = _BARE_MATRIX.sub(lambda matrix: f"[{matrix[1].strip()}]", _ARROW.sub("→", narrow(line)))
    goes_on = bool(_GOES_ON.match(line))
    with suppress(StepsolveError):
        reader = Reader("z " * goes_on + line, "fgh", plain=True)
        statements = tuple(reader.statements())
        if not reader.troubles and not reader.words:
            return latex_as_read(statements, style).removeprefix("z" * goes_on)
    raise InputError("line.unread", line=line[:60])


def _start_for(line: str, shown: Sequence[Block], solution: Solution) -> tuple[str, bool]:
    """What a line that starts with a sign goes on from, and whether she can have meant nothing else.

    That is the last formula of the working that she has seen. Before there is any, it is where ours starts.
    """
    seen, ours = (list(_chains(blocks, "problem")) for blocks in (shown, solution.outline()))
    if line.lstrip().startswith(("=", "≈", r"\approx")):
        return (latex(seen[-1].terms[-1]), True) if seen else (latex(ours[0].terms[0]) if ours else "", False)
    shape = _shape_in(line)
    given = [chain.terms[-1] for chain in _chains(shown, "")]
    starts = [*given[::-1], *(term for chain in ours for term in chain.terms[:2])]
    start = next((term for term in starts if isinstance(term, Matrix) and _shape(term) == shape), None)
    is_first_reduced = bool(ours) and start in ours[0].terms and any(link.sign == "to" for link in ours[0].links)
    is_sure = start == seen[-1].terms[-1] if seen else is_first_reduced
    return (latex(start), is_sure) if start else ("", False)


def _shape(matrix: Matrix) -> tuple[int, int]:
    return len(matrix.rows), len(matrix.rows[0])


def _shape_in(line: str) -> tuple[int, int]:
    with suppress(StepsolveError):
        terms = terms_in(Reader(f"z {line}", (), plain=False).statements())
        return next((_shape(term) for term in terms if isinstance(term, Matrix)), (0, 0))
    return 0, 0


def _chains(blocks: Sequence[Block], left_out: str) -> Iterator[Chain]:
    for block in blocks:
        if isinstance(block, Paragraph) and block.role != left_out:
            yield from (claim for claim in block.display if isinstance(claim, Chain))
            yield from _chains(block.inner, left_out)


def _checked_after(blocks: Sequence[Block], lines: list[str], solution: Solution) -> tuple[Report, list[Finding]]:
    """The report on her lines alone, and the findings on the last."""
    before = f"{render(blocks, 'md', solution.style, False, _WIDE)!s}\n\n{_ADJUGATES}.\n\n{_OWN}\n\n"
    whole = check(before + "\n".join(f"$${line}$$" for line in lines), lang=solution.style.lang, kind="md")
    start = max(k for k, passage in enumerate(whole.passages) if _OWN in passage.words)
    first, *others = whole.passages[start:]
    passages = [first._replace(words=first.words.rpartition(_OWN)[2]), *others]
    offset = before.count("\n")
    passages = [
        passage._replace(findings=tuple(replace(own, line=own.line - offset) for own in passage.findings))
        for passage in passages
    ]
    findings = [finding for passage in passages for finding in passage.findings]
    return Report(findings, whole.lang, passages), [own for own in findings if own.line == len(lines)]


def _verdict(findings: Sequence[Finding]) -> Status:
    found = {finding.verdict for finding in findings}
    return next((verdict for verdict in _WORST_FIRST if verdict in found), "unchecked")
