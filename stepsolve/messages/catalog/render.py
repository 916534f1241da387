"""Output formats and files."""

MESSAGES = {
    "render.extension": ("无法从“{path}”的扩展名判断格式；请用 {known} 之一，或指定 --format。", "The extension of “{path}” names no format; the known ones are {known}, or give --format."),
    "render.conflict": ("--format {format} 与“{path}”的扩展名不符。", "--format {format} does not match the extension of “{path}”."),
    "render.fragment": ("--fragment 只用于 tex 和 html；请加上 --format tex 或 --format html。", "--fragment is only for tex and html; add --format tex or --format html."),
    "render.binary": ("{format} 是二进制格式，不能显示在终端里；请加上 -o solution.{format}。", "{format} is binary, and cannot be shown in a terminal; add -o solution.{format}."),
    "render.no-json": ("这份文档不能输出为 JSON。", "This document cannot be written as JSON."),
    "render.answer-output": ("--answer 的结果只打印出来，不能与 -o、--fragment 或 --width 同用。", "--answer prints its verdict, and does not go with -o, --fragment or --width."),
    "render.extra": ("输出 {format} 需要额外的组件：请在 stepsolve 的源码目录中运行 pip install \".[{extra}]\"。", "{format} output needs an extra: run pip install \".[{extra}]\" in the stepsolve checkout."),
    "render.no-plot": ("显示这幅图需要 matplotlib：请在 stepsolve 的源码目录中运行 pip install \".[plot]\"。", "This picture needs matplotlib: run pip install \".[plot]\" in the stepsolve checkout."),
    "render.font": ("PDF 中的中文需要中文字体，但本机没有找到。请安装 Noto Serif CJK SC（Debian 或 Ubuntu：apt install fonts-noto-cjk），或改用 html、docx 格式。", "Chinese text in a PDF needs a Chinese font, and none was found. Install Noto Serif CJK SC (on Debian or Ubuntu: apt install fonts-noto-cjk), or use html or docx."),
    "render.is-input": ("“{path}”是输入文件，不能用作输出。", "“{path}” is an input, and cannot also be the output."),
    "render.is-folder": ("“{path}”是文件夹，请给出文件名。", "“{path}” is a folder; give the name of a file."),
    "render.no-folder": ("无法写入“{path}”：文件夹“{folder}”不存在。", "“{path}” cannot be written: there is no folder “{folder}”."),
    "render.unwritable": ("无法写入“{path}”：{why}。", "“{path}” cannot be written: {why}."),
    "render.backup": ("“{path}”只写入了一部分：{why}。原来的内容保存在“{backup}”中。", "“{path}” was written only in part: {why}. Its old content is in “{backup}”."),
    "render.width": ("--width 不能取“{value}”；请给出 beamer、article、10cm 这样的长度（单位为 cm、mm、in 或 pt），或 em 数。", "--width cannot be “{value}”; give beamer, article, a length such as 10cm (in cm, mm, in or pt), or a number of em."),
    "render.width-range": ("--width {value} 超出范围：行宽应在 {low} 与 {high} em 之间（纯文本为列数）。", "--width {value} is out of range: a line is from {low} to {high} em wide (columns, for text)."),
    "render.width-format": ("--width 只用于 text、md、tex 和 html，不能用于 {format}。", "--width is for text, md, tex and html, and not for {format}."),
    "render.too-long": ("解答太长，超出了 PDF 和 Word 的上限（公式共 {limit} 个字符）。请加上 --detail brief，或改用 html、tex 格式。", "The working is past the limit for PDF and Word, which is {limit} characters of formulas. Add --detail brief, or use html or tex."),
    "render.program-failed": ("{program} 未能完成排版（{why}）。如果是内存不足，请加上 --detail brief，或改用 html、tex 格式。", "{program} could not finish typesetting ({why}). If memory is short, add --detail brief, or use html or tex."),
    "render.working": ("正在计算……", "Working…"),
}  # fmt: skip
