"""Text to tokens. One spelling is kept for each meaning, and what only decorates is dropped."""

import re
import unicodedata
from typing import Any, Literal, NamedTuple

from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.model.terms import Slant
from stepsolve.syntax.vocabulary import CONNECTIVES, FUNCTIONS, GREEK, GREEK_VARIANTS, NAMES, PLAIN_FUNCTIONS, SIGNS

Kind = Literal["number", "letter", "function", "text", "begin", "end", "sign", "arrow", "mark", "stop"]
INVISIBLE = "invisible"


class Token(NamedTuple):
    kind: Kind
    text: str
    at: int
    spaced: bool = False  # white space stands before it
    size: str = ""  # in notes: left, right, big or the like, if such a command stands before it


class ReadError(InputError):
    """Text that cannot be read, or can be read in two ways. ``at`` is the offset of the trouble."""

    def __init__(self, key: str, at: int = 0, /, **args: Any) -> None:
        super().__init__(key, **args)
        self.at = at


def _spellings(kind: Kind, table: dict[str, str]) -> dict[str, tuple[Kind, str]]:
    return {spelling: (kind, text) for text, spellings in table.items() for spelling in spellings.split()}


_SAME: dict[str, tuple[Kind, str]] = (
    {spelling: ("sign", sign) for sign, spelling in SIGNS.items()}
    | _spellings(
        "sign",
        {
            "=": r"== \equiv",
            "!=": r"!= ≠ \ne \not=",
            "<": r"\lt",
            ">": r"\gt",
            "<=": r"<= ≤ ⩽ \leq \leqslant",
            ">=": r">= ≥ ⩾ \geq \geqslant",
            "approx": r"≈ \simeq \doteq",
            "to": r"-> → ⟶ \rightarrow \longrightarrow",
            "sim": "∼",
            "in": "∈",
            "gets": r"← \gets",
            ":=": r"\triangleq \coloneqq",
        },
    )
    | _spellings(
        "arrow",
        {
            "implies": r"=> ⇒ ⟹ \Rightarrow \Longrightarrow \implies",
            "iff": r"<=> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow",
        },
    )
    | _spellings(
        "mark",
        {
            "-": "− – —",
            "^": "**",
            "/": "∕ ⁄",
            "*": r"\ast \star ∗",
            ",": "、",
            ".": "。",
            "[": r"\lbrack 【",
            "]": r"\rbrack 】",
            "|": r"\vert \lvert \rvert \mid",
            r"\|": r"\Vert \lVert \rVert ‖",
            r"\{": r"\lbrace",
            r"\}": r"\rbrace",
            r"\times": "×",
            r"\cdot": r"· ⋅ \bullet",
            r"\div": "÷",
            r"\odot": "⊙",
            r"\pm": "±",
            r"\sqrt": "√",
            r"\pi": "π",
            r"\infty": "∞",
            r"\partial": "∂",
            r"\nabla": "∇",
            r"\sum": "∑",
            r"\top": r"\intercal ⊤",
            r"\frac": r"\dfrac \tfrac \cfrac",
            r"\binom": r"\dbinom \tbinom",
            r"\dots": r"... … ⋯ ⋮ ⋱ ⋰ \cdots \ldots \vdots \ddots \iddots \adots \udots",
            r"\quad": r"\qquad",
            r"\\": r"\cr \newline",
            r"\leftrightarrow": r"↔ <-> \longleftrightarrow",
            r"\overset": r"\stackrel",
            r"\mathbf": r"\boldsymbol \bm \pmb \vec \bf",
            r"\mathrm": r"\operatorname \mathsf \rm \mathit \mathcal \mathscr \mathop",
            r"\%": "%",
            r"\langle": "⟨",
            r"\rangle": "⟩",
            r"\prod": "∏",
            "'": r"\prime ′",
        },
    )
    | {f"\\{name}": ("letter", letter) for name, letter in (GREEK | GREEK_VARIANTS).items()}
    | {f"\\{name}": ("function", function) for name, function in FUNCTIONS.items()}
)
_WORDS: dict[str, tuple[Kind, str]] = {name: ("function", function) for name, function in FUNCTIONS.items()}
_PLAIN_WORDS: dict[str, tuple[Kind, str]] = {
    **_WORDS,
    **{name: ("function", function) for name, function in PLAIN_FUNCTIONS.items()},
    **{name: _SAME[f"\\{name}"] for name in GREEK | GREEK_VARIANTS if name not in ("xi", "ell", "Xi", "Pi")},
    "pi": ("mark", r"\pi"),
}
_LATEX_WORDS: dict[str, tuple[Kind, str]] = _WORDS | {name: ("letter", name) for name in NAMES}
_SCRIPTS = {
    **dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵀ", "0123456789-+nT", strict=True)),
    **dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼ", "0123456789ij", strict=True)),
}
_OPERATOR_WRAPPER = re.compile(
    r"\\mathop\s*\{(?:\s*\\(?:mathrm|text|textrm|operatorname)\s*\{(?P<braced>[^{}]*)\}|\s*\\rm\b(?P<bare>[^{}]*))\s*\}"
)
_DRAWN_RISING = (
    r"\\cdot\^\{\\cdot\^(?:\{\\cdot\}|\\cdot)\}|\\reflectbox\{\$?\\ddots\$?\}"  # TeX has no command for them
)
_SLANTS: dict[Slant, re.Pattern[str]] = {
    "upright": re.compile(r"⋮|\\vdots"),
    "falling": re.compile(r"⋱|\\ddots"),
    "rising": re.compile(rf"⋰|\\(?:id|a|u)dots|{_DRAWN_RISING}"),
}
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def _pattern(words: dict[str, tuple[Kind, str]], number: str, unequal: str) -> re.Pattern[str]:
    return re.compile(
        r"(?P<space>\s+|\\[,;:!>\s]|[~\u200b]|\\(?:label|tag\*?|[hv]space\*?|[hv]?phantom|(?:text)?color)\s*\{[^{}]*\}"
        r"|\\(?:displaystyle|textstyle|limits|nolimits|nonumber|notag|hline|hdashline|underline|boxed"
        r"|small|large|Large|normalsize|scriptstyle|enspace|(?:neg)?(?:thin|med|thick)space|space|checkmark|qed|blacksquare)(?![A-Za-z]))"
        r"|(?P<size>\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])(?:\s*\.)?)"
        r"|\\(?P<edge>begin|end)\s*\{(?P<environment>[A-Za-z]+)\*?\}"
        r"|\\(?:text(?:rm|bf|it|sf|normal)?|mbox)\s*\{(?P<text>(?:\\.|[^{}\\]|\{[^{}]*\})*)\}"
        r"|(?P<big>\\(?:Sigma|Pi)(?=\s*(?:\\limits)?\s*(?:\^\{?\w\}?)?_\{\s*\w\s*=))"
        rf"|(?P<dots>{_DRAWN_RISING}|\\hdotsfor\s*\{{\d+\}})"
        r"|(?P<chinese>[\u4e00-\u9fff]+)"
        rf"|(?P<number>{number})"
        rf"|(?P<word>{'|'.join(sorted(words, key=len, reverse=True))})"
        r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵀ]+)|(?P<lowered>[₀-₉ᵢⱼ]+)"
        r"|(?P<row>\\\\)(?:\[-?[\d.]+(?:pt|ex|em|mm|cm)\])?"
        rf"|\\not=|\\[A-Za-z]+|\\.|<=>|<->|<=|>=|{unequal}|==|:=|=>|->|\*\*|\.\.\.|.",
        re.DOTALL,
    )


