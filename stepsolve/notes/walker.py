"""Go through notes from top to bottom, judging each formula by what came before it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from stepsolve.model.steps import say
from stepsolve.model.terms import Sym
from stepsolve.notes.interpret.context import Context, letters
from stepsolve.notes.interpret.sections import Sections
from stepsolve.notes.interpret.standing import Ledger
from stepsolve.notes.judge.formulas import Formulas, Marked
from stepsolve.notes.judge.unsigned import Above
from stepsolve.notes.judgement import Judgement, judged, undecided
from stepsolve.notes.read import prose
from stepsolve.notes.read.comments import read_assumption
from stepsolve.notes.read.formulas import Span, find_formulas
from stepsolve.notes.read.macros import Macros
from stepsolve.notes.read.prose import Cues, Prose
from stepsolve.notes.read.sources import Directive, Notes, visible

_LINE_END = re.compile(r"[ \t\\]*(?:\n|\Z)")
_SUPPOSED = Cues("let", direct=True)


class Memory(NamedTuple):
    """All that a walker carries from one formula to the next. ``obeyed`` counts the directives behind it."""

    sections: Sections
    above: Above | None
    obeyed: int

    @property
    def ledger(self) -> Ledger:
        return self.sections.context.ledger

    def forked(self, foreseen: Ledger | None) -> "Memory":
        ledger, twins = self.ledger.forked(foreseen), dict[int, Context]()

        def twin_of(context: Context) -> Context:
            twin = twins.setdefault(id(context), context.copy())
            twin.ledger = ledger
            return twin

        above = self.above and self.above._replace(context=twin_of(self.above.context))
        return Memory(self.sections.forked(twin_of), above, self.obeyed)


class Walker:
    """With ``strict``, the notes are one derivation, and every step is a claim."""

    def __init__(self, notes: Notes, ledger: Ledger, strict: bool = False) -> None:
        self.notes, self.strict = notes, strict
        text, directives = visible(notes)
        macros = Macros()
        self.text = macros.collect(text)
        self.spans, left_out = find_formulas(self.text, bare_lines=notes.kind != "tex")
        self.words = Prose(self.text, self.spans)
        among_words = [Directive(at, "unread", "check.among-words") for at in left_out]
        self.directives = sorted([*among_words, *directives], key=lambda directive: directive.at)
        self.waiting = self.directives[::-1]
        self.sections = Sections(Context(ledger=ledger), is_one=strict)
        self.formulas = Formulas(notes, self.text, macros)
        self.unread: list[Marked] = []  # what could not be read or obeyed, to be reported before the next formula

    @property
    def context(self) -> Context:
        return self.sections.context

    @property
    def memory(self) -> Memory:
        return Memory(self.sections, self.formulas.unsigned.above, len(self.directives) - len(self.waiting))

    def recall(self, memory: Memory) -> None:
        self.sections, self.formulas.unsigned.above = memory.sections, memory.above
        self.waiting = self.directives[memory.obeyed :][::-1]

    def walk(self) -> Iterator[Marked]:
        for number in range(len(self.spans)):
            yield from self.step(number)
        yield from self.finish()

    def step(self, number: int) -> Iterator[Marked]:
        """Judge one formula, after the words and comments before it."""
        span, following = self.spans[number], self._following(number)
        silenced = self._read_gap(self.words.gap(number), self._end_before(number), span.start)
        yield from self._take_unread()
        for letter in self.words.declared(number):
            self.context.forget(Sym(letter))
        if self.waiting and self._trails(self.waiting[-1], span, following):
            silenced = self.waiting.pop().argument
        sentence = self.words.sentence(number)
        if not self.formulas.is_worth_reading(span, sentence[0]):
            yield Marked(span, span.text, [])
            return
        marked = self._judged(span, sentence, following)
        yield marked._replace(marks=[(at, _silenced(judgement, silenced)) for at, judgement in marked.marks])

    def read_in_step(self, number: int) -> tuple[object, ...]:
        """All that ``step`` reads of the notes, beyond what the steps before it have read."""
        following = self._following(number)
        start, end = self._end_before(number), following.end if following else len(self.text)
        directives = [each for each in self.directives if start <= each.at < end]
        words = self.words.declared(number), self.words.sentence(number)
        return self.notes.text[start:end], self.text[start:end], self.spans[number], following, directives, words

    def _following(self, number: int) -> Span | None:
        return self.spans[number + 1] if number + 1 < len(self.spans) else None

    def _end_before(self, number: int) -> int:
        return self.spans[number - 1].end if number else 0

    def finish(self) -> Iterator[Marked]:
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
