"""A solution as a run of blocks, the same for every format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.messages import Fixed, pieces, words
from stepsolve.model.claims import Chain, Claim, Link
from stepsolve.model.figures import Figure
from stepsolve.model.results import Checked
from stepsolve.model.steps import DETAILS, Detail, Lang, Message, Role, Step, say
from stepsolve.model.terms import Term
from stepsolve.syntax.latex_claims import Shown, shown
from stepsolve.syntax.reader import read_term

Inline = str | Term | Shown  # a string is always plain text


@dataclass(frozen=True, slots=True)
class Heading:
    text: tuple[Inline, ...]
    level: int = 1


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A step: its label ("Step 2."), words, displayed claims and sub-steps."""

    role: Role
    label: str
    text: tuple[Inline, ...]
    display: tuple[Shown, ...] = ()
    inner: tuple["Paragraph", ...] = ()


@dataclass(frozen=True, slots=True)
class PageBreak:
    """What follows starts a new page."""


@dataclass(frozen=True, slots=True)
class Space:
    """Room to write an answer in."""

    lines: int = 6


Block = Heading | Paragraph | Figure | PageBreak | Space


def title_of(blocks: Sequence[Block]) -> Heading | None:
    """The heading that opens a document, if no other is of the first level."""
    first = [each for each in blocks if isinstance(each, Heading) and each.level == 1]
    return first[0] if len(first) == 1 and first[0] is blocks[0] else None


def sections(blocks: Sequence[Block]) -> list[Block | list[Paragraph]]:
    """The blocks, with each step in a list with the paragraphs that go on from it."""
    found: list[Block | list[Paragraph]] = []
    for block in blocks:
        last = found[-1] if found else None
        if not isinstance(block, Paragraph):
            found.append(block)
        elif isinstance(last, list) and _goes_on(last, block):
            last.append(block)
        else:
            found.append([block])
    return found


def _goes_on(section: list[Paragraph], paragraph: Paragraph) -> bool:
    if section[-1].role == "note" and not (section[-1].text or section[-1].display or section[-1].inner):
        return False  # a bare label, such as the one that opens the working
    return not paragraph.label and (paragraph.role == "note" or paragraph.role == section[0].role != "case")


def has_chinese(text: str) -> bool:
    return not text.isascii() and bool(re.search("[\u2e80-\u9fff\uff00-\uffef]", text))


def inline(message: Message | None, lang: Lang) -> tuple[Inline, ...]:
    found: Iterator[Any] = pieces(message, lang) if message else iter(())
    each = (read_term(x.latex) if isinstance(x, Fixed) else shown(x) if isinstance(x, Claim) else x for x in found)
    return tuple(filter(None, each))


def outline(solution: Checked, lang: Lang, detail: Detail = "normal", level: int = 1) -> list[Block]:
    paragraphs = _merged(_paragraphs(solution.steps, lang, detail, top=True))
    start = next((k for k, each in enumerate(paragraphs) if each.role != "problem"), len(paragraphs))
    label = words(say("label.solution"), lang)
    if start < len(paragraphs) and not paragraphs[start].label:
        paragraphs[start] = replace(paragraphs[start], label=label)
    elif lang == "zh":
        paragraphs.insert(start, Paragraph("note", label, ()))
    return [Heading(inline(solution.title, lang), level), *paragraphs, *solution.figures]


def _paragraphs(steps: Sequence[Step], lang: Lang, detail: Detail, top: bool) -> Iterator[Paragraph]:
    visible = [step for step in steps if DETAILS.index(step.detail) <= DETAILS.index(detail)]
    numbered, number, before = sum(step.role == "step" for step in visible) > 1, 0, None
    for step in visible:
        label = ""
        if step.role == "step" and numbered:
            number += 1
            label = words(say("label.step" if top else "label.substep", number=number), lang)
        elif step.role in ("problem", "answer", "check") and step.role != before:
            label = words(say(f"label.{step.role}"), lang)
        before = step.role
        display = tuple(_brief(each) if detail == "brief" else each for each in filter(None, map(shown, step.claims)))
        own = Paragraph(step.role, label, inline(step.words, lang), display)
        own, *inner = _merged([own, *_paragraphs(step.steps, lang, detail, top=False)])
        if own.text or own.display or inner:
            yield replace(own, inner=tuple(inner))


def _merged(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """Formulas with no words of their own join those before them, to be laid out together."""
    merged: list[Paragraph] = []
    for each in paragraphs:
        last = merged[-1] if merged and not merged[-1].inner else None
        if last and not (each.label or each.text or each.inner) and each.role in ("note", last.role):
            merged[-1] = replace(last, display=last.display + each.display)
        else:
            merged.append(each)
    return merged


def _brief(claim: Shown) -> Shown:
    """A chain without the middle of each run of equals signs or arrows, which says no more than it did."""
    if not isinstance(claim, Chain):
        return claim
    terms, links = [claim.terms[0]], list[Link]()
    for _, link, term in claim.relations():
        if links and link.sign == links[-1].sign in ("=", "to"):
            terms[-1], links[-1] = term, Link(link.sign)
        else:
            terms.append(term)
            links.append(link if link.sign == "to" else Link(link.sign))
    return Chain(tuple(terms), tuple(links))
