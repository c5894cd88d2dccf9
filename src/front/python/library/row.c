/* row.c: PySpark's Row, which is a record. */
#include "front/python/state.h"

#include "front/python/library.h"

/* A Row that is given no keywords has no names, and prints and indexes in other ways. */
static bool take_row(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out) {
    static const char names_key, items_key, row_key;
    if (count == 0 || !args[0].keyword) return false;
    fo_str *names = fo_py_memo(py, &names_key, count * sizeof *names);
    fo_py_value *items = fo_py_memo(py, &items_key, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        names[i] = fo_str_of(args[i].keyword);
        items[i] = args[i].value;
    }
    *out = fo_py_build(py, &row_key, FO_PY_RECORD, count, items, names);
    return true;
}

/* Its `facts` say that, unlike a Row, it has no asDict and is not indexed by name. */
static bool take_named_tuple(fo_py *py, size_t count, const fo_py_argument *args,
                             fo_py_value *out) {
    static char is_no_row;
    if (!take_row(py, count, args, out)) return false;
    FO_EACH_ORIGIN (origin, py, &out->type) origin->facts = &is_no_row;
    return true;
}

static bool have_same_names(const fo_py_origin *a, const fo_py_origin *b) {
    if (!a->names || !b->names || a->field_count != b->field_count) return false;
    for (size_t i = 0; i < a->field_count; i++)
        if (!fo_str_equal(a->names[i], b->names[i])) return false;
    return true;
}

static fo_py_value lower_as_dict(const fo_py_call_site *call) {
    fo_py *py = call->py;
    fo_py_value row = call->args[0];
    const fo_py_origin *first = fo_py_next_origin(py, &row.type, NULL);
    FO_EACH_ORIGIN (origin, py, &row.type) {
        if (have_same_names(first, origin) && !origin->facts) continue;
        fo_py_refuse(py, "asDict() is called on a named tuple, or on Rows with different fields");
        return fo_py_dead_end(py);
    }
    fo_py_value dict = fo_py_call_named(py, "dict", 0, NULL);
    for (size_t i = 0; first && i < first->field_count; i++) {
        fo_py_value name = fo_py_text_constant(py, &first->names[i], "str", first->names[i]);
        FO_PY_OP(py, "operator.setitem", {dict, NULL}, {name, NULL},
                 {fo_py_item_of(py, row, i), NULL});
    }
    return dict;
}

static const fo_py_function functions[] = {
    FO_PY_TAKES("Row(**fields) -> record", take_row),
    FO_PY_TAKES("collections.namedtuple.new(**fields) -> record", take_named_tuple),
    FO_PY_LOWERS("record.asDict(self: record) -> dict[str, self.item]", lower_as_dict),
};

FO_PY_FAMILY(row, "Row", NULL, functions);