_LATEX = _pattern(_LATEX_WORDS, r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+", r"(?<=\s)!=")  # 3!=6 has a factorial
_PLAIN = _pattern(_PLAIN_WORDS, r"(?:[0-9]+(?:\.(?![.T])[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", "!=")


def relation_spellings() -> list[str]:
    return [spelling for spelling, (kind, _) in _SAME.items() if kind in ("sign", "arrow")]


def slant_at(source: str, at: int) -> Slant:
    """The way that the dots at this offset run."""
    return next((slant for slant, spelling in _SLANTS.items() if spelling.match(source, at)), "level")


def narrow(text: str) -> str:
    """Full-width punctuation, digits and letters as their ordinary forms. Offsets are kept."""
    return text.translate(_NARROW)


def upright(text: str) -> str:
    r"""\mathop{\mathrm{tr}} as \mathrm{tr}. Offsets are kept."""
    return _OPERATOR_WRAPPER.sub(lambda name: rf"\mathrm{{{name['braced'] or name['bare']}}}".ljust(len(name[0])), text)


def tokenize(text: str, plain: bool = False, sized: bool = False) -> list[Token]:
    r"""The tokens, ending with a ``stop``. ``plain`` also admits typed words (sqrt, pi) and 1e-3.

    With ``sized``, a delimiter remembers its \left or \right, and an invisible one is the mark ``INVISIBLE``.
    """
    within("formula", len(text))
    tokens: list[Token] = []
    spaced, size = False, ""
    for found in (_PLAIN if plain else _LATEX).finditer(upright(narrow(text))):
        at, written = found.start(), found["row"] or found[0]
        if found["space"] or found["size"]:
            spaced = spaced or bool(found["space"])
            if sized and found["size"]:
                size = written.strip("\\. \t\n")
                if written.endswith("."):
                    tokens.append(Token("mark", INVISIBLE, at, spaced, size))
                    size = ""
            continue
        if found["raised"] or found["lowered"]:
            script = "".join(_SCRIPTS[each] for each in written)
            script = f"{'^' if found['raised'] else '_'}{{{script}}}"
            tokens += [each._replace(at=at) for each in tokenize(script)[:-1]]
        elif found["edge"]:
            tokens.append(Token("begin" if found["edge"] == "begin" else "end", found["environment"], at, spaced))
        elif found["text"] is not None:
            tokens.append(Token(*_in_text(found["text"], plain), at, spaced))
        elif found["big"]:
            tokens.append(Token("mark", r"\sum" if "Sigma" in written else r"\prod", at, spaced))
        elif found["dots"]:
            tokens.append(Token("mark", r"\dots", at, spaced))
        elif found["chinese"]:
            tokens.append(Token("mark" if plain else "text", written, at, spaced))
        elif found["number"]:
            within("digits", len(written))
            tokens.append(Token("number", written, at, spaced))
        else:
            words = _PLAIN_WORDS if plain else _LATEX_WORDS
            tokens.append(Token(*(words[written] if found["word"] else _meaning(written)), at, spaced, size))
        spaced, size = False, ""
    return [*tokens, Token("stop", "", len(text), spaced)]


def _in_text(text: str, plain: bool) -> tuple[Kind, str]:
    r"""\text{tr} is a function and \text{loss} a name; anything else is words."""
    if text.strip() in _WORDS:
        return _WORDS[text.strip()]
    if plain and text.strip() in PLAIN_FUNCTIONS:
        return _PLAIN_WORDS[text.strip()]
    is_name = text.isascii() and text.isalpha() and not CONNECTIVES.match(text)
    return "letter" if is_name else "text", text.strip()


def _meaning(written: str) -> tuple[Kind, str]:
    if written in _SAME:
        return _SAME[written]
    letter = unicodedata.normalize("NFKC", written) if written != "ℓ" else written
    if len(letter) == 1 and (letter.isascii() and letter.isalpha() or letter in GREEK.values()):
        return "letter", letter
    return "mark", written
