/* dicts.c: dict and its views, Counter and defaultdict. */
#include "front/python/library.h"
#include "runtime/python/dict.h"

#define FILE_NAME "runtime/python/mappings.h"

/* The `facts` of the places that make a Counter, and of those that make a defaultdict. */
static char counter_facts, defaulting_facts;

static fo_py_value new_dict(fo_py *py, fo_py_origin *origin, int kind) {
    fo_ir *ir = fo_py_ir(py);
    fo_reg tag = fo_ir_const(ir, FO_I32, FO_PY_DICT), extra = fo_ir_const(ir, FO_I32, kind);
    return (fo_py_value){
        fo_py_run(py, FILE_NAME, "fo_py_new_table", FO_OBJECT, FO_REGS(tag, extra)),
        fo_py_type_of(origin)};
}

static size_t count_positional(size_t count, const fo_py_argument *args) {
    while (count > 0 && args[count - 1].keyword) count--;
    return count;
}

static void set_keywords(fo_py *py, fo_py_value dict, size_t count, const fo_py_argument *args) {
    for (size_t i = count_positional(count, args); i < count; i++) {
        const char *keyword = args[i].keyword;
        fo_py_value key = fo_py_text_constant(py, keyword, "str", fo_str_of(keyword));
        FO_PY_OP(py, "operator.setitem", {dict, NULL}, {key, NULL}, {args[i].value, NULL});
    }
}

static bool take_dict_of_keywords(fo_py *py, size_t count, const fo_py_argument *args,
                                  fo_py_value *out) {
    size_t positional = count_positional(count, args);
    if (positional == count) return false;
    *out = fo_py_call_named(py, "dict", positional, args);
    set_keywords(py, *out, count, args);
    return true;
}

static bool take_counter(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out) {
    if (count > 1 || count_positional(count, args) != count) return false;
    fo_py_origin *origin = fo_py_origin_here(py, &counter_facts, FO_PY_DICT);
    origin->facts = &counter_facts;
    fo_py_widen(py, &origin->value, fo_py_vague(PY_INT));
    *out = new_dict(py, origin, FO_PY_COUNTER);
    if (count == 1) FO_PY_OP(py, "Counter.update", {*out, NULL}, args[0]);
    return true;
}

static bool is_surely_counter(const fo_py *py, fo_py_value value) {
    FO_EACH_ORIGIN (origin, py, &value.type)
        if (origin->tag == FO_PY_DICT && origin->facts != &counter_facts) return false;
    return value.type.tags & PY_DICT;
}

/* A Counter's update() adds to its counts. One that reaches the plain rows defers. */
static bool take_update(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out) {
    size_t positional = count_positional(count, args);
    if (positional == 0) return false;
    if (is_surely_counter(py, args[0].value)) {
        *out = fo_py_call_named(py, "Counter.update", count, args);
        return true;
    }
    if (positional == count) return false;
    *out = fo_py_call_named(py, "dict.update", positional, args);
    set_keywords(py, args[0].value, count, args);
    return true;
}

static bool take_defaultdict(fo_py *py, size_t count, const fo_py_argument *args,
                             fo_py_value *out) {
    static const fo_py_tag factories[] = {FO_PY_BOOL, FO_PY_INT,  FO_PY_FLOAT, FO_PY_STR,
                                          FO_PY_LIST, FO_PY_DICT, FO_PY_SET};
    if (count != 1 || args[0].keyword) return false;
    const fo_node *factory = fo_py_constant_of(py, args[0].value);
    for (size_t i = 0; fo_node_is(factory, "builtin") && i < FO_COUNT(factories); i++) {
        fo_py_tag tag = factories[i];
        if (!fo_node_is(fo_node_at(factory, 1), fo_py_tag_name(tag))) continue;
        fo_py_origin *origin = fo_py_origin_here(py, factory, FO_PY_DICT);
        origin->facts = &defaulting_facts;
        fo_py_widen(py, &origin->value,
                    tag < FO_PY_TUPLE ? fo_py_vague(1U << tag)
                                      : fo_py_type_of(fo_py_origin_here(py, &factories[i], tag)));
        *out = new_dict(py, origin, FO_PY_DEFAULTING + (int)tag);
        return true;
    }
    return false;
}

/* Reading a defaultdict may add the key. */
static fo_py_value lower_item(const fo_py_call_site *call) {
    FO_EACH_ORIGIN (origin, call->py, &call->args[0].type)
        if (origin->facts == &defaulting_facts)
            fo_py_widen(call->py, &origin->item, call->args[1].type);
    return (fo_py_value){fo_py_run(call->py, call->file, "fo_py_dict_item", FO_OBJECT,
                                   FO_REGS(call->args[0].reg, call->args[1].reg)),
                         call->result};
}

/* A generator may look at the dict while it grows. */
static fo_py_value lower_lazy_update(const fo_py_call_site *call) {
    return FO_PY_OP(call->py, "lazily.update_dict", {call->args[0], NULL}, {call->args[1], NULL});
}

static fo_py_value lower_lazy_count(const fo_py_call_site *call) {
    return FO_PY_OP(call->py, "lazily.count", {call->args[0], NULL}, {call->args[1], NULL});
}

