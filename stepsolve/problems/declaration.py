"""How a problem is declared, and what happens around every call: options, the time limit and the kernel's check."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Annotated, Any, Literal, ParamSpec, TypedDict

from stepsolve.messages import default_lang
from stepsolve.messages.errors import InputError, NoAnswer, StepsolveError, Undecided, Undefined

if TYPE_CHECKING:
    from stepsolve.methods.worksheet import Worksheet
    from stepsolve.questions.goal import Posed
    from stepsolve.solution import Solution

# What an input is, for the help and the form. Each takes text as on the command line, or Python objects.
MatrixInput = Annotated[Any, "matrix"]
VectorInput = Annotated[Any, "vector"]
DataInput = Annotated[Any, "data"]
FormulaInput = Annotated[Any, "formula"]
FormulasInput = Annotated[Any, "formulas"]  # an option that may be repeated; its function gets a sequence
TextInput = Annotated[Any, "text"]

Kind = Literal["matrix", "vector", "data", "formula", "text", "integer", "number", "flag", "choice"]
_P = ParamSpec("_P")


class Options(TypedDict, total=False):
    """The options that every problem takes, and those for reading a table, if it can read one."""

    lang: Literal["zh", "en"] | None
    detail: Literal["brief", "normal", "full"]
    digits: int
    identity: Literal["I", "E"] | None
    time_limit: float
    header: int | bool | Literal["none"] | None
    decimal: Literal["point", "comma"] | None
    sheet: str | int | None
    skip_rows: str | int | Sequence[str | int]
    keep_rows: str | int | Sequence[str | int]
    skip_columns: str | int | Sequence[str | int]
    keep_columns: str | int | Sequence[str | int]


@dataclass(frozen=True, slots=True)
class Parameter:
    """``many``: any number of inputs, or an option that may be repeated."""

    name: str
    kind: Kind
    positional: bool = False
    many: bool = False
    required: bool = False
    default: Any = None
    choices: tuple[Any, ...] = ()

    @property
    def flag(self) -> str:
        """As typed on the command line. A switch that is on by default is turned off by --no-NAME."""
        name = self.name.replace("_", "-")
        return "-k" if name == "k" else f"--no-{name}" if self.default is True else f"--{name}"

    def accept(self, value: Any) -> Any:
        """The value, converted from text if need be."""
        if value is None and not self.required:
            return self.default
        if self.kind == "choice":
            if (found := {str(each): each for each in self.choices}.get(str(value))) is None:
                raise InputError("option.choice", option=self.label, value=str(value), choices=list(self.choices))
            return found
        if self.kind in ("integer", "number"):
            try:
                return int(str(value)) if self.kind == "integer" else float(value)
            except (TypeError, ValueError):
                raise InputError(f"option.{self.kind}", option=self.label, value=str(value)) from None
        if self.many and not self.positional and not isinstance(value, list | tuple | dict):
            return [value]
        return value

    @property
    def label(self) -> str:
        return self.name.upper() if self.positional else self.flag


COMMON = (
    Parameter("lang", "choice", choices=("zh", "en")),
    Parameter("detail", "choice", default="normal", choices=("brief", "normal", "full")),
    Parameter("digits", "integer", default=4),
    Parameter("identity", "choice", choices=("I", "E")),
    Parameter("time_limit", "number", default=30.0),
)
TABLE_OPTIONS = (
    Parameter("header", "text"),
    Parameter("decimal", "choice", choices=("point", "comma")),
    Parameter("sheet", "text"),
    *(Parameter(name, "text", many=True) for name in ("skip_rows", "keep_rows", "skip_columns", "keep_columns")),
)
MOST_DIGITS = 100


@dataclass(frozen=True)
class Problem:
    """``examples`` are command lines without the problem's name: at least one for each method. The first is shown
    in the help, and all of them go through the contract tests."""

    name: str
    family: str
    write: Callable[..., Posed]
    examples: tuple[str, ...]

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        declared = inspect.signature(self.write).parameters.values()
        return tuple(_parameter(each) for each in declared if each.kind != each.VAR_KEYWORD)

    @cached_property
    def table_options(self) -> tuple[Parameter, ...]:
        """The options for reading tables, if an input can be one, as can the values of --let and --at."""
        takes_table = (
            each.kind in ("matrix", "vector", "data") or each.name in ("let", "at") for each in self.parameters
        )
        return TABLE_OPTIONS if any(takes_table) or self.name == "quadratic" else ()

    def work(self, *args: Any, **keywords: Any) -> Posed:
        """The goal, and what the method writes, not yet checked."""
        from stepsolve.inputs.noise import noise_refused
        from stepsolve.inputs.tables.options import tables_read_with

        reading = {each.name: each.accept(keywords.pop(each.name, None)) for each in self.table_options}
        common = {each.name: each.accept(keywords.pop(each.name, None)) for each in COMMON}
        if not 1 <= common["digits"] <= MOST_DIGITS:
            raise InputError("option.range", option="--digits", low=1, high=MOST_DIGITS)
        bound = inspect.signature(self.write).bind(*args, **keywords, **common)
        if unknown := set(bound.arguments.get("options", ())) - set(common):
            raise TypeError(f"{self.name}() got an unexpected keyword argument {min(unknown)!r}")
        for each in self.parameters:
            if each.name in bound.arguments and not (each.many and each.positional):
                bound.arguments[each.name] = each.accept(bound.arguments[each.name])
        self._spell_matrix_expressions(bound.arguments)
        with tables_read_with(**reading), noise_refused(self.name):
            return self.write(*bound.args, **bound.kwargs)

    def _spell_matrix_expressions(self, arguments: dict[str, Any]) -> None:
        """SymPy's matrix expressions become text, and the sizes of their symbols become facts."""
        found: list[Any] = []

        def spelled(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return type(value)(map(spelled, value)) if type(value) in (list, tuple) else value
            if not _has_matrix_symbols(value):
                return value
            from stepsolve.inputs.sympy_matrices import formula_text

            found.append(value)
            return formula_text(value)

        for name in (each.name for each in self.parameters if each.kind in ("formula", "text")):
            if name in arguments:
                arguments[name] = spelled(arguments[name])
        if found and any(each.name == "given" for each in self.parameters):
            from stepsolve.inputs.sympy_matrices import size_facts

            given, values = arguments.get("given") or (), arguments.get("let") or ()
            valued = {str(name).partition("=")[0].strip() for name in values}
            sizes = dict.fromkeys(fact for value in found for fact in size_facts(value, valued))
            arguments["given"] = [*(given.items() if isinstance(given, dict) else given), *sizes]

    def solve(self, *args: Any, **keywords: Any) -> Solution:
        from stepsolve.kernel.core.verify import verify
        from stepsolve.solution import Solution
        from stepsolve.syntax.latex import Style

        with guarded(keywords) as common:
            checked = verify(self.name, self.work(*args, **keywords | common), common["lang"], common["digits"])
        return Solution(
            checked, Style(common["lang"], common["identity"] or ""), common["detail"], time_limit=common["time_limit"]
        )


def _has_matrix_symbols(value: Any) -> bool:
    """It does not import SymPy."""
    return any(getattr(name, "is_MatrixExpr", False) for name in getattr(value, "free_symbols", ()))


@contextmanager
def guarded(keywords: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The common options, settled. The block runs under the time limit, and its errors speak the language."""
    from stepsolve.limits import time_limit

    lang = COMMON[0].accept(keywords.get("lang")) or default_lang()
    try:
        common = {each.name: each.accept(keywords.get(each.name)) for each in COMMON}
        common["lang"] = lang
        if not common["time_limit"] > 0:
            raise InputError("option.positive", option="--time-limit")
        try:
            with time_limit(common["time_limit"]):
                yield common
        except (Undecided, Undefined) as error:
            raise NoAnswer("problem.no-answer", why=error.message) from error
    except StepsolveError as error:
        error.lang = lang
        raise


DECLARED: dict[str, Problem] = {}


def problem(*examples: str) -> Callable[[Callable[_P, Posed]], Callable[_P, Solution]]:
    """Declare a problem. The function returns unchecked work; its callers get a checked solution."""

    def declare(write: Callable[_P, Posed]) -> Callable[_P, Solution]:
        declared = DECLARED[write.__name__] = Problem(
            write.__name__, write.__module__.rpartition(".")[2], write, examples
        )

        @wraps(write)
        def solve(*args: _P.args, **keywords: _P.kwargs) -> Solution:
            return declared.solve(*args, **keywords)

        solve.__signature__ = inspect.signature(write).replace(return_annotation="Solution")  # type: ignore[attr-defined]
        return solve

    return declare


def worksheet(options: Options) -> Worksheet:
    from stepsolve.methods.worksheet import Worksheet

    return Worksheet(options.get("lang") or default_lang(), options.get("digits", 4))


def _parameter(declared: inspect.Parameter) -> Parameter:
    hint = declared.annotation
    members: Sequence[Any] = [hint] if typing.get_origin(hint) in (Annotated, Literal, None) else typing.get_args(hint)
    hint, choices = members[0], ()
    kind: Any = {bool: "flag", int: "integer"}.get(hint, "text")
    if typing.get_origin(hint) is Annotated:
        kind = typing.get_args(hint)[1]
    elif typing.get_origin(hint) is Literal:
        kind, choices = "choice", typing.get_args(hint)
    many = declared.kind == declared.VAR_POSITIONAL or kind == "formulas"
    required = declared.default is declared.empty
    positional, default = declared.kind != declared.KEYWORD_ONLY, None if required else declared.default
    return Parameter(
        declared.name, "formula" if kind == "formulas" else kind, positional, many, required, default, choices
    )
