/* string.c: functions that measure, cut and join strings. Other collations never get this far. */
#include "front/sql/function.h"

static fo_reg call_text(const fo_sql_call *call, const char *name, unsigned flags, fo_rep result,
                        size_t count, const fo_reg *args) {
    return fo_ir_call(call->ir, (fo_routine){call->file, name, flags}, result, 0, count, args);
}

/* Measures the parts first, so that each is copied once. Null unless `valid`. */
static fo_sql_value join(const fo_sql_call *call, const fo_reg *parts, size_t count, fo_reg valid) {
    fo_label end = fo_ir_label(call->ir);
    if (valid) fo_ir_jump_unless(call->ir, valid, end);
    fo_reg size = fo_ir_const(call->ir, FO_I64, 0);
    for (size_t i = 0; i < count; i++)
        size = call_text(call, "fo_add_size", 0, FO_I64, FO_REGS(size, parts[i]));
    fo_reg text = call_text(call, "fo_text_reserve", FO_ALLOCATES, FO_TEXT, FO_REGS(size));
    for (size_t i = 0; i < count; i++)
        text = call_text(call, "fo_text_append", 0, FO_TEXT, FO_REGS(text, parts[i]));
    fo_ir_place(call->ir, end);
    return (fo_sql_value){call->type, text, valid};
}

static fo_sql_value lower_concat(const fo_sql_call *call) {
    fo_reg *parts = fo_sql_alloc(call, call->arg_count * sizeof *parts), valid = 0;
    if (!parts) return fo_sql_variable(call->sql, call->type);
    for (size_t i = 0; i < call->arg_count; i++) {
        fo_sql_value arg = fo_sql_arg(call, i);
        parts[i] = arg.value;
        valid = fo_sql_both(call->sql, valid, arg.valid);
    }
    return join(call, parts, call->arg_count, valid);
}

static fo_sql_value lower_concat_ws(const fo_sql_call *call) {
    fo_ir *ir = call->ir;
    fo_reg *parts = fo_sql_alloc(call, 2 * call->arg_count * sizeof *parts);
    if (!parts) return fo_sql_variable(call->sql, call->type);
    fo_sql_value separator = fo_sql_arg(call, 0);
    fo_reg empty = fo_ir_const(ir, FO_TEXT, 0), next_separator = empty;
    size_t count = 0;
    for (size_t i = 1; i < call->arg_count; i++) {
        fo_sql_value arg = fo_sql_arg(call, i);
        fo_reg valid = fo_sql_is_valid(call->sql, arg);
        if (i > 1) parts[count++] = fo_ir_select(ir, valid, next_separator, empty);
        parts[count++] = fo_ir_select(ir, valid, arg.value, empty);
        next_separator = fo_ir_select(ir, valid, separator.value, next_separator);
    }
    return join(call, parts, count, separator.valid);
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_CALLS("Length",          "length",       T_INT,    (T_STRING),               fo_utf8_length,      0,            "Counts code points, or a binary's bytes; also char_length."),
    FO_CALLS("Length",          "length",       T_INT,    (T_BINARY),               fo_text_size,        0,            ""),
    FO_CALLS("OctetLength",     "octet_length", T_INT,    (T_TEXT),                 fo_text_size,        0,            "Counts bytes."),
    FO_CALLS("BitLength",       "bit_length",   T_INT,    (T_TEXT),                 fo_bit_length,       0,            "Counts bits."),
    FO_CALLS("Ascii",           "ascii",        T_INT,    (T_STRING),               fo_first_code_point, FO_FALLIBLE,  "The first code point."),
    FO_CALLS("Substring",       "substring",    T_STRING, (T_STRING, T_INT, T_INT), fo_substring,        FO_FALLIBLE,  "Copies nothing; also substr, left and right."),
    FO_CALLS("Substring",       "substring",    T_BINARY, (T_BINARY, T_INT, T_INT), fo_substring_bytes,  FO_FALLIBLE,  ""),
    FO_CALLS("StringTrim",      "trim",         T_STRING, (T_STRING),               fo_trim,             0,            "Removes spaces; also btrim."),
    FO_CALLS("StringTrimLeft",  "ltrim",        T_STRING, (T_STRING),               fo_trim_left,        0,            "Removes spaces."),
    FO_CALLS("StringTrimRight", "rtrim",        T_STRING, (T_STRING),               fo_trim_right,       0,            "Removes spaces."),
    FO_CALLS("Upper",           "upper",        T_STRING, (T_STRING),               fo_upper,            FO_ALLOCATES, "Spark answers for text that is not ASCII."),
    FO_CALLS("Lower",           "lower",        T_STRING, (T_STRING),               fo_lower,            FO_ALLOCATES, "Spark answers for text that is not ASCII."),
    FO_CALLS("InitCap",         "initcap",      T_STRING, (T_STRING),               fo_initcap,          FO_ALLOCATES, "Spark answers for text that is not ASCII."),
    FO_LOWERS("Concat",         "concat",       T_TEXT,   (T_TEXT),                 lower_concat,        FO_VARIADIC,  "Null if any part is."),
    FO_LOWERS("ConcatWs",       "concat_ws",    T_STRING, (T_STRING, T_STRING),     lower_concat_ws,     FO_VARIADIC,  "Skips nulls."),
};

static const fo_sql_function builders[] = {
    FO_CALLS("StringLPad",      "lpad",      T_STRING, (T_STRING, T_INT, T_STRING),    fo_lpad,      FO_ALLOCATES, "Pads or cuts to a number of code points."),
    FO_CALLS("StringRPad",      "rpad",      T_STRING, (T_STRING, T_INT, T_STRING),    fo_rpad,      FO_ALLOCATES, "Pads or cuts to a number of code points."),
    FO_CALLS("StringRepeat",    "repeat",    T_STRING, (T_STRING, T_INT),              fo_repeat,    FO_ALLOCATES, "Joins copies."),
    FO_CALLS("Reverse",         "reverse",   T_STRING, (T_STRING),                     fo_reverse,   FO_ALLOCATES, "By code points."),
    FO_CALLS("StringTranslate", "translate", T_STRING, (T_STRING, T_STRING, T_STRING), fo_translate, FO_ALLOCATES, "Swaps or deletes code points."),
};
// clang-format on

FO_FAMILY(string, "Strings", "runtime/strings.h", functions);
FO_FAMILY(string_build, "Strings", "runtime/string_build.h", builders);
