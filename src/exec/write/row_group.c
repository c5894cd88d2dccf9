#include "exec/write/row_group.h"

#include "exec/write/dictionary.h"
#include "formats/parquet/shred.h"

#include <string.h>

/* A slice is the rows that are encoded at once. Limits are cut to what 32 bits can count. */
enum { SMALLEST_SLICE = 4 << 10, USUAL_SLICE = 32 << 20, LARGEST_LIMIT = 1 << 29 };
enum { SMALLEST_SHARE = 8 << 20 };

typedef struct fo_chunk_writer {
    bool is_plain;
    fo_dictionary dictionary;
    int64_t entries;
    size_t dictionary_at;
} fo_chunk_writer;

static int64_t option(const fo_node *description, const char *name, int64_t usual, int64_t most) {
    int64_t value = fo_node_int(fo_node_value(description, name), usual);
    return FO_MAX(FO_MIN(value, most), 1);
}

/* The pages that wait in all tasks may take half of the memory that the host allows us. */
static fo_status fit_host(fo_row_group *group, fo_error *err) {
    fo_device *host;
    FO_TRY(fo_device_get("cpu", &host, err));
    int64_t share = FO_MAX(host->memory_limit / (2 * host->task_slots), SMALLEST_SHARE);
    group->most_bytes = FO_MIN(group->most_bytes, share);
    return FO_OK;
}

fo_status fo_row_group_open(fo_row_group *group, fo_stream *stream, const fo_node *description,
                            fo_arena *arena, fo_error *err) {
    *group = (fo_row_group){
        .stream = stream,
        .page = {option(description, "page-rows", 20000, 1 << 20),
                 option(description, "page-bytes", 1 << 20, LARGEST_LIMIT)},
        .most_rows = option(description, "group-rows", INT32_MAX, INT32_MAX),
        .most_bytes = option(description, "group-bytes", 128 << 20, INT64_MAX / 2),
        .dictionary_bytes = option(description, "dictionary-bytes", 1 << 20, LARGEST_LIMIT),
    };
    if (stream) FO_TRY(fit_host(group, err));
    const fo_node *codec = fo_node_find(description, "codec");
    FO_TRY(fo_compressor_open(&group->encoder.compressor, fo_node_name(fo_node_at(codec, 1)),
                              (int)fo_node_int(fo_node_at(codec, 2), 0), err));
    FO_TRY(fo_field_tree_parse(fo_node_find(description, "columns"), arena, &group->tree, err));
    size_t leaves = group->tree.leaf_count;
    fo_chunk_writer *chunks = FO_NEW(arena, fo_chunk_writer, leaves);
    group->records = FO_NEW(arena, fo_buf, leaves);
    if (!chunks || !group->records) return fo_fail(err, FO_NO_MEMORY, "no memory for a writer");
    group->chunks = chunks;
    const fo_node *plain = fo_node_find(description, "plain");
    for (size_t i = 0; i < leaves; i++)
        chunks[i].is_plain = fo_node_int(fo_node_at(plain, i + 1), 0) ||
                             group->tree.leaves[i]->how.stored == FO_STORED_BOOLEAN;
    return FO_OK;
}

void fo_row_group_close(fo_row_group *group) {
    for (size_t i = 0; group->chunks && i < group->tree.leaf_count; i++) {
        fo_dictionary_release(&group->chunks[i].dictionary);
        fo_buf_release(&group->records[i]);
    }
    fo_buf_release(&group->drafts);
    fo_encoder_release(&group->encoder);
}

static int64_t stored_bytes(const fo_row_group *group) {
    int64_t bytes = 0;
    for (size_t i = 0; i < group->tree.leaf_count; i++)
        bytes += (int64_t)group->records[i].len + group->chunks[i].dictionary.bytes;
    return bytes;
}

/* The plain bytes that would fill the group, if they shrink as those before them did. */
static int64_t slice_budget(const fo_row_group *group) {
    int64_t stored = stored_bytes(group);
    double shrinking = group->rows ? (double)group->plain_bytes / (double)stored : 1;
    double wanted = (double)(group->most_bytes - stored) * shrinking;
    int64_t most = FO_MAX(group->stream->device->batch_bytes, USUAL_SLICE);
    return wanted < (double)most ? FO_MAX((int64_t)wanted, SMALLEST_SLICE) : most;
}

