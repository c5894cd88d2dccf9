/* templates.h: str.format and the % operator. A template must be one of some constants, and becomes
 * a call of format() for each field. Both functions are a row's `take`. */
#ifndef FO_FRONT_PYTHON_LIBRARY_TEMPLATES_H
#define FO_FRONT_PYTHON_LIBRARY_TEMPLATES_H

#include "front/python/library.h"

bool fo_py_take_braces(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out);
bool fo_py_take_percent(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out);

#endif
