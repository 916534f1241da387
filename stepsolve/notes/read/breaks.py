"""Where one problem, case or item ends and the next begins."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_BREAK = re.compile(
    r"^[ \t>]*(?:(?P<hashes>#{1,6})[ \t]*|\\(?P<subs>(?:sub)*)(?:section|chapter)\*?\{)(?P<title>.*)"
    r"|^(?:[ \t>*_]|\\(?:textbf|noindent|paragraph)\{?)*"
    r"(?:(?P<example>(?:例题?|习题|练习|问题|题目?)\s*[\d一二三四五六七八九十]"
    r"|例题?[\s*]*[:：]|第\s*\w{1,3}\s*题|【例"
    r"|(?:Example|Exercise|Problem|Question)\s*\d|Example[*.:]"
    r"|\\begin\{(?:example|exercise|problem|question)|\\(?:question|problem)\b|---+[ \t]*$)"
    r"|(?P<case>(?:情形|情况|Case)\s*(?P<number>[\d.一二三四五六]+))"
    r"|(?P<step>第\s*\d+\s*步|Step\s*\d|答案|验算\*|Answer\b|Check\.|综上)"
    r"|(?P<item>[(（\[【]\s*(?:\d{1,2}|[a-z]|[ivxⅠ-Ⅹ]{1,4}|[一二三四五六七八九十]{1,2})\s*[)）\]】]"
    r"|(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[一二三四五六七八九十]{1,2})\\?[.、．)）](?!\d)|[①-⑳]|\\item\b))",
    re.MULTILINE,
)
_SAME_PROBLEM = re.compile(
    r"[\W\d]*(?:解[答法]?\W*$|答案|验[算证]|证明|步骤|第.{1,3}步|方法|(?:solution|answer|check|step|proof|part|method)\b|\w\))",
    re.IGNORECASE,
)
_FIRST = re.compile(r"\W*[1aiⅠ一①]\W*")


class Break(NamedTuple):
    """``level`` is a heading's depth, or a case's. A ``part`` is a heading that stays within one problem.

    An ``item`` of a list has the ``style`` of its label, which the first of a list does not share with any before it.
    """

    kind: Literal["section", "part", "example", "case", "step", "item"]
    level: int = 0
    style: str = ""
    is_first: bool = False


def breaks(words: str) -> Iterator[tuple[int, Break]]:
    for found in _BREAK.finditer(words):
        if found["title"] is not None:
            level = len(found["hashes"]) if found["hashes"] else len(found["subs"]) // 3 + 1
            yield found.start(), Break("part" if _SAME_PROBLEM.match(found["title"]) else "section", level)
        elif found["case"]:
            yield found.start(), Break("case", found["number"].strip(".").count("."))
        elif label := found["item"]:
            style = re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", label))
            yield found.start(), Break("item", style=style, is_first=bool(_FIRST.fullmatch(label)))
        else:
            yield found.start(), Break("example" if found["example"] else "step")
