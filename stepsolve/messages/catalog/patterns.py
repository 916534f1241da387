"""Determinants of order n, written with ellipses."""

MESSAGES = {
    "limit.pattern": (
        "带省略号的矩阵写出的行数或列数",
        "The number of written rows or columns of a matrix with ellipses",
    ),
    "limit.pattern-order": ("带省略号的行列式的阶数", "The order of a determinant with ellipses"),
    "pattern.title": ("计算带省略号的行列式", "A determinant with ellipses"),
    "pattern.problem": ("计算 {order} 阶行列式", "Find the determinant of order {order}"),
    "pattern.and": ("{first} 且 {rest}", "{first} and {rest}"),
    "pattern.row": ("行", "row"),
    "pattern.column": ("列", "column"),
    "pattern.first": ("第 1 {axis}", "{axis} 1"),
    "pattern.last": ("最后一{axis}", "the last {axis}"),
    "pattern.dots-in-entry": (
        "有一个元素里面含省略号。省略号要单独占一格；元素里的和请用 \\sum 写。",
        "An entry has an ellipsis inside it. Give the dots a cell of their own, and write a sum in an entry with \\sum.",
    ),
    "pattern.no-gap": (
        '看不出省略了哪些行。请用一行省略号表示省略的行，如 "x a ... a; a x ... a; ...; a a ... x"。',
        'It is not clear which rows are left out. Mark them with a row of dots, as in "x a ... a; a x ... a; ...; a a ... x".',
    ),
    "pattern.gaps": (
        "省略的行与省略的列对不上。行和列应各省略一处；X 形行列式各省略两处，并写出中间的两行两列。",
        "The rows that are left out do not match the columns. Leave out one stretch of each; or, in an X shape, two, with the middle two rows and columns written.",
    ),
    "pattern.open-end": (
        "省略号在矩阵的边上，看不出它到哪里为止。请写出第一行、最后一行、第一列和最后一列。",
        "The dots are at the edge of the matrix, so nothing shows where they end. Write the first and the last row and column.",
    ),
    "pattern.among-dots": (
        "第 {row} 行第 {column} 格的元素夹在省略号中间，看不出它的位置。",
        "The entry in row {row}, cell {column} stands among dots, so its place is not clear.",
    ),
    "pattern.stray-dots": (
        "第 {row} 行第 {column} 格的斜省略号两端都没有写出元素，看不出它代表什么。",
        "The slanted dots in row {row}, cell {column} have no entry at either end to show what they stand for.",
    ),
    "pattern.short-row": (
        "第 {row} 行比别的行短，又没有省略号。请把零也写出来。",
        "Row {row} is shorter than the others and has no dots. Write out its zeros.",
    ),
    "pattern.entry": (
        "带省略号的矩阵，每个元素都应是数或字母的式子，且不超过 {limit} 个符号。",
        "Each entry of a matrix with ellipses must be a formula in numbers and letters, of at most {limit} symbols.",
    ),
    "pattern.none": (
        "从写出的元素看不出省略部分的规律。每条对角线、首末的行和列以及其余部分，应各自相同或随行号、列号变化，且至少写出两个元素（纯数字的数列要写出三个，或写出含 n 的末项）。请检查元素，或多写一行一列。",
        "The written entries show no rule for those left out. Each diagonal, each outer row and column, and the rest must be constant or run with the row and the column, and show two entries or more (a run of plain numbers, three, or its last in terms of n). Check the entries, or write one more row and column.",
    ),
    "pattern.ambiguous": (
        "写出的元素符合不止一种规律，省略的部分无法确定。请多写一行一列。",
        "The written entries fit more than one rule, so those left out are in doubt. Write one more row and column.",
    ),
    "pattern.order": (
        "阶数应是正整数，或形如 n、n+1、2n 的式子。",
        "The order must be a positive whole number, or of the form n, n+1 or 2n.",
    ),
    "pattern.other-order": (
        "标出的阶数与元素的编号不符。例如元素从 a_0 排到 a_n，阶数就是 n+1。",
        "The stated order does not agree with the numbering of the entries. Entries from a_0 to a_n, for example, make the order n+1.",
    ),
    "pattern.two-orders": (
        "名称的下标与行列式的下标给出了两个不同的阶数。",
        "The name and the subscript give two different orders.",
    ),
    "pattern.not-square": (
        "下标表明这不是方阵，没有行列式。",
        "The subscript says that the matrix is not square, so it has no determinant.",
    ),
    "pattern.even": (
        "写出了中间两行的行列式是偶数阶的。请把阶数写成 2n 或一个偶数。",
        "A determinant with its two middle rows written is of even order. Give the order as 2n or as an even number.",
    ),
    "pattern.too-small": (
        "阶数小于写出的行数或列数。",
        "The order is less than the number of rows or columns that are written.",
    ),
    "pattern.method": (
        "--method 只用于能全部写出的行列式。带省略号的行列式按它的形状选用方法，请去掉这个选项。",
        "--method is for a determinant that can be written out. One with ellipses is worked as its shape suggests, so leave the option out.",
    ),
    "pattern.no-method": (
        "已读出这个行列式的规律，但没有找到求它的方法。能求的有：三角形、行（列）和相等、爪形、两条线加一角或一行（列）、常系数三对角、范德蒙德和 X 形行列式。",
        "The pattern was read, but no method was found for it. Those that can be worked are triangular, with equal row or column sums, arrowhead, with two diagonals and a corner or a full line, tridiagonal with constant diagonals, Vandermonde, and X-shaped.",
    ),
    "pattern.undecided": ("未能对所有的阶数作出判断", "it could not be decided for every order"),
    "check.at-an-order": (
        "取 $n$ 为 {counts}，把行列式写出来计算，两边都不相等。",
        "With the determinant written out for $n$ equal to {counts}, the two sides differ each time.",
    ),
    "check.written-out": (
        "把行列式全部写出来计算，两边不相等。",
        "With the determinant written out in full, the two sides differ.",
    ),
    "check.breaks-pattern": (
        "第 {row} 行第 {column} 格的 {written} 不合其余元素的规律；改为 {meant} 后这一步成立。",
        "The {written} in row {row}, cell {column} breaks the pattern of the other entries; with {meant} there, the step holds.",
    ),
    "grade.at-an-order": (
        "{name} 不对：{count} = {value} 时，它与行列式的值不相等。",
        "{name} is not right: at {count} = {value}, it differs from the determinant.",
    ),
}

