"""Solutions, bases and decompositions, which are not unique, each judged by its properties."""

import itertools
from collections.abc import Callable

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import approximate
from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols
from stepsolve.grading.marking import (
    Paper,
    Wrong,
    as_near,
    judges,
    need,
    need_equal,
    need_orthonormal,
    need_zero_where,
)
from stepsolve.grading.near import Near
from stepsolve.kernel.algebra import matrices, values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.messages.errors import InputError


def _need_one_reading(ways: list[Near], test: Callable[[Near], None]) -> None:
    try:
        test(ways[0])
    except Wrong as first:
        try:
            test(ways[-1])
        except Wrong:
            raise first from None


def _need_basis(vectors: Near, count: int) -> None:
    need(vectors.has_independent_columns, "grade.dependent", name="basis")
    need(vectors.shape[1] == count, "grade.count", found=vectors.shape[1], wanted=count)


@judges("solve", "particular", variables=True)
def particular(paper: Paper) -> None:
    ours = paper.our("particular")
    theirs = paper.either("particular", ours.shape) or paper.point()
    if paper.ours["basis"]:
        need_equal(paper.input("matrix") @ theirs, paper.input("right"), "Ax", "b")
    else:
        need_equal(theirs, ours, "particular")


@judges("solve", "basis")
def null_basis(paper: Paper) -> None:
    matrix = paper.input("matrix")
    need(paper.ours["basis"], "grade.does-not-exist", name="basis")

    def test(vectors: Near) -> None:
        if stray := (matrix @ vectors).T.stray():
            raise Wrong("grade.not-a-solution", number=stray[0])
        _need_basis(vectors, len(paper.ours["basis"]))

    _need_one_reading(paper.vectors("basis", matrix.shape[1]), test)


def need_same_family(theirs: Near, ours: Near) -> None:
    """Two general solutions, each linear in its own constants, must be the same set."""

    def spanning(family: Mat) -> Mat:
        free = symbols(*family)
        start = [ONE, *(substitute(each, dict.fromkeys(free, ZERO)) for each in family)]
        return Mat.of([start, *([ZERO, *(derivative(each, name) for each in family)] for name in free)])

    first, second = spanning(theirs.value), spanning(ours.value)
    need(not symbols(*first), "grade.family")
    ranks = {len(matrices.reduce(each)[1]) for each in (first, second, Mat(first.rows + second.rows))}
    need(len(ranks) == 1, "grade.family")


@judges("span", "basis", "coefficients")
def span(paper: Paper) -> None:
    together, rank = Mat.beside(paper.given["vectors"]), paper.ours["rank"]
    bases = [Near.exact(Mat.beside(as_near(each).value for each in paper.ours["basis"]))] if rank else []

    def test(vectors: Near) -> None:
        form, pivots = matrices.reduce(Mat.beside((together, Mat.identity(together.shape[0]))))
        annihilator = form.part(range(rank, len(pivots)), range(together.shape[1], form.shape[1]))
        if annihilator.rows and (stray := (Near.exact(annihilator) @ vectors).T.stray()):
            raise Wrong("grade.not-in-span", number=stray[0])
        _need_basis(vectors, rank)
        bases[:] = [vectors]

    if "basis" in paper.theirs:
        _need_one_reading(paper.vectors("basis", together.shape[0]), test)
    if "coefficients" in paper.theirs:
        need(paper.ours["coefficients"] is not None, "grade.does-not-exist", name="coefficients")
        weights = paper.their("coefficients", (rank, 1), (together.shape[1], 1))
        vectors = bases[0] if weights.shape[0] == rank else Near.exact(together)
        need_equal(vectors @ weights, paper.input("target"), "Σcv", "target")


def _spectrum(paper: Paper) -> list[Scalar]:
    return [value for value, count in values.eigenvalues(paper.given["matrix"]) for _ in range(count)]


def _named_values(theirs: Near, truth: list[Scalar], name: str) -> list[Scalar]:
    """The eigenvalue that each entry of a column stands for, each used at most as often as it occurs."""
    left, found = list(truth), []
    for k in range(theirs.shape[0]):
        entry = theirs.part([k], [0])
        fitting = [each for each in left if entry.matches(Near.exact(Mat(((each,),))))]
        need(fitting, "grade.not-an-eigenvalue", name=name, number=k + 1)
        found.append(min(fitting, key=lambda each: abs(approximate(each) - approximate(entry.value.rows[0][0]))))
        left.remove(found[-1])
    return found


def _is_eigenvector(matrix: Near, column: Near, value: Scalar) -> bool:
    shifted = Near.exact(matrix.value - Mat.identity(matrix.shape[0], value))
    return column.has_independent_columns and not (shifted @ column).stray()


