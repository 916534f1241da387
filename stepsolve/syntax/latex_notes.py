"""LaTeX for what binds a variable, and for the forms that come only from notes."""

from collections.abc import Callable

from stepsolve.model import terms as t
from stepsolve.model.terms import Term
from stepsolve.syntax.latex_pieces import bracket, join
from stepsolve.syntax.names import ENCLOSING, INFIX, MARKS_LATEX, OVER_COMPOUNDS

Show = Callable[[Term], str]
EVALUATIONS = ("between", "where", "entry", "cases", "prime", "at")


def bound_form(term: t.Big | t.Integral | t.Limit, show: Show, operand: Show) -> str:
    body = operand(term.body)
    if isinstance(term, t.Limit):
        point = f"{{{show(term.point)}}}^{{{term.side}}}" if term.side else show(term.point)
        approach = join((show(term.variable), r"\to", point))
        return rf"\lim_{{{approach}}}{body}"
    above = f"^{{{show(term.upper)}}}" if term.upper else ""
    if isinstance(term, t.Integral):
        below = f"_{{{show(term.lower)}}}" if term.lower else ""
        return join((r"\int", below, above, body, r"\,\mathrm{d}", show(term.variable)))
    items = [f"{show(term.index)}={show(term.lower)}" if term.lower else show(term.index)]
    if condition := term.condition:
        leads = not term.lower and isinstance(condition, t.Apply) and condition.args[0] == term.index
        items = [*items[leads:], show(condition)]
    return f"\\{term.op}_{{{','.join(items)}}}{above}{body}"


def applied(term: t.Apply, show: Show) -> str:
    name = term.head.key
    if name in INFIX:
        parts = [bracket(show(each)) if _is_infix(each) else show(each) for each in term.args]
        return join(piece for k, part in enumerate(parts) for piece in (MARKS_LATEX[name] * (k > 0), part))
    signs = ["", *(r"\mid" if k == term.bar else "," for k in range(1, len(term.args)))]
    inside = join(piece for sign, each in zip(signs, term.args, strict=False) for piece in (sign, show(each)))
    if name in OVER_COMPOUNDS.values():
        return f"\\{name}{{{inside}}}"
    if name in ENCLOSING:
        return bracket(inside, *ENCLOSING[name])
    return show(term.head) + bracket(inside)


def _is_infix(term: Term) -> bool:
    return isinstance(term, t.Apply) and term.head.key in INFIX


def evaluation(name: str, args: tuple[Term, ...], show: Show) -> str:
    body, *rest = map(show, args)
    match name:
        case "between":
            variable = f"{rest[2]}=" if len(rest) > 2 else ""
            return join((r"\left.", body, r"\right|", f"_{{{variable}{rest[0]}}}^{{{variable}{rest[1]}}}"))
        case "where":
            return join((r"\left.", body, r"\right|", f"_{{{rest[0]}={rest[1]}}}"))
        case "entry":
            is_determinant = isinstance(args[0], t.Call) and args[0].name == "abs"
            return f"{body if is_determinant else bracket(body)}_{{{','.join(rest)}}}"
        case "prime":
            return bracket(body) + "'"
        case "at":
            return body + bracket(rest[0])
    rows = (f"{value}&{condition}" for value, condition in zip([body, *rest[1::2]], rest[::2], strict=True))
    return r"\begin{cases}" + r"\\".join(rows) + r"\end{cases}"
