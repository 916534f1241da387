"""Lagrange duals."""

MESSAGES = {
    "dual.remove": ("用等式约束消去 {names}，代入对偶函数：", "Use the equations to remove {names} from the dual function:"),
    "dual.slopes": ("对余下的乘子求导：", "Differentiate by the multipliers that are left:"),
    "dual.on-edge": ("乘子必须非负，所以到边界上找：取 {names} 为零，令其余的导数为零。", "The multipliers may not be negative, so look on the boundary: put {names} to zero, and the other slopes too."),
    "dual.at-corner": ("乘子必须非负，所以到边界上找：取 {names} 为零。", "The multipliers may not be negative, so look on the boundary: put {names} to zero."),
    "dual.recover": ("把这组乘子代回使拉格朗日函数最小的点，还原原问题的解：", "Put these multipliers into the point where the Lagrangian is least, to recover the primal point:"),
    "dual.recover-slack": ("还原原问题的解：把这组乘子代回驻点条件，再由互补松弛性，令乘子不为零的约束取等号。", "Recover the primal point from the stationarity conditions, with equality in a constraint whose multiplier is not zero."),
    "about.dual": ("拉格朗日对偶问题与对偶间隙", "the Lagrange dual and the duality gap"),
    "about.dual.function": ("目标函数，如 \"x^2+y^2\"", "the objective, such as \"x^2+y^2\""),
    "dual.no-constraints": ("对偶问题至少需要一个约束；请用 --st 给出。", "A dual needs at least one constraint; give it with --st."),
    "dual.title": ("拉格朗日对偶", "The Lagrange dual"),
    "dual.task": ("写出下述问题的对偶问题，并求对偶间隙。", "Find the dual of this problem, and the duality gap."),
    "dual.minimize": ("对偶函数 {name} 是固定乘子时 {lagrangian} 的下确界。对各变量求偏导，得", "The dual function {name} is the least value of {lagrangian} when the multipliers are fixed. Differentiating gives"),
    "dual.minimize-only": ("对偶函数 {name} 是固定乘子时 {lagrangian} 的下确界。", "The dual function {name} is the least value of {lagrangian} when the multipliers are fixed."),
    "dual.no-closed-form": ("对偶函数 {name} 是固定乘子时 {lagrangian} 的下确界；没能求出它的解析表达式。", "The dual function {name} is the least value of {lagrangian} when the multipliers are fixed. No closed form was found for it."),
    "dual.solve": ("求解对偶问题。", "Solve the dual problem."),
    "dual.differentiate": ("对偶函数是凹函数。对它求导，得", "A dual function is concave. Differentiating it gives"),
    "dual.by-slopes": ("令导数为零：", "Set the derivatives to zero."),
    "dual.by-slopes-zeros": ("让 {names} 取下界零，对其余的乘子令导数为零：", "Keep {names} at the bound zero, and set the derivative by any other multiplier to zero."),
    "dual.by-slackness": ("乘子须满足对偶问题的等式约束：", "The multipliers must meet the dual's equations."),
    "dual.by-slackness-zeros": ("按互补松弛性，把 {names} 取为零，再解对偶问题的等式约束：", "Guided by complementary slackness, take zero for {names}, and solve the dual's equations."),
    "dual.compare": ("与原问题比较。", "Compare with the primal."),
    "dual.primal-undecided": ("原问题的最优值未能判定。", "The primal optimum was not decided."),
    "dual.slater": ("检验 Slater 条件。先看问题是否为凸问题。", "Check Slater's condition. First, the problem must be convex."),
    "dual.slater-nonconvex": ("Slater 条件只适用于凸问题；这里没能证明目标函数和各约束函数都是凸的，所以不能用它。", "Slater's condition is for convex problems. The objective and the constraints were not all shown to be convex, so it is not used."),
}  # fmt: skip

