/* library.h: the table of Python's operators, built-ins and methods that compile.
 *
 * Each file in library/ has one family's rows, and runtime/python/ has their routines. A row is a
 * signature, which the compiler reads and the reference page prints:
 *
 *     operator.add(a: int, b: int) -> int
 *     str.split(self: str, /, sep: str|None|missing, maxsplit: int|missing) -> list[str]
 *     dict.setdefault(self: dict, key: any, default: any) -> self.value; self.item += key; ...
 *     @date.year(self: date) -> int
 *     len(x: None) -> raises TypeError
 *
 * A call takes the first row of its name whose parameters accept its arguments' tags, tested at run
 * time where they are not certain. A row of data that none accepts defers. If none can ever accept,
 * the unit's `library` function of that name is used, or else the UDF is not compiled. An operator
 * such as operator.iadd goes on to the rows of operator.add.
 *
 * Names. A method is TYPE.name, with the names of runtime/python/value.h, and `@` marks an
 * attribute. Parameters may be given by keyword only after a `/`, and must be after a `*`.
 *
 * A parameter accepts a union of tag names. `missing` makes it optional, `int` includes bool, and
 * `tuple` includes record. `any` is all but missing. `iterable` is all that a loop can walk, which
 * a set is not, since its order is CPython's secret: the routine gets a tuple, record or list of
 * the items.
 *
 * A result is a union of: tag names; TAG[ITEM] and dict[KEY, VALUE] for a new container;
 * tuple(A, B) for a new one of known length; a parameter's name, with any chain of .item, .value,
 * .0 and .1 for what it holds; `count` for an int such as a length, which is far from overflow;
 * `json` for what json.loads gives; `never` for a routine that always gives the row up. After it, a
 * routine that changes an argument must say so: `; self.item += TYPE`, `; self.value += TYPE`, or
 * `; self changes`.
 *
 * The compiler itself calls these, for which a type adds rows:
 *     operator.truth(x) -> bool
 *     loop.start(x) -> int               a position, in which the routines may keep anything
 *     loop.item(x, position) -> ITEM     missing at the end
 *     loop.advance(x, position, item) -> int */
#ifndef FO_FRONT_PYTHON_LIBRARY_H
#define FO_FRONT_PYTHON_LIBRARY_H

#include "front/python/compiler.h"

enum { FO_PY_MAX_PARAMETERS = 12 };

typedef struct fo_py_call_site {
    fo_py *py;
    const struct fo_py_function *function;
    const char *file;
    size_t count;
    /* One for each parameter, narrowed to the tags that it accepts. */
    fo_py_value args[FO_PY_MAX_PARAMETERS];
    fo_py_type result; /* as the signature has it */
} fo_py_call_site;

typedef struct fo_py_function {
    const char *signature;
    const char *routine; /* NULL with `lower`, and in a row that raises */
    fo_py_value (*lower)(const fo_py_call_site *call);
    /* For a call that the parameters cannot describe, such as one with any number of arguments.
     * It gives false, having written nothing, to leave the call to the later rows. */
    bool (*take)(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out);
} fo_py_function;

#define FO_PY_RUNS(signature, routine) {signature, #routine, NULL, NULL}
#define FO_PY_RAISES(signature) {signature, NULL, NULL, NULL}
#define FO_PY_LOWERS(signature, lower) {signature, NULL, lower, NULL}
#define FO_PY_TAKES(signature, take) {signature, NULL, NULL, take}

typedef struct fo_py_family {
    const char *title, *file; /* the file in runtime/python/ that has its routines */
    const fo_py_function *functions;
    size_t count;
} fo_py_family;

/* Defines a family that families.def names. */
#define FO_PY_FAMILY(name, title, file, rows)                                                      \
    const fo_py_family fo_py_##name##_family = {title, file, rows, FO_COUNT(rows)}

/* A line for each row: its family's title, a tab, and its signature. */
void fo_py_list_functions(fo_buf *out);

#endif
