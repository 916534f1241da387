"""Convex functions and sets, and Jensen's inequality."""

MESSAGES = {
    "about.convex": ("函数或集合的凸性", "whether a function or a set is convex"),
    "about.convex.function": ("函数，如 \"x^2+x*y\"；不给函数则判断集合", "a function such as \"x^2+x*y\"; without one, the set is judged"),
    "about.convex.st": ("限定区域的条件，如 \"x>=0\"，可重复", "a condition on the region, such as \"x>=0\"; may be repeated"),
    "about.jensen": ("琴生不等式的两边", "both sides of Jensen's inequality"),
    "about.jensen.function": ("函数，如 \"x^2\"", "a function such as \"x^2\""),
    "about.jensen.points": ("各点，如 \"1 2 4\"；多元函数每行一个点", "the points, such as \"1 2 4\"; for several variables, one a row"),
    "about.jensen.weights": ("各点的权重，非负且和为 1（默认相等）", "their weights, none negative, adding up to 1 (by default, equal)"),
    "convex.nothing": ("请给出一个函数，或用 --st 给出一个集合。示例：stepsolve convex \"x^2+x*y+y^2\"", "Give a function, or a set with --st. For example: stepsolve convex \"x^2+x*y+y^2\""),
    "convex.title-function": ("函数的凸性", "Convexity of a function"),
    "convex.title-region": ("集合的凸性", "Convexity of a set"),
    "convex.problem": ("判断函数 {function} 的凸性。", "Decide whether {function} is convex."),
    "convex.problem-on": ("在条件 {conditions} 下，判断函数 {function} 的凸性。", "Decide whether {function} is convex where {conditions}."),
    "convex.problem-set": ("设集合由满足条件 {conditions} 的点组成，判断它是否为凸集。", "Decide whether the set of points where {conditions} is convex."),
    "convex.is-affine": ("仿射函数", "affine"),
    "convex.is-convex": ("凸函数", "convex"),
    "convex.is-concave": ("凹函数", "concave"),
    "convex.function": ("考察函数的凹凸性。", "Examine the function."),
    "convex.put-for": ("以 {value} 代替 {name}", "{value} for {name}"),
    "convex.there": ("在所论区域内", " throughout the region"),
    "convex.convex-strict": ("为正", "positive"),
    "convex.convex-weak": ("非负", "nonnegative"),
    "convex.concave-strict": ("为负", "negative"),
    "convex.concave-weak": ("非正", "nonpositive"),
    "convex.matrix-convex": ("它", "it"),
    "convex.matrix-concave": ("它的负矩阵", "its negative"),
    "convex.sublevel-sets": ("逐个考察条件。凸函数的上镜图是凸集，因而它的下水平集（函数值不超过某个常数的点）也是凸集。", "Take the conditions in turn. A convex function has a convex epigraph, and so each of its sublevel sets, where it stays below a constant, is convex."),
    "convex.as-function": ("记 {function}，{asks}三点处的值为", "Let {function}. {asks} At the three points we have"),
    "convex.wanted-nonpositive": ("非正", "at most zero"),
    "convex.wanted-negative": ("为负", "negative"),
    "convex.wanted-zero": ("为零", "zero"),
    "convex.wanted-nonzero": ("不为零", "nonzero"),
    "convex.undecided": ("无法判定：黑塞矩阵和复合规则都不能证明 {function} 的凹凸性，也没有找到反例。", "Undecided: neither the Hessian nor the rules of composition show the kind of {function}, and no counterexample was found."),
    "convex.undecided-half": ("无法判定：以上排除了一种可能；对另一种，黑塞矩阵和复合规则都不能证明 {function} 具有该性质，也没有找到反例。", "Undecided: that rules out one kind. For the other, neither the Hessian nor the rules of composition show it of {function}, and no counterexample was found."),
    "convex.undecided-set": ("无法判定：不能把每个条件都化为凸函数的下水平集，也没有找到反例。", "Undecided: not every condition could be put as a sublevel set of a convex function, and no counterexample was found."),
    "jensen.title": ("琴生不等式", "Jensen's inequality"),
    "jensen.problem": ("设 {function}，取点 {points}，权重依次为 {weights}。比较平均点处的函数值与函数值的加权平均。", "Let {function}. For the points {points} with the weights {weights}, compare the value at the mean with the mean of the values."),
    "jensen.columns": ("函数有 {variables} 个变量，而每个点有 {columns} 个坐标；请每行写一个点，用分号分隔各行。", "The function has {variables} variable(s), but each point has {columns} coordinate(s); write one point a row, with semicolons between rows."),
    "jensen.counts": ("有 {points} 个点，却有 {weights} 个权重。", "There are {points} point(s) but {weights} weight(s)."),
    "jensen.negative": ("第 {number} 个权重是负数；凸组合的权重必须非负。", "Weight {number} is negative; a convex combination has no negative weight."),
    "jensen.sum": ("权重之和是 {sum}，而凸组合的权重之和必须是 1。", "The weights add up to {sum}, but those of a convex combination must add up to 1."),
    "jensen.outside": ("第 {number} 个点不在函数的定义域内。", "Point {number} is outside the function's domain."),
    "jensen.mean-outside": ("各点的加权平均不在函数的定义域内。", "The weighted mean of the points is outside the function's domain."),
    "jensen.mean": ("求各点的加权平均：", "Find the weighted mean of the points."),
    "jensen.mean-coordinates": ("逐个坐标求各点的加权平均：", "Find the weighted mean of the points, one coordinate at a time."),
    "jensen.left": ("平均点处的函数值为", "The value at the mean is"),
    "jensen.values": ("求各点处的函数值：", "Find the value at each point."),
    "jensen.right": ("它们的加权平均为", "The weighted mean of these values is"),
    "jensen.kind": ("判断函数的凹凸性。", "Find whether the function is convex."),
    "jensen.figure": ("函数的图像与弦", "The graph and its chords"),
    "jensen.figure-graph": ("图像", "graph"),
    "jensen.figure-chords": ("弦", "chords"),
    "jensen.figure-left": ("均值的函数值", "value at the mean"),
    "jensen.figure-right": ("函数值的均值", "mean value"),
}  # fmt: skip

