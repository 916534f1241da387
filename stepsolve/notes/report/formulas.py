"""One formula of the notes as HTML: typeset, marked row by row, with its findings under it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from stepsolve.messages import words
from stepsolve.model.steps import Lang, say
from stepsolve.model.verdicts import Verdict, weakest
from stepsolve.notes.report.findings import Finding, Passage
from stepsolve.notes.report.typed import latex_as_read
from stepsolve.render.mathml import mathml
from stepsolve.syntax.latex import Style

_EDGE = re.compile(r"(?P<opens>\\begin\b)|(?P<closes>\\end\b)|(?P<row>\\\\|\\cr\b)|\\.")
_FLAG = "\ue003"  # stands at the end of a row while it is typeset, with the number of a finding
_ROW_OR_FLAG = re.compile(rf"(<mtr\b|</mtr>|<mtext>{_FLAG}[\d{_FLAG}]*</mtext>)")
_ALARMS = ("wrong", "suspect")
_FOLDED = ("unchecked", "follows")

_typeset = lru_cache(maxsize=1 << 13)(mathml)  # the page shows the same notes again after each edit


def formula_html(passage: Passage, lang: Lang) -> str:
    typeset, in_rows = (_as_read(passage, lang), False) if passage.plain else _with_marked_rows(passage)
    if not (findings := passage.findings):
        return typeset
    told = "\n".join(dict.fromkeys(f"{_name(each, lang)}: {each.headline}" for each in findings))
    alarms = "".join(_note(each, lang) for each in findings if each.verdict in _ALARMS)
    reasons = "".join(_note(each, lang) for each in findings if each.verdict in _FOLDED)
    marks = _marks(findings, "formula" + " display" * passage.display + " in-rows" * in_rows)
    verdicts = " ".join(dict.fromkeys(each.verdict for each in findings))
    opening = f'<span {marks} data-verdicts="{verdicts}" title="{escape(told)}" tabindex="{0 if reasons else -1}">'
    folded = f'<span class="reasons" tabindex="-1">{reasons}</span>' if reasons else ""
    return f"{opening}{typeset}</span>{folded}{alarms}"


def _marks(findings: Sequence[Finding], classes: str) -> str:
    """The attributes that give the weakest verdict, and its place."""
    verdict = weakest(Verdict(each.verdict) for each in findings).status
    worst = next((each for each in findings if each.verdict == verdict), findings[0])
    return f'class="{classes} {verdict}" data-line="{worst.line}" data-column="{worst.column}"'


def _as_read(passage: Passage, lang: Lang) -> str:
    if not passage.read:
        return f'<span class="typed">{escape(" ".join(passage.latex.split()))}</span>'
    return _typeset(r"\displaystyle{}" + latex_as_read(passage.read, Style(lang, "")), passage.display)


def _with_marked_rows(passage: Passage) -> tuple[str, bool]:
    """The MathML, and whether each finding is marked on a row of its own block."""
    latex, signs = passage.latex.replace(_FLAG, ""), passage.signs
    if passage.display and _row_end(latex, 0) is not None:
        block = "aligned" if _has_bare_columns(latex) else "gathered"
        opening = rf"\begin{{{block}}}"
        latex, signs = rf"{opening}{latex}\end{{{block}}}", tuple(at + len(opening) for at in signs)
    ends = [end for at in signs if (end := _row_end(latex, at)) is not None]
    if len(ends) == len(signs) and ends:
        flagged = latex
        for end, number in sorted(zip(ends, range(len(ends)), strict=True), reverse=True):
            flagged = rf"{flagged[:end]}\text{{{_FLAG}{number}}}{flagged[end:]}"
        if _FLAG not in (markup := _rows_marked(_typeset(flagged, passage.display), passage.findings)):
            return markup, True
    return _typeset(latex, passage.display), False


def _row_end(latex: str, at: int) -> int | None:
    """Where the row that holds this place ends, if it is in one."""
    depth = 0
    for edge in _EDGE.finditer(latex, at):
        if not depth and (edge["row"] or edge["closes"]):
            return edge.start()
        depth += bool(edge["opens"]) - bool(edge["closes"])
    return None


def _has_bare_columns(latex: str) -> bool:
    return "&" in re.sub(r"\\begin\{(\w+\*?)\}.*?\\end\{\1\}", "", latex, flags=re.DOTALL)


def _rows_marked(markup: str, findings: Sequence[Finding]) -> str:
    pieces, open_rows = _ROW_OR_FLAG.split(markup), list[tuple[int, list[Finding]]]()
    for k in range(1, len(pieces), 2):
        if pieces[k] == "<mtr":
            open_rows.append((k, []))
        elif pieces[k] == "</mtr>":
            start, own = open_rows.pop()
            pieces[start] += f" {_marks(own, 'marked')}" if own else ""
        elif open_rows:
            open_rows[-1][1].extend(findings[int(number)] for number in re.findall(r"\d+", pieces[k]))
            pieces[k] = ""
    return "".join(pieces)


def _name(finding: Finding, lang: Lang) -> str:
    return words(say(f"check.verdict-{finding.verdict}"), lang)


def _note(finding: Finding, lang: Lang) -> str:
    where = words(say("check.line", line=finding.line), lang)
    lines = [f"<b>{_name(finding, lang)}</b> {escape(finding.headline)} <small>{where} [{finding.code}]</small>"]
    lines += map(escape, finding.details)
    lines += [words(say("check.fix", fix=mathml(finding.fix)), lang)] if finding.fix else []
    return f"<span {_marks([finding], 'finding')}>{'<br>'.join(lines)}</span>"
