/* re_backtracker.h: the searches of re.h, by the backtracker. */
#ifndef FO_RUNTIME_PYTHON_RE_BACKTRACKER_H
#define FO_RUNTIME_PYTHON_RE_BACKTRACKER_H

#include "runtime/python/re.h"
#include "runtime/regex_backtracker.h"

FO_PY_SEARCHES(fo_bt_find)

#endif