ASSERTIONS = {
    "pattern.supposing": ("设 {conditions}。{sentence}", "Suppose that {conditions}. {sentence}"),
    "pattern.gather": ("把其余各{axis}都加到{end}。", "Add each of the other {axis}s to {end}."),
    "pattern.gather-negated": ("{end}减去其余各{axis}。", "Subtract each of the other {axis}s from {end}."),
    "pattern.gather-weighted": (
        "对其余各{axis}，把第 {index} {axis}的 {weight} 倍加到{end}。",
        "Add {weight} times {axis} {index} to {end}, for each of the other {axis}s.",
    ),
    "pattern.spread": ("其余各{axis}都减去{end}。", "Subtract {end} from each of the other {axis}s."),
    "pattern.spread-negated": ("把{end}加到其余各{axis}。", "Add {end} to each of the other {axis}s."),
    "pattern.spread-weighted": (
        "对其余各{axis}，第 {index} {axis}减去{end}的 {weight} 倍。",
        "Subtract {weight} times {end} from {axis} {index}, for each of the other {axis}s.",
    ),
    "pattern.differences": (
        "从最后一{axis}起，每一{axis}依次减去它的前一{axis}。",
        "From the last {axis} back, subtract from each the {axis} before it.",
    ),
    "pattern.differences-weighted": (
        "从最后一{axis}起，每一{axis}依次减去它的前一{axis}的 {weight} 倍。",
        "From the last {axis} back, subtract from each {weight} times the {axis} before it.",
    ),
    "pattern.factor": ("提出{end}的公因子 {factor}。", "Take the common factor {factor} out of {end}."),
    "pattern.factors": (
        "各{axis}提出公因子，第 {index} {axis}提出 {factor}。",
        "Take a common factor out of each {axis}: {factor} out of {axis} {index}.",
    ),
    "pattern.same-factors": ("各{axis}都提出公因子 {factor}。", "Take the common factor {factor} out of each {axis}."),
    "pattern.reverse": (
        "逐次对换相邻两{axis}，把各{axis}的次序倒过来；每对换一次，行列式变一次号。",
        "Reverse the order of the {axis}s by exchanging neighbours. Each exchange changes the sign.",
    ),
    "pattern.expand": ("按第 {place} {axis}展开。", "Expand along {axis} {place}."),
    "pattern.laplace": (
        "由拉普拉斯定理，按第 {first} 行和第 {second} 行展开；这两行中只有一个二阶子式可能不为零。",
        "By Laplace's theorem, expand along rows {first} and {second}. Only one minor of order two in them can be nonzero.",
    ),
    "pattern.triangular": (
        "三角形行列式等于主对角线上元素的乘积。",
        "A triangular determinant is the product of its diagonal.",
    ),
    "pattern.antitriangular": (
        "副对角线一侧的元素全为零，行列式的展开式中只剩副对角线上元素的乘积这一项，它的符号由列标排列的逆序数确定。",
        "All the entries on one side of the antidiagonal are zero, so the product along it is the only term left. Its sign is that of the permutation that reverses the columns.",
    ),
    "pattern.vandermonde": (
        "第 {index} {axis}依次是 {node} 的各次幂，这是范德蒙德行列式，它等于这些底数中所有“后者减前者”之差的乘积。",
        "This is a Vandermonde determinant, since {axis} {index} has the successive powers of {node}. It is the product of all the differences of these numbers, the later less the earlier.",
    ),
    "pattern.generalise": (
        "先对一般的阶数，求同样形状的行列式。",
        "First find the determinant of the same pattern for any order.",
    ),
    "pattern.initial": ("上式是递推公式。直接算出初始值。", "That is a recurrence. Work out its start directly."),
    "pattern.at-order": ("代入题中的阶数。", "Put in the order that is asked for."),
    "pattern.equal-roots": (
        "递推公式的特征方程是 {equation}，它有二重根 {roots}，所以通项是这个根的幂乘一个一次式。",
        "The characteristic equation of the recurrence is {equation}. It has the double root {roots}, so the general term is a power of that root times a linear factor.",
    ),
    "pattern.distinct-roots": (
        "递推公式的特征方程是 {equation}，它的根是 {roots}。两根不同时，通项是它们的幂的线性组合。",
        "The characteristic equation of the recurrence is {equation}, with the roots {roots}. Where they differ, the general term is a linear combination of their powers.",
    ),
    "pattern.induction-first": (
        "反复使用递推公式，得 {claim}。下面用数学归纳法证明它。{count} 取 {counts} 时，它与初始值一致。当 {later} 时，假设它对较低的阶数成立，代入递推公式，可知它仍成立：",
        "Repeated use of the recurrence gives {claim}, which we prove by induction. It agrees with the start, where {count} is {counts}. For {later}, suppose that it holds at the lower orders. Then the recurrence gives it again:",
    ),
    "pattern.induction-second": (
        "由初始值定出系数，得 {claim}。下面用数学归纳法证明它。{count} 取 {counts} 时，它与初始值一致。当 {later} 时，假设它对较低的阶数都成立，代入递推公式，可知它仍成立：",
        "The start fixes the coefficients, and gives {claim}, which we prove by induction. It agrees with the start, where {count} is {counts}. For {later}, suppose that it holds at the lower orders. Then the recurrence gives it again:",
    ),
    "pattern.special-case": (
        "当 {condition} 时，两个特征根相等，用同样的归纳法可得",
        "When {condition}, the two roots are equal, and the same induction gives",
    ),
    "pattern.unconditional": (
        "结果的分母中不含字母，等式两边都随元素连续变化，所以前面所设的条件可以去掉。",
        "The result divides by no letter, and both sides vary continuously with the entries, so it holds without what was supposed.",
    ),
    "pattern.answer": ("当 {conditions} 时，", "For {conditions},"),
}
