/* text.h: searches in the text of a log. */
#ifndef FO_INSIGHT_TEXT_H
#define FO_INSIGHT_TEXT_H

#include "base/str.h"

#include <string.h>

static inline bool fo_starts_with(fo_str text, const char *start) {
    size_t len = strlen(start);
    return text.len >= len && memcmp(text.data, start, len) == 0;
}

static inline bool fo_mentions(fo_str text, const char *part) {
    return text.len && memmem(text.data, text.len, part, strlen(part));
}

static inline fo_str fo_after(fo_str text, size_t count) {
    return count < text.len ? (fo_str){text.data + count, text.len - count} : (fo_str){"", 0};
}

#endif
