"""The names that the reader and the printers share."""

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
}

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
