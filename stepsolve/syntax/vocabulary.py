"""The names that the reader and the printers share."""

import re

from stepsolve.model.claims import Sign

GREEK = dict(
    zip(
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon varphi chi "  # noqa: SIM905
        "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell".split(),
        "αβγδεζηθικλμνξρστυφχψωΓΔΘΛΞΠΣΦΨΩℓ",
        strict=True,
    )
)
GREEK_VARIANTS = {"epsilon": "ε", "phi": "φ", "vartheta": "θ", "varrho": "ρ", "varSigma": "Σ", "varLambda": "Λ"}

# Functions that are written by name. The other operations of a Call have a notation of their own:
#   sqrt(x), root(x, n), abs(x), norm(x) or norm(x, p), factorial(n), binom(n, k), conj(z), log(x, base),
#   transpose(A), hermitian(A), pinv(A), hadamard(A, B), inner(x, y), pm(x), differential(x),
#   reals(dimensions...), set(members...), interval(low, high), argmin(x, f), argmax, minover(x, f), maxover.
TRIGONOMETRY = ("sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh")
TEX_OPERATORS = (*TRIGONOMETRY, "exp", "ln", "lg", "log", "max", "min", "det")
FUNCTIONS = {name: name for name in (*TEX_OPERATORS, "tr", "rank", "adj", "diag", "sigmoid", "relu", "sign")} | {
    "Tr": "tr",
    "trace": "tr",
    "abs": "absolute",  # entry by entry, unlike the bars
    "sgn": "sign",
    "ReLU": "relu",
}
PLAIN_FUNCTIONS = {
    "sqrt": "sqrt",
    "Abs": "absolute",
    "norm": "norm",
    "Max": "max",
    "Min": "min",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "inv": "inv",
    "transpose": "transpose",
    "factorial": "factorial",
    "binom": "binom",
}

# Names of several letters that notes write with no command, and the words that only join statements.
NAMES = (
    *("SSE", "SSR", "SST", "RSS", "MSE", "Var", "Cov", "var", "cov", "dim", "span", "proj"),
    *("loss", "Loss", "cost", "Cost", "softmax", "row", "Row", "column", "col"),
)
CONNECTIVES = re.compile(
    r"[\s,.;:(]*(?:(?:and|or|if|iff|when|where|with|for|so|then|thus|hence|since|because|but|by|otherwise|subject"
    r"|such|s\.\s?t|i\.e)\b|[且或若当则即故得及和与]|其中|所以|因为|因此|于是|解得|可得|如果|时|$)",
    re.IGNORECASE,
)
REASONS = re.compile(r"[\s(（]*(?:\b(?:because|since|using)\b|\\because|∵|因为|由于|利用)", re.IGNORECASE)

SIGNS: dict[Sign, str] = {
    "=": "=",
    "!=": r"\neq",
    "<": "<",
    "<=": r"\le",
    ">": ">",
    ">=": r"\ge",
    "approx": r"\approx",
    "to": r"\to",
    "sim": r"\sim",
    "in": r"\in",
    "gets": r"\leftarrow",
    ":=": ":=",
}
ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde", "widetilde": "tilde"}