ASSERTIONS = {
    "dual.answer-problem": ("对偶问题为", "The dual problem is"),
    "dual.answer-multipliers": ("对偶问题的一个最优解为", "An optimum of the dual problem is"),
    "dual.linear": (
        "{lagrangian} 沿某些方向是一次函数，除非斜率为零，否则下确界为 $-\\infty$。所以乘子必须满足条件",
        "In some directions {lagrangian} is linear, and falls to $-\\infty$ unless the slope is zero. So the multipliers must satisfy",
    ),
    "dual.strict": (
        "为使 {lagrangian} 在驻点处取得最小值，假设",
        "So that {lagrangian} has a stationary point at which it is least, assume",
    ),
    "dual.least-at": (
        "令各偏导数为零，得 {point} 时 {lagrangian} 最小。代入得",
        "The derivatives are zero, and so {lagrangian} is least, where {point}. Put that in.",
    ),
    "dual.some-free": (
        "这时可把 {free} 取为零而不改变 {lagrangian} 的最小值；令各偏导数为零，得 {point}。代入得",
        "We may then take zero for {free} without changing the least value of {lagrangian}. The derivatives are zero where {point}. Put that in.",
    ),
    "dual.all-free": (
        "这时 {lagrangian} 与各变量无关，只剩常数项：",
        "Then {lagrangian} does not depend on the variables, and only its constant term is left.",
    ),
    "dual.state": (
        "对偶问题是求 {function} 的最大值，约束条件为",
        "The dual problem is to maximize {function} subject to",
    ),
    "dual.state-free": (
        "对偶问题是求 {function} 的最大值；等式约束的乘子没有符号限制。",
        "The dual problem is to maximize {function}. The multiplier of an equation may have either sign.",
    ),
    "dual.escapes": (
        "{function} 趋于 $-\\infty$，且比任何约束项可能的增长都快。所以无论乘子取何值，{lagrangian} 都没有下界，{name} 恒为 $-\\infty$。",
        "Here {function} tends to $-\\infty$ faster than any constraint's term can rise. So {lagrangian} has no lower bound whatever the multipliers, and {name} is $-\\infty$ everywhere.",
    ),
    "dual.value-there": (
        "这组乘子是对偶可行的，对偶函数的值为",
        "These multipliers are feasible for the dual, and give",
    ),
    "dual.take": (
        "{names} 取 {values} 时满足这些方程，也是对偶可行的，对偶函数的值为",
        "Taking {values} for {names} meets these equations and is feasible for the dual. It gives",
    ),
    "dual.take-edge": (
        "{names} 取 {values}。它在上述区域的边界上，所以直接按定义求对偶函数的值。",
        "Take {values} for {names}. That is on the edge of the region above, so find the dual function there from its definition.",
    ),
    "dual.take-directly": (
        "{names} 取 {values}，直接按定义求对偶函数的值。",
        "Take {values} for {names}, and find the dual function there from its definition.",
    ),
    "dual.edge-value": (
        "这时 {lagrangian} 是凸函数，在驻点 {point} 处最小，所以 {name} 的值为 {value}。",
        "Now {lagrangian} is convex, and is least at its stationary point {point}. So the value of {name} is {value}.",
    ),
    "dual.approached": (
        "求解对偶问题。让 {names} 取 {curve}；当 {parameter} 无限增大时，对偶函数的值趋于 {limit}：",
        "Solve the dual problem. Take {curve} for {names}. As {parameter} grows, the dual function tends to {limit}:",
    ),
    "dual.weak": (
        "由弱对偶性，{name} 的任何值都不超过 {function} 在任何可行点处的值。点 {point} 可行，该处的值为 {value}。",
        "By weak duality, no value of {name} exceeds the value of {function} at a feasible point. The point {point} is feasible, and there the value is {value}.",
    ),
    "dual.both-optimal": (
        "两个值相等，所以它们分别是两个问题的最优值。",
        "The two values are equal, so both are optimal.",
    ),
    "dual.both-optimal-limit": (
        "它等于上面的极限，所以它既是原问题的最优值，也是对偶函数的上确界。",
        "That is the limit above, so it is both the primal optimum and the supremum of the dual function.",
    ),
    "dual.primal-optimal": (
        "用 KKT 条件解原问题，{function} 在点 {point} 处最小，其值为 {value}。",
        "Solve the primal by the KKT conditions. The least value of {function} is at {point}, where it is {value}.",
    ),
    "dual.primal-infeasible": (
        "用 KKT 条件讨论原问题，可知它不可行。",
        "The KKT conditions show that the primal is infeasible.",
    ),
    "dual.mixture": (
        "证明别的乘子不会更好。{name} 不超过 {lagrangian} 在点 {points} 处的平均值。",
        "Show that no multipliers do better. The value of {name} is at most the average of {lagrangian} over {points}.",
    ),
    "dual.average": ("{name} 的平均值为 {value}。", "The average of {name} is {value}."),
    "dual.so-no-better": (
        "各约束在平均意义下都成立，所以 {name} 不会超过 {function} 的平均值。",
        "The constraints hold on average, so {name} never exceeds the average of {function}.",
    ),
    "dual.slater-curved": (
        "Slater 条件要求等式约束都是仿射的，所以这里不适用。",
        "Slater's condition needs every equation to be affine, so it does not apply.",
    ),
    "dual.slater-point": (
        "其余的约束（如果有）都是仿射的，所以这是凸问题。取点 {point}：",
        "Any other constraint is affine, so the problem is convex. Take the point {point}.",
    ),
    "dual.slater-value": ("{name} 的值为 {value}。", "There {name} is {value}."),
    "dual.slater-holds": (
        "该点可行，且各不等式都严格成立，所以 Slater 条件满足，它保证强对偶性。",
        "The point is feasible and every inequality is strict, so Slater's condition holds. It guarantees strong duality.",
    ),
    "dual.slater-equations": (
        "该点可行，又没有不等式约束，所以 Slater 条件满足，它保证强对偶性。",
        "The point is feasible and there is no inequality, so Slater's condition holds. It guarantees strong duality.",
    ),
    "dual.slater-affine": (
        "该点可行，而仿射的不等式不必严格成立，所以（改进的）Slater 条件满足，它保证强对偶性。",
        "The point is feasible, and an affine inequality need not be strict, so Slater's condition holds in its refined form. It guarantees strong duality.",
    ),
    "dual.slater-fails": (
        "Slater 条件若满足，最优点处必有乘子；所以 Slater 条件不满足，对偶函数的上确界也取不到。",
        "Slater's condition would guarantee multipliers at the optimum. So it fails, and no multipliers give the primal value.",
    ),
    "dual.slater-infeasible": (
        "问题没有可行点，所以 Slater 条件不满足。",
        "There is no feasible point, so Slater's condition fails.",
    ),
    "dual.slater-unknown": (
        "这是凸问题，但没有找到严格可行的点，所以未能判定 Slater 条件是否满足。",
        "The problem is convex, but no strictly feasible point was found, so Slater's condition was not decided.",
    ),
    "dual.answer-flipped": (
        "回到求最大值的原问题，各值都要变号：对偶问题是求 {function} 的最小值，它给出原问题的上界。",
        "For the maximum that was asked for, change every sign: the dual problem minimizes {function}, which bounds the primal from above.",
    ),
    "dual.answer-strong": (
        "对偶最优值 {dual} 与原问题的最优值 {primal} 相等，对偶间隙为零，强对偶性成立。",
        "The dual value {dual} equals the primal value {primal}: the gap is zero, and strong duality holds.",
    ),
    "dual.answer-gap": (
        "对偶最优值 {dual} 与原问题的最优值 {primal} 不相等，存在对偶间隙。",
        "The dual value {dual} differs from the primal value {primal}: there is a duality gap.",
    ),
    "dual.answer-escape": (
        "对偶函数处处不是有限值，对偶问题不可行，不能给出原问题的最优值 {primal} 的任何界。",
        "The dual function is nowhere finite, so the dual problem is infeasible, and gives no bound on the primal value {primal}.",
    ),
    "dual.answer-unbounded": (
        "原问题无界；由弱对偶性，对偶问题不可行。两个问题都没有有限的最优值。",
        "The primal is unbounded, so by weak duality the dual is infeasible. Neither has a finite value.",
    ),
    "dual.answer-infeasible": (
        "原问题不可行。在任何对偶可行的乘子上不断加上这组权重，对偶函数都无限增大，所以对偶问题无界或不可行。两个问题都没有有限的最优值。",
        "The primal is infeasible. Adding ever more of these weights to feasible multipliers raises the dual function without limit, so the dual is unbounded or infeasible. Neither has a finite value.",
    ),
    "dual.answer-undecided": (
        "无法判定对偶间隙：对偶最优值 {dual} 与原问题的最优值 {primal} 没能都求出。",
        "Undecided: the gap needs the dual value {dual} and the primal value {primal}, and they were not both found.",
    ),
}
