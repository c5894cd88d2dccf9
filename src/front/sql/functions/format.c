/* format.c: writes and reads numbers by a constant format. */
#include "front/sql/functions/concat.h"

#include "runtime/encodings.h"
#include "runtime/number_format.h"
#include "runtime/number_picture.h"

#include <ctype.h>
#include <string.h>

/* %[argument$][flags][width][.precision]letter */
typedef struct field {
    int32_t argument, flags, width, precision, letter;
} field;

static field read_field(fo_scanner *s, int32_t *last_argument) {
    field f = {.precision = -1};
    fo_scanner after = *s;
    f.argument = fo_scan_peek(s) == '0' ? -1 : fo_scan_number(&after, 1, 6);
    if (f.argument > 0 && fo_scan_byte(&after, '$'))
        *s = after;
    else
        f.argument = ++*last_argument;
    for (; fo_is_one_of(fo_scan_peek(s), FO_FIELD_FLAGS); s->at++) {
        int32_t flag = 1 << (strchr(FO_FIELD_FLAGS, fo_scan_peek(s)) - &FO_FIELD_FLAGS[0]);
        if (f.flags & flag) return f;
        f.flags |= flag;
    }
    f.width = fo_scan_number(s, 0, 4);
    if (fo_scan_byte(s, '.') && (f.precision = fo_scan_number(s, 1, 4)) < 0) return f;
    f.letter = fo_scan_peek(s);
    s->at += f.letter >= 0;
    return f;
}

/* Java raises an error for most of what this rejects. */
static bool is_supported(field f, fo_sql_kind kind) {
    fo_sql_kinds type = 1U << kind;
    int32_t padding = f.flags & (FO_FIELD_LEFT | FO_FIELD_ZEROS);
    if (padding && (f.width == 0 || padding == (FO_FIELD_LEFT | FO_FIELD_ZEROS))) return false;
    switch (f.letter) {
    case 's':
        return type & (T_STRING | T_NUMBER | T_DECIMAL | T_BOOLEAN) && f.flags <= FO_FIELD_LEFT;
    case 'd': return type & T_INTEGRAL && f.precision < 0;
    case 'x':
    case 'X': return type & T_INTEGRAL && f.precision < 0 && f.flags == padding;
    case 'f': return type & T_REAL;
    default: return false;
    }
}

static fo_reg text_from(const fo_sql_call *call, const char *routine, size_t count,
                        const fo_reg *args) {
    return fo_ir_call(call->ir, fo_sql_routine(call, routine), FO_TEXT, 0, count, args);
}

static fo_reg number(const fo_sql_call *call, int64_t value) {
    return fo_ir_const(call->ir, FO_I32, value);
}

static fo_reg printed(const fo_sql_call *call, fo_sql_value value) {
    fo_reg type = fo_sql_digits_of(call->sql, value.type);
    switch (value.type.kind) {
    case FO_SQL_STRING: return value.value;
    case FO_SQL_BOOLEAN: return text_from(call, "fo_print_boolean", FO_REGS(value.value));
    case FO_SQL_FLOAT: return text_from(call, "fo_print_f32", FO_REGS(value.value));
    case FO_SQL_DOUBLE: return text_from(call, "fo_print_f64", FO_REGS(value.value));
    case FO_SQL_DECIMAL:
        return text_from(call, "fo_print_decimal_legacy", FO_REGS(value.value, type));
    default: return text_from(call, "fo_print_integer", FO_REGS(value.value));
    }
}

static fo_reg lower_field(const fo_sql_call *call, field f, fo_sql_value value) {
    fo_ir *ir = call->ir;
    fo_reg flags = number(call, f.flags), width = number(call, f.width),
           most = number(call, f.precision);
    fo_reg text =
        fo_ir_text_param(ir, (fo_bytes){(const uint8_t *)(f.letter == 'X' ? "NULL" : "null"), 4});
    fo_label justify = fo_ir_label(ir);
    if (value.valid) fo_ir_jump_unless(ir, value.valid, justify);
    fo_reg places = number(call, f.precision < 0 ? 6 : f.precision);
    fo_reg bits = fo_sql_bits_of(call->sql, value.type);
    fo_reg formatted =
        f.letter == 's'   ? printed(call, value)
        : f.letter == 'd' ? text_from(call, "fo_format_whole", FO_REGS(value.value, flags, width))
        : f.letter == 'f'
            ? text_from(call, "fo_format_fixed", FO_REGS(value.value, places, flags, width))
            : text_from(call, "fo_format_hex", FO_REGS(value.value, bits, flags, width));
    fo_ir_move(ir, text,
               f.letter == 'X' ? text_from(call, "fo_upper", FO_REGS(formatted)) : formatted);
    if (f.letter == 'f') fo_ir_move(ir, most, number(call, -1)); /* which cuts only "null" */
    fo_ir_place(ir, justify);
    return text_from(call, "fo_justify", FO_REGS(text, most, flags, width));
}

/* The bytes of a constant format, followed by padding; none if the call has been refused. */
static fo_text format_of(const fo_sql_call *call, size_t index) {
    const fo_node *format = fo_sql_constant_arg(call, index, "format");
    uint8_t *bytes = format ? fo_sql_alloc(call, format->atom.len + FO_PADDING) : NULL;
    return bytes ? fo_text_of(memcpy(bytes, format->atom.data, format->atom.len),
                              (int32_t)format->atom.len)
                 : fo_no_text();
}

