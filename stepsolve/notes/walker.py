"""Go through notes from top to bottom, judging each formula by what came before it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from stepsolve.model.steps import say
from stepsolve.model.terms import Sym
from stepsolve.notes.interpret.context import Context, letters
from stepsolve.notes.interpret.sections import Sections
from stepsolve.notes.interpret.standing import Ledger
from stepsolve.notes.judge.formulas import Formulas, Marked
from stepsolve.notes.judgement import Judgement, judged, undecided
from stepsolve.notes.read import prose
from stepsolve.notes.read.comments import read_assumption
from stepsolve.notes.read.formulas import Span, find_formulas
from stepsolve.notes.read.macros import Macros
from stepsolve.notes.read.prose import Cues, Prose
from stepsolve.notes.read.sources import Directive, Notes, visible

_LINE_END = re.compile(r"[ \t\\]*(?:\n|\Z)")
_SUPPOSED = Cues("let", direct=True)


class Walker:
    """With ``strict``, the notes are one derivation, and every step is a claim."""

    def __init__(self, notes: Notes, ledger: Ledger, strict: bool = False) -> None:
        self.notes, self.strict = notes, strict
        text, directives = visible(notes)
        macros = Macros()
        self.text, self.waiting = macros.collect(text), directives[::-1]
        self.sections = Sections(Context(ledger=ledger), is_one=strict)
        self.formulas = Formulas(notes, self.text, macros)
        self.unread: list[Marked] = []  # what could not be read or obeyed, to be reported before the next formula

    @property
    def context(self) -> Context:
        return self.sections.context

    def walk(self) -> Iterator[Marked]:
        spans, left_out = find_formulas(self.text, bare_lines=self.notes.kind != "tex")
        self.waiting += [Directive(at, "unread", "check.among-words") for at in left_out]
        self.waiting.sort(key=lambda directive: -directive.at)
        words = Prose(self.text, spans)
        for number, span in enumerate(spans):
            silenced = self._read_gap(words.gap(number), spans[number - 1].end if number else 0, span.start)
            yield from self._take_unread()
            for letter in words.declared(number):
                self.context.forget(Sym(letter))
            following = spans[number + 1] if number + 1 < len(spans) else None
            if self.waiting and self._trails(self.waiting[-1], span, following):
                silenced = self.waiting.pop().argument
            sentence = words.sentence(number)
            if not self.formulas.is_worth_reading(span, sentence[0]):
                yield Marked(span, span.text, [])
                continue
            marked = self._judged(span, sentence, following)
            yield marked._replace(marks=[(at, _silenced(judgement, silenced)) for at, judgement in marked.marks])
        while self.waiting:
            self._obey(self.waiting.pop())
        yield from self._take_unread()

    def _take_unread(self) -> list[Marked]:
        unread, self.unread = self.unread, []
        return unread

    def _judged(self, span: Span, sentence: tuple[str, str, str], following: Span | None) -> Marked:
        self.context.topics.update(prose.topics(sentence[1]))
        cues = replace(
            prose.cues_of(*sentence),
            is_claim=self.strict,
            stacked=span.display or self._has_its_line(span),
            continued=span.continued,
            answers=self.sections.is_answer,
        )
        if cues.is_justified_after and following:
            marked = self._with_reason(span, cues, following)
        else:
            marked = self.formulas.judge(span, cues, self.context)
        if cues.absurd and cues.governed and prose.FORMULA not in cues.after:
            self.context.refute()
        return marked

    def _has_its_line(self, span: Span) -> bool:
        starts = self.text[span.start - 1 : span.start] in ("", "\n")
        return starts and bool(_LINE_END.match(self.text, span.end))

    def _with_reason(self, span: Span, cues: Cues, reason: Span) -> Marked:
        """A formula that fails as it stands is tried again, with the reason that follows it taken in first."""
        earlier = self.context.copy()
        marked = self.formulas.judge(span, cues, self.context)
        if _doubts(marked):
            self.formulas.judge(reason._replace(start=span.start), _SUPPOSED, earlier)
            if _doubts(again := self.formulas.judge(span, cues, earlier)) < _doubts(marked):
                self.sections.context = earlier
                return again
        return marked

    def _read_gap(self, gap: str, start: int, end: int) -> str | None:
        """Take in the words and comments between two formulas. Gives the argument of an ``ignore`` among them."""
        silenced, position = None, 0
        while self.waiting and self.waiting[-1].at < end:
            directive = self.waiting.pop()
            cut = max(position, directive.at - start + bool(start))
            self.sections.read(gap[position:cut])
            position = cut
            silenced = directive.argument if directive.name == "ignore" else silenced
            self._obey(directive)
        self.sections.read(gap[position:])
        return silenced

    def _trails(self, directive: Directive, span: Span, following: Span | None) -> bool:
        """Whether the comment silences this formula from inside it, or from the end of its line."""
        same_line = self.notes.place(directive.at)[:2] == self.notes.place(span.end - 1)[:2]
        is_before_next = not following or directive.at < following.start
        return directive.name == "ignore" and (directive.at < span.end or same_line and is_before_next)

    def _obey(self, directive: Directive) -> None:
        at, name, argument = directive
        if name == "assume":
            assumed = read_assumption(argument)
            for formula in assumed.formulas:
                self.formulas.judge(Span(at, at, formula, False), _SUPPOSED, self.context)
            self.context.topics.update(prose.topics(argument))
            self.context.restricted |= letters(assumed.restricted)
            if assumed.trouble:
                self._report(at, undecided(say("check.unknown-fact", why=assumed.trouble)))
        elif name == "unread":
            self._report(at, judged("unchecked", "unreadable", why=say(argument)))
        elif name == "fill":
            self.sections.enter_solution()
        elif name == "end":
            self.sections.leave_solution()

    def _report(self, at: int, judgement: Judgement) -> None:
        self.unread.append(Marked(Span(at, at, "", False), "", [(at, judgement)]))


def _doubts(marked: Marked) -> int:
    """A step that the reason decides, even as wrong, is in less doubt than one that needs a fact."""
    judgements = [judgement for _, judgement in marked.marks]
    alarms = sum(judgement.verdict in ("wrong", "suspect") for judgement in judgements)
    return alarms + 2 * sum(judgement.code in ("needs-assumption", "unknown-function") for judgement in judgements)


def _silenced(judgement: Judgement, codes: str | None) -> Judgement:
    is_named = codes is not None and (not codes or judgement.code in re.split(r"[\s,]+", codes))
    return judged("unchecked", "silenced") if is_named and judgement.verdict in ("wrong", "suspect") else judgement
