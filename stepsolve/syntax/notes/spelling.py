r"""One spelling for what notes write in many ways: \operatorname*{l i m}, {\rm d}x, 0 . 5."""

import re
import unicodedata

from stepsolve.syntax.layout import closing
from stepsolve.syntax.names import MARKS, STYLED, STYLED_LATEX
from stepsolve.syntax.tokens import Kind, Token
from stepsolve.syntax.vocabulary import FUNCTIONS

UNIT, REFERENCE = "unit", "reference"
_ALIASES = {
    spelling: text
    for text, spellings in {
        r"\dots": r"\dotsc \dotsb \dotsm \dotsi \dotso",
        r"\setminus": r"\backslash \smallsetminus",
        r"\wedge": r"\land",
        r"\vee": r"\lor",
        r"\neg": r"\lnot",
        r"\perp": r"\bot",
        r"\propto": "∝",
        r"\int": "∫",
        r"\iint": "∬",
        r"\cdot": "∙",
        "_": r"\_",
        "*": r"\*",
        ":": r"\colon",
        r"\circ": r"\degree °",
    }.items()
    for spelling in spellings.split()
} | {char: text for text, char in MARKS.items() if text[0] == "\\"}
_OPAQUE = ("sup", "inf", "dim", "ker", "deg", "gcd", "coth", "Re", "Im", "argmin", "argmax")
_WORDS: dict[str, tuple[Kind, str]] = {
    **{word: ("function", word) for word in _OPAQUE},
    **{word: ("function", name) for word, name in FUNCTIONS.items()},
    **{word.title(): ("function", word) for word in ("rank", "det", "diag", "adj")},
    **{word: ("letter", word.title()) for word in ("var", "Var", "VAR", "cov", "Cov", "COV")},
    **dict.fromkeys(("Pr", "Prob"), ("letter", "P")),
    "lim": ("mark", r"\lim"),
    "arg": ("mark", r"\arg"),
}
_UNITS = re.compile(r"[kcmμ]?m|[km]?g|m?s|min|h|m?L|k?Hz|[kM]?[JWN]|k?Pa|mol|rad|ft|lbs?|mph|[KMG]B|[\u4e00-\u9fff]")
_SPACE = re.compile(r"\s|~|\\[,;:! ]")
_SPACED_NUMBER = re.compile(r"(?:\d(?: +\d)*|\d+)(?: *\. +| +\.)(?:\d(?: +\d)*|\d+)(?![\d.])|\d(?: +\d)+(?![\d.])")
_BARE_WORD = re.compile(r"(Re|Im|Pr|KL|Corr)(?=\s*(?:\\left\s*)?(?:[(\[]|\\\{))|(lim|arg)(?=\s*(?:_|m[ai]))")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_TAKES_DIGITS = ("^", "_", r"\frac", r"\sqrt", r"\binom", r"\tag", r"\mathbf", r"\mathbb")
_UNSEEN = (r"\tag", r"\label", r"\phantom", r"\hphantom", r"\vphantom", r"\hspace", r"\color", r"\textcolor")
_LABELS = ("'", "*")


def respelled(tokens: list[Token], source: str, plain: bool) -> list[Token]:
    return _Speller(tokens, source, plain).run()


