"""Functions and programs in vectors of any size. The kernel judges: a method must refuse what it cannot show."""

from tests.sweep.trials import Trial

QUADRATIC = [
    "w^Tw",
    "||Xw-y||^2",
    "w^TQw",
    "c^Tw",
    "λ||w||^2",
    "(c^Tw-1)^2",
    "(w-c)^TQ(w-c)",
    "||w-c||^2",
    "w^TQ^{-1}w",
]
BY_ENTRIES = [
    *("||w||_1", "||Xw-y||", "logsumexp(Xw)", "1^T exp(Xw)", "w^T ln(w)", "y^T tanh(Xw)", "1^T relu(Xw-y)"),
    *(r"-y^T ln(\sigma(Xw))", r"||\sigma(Xw)-y||^2", r"c^T(w\odot w)", "ln(1+e^{c^Tw})"),
]
OVER_SAMPLES = [
    *(r"\sum_i (t_i-w^Tx_i)^2", r"\sum_i \ln(1+e^{-t_i w^Tx_i})", r"\sum_i \max(0,1-t_i w^Tx_i)"),
    *(r"\sum_i t_i w^Tx_i", r"\sum_i \|w-x_i\|^2", r"\sum_i |w^Tx_i|"),
]
CONSTRAINTS = ["Aw=b", "Aw<=b", "w>=0", "w<=1", "1^Tw=1", "c^Tw=2", "c^Tw>=1", "w^Tw=1", "t_i w^Tx_i>=1", "w^TQw=1"]
FACTS = {
    "Q": "Q is positive definite",
    "A": "A has full row rank",
    "X": "X has full column rank",
    "λ": "λ>0",
    "c^Tw=": "c!=0",
}


def _function(draw, terms):
    parts = draw.sample(terms, draw.choice([1, 2, 2, 3]))
    return "+".join(f"{draw.choice(['1', '1', '2', '1/2', '1', '(-1)'])}*({part})" for part in parts)


def _program(draw, terms, least, most):
    function, constraints = _function(draw, terms), draw.sample(CONSTRAINTS, draw.randint(least, most))
    facts = [fact for mark, fact in FACTS.items() if mark in " ".join([function, *constraints]) and draw.random() < 0.9]
    return Trial([function], {"st": constraints or None, "vars": "w", "given": facts or None})


def grad(draw):
    return Trial([_function(draw, QUADRATIC + BY_ENTRIES + OVER_SAMPLES)], {"wrt": ["w"]})


def convex(draw):
    return _program(draw, QUADRATIC + BY_ENTRIES + OVER_SAMPLES, 0, 0)


def kkt(draw):
    return _program(draw, [*QUADRATIC, "||w||_1", OVER_SAMPLES[3]], 0, 2)


def dual(draw):
    return _program(draw, [*QUADRATIC, OVER_SAMPLES[3]], 1, 3)


GENERATORS = {generator.__name__: generator for generator in (grad, convex, kkt, dual)}
