"""The names that students answer under, as the working prints them, turned into the keys of the answer."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from stepsolve.inputs.matrices import cells_of
from stepsolve.inputs.typed import plain_characters, split_outside_brackets
from stepsolve.messages.errors import InputError
from stepsolve.model.claims import Chain
from stepsolve.model.results import Checked, Result
from stepsolve.syntax.latex import latex
from stepsolve.syntax.latex_claims import shown

# Other names of a key. A stands for the problem's matrix.
_SYNONYMS = {
    "det": {"det": "|A| detA D D_n 行列式"},
    "adjugate": {"adjugate": "A^* adjA 伴随矩阵"},
    "inverse": {"inverse": "A^-1 invA 逆矩阵", "invertible": "可逆"},
    "rank": {"rank": "r R rA RA rankA 秩"},
    "rref": {"rref": "F 行最简形", "rank": "r rA RA rankA 秩"},
    "solve": {"general": "x X 通解", "particular": "η η* γ 特解", "basis": "ξ 基础解系"},
    "span": {"rank": "r R rA RA 秩", "indices": "极大无关组 极大线性无关组 最大无关组"},
    "eigen": {"values": "λ 特征值", "basis": "ξ v p α 特征向量"},
    "diagonalize": {"P": "Q", "D": "Λ λ P^-1AP Q^-1AQ Q^TAQ P^TAP"},
    "jordan": {"J": "P^-1AP"},
    "svd": {"S": "Σ σ"},
    "pinv": {"pinv": "A^+"},
    "quadratic": {
        "C": "P Q",
        "D": "Λ",
        "form": "f 标准形 规范形",
        "positive": "p 正惯性指数",
        "negative": "q 负惯性指数",
        "rank": "r 秩",
    },
    "angle": {"angle": "θ 夹角", "cos": "cosθ"},
    "pca": {"variances": "λ", "W": "w", "scores": "Y", "mean": "μ", "covariance": "S"},
    "ols": {"coefficients": "w", "sse": "SSE", "r2": "R^2", "line": "y"},
    "kkt": {"value": "f"},
    "dual": {"dual_value": "d", "primal_value": "p", "dual_function": "q"},
}
# Letters whose numbered members, such as λ₁ and λ₂, together are a key.
_FAMILIES = {
    "solve": {"basis": "ξζ"},
    "eigen": {"values": "λ", "basis": "ξvpαη"},
    "diagonalize": {"D": "λ"},
    "svd": {"S": "σ"},
    "pca": {"variances": "λ"},
    "orthogonalize": {"orthogonal": "βu", "orthonormal": "eqγ"},
}
_LISTS_OF_VECTORS = ("basis", "orthogonal", "orthonormal")
# What a value with no name is taken for.
_MAIN_KEYS = {
    **{name: name for name in ("det", "adjugate", "inverse", "rank", "rref", "pinv", "norm", "angle")},
    **dict.fromkeys(("calc", "power"), "value"),
    **dict.fromkeys(("definite", "convex"), "kind"),
    "solve": "general",
    "eigen": "values",
    "quadratic": "form",
}
_VERDICTS = {
    "status=none": "无解|no solution",
    "status=unique": "唯一解|有唯一解|unique solution",
    "status=infinite": "无穷多解|有无穷多解|infinitely many solutions",
    "invertible=false": "不可逆|singular|not invertible",
    "invertible=true": "可逆|invertible",
    "diagonalizable=false": "不能对角化|不可对角化|not diagonalizable|defective",
    "diagonalizable=true": "可以对角化|可对角化|能对角化|diagonalizable",
    "independent=false": "线性相关|dependent",
    "independent=true": "线性无关|independent",
}
_FONT = re.compile(r"\\(?:math[a-z]+|boldsymbol|bm|operatorname|left|right|(?:wide)?hat)\b|\u0302")
_RAISED = str.maketrans({"⁻": "^-", "¹": "1", "ᵀ": "^T", "²": "^2", "ⁿ": "^n", "⁺": "^+", "ŷ": "y", "ŵ": "w"})
_COMMANDS = {"ast": "*", "top": "T"}
_NEXT_NAME = r"[,;]\s*(?=[^\W\d][\w^*{}\\-]{0,12}\s*=)"


@dataclass
class Answers:
    """``values`` are by key. ``typed`` gives the names that the user wrote for each, and ``numbered`` their numbers."""

    values: dict[str, Any] = field(default_factory=dict)
    typed: dict[str, tuple[str, ...]] = field(default_factory=dict)
    numbered: dict[str, tuple[int, ...]] = field(default_factory=dict)


def spelled(name: str) -> str:
    """One spelling for A^{-1}, A⁻¹ and A^(-1), or for \\lambda_1, λ₁ and λ1."""
    text = unicodedata.normalize("NFKC", _FONT.sub("", plain_characters(name.translate(_RAISED))))
    text = re.sub(r"\\?([A-Za-z]{2,})", lambda word: _letter_named(word[1]), text)
    return re.sub(r"[\s{}()_]|\^(?=\*)", "", text)


def _letter_named(word: str) -> str:
    case = "CAPITAL" if word[0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {word.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return _COMMANDS.get(word, word)


def verdict_in(text: str) -> str | None:
    """NAME=VALUE for an answer in words, such as "no solution"."""
    return next((own for own, said in _VERDICTS.items() if text.lower().strip("。.") in said.split("|")), None)


def named_values(texts: list[str], problem: str) -> list[tuple[str, str]]:
    """λ1=λ2=1, λ3=4 gives three."""
    found = []
    for text in (part for whole in texts for part in split_outside_brackets(plain_characters(whole), _NEXT_NAME)):
        text = verdict_in(text) or text
        *names, value = split_outside_brackets(text, "=")
        if not value or not all(names) or not (names or problem in _MAIN_KEYS):
            raise InputError("grade.form", text=text[:60])
        found += [(name, value) for name in names or [_MAIN_KEYS[problem]]]
    return found


def under_keys(pairs: list[tuple[str, Any]], checked: Checked, keys: Mapping[str, str], matrix: str) -> Answers:
    """``keys`` maps the names that are known already. ``matrix`` is what the problem's matrix is called."""
    known = dict(_printed(checked))
    for key, names in _SYNONYMS.get(checked.problem, {}).items():
        known |= {spelled(name.replace("A", letter)): key for name in names.split() for letter in ("A", matrix)}
    known |= {spelled(name): key for name, key in keys.items()}
    answers, families = Answers(), dict[str, dict[int, Any]]()
    for name, value in pairs:
        own = spelled(name)
        own = own.removesuffix("*") if checked.problem in ("kkt", "dual") else own  # x* is the optimal x
        key = keys.get(name) or known.get(own, "")
        if not key and (member := _member(own, checked.problem)):
            key, is_repeated = member[0], member[1] in families.setdefault(member[0], {})
            families[key][member[1]] = value
        else:
            is_repeated = (key := key or name) in answers.typed
        if is_repeated or key in families and key in answers.values:
            raise InputError("grade.form", text=f"{name}={value}"[:60])
        answers.typed[key] = (*answers.typed.get(key, ()), name)
        if key not in families:
            answers.values[key] = value
    for key, members in families.items():
        answers.numbered[key] = tuple(sorted(members))
        answers.values[key] = _listed(key, [members[k] for k in sorted(members)])
    return answers


def _member(name: str, problem: str) -> tuple[str, int] | None:
    letter, number = name[:1], name[1:]
    families = (key for key, letters in _FAMILIES.get(problem, {}).items() if letter in letters)
    return next(((key, int(number)) for key in families), None) if number.isdecimal() else None


def _listed(key: str, members: list[Any]) -> list[Any]:
    if key not in _LISTS_OF_VECTORS:
        return members
    return [[cell for row in cells_of(member) for cell in row] for member in members]


def _printed(checked: Checked) -> Iterator[tuple[str, str]]:
    """The left side of each line of the Answer that gives the value of just one key."""
    results: Mapping[str, Any] = {key: own.term for key, own in checked.answer.items() if isinstance(own, Result)}
    claims = (shown(claim) for step in checked.steps if step.role == "answer" for claim in step.claims)
    for line in (claim for claim in claims if isinstance(claim, Chain)):
        if len(keys := [key for key, term in results.items() if term in line.terms[1:]]) == 1:
            yield spelled(latex(line.terms[0])), keys[0]
