#include "front/sql/form.h"

#include "front/sql/nested.h"
#include "runtime/form.h"

static void add_forms(fo_sql_lowering *sql, fo_sql_type type, int depth, fo_buf *out) {
    static const int16_t kinds[] = {
        [FO_ARRAY] = FO_FORM_ARRAY, [FO_MAP] = FO_FORM_MAP, [FO_STRUCT] = FO_FORM_STRUCT};
    fo_sql_shape shape = fo_sql_shape_of(type);
    if (shape != FO_SCALAR && depth == FO_FORM_DEPTH) {
        fo_sql_refuse(sql, "values that are nested more than %d deep cannot be compared or hashed",
                      FO_FORM_DEPTH);
        return;
    }
    size_t start = out->len, members = fo_sql_member_count(type);
    fo_buf_extend(out, sizeof(fo_form));
    for (size_t i = 0; i < members; i++)
        add_forms(sql, fo_sql_member_of(sql, type, i).type, depth + 1, out);
    if (out->failed) return;
    *(fo_form *)(void *)(out->data + start) = (fo_form){
        .kind = (int16_t)(shape == FO_SCALAR ? (int)fo_sql_type_rep(type) : kinds[shape]),
        .width = (int16_t)fo_sql_fixed_width(type),
        .members = (int32_t)members,
        .span = (int32_t)((out->len - start) / sizeof(fo_form)),
    };
}

static fo_bytes forms_of(fo_sql_lowering *sql, fo_sql_type type) {
    fo_buf forms = {0};
    add_forms(sql, type, 0, &forms);
    fo_bytes kept = {fo_arena_copy(sql->ir->arena, forms.data, forms.len), forms.len};
    if (forms.failed || !kept.data) fo_sql_refuse(sql, "there is no memory to compile it");
    fo_buf_release(&forms);
    return kept;
}

fo_status fo_sql_form_of(fo_sql_type type, fo_arena *arena, fo_bytes *out, fo_error *err) {
    fo_ir ir = {.arena = arena};
    *out = forms_of(&(fo_sql_lowering){.ir = &ir}, type);
    if (ir.error.status != FO_OK) *err = ir.error;
    return ir.error.status;
}

fo_reg fo_sql_form_param(fo_sql_lowering *sql, fo_sql_type type) {
    return fo_ir_text_param(sql->ir, forms_of(sql, type));
}
