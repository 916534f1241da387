"""The closed list of words in which facts are said, in English and Chinese."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from stepsolve.model import build as b
from stepsolve.model.terms import Sym, Term

# A meaning, and its wordings. A meaning that starts with "!" denies.
_WORDINGS = {
    "real": "real|实",
    "scalar": "scalar|scalars|number|numbers|标量|数",
    "constant": "constant|constants|parameter|parameters|常数|参数",
    "vector": "vector|vectors|column vector|column vectors|column|向量|列向量",
    "row": "row vector|row vectors|行向量",
    "matrix": "matrix|matrices|矩阵|阵",
    "square": "square|方阵",
    "symmetric": "symmetric|symmetrical|对称",
    "invertible": "invertible|nonsingular|regular|可逆|满秩",
    "!invertible": "singular|奇异|降秩",
    "orthogonal": "orthogonal|正交",
    "diagonal": "diagonal|对角",
    "diagonalizable": "diagonalizable|diagonalisable|similar to a diagonal matrix|可对角化|可相似对角化|对角化"
    "|相似对角化|相似于对角矩阵|相似于对角阵",
    "positive-definite": "positive definite|正定",
    "full-row-rank": "full row rank|行满秩",
    "full-column-rank": "full column rank|列满秩",
    "repeated-eigenvalue": "repeated eigenvalue|repeated eigenvalues|multiple eigenvalue|重特征值|重根|重特征根",
    "distinct-eigenvalues": "distinct eigenvalues|特征值互不相同|特征值互异|特征值各不相同"
    "|互不相同的特征值|互异的特征值",
    "independent": "independent|linearly independent|线性无关",
    "!independent": "dependent|linearly dependent|线性相关",
    "similar": "similar|相似",
    "congruent": "congruent|合同",
    "none": "no solution|no solutions|inconsistent|无解|没有解",
    "some": "solution|solutions|consistent|solvable|有解",
    "one": "one solution|unique solution|exactly one solution|only one solution|唯一解|唯一的解",
    "infinite": "infinitely many solutions|many solutions|无穷多解|无穷多个解|无穷多组解|无穷解|无数个解|无数解",
    "trivial": "only the trivial solution|only the zero solution|只有零解|仅有零解",
    "nontrivial": "nontrivial solution|nontrivial solutions|nonzero solution|nonzero solutions|非零解",
    "positive": "positive|正数|正实数|正|大于零",
    "negative": "negative|负数|负实数|负|小于零",
    "nonnegative": "nonnegative|non negative|非负",
    "nonzero": "nonzero|non zero|非零|不为零",
    "not": "not|non|isn't|aren't|不|非",
}
_FILLERS = "is|are|has|have|does|do|a|an|and|all|both|of|,|是|为|有|均|都|的|且|一个|可以|能"
_MEANINGS = {wording: meaning for meaning, wordings in _WORDINGS.items() for wording in wordings.split("|")}


def _any_of(wordings: list[str]) -> str:
    longest_first = sorted(wordings, key=len, reverse=True)
    return "|".join(wording + "(?![A-Za-z])" * wording[-1].islower() for wording in longest_first)


_NUMERALS = dict(zip("一二三四五六七八九十", range(1, 11), strict=True))
_SIZE = rf"([1-9]\d{{0,5}}|[A-Za-z]|[{''.join(_NUMERALS)}])"
_TIMES = r" ?(?:x|×|\*|\\times|by) ?"
_SHAPE = re.compile(rf"{_SIZE}{_TIMES}{_SIZE}(?![A-Za-z\d])(?: ?[阶型维])?|{_SIZE} ?行 ?{_SIZE} ?列")
_ORDER = re.compile(rf"{_SIZE} ?阶|order {_SIZE}(?![A-Za-z\d])")
_LENGTH = re.compile(rf"{_SIZE} ?(?:维|dimensional)|(?:length|dimension) {_SIZE}(?![A-Za-z\d])")
_WORD = re.compile(_any_of([*_MEANINGS, *_FILLERS.split("|")]), re.IGNORECASE)
_VERB = re.compile(
    rf"\s+(?=(?:is|are|has|have|does|do)\b|{_any_of([*filter(str.isascii, _MEANINGS)])})|(?=[\u4e00-\u9fff])"
)
_INTRODUCTION = re.compile(
    r"(?:(?:let|suppose|assume|that|the|matrix|matrices|vectors?|system|equation)\s+(?!is\b|are\b)"
    r"|(?:设|已知|假设|矩阵|方阵|向量组?|线性方程组|方程组?|二次型)\s*)*",
    re.IGNORECASE,
)
_MEMBER = re.compile(
    r"(?P<subject>.+?)\s*(?:∈|\\in\b|(?:\s(?:is|are))?\sin\s)\s*(?:\\mathbb\s*\{?R\}?|R|ℝ)"
    rf"(?:\s*\^\s*[{{(]?\s*{_SIZE}(?:{_TIMES}{_SIZE})?\s*[}})]?)?"
)
# Other ways to say a thing, and the form that is read.
_REPHRASED = (
    (r"(.+?)\s+is\s+(not\s+)?(similar|congruent)\s+(?:to|with)\s+(?!a diagonal)(.+)", r"\1, \4 are \2\3"),
    (r"([^\u4e00-\u9fff]+?)\s*(不?)(相似|合同)于\s*(?!对角)(.+)", r"\1, \4 \2\3"),
    (r"(.+?)\s*(?:~|∼|\\sim\b)\s*(.+)", r"\1, \2 are similar"),
    (r"(.+?)\s*(?:≻|\\succ\b)\s*[0O]", r"\1 is positive definite"),
    (r"(?:eig|eigenvalues|特征值)\s*\((.+?)\)\s*=(.+)", r"eigenvalues(\1)=\2"),
    (r"eigenvalues of (.+?) (?:are|=) (.+)", r"eigenvalues(\1)=\2"),
    (r"(.+?) has (?:the )?eigenvalues (.+)", r"eigenvalues(\1)=\2"),
    (r"(.+?)\s*的(?:全部)?特征值(?:为|是|分别为|分别是)([^\u4e00-\u9fff]+)", r"eigenvalues(\1)=\2"),
    (r"(.+?) is (?:an|one) eigenvalue of (.+)", r"eigenvalue(\2)=\1"),
    (r"(.+?)\s*(?:是|为)\s*(?:矩阵)?\s*(.+?)\s*的(?:一个)?特征值", r"eigenvalue(\2)=\1"),
    (r"(.+?)(?: has (?:an|the) eigenvalue |\s*有一个特征值[为是]?|\s*的一个特征值[为是])(.+)", r"eigenvalue(\1)=\2"),
    (r"(.+?)\s*的秩(?:为|是|等于)(.+)|(.+?) has rank (.+)", r"r(\1\3)=\2\4"),
    (r"(.+?)\s*[与和]\s*对角矩?阵相似", r"\1 可对角化"),
)
_KNOWN_FORMS = (
    *(f"is {meaning.replace('-', ' ')}" for meaning in ("symmetric", "invertible", "orthogonal", "diagonal")),
    *("is diagonalizable", "is positive definite", "is not invertible", "is 3x3", "is n x n", "is a scalar"),
    *("is a vector", "is square", "is positive", "has full row rank", "has full column rank", "is similar to B"),
    *("is congruent to B", "has a repeated eigenvalue", "has distinct eigenvalues", "has eigenvalues 1,1,0"),
    *("are independent", "are dependent", "has no solution", "has a solution", "has one solution"),
    *("has infinitely many solutions", "是对称矩阵", "可逆", "不可逆", "是正交矩阵", "是对角矩阵", "可对角化", "正定"),
    *(
        "是 3 阶矩阵",
        "是 3 维列向量",
        "是标量",
        "行满秩",
        "列满秩",
        "与 B 相似",
        "与 B 合同",
        "有重特征值",
        "的特征值互异",
    ),
    *("的特征值为 1,1,0", "线性无关", "线性相关", "无解", "有解", "有唯一解", "有无穷多解"),
)


@dataclass(frozen=True, slots=True)
class Phrase:
    """What is said of the ``subjects``: a size, and meanings from the list, each with whether it holds."""

    subjects: str
    meanings: tuple[tuple[str, bool], ...] = ()
    size: tuple[Term, Term] | None = None


def usual_form(text: str) -> str:
    """The fact without its dollar signs and its opening words, and in the form that is read."""
    text = re.sub(r"\\(?:text|mbox)\s*\{([^{}]*[\s\u4e00-\u9fff][^{}]*)\}", r" \1 ", text).replace("$", " ")
    text = re.sub(r"(?<=\w) be ", " is ", re.sub(r"[ \t]+", " ", text)).strip().removesuffix("。")
    text = re.sub(r"且(?=[^\u4e00-\u9fff]+$)", ";", re.sub(r"(?<=[a-z]{3})\.$", "", text))
    text = text[introduction.end() :] if (introduction := _INTRODUCTION.match(text)) else text
    for pattern, form in _REPHRASED:
        if said := re.fullmatch(pattern, text):
            return said.expand(form)
    return text


def _split(text: str) -> tuple[str, str]:
    """The subjects with commas between them, and what is said of them."""
    listed = re.sub(r"\s*,?\s+and\s+(?![a-z]{3}|an? )|\s*[与和及、]\s*", ", ", text)
    verb = _VERB.search(listed)
    if re.match(r"(?:is|are|has|have)\s", text):
        return "", text
    return (listed[: verb.start()].strip(), listed[verb.end() :].strip()) if verb else (text, "")


def has_words(text: str) -> bool:
    return bool(_split(text)[1] or _MEMBER.fullmatch(text))


def read_phrase(text: str) -> Phrase | None:
    """None if a word is not in the list, or if the words can be taken in two ways."""
    if member := _MEMBER.fullmatch(text):
        subjects, rows, columns = member.groups()
        return (
            Phrase(subjects, (), (_size(rows), _size(columns or "1")))
            if rows
            else Phrase(subjects, (("scalar", True),))
        )
    subjects, rest = _split(text)
    meanings: list[str] = []
    sizes: list[tuple[Term, Term]] = []
    rest = re.sub(r"(?<=\w)-(?=[A-Za-z\d])", " ", rest)
    while rest := rest.lstrip():
        if said := _SHAPE.match(rest) or _ORDER.match(rest) or _LENGTH.match(rest):
            numbers = [_size(number) for number in said.groups() if number]
            sizes.append((numbers[0], b.ONE if said.re is _LENGTH else numbers[-1]))
        elif said := _WORD.match(rest):
            meanings += filter(None, [_MEANINGS.get(said[0].lower())])
        else:
            return None
        rest = rest[said.end() :]
    return _phrase(subjects, meanings, sizes) if subjects else None


def _phrase(subjects: str, meanings: list[str], sizes: list[tuple[Term, Term]]) -> Phrase | None:
    """A noun or "real" that only fills out the sentence is dropped. A denial must be of one thing."""
    is_denied, size = "not" in meanings, sizes[0] if sizes else None
    if "row" in meanings:
        if not size or b.ONE not in size:
            return None
        size = b.ONE, size[size[0] == b.ONE]
    kept = [meaning for meaning in dict.fromkeys(meanings) if meaning not in ("not", "row")]
    for filler in ("real", "matrix"):
        kept = [meaning for meaning in kept if meaning != filler] if size or len(kept) > 1 else kept
    if len(sizes) > 1 or not (kept or size) or is_denied and (size or len(kept) > 1 or meanings.count("not") > 1):
        return None
    return Phrase(subjects, tuple((word.lstrip("!"), word.startswith("!") == is_denied) for word in kept), size)


def _size(text: str) -> Term:
    return b.term(_NUMERALS.get(text) or int(text)) if text.isdecimal() or text in _NUMERALS else Sym(text)


def nearest_form(text: str) -> str:
    """A fact that can be read, and is most like this one."""
    subjects, rest = _split(text)
    if not rest:
        subjects, _, rest = text.rpartition(" ")
    is_chinese = bool(re.search(r"[\u4e00-\u9fff]", text))
    forms = [form for form in _KNOWN_FORMS if form.isascii() != is_chinese]
    return f"{subjects[:30] or 'A'} {get_close_matches(rest[:60].lower(), forms, 1, 0)[0]}"
