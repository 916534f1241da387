"""The fonts that Chinese is set in, best first, as Linux, macOS and Windows name them."""

SERIF = ("Noto Serif CJK SC", "Noto Serif SC", "Source Han Serif SC", "Songti SC", "STSong", "SimSun", "FandolSong")
SANS = (
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
    "SimHei",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Noto Sans CJK JP",  # the only face of Noto's collection that older matplotlib lists
    "Droid Sans Fallback",
    "AR PL SungtiL GB",
    "Arial Unicode MS",
)
