/* re_automaton.h: the searches of re.h, by the automaton. */
#ifndef FO_RUNTIME_PYTHON_RE_AUTOMATON_H
#define FO_RUNTIME_PYTHON_RE_AUTOMATON_H

#include "runtime/python/re.h"
#include "runtime/regex_automaton.h"

FO_PY_SEARCHES(fo_dfa_find)

#endif
