"""Input is read as what was asked, or is refused with what to write."""

import math
import shlex

import pytest
import sympy as sp

import stepsolve
from stepsolve.exact.expressions import expr_of
from stepsolve.inputs.posed.vectors import read_vectors
from stepsolve.model.operators import OPERATORS, SHORTHANDS
from stepsolve.model.terms import Call, Sym
from stepsolve.problems.commands import read_command


def answer(line):
    command = read_command(shlex.split(line))
    return command.problem.solve(*command.inputs, **command.options | {"lang": "en"}).answer


def numbers(value):
    return [float(entry) for entry in (value if hasattr(value, "shape") else [value])]


@pytest.mark.parametrize(
    ("line", "key", "expected"),
    [
        ('calc "log10(100)+log2(8)+log3(9)+lg(1000)"', "value", [10]),
        ('calc "τ(2413)+tau(3,2,1)"', "value", [6]),
        ('calc "Gamma(5)"', "value", [24]),
        ('calc "softmax(z)" --let "z=0 ln(3)"', "value", [1 / 4, 3 / 4]),
        ('calc "σ(Wx)" --let "W=1 0; 0 1" --let "x=0 ln(3)"', "value", [1 / 2, 3 / 4]),
        ('calc "A A^*" --let A=3', "value", [3]),
        ('calc "AB(A+B)" --let "A=1 0; 0 2" --let "B=1 0; 0 1"', "value", [2, 0, 0, 6]),
        ('calc "tr(e A)" --let "A=e^2 0; 0 1"', "value", [math.e**3 + math.e]),
        ('calc "x A" --let "x=1 2" --let "A=1 2; 3 4"', "value", [7, 10]),
        ('det "log10(100) 1; 1 2"', "det", [3]),
        ('det "1∕3 1; 2 5"', "det", [-1 / 3]),
        ('kkt "max -p*log2(p)-(1-p)*log2(1-p)"', "value", [1]),
        ('kkt "e^x-e*x"', "value", [0]),
        ('kkt "exp(x)" --st "x>=e"', "value", [math.e**math.e]),
        ('kkt "c^2+d^2+e^2" --st "c+d+e=3"', "value", [3]),
        ('kkt "x+y" --st "x>=1 and y>=2"', "value", [3]),
        ("grad 'w^T w/2+w^T A w' --wrt w --at 'w=1 2' --at 'A=1 2; 3 4'", "gradient", [13, 23]),
        ("charpoly 'sqrt(2) 1 0; 0 sqrt(3) 1; 1 0 0'", "coefficients", [1, -(2**0.5) - 3**0.5, 6**0.5, -1]),
        ("grad 'J(w,b)=(2w+b-1)^2' --at '1 0'", "gradient", [4, 2]),
        ("grad 'f(x)=x1^2+3x2' --at '1 0'", "gradient", [2, 3]),
        ("jensen 'f(y,x)=y^2+x' --points '1 0;3 0'", "f_of_mean", [4]),
        ("calc 'np.sqrt(A)' --let 'A=1 4;9 16'", "value", [1, 2, 3, 4]),
        ("calc 'A+b u^T' --let 'A=1 2;3 4' --let 'b=10;20' --let 'u=1 1'", "value", [11, 12, 23, 24]),
        ('grad "x*ln(x)" --at e', "gradient", [2]),
        ('grad "xy(1-x-y)" --at "1 2"', "gradient", [-6, -4]),
        ('grad "Ax^2+Bx" --wrt x --at "x=1, A=2, B=3"', "gradient", [7]),
        ('grad "Ae^(2x)" --at "3 0"', "gradient", [1, 6]),
        ('grad "softplus(x)+σ(x)" --at 0', "gradient", [3 / 4]),
        ('grad "max((0.5*y)^(1/2),x)" --at "3 3"', "gradient", [1, 0]),
        (r"grad '-\ln\sigma(w^T x)' --wrt w --at 'w=0 0' --at 'x=2 4'", "gradient", [-1, -2]),
        (r"grad '\ln|X|' --at '2 1; 1 1'", "gradient", [1, -1, -1, 2]),
        ('grad "|Y-XW|^2" --wrt W --at "W=0 0; 0 0" --at "X=1 0; 0 1" --at "Y=1 2; 3 4"', "gradient", [-2, -4, -6, -8]),
        ('grad "w^T S_w w" --wrt w --at "w=1 2" --at "S_w=2 1; 1 3"', "gradient", [8, 14]),
        ('grad "x^T x" --at 3', "gradient", [6]),
    ],
)
def test_what_was_asked_is_answered(line, key, expected):
    assert numbers(answer(line)[key]) == pytest.approx(expected)


