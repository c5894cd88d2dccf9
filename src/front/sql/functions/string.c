/* string.c: functions that measure, cut and join strings. Other collations never get this far. */
#include "front/sql/functions/concat.h"

#include "runtime/letter_case.h"

static fo_reg call_text(const fo_sql_call *call, const char *name, unsigned flags, fo_rep result,
                        size_t count, const fo_reg *args) {
    return fo_ir_call(call->ir, (fo_routine){call->file, name, flags}, result, 0, count, args);
}

/* Measures the parts first, so that each is copied once. */
fo_sql_value fo_sql_join_texts(const fo_sql_call *call, const fo_reg *parts, size_t count,
                               fo_reg valid) {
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
    return fo_sql_join_texts(call, parts, call->arg_count, valid);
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
    return fo_sql_join_texts(call, parts, count, separator.valid);
}

/* Only the chosen argument is evaluated. */
static fo_sql_value lower_elt(const fo_sql_call *call) {
    fo_ir *ir = call->ir;
    fo_sql_value result = fo_sql_variable(call->sql, call->type);
    fo_label end = fo_ir_label(ir);
    for (size_t i = 1; i < call->arg_count; i++) {
        fo_label next = fo_ir_label(ir);
        fo_reg number = fo_ir_const(ir, FO_I32, (int64_t)i);
        fo_ir_jump_unless(ir, fo_ir_test(ir, FO_IR_EQUAL, call->values[0].value, number), next);
        fo_sql_assign(call->sql, result, fo_sql_lower_in_branch(call->sql, &call->args[i]));
        fo_ir_jump(ir, end);
        fo_ir_place(ir, next);
    }
    if (call->mode == FO_MODE_ANSI) fo_ir_end(ir, FO_IR_DEFER);
    fo_ir_place(ir, end);
    return result;
}

static fo_sql_value lower_mask(const fo_sql_call *call) {
    fo_reg masks[4];
    for (size_t i = 0; i < FO_COUNT(masks); i++) {
        fo_sql_value mask = fo_sql_arg(call, i + 1);
        masks[i] = fo_ir_select(call->ir, fo_sql_is_valid(call->sql, mask), mask.value,
                                fo_ir_const(call->ir, FO_TEXT, 0));
    }
    return fo_sql_apply_routine_to(call, 0, FO_COUNT(masks), masks);
}

/* The option `(NAME (FIRST LAST STEP SHIFT [MORE [MORE]])...)`, for runtime/letter_case.h. */
static fo_reg case_table(const fo_sql_call *call, const char *name) {
    const fo_node *listed = fo_node_find(call->options, name);
    size_t count = 0;
    fo_case_run *runs = fo_sql_alloc(call, (fo_node_arity(listed) + 1) * sizeof *runs);
    if (!runs) return 0;
    FO_EACH_NODE (run, listed) {
        int32_t n[6];
        for (size_t i = 0; i < FO_COUNT(n); i++) n[i] = (int32_t)fo_node_int(fo_node_at(run, i), 0);
        runs[count++] = (fo_case_run){n[0], n[1], n[2], n[3], {n[4], n[5]}};
    }
    return fo_ir_text_param(call->ir, (fo_bytes){(const uint8_t *)runs, count * sizeof *runs});
}

