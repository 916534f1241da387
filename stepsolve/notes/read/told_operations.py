"""Row and column operations that are told in words between two matrices. Nothing is guessed."""

import re
from collections.abc import Iterator

from stepsolve.messages.errors import InputError
from stepsolve.model.build import ONE, frac, neg
from stepsolve.model.claims import Axis, Combine, Operation, Swap
from stepsolve.model.terms import Num, Term
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.forms import Forms
from stepsolve.syntax.operations import read_operations
from stepsolve.syntax.reader import read_term
from stepsolve.syntax.tokens import narrow

_TYPED = Dialect(plain=True, functions=frozenset(), matrices=False)
_LONGEST = 600
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = str.maketrans("一二两三四五六七八九₁₂₃₄₅₆₇₈₉−–、。", "1223456789123456789--,.")
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), spelling)
    for pattern, spelling in (
        (r"(?m)(?<!\$\$\n)(?<!\\\[\n)^[ \t]*(?:[-*>]|\d\.) ", " "),
        (r"\\(?:text|mathrm|mathbf|xrightarrow)\s*\{((?:[^{}]|\{[^{}]*\})*)\}", r" \1 "),
        (r"\\(?:long)?leftrightarrow|<->|<=>|⟷", "↔"),
        (r"\\(?:long)?leftarrow|\\gets|<-|:=", "←"),
        (r"\\(?:long)?rightarrow|\\(?:to|sim|implies)\b|-+>|=>|[⟶⇒⟹~∼]", "→"),
        (r"\\q?quad|\\\\", ","),
        (r"\$|\\[()\[\],; ]|\\left|\\right|(?<!\w)\*\*|\*\*(?!\w)|<br */?>", " "),
        (r"\n", ","),
        (r"\bstep \d+|第\d步|\bthe\b", " "),
        *((rf"\b{word}\b", f"{number}th") for number, word in enumerate(_ORDINALS, 1)),
        *((rf"\b{word}\b(?!-)", str(number)) for number, word in enumerate(_CARDINALS, 1)),
        (r"\b(\d)(?:st|nd|rd)\b", r"\1th"),
        (r" to (?:clear|eliminate|zero out)(?: +(?!and\b|then\b|by\b)\w+){1,6} *(?=[,.:;]|$)", ""),
        (r"\btwice\b", "2 times"),
        (r"(?<!\d )\bhalf(?: of)?\b", "1/2 times"),
        (r"\s+", " "),
        (r"\b(r|c)(?:ow|olumn)s (\d+) and (\d+)", r"\1\2 and \1\3"),
        (r"\b(\d)th and (\d)th (r|c)(?:ow|olumn)s?", r"\3\1 and \3\2"),
        (r"\b(\d)th (r|c)(?:ow|olumn)\b", r"\2\1"),
        (r"第? ?(\d) ?[,和与] ?第? ?(\d) ?2?([行列])", r"第\1\3和第\2\3"),
        (r"第 ?(\d+) ?行|(?<![a-z])r(?:ow)? ?_?(?:\{(\d+)\}|(\d+))", r"R\1\2\3"),
        (r"第 ?(\d+) ?列|(?<![a-z])c(?:ol(?:umn)?)? ?_?(?:\{(\d+)\}|(\d+))", r"C\1\2\3"),
        (r"(?<=[\u4e00-\u9fff]) | (?=[\u4e00-\u9fff])", ""),
    )
]
_UNNAMED_LINE = re.compile(r"(([RC])\d+ (?:to|from|and|with)) (\d)th\b(?! [a-z]{3,}s\b)")

