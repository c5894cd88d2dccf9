/* sequences.c: tuples, records, lists and ranges, and sorting. */
#include "front/python/library.h"
#include "front/python/state.h"

/* A constant index into tuples of known length gives the type of that field alone. */
static fo_py_value lower_tuple_item(const fo_py_call_site *call) {
    const fo_node *constant = fo_py_constant_of(call->py, call->args[1]);
    int64_t index = fo_node_int(fo_node_at(constant, 1), 0);
    fo_py_type type = {0};
    FO_EACH_ORIGIN (tuple, call->py, &call->args[0].type) {
        uint64_t at = (uint64_t)index + (index < 0 ? tuple->field_count : 0);
        bool is_known = constant && at < tuple->field_count;
        type = fo_py_union(type, is_known ? tuple->fields[at] : tuple->item);
    }
    return (fo_py_value){fo_py_run(call->py, call->file, "fo_py_sequence_item", FO_OBJECT,
                                   FO_REGS(call->args[0].reg, call->args[1].reg)),
                         type};
}

/* The position at which all these Rows have the field, or SIZE_MAX. A record with `facts` is a
 * named tuple, which no name indexes. */
static size_t find_field(const fo_py *py, const fo_py_type *records, fo_str name) {
    size_t found = SIZE_MAX;
    FO_EACH_ORIGIN (record, py, records) {
        size_t count = record->names && !record->facts ? record->field_count : 0, at = 0;
        while (at < count && !fo_str_equal(record->names[at], name)) at++;
        if (at == count || (found != SIZE_MAX && at != found)) return SIZE_MAX;
        found = at;
    }
    return found;
}

/* The name may be one of several constants, as in a loop over a list of them. */
static fo_py_value lower_named_field(const fo_py_call_site *call) {
    fo_py *py = call->py;
    fo_py_choice choice = fo_py_choose(py);
    if (call->args[1].type.vague)
        fo_py_refuse(py, "a Row is indexed by a name that is not constant");
    FO_EACH_ORIGIN (origin, py, &call->args[1].type) {
        const fo_node *name = fo_node_at(origin->constant, 1);
        size_t at = name ? find_field(py, &call->args[0].type, name->atom) : SIZE_MAX;
        if (at == SIZE_MAX) {
            fo_py_refuse(py, "a Row may have no field %s", fo_node_name(name));
            continue;
        }
        fo_py_when_origin(&choice, call->args[1], origin);
        fo_py_then(&choice, fo_py_item_of(py, call->args[0], at));
    }
    return fo_py_chosen(&choice);
}

/* A Row looks among the names of its fields. */
static fo_py_value lower_has_field(const fo_py_call_site *call) {
    fo_py_value fields = FO_PY_OP(call->py, "record.asDict", {call->args[0], NULL});
    return FO_PY_OP(call->py, "operator.contains", {fields, NULL}, {call->args[1], NULL});
}

static fo_py_value lower_lazy_search(const fo_py_call_site *call) {
    return FO_PY_OP(call->py, "lazily.search", {call->args[0], NULL}, {call->args[1], NULL});
}

/* A generator may look at the list while it grows. */
static fo_py_value lower_lazy_extend(const fo_py_call_site *call) {
    return FO_PY_OP(call->py, "lazily.extend_list", {call->args[0], NULL}, {call->args[1], NULL});
}

static fo_py_value lower_iadd(const fo_py_call_site *call) {
    FO_PY_OP(call->py, "list.extend", {call->args[0], NULL}, {call->args[1], NULL});
    return call->args[0];
}

#define SLICE "start: int|None, stop: int|None"

