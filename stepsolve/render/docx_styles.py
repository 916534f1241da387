"""The look of a Word file. Pandoc can only name a paragraph's style, so the name carries the rest until it is done."""

import re

from stepsolve.model.steps import Lang

_POINTS = 11
_ACCENT = '<w:pBdr><w:left w:val="single" w:sz="18" w:space="6" w:color="2F6FB5"/></w:pBdr>'
_CENTRED = '<w:jc w:val="center"/>'


def _heading(level: int, size: int) -> tuple[str, str, str]:
    paragraph = f'<w:keepNext/><w:spacing w:before="320" w:after="120"/><w:outlineLvl w:val="{level - 1}"/>'
    return f"heading {level}", paragraph, f'<w:b/><w:sz w:val="{size}"/>'


# Identifier: (name, paragraph properties, text properties)
_STYLES = {
    "Title": ("Title", f'<w:keepNext/><w:spacing w:after="280"/>{_CENTRED}', '<w:b/><w:sz w:val="32"/>'),
    "Heading1": _heading(1, 30),
    "Heading2": _heading(2, 26),
    "Heading3": _heading(3, 23),
    "BodyText": ("Body Text", "", ""),
    "Answer": ("Answer", f'{_ACCENT}<w:shd w:val="clear" w:color="auto" w:fill="F0F5FA"/>', ""),
    "Figure": ("Figure", f"<w:keepNext/>{_CENTRED}", ""),
    "Caption": ("caption", _CENTRED, '<w:sz w:val="20"/>'),
}
_MARKED = re.compile(r'<w:pStyle w:val="(\w+?)-(\d+)-(\d+)-([01])-([01])" ?/>(.*?</w:p>)', re.DOTALL)
_A4 = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1247" w:right="1247" w:bottom="1247" '
    'w:left="1247" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>'
)


def marker(style: str, indent: float = 0, scale: float = 1, left: bool = False, leads: bool = False) -> str:
    """``indent`` is in em. ``left`` sets an equation flush left, and a paragraph that ``leads`` stays with the next."""
    return f"{style}-{round(indent * _POINTS * 20)}-{max(2, int(scale * _POINTS * 2))}-{left:d}-{leads:d}"


def restyled(member: str, content: bytes, lang: Lang) -> bytes:
    """A member of the archive that Pandoc wrote, with our look."""
    if member == "word/styles.xml":
        return _styles(lang).encode()
    if member != "word/document.xml":
        return content
    document = _MARKED.sub(_paragraph, content.decode()).replace("<m:t>→</m:t>", "<m:t>⟶</m:t>")
    return re.sub(r"<w:sectPr ?/>|<w:sectPr>.*?</w:sectPr>", _A4, document, flags=re.DOTALL).encode()


def _paragraph(found: re.Match[str]) -> str:
    style, indent, size, left, leads, rest = found.groups()
    if left == "1":
        rest = rest.replace('<m:jc m:val="center"', '<m:jc m:val="left"')
    if int(size) < 2 * _POINTS:
        font = f'<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/><w:sz w:val="{size}"/></w:rPr>'
        rest = re.sub("<m:t[ >]", rf"{font}\g<0>", rest)
    properties = "<w:keepNext/>" * (leads == "1") + f'<w:ind w:left="{indent}"/>' * (indent != "0")
    return f'<w:pStyle w:val="{style}"/>{properties}{rest}'


def _styles(lang: Lang) -> str:
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/><w:basedOn w:val="Normal"/>'
        f"<w:qFormat/><w:pPr>{paragraph}</w:pPr><w:rPr>{text}</w:rPr></w:style>"
        for key, (name, paragraph, text) in _STYLES.items()
    )
    return (
        '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
        '<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:docDefaults>'
        '<w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:eastAsia="SimSun" w:hAnsi="Times New Roman"/>'
        f'<w:sz w:val="{2 * _POINTS}"/><w:lang w:val="en-US" w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault>'
        f'<w:pPrDefault><w:pPr><w:spacing w:before="60" w:after="120" w:line="{276 if lang == "zh" else 252}" '
        'w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>'
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>'
        f"{styles}</w:styles>"
    )
