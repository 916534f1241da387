"""Markdown, with formulas between dollar signs."""

import re
from collections.abc import Iterable, Iterator

from stepsolve.model.claims import Chain
from stepsolve.model.terms import Term
from stepsolve.render.outline import Block, Heading, Inline, Paragraph
from stepsolve.syntax.latex import Style, join
from stepsolve.syntax.latex_claims import ClaimPrinter, Shown


def markdown(blocks: Iterable[Block], style: Style) -> str:
    printer = ClaimPrinter(style)
    return "\n\n".join(part for block in blocks for part in _block(block, printer)) + "\n"


def _block(block: Block, printer: ClaimPrinter) -> Iterator[str]:
    if isinstance(block, Heading):
        yield f"{'#' * block.level} {_inline(block.text, printer)}"
    elif isinstance(block, Paragraph):
        text = _inline(block.text, printer)
        if line := " ".join(filter(None, (block.label and f"**{block.label}**", text))):
            yield line
        for claim in block.display:
            yield f"$${_display(claim, printer)}$$"
        for inner in block.inner:
            yield from _block(inner, printer)


def _inline(pieces: Iterable[Inline], printer: ClaimPrinter) -> str:
    return "".join(
        re.sub(r"([\\`*_$<>\[\]#|~&])", r"\\\1", " ".join(each.split("\n")))
        if isinstance(each, str)
        else f"${printer(each) if isinstance(each, Term) else printer.claim(each)}$"
        for each in pieces
    )


def _display(claim: Shown, printer: ClaimPrinter) -> str:
    if not isinstance(claim, Chain) or len(claim.links) < 3:
        return printer.claim(claim)
    rows = [join(("&", printer.link(link), printer(term))) for _, link, term in claim.relations()]
    return "\\begin{aligned}\n" + printer(claim.terms[0]) + "\\\\\n".join(rows) + "\n\\end{aligned}"
