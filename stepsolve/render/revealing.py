"""A solution shown up to a number of single steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stepsolve.model.claims import Chain
from stepsolve.model.figures import Figure
from stepsolve.render.outline import Block, Paragraph
from stepsolve.syntax.latex_claims import Shown


def count_steps(blocks: Sequence[Block]) -> int:
    divisible = (block for block in blocks if isinstance(block, Paragraph) and _is_divisible(block))
    return sum(map(_own_steps, blocks)) + sum(count_steps(paragraph.inner) for paragraph in divisible)


def revealed(blocks: Sequence[Block], steps: int) -> list[Block]:
    """The heading and the Problem are always there."""
    shown = list[Block]()
    for block in blocks:
        if steps <= 0 and (isinstance(block, Figure) or isinstance(block, Paragraph) and block.role != "problem"):
            break
        shown.append(_start_of(block, steps) if isinstance(block, Paragraph) and _is_divisible(block) else block)
        steps -= count_steps([block])
    return shown


def _is_divisible(paragraph: Paragraph) -> bool:
    return paragraph.role not in ("problem", "answer")


def _own_steps(block: Block) -> int:
    if not isinstance(block, Paragraph):
        return int(isinstance(block, Figure))
    if not _is_divisible(block):
        return int(block.role == "answer")
    return sum(1 for _ in _stages(block.display)) or int(bool(block.text))


def _start_of(paragraph: Paragraph, steps: int) -> Paragraph:
    stages = list(_stages(paragraph.display))[:steps]
    inner = revealed(paragraph.inner, steps - _own_steps(paragraph))
    own = tuple(each for each in inner if isinstance(each, Paragraph))
    return replace(paragraph, display=stages[-1] if stages else (), inner=own)


def _stages(display: tuple[Shown, ...]) -> Iterator[tuple[Shown, ...]]:
    """One more formula each time; or one more line, of an elimination or of a chain that stands alone."""
    for number, claim in enumerate(display):
        if isinstance(claim, Chain) and (not display[1:] or any(link.sign == "to" for link in claim.links)):
            for end in range(1, len(claim.links)):
                if not (end == 1 and claim.links[0].sign == "=" and claim.links[1].sign == "to"):
                    yield (*display[:number], replace(claim, terms=claim.terms[: end + 1], links=claim.links[:end]))
        yield display[: number + 1]
