"""The benchmark: ``python -m tests.benchmark [--notes FOLDER] [NAME...]``. See docs/performance.md."""

import argparse
import itertools
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import sympy as sp
from sympy.core.cache import clear_cache

import stepsolve
from stepsolve.notes.read.formulas import find_formulas
from stepsolve.notes.read.macros import Macros
from stepsolve.notes.read.sources import notes_of, visible
from tests.facts.asking import QUESTIONS
from tests.oracles import random_matrix

SEEDS, DEFAULT_TIME_LIMIT = range(11), 30
ROOT, BASELINE = Path(__file__).parent.parent, "59d34f6"
COMMAND = "from stepsolve.cli.main import main; main()"
REPORT_CPU = "import atexit, sys, time; atexit.register(lambda: print(time.process_time(), file=sys.stderr)); "


UNCLOSED = ["$", "$$ a\n\n", "\\(", "\\[ ", "\\begin{align}", "\\begin{array}", "<!--", "<pre>",
            "`a", "[", "[1 2]\n", "(", "1=", "a=1 b ", " ", "\n", "*a", "- ", "=\n", "1,",
            "\\ensuremath{", "\\def ", "a.", "> ", "%", "<a b="]  # fmt: skip


def cpu(work):
    clear_cache()
    sp.CRootOf.clear_cache()
    start = time.process_time()
    work()
    return time.process_time() - start


def cpu_of_process(code, *arguments, folder=ROOT, exits=(0,)):
    done = subprocess.run([sys.executable, "-c", REPORT_CPU + code, *arguments], capture_output=True, cwd=folder)
    assert done.returncode in exits, done.stderr
    return float(done.stderr.split()[-1])


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def sympy_eigen(matrix):
    for value, _, vectors in matrix.eigenvects():
        for each in (value, *vectors):
            sp.latex(each), each.evalf(15)


def inverse(seed):
    rows = next(each for k in itertools.count() if sp.Matrix(each := random_matrix(seed + 100 * k, 10, 10)).det())
    ours = cpu(lambda: stepsolve.inverse(rows, method="gauss-jordan").latex())
    return ours, cpu(lambda: sp.latex(sp.Matrix(rows).inv()))


def eigen(seed):
    rows = random_matrix(seed, 4, 4)
    return cpu(lambda: stepsolve.eigen(rows).latex()), cpu(lambda: sympy_eigen(sp.Matrix(rows)))


def svd(seed):
    rows = random_matrix(seed, 4, 4)
    return cpu(lambda: stepsolve.svd(rows).latex()), cpu(lambda: sympy_eigen(sp.Matrix(rows).T * sp.Matrix(rows)))


def pca(seed):
    rows = random_matrix(seed, 150, 4)
    centred = sp.Matrix(rows) - sp.ones(150, 150) * sp.Matrix(rows) / 150
    covariance = centred.T * centred / 149
    return cpu(lambda: stepsolve.pca(rows).latex()), cpu(lambda: sympy_eigen(covariance))


def quadratic_program(seed, size, count):
    """Strictly convex, with the origin strictly feasible."""
    rng, names = random.Random(seed), sp.symbols(f"x1:{size + 1}")
    objective = sum(rng.randint(1, 3) * x**2 + rng.randint(-9, 9) * x for x in names) + names[0] * names[1]
    gaps = [sum(rng.choice((-3, -2, -1, 1, 2, 3)) * x for x in names) - rng.randint(1, 5) for _ in range(count)]
    return names, objective, gaps


def sympy_active_sets(names, objective, gaps):
    weights = sp.symbols(f"m1:{len(gaps) + 1}")
    stationary = [(objective + sum(w * g for w, g in zip(weights, gaps, strict=True))).diff(x) for x in names]
    for active in itertools.product(*zip(weights, gaps, strict=True)):
        sp.solve([*stationary, *active], [*names, *weights], dict=True)


def kkt(seed):
    names, objective, gaps = quadratic_program(seed, 2, 5)
    ours = cpu(lambda: stepsolve.kkt(str(objective), st=[f"{each}<=0" for each in gaps]).latex())
    return ours, cpu(lambda: sympy_active_sets(names, objective, gaps))


def command(seed, arguments=None):
    typed = "; ".join(" ".join(map(str, row)) for row in random_matrix(seed, 3, 3))
    ours = cpu_of_process(COMMAND, *(arguments or ["inverse", typed, "--format", "tex"]))
    return ours, cpu_of_process("import sympy")


@cache
def exam_times():
    """The time of each question as a whole command, and beside it that of importing SymPy."""

    def arguments(question):
        goals, *facts = question.split(" | ")
        return ["find", *goals.split(), *(f"--given={fact}" for fact in facts), "--format", "tex"]

    ours = (cpu_of_process(COMMAND, *arguments(question), exits=(0, 3)) for question in QUESTIONS)
    return tuple(zip(*((own, cpu_of_process("import sympy")) for own in ours), strict=True))


def notes(seed, count):
    problems = (stepsolve.inverse, stepsolve.det, stepsolve.rref)
    return "\n".join(problems[k % 3](random_matrix(seed * 1000 + k, 3, 3), lang="zh").markdown() for k in range(count))


