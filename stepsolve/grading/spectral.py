"""Eigenvectors and the decompositions that rest on them, in any order, scale and sign that is valid."""

import itertools

from stepsolve.exact.calculus import derivative
from stepsolve.exact.decide import approximate
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols, total
from stepsolve.grading.marking import Paper, Wrong, judges, need
from stepsolve.grading.near import Entry, Near
from stepsolve.kernel.algebra import matrices, values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.theorems.spectral import has_rank_at_least
from stepsolve.messages.errors import InputError, Undecided
from stepsolve.model.records import terms_in
from stepsolve.model.terms import names_in


def _spectrum(matrix: Near) -> list[Scalar]:
    return [value for value, count in values.eigenvalues(matrix.value) for _ in range(count)]


def _eigenvalues(paper: Paper, matrix: Near) -> list[Scalar]:
    """Those that are formulas in parameters are taken from our checked answer."""
    if not symbols(*matrix.value):
        return _spectrum(matrix)
    if "eigenspaces" not in paper.ours:
        return paper.our("D").value.diagonal
    return [space["value"].rows[0][0] for space in paper.ours["eigenspaces"] for _ in range(space["multiplicity"])]


def _need_for_all_values(paper: Paper, vectors: Near, name: str) -> None:
    """Columns with parameters in them must have values, and be independent, whatever the parameters are."""
    if symbols(*(columns := vectors.value)):
        at = paper.place
        is_sound = all(map(at.known.is_defined, columns)) and has_rank_at_least(columns, columns.shape[1], at)
        need(is_sound, "grade.special-values", name=name)


def _named_values(paper: Paper, theirs: Near, truth: list[Scalar], name: str) -> list[list[Scalar]]:
    """The eigenvalues that each entry may stand for, the nearest first. Each is used as often as it occurs at most."""
    left, found = list(truth), []
    for number, entry in enumerate(theirs, 1):
        fitting = [value for value in left if (entry - Entry(value)).may_be_zero]
        need(fitting, "grade.not-an-eigenvalue", name=name, number=number)
        nearest = min(
            fitting, key=lambda value: 0 if entry.is_exact else abs(approximate(value) - approximate(entry.value))
        )
        left.remove(nearest)
        others = [value for value in dict.fromkeys(truth) if value != nearest and (entry - Entry(value)).may_be_zero]
        if not others:
            paper.need_zero([entry - Entry(nearest)], "grade.not-an-eigenvalue", name=name, number=number)
        found.append([nearest, *others])
    return found


def _need_eigenvector(
    paper: Paper, matrix: Near, column: Near, among: list[Scalar], key: str, /, **args: object
) -> list[Scalar]:
    """The eigenvalues that the column may belong to. Rounding can leave more than one."""
    images = {value: Near.exact(matrix.value - Mat.identity(matrix.shape[0], value)) @ column for value in among}
    fitting = [value for value, image in images.items() if not image.stray()]
    need(fitting and column.has_independent_columns, key, **args)
    if len(fitting) == 1:
        paper.need_zero(images[fitting[0]], key, **args)
    return fitting


def _need_independent(vectors: Near, owners: list[list[Scalar]], name: str) -> None:
    """Eigenvectors of different eigenvalues are independent, however near they lie."""
    is_settled = all(len(own) == 1 for own in owners)
    groups = [[j for j, own in enumerate(owners) if own == first] for first in owners]
    parts = map(vectors.columns, groups) if is_settled else [vectors]
    need(all(part.has_independent_columns for part in parts), "grade.dependent", name=name)


@judges("eigen", "values", "value", "basis")
def eigen(paper: Paper) -> None:
    matrix = paper.matrix
    if paper.goal.of:
        value = Place(paper.goal, Scope()).value.binding({paper.goal.matrix.name.key: matrix.value})
        matrix = Near.exact(values.as_matrix(value(paper.goal.of)))
    named = truth = _eigenvalues(paper, matrix)
    size = len(truth)
    for name in ("values", "value"):
        if theirs := paper.either(name, *((k, 1) for k in range(size, 0, -1))):
            named = [nearest for nearest, *_ in _named_values(paper, theirs, truth, name)]
            complete = len(named) == size or len(named) == len(set(named)) == len(set(truth))
            need(complete or name == "value" and len(named) == 1, "grade.count", found=len(named), wanted=size)
    if "basis" in paper.theirs:
        vectors = paper.vectors("basis", size)
        owners = [
            _need_eigenvector(paper, matrix, column, named, "grade.not-an-eigenvector", name="basis", number=number)
            for number, column in enumerate(map(Near.column, vectors.T.rows), 1)
        ]
        _need_independent(vectors, owners, "basis")
        if len(set(truth)) == size and paper.numbered.get("values", ()) == paper.numbered.get("basis"):
            for number, (own, fitting) in enumerate(zip(named, owners, strict=True), 1):
                need(own in fitting, "grade.not-an-eigenvector", name="basis", number=number)
        _need_for_all_values(paper, vectors, "basis")
        spaces = (space for space in paper.ours["eigenspaces"] if space["value"].rows[0][0] in named)
        count = sum(len(space["basis"]) for space in spaces)
        need(len(owners) == count, "grade.count", found=len(owners), wanted=count)


