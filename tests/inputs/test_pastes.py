import pytest

import stepsolve
from stepsolve.inputs.matrices import read_matrix


@pytest.mark.parametrize(
    "text",
    [
        "–1 1∕2; 3 4",
        "‐1\u00a0½;\u200b 𝟑 4",
        "-1 1⁄2; 3 4",
        "A = [-1, 0.5; 3, 4];",
        ">> A = [-1 0.5 % first row\n 3 4];",
        "A = [-1, ...\n 0.5; 3, 4]",
        "A =\n\n   -1.0000    0.5000\n    3.0000    4.0000\n",
        "ans =\n\n   1.0e+02 *\n\n   -0.0100    0.0050\n    0.0300    0.0400\n",
        "[-1 3; 0.5 4]'",
        "2×2 Matrix{Float64}:\n -1.0  0.5\n  3.0  4.0",
        "[-1 1//2; 3 4]",
        "m = {{-1, 1/2}, {3, Sqrt[16]}} // MatrixForm",
        "A <- matrix(c(-1, 3, 0.5, 4), nrow = 2)",
        "matrix(c(-1, 0.5, 3, 4), 2, 2, byrow=TRUE)",
        "rbind(c(-1, 0.5), c(3, 4))",
        "cbind(c(-1, 3), c(0.5, 4))",
        "     [,1] [,2]\n[1,]   -1  0.5\n[2,]    3  4.0",
        "array([[-1. ,  0.5],\n       [ 3. ,  4. ]], dtype=float32)",
        "[[np.int64(-1), np.float64(0.5)], [3, 4]]",
        "sp.Matrix([[-1, Rational(1, 2)], [3, 4]])",
        r"\mathbf{A}=\begin{pmatrix}-1&0.5\\3&4\end{pmatrix}",
        r"\[ \boldsymbol{\Sigma}_{1} := \begin{bmatrix}-1&0.5\\3&4\end{bmatrix}. \]",
        r"$$A_{2\times 2}=\begin{bmatrix}-1&0.5\\3&4\end{bmatrix},$$",
        "𝐀 = [-1 0.5; 3 4]",
        "Σ＝[-1 0.5; 3 4]",
        "-1\t0,5\n3\t4\n",
        "first\tsecond\n-1\t50%\n3\t400%\n",
    ],
)
def test_one_matrix_as_programs_write_it(text, tmp_path):
    (tmp_path / "m.txt").write_text(text, encoding="utf-8")
    assert read_matrix(text).rows == read_matrix(tmp_path / "m.txt").rows == [[-1, 0.5], [3, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[1 2 ... 8 9]\n [1 2 ... 8 9]]", "cut short"),
        ("matrix(c(1, 2, 3), nrow=2)", "do not fill"),
        ("[1 2i; 3 4]'", "conjugate"),
        ("1½ 2; 3 4", "row 1, column 1"),
        (r"A^{-1}=\begin{pmatrix}1&2\\3&4\end{pmatrix}", "cannot be read|not a single"),
        (r"2A=\begin{pmatrix}1&2\\3&4\end{pmatrix}", "cannot be read|not a single"),
        (r"AB+C=\begin{pmatrix}1&2\\3&4\end{pmatrix}", "cannot be read|not a single"),
        (r"\frac{1}{2}A=\begin{pmatrix}1&2\\3&4\end{pmatrix}", "cannot be read|not a single"),
    ],
)
def test_a_paste_that_is_not_the_matrix_is_refused(text, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        read_matrix(text)