/* Gives up rows at the slice's end until it fits the budget, and gives its size. */
static int64_t fit_slice(const fo_row_group *group, fo_batch *slice) {
    int64_t budget = slice_budget(group);
    slice->rows = FO_MIN(slice->rows, group->most_rows - group->rows);
    for (;;) {
        int64_t bytes =
            fo_columns_bytes(slice->region, slice->columns, slice->column_count, slice->rows);
        if (bytes <= budget + budget / 8 || slice->rows == 1) return bytes;
        int64_t rows = (int64_t)((double)slice->rows * (double)budget / (double)bytes);
        slice->rows = rows > group->page.rows ? rows - rows % group->page.rows : FO_MAX(rows, 1);
    }
}

static fo_draft *drafts_of(const fo_row_group *group) {
    return (fo_draft *)(void *)group->drafts.data;
}
static size_t draft_count(const fo_row_group *group) {
    return group->drafts.len / sizeof(fo_draft);
}

static void draft_slice(fo_row_group *group, const fo_batch *slice) {
    const fo_field_tree *tree = &group->tree;
    fo_region *region = slice->region;
    fo_leaf *leaves = fo_region_host(region, tree->leaf_count * sizeof *leaves);
    for (size_t c = 0; leaves && c < tree->field_count; c++)
        fo_shred(region, &tree->fields[c], slice->columns[c], slice->rows, leaves);
    for (size_t i = 0; i < tree->leaf_count && group->stream->error.status == FO_OK; i++) {
        fo_chunk_writer *chunk = &group->chunks[i];
        size_t first = draft_count(group);
        fo_draft_pages(region, tree->leaves[i], leaves[i], slice->rows, group->page,
                       &group->drafts);
        chunk->entries += leaves[i].entries;
        if (!chunk->is_plain && draft_count(group) > first)
            fo_dictionary_index(&chunk->dictionary, region, drafts_of(group) + first,
                                draft_count(group) - first, group->dictionary_bytes);
    }
}

static fo_status encode_drafts(fo_row_group *group, fo_error *err) {
    if (group->drafts.failed) fo_stream_out_of_host_memory(group->stream);
    size_t count = draft_count(group);
    group->drafts.len = 0;
    return fo_encode(&group->encoder, group->stream, drafts_of(group), count, group->records, err);
}

fo_status fo_row_group_add(fo_row_group *group, const fo_batch *batch, int64_t *next,
                           fo_error *err) {
    fo_batch *slice = fo_batch_slice(group->stream, batch, *next, batch->rows - *next);
    if (!slice) return fo_stream_check(group->stream, err);
    fo_stream_enter(group->stream);
    group->plain_bytes += fit_slice(group, slice);
    group->rows += slice->rows;
    *next += slice->rows;
    draft_slice(group, slice);
    fo_status status = encode_drafts(group, err);
    fo_batch_release(slice);
    bool is_full = group->rows == group->most_rows ||
                   stored_bytes(group) >= group->most_bytes - group->most_bytes / 8;
    return status == FO_OK && is_full ? fo_row_group_seal(group, err) : status;
}

fo_status fo_row_group_seal(fo_row_group *group, fo_error *err) {
    for (size_t i = 0; i < group->tree.leaf_count; i++) {
        const fo_dictionary *dictionary = &group->chunks[i].dictionary;
        group->chunks[i].dictionary_at = group->records[i].len;
        if (dictionary->count == 0) continue;
        fo_draft draft = fo_draft_dictionary(
            group->tree.leaves[i], dictionary->groups.keys->columns[0].values, dictionary->count);
        fo_buf_append(&group->drafts, &draft, sizeof draft);
    }
    FO_TRY(encode_drafts(group, err));
    for (size_t i = 0; i < group->tree.leaf_count; i++)
        fo_dictionary_release(&group->chunks[i].dictionary);
    fo_stream_leave(group->stream);
    group->is_sealed = true;
    return FO_OK;
}

fo_bytes fo_row_group_next_page(fo_row_group *group) {
    for (; group->next_chunk < group->tree.leaf_count; group->next_chunk++) {
        fo_chunk_writer *chunk = &group->chunks[group->next_chunk];
        fo_buf *records = &group->records[group->next_chunk];
        if (group->given_bytes < records->len) {
            char *at = records->data + (chunk->dictionary_at + group->given_bytes) % records->len;
            fo_page_record record;
            memcpy(&record, at, sizeof record);
            memcpy(at, &chunk->entries, sizeof record.chunk_entries);
            group->given_bytes += fo_page_record_size(&record);
            return (fo_bytes){(const uint8_t *)at, fo_page_record_size(&record)};
        }
        chunk->entries = 0;
        records->len = group->given_bytes = 0;
    }
    group->rows = group->plain_bytes = 0;
    group->next_chunk = 0;
    group->is_sealed = false;
    return (fo_bytes){0};
}
