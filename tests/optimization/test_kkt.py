"""Programs whose answers are known from their geometry, one or two of each kind."""

import json
import threading

import pytest
import sympy as sp

import stepsolve
from stepsolve.messages import words
from stepsolve.messages.errors import NoAnswer
from stepsolve.model.theorems.active_sets import AllSolutions, Rejected


def solved(function, constraints="", **options):
    return stepsolve.kkt(function, st=[each for each in constraints.split("; ") if each], **options)


def places(answer, key="points"):
    return {tuple(each.values()) for each in answer[key]}


def exact(text):
    return sp.sympify(text, rational=True)


@pytest.mark.parametrize(
    ("function", "constraints", "value", "points"),
    [
        ("(x-1)^2+(y-2)^2", "x+y<=5", "0", "(1, 2),"),
        (r"\frac{1}{2}(x_1^2+x_2^2)", r"x_1+2x_2\geq 5", "5/2", "(1, 2),"),
        ("-x-y", "x<=1; y<=1; x+y<=2", "-2", "(1, 1),"),
        ("x^2+y^2", "x+y=1; 2x+2y=2; x>=0; x>=0", "1/2", "(1/2, 1/2),"),
        ("max x*y", "x+y=10", "25", "(5, 5),"),
        ("-x^2-y^2", "x+y<=1; x>=0; y>=0", "-1", "(1, 0), (0, 1)"),
        ("x^3-3x", "-2<=x<=3", "-2", "(1,), (-2,)"),
        ("x^4+y^4-4x*y", "", "-2", "(1, 1), (-1, -1)"),
        ("x^4", "", "0", "(0,),"),
        ("x^2+y^2", "x*y=1", "2", "(1, 1), (-1, -1)"),
        ("x+y", "x*y>=1; x>=0", "2", "(1, 1),"),
        ("max x*y*z", "x+y+z=3; x>=0; y>=0; z>=0", "1", "(1, 1, 1),"),
        ("x*y+2x*z+2y*z", "x*y*z=32; x>0; y>0; z>0", "48", "(4, 4, 2),"),
        ("max x^2+y^2+z^2", "z=x^2+y^2; x+y+z=1", "9+5*sqrt(3)", "(-(1+sqrt(3))/2, -(1+sqrt(3))/2, 2+sqrt(3)),"),
        ("max -x*ln(x)-y*ln(y)-z*ln(z)", "x+y+z=1; x+2y+3z=17/7", "log(7)-10*log(2)/7", "(1/7, 2/7, 4/7),"),
        ("max ln(1+x)+ln(2+y)+ln(4+z)", "x+y+z=2; x>=0; y>=0; z>=0", "2*log(5)", "(3/2, 1/2, 0),"),
        ("max x^(1/3)*y^(2/3)", "2x+y<=12", "4*2**(1/3)", "(2, 8),"),
        ("max sqrt(x)+sqrt(y)", "x+2y<=6; x>=0; y>=0", "3", "(4, 1),"),
        ("e^x+e^y", "x+y=2", "2*E", "(1, 1),"),
        ("e^(2-x)+e^(2-y)", "x^2+y^2<=8", "2", "(2, 2),"),
        ("e^x+y^2", "x+2y>=2", "2", "(0, 1),"),
        ("1/x+4/y", "x+y=3; x>0; y>0", "3", "(1, 2),"),
        ("max x*e^(-x)", "", "1/E", "(1,),"),
        ("max x*e^(-x)", "x>=2", "2/E**2", "(2,),"),
        ("max x^2*e^(-x)", "x>=0", "4/E**2", "(2,),"),
        ("max ln(x)/x", "", "1/E", "(E,),"),
        ("e^(2x)*(x+y^2+2y)", "", "-E/2", "(1/2, -1),"),
        ("x^2*(2+y^2)+y*ln(y)", "", "-1/E", "(0, 1/E),"),
        ("max 10x^0.6*y^0.4", "20x+30y=600", "60*48**(1/5)", "(18, 8),"),
        ("f^2+g^2+L^2+t^2", "f+g+L+t>=4", "4", "(1, 1, 1, 1),"),
    ],
)
def test_optima(function, constraints, value, points):
    answer = solved(function, constraints).answer
    assert answer["status"] == "optimal"
    assert sp.simplify(answer["value"] - exact(value)) == 0
    assert places(answer) == {tuple(map(sp.expand, each)) for each in exact(points)}
    assert answer["unique"] == (len(exact(points)) == 1)


