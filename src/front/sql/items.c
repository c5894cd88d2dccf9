#include "front/sql/items.h"

#include "front/sql/compare.h"
#include "front/sql/form.h"

fo_sql_items fo_sql_items_of(fo_sql_lowering *sql, fo_sql_value parent, size_t member) {
    fo_sql_items items = {fo_sql_member_of(sql, parent.type, member).type, parent.value};
    if (fo_sql_shape_of(parent.type) == FO_MAP)
        items.array = fo_sql_nested_call(sql, member ? "fo_map_values" : "fo_map_keys", FO_TEXT,
                                         FO_REGS(parent.value));
    return items;
}

fo_reg fo_sql_count(fo_sql_lowering *sql, fo_sql_items items) {
    return fo_sql_nested_call(sql, "fo_array_count", FO_I32, FO_REGS(items.array));
}

fo_reg fo_sql_width(fo_sql_lowering *sql, fo_sql_type item) {
    return fo_ir_const(sql->ir, FO_I32, fo_sql_fixed_width(item));
}

fo_sql_value fo_sql_at(fo_sql_lowering *sql, fo_sql_items items, fo_reg index) {
    return fo_sql_item(sql, items.type, items.array, index);
}

fo_sql_value fo_sql_at_any(fo_sql_lowering *sql, fo_sql_items items, fo_reg index) {
    fo_sql_value item = fo_sql_variable(sql, items.type);
    fo_label end = fo_ir_label(sql->ir);
    fo_reg has = FO_SQL_CALL(sql, FO_ARRAYS_FILE, fo_array_has, FO_BOOL, items.array, index);
    fo_ir_jump_unless(sql->ir, has, end);
    fo_sql_assign(sql, item, fo_sql_at(sql, items, index));
    fo_ir_place(sql->ir, end);
    return item;
}

fo_reg fo_sql_find(const fo_sql_call *call, fo_sql_items items, fo_sql_value wanted) {
    fo_sql_lowering *sql = call->sql;
    fo_reg found = fo_ir_const(sql->ir, FO_I32, -1);
    fo_sql_loop loop = fo_sql_loop_start(sql, fo_sql_count(sql, items));
    fo_sql_value item = fo_sql_at(sql, items, loop.index);
    fo_reg equal = fo_sql_both(sql, item.valid, fo_sql_compare(call, FO_IR_EQUAL, item, wanted));
    fo_ir_move(sql->ir, found, fo_ir_select(sql->ir, equal, loop.index, found));
    fo_ir_jump_if(sql->ir, equal, loop.end);
    fo_sql_turn_end(sql, loop);
    return found;
}

fo_sql_items fo_sql_list(fo_sql_lowering *sql, fo_sql_type item, const fo_sql_value *values,
                         size_t count, size_t stride) {
    fo_sql_draft draft =
        fo_sql_draft_start(sql, item, fo_ir_const(sql->ir, FO_I32, (int64_t)count));
    for (size_t i = 0; i < count; i++)
        fo_sql_draft_set(sql, draft, fo_ir_const(sql->ir, FO_I32, (int64_t)i), values[i * stride]);
    return (fo_sql_items){item, fo_sql_draft_finish(sql, draft)};
}

fo_sql_items fo_sql_pick(fo_sql_lowering *sql, fo_sql_items items, fo_reg picks) {
    fo_reg width = fo_sql_width(sql, items.type);
    items.array = FO_SQL_MAKE(sql, FO_ARRAYS_FILE, fo_array_pick, items.array, picks, width);
    return items;
}

fo_sql_items fo_sql_concat(const fo_sql_call *call, size_t count, size_t member) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_draft parts =
        fo_sql_draft_start(sql, call->values[0].type, fo_ir_const(sql->ir, FO_I32, (int64_t)count));
    fo_sql_items items = {0};
    for (size_t i = 0; i < count; i++) {
        items = fo_sql_items_of(sql, call->values[i], member);
        fo_sql_draft_set(sql, parts, fo_ir_const(sql->ir, FO_I32, (int64_t)i),
                         (fo_sql_value){parts.item, items.array, 0});
    }
    fo_reg width = fo_sql_width(sql, items.type);
    items.array = FO_SQL_MAKE(sql, FO_ARRAYS_FILE, fo_arrays_concat, parts.bytes, width);
    return items;
}

fo_sql_items fo_sql_fields(fo_sql_lowering *sql, fo_sql_items structs, size_t field) {
    fo_sql_type type = fo_sql_member_of(sql, structs.type, field).type;
    fo_sql_mapping each = fo_sql_mapping_start(sql, type, fo_sql_count(sql, structs));
    fo_sql_value parent = fo_sql_at(sql, structs, each.loop.index);
    fo_sql_value value = fo_sql_variable(sql, type);
    fo_label next = fo_ir_label(sql->ir);
    fo_ir_jump_unless(sql->ir, parent.valid, next);
    fo_sql_assign(sql, value, fo_sql_field(sql, parent.type, parent.value, field));
    fo_ir_place(sql->ir, next);
    return fo_sql_mapping_end(sql, each, value);
}

