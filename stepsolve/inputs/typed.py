"""A typed matrix, cut into cells: "1 2; 3 4", nested lists, NumPy's printing, or LaTeX."""

import re
import unicodedata
from typing import Any

from stepsolve.inputs.pastes import from_r, without_printing
from stepsolve.limits import LIMITS, within
from stepsolve.messages.errors import InputError
from stepsolve.model import build
from stepsolve.model.terms import Call, Matrix, Mul, Neg, Num, Sym, Term
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.reader import read_term
from stepsolve.syntax.tokens import ReadError, narrow

Cells = list[list[Term | str]]

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("∕⁄⧸", "/")
    | dict.fromkeys("−‐‑‒–—﹣˗", "-")
    | dict.fromkeys("∗⁎﹡", "*")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\u202a\u202c\ufeff", "")
    | dict.fromkeys("、﹐", ",")
    | dict.fromkeys("\u037e﹔", ";")
    | {"【": "[", "】": "]", "′": "'", "∣": "|", "│": "|"}
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x1D400, 0x1D800)}  # bold and italic
)
_VULGAR = re.compile(r"(?<![\d.])[¼-¾⅐-⅞]")
_PROMPT = r">{1,3}|julia>|Out\[\d+\]\s*[:=]"
_DECORATION = r"\\(?:math[a-z]+|text[a-z]*|bm|bf|boldsymbol|pmb|vec|bar|overline|(?:wide)?(?:hat|tilde))\s*|\{"
_NAME = rf"(?:{_DECORATION})*(?:\\[A-Za-z]+|[^\W\d][\w.]*+)\}}*(?:_?\{{[^{{}}]*\}}|_\w)?\}}*"
_NAMED = re.compile(rf"(?:(?:{_PROMPT})\s*)?(?:{_NAME}\s*(?::?=|<-)\s*)?")
_SHORT_NAME = re.compile(r"((?:\\[A-Za-z]+|[A-Za-zΑ-Ωα-ω])(?:_?\d+|_\{\d+\}|[₀-₉]+)?)\s*:?=")
_DISPLAY = re.compile(r"^\\[\[(]|\\[\])]$|\\(?:begin|end)\{(?:equation|displaymath)\*?\}|//\s*MatrixForm$")
_CONSTRUCTOR = re.compile(
    r"""(?:\w+\.)*(?:array|asarray|matrix|mat|tensor|(?:Immutable)?(?:Dense)?Matrix|sym)\s*
    \((.*?)(?:,\s*(?:dtype|device|requires_grad)\s*=[^()]*)?\) | MatrixForm\[(.*)\]""",
    re.S | re.X,
)
_TRANSPOSED = re.compile(r"(.*[)\]])\s*(?:\.T|\.?'|ᵀ|\^\{?(?:T|\\top|\\mathrm\{T\})\}?)", re.S)
_WORD = re.compile(r"[^\s,;，；、&\[\]]+")
_LONG_WORD = 25  # characters that count as one more entry
_NUMPY_COMPLEX = re.compile(r"(?<=[\d.]) +(?=[-+][\d.]+(?:e[-+]\d+)? *j)|(?<=[\d.]) +(?=j)")
_LOOSE_OPERATOR = re.compile(r"^[*/^×·÷]|[-+−*/^×·÷]$")
_SIDE_BY_SIDE = re.compile(r"(?<![\\A-Za-z])[A-Za-z]?[\d.)]*(?<=[\w.)]) +(?=[\w.(])|\d +[-+](?=\d)")
_DRESSED_CELL = re.compile(r"(?<![^\t\n=])(?:-?\d{1,3}(?:,\d{3})+|\([\d.]+\))(?![^\t\r\n])")  # of a spreadsheet
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def plain_characters(text: str) -> str:
    """Text with the ordinary character for each that only looks like it."""
    if text.isascii():
        return text
    text = _VULGAR.sub(lambda fraction: unicodedata.normalize("NFKC", fraction[0]), text)
    return narrow(text).translate(_LOOK_ALIKES)


