"""What the words around a formula say about it. They may acquit a formula or say what it is, and never convict."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from stepsolve.notes.read.formulas import Span
from stepsolve.notes.read.statements import signs_in

Mood = Literal["", "let", "if", "solve", "so"]
FORMULA, EXPRESSION = "\ufffc", "\ufffb"  # stand in the prose for a formula with a relation sign, and one without
_REACH = 300


def _cue(chinese: str, english: str) -> str:
    return rf"{chinese}|\b(?:{english})\b"


_MOODS = re.compile(
    "|".join(
        f"(?P<{mood}>{_cue(*words)})"
        for mood, words in {
            "solve": (
                "解方程(?!组?[，,]?可?得)|求解(?!得)|解不等式|方程组?(?!得|为|变|化|的)|约束",
                r"solve|solving|equations?|constraints?|subject to|s\.t",
            ),
            "if": (
                "若|如果|假如|倘若|(?<![相应适恰])当(?![然作成前中])|只要|除非|要使|使得?|满足|要求|条件|是指|称为?|叫做?|存在",
                "if|iff|when|whenever|unless|provided|such that|satisf(?:y|ies|ying)|means|called|requires?|want|need"
                "|conditions?|whether|case|exists?|for some",
            ),
            "let": (
                "设|令|记|取|定义|已知|给定|假定|考虑|其中|例如|比如|对于?(?![应角称])|更新|改为|换成",
                "let|set|setting|put|define[ds]?|denote|suppose|assume|assuming|given|consider|take|taking|choose|where"
                "|with|for|update|now|try",
            ),
            "so": (
                "则|那么|所以|因此|因而|于是|故|从而|得|即|可知|可见|有|因为|由于"
                "|验[证算]|写[作成为]|[变化]为|答案?|显然|解为|解是",
                "so|then|thus|hence|therefore|gives?|giving|get|obtain|yields?|becomes?|have|find|since|because|check"
                "|verify|answer|follows|implies|i\\.e|that is|indeed|clearly|solutions? (?:is|are)"
                "|simplifies|reduces",
            ),
        }.items()
    ),
    re.IGNORECASE,
)
# The label of one answer to a multiple choice.
_OPTION = rf"(?:\A|\n|(?<={FORMULA}))[-*\s,;，；]*[(（]?[A-D][.．、)）](?![A-Z])[^\n{FORMULA}]{{0,20}}"
_DENIAL = re.compile(
    rf"\A(?-i:{_OPTION})|"
    + _cue(
        "不成立|不一定|未必|错误|错的|错在|误[写认以用]|易错|不能[写得推认说用]|并非|不对|不正确"
        "|(?<![可所])以为|不然|错[解例]|(?:不[要可]|切?勿|别)[写记当认]|[(（][×错][)）]"
        "|(?:忽略|略去|省略|去掉)(?:常数|系数)|没有|不满足|是否|吗|[?？✗✘❌]|n't (?:hold|true|so|write)",
        "(?:not|never) (?:be |always |generally |necessarily )?(?:true|hold|valid|the case|correct|right|follow"
        "|write|have|imply|say|mean|conclude|satisfied)|not (?:always|necessarily|in general)|false|wrong(?:ly)?"
        "|mistakes?|incorrect(?:ly)?|fails?|cannot|tempting|misconception|fallacy|pitfall|common error"
        "|believes?|(?:might|may|would) (?:expect|think|guess|hope)|naively"
        "|(?:up to|dropping|ignoring|omitting) (?:an? |the )?(?:constant|factor)s?",
    ),
    re.IGNORECASE,
)
_ABSURD = re.compile(
    _cue(
        "矛盾|不可能|无解|荒谬|舍[去弃)）]|不符|不合题意|违[反背]",
        r"contradict\w+|impossible|absurd|no solutions?|inconsistent|nonsense|reject\w*|violat\w+|discard\w*",
    ),
    re.IGNORECASE,
)
_PROVISO = re.compile(
    _cue(
        rf"当且仅当|仅当|只有|只在|充要|充分|^[\s{FORMULA},，]*时|称|叫",
        "if|iff|only|when|whenever|provided|unless|called",
    ),
    re.IGNORECASE,
)
_LISTED = re.compile(rf"(?:[\s{FORMULA},，、:：和与且及]|and)*")
_SEVERAL = re.compile(
    _cue("组|约束|下列|以下|联立", r"equations|constraints?|subject to|s\.t|system|following|each"), re.IGNORECASE
)
_BOLD_TITLE = re.compile(r"\n\*\*([^*\n]{1,40})\*\*\s*\Z")
_GENERAL = re.compile(
    _cue(
        "一般|通常|性质|定理|公式|对称|正交|奇异|幂等|交换",
        r"general\w*|propert\w+|theorem|symmetric|orthogonal|singular|commut\w+|an? \w* ?matrix|an? \w+ has",
    ),
    re.IGNORECASE,
)
_UNIVERSAL = re.compile(_cue("都有|总有|恒有", "always|for (?:all|any|every) matri(?:x|ces)"), re.IGNORECASE)
_UNIT = re.compile(r" ?(?:(?:[kmcμM]?(?:[mgsNJWVLΩ]|Pa|Hz)|h|min)(?![A-Za-z])|[千厘毫]?[米克秒升牛焦]|[万亿]?元)")
_ABOUT_IT = re.compile(
    r"\W*(?:(?:但是?|然而|But|However)\W*)?(?:这|此|上式|它|并?不|错|(?:This|That|Which|It|What|Why)\b)", re.IGNORECASE
)
_SCALE = re.compile(r" ?(?:degrees?|percent|度|[%°])")
_SEEKING = re.compile(r"[求找].*[使满]|\b(?:find|choose|determine)\b.*\b(?:such that|so that|for which)", re.IGNORECASE)
_DECLARATION = re.compile(
    r"(?:设|\b[Ll]et) +((?:[A-Za-z], ?)*[A-Za-z]) +(?:为|是|均为|都是|be\b)(?!.{0,8}(?:上述|上面|同上|above))"
)
_OTHER_ARITHMETIC = re.compile(
    _cue(
        "进制|模 ?\\d|(?<![其剩多冗])余(?![子弦项下切])|整数除法|取整|布尔|异或|有限域|二元域",
        r"remainder|rounded (?:down|up)|integer division|modulo|mod|binary (?:arith|add|num)\w+"
        r"|in binary|boolean|xor|finite field|GF|base \d+",
    ),
    re.IGNORECASE,
)
_ALTERATION = re.compile(
    _cue(
        "(?:交换|互换|对换|对调).{0,8}[行列]|[行列](?:交换|互换|对换|对调|乘)|(?:单位|归一|标准|中心)化|缩放",
        r"(?:swapp|exchang|interchang|scal|multiply|doubl)ing [^,.]{0,20}(?:row|column)s?"
        r"|after (?:\w+ ){0,2}(?:swap|(?:normal|standard|regular)i[sz]|cent[er]|(?:re)?scal|remov|replac)\w*",
    ),
    re.IGNORECASE,
)
EIGENVALUES = re.compile("特征值|特征根|eigenvalue", re.IGNORECASE)
EIGENVECTORS = re.compile("特征向量|eigenvector", re.IGNORECASE)
NULL_VECTORS = re.compile("基础解系|零空间|解空间|null ?space|kernel|special solution", re.IGNORECASE)
_ANNOUNCEMENT = re.compile(
    rf"(?:{EIGENVALUES.pattern}|{EIGENVECTORS.pattern}|{NULL_VECTORS.pattern})"
    r"(?:s? ?(?:分别|依次)?[为是:：]|s?(?: of +[A-Z] +)? ?(?:are|is(?: spanned by)?|has basis):?)"
    rf"(?:[\s\d,，、和与及{EXPRESSION}]|and)*\Z",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[。！!？?]|(?<!i\.e)(?<!e\.g)(?<!s\.t)\.(?=\s|$)|\n\s*(?=[-*#] |\d+[.、)] )|\n\s*\n")


@dataclass(frozen=True, slots=True)
class Cues:
    """``mood`` is set by the last telling word before the formula; it is ``direct`` if no formula stands between.

    ``governed``: the sentence has a condition. ``general``: it speaks of a kind of thing.
    ``is_claim``: the user says that every step is a claim. ``is_alone``: the formula is all that we were given.
    """

    mood: Mood = ""
    direct: bool = False
    general: bool = False
    is_claim: bool = False
    is_alone: bool = False
    governed: bool = False
    denied: bool = False
    absurd: bool = False
    other_arithmetic: bool = False
    stacked: bool = False  # the statement has a line of its own
    continued: bool = False  # its chain goes on from one formula to the next
    answers: bool = False  # it stands under the label "Answer"
    before: str = ""
    after: str = ""

    @property
    def supposes(self) -> bool:
        """The words bring the formula in as something given."""
        return self.direct and self.mood in ("let", "if", "solve")

    @property
    def may_define(self) -> bool:
        """It is supposed, or is one more in a list after "let"."""
        return self.supposes or self.mood == "let" and self.is_listed

    @property
    def is_listed(self) -> bool:
        """Only a comma, "and" or "or" stands between the formula before and this one."""
        return bool(re.search(rf"{FORMULA}(?:[\s,，、和与及或者]|and|or)*\Z", self.before[-16:]))

    @property
    def is_alternative(self) -> bool:
        """The formula follows another with "or", or is a numbered item of an answer."""
        is_item = self.answers and re.search(r"[(（][1-9][)）]\s*\Z", self.before)
        return bool(is_item or re.search(rf"{FORMULA}[\s,，]*(?:或者?|or)\s*\Z", self.before[-16:]))

    @property
    def has_words(self) -> bool:
        """Other than those that set the equation which is being solved."""
        before = self.before.partition(FORMULA)[2] if self.mood == "solve" else self.before
        return bool(re.search(r"[A-Za-z\u4e00-\u9fff]{2}", before + self.after))

    @property
    def names_a_kind(self) -> bool:
        """The words "for square matrices," say what the formula is about, and suppose nothing."""
        return bool(re.search(rf"(?:对|\b[Ff]or\b)[^{FORMULA}]*[,，:：]\s*$", self.before))

    @property
    def is_universal(self) -> bool:
        """The words "for all" and "always" make a claim of what would otherwise be a condition."""
        return not self.governed and bool(_UNIVERSAL.search(self.before.rpartition(FORMULA)[2]))

    @property
    def is_sought(self) -> bool:
        """The formula is what is asked for: "find b such that"."""
        return bool(_SEEKING.search(self.before.rpartition(FORMULA)[2]))

    @property
    def has_a_unit(self) -> bool:
        return bool(_UNIT.match(self.after))

    @property
    def has_a_scale(self) -> bool:
        """The words after the formula put its result in degrees or in percent."""
        return bool(_SCALE.match(self.after))

    @property
    def is_by_rows(self) -> bool:
        return bool(re.search("行变换|行化简|row[ -](?:op|red)", self.before)) and not re.search(
            "列|olumn", self.before
        )

    @property
    def alters(self) -> bool:
        """The words have just changed what a name stands for: "swapping two rows gives", "after normalizing"."""
        return bool(_ALTERATION.search(self.before.rpartition(FORMULA)[2]))

    @property
    def is_justified_after(self) -> bool:
        """The next formula is the reason for this one: "…, since a + b = 1"."""
        return bool(
            re.match(rf"\W*(?:其中|这里|因为|由于|利用了?|where|since|because|as|using)\s*{FORMULA}", self.after)
        )

    @property
    def sets_a_problem(self) -> bool:
        """The sentence gives data and goes on to ask for something, so its relations are among the data."""
        return self.mood == "let" and bool(re.search(r"求|\b(?:find|determine|solve)\b", self.after))


CLAIMED = Cues("so", is_claim=True, is_alone=True)


class Prose:
    """The text with each formula as one mark, or as its letters if it only names things."""

    def __init__(self, text: str, spans: list[Span]) -> None:
        parts: list[str] = []
        self.places: list[tuple[int, int]] = []
        position = length = 0
        for span in spans:
            gap = text[position : span.start]
            if span.display:  # it belongs to the sentence that leads to it
                gap = gap.rstrip() + ("\n" if gap.isspace() else " ")
            mark = _as_words(span.text)
            self.places.append((length + len(gap), length + len(gap) + len(mark)))
            parts += [gap, mark]
            position, length = span.end, self.places[-1][1]
        self.text = "".join(parts) + text[position:]

    def gap(self, number: int) -> str:
        """The words between this formula and the one before, with enough of that to show where a line starts."""
        start = self.places[number - 1][1] - 1 if number else 0
        return self.text[start : self.places[number][0]]

    def declared(self, number: int) -> list[str]:
        """The letters that are brought in anew since the formula before: "let A be a matrix of order 3"."""
        start, (mark, end) = self.places[number - 1][1] if number else 0, self.places[number]
        found = (each for each in _DECLARATION.finditer(self.text, start, end + 24) if each.start() < mark)
        return [letter.strip() for each in found for letter in each[1].split(",")]

    def sentence(self, number: int) -> tuple[str, str, str]:
        """The formula's sentence before it and after it, and the start of the next sentence."""
        start, end = self.places[number]
        lead = self.text[max(0, start - _REACH) : start]
        title = _BOLD_TITLE.search(lead)
        before = title[1] if title and _GENERAL.search(title[1]) else _SENTENCE_END.split(lead)[-1]
        before = option[0] if (option := re.search(rf"{_OPTION}\Z", lead[-40:])) else before
        rest = self.text[end : end + _REACH]
        stop = _SENTENCE_END.search(rest)
        cut = len(rest) if not stop else stop.end() if stop[0] in "?？" else stop.start()
        return before, rest[:cut], rest[cut:].lstrip("。. \n")[:60].partition(FORMULA)[0].partition("\n")[0]