fo_reg fo_sql_longer(fo_sql_lowering *sql, fo_reg count, fo_sql_items items) {
    fo_reg theirs = fo_sql_count(sql, items);
    return fo_ir_select(sql->ir, fo_ir_test(sql->ir, FO_IR_LESS, count, theirs), theirs, count);
}

fo_sql_items fo_sql_zip(const fo_sql_call *call, const fo_sql_items *sides, size_t count) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_type type = fo_sql_member_of(sql, call->type, 0).type;
    fo_sql_value *fields = fo_sql_alloc(call, count * sizeof *fields);
    if (!fields) return (fo_sql_items){type, 0};
    fo_reg length = fo_ir_const(sql->ir, FO_I32, 0);
    for (size_t i = 0; i < count; i++) length = fo_sql_longer(sql, length, sides[i]);
    fo_sql_mapping each = fo_sql_mapping_start(sql, type, length);
    for (size_t i = 0; i < count; i++) fields[i] = fo_sql_at_any(sql, sides[i], each.loop.index);
    fo_sql_value item = {type, fo_sql_struct_of(sql, count, fields), 0};
    return fo_sql_mapping_end(sql, each, item);
}

fo_sql_value fo_sql_as_array(const fo_sql_call *call, fo_sql_items items) {
    return (fo_sql_value){call->type, items.array, 0};
}

fo_sql_value fo_sql_as_map(const fo_sql_call *call, fo_sql_items keys, fo_sql_items values) {
    fo_reg map = FO_SQL_MAKE(call->sql, FO_NESTED_FILE, fo_map_of, keys.array, values.array);
    return (fo_sql_value){call->type, map, 0};
}

fo_sql_value fo_sql_build_map(const fo_sql_call *call, fo_sql_items keys, fo_sql_items values) {
    fo_sql_lowering *sql = call->sql;
    fo_reg map = FO_SQL_MAKE(sql, FO_SETS_FILE, fo_map_build, keys.array, values.array,
                             fo_sql_form_param(sql, keys.type), fo_sql_width(sql, values.type),
                             fo_sql_switch(call, "lastKeyWins"));
    return (fo_sql_value){call->type, map, 0};
}

fo_sql_mapping fo_sql_mapping_start(fo_sql_lowering *sql, fo_sql_type item, fo_reg count) {
    fo_sql_draft draft = fo_sql_draft_start(sql, item, count);
    return (fo_sql_mapping){draft, fo_sql_loop_start(sql, count)};
}

fo_sql_items fo_sql_mapping_end(fo_sql_lowering *sql, fo_sql_mapping mapping, fo_sql_value item) {
    fo_sql_draft_set(sql, mapping.draft, mapping.loop.index, item);
    fo_sql_turn_end(sql, mapping.loop);
    return (fo_sql_items){mapping.draft.item, fo_sql_draft_finish(sql, mapping.draft)};
}

fo_sql_picking fo_sql_picking_start(fo_sql_lowering *sql, fo_reg count) {
    fo_reg picks = FO_SQL_MAKE(sql, FO_ARRAYS_FILE, fo_picks_start, count);
    return (fo_sql_picking){picks, fo_sql_loop_start(sql, count)};
}

fo_reg fo_sql_picking_end(fo_sql_lowering *sql, fo_sql_picking picking, fo_reg wanted) {
    fo_ir_move(sql->ir, picking.picks,
               FO_SQL_CALL(sql, FO_ARRAYS_FILE, fo_picks_add, FO_TEXT, picking.picks,
                           picking.loop.index, wanted));
    fo_sql_turn_end(sql, picking.loop);
    return picking.picks;
}

static fo_reg or_empty(fo_sql_lowering *sql, fo_reg text) {
    return text ? text : fo_ir_const(sql->ir, FO_TEXT, 0);
}

fo_reg fo_sql_join(fo_sql_lowering *sql, fo_reg draft, fo_sql_joints joints) {
    return FO_SQL_MAKE(sql, FO_ARRAYS_FILE, fo_draft_join, draft, or_empty(sql, joints.separator),
                       fo_ir_const(sql->ir, FO_BOOL, !joints.for_null),
                       or_empty(sql, joints.for_null), or_empty(sql, joints.open),
                       or_empty(sql, joints.close));
}

fo_reg fo_sql_switch(const fo_sql_call *call, const char *option) {
    return fo_ir_const(call->ir, FO_BOOL, fo_node_int(fo_node_value(call->options, option), 0));
}
