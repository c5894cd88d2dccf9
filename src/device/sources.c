#include "device/sources.h"

#include <stdlib.h>
#include <string.h>

static const char directive[] = "#include \"";

static fo_status expand(fo_str source, bool *included, fo_buf *out, fo_error *err) {
    const size_t prefix = sizeof directive - 1;
    for (const char *line = source.data, *end = line + source.len, *next; line < end; line = next) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        if ((size_t)(next - line) <= prefix || memcmp(line, directive, prefix) != 0) {
            fo_buf_append(out, line, (size_t)(next - line));
            continue;
        }
        fo_str name = {line + prefix, strcspn(line + prefix, "\"\n")};
        size_t file = 0;
        while (fo_source_files[file].name && !fo_str_is(name, fo_source_files[file].name)) file++;
        if (!fo_source_files[file].name)
            return fo_fail(err, FO_INVALID, "a kernel cannot include %.*s", FO_STR_ARGS(name));
        if (included[file]) continue;
        included[file] = true;
        FO_TRY(expand(fo_str_of(fo_source_files[file].text), included, out, err));
    }
    return FO_OK;
}

fo_status fo_source_expand(fo_str source, fo_buf *out, fo_error *err) {
    size_t count = 0;
    while (fo_source_files[count].name) count++;
    bool *included = calloc(count + 1, sizeof *included);
    fo_status status = included ? expand(source, included, out, err) : FO_OK;
    if (!included || out->failed)
        status = fo_fail(err, FO_NO_MEMORY, "no memory for a kernel's source");
    free(included);
    return status;
}
