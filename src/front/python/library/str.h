/* str.h: what the families of text share. */
#ifndef FO_FRONT_PYTHON_LIBRARY_STR_H
#define FO_FRONT_PYTHON_LIBRARY_STR_H

#include "front/python/library.h"

/* Each part is a str, or has no type. */
fo_py_value fo_py_concatenate(fo_py *py, size_t count, const fo_py_argument *parts);

#endif
