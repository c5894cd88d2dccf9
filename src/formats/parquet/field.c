#include "formats/parquet/field.h"

#include "front/sql/type.h"
#include "runtime/wide.h"

enum { MAX_EXPONENT = 38, MAX_FACTOR = 1000, MAX_LEVEL = 200 };

#define BIT(rep) (1U << (rep))
#define INTEGERS (BIT(FO_I8) | BIT(FO_I16) | BIT(FO_I32) | BIT(FO_I64) | BIT(FO_I128))

static const struct {
    const char *name;
    int32_t width;
    fo_rep native;  /* has the same bits, if there is a width */
    unsigned gives; /* the representations that it converts to */
} stored_types[] = {
    [FO_STORED_BOOLEAN] = {"boolean", 0, FO_BOOL, BIT(FO_BOOL)},
    [FO_STORED_INT32] = {"int32", 4, FO_I32, INTEGERS | BIT(FO_F64)},
    [FO_STORED_INT64] = {"int64", 8, FO_I64, INTEGERS},
    [FO_STORED_INT96] = {"int96", 12, FO_TEXT, BIT(FO_I64)},
    [FO_STORED_FLOAT] = {"float", 4, FO_F32, BIT(FO_F32) | BIT(FO_F64)},
    [FO_STORED_DOUBLE] = {"double", 8, FO_F64, BIT(FO_F64)},
    [FO_STORED_BYTES] = {"bytes", 0, FO_TEXT, INTEGERS | BIT(FO_TEXT)},
    [FO_STORED_FIXED] = {"fixed", 0, FO_TEXT, INTEGERS | BIT(FO_TEXT)},
};

static int64_t largest_integer(fo_rep rep) {
    return rep == FO_I8    ? INT8_MAX
           : rep == FO_I16 ? INT16_MAX
           : rep == FO_I32 ? INT32_MAX
                           : INT64_MAX;
}

static bool parse_stored_type(const fo_node *node, fo_conversion *how) {
    size_t i = 0;
    while (i < FO_COUNT(stored_types) && !fo_node_is(node, stored_types[i].name)) i++;
    if (i == FO_COUNT(stored_types) || !(stored_types[i].gives & BIT(how->rep))) return false;
    how->stored = (fo_stored)i;
    how->width = stored_types[i].width;
    if (how->stored != FO_STORED_FIXED) return true;
    int64_t width = fo_node_int(fo_node_at(node, 1), 0);
    how->width = (int32_t)width;
    return width > 0 && width <= INT32_MAX;
}

/* Bounds the stored numbers, so that the products fit the type. */
static bool parse_arithmetic(const fo_node *node, fo_sql_type type, fo_conversion *how) {
    const fo_node *times = fo_node_find(node, "times"), *least = fo_node_value(node, "least");
    int64_t factor = fo_node_int(fo_node_at(times, 1), 1);
    int64_t exponent = fo_node_int(fo_node_at(times, 2), 0);
    if (factor < 1 || factor > MAX_FACTOR || exponent < 0 || exponent > MAX_EXPONENT ||
        __builtin_mul_overflow((fo_i128)fo_power_of_ten((int32_t)exponent), factor, &how->factor))
        return false;
    bool decimal = type.kind == FO_SQL_DECIMAL;
    fo_i128 most =
        decimal ? (fo_i128)fo_power_of_ten(type.precision) - 1 : largest_integer(how->rep);
    how->most = most / how->factor;
    how->least = (least ? fo_node_int(least, 0) : decimal ? -most : -most - 1) / how->factor;
    how->same_bits = stored_types[how->stored].native == how->rep && how->rep != FO_TEXT &&
                     !decimal && !times && !least && !how->is_unsigned;
    return true;
}

static fo_status wrongly_described(fo_error *err) {
    return fo_fail(err, FO_INVALID, "a Parquet column is wrongly described");
}

