"""Least squares, maximum likelihood, gradients and the general derivations."""

from typing import TYPE_CHECKING, Literal, Unpack

from stepsolve.problems.declaration import (
    DataInput,
    FormulaInput,
    FormulasInput,
    Options,
    TextInput,
    problem,
    worksheet,
)

if TYPE_CHECKING:
    from stepsolve.model.steps import Work


@problem(
    '"1 2 3 4 5" "2 3 5 4 6"',
    '"1 2 3 4 5" "2 3 5 4 6" --method normal',
    '"0.5 1.5 2.5" "1.1 2.9 5.2" --no-intercept',
    '"-1 0 1 2" "2 1 3 8" --degree 2 --method partials',
    '"1 0; 2 1; 3 1; 4 3" "1 3 2 5" --ridge 2',
    '"1 2; 2 4; 3 6; 4 8" "1 3 2 5"',
)
def ols(
    data: DataInput,
    target: DataInput = None,
    *,
    y: TextInput = None,
    x: FormulasInput = (),
    method: Literal["partials", "normal"] | None = None,
    intercept: bool = True,
    degree: int = 1,
    ridge: TextInput = None,
    **options: Unpack[Options],
) -> "Work":
    """The least-squares fit of ``target``, or of the column ``y`` of the data, by the columns ``x`` or all the others.

    The answer has ``coefficients`` (the intercept first; those of least norm unless ``unique``), ``sse`` and ``r2``.
    """
    from stepsolve.methods.fitting import ols
    from stepsolve.methods.fitting.regression import read_regression

    return ols.ols(worksheet(options), read_regression(data, target, y, x, intercept, degree, ridge), method)


@problem(
    'normal "2 4 4 6"',
    "normal",
    'bernoulli "1 0 1 1"',
    'bernoulli "1 1 1"',
    'poisson "2 0 3 1"',
    "exponential",
    'geometric "1 3 2"',
    'uniform "3 1 4"',
    '"1/2 1/4 1/8" --density "theta*x^(theta-1)" --param theta --support "0<x<1"',
    '--density "2x/theta^2" --param theta --support "0<x<=theta"',
)
def mle(
    family: TextInput = None,
    data: DataInput = None,
    *,
    density: FormulaInput = None,
    param: FormulasInput = (),
    support: FormulasInput = (),
    column: TextInput = None,
    given: FormulasInput = (),
    **options: Unpack[Options],
) -> "Work":
    """Maximum likelihood for a named family, or for a ``density`` in x with the parameter ``param``.

    The families are normal, bernoulli, poisson, exponential, uniform and geometric. With no ``data``, the sample has
    any size. The answer has ``estimates``, by name; one that does not exist is None.
    """
    from stepsolve.inputs.posed.likelihood import read_sampling
    from stepsolve.methods.fitting import families

    return families.mle(worksheet(options), read_sampling(family, data, density, param, support, column, given))


@problem("ols", "normal-equations", "ridge", "mle-ols", "pca", "svm-dual")
def derive(
    topic: Literal["ols", "normal-equations", "ridge", "mle-ols", "pca", "svm-dual"], **options: Unpack[Options]
) -> "Work":
    """A standard derivation, for any number of samples and features. The answer has ``result``, as LaTeX."""
    from stepsolve.methods.fitting import derive

    return derive.derive(worksheet(options), topic)


@problem(
    '"x^2*y+3y" --wrt x --wrt y --at "1 2"',
    '"x*e^(2y) + ln(x^2+y^2)"',
    '"a*x/(1+x^2)" --wrt x',
    '"|y-Xw|^2 + lambda*|w|^2" --wrt w',
    '"tr(A X B X^T)" --wrt X',
    '"x^T A x" --wrt x --at "x=1 2" --at "A=1 2; 3 4"',
    '"1/2 x^T A x + b^T x" --wrt x --given "A is symmetric"',
)
def grad(
    function: FormulaInput,
    *,
    wrt: FormulasInput = (),
    at: FormulasInput = (),
    given: FormulasInput = (),
    **options: Unpack[Options],
) -> "Work":
    """The gradient and the Hessian by the variables ``wrt``, which may be scalars, vectors or matrices.

    ``at`` holds the variables' values in order, or is a dict or a list of "NAME=VALUE". The answer has ``gradient``,
    ``hessian`` (None by a matrix) and ``variables``.
    """
    from stepsolve.inputs.posed.gradient import Gradient, read_gradient
    from stepsolve.methods.fitting import gradient, matrix_gradient

    posed = read_gradient(function, wrt, at, given)
    if isinstance(posed, Gradient):
        return gradient.grad(worksheet(options), posed)
    return matrix_gradient.matrix_gradient(worksheet(options), posed)
