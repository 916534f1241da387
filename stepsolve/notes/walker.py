"""Go through notes from top to bottom, judging each formula by what came before it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from stepsolve.model.claims import Chain, Implication, System
from stepsolve.model.steps import Message, say
from stepsolve.notes.guard import bounded, timed
from stepsolve.notes.interpret.context import Context, letters
from stepsolve.notes.interpret.notation import Notation
from stepsolve.notes.interpret.standing import NEAR, Ledger
from stepsolve.notes.judge.chains import Chains
from stepsolve.notes.judge.implications import Marks, judge_implication, judge_system, marks
from stepsolve.notes.judgement import Judgement, judged, undecided
from stepsolve.notes.read import prose
from stepsolve.notes.read.breaks import Break, breaks
from stepsolve.notes.read.comments import read_assumption
from stepsolve.notes.read.formulas import Span, find_formulas
from stepsolve.notes.read.macros import Macros
from stepsolve.notes.read.prose import Cues, Prose
from stepsolve.notes.read.sources import Directive, Notes, visible
from stepsolve.notes.read.statements import Reader, signs_in
from stepsolve.syntax.reader import Statement


class Marked(NamedTuple):
    """A formula, with its macros expanded, and the judgement on each sign by its offset in the notes."""

    span: Span
    latex: str
    marks: Marks


class _Functions:
    """The names that take arguments: those defined so, and f, g and h unless they have values."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def __contains__(self, key: object) -> bool:
        scope = self.context.scope
        return key in scope.functions or key in ("f", "g", "h") and key not in scope.names