static fo_sql_value lower_format_string(const fo_sql_call *call) {
    fo_scanner s = {format_of(call, 0), 0};
    fo_reg *parts = fo_sql_alloc(call, ((size_t)s.text.size + 1) * sizeof *parts);
    size_t count = 0;
    int32_t last_argument = 0;
    for (size_t i = 1; i < call->arg_count; i++)
        fo_sql_arg(call, i); /* even if the format ignores it */
    bool is_known = parts && fo_utf8_is_valid(s.text);
    while (is_known && !fo_scan_ended(&s)) {
        fo_text plain =
            fo_scan_word(&s, "%%") ? fo_slice(s.text, s.at - 1, s.at) : fo_scan_until(&s, "%");
        if (plain.size > 0) {
            parts[count++] = fo_ir_text_param(call->ir, (fo_bytes){plain.data, (size_t)plain.size});
            continue;
        }
        s.at++;
        field f = read_field(&s, &last_argument);
        is_known = (size_t)f.argument < call->arg_count &&
                   is_supported(f, fo_sql_type_of(call->sql, &call->args[f.argument]).kind);
        if (is_known) parts[count++] = lower_field(call, f, fo_sql_arg(call, (size_t)f.argument));
    }
    if (!is_known)
        fo_sql_refuse(call->sql, "%s does not support its format for these types", call->sql_name);
    return fo_sql_join_texts(call, parts, count, 0);
}

/* The picture of runtime/number_picture.h, and the decimal type that has just its digits. */
static fo_reg picture_of(const fo_sql_call *call, fo_decimal_type *type) {
    fo_text format = format_of(call, 1);
    uint8_t *marks = fo_sql_alloc(call, (size_t)format.size + 1);
    size_t count = 0;
    int precision = 0, scale = 0;
    bool has_point = false;
    if (!marks) return 0;
    if (format.size > 0 && toupper(format.data[format.size - 1]) == 'R') marks[count++] = '<';
    for (int32_t at = 0; at < format.size; at++) {
        int mark = toupper(format.data[at]);
        if (!fo_is_one_of(mark, "09,G.D$SMP"))
            fo_sql_refuse(call->sql, "%s does not support its format", call->sql_name);
        at += mark == 'M' || mark == 'P';
        has_point |= mark == '.' || mark == 'D';
        if (isdigit(mark)) {
            /* A run of digits is all of the kind of its first. */
            mark = has_point                                ? '9'
                   : count > 0 && isdigit(marks[count - 1]) ? marks[count - 1]
                                                            : mark;
            precision++, scale += has_point;
        }
        marks[count++] = (uint8_t)(mark == 'G'   ? ','
                                   : mark == 'D' ? '.'
                                   : mark == 'P' ? '>'
                                                 : mark);
    }
    if (precision > FO_MOST_DIGITS)
        fo_sql_refuse(call->sql, "the format of %s has over %d digits", call->sql_name,
                      FO_MOST_DIGITS);
    *type = FO_DECIMAL_TYPE(precision & 0xff, scale & 0xff);
    return fo_ir_text_param(call->ir, (fo_bytes){marks, count});
}

static fo_sql_value lower_to_char(const fo_sql_call *call) {
    fo_decimal_type pictured = 0;
    fo_reg picture = picture_of(call, &pictured), type = number(call, pictured);
    return fo_sql_apply_routine_to(call, 0, FO_REGS(picture, type));
}

static fo_sql_value lower_to_number(const fo_sql_call *call) {
    fo_decimal_type pictured;
    fo_reg picture = picture_of(call, &pictured);
    return fo_sql_apply_routine_to(call, 0, FO_REGS(picture));
}

enum { PRINTS = FO_ALLOCATES | FO_NULL_ON_FAILURE };

// clang-format off
static const fo_sql_function formats[] = {
    FO_CALLS("FormatNumber",  "format_number", T_STRING, (T_INTEGRAL, T_INT), fo_format_integer,   PRINTS,                     "With commas, rounded half to even."),
    FO_CALLS("FormatNumber",  "format_number", T_STRING, (T_DECIMAL, T_INT),  fo_format_decimal,   PRINTS | FO_WITH_DECIMALS,  ""),
    FO_CALLS("FormatNumber",  "format_number", T_STRING, (T_REAL, T_INT),     fo_format_real,      PRINTS,                     ""),
    FO_LOWERS("FormatString", "format_string", T_STRING, (T_STRING, T_ANY),   lower_format_string, FO_ALLOCATES | FO_VARIADIC, "A constant format of %s, %d, %f, %x and %X, with widths, precisions, indexes and the flags -0,+; also printf."),
};

static const fo_sql_function pictures[] = {
    FO_ADAPTS("ToCharacter", "to_char",       T_STRING,  (T_DECIMAL, T_STRING), lower_to_char, fo_to_char,     FO_ALLOCATES | FO_WITH_DECIMALS,       "Of dates and binaries too, as date_format, hex, base64 or decode; also to_varchar."),
    FO_ADAPTS("ToNumber",    "to_number",     T_DECIMAL, (T_STRING, T_STRING),  lower_to_number, fo_to_number, FO_FALLIBLE | FO_WITH_DECIMALS,        "Takes every format."),
    FO_ADAPTS("TryToNumber", "try_to_number", T_DECIMAL, (T_STRING, T_STRING),  lower_to_number, fo_to_number, FO_NULL_ON_FAILURE | FO_WITH_DECIMALS, "Null for text that does not fit the format."),
};
// clang-format on

FO_FAMILY(number_format, "Formats", "runtime/number_format.h", formats);
FO_FAMILY(number_picture, "Formats", "runtime/number_picture.h", pictures);
