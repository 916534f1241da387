"""Problems about named things: an expression or an equation, and the facts that it rests on."""

from typing import TYPE_CHECKING, Unpack

from stepsolve.problems.declaration import FormulaInput, FormulasInput, Options, problem, worksheet

if TYPE_CHECKING:
    from stepsolve.model.steps import Work


@problem(
    '"A B" --let "A=1 2; 3 4" --let "B=5 6; 7 8"',
    '"tr(2A^T - A^{-1})" --let "A=1 2; 3 4"',
    '"AX + B = X" --let "A=0 1; -1 3" --let "B=1 -1; 2 0"',
    '"AX = B" --let "A=1 2; 2 4" --let "B=1 0; 2 0"',
    '"A + b" --let "A=1 2; 3 4" --let "b=1 0"',
    r'"A \odot A + 2" --let "A=1 -2; 3 4"',
    '"A^3 - 2E" --let "A=a 1; 0 a"',
    r'"x^T y + \|x\|_1" --let "x=1 -2" --let "y=3 4"',
    '"B^2" --given "A=1 a; 0 1" --given "B=A-2E" --given "a=3"',
)
def calc(
    expression: FormulaInput, *, let: FormulasInput = (), given: FormulasInput = (), **options: Unpack[Options]
) -> "Work":
    """Work out an expression in matrices, or solve a matrix equation.

    ``let`` is a dict of names to matrices, or a list of "NAME=VALUE". ``given`` is a list of facts. The answer has
    ``value``, and for an equation ``status``.
    """
    from stepsolve.inputs.posed.calc import Calculation, read_calculation

    posed = read_calculation(expression, let, given)
    if isinstance(posed, Calculation):
        from stepsolve.methods.linear import calc

        return calc.calc(worksheet(options), posed)
    from stepsolve.methods.linear.matrix_equation import matrix_equation

    return matrix_equation(worksheet(options), posed)
