"""Programs in vectors and matrices of any size."""

MESSAGES = {
    "arrays.program": ("{goal} {function}，s.t. {constraints}", "{goal} {function}, s.t. {constraints}"),
    "arrays.program-free": ("{goal} {function}", "{goal} {function}"),
    "arrays.solve": ("求解关于 {variable} 的优化问题：{program}。", "Solve for {variable}: {program}."),
    "arrays.find-dual": ("写出下述问题的对偶问题：{program}。", "Find the dual of this problem: {program}."),
    "arrays.decide": ("判断 {function} 的凹凸性。", "Decide whether {function} is convex."),
    "arrays.sizes": ("其中 {shapes}，变量为 {variable}。", "Here {shapes}, and the variable is {variable}."),
    "arrays.entrywise": ("向量不等式按分量理解。", "An inequality between vectors holds entry by entry."),
    "arrays.expand": ("展开目标函数。", "Expand the objective."),
    "arrays.lagrangian": ("构造拉格朗日函数并展开。", "Form the Lagrangian, and expand it."),
    "arrays.differentiate": ("求梯度和黑塞矩阵。", "Find the gradient and the Hessian."),
    "arrays.one-vector": (
        "含向量或矩阵时，变量须是一个列向量；请用 --vars 指明。",
        "With vectors or matrices, the variable must be one column vector; name it with --vars.",
    ),
    "arrays.not-quadratic": (
        "含向量或矩阵时，目标函数至多是二次的，约束须是仿射的等式或非严格不等式。",
        "With vectors or matrices, the objective must be at most quadratic, and the constraints affine equations or weak inequalities.",
    ),
    "arrays.constraints": (
        "含向量或矩阵时，kkt 至多接受一个向量等式约束，convex 不接受约束；其他情形可用 dual。",
        "With vectors or matrices, kkt takes at most one equation between vectors, and convex takes no constraint. dual takes more.",
    ),
    "arrays.needs-facts": (
        "由已知条件不能确定黑塞矩阵或待求逆的矩阵具有所需的正定性。若有满秩、正定或参数符号等条件，请用 --given 给出，如“A 行满秩”“Q 正定”“λ>0”。",
        "The facts do not show that the Hessian, or a matrix to be inverted, is as definite as this needs. State a rank, definiteness or a sign with --given, such as “A has full row rank”, “Q is positive definite” or “λ>0”.",
    ),
}

ASSERTIONS = {
    "arrays.zero": ("黑塞矩阵为零，所以该函数是仿射函数。", "The Hessian is zero, so the function is affine."),
    "arrays.definite": (
        "在 {hessian} 中，每一项的二次型都非负，且有一项的二次型在非零向量处恒为正，所以黑塞矩阵正定，从而可逆。",
        "In {hessian}, the quadratic form of every term is nonnegative, and that of one is positive at every nonzero vector. So the Hessian is positive definite, and invertible.",
    ),
    "arrays.semidefinite": (
        "在 {hessian} 中，每一项的二次型都是（加权）平方和，因而非负，所以黑塞矩阵半正定。",
        "In {hessian}, the quadratic form of every term is a weighted sum of squares, which is not negative. So the Hessian is positive semidefinite.",
    ),
    "arrays.negative": (
        "在 {hessian} 中，每一项的二次型都是（加权）平方和的相反数，所以黑塞矩阵半负定。",
        "In {hessian}, the quadratic form of every term is minus a weighted sum of squares. So the Hessian is negative semidefinite.",
    ),
    "arrays.stationary": ("令梯度为零，即 {equation}，解得", "Set the gradient to zero: {equation}. This gives"),
    "arrays.feasible": (
        "代入约束。由所给的秩条件，乘子的系数矩阵可逆，解得乘子。",
        "Put this into the constraint. By the given rank, the multiplier's matrix is invertible, so solve for it.",
    ),
    "arrays.optimum": (
        "黑塞矩阵正定，所以该点是唯一的最优解。",
        "The Hessian is positive definite, so this point is the only optimum.",
    ),
    "arrays.dual": (
        "把该点代入 {name}，得到它的最小值。关于 {multipliers} 的对偶问题为：{program}。",
        "Putting this point into {name} gives its least value. The dual problem, in {multipliers}, is: {program}.",
    ),
    "arrays.dual-affine": (
        "仅当梯度为零时，仿射函数 {name} 才有下界。关于 {multipliers} 的对偶问题为：{program}。",
        "The affine function {name} is bounded below only if its gradient is zero. The dual problem, in {multipliers}, is: {program}.",
    ),
    "arrays.answer-zero": ("{name} 是仿射函数，既是凸函数又是凹函数。", "{name} is affine: both convex and concave."),
    "arrays.answer-definite": ("{name} 是严格凸函数。", "{name} is strictly convex."),
    "arrays.answer-semidefinite": ("{name} 是凸函数。", "{name} is convex."),
    "arrays.answer-negative": ("{name} 是凹函数。", "{name} is concave."),
}
