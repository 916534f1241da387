"""Optima found by the sign of one derivative, and monotone constraints."""

MESSAGES = {
    "piecewise.title": ("由单调性求最值", "Optimum by the sign of the derivative"),
    "piecewise.open": ("按分界点分段，并求导。", "Split the line at the kinks, and differentiate."),
}

ASSERTIONS = {
    "piecewise.branch": ("当 {where} 时，{formula}，{slope}。", "Where {where}, we have {formula} and {slope}."),
    "piecewise.bowl": (
        "导数在每一段上严格单调增加，在分界点处也不向下跳跃，所以 {name} 只在导数由负变正处取得最小值。",
        "The derivative increases on each piece, and does not jump down at a kink. So {name} is least just where it turns from negative to positive.",
    ),
    "piecewise.inside": (
        "若 {when}，导数的零点 {point} 落在它所在的那一段内，它就是最小值点。",
        "If {when}, the derivative's zero {point} lies inside its own piece, and is the minimum.",
    ),
    "piecewise.at-kink": (
        "若 {when}，在分界点 {point} 的左侧导数为负，右侧导数为正，它就是最小值点。",
        "If {when}, the derivative is negative left of the kink {point} and positive right of it, so that is the minimum.",
    ),
    "piecewise.case": ("当 {when} 时，{values}。", "When {when}, {values}."),
    "piecewise.separable": (
        "目标函数是各分量的函数之和，各分量互不影响，所以只需分别求每一项的最小值。记",
        "The objective is a sum with one term for each entry, so each term can be minimized by itself. Let",
    ),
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