@pytest.mark.parametrize(
    "function",
    ["max 3x+y", "max z=3x+y", "Maximize: f(x,y)=3x+y", r"$\max_{x,y} 3x+y$", "max(3x+y)", "ｍａｘ　3x+y"],
)
@pytest.mark.parametrize(("problem", "key"), [(stepsolve.kkt, "value"), (stepsolve.dual, "primal_value")])
def test_a_leading_max_is_the_goal(function, problem, key):
    st = ["x+y<=3", "x>=0", "y>=0"]
    assert problem(function, st=st).answer[key] == problem("3x+y", st=st, maximize=True).answer[key] == 9


def test_a_leading_min_is_the_goal():
    assert solved("min -x", "x<=2").answer["value"] == -2
    with pytest.raises(stepsolve.InputError, match="keep one"):
        solved("min x", maximize=True)


def test_an_equation_with_higher_roots_is_put_back_to_zero():
    text = solved("max 100x^(3/4)*y^(1/4)", "150x+250y=50000").markdown()
    assert text.split("Put the values back")[1].split("Step")[0].count("=0") == 3


def test_multipliers_follow_the_order_and_signs_of_the_constraints():
    answer = solved("max -x^2-y^2-z^2", "x>=1; 2=y; z<=5").answer
    assert list(answer["multipliers"][0]) == [2, 4, 0]


@pytest.mark.parametrize(
    ("function", "constraints", "point"),
    [
        ("y", "(x-1)^2+y^2<=1; (x+1)^2+y^2<=1", (0, 0)),
        ("-x", "y<=(1-x)^3; y>=0", (1, 0)),
        ("x^2+y^2", "(x-1)^3=y^2", (1, 0)),
        ("x", "x^2<=0", (0,)),
    ],
)
def test_optima_with_no_multipliers(function, constraints, point):
    answer = solved(function, constraints).answer
    assert (answer["status"], places(answer), answer["multipliers"]) == ("optimal", {point}, [None])


@pytest.mark.parametrize(
    ("function", "constraints", "value"),
    [
        ("x+y", "x+y>=1; x>=0; y>=0", 1),
        ("x+y", "x+y>=1", 1),
        ("(x+y)^2", "x>=1", 0),
        ("x^2+y^2", "x^2+y^2>=1", 1),
        ("x*y", "x>=0; y>=0", 0),
        ("x", "x>=0; 0<y<1", 0),
    ],
)
def test_many_optima(function, constraints, value):
    answer = solved(function, constraints).answer
    assert (answer["value"], answer["unique"]) == (value, False)
    assert len(places(answer)) > 1


def test_an_algebraic_optimum_is_named_and_exact():
    solution = solved("x^2+2y^2+4z^2+2x*y+2y*z", "x^2+y^2+z^2=1")
    least = min(sp.Matrix([[1, 1, 0], [1, 2, 1], [0, 1, 4]]).evalf(20).eigenvals(), key=sp.re)
    assert json.loads(solution.json())["answer"]["value"]["approx"] == pytest.approx(float(sp.re(least)))
    assert "CRootOf" not in solution.markdown()


@pytest.mark.parametrize(
    ("function", "constraints", "status"),
    [
        ("x^3-3x+y^2", "y<=1", "unbounded"),
        ("x^2-y^2", "x+y<=1", "unbounded"),
        ("x+y", "x*y=1", "unbounded"),
        ("x", "y>=x^2", "unbounded"),
        ("ln(x)+ln(y)", "2x+y>=3; x^2+y^2<=8", "unbounded"),
        ("x*y-x^2-3y^2", "x*y-3x=3", "unbounded"),
        ("max ln(x)+ln(y)", "x>=1", "unbounded"),
        ("x^2", "x>=2; x<=1", "infeasible"),
        ("x^2", "x>0; x<0", "infeasible"),
        ("x", "x^2+y^2<=1; x+y>=3", "infeasible"),
        ("x", "x^2+y^2<=1; (x-3)^2+y^2<=1", "infeasible"),
        ("x", "x^2+y^2=1; x*y=1", "infeasible"),
        ("x", "x^4+y^4<=1; x*y>=1", "infeasible"),
        ("ln(x)", "x<=-1", "infeasible"),
        ("-ln(x)-ln(y)", "2x+y=2; x>=1", "infeasible"),
    ],
)
def test_no_optimum(function, constraints, status):
    solution = solved(function, constraints)
    answer = solution.answer
    assert (answer["status"], answer["value"], answer["points"], answer["unique"]) == (status, None, [], None)
    assert any(each.claims and each.verdict == "holds" for step in solution.steps for each in step.walk())


