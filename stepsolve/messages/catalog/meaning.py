"""Facts, and how a formula is read."""

MESSAGES = {
    "page.family.facts": ("表达式与已知条件", "Expressions and facts"),
}  # fmt: skip
