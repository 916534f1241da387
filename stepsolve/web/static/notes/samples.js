// Notes to try the checker on. One step is wrong.

const matrix = (a, b, c, d) => String.raw`\begin{bmatrix} ${a} & ${b} \\ ${c} & ${d} \end{bmatrix}`;
const given = `$A = ${matrix(1, 2, 3, 4)}$`;
const determinant = String.raw`$$|A| = 1 \times 4 - 2 \times 3 = -2$$`;
const adjugate = `$$A^{*} = ${matrix(4, -3, -2, 1)}$$`;
const inverse = String.raw`$$A^{-1} = \frac{1}{|A|} A^{*} = ${matrix(-2, 1.5, 1, -0.5)}$$`;

export const SAMPLES = {
  zh: ["# 示例：求逆矩阵", `设 ${given}，先求行列式：`, determinant, "再写出伴随矩阵：", adjugate, "所以", inverse, ""].join("\n\n"),
  en: ["# A sample: an inverse", `Let ${given}. Its determinant is`, determinant, "and its adjugate is", adjugate, "Therefore", inverse, ""].join("\n\n"),
};