@pytest.mark.parametrize(
    ("function", "constraints", "candidates"),
    [
        ("x", "x>0", set()),
        ("e^x", "x<=0", set()),
        ("x^2+(x*y-1)^2", "", {(0, 0)}),  # the only stationary point is no minimum
        ("x^2*e^(-x)", "x>=1", {(1,), (2,)}),
        ("x^3-3x", "-3<x<=3", {(1,), (-1,)}),
    ],
)
def test_what_is_not_reached_is_undecided(function, constraints, candidates):
    solution = solved(function, constraints)
    assert (solution.decided, solution.answer["status"], solution.answer["value"]) == (False, "undecided", None)
    assert places(solution.answer, "candidates") == candidates


def test_undecided_prints_its_steps_and_exits_3(cli):
    status, out, _ = cli("kkt", "x^2+(x*y-1)^2")
    assert status == 3
    assert "Undecided" in out and "(0, 0)" in out.replace("(0,0)", "(0, 0)")


def test_a_parameter_is_kept_only_where_there_are_no_cases():
    a = sp.Symbol("a")
    assert solved("x^2+y^2", "x+y=a", vars="x,y").answer["value"] == a**2 / 2
    with pytest.raises(stepsolve.InputError, match="may depend on a"):
        solved("x^2+y^2", "x+y>=a", vars="x,y")


def test_variables_are_in_natural_order_and_as_typed():
    answer = solved("x10^2+x2^2", "x10+x2=2").answer
    assert answer["variables"] == list(answer["points"][0]) == ["x2", "x10"]


@pytest.mark.parametrize(
    ("function", "constraints", "cause"),
    [
        ("|x|", "x>=1", "derivatives"),
        ("max(x,y)", "", "derivatives"),
        ("1+max(x^2)", "", "two or more"),
        ("x^2", "x!=1", "equation or an inequality"),
        ("x^2", "x+1", "not an equation"),
        ("3", "", "no variable"),
        ("tan(x)", "", "tan"),
        ("x+1/0", "", "divides by zero"),
        ("x+sqrt(-1)", "", "not real"),
        ("+".join(f"x{k}^2" for k in range(13)), "", "variables"),
        ("x^2", "; ".join(f"x<={k}" for k in range(17)), "constraints"),
    ],
)
def test_bad_input_names_its_cause(function, constraints, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        solved(function, constraints)


MANY_SIDES = "; ".join(f"{k}x+{7 - k}y<={k * k + 3}" for k in range(1, 7))


def test_a_convex_problem_tries_only_the_cases_that_lead_to_its_optimum():
    text = solved("(x-9)^2+(y-8)^2", MANY_SIDES, detail="full").markdown()
    assert text.count("Case ") <= 5 and "no need to list every case" in text


def test_many_rejected_cases_are_folded():
    sides = "x>=0; y>=0; x<=4; y<=3; x+y<=6; x-y<=3"
    normal, full = (solved("x^2-y^2-3x+y", sides, detail=each).markdown() for each in ("normal", "full"))
    assert normal.count("Case ") < full.count("Case ")
    assert "cases are rejected" in normal


def test_the_time_limit_stops_algebra_in_a_thread():
    errors = []

    def work():
        with pytest.raises(NoAnswer) as caught:
            solved("x^5*y+y^5*z+z^5*w+w^5*x+x*y*z*w+x", "x^4+2y^4+3z^4+5w^4+x*y*z=7", time_limit=0.5)
        errors.append(str(caught.value))

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert "0.5 s" in errors[0]


def test_the_picture_shades_the_feasible_region_about_the_optimum():
    (panel,) = solved("x^2+y^2", "x+y>=1").checked.figures[0].panels
    region, _, optimum = panel.layers
    assert optimum.points == ((0.5, 0.5),)
    assert region.values[0][0] > 0 > region.values[-1][-1]
    assert solved("x^2+y^2+z^2", "x>=1").checked.figures == ()


@pytest.mark.parametrize("lang", ["zh", "en"])
@pytest.mark.parametrize(
    ("function", "constraints"),
    [
        ("e^(2x)*(x+y^2+2y)", ""),
        ("max ln(x)/x", ""),
        ("x^2+y^2+z^2", "z=x^2+y^2; x+y+z=1"),
        ("x^2+y^2", "x=1"),
        ("x*y", "x>=0; y>=0"),
        ("x^2", "x>=2; x<=1"),
    ],
)
def test_solutions_read_back(function, constraints, lang):
    findings = stepsolve.check(solved(function, constraints, lang=lang).markdown()).findings
    assert {each.verdict for each in findings} - {"given", "tested"} == {"holds"}


def test_a_fruitless_search_is_not_counted_as_a_case_with_no_solution():
    summary = words(Rejected((None, None, AllSolutions((0,), ()))).words(), "en")
    assert "2 because no solution was found" in summary and "1 for having no admissible solution" in summary
