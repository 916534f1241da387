"""Why a scalar cannot be conjugated, or split into cases."""

MESSAGES = {
    "value.may-not-be-real": (
        "{value} 未必是实数，无法确定它的共轭",
        "{value} may not be real, so its conjugate is not known",
    ),
    "cases.complex": (
        "需要讨论 {factor} 是否为零，但它含有多个参数且系数不是实数，无法分情形；请给部分参数代入具体的数。",
        "The cases turn on whether {factor} is zero, and it has several parameters and coefficients that are not real, so they cannot be stated; put in numbers for some of the parameters.",
    ),
}
