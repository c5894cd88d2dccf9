/* sets.c: set and frozenset. A set cannot be looped over, so these are all that can read one. */
#include "front/python/library.h"

/* A generator may look at the set while it grows. */
static fo_py_value lower_lazy_update(const fo_py_call_site *call) {
    return FO_PY_OP(call->py, "lazily.update_set", {call->args[0], NULL}, {call->args[1], NULL});
}

/* A dict's keys may stand for a set. */
#define OPERATOR(name, in_place, method, items, routine)                                           \
    FO_PY_RUNS("operator." name "(a: set|view, b: set|view) -> set[" items "]",                    \
               fo_py_set_##routine),                                                               \
        FO_PY_RUNS("operator." in_place "(a: set, b: set) -> a; a.item += " items,                 \
                   fo_py_set_i##routine),                                                          \
        OF_ITEMS("set." method "(a: set, b: ", ") -> set[" items "]", fo_py_set_##routine)

#define OF_ITEMS(before, after, routine)                                                           \
    FO_PY_RUNS(before "set" after, routine), FO_PY_RUNS(before "iterable" after, routine)

#define TEST(name)                                                                                 \
    FO_PY_RUNS("operator." #name "(a: set|view, b: set|view) -> bool", fo_py_##name##_sets)

#define EXTREME(name)                                                                              \
    FO_PY_RUNS(#name "(items: set, *, default: missing) -> items.item", fo_py_set_##name),         \
        FO_PY_RUNS(#name "(items: set, *, default: any) -> items.item|default", fo_py_set_##name)

static const fo_py_function functions[] = {
    FO_PY_RUNS("set() -> set[never]", fo_py_new_set),
    OF_ITEMS("set(items: ", ") -> set[items.item]", fo_py_set_of),
    FO_PY_RAISES("set(items: None|int|float) -> raises TypeError"),
    FO_PY_RUNS("frozenset(items: missing) -> set[never]", fo_py_frozenset_of),
    OF_ITEMS("frozenset(items: ", ") -> set[items.item]", fo_py_frozenset_of),
    FO_PY_RUNS("set.add(self: set, item: any) -> None; self.item += item", fo_py_set_insert),
    FO_PY_LOWERS("set.update(self: set, items: static) -> None", lower_lazy_update),
    OF_ITEMS("set.update(self: set, items: ", ") -> None; self.item += items.item",
             fo_py_set_update),
    FO_PY_RUNS("set.discard(self: set, item: any) -> None; self changes", fo_py_set_discard),
    FO_PY_RUNS("set.remove(self: set, item: any) -> None; self changes", fo_py_set_remove),
    FO_PY_RUNS("set.clear(self: set) -> None; self changes", fo_py_set_clear),
    FO_PY_RUNS("set.copy(self: set) -> set[self.item]", fo_py_table_copy),
    OPERATOR("or_", "ior", "union", "a.item|b.item", or),
    OPERATOR("and_", "iand", "intersection", "a.item|b.item", and),
    OPERATOR("sub", "isub", "difference", "a.item", sub),
    OPERATOR("xor", "ixor", "symmetric_difference", "a.item|b.item", xor),
    TEST(eq),
    TEST(ne),
    TEST(lt),
    TEST(le),
    TEST(gt),
    TEST(ge),
    OF_ITEMS("set.issubset(a: set, b: ", ") -> bool", fo_py_le_sets),
    OF_ITEMS("set.issuperset(a: set, b: ", ") -> bool", fo_py_ge_sets),
    OF_ITEMS("set.isdisjoint(a: set, b: ", ") -> bool", fo_py_disjoint_sets),
    FO_PY_RUNS("sorted(items: set, *, key: None|missing, reverse: int|missing) -> list[items.item]",
               fo_py_sorted_set),
    EXTREME(min),
    EXTREME(max),
    FO_PY_RUNS("sum(items: set) -> int", fo_py_set_sum),
};

FO_PY_FAMILY(sets, "Sets", "runtime/python/sets.h", functions);
