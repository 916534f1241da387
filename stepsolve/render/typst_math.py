"""Our LaTeX as Typst mathematics."""

from functools import lru_cache

from stepsolve.render.nodes import QUAD, Command, Fence, Grid, Node, Nodes, Scripts, Words, parse

_SPELLED = {"-": "−", "*": "∗", "·": "⋅", QUAD: "zws quad", " ": "space", "": '""', "'": "'", "⟺": "thick ⟺ thick"}
_SPELLED |= {each: f'class("normal", \\{each})' for each in "|‖⊤"}
_FUNCTIONS = {"bar": "macron", "boldsymbol": "bold", "mathbb": "bb", "displaystyle": "display"}


def string(text: str) -> str:
    """A string literal, in which nothing is markup."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    return '"' + printable.replace("\\", "\\\\").replace('"', '\\"') + '"'


@lru_cache(maxsize=4096)
def formula(latex: str) -> str:
    return _row(parse(latex))


def _row(nodes: Nodes) -> str:
    return "".join(" " * (each != "'") + _node(each) for each in nodes).lstrip() or '""'


def _node(node: Node) -> str:
    match node:
        case str():
            return _SPELLED.get(node) or (node if node[0].isalnum() else f"\\{node}")
        case Words(text, operator):
            return f"op({string(text)}, limits: #{str(text in ('min', 'max')).lower()})" if operator else _upright(text)
        case Scripts(base, below, above):
            scripts = (f"{side}: {_row(each)}" for side, each in (("b", below), ("t", above)) if each)
            return f"attach({_node(base)}, {', '.join(scripts)})"
        case Fence(opener, (Grid() as grid,), closer):
            left, right = (f"\\{each}" if each else "" for each in (opener, closer))
            return f"lr({left} #h(0.2em) {_grid(grid)} #h(0.2em) {right}, size: #(100% + 0.3em))"
        case Fence(opener, body, closer):
            return f"lr(\\{opener} {_row(body)} \\{closer})"
        case Grid("substack", rows):
            return " \\ ".join(formula(row[0]) for row in rows)
        case Grid():
            return _grid(node)
        case Command():
            return _command(node)


def _upright(text: str) -> str:
    """Letter by letter if it is a name, since Typst puts spaces around a string."""
    return f"upright({' '.join(text) if text.isascii() and text.isalpha() else string(text)})"


def _grid(grid: Grid) -> str:
    options = ["delim: #none"]
    if grid.bar is not None:
        options.append(f"augment: #(vline: {grid.bar}, stroke: 0.4pt)")
    if grid.kind == "cases":
        options.append("align: #left")
    if any("\\frac" in cell or "\\boxed" in cell for row in grid.rows for cell in row):
        options.append("row-gap: #0.45em")
    return f"mat({', '.join(options)}, {'; '.join(', '.join(map(formula, row)) for row in grid.rows)})"


def _command(node: Command) -> str:
    args = list(map(_row, node.args))
    match node.name:
        case "":
            return args[0]
        case "xrightarrow":
            below = f", b: {args[1]}" if args[1:] else ""
            return f"attach(limits(stretch(→, size: #(100% + 0.8em))), t: {args[0]}{below})"
        case "overset":
            return f"attach(limits({args[1]}), t: {args[0]})"
        case "sqrt" if args[1:]:
            return f"root({args[1]}, {args[0]})"
        case "Bigl" | "Bigr":
            return f"stretch({args[0]}, size: #1.8em)"
    return f"{_FUNCTIONS.get(node.name, node.name)}({', '.join(args)})"