@judges("diagonalize", "P", "D")
def diagonalize(paper: Paper) -> None:
    matrix, shape = paper.matrix, paper.our("P").shape
    p, d, truth = paper.either("P", shape), paper.diagonal("D", shape[0]), _eigenvalues(paper, matrix)
    order = [truth] * shape[0]
    if d:
        paper.need_zero_where(d, "D", "grade.not-diagonal")
        order = _named_values(paper, d.diagonal, truth, "D")
    if p:
        owners = []
        for j, column in enumerate(map(Near.column, p.T.rows)):
            _need_eigenvector(paper, matrix, column, truth, "grade.not-an-eigenvector", name="P", number=j + 1)
            owners.append(_need_eigenvector(paper, matrix, column, order[j], "grade.order", number=j + 1))
        _need_independent(p, owners, "P")
        _need_for_all_values(paper, p, "P")
        if paper.goal.orthogonal:
            paper.need_orthonormal(p, "P")


def _blocks(paper: Paper, form: Near) -> list[tuple[str, int]]:
    """The eigenvalue and size of each Jordan block, in a fixed order."""
    diagonal = [nearest for nearest, *_ in _named_values(paper, form.diagonal, _spectrum(paper.matrix), "J")]
    size = len(diagonal)
    form = form.T if any(form.rows[k + 1][k].value == 1 for k in range(size - 1)) else form  # the ones may be below
    joined = [form.rows[k][k + 1].value == 1 and diagonal[k] == diagonal[k + 1] for k in range(size - 1)]
    ideal = Mat.of(
        [diagonal[i] if i == j else ONE * (j == i + 1 and joined[i]) for j in range(size)] for i in range(size)
    )
    paper.need_zero(form - Near.exact(ideal), "grade.not-jordan")
    ends = [0, *(k + 1 for k in range(size - 1) if not joined[k]), size]
    return sorted((repr(diagonal[start]), end - start) for start, end in itertools.pairwise(ends))


@judges("jordan", "P", "J")
def jordan(paper: Paper) -> None:
    matrix, ours = paper.matrix, paper.our("J")
    p, j = paper.either("P", ours.shape), paper.either("J", ours.shape)
    if j:
        need(_blocks(paper, j) == _blocks(paper, ours), "grade.blocks")
    if p:
        need(p.has_independent_columns, "grade.dependent", name="P")
        if not (j or p.is_exact):
            raise InputError("grade.needs", name="P", other="J")
        form = j or Near.exact(matrices.inverse(p.value) @ matrix.value @ p.value)
        _blocks(paper, form)
        paper.need_equal(matrix @ p, p @ form, "AP", "PJ")


@judges("svd", "U", "S", "V")
def svd(paper: Paper) -> None:
    """Full or thin, whichever the user gave."""
    matrix, sigma = paper.matrix, paper.our("S").value.diagonal
    (height, width), count = matrix.shape, len(sigma)
    rank = sum(map(bool, sigma))
    if s := paper.either("S", matrix.shape, (count, count), (count, 1), (rank, rank), (rank, 1)):
        listed = s.shape[1] == 1 and s.shape != matrix.shape
        paper.need_zero_where(s, "S", "grade.not-diagonal", not listed, not listed)
        column = s if listed else s.diagonal
        paper.need_equal(column, Near.column(sigma[: column.shape[0]]), "S")
    found = {}
    for name, size, gram in (("U", height, matrix @ matrix.adjoint), ("V", width, matrix.adjoint @ matrix)):
        if theirs := paper.either(name, (size, size), (size, count), (size, rank)):
            squares = [*(each * each for each in sigma), *[ZERO] * size]
            paper.need_orthonormal(theirs, name)
            for k in range(theirs.shape[1]):
                _need_eigenvector(
                    paper, gram, theirs.columns([k]), [squares[k]], "grade.column", name=name, column=k + 1
                )
            found[name] = theirs
    for k in range(rank) if len(found) == 2 else ():
        scaled, image = found["U"].columns([k]) @ Near.column([sigma[k]]), matrix @ found["V"].columns([k])
        paper.need_zero(image - scaled, "grade.signs" if image.matches(-scaled) else "grade.unmatched", number=k + 1)


def _sign(paper: Paper, weight: Scalar) -> float:
    """A coefficient with parameters must have one sign, since the inertia does not depend on them."""
    try:
        return paper.place.known.sign_of(weight) if symbols(weight) else approximate(weight).real
    except Undecided:
        raise Wrong("grade.inertia") from None


