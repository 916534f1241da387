"""Solutions, bases, and the factors that elimination gives. None is unique, so each is judged by its properties."""

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.numbers import ONE, ZERO, Generator, symbols
from stepsolve.grading.marking import Paper, as_near, judges, need
from stepsolve.grading.near import Entry, Near
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.theorems.linear import posed_system
from stepsolve.messages.errors import InputError


def _need_basis(paper: Paper, vectors: Near, of_null_space: Mat, count: int, key: str) -> None:
    images = (Near.exact(of_null_space) @ vectors).T.rows if of_null_space.rows else ()
    for number, image in enumerate(images, 1):
        paper.need_zero(image, key, number=number)
    need(vectors.has_independent_columns, "grade.dependent", name="basis")
    need(vectors.shape[1] == count, "grade.count", found=vectors.shape[1], wanted=count)


@judges("solve", "particular", variables=True)
def particular(paper: Paper) -> None:
    ours = paper.our("particular")
    theirs = paper.either("particular", ours.shape) or paper.point()
    if paper.ours["basis"]:
        matrix, right = map(Near.exact, posed_system(paper.goal, Place(paper.goal, Scope())))
        paper.need_equal(matrix @ theirs, right, "Ax", "b")
    else:
        paper.need_equal(theirs, ours, "particular")


@judges("solve", "basis")
def null_basis(paper: Paper) -> None:
    need(paper.ours["basis"], "grade.does-not-exist", name="basis")
    matrix, _ = posed_system(paper.goal, Place(paper.goal, Scope()))
    vectors = paper.vectors("basis", matrix.shape[1])
    _need_basis(paper, vectors, matrix, len(paper.ours["basis"]), "grade.not-a-solution")


def is_same_family(theirs: Mat, ours: Mat, parameters: frozenset[Generator] = frozenset()) -> bool:
    """Whether two general solutions are one set. Each is linear in its own constants, which are all other letters."""

    def spanning(family: Mat) -> Mat:
        free = symbols(*family) - parameters
        start = [ONE, *(substitute(each, dict.fromkeys(free, ZERO)) for each in family)]
        return Mat.of([start, *([ZERO, *(derivative(each, name) for each in family)] for name in free)])

    first, second = spanning(theirs), spanning(ours)
    if symbols(*first) - parameters:
        return False
    return len({len(matrices.reduce(each)[1]) for each in (first, second, Mat(first.rows + second.rows))}) == 1


def need_same_family(theirs: Near, ours: Near) -> None:
    need(is_same_family(theirs.value, ours.value), "grade.family")


@judges("span", "basis", "coefficients")
def span(paper: Paper) -> None:
    together, rank = Mat.of(vector.entries for vector in paper.goal.vectors).T, paper.ours["rank"]
    height, width = together.shape
    basis = Near.exact(Mat.beside(as_near(each).value for each in paper.ours["basis"]) if rank else together)
    if "basis" in paper.theirs:
        basis, (form, _) = paper.vectors("basis", height), matrices.reduce(Mat.beside((together, Mat.identity(height))))
        annihilator = form.part(range(rank, height), range(width, width + height))
        _need_basis(paper, basis, annihilator, rank, "grade.not-in-span")
    if "coefficients" in paper.theirs:
        need(paper.ours["coefficients"] is not None, "grade.does-not-exist", name="coefficients")
        weights = paper.their("coefficients", (rank, 1), (width, 1))
        vectors = basis if weights.shape[0] == rank else Near.exact(together)
        paper.need_equal(vectors @ weights, Near.column(paper.goal.target.entries), "Σcv", "target")


@judges("qr", "Q", "R")
def qr(paper: Paper) -> None:
    matrix, count = paper.matrix, paper.our("R").shape[0]
    height, width = matrix.shape
    q, r = paper.either("Q", (height, count), (height, height)), paper.either("R", (count, width), (height, width))
    if r:
        paper.need_zero_where(r, "R", "grade.not-upper", above=False)
        paper.need_equal(r.adjoint @ r, matrix.adjoint @ matrix, "RᵀR", "AᵀA")
    if q:
        paper.need_orthonormal(q, "Q")
        upper = r or q.adjoint @ matrix
        paper.need_zero_where(upper, "QᵀA", "grade.not-upper", above=False)
        sizes = {"found": upper.value.size_text, "wanted": f"{q.shape[1]}×{width}"}
        need(q.shape[1] == upper.shape[0], "grade.shape", name="R", **sizes)
        paper.need_equal(q @ upper, matrix, "QR", "A")


@judges("lu", "P", "L", "U")
def lu(paper: Paper) -> None:
    """What is not given is taken from our factorization; but L and U with no P may also stand for A itself."""
    p, lower, upper = (paper.either(name, paper.our(name).shape) or paper.our(name) for name in "PLU")
    p = Near.exact(p.value)
    if not ({"L", "U"} <= paper.theirs.keys() or p.matches(paper.our("P"))):
        raise InputError("grade.needs-factors")
    need(set(p.value) <= {ZERO, ONE}, "grade.not-permutation")
    need((p @ p.T).matches(Near.exact(Mat.identity(p.shape[0]))), "grade.not-permutation")
    paper.need_zero_where(lower, "L", "grade.not-lower", below=False)
    paper.need_zero_where(upper, "U", "grade.not-upper", above=False)
    for name, factor in (("L", lower), ("U", upper)):
        if set(factor.diagonal.value) == {ONE}:  # a diagonal of ones is the method's, and no rounding
            paper.need_equal(factor.diagonal, Near.exact(factor.diagonal.value), name)
            break
    product = lower @ upper
    is_unexchanged = "P" not in paper.theirs and product.matches(paper.matrix)
    paper.need_equal(product, paper.matrix if is_unexchanged else p @ paper.matrix, "LU", "PA")


@judges("ols", "coefficients")
def least_squares(paper: Paper) -> None:
    """With collinear data, any coefficients that give the same fitted values are right."""
    ours, model, at = paper.our("coefficients"), paper.goal.model, Place(paper.goal, Scope())
    theirs = paper.their("coefficients", ours.shape)
    if paper.ours["unique"]:
        paper.need_equal(theirs, ours, "coefficients")
        return
    features = map(at.matrix, paper.goal.features)
    columns = [[Entry(x**k) for x in feature] for feature in features for k in range(1, model.degree + 1)]
    design = Near.of([[Entry(ONE)] * paper.goal.count] * model.intercept + columns).T
    paper.need_equal(design @ theirs, design @ ours, "Xw")
