/* calls.h: finds the calls in an operator's line of a plan, and looks them up in the tables of
 * functions. The line is all that a log has, so types and options play no part. */
#ifndef FO_INSIGHT_CALLS_H
#define FO_INSIGHT_CALLS_H

#include "insight/index.h"

typedef enum fo_callee {
    FO_CALLEE_SYNTAX,   /* only printed like a call */
    FO_CALLEE_PLAIN,    /* compiles */
    FO_CALLEE_PATTERN,  /* compiles, and parses text: a regular expression, JSON or a URL */
    FO_CALLEE_SPARKS,   /* built in, and does not compile */
    FO_CALLEE_STATEFUL, /* built in, and keeps its operator on Spark */
    FO_CALLEE_USERS,
} fo_callee;

typedef struct fo_found_call {
    fo_str name, arguments;
    fo_callee callee;
    bool has_id; /* as in f(a#1)#2, which marks a Python UDF, or the result of an aggregate */
} fo_found_call;

/* Fills an empty index with the fo_callee of each name. False if memory runs out. */
bool fo_callees_load(fo_index *callees);
/* Visits each call that reads a column, the innermost first, in time linear in the text. */
void fo_calls_visit(const fo_index *callees, fo_str text,
                    void (*visit)(void *context, const fo_found_call *call), void *context);

#endif
