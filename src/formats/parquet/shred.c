#include "formats/parquet/shred.h"

#include "column/prefix.h"
#include "formats/parquet/shred_kernels.h"

/* Finds where each collection's entries go, and gives how many there are. */
static int64_t place_entries(fo_region *region, fo_shred_field_args *args) {
    fo_stream *stream = fo_region_stream(region);
    int64_t parents = args->parent.entries;
    args->firsts = FO_ALLOC(region, int64_t, parents + 1);
    if (!args->firsts) return 0;
    fo_stream_launch_builtin(stream, &fo_count_entries, parents, args);
    return fo_prefix_total(stream, args->firsts, parents);
}

static void descend(fo_region *region, const fo_field *field, fo_leaf own, fo_leaf *leaves) {
    if (field->kind == FO_FIELD_STORED) {
        leaves[field->leaf] = own;
        return;
    }
    bool repeats = field->kind != FO_FIELD_STRUCT;
    fo_shred_field_args args = {.parent = own,
                                .parent_level = field->level,
                                .is_map = field->kind == FO_FIELD_MAP,
                                .members = (int32_t)field->child_count};
    int64_t entries = repeats ? place_entries(region, &args) : own.entries;
    for (; args.member < args.members; args.member++) {
        const fo_field *child = &field->children[args.member];
        args.child = fo_column_alloc(region, child->how.rep, entries, true);
        args.repeats = repeats ? FO_ALLOC(region, uint8_t, entries) : NULL;
        args.level = child->level;
        args.depth = child->depth;
        args.is_optional = child->level > field->level + repeats;
        fo_stream_launch_builtin(fo_region_stream(region),
                                 repeats ? &fo_shred_items : &fo_shred_field, own.entries, &args);
        descend(region, child, (fo_leaf){args.child, repeats ? args.repeats : own.repeats, entries},
                leaves);
    }
}

void fo_shred(fo_region *region, const fo_field *field, fo_column column, int64_t rows,
              fo_leaf *leaves) {
    if (field->level == 0) column.valid = NULL;
    descend(region, field, (fo_leaf){column, NULL, rows}, leaves);
}
