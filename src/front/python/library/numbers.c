/* numbers.c: the operators and built-ins of bool, int and float. */
#include "front/python/library.h"

static fo_py_value lower_bool(const fo_py_call_site *call) {
    return fo_py_from_bool(call->py, fo_py_truth(call->py, call->args[0]));
}

static fo_py_value lower_divmod(const fo_py_call_site *call) {
    fo_py_argument a = {call->args[0], NULL}, b = {call->args[1], NULL};
    fo_py_value parts[2];
    parts[0] = FO_PY_OP(call->py, "operator.floordiv", a, b);
    parts[1] = FO_PY_OP(call->py, "operator.mod", a, b);
    return fo_py_build(call->py, call->function, FO_PY_TUPLE, 2, parts, NULL);
}

/* A row takes fewer than 2^35 steps, since its loops spend fuel. So an int that starts within 2^62
 * of zero, and only ever moves by this much at once, cannot overflow. */
enum { LARGEST_STEP = 1 << 24 };

static bool is_step(const fo_py *py, const fo_py_type *type) {
    FO_EACH_ORIGIN (origin, py, type) {
        int64_t value = fo_node_int(fo_node_at(origin->constant, 1), INT64_MAX);
        if (value < -LARGEST_STEP || value > LARGEST_STEP) return false;
    }
    return !(type->vague & PY_INT);
}

static fo_py_value lower_step(const fo_py_call_site *call, const char *checked, const char *plain) {
    fo_py *py = call->py;
    const fo_py_value *a = &call->args[0], *b = &call->args[1];
    if (a->type.is_large || b->type.is_large || !(is_step(py, &a->type) || is_step(py, &b->type)))
        return (fo_py_value){fo_py_run(py, call->file, checked, FO_OBJECT, FO_REGS(a->reg, b->reg)),
                             call->result};
    return (fo_py_value){fo_ir_call(fo_py_ir(py), (fo_routine){call->file, plain, 0}, FO_OBJECT, 0,
                                    FO_REGS(a->reg, b->reg)),
                         fo_py_count_type()};
}

static fo_py_value lower_add(const fo_py_call_site *call) {
    return lower_step(call, "fo_py_add_ints", "fo_py_add_counts");
}
static fo_py_value lower_sub(const fo_py_call_site *call) {
    return lower_step(call, "fo_py_sub_ints", "fo_py_sub_counts");
}

