/* blob.h: a unit's constants as the values that a kernel sees. */
#ifndef FO_FRONT_PYTHON_BLOB_H
#define FO_FRONT_PYTHON_BLOB_H

#include "base/node.h"
#include "ir/ir.h"
#include "runtime/python/value.h"

/* The front end's number for a function, module or the like. */
typedef int64_t fo_py_numberer(void *context, const fo_node *constant);

fo_py_tag fo_py_constant_tag(const fo_node *constant);
/* Any constant but a container. Text stays where it is. */
fo_object fo_py_scalar_of(const fo_node *constant, fo_py_numberer *number, void *context);
/* Makes `out` a parameter, living in `arena`, whose bytes start with the container's value. */
fo_status fo_py_blob_build(const fo_node *constant, fo_py_numberer *number, void *context,
                           fo_arena *arena, fo_ir_param *out, fo_error *err);

#endif
