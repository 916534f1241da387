"""One maker for each problem. It starts from the answer, and gives the command's words or None to try again."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from stepsolve.practice import course, tidy
from stepsolve.practice.tidy import Ints, is_worth_doing, nonzero, typed

Make = Callable[[Random, int, str], list[str] | None]


@dataclass(frozen=True, slots=True)
class Maker:
    make: Make
    kinds: tuple[str, ...]
    usual_size: int
    largest_size: int
    apart: tuple[str, ...] = ()  # kinds that are given only when asked for by name


def _one(rows: Ints, *options: str) -> list[str] | None:
    return [typed(rows), *options] if is_worth_doing(rows) else None


def _det(rng: Random, size: int, kind: str) -> list[str] | None:
    last = 0 if kind == "singular" else nonzero(rng, 5)
    return _one(tidy.equivalent_to(rng, [*[1] * (size - 2), rng.randint(1, 3), last]))


def _inverse(rng: Random, size: int, kind: str) -> list[str] | None:
    (left, undo_left), (right, undo_right) = tidy.unimodular(rng, size), tidy.unimodular(rng, size)
    last = 0 if kind == "singular" else rng.choice((1, -1, 1, -1, 2))
    rows = tidy.times(tidy.times(left, tidy.diagonal([*[1] * (size - 1), last])), right)
    scaled_inverse = tidy.times(tidy.times(undo_right, tidy.diagonal([*[last] * (size - 1), 1])), undo_left)
    return _one(rows) if max(abs(each) for row in scaled_inverse for each in row) <= 12 else None


def _solve(rng: Random, size: int, kind: str) -> list[str] | None:
    """The reduced form is chosen first, so the solutions are whole."""
    if kind == "parameter":
        return course.system_with_parameter(rng, size)
    rank = size if kind == "unique" else size - 1
    form = [[int(i == j) if j < rank else rng.randint(-3, 3) for j in range(size + 1)] for i in range(rank)]
    form += [[*[0] * size, int(kind == "none")]] * (size - rank)
    mixed = tidy.times(tidy.equivalent_to(rng, [*[1] * (size - 1), rng.randint(1, 3)]), form)
    rows, right = [row[:-1] for row in mixed], [row[-1] for row in mixed]
    return _one(rows, typed([right])) if 0 < max(map(abs, right)) <= 15 else None


def _eigen(rng: Random, size: int, kind: str) -> list[str] | None:
    values = rng.sample(range(-3, 6), size)
    if kind in ("repeated", "defective"):
        values[1] = values[0]
    form = tidy.diagonal(values)
    form[0][1] = int(kind == "defective" or kind == "repeated" and size == 2)  # else it would be a scalar matrix
    basis, inverse = tidy.unimodular(rng, size)
    small = max(abs(each) for row in basis for each in row) <= 3
    return _one(tidy.times(tidy.times(basis, form), inverse)) if small else None


def _diagonalize(rng: Random, size: int, kind: str) -> list[str] | None:
    if kind != "symmetric":
        return None if kind == "repeated" and size == 2 else _eigen(rng, size, kind)
    return _one(tidy.symmetric(rng, size), "--orthogonal")


def _svd(rng: Random, size: int, kind: str) -> list[str] | None:
    left, right = tidy.orthogonal(rng, min(size + rng.randint(0, 1), 4)), tidy.orthogonal(rng, size)
    left = left if rng.random() < 0.7 else tidy.diagonal([1] * len(left))
    weights = [nonzero(rng, 3) for _ in range(size - (kind == "singular"))]
    squares = [
        w * w * tidy.square_length(u) * tidy.square_length(v) for w, u, v in zip(weights, left, right, strict=False)
    ]
    rows = tidy.outer_sum(left, weights, right)
    small = sum(map(tidy.square_length, rows)) <= 40 * size
    return _one(rows) if small and (len(set(squares)) < len(squares)) == (kind == "repeated") else None


def _pca(rng: Random, size: int, _: str) -> list[str] | None:
    """Scores are orthogonal contrasts of five samples, each of a square length that 4 divides."""
    contrasts = [[1, 1, -1, -1, 0], [1, -1, 1, -1, 0], [1, -1, -1, 1, 0], [1, 1, 1, 1, -4]]
    scores, axes, weights = (
        rng.sample(contrasts, size),
        tidy.orthogonal(rng, size),
        [rng.randint(1, 2) for _ in range(size)],
    )
    variances = {
        w * w * tidy.square_length(s) * tidy.square_length(v) for w, s, v in zip(weights, scores, axes, strict=True)
    }
    centred = tidy.times(tidy.times(tidy.transposed(scores), tidy.diagonal(weights)), axes)
    mean = [rng.randint(0, 5) for _ in range(size)]
    rows = [[a + b for a, b in zip(row, mean, strict=True)] for row in rng.sample(centred, 5)]
    return _one(rows, "-k", str(max(size - 2, 1))) if len(variances) == size and max(variances) <= 120 else None


def _ols(rng: Random, size: int, _: str) -> list[str] | None:
    """A line and size + 2 points. The residuals are sums of second differences, so they leave the fit alone."""
    count, start, step = size + 2, rng.randint(-2, 2), rng.choice((1, 1, 2))
    residuals = [0] * count
    for k in range(size):
        weight = rng.randint(-1, 1)
        residuals[k : k + 3] = [each + weight * c for each, c in zip(residuals[k : k + 3], (1, -2, 1), strict=True)]
    x, slope, intercept = [start + step * k for k in range(count)], nonzero(rng, 3), rng.randint(-3, 5)
    y = [intercept + slope * a + e for a, e in zip(x, residuals, strict=True)]
    tidy_enough = 0 < max(map(abs, residuals)) <= 3 and sum(x) % count == 0 and max(map(abs, y)) <= 25
    return [typed([x]), typed([y])] if tidy_enough else None


def _kkt(rng: Random, size: int, kind: str) -> list[str] | None:
    """The optimum and its multipliers are chosen first; the centre of the objective follows from stationarity."""
    names, best = "xyzw"[:size], [rng.randint(-2, 3) for _ in range(size)]
    normals = [[rng.choice((-2, -1, 1, 1, 2)) for _ in names], [rng.choice((-1, 0, 1)) for _ in names]]
    if not tidy.are_independent(normals):
        return None
    half = 0 if kind == "interior" else rng.randint(1, 2)
    centre = [x + half * a for x, a in zip(best, normals[0], strict=True)]
    words = ["+".join(f"({name}{-c:+})^2" if c else f"{name}^2" for name, c in zip(names, centre, strict=True))]
    for k, normal in enumerate(normals):
        slack = rng.randint(1, 3) if k or kind == "interior" else 0
        side = -1 if next(filter(None, normal)) < 0 else 1
        left = "".join(
            f"{'+-'[a * side < 0]}{abs(a) if abs(a) > 1 else ''}{name}"
            for a, name in zip(normal, names, strict=True)
            if a
        )
        sign = "=" if kind == "equality" and not k else "<=" if side > 0 else ">="
        words += ["--st", f"{left[1:]}{sign}{side * (sum(a * x for a, x in zip(normal, best, strict=True)) + slack)}"]
    return words


MAKERS = {
    "det": Maker(_det, ("regular", "singular"), 3, 6),
    "inverse": Maker(_inverse, ("regular", "singular"), 3, 5),
    "solve": Maker(_solve, ("unique", "infinite", "none"), 3, 5, apart=("parameter",)),
    "rank": Maker(course.rank, ("deficient", "full"), 3, 5),
    "span": Maker(course.span, ("deficient", "full"), 3, 4),
    "calc": Maker(course.matrix_equation, ("left", "right", "collect", "cancel"), 3, 4),
    "quadratic": Maker(course.quadratic, ("squares", "products", "orthogonal"), 3, 4),
    "find": Maker(course.find, ("determinant", "eigenvalues", "inverse", "similar"), 3, 4),
    "eigen": Maker(_eigen, ("distinct", "repeated", "defective"), 3, 4),
    "diagonalize": Maker(_diagonalize, ("distinct", "repeated", "defective", "symmetric"), 3, 4),
    "svd": Maker(_svd, ("regular", "singular", "repeated"), 2, 4),
    "pca": Maker(_pca, ("regular",), 2, 4),
    "ols": Maker(_ols, ("regular",), 3, 8),
    "kkt": Maker(_kkt, ("boundary", "interior", "equality"), 2, 4),
}