def check(seed, measure):
    return [measure(partial(stepsolve.check, notes(seed, count))) for count in (60, 6)]


def scanning(_seed):
    """Finding the formulas in texts that repeat one opening mark."""

    def scan(length):
        for piece in UNCLOSED:
            notes = notes_of("x=" + piece * (length // len(piece)) + "\\) =1", "notes", "md")
            find_formulas(Macros().collect(visible(notes)[0]), bare_lines=True)

    return [cpu(partial(scan, length)) for length in (20_000, 2_000)]


def real_notes(folder):
    """The baseline comes from the history. This tree runs beside it until it ends, since a machine's speed drifts."""

    def run(tree):
        return cpu_of_process(COMMAND, "check", "--jobs", "1", folder.resolve(), folder=tree, exits=(0, 1))

    with tempfile.TemporaryDirectory() as old, ThreadPoolExecutor(1) as pool:
        archive = Path(old, "old.zip")
        subprocess.run(["git", "archive", "-o", archive, BASELINE, "stepsolve"], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, old)
        theirs, ours = pool.submit(run, old), [run(ROOT)]
        while not theirs.done():
            ours.append(run(ROOT))
        return statistics.mean(ours[:-1] or ours), theirs.result()


def on_rows(seed, measure, solve):
    found, rng = [], random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        for count in (10_000, 1_000):
            lines = (",".join(f"{rng.uniform(-50, 50):.2f}" for _ in range(4)) for _ in range(count))
            (path := Path(folder, "data.csv")).write_text("a,b,c,y\n" + "\n".join(lines))
            found.append(measure(lambda path=path: solve(path).latex()))
    return found


def alone(work):
    return lambda seed: (cpu(lambda: work(seed).latex()), None)


def large_program(seed):
    _, objective, gaps = quadratic_program(seed, 4, 8)
    return stepsolve.kkt(str(objective), st=[f"{each}<=0" for each in gaps])


LOGISTIC = "-y^T ln(σ(Xw)) - (1-y)^T ln(1-σ(Xw))"
WOODBURY = "(A+UCV)^{-1}=A^{-1}-A^{-1}U(C^{-1}+VA^{-1}U)^{-1}VA^{-1}"
ROWS = {
    "inverse 10×10": (inverse, 10),
    "eigen 4×4": (eigen, 0.1),
    "svd 4×4": (svd, 0.2),
    "pca 150×4": (pca, 0.2),
    "kkt 2 variables, 5 inequalities": (kkt, 1 / 3),
    "command inverse 3×3": (command, 1.5),
    "command --help": (partial(command, arguments=["--help"]), 0.5),
    "command grad, logistic loss": (partial(command, arguments=["grad", LOGISTIC, "--wrt", "w", "--hessian"]), 4),
    "command prove, Woodbury": (partial(command, arguments=["prove", WOODBURY, "--format", "tex"]), 4),
    "check ×10, time": (partial(check, measure=cpu), 12),
    "check ×10, memory": (partial(check, measure=peak_memory), 12),
    "scan ×10, time": (scanning, 15),
    **{
        f"{name} 10,000 rows, {what}": (partial(on_rows, measure=measure, solve=solve), 12)
        for name, solve in (("ols", partial(stepsolve.ols, y="y")), ("pca", stepsolve.pca))
        for what, measure in (("time", cpu), ("memory", peak_memory))
    },
    "eigen 10×10": (alone(lambda seed: stepsolve.eigen(random_matrix(seed, 10, 10))), None),
    "svd 10×10": (alone(lambda seed: stepsolve.svd(random_matrix(seed, 10, 10))), None),
    "kkt 4 variables, 8 inequalities": (alone(large_program), None),
}


def medians(pair):
    pair(len(SEEDS))  # so that neither side is charged for its imports
    ours, theirs = zip(*map(pair, SEEDS), strict=True)
    return statistics.median(ours), theirs[0] and statistics.median(theirs)


def main(wanted, notes_folder):
    rows = {name: (partial(medians, pair), most) for name, (pair, most) in ROWS.items()}
    rows["find, the median question"] = lambda: tuple(map(statistics.median, exam_times())), 4
    rows["find, the slowest question"] = lambda: (max(exam_times()[0]), DEFAULT_TIME_LIMIT), 1
    if notes_folder:
        rows[f"check real notes, against {BASELINE}"] = partial(real_notes, notes_folder), 0.25
    print(f"Python {platform.python_version()}, SymPy {sp.__version__}, {platform.machine()}\n")
    print("| work | ours | against | ratio | at most |\n|---|---|---|---|---|")
    missed = False
    for name, (measure, most) in rows.items():
        if wanted and not any(each in name for each in wanted):
            continue
        ours, theirs = measure()
        unit, scale = ("MB", 1e-6) if "memory" in name else ("ms", 1e3)
        cells = [f"{ours * scale:,.1f} {unit}", "", "", ""]
        if most:
            cells[1:] = f"{theirs * scale:,.1f} {unit}", f"{ours / theirs:.3g}", f"{most:.3g}"
            missed = missed or ours / theirs > most
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return missed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run the rows whose names hold these words")
    parser.add_argument("--notes", type=Path, help="a folder of real notes, which adds a row")
    options = parser.parse_args()
    sys.exit(main(options.names, options.notes))
