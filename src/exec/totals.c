#include "exec/totals.h"

#include "column/prefix.h"
#include "exec/groups.h"
#include "exec/order.h"
#include "exec/totals/kind.h"

/* With more, a card would count them with too few warps. */
enum { MOST_GPU_BUCKETS = 4096 };

static const struct {
    const char *name;
    const fo_total_kind *kind;
    size_t least_inputs;
} kinds[] = {
    {"count", &fo_count_total, 0},
    {"sum", &fo_sum_total, 1},
    {"min", &fo_choice_total, 1},
    {"max", &fo_choice_total, 1},
    {"first", &fo_choice_total, 1},
    {"last", &fo_choice_total, 1},
    {"moments", &fo_fold_total, 1},
    {"comoments", &fo_fold_total, 2},
    {"product", &fo_fold_total, 1},
    {"checked-sum", &fo_fold_total, 1},
    {"and", &fo_fold_total, 1},
    {"or", &fo_fold_total, 1},
    {"xor", &fo_fold_total, 1},
    {"bloom", &fo_bloom_total, 1},
    {"registers", &fo_registers_total, 1},
    {"list", &fo_bag_total, 1},
    {"set", &fo_bag_total, 1},
    {"tally", &fo_bag_total, 1},
};

fo_status fo_total_parse(const fo_schema *schema, const fo_node *node, fo_total *out,
                         fo_error *err) {
    size_t k = 0;
    while (k < FO_COUNT(kinds) && !fo_node_is(node, kinds[k].name)) k++;
    if (k == FO_COUNT(kinds))
        return fo_fail(err, FO_UNSUPPORTED, "the aggregate %s is not supported",
                       fo_node_name(node));
    *out = (fo_total){
        .inputs = FO_NEW(schema->arena, size_t, node->count),
        .column_count = 1,
        .with_nulls = fo_node_find(node, "with-nulls") != NULL,
        .merges = fo_node_find(node, "merge") != NULL,
        .details = fo_arena_alloc(schema->arena, kinds[k].kind->details_size),
    };
    if (!out->inputs || !out->details) return fo_fail(err, FO_NO_MEMORY, "no memory for a total");
    out->kind = kinds[k].kind;
    FO_EACH_NODE (item, node) {
        if (fo_node_int(item, -1) < 0) break;
        FO_TRY(fo_schema_column(schema, item, &out->inputs[out->input_count++], err));
    }
    if (out->input_count < kinds[k].least_inputs)
        return fo_fail(err, FO_INVALID, "the aggregate %s lacks an input", kinds[k].name);
    return out->kind->parse(out, schema, node, err);
}

static void *grown(fo_stream *stream, fo_region *region, const void *old, int64_t old_count,
                   int64_t count, size_t width) {
    size_t kept = (size_t)old_count * width;
    uint8_t *memory = fo_region_alloc(region, (size_t)count * width);
    if (!memory) return NULL;
    fo_stream_copy(stream, memory, old, kept);
    fo_stream_set(stream, memory + kept, 0, (size_t)count * width - kept);
    return memory;
}

void fo_total_reserve(fo_total *total, fo_stream *stream, int64_t count) {
    int64_t old = total->capacity;
    if (count <= old) return;
    count = FO_MAX(count, 2 * old);
    fo_region *region = fo_region_new(stream);
    total->state = grown(stream, region, total->state, old, count, total->state_size);
    for (fo_column *kept = total->kept; kept < total->kept + total->kept_count; kept++) {
        size_t width = (size_t)fo_rep_width(kept->rep);
        kept->values = grown(stream, region, kept->values, old, count, width);
        kept->valid = grown(stream, region, kept->valid, old, count, 1);
    }
    fo_region_release(total->region);
    total->region = region;
    total->capacity = count;
}

void fo_total_add(fo_total *total, fo_stream *stream, const fo_batch *batch,
                  const uint32_t *groups) {
    if (stream->error.status == FO_OK) total->kind->add(total, stream, batch, groups);
}

void fo_total_finish(fo_total *total, fo_stream *stream, fo_batch *result, size_t first) {
    if (stream->error.status == FO_OK)
        total->kind->finish(total, stream, result, &result->columns[first]);
    fo_region_hold(result->region, total->region);
    fo_region_hold(result->region, total->text);
    fo_total_release(total);
}

bool fo_total_depends_on_parts(const fo_total *total) {
    return total->kind == &fo_fold_total || total->kind == &fo_bag_total;
}

int64_t fo_total_bytes(const fo_total *total) {
    int64_t own = total->kind->bytes ? total->kind->bytes(total) : 0;
    return own + fo_region_bytes(total->region) + fo_region_bytes(total->text);
}

void fo_total_release(fo_total *total) {
    if (total->kind && total->kind->release) total->kind->release(total);
    fo_region_release(total->region);
    fo_region_release(total->text);
    total->region = total->text = NULL;
    total->state = NULL;
    total->capacity = 0;
}

const fo_column *fo_total_upload_inputs(const fo_total *total, fo_region *region,
                                        const fo_batch *batch) {
    fo_column *inputs = fo_region_host(region, total->input_count * sizeof *inputs);
    for (size_t i = 0; inputs && i < total->input_count; i++)
        inputs[i] = fo_total_input(total, batch, i);
    return fo_columns_upload(region, inputs, total->input_count);
}

const uint32_t *fo_rows_by_group(fo_stream *stream, fo_region *region, const uint32_t *groups,
                                 int64_t rows, int64_t group_count) {
    if (group_count == 1) return fo_groups_of_one(stream, region, rows);
    if (!stream->device->is_gpu || group_count <= MOST_GPU_BUCKETS)
        return fo_bucket_rows(stream, region, groups, rows, group_count, NULL);
    fo_column keys = {FO_I32, (void *)groups, NULL};
    return fo_order_sort_column(stream, region, keys, rows, false);
}