def test_e_is_a_letter_among_its_neighbours():
    c, d, e = sp.symbols("c d e")
    assert sp.expand(answer('det "1 1 1; c d e; c^2 d^2 e^2"')["det"] - (d - c) * (e - c) * (e - d)) == 0


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        *((f"grad '{name}(x)'", "not a known function") for name in ("erf", "sinc", "arcsinh", "gelu", "ksin")),
        *((f"grad '{name}(x)'", r"\*\(…\)") for name in ("f", "u", "gamma", "Γ", "σ^2", r"\operatorname{erf}")),
        ("grad 'x(t)+x' --wrt t", r"write x\*\(…\)"),
        ("det 'g(a+1) 1; 1 a'", r"write g\*\(…\)"),
        ("calc 'τ(2453)'", "looks like a function"),
        ("calc 'log2 x'", r"log_2\(x\)"),
        ("calc 'z z^*' --let z=1+i", r"z\^H"),
        ("calc 'x^T A x' --let 'A=1 2; 3 4'", "x is not defined"),
        ("calc 'x_1+x_2' --let 'x=1 2'", "not defined"),
        ("calc 'i A' --let 'A=i x; 0 1'", "imaginary unit in one input"),
        ("grad 'x x^T'", "needs a scalar"),
        ("grad 'X^{-1}'", "needs a scalar"),
        ("grad 'x^T(A-λ)x' --wrt x", "scalar"),
        ("grad '(y-X*w)^2' --wrt w", "X is a scalar"),
        ("grad 'a@x' --wrt x", "only scalars"),
        ('grad "b\'*x" --wrt x', r"b\^T"),
        ("grad 'max(x)'", "two or more"),
        (r"grad '\|x-t d\|^2' --wrt t", "t is a scalar"),
        ("grad '|X|^2'", r"det\(…\) or norm"),
        ("grad 'x_t*t^2' --wrt t", "another name"),
        *((rf"{name} '\|Ax-b\|^2' --st 'x>=0'", "only scalars") for name in ("kkt", "dual", "convex")),
        ("convex -ln|X|", "only scalars"),
        ("quadratic 'x^T A x'", "only scalars"),
        ("solve Ax=b --vars x", r"write A\*x"),
        ("kkt x --st 'x>=1 or x<=0'", "“or”"),
        (r"kkt x --st 'x\ge1 \text{ or } x\le0'", "“or”"),
        ("kkt 'c+d+e+e^x'", "Euler's number and a letter"),
        ("mle --density 't*x^(t-1)'", "--support"),
        ("mle --density 1/t", "--support"),
        ("calc '|A-λ|' --let 'A=1 2;3 4'", "A - λI"),
        ("calc '(A+1)^-1' --let 'A=1 2;3 5'", "identity"),
        ("calc 'exp(At)' --let 'A=0 1;0 0'", "np.exp"),
        ("calc 'A+b' --let 'A=1 2;3 4' --let 'b=10;20'", "every column"),
        ("calc 'A*B*' --let 'A=1 2;3 4' --let 'B=1 1;0 1'", "adjugate"),
        ("grad e^2x", r"e\^\(2x\)"),
        ("dual 'f(x)=x^2' --st 'x>=a'", "may depend on a"),
        ("det 2A", "name of a matrix"),
        ("span α1+α2 α2+α3", "α1"),
        ("solve 'e 1; 1 1' 'e^2 1'", "Euler's number and a letter"),
        ("span '1 i' 'a i'", "a parameter in another"),
    ],
)
def test_what_could_be_another_problem_is_refused(line, advice):
    with pytest.raises(stepsolve.InputError, match=advice):
        answer(line)


@pytest.mark.parametrize("vectors", [["α1+α2", "α2+α3"], ["a", "b"], ["α1+α2, α2+α3"]])
def test_a_named_vector_is_not_a_number(vectors):
    with pytest.raises(stepsolve.InputError):
        read_vectors(vectors, "elimination")


def test_a_vector_may_have_parameters():
    assert [vector.shape for vector in read_vectors(["1 a", "α1 α2"], "elimination")] == [(2, 1), (2, 1)]


@pytest.mark.parametrize("name", [name for name, operator in OPERATORS.items() if operator.derivative])
def test_each_derivative_in_the_table_agrees_with_a_difference(name):
    x = Sym("x")
    function, slope = (expr_of(term) for term in (Call(name, (x,)), OPERATORS[name].derivative(x)))
    before, after = (function.subs(expr_of(x), 0.4 + step) for step in (-1e-6, 1e-6))
    assert float(slope.subs(expr_of(x), 0.4)) == pytest.approx(float(after - before) / 2e-6, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "function"),
    {
        "inv": lambda x: 1 / x,
        "cbrt": math.cbrt,
        "softplus": lambda x: math.log(1 + math.exp(x)),
        "logit": lambda x: math.log(x / (1 - x)),
        "log1p": math.log1p,
        "expm1": math.expm1,
    }.items(),
)
def test_each_shorthand_has_its_usual_value(name, function):
    assert name in SHORTHANDS
    assert float(stepsolve.calc(f"{name}(1/8)").answer["value"]) == pytest.approx(function(1 / 8))


def test_check_reads_a_base_as_the_solvers_do():
    assert [finding.verdict for finding in stepsolve.check("$log10(100)=2$, $log2(8)=4$").findings] == [
        "holds",
        "wrong",
    ]
