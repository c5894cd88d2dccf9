/* print_bytes.h: a binary as Spark shows it, such as [0A FF]. */
#ifndef FO_RUNTIME_PRINT_BYTES_H
#define FO_RUNTIME_PRINT_BYTES_H

#include "runtime/text.h"

FO_ROUTINE fo_text fo_print_bytes(fo_row *row, fo_text bytes) {
    fo_text out = fo_text_reserve(row, 3LL * bytes.size + 2);
    if (!out.data) return out;
    fo_text_put(&out, '[');
    for (int32_t i = 0; i < bytes.size; i++) {
        if (i > 0) fo_text_put(&out, ' ');
        fo_text_put(&out, "0123456789ABCDEF"[bytes.data[i] >> 4]);
        fo_text_put(&out, "0123456789ABCDEF"[bytes.data[i] & 15]);
    }
    fo_text_put(&out, ']');
    return out;
}

#endif
