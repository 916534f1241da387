"""Gradients and Hessians, by scalars or by vectors and matrices, in general or at a point."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import TypeVar

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, assumed, define, relation, shaped
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import MatrixFormula, Message, Step, Vector, say
from stepsolve.model.terms import Deriv, Matrix, Sym, Term, names_in, substitute, walk
from stepsolve.questions.goal import AtPoint, Goal, Keys, Pen, line, remarks


@dataclass(frozen=True, slots=True)
class Derivatives:
    """A line for each of the goal's ``heads``, from the head to its value. They hold where ``provided`` does."""

    lines: tuple[Chain, ...]
    provided: tuple[Chain, ...] = ()
    unprinted: Chain | None = None  # the line of a Hessian that is too long to be read

    @property
    def all_lines(self) -> list[Chain]:
        return [*self.lines, *filter(None, [self.unprinted])]

    @property
    def values(self) -> list[Term]:
        return [own.exact_end for own in self.all_lines]


@dataclass(frozen=True, slots=True)
class ArrayDerivatives:
    """The lines that are printed, and a formula for each head. The second derivatives may be missing."""

    lines: tuple[Chain, ...]
    values: tuple[Term, ...]


_Answer = TypeVar("_Answer", Derivatives, ArrayDerivatives)


@dataclass(frozen=True)
class _Differentiation(Goal[_Answer]):
    name: Sym
    function: Term
    variables: tuple[Sym, ...]
    point: Mapping[Sym, Term]
    bounds: tuple[Chain, ...]
    notes: tuple[Message, ...] = field(metadata=UNPRINTED)

    def domain(self) -> Iterable[Chain]:
        return ()  # a derivative is an identity wherever both sides are defined

    def provisos(self, answer: _Answer) -> Iterable[Chain]:
        return answer.provided if isinstance(answer, Derivatives) else ()

    def shared_keys(self) -> Keys:
        return {"variables": [variable.spelling for variable in self.variables]}

    def _remarks(self) -> Iterator[Step]:
        yield from remarks(self.notes)
        if self.bounds:
            yield line(say("facts.assumed", conditions=assumed(*self.bounds)))

    @property
    def _values(self) -> list[Chain]:
        return [relation(name, "=", value) for name, value in self.point.items()]


@dataclass(frozen=True)
class ScalarGradient(_Differentiation[Derivatives]):
    @property
    def heads(self) -> list[Term]:
        """∇f and ∇²f say by what they are taken only if every letter is a variable, in the order written."""
        f, variables = self.name, self.variables
        if len(variables) == 1:
            return [Deriv(f, variables), Deriv(f, variables * 2)]
        if list(variables) == names_in(self.function):
            return [Deriv(f, (), "nabla"), Deriv(f, (), "hessian")]
        second = b.matrix((Deriv(f, (u, v)) for v in variables) for u in variables)
        return [b.column(Deriv(f, (u,)) for u in variables), second]

    def is_open(self, condition: Chain) -> bool:
        """Whether the point leaves a letter in the condition."""
        return bool(names_in(*(substitute(side, dict(self.point.items())) for side in condition.terms)))

    def statement(self) -> Iterator[Step]:
        where = b.side_by_side(*map(self.point.__getitem__, self.variables)) if self.point else None
        words = say("grad.problem-at" if where else "grad.problem", name=self.name, names=self.variables, point=where)
        yield line(words, define(self.name, self.function))
        yield from self._remarks()

    def answer_steps(self, answer: Derivatives, pen: Pen) -> Iterator[Step]:
        yield line(say("grad.put-in", point=assumed(*self._values)) if self.point else "grad.collect", *answer.lines)
        if provided := tuple(filter(self.is_open, answer.provided)):
            yield line(say("grad.holds-where", when=System(provided)))

    def keys(self, answer: Derivatives) -> Keys:
        first, second = (value if self.variables[1:] else b.column([value]) for value in answer.values)
        return {"gradient": Vector(first), "hessian": second}


