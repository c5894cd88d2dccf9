/* comparison.c: the comparisons, and the rows that take what no other family does. */
#include "front/python/library.h"

/* Of equal arguments, or beside a NaN, the first wins. */
static bool fold_extreme(fo_py *py, const char *beats, size_t count, const fo_py_argument *args,
                         fo_py_value *out) {
    if (count < 2 || args[count - 1].keyword) return false;
    fo_py_argument best = args[0];
    for (size_t i = 1; i < count; i++) {
        fo_reg is_better = fo_py_truth(py, FO_PY_OP(py, beats, args[i], best));
        best.value.type = fo_py_union(best.value.type, args[i].value.type);
        best.value.reg =
            best.value.type.tags == PY_INT
                ? fo_py_run(py, "runtime/python/operators.h", "fo_py_choose_int", FO_OBJECT,
                            FO_REGS(is_better, args[i].value.reg, best.value.reg))
                : fo_ir_select(fo_py_ir(py), is_better, args[i].value.reg, best.value.reg);
    }
    /* Nothing can be ordered with None. */
    *out = (fo_py_value){best.value.reg, fo_py_only(py, best.value.type, PY_ANY & ~PY_NONE)};
    return true;
}

static bool take_min(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out) {
    return fold_extreme(py, "operator.lt", count, args, out);
}

static bool take_max(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out) {
    return fold_extreme(py, "operator.gt", count, args, out);
}

/* Any value but an object of the user's, which may compare in its own way. */
#define DATA                                                                                       \
    "None|int|float|str|bytes|tuple|list|dict|set|view|range|date|datetime|time|timedelta|"        \
    "Decimal|Match"

#define TEST(name, operands, kind)                                                                 \
    FO_PY_RUNS("operator." #name "(a: " operands ", b: " operands ") -> bool",                     \
               fo_py_##name##_##kind)

#define EQUALITY(name)                                                                             \
    TEST(name, "int", ints), TEST(name, "int|float", numbers), TEST(name, "bytes", texts),         \
        FO_PY_RUNS("operator." #name "(a: None|str, b: " DATA ") -> bool", fo_py_##name##_texts),  \
        FO_PY_RUNS("operator." #name "(a: " DATA ", b: None|str) -> bool", fo_py_##name##_texts)

#define ORDER(name)                                                                                \
    TEST(name, "int", ints), TEST(name, "int|float", numbers), TEST(name, "str", texts),           \
        FO_PY_RAISES("operator." #name "(a: None, b: " DATA ") -> raises TypeError"),              \
        FO_PY_RAISES("operator." #name "(a: " DATA ", b: None) -> raises TypeError")

static const fo_py_function functions[] = {
    EQUALITY(eq),
    EQUALITY(ne),
    ORDER(lt),
    ORDER(le),
    ORDER(gt),
    ORDER(ge),
    FO_PY_TAKES("min(a: any, b: any, ...) -> a|b", take_min),
    FO_PY_TAKES("max(a: any, b: any, ...) -> a|b", take_max),
};

FO_PY_FAMILY(comparison, "Comparison", "runtime/python/operators.h", functions);

#define MISMATCH(name, a, b)                                                                       \
    FO_PY_RAISES("operator." #name "(a: " a ", b: " b ") -> raises TypeError")
#define PLAIN "None|int|float|str|tuple|list"

static const fo_py_function fallbacks[] = {
    TEST(eq, DATA, values),
    TEST(ne, DATA, values),
    TEST(lt, DATA, values),
    TEST(le, DATA, values),
    TEST(gt, DATA, values),
    TEST(ge, DATA, values),
    MISMATCH(add, PLAIN, PLAIN),
    MISMATCH(sub, PLAIN, PLAIN),
    MISMATCH(mul, PLAIN, PLAIN),
    MISMATCH(truediv, PLAIN, PLAIN),
    MISMATCH(floordiv, PLAIN, PLAIN),
    MISMATCH(getitem, "None|int|float", "any"),
    MISMATCH(getitem, "list", "None|float|str"),
    MISMATCH(contains, "None|int|float", "any"),
    FO_PY_RAISES("operator.getslice(a: None|int|float, start: any, stop: any, step: any) -> raises "
                 "TypeError"),
    FO_PY_RAISES("operator.setitem(a: None|int|float|str|tuple, index: any, item: any) -> raises "
                 "TypeError"),
    FO_PY_RAISES("len(x: None|int|float) -> raises TypeError"),
};

FO_PY_FAMILY(fallback, "Any value", "runtime/python/operators.h", fallbacks);
