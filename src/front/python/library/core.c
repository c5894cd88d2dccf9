/* core.c: truth, identity, classes, and loops over the sequences. */
#include "front/python/library.h"
#include "front/python/state.h"

#include <string.h>

enum { MOST_CLASSES = 16 };

/* `exact` is what type() can tell: a dict may be a Counter, a set frozen, and a record of any
 * class. */
#define CLASS(name, exact, derived) {name, "(builtin \"" name "\")", exact, (exact) | (derived)}
static const struct {
    const char *name, *constant;
    fo_py_tags exact, instances;
} classes[] = {
    CLASS("NoneType", PY_NONE, 0),
    CLASS("bool", PY_BOOL, 0),
    CLASS("int", PY_INT, PY_BOOL),
    CLASS("float", PY_FLOAT, PY_FLOAT64),
    CLASS("str", PY_STR, 0),
    CLASS("bytes", PY_BYTES, 0),
    CLASS("tuple", PY_TUPLE, PY_RECORD),
    CLASS("list", PY_LIST, 0),
    CLASS("dict", 0, PY_DICT),
    CLASS("range", PY_RANGE, 0),
    CLASS("datetime.date", PY_DATE, PY_DATETIME),
    CLASS("datetime.datetime", PY_DATETIME, 0),
    CLASS("datetime.time", PY_TIME, 0),
    CLASS("datetime.timedelta", PY_TIMEDELTA, 0),
    CLASS("decimal.Decimal", PY_DECIMAL, 0),
    CLASS("numbers.Number", 0,
          PY_BOOL | PY_INT | PY_FLOAT | PY_DECIMAL | (PY_NUMPY_SCALAR & ~PY_BOOL_)),
    CLASS("numpy.float64", PY_FLOAT64, 0),
    CLASS("numpy.int64", PY_INT64, 0),
    CLASS("numpy.int32", PY_INT32, 0),
    CLASS("numpy.bool_", PY_BOOL_, 0),
    CLASS("numpy.floating", 0, PY_FLOAT64),
    CLASS("numpy.integer", 0, PY_INT64 | PY_INT32),
    CLASS("numpy.number", 0, PY_NUMPY_SCALAR & ~PY_BOOL_),
    CLASS("numpy.generic", 0, PY_NUMPY_SCALAR),
    CLASS("numpy.ndarray", PY_NDARRAY, 0),
    CLASS("pyspark.ml.linalg.DenseVector", PY_DENSE, 0),
    CLASS("pyspark.ml.linalg.SparseVector", PY_SPARSE, 0),
    CLASS("pyspark.ml.linalg.Vector", 0, PY_DENSE | PY_SPARSE),
    CLASS("np.generic", 0, PY_NUMPY_SCALAR), /* the library's own, whose mention needs no NumPy */
    CLASS("np.int32", 0, PY_INT32),
    CLASS("np.vector", 0, PY_VECTOR),
    CLASS("exception", 0, PY_EXCEPTION),
    CLASS("bytearray", 0, 0),
    CLASS("complex", 0, 0),
};

static fo_py_value known_bool(fo_py *py, bool truth) {
    return fo_py_literal(py, truth ? "(bool 1)" : "(bool 0)");
}

/* A constant where the types decide it, so that the branch which it rules out is not compiled. */
static fo_py_value has_tags(fo_py *py, fo_py_value value, fo_py_tags tags) {
    if (!(value.type.tags & tags) || !(value.type.tags & ~tags))
        return known_bool(py, value.type.tags & tags);
    return fo_py_from_bool(py, fo_py_test_tags(py, value, tags));
}

static fo_py_value negate(fo_py *py, fo_py_value value) {
    const fo_node *constant = fo_py_constant_of(py, value);
    if (!value.type.tags) return value;
    if (value.type.tags == PY_NONE) return known_bool(py, true);
    if (fo_node_is(constant, "bool"))
        return known_bool(py, !fo_node_int(fo_node_at(constant, 1), 0));
    return fo_py_from_bool(py, fo_ir_not(fo_py_ir(py), fo_py_truth(py, value)));
}

static fo_py_value lower_not(const fo_py_call_site *call) {
    return negate(call->py, call->args[0]);
}

static bool is_builtin(const fo_py *py, fo_py_value value) {
    return fo_node_is(fo_py_constant_of(py, value), "builtin");
}

