"""One formula: its statements, in order, each with the verdicts on its signs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from stepsolve.model.claims import Chain, Implication, System
from stepsolve.model.steps import Message
from stepsolve.notes.guard import bounded, timed
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.notation import Notation
from stepsolve.notes.judge.chains import Chains
from stepsolve.notes.judge.implications import Marks, judge_implication, judge_system, marks
from stepsolve.notes.judge.unsigned import Unsigned
from stepsolve.notes.judgement import judged, undecided
from stepsolve.notes.read import prose
from stepsolve.notes.read.formulas import Span
from stepsolve.notes.read.macros import Macros
from stepsolve.notes.read.prose import Cues
from stepsolve.notes.read.sources import Notes
from stepsolve.notes.read.statements import Reader, signs_in
from stepsolve.syntax.reader import Statement
from stepsolve.syntax.tokens import narrow, relation_spellings

_SAYS_SOMETHING = re.compile(
    "|".join(map(re.escape, relation_spellings())) + r"|\\(?:begin|x[a-z]+|underright)|\[|\\times[^{}]*\}"
)
_FORMULA = 10**9  # units of work: each sign has its own budget, and their number is bounded by the length
_SUBJECT_TO = re.compile(r"s\. ?t\.?|subject to:?")
_COMMAND = re.compile(r"\\[A-Za-z]+")


class Marked(NamedTuple):
    """A formula, with its macros expanded, and the judgement on each sign by its offset in the notes.

    ``origins`` has the offset in the span of each character of ``latex``, once it is read. ``read`` has the
    statements of a plain formula, if all of it was read.
    """

    span: Span
    latex: str
    marks: Marks
    origins: Sequence[int] = ()
    read: tuple[Statement, ...] = ()


class _Functions:
    """The names that take arguments: those defined so, and f, g and h unless they have values."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def __contains__(self, key: object) -> bool:
        scope = self.context.scope
        return key in scope.functions or key in ("f", "g", "h") and key not in scope.names


class Formulas:
    def __init__(self, notes: Notes, text: str, macros: Macros) -> None:
        self.notes, self.macros, self.unsigned = notes, macros, Unsigned(text)

    def is_worth_reading(self, span: Span, before: str) -> bool:
        """Most formulas only mention something. One that matters has a sign, a matrix or a macro, or is an answer."""
        self.macros.reach(span.start)
        if self.macros.active and not self.macros.active.keys().isdisjoint(_COMMAND.findall(span.text)):
            return True
        is_more_than_a_sign = not re.fullmatch(r"\s*(?:\\[A-Za-z]+|\W)\s*", span.text)
        return is_more_than_a_sign and bool(_SAYS_SOMETHING.search(narrow(span.text)) or prose.announces(before))

    def judge(self, span: Span, cues: Cues, context: Context) -> Marked:
        self.macros.reach(span.start)
        context.formula += 1
        marked = Marked(span, span.text, [])

        def unread(reason: Message) -> Marks:
            is_ours = reason.key.startswith(("limit.", "check."))
            found = undecided(reason) if is_ours else judged("unchecked", "unreadable", why=reason)
            return [(span.start + at, found) for at in signs_in(span.text)]

        def work() -> Marks:
            nonlocal marked
            latex, origins = self.macros.expand(span.text)
            marked = marked._replace(latex=latex, origins=origins)
            reader = Reader(latex, _Functions(context), span.plain)
            statements = reader.statements()
            if span.plain and not reader.troubles and not reader.words:
                marked = marked._replace(read=tuple(statements))
            return self._judged(reader, statements, marked, cues, context)

        found = timed(lambda: bounded(work, unread, _FORMULA), unread)
        return marked._replace(marks=sorted(found, key=lambda mark: mark[0]))

    def _judged(
        self, reader: Reader, statements: list[Statement], formula: Marked, cues: Cues, context: Context
    ) -> Marks:
        span, latex = formula.span, formula.latex

        def offset(at: int) -> int:
            return span.start + formula.origins[at]

        context.topics.update(prose.topics(" ".join(text for _, text in reader.words)))
        ors = [at for at, text in reader.words if text.strip(" ,") in ("or", "或", "或者")]
        found: Marks = []
        for number, statement in enumerate(statements):
            own = _chains_in(statement)
            start = min((link.at for chain in own for link in chain.links), default=0)
            context.line = self.notes.place(offset(start)).line
            cues = _within(cues, reader.words, start, is_first=not number, stacked=r"\\" in latex)
            if cues.mood == "if" and cues.direct and any(chain.links for chain in own):
                context.retract()
            chains = Chains(context, Notation(own, context), reader.troubles)
            if isinstance(statement, Implication):
                found += judge_implication(statement, cues, chains, ors)
            elif isinstance(statement, System):
                found += judge_system(statement, cues, chains)
            else:
                (begin, _), (_, end) = (reader.extents.get(id(statement.terms[k]), (0, 0)) for k in (0, -1))
                stretch = (
                    offset(begin) if number else span.start,
                    offset(end) if end < len(latex.rstrip()) else span.end,
                )
                unsigned = self.unsigned.judge(statement, stretch, cues, chains)
                found += [*([(begin, unsigned)] if unsigned else []), *marks(chains.take(statement, cues))]
        return [(offset(at), judgement) for at, judgement in found]


def _chains_in(statement: Statement) -> list[Chain]:
    if isinstance(statement, Implication):
        return [chain for system in statement.systems for chain in system.chains]
    return list(statement.chains) if isinstance(statement, System) else [statement]


def _within(cues: Cues, words: list[tuple[int, str]], at: int, is_first: bool, stacked: bool) -> Cues:
    """The cues for a statement, with the words that stand in the formula itself."""
    if words and not cues.is_alone:
        before, after = (" ".join(text for place, text in words if (place < at) == early) for early in (True, False))
        inner = prose.cues_of(f"{cues.before} {before}", f"{after} {cues.after}")
        cues = replace(
            inner,
            stacked=cues.stacked,
            continued=cues.continued,
            answers=cues.answers,
            absurd=cues.absurd or inner.absurd,
            is_claim=cues.is_claim,
        )
    if any(place < at and _SUBJECT_TO.fullmatch(text.strip()) for place, text in words):
        return replace(cues, mood="solve", direct=True, stacked=False)
    keeps = is_first or cues.mood in ("let", "solve") and not stacked
    return cues if keeps else replace(cues, direct=False, stacked=cues.stacked and stacked)
