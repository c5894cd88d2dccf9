/* math.c: the math module. */
#include "runtime/python/math.h"
#include "front/python/library.h"

#define NOT_A_NUMBER(name) FO_PY_RAISES("math." #name "(x: None|str) -> raises TypeError")

#define UNARY(name, result)                                                                        \
    FO_PY_RUNS("math." #name "(x: int|float) -> " #result, fo_py_##name), NOT_A_NUMBER(name)

#define BINARY(name, routine)                                                                      \
    FO_PY_RUNS("math." #name "(x: int|float, y: int|float) -> float", routine),                    \
        FO_PY_RAISES("math." #name "(x: None|str, y: any) -> raises TypeError"),                   \
        FO_PY_RAISES("math." #name "(x: float, y: None|str) -> raises TypeError")

#define LIBM_ROW(name, error) UNARY(name, float),

static const fo_py_function functions[] = {
    FO_PY_LIBM_FUNCTIONS(LIBM_ROW) /* from sqrt to erfc */
    UNARY(log, float),
    FO_PY_RUNS("math.log(x: int|float, base: int|float) -> float", fo_py_log_in_base),
    FO_PY_RAISES("math.log(x: None|str, base: any) -> raises TypeError"),
    UNARY(log2, float),
    UNARY(log10, float),
    UNARY(radians, float),
    UNARY(degrees, float),
    UNARY(isnan, bool),
    UNARY(isinf, bool),
    UNARY(isfinite, bool),
    BINARY(atan2, fo_py_atan2),
    BINARY(hypot, fo_py_hypot),
    BINARY(fmod, fo_py_fmod),
    BINARY(copysign, fo_py_copysign),
    FO_PY_RUNS("math.floor(x: float) -> int", fo_py_floor),
    NOT_A_NUMBER(floor),
    FO_PY_RUNS("math.ceil(x: float) -> int", fo_py_ceil),
    NOT_A_NUMBER(ceil),
    NOT_A_NUMBER(trunc),
    NOT_A_NUMBER(fabs),
    FO_PY_RUNS("math.isclose(a: int|float, b: int|float, *, rel_tol: int|float|missing, "
               "abs_tol: int|float|missing) -> bool",
               fo_py_isclose),
    FO_PY_RUNS("math.gcd(a: int, b: int) -> int", fo_py_gcd),
    FO_PY_RUNS("math.isqrt(n: int) -> int", fo_py_isqrt),
    FO_PY_RUNS("math.factorial(n: int) -> int", fo_py_factorial),
};

FO_PY_FAMILY(math, "math", "runtime/python/math.h", functions);