def _as_words(formula: str) -> str:
    if re.fullmatch(r"\s*(?:(?:\\mathbb\s*\{?[FZ]\}?|Z)_\{?\w\}?|.{0,12}GF.{0,12})\s*", formula):
        return " GF "
    letters = re.sub(r"\\(?:mathbf|boldsymbol|bm|vec|in\s*\\mathbb.*)|[{}\s]", "", formula[:80]).replace(r"\times", "×")
    if re.fullmatch(r"\w(?:[,×]\w)*", letters):
        return f" {letters} "
    return (FORMULA if signs_in(formula) else EXPRESSION) + (
        "." if re.search(r"(?<!\\right)[.。]\s*\Z", formula[-30:]) else ""
    )


def announces(before: str) -> bool:
    """Whether the words lead up to an answer, or to one more in a list of them: "the eigenvalues are 1 and"."""
    return bool(_ANNOUNCEMENT.search(before[-80:]))


def length(words: str) -> int:
    """In letters. A Chinese character says about as much as three."""
    return len(re.findall("[A-Za-z]", words)) + 3 * len(re.findall("[\u4e00-\u9fff]", words))


def _is_listed(before: str, since: str) -> bool:
    """The formula is one more of the equations to solve. Under a single equation, a new line is the next step."""
    is_next_step = "\n" in since.partition(FORMULA)[2] and not _SEVERAL.search(before)
    return bool(_LISTED.fullmatch(since)) and not is_next_step


