/* zone.h: turns the description of a time zone into what runtime/zone.h reads. */
#ifndef FO_FRONT_ZONE_H
#define FO_FRONT_ZONE_H

#include "base/node.h"
#include "ir/ir.h"

/* A parameter for `(zone OFFSET (AT OFFSET)...)`. If that is NULL, the program is refused. */
fo_reg fo_zone_param(fo_ir *ir, const fo_node *zone);

#endif
