"""Problems about named things: an expression, an equation or an unknown, and the facts that it rests on."""

from typing import TYPE_CHECKING, Unpack

from stepsolve.problems.declaration import FormulaInput, FormulasInput, Options, problem, worksheet

if TYPE_CHECKING:
    from stepsolve.questions.goal import Posed


@problem(
    '"A B" --let "A=1 2; 3 4" --let "B=5 6; 7 8"',
    '"tr(2A^T - A^{-1})" --let "A=1 2; 3 4"',
    '"AX + B = X" --let "A=0 1; -1 3" --let "B=1 -1; 2 0"',
    '"AX = B" --let "A=1 2; 2 4" --let "B=1 0; 2 0"',
    '"AB + E = A^2 + B" --let "A=1 0 1; 0 2 0; 1 0 1"',
    '"A^*XA = 2XA - 8E" --let "A=1 0 0; 0 -2 0; 0 0 1"',
    '"XA = B" --let "A=1 2; 2 4; 1 3" --let "B=1 1; 2 5"',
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


@problem(
    'a b --given "A=1 2; a b" --given "B=diag(0,3)" --given "A is similar to B"',
    'x --given "A=(α1,α2,α3)" --given "A is 3x3" --given "α1,α2 are independent" --given "α3=α1+2α2"'
    ' --given "Ax=α1+α2+α3"',
    '"(A+3E)^{-1}" --given "A is n x n" --given "A^2+2A-5E=O"',
    'a --given "A=1 a; a 4" --given "b=1;2" --given "Ax=b has no solution"',
    '"|A^*-E|" --given "eigenvalues(A)=3,-2,1"',
    'B --given "A=2 1; 0 3" --given "AB=A+B"',
    'A --given "A is symmetric" --given "eigenvalues(A)=1,3" --given "u=1;1" --given "Au=3u"',
    't --given "f=x1^2+4x2^2+2t*x1x2" --given "f is positive definite"',
    '"r(α1+α2,α1-α2)" --given "α1,α2 are independent"',
    'P --any --given "A=4 1; 2 3" --given "P^{-1}AP=diag(5,2)"',
    'a λ --given "A=2 a; 1 3" --given "ξ=1;1" --given "Aξ=λξ"',
)
def find(*goals: FormulaInput, given: FormulasInput = (), any: bool = False, **options: Unpack[Options]) -> "Posed":
    """What the ``given`` facts say of each goal: a letter, a matrix, an expression, eigenvalues(A) or inertia(A).

    With ``any``, one solution is enough. The answer has ``status``, and ``solutions`` with ``values`` and ``when``.
    """
    from stepsolve.inputs.posed.search import read_search
    from stepsolve.methods.facts import search
    from stepsolve.questions.goal import Posed

    goal = read_search(goals, given, any)
    return Posed(goal, search.find(worksheet(options), goal))


@problem(
    '"(A+B)^2=A^2+2AB+B^2" --given "AB=BA"',
    r'"\sum_{i=1}^n (x_i-\bar x)^2=\sum_{i=1}^n x_i^2-n\bar x^2"',
    r'"\|x+y\|^2+\|x-y\|^2=2\|x\|^2+2\|y\|^2"',
    '"|2A^{-1}|=8/|A|" --given "A is 3x3"',
)
def prove(claim: FormulaInput, *, given: FormulasInput = (), **options: Unpack[Options]) -> "Posed":
    """The steps from each line of a chain to the next, each with its law; or a counterexample.

    The answer has ``status``. A false claim also has ``sign``, ``counterexample``, ``left`` and ``right``, and
    ``missing`` if one usual assumption would make it true.
    """
    from stepsolve.inputs.posed.claim import read_claim
    from stepsolve.methods.proofs import proving
    from stepsolve.questions.goal import Posed

    goal = read_claim(claim, given)
    return Posed(goal, proving.prove(worksheet(options), goal))