@judges("eigen", "values", "value", "basis")
def eigen(paper: Paper) -> None:
    matrix, truth = paper.input("matrix"), _spectrum(paper)
    size, named = len(truth), truth
    for name in ("values", "value"):
        if theirs := paper.either(name, *((k, 1) for k in range(size, 0, -1))):
            named = _named_values(theirs, truth, name)
            complete = len(named) == size or len(named) == len(set(named)) == len(set(truth))
            need(complete or name == "value" and len(named) == 1, "grade.count", found=len(named), wanted=size)

    def test(vectors: Near) -> None:
        for j in range(vectors.shape[1]):
            fits = any(_is_eigenvector(matrix, vectors.columns([j]), each) for each in set(named))
            need(fits, "grade.not-an-eigenvector", name="basis", number=j + 1)
        spaces = (each for each in paper.ours["eigenspaces"] if any(not each["value"].rows[0][0] - x for x in named))
        _need_basis(vectors, sum(len(each["basis"]) for each in spaces))

    if "basis" in paper.theirs:
        _need_one_reading(paper.vectors("basis", size), test)


def _diagonal(matrix: Near) -> Near:
    return Near(Mat.of([matrix.value.diagonal]).T, Mat.of([matrix.slack.diagonal]).T)


@judges("diagonalize", "P", "D")
def diagonalize(paper: Paper) -> None:
    matrix, shape = paper.input("matrix"), paper.our("P").shape
    p, d, order = paper.either("P", shape), paper.diagonal("D", shape[0]), None
    if d:
        need_zero_where(d, "D", "grade.not-diagonal")
        order = _named_values(_diagonal(d), _spectrum(paper), "D")
    if p:
        for j in range(shape[1]):
            fitting = [each for each in _spectrum(paper) if _is_eigenvector(matrix, p.columns([j]), each)]
            need(fitting, "grade.not-an-eigenvector", name="P", number=j + 1)
            need(not order or order[j] in fitting, "grade.order", number=j + 1)
        need(p.has_independent_columns, "grade.dependent", name="P")
        if paper.given["orthogonal"]:
            need_orthonormal(p, "P")


def _blocks(form: Near, diagonal: list[Scalar]) -> list[tuple[str, int]]:
    """The eigenvalue and size of each Jordan block, in a fixed order."""
    size = len(diagonal)
    joined = [form.value.rows[k][k + 1] == 1 and diagonal[k] == diagonal[k + 1] for k in range(size - 1)]
    ideal = Mat.of(
        [diagonal[i] if i == j else ONE * (j == i + 1 and joined[i]) for j in range(size)] for i in range(size)
    )
    need(form.matches(Near.exact(ideal)), "grade.not-jordan")
    ends = [0, *(k + 1 for k in range(size - 1) if not joined[k]), size]
    return sorted((repr(diagonal[start]), end - start) for start, end in itertools.pairwise(ends))


@judges("jordan", "P", "J")
def jordan(paper: Paper) -> None:
    ours = paper.our("J")
    p, j = paper.either("P", ours.shape), paper.either("J", ours.shape)
    if j:
        blocks = _blocks(j, _named_values(_diagonal(j), _spectrum(paper), "J"))
        need(blocks == _blocks(ours, ours.value.diagonal), "grade.blocks")
    if p:
        need(p.has_independent_columns, "grade.dependent", name="P")
        if not (j or p.slack.is_zero):
            raise InputError("grade.needs", name="P", other="J")
        form = j or Near.exact(matrices.inverse(p.value) @ paper.given["matrix"] @ p.value)
        _blocks(form, _named_values(_diagonal(form), _spectrum(paper), "J"))
        need_equal(paper.input("matrix") @ p, p @ form, "AP", "PJ")


@judges("svd", "U", "S", "V")
def svd(paper: Paper) -> None:
    """Full or thin, whichever the user gave."""
    matrix, sigma = paper.input("matrix"), paper.our("S").value.diagonal
    (height, width), count = matrix.shape, len(sigma)
    rank = sum(map(bool, sigma))
    if s := paper.either("S", matrix.shape, (count, count), (count, 1), (rank, rank), (rank, 1)):
        listed = s.shape[1] == 1 and s.shape != matrix.shape
        need_zero_where(s, "S", "grade.not-diagonal", not listed, not listed)
        column = s if listed else _diagonal(s)
        need_equal(column, Near.exact(Mat.of([sigma[: column.shape[0]]]).T), "S")
    found = {}
    for name, size, gram in (("U", height, matrix @ matrix.adjoint), ("V", width, matrix.adjoint @ matrix)):
        if theirs := paper.either(name, (size, size), (size, count), (size, rank)):
            squares = [*(each * each for each in sigma), *[ZERO] * size]
            need_orthonormal(theirs, name)
            for k in range(theirs.shape[1]):
                need(_is_eigenvector(gram, theirs.columns([k]), squares[k]), "grade.column", name=name, column=k + 1)
            found[name] = theirs
    for k in range(rank) if len(found) == 2 else ():
        scaled = found["U"].columns([k]) @ Near.exact(Mat(((sigma[k],),)))
        image = matrix @ found["V"].columns([k])
        need(image.matches(scaled), "grade.signs" if image.matches(-scaled) else "grade.unmatched", number=k + 1)