static const fo_py_function functions[] = {
    FO_PY_TAKES("dict(other: dict|iterable|missing, ...) -> dict", take_dict_of_keywords),
    FO_PY_RUNS("dict() -> dict[never, never]", fo_py_new_dict),
    FO_PY_RUNS("dict(other: dict) -> dict[other.item, other.value]", fo_py_dict_of),
    FO_PY_RUNS("dict(pairs: iterable) -> dict[pairs.item.0, pairs.item.1]", fo_py_dict_of),
    FO_PY_RUNS("dict.fromkeys(keys: iterable, value: any) -> dict[keys.item, value]",
               fo_py_dict_fromkeys),
    FO_PY_RUNS("dict.fromkeys(keys: iterable, value: missing) -> dict[keys.item, None]",
               fo_py_dict_fromkeys),
    FO_PY_RUNS("len(x: dict|set|view) -> count", fo_py_table_len),
    FO_PY_RUNS("operator.truth(x: dict|set|view) -> bool", fo_py_table_truth),
    FO_PY_RUNS("operator.contains(self: dict|set, key: any) -> bool", fo_py_has_key),
    FO_PY_RUNS("operator.contains(self: view, item: any) -> bool", fo_py_view_contains),
    FO_PY_LOWERS("operator.getitem(self: dict, key: any) -> self.value", lower_item),
    FO_PY_RUNS("operator.setitem(self: dict, key: any, value: any) -> None; self.item += key; "
               "self.value += value",
               fo_py_dict_set),
    FO_PY_RUNS("operator.delitem(self: dict, key: any) -> None; self changes", fo_py_dict_delitem),
    FO_PY_RUNS("operator.eq(a: dict, b: dict) -> bool", fo_py_eq_dicts),
    FO_PY_RUNS("operator.ne(a: dict, b: dict) -> bool", fo_py_ne_dicts),
    FO_PY_RUNS("operator.or_(a: dict, b: dict) -> dict[a.item|b.item, a.value|b.value]",
               fo_py_dict_or),
    FO_PY_RUNS("operator.ior(self: dict, other: dict) -> self; self.item += other.item; "
               "self.value += other.value",
               fo_py_dict_ior),
    FO_PY_RUNS("dict.get(self: dict, key: any, default: any) -> self.value|default",
               fo_py_dict_get),
    FO_PY_RUNS("dict.get(self: dict, key: any, default: missing) -> self.value|None",
               fo_py_dict_get),
    FO_PY_RUNS("dict.setdefault(self: dict, key: any, default: any) -> self.value|default; "
               "self.item += key; self.value += default",
               fo_py_dict_setdefault),
    FO_PY_RUNS("dict.setdefault(self: dict, key: any, default: missing) -> self.value|None; "
               "self.item += key; self.value += None",
               fo_py_dict_setdefault),
    FO_PY_RUNS("dict.pop(self: dict, key: any, default: any) -> self.value|default; self changes",
               fo_py_dict_pop),
    FO_PY_RUNS("dict.pop(self: dict, key: any, default: missing) -> self.value; self changes",
               fo_py_dict_pop),
    FO_PY_RUNS("dict.popitem(self: dict) -> tuple(self.item, self.value); self changes",
               fo_py_dict_popitem),
    FO_PY_RUNS("dict.clear(self: dict) -> None; self changes", fo_py_dict_clear),
    FO_PY_RUNS("dict.copy(self: dict) -> dict[self.item, self.value]", fo_py_dict_copy),
    FO_PY_TAKES("dict.update(self: dict, other: dict|iterable|missing, ...) -> None", take_update),
    FO_PY_RUNS("dict.update(self: dict) -> None", fo_py_require_no_counter),
    FO_PY_RUNS("dict.update(self: dict, other: dict) -> None; self.item += other.item; "
               "self.value += other.value",
               fo_py_dict_update),
    FO_PY_LOWERS("dict.update(self: dict, pairs: static) -> None", lower_lazy_update),
    FO_PY_RUNS("dict.update(self: dict, pairs: iterable) -> None; self.item += pairs.item.0; "
               "self.value += pairs.item.1",
               fo_py_dict_update),
    FO_PY_RUNS("dict.keys(self: dict) -> view[self.item]", fo_py_dict_keys),
    FO_PY_RUNS("dict.values(self: dict) -> view[self.value]", fo_py_dict_values),
    FO_PY_RUNS("dict.items(self: dict) -> view[tuple(self.item, self.value)]", fo_py_dict_items),
    FO_PY_RUNS("loop.start(x: dict|view) -> int", fo_py_table_start),
    FO_PY_RUNS("loop.item(x: dict|view, position: int) -> x.item|missing", fo_py_table_item),
    FO_PY_RUNS("loop.advance(x: dict|view, position: int, item: any) -> int", fo_py_table_advance),
    FO_PY_TAKES("collections.defaultdict(factory: static) -> dict", take_defaultdict),
    FO_PY_TAKES("collections.Counter(items: iterable|None|missing) -> dict", take_counter),
    FO_PY_RUNS("Counter.update(self: dict, items: None) -> None", fo_py_counter_update),
    FO_PY_RUNS("Counter.update(self: dict, items: dict) -> None; self.item += items.item",
               fo_py_counter_update),
    FO_PY_LOWERS("Counter.update(self: dict, items: static) -> None", lower_lazy_count),
    FO_PY_RUNS("Counter.update(self: dict, items: iterable) -> None; self.item += items.item",
               fo_py_counter_update),
    FO_PY_RUNS("Counter.require(self: dict) -> None", fo_py_require_counter),
};

FO_PY_FAMILY(dicts, "Dicts", FILE_NAME, functions);
