"""Problems about named things: an expression or an equation, and the facts that it rests on."""

from typing import TYPE_CHECKING, Unpack

from stepsolve.problems.declaration import FormulaInput, FormulasInput, Options, problem, worksheet

if TYPE_CHECKING:
    from stepsolve.questions.goal import Posed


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
) -> "Posed":
    """Work out an expression in matrices, or solve a matrix equation.

    ``let`` is a dict of names to matrices, or a list of "NAME=VALUE". ``given`` is a list of facts. The answer has
    ``value``, and for an equation ``status``.
    """
    from stepsolve.inputs.posed.calc import Calculation, read_calculation
    from stepsolve.inputs.posed.values import as_term
    from stepsolve.model.claims import define, relation
    from stepsolve.questions.calculations import Evaluation, MatrixEquation
    from stepsolve.questions.goal import Posed

    read, sheet = read_calculation(expression, let, given), worksheet(options)
    sheet.reserve(*read.named, *(value.term for value in read.named.values()))
    definitions = tuple(define(name, as_term(value)) for name, value in read.named.items())
    notes = (*read.notes, *(note for value in read.named.values() for note in value.notes))
    if isinstance(read, Calculation):
        from stepsolve.methods.linear import calc

        return Posed(Evaluation(read.expression, definitions, read.bounds, notes), calc.calc(sheet, read))
    from stepsolve.methods.linear.matrix_equation import matrix_equation

    goal = MatrixEquation(relation(read.sides[0], "=", read.sides[1]), read.unknown, read.shape, definitions, notes)
    return Posed(goal, matrix_equation(sheet, read))
