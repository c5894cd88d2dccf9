/* state.h: the front end's own state, and its parts. Most of the library's rows need none of it. */
#ifndef FO_FRONT_PYTHON_STATE_H
#define FO_FRONT_PYTHON_STATE_H

#include "front/python/compiler.h"

#define FO_PY_CORE "runtime/python/core.h"

enum { FO_PY_MAX_ARGUMENTS = 256 };

/* A register that is the same from walk to walk, though each walk's IR numbers it anew. */
typedef struct fo_py_register {
    fo_reg reg;
    int walk;
} fo_py_register;

/* A variable. Its type is the union of all that is ever put in it. */
typedef struct fo_py_slot {
    fo_py_register home;
    fo_py_type type;
} fo_py_slot;

/* One inlined call. */
typedef struct fo_py_frame {
    const fo_py_origin *function;
    const fo_node *code, *parameters, *body;
    const struct fo_py_frame *caller, *earlier; /* `earlier` lists all frames */
    struct fo_py_recursion *recursion;          /* NULL unless it calls itself */
    bool in_library; /* so a message names the user's line that led here instead */
    bool running;
    fo_py_slot **slots, *own_slots; /* a captured variable is not its own */
    size_t slot_count, label_count;
    bool *label_reached;
    struct fo_py_memo **memos; /* a list for each instruction */
} fo_py_frame;

typedef enum fo_py_closure_kind {
    FO_PY_FUNCTION,
    FO_PY_METHOD, /* a built-in one, bound to `subject` */
    FO_PY_ITERATOR,
    FO_PY_GENERATOR,
} fo_py_closure_kind;

typedef struct fo_py_closure {
    fo_py_closure_kind kind;
    const fo_py_frame *maker;
    fo_py_register instance; /* the number of the last one made */

    const fo_node *instruction; /* the `closure` of a function, or a method's name */
    fo_py_slot *defaults;       /* one for each item of that instruction */
    fo_py_slot subject, position;
    fo_py_frame *frame;
    fo_py_register resume_at; /* of an iterator, the last instance to have ended */
} fo_py_closure;

typedef struct fo_py_target {
    fo_label label, way_back; /* a label after the body, from which to loop back to `label` */
    bool placed;
} fo_py_target;

/* One writing-out of a frame's body. A generator has one for each loop that draws from it. */
typedef struct fo_py_run_state {
    struct fo_py_run_state *outer;
    fo_py_frame *frame;
    size_t at;
    int64_t line, handler; /* a label of the frame, or -1 */
    fo_label catch_all;    /* takes what `handler` does not, ahead of the outer runs; may be 0 */
    fo_py_target *targets;
    fo_py_value result; /* what it returns or yields */
    fo_label returned, yielded;
    fo_py_closure *generator;
} fo_py_run_state;

struct fo_py {
    const fo_node *unit;
    fo_arena *arena, *kept_arena;
    fo_ir *ir;
    int walk;
    bool is_last_walk, learned;
    fo_error failure; /* one that no later walk can mend */
    fo_py_run_state *run;
    int depth;
    fo_py_register instances, frames_deep;
    const fo_py_frame *frames;
    fo_py_origin *origins[FO_PY_MAX_ORIGINS];
    size_t origin_count;
    fo_py_register has_unfinished; /* whether a generator has ended that Python would ask again */
    fo_error message;              /* the refusal for the first message that the code writes */
    bool walks_past_messages;
    void *spare; /* what fo_py_allocate gives once memory has run out */
};

/* compile.c */
enum { FO_PY_LARGEST_ALLOCATION = 1 << 20 };
/* Zeroed, until the compile ends. Never NULL, but after a failure not to be relied on. */
void *fo_py_allocate(fo_py *py, size_t count, size_t size);
bool fo_py_has_failed(const fo_py *py);
void fo_py_fail(fo_py *py, const char *why);
/* A refusal that names the user's function and line. */
void fo_py_describe_here(const fo_py *py, const char *why, fo_error *out);
/* Makes the user's function and line the site of the IR that follows. */
void fo_py_mark_site(fo_py *py);

/* types.c */
fo_py_origin *fo_py_new_origin(fo_py *py, fo_py_tag tag);
bool fo_py_is_container(fo_py_tag tag);
/* The one origin of a type that has nothing else, or NULL. */
fo_py_origin *fo_py_sole_origin(const fo_py *py, const fo_py_type *type);
/* The type at one position of sequences. */
fo_py_type fo_py_field_of(const fo_py *py, fo_py_type sequences, size_t index);
/* The first of `tags`, in words. */
const char *fo_py_tags_name(fo_py_tags tags);

/* constants.c: the bits of the exception class of that name, or -1. */
int64_t fo_py_exception_bits(const char *name);

