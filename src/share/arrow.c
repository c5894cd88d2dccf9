#include "share/arrow.h"

#include "base/file.h"
#include "column/gather.h"
#include "column/prefix.h"
#include "share/arrow_kernels.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { ALIGNMENT = 256 }; /* as DLPack asks */

/* Device memory that is to be copied to `offset`. */
typedef struct piece {
    const void *from;
    int64_t offset, size;
} piece;

static fo_stream *stream_of(const fo_arrow_layout *layout) {
    return fo_region_stream(layout->region);
}

static size_t member_count(const fo_node *type) {
    return fo_node_is(type, "nested") ? fo_node_arity(type) - 1 : 0;
}

static bool has_fields(const fo_node *type) {
    return fo_node_is(fo_node_at(type, 1), "struct") || fo_node_is(fo_node_at(type, 1), "vector");
}

static const fo_node *member_type(const fo_node *type, size_t index) {
    const fo_node *member = fo_node_at(type, index + 2);
    if (has_fields(type)) member = fo_node_at(member, 1);
    return fo_node_is(member, "required") ? fo_node_at(member, 1) : member;
}

fo_status fo_arrow_check(const fo_node *type, fo_error *err) {
    fo_sql_type parsed;
    FO_TRY(fo_sql_type_parse(type, &parsed, err));
    for (size_t m = 0; m < member_count(type); m++)
        FO_TRY(fo_arrow_check(member_type(type, m), err));
    return FO_OK;
}

static fo_sql_type parse(const fo_node *type) {
    fo_sql_type parsed = {0};
    fo_error checked_before;
    (void)fo_sql_type_parse(type, &parsed, &checked_before);
    return parsed;
}

static int64_t add_piece(fo_arrow_layout *layout, const void *from, int64_t size) {
    piece added = {from, layout->size, size};
    fo_buf_append(&layout->pieces, &added, sizeof added);
    if (layout->pieces.failed) fo_stream_out_of_host_memory(stream_of(layout));
    layout->size += FO_ROUND_UP(size, ALIGNMENT);
    return added.offset;
}

static int64_t add_bits(fo_arrow_layout *layout, const uint8_t *bytes, int64_t count) {
    uint8_t *bits = FO_ALLOC(layout->region, uint8_t, (count + 7) / 8);
    FO_LAUNCH(stream_of(layout), fo_pack_bits, (count + 7) / 8, bytes, count, bits);
    return add_piece(layout, bits, (count + 7) / 8);
}

static fo_column restated(fo_arrow_layout *layout, fo_column from, fo_rep rep, int64_t rows) {
    fo_column to = fo_column_alloc(layout->region, rep, rows, false);
    FO_LAUNCH(stream_of(layout), fo_restate, rows, to, from, rows);
    to.valid = from.valid;
    return to;
}

static int64_t add_offsets(fo_arrow_layout *layout, int64_t *offsets, int64_t rows, int64_t last) {
    fo_error *failure = &stream_of(layout)->error;
    if (last > INT32_MAX && failure->status == FO_OK)
        fo_error_set(failure, FO_UNSUPPORTED,
                     "a column has over 2 GB of text or items in one batch");
    fo_column narrow = restated(layout, (fo_column){FO_I64, offsets, NULL}, FO_I32, rows + 1);
    return add_piece(layout, narrow.values, (rows + 1) * (int64_t)sizeof(int32_t));
}

/* With its validity as the first of `buffer_count` buffers. */
static fo_array_node start_node(fo_arrow_layout *layout, fo_column column, int64_t rows,
                                int64_t buffer_count) {
    int64_t nulls =
        column.valid && rows ? fo_count_rows(stream_of(layout), column.valid, rows, false) : 0;
    return (fo_array_node){
        rows, nulls, .buffer_count = buffer_count,
        .buffers = {nulls ? add_bits(layout, column.valid, rows) : FO_NO_BUFFER}};
}

