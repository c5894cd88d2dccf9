#include "front/zone.h"

#include "runtime/zone.h"

fo_reg fo_zone_param(fo_ir *ir, const fo_node *zone) {
    size_t count = fo_node_arity(zone);
    fo_zone_change *changes = count ? FO_NEW(ir->arena, fo_zone_change, count) : NULL;
    if (!changes) {
        if (ir->error.status == FO_OK)
            fo_error_set(&ir->error, FO_UNSUPPORTED, "its time zone is not known");
        return 0;
    }
    changes[0] = (fo_zone_change){INT64_MIN, fo_node_int(fo_node_at(zone, 1), 0)};
    for (size_t i = 1; i < count; i++) {
        const fo_node *change = fo_node_at(zone, i + 1);
        changes[i] = (fo_zone_change){fo_node_int(fo_node_at(change, 0), 0),
                                      fo_node_int(fo_node_at(change, 1), 0)};
    }
    return fo_ir_text_param(ir, (fo_bytes){(const uint8_t *)changes, count * sizeof *changes});
}
