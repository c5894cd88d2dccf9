/* scanner.h: reads numbers and words from the front of a text. */
#ifndef FO_RUNTIME_SCANNER_H
#define FO_RUNTIME_SCANNER_H

#include "runtime/text.h"

typedef struct fo_scanner {
    fo_text text;
    int32_t at;
} fo_scanner;

/* From 0 to 35, for a digit or a letter in either case; otherwise 36. */
FO_INLINE uint32_t fo_digit_value(int32_t byte) {
    uint32_t digit = (uint32_t)byte - '0', letter = (uint32_t)(byte | 0x20) - 'a';
    return digit < 10 ? digit : letter < 26 ? letter + 10 : 36;
}

FO_INLINE bool fo_is_one_of(int32_t byte, const char *bytes) {
    while (*bytes && *bytes != byte) bytes++;
    return *bytes;
}

/* Leaves out spaces and ASCII's control characters at both ends; DEL only if `del` says so. */
FO_INLINE fo_scanner fo_scan_trimmed(fo_text text, bool del) {
    fo_scanner s = {text, 0};
    uint8_t also = del ? 0x7f : 0;
    while (s.at < text.size && (text.data[s.at] <= ' ' || text.data[s.at] == also)) s.at++;
    for (; s.text.size > s.at; s.text.size--)
        if (text.data[s.text.size - 1] > ' ' && text.data[s.text.size - 1] != also) break;
    return s;
}

FO_INLINE bool fo_scan_ended(const fo_scanner *s) { return s->at == s->text.size; }

/* The next byte, or -1. */
FO_INLINE int32_t fo_scan_peek(const fo_scanner *s) {
    return fo_scan_ended(s) ? -1 : s->text.data[s->at];
}

FO_INLINE bool fo_scan_byte(fo_scanner *s, int32_t byte) {
    bool found = fo_scan_peek(s) == byte;
    s->at += found;
    return found;
}

FO_ROUTINE bool fo_scan_word(fo_scanner *s, const char *word) {
    fo_scanner after = *s;
    while (*word && fo_scan_byte(&after, *word)) word++;
    if (!*word) *s = after;
    return !*word;
}

/* Passes a sign if there is one, and says whether it was a minus. */
FO_INLINE bool fo_scan_minus(fo_scanner *s) {
    return !fo_scan_byte(s, '+') && fo_scan_byte(s, '-');
}

/* Passes a digit and gives its value, or gives -1. */
FO_INLINE int32_t fo_scan_digit(fo_scanner *s) {
    uint32_t digit = (uint32_t)fo_scan_peek(s) - '0';
    if (digit > 9) return -1;
    s->at++;
    return (int32_t)digit;
}

/* A number of up to `most` digits, and at most 9; -1 if there are fewer than `least`. */
FO_INLINE int32_t fo_scan_number(fo_scanner *s, int32_t least, int32_t most) {
    int32_t value = 0, count = 0;
    FO_ROLLED for (int32_t digit; count < most && (digit = fo_scan_digit(s)) >= 0; count++) value =
        value * 10 + digit;
    return count < least ? -1 : value;
}

/* Any number of digits; UINT64_MAX stands for every value of more than 19. */
FO_INLINE uint64_t fo_scan_unsigned(fo_scanner *s) {
    uint64_t value = 0;
    for (int32_t digit; (digit = fo_scan_digit(s)) >= 0;)
        value = value < 1000000000000000000ULL ? value * 10 + (uint32_t)digit : UINT64_MAX;
    return value;
}

/* Whether all that is left is `word`, in either case of its ASCII letters, which are small. */
FO_INLINE bool fo_scan_rest_is(const fo_scanner *s, const char *word) {
    int32_t at = s->at;
    for (; *word && at < s->text.size; word++, at++)
        if ((s->text.data[at] | (*word >= 'a' ? 0x20 : 0)) != *word) return false;
    return !*word && at == s->text.size;
}

/* Passes bytes until one of `stops`, and gives them. */
FO_INLINE fo_text fo_scan_until(fo_scanner *s, const char *stops) {
    int32_t start = s->at;
    while (!fo_scan_ended(s) && !fo_is_one_of(fo_scan_peek(s), stops)) s->at++;
    return fo_slice(s->text, start, s->at);
}

/* The value of `count` digits, from 1 to 8; negative if they are not all digits. */
FO_INLINE int64_t fo_eight_digits(const uint8_t *at, int32_t count) {
    uint64_t x = (fo_load64(at) ^ FO_EACH_BYTE('0')) << (64 - 8 * count);
    if (((x + FO_EACH_BYTE(0x76)) | x) & FO_HIGH_BITS) return -1;
    x = (x * 10 + (x >> 8)) & 0x00ff00ff00ff00ffULL;
    x = (x * 100 + (x >> 16)) & 0x0000ffff0000ffffULL;
    return (uint32_t)(x * 10000 + (x >> 32));
}

#endif
