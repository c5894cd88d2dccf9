/* search.c: functions that look for one string in another. */
#include "front/sql/function.h"

#include "runtime/string_search.h"

#include <string.h>

static fo_reg constant_like(const fo_sql_call *call, fo_str pattern, int32_t escape) {
    /* The check of UTF-8 loads whole words. */
    uint8_t *bytes = fo_sql_alloc(call, pattern.len + FO_PADDING);
    if (!bytes) return 0;
    fo_text compiled = fo_text_of(memcpy(bytes, pattern.data, pattern.len), 0);
    if (!fo_like_compile(fo_text_of(bytes, (int32_t)pattern.len), escape, &compiled))
        fo_sql_refuse(call->sql, "the pattern of like is malformed");
    return fo_ir_text_param(call->ir, (fo_bytes){bytes, (size_t)compiled.size});
}

static fo_sql_value lower_like(const fo_sql_call *call) {
    const fo_node *pattern = fo_sql_literal(&call->args[1]);
    const fo_node *option = fo_node_value(call->options, "escapeChar");
    int32_t escape = option && option->atom.len == 1 ? option->atom.data[0] : -1;
    if (escape < 0) fo_sql_refuse(call->sql, "like needs an ASCII escape character");
    fo_reg extra = pattern ? constant_like(call, pattern->atom, escape)
                           : fo_ir_const(call->ir, FO_I32, escape);
    if (pattern) return fo_sql_apply_routine_to(call, 0, FO_REGS(extra));
    return fo_sql_apply_to_args(call, (fo_routine){call->file, "fo_like_any_pattern", FO_ALLOCATES},
                                FO_REGS(extra));
}

/* A null start gives 0, whatever the strings are. */
static fo_sql_value lower_locate(const fo_sql_call *call) {
    fo_sql_value found = fo_sql_apply_routine(call, 0, NULL), start = fo_sql_arg(call, 2);
    if (start.valid)
        found.valid = fo_ir_test(call->ir, FO_IR_OR, found.valid, fo_ir_not(call->ir, start.valid));
    return found;
}

/* The first argument is the call that would make the array of parts. */
static fo_sql_value lower_split_part(const fo_sql_call *call) {
    const fo_node *split = &call->args[0];
    fo_sql_value text = fo_sql_lower(call->sql, &split->items[split->count - 2]);
    fo_sql_value delimiter = fo_sql_lower(call->sql, &split->items[split->count - 1]);
    fo_sql_value number = fo_sql_arg(call, 1);
    fo_reg valid =
        fo_sql_both(call->sql, fo_sql_both(call->sql, text.valid, delimiter.valid), number.valid);
    return fo_sql_apply(call, fo_sql_routine(call, "fo_split_part"), valid,
                        FO_REGS(text.value, delimiter.value, number.value));
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_CALLS("Contains",                    "contains",        T_BOOLEAN, (T_STRING, T_STRING),           fo_contains,             FO_FALLIBLE,  "Compares bytes."),
    FO_CALLS("ByteArrayMethods.contains",   "contains",        T_BOOLEAN, (T_BINARY, T_BINARY),           fo_contains,             FO_FALLIBLE,  ""),
    FO_CALLS("StartsWith",                  "startswith",      T_BOOLEAN, (T_STRING, T_STRING),           fo_starts_with,          0,            "Compares bytes."),
    FO_CALLS("ByteArrayMethods.startsWith", "startswith",      T_BOOLEAN, (T_BINARY, T_BINARY),           fo_starts_with,          0,            ""),
    FO_CALLS("EndsWith",                    "endswith",        T_BOOLEAN, (T_STRING, T_STRING),           fo_ends_with,            0,            "Compares bytes."),
    FO_CALLS("ByteArrayMethods.endsWith",   "endswith",        T_BOOLEAN, (T_BINARY, T_BINARY),           fo_ends_with,            0,            ""),
    FO_ADAPTS("Like",                       "like",            T_BOOLEAN, (T_STRING, T_STRING),           lower_like, fo_like,     FO_FALLIBLE,  "Also ilike, LIKE ANY and LIKE ALL."),
    FO_CALLS("StringInstr",                 "instr",           T_INT,     (T_STRING, T_STRING),           fo_instr,                FO_FALLIBLE,  "Counts code points from 1."),
    FO_ADAPTS("StringLocate",               "locate",          T_INT,     (T_STRING, T_STRING, T_INT),    lower_locate, fo_locate, FO_FALLIBLE,  "Also position."),
    FO_CALLS("FindInSet",                   "find_in_set",     T_INT,     (T_STRING, T_STRING),           fo_find_in_set,          0,            "Counts the items between commas from 1."),
    FO_CALLS("SubstringIndex",              "substring_index", T_STRING,  (T_STRING, T_STRING, T_INT),    fo_substring_index,      FO_FALLIBLE,  "Copies nothing."),
    FO_LOWERS("SplitPart",                  "split_part",      T_STRING,  (T_NESTED, T_INT),              lower_split_part,        FO_FALLIBLE,  "Takes a string, a delimiter and a number, and builds no array."),
    FO_CALLS("StringReplace",               "replace",         T_STRING,  (T_STRING, T_STRING, T_STRING), fo_replace,              FO_ALLOCATES, "Replaces every match."),
    FO_CALLS("StringTrim",                  "trim",            T_STRING,  (T_STRING, T_STRING),           fo_trim_set_both,        FO_FALLIBLE,  "Removes the given characters."),
    FO_CALLS("StringTrimLeft",              "ltrim",           T_STRING,  (T_STRING, T_STRING),           fo_trim_set_left,        FO_FALLIBLE,  "Removes the given characters."),
    FO_CALLS("StringTrimRight",             "rtrim",           T_STRING,  (T_STRING, T_STRING),           fo_trim_set_right,       FO_FALLIBLE,  "Removes the given characters."),
};
// clang-format on

FO_FAMILY(search, "Strings", "runtime/string_search.h", functions);