#define OF_FLOATS(name)                                                                            \
    FO_PY_RUNS("operator." #name "(a: int|float, b: int|float) -> float", fo_py_##name##_floats),  \
        NOT_OF_NONE(name)

#define ARITHMETIC(name, of_ints)                                                                  \
    FO_PY_RUNS("operator." #name "(a: int, b: int) -> " #of_ints, fo_py_##name##_ints),            \
        OF_FLOATS(name)

#define STEP(name)                                                                                 \
    FO_PY_LOWERS("operator." #name "(a: int, b: int) -> int", lower_##name), OF_FLOATS(name)

#define BITWISE(name, routine)                                                                     \
    FO_PY_RUNS("operator." #name "(a: bool, b: bool) -> bool", routine),                           \
        FO_PY_RUNS("operator." #name "(a: int, b: int) -> int", routine), NOT_OF_NONE(name)

#define NOT_OF_NONE(name)                                                                          \
    FO_PY_RAISES("operator." #name "(a: None|int|float, b: None|int|float) -> raises TypeError")

#define NOT_A_NUMBER "None|str|tuple|list|dict"

static const fo_py_function functions[] = {
    STEP(add),
    STEP(sub),
    ARITHMETIC(mul, int),
    ARITHMETIC(truediv, float),
    ARITHMETIC(floordiv, int),
    ARITHMETIC(mod, int),
    BITWISE(and_, fo_py_bit_and),
    BITWISE(or_, fo_py_bit_or),
    BITWISE(xor, fo_py_bit_xor),
    FO_PY_RUNS("operator.lshift(a: int, b: int) -> int", fo_py_lshift),
    NOT_OF_NONE(lshift),
    FO_PY_RUNS("operator.rshift(a: int, b: int) -> int", fo_py_rshift),
    NOT_OF_NONE(rshift),
    FO_PY_RUNS("operator.invert(x: int) -> int", fo_py_invert),
    FO_PY_RUNS("operator.neg(x: int) -> int", fo_py_neg_int),
    FO_PY_RUNS("operator.neg(x: float) -> float", fo_py_neg_float),
    FO_PY_RAISES("operator.neg(x: None|str) -> raises TypeError"),
    FO_PY_RUNS("operator.pos(x: int) -> int", fo_py_plain_int),
    FO_PY_RUNS("operator.pos(x: float) -> float", fo_py_to_float),
    FO_PY_RUNS("abs(x: int) -> int", fo_py_abs_int),
    FO_PY_RUNS("abs(x: float) -> float", fo_py_abs_float),
    FO_PY_RAISES("abs(x: " NOT_A_NUMBER ") -> raises TypeError"),
    FO_PY_LOWERS("divmod(a: None|int|float, b: None|int|float) -> tuple(int|float, int|float)",
                 lower_divmod),
    FO_PY_LOWERS("bool(x: any) -> bool", lower_bool),
    FO_PY_RUNS("int(x: int|missing) -> int", fo_py_plain_int),
    FO_PY_RUNS("int(x: float) -> int", fo_py_float_to_int),
    FO_PY_RAISES("int(x: None|tuple|list|dict) -> raises TypeError"),
    FO_PY_RUNS("float(x: int|float|missing) -> float", fo_py_to_float),
    FO_PY_RAISES("float(x: None|tuple|list|dict) -> raises TypeError"),
    FO_PY_RUNS("int.bit_length(self: int) -> int", fo_py_bit_length),
    FO_PY_RUNS("int.bit_count(self: int) -> int", fo_py_bit_count),
    FO_PY_RUNS("float.is_integer(self: float) -> bool", fo_py_is_integer),
    FO_PY_RUNS("math.fabs(x: int|float) -> float", fo_py_abs_float),
    FO_PY_RUNS("math.floor(x: int) -> int", fo_py_plain_int),
    FO_PY_RUNS("math.ceil(x: int) -> int", fo_py_plain_int),
    FO_PY_RUNS("math.trunc(x: int) -> int", fo_py_plain_int),
    FO_PY_RUNS("math.trunc(x: float) -> int", fo_py_float_to_int),
    FO_PY_RUNS("sum.error(total: float, item: int|float) -> float", fo_py_sum_error),
};

FO_PY_FAMILY(numbers, "Numbers", "runtime/python/numbers.h", functions);

/* With a constant exponent the type of the result is known. */
static fo_py_value lower_power_of_ints(const fo_py_call_site *call) {
    const fo_node *exponent = fo_py_constant_of(call->py, call->args[1]);
    bool is_natural = fo_node_int(fo_node_at(exponent, 1), -1) >= 0;
    fo_reg power =
        fo_py_run(call->py, call->file, is_natural ? "fo_py_natural_power" : "fo_py_pow_ints",
                  FO_OBJECT, FO_REGS(call->args[0].reg, call->args[1].reg));
    return (fo_py_value){power, is_natural ? fo_py_vague(PY_INT) : call->result};
}

#define POWER(name)                                                                                \
    FO_PY_LOWERS(name "(a: int, b: int) -> int|float", lower_power_of_ints),                       \
        FO_PY_RUNS(name "(a: int|float, b: int|float) -> float", fo_py_pow_floats),                \
        FO_PY_RAISES(name "(a: None|int|float|str, b: None|int|float|str) -> raises TypeError")

static const fo_py_function powers[] = {
    POWER("operator.pow"),
    POWER("pow"),
    FO_PY_RUNS("pow(base: int, exp: int, mod: int) -> int", fo_py_modular_power),
    FO_PY_RUNS("math.pow(x: int|float, y: int|float) -> float", fo_py_math_pow),
    FO_PY_RAISES("math.pow(x: None|int|float|str, y: None|int|float|str) -> raises TypeError"),
};

FO_PY_FAMILY(powers, "Numbers", "runtime/python/powers.h", powers);

static const fo_py_function rounding[] = {
    FO_PY_RUNS("round(/, number: int, ndigits: int|None|missing) -> int", fo_py_round_int),
    FO_PY_RUNS("round(/, number: float, ndigits: None|missing) -> int", fo_py_round_to_int),
    FO_PY_RUNS("round(/, number: float, ndigits: int) -> float", fo_py_round_float),
    FO_PY_RAISES("round(/, number: " NOT_A_NUMBER ", ndigits: any|missing) -> raises TypeError"),
};

FO_PY_FAMILY(rounding, "Numbers", "runtime/python/rounding.h", rounding);
