/* routines.h: the routines that a lifted JVM function may call. */
#ifndef FO_FRONT_JVM_ROUTINES_H
#define FO_FRONT_JVM_ROUTINES_H

#include "ir/ir.h"

/* Its name is NULL if the lifter has no routine of this name. */
fo_routine fo_jvm_routine(const char *name);

#endif
