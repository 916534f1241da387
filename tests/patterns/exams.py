"""Determinants as people type them, each with its entry in row i and column j at the count n, and its order."""

import sympy as sp

a, b, c, d, m, x, y, alpha = sp.symbols("a b c d m x y α")
A, B, C, D, X = (sp.Function(letter) for letter in "abcdx")


def bars(body, before="", after="", kind="vmatrix"):
    return rf"{before}\begin{{{kind}}}{body}\end{{{kind}}}{after}"


def band(below, on, above):
    return lambda i, j, n: {-1: below, 0: on, 1: above}.get(j - i, 0)


def cross(i, j, n, letters, number):
    k = number(min(i, 2 * n + 1 - i), n)
    return letters[2 * (i > n) + (j > n)](k) if i == j or i + j == 2 * n + 1 else 0


def same(n):
    return n


# name: (text, entry, order)
EXAMS = {
    "equal sums": (bars(r"x&a&\cdots&a\\a&x&\cdots&a\\\vdots&\vdots&&\vdots\\a&a&\cdots&x"), lambda i, j, n: x if i == j else a, same),
    "equal sums, plain": ("x a ... a; a x ... a; ...; a a ... x", lambda i, j, n: x if i == j else a, same),
    "equal sums, unicode": ("0 1 1 ⋯ 1; 1 0 1 ⋯ 1; ⋮ ⋮ ⋮ ⋱ ⋮; 1 1 1 ⋯ 0", lambda i, j, n: int(i != j), same),
    "equal sums, level dots": (bars(r"n&1&\dots&1&1\\1&n&\dots&1&1\\\dots&\dots&\dots&\dots&\dots\\1&1&\dots&1&n", kind="pmatrix"), lambda i, j, n: n if i == j else 1, same),
    "zero sums": ("1-n 1 ... 1; 1 1-n ... 1; ...; 1 1 ... 1-n", lambda i, j, n: 1 - n if i == j else 1, same),
    "order n+1": (bars(r"3&1&\cdots&1\\1&3&\cdots&1\\\hdotsfor{4}\\1&1&\cdots&3", after="_{n+1}"), lambda i, j, n: 3 if i == j else 1, lambda n: n + 1),
    "indexed sums": (r"D_n=\left|\begin{array}{cccc}x_1-m&x_2&\cdots&x_n\\x_1&x_2-m&\cdots&x_n\\\vdots&\vdots&&\vdots\\x_1&x_2&\cdots&x_n-m\end{array}\right|", lambda i, j, n: X(j) - m * (i == j), same),
    "column sums": ("a1+x a1 ... a1; a2 a2+x ... a2; ...; an an ... an+x", lambda i, j, n: A(i) + x * (i == j), same),
    "counted sums": ("1+a 1 ... 1; 2 2+a ... 2; ...; n n ... n+a", lambda i, j, n: i + a * (i == j), same),
    "diagonal differs": (bars(r"1+a_1&1&\cdots&1\\1&1+a_2&\cdots&1\\\vdots&\vdots&\ddots&\vdots\\1&1&\cdots&1+a_n", after=r"_{n\times n}"), lambda i, j, n: 1 + A(i) * (i == j), same),
    "diagonal of its own": ("x_1 a_2 ... a_n; a_1 x_2 ... a_n; ...; a_1 a_2 ... x_n", lambda i, j, n: X(i) if i == j else A(j), same),
    "twos": ("1 2 2 ... 2; 2 2 2 ... 2; 2 2 3 ... 2; ...; 2 2 2 ... n", lambda i, j, n: i if i == j else 2, same),
    "threes": ("1 3 3 ... 3; 3 2 3 ... 3; 3 3 3 ... 3; ...; 3 3 3 ... n", lambda i, j, n: i if i == j else 3, same),
    "ns": ("1 n ... n; n 2 ... n; ...; n n ... n", lambda i, j, n: i if i == j else n, same),
    "ones": ("2 1 ... 1; 1 3 ... 1; ...; 1 1 ... n+1", lambda i, j, n: i + 1 if i == j else 1, same),
    "rank one": ("1+a_1^2 a_1*a_2 ... a_1*a_n; a_2*a_1 1+a_2^2 ... a_2*a_n; ...; a_n*a_1 a_n*a_2 ... 1+a_n^2", lambda i, j, n: A(i) * A(j) + int(i == j), same),
    "negated below": ("1 2 3 ... n; -1 0 3 ... n; -1 -2 0 ... n; ...; -1 -2 -3 ... 0", lambda i, j, n: j if j > i or i == 1 else -j * (j < i), same),
    "arrowhead": (bars(r"a_0&1&1&\cdots&1\\1&a_1&0&\cdots&0\\1&0&a_2&\cdots&0\\\vdots&\vdots&\vdots&&\vdots\\1&0&0&\cdots&a_n"), lambda i, j, n: A(i - 1) if i == j else int(1 in (i, j)), lambda n: n + 1),
    "arrowhead, blanks": (bars(r"a_0&b_1&b_2&\cdots&b_n\\c_1&a_1\\c_2&&a_2\\\vdots&&&\ddots\\c_n&&&&a_n", "D_{n+1}="), lambda i, j, n: A(i - 1) if i == j else B(j - 1) if i == 1 else C(i - 1) * (j == 1), lambda n: n + 1),
    "arrowhead, numbers": ("1 1 1 ... 1; 1 2 0 ... 0; 1 0 3 ... 0; ...; 1 0 0 ... n", lambda i, j, n: i if i == j else int(1 in (i, j)), same),
    "arrowhead, last": ("x 0 ... 0 b; 0 x ... 0 b; ...; 0 0 ... x b; c c ... c a", lambda i, j, n: a if i == j == n else x if i == j else c if i == n else b * (j == n), same),
    "arrowhead, mirrored": ("1 ... 1 1 1; 0 ... 0 2 1; 0 ... 3 0 1; ...; n ... 0 0 1", lambda i, j, n: i if i + j == n + 1 else int(i == 1 or j == n), same),
    "equal roots": (bars(r"2a&1&&&\\a^2&2a&1&&\\&\ddots&\ddots&\ddots&\\&&a^2&2a&1\\&&&a^2&2a"), band(a**2, 2 * a, 1), same),
    "band, no row of dots": (bars(r"2&-1\\-1&2&-1\\&-1&2&\ddots\\&&\ddots&\ddots&-1\\&&&-1&2", kind="bmatrix"), band(-1, 2, -1), same),
    "band, wide": (bars(r"2a&1&&&&\\a^2&2a&1&&&\\&a^2&2a&1&&\\&&\ddots&\ddots&\ddots&\\&&&a^2&2a&1\\&&&&a^2&2a", "A=", r"_{n\times n}", "pmatrix"), band(a**2, 2 * a, 1), same),
    "band, zeros": (bars(r"3&2&0&\cdots&0\\1&3&2&\ddots&\vdots\\0&1&\ddots&\ddots&0\\\vdots&\ddots&\ddots&3&2\\0&\cdots&0&1&3"), band(1, 3, 2), same),
    "distinct roots": (bars(r"a+b&ab&0&\cdots&0&0\\1&a+b&ab&\cdots&0&0\\0&1&a+b&\cdots&0&0\\\vdots&\vdots&\vdots&&\vdots&\vdots\\0&0&0&\cdots&1&a+b"), band(1, a + b, a * b), same),
    "band, ragged": ("5 3 0 ... 0; 2 5 3 ... 0; ...; 0 ... 2 5 3; 0 ... 0 2 5", band(2, 5, 3), same),
    "fibonacci": ("1 1 0 ... 0; -1 1 1 ... 0; 0 -1 1 ... 0; ...; 0 0 0 ... 1", band(-1, 1, 1), same),
    "periodic": ("1 1 0 ... 0; 1 1 1 ... 0; 0 1 1 ... 0; ...; 0 0 0 ... 1", band(1, 1, 1), same),
    "hollow band": ("0 1 0 ... 0; 1 0 1 ... 0; 0 1 0 ... 0; ...; 0 0 0 ... 0", band(1, 0, 1), same),
    "general band": ("a b 0 ... 0; c a b ... 0; 0 c a ... 0; ...; 0 0 0 ... a", band(c, a, b), same),
    "alternating": ("1-a a 0 ... 0; -1 1-a a ... 0; 0 -1 1-a ... 0; ...; 0 0 0 ... 1-a", band(-1, 1 - a, a), same),
    "cosines": (bars(r"\cos\alpha&1\\1&2\cos\alpha&1\\&\ddots&\ddots&\ddots\\&&1&2\cos\alpha&1\\&&&1&2\cos\alpha"), lambda i, j, n: sp.cos(alpha) if i == j == 1 else band(1, 2 * sp.cos(alpha), 1)(i, j, n), same),
    "vandermonde": (bars(r"1&1&\cdots&1\\x_1&x_2&\cdots&x_n\\x_1^2&x_2^2&\cdots&x_n^2\\\vdots&\vdots&&\vdots\\x_1^{n-1}&x_2^{n-1}&\cdots&x_n^{n-1}"), lambda i, j, n: X(j) ** (i - 1), same),
    "vandermonde, by rows": (bars(r"1&a_0&a_0^2&\cdots&a_0^n\\1&a_1&a_1^2&\cdots&a_1^n\\\vdots&\vdots&\vdots&&\vdots\\1&a_n&a_n^2&\cdots&a_n^n"), lambda i, j, n: A(i - 1) ** (j - 1), lambda n: n + 1),
    "vandermonde, numbers": ("1 1 ... 1; 2 2^2 ... 2^n; 3 3^2 ... 3^n; ...; n n^2 ... n^n", lambda i, j, n: i**j, same),
    "vandermonde, reversed": (bars(r"a^n&(a-1)^n&\cdots&(a-n)^n\\a^{n-1}&(a-1)^{n-1}&\cdots&(a-n)^{n-1}\\\vdots&\vdots&&\vdots\\a&a-1&\cdots&a-n\\1&1&\cdots&1", "D_{n+1}="), lambda i, j, n: (a - j + 1) ** (n + 1 - i), lambda n: n + 1),
    "cross": (bars(r"a&&&&&b\\&\ddots&&&\iddots&\\&&a&b&&\\&&c&d&&\\&\iddots&&&\ddots&\\c&&&&&d", "D_{2n}="), lambda i, j, n: cross(i, j, n, [lambda k, own=own: own for own in (a, b, c, d)], min), lambda n: 2 * n),
    "cross, indexed": (bars(r"a_n&&&&&b_n\\&\ddots&&&\cdots&\\&&a_1&b_1&&\\&&c_1&d_1&&\\&\cdots&&&\ddots&\\c_n&&&&&d_n"), lambda i, j, n: cross(i, j, n, (A, B, C, D), lambda k, n: n + 1 - k), lambda n: 2 * n),
    "cross, inwards": (bars(r"a_1&&&&&b_1\\&\ddots&&&⋰&\\&&a_n&b_n&&\\&&c_n&d_n&&\\&⋰&&&\ddots&\\c_1&&&&&d_1", after="_{2n}"), lambda i, j, n: cross(i, j, n, (A, B, C, D), min), lambda n: 2 * n),
    "triangle": (bars(r"a_{11}&a_{12}&\cdots&a_{1n}\\0&a_{22}&\cdots&a_{2n}\\\vdots&\vdots&&\vdots\\0&0&\cdots&a_{nn}"), lambda i, j, n: A(i, j) * (j >= i), same),
    "diagonal": (bars(r"1\\&2\\&&\ddots\\&&&n"), lambda i, j, n: i * (i == j), same),
    "antidiagonal": (bars(r"&&&a_1\\&&a_2&\\&\ddots&&\\a_n&&&"), lambda i, j, n: A(i) * (i + j == n + 1), same),
    "antitriangle": ("1 1 ... 1 1; 2 2 ... 2 0; ...; n 0 ... 0 0", lambda i, j, n: i * (i + j <= n + 1), same),
    "antidiagonal and corner": ("0 ... 0 1 0; 0 ... 2 0 0; ...; n-1 ... 0 0 0; 0 ... 0 0 n", lambda i, j, n: i * (i + j == n or i == j == n), same),
    "corner": ("x y 0 ... 0 0; 0 x y ... 0 0; ...; 0 0 0 ... x y; y 0 0 ... 0 x", lambda i, j, n: x if i == j else y * ((j - i) % n == 1), same),
    "corner, indexed": (bars(r"a_1&b_1\\&a_2&\ddots\\&&\ddots&b_{n-1}\\b_n&&&a_n"), lambda i, j, n: A(i) if i == j else B(i) * ((j - i) % n == 1), same),
    "shifted": ("0 1 0 ... 0; 0 0 2 ... 0; ...; 0 0 0 ... n-1; n 0 0 ... 0", lambda i, j, n: i * ((j - i) % n == 1), same),
    "two corners": (bars(r"a&&1\\&\ddots&\\1&&a"), lambda i, j, n: a if i == j else int({i, j} == {1, n}), same),
    "last column": (bars(r"2&0&\cdots&0&2\\-1&2&\cdots&0&2\\\vdots&\vdots&&\vdots&\vdots\\0&0&\cdots&2&2\\0&0&\cdots&-1&2"), lambda i, j, n: 2 if j in (i, n) else -(i == j + 1), same),
    "companion": (bars(r"x&-1&0&\cdots&0&0\\0&x&-1&\cdots&0&0\\\vdots&\vdots&\vdots&&\vdots&\vdots\\0&0&0&\cdots&x&-1\\a_n&a_{n-1}&a_{n-2}&\cdots&a_2&x+a_1"), lambda i, j, n: A(n + 1 - j) * (i == n) + band(0, x, -1)(i, j, n), same),
    "companion, column": ("x 0 ... 0 a_0; -1 x ... 0 a_1; 0 -1 ... 0 a_2; ...; 0 0 ... -1 x+a_(n-1)", lambda i, j, n: A(i - 1) * (j == n) + band(-1, x, 0)(i, j, n), same),
    "first column": ("a_0 -1 0 ... 0; a_1 x -1 ... 0; a_2 0 x ... 0; ...; a_n 0 0 ... x", lambda i, j, n: A(i - 1) if j == 1 else band(0, x, -1)(i, j, n), lambda n: n + 1),
    "first row": ("1 2 3 ... n-1 n; 1 -1 0 ... 0 0; 0 2 -2 ... 0 0; ...; 0 0 0 ... n-1 1-n", lambda i, j, n: j if i == 1 else band(i - 1, 1 - i, 0)(i, j, n), same),
    "last row": ("-a_1 a_1 0 ... 0 0; 0 -a_2 a_2 ... 0 0; ...; 0 0 0 ... -a_n a_n; 1 1 1 ... 1 1", lambda i, j, n: 1 if i == n + 1 else band(0, -A(i), A(i))(i, j, n), lambda n: n + 1),
    "indexed band": ("x_1 0 ... 0 a_1; -1 x_2 ... 0 a_2; ...; 0 0 ... x_(n-1) a_(n-1); 0 0 ... -1 a_n", lambda i, j, n: A(i) if j == n else band(-1, X(i), 0)(i, j, n), same),
    "counted band": ("1 0 0 ... 0 1; -1 2 0 ... 0 1; 0 -1 3 ... 0 1; ...; 0 0 0 ... n-1 1; 0 0 0 ... -1 1", lambda i, j, n: 1 if j == n else band(-1, i, 0)(i, j, n), same),
    "two sides": ("x a a ... a; b x a ... a; b b x ... a; ...; b b b ... x", lambda i, j, n: x if i == j else a if j > i else b, same),
    "least": ("1 1 1 ... 1; 1 2 2 ... 2; 1 2 3 ... 3; ...; 1 2 3 ... n", lambda i, j, n: min(i, j), same),
}  # fmt: skip