_NUMBER = r"-? ?(?:\d+(?:\.\d+)?(?:/\d+)?|\\[dt]?frac ?(?:\{-?\d+\}|\d) ?(?:\{\d+\}|\d)|(?!a R)(?-i:[a-z])(?![a-z]))"
_SLOTS = {
    "factor": rf"(?P<factor>{_NUMBER}|\( ?{_NUMBER} ?\))",
    "source": r"(?P<source>[RC]\d+)",
    "target": r"(?P<target>[RC]\d+)",
    "targets": r"(?P<target>[RC]\d+(?:(?: and |和|与)[RC]\d+(?! ?(?:[-+*/=←→↔的乘除加减])))?)",
}
_SLOTS["multiple"] = r"(?:{factor}(?: times | ?(?:[*×·]|\\times|\\cdot)? ?|倍的?))?{source}".format(**_SLOTS)
_SLOTS["scaled"] = r"{source}(?:(?:的|乘以?|乘上| times | multiplied by ){factor}倍?)?".format(**_SLOTS)
_PHRASES = [
    (action, re.compile(phrase.format(**_SLOTS), re.IGNORECASE))
    for action, phrases in {
        "add": (
            "add(?:ing)? {multiple} to {targets}",
            "add(?:ing)? {scaled} to {targets}",
            "multiply(?:ing)? {source} by {factor},? (?:and |then )+add(?:ing)?(?: it| result)? to {targets}",
            "{scaled},?[后再并]?(?:分别)?加[到至于]{targets}上?",
            "{multiple}加[到至于]{targets}上?",
            "{target}(?:加上?| plus ){scaled}",
            "{target}(?:加上?| plus ){multiple}",
        ),
        "subtract": (
            "subtract(?:ing)? {multiple} from {targets}",
            "subtract(?:ing)? {scaled} from {targets}",
            "multiply(?:ing)? {source} by {factor},? (?:and |then )+subtract(?:ing)?(?: it| result)? from {targets}",
            "{targets}(?:分别|都)?(?:减去?| minus ){scaled}",
            "{targets}(?:分别|都)?(?:减去?| minus ){multiple}",
        ),
        "swap": (
            "(?:swap(?:ping)?|(?:ex|inter)chang(?:e|ing)|switch(?:ing)?) {target} (?:and|with) {source}",
            "(?:[交互对调]换|对调){target}[和与,]{source}(?:的位置)?",
            "{target}[和与,]{source}(?:[交互对调]换|对调)(?:位置)?",
        ),
        "multiply": ("(?:multiply(?:ing)?|scal(?:e|ing)) {targets} by {factor}", "{target}乘[以上]?{factor}"),
        "divide": ("divid(?:e|ing) {targets} by {factor}", "{target}除以{factor}"),
    }.items()
    for phrase in phrases
]
_LABEL = re.compile(r"(?:[RC]\d+|\\(?:[dt]?frac|times|cdot|div)|\d\.\d|[-+*/×·÷=←→↔(){}\d ]|[a-zλ](?![A-Za-z]))+")
_REPLACED = re.compile(r"replac(?:e|ing) ([RC]\d+) (?:by|with) ", re.IGNORECASE)
_JOINING = (
    r"[\s,;:.→]|(?:and|then|now|next|1th|finally|so|we|to|get|gives?|giving|obtain|yields?|have|this|which|apply(?:ing)?"
    r"|us(?:e|ing)|by|after|do)\b|然后|接着|首先|最后|得到|可得|[再先并将把用得有后作]"
)
_BETWEEN = re.compile(rf"(?:{_JOINING})*", re.IGNORECASE)
_ENDS = re.compile(r" ?(?:$|[,;:]|\.(?!\d)|→ ?$|(?:and|then|to (?:get|obtain)|gives|yields|we)\b|然后|可得|[再并得后])")
_REDUCING = (
    r"→|(?:row[- ]?)?reduc\w+|eliminat\w+|row operations?|r?ref\b|(?:row[- ])?echelon"
    r"|行变换|初等变换|消元|行化简|阶梯形?|最简形?"
)
_ONLY_REDUCING = re.compile(
    rf"(?:{_REDUCING}|{_JOINING}|(?:gauss(?:ian)?|-?jordan|elementary|form|further|again|it|its|is|in|continu\w+"
    r"|perform\w*)\b|初等|高斯|继续|经过?|进行|通过|矩阵|[做化为成行])*+",
    re.IGNORECASE,
)
_STARTS_AN_OPERATION = re.compile(
    r"(?:add|subtract|swap|exchang|interchang|switch|multiply|divid|scal|replac|eliminat|clear)\w*\b.*(?:R\d|\brows?\b)"
    r"|[^,.]*R\d.*[加减乘除换消←→↔]|[交互对]换.*[R行]|[^=A-Za-z]*R\d[^=]*[-+][^=]*R\d",
    re.IGNORECASE,
)
_SOMETHING_ELSE = re.compile(
    r"C\d|column|列|identity|inverse|matrix|单位|矩阵|\bnot\b|不|[.?] .*\w|(?<![\\\w])(?-i:[A-Z])\b|\\begin"
)