ASSERTIONS = {
    "convex.defined-where": (
        "为使各式有意义，假设 {conditions}。",
        "For the formulas to have values, assume {conditions}.",
    ),
    "convex.domain": ("先说明定义域是凸集。", "First, the domain is a convex set."),
    "convex.becomes": ("代入后 {name} 成为 {function}。", "With that put in, {name} becomes {function}."),
    "convex.eliminate": ("利用等式条件消元：{pairs}。", "Use the equations to put {pairs}."),
    "convex.rule-affine": (
        "{function} 是一次式或常数，所以是仿射函数。",
        "{function} is of degree at most one, so it is affine.",
    ),
    "convex.rule-sum": (
        "非负加权求和、加上仿射函数都不改变凹凸性，所以 {function} 是{kind}。",
        "Adding with weights that are not negative, or adding an affine function, keeps the kind. So {function} is {kind}.",
    ),
    "convex.rule-difference": (
        "乘以负数使凹凸互换，而求和不改变凹凸性，所以 {function} 是{kind}。",
        "A negative factor exchanges convex and concave, and a sum keeps the kind. So {function} is {kind}.",
    ),
    "convex.rule-max": (
        "{function} 是凸函数 {parts} 的逐点最大值，其上镜图是各上镜图的交集，所以是凸函数。",
        "{function} is the maximum of the convex functions {parts}. Its epigraph is the intersection of theirs, so it is convex.",
    ),
    "convex.rule-min": (
        "{function} 是凹函数 {parts} 的逐点最小值，所以是凹函数。",
        "{function} is the minimum of the concave functions {parts}, so it is concave.",
    ),
    "convex.rule-abs": (
        "{function} 是仿射函数的绝对值，由三角不等式，它是凸函数。",
        "{function} is the absolute value of an affine function, so it is convex by the triangle inequality.",
    ),
    "convex.rule-norm": (
        "{function} 是以仿射函数 {parts} 为分量的向量的（加权）范数，由三角不等式，它是凸函数。",
        "{function} is a norm, with positive weights, of the affine functions {parts}. It is convex by the triangle inequality.",
    ),
    "convex.rule-log-sum-exp": (
        "log-sum-exp 函数是凸的，且对每个自变量递增，而 {parts} 都是凸函数，所以 {function} 是凸函数。",
        "Log-sum-exp is convex and increases in each argument, and {parts} are convex. So {function} is convex.",
    ),
    "convex.rule-exp": (
        "指数函数是递增的凸函数，而 {parts} 是凸函数，所以 {function} 是凸函数。",
        "The exponential is convex and increasing, and {parts} is convex. So {function} is convex.",
    ),
    "convex.rule-ln": (
        "对数函数是递增的凹函数，而 {parts} 是凹函数，所以 {function} 是凹函数。",
        "The logarithm is concave and increasing, and {parts} is concave. So {function} is concave.",
    ),
    "convex.rule-even": (
        "{function} 是仿射函数的偶次幂，所以是凸函数。",
        "{function} is an even power of an affine function, so it is convex.",
    ),
    "convex.rule-power": (
        "底数 {parts} 是非负的凸函数，而这个幂函数在非负数上是递增的凸函数，所以 {function} 是凸函数。",
        "The base {parts} is convex and not negative, and there this power is convex and increasing. So {function} is convex.",
    ),
    "convex.rule-root": (
        "底数 {parts} 是非负的凹函数，而这个幂函数是递增的凹函数，所以 {function} 是凹函数。",
        "The base {parts} is concave and not negative, and this power is concave and increasing. So {function} is concave.",
    ),
    "convex.rule-reciprocal": (
        "底数 {parts} 是正的凹函数，而负指数的幂函数是递减的凸函数，所以 {function} 是凸函数。",
        "The base {parts} is concave and positive, and a negative power is convex and decreasing. So {function} is convex.",
    ),
    "convex.rule-signed": (
        "在所论区域上 {parts} 非负，{function} 就是它，所以是{kind}。",
        "Here {parts} is not negative, so {function} is the same function, and is {kind}.",
    ),
    "convex.second": ("{function} 的二阶导数{where}{sign}：", "The second derivative of {function} is {sign}{where}:"),
    "convex.hessian": ("{function} 关于 {variables} 的黑塞矩阵为", "The Hessian of {function} in {variables} is"),
    "convex.diagonal": (
        "这是对角矩阵，对角元{where}均{sign}。",
        "It is diagonal, and its diagonal entries are {sign}{where}.",
    ),
    "convex.leading": (
        "{matrix}的各阶顺序主子式{where}均为正，因而正定：",
        "All the leading minors of {matrix} are positive{where}, so {matrix} is positive definite:",
    ),
    "convex.principal": (
        "{matrix}的所有主子式{where}均非负，因而半正定：",
        "All the principal minors of {matrix} are nonnegative{where}, so {matrix} is positive semidefinite:",
    ),
    "convex.squares": (
        "把{matrix}的二次型配方，可知它半正定：",
        "Completing squares in the quadratic form of {matrix} shows that it is positive semidefinite:",
    ),
    "convex.so": ("所以 {function} 是{kind}。", "So {function} is {kind}."),
    "convex.so-strictly": ("所以 {function} 是严格{kind}。", "So {function} is strictly {kind}."),
    "convex.answer": ("{function} 在{where}上是{kind}。", "{function} is {kind} {where}."),
    "convex.where": ("满足 {conditions} 的区域", "where {conditions}"),
    "convex.everywhere": ("全空间", "on the whole space"),
    "convex.graph-convex": (
        "也就是说，它的上镜图（图像及其上方的点）是凸集。",
        "That is, its epigraph, the points on or above its graph, is a convex set.",
    ),
    "convex.graph-concave": (
        "也就是说，它的图像及其下方的点构成凸集。",
        "That is, the points on or below its graph form a convex set.",
    ),
    "convex.piece-affine": (
        "条件 {conditions} 是一次的，确定的是半空间或超平面，是凸集。",
        "A linear condition gives a half-space or a hyperplane, which is convex. That covers {conditions}.",
    ),
    "convex.piece-implied": (
        "条件 {condition} 在此处总是成立，不再缩小集合。",
        "The condition {condition} always holds here, so it removes no point.",
    ),
    "convex.piece-monotone": (
        "条件 {condition} 两边之差是某个仿射函数的单调函数，所以在任一直线上，满足它的点构成一个区间（可能为空），集合仍是凸集。",
        "The sides of {condition} differ by a monotone function of an affine one. So on any line it holds along a single interval, perhaps empty, and the set stays convex.",
    ),
    "convex.piece-interval": (
        "条件 {condition} 只含一个变量；在各根之间判断符号可知，它把该变量限制在一个区间（可能为空）内，是凸集。",
        "The condition {condition} is on one variable. The signs between its roots show that it leaves a single interval, perhaps empty, which is convex.",
    ),
    "convex.piece-sublevel": (
        "条件 {condition} 确定 {function} 的一个下水平集。",
        "The condition {condition} gives a sublevel set of {function}.",
    ),
    "convex.piece-one-sided": (
        "{function} 恒非负，所以条件 {condition} 确定的就是它的一个下水平集。",
        "{function} is never negative, so the condition {condition} gives a sublevel set of it.",
    ),
    "convex.piece-epigraph": (
        "条件 {condition} 成立时 {first} 为正；两边除以它，可知该条件确定 {function} 的一个下水平集。",
        "Where the condition {condition} holds, {first} is positive. Dividing by it gives a sublevel set of {function}.",
    ),
    "convex.piece-cone": (
        "{first} 与 {second} 都非负；两边开方，可知条件 {condition} 确定 {function} 的一个下水平集。",
        "Neither {first} nor {second} is negative. Taking square roots, the condition {condition} gives a sublevel set of {function}.",
    ),
    "convex.answer-set": ("该集合是凸集。", "The set is convex."),
    "convex.answer-intersection": (
        "凸集的交集仍是凸集，所以该集合是凸集。",
        "An intersection of convex sets is convex, so the set is convex.",
    ),
    "convex.check": (
        "比较函数在 {first}、{second} 处的值的平均与中点 {middle} 处的值，得",
        "Comparing the mean of the values at {first} and {second} with the value at their midpoint {middle} gives",
    ),
    "convex.check-set": (
        "点 {first} 和 {second} 在集合中，其中点 {middle} 也在。把它代入 {functions}，得",
        "The points {first} and {second} are in the set, and so is their midpoint {middle}. Putting it into {functions} gives",
    ),
    "convex.check-empty": (
        "没有找到集合中的点，不过空集也是凸集。比如把 {first} 代入 {functions}，得",
        "No point of the set was found, but an empty set is convex too. Putting {first}, say, into {functions} gives",
    ),
    "convex.not-convex": (
        "检验凸性：取两点 {first} 和 {second}，其中点为 {middle}。",
        "Test convexity at the points {first} and {second}, whose midpoint is {middle}.",
    ),
    "convex.not-concave": (
        "检验凹性：取两点 {first} 和 {second}，其中点为 {middle}。",
        "Test concavity at the points {first} and {second}, whose midpoint is {middle}.",
    ),
    "convex.value-at": (
        "在点 {point} 处，{function} 的值为 {value}。",
        "At {point}, the value of {function} is {value}.",
    ),
    "convex.so-not-convex": (
        "两端函数值的平均小于中点的函数值，所以 {function} 不是凸函数：",
        "The mean of the values at the ends is below the value at the midpoint, so {function} is not convex:",
    ),
    "convex.so-not-concave": (
        "两端函数值的平均大于中点的函数值，所以 {function} 不是凹函数：",
        "The mean of the values at the ends is above the value at the midpoint, so {function} is not concave:",
    ),
    "convex.answer-neither": ("{function} 既不是凸函数，也不是凹函数。", "{function} is neither convex nor concave."),
    "convex.domain-broken": (
        "点 {first} 和 {second} 都在定义域内，考察其中点 {middle}。",
        "The points {first} and {second} are in the domain. Consider their midpoint {middle}.",
    ),
    "convex.set-broken": (
        "点 {first} 和 {second} 都在集合中，考察其中点 {middle}。",
        "The points {first} and {second} are in the set. Consider their midpoint {middle}.",
    ),
    "convex.middle-outside": (
        "所以两端都满足这个条件，而中点不满足。",
        "So both ends meet the condition, but the midpoint does not.",
    ),
    "convex.answer-domain": (
        "定义域不是凸集，所以 {function} 既不是凸函数，也不是凹函数。",
        "The domain is not convex, so {function} is neither convex nor concave.",
    ),
    "convex.answer-nonconvex": (
        "连接这两点的线段不全在集合中，所以它不是凸集。",
        "The segment between these points leaves the set, so the set is not convex.",
    ),
    "jensen.weights": (
        "各权重非负，且和为 1，所以加权平均是凸组合。",
        "No weight is negative and they add up to 1, so the weighted mean is a convex combination.",
    ),
    "jensen.on-box": (
        "各点都满足条件 {conditions}，在这个区域上判断函数的凹凸性。",
        "The points all meet the conditions {conditions}. Find whether the function is convex there.",
    ),
    "jensen.answer-convex": (
        "函数在这些点之间是凸的，平均点处的函数值不大于函数值的平均，与琴生不等式一致：",
        "The function is convex between these points, and the value at the mean is at most the mean of the values, as Jensen's inequality says:",
    ),
    "jensen.answer-concave": (
        "函数在这些点之间是凹的，平均点处的函数值不小于函数值的平均，与琴生不等式一致：",
        "The function is concave between these points, and the value at the mean is at least the mean of the values, as Jensen's inequality says:",
    ),
    "jensen.answer-affine": (
        "函数在这些点之间是仿射的，两边相等：",
        "The function is affine between these points, and the two sides are equal:",
    ),
    "jensen.answer-unknown": (
        "未能证明函数在这些点之间是凸的或凹的，所以琴生不等式不能断定方向。直接比较平均点处的函数值与函数值的平均：",
        "The function was not shown to be convex or concave between these points, so Jensen's inequality gives no direction. Compare the value at the mean with the mean of the values directly:",
    ),
    "convex.asks": ("条件 {condition} 要求它{wanted}。", "The condition {condition} asks that it be {wanted}."),
}
