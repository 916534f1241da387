"""Where a formula typed among words begins and ends.

A cut must not change the meaning: "50% of 80 = 40" does not say that 80 = 40. So a side that the words next to it may
belong to is dropped, with its sign, and the rest of the chain is kept.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from stepsolve.notes.read.typed_tokens import ENVIRONMENT, OPERANDS, Token

_OUTSIDE = ("word", "stop", "formula", "foreign")
_CLAUSE = "and|or|so|then|thus|hence|therefore|since|because|but|if|when|where|which|that|as|is|are|was|gives?|means"
_LEADS_IN = re.compile(
    rf"(?:{_CLAUSE}|let|set|now|here|also|again|finally|first|next|with|for|i\.e\.|e\.g\.|gets?|got|ha(?:ve|s)|finds?"
    r"|found|obtain|see|know|yields?|becomes?|equals|check|compute|calculate|solve|note|given|suppose|assume|\w+ly"
    r"|equation|inequality)"
    r"|.*(?:所以|因此|由于|如果|其中|从而|那么|计算|验证|得到|等于|方程|等式|[得则即故设令有为是且若当由而但知取解记和与及或])",
    re.IGNORECASE,
)
_LEADS_OUT = re.compile(
    rf"(?:{_CLAUSE}|for|we|i\.e\.|holds|too)|(?:所以|因|于是|其中|从而|代入|成立|[时是为则即故且得可就而但和与或]).*",
    re.IGNORECASE,
)
_LISTS = re.compile(r"and|or|with|.*[和与及或]")
_OPERATES = re.compile(
    r"of|by|to|from|in|on|over|than|per|times|plus|minus|twice|half|double|negative|root|squared?|cubed?|inverse"
    r"|transposed|divided|multiplied|modulo|choose|dot|cross"
    r"|.*[的乘除加减以去上倍第模负之号方比]|[的乘除加减倍].*",
    re.IGNORECASE,
)
_NO_SIDE_STARTS = ("+", "*", "/", "^", "_", "×", "·", "÷", "%", "!", "'", "&", ":", "–")


def formulas_in(tokens: list[Token]) -> Iterator[list[Token]]:
    """The stretches of a line that are whole relations, or whole matrices."""
    position, bare_end = 0, -3  # where the last stretch with no sign ended
    for is_outside, group in groupby(tokens, key=lambda token: token.kind in _OUTSIDE):
        run = list(group)
        start, position = position, position + len(run)
        if is_outside:
            continue
        before, after = tokens[start - 1] if start else None, tokens[position] if position < len(tokens) else None
        if not any(map(_relates, run)) and not has_matrix(run):
            bare_end = position if run[-1].kind in OPERANDS else bare_end
            continue
        run = _to_clean_end(_from_clean_start(run, before, is_listed=bare_end == start - 1), after)
        if any(map(_relates, run)) or run and run[0].depth == 0 and has_matrix(run):
            yield run


def signs_left_out(tokens: list[Token], runs: list[list[Token]]) -> Iterator[Token]:
    """The signs that are in none of the runs, though something is worked out beside them."""
    kept = {token.start for run in runs for token in run}
    for _, group in groupby(tokens, key=lambda token: token.kind in _OUTSIDE):
        run = list(group)
        if any(token.text in "+*/^×·÷" for token in run) and any(token.kind == "number" for token in run):
            yield from (token for token in run[1:-1] if _relates(token) and token.start not in kept)


def has_matrix(run: list[Token]) -> bool:
    marks = "".join(token.text for token in run)
    return ENVIRONMENT in marks or "[" in marks and ("],[" in marks or any(t.text == ";" and t.depth for t in run))


def _relates(token: Token) -> bool:
    return token.kind == "sign" and not token.depth


def _divides(run: list[Token], position: int) -> bool:
    """Whether a side ends at this token. A comma that is tight between digits is part of a number."""
    token = run[position]
    if token.kind == "comma" and 0 < position < len(run) - 1:
        before, after = run[position - 1], run[position + 1]
        return not token.depth and not (before.kind == after.kind == "number" and not after.gap)
    return token.kind in ("sign", "arrow", "comma") and not token.depth


def _from_clean_start(run: list[Token], before: Token | None, is_listed: bool) -> list[Token]:
    cuts = [position for position in range(len(run)) if _divides(run, position)]
    start, side = 0, run[: cuts[0]] if cuts else run
    if side and _starts_cleanly(side, run[len(side) + 1 : len(side) + 2], before, is_listed):
        return run
    if not side and run[0].kind == "sign" and (before is None or before.kind == "formula"):
        return run
    for cut, end in zip(cuts, [*cuts[1:], len(run)], strict=False):
        is_listed = run[cut].kind == "comma" and cut > start and (not start or run[start - 1].kind == "comma")
        ends_a_list = is_listed and end - cut == 2  # the sum of 1, 2, 3 = 6
        is_left_over = end < len(run) and run[end].kind == "comma"
        start = cut + 1
        if end > start and not ends_a_list and not is_left_over and run[start].text not in _NO_SIDE_STARTS:
            return run[start:]
    return []


def _starts_cleanly(side: list[Token], other: list[Token], before: Token | None, is_listed: bool) -> bool:
    first = side[0]
    if first.text in _NO_SIDE_STARTS or first.kind == "close":
        return False
    is_subtracted = first.text in ("-", "−") and len(side) > 1 and bool(side[1].gap)
    if before is None or before.kind == "stop":
        return before is None or not is_subtracted
    if before.kind != "word" or is_subtracted or not first.gap and before.text.isascii():
        return False
    if _LEADS_IN.fullmatch(before.text[-20:]):
        return not (is_listed and _LISTS.fullmatch(before.text[-20:]))
    if is_listed or _OPERATES.fullmatch(before.text[-20:]):
        return False
    if first.kind == "name":  # "matrix A = […]" names A, and "determinant A = 2" does not
        is_capital = len(side) == 1 and first.text.isupper() and first.text.isalpha()
        return not is_capital or not other or other[0].text[0] in f"[({ENVIRONMENT}"
    has_coefficient = len(side) > 2 and side[1].kind == "name" and not side[1].gap
    return (
        has_matrix(side)
        or first.kind == "number"
        and (has_coefficient or before.text.endswith("ing") and len(side) > 2)
    )


def _to_clean_end(run: list[Token], after: Token | None) -> list[Token]:
    cuts = [position for position in range(len(run)) if _divides(run, position)]
    side = run[cuts[-1] + 1 :] if cuts else run
    is_subject = bool(cuts and side and after and after.kind == "word") and run[cuts[-1]].kind == "comma"
    if side and _ends_cleanly(run, side, after) and not (is_subject and side[0].kind == "name"):
        return run
    if run and not side and run[-1].kind == "sign" and after and after.kind == "formula":
        return run
    end = cuts.pop() if cuts else 0
    while cuts and cuts[-1] == end - 1:
        end = cuts.pop()
    return run[:end]


def _ends_cleanly(run: list[Token], side: list[Token], after: Token | None) -> bool:
    last = side[-1]
    if last.text == "!" and sum(token.text == "!" for token in run) == 1:  # a factorial, or surprise
        return False
    if after is None or after.kind == "stop":
        is_numbered = len(side) > 3 and side[-3].text == "(" and side[-3].gap and side[-4].kind == "number"
        return not (is_numbered and side[-2].text.isdigit())
    if after.kind != "word" or last.kind == "open" or last.kind == "operator" and last.text in "+-−*/^_×·÷√":
        return False
    is_article = last.text in ("a", "A", "I") and last.gap and len(side) > 1 and side[-2].kind in OPERANDS
    if is_article or not after.gap and after.text.isascii():
        return False
    if _LEADS_OUT.fullmatch(after.text):
        return True
    return (last.kind == "name" or last.text == "]") and not _OPERATES.fullmatch(after.text[:20])
