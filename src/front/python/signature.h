/* signature.h: reads the signatures that library.h describes. They are our own text, so a mistake
 * in one is a failed compile that quotes it. */
#ifndef FO_FRONT_PYTHON_SIGNATURE_H
#define FO_FRONT_PYTHON_SIGNATURE_H

#include "front/python/library.h"

typedef struct fo_py_parameter {
    fo_str name;
    fo_py_tags accepted;
    fo_py_tags collected; /* those of them that are iterated into a list first */
    bool by_position, by_keyword;
} fo_py_parameter;

typedef struct fo_py_signature {
    const char *text, *result;
    size_t count;
    fo_py_parameter parameters[FO_PY_MAX_PARAMETERS];
    int64_t raises; /* the exception's bits, in a row that only raises; otherwise -1 */
} fo_py_signature;

bool fo_py_signature_is_for(const char *text, const char *name);
bool fo_py_signature_parse(const char *text, fo_py_signature *out);
/* Gives the result's type for these arguments, and applies the effects on them. */
fo_py_type fo_py_signature_apply(fo_py *py, const fo_py_signature *signature,
                                 const fo_py_value *args);

#endif
