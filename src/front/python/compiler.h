/* compiler.h: what the parts of the Python front end share.
 *
 * Every call but a recursive one is inlined, so each place in the source is compiled for the values
 * that reach it. The same walk over the code both infers types and writes IR: it is repeated,
 * throwing the IR away, until it learns nothing new. So all that it knows must only grow, and what
 * it makes must be found again on the next walk (fo_py_memo). As in the SQL front end, a failure is
 * remembered and the walk goes on. */
#ifndef FO_FRONT_PYTHON_COMPILER_H
#define FO_FRONT_PYTHON_COMPILER_H

#include "base/node.h"
#include "ir/ir.h"
#include "runtime/python/value.h"

typedef struct fo_py fo_py;

/* A set of tags. */
typedef uint32_t fo_py_tags;
enum {
#define FO_PY_TAG_SET(name, label) PY_##name = 1 << FO_PY_##name,
    FO_PY_TAGS(FO_PY_TAG_SET)
#undef FO_PY_TAG_SET
            PY_ANY = (1 << FO_PY_TAG_COUNT) -
        1 - PY_MISSING,
    PY_SEQUENCE = PY_TUPLE | PY_RECORD | PY_LIST,
    PY_NUMPY_SCALAR = PY_FLOAT64 | PY_INT64 | PY_INT32 | PY_BOOL_,
    PY_VECTOR = PY_NDARRAY | PY_DENSE | PY_SPARSE,
    PY_NUMPY = PY_NUMPY_SCALAR | PY_VECTOR,
};

enum { FO_PY_MAX_ORIGINS = 1024 };

/* What a value may be. With no tags, no value has been seen to arrive: the code is dead so far. */
typedef struct fo_py_type {
    fo_py_tags tags;
    fo_py_tags vague;  /* the tags under which it may be something that `origins` does not list */
    uint64_t is_large; /* it may be an int that is no count; a whole word leaves no padding */
    uint64_t origins[FO_PY_MAX_ORIGINS / 64];
} fo_py_type;

/* A constant, or all the values that one place in the code makes. Containers are never vague. */
typedef struct fo_py_origin {
    size_t number;
    fo_py_tag tag;
    const fo_node *constant; /* as docs/neutral-form.md has it; NULL for a value made at run time */
    bool frozen;             /* part of a constant, which all rows share */
    fo_py_type item, value;  /* what iterating gives; and a dict's values */
    /* A tuple of known length, or a record, also has a type for each position. */
    fo_py_type *fields;
    const fo_str *names;
    size_t field_count;
    struct fo_py_closure
        *closure; /* for a function, iterator or generator that is made at run time */
    void *facts;  /* the library's own, such as a match's pattern */
} fo_py_origin;

typedef struct fo_py_value {
    fo_reg reg; /* an FO_OBJECT */
    fo_py_type type;
} fo_py_value;

typedef struct fo_py_argument {
    fo_py_value value;
    const char *keyword; /* NULL for a positional one */
} fo_py_argument;

/* Compiling a unit. */

/* Writes the IR around the call of `main`: it is run on every walk. */
typedef void fo_py_entry(fo_py *py, fo_py_value main, void *context);
/* FO_UNSUPPORTED names the function, its line and the construct. */
fo_status fo_py_compile(const fo_node *unit, fo_ir *ir, fo_py_entry *entry, void *context,
                        fo_error *err);

/* The entry tells what `main` returned. A UDF is refused if it gives no value without first writing
 * a message. */
void fo_py_note_result(fo_py *py, fo_py_value returned);

/* This walk's IR. Only the last walk's is kept. */
fo_ir *fo_py_ir(const fo_py *py);
/* Lives as long as the kept IR. */
fo_arena *fo_py_arena(const fo_py *py);
const fo_node *fo_py_unit(const fo_py *py);
/* Counts only on the last walk. */
__attribute__((format(printf, 2, 3))) void fo_py_refuse(fo_py *py, const char *format, ...);
/* Zeroed memory that is the same whenever this instruction, in this inlined call, asks with this
 * key, which is any address that outlives the compile. Never NULL. */
void *fo_py_memo(fo_py *py, const void *key, size_t size);

/* Types. */

