/* apply.c: what a row's `lower` builds on, to pass a call's arguments to a routine. */
#include "front/sql/function.h"

#include "front/zone.h"
#include "runtime/zone.h"

#include <stdio.h>

fo_sql_value fo_sql_arg(const fo_sql_call *call, size_t index) {
    return fo_sql_lower(call->sql, &call->args[index]);
}

void *fo_sql_alloc(const fo_sql_call *call, size_t size) {
    void *memory = fo_arena_alloc(call->ir->arena, size);
    if (!memory) fo_sql_refuse(call->sql, "there is no memory to compile it");
    return memory;
}

fo_routine fo_sql_routine(const fo_sql_call *call, const char *name) {
    return (fo_routine){call->file, name, call->function->flags & FO_ALLOCATES};
}

fo_routine fo_sql_routine_for(const fo_sql_call *call, const char *stem, fo_rep rep) {
    char name[96];
    (void)snprintf(name, sizeof name, "%s_%s", stem, fo_rep_name(rep));
    const char *kept = fo_arena_cstr(call->ir->arena, fo_str_of(name));
    if (!kept) fo_sql_refuse(call->sql, "there is no memory to compile it");
    return fo_sql_routine(call, kept);
}

fo_sql_value fo_sql_apply(const fo_sql_call *call, fo_routine routine, fo_reg valid, size_t count,
                          const fo_reg *args) {
    fo_ir *ir = call->ir;
    bool failure_is_null =
        routine.flags & FO_FALLIBLE &&
        (fo_sql_has_flag(call->function, FO_NULL_ON_FAILURE) ||
         (fo_sql_has_flag(call->function, FO_NULL_UNLESS_ANSI) && call->mode != FO_MODE_ANSI));
    fo_label end = fo_ir_label(ir);
    if (valid) fo_ir_jump_unless(ir, valid, end);
    fo_reg value = fo_ir_call(ir, routine, fo_sql_type_rep(call->type), failure_is_null ? end : 0,
                              count, args);
    if (failure_is_null) valid = fo_ir_const(ir, FO_BOOL, true); /* stays false where skipped */
    fo_ir_place(ir, end);
    return (fo_sql_value){call->type, value, valid};
}

fo_sql_value fo_sql_apply_to_args(const fo_sql_call *call, fo_routine routine, size_t extra_count,
                                  const fo_reg *extra) {
    fo_reg *args = fo_sql_alloc(call, (call->arg_count + extra_count) * sizeof *args), valid = 0;
    if (!args) return fo_sql_variable(call->sql, call->type);
    for (size_t i = 0; i < call->arg_count; i++) {
        fo_sql_value arg = fo_sql_arg(call, i);
        args[i] = arg.value;
        valid = fo_sql_both(call->sql, valid, arg.valid);
    }
    for (size_t i = 0; i < extra_count; i++) args[call->arg_count + i] = extra[i];
    return fo_sql_apply(call, routine, valid, call->arg_count + extra_count, args);
}

/* A call that involves no instant, but only dates and TIMESTAMP_NTZ, comes without a zone. */
fo_reg fo_sql_zone(const fo_sql_call *call) {
    static const fo_zone_change utc = {INT64_MIN, 0};
    const fo_node *zone = fo_node_find(call->options, "zone");
    return zone ? fo_zone_param(call->ir, zone)
                : fo_ir_text_param(call->ir, (fo_bytes){(const uint8_t *)&utc, sizeof utc});
}

fo_sql_value fo_sql_apply_routine(const fo_sql_call *call, size_t extra_count,
                                  const fo_reg *extra) {
    const fo_sql_function *function = call->function;
    fo_reg more[FO_MOST_EXTRA_ARGS + FO_MOST_LISTED_ARGS + 4];
    size_t count = 0;
    for (; count < extra_count; count++) more[count] = extra[count];
    for (size_t i = 0; fo_sql_has_flag(function, FO_WITH_DECIMALS) && i <= call->arg_count; i++) {
        fo_sql_type type =
            i < call->arg_count ? fo_sql_type_of(call->sql, &call->args[i]) : call->type;
        if (type.kind == FO_SQL_DECIMAL) more[count++] = fo_sql_digits_of(call->sql, type);
    }
    if (fo_sql_has_flag(function, FO_WITH_BITS))
        more[count++] = fo_sql_bits_of(call->sql, call->type);
    if (fo_sql_has_flag(function, FO_WITH_ZONE)) more[count++] = fo_sql_zone(call);
    if (fo_sql_has_flag(function, FO_WITH_MODE))
        more[count++] = fo_ir_const(call->ir, FO_BOOL, call->mode == FO_MODE_ANSI);
    fo_routine routine = fo_sql_routine(call, function->routine);
    if (fo_sql_has_flag(function, FO_BY_REP))
        routine = fo_sql_routine_for(call, function->routine,
                                     fo_sql_type_rep(fo_sql_type_of(call->sql, call->args)));
    return fo_sql_apply_to_args(call, routine, count, more);
}

fo_sql_value fo_sql_apply_routine_to(const fo_sql_call *call, size_t index, size_t extra_count,
                                     const fo_reg *extra) {
    fo_sql_call narrowed = *call;
    narrowed.args += index;
    narrowed.arg_count = 1;
    return fo_sql_apply_routine(&narrowed, extra_count, extra);
}

fo_sql_call fo_sql_without_arg(const fo_sql_call *call, size_t index) {
    fo_sql_call rest = *call;
    fo_node *args = fo_sql_alloc(call, call->arg_count * sizeof *args);
    rest.args = args;
    rest.arg_count = 0;
    for (size_t i = 0; args && i < call->arg_count; i++)
        if (i != index) args[rest.arg_count++] = call->args[i];
    return rest;
}

const fo_node *fo_sql_constant_arg(const fo_sql_call *call, size_t index, const char *what) {
    const fo_node *value = fo_sql_literal(&call->args[index]);
    if (!value) fo_sql_refuse(call->sql, "%s needs a constant %s", call->sql_name, what);
    return value;
}