def _diagonal_of_form(paper: Paper, size: int) -> Near:
    """Of a sum of squares. The variables are numbered, or else are taken in the order of the alphabet."""
    form = next(iter(paper.scalar("form").value))
    own = {symbol(name) for name in names_in(*terms_in(paper.goal)) if name not in paper.goal.unknowns}
    variables = sorted(
        (each for each in symbols(form) - own if isinstance(each, Symbol)), key=lambda each: each.name.order
    )
    weights = {each: derivative(derivative(form, each), each) / 2 for each in variables}
    is_diagonal = not form - total(weight * each.value() ** 2 for each, weight in weights.items())
    need(is_diagonal and len(variables) <= size and symbols(*weights.values()) <= own, "grade.not-squares")
    numbers = [each.name.key.partition("_")[2] for each in variables]
    are_numbered = set(numbers) <= {str(k + 1) for k in range(size)} and len(set(numbers)) == len(numbers)
    places = dict(
        zip((int(number) - 1 for number in numbers) if are_numbered else range(size), weights.values(), strict=False)
    )
    return Near.exact(Mat.of_diagonal([places.get(k, ZERO) for k in range(size)]))


@judges("quadratic", "C", "D", "form")
def quadratic(paper: Paper) -> None:
    matrix = paper.our("A")
    c, d = paper.either("C", matrix.shape), paper.diagonal("D", matrix.shape[0])
    if "form" in paper.theirs:
        squares = _diagonal_of_form(paper, matrix.shape[0])
        paper.need_equal(d := d or squares, squares, "D", "f")
    form = d or c.T @ matrix @ c if c else d
    assert form
    paper.need_zero_where(form, "D" if d else "CᵀAC", "grade.not-diagonal")
    signs = [_sign(paper, entry.value) for entry in form.diagonal if not entry.may_be_zero]
    inertia = sum(each > 0 for each in signs), sum(each < 0 for each in signs)
    if c:
        need(c.has_independent_columns, "grade.dependent", name="C")
        _need_for_all_values(paper, c, "C")
        paper.need_equal(c.T @ matrix @ c, form, "CᵀAC", "D")
    need(inertia == (paper.ours["positive"], paper.ours["negative"]), "grade.inertia")
    if paper.goal.orthogonal and c:
        paper.need_orthonormal(c, "C")
    elif paper.goal.orthogonal and not ("form" in paper.theirs and set(form.value) <= {-ONE, ZERO, ONE}):  # normal
        _named_values(paper, form.diagonal, paper.our("D").value.diagonal, "D")


@judges("pca", "W", "scores")
def pca(paper: Paper) -> None:
    w, variances = paper.either("W", paper.our("W").shape), list(paper.our("variances").value)
    theirs = paper.their("scores", paper.our("scores").shape) if "scores" in paper.theirs else None
    if w:
        paper.need_orthonormal(w, "W")
        for j, column in enumerate(map(Near.column, w.T.rows)):
            _need_eigenvector(
                paper, paper.our("covariance"), column, [variances[j]], "grade.column", name="W", column=j + 1
            )
    if theirs and w:
        paper.need_equal(theirs, _centred(paper) @ w, "scores", "ZW")
    elif theirs:
        _need_scores(paper, theirs, paper.our("scores"), variances)


def _centred(paper: Paper) -> Near:
    data, mean = Place(paper.goal, Scope()).matrix(paper.goal.data), list(paper.our("mean").value)
    centred = Mat.of([a - b for a, b in zip(row, mean, strict=True)] for row in data.rows)
    if not paper.goal.standardize:
        return Near.exact(centred)
    divisor = values.norm(Mat(((ONE,),) * (data.shape[0] - paper.goal.ddof)), None)
    spread = [values.norm(column, None) / divisor for column in centred.columns]
    return Near.exact(Mat.of([a / s for a, s in zip(row, spread, strict=True)] for row in centred.rows))


def _need_scores(paper: Paper, theirs: Near, ours: Near, variances: list[Scalar]) -> None:
    """A column is ours but for sign. Within a repeated variance, it is an eigenvector of ZZᵀ of the right length."""
    tied = [j for j in range(ours.shape[1]) if variances.count(variances[j]) > 1]
    for j in range(ours.shape[1]):
        column, own = theirs.columns([j]), ours.columns([j])
        if j in tied:
            centred, share = _centred(paper), theirs.shape[0] - paper.goal.ddof
            gap = centred @ (centred.T @ column) - column @ Near.column([variances[j] * share])
        else:
            gap = column - (own if column.matches(own) else -own)
        paper.need_zero(gap, "grade.column", name="scores", column=j + 1)
    if tied:
        paper.need_equal(theirs.T @ theirs, ours.T @ ours, "YᵀY")
