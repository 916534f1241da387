"""What the reader of notes made of a formula, as short text that shows every node."""

from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, System
from stepsolve.notes.read.statements import Reader


def outline(term):
    match term:
        case None:
            return "_"
        case t.Num(value):
            return str(value)
        case t.Const(name):
            return f"#{name}"
        case t.Sym(sub=sub):
            return term.stem.removesuffix(".label") + (f"_{{{','.join(map(outline, sub))}}}" if sub else "")
        case t.Text():
            return "?"
        case t.Group(body):
            return outline(body)
        case t.Apply(head, args, bar):
            parts = [("|" if k == bar else "," * (k > 0)) + outline(each) for k, each in enumerate(args)]
            return f"{outline(head)}[{''.join(parts)}]"
        case t.Matrix(rows):
            return "<" + ";".join(",".join(map(outline, row)) for row in rows) + ">"
        case t.Big(op, index, lower, upper, body, condition):
            name, parts = op, (index, lower, upper, body, *filter(None, [condition]))
        case t.Integral(variable, lower, upper, body):
            name, parts = "int", (variable, lower, upper, body)
        case t.Limit(variable, point, side, body):
            name, parts = f"lim{side}", (variable, point, body)
        case _:
            name, parts = term.name if isinstance(term, t.Call) else type(term).__name__.lower(), t.children(term)
    return f"({name} {' '.join(map(outline, parts))})"


def chains_of(statement):
    if isinstance(statement, Chain):
        return [statement]
    systems = [statement] if isinstance(statement, System) else statement.systems
    return [chain for system in systems for chain in system.chains]


def read(text, plain=False):
    """The reader, and the chains that it found."""
    reader = Reader(text, frozenset("fgh"), plain)
    return reader, [chain for statement in reader.statements() for chain in chains_of(statement)]


def outlined(text, plain=False):
    def line(chain):
        signs = ["", *(f" {link.sign} " for link in chain.links)]
        return "".join(sign + outline(term) for sign, term in zip(signs, chain.terms, strict=True))

    return " ;; ".join(map(line, read(text, plain)[1]))
