"""Least squares, maximum likelihood, gradients and the general derivations."""

from typing import TYPE_CHECKING, Literal, Unpack, get_args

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
    from stepsolve.questions.goal import Posed


@problem(
    '"1 2 3 4 5" "2 3 5 4 6"',
    '"1 2 3 4 5" "2 3 5 4 6" --method normal',
    '"0.5 1.5 2.5" "1.1 2.9 5.2" --no-intercept --exact',
    '"1.2 2.5 3.1 4.4" "2.3 4.1 6.6 8.9"',
    '"1.2 2.5 3.1 4.4" "2.3 4.1 6.6 8.9" --degree 2',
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
    exact: bool = False,
    **options: Unpack[Options],
) -> "Posed":
    """The least-squares fit of ``target``, or of the column ``y`` of the data, by the columns ``x`` or all the others.

    The answer has ``coefficients`` (the intercept first; those of least norm unless ``unique``), ``sse`` and ``r2``.
    """
    from stepsolve.methods.fitting.regression import ols
    from stepsolve.methods.fitting.regression.regression import read_regression
    from stepsolve.questions.goal import Posed

    sheet, regression = worksheet(options), read_regression(data, target, y, x, intercept, degree, ridge)
    return Posed(ols.least_squares(sheet, regression), ols.ols(sheet, regression, method, exact))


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
    '"2 4" --cdf "1-x^(-beta)" --param beta --support "x>1"',
    '"1 2 1" --density "1: p^2; 2: 2p*(1-p); 3: (1-p)^2" --param p',
    '--density "0<x<1: theta; 1<=x<2: 1-theta; otherwise: 0" --param theta',
    '"1 2 6" --density "1/theta*e^(-(x-mu)/theta)" --param theta --param mu --support "x>=mu"',
    '"1 2 4 7" --density "1/2*e^(-|x-mu|)" --param mu',
    'bernoulli "1 0 1 1" --prior "Beta(2,2)"',
    'poisson "0 0" --prior "Gamma(1,2)"',
    'categorical "1 3 3 2 3"',
    '"1 2 2 3" --density "1: a; 2: b; 3: 1-a-b" --param a --param b',
    'normal "1 2; 2 1; 3 5; 2 4"',
)
def mle(
    family: TextInput = None,
    data: DataInput = None,
    *,
    density: FormulaInput = None,
    cdf: FormulaInput = None,
    param: FormulasInput = (),
    support: FormulasInput = (),
    prior: FormulasInput = (),
    column: TextInput = None,
    given: FormulasInput = (),
    **options: Unpack[Options],
) -> "Posed":
    """Maximum likelihood for a named family, or for a ``density`` or a ``cdf`` in x with the parameters ``param``.

    The families are normal (multivariate on a table), bernoulli, poisson, exponential, uniform, geometric, laplace and
    categorical. A formula may be in pieces, or a table: LaTeX's cases, or "0: p; 1: 1-p". With no ``data``, the sample
    has any size. With a ``prior``, such as "Beta(2,2)" or a density in the parameters, the posterior is maximized.
    The answer has ``estimates``, by name; one that does not exist is None.
    """
    from stepsolve.inputs.posed.likelihood import Labels, TypedPieces, Vectors, read_sampling
    from stepsolve.methods.fitting.likelihood import (
        categorical,
        counts,
        cumulative,
        densities,
        families,
        frequencies,
        gaussian,
        joint,
        mle,
    )
    from stepsolve.methods.fitting.samples import Numbers
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.likelihood import N, NormalEstimation, UniformEstimation, X

    read, sheet = read_sampling(family, data, density, cdf, param, support, column, given, prior), worksheet(options)
    if isinstance(read, Vectors):
        return gaussian.estimation(sheet, read)
    if isinstance(read, Labels):
        return categorical.estimation(sheet, read)
    sample, notes = read.sample, read.notes
    values = Numbers(sheet, [sample]).vector(sample) if sample else None
    if isinstance(read.density, TypedPieces) and read.density.parameters[1:]:
        return frequencies.estimation(sheet, read.density, sample, notes)
    if isinstance(read.density, TypedPieces):
        by_counts = counts.estimation(sheet, read.density, values, notes)
        return Posed(by_counts, counts.CountEstimator(sheet, by_counts, sample).work())
    if read.density and not read.density.is_plain:
        return joint.estimation(sheet, read.density, read.family, sample, notes)
    if typed := read.density:
        factored = cumulative.density_from(typed) if typed.is_cdf else densities.density_of(typed, read.family)
        goal = mle.estimation(sheet, factored, sample, values, notes)
        return Posed(goal, mle.Estimator(sheet, goal, factored, sample).work())
    if read.family == "normal":
        return Posed(normal := NormalEstimation(X, N, values, notes), families.normal(sheet, normal, sample))
    return Posed(uniform := UniformEstimation(X, N, values, notes), families.uniform(sheet, uniform, sample))


