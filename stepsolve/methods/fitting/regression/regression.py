"""A least-squares problem: its data, its model, and the numbers that both methods arrive at."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from stepsolve.exact.numbers import Scalar
from stepsolve.inputs.data import Data, read_data
from stepsolve.inputs.tables.table import Wanted
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, LimitError
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.fitting.notation import over_rows
from stepsolve.methods.fitting.samples import Column, columns_of, moment
from stepsolve.model import build as b
from stepsolve.model.build import entry_of
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.questions.regression import Model, Y


@dataclass(frozen=True)
class Regression:
    """The model has a term for the intercept, and one for each power of each feature."""

    features: list[Column]
    target: Column
    intercept: bool
    degree: int
    ridge: Fraction
    notes: tuple[Message, ...]

    @property
    def count(self) -> int:
        return len(self.target)

    @cached_property
    def model(self) -> Model:
        return Model(len(self.features), self.intercept, self.degree)

    @cached_property
    def design(self) -> list[Column]:
        powers = [Column([each**k for each in self.features[0].values]) for k in range(2, self.degree + 1)]
        return [Column([Fraction(1)] * self.count)] * self.intercept + self.features + powers

    @cached_property
    def gram(self) -> Rows:
        """XᵀX."""
        lower = [[moment(u, v) for v in self.design[: k + 1]] for k, u in enumerate(self.design)]
        return [[lower[max(i, j)][min(i, j)] for j in range(len(lower))] for i in range(len(lower))]

    @cached_property
    def right(self) -> list[Scalar]:
        """Xᵀy."""
        return [moment(each, self.target) for each in self.design]

    @property
    def penalized(self) -> list[int]:
        return [int(k >= self.intercept) for k in range(len(self.design))]

    @property
    def left(self) -> Rows:
        """XᵀX with the penalty on its diagonal."""
        return [
            [each + self.ridge * self.penalized[i] * (i == j) for j, each in enumerate(row)]
            for i, row in enumerate(self.gram)
        ]

    def error(self, weights: list[Term] | list[Sym]) -> Term:
        """yᵢ − kxᵢ − b."""
        model = self.model.formula(weights, indexed=True)
        return b.add(entry_of(Y), *map(b.neg, getattr(model, "terms", (model,))))

    def sum(self, body: Term) -> Term:
        return over_rows(body, self.count)


def read_regression(
    data: Any, target: Any, y: Any, x: list[Any], intercept: bool, degree: int, ridge: Any
) -> Regression:
    if y is not None and target is not None:
        raise InputError("ols.two-targets")
    if y is not None and not isinstance(y, str | int):
        target, y = y, None
    named = [str(each) for each in (*x, y) if each is not None]
    table = read_data(data, True, Wanted(named, only=bool(x) and (y is not None or target is not None)))
    columns, notes = columns_of(table), table.notes
    if target is not None:
        values, taken = read_data(target, row_is_column=True), None
        if len(values.rows[0]) > 1:
            raise InputError("input.not-vector", rows=len(values.rows), columns=len(values.rows[0]))
        if len(values.rows) != len(table.rows):
            raise InputError("ols.lengths", rows=len(table.rows), length=len(values.rows))
        response, notes = columns_of(values)[0], (*notes, *values.notes)
    elif len(columns) < 2 and not x:
        raise InputError("ols.no-target")
    else:
        taken = len(columns) - 1 if y is None else _one_column(table, y)
        response, notes = columns[taken], (*notes, *[say("ols.last-column")] * (y is None))
    chosen = [k for each in x for k in table.positions(each)] or [k for k in range(len(columns)) if k != taken]
    if taken in chosen:
        raise InputError("ols.target-is-feature")
    if degree < 1:
        raise InputError("option.positive", option="--degree")
    if degree > 1 and len(chosen) > 1:
        raise InputError("ols.degree-features", count=len(chosen))
    within("elimination", len(chosen) * degree)
    if not (penalty := _penalty(ridge)):
        table.refuse_noisy_dependence(chosen, intercept)
    return Regression([columns[k] for k in chosen], response, intercept, degree, penalty, notes)


def _one_column(table: Data, typed: str | int) -> int:
    first, *others = table.positions(typed)
    if others:
        raise InputError("table.one-column", value=str(typed)[:40])
    return first


def _penalty(ridge: Any) -> Fraction:
    try:
        rows = ((Fraction(0),),) if ridge is None else read_data(ridge).rows
    except LimitError:
        raise
    except InputError:
        rows = ()
    if list(map(len, rows)) != [1] or rows[0][0] < 0:
        raise InputError("ols.bad-ridge", value=str(ridge)[:40])
    return rows[0][0]
