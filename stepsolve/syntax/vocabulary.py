"""The names that the reader and the printers share."""

import re

from stepsolve.model.claims import Sign
from stepsolve.model.operators import OPERATORS, SHORTHANDS
from stepsolve.model.operators import TRIGONOMETRY as TRIGONOMETRY

GREEK = dict(
    zip(
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon varphi chi "  # noqa: SIM905
        "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell".split(),
        "αβγδεζηθικλμνξρστυφχψωΓΔΘΛΞΠΣΦΨΩℓ",
        strict=True,
    )
)
GREEK_VARIANTS = {"epsilon": "ε", "phi": "φ", "vartheta": "θ", "varrho": "ρ", "varSigma": "Σ", "varLambda": "Λ"}

# The spellings of the functions that are written by name, from the table of operators.
_NAMED = (*OPERATORS.values(), *SHORTHANDS.values())
FUNCTIONS = {spelling: operator.name for operator in _NAMED for spelling in operator.spellings.split()}
PLAIN_FUNCTIONS = {spelling: operator.name for operator in _NAMED for spelling in operator.typed.split()}
TEX_OPERATORS = tuple(operator.name for operator in _NAMED if operator.notation == "command")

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
