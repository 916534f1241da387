"""Gram-Schmidt, projection, Cholesky, the best approximation of a given rank, and PCA of a covariance matrix."""

MESSAGES = {
    "about.orthogonalize": ("施密特正交化", "Gram-Schmidt orthogonalization"),
    "about.orthogonalize.vectors": ("各个向量，每个用引号括起", "the vectors, each in quotes"),
    "about.project": ("向量在子空间上的正交投影", "orthogonal projection onto a span"),
    "about.project.vectors": (
        "张成子空间的各个向量，每个用引号括起",
        "the vectors that span the subspace, each in quotes",
    ),
    "about.project.target": ("要投影的向量", "the vector to project"),
    "about.cholesky": ("楚列斯基分解（平方根法）", "Cholesky decomposition"),
    "about.lowrank": ("最佳低秩逼近", "best approximation of a given rank"),
    "about.lowrank.k": ("逼近矩阵的秩（默认 1）", "the rank of the approximation (default 1)"),
    "about.pca.covariance": ("输入的是协方差矩阵，而不是样本", "the input is a covariance matrix, not samples"),
    "gram.title": ("施密特正交化", "Gram-Schmidt orthogonalization"),
    "gram.problem": ("用施密特方法把下面的向量组正交化、单位化：", "Apply Gram-Schmidt to the vectors"),
    "gram.orthogonalise": (
        "正交化：每个向量减去它在前面各方向上的投影。",
        "From each vector, subtract its projections on the directions found so far.",
    ),
    "project.title": ("正交投影", "Orthogonal projection"),
    "project.problem": (
        "求 {target} 在 {vectors} 张成的子空间上的正交投影，其中",
        "Project {target} onto the span of {vectors}, where",
    ),
    "project.orthogonalise": (
        "先用施密特方法求子空间的正交基。",
        "First find an orthogonal basis of the span, by Gram-Schmidt.",
    ),
    "project.inner-products": ("算出各向量两两的内积。", "Take the inner product of each two vectors."),
    "project.add": ("把各正交方向上的投影相加。", "Add the projections on the orthogonal directions."),
    "project.residual": ("求余下的部分。", "Find what is left over."),
    "project.matrix": ("把同样的运算写成矩阵，得到投影矩阵。", "The same sum, as a matrix, is the projection matrix."),
    "project.zero-span": (
        "这些向量都是零向量，张成的子空间里只有零向量。",
        "The vectors are all zero, so their span holds only the zero vector.",
    ),
    "cholesky.title": ("楚列斯基分解", "Cholesky decomposition"),
    "cholesky.problem": ("求下面矩阵的楚列斯基分解：", "Find the Cholesky decomposition of"),
    "lowrank.title": ("最佳低秩逼近", "Best approximation of low rank"),
    "lowrank.problem": ("求下面矩阵的秩不超过 {k} 的最佳逼近：", "Find the best approximation of rank at most {k} to"),
    "lowrank.rank": (
        "-k 应当至少为 1，且小于行数与列数中较小的 {size}，而不是 {k}。",
        "-k must be at least 1 and less than {size}, the shorter side of the matrix; not {k}.",
    ),
    "matrix.not-real": ("{problem} 只接受实矩阵。", "{problem} takes only real matrices."),
    "matrix.not-symmetric": (
        "{problem} 需要对称矩阵，而第 {row} 行第 {column} 列的元素与它的对称位置上的不同。",
        "{problem} needs a symmetric matrix, but the entry in row {row}, column {column} differs from its mirror image.",
    ),
    "pca.problem-covariance": (
        "已知协方差矩阵如下，求前 {k} 个主成分。",
        "Find the first {k} of the principal components, given the covariance matrix",
    ),
    "pca.not-covariance": (
        "这不是协方差矩阵：它有负的特征值。",
        "This is no covariance matrix: it has a negative eigenvalue.",
    ),
    "pca.covariance-ddof": (
        "--ddof 只用于由样本计算协方差，不能与 --covariance 同用。",
        "--ddof is for a covariance that is computed from samples, and does not go with --covariance.",
    ),
    "grade.not-best": (
        "不对：{name} 的秩太大，或误差不是最小的。",
        "wrong: {name} has too high a rank, or not the least error.",
    ),
}

ASSERTIONS = {
    "gram.answer-empty": ("各向量都是零向量，得不到任何方向。", "The vectors are all zero, and give no direction."),
    "gram.answer-orthogonal": ("正交向量组为", "The orthogonal vectors are"),
    "gram.answer-orthonormal": ("标准正交向量组为", "and the orthonormal ones are"),
    "project.answer": ("所求的投影为", "The projection is"),
    "project.answer-distance": ("该向量到子空间的距离为", "The distance to the span is"),
    "cholesky.first-column": (
        "设分解中的下三角矩阵待定，与它的转置相乘后逐列比较元素。由第 {number} 列得",
        "Multiply an unknown lower triangle by its transpose, and compare entries. Column {number} gives",
    ),
    "cholesky.column": ("比较第 {number} 列，得", "Column {number} gives"),
    "cholesky.no-pivot": (
        "下三角矩阵第 {number} 个对角元的平方应等于下式，但它不是正数：",
        "The square of diagonal entry {number} of the triangle would be this, which is not positive:",
    ),
    "cholesky.answer": ("所求的分解为 {product}，其中", "The decomposition is {product}, with"),
    "cholesky.answer-none": (
        "{matrix} 不是正定矩阵，没有对角元为正的楚列斯基分解。",
        "{matrix} is not positive definite, and has no Cholesky factor with a positive diagonal.",
    ),
    "lowrank.keep": (
        "由埃卡特–扬定理，在奇异值分解中保留最大的 {k} 个奇异值所对应的项，就得到最佳逼近。",
        "By the Eckart-Young theorem, the terms of the singular value decomposition with the largest values, {k} of them, make a best approximation.",
    ),
    "lowrank.answer": ("最佳逼近为", "The best approximation is"),
    "lowrank.answer-one": (
        "保留的与舍去的奇异值有相等的，所以最佳逼近不唯一，其中一个为",
        "A singular value that is kept equals one that is dropped, so there are many best approximations. One is",
    ),
    "lowrank.answer-error": (
        "误差（弗罗贝尼乌斯范数）由舍去的奇异值给出：",
        "The error, in the Frobenius norm, comes from the singular values that were dropped:",
    ),
    "pca.answer-variances": ("它们的方差为", "Their variances are"),
}
