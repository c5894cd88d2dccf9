/* json.c: JSON, and Python's literals. */
#include "front/python/library.h"

static const fo_py_function readers[] = {
    FO_PY_RUNS("json.loads(s: str) -> json", fo_py_json_loads),
    FO_PY_RAISES("json.loads(s: None|int|float|tuple|list|dict) -> raises TypeError"),
    FO_PY_RUNS("ast.literal_eval(text: str) -> json|tuple[json]", fo_py_literal_eval),
    FO_PY_RAISES("ast.literal_eval(text: None|int|float|list|dict) -> raises ValueError"),
};

FO_PY_FAMILY(json_reader, "json and ast", "runtime/python/json_reader.h", readers);

static const fo_py_function writers[] = {
    FO_PY_RUNS("json.dumps(obj: any, *, ensure_ascii: int|None|missing, "
               "indent: int|str|None|missing, separators: tuple|list|None|missing, "
               "default: any|missing, sort_keys: int|None|missing) -> str",
               fo_py_json_dumps),
};

FO_PY_FAMILY(json_writer, "json and ast", "runtime/python/json_writer.h", writers);