static bool share_an_origin(const fo_py_type *a, const fo_py_type *b) {
    for (size_t i = 0; i < FO_COUNT(a->origins); i++)
        if (a->origins[i] & b->origins[i]) return true;
    return false;
}

/* Whether two equal numbers or strings are one object is CPython's own affair. */
static fo_py_value lower_is(const fo_py_call_site *call) {
    fo_py *py = call->py;
    fo_py_value a = call->args[0], b = call->args[1];
    if (a.type.tags == PY_NONE || b.type.tags == PY_NONE)
        return has_tags(py, a.type.tags == PY_NONE ? b : a, PY_NONE);
    fo_py_tags shared = a.type.tags & b.type.tags;
    if (!shared) return known_bool(py, false);
    fo_py_tags unique =
        PY_NONE | PY_BOOL | (is_builtin(py, a) || is_builtin(py, b) ? PY_STATIC : 0);
    if (shared & ~unique) {
        fo_py_refuse(py, "`is` between two values of type %s is not supported; use ==",
                     fo_py_tags_name(shared & ~unique));
        return fo_py_dead_end(py);
    }
    const fo_py_origin *left = fo_py_sole_origin(py, &a.type),
                       *right = fo_py_sole_origin(py, &b.type);
    if (left && left == right) return known_bool(py, true);
    if (shared == PY_STATIC && !share_an_origin(&a.type, &b.type)) return known_bool(py, false);
    return fo_py_from_bool(py, fo_py_pure(py, "fo_py_is_same", FO_BOOL, FO_REGS(a.reg, b.reg)));
}

static fo_py_value lower_is_not(const fo_py_call_site *call) {
    return negate(call->py, lower_is(call));
}

/* `names` is of one class or several, as in "int|float". False if one is not known. */
static bool add_instances(const char *names, fo_py_value value, fo_py_tags *tags) {
    for (;; names++) {
        fo_str name = {names, strcspn(names, "|")};
        size_t i = 0;
        while (i < FO_COUNT(classes) && !fo_str_is(name, classes[i].name)) i++;
        if (i < FO_COUNT(classes))
            *tags |= classes[i].instances;
        else if (!fo_str_is(name, "set") || value.type.tags & PY_SET)
            return false;
        names += name.len;
        if (!*names) return true;
    }
}

static fo_py_value lower_isinstance(const fo_py_call_site *call) {
    fo_py *py = call->py;
    const fo_node *named[MOST_CLASSES];
    size_t count = fo_py_alternatives(py, call->args[1].type, named, MOST_CLASSES);
    fo_py_tags tags = 0;
    bool known = count > 0;
    FO_EACH_ORIGIN (origin, py, &call->args[0].type)
        known &= !fo_node_is(origin->constant, "object");
    for (size_t n = 0; known && n < count; n++)
        known = fo_node_is(named[n], "builtin") &&
                add_instances(fo_node_name(fo_node_at(named[n], 1)), call->args[0], &tags);
    if (known) return has_tags(py, call->args[0], tags);
    fo_py_refuse(py, "isinstance is supported only for constant, built-in classes");
    return fo_py_dead_end(py);
}

static fo_py_value lower_type(const fo_py_call_site *call) {
    fo_py_choice choice = fo_py_choose(call->py);
    for (size_t i = 0; i < FO_COUNT(classes); i++) {
        if (!(call->args[0].type.tags & classes[i].exact)) continue;
        fo_py_when_tags(&choice, call->args[0], classes[i].exact);
        fo_py_then(&choice, fo_py_literal(call->py, classes[i].constant));
    }
    return fo_py_chosen(&choice);
}

static fo_py_value lower_callable(const fo_py_call_site *call) {
    fo_py *py = call->py;
    FO_EACH_ORIGIN (origin, py, &call->args[0].type) {
        const fo_py_closure *closure = origin->closure;
        bool is_function = closure
                               ? closure->kind == FO_PY_FUNCTION || closure->kind == FO_PY_METHOD
                               : fo_node_is(origin->constant, "function") ||
                                     fo_node_is(origin->constant, "builtin");
        if (origin->tag == FO_PY_STATIC && !is_function)
            fo_py_refuse(py, "callable is not supported for this value");
    }
    return has_tags(py, call->args[0], PY_STATIC);
}

/* An object of the user's may define its own truth. */
static fo_py_value lower_static_truth(const fo_py_call_site *call) {
    FO_EACH_ORIGIN (origin, call->py, &call->args[0].type)
        if (fo_node_is(origin->constant, "object"))
            fo_py_refuse(call->py, "the truth of an object is not supported");
    return known_bool(call->py, true);
}

