/* round.c: the number of digits is compiled in, so that the divisions are by constants. */
#include "front/sql/function.h"

#include "runtime/round.h"

enum { OF_WIDTH = FO_FALLIBLE | FO_WITH_BITS, OF_DECIMAL = FO_FALLIBLE | FO_WITH_DECIMALS };

static fo_sql_value lower_by_rule(const fo_sql_call *call, int rule) {
    int64_t scale = call->arg_count > 1 ? fo_node_int(fo_sql_constant_arg(call, 1, "scale"), 0) : 0;
    if (scale < -FO_MOST_DIGITS || scale > FO_MOST_DIGITS)
        fo_sql_refuse(call->sql, "%s needs a scale from -%d to %d", call->sql_name, FO_MOST_DIGITS,
                      FO_MOST_DIGITS);
    fo_reg digits = fo_ir_const(call->ir, FO_I32, scale);
    return fo_sql_apply_routine_to(call, 0, FO_REGS(digits, fo_ir_const(call->ir, FO_I32, rule)));
}

static fo_sql_value half_up(const fo_sql_call *call) {
    return lower_by_rule(call, FO_ROUND_HALF_UP);
}
static fo_sql_value half_even(const fo_sql_call *call) {
    return lower_by_rule(call, FO_ROUND_HALF_EVEN);
}
static fo_sql_value downward(const fo_sql_call *call) {
    return lower_by_rule(call, FO_ROUND_FLOOR);
}
static fo_sql_value upward(const fo_sql_call *call) {
    return lower_by_rule(call, FO_ROUND_CEILING);
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_ADAPTS("Round",      "round",  T_INTEGRAL, (T_INTEGRAL, T_INT), half_up, fo_round_whole,         FO_LEGACY_ONLY, "Half up, to a constant scale."),
    FO_ADAPTS("Round",      "round",  T_INTEGRAL, (T_INTEGRAL, T_INT), half_up, fo_round_whole_exact,   OF_WIDTH,       ""),
    FO_ADAPTS("Round",      "round",  T_DECIMAL,  (T_DECIMAL, T_INT),  half_up, fo_round_decimal,       OF_DECIMAL,     ""),
    FO_ADAPTS("Round",      "round",  T_REAL,     (T_REAL, T_INT),     half_up, fo_round_real,          OF_WIDTH,       "Rounds the printed digits."),
    FO_ADAPTS("BRound",     "bround", T_INTEGRAL, (T_INTEGRAL, T_INT), half_even, fo_round_whole,       FO_LEGACY_ONLY, "Half to even, to a constant scale."),
    FO_ADAPTS("BRound",     "bround", T_INTEGRAL, (T_INTEGRAL, T_INT), half_even, fo_round_whole_exact, OF_WIDTH,       ""),
    FO_ADAPTS("BRound",     "bround", T_DECIMAL,  (T_DECIMAL, T_INT),  half_even, fo_round_decimal,     OF_DECIMAL,     ""),
    FO_ADAPTS("BRound",     "bround", T_REAL,     (T_REAL, T_INT),     half_even, fo_round_real,        OF_WIDTH,       "Rounds the printed digits."),
    FO_CALLS("Floor",       "floor",  T_BIGINT,   (T_DOUBLE),          fo_floor_real,                   0,              "Rounds down."),
    FO_ADAPTS("Floor",      "floor",  T_BIGINT,   (T_BIGINT),          downward, fo_round_whole,        0,              ""),
    FO_ADAPTS("Floor",      "floor",  T_DECIMAL,  (T_DECIMAL),         downward, fo_round_decimal,      OF_DECIMAL,     ""),
    FO_ADAPTS("RoundFloor", "floor",  T_DECIMAL,  (T_DECIMAL, T_INT),  downward, fo_round_decimal,      OF_DECIMAL,     ""),
    FO_CALLS("Ceil",        "ceil",   T_BIGINT,   (T_DOUBLE),          fo_ceil_real,                    0,              "Rounds up."),
    FO_ADAPTS("Ceil",       "ceil",   T_BIGINT,   (T_BIGINT),          upward, fo_round_whole,          0,              ""),
    FO_ADAPTS("Ceil",       "ceil",   T_DECIMAL,  (T_DECIMAL),         upward, fo_round_decimal,        OF_DECIMAL,     ""),
    FO_ADAPTS("RoundCeil",  "ceil",   T_DECIMAL,  (T_DECIMAL, T_INT),  upward, fo_round_decimal,        OF_DECIMAL,     ""),
};
// clang-format on

FO_FAMILY(round, "Mathematics", "runtime/round.h", functions);
