"""An ellipsis whose written terms leave no doubt of the pattern.

In a sum or a product it becomes Σ or Π. In a list or a matrix it becomes a ``run``, written out at small sizes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from stepsolve.model import build
from stepsolve.model.terms import (
    Add,
    Apply,
    Big,
    Call,
    Const,
    Matrix,
    Mul,
    Num,
    Sym,
    Term,
    Text,
    children,
    rebuild,
    walk,
)

DOTS = Const("dots")
_LONGEST = 12


class _NoPattern(Exception):
    pass


def without_dots(term: Term) -> Term:
    match term:
        case Add(terms) if DOTS in terms or build.neg(DOTS) in terms:
            summands = _with_runs([DOTS if part == build.neg(DOTS) else part for part in terms])
            return build.add(*map(_opened, summands)) if DOTS not in summands else term
        case Mul(factors, sign) if DOTS in factors:
            parts = [replace(big, op="prod") if (big := run_of(part)) else part for part in _with_runs(factors)]
            return term if DOTS in parts else parts[0] if len(parts) == 1 else Mul(tuple(parts), sign)
        case Apply(head, args, bar) if DOTS in args:
            first, given = (_with_runs(part) for part in (args[:bar], args[bar or len(args) :]))
            return Apply(head, (*first, *given), bar and len(first))
        case Call("diag" | "max" | "min" as name, args) if DOTS in args:
            return Call(name, tuple(_with_runs(args)))
        case Matrix(rows) if any(DOTS in row for row in rows):
            lines = [DOTS if {*row} <= {DOTS, Text("")} else Matrix((tuple(_with_runs(row)),)) for row in rows]
            found = tuple(line.rows[0] if isinstance(line, Matrix) else (line,) for line in _with_runs(lines))
            return term if any(DOTS in row for row in found) else replace(term, rows=found, bar=None)
    return term


def run_of(term: Term) -> Big | None:
    is_run = isinstance(term, Call) and term.name == "run"
    return big if is_run and isinstance(big := children(term)[0], Big) else None


def _opened(term: Term) -> Term:
    return run_of(term) or term


def _with_runs(items: Sequence[Term]) -> list[Term]:
    """The items, with each ellipsis and the items that show its pattern as one run."""
    kept: list[Term] = []
    waiting = list(items)[::-1]
    while waiting:
        if (item := waiting.pop()) != DOTS or not waiting or not (found := _longest_run(kept, waiting[-1])):
            kept.append(item)
            continue
        start, run = found
        kept[start:] = [Call("run", (run,))]
        waiting.pop()
    return kept


def _longest_run(before: list[Term], last: Term) -> tuple[int, Big] | None:
    """It must take in every earlier item of its form: x₁, x₃, …, xₙ is not x₁ and then a run from 3."""
    start = len(before)
    while start and _counter(before[start - 1], last, Sym("index")):
        start -= 1
    taken = {part.name for item in (*before, last) for part in walk(item) if isinstance(part, Sym)}
    taken |= {part.index.name for part in walk(last) if isinstance(part, Big)}
    index = Sym(next((letter for letter in "ijkl" if letter not in taken), "index"))
    first = before[start:]
    if not first or not (pattern := _counter(first[0], last, index)):
        return None
    body, low, high = pattern
    steps_by_one = all(at_index(body, index, low.value + k) == item for k, item in enumerate(first))
    is_shown = len(first) > 1 or body != index and not isinstance(high, Mul)
    return (start, Big("sum", index, low, high, body)) if steps_by_one and is_shown else None


def _counter(first: Term, last: Term, index: Sym) -> tuple[Term, Num, Term] | None:
    """The general item and the ends of its counter, if the two items differ in just one."""
    ends: set[tuple[Num, Term]] = set()

    def general(low: Term, high: Term) -> Term:
        if low == high:
            return low
        if isinstance(low, Num) and low.value.denominator == 1 and _is_a_count(high):
            ends.add((low, _unlabelled(high)))
            return index
        if isinstance(low, Sym) and isinstance(high, Sym) and len(high.sub) == len(low.sub) + 1:
            low = _digits_apart(low)
        if rebuild(low, lambda _: DOTS) != rebuild(high, lambda _: DOTS):
            raise _NoPattern
        partners = iter(children(high))
        return rebuild(low, lambda part: general(part, next(partners)))

    try:
        body = general(first, last)
    except _NoPattern:
        return None
    return (body, *ends.pop()) if len(ends) == 1 else None


def _is_a_count(term: Term) -> bool:
    parts = list(walk(term))
    return all(isinstance(part, Num | Add | Mul) or isinstance(part, Sym) and not part.sub for part in parts)


def _unlabelled(term: Term) -> Term:
    """As a subscript, the last value of the counter was taken for a label."""
    return replace(term, accent="") if isinstance(term, Sym) else rebuild(term, _unlabelled)


def _digits_apart(name: Sym) -> Sym:
    """a₁₂ as a₁,₂."""
    match name.sub:
        case (Num(value),) if 10 < value < 100:
            return replace(name, sub=tuple(map(build.term, divmod(int(value), 10))))
    return name


def at_index(term: Term, index: Sym, value: Fraction) -> Term:
    """Two digits make one subscript, as they do where they are written."""
    if term == index:
        return Num(value)
    found = rebuild(term, lambda part: at_index(part, index, value))
    match found:
        case Sym(sub=(Num(row), Num(column))) if found != term and 0 < row < 10 and 0 < column < 10:
            return replace(found, sub=(Num(10 * row + column),))
    return found


def counts_in(term: Term) -> list[Sym]:
    """The letters at which the runs end."""
    ends = (big.upper for big in map(run_of, walk(term)) if big and big.upper)
    return [part for end in ends for part in walk(end) if isinstance(part, Sym)]


def written_out(term: Term, sizes: Mapping[str, int]) -> Term:
    """The term with every run in full, and a number wherever a size is a subscript."""

    def items(parts: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(written_out(item, sizes) for part in parts for item in _members(part, sizes))

    match term:
        case Sym(sub=sub):
            for letter in (part for part in sub if isinstance(part, Sym) and part.name in sizes and not part.sub):
                term = at_index(term, letter, Fraction(sizes[letter.name]))
            return term
        case Apply(head, args, bar):
            return Apply(head, items(args), bar and len(items(args[:bar])))
        case Call(name, args):
            return Call(name, items(args))
        case Matrix(rows):
            lines = (line for row in rows for line in _lines(row, sizes))
            return replace(term, rows=tuple(map(items, lines)))
    return rebuild(term, lambda part: written_out(part, sizes))


def _lines(row: tuple[Term, ...], sizes: Mapping[str, int]) -> list[tuple[Term, ...]]:
    big = run_of(row[0])
    if len(row) > 1 or not big or not isinstance(big.body, Matrix) or big.body.inline or len(big.body.rows) > 1:
        return [row]
    return [tuple(children(line)) for line in _members(row[0], sizes)]


def _members(term: Term, sizes: Mapping[str, int]) -> list[Term]:
    if not (big := run_of(term)) or not isinstance(big.lower, Num) or not big.upper:
        return [term]
    values = range(int(big.lower.value), int(_worth(big.upper, sizes)) + 1)
    return [at_index(big.body, big.index, Fraction(k)) for k in values] if 0 < len(values) <= _LONGEST else [DOTS]


def _worth(count: Term, sizes: Mapping[str, int]) -> Fraction:
    if isinstance(count, Num | Sym):
        return count.value if isinstance(count, Num) else Fraction(sizes[count.name])
    result = Fraction(isinstance(count, Mul))
    for part in children(count):
        result = result * _worth(part, sizes) if isinstance(count, Mul) else result + _worth(part, sizes)
    return result