static fo_py_value lower_iter(const fo_py_call_site *call) {
    return fo_py_iterate(call->py, call->function, call->args[0]);
}

static fo_py_value lower_next(const fo_py_call_site *call) {
    fo_py *py = call->py;
    fo_py_choice choice = fo_py_choose(py);
    choice.next = fo_ir_label(fo_py_ir(py));
    fo_py_then(&choice, fo_py_next(py, call->args[0], choice.next));
    if (call->args[1].type.tags == PY_MISSING)
        fo_py_throw(py, FO_PY_StopIteration);
    else
        fo_py_then(&choice, call->args[1]);
    return fo_py_chosen(&choice);
}

// clang-format off
static const fo_py_function functions[] = {
    FO_PY_RUNS("operator.truth(x: None|int) -> bool", fo_py_truth_of_word),
    FO_PY_RUNS("operator.truth(x: float) -> bool", fo_py_truth_of_float),
    FO_PY_RUNS("operator.truth(x: str|bytes|tuple|range) -> bool", fo_py_truth_of_size),
    FO_PY_RUNS("operator.truth(x: list) -> bool", fo_py_truth_of_list),
    FO_PY_RUNS("operator.truth(x: exception|date|datetime|time|Match|digest) -> bool", fo_py_always_true),
    FO_PY_LOWERS("operator.truth(x: static) -> bool", lower_static_truth),
    FO_PY_LOWERS("operator.not_(x: any) -> bool", lower_not),
    FO_PY_LOWERS("operator.is_(a: any, b: any) -> bool", lower_is),
    FO_PY_LOWERS("operator.is_not(a: any, b: any) -> bool", lower_is_not),
    FO_PY_LOWERS("operator.eq(a: static, b: static) -> bool", lower_is),
    FO_PY_LOWERS("operator.ne(a: static, b: static) -> bool", lower_is_not),
    FO_PY_LOWERS("isinstance(x: any, classes: static|tuple) -> bool", lower_isinstance),
    FO_PY_LOWERS("type(x: any) -> static", lower_type),
    FO_PY_LOWERS("callable(x: any) -> bool", lower_callable),
    FO_PY_LOWERS("iter(x: any) -> static", lower_iter),
    FO_PY_LOWERS("next(iterator: static, default: any|missing) -> static", lower_next),

    FO_PY_RUNS("loop.start(x: str|bytes|tuple|list|range) -> int", fo_py_loop_start),
    FO_PY_RAISES("loop.start(x: None|int|float) -> raises TypeError"),
    FO_PY_RUNS("loop.item(x: str, at: int) -> str", fo_py_loop_str),
    FO_PY_RUNS("loop.item(x: bytes, at: int) -> count", fo_py_loop_bytes),
    FO_PY_RUNS("loop.item(x: range, at: int) -> count", fo_py_loop_range),
    FO_PY_RUNS("loop.item(x: tuple|list, at: int) -> x.item", fo_py_loop_sequence),
    FO_PY_RUNS("loop.advance(x: str, at: int, item: any) -> int", fo_py_loop_step_str),
    FO_PY_RUNS("loop.advance(x: bytes|tuple|list|range, at: int, item: any) -> int", fo_py_loop_step),

    FO_PY_RUNS("range(stop: int) -> range", fo_py_range),
    FO_PY_RUNS("range(start: int, stop: int, step: int|missing) -> range", fo_py_range3),
    FO_PY_RAISES("range(stop: None|float|str) -> raises TypeError"),
    FO_PY_RUNS("list() -> list", fo_py_empty_list),
    FO_PY_RUNS("list(x: range) -> list[count]", fo_py_list_of_range),
    FO_PY_RUNS("list(x: iterable) -> list[x.item]", fo_py_list_of),
    FO_PY_RAISES("list(x: None|int|float) -> raises TypeError"),
    FO_PY_RUNS("tuple() -> tuple", fo_py_empty_tuple),
    FO_PY_RUNS("tuple(x: iterable) -> tuple[x.item]", fo_py_tuple_of),
    FO_PY_RAISES("tuple(x: None|int|float) -> raises TypeError"),
    FO_PY_RUNS("list.append(self: list, item: any) -> None; self.item += item", fo_py_append),
};
// clang-format on

FO_PY_FAMILY(core, "The language", FO_PY_CORE, functions);
