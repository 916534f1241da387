"""GitHub's rules for formulas. It reads Markdown first, and gives MathJax what is then left between dollar signs."""

import html
import re
import string

from markdown_it import MarkdownIt

_CODE = re.compile(r"^```.*?^```|<!--.*?-->|(?<!\\)`[^`\n]*`", re.DOTALL | re.MULTILINE)
_FORMULA = re.compile(r"\\.|(?P<dollars>\$\$?)(?P<latex>(?:\\.|[^$\\])+)(?P=dollars)", re.DOTALL)
_BANNED = re.compile(r"\\(?:operatorname|[hv]?phantom|DeclareMathOperator|f?colorbox|definecolor|mathchoice|unicode)\b")


def formulas(markdown):
    return [found for found in _FORMULA.finditer(_CODE.sub(" ", markdown)) if found["latex"]]


def faults(markdown):
    """Each formula that GitHub would not show as it was written, with the reason."""
    page = MarkdownIt().render(markdown)
    texts = "\0".join(html.unescape(text) for text in re.split(r"<[^>]*>", page))
    return [(why, found[0]) for found in formulas(markdown) if (why := _fault(found, _squeezed(texts)))]


def _squeezed(text):
    return re.sub(r"\s+", " ", text)


def _fault(found, texts):
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    if re.search(r"\\[!-/:-@\[-`{-~]", found["latex"]):
        return "an escape"
    if _BANNED.search(found["latex"]):
        return "a banned command"
    if re.search("[*<>]", found["latex"]):
        return "emphasis or a tag"
    if _squeezed(found[0]) not in texts:
        return "changed by Markdown"
    if found["dollars"] == "$" and found["latex"] != found["latex"].strip():
        return "a space inside the dollar signs"
    if before not in " \n(" or after not in " \n" + string.punctuation:
        return "not set off"
    return None
