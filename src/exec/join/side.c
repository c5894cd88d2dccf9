#include "exec/join/side.h"

#include "column/gather.h"
#include "column/prefix.h"

static const char *const role_names[] = {"inner", "outer", "semi", "anti", "exists", "unseen"};

fo_status fo_join_side_parse(fo_operator *op, const fo_node *description, fo_join_side *out,
                             fo_error *err) {
    const fo_node *role = fo_node_at(description, 1), *keys = fo_node_find(description, "keys");
    for (out->role = 0; !fo_node_is(role, role_names[out->role]); out->role++)
        if (out->role == FO_JOIN_UNSEEN)
            return fo_fail(err, FO_INVALID, "a join's side has no role");
    FO_TRY(fo_schema_parse(op, description, &out->schema, err));
    FO_TRY(fo_schema_keys(&out->schema, keys, &out->keys.positions, &out->keys.count, err));
    FO_TRY(fo_schema_columns(&out->schema, fo_node_find(description, "tested"),
                             &out->tested.positions, &out->tested.count, err));
    return fo_schema_columns(&out->schema, fo_node_find(description, "given"),
                             &out->given.positions, &out->given.count, err);
}

void fo_join_side_clear(fo_join_side *side) {
    fo_batch_release(side->rows);
    fo_region_release(side->region);
    side->rows = NULL;
    side->region = NULL;
    side->matched = NULL;
}

fo_buckets fo_join_side_buckets(const fo_join_side *side) {
    return fo_buckets_of(&side->schema, side->keys.positions, side->keys.count);
}

bool fo_join_side_pairs_up(const fo_join_side *side) {
    return side->role == FO_JOIN_INNER || side->role == FO_JOIN_OUTER;
}

fo_batch *fo_join_side_keys(const fo_join_side *side, fo_stream *stream, int64_t rows) {
    fo_batch *keys = fo_batch_pick(stream, side->rows, side->keys.positions, side->keys.count);
    if (keys) keys->rows = rows;
    return keys;
}

/* One run of zeros serves as the values and the validity of every column. */
static fo_column null_column(void *zeros, fo_rep rep) { return (fo_column){rep, zeros, zeros}; }

fo_batch *fo_join_side_nulls(const fo_join_side *side, fo_stream *stream, int64_t rows) {
    fo_batch *nulls = fo_batch_new(stream, side->schema.count, rows);
    void *zeros = nulls ? FO_ZEROS(nulls->region, fo_text, rows) : NULL;
    for (size_t c = 0; nulls && c < nulls->column_count; c++)
        nulls->columns[c] = null_column(zeros, side->schema.reps[c]);
    return nulls;
}

void fo_join_side_gather(const fo_join_side *side, fo_stream *stream, fo_join_columns columns,
                         const uint32_t *rows, fo_batch *to, size_t first) {
    if (!to || !side->rows) return;
    bool shares = false;
    for (size_t c = 0; c < columns.count; c++) {
        fo_column from = side->rows->columns[columns.positions[c]],
                  *column = &to->columns[first + c];
        *column = rows ? fo_column_alloc(to->region, from.rep, to->rows, from.valid) : from;
        if (rows) fo_column_gather(stream, *column, from, rows, to->rows);
        shares |= !rows || from.rep == FO_TEXT;
    }
    if (shares) fo_region_hold(to->region, side->rows->region);
}

fo_batch *fo_join_side_alone(const fo_join_side *side, const fo_join_side *other, fo_stream *stream,
                             int64_t rows) {
    bool wanted = side->role == FO_JOIN_SEMI, all = side->role == FO_JOIN_EXISTS;
    int64_t count = all || !rows ? rows : fo_count_rows(stream, side->matched, rows, wanted);
    size_t width = other->given.count + side->given.count;
    fo_batch *result = count ? fo_batch_new(stream, width + all, count) : NULL;
    if (!result) return NULL;
    void *zeros = other->given.count ? FO_ZEROS(result->region, fo_text, count) : NULL;
    for (size_t c = 0; c < other->given.count; c++)
        result->columns[c] = null_column(zeros, other->schema.reps[other->given.positions[c]]);
    const uint32_t *chosen =
        count < rows ? fo_select_rows(stream, side->region, side->matched, rows, wanted, count)
                     : NULL;
    fo_join_side_gather(side, stream, side->given, chosen, result, other->given.count);
    if (all) {
        result->columns[width] = fo_column_alloc(result->region, FO_BOOL, count, false);
        fo_stream_copy(stream, result->columns[width].values, side->matched, (size_t)count);
    }
    return result;
}
