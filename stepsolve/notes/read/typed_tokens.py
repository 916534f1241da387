"""A typed line as tokens, each known to be mathematics, a word or punctuation."""

import re
from dataclasses import dataclass
from typing import Literal, cast

from stepsolve.syntax.vocabulary import FUNCTIONS, GREEK, NAMES, PLAIN_FUNCTIONS

Kind = Literal[
    "number", "name", "operator", "sign", "arrow", "open", "close", "comma", "word", "stop", "formula", "foreign"
]  # fmt: skip
FORMULA = "\ue002"  # fills the place of a formula that has delimiters
ENVIRONMENT = "\ue003"  # fills the place of a LaTeX environment that has none
OPERANDS = ("number", "name", "close")

_TOKEN = re.compile(
    rf"(?P<formula>{FORMULA}+)|(?P<name>{ENVIRONMENT}+|\\(?:text\w{{0,6}}|mathrm|operatorname)\{{[^{{}}]{{0,200}}\}}"
    r"|\\[A-Za-z]+|[α-ωΑ-Ω∞∂∇ℓ]|\.T\b)"
    r"|(?P<arrow><=>|=>|<->|->|<-(?= )|[⇒⇔⟹⟺→⟶←↔~∼])"
    r"|(?P<foreign>={2,}|(?:[-+/]|(?<![A-Z])\*)=|--+[A-Za-z]*|[A-Za-z]+(?:\.(?!T\b)[a-z]+)+(?<!i\.e)(?<!e\.g))"
    r"|(?P<sign>[<>!:]?=|[≈≠≤≥⩽⩾<>])"
    r"|(?P<number>\d+(?:\.\d+|\.(?= *[-\d\];]))?(?:[eE][-+]?\d+)?|(?<![A-Za-z\u4e00-\u9fff)\]])\.\d+|[½⅓⅔¼¾])"
    r"|(?P<word>[\u4e00-\u9fff]+|and a (?:half|third|quarter))"
    r"|(?P<letters>i\.e\.|e\.g\.|[A-Za-z]+(?:'(?:s|t|ll|re|ve)\b)?)(?P<index>\d*)"
    r"|(?P<open>[(\[{⟨])|(?P<close>[)\]}⟩])|(?P<comma>[,;、])"
    r"|(?P<operator>\.{3}|\\.|[-+−–*/^_×·⋅÷±√∑∏∫|‖!%°'′…⋯&⁰¹²³⁴-⁹⁻⁺ⁿᵀ₀-₉ᵢⱼ])|(?P<stop>[.。:?—“”\"【】①-⑳∴∵])|\S"
)
_MATH_WORDS = {*FUNCTIONS, *PLAIN_FUNCTIONS, *GREEK, *NAMES, "pi", "mod", "lim"} - {"row", "Row", "column", "col"}
_APPLIED = re.compile(rf"(?:{'|'.join(FUNCTIONS)})(?:[A-Z]{{1,3}}|x)")
_WORD = re.compile(r"[A-Za-z][a-z]{2}|[A-Z]{5}|['.]")
_SHORT_WORD = re.compile(r"i[fnst]|o[fknr]|[dgnst]o|[bhmw]e|[bm]y|a[mnst]|u[ps]|vs|[ckm][mg]|ml", re.IGNORECASE)
_NO_WORD = re.compile(r"[^aeiouAEIOU]{3}|abcd?")


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str
    start: int
    end: int
    gap: int  # the width of the white space before it
    depth: int = 0  # of the brackets around it


def typed_tokens(text: str, start: int, end: int) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text, start, end):
        kind = found.lastgroup or ("word" if found[0].isalpha() else "foreign")
        if letters := found["letters"]:
            kind = "name" if _is_name(letters, tokens[-1] if tokens else None) else "word"
        gap = found.start() - (tokens[-1].end if tokens else start)
        tokens.append(Token(cast(Kind, kind), found[0], found.start(), found.end(), gap))
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.text == ":" and before.kind in OPERANDS and bool(token.gap) == bool(after.gap):
            token.kind = "operator" if after.kind in ("number", "name", "open") else "stop"  # a ratio or a time
    _set_brackets(tokens)
    return tokens


def _is_name(letters: str, before: Token | None) -> bool:
    if letters in _MATH_WORDS or _APPLIED.fullmatch(letters):
        return True
    if _SHORT_WORD.fullmatch(letters):  # ax + by
        return letters.isupper() and letters not in ("OK", "SO", "IF") or bool(before and before.text == "+")
    return not _WORD.search(letters) or bool(before and before.kind != "word" and _NO_WORD.fullmatch(letters))


def _set_brackets(tokens: list[Token]) -> None:
    """Brackets around words or a relation hold an aside, and are punctuation. Others give their tokens a depth."""
    opened: list[tuple[int, set[str]]] = []
    changes = [0] * (len(tokens) + 1)
    for position, token in enumerate(tokens):
        if token.kind == "open":
            opened.append((position, set()))
        elif token.kind == "close" and opened:
            first, kinds = opened.pop()
            before, after = tokens[first - 1] if first else None, tokens[position + 1 : position + 2]
            is_call = (
                before is not None
                and not tokens[first].gap
                and before.text[-1].isascii()
                and (before.kind in (*OPERANDS, "word"))
            )
            is_operand = (
                is_call
                or bool(before and before.kind in ("operator", "sign"))
                or any(each.kind in ("operator", "sign") for each in after)
            )
            has_words = bool(kinds & {"word", "stop", "formula", "foreign"})
            if has_words or "sign" in kinds and not is_operand:
                tokens[first].kind = token.kind = "foreign" if is_operand else "stop"
            if is_call or tokens[first].kind == "open":
                changes[first + 1] += 1
                changes[position] -= 1
            if opened and has_words:
                opened[-1][1].add("word")
        elif opened:
            opened[-1][1].add(token.kind)
    depth = 0
    for token, change in zip(tokens, changes, strict=False):
        token.depth = depth = depth + change
