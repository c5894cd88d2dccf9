/* decimal.c: decimal.Decimal. */
#include "front/python/library.h"

#define MIXED(name, other, result, routine)                                                        \
    FO_PY_RUNS("operator." #name "(a: Decimal, b: " other ") -> " result, routine),                \
        FO_PY_RUNS("operator." #name "(a: " other ", b: Decimal) -> " result, routine)

#define ARITHMETIC(name)                                                                           \
    MIXED(name, "int|Decimal", "Decimal", fo_py_##name##_decimals),                                \
        FO_PY_RAISES("operator." #name "(a: Decimal, b: None|float|str) -> raises TypeError"),     \
        FO_PY_RAISES("operator." #name "(a: None|float, b: Decimal) -> raises TypeError")

#define TESTS(other, kind)                                                                         \
    MIXED(eq, other, "bool", fo_py_eq_##kind), MIXED(ne, other, "bool", fo_py_ne_##kind),          \
        MIXED(lt, other, "bool", fo_py_lt_##kind), MIXED(le, other, "bool", fo_py_le_##kind),      \
        MIXED(gt, other, "bool", fo_py_gt_##kind), MIXED(ge, other, "bool", fo_py_ge_##kind)

static const fo_py_function arithmetic[] = {
    FO_PY_RUNS("decimal.Decimal(value: int|Decimal|missing) -> Decimal", fo_py_int_to_decimal),
    FO_PY_RAISES("decimal.Decimal(value: None|bytes|dict) -> raises TypeError"),
    ARITHMETIC(add),
    ARITHMETIC(sub),
    ARITHMETIC(mul),
    ARITHMETIC(truediv),
    ARITHMETIC(floordiv),
    ARITHMETIC(mod),
    TESTS("int|Decimal", decimals),
    FO_PY_RUNS("operator.pow(a: Decimal, b: int) -> Decimal", fo_py_pow_decimal),
    FO_PY_RUNS("operator.truth(x: Decimal) -> bool", fo_py_decimal_truth),
    FO_PY_RUNS("operator.neg(x: Decimal) -> Decimal", fo_py_neg_decimal),
    FO_PY_RUNS("abs(x: Decimal) -> Decimal", fo_py_abs_decimal),
    FO_PY_RUNS("int(x: Decimal) -> int", fo_py_trunc_decimal),
    FO_PY_RUNS("math.trunc(x: Decimal) -> int", fo_py_trunc_decimal),
    FO_PY_RUNS("math.floor(x: Decimal) -> int", fo_py_floor_decimal),
    FO_PY_RUNS("math.ceil(x: Decimal) -> int", fo_py_ceil_decimal),
    FO_PY_RUNS("round(number: Decimal) -> int", fo_py_nearest_int),
    FO_PY_RUNS("round(/, number: Decimal, ndigits: int) -> Decimal", fo_py_round_decimal),
    FO_PY_RUNS("Decimal.quantize(self: Decimal, /, exp: int|Decimal, rounding: str|None|missing) "
               "-> Decimal",
               fo_py_quantize),
    FO_PY_RUNS("Decimal.to_integral_value(self: Decimal, /, rounding: str|None|missing) -> Decimal",
               fo_py_to_integral),
    FO_PY_RUNS("Decimal.normalize(self: Decimal) -> Decimal", fo_py_normalize_decimal),
};

FO_PY_FAMILY(decimal, "decimal", "runtime/python/decimal.h", arithmetic);

static const fo_py_function conversions[] = {
    FO_PY_RUNS("decimal.Decimal(value: str) -> Decimal", fo_py_parse_decimal),
    FO_PY_RUNS("decimal.Decimal(value: float) -> Decimal", fo_py_float_to_decimal),
    FO_PY_RUNS("float(x: Decimal) -> float", fo_py_decimal_to_float),
    FO_PY_RUNS("str(x: Decimal) -> str", fo_py_decimal_str),
    FO_PY_RUNS("repr(x: Decimal) -> str", fo_py_decimal_repr),
    FO_PY_RUNS("format(x: Decimal, spec: str) -> str", fo_py_format_decimal),
    TESTS("float", with_float),
};

FO_PY_FAMILY(decimal_text, "decimal", "runtime/python/decimal_text.h", conversions);