def rough_count(text: str, most: int) -> int:
    """About how many entries the text has, counted no further than past ``most``, and without cutting it up."""
    marks = sum(map(text.count, ",;，；、&[({\n")) // 2
    if marks > most:
        return marks
    count = 0
    for word in _WORD.finditer(text):
        length = word.end() - word.start()
        if length > LIMITS["digits"]:
            within("formula", length)
        if (count := count + 1 + length // _LONG_WORD) > most:
            break
    return count


def typed_name(text: str) -> Sym | None:
    """The name before the matrix, if it is a letter with at most a number under it."""
    if not (named := _SHORT_NAME.match(plain_characters(text[:80]).strip().strip("$`").strip())):
        return None
    try:
        name = read_term(named[1], Dialect(plain=True, functions=()))
    except ReadError:
        return None
    return name if isinstance(name, Sym) else None


def refuse_dressed_cells(text: str) -> None:
    """Between tabs, 1,200 is not two entries, and (5) may not be 5."""
    if re.search(r"\S\t", text) and (dressed := _DRESSED_CELL.search(text)):
        raise InputError("input.dressed-cell", cell=dressed[0])


def typed_cells(text: str) -> Cells:
    refuse_dressed_cells(text)
    text = re.sub(r"(?m)^```.*$", "", plain_characters(text)).strip().strip("$`").strip()
    text = _DISPLAY.sub("", text).strip()
    text = re.sub(r"(?<=[\])}])[;.,。]$", "", text[named.end() :] if (named := _NAMED.match(text)) else text)
    if (rows := from_r(text)) is not None:
        return [list(row) for row in rows]
    text = without_printing(text)
    if r"\begin" in text:
        return [list(row) for row in _from_latex(text)]
    if flipped := _TRANSPOSED.fullmatch(text):
        if re.search(r"(?<!\.)'$", text) and re.search(r"(?<![A-Za-z])[ij]\b", flipped[1]):
            raise InputError("input.conjugate")
        return [list(column) for column in zip(*rectangular(typed_cells(flipped[1])), strict=True)]
    if listed := re.fullmatch(r"(?:np\.)?diag\(\[?(.*?)\]?\)", text):
        diagonal = _row(listed[1])
        within("vector", len(diagonal))
        return [[each if i == j else "0" for j in range(len(diagonal))] for i, each in enumerate(diagonal)]
    if called := _CONSTRUCTOR.fullmatch(text):
        text = (called[1] or called[2] or "").strip().strip("'\"")
    text = re.sub(r"\\(?:left|right)\b", "", text)
    if re.fullmatch(r"\([^(),]++,[^()]++\)(?:[,;\s]*\([^(),]++,[^()]++\))+", text):  # points, as (1,2), (2,3)
        text = f"[{text}]".replace(")(", "),(")
    if _is_enclosed(text):
        inner = _NUMPY_COMPLEX.sub("", text[1:-1]) if _is_all_complex(text) else text[1:-1]
        groups = [each for each in split_outside_brackets(inner, r"[,;\s]|(?<=[\]}])(?=[\[{])") if each]
        nested = groups and all(_is_enclosed(each) and (each[0] != "(" or len(_row(each[1:-1])) > 1) for each in groups)
        if nested:
            return [_row(each[1:-1]) for each in groups]
        text = inner
    return [cells for each in split_outside_brackets(text, r";|\n|\r|\\\\") if (cells := _row(each))]


def typed_bar(text: str) -> int | None:
    """How many columns stand left of an augmentation bar."""
    if columns := re.search(r"\\begin\s*\{array\}\s*\{\s*([lcr ]+)[|:][lcr |:]*[lcr]", text):
        return len(columns[1].replace(" ", ""))
    first = re.split(r"[;\n]", plain_characters(text).strip(), maxsplit=1)[0].split()
    return first.index("|") if "|" in first[1:-1] else None


def rectangular(rows: list[list[Any]]) -> list[list[Any]]:
    if not rows or not any(rows):
        raise InputError("input.empty")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError("input.ragged", row=number, count=len(row), first=len(rows[0]))
    return rows


def _is_all_complex(text: str) -> bool:
    """NumPy pads the parts of a complex number, as in [1. +2.j  3.5-1.j]."""
    entries = re.findall(r"[^\s,\[\]]+", _NUMPY_COMPLEX.sub("", text))
    return all(re.fullmatch(r"-?[\d.]+(e[-+]\d+)?[-+][\d.]+(e[-+]\d+)?j", each) for each in entries)


def _is_enclosed(text: str) -> bool:
    if len(text) < 2 or _CLOSERS.get(text[0]) != text[-1]:
        return False
    depth = 0
    for mark in re.findall(r"[()\[\]{}]", text)[:-1]:
        if not (depth := depth + (1 if mark in _CLOSERS else -1)):
            return False
    return depth == 1


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split at the separators that are outside all brackets."""
    if not re.search(r"[(\[{]", text):
        return [each.strip() for each in re.split(separator, text)]
    pieces, start, depth = [], 0, 0
    for found in re.finditer(rf"(?P<cut>{separator})|(?P<open>[(\[{{])|[)\]}}]", text):
        if found["cut"] is None:
            depth += 1 if found["open"] else -1
        elif not depth:
            pieces.append(text[start : found.start()].strip())
            start = found.end()
    return [*pieces, text[start:].strip()]


def _row(text: str) -> list[Term | str]:
    """Commas or & divide the cells if there are any; otherwise spaces do."""
    cells = split_outside_brackets(text.strip().removesuffix(","), r"(?<!\\),|&")
    if len(cells) > 1:
        if mixed := next((each for each in cells if "\\" not in each and _SIDE_BY_SIDE.search(each)), None):
            raise InputError("input.mixed-separators", entry=mixed[:40])
        return [each.strip("'\"") for each in cells]
    cells = [each for each in split_outside_brackets(cells[0], r"\s") if each and each != "|"]
    if any(map(_LOOSE_OPERATOR.search, cells)) and len(cells) > 1:
        raise InputError("input.loose-operator", row=text.strip()[:60])
    return list(cells)


def _from_latex(text: str) -> tuple[tuple[Term, ...], ...]:
    try:
        return _entries(read_term(text, Dialect(functions=())))
    except ReadError as error:
        raise InputError("input.unreadable", at=error.at + 1, why=error.message) from None


def _entries(term: Term) -> tuple[tuple[Term, ...], ...]:
    """The entries of a matrix, with a transpose or a factor in front carried out."""
    match term:
        case Matrix(rows) | Call("abs", (Matrix(rows),)):
            return rows
        case Call("transpose", (inner,)):
            return tuple(zip(*_entries(inner), strict=True))
        case Neg(inner):
            return tuple(tuple(map(build.neg, row)) for row in _entries(inner))
        case Mul((*front, last)) if not isinstance(last, Call) or last.name != "abs":
            factor = build.mul(*front)
            return tuple(tuple(_scaled(factor, each) for each in row) for row in _entries(last))
    raise InputError("input.not-a-matrix")


def _scaled(factor: Term, entry: Term) -> Term:
    if isinstance(factor, Num) and isinstance(entry, Num):
        return Num(factor.value * entry.value)
    return build.mul(entry, factor) if isinstance(entry, Num) else build.mul(factor, entry)
