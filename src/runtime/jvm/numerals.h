/* numerals.h: Java's numbers to strings, and back. Digits beyond ASCII defer. */
#ifndef FO_RUNTIME_JVM_NUMERALS_H
#define FO_RUNTIME_JVM_NUMERALS_H

#include "runtime/jvm/strings.h"
#include "runtime/parse_float.h"
#include "runtime/print_number.h"

FO_ROUTINE fo_object fo_jvm_print_long(fo_row *row, int64_t x) {
    return fo_jvm_ascii(fo_print_integer(row, x));
}

FO_INLINE fo_object fo_jvm_print_real(fo_row *row, double x, int32_t bits) {
    return fo_jvm_ascii(fo_print_real(row, x, bits));
}

/* The least value of the type is `least`, and the greatest is its complement. */
FO_ROUTINE int64_t fo_jvm_parse_long(fo_row *row, fo_object s, int32_t radix, int64_t least) {
    int32_t sign = s.size ? fo_jvm_unit(s, 0) : 0, at = sign == '-' || sign == '+';
    uint64_t most = (uint64_t)~least + (sign == '-'), value = 0;
    if (!fo_jvm_require(row, at < s.size && radix >= 2 && radix <= 36) || !fo_jvm_pay_for(row, s))
        return 0;
    for (; at < s.size; at++) {
        int32_t unit = fo_jvm_unit(s, at);
        if (unit >= 0x80) return fo_jvm_defer(row).word;
        uint32_t digit = fo_digit_value(unit);
        fo_u128 next = (fo_u128)value * (uint32_t)radix + digit;
        if (!fo_jvm_require(row, digit < (uint32_t)radix && next <= most)) return 0;
        value = (uint64_t)next;
    }
    return (int64_t)(sign == '-' ? 0 - value : value);
}

FO_ROUTINE double fo_jvm_parse_real(fo_row *row, fo_object string, int32_t bits) {
    fo_scanner s = fo_scan_trimmed(fo_jvm_encode(row, string), false);
    if (row->verdict != FO_ROW_KEPT || !fo_jvm_pay_for(row, string)) return 0;
    double sign = fo_scan_minus(&s) ? -1 : 1, x = FO_INFINITY;
    if (fo_scan_word(&s, "NaN")) {
        x = FO_NAN;
    } else if (!fo_scan_word(&s, "Infinity")) {
        x = fo_scan_real(row, &s);
        int32_t next = fo_scan_peek(&s) | 0x20;
        if (next == 'x' || (bits == 32 && x > 0 && fo_rounds_twice(x))) fo_row_defer(row);
        s.at += next == 'd' || next == 'f';
    }
    if (row->verdict == FO_ROW_KEPT) fo_jvm_require(row, !(x < 0) && fo_scan_ended(&s));
    return x == x ? sign * x : x;
}

#endif
