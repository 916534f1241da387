"""The findings on some notes, and the forms in which they are shown."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args
from unicodedata import east_asian_width

from stepsolve.messages import words
from stepsolve.model.claims import Claim, Link
from stepsolve.model.steps import Lang, Status, say
from stepsolve.model.terms import Term
from stepsolve.notes.judgement import Shown

FORMAT_VERSION = 1
VERDICTS: tuple[Status, ...] = get_args(Status)
Read = tuple[Term | Link | Claim, ...]
_SHOWN = ("wrong", "suspect")


@dataclass(frozen=True, slots=True)
class Finding:
    """The verdict on one relation sign. ``fix`` is LaTeX for what should stand right of it."""

    file: str
    cell: int | None
    line: int
    column: int
    verdict: Status
    code: str
    headline: str
    details: tuple[str, ...] = ()
    fix: str | None = None
    excerpt: tuple[str, str] = field(default=("", ""), repr=False)  # the source line before the sign, and from it
    shown: Shown | None = field(default=None, repr=False, compare=False)

    @property
    def message(self) -> str:
        return "; ".join((self.headline, *self.details))

    @property
    def place(self) -> str:
        return f"{self.file}{f':cell {self.cell}' if self.cell else ''}:{self.line}:{self.column}"

    def as_json(self) -> dict[str, Any]:
        return {
            key: getattr(self, key) for key in ("file", "cell", "line", "column", "verdict", "code", "message", "fix")
        }


class Passage(NamedTuple):
    """Words of the notes, and the formula after them with its findings."""

    file: str
    words: str
    latex: str = ""
    display: bool = False
    findings: tuple[Finding, ...] = ()
    plain: bool = False  # ``latex`` is typed text, in which 2^10 and sqrt(2) do not mean what they do in LaTeX
    signs: tuple[int, ...] = ()  # where in ``latex`` each finding stands
    read: Read = ()  # how the typed text was read, if all of it was


@dataclass(frozen=True)
class Report:
    """What ``check`` found. It prints as the command's report, and is typeset in Jupyter."""

    findings: list[Finding]
    lang: Lang = "en"
    passages: list[Passage] = field(default_factory=list, repr=False)

    @staticmethod
    def joined(reports: Iterable["Report"], lang: Lang) -> "Report":
        parts = list(reports)
        return Report([x for each in parts for x in each.findings], lang, [x for each in parts for x in each.passages])

    @property
    def ok(self) -> bool:
        """Whether no step is wrong."""
        return not self.summary["wrong"]

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(each.verdict for each in self.findings)
        return {verdict: counts[verdict] for verdict in VERDICTS}

    def json(self) -> str:
        findings = [each.as_json() for each in self.findings]
        data = {"format_version": FORMAT_VERSION, "findings": findings, "summary": self.summary}
        return json.dumps(data, ensure_ascii=False, indent=1) + "\n"

    def text(self, verbose: bool = False) -> str:
        """What is wrong or suspect; with ``verbose``, a line for every other sign too."""
        lines = [line for each in self.findings if verbose or each.verdict in _SHOWN for line in self._lines(each)]
        gap = [""] if lines and lines[-1] else []
        return "\n".join([*lines, *gap, self.totals(hint=not verbose)]) + "\n"

    def html(self, fragment: bool = False) -> str:
        """The notes with each formula marked by its verdict. A fragment needs ``page.stylesheet()``."""
        from stepsolve.notes.report.page import marked_up

        return marked_up(self, fragment)

    def totals(self, hint: bool = False) -> str:
        counts = self.summary
        if not self.findings:
            return words(say("check.nothing"), self.lang)
        parts = [
            words(say(f"check.count-{verdict}", count=counts[verdict]), self.lang)
            for verdict in VERDICTS
            if counts[verdict] and verdict != "given"
        ]
        listed = ("，" if self.lang == "zh" else ", ").join(parts)
        listed += words(say("check.verbose-hint"), self.lang) if hint and counts["unchecked"] else ""
        steps = len(self.findings) - counts["given"]
        said = say(
            "check.totals" if steps else "check.only-givens",
            steps=say("check.one-step" if steps == 1 else "check.steps", count=steps),
            counts=listed,
            givens=say("check.one-given" if counts["given"] == 1 else "check.givens", count=counts["given"]),
        )
        return words(said, self.lang)

    def _with_laws(self, finding: Finding) -> str:
        from stepsolve.notes.report.laws import laws_behind

        laws = laws_behind(finding.shown) if finding.shown else []
        key = "check.by-laws" if finding.verdict == "holds" else "check.tested-laws"
        return words(say(key, headline=finding.headline, laws=laws), self.lang) if laws else finding.headline

    def _lines(self, finding: Finding) -> Iterator[str]:
        verdict = words(say(f"check.verdict-{finding.verdict}"), self.lang)
        yield f"{finding.place}: {verdict} [{finding.code}] {self._with_laws(finding)}"
        if finding.verdict not in _SHOWN:
            return
        before, rest = (each.expandtabs(1) for each in finding.excerpt)
        margin = " " * (len(str(finding.line)) + 2)
        yield f"{margin}|"
        yield f" {finding.line} | {before}{rest}"
        yield f"{margin}| {' ' * sum(1 + (east_asian_width(each) in 'WF') for each in before)}^"
        yield from (f"{margin}= {each}" for each in finding.details)
        if finding.fix:
            yield f"{margin}= {words(say('check.fix', fix=finding.fix), self.lang)}"
        yield ""

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from stepsolve.notes.report.page import stylesheet

        return f"<style>{stylesheet()}</style>{self.html(fragment=True)}"
