"""Random expressions in square matrices, each beside itself rewritten by right laws and now and then by a wrong one."""

import numpy as np

from tests.sweep.trials import Trial

OPERATIONS = {
    "sum": ("({}+{})", np.add),
    "difference": ("({}-{})", np.subtract),
    "product": ("({}{})", np.matmul),
    "transpose": ("({})^T", np.transpose),
    "inverse": ("({})^{{-1}}", np.linalg.inv),
    "double": ("(2{})", lambda a: 2 * a),
    "square": ("({})^2", lambda a: a @ a),
}
MEASURES = {"{}": lambda a: a, "tr({})": np.trace, "det({})": np.linalg.det, r"\|{}\|_F^2": lambda a: (a * a).sum()}


def tree(draw, depth):
    if not depth:
        return draw.choice("ABC")
    name = draw.choice([*OPERATIONS, "product", "sum"])
    if name == "inverse":
        return name, draw.choice([("product", "A", "B"), ("sum", "A", "C"), ("double", "B"), ("transpose", "C")])
    return name, *(tree(draw, draw.choice([depth - 1, 0, depth - 1])) for _ in range(OPERATIONS[name][0].count("{}")))


def rewritten(draw, node):
    if isinstance(node, str):
        return node
    slips = draw.random() < 0.2
    match node[0], *(rewritten(draw, part) for part in node[1:]):
        case ("transpose" | "inverse") as name, ("product", first, second):
            return "product", *[(name, second), (name, first)][:: -1 if slips else 1]
        case "transpose", (("sum" | "difference") as name, first, second):
            return name, ("transpose", first), ("transpose", second)
        case "product", first, (("sum" | "difference") as name, second, third):
            return name, ("product", first, second), ("product", first, third)
        case "square", inner:
            return "product", inner, inner
        case name, first, second if name == "sum" or slips:
            return name, second, first
        case other:
            return other


def text(node):
    return node if isinstance(node, str) else OPERATIONS[node[0]][0].format(*map(text, node[1:]))


def value(node, matrices):
    return (
        matrices[node] if isinstance(node, str) else OPERATIONS[node[0]][1](*(value(own, matrices) for own in node[1:]))
    )


def prove(draw):
    left, measure = tree(draw, 3), draw.choice([*MEASURES, "{}", "{}"])
    sides = left, rewritten(draw, left)
    matrices = dict(zip("ABC", np.random.default_rng(1).normal(size=(3, 5, 5)), strict=True))
    is_true = np.allclose(*(MEASURES[measure](value(side, matrices)) for side in sides))

    def agrees(answer):
        assert answer["status"] == ("proved" if is_true else "false")

    claim = "=".join(measure.format(text(side)) for side in sides)
    return Trial([claim], {"given": ["A, B, C are n x n"]}, agrees)


GENERATORS = {"prove": prove}
