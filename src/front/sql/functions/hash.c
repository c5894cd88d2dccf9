/* hash.c: each value that is not null is hashed with the result so far as its seed. */
#include "front/sql/form.h"
#include "front/sql/function.h"

static fo_sql_value lower_hash(const fo_sql_call *call, const char *file, const char *of_nested) {
    fo_ir *ir = call->ir;
    fo_rep hash_rep = fo_sql_type_rep(call->type);
    const fo_node *seed = fo_node_value(call->options, "seed");
    if (!seed) fo_sql_refuse(call->sql, "%s has no seed", call->sql_name);
    fo_reg hash = fo_ir_const(ir, hash_rep, fo_node_int(seed, 0));
    for (size_t i = 0; i < call->arg_count; i++) {
        fo_sql_value arg = fo_sql_arg(call, i);
        if (arg.type.kind == FO_SQL_NESTED) {
            hash = fo_ir_call(ir, (fo_routine){"runtime/nested_hash.h", of_nested, 0}, hash_rep, 0,
                              FO_REGS(arg.value, hash, fo_sql_form_param(call->sql, arg.type),
                                      fo_sql_is_valid(call->sql, arg)));
            continue;
        }
        fo_rep rep = fo_sql_type_rep(arg.type);
        fo_routine routine =
            fo_sql_routine_for(call, call->function->routine, fo_rep_width(rep) < 4 ? FO_I32 : rep);
        routine.file = file;
        fo_reg next = fo_ir_call(ir, routine, hash_rep, 0, FO_REGS(arg.value, hash));
        hash = arg.valid ? fo_ir_select(ir, arg.valid, next, hash) : next;
    }
    return (fo_sql_value){call->type, hash, 0};
}

static fo_sql_value lower_murmur3(const fo_sql_call *call) {
    return lower_hash(call, "runtime/murmur3.h", "fo_murmur3_nested");
}
static fo_sql_value lower_xxhash64(const fo_sql_call *call) {
    return lower_hash(call, "runtime/xxhash64.h", "fo_xxhash64_nested");
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_ADAPTS("Murmur3Hash", "hash",     T_INT,    (T_ANY), lower_murmur3,  fo_murmur3,  FO_VARIADIC, "Murmur3."),
    FO_ADAPTS("XxHash64",    "xxhash64", T_BIGINT, (T_ANY), lower_xxhash64, fo_xxhash64, FO_VARIADIC, "XXH64."),
    FO_CALLS("BloomFilterMightContain", "might_contain", T_BOOLEAN, (T_BINARY, T_BIGINT), fo_might_contain, FO_FALLIBLE, "The runtime filter of a join."),
};
// clang-format on

FO_FAMILY(hash, "Bits and hashes", "runtime/bloom.h", functions);
