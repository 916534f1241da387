"""Optima found by the sign of one derivative, and monotone constraints."""

MESSAGES = {
    "piecewise.title": ("由单调性求最值", "Optimum by the sign of the derivative"),
}

ASSERTIONS = {
    "piecewise.eliminate": (
        "由约束解出一个变量，代入目标函数。",
        "Solve the constraint for one variable, and put that into the objective.",
    ),
    "piecewise.rises": (
        "当 {where} 时，{formula}，{slope}。导数在区间内部为正，所以 {name} 严格单调增加。",
        "Where {where}, we have {formula} and {slope}. The derivative is positive inside this interval, so {name} rises.",
    ),
    "piecewise.falls": (
        "当 {where} 时，{formula}，{slope}。导数在区间内部为负，所以 {name} 严格单调减少。",
        "Where {where}, we have {formula} and {slope}. The derivative is negative inside this interval, so {name} falls.",
    ),
    "piecewise.answer": (
        "{name} 连续，且单调性只改变一次，所以只在该点取得{optimum}。",
        "{name} is continuous and turns just once, so that point gives the only {optimum}.",
    ),
    "kkt.monotone-bound": (
        "对数函数和指数函数严格单调增加，所以由 {condition} 得 {bound}。",
        "Logarithms and exponentials are increasing, so {condition} gives {bound}.",
    ),
}
