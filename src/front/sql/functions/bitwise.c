/* bitwise.c: functions of the bits of integers. */
#include "front/sql/function.h"

static fo_sql_value lower_bit_get(const fo_sql_call *call) {
    fo_reg bits = fo_sql_bits_of(call->sql, fo_sql_type_of(call->sql, call->args));
    return fo_sql_apply_routine(call, FO_REGS(bits));
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_CALLS("BitwiseAnd",                               "&",                    T_INTEGRAL,       (T_INTEGRAL, T_INTEGRAL),  fo_bit_and,                0,            "And."),
    FO_CALLS("BitwiseOr",                                "|",                    T_INTEGRAL,       (T_INTEGRAL, T_INTEGRAL),  fo_bit_or,                 0,            "Or."),
    FO_CALLS("BitwiseXor",                               "^",                    T_INTEGRAL,       (T_INTEGRAL, T_INTEGRAL),  fo_bit_xor,                0,            "Exclusive or."),
    FO_CALLS("BitwiseNot",                               "~",                    T_INTEGRAL,       (T_INTEGRAL),              fo_bit_not,                0,            "Not."),
    FO_CALLS("BitwiseCount",                             "bit_count",            T_INT,            (T_BOOLEAN | T_INTEGRAL),  fo_bit_count,              0,            "Of the value as a bigint."),
    FO_CALLS("ShiftLeft",                                "shiftleft",            T_INT | T_BIGINT, (T_INT | T_BIGINT, T_INT), fo_shift_left,             FO_WITH_BITS, "The distance is taken modulo the width."),
    FO_CALLS("ShiftRight",                               "shiftright",           T_INT | T_BIGINT, (T_INT | T_BIGINT, T_INT), fo_shift_right,            FO_WITH_BITS, "Keeps the sign."),
    FO_CALLS("ShiftRightUnsigned",                       "shiftrightunsigned",   T_INT | T_BIGINT, (T_INT | T_BIGINT, T_INT), fo_shift_right_unsigned,   FO_WITH_BITS, "Fills with zeros."),
    FO_ADAPTS("BitwiseGet",                              "bit_get",              T_TINYINT,        (T_INTEGRAL, T_INT),       lower_bit_get, fo_bit_get, FO_FALLIBLE,  "Counts from the lowest; also getbit."),
    FO_CALLS("BitmapExpressionUtils.bitmapBucketNumber", "bitmap_bucket_number", T_BIGINT,         (T_BIGINT),                fo_bitmap_number,          0,            "A bucket has 32,768 numbers."),
    FO_CALLS("BitmapExpressionUtils.bitmapBitPosition",  "bitmap_bit_position",  T_BIGINT,         (T_BIGINT),                fo_bitmap_position,        0,            "Within its bucket."),
    FO_CALLS("BitmapExpressionUtils.bitmapCount",        "bitmap_count",         T_BIGINT,         (T_BINARY),                fo_bitmap_count,           0,            "Counts the bits that are set."),
};
// clang-format on

FO_FAMILY(bitwise, "Bits and hashes", "runtime/bitwise.h", functions);