def cues_of(before: str, after: str, following: str = "") -> Cues:
    found = list(_MOODS.finditer(before))
    moods = [cast(Mood, each.lastgroup) for each in found]
    mood: Mood = moods[-1] if moods else ""
    since = before[found[-1].end() :] if found else ""
    clause = re.split(r"[;；]", after)[0]
    governed = "if" in moods or bool(_PROVISO.search(clause))
    refuted = _ABOUT_IT.match(following)
    sentence = f"{before} {clause} {following if refuted else ''}"
    return Cues(
        mood,
        direct=bool(found) and (FORMULA not in since or mood == "solve" and _is_listed(before, since)),
        general=bool(_GENERAL.search(before if mood == "so" else before + clause)),
        governed=governed,
        denied=bool(_DENIAL.search(sentence) or re.search("反例|counter-?example", clause)),
        absurd=bool(_ABSURD.search(f"{sentence} {following}")),
        other_arithmetic=bool(_OTHER_ARITHMETIC.search(sentence)),
        before=before,
        after=after,
    )


_TOPICS = {
    name: re.compile(rf"(?<![不非反])(?<!不是)(?<!not )(?<!non-)(?<!skew-)(?:{_cue(*words)})", re.IGNORECASE)
    for name, words in {
        "symmetric": ("对称|协方差|正定|海森|黑塞", "symmetric|symmetry|covariance|definite|hessian|precision|gram"),
        "orthonormal": ("正交|单位向量|单位化", "orthogonal|orthonormal|unit|unitary|rotation"),
        "idempotent": ("幂等|投影", "idempotent|projection|projector"),
        "commuting": ("可交换|对角矩?阵", "commutes?|commuting|diagonal matri(?:x|ces)"),
        "positive": ("正数|正实数|正整数|非负|大于 ?[0零]|概率|标准差", "positive|non-?negative|probabilit(?:y|ies)"),
        "invertible": (
            "可逆|非奇异|满秩|非零|不为 ?[0零]|线性无关",
            "invertible|non-?singular|full rank|non-?zero|independent",
        ),
        "independent": ("独立|不相关|简单随机样本", r"independen\w+|uncorrelated|i\.i\.d"),
        "centred": ("中心化|均值为 ?[0零]|零均值|去均值", "cent(?:e?red|ering)|zero[- ]mean|mean zero"),
        "fallacies": (
            "常见错误|误区|易错|判断.{0,8}(?:正误|对错|是否[正成])|[下以][列下].{0,8}不成立",
            "common (?:mistakes|errors)|pitfalls|true or false|which of the following|are (?:all )?false",
        ),
        "matrix": ("矩阵|方阵", "matrix|matrices"),
        "cofactor": ("代数余子式|伴随", "cofactors?|adjugate|adjoint"),
        "minor": ("余子式", "minors?"),
        "columns": ("列变换|标准形|等价|合同", "column operations?|normal form|congruen\\w+"),
        "similar": ("相似|对角化", "similar|diagonali[sz]\\w+"),
    }.items()
}
_ORDER = re.compile(r"([2-5二三四五])\s*阶|\b([2-5])\s*(?:×|x|-?by-?)\s*\2\b|\border ([2-5])\b")


def topics(words: str) -> Iterator[str]:
    """What the words say of the things in hand: that some matrix is symmetric, or of order 3."""
    yield from (name for name, pattern in _TOPICS.items() if pattern.search(words))
    for found in _ORDER.finditer(words):
        yield "order" + found[found.lastindex or 0].translate(str.maketrans("二三四五", "2345"))
