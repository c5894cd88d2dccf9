/* udf_text.h: another value that a UDF returns as a string, which is the default type. The JVM
 * calls toString on what it unpickles. Arrow has Python's str(), which the caller has applied, but
 * for a bool. See udf.h. */
#ifndef FO_RUNTIME_PYTHON_UDF_TEXT_H
#define FO_RUNTIME_PYTHON_UDF_TEXT_H

#include "runtime/builder.h"
#include "runtime/print_number.h"
#include "runtime/python/udf.h"

FO_ROUTINE void fo_udf_put_plain(fo_builder *out, fo_object x) {
    switch (x.tag) {
    case FO_PY_NONE: fo_put_literal(out, "null"); break;
    case FO_PY_BOOL: fo_put_literal(out, x.word ? "true" : "false"); break;
    case FO_PY_INT: fo_put_integer(out, x.word); break;
    case FO_PY_FLOAT: fo_put_text(out, fo_print_f64(out->row, fo_py_f64(x))); break;
    case FO_PY_STR: fo_put_text(out, fo_py_text(x)); break;
    default: fo_row_defer(out->row);
    }
}

FO_INLINE fo_text fo_udf_to_text(fo_row *row, fo_object x, bool is_arrow) {
    int32_t printed = is_arrow ? 0 : 1 << FO_PY_INT | 1 << FO_PY_FLOAT | 1 << FO_PY_LIST;
    if (!fo_py_has_tag(x, printed | 1 << FO_PY_BOOL)) return fo_udf_to_string(row, x, 0, is_arrow);
    fo_builder out = fo_builder_of(row);
    if (x.tag != FO_PY_LIST) {
        fo_udf_put_plain(&out, x);
        return fo_built(&out);
    }
    fo_put_byte(&out, '[');
    for (int32_t i = 0; i < fo_py_count(x) && !fo_py_gave_up(row); i++) {
        if (i) fo_put_literal(&out, ", ");
        fo_udf_put_plain(&out, fo_py_items(x)[i]);
    }
    fo_put_byte(&out, ']');
    return fo_built(&out);
}

#endif
