/* similarity.h: Spark's measures of how alike two words are. */
#ifndef FO_RUNTIME_SIMILARITY_H
#define FO_RUNTIME_SIMILARITY_H

#include "runtime/utf8.h"

enum { FO_CELLS_FOR_A_STEP = 16 };

/* Keeps one line of the table of distances, along the shorter text. */
FO_ROUTINE int32_t fo_levenshtein(fo_row *row, fo_text a, fo_text b) {
    fo_text across = fo_require_utf8(row, a.size < b.size ? a : b);
    fo_text down = fo_require_utf8(row, a.size < b.size ? b : a);
    int32_t count = 0, distance = fo_utf8_length(across);
    int32_t *points = (int32_t *)fo_row_alloc(row, 8LL * distance);
    if (row->verdict != FO_ROW_KEPT) return 0;
    int32_t *line = points + distance;
    for (int32_t at = 0; at < across.size; at += fo_utf8_width(across.data[at]), count++)
        points[count] = fo_utf8_decode(across, at), line[count] = count + 1;

    for (int32_t at = 0, done = 0; at < down.size && fo_row_spend(row, count / FO_CELLS_FOR_A_STEP);
         at += fo_utf8_width(down.data[at])) {
        int32_t point = fo_utf8_decode(down, at), diagonal = done++;
        distance = done;
        for (int32_t i = 0; i < count; i++) {
            int32_t above = line[i], replaced = diagonal + (points[i] != point);
            distance = FO_MIN(above, distance) + 1;
            line[i] = distance = FO_MIN(distance, replaced);
            diagonal = above;
        }
    }
    return distance;
}

FO_INLINE int32_t fo_levenshtein_within(fo_row *row, fo_text a, fo_text b, int32_t most) {
    int32_t distance = fo_levenshtein(row, a, b);
    return distance <= most ? distance : -1;
}

/* H and W are a space, as they do not even separate two equal sounds. */
FO_INLINE int32_t fo_sound_of(int32_t byte) {
    uint32_t letter = (uint32_t)(byte | 0x20) - 'a';
    return letter < 26 ? "0123012 02245501262301 202"[letter] : '0';
}

FO_ROUTINE fo_text fo_soundex(fo_row *row, fo_text text) {
    if (text.size == 0 || (uint32_t)(text.data[0] | 0x20) - 'a' >= 26) return text;
    fo_text out = fo_text_reserve(row, 4);
    if (!out.data) return out;
    fo_text_put(&out, text.data[0] & ~0x20);
    int32_t last = fo_sound_of(text.data[0]);
    for (int32_t at = 1; at < text.size && out.size < 4; at++) {
        int32_t sound = fo_sound_of(text.data[at]);
        if (sound > '0' && sound != last) fo_text_put(&out, sound);
        if (sound != ' ') last = sound;
    }
    while (out.size < 4) fo_text_put(&out, '0');
    return out;
}

#endif