static fo_sql_value to_upper(const fo_sql_call *call) {
    return fo_sql_apply_routine(call, 1, (fo_reg[]){case_table(call, "upper")});
}
static fo_sql_value to_lower(const fo_sql_call *call) {
    return fo_sql_apply_routine(call, 1, (fo_reg[]){case_table(call, "lower")});
}
static fo_sql_value to_title(const fo_sql_call *call) {
    fo_reg title = case_table(call, "title"), lower = case_table(call, "lower");
    return fo_sql_apply_routine(call, FO_REGS(title, lower));
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_CALLS("Length",          "length",       T_INT,    (T_STRING),               fo_utf8_length,      0,                             "Counts code points, or a binary's bytes; also char_length, character_length and len."),
    FO_CALLS("Length",          "length",       T_INT,    (T_BINARY),               fo_text_size,        0,                             ""),
    FO_CALLS("OctetLength",     "octet_length", T_INT,    (T_TEXT),                 fo_text_size,        0,                             "Counts bytes."),
    FO_CALLS("BitLength",       "bit_length",   T_INT,    (T_TEXT),                 fo_bit_length,       0,                             "Counts bits."),
    FO_CALLS("Ascii",           "ascii",        T_INT,    (T_STRING),               fo_first_code_point, FO_FALLIBLE,                   "The first code point."),
    FO_CALLS("Substring",       "substring",    T_STRING, (T_STRING, T_INT, T_INT), fo_substring,        FO_FALLIBLE,                   "Copies nothing; also substr, left and right."),
    FO_CALLS("Substring",       "substring",    T_BINARY, (T_BINARY, T_INT, T_INT), fo_substring_bytes,  FO_FALLIBLE,                   ""),
    FO_CALLS("StringTrim",      "trim",         T_STRING, (T_STRING),               fo_trim,             0,                             "Removes spaces; also btrim."),
    FO_CALLS("StringTrimLeft",  "ltrim",        T_STRING, (T_STRING),               fo_trim_left,        0,                             "Removes spaces."),
    FO_CALLS("StringTrimRight", "rtrim",        T_STRING, (T_STRING),               fo_trim_right,       0,                             "Removes spaces."),
    FO_LOWERS("Concat",         "concat",       T_TEXT,   (T_TEXT),                 lower_concat,        FO_VARIADIC,                   "Null if any part is."),
    FO_LOWERS("ConcatWs",       "concat_ws",    T_STRING, (T_STRING, T_STRING),     lower_concat_ws,     FO_VARIADIC,                   "Skips nulls."),
    FO_LOWERS("Elt",            "elt",          T_TEXT,   (T_INT, T_TEXT),          lower_elt,           FO_VARIADIC | FO_STRICT_FIRST, "Evaluates the argument with that number."),
};

static const fo_sql_function cases[] = {
    FO_ADAPTS("Upper",   "upper",   T_STRING, (T_STRING), to_upper, fo_upper_by, FO_ALLOCATES, "For all of Unicode; also ucase."),
    FO_ADAPTS("Lower",   "lower",   T_STRING, (T_STRING), to_lower, fo_lower_by, FO_ALLOCATES, "Spark answers for a capital sigma; also lcase."),
    FO_ADAPTS("InitCap", "initcap", T_STRING, (T_STRING), to_title, fo_initcap,  FO_ALLOCATES, "Spark answers for a capital sigma inside a word."),
};

static const fo_sql_function builders[] = {
    FO_CALLS("StringLPad",                "lpad",      T_STRING, (T_STRING, T_INT, T_STRING),                        fo_lpad,             FO_ALLOCATES, "Pads or cuts to a number of code points."),
    FO_CALLS("StringRPad",                "rpad",      T_STRING, (T_STRING, T_INT, T_STRING),                        fo_rpad,             FO_ALLOCATES, "Pads or cuts to a number of code points."),
    FO_CALLS("StringRepeat",              "repeat",    T_STRING, (T_STRING, T_INT),                                  fo_repeat,           FO_ALLOCATES, "Joins copies."),
    FO_CALLS("Reverse",                   "reverse",   T_STRING, (T_STRING),                                         fo_reverse,          FO_ALLOCATES, "By code points."),
    FO_CALLS("StringTranslate",           "translate", T_STRING, (T_STRING, T_STRING, T_STRING),                     fo_translate,        FO_ALLOCATES, "Swaps or deletes code points."),
    FO_CALLS("ByteArray.lpad",            "lpad",      T_BINARY, (T_BINARY, T_INT, T_BINARY),                        fo_lpad_bytes,       FO_ALLOCATES, "Pads or cuts to a number of bytes."),
    FO_CALLS("ByteArray.rpad",            "rpad",      T_BINARY, (T_BINARY, T_INT, T_BINARY),                        fo_rpad_bytes,       FO_ALLOCATES, "Pads or cuts to a number of bytes."),
    FO_CALLS("Overlay",                   "overlay",   T_STRING, (T_STRING, T_STRING, T_INT, T_INT),                 fo_overlay,          FO_ALLOCATES, "Spark answers for a position below 1."),
    FO_CALLS("Overlay",                   "overlay",   T_BINARY, (T_BINARY, T_BINARY, T_INT, T_INT),                 fo_overlay_bytes,    FO_ALLOCATES, ""),
    FO_CALLS("Chr",                       "chr",       T_STRING, (T_BIGINT),                                         fo_chr,              FO_ALLOCATES, "Of the number modulo 256; also char."),
    FO_CALLS("StringSpace",               "space",     T_STRING, (T_INT),                                            fo_spaces,           FO_ALLOCATES, "So many spaces."),
    FO_CALLS("ExpressionImplUtils.quote", "quote",     T_STRING, (T_STRING),                                         fo_quote,            FO_ALLOCATES, "In single quotes."),
    FO_ADAPTS("Mask",                     "mask",      T_STRING, (T_STRING, T_STRING, T_STRING, T_STRING, T_STRING), lower_mask, fo_mask, FO_ALLOCATES, "Spark answers for text that is not ASCII."),
};