@judges("qr", "Q", "R")
def qr(paper: Paper) -> None:
    matrix, count = paper.input("matrix"), paper.our("R").shape[0]
    height, width = matrix.shape
    q, r = paper.either("Q", (height, count), (height, height)), paper.either("R", (count, width), (height, width))
    if r:
        need_zero_where(r, "R", "grade.not-upper", above=False)
        need_equal(r.adjoint @ r, matrix.adjoint @ matrix, "RᵀR", "AᵀA")
    if q:
        need_orthonormal(q, "Q")
        upper = r or q.adjoint @ matrix
        need_zero_where(upper, "QᵀA", "grade.not-upper", above=False)
        need(
            q.shape[1] == upper.shape[0],
            "grade.shape",
            name="R",
            found=upper.value.size_text,
            wanted=f"{q.shape[1]}×{width}",
        )
        need_equal(q @ upper, matrix, "QR", "A")


@judges("lu", "P", "L", "U")
def lu(paper: Paper) -> None:
    """What is not given is taken from our factorization; but L and U with no P may also stand for A itself."""
    if (
        "P" in paper.theirs
        and not {"L", "U"} <= paper.theirs.keys()
        and not paper.their("P", paper.our("P").shape).matches(paper.our("P"))
    ):
        raise InputError("grade.needs-factors")
    p, lower, upper = (paper.either(name, paper.our(name).shape) or paper.our(name) for name in "PLU")
    need(set(p.value) <= {ZERO, ONE}, "grade.not-permutation")
    need((p @ p.T).matches(Near.exact(Mat.identity(p.shape[0]))), "grade.not-permutation")
    need_zero_where(lower, "L", "grade.not-lower", below=False)
    need_zero_where(upper, "U", "grade.not-upper", above=False)
    if "P" in paper.theirs or not (lower @ upper).matches(paper.input("matrix")):
        need_equal(lower @ upper, p @ paper.input("matrix"), "LU", "PA")


@judges("quadratic", "C", "D")
def quadratic(paper: Paper) -> None:
    matrix = paper.our("A")
    c, d = paper.either("C", matrix.shape), paper.diagonal("D", matrix.shape[0])
    form = d or c.T @ matrix @ c if c else d
    assert form
    need_zero_where(form, "D" if d else "CᵀAC", "grade.not-diagonal")
    signs = [approximate(x).real * bool(form.part([k], [k]).stray()) for k, x in enumerate(form.value.diagonal)]
    inertia = sum(each > 0 for each in signs), sum(each < 0 for each in signs)
    if c:
        need(c.has_independent_columns, "grade.dependent", name="C")
        need_equal(c.T @ matrix @ c, form, "CᵀAC", "D")
    need(inertia == (paper.ours["positive"], paper.ours["negative"]), "grade.inertia")
    if paper.given["orthogonal"] and c:
        need_orthonormal(c, "C")
    elif paper.given["orthogonal"]:
        _named_values(_diagonal(form), paper.our("D").value.diagonal, "D")


@judges("pca", "W", "scores")
def pca(paper: Paper) -> None:
    ours, scores, variances = paper.our("W"), paper.our("scores"), list(paper.our("variances").value)
    count, covariance = ours.shape[1], paper.our("covariance")
    w, theirs = paper.either("W", ours.shape), paper.either("scores", scores.shape)
    tied = [variances.count(each) > 1 for each in variances[:count]]
    if w:
        need_orthonormal(w, "W")
        for j in range(count):
            need(_is_eigenvector(covariance, w.columns([j]), variances[j]), "grade.column", name="W", column=j + 1)
    if theirs and w:
        need_equal(theirs, _centred(paper) @ w, "scores", "ZW")
    elif theirs:
        _need_scores(paper, theirs, scores, variances, tied)


def _centred(paper: Paper) -> Near:
    data, mean = paper.given["data"], list(paper.our("mean").value)
    centred = Mat.of([a - b for a, b in zip(row, mean, strict=True)] for row in data.rows)
    if not paper.given["standardize"]:
        return Near.exact(centred)
    spread = [
        values.norm(each, None) / values.norm(Mat(((ONE,),) * (data.shape[0] - paper.given["ddof"])), None)
        for each in centred.columns
    ]
    return Near.exact(Mat.of([a / s for a, s in zip(row, spread, strict=True)] for row in centred.rows))


def _need_scores(paper: Paper, theirs: Near, ours: Near, variances: list[Scalar], tied: list[bool]) -> None:
    """A column is ours but for sign. Within a repeated variance, it is an eigenvector of ZZᵀ of the right length."""
    for j in (j for j, each in enumerate(tied) if not each):
        column = theirs.columns([j])
        need(
            column.matches(ours.columns([j])) or column.matches(-ours.columns([j])),
            "grade.column",
            name="scores",
            column=j + 1,
        )
    if any(tied):
        need_equal(theirs.T @ theirs, ours.T @ ours, "YᵀY")
        centred, share = _centred(paper), theirs.shape[0] - paper.given["ddof"]
        for j in range(theirs.shape[1]):
            image = centred @ (centred.T @ theirs.columns([j]))
            scaled = theirs.columns([j]) @ Near.exact(Mat(((variances[j] * share,),)))
            need(image.matches(scaled), "grade.column", name="scores", column=j + 1)
