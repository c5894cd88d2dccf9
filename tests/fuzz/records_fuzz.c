/* One byte chooses a dialect, and the rest is read as CSV, as JSON and as a field of each type.
 * Nothing may leave its text, and each quick way must agree with a slower one where it answers. */
#include "runtime/csv.h"
#include "runtime/json_record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { SCRATCH = 1 << 16 };

static fo_row new_row(void) {
    static _Alignas(16) uint8_t scratch[SCRATCH + FO_PADDING];
    return (fo_row){.free = scratch, .end = scratch + SCRATCH, .fuel = FO_ROW_FUEL};
}

static void require(bool holds) {
    if (!holds) abort();
}

static bool is_kept(const fo_row *row) { return row->verdict == FO_ROW_KEPT; }

static void read_csv(fo_text record, uint8_t choice) {
    uint8_t parts[] = {',', ';', 0, 1, '"', choice & 1 ? '"' : '\\', '#', choice >> 1};
    if (choice >> 1 == FO_CSV_ASCII)
        parts[FO_CSV_SEPARATOR_SIZE]++;
    else
        parts[1] = 0;
    fo_csv_dialect d = (fo_csv_dialect)fo_load64(parts);
    fo_row row = new_row();
    int32_t start = 0, count = 0;
    for (bool goes_on = fo_csv_is_record(&row, record, d); goes_on && start <= record.size;
         count++) {
        int32_t end = fo_csv_end(&row, record, start, d);
        if (!is_kept(&row)) return;
        require(start <= end && end <= record.size);
        fo_text text = fo_csv_text(&row, record, start, end, fo_no_text(), fo_no_text(), d);
        require(text.size <= end - start);
        if (is_kept(&row) && fo_csv_has_text(text)) text = fo_csv_string(&row, text, d);
        if (!is_kept(&row)) return;
        require(fo_utf8_is_valid(text));
        start = fo_csv_after(end, d);
    }
    int32_t skipped = fo_csv_skip(&row, record, 0, count, true, d);
    require(!is_kept(&row) || skipped == start);
}

/* Looks for "a", and for "b" within it. */
static fo_text spell(fo_row *row, fo_text text) {
    static const uint8_t names[FO_PADDING] = "ab";
    fo_json_field table[4] = {{.slot = -1}, {.slot = -1}, {.slot = -1}, {.slot = -1}};
    for (int32_t i = 0, parent = -1; i < 2; i++) {
        fo_json_field field = fo_json_key(fo_text_of(names + i, 1), parent);
        field.slot = (int16_t)i, field.bracket = i == 0 ? '{' : 0;
        for (parent = fo_json_hash(&field) % 4; table[parent].slot >= 0;) parent = (parent + 1) % 4;
        table[parent] = field;
    }
    return fo_json_spell(row, text, fo_text_of((const uint8_t *)table, sizeof table), 4, 2);
}

static void read_json(fo_text text) {
    fo_row row = new_row();
    int32_t at = 0;
    uint8_t first = fo_json_next(text, &at);
    fo_text spelling;
    int32_t end = fo_json_pass_value(&row, text, at, first, &spelling);
    if (end >= 0 && fo_json_opens(first)) {
        fo_json lenient = fo_json_start(&row, spelling);
        fo_json_skip(&lenient);
        require(row.verdict != FO_ROW_FAILED && (!is_kept(&row) || fo_scan_ended(&lenient.s)));
    }
    for (int32_t part = FO_JSON_ITEMS; part <= FO_JSON_VALUES + 1; part++) {
        row = new_row();
        fo_text draft = part > FO_JSON_VALUES ? spell(&row, text) : fo_json_list(&row, text, part);
        /* These count depth from the members. */
        require(!is_kept(&row) || end >= 0 || text.size > 2 * FO_DEEPEST_JSON);
        for (int32_t i = 0; part != FO_JSON_KEYS && is_kept(&row) && i < draft.size; i++)
            if (fo_spelling_at(draft, i).data)
                require(fo_utf8_is_valid(fo_json_content(&row, fo_spelling_at(draft, i))) ||
                        !is_kept(&row));
    }
}

/* A NUL follows the text. */
static void read_numbers(fo_text text) {
    char *end;
    fo_row row = new_row();
    int64_t integer = fo_field_integer(&row, text, 64);
    errno = 0;
    int64_t wanted = strtoll((const char *)text.data, &end, 10);
    bool is_integer = text.data[0] > ' ' && end == (const char *)text.data + text.size && !errno;
    require(is_kept(&row) ? is_integer && integer == wanted : !is_integer);

    row = new_row();
    double real = fo_field_real(&row, text, 64);
    const char *trimmed = (const char *)text.data + fo_scan_trimmed(text, false).at;
    require(!is_kept(&row) || fo_f64_bits(real) == fo_f64_bits(strtod(trimmed, NULL)));

    row = new_row();
    fo_i128 decimal = fo_field_decimal(&row, text, FO_DECIMAL_TYPE(20, 3));
    if (is_kept(&row) && !fo_has_byte(text, ','))
        require(decimal == fo_parse_decimal(&row, text, FO_DECIMAL_TYPE(20, 3)) && is_kept(&row));
}

static void read_times(fo_text text) {
    static const fo_zone_change east = {INT64_MIN, 3600};
    fo_text zone = fo_text_of((const uint8_t *)&east, sizeof east);
    fo_row row = new_row();
    int64_t days = fo_field_date(&row, text);
    if (is_kept(&row)) require(days == fo_parse_date(&row, text) && is_kept(&row));
    row = new_row();
    int64_t time = fo_field_timestamp(&row, text, zone);
    if (is_kept(&row)) require(time == fo_parse_timestamp(&row, text, zone) && is_kept(&row));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    uint8_t *padded = malloc(size - 1 + FO_PADDING);
    memcpy(padded, data + 1, size - 1);
    memset(padded + size - 1, data[0], FO_PADDING); /* what follows a record must not matter */
    fo_text text = fo_text_of(padded, (int32_t)size - 1);
    read_csv(text, data[0]);
    read_json(text);
    read_times(text);
    padded[text.size] = 0;
    read_numbers(text);
    free(padded);
    return 0;
}