static const fo_sql_function checks[] = {
    FO_CALLS("UTF8String.isValid",                                "is_valid_utf8",     T_BOOLEAN, (T_STRING),        fo_utf8_is_valid,   0,                  "Tests the bytes."),
    FO_CALLS("UTF8String.makeValid",                              "make_valid_utf8",   T_STRING,  (T_STRING),        fo_make_valid_utf8, FO_ALLOCATES,       "Replaces bad bytes by U+FFFD."),
    FO_CALLS("ExpressionImplUtils.validateUTF8String",            "validate_utf8",     T_STRING,  (T_STRING),        fo_require_utf8,    FO_FALLIBLE,        "Bad bytes are an error."),
    FO_CALLS("ExpressionImplUtils.tryValidateUTF8String",         "try_validate_utf8", T_STRING,  (T_STRING),        fo_utf8_or_null,    FO_NULL_ON_FAILURE, "Bad bytes give null."),
    FO_CALLS("ExpressionImplUtils.isLuhnNumber",                  "luhn_check",        T_BOOLEAN, (T_STRING),        fo_luhn_check,      FO_FALLIBLE,        "Spark answers for text that is not ASCII."),
    FO_CALLS("CharVarcharCodegenUtils.readSidePadding",           "",                  T_STRING,  (T_STRING, T_INT), fo_pad_to_char,     FO_ALLOCATES,       ""),
    FO_CALLS("CharVarcharCodegenUtils.charTypeWriteSideCheck",    "",                  T_STRING,  (T_STRING, T_INT), fo_fit_to_char,     FO_ALLOCATES,       ""),
    FO_CALLS("CharVarcharCodegenUtils.varcharTypeWriteSideCheck", "",                  T_STRING,  (T_STRING, T_INT), fo_fit_to_varchar,  FO_FALLIBLE,        ""),
    FO_CALLS("Empty2Null",                                        "",                  T_STRING,  (T_STRING),        fo_empty_to_null,   FO_NULL_ON_FAILURE, ""),
};

static const fo_sql_function similarities[] = {
    FO_CALLS("Levenshtein", "levenshtein", T_INT,    (T_STRING, T_STRING),        fo_levenshtein,        FO_ALLOCATES, "Spark answers where the product of the lengths is over 16 million."),
    FO_CALLS("Levenshtein", "levenshtein", T_INT,    (T_STRING, T_STRING, T_INT), fo_levenshtein_within, FO_ALLOCATES, ""),
    FO_CALLS("SoundEx",     "soundex",     T_STRING, (T_STRING),                  fo_soundex,            FO_ALLOCATES, "A letter and three digits."),
};
// clang-format on

FO_FAMILY(string, "Strings", "runtime/strings.h", functions);
FO_FAMILY(string_build, "Strings", "runtime/string_build.h", builders);
FO_FAMILY(letter_case, "Strings", "runtime/letter_case.h", cases);
FO_FAMILY(string_check, "Strings", "runtime/string_checks.h", checks);
FO_FAMILY(similarity, "Strings", "runtime/similarity.h", similarities);