static fo_status parse_childless(const fo_node *node, fo_field *field, fo_error *err) {
    fo_sql_type type;
    FO_TRY(fo_sql_type_parse(fo_node_at(node, 1), &type, err));
    field->how.rep = fo_sql_type_rep(type);
    const fo_node *detail = fo_node_at(node, 2);
    bool sound = field->kind == FO_FIELD_NULL;
    if (field->kind == FO_FIELD_STORED) {
        field->how.is_unsigned = fo_node_find(node, "unsigned") != NULL;
        const fo_node *shifts = fo_node_value(node, "shifts");
        if (shifts) field->shifts = shifts->atom;
        sound = parse_stored_type(detail, &field->how) && parse_arithmetic(node, type, &field->how);
    } else if (field->kind == FO_FIELD_CONSTANT && detail && detail->atom.data) {
        field->constant = detail->atom;
        sound =
            field->how.rep == FO_TEXT || detail->atom.len >= (size_t)fo_rep_width(field->how.rep);
    }
    return sound ? FO_OK : wrongly_described(err);
}

static fo_status add_leaf(fo_field_tree *tree, fo_field *field, fo_arena *arena, fo_error *err) {
    tree->leaves = fo_arena_grow(arena, tree->leaves, tree->leaf_count, sizeof(fo_field *));
    if (!tree->leaves) return fo_fail(err, FO_NO_MEMORY, "no memory for a schema");
    field->leaf = tree->leaf_count++;
    tree->leaves[field->leaf] = field;
    return FO_OK;
}

static fo_status parse_children(const fo_node *columns, fo_field *parent, fo_field_tree *tree,
                                fo_arena *arena, fo_error *err);

/* `field` comes with the levels of its place. */
static fo_status parse_field(const fo_node *node, fo_field *field, fo_field_tree *tree,
                             fo_arena *arena, fo_error *err) {
    static const char *const kinds[] = {"null",   "constant", "row-index", "stored",
                                        "struct", "array",    "map"};
    size_t kind = 0, first_leaf = tree->leaf_count;
    while (kind < FO_COUNT(kinds) && !fo_node_is(node, kinds[kind])) kind++;
    if (kind == FO_COUNT(kinds)) return wrongly_described(err);
    field->kind = (fo_field_kind)kind;
    field->level += fo_node_find(node, "optional") != NULL;
    if (field->level > MAX_LEVEL)
        return fo_fail(err, FO_UNSUPPORTED, "a column is nested too deeply");
    if (field->kind == FO_FIELD_ROW_INDEX) return FO_OK;
    if (field->kind == FO_FIELD_STORED) FO_TRY(add_leaf(tree, field, arena, err));
    if (field->kind <= FO_FIELD_STORED) return parse_childless(node, field, err);

    FO_TRY(parse_children(fo_node_find(node, "columns"), field, tree, arena, err));
    field->child_count -= fo_node_find(node, "witness") != NULL;
    field->how.rep = FO_TEXT;
    field->leaf = tree->leaf_count - 1;
    bool fits = field->kind == FO_FIELD_STRUCT ||
                field->child_count == (field->kind == FO_FIELD_MAP ? 2 : 1);
    return fits && tree->leaf_count > first_leaf ? FO_OK : wrongly_described(err);
}

static fo_status parse_children(const fo_node *columns, fo_field *parent, fo_field_tree *tree,
                                fo_arena *arena, fo_error *err) {
    parent->children = FO_NEW(arena, fo_field, fo_node_arity(columns));
    if (!parent->children) return fo_fail(err, FO_NO_MEMORY, "no memory for a schema");
    bool repeats = parent->kind != FO_FIELD_STRUCT;
    FO_EACH_NODE (node, columns) {
        fo_field *child = &parent->children[parent->child_count++];
        child->depth = parent->depth + repeats;
        child->level = parent->level + repeats;
        child->floor = repeats ? child->level : parent->floor;
        FO_TRY(parse_field(node, child, tree, arena, err));
    }
    return FO_OK;
}

fo_status fo_field_tree_parse(const fo_node *columns, fo_arena *arena, fo_field_tree *out,
                              fo_error *err) {
    fo_field root = {.kind = FO_FIELD_STRUCT};
    *out = (fo_field_tree){0};
    FO_TRY(parse_children(columns, &root, out, arena, err));
    out->fields = root.children;
    out->field_count = root.child_count;
    return FO_OK;
}