class _Speller:
    def __init__(self, tokens: list[Token], source: str, plain: bool) -> None:
        self.tokens, self.source, self.plain = tokens, source, plain
        self.kept: list[Token] = []
        self.position = 0
        self.has_integral = any(each in source for each in (r"\int", r"\iint", r"\iiint", "∫", "∬"))

    def run(self) -> list[Token]:
        while (token := self.tokens[self.position]).kind != "stop":
            self.position += 1
            if token.kind == "mark":
                self._mark(token._replace(text=_ALIASES[token.text]) if token.text in _ALIASES else token)
            elif token.kind == "number":
                self._number(token)
            elif token.kind in ("letter", "text", "function"):
                self._letter(token)
            elif token.text == "=" and self._takes(":"):
                self._put(token, "sign", ":=")
            else:
                self.kept.append(token)
        return [*self.kept, token]

    def _text(self, ahead: int = 0) -> str:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)].text

    def _last(self, back: int = 1) -> str:
        return self.kept[-back].text if len(self.kept) >= back else ""

    def _takes(self, *texts: str) -> bool:
        if found := all(self._text(ahead) == text for ahead, text in enumerate(texts)):
            self.position += len(texts)
        return found

    def _put(self, token: Token, kind: Kind, text: str) -> None:
        self.kept.append(token._replace(kind=kind, text=text))

    def _pass_to(self, offset: int) -> None:
        while self.tokens[self.position].at < offset:
            self.position += 1

    def _pass_group(self) -> None:
        end = closing(self.tokens, self.position) if self._text() == "{" else self.position
        self.position = min((end or self.position) + 1, len(self.tokens) - 1)

    def _number(self, token: Token) -> None:
        """A scanner puts spaces between digits."""
        is_argument = self._last() in _TAKES_DIGITS or self._last(2) in (r"\frac", r"\binom") and self._last() != "{"
        if not self.plain and not is_argument and (found := _SPACED_NUMBER.match(self.source, token.at)):
            self._pass_to(found.end())
            token = token._replace(text=found[0].replace(" ", ""))
        self.kept.append(token)

    def _letter(self, token: Token) -> None:
        first = self.source[token.at]
        if self.source.startswith((r"\text", r"\mbox"), token.at) or token.kind == "text":
            self._in_text(token)
        elif first in STYLED_LATEX:
            self._styled(token, first)
        elif first in "RIPKCla" and (found := _BARE_WORD.match(self.source, token.at)):
            self._pass_to(found.end())
            self._put(token, *_WORDS.get(found[0], ("letter", found[0])))
        elif token.text in ("var", "cov"):
            self._put(token, *_WORDS[token.text])
        elif token.text == "dim":
            self._put(token, "function", "dim")
        else:
            self.kept.append(token)

    def _in_text(self, token: Token) -> None:
        word = _SPACE.sub("", token.text)
        if self._is_unit(word) and (token.kind != "function" or self._text() in ("", "=")):
            self._put(token, "mark", UNIT)
        elif word in _WORDS:
            self._put(token, *_WORDS[word])
        elif word in ("d", "e", "T", "E") or self.has_integral and re.fullmatch("d[a-z]", word):
            self._upright(token, word, is_operator=False)
        else:
            self.kept.append(token)

    def _is_unit(self, word: str) -> bool:
        follows_number = bool(self.kept) and self.kept[-1].kind == "number" and self._last(2) not in ("_", "^")
        is_joining = word in "且或若当则即故得及和与时"
        return follows_number and not is_joining and bool(_UNITS.fullmatch(word.partition("/")[0]))

    def _mark(self, token: Token) -> None:
        text = token.text
        if text in (r"\mathrm", r"\mathbb", r"\mathfrak", r"\cal", r"\Bbb", r"\mathbbm", r"\mathds"):
            self._font(token)
        elif text == "{" and self._text() == r"\mathrm" and self._switched_font(token):
            pass
        elif text == "{" and self._last() == "^":
            self._raised(token)
        elif text in _UNSEEN:
            self._takes("*")
            self._pass_group()
        elif text in (r"\eqref", r"\ref"):
            self._pass_group()
            self._put(token, "mark", REFERENCE)
        elif text == r"\textcircled" and self._text() == "{" and self._text(1).isdecimal() and self._text(2) == "}":
            self._put(token, "letter", chr(ord("①") + (int(self._text(1)) - 1) % 20))
            self.position += 3
        elif text in (r"\cdot", ".") and self._takes(text, text):
            self._put(token, "mark", r"\dots")
        elif text == r"\dots" and self.source.startswith(r"\vdots", token.at) and self._is_between_names():
            self._put(token, "mark", "|")  # (A ⋮ b)
        elif text == r"\cdot" and self.has_integral and self._sees_differential():
            pass
        elif text == ":" and self._takes("=") or text == r"\eqqcolon":
            self._put(token if text != ":" else self.tokens[self.position - 1], "sign", ":=")
        elif text == r"\not" and self._takes("in"):
            self._put(token, "mark", r"\notin")
        elif text == r"\not" and self._takes("="):
            self._put(token, "sign", "!=")
        elif text in (r"\d", r"\dd", r"\dif", r"\diff"):
            self._upright(token, "d", is_operator=False)
        elif text[0] == "\\" and text[1:] in _WORDS:
            self._put(token, *_WORDS[text[1:]])
        elif len(text) == 1 and not text.isascii() and unicodedata.name(text, "").startswith("CIRCLED DIGIT"):
            self._put(token, "letter", text)
        else:
            self.kept.append(token)

    def _is_between_names(self) -> bool:
        follows = bool(self.kept) and (self.kept[-1].kind in ("letter", "number") or self._last() == "}")
        return follows and (self.tokens[self.position].kind == "letter" or self._text() == r"\mathbf")

    def _sees_differential(self) -> bool:
        following = self.source[self.tokens[self.position].at :][:30]
        return bool(re.match(r"(?:\\(?:mathrm|text)\s*\{[\s~]*d[\s}]*|d\s*)(?:[a-z]|\\theta)", following))

    def _switched_font(self, brace: Token) -> bool:
        r"""{\rm edge} is \mathrm{edge}, and {\mathrm{d}} is \mathrm{d}."""
        end = closing(self.tokens, self.position - 1)
        command = self.tokens[self.position]
        if end is None or not self.source.startswith(r"\rm", command.at):
            if is_d := self._last() not in ("^", "_", r"\frac") and self._takes(r"\mathrm", "{", "d", "}", "}"):
                self._upright(brace, "d", is_operator=False)
            return is_d
        word = _SPACE.sub("", self.source[command.at + 3 : self.tokens[end].at])
        if not (word.isascii() and word.isalpha()):
            return False
        self.position = end + 1
        is_argument = self._last() in ("^", "_", r"\frac", "}") and word != "d"
        self.kept += [brace] * is_argument
        self._upright(command, word, is_operator=False)
        self.kept += [self.tokens[end]] * is_argument
        return True

    def _font(self, token: Token) -> None:
        command = found[1] if (found := _COMMAND.match(self.source, token.at)) else ""
        if command == "operatorname":
            self._takes("*")
        start = self.position
        end = closing(self.tokens, start) if self._text() == "{" else None
        if end is None:
            word, after = self._text() if self.tokens[start].kind in ("letter", "number") else "", start + 1
        else:
            word, after = _SPACE.sub("", self.source[self.tokens[start].at + 1 : self.tokens[end].at]), end + 1
        font = {"cal": "mathcal", "Bbb": "mathbb", "mathbbm": "mathbb", "mathds": "mathbb"}.get(command, command)
        if styled := STYLED.get((font, "I" if word == "1" else word)):
            self.position = after
            self._styled(token, styled)
        elif word.isascii() and word.isalnum() and word[:1].isalpha():
            self.position = after
            self._upright(token, word, is_operator=command in ("operatorname", "mathop"))
        elif command in ("mathop", "operatorname") and end is not None:
            del self.tokens[end], self.tokens[start]
        elif command == "mathrm" and self._is_unit(word):
            self.position = after
            self._put(token, "mark", UNIT)
        elif end == start + 2 and self._text(1) == word and self.tokens[start + 1].kind == "text":
            self.position = after
            self._put(token, "text", word)
        else:
            self.kept.append(token)

    def _styled(self, token: Token, letter: str) -> None:
        if letter == "ℝ":
            self._put(token, "mark", r"\mathbb")
        self._put(token, "letter", {"ℝ": "R", "ℙ": "P"}.get(letter, letter))

    def _upright(self, token: Token, word: str, is_operator: bool) -> None:
        if self._is_unit(word) and word != "min" and not is_operator and self._text() != "(":
            self._put(token, "mark", UNIT)
        elif word in _WORDS:
            self._put(token, *_WORDS[word])
        elif re.fullmatch("d[a-z]" if self.has_integral else "d[xyztuv]", word):
            self._upright(token, "d", is_operator=False)
            self._put(token, "letter", word[1])
        elif word in ("d", "e", "i", "T", "H"):
            for text in (r"\mathrm", "{", word, "}"):
                self._put(token, "letter" if text == word else "mark", text)
        else:
            self._put(token, "function" if is_operator and len(word) > 1 else "letter", word)

    def _raised(self, brace: Token) -> None:
        """x^{*T}, x^{′2} and x^{(i)T} have a label first, and then a power of the labelled name."""
        self.kept.append(brace)
        count = 3 if self._text() == "(" and self._text(2) == ")" else 0
        if count and self._text(3) not in ("T", r"\top", r"\mathrm"):
            return
        while self._text(count) in _LABELS:
            count += 1
        if count and self._text(count) != "}":
            self.kept += self.tokens[self.position : self.position + count]
            self.kept += [brace._replace(text=text) for text in "}^{"]
            self.position += count