def operations_told(words: str) -> tuple[Operation, ...] | None:
    """The operations, in order. Empty if the words only say that rows are reduced; None if they say something else."""
    if len(words) > _LONGEST:
        return None
    text = _spelled_one_way(words)
    if _ONLY_REDUCING.fullmatch(text):
        return () if re.search(_REDUCING, text, re.IGNORECASE) else None
    found: list[Operation] = []
    start = position = _skipped(text, 0)
    while position < len(text) and (read := _phrase(text, position) or _label(text, position)):
        found += read[0]
        position = _skipped(text, read[1])
    if position == len(text):
        return tuple(found)
    is_about_rows = bool(found or _STARTS_AN_OPERATION.match(text, start))
    return () if is_about_rows and not _SOMETHING_ELSE.search(text) else None


def _spelled_one_way(words: str) -> str:
    """Rows as R2, columns as C2, numbers in digits and one sign for each arrow."""
    text = narrow(words).translate(_DIGITS).strip()
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    return _UNNAMED_LINE.sub(r"\1 \2\3", text).strip()


def _skipped(text: str, position: int) -> int:
    found = _BETWEEN.match(text, position)
    return found.end() if found else position


def _phrase(text: str, position: int) -> tuple[list[Operation], int] | None:
    for action, phrase in _PHRASES:
        if (found := phrase.match(text, position)) and _ENDS.match(text, found.end()):
            try:
                operations = list(_operations(action, found.groupdict()))
            except InputError:
                return None
            return (operations, found.end()) if operations else None
    return None


def _operations(action: str, said: dict[str, str | None]) -> Iterator[Operation]:
    """Nothing if the lines are not distinct lines of one kind."""
    targets, source = re.findall(r"[RC]\d+", said["target"] or ""), said.get("source")
    lines = [*targets, *([source] if source else [])]
    if len({line[0] for line in lines}) != 1 or len(set(lines)) < len(lines) or not all(int(x[1:]) for x in lines):
        return
    axis: Axis = "row" if lines[0][0] == "R" else "column"
    factor = read_term(re.sub(r"frac ?(\d)(\d)", r"frac{\1}{\2}", (said.get("factor") or "1").strip("( )")), _TYPED)
    other = int(lines[-1][1:]) - 1
    for target in (int(each[1:]) - 1 for each in targets):
        if action == "swap":
            yield Swap(target, other, axis)
        elif source:
            yield Combine(target, ((ONE, target), (factor if action == "add" else neg(factor), other)), axis)
        elif not isinstance(factor, Num) or factor.value:
            yield Combine(target, ((factor if action == "multiply" else _reciprocal(factor), target),), axis)


def _reciprocal(factor: Term) -> Term:
    return Num(1 / factor.value) if isinstance(factor, Num) and factor.value else frac(1, factor)


def _label(text: str, position: int) -> tuple[list[Operation], int] | None:
    """An operation in signs. Customs differ on which line R₁+R₂ and 2R₁+R₂ change, so those are not read."""
    replaced = _REPLACED.match(text, position)
    found = _LABEL.match(text, replaced.end() if replaced else position)
    if not found or not _ENDS.match(text, found.end()):
        return None
    label = (f"{replaced[1]} = " if replaced else "") + found[0].strip(" →")
    if label[0] + label[-1] == "()" and label.count("(") == 1:
        label = label[1:-1]
    label = re.sub(r"(\d+/\d+) ?(?=[RC])", r"(\1)", re.sub(r"frac ?(\d)(\d)", r"frac{\1}{\2}", label))
    try:
        reader = Forms(re.sub(r"([RC])(\d+)", r" \1_{\2}", label) + "]", _TYPED)
        operations = read_operations(reader, "]")
    except InputError:
        return None
    match operations:
        case [Swap()]:
            return operations, found.end()
        case [Combine(target, parts)] if target in (line for _, line in parts) and parts != ((ONE, target),):
            is_sum_downwards = len(parts) == 2 and parts[1][0] == ONE and parts[1][1] > target
            is_plain = len(parts) == 1 or parts[0][0] == ONE and not is_sum_downwards or re.search("[=←→]", label)
            return (operations, found.end()) if is_plain else None
    return None