static void add_node(fo_arrow_layout *layout, fo_array_node node) {
    fo_buf_append(&layout->nodes, &node, sizeof node);
    if (layout->nodes.failed) fo_stream_out_of_host_memory(stream_of(layout));
}

void fo_arrow_add_parent(fo_arrow_layout *layout, int64_t rows, int64_t child_count) {
    add_node(layout, (fo_array_node){rows, 0, child_count, 1, {FO_NO_BUFFER}});
}

void fo_arrow_add_values(fo_arrow_layout *layout, fo_column column, int64_t rows) {
    fo_array_node node = start_node(layout, column, rows, 2);
    if (node.null_count && fo_is_real(column.rep))
        column = restated(layout, column, column.rep, rows);
    node.buffers[1] = column.rep == FO_BOOL
                          ? add_bits(layout, column.values, rows)
                          : add_piece(layout, column.values, rows * fo_rep_width(column.rep));
    add_node(layout, node);
}

static void add_text(fo_arrow_layout *layout, fo_column column, int64_t rows) {
    fo_array_node node = start_node(layout, column, rows, 3);
    fo_flat_text flat =
        rows ? fo_text_flatten(stream_of(layout), layout->region, layout->region, column, rows)
             : (fo_flat_text){.offsets = FO_ZEROS(layout->region, int64_t, 1)};
    node.buffers[1] = add_offsets(layout, flat.offsets, rows, flat.size);
    node.buffers[2] = add_piece(layout, flat.bytes, flat.size);
    add_node(layout, node);
}

static fo_column new_member(fo_arrow_layout *layout, const fo_node *type, int64_t rows) {
    return fo_column_alloc(layout->region, fo_sql_type_rep(parse(type)), rows, true);
}

static void add_struct(fo_arrow_layout *layout, const fo_node *type, fo_column column,
                       int64_t rows) {
    fo_array_node node = start_node(layout, column, rows, 1);
    node.child_count = (int64_t)member_count(type);
    add_node(layout, node);
    for (int32_t m = 0; m < node.child_count; m++) {
        const fo_node *member = member_type(type, (size_t)m);
        fo_column field = new_member(layout, member, rows);
        FO_LAUNCH(stream_of(layout), fo_read_field, rows, field, column, (int32_t)node.child_count,
                  m, rows);
        fo_arrow_add(layout, member, field, rows);
    }
}

/* A map is a list of structs. */
static void add_list(fo_arrow_layout *layout, const fo_node *type, fo_column column, int64_t rows) {
    fo_stream *stream = stream_of(layout);
    bool is_map = member_count(type) == 2;
    fo_count_items_args items = {column, is_map ? FO_MAP_KEYS : FO_OF_ARRAY, .rows = rows,
                                 .starts = FO_ZEROS(layout->region, int64_t, rows + 1)};
    if (!items.starts) return;
    fo_stream_launch_builtin(stream, &fo_count_items, rows, &items);
    items.count = fo_prefix_total(stream, items.starts, rows);
    fo_array_node node = start_node(layout, column, rows, 2);
    node.child_count = 1;
    node.buffers[1] = add_offsets(layout, items.starts, rows, items.count);
    add_node(layout, node);

    items.share = stream->device->is_gpu ? 1 : items.count;
    items.parents = FO_ALLOC(layout->region, uint32_t, items.count);
    items.positions = fo_column_alloc(layout->region, FO_I32, items.count, false);
    fo_stream_launch_builtin(stream, &fo_place_items, items.count, &items);
    if (is_map) fo_arrow_add_parent(layout, items.count, 2);
    for (size_t m = 0; m < member_count(type); m++) {
        fo_column member = new_member(layout, member_type(type, m), items.count);
        FO_LAUNCH(stream, fo_read_items, items.count, member, column,
                  m ? FO_MAP_VALUES : items.items, items.count, items.parents, items.positions);
        fo_arrow_add(layout, member_type(type, m), member, items.count);
    }
}

