/* function.h: the table of Spark's expressions that compile.
 *
 * The files in functions/ list the rows by family, and a file in runtime/ has a family's routines.
 * The first row that matches a call's name, mode and types is used. Most rows name a routine: it is
 * called with the arguments' values unless one is null, and then the result is null. The rest name
 * a C function that writes the IR. */
#ifndef FO_FRONT_SQL_FUNCTION_H
#define FO_FRONT_SQL_FUNCTION_H

#include "front/sql/lower.h"

/* A set of kinds of type. */
typedef uint32_t fo_sql_kinds;

enum {
#define FO_SQL_KIND_SET(name, label, rep) T_##name = 1 << FO_SQL_##name,
    FO_SQL_KINDS(FO_SQL_KIND_SET)
#undef FO_SQL_KIND_SET
            T_INTEGRAL = T_TINYINT |
        T_SMALLINT | T_INT | T_BIGINT,
    T_REAL = T_FLOAT | T_DOUBLE,
    T_NUMBER = T_INTEGRAL | T_REAL, /* decimals have rules of their own */
    T_INTERVAL = T_YEAR_MONTH | T_DAY_TIME,
    T_TEXT = T_STRING | T_BINARY,
    T_ANY = (1 << FO_SQL_KIND_COUNT) - 1,
    T_ORDERED = T_ANY & ~T_NESTED,
    /* The three that T_NESTED stands for, and an argument that is a function. */
    T_ARRAY = 1 << FO_SQL_KIND_COUNT,
    T_MAP = T_ARRAY << 1,
    T_STRUCT = T_ARRAY << 2,
    T_LAMBDA = T_ARRAY << 3,
};

/* A row's flags: FO_FALLIBLE or FO_ALLOCATES for its routine, and these. */
enum {
    FO_VARIADIC = 1 << 2,    /* the last argument may come any number of times, or not at all */
    FO_LEGACY_ONLY = 1 << 3, /* the row applies only with ANSI mode off */
    FO_BY_REP = 1 << 4,      /* the routine's name ends in the first argument's, as in fo_add_i32 */
    /* A routine's fo_row_fail gives null: always, or unless ANSI mode is on. Otherwise it defers.
     */
    FO_NULL_ON_FAILURE = 1 << 5 | FO_FALLIBLE,
    FO_NULL_UNLESS_ANSI = 1 << 6 | FO_FALLIBLE,
    /* Constants that the routine takes after the arguments, in this order. */
    FO_WITH_DECIMALS = 1 << 7, /* the fo_decimal_type of each decimal argument, and of the result */
    FO_WITH_BITS = 1 << 8,     /* the width of the result */
    FO_WITH_ZONE = 1 << 9,     /* the table of runtime/zone.h: the call's time zone, or else UTC */
    FO_WITH_MODE = 1 << 10,    /* whether ANSI mode is on */
    /* The result is null if an argument is; or just if the first is. Otherwise the row's `lower`
     * runs, and finds those arguments, but for lambdas, in `values`. */
    FO_STRICT = 1 << 14,
    FO_STRICT_FIRST = 1 << 15,
};

typedef enum fo_sql_mode { FO_MODE_ANSI, FO_MODE_LEGACY, FO_MODE_TRY } fo_sql_mode;

typedef struct fo_sql_call {
    fo_sql_lowering *sql;
    fo_ir *ir;
    const struct fo_sql_function *function;
    const char *file, *sql_name;
    fo_sql_type type;
    fo_sql_mode mode; /* ANSI when the call does not say, since that defers every failure */
    const fo_node *options, *args;
    size_t arg_count;
    const fo_sql_value *values; /* see FO_STRICT */
} fo_sql_call;

enum { FO_MOST_LISTED_ARGS = 6 };

typedef struct fo_sql_function {
    const char *name, *sql_name;
    fo_sql_kinds result, args[FO_MOST_LISTED_ARGS];
    unsigned flags;
    const char *routine;
    fo_sql_value (*lower)(const fo_sql_call *call);
    const char *summary; /* empty for another form of the row above, and for Spark's internals */
} fo_sql_function;

static inline bool fo_sql_has_flag(const fo_sql_function *function, unsigned flag) {
    return (function->flags & flag) == flag;
}

#define FO_KIND_LIST(...) {__VA_ARGS__}
#define FO_CALLS(name, sql_name, result, args, routine, flags, summary)                            \
    {name, sql_name, result, FO_KIND_LIST args, flags, #routine, NULL, summary}
#define FO_LOWERS(name, sql_name, result, args, lower, flags, summary)                             \
    {name, sql_name, result, FO_KIND_LIST args, flags, NULL, lower, summary}
/* For a `lower` that prepares arguments, and then uses fo_sql_apply_routine. */
#define FO_ADAPTS(name, sql_name, result, args, lower, routine, flags, summary)                    \
    {name, sql_name, result, FO_KIND_LIST args, flags, #routine, lower, summary}

typedef struct fo_sql_family {
    const char *title, *file; /* the file in runtime/ that has its routines */
    const fo_sql_function *functions;
    size_t count;
} fo_sql_family;

/* Defines a family that FAMILIES in function.c names. Those with one title are listed together. */
#define FO_FAMILY(name, title, file, rows)                                                         \
    const fo_sql_family fo_sql_##name##_family = {title, file, rows, FO_COUNT(rows)}

fo_sql_value fo_sql_lower_call(fo_sql_lowering *sql, const fo_node *expression);
/* NULL past the last. */
const fo_sql_family *fo_sql_family_at(size_t index);
/* A line for each row: family, SQL name, argument types, result type and summary, with tabs
 * between. */
void fo_sql_list_functions(fo_buf *out);

/* What a row's `lower` builds on. */

fo_sql_value fo_sql_arg(const fo_sql_call *call, size_t index);
/* Zeroed memory that lives as long as the IR. Without any, refuses the call and gives NULL. */
void *fo_sql_alloc(const fo_sql_call *call, size_t size);
/* A routine of the family's file, with the row's flags; and one named for a representation. */
fo_routine fo_sql_routine(const fo_sql_call *call, const char *name);
fo_routine fo_sql_routine_for(const fo_sql_call *call, const char *stem, fo_rep rep);
/* The call's result: null unless `valid`, else what the routine makes of `args`. A failure is
 * handled as the row's flags say. */
fo_sql_value fo_sql_apply(const fo_sql_call *call, fo_routine routine, fo_reg valid, size_t count,
                          const fo_reg *args);
/* Lowers every argument, and applies the routine to them and then `extra`. */
fo_sql_value fo_sql_apply_to_args(const fo_sql_call *call, fo_routine routine, size_t extra_count,
                                  const fo_reg *extra);
/* Applies the row's routine to every argument, `extra`, and the constants that its flags ask for.
 */
enum { FO_MOST_EXTRA_ARGS = 4 };
fo_sql_value fo_sql_apply_routine(const fo_sql_call *call, size_t extra_count, const fo_reg *extra);
/* The same, as if argument `index` were the call's only one. */
fo_sql_value fo_sql_apply_routine_to(const fo_sql_call *call, size_t index, size_t extra_count,
                                     const fo_reg *extra);
/* What FO_WITH_ZONE passes. */
fo_reg fo_sql_zone(const fo_sql_call *call);
/* The call as if it lacked argument `index`, which its `lower` has dealt with. */
fo_sql_call fo_sql_without_arg(const fo_sql_call *call, size_t index);
/* The argument's VALUE if it is a literal. Otherwise refuses the call, naming `what`, with NULL. */
const fo_node *fo_sql_constant_arg(const fo_sql_call *call, size_t index, const char *what);

#endif
