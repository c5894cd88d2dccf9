/* messages.c: print, logging and warnings. A row that reaches one defers, so Python writes it.
 *
 * The walks first stop at each message, which shows whether any row can do without. Then they go on
 * past it: code that only Python runs may still change what the compiled rows take for constant. */
#include "front/python/state.h"

fo_py_value fo_py_message(fo_py *py, const fo_py_origin *origin) {
    if (py->message.status == FO_OK)
        fo_py_describe_here(py, fo_node_name(fo_node_at(origin->constant, 1)), &py->message);
    fo_py_value value = fo_py_dead_end(py);
    if (py->walks_past_messages) value.type = fo_py_type_of(origin);
    return value;
}

void fo_py_note_result(fo_py *py, fo_py_value returned) {
    if (py->message.status == FO_OK || py->walks_past_messages || py->learned) return;
    if (!(returned.type.tags & ~PY_NONE)) fo_py_fail(py, py->message.message);
    py->walks_past_messages = py->learned = true;
}