/* code.c */
fo_reg fo_py_register_of(fo_py *py, fo_py_register *home, fo_rep rep);
fo_py_value fo_py_read(fo_py *py, fo_py_slot *slot);
void fo_py_write(fo_py *py, fo_py_slot *slot, fo_py_value value);
/* Calls a routine of core.h that does not take the row. */
fo_reg fo_py_pure(fo_py *py, const char *routine, fo_rep result, size_t count, const fo_reg *args);
/* Defers the row, and gives a value of no type. */
fo_py_value fo_py_dead_end(fo_py *py);
/* The exception that has just arrived at a handler. */
fo_reg fo_py_caught_here(fo_py *py);
fo_py_value fo_py_narrow(const fo_py *py, fo_py_value value, fo_py_tags tags);

/* Tells the C compiler the tag, if the type has only one. */
void fo_py_assume_tag(fo_py *py, fo_py_value value);

/* A choice among cases, each of which gives a value. A row that fits none defers. */
typedef struct fo_py_choice {
    fo_py *py;
    fo_py_value result;
    fo_label end, next;
} fo_py_choice;

fo_py_choice fo_py_choose(fo_py *py);
/* Conditions of the case that is being written. The first gives the value as it then is. */
fo_py_value fo_py_when_tags(fo_py_choice *choice, fo_py_value value, fo_py_tags tags);
fo_py_value fo_py_when_origin(fo_py_choice *choice, fo_py_value value, const fo_py_origin *origin);
void fo_py_then(fo_py_choice *choice, fo_py_value result);
fo_py_value fo_py_chosen(fo_py_choice *choice);

/* body.c */
/* Where an exception goes from here; 0 if out of the UDF. */
fo_label fo_py_handler(fo_py *py);
/* Writes `run->frame`'s body. The caller has set the labels to which it returns and yields. */
void fo_py_write_body(fo_py *py, fo_py_run_state *run);
/* A generator's `resume_at` is the position of the yield that it stopped at, or one of these. */
enum { FO_PY_NOT_STARTED = 0, FO_PY_RUNNING = -1, FO_PY_FINISHED = -2 };

/* calls.c */
fo_py_closure *fo_py_closure_here(fo_py *py, const void *key, fo_py_closure_kind kind,
                                  fo_py_value *made);
fo_py_slot **fo_py_new_slots(fo_py *py, size_t count);
/* Whether `frame` is `outer`, or one of those that it calls. */
bool fo_py_is_within(const fo_py_frame *frame, const fo_py_frame *outer);
/* The frame's variables are about to start afresh, so what captured the old ones must not run
 * again. */
void fo_py_expire_within(fo_py *py, const fo_py_frame *frame, bool iterators_too);
/* A variable starts afresh, as in a comprehension, so what captured it must not run again. */
void fo_py_expire_captors(fo_py *py, const fo_py_slot *slot);
void fo_py_check_instance(fo_py *py, fo_py_value value, fo_py_closure *closure);
/* How many arguments the callee must be given, if it is one function and that is fixed; or -1. */
int64_t fo_py_arity(const fo_py *py, fo_py_value callee);
fo_py_value fo_py_call_library(fo_py *py, const fo_node *constant, size_t count,
                               const fo_py_argument *args);

/* recursion.c */
/* Writes the body of a frame that has a `recursion`, and gives its result. */
fo_py_value fo_py_write_recursive(fo_py *py, fo_py_run_state *run);
/* To call a frame that is being written, fill these in place of its parameters, and then call it
 * again. NULL if the call cannot be written on this walk. */
fo_py_slot **fo_py_recursive_arguments(fo_py *py, fo_py_frame *frame);
fo_py_value fo_py_call_again(fo_py *py, fo_py_frame *frame);

/* recycling.c: a pass over the UDF's instructions, which start at `first`. */
void fo_py_recycle_lists(fo_py *py, size_t first);

/* attributes.c */
fo_py_value fo_py_attribute(fo_py *py, fo_py_value subject, const fo_node *name);
/* `args[0]` is the subject. */
fo_py_value fo_py_call_method(fo_py *py, const fo_node *name, size_t count, fo_py_argument *args);

/* loops.c */
fo_py_value fo_py_iterate(fo_py *py, const void *key, fo_py_value iterable);
fo_py_value fo_py_next(fo_py *py, fo_py_value iterator, fo_label at_end);
/* A list of the items, unless the value has one of the `kept` tags. `eagerly` says that Python,
 * too, draws them all before it looks at any. */
fo_py_value fo_py_collect(fo_py *py, const void *key, fo_py_value iterable, fo_py_tags kept,
                          bool eagerly);

/* messages.c: the value of a `message` constant, which leaves the row to Python. */
fo_py_value fo_py_message(fo_py *py, const fo_py_origin *origin);

/* dispatch.c */
/* As fo_py_call_named, but NumPy's values are as any others. */
fo_py_value fo_py_call_rows(fo_py *py, const char *name, size_t count, const fo_py_argument *args);
bool fo_py_is_known(const fo_py *py, const char *name);
bool fo_py_may_accept(fo_py *py, const char *name, size_t count, const fo_py_argument *args);

#endif
