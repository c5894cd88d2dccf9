/* routines.c: the lifter knows each by its name without `fo_jvm_` or `fo_`, and declares its types.
 */
#include "front/jvm/routines.h"

#include <string.h>

#define OWN(file, name, flags) {"runtime/jvm/" #file ".h", "fo_jvm_" #name, flags}
#define SHARED(file, name) {"runtime/" #file ".h", "fo_" #name, 0}

#define ACCESS(letter) OWN(objects, load_##letter, 0), OWN(objects, store_##letter, FO_WRITES)
#define NUMBER(name) OWN(numbers, name, 0)
#define ARITHMETIC(letter)                                                                         \
    NUMBER(letter##add), NUMBER(letter##sub), NUMBER(letter##mul), NUMBER(letter##div),            \
        NUMBER(letter##rem), NUMBER(letter##neg)
#define BITWISE(letter)                                                                            \
    NUMBER(letter##and), NUMBER(letter##or), NUMBER(letter##xor), NUMBER(letter##shl),             \
        NUMBER(letter##shr), NUMBER(letter##ushr)

// clang-format off
static const fo_routine routines[] = {
    OWN(objects, has_tag, 0), OWN(objects, length, 0), OWN(objects, is_same, 0),
    OWN(objects, box, 0), OWN(objects, unbox, 0), OWN(objects, constant, 0),
    OWN(objects, view, 0), OWN(objects, bytes, 0),
    OWN(objects, require, FO_FALLIBLE), OWN(objects, require_object, FO_FALLIBLE),
    OWN(objects, require_index, FO_FALLIBLE), OWN(objects, copy, FO_FALLIBLE),
    OWN(objects, new, FO_ALLOCATES), OWN(objects, deeper, FO_ALLOCATES),
    ACCESS(b), ACCESS(c), ACCESS(s), ACCESS(i), ACCESS(j), ACCESS(f), ACCESS(d), ACCESS(l),

    ARITHMETIC(i), ARITHMETIC(l), ARITHMETIC(f), ARITHMETIC(d), BITWISE(i), BITWISE(l),
    NUMBER(imin), NUMBER(imax), NUMBER(lmin), NUMBER(lmax),
    NUMBER(lcmp), NUMBER(dcmpl), NUMBER(dcmpg), NUMBER(i2b), NUMBER(i2c), NUMBER(i2s), NUMBER(d2i),
    NUMBER(d2l), NUMBER(double_bits), NUMBER(double_of), NUMBER(float_bits), NUMBER(float_of),
    NUMBER(floor), NUMBER(ceil), NUMBER(log), NUMBER(log1p), NUMBER(atan2),
    OWN(numbers, log10, FO_FALLIBLE),
    SHARED(math, sqrt), SHARED(math, cbrt), SHARED(math, rint), SHARED(math, exp),
    SHARED(math, expm1), SHARED(math, pow), SHARED(math, hypot), SHARED(math, sin),
    SHARED(math, cos), SHARED(math, tan), SHARED(math, asin), SHARED(math, acos),
    SHARED(math, atan), SHARED(math, sinh), SHARED(math, cosh), SHARED(math, tanh),

    OWN(strings, decode, FO_ALLOCATES), OWN(strings, encode, FO_ALLOCATES),
    OWN(strings, from_utf8, FO_ALLOCATES), OWN(strings, to_utf8, FO_ALLOCATES),
    OWN(strings, char_at, FO_FALLIBLE), OWN(strings, slice, FO_FALLIBLE),
    OWN(strings, trim, FO_FALLIBLE), OWN(strings, compare_strings, FO_FALLIBLE),
    OWN(strings, equal_strings, FO_FALLIBLE), OWN(strings, occurs_at, FO_FALLIBLE),
    OWN(strings, hash_string, FO_FALLIBLE), OWN(strings, search, FO_FALLIBLE | FO_LENGTHY),
    OWN(strings, find_unit, FO_FALLIBLE), OWN(strings, concat, FO_ALLOCATES),
    OWN(strings, append_unit, FO_ALLOCATES), OWN(strings, property, FO_FALLIBLE),
    OWN(strings, recase, FO_ALLOCATES | FO_LENGTHY),

    OWN(numerals, print_long, FO_ALLOCATES), OWN(numerals, print_real, FO_ALLOCATES),
    OWN(numerals, parse_long, FO_FALLIBLE), OWN(numerals, parse_real, FO_ALLOCATES),

    OWN(decimals, decimal, FO_ALLOCATES), OWN(decimals, to_column, FO_FALLIBLE),
    OWN(decimals, precision, 0), OWN(decimals, signum, 0), OWN(decimals, set_scale, FO_ALLOCATES),
    OWN(decimals, with_scale, FO_ALLOCATES), OWN(decimals, strip_zeros, FO_ALLOCATES),
    OWN(decimals, add, FO_ALLOCATES), OWN(decimals, multiply, FO_ALLOCATES),
    OWN(decimals, divide, FO_ALLOCATES), OWN(decimals, divide_to_scale, FO_ALLOCATES),
    OWN(decimals, compare_decimals, FO_FALLIBLE), OWN(decimals, low_bits, FO_FALLIBLE),
    OWN(decimals, decimal_to_real, FO_FALLIBLE), OWN(decimals, print_digits, FO_ALLOCATES),
    OWN(decimals, parse_decimal, FO_ALLOCATES),

    OWN(digests, digest, FO_ALLOCATES | FO_LENGTHY), OWN(digests, crc32_after, FO_FALLIBLE),
    OWN(tries, rank_of, 0), OWN(tries, first_of_rank, 0), OWN(tries, sort_by_rank, FO_FALLIBLE),
    OWN(tries, trie_order, FO_ALLOCATES),
    OWN(patterns, find, FO_ALLOCATES | FO_LENGTHY),
    OWN(zones, offset_at, FO_FALLIBLE), OWN(zones, offset_of_local, FO_FALLIBLE),
    SHARED(nested, array_count), SHARED(nested, map_keys), SHARED(nested, map_values),
    {"runtime/nested.h", "fo_map_of", FO_ALLOCATES},
};
// clang-format on

fo_routine fo_jvm_routine(const char *name) {
    for (const fo_routine *routine = routines; routine < routines + FO_COUNT(routines); routine++) {
        const char *own = routine->name + strlen("fo_");
        if (strncmp(own, "jvm_", strlen("jvm_")) == 0) own += strlen("jvm_");
        if (strcmp(own, name) == 0) return *routine;
    }
    return (fo_routine){0};
}