Topic = Literal[
    "ols", "normal-equations", "ridge", "mle-ols", "pca", "gaussian", "logistic", "softmax", "backprop", "lda",
    "svm-dual", "svm-soft",
]  # fmt: skip


@problem(*get_args(Topic))
def derive(topic: Topic, **options: Unpack[Options]) -> "Posed":
    """A standard derivation, for any number of samples and features. The answer has ``result``, as LaTeX."""
    from stepsolve.methods.fitting.topics import derivation

    return derivation(worksheet(options), topic)


@problem(
    '"x^2*y+3y" --wrt x --wrt y --at "1 2"',
    '"x*e^(2y) + ln(x^2+y^2)"',
    '"a*x/(1+x^2)" --wrt x',
    '"|y-Xw|^2 + lambda*|w|^2" --wrt w',
    '"tr(A X B X^T)" --wrt X',
    '"x^T A x" --wrt x --at "x=1 2" --at "A=1 2; 3 4"',
    '"1/2 x^T A x + b^T x" --wrt x --given "A is symmetric"',
    r'"\sum_{i=1}^m (y_i-kx_i-b)^2" --wrt k --wrt b',
    r'"\sum_{i=1}^m (-y_i w^T x_i + \ln(1+e^{w^T x_i}))" --wrt w',
    '"tanh(Ax+b)" --wrt x',
)
def grad(
    function: FormulaInput,
    *,
    wrt: FormulasInput = (),
    at: FormulasInput = (),
    given: FormulasInput = (),
    hessian: bool = False,
    **options: Unpack[Options],
) -> "Posed":
    """The gradient and the Hessian by the variables ``wrt``, which may be scalars, vectors or matrices.

    ``at`` holds the variables' values in order, or is a dict or a list of "NAME=VALUE". The answer has ``gradient``,
    ``hessian`` (None by a matrix) and ``variables``; that of a function whose value is a vector has ``jacobian``.
    A long Hessian is printed only with ``hessian``.
    """
    from stepsolve.inputs.posed.array_gradient import ArrayGradient
    from stepsolve.inputs.posed.gradient import Gradient, read_gradient
    from stepsolve.inputs.posed.values import as_term
    from stepsolve.methods.fitting.gradients import array_gradient, gradient, matrix_gradient
    from stepsolve.methods.fitting.gradients.sigma import with_sigma
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.gradients import MatrixGradient, ScalarGradient

    read, sheet = read_gradient(function, wrt, at, given), worksheet(options)
    if isinstance(read, Gradient):
        sheet.reserve(read.function, *read.variables, *read.point.values())
        name = sheet.fresh("f", "F", "g")
        goal = ScalarGradient(name, read.function, read.variables, read.point, read.bounds, read.readings)
        return with_sigma(Posed(goal, gradient.grad(sheet, goal)))
    if isinstance(read, ArrayGradient):
        by_entries = array_gradient.goal_of(sheet, read)
        return with_sigma(Posed(by_entries, array_gradient.array_gradient(sheet, by_entries, read, hessian)))
    sheet.reserve(read.shaped.term, *read.variables, *(size for sizes in read.sizes.values() for size in sizes))
    name, point = sheet.fresh("f", "F", "g"), {letter: as_term(value) for letter, value in read.point.items()}
    by_arrays = MatrixGradient(
        name, read.shaped.term, read.variables, point, read.bounds, read.readings, read.sizes, read.symmetric
    )
    return Posed(by_arrays, matrix_gradient.matrix_gradient(sheet, by_arrays, read, hessian))