@dataclass(frozen=True)
class MatrixGradient(_Differentiation[Derivatives]):
    """``sizes`` are those of the vectors and matrices. The Hessian is asked for by a single vector or scalar."""

    sizes: Mapping[Sym, tuple[Term, ...]]
    symmetric: tuple[Sym, ...]

    @property
    def heads(self) -> list[Term]:
        first = [Deriv(self.name, (u,), "nabla") if u in self.sizes else Deriv(self.name, (u,)) for u in self.variables]
        has_hessian = len(self.variables) == 1 and len(self.sizes.get(self.variables[0], ())) < 2
        return [*first, *[Deriv(self.name, self.variables, "hessian")] * has_hessian]

    @property
    def symmetry(self) -> tuple[Chain, ...]:
        return tuple(relation(b.transpose(matrix), "=", matrix) for matrix in self.symmetric)

    def statement(self) -> Iterator[Step]:
        shapes = [shaped(name, *size) for name, size in self.sizes.items()]
        yield line(say("grad.problem-matrix", name=self.name, names=self.variables), *[assumed(*shapes)] * bool(shapes))
        yield line("grad.function", define(self.name, self.function))
        yield from self._remarks()

    def answer_steps(self, answer: Derivatives, pen: Pen) -> Iterator[Step]:
        if self.point:
            yield line("grad.put-in-matrices", assumed(*self._values))
            yield line("grad.gives", *answer.lines)
        elif answer.provided:
            yield line(say("grad.by-symmetry", symmetry=assumed(*answer.provided)), *answer.lines)
        else:
            yield line(None, *answer.lines)

    def keys(self, answer: Derivatives) -> Keys:
        pairs = zip(answer.values, self.heads, strict=True)
        values = [_numbers(value) if self.point else _formula(value, head, self.sizes) for value, head in pairs]
        count = len(self.variables)
        return {"gradient": values if count > 1 else values[0], "hessian": values[1] if values[count:] else None}


@dataclass(frozen=True)
class ArrayGradient(_Differentiation[ArrayDerivatives]):
    """Of a function in the notation of machine learning. ``totals`` say that a vector's entries add up to 1."""

    entrywise = True
    sizes: Mapping[Sym, tuple[Term, ...]]
    symmetric: tuple[Sym, ...]
    totals: tuple[Chain, ...]
    length: Term  # of the function's value

    @property
    def is_vector(self) -> bool:
        return self.length != b.ONE

    @property
    def heads(self) -> list[Term]:
        """A derivative is shaped like its variable, so a Jacobian is its transpose."""
        f, variables = self.name, self.variables
        if self.is_vector:
            return [b.transpose(Deriv(f, (u,))) if u in self.sizes else Deriv(f, (u,)) for u in variables]
        first: list[Term] = [Deriv(f, (u,), "nabla" if u in self.sizes else "partial") for u in variables]
        if self.sizes.keys().isdisjoint(variables):
            return [*first, *(Deriv(f, pair) for pair in combinations_with_replacement(variables, 2))]
        has_hessian = len(variables) == len(self.sizes.get(variables[0], ())) == 1
        return [*first, *[Deriv(f, variables, "hessian")] * has_hessian]

    def domain(self) -> Iterable[Chain]:
        """The Problem says these in words."""
        return [relation(b.transpose(matrix), "=", matrix) for matrix in self.symmetric]

    def statement(self) -> Iterator[Step]:
        facts = [shaped(name, *size) for name, size in self.sizes.items()]
        facts += self.totals
        key = "grad.problem-jacobian" if self.is_vector else "grad.problem-matrix"
        words, function = say(key, name=self.name, names=self.variables), define(self.name, self.function)
        yield from [line(words, assumed(*facts)), line("grad.function", function)] if facts else [line(words, function)]
        yield from self._remarks()

    def answer_steps(self, answer: ArrayDerivatives, pen: Pen) -> Iterator[Step]:
        if self.point:
            yield line("grad.put-in-matrices", assumed(*self._values))
        yield line("grad.gives" if self.point else None, *answer.lines)

    def keys(self, answer: ArrayDerivatives) -> Keys:
        count = len(self.variables)
        first, second = answer.values[:count], list(answer.values[count:])
        if second[1:]:
            pairs = dict(zip(combinations_with_replacement(range(count), 2), second, strict=True))
            second = [b.matrix((pairs[min(i, j), max(i, j)] for j in range(count)) for i in range(count))]
        heads = zip((*first, *second), self.heads, strict=False)
        values = [AtPoint(*own) if self.point else _formula(*own, self.sizes, self.length) for own in heads]
        found = values[:count] if count > 1 else values[0]
        if self.is_vector:
            return {"jacobian": found, "gradient": None, "hessian": None}
        return {"gradient": found, "hessian": values[count] if second else None}


def _formula(value: Term, head: Term, lengths: Mapping[Sym, tuple[Term, ...]], outputs: Term = b.ONE) -> MatrixFormula:
    """A derivative is shaped like its variable. A Jacobian has a row for each of the outputs."""
    sizes = {name: (size[0], (*size, b.ONE)[1]) for name, size in lengths.items()}
    derivative = next(part for part in walk(head) if isinstance(part, Deriv))
    rows, columns = next((sizes[name] for name in sizes if name == derivative.wrt[0]), (b.ONE, b.ONE))
    columns = rows if derivative.style == "hessian" else columns
    return MatrixFormula(value, (rows, columns) if outputs == b.ONE else (outputs, rows), sizes)


def _numbers(value: Term) -> Term | Vector:
    return Vector(value) if isinstance(value, Matrix) and len(value.rows[0]) == 1 < len(value.rows) else value