void fo_arrow_add(fo_arrow_layout *layout, const fo_node *type, fo_column column, int64_t rows) {
    switch (parse(type).kind) {
    case FO_SQL_VOID: add_node(layout, (fo_array_node){rows, .null_count = rows}); break;
    case FO_SQL_STRING:
    case FO_SQL_BINARY: add_text(layout, column, rows); break;
    case FO_SQL_DECIMAL:
        fo_arrow_add_values(layout, restated(layout, column, FO_I128, rows), rows);
        break;
    case FO_SQL_NESTED:
        (has_fields(type) ? add_struct : add_list)(layout, type, column, rows);
        break;
    default: fo_arrow_add_values(layout, column, rows);
    }
}

void fo_arrow_copy(const fo_arrow_layout *layout, uint8_t *to,
                   void (*copy)(fo_stream *, void *, const void *, size_t)) {
    const piece *pieces = (const void *)layout->pieces.data;
    for (size_t p = 0; p < layout->pieces.len / sizeof *pieces; p++)
        copy(stream_of(layout), to + pieces[p].offset, pieces[p].from, (size_t)pieces[p].size);
}

/* The host's memory serves where the card has no room, or cannot share, as under WSL2. */
static fo_status copy_from_card(const fo_arrow_layout *layout, bool to_host, fo_mapping *out,
                                int *file, fo_error *err) {
    fo_stream *stream = stream_of(layout);
    const fo_device *device = stream->device;
    size_t size = (size_t)layout->size;
    bool is_on_card = !to_host &&
                      device->memory_claimed + layout->size <= device->memory_limit / 2 &&
                      fo_mapping_new(device->card, size, out, file, err) == FO_OK;
    if (!is_on_card) FO_TRY(fo_mapping_new(FO_ON_HOST, size, out, file, err));
    fo_arrow_copy(layout, out->address, is_on_card ? fo_stream_copy : fo_stream_download);
    fo_stream_finish(stream);
    fo_mapping_close(out, stream->error.status != FO_OK);
    if (stream->error.status != FO_OK) close(*file);
    return fo_stream_check(stream, err);
}

/* Pages that are written as a file need be neither cleared nor mapped first. */
static fo_status write_from_host(const fo_arrow_layout *layout, fo_mapping *out, int *file,
                                 fo_error *err) {
    FO_TRY(fo_stream_check(stream_of(layout), err));
    *out = (fo_mapping){.size = (size_t)layout->size + 1, .card = FO_ON_HOST};
    FO_TRY(fo_mapping_file_new(out->size, file, err));
    const piece *pieces = (const void *)layout->pieces.data;
    for (size_t p = 0; p < layout->pieces.len / sizeof *pieces; p++) {
        if (lseek(*file, pieces[p].offset, SEEK_SET) >= 0 &&
            fo_file_write(*file, (fo_bytes){pieces[p].from, (size_t)pieces[p].size}))
            continue;
        fo_status status = fo_fail(err, FO_NO_MEMORY, "no shared memory: %s", strerror(errno));
        close(*file);
        return status;
    }
    return FO_OK;
}

fo_status fo_arrow_offer(const fo_arrow_layout *layout, fo_ticket head, int64_t owner, bool to_host,
                         fo_buf *ticket, fo_error *err) {
    fo_device *device = stream_of(layout)->device;
    fo_mapping mapping;
    int file;
    FO_TRY(device->is_gpu ? copy_from_card(layout, to_host, &mapping, &file, err)
                          : write_from_host(layout, &mapping, &file, err));
    fo_claim claim = {0};
    if (mapping.card != FO_ON_HOST) fo_claim_set(&claim, device, (int64_t)mapping.size);
    ticket->len = 0;
    return fo_ticket_issue(head, &mapping, file, owner, claim, fo_buf_bytes(&layout->nodes), ticket,
                           err);
}

void fo_arrow_layout_release(fo_arrow_layout *layout) {
    fo_region_release(layout->region);
    fo_buf_release(&layout->nodes);
    fo_buf_release(&layout->pieces);
}
