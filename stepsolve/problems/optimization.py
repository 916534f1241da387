"""Local extrema, convexity, Jensen's inequality, Lagrange duals and the KKT conditions."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from stepsolve.messages.errors import InputError, Undecided
from stepsolve.problems.declaration import (
    FormulaInput,
    FormulasInput,
    MatrixInput,
    Options,
    TextInput,
    VectorInput,
    problem,
    worksheet,
)

if TYPE_CHECKING:
    from stepsolve.inputs.posed.program import Statement
    from stepsolve.methods.worksheet import Worksheet
    from stepsolve.model.certificates import Program
    from stepsolve.model.steps import Message
    from stepsolve.model.terms import Sym
    from stepsolve.questions.goal import Posed

_FUNCTION_NAMES = "f", "F", "φ"


@problem(
    '"x^2+x*y+y^2"',
    '"x^3-y^2"',
    '"x^2/y" --st "y>0"',
    '"ln(e^x+e^y)+|x-2y|"',
    '--st "x^2+y^2<=4" --st "y>=x^2"',
    '--st "x^2+y^2>=1"',
    '"a*x^2+b*x" --vars x --given "a>0"',
    '"||Ax-b||^2" --vars x',
    '"||y-Xw||^2+c||w||_1" --vars w --given "c>0"',
    r'"\sum_{i=1}^m (-y_i w^T x_i+\ln(1+e^{w^T x_i}))" --vars w',
)
def convex(
    function: FormulaInput = None,
    *,
    st: FormulasInput = (),
    vars: TextInput = None,
    given: FormulasInput = (),
    **options: Unpack[Options],
) -> "Posed":
    """Whether a function is convex where the constraints ``st`` hold or, with no function, whether that set is.

    The answer has ``kind``, ``witness`` (chords that break the definition, or None) and ``variables``.
    """
    from stepsolve.inputs.posed.program import read_statement
    from stepsolve.methods.optimization.convexity import convex
    from stepsolve.questions.convexity import KindOfFunction, KindOfSet
    from stepsolve.questions.goal import Posed

    if function is None and not st:
        raise InputError("convex.nothing")
    if in_arrays := _of_arrays("convex", function, st or (), vars, given, False, options):
        return in_arrays
    statement = read_statement("convex", function, st or (), vars, given)
    sheet, posed = _posing(statement, options)
    with statement.without_cases("convex"):
        if function is None:
            return Posed(KindOfSet(*posed), convex.convex_set(sheet, statement))
        return Posed(goal := KindOfFunction(*posed), convex.convex_function(sheet, goal, statement))


@problem(
    '"x^2" --points "1 2 4" --weights "1/2 1/4 1/4"',
    '"ln(x)" --points "1 4 16"',
    '"x^2+y^2" --points "1 0; 3 2" --weights "1/4 3/4"',
)
def jensen(
    function: FormulaInput,
    *,
    points: MatrixInput,
    weights: VectorInput = None,
    vars: TextInput = None,
    **options: Unpack[Options],
) -> "Posed":
    """Both sides of Jensen's inequality. ``points`` has a point a row; the ``weights`` are equal unless given.

    The answer has ``f_of_mean``, ``mean_of_f`` and ``variables``.
    """
    from stepsolve.inputs.matrices import read_matrix, read_vector, without_symbols
    from stepsolve.inputs.posed.program import read_statement
    from stepsolve.methods.optimization.convexity import jensen
    from stepsolve.questions.convexity import Jensen
    from stepsolve.questions.goal import Posed

    statement = read_statement("jensen", function, (), vars)
    places = without_symbols(read_matrix(points, "vector"), "jensen")
    shares = None if weights is None else without_symbols(read_vector(weights), "jensen")
    with statement.without_cases("jensen"):
        sheet, posed = _posing(statement, options)
        rows, column = jensen.weighted_points(statement, places, shares)
        goal = Jensen(*posed, sheet.matrix(rows).rows, tuple(map(sheet.term, column)))
        return Posed(goal, jensen.jensen(sheet, goal, rows, column))


@problem(
    '"x^2+y^2" --st "x+y>=1"',
    '"2x+3y" --st "x+y>=4" --st "x+3y>=6" --st "x>=0" --st "y>=0"',
    '"1/2*w^2" --st "3w+b>=1" --st "-w-b>=1"',
    '"x+y" --st "x^2+y^2<=2"',
    '"x*ln(x)+y*ln(y)" --st "x+y=1"',
    '"x" --st "x^2=1" --st "x>=0"',
    '"c^T x" --st "Ax=b" --st "x>=0" --vars x',
    '"1/2 x^T Q x+c^T x" --st "Ax<=b" --vars x --given "Q is positive definite"',
)
def dual(
    function: FormulaInput,
    *,
    st: FormulasInput,
    maximize: bool = False,
    vars: TextInput = None,
    given: FormulasInput = (),
    **options: Unpack[Options],
) -> "Posed":
    """The Lagrange dual of minimizing a function subject to the constraints ``st``, its value and the gap.

    The answer has ``dual_function``, ``dual_domain``, ``dual_value``, ``primal_value``, ``gap``, the program's
    ``status`` and ``variables``. A value that is infinite, or was not found, is None.
    """
    from stepsolve.inputs.posed.program import read_program
    from stepsolve.methods.optimization.duality import gap
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.optimization import Dual

    if in_arrays := _of_arrays("dual", function, st or (), vars, given, maximize, options):
        return in_arrays
    statement = read_program("dual", function, st or (), vars, given, maximize)
    sheet, posed = _posing(statement, options)
    return Posed(goal := Dual(*posed), gap.dual(sheet, goal, statement))


@problem(
    '"x^2+y^2" --st "x+y>=1"',
    '"3x+2y" --maximize --st "x+y<=4" --st "x<=3" --st "x>=0" --st "y>=0"',
    '"x*y" --maximize --st "x^2+y^2=2"',
    '"x+y" --st "x^2+y^2<=1"',
    '"ln(x)+2ln(y)" --maximize --st "x+y<=6"',
    '"(x-2)^2+(y-1)^2" --st "y>=x^2"',
    '"y" --st "(x-1)^2+y^2<=1" --st "(x+1)^2+y^2<=1"',
    '"-x-y" --st "x-y<=1" --st "x>=0" --st "y>=0"',
    '"x^2" --st "x>=2" --st "x<=1"',
    '"max x*y" --st "x+2y=4" --st "x>0" --st "y>0"',
    '"x^T x" --st "Ax=b" --vars x --given "A has full row rank"',
    '"||x-p||^2" --st "a^T x=b" --vars x --given "a!=0"',
    '"||AX-B||_F^2" --vars X --given "A has full column rank"',
    '"max x^T A x" --st "x^T x=1" --vars x --given "A is symmetric"',
    '"1/2*(x-3)^2+|x|"',
    '"1/2*(x-a)^2+c*|x|" --vars x --given "c>0"',
    '"max x*y" --st "p*x+q*y=m" --vars x,y --given "p,q,m>0"',
    '"max x" --st "x>=0" --st "ln(1+x)<=1"',
)
def kkt(
    function: FormulaInput,
    *,
    st: FormulasInput = (),
    maximize: bool = False,
    vars: TextInput = None,
    given: FormulasInput = (),
    **options: Unpack[Options],
) -> "Posed":
    """Minimize a function subject to the constraints ``st``, by the KKT conditions and a certificate.

    The answer has ``status``, ``value``, ``points``, ``multipliers``, ``unique`` and ``variables``. When the status
    is "undecided" it also has ``candidates``.
    """
    from stepsolve.inputs.posed.program import read_program
    from stepsolve.methods.optimization.kkt import optimum
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.optimization import Optimum

    if in_arrays := _of_arrays("kkt", function, st or (), vars, given, maximize, options):
        return in_arrays
    statement = read_program("kkt", function, st or (), vars, given, maximize)
    sheet, posed = _posing(statement, options)
    try:
        return Posed(goal := Optimum(*posed), optimum.kkt(sheet, goal, statement))
    except InputError as refusal:
        return _by_pieces(statement, options, refusal)


@problem(
    '"x^3-y^3+3x^2+3y^2-9x"',
    '"x*e^(-(x^2+y^2)/2)"',
    '"x^2*(2+y^2)+y*ln(y)"',
    '"x*y" --st "x+y=1"',
    '"x^4+y^4-(x+y)^2"',
    '"x^4+y^4"',
    '"3x^4-4x^3"',
    '"x^3+y^2+z^2-3x+y*z"',
)
def extrema(
    function: FormulaInput,
    *,
    st: FormulasInput = (),
    vars: TextInput = None,
    given: FormulasInput = (),
    **options: Unpack[Options],
) -> "Posed":
    """Every stationary point of a function, classified. ``st`` holds equations, and strict bounds on the region.

    The answer has ``points``, each with its ``point``, ``value`` and ``kind``: "min", "max", "saddle" (no extremum)
    or "undecided". ``complete`` is False if points with no derivative were left out. It also has ``variables``.
    """
    from stepsolve.inputs.posed.program import read_extrema
    from stepsolve.methods.optimization.extrema import stationary
    from stepsolve.questions.extrema import Extrema
    from stepsolve.questions.goal import Posed

    sheet, posed = _posing(read_extrema(function, st or (), vars, given), options)
    return Posed(goal := Extrema(*posed), stationary.extrema(sheet, goal))


def _by_pieces(statement: "Statement", options: Options, refusal: InputError) -> "Posed":
    """For a kink, or a parameter's sign, which the KKT conditions do not take in."""
    from stepsolve.meaning.facts import bounds_among
    from stepsolve.methods.optimization.kkt.piecewise import piecewise_optimum
    from stepsolve.methods.optimization.kkt.threshold import threshold
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.piecewise import PiecewiseOptimum, Threshold

    unsigned, bounds = (
        replace(statement, parameters=statement.unbounded_parameters),
        tuple(bounds_among(statement.signs)),
    )
    with suppress(Undecided):
        sheet, posed = _posing(unsigned, options)
        return Posed(goal := PiecewiseOptimum(*posed, bounds), piecewise_optimum(sheet, goal))
    with suppress(Undecided):
        sheet, posed = _posing(unsigned, options)
        return Posed(by_cases := Threshold(*posed, bounds), threshold(sheet, by_cases))
    raise refusal from None


def _of_arrays(
    name: str,
    function: FormulaInput,
    st: FormulasInput,
    named: TextInput,
    given: FormulasInput,
    maximize: bool,
    options: Options,
) -> "Posed | None":
    """The problem at any size, if it is one in vectors and matrices."""
    from stepsolve.inputs.posed.array_program import read_arrays

    if not (statement := read_arrays(name, function, st or (), named, given, maximize)):
        return None
    from stepsolve.methods.optimization.arrays.posing import posed

    return posed(name, worksheet(options), statement)


def _posing(statement: "Statement", options: Options) -> "tuple[Worksheet, tuple[Program, Sym, tuple[Message, ...]]]":
    """A sheet on which the user's letters are kept from any other use, and what every goal about a program holds."""
    sheet = worksheet(options)
    sheet.reserve(*statement.terms, *statement.program.variables)
    return sheet, (statement.program, sheet.fresh(*_FUNCTION_NAMES), tuple(statement.notes))