class Walker:
    """With ``strict``, the notes are one derivation, and every step is a claim."""

    def __init__(self, notes: Notes, ledger: Ledger, strict: bool = False) -> None:
        self.notes, self.macros, self.context, self.strict = notes, Macros(), Context(ledger=ledger), strict
        self.items: dict[str, int] = {}  # the formula at which the latest item of each style of list began
        self.outer: list[tuple[Break, Context]] = []  # the open cases, and what was known before each
        self.level = 0  # of the heading under which the present names were defined
        self.writers: tuple[Context, list[tuple[Break, Context]], int] | None = None  # kept during a filled solution
        self.answering = False
        self.unread: list[Marked] = []  # comments that could not be obeyed, to be reported before the next formula

    def walk(self) -> Iterator[Marked]:
        text, directives = visible(self.notes)
        text = self.macros.collect(text)
        spans = find_formulas(text, bare_lines=self.notes.kind != "tex")
        words, waiting = Prose(text, spans), directives[::-1]
        for number, span in enumerate(spans):
            start, end = spans[number - 1].end if number else 0, span.start
            silenced = self._read_gap(words.gap(number), waiting, start, end)
            yield from self.unread
            self.unread = []
            next_start = spans[number + 1].start if number + 1 < len(spans) else len(text)
            if waiting and self._trails(waiting[-1], span, next_start):
                silenced = waiting.pop().argument
            before, after, following = words.sentence(number)
            self.context.topics.update(prose.topics(after))
            cues = replace(
                prose.cues_of(before, after, following),
                stacked=span.display,
                continued=span.continued,
                answers=self.answering,
                is_claim=self.strict,
            )
            if cues.is_justified_after and number + 1 < len(spans):
                marked = self._with_reason(span, cues, spans[number + 1])
            else:
                marked = self.formula(span, cues)
            if cues.absurd and cues.governed and prose.FORMULA not in after:
                self.context.refute()
            yield marked._replace(marks=[(at, _silenced(each, silenced)) for at, each in marked.marks])
        for directive in waiting[::-1]:
            self._obey(directive)
        yield from self.unread

    def _with_reason(self, span: Span, cues: Cues, reason: Span) -> Marked:
        """A formula that fails as it stands is tried again, with the reason that follows it taken in first."""
        earlier = self.context.copy()
        marked = self.formula(span, cues)
        if _alarms(marked):
            plainly, self.context = self.context, earlier
            self.formula(reason._replace(start=span.start), Cues("let", direct=True))
            if _alarms(again := self.formula(span, cues)) < _alarms(marked):
                return again
            self.context = plainly
        return marked

    def _read_words(self, gap: str) -> None:
        found = list(breaks(gap))
        self.context.clock += 0 if self.strict else prose.length(gap)
        for start, each in found:
            self._break(each, gap[start : start + 40])
        self.context.paragraph += len(re.findall(r"\n\s*\n", gap))
        self.context.topics.update(
            prose.topics(gap[next((at for at, each in found[::-1] if each.kind != "item"), 0) :])
        )

    def _break(self, found: Break, words: str) -> None:
        """Definitions last to the end of their example or section, and those made in a case to the end of that."""
        if self.strict and found.kind != "case":
            found = Break("step")
        if found.kind == "item":
            self._next_item(found)
            return
        while self.outer and (found.kind != "case" or self.outer[-1][0].level >= found.level):
            self._enter(self.outer.pop()[1])
        self.answering = bool(re.match(r"\W*(?:答案|Answer)", words))
        if found.kind == "case":
            self.outer.append((found, self.context.copy()))
            self.context.in_case = True
        elif found.kind == "step":
            self.context.retract()
        elif found.kind == "example" or found.kind == "section" and not 0 < self.level < found.level:
            self._enter(Context())
            self.level = found.level
        if found.kind == "section" and not self.context.origins:
            self.level = found.level

    def _next_item(self, item: Break) -> None:
        """What the item before defined may or may not be meant in this one. What stood before the list is."""
        context = self.context
        if not item.is_first:
            start = self.items.get(item.style, 0)
            context.clock += 1
            context.lapse([key for key, origin in context.origins.items() if origin.formula > start])
            context.conditions = [
                each._replace(clock=-NEAR) if each.formula > start else each for each in context.conditions
            ]
        self.items[item.style] = context.formula

    def _enter(self, context: Context) -> None:
        before = self.context
        context.paragraph, context.formula, context.clock = before.paragraph, before.formula, before.clock
        context.ledger = before.ledger
        self.context = context

    def _read_gap(self, gap: str, waiting: list[Directive], start: int, end: int) -> str | None:
        """Take in the words and comments between two formulas. Gives the argument of an ``ignore`` among them."""
        silenced, position = None, 0
        while waiting and waiting[-1].at < end:
            directive = waiting.pop()
            cut = max(position, directive.at - start + bool(start))
            self._read_words(gap[position:cut])
            position = cut
            silenced = directive.argument if directive.name == "ignore" else silenced
            self._obey(directive)
        self._read_words(gap[position:])
        return silenced

    def _trails(self, directive: Directive, span: Span, next_start: int) -> bool:
        """Whether the comment silences this formula from inside it, or from the end of its line."""
        same_line = self.notes.place(directive.at)[:2] == self.notes.place(span.end - 1)[:2]
        return directive.name == "ignore" and (directive.at < span.end or same_line and directive.at < next_start)

    def _obey(self, directive: Directive) -> None:
        at, name, argument = directive
        if name == "assume":
            assumed = read_assumption(argument)
            for formula in assumed.formulas:
                self.formula(Span(at, at, formula, False), Cues("let", direct=True))
            self.context.topics.update(prose.topics(argument))
            self.context.restricted |= letters(assumed.restricted)
            if assumed.trouble:
                finding = undecided(say("check.unknown-fact", why=assumed.trouble))
                self.unread.append(Marked(Span(at, at, "", False), "", [(at, finding)]))
        elif name == "unread":
            self.unread.append(Marked(Span(at, at, "", False), "", [(at, undecided(say(argument)))]))
        elif name == "fill":
            self.writers = self.writers or (self.context, self.outer, self.level)
            self.outer = []
            self._enter(Context())
        elif name == "end" and self.writers:
            context, self.outer, self.level = self.writers
            self.writers = None
            self._enter(context)

    def formula(self, span: Span, cues: Cues) -> Marked:
        self.macros.reach(span.start)
        self.context.formula += 1
        latex = [span.text]

        def unread(reason: Message) -> Marks:
            found = (
                undecided(reason)
                if reason.key.startswith(("limit.", "check."))
                else judged("unchecked", "unreadable", why=reason)
            )
            return [(at, found) for at in signs_in(span.text)]

        def work() -> Marks:
            latex[0], origins = self.macros.expand(span.text)
            found = self._judged(latex[0], span, cues, lambda at: span.start + origins[at])
            return [(origins[at], each) for at, each in found]

        if not re.search(r"[=<>≈≤≥≠→⇒⇔∼∈_\\]", span.text) or re.fullmatch(r"\s*(?:\\[A-Za-z]+|\W)\s*", span.text):
            return Marked(span, span.text, [])
        found = timed(lambda: bounded(work, unread), unread)
        return Marked(span, latex[0], sorted(((span.start + at, each) for at, each in found), key=lambda mark: mark[0]))

    def _judged(self, latex: str, span: Span, cues: Cues, offset: Callable[[int], int]) -> Marks:
        context = self.context
        reader = Reader(latex, _Functions(context), span.plain)
        statements = reader.statements()
        context.topics.update(prose.topics(" ".join(text for _, text in reader.words)))
        ors = [at for at, text in reader.words if text.strip(" ,") in ("or", "或", "或者")]
        found: Marks = []
        for number, statement in enumerate(statements):
            own = _chains_in(statement)
            start = min((link.at for chain in own for link in chain.links), default=0)
            context.line = self.notes.place(offset(start)).line
            cues = _within(cues, reader.words, start, is_first=not number, stacked=r"\\" in latex)
            if cues.mood == "if" and cues.direct and any(each.links for each in own):
                context.retract()
            chains = Chains(context, Notation(own, context), reader.troubles)
            if isinstance(statement, Implication):
                found += judge_implication(statement, cues, chains, ors)
            elif isinstance(statement, System):
                found += judge_system(statement, cues, chains)
            else:
                found += marks(chains.take(statement, cues))
        return found


def _alarms(marked: Marked) -> int:
    return sum(each.verdict in ("wrong", "suspect") or each.code == "needs-assumption" for _, each in marked.marks)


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
    keeps = is_first or cues.mood in ("let", "solve") and not stacked
    return cues if keeps else replace(cues, direct=False, stacked=cues.stacked and stacked)


def _silenced(judgement: Judgement, codes: str | None) -> Judgement:
    is_named = codes is not None and (not codes or judgement.code in re.split(r"[\s,]+", codes))
    return judged("unchecked", "silenced") if is_named and judgement.verdict in ("wrong", "suspect") else judgement