#define SEQUENCE(type)                                                                             \
    FO_PY_RUNS("operator.getslice(self: " #type ", " SLICE ", step: int|None) -> " #type           \
               "[self.item]",                                                                      \
               fo_py_sequence_slice),                                                              \
        FO_PY_RUNS("operator.add(a: " #type ", b: " #type ") -> " #type "[a.item|b.item]",         \
                   fo_py_sequence_concat),                                                         \
        FO_PY_RUNS("operator.mul(a: " #type ", b: int) -> " #type "[a.item]",                      \
                   fo_py_sequence_repeat),                                                         \
        FO_PY_RUNS("operator.mul(a: int, b: " #type ") -> " #type "[b.item]",                      \
                   fo_py_repeat_sequence),                                                         \
        FO_PY_RUNS(#type ".count(self: " #type ", item: any) -> int", fo_py_sequence_count),       \
        FO_PY_RUNS(#type ".index(self: " #type                                                     \
                         ", item: any, start: int|missing, stop: int|missing) -> int",             \
                   fo_py_sequence_index)

static const fo_py_function functions[] = {
    FO_PY_RUNS("len(x: tuple|list|range) -> count", fo_py_sequence_len),
    FO_PY_RUNS("operator.getitem(self: list, index: int) -> self.item", fo_py_sequence_item),
    FO_PY_LOWERS("operator.getitem(self: tuple, index: int) -> self.item", lower_tuple_item),
    FO_PY_LOWERS("operator.getitem(self: record, name: str) -> self.item", lower_named_field),
    FO_PY_RUNS("operator.getitem(self: range, index: int) -> int", fo_py_range_item),
    FO_PY_LOWERS("operator.contains(self: record, name: str) -> bool", lower_has_field),
    FO_PY_RUNS("operator.contains(self: tuple|list, item: any) -> bool", fo_py_sequence_contains),
    FO_PY_RUNS("operator.contains(self: range, item: int|None) -> bool", fo_py_range_contains),
    FO_PY_LOWERS("operator.contains(self: static, item: any) -> bool", lower_lazy_search),
    SEQUENCE(tuple),
    SEQUENCE(list),
    FO_PY_RUNS("operator.setitem(self: list, index: int, item: any) -> None; self.item += item",
               fo_py_list_setitem),
    FO_PY_RUNS("operator.delitem(self: list, index: int) -> None; self changes",
               fo_py_list_delitem),
    FO_PY_RUNS("operator.setslice(self: list, " SLICE
               ", step: None, items: iterable) -> None; self.item += items.item",
               fo_py_list_setslice),
    FO_PY_RUNS("operator.delslice(self: list, " SLICE ", step: None) -> None; self changes",
               fo_py_list_delslice),
    FO_PY_LOWERS("operator.iadd(self: list, items: any) -> self", lower_iadd),
    FO_PY_RUNS("operator.imul(self: list, times: int) -> self; self changes", fo_py_list_imul),
    FO_PY_LOWERS("list.extend(self: list, items: static) -> None", lower_lazy_extend),
    FO_PY_RUNS("list.extend(self: list, items: iterable) -> None; self.item += items.item",
               fo_py_list_extend),
    FO_PY_RAISES("list.extend(self: list, items: None|int|float) -> raises TypeError"),
    FO_PY_RUNS("list.insert(self: list, index: int, item: any) -> None; self.item += item",
               fo_py_list_insert),
    FO_PY_RUNS("list.pop(self: list, index: int|missing) -> self.item; self changes",
               fo_py_list_pop),
    FO_PY_RUNS("list.remove(self: list, item: any) -> None; self changes", fo_py_list_remove),
    FO_PY_RUNS("list.clear(self: list) -> None; self changes", fo_py_list_clear),
    FO_PY_RUNS("list.reverse(self: list) -> None; self changes", fo_py_list_reverse),
    FO_PY_RUNS("list.copy(self: list) -> list[self.item]", fo_py_list_copy),
};

FO_PY_FAMILY(sequences, "Tuples and lists", "runtime/python/sequences.h", functions);

static const fo_py_function sorting[] = {
    FO_PY_RUNS("sorted(items: iterable, *, key: None|missing, reverse: int|missing) -> "
               "list[items.item]",
               fo_py_sorted),
    FO_PY_RAISES("sorted(items: None|int|float, *, key: None|missing, reverse: int|missing) -> "
                 "raises TypeError"),
    FO_PY_RUNS("list.sort(self: list, *, key: None|missing, reverse: int|missing) -> None; "
               "self changes",
               fo_py_sort),
    FO_PY_RUNS("sorted.by_keys(items: tuple|list, keys: list, reverse: int) -> list[items.item]",
               fo_py_sorted_by_keys),
    FO_PY_RUNS("list.sort_by_keys(self: list, keys: list, reverse: int) -> None; self changes",
               fo_py_sort_by_keys),
};

FO_PY_FAMILY(sorting, "Tuples and lists", "runtime/python/sorting.h", sorting);
