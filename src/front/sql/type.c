#include "front/sql/type.h"

enum { LONG_DIGITS = 18, MAX_DIGITS = 38 };

static const struct {
    const char *name;
    fo_rep rep;
} kinds[] = {
#define KIND(name, label, rep) {label, rep},
    FO_SQL_KINDS(KIND)
#undef KIND
};

fo_status fo_sql_type_parse(const fo_node *node, fo_sql_type *out, fo_error *err) {
    size_t kind = 0;
    while (kind < FO_COUNT(kinds) && !fo_node_is(node, kinds[kind].name)) kind++;
    if (kind == FO_COUNT(kinds))
        return fo_fail(err, FO_UNSUPPORTED, "the type %s is not supported", fo_node_name(node));
    int64_t precision = fo_node_int(fo_node_at(node, 1), 0);
    int64_t scale = fo_node_int(fo_node_at(node, 2), 0);
    if (kind == FO_SQL_DECIMAL &&
        (precision < 1 || precision > MAX_DIGITS || scale < 0 || scale > precision))
        return fo_fail(err, FO_UNSUPPORTED, "the type decimal(%d,%d) is not supported",
                       (int)precision, (int)scale);
    *out = (fo_sql_type){(fo_sql_kind)kind, (int)precision, (int)scale, node};
    return FO_OK;
}

fo_status fo_sql_reps_parse(const fo_node *list, fo_arena *arena, fo_rep **out, fo_error *err) {
    fo_rep *reps = FO_NEW(arena, fo_rep, fo_node_arity(list));
    if (!reps) return fo_fail(err, FO_NO_MEMORY, "no memory for a list of types");
    *out = reps;
    FO_EACH_NODE (item, list) {
        fo_sql_type type;
        FO_TRY(fo_sql_type_parse(item, &type, err));
        *reps++ = fo_sql_type_rep(type);
    }
    return FO_OK;
}

fo_rep fo_sql_type_rep(fo_sql_type type) {
    bool wide = type.kind == FO_SQL_DECIMAL && type.precision > LONG_DIGITS;
    return wide ? FO_I128 : kinds[type.kind].rep;
}

const char *fo_sql_kind_name(fo_sql_kind kind) { return kinds[kind].name; }
