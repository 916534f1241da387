"""Matrices as R, MATLAB, Julia and Mathematica write and print them."""

import re

from stepsolve.limits import within
from stepsolve.messages.errors import InputError

_R_VECTOR = r"c\(((?:[^()]|\([^()]*\))*)\)"
_R_MATRIX = re.compile(rf"matrix\(\s*(?:data\s*=\s*)?(?:{_R_VECTOR}|(\d{{1,9}}):(\d{{1,9}}))\s*((?:,[^,()]+)*)\)")
_R_BOUND = re.compile(rf"([rc])bind\(((?:\s*{_R_VECTOR}\s*,?)+)\)")
_JULIA_HEADING = re.compile(r"\d+(?:×\d+|-element) \w+[{(].*:\s*\n")
_MATLAB_FACTOR = re.compile(r"1\.0e([-+]\d+) \*\s*\n")
_MATHEMATICA_CALL = re.compile(r"\b(Sqrt|Exp|Log|Sin|Cos|Tan|Abs)\[([^\[\]]*)\]")
_CUT_SHORT = re.compile(r"(?:^|[\s,\[])(?:\.\.\.|[…⋮⋯⋱])(?=[,\]]|[ \t]+\S)|Columns? \d+ through|\n\s*\[,\d+\]")


def from_r(text: str) -> list[list[str]] | None:
    """The rows of c(…), rbind(…), cbind(…) or matrix(…), which fills by columns unless told otherwise."""
    if vector := re.fullmatch(_R_VECTOR, text):
        return [_r_entries(vector[1])] if "," in vector[1] else None
    if bound := _R_BOUND.fullmatch(text):
        vectors = list(map(_r_entries, re.findall(_R_VECTOR, bound[2])))
        if len(set(map(len, vectors))) > 1:
            raise InputError("input.r-shape")
        return vectors if bound[1] == "r" else _transposed(vectors)
    if not (call := _R_MATRIX.fullmatch(text)):
        return None
    if call[1] is None:
        within("vector", int(call[3]) - int(call[2]))
    entries = _r_entries(call[1]) if call[1] is not None else list(map(str, range(int(call[2]), int(call[3]) + 1)))
    arguments = [[side.strip() for side in argument.split("=")] for argument in call[4].split(",")[1:]]
    named = {argument[0]: argument[-1] for argument in arguments if len(argument) > 1}
    unnamed = [name for name in ("nrow", "ncol", "byrow") if name not in named]
    named |= dict(zip(unnamed, (argument[0] for argument in arguments if len(argument) == 1), strict=False))
    by_row = named.pop("byrow", "F")
    sizes = {name: int(size) for name, size in named.items() if re.fullmatch(r"[1-9]\d{0,5}", size)}
    height = sizes.get("nrow") or len(entries) // sizes.get("ncol", 1) or 1
    width = sizes.get("ncol") or len(entries) // height
    understood = sizes.keys() == named.keys() <= {"nrow", "ncol"} and by_row in ("T", "TRUE", "F", "FALSE")
    if not understood or not entries or height * width != len(entries):
        raise InputError("input.r-shape")
    if by_row.startswith("T"):
        return [entries[start : start + width] for start in range(0, len(entries), width)]
    return [entries[start::height] for start in range(height)]


def _r_entries(text: str) -> list[str]:
    return [re.sub(r"(?<=\d)L$", "", entry.strip()) for entry in text.split(",")]


def _transposed(rows: list[list[str]]) -> list[list[str]]:
    return [list(column) for column in zip(*rows, strict=True)]


def without_printing(text: str) -> str:
    """The entries alone: no headings of rows and columns, no comments, and numbers as we spell them."""
    if r"\begin" in text:
        return text
    if _CUT_SHORT.search(text):
        raise InputError("input.cut-short")
    if heading := _JULIA_HEADING.match(text):
        text = text[heading.end() :]
    if factor := _MATLAB_FACTOR.match(text):
        text = re.sub(r"\d*\.\d+", rf"\g<0>e{factor[1]}", text[factor.end() :])
    if text.startswith("[,1]"):
        text = re.sub(r"\[,\d+\]|\[\d+,\]", "", text)
    if text.startswith("["):
        text = re.sub(r"\.\.\.[ \t]*\r?\n", " ", re.sub(r"(?<=[\s;,\]])[%#] ?[^\W\d].*", "", text)).strip().rstrip(";")
    if text.startswith(("{", "MatrixForm")):
        text = _MATHEMATICA_CALL.sub(lambda call: f"{call[1].lower()}({call[2]})", text)
        text = re.sub(r"\bPi\b", "pi", text).replace("*^", "e")
    text = re.sub(r"\b(?:np|numpy)\.(?:float|int)\d+\(([^()]*)\)", r"\1", text)
    text = re.sub(r"\b(?:sp\.|sympy\.)?(?:Rational|Fraction)\((-?\d+), ?(\d+)\)", r"\1/\2", text)
    return re.sub(r"(?<=\d)//(?=\d)", "/", re.sub(r"(?<=\d)im\b", "i", text)).strip()