fo_py_type fo_py_vague(fo_py_tags tags); /* of scalars */
/* An int that a row cannot make overflow by adding small constants; see library/numbers.c. */
fo_py_type fo_py_count_type(void);
fo_py_type fo_py_type_of(const fo_py_origin *origin);
fo_py_type fo_py_only(const fo_py *py, fo_py_type type, fo_py_tags tags);
fo_py_type fo_py_union(fo_py_type a, fo_py_type b);
/* Adds to a type that is kept between walks. */
void fo_py_widen(fo_py *py, fo_py_type *kept, fo_py_type type);
/* The values that this instruction makes, told apart by `key` as in fo_py_memo. */
fo_py_origin *fo_py_origin_here(fo_py *py, const void *key, fo_py_tag tag);
/* The same, with `count` fields; `names` is NULL unless it is a record. */
fo_py_origin *fo_py_fields_here(fo_py *py, const void *key, fo_py_tag tag, size_t count,
                                const fo_py_type *types, const fo_str *names);
/* The one after `previous`, or the first after NULL; NULL at the end. */
fo_py_origin *fo_py_next_origin(const fo_py *py, const fo_py_type *type,
                                const fo_py_origin *previous);
#define FO_EACH_ORIGIN(origin, py, type)                                                           \
    for (fo_py_origin *origin = NULL; (origin = fo_py_next_origin((py), (type), origin));)
/* The constant that a value surely is, or NULL. */
const fo_node *fo_py_constant_of(const fo_py *py, fo_py_value value);
/* The constants that a value stands for, being one or a tuple of them, as isinstance takes. Gives
 * how many, or 0 if they are not certain or more than `most`. */
size_t fo_py_alternatives(const fo_py *py, fo_py_type type, const fo_node **out, size_t most);
fo_py_type fo_py_items_of(const fo_py *py, fo_py_type containers);
const char *fo_py_tag_name(fo_py_tag tag);

/* Writing code. Exceptions go to the handler of the current instruction. */

fo_py_value fo_py_constant(fo_py *py, const fo_node *constant);
/* A constant from its text, such as "(bool 1)", which is a string literal. */
fo_py_value fo_py_literal(fo_py *py, const char *text);
/* The constant (KIND "text"). One `key`, as in fo_py_memo, must always come with the same text. */
fo_py_value fo_py_text_constant(fo_py *py, const void *key, const char *kind, fo_str text);
/* Calls a routine of `file` that takes the row first. Its arguments need not be objects. */
fo_reg fo_py_run(fo_py *py, const char *file, const char *routine, fo_rep result, size_t count,
                 const fo_reg *args);
/* An FO_BOOL: whether the value has one of the tags; whether it is that constant or static origin.
 */
fo_reg fo_py_test_tags(fo_py *py, fo_py_value value, fo_py_tags tags);
fo_reg fo_py_test_origin(fo_py *py, fo_py_value value, const fo_py_origin *origin);
fo_reg fo_py_truth(fo_py *py, fo_py_value value);
fo_py_value fo_py_from_bool(fo_py *py, fo_reg truth);
void fo_py_throw(fo_py *py, fo_py_exception exception);

/* Joins what several paths give: start with zero, and give on each path before it jumps to the end.
 */
void fo_py_give(fo_py *py, fo_py_value *joined, fo_py_value value);
/* `tag` is TUPLE, LIST or RECORD. */
fo_py_value fo_py_build(fo_py *py, const void *key, fo_py_tag tag, size_t count,
                        const fo_py_value *items, const fo_str *names);
/* An item that the tuple, record or list is known to have. */
fo_py_value fo_py_item_of(fo_py *py, fo_py_value sequence, size_t index);
/* Calls a value; or the routine or library function called `name`. */
fo_py_value fo_py_call(fo_py *py, fo_py_value callee, size_t count, const fo_py_argument *args);
fo_py_value fo_py_call_named(fo_py *py, const char *name, size_t count, const fo_py_argument *args);
/* The same, for an instruction that calls one name several times: `key` tells the calls apart. */
fo_py_value fo_py_call_apart(fo_py *py, const void *key, const char *name, size_t count,
                             const fo_py_argument *args);
#define FO_PY_OP(py, name, ...)                                                                    \
    fo_py_call_named((py), (name),                                                                 \
                     sizeof((fo_py_argument[]){__VA_ARGS__}) / sizeof(fo_py_argument),             \
                     (fo_py_argument[]){__VA_ARGS__})

#endif
