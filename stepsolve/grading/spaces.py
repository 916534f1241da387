"""Solutions, bases, and the factors that elimination gives. None is unique, so each is judged by its properties."""

import re
from dataclasses import replace

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, symbols
from stepsolve.grading.marking import Paper, as_near, judges, need
from stepsolve.grading.names import spelled
from stepsolve.grading.near import Near
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.theorems.linear import posed_system
from stepsolve.messages.errors import InputError
from stepsolve.model.build import sym
from stepsolve.model.terms import Sym


def _need_basis(paper: Paper, vectors: Near, of_null_space: Mat, count: int, key: str) -> None:
    images = (Near.exact(of_null_space) @ vectors).T.rows if of_null_space.rows else ()
    for number, image in enumerate(images, 1):
        paper.need_zero(image, key, number=number)
    need(vectors.has_independent_columns, "grade.dependent", name="basis")
    need(vectors.shape[1] == count, "grade.count", found=vectors.shape[1], wanted=count)


@judges("solve", "particular", "general", variables=True)
def solution(paper: Paper) -> None:
    """Values with constants of their own are a general solution, and any others a particular one."""
    ours, parameters = paper.our("particular"), frozenset(symbol(Sym.from_key(key)) for key in paper.reader.letters)
    for name in [own for own in ("particular", "general") if own in paper.theirs] or [""]:
        theirs = paper.reader.combination(name, paper.theirs[name], paper.rounding) if name else _point(paper)
        sizes = {"found": theirs.value.size_text, "wanted": ours.value.size_text}
        need(theirs.shape == ours.shape, "grade.shape", name=name or "x", **sizes)
        if not paper.ours["basis"]:
            paper.need_equal(theirs, ours, name.replace("general", "x") or "particular")
            continue
        matrix, right = map(Near.exact, posed_system(paper.goal, Place(paper.goal, Scope())))
        paper.need_equal(matrix @ theirs, right, "Ax", "b")
        unknowns = frozenset(map(symbol, paper.goal.unknowns))
        if name == "general" or name != "particular" and symbols(*theirs.value) - (parameters - unknowns):
            weights = Mat.of([symbol(sym("weight", k)).value()] for k in range(len(paper.ours["basis"])))
            family = ours.value + Mat.beside(as_near(own).value for own in paper.ours["basis"]) @ weights
            need(is_same_family(theirs.value, family, parameters - unknowns), "grade.family")


def _point(paper: Paper) -> Near:
    """An unknown that the others are given in is free, and need not be given itself."""
    given = [entry.value for name in paper.ours["variables"] if name in paper.theirs for entry in paper.scalar(name)]
    free = {name.spelling: name.key for name in paper.goal.unknowns if symbol(name) in symbols(*given)}
    return replace(paper, theirs={**free, **paper.theirs}).point()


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


def _vector_names(paper: Paper) -> list[str]:
    return [vector.name.key for vector in filter(None, (*paper.goal.vectors, paper.goal.target))]


def _chosen(paper: Paper, vectors: Near) -> list[int]:
    """The places of the user's maximal independent set among the given vectors; ours, if none is given."""
    columns = [vectors.columns([k]) for k in range(vectors.shape[1])]
    if "indices" in paper.theirs:
        source = paper.theirs["indices"]
        listed = re.split(r"[\s,;、]+", source.strip("{}()[] ")) if isinstance(source, str) else map(str, source)
        names = {spelled(own.name.key): k for k, own in enumerate(paper.goal.vectors)}
        names |= {f"{letter}{k + 1}": k for letter in ("", "a", "α", "v") for k in range(len(columns))} | names
        typed = list(map(spelled, listed))
        if strangers := [own for own in typed if own not in names]:
            raise InputError("grade.no-such-vector", name=strangers[0][:20])
        return [names[own] for own in typed]
    if "basis" not in paper.theirs:
        return [k - 1 for k in paper.ours["indices"]]
    places = []
    for number, vector in enumerate(map(Near.column, paper.vectors("basis", vectors.shape[0]).T.rows), 1):
        need(
            matching := [k for k, column in enumerate(columns) if vector.matches(column)],
            "grade.not-given",
            number=number,
        )
        places.append(matching[0])
    return places


def _mentions_itself(paper: Paper, name: Sym, text: str) -> bool:
    names = [name, *(other for other, own in paper.reader.aliases.items() if own == name)]
    return any(re.search(rf"{spelled(own.key)}(?!\d)", spelled(text)) for own in names)


@judges("span", "indices", "basis", "coefficients", more=_vector_names)
def span(paper: Paper) -> None:
    together, rank = Near.exact(Mat.of(vector.entries for vector in paper.goal.vectors).T), paper.ours["rank"]
    basis = together.columns(places) if (places := _chosen(paper, together)) else together
    if name := next((own for own in ("indices", "basis") if own in paper.theirs), None):
        need(basis.has_independent_columns, "grade.dependent", name=name)
        need(len(places) == rank, "grade.count", found=len(places), wanted=rank)
    if {"indices", "basis"} <= paper.theirs.keys():
        paper.need_equal(paper.vectors("basis", together.shape[0]), basis, "basis", "indices")
    if "coefficients" in paper.theirs:
        need(paper.ours["coefficients"] is not None, "grade.does-not-exist", name="coefficients")
        weights = paper.their("coefficients", (rank, 1), (together.shape[1], 1))
        vectors = basis if weights.shape[0] == rank else together
        paper.need_equal(vectors @ weights, Near.column(paper.goal.target.entries), "Σcv", "target")
    for vector in filter(None, (*paper.goal.vectors, paper.goal.target)):
        if text := paper.theirs.get(name := vector.name.key):
            if (
                not isinstance(text, str)
                or _mentions_itself(paper, vector.name, text)
                or not re.search(r"[^\W\d_]|^0$", text)
            ):
                raise InputError("grade.combination", name=name)
            theirs = (
                paper.reader.combination(name, text, False)
                if text != "0"
                else Near.column(ZERO for _ in vector.entries)
            )
            paper.need_equal(theirs, Near.column(vector.entries), name)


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
