/* cell.h: one value of a column whose type is known only at run time, for built-in kernels. */
#ifndef FO_RUNTIME_CELL_H
#define FO_RUNTIME_CELL_H

#include "runtime/order.h"

/* Runs `statement` with the rep of `column`, a local variable, known to a CPU's compiler, so that a
 * loop within does not ask at every row. A card gains less than it would spend on compiling. */
#if FO_GPU
#define FO_FOR_REP(column, statement) statement
#else
#define FO_REP_CASE(known, column, statement)                                                      \
    case known:                                                                                    \
        (column).rep = known;                                                                      \
        statement;                                                                                 \
        break;
#define FO_FOR_REP(column, statement)                                                              \
    switch ((column).rep) {                                                                        \
        FO_REP_CASE(FO_I32, column, statement)                                                     \
        FO_REP_CASE(FO_I64, column, statement)                                                     \
        FO_REP_CASE(FO_I128, column, statement)                                                    \
        FO_REP_CASE(FO_F64, column, statement)                                                     \
        FO_REP_CASE(FO_TEXT, column, statement)                                                    \
    default: statement;                                                                            \
    }
#endif

/* A boolean or an integer of up to 64 bits. */
FO_INLINE int64_t fo_cell_integer(const fo_column *column, int64_t row) {
    if (column->rep == FO_I64) return FO_VALUES(int64_t, *column)[row];
    if (column->rep == FO_I32) return FO_VALUES(int32_t, *column)[row];
    if (column->rep == FO_I16) return FO_VALUES(int16_t, *column)[row];
    return FO_VALUES(int8_t, *column)[row];
}

FO_INLINE fo_i128 fo_cell_wide(const fo_column *column, int64_t row) {
    return column->rep == FO_I128 ? FO_VALUES(fo_i128, *column)[row] : fo_cell_integer(column, row);
}

FO_INLINE bool fo_is_real(fo_rep rep) { return rep == FO_F32 || rep == FO_F64; }

FO_INLINE double fo_cell_real(const fo_column *column, int64_t row) {
    return column->rep == FO_F32 ? FO_VALUES(float, *column)[row] : FO_VALUES(double, *column)[row];
}

FO_INLINE fo_text fo_cell_text(const fo_column *column, int64_t row) {
    return FO_VALUES(fo_text, *column)[row];
}

/* The bits of a value of up to 8 bytes, filled with zeros. */
FO_INLINE uint64_t fo_cell_bits(const fo_column *column, int64_t row) {
    switch (fo_rep_width(column->rep)) {
    case 1: return FO_VALUES(uint8_t, *column)[row];
    case 2: return FO_VALUES(uint16_t, *column)[row];
    case 4: return FO_VALUES(uint32_t, *column)[row];
    default: return FO_VALUES(uint64_t, *column)[row];
    }
}

FO_INLINE void fo_cell_set_bits(const fo_column *column, int64_t row, uint64_t bits) {
    switch (fo_rep_width(column->rep)) {
    case 1: FO_VALUES(uint8_t, *column)[row] = (uint8_t)bits; break;
    case 2: FO_VALUES(uint16_t, *column)[row] = (uint16_t)bits; break;
    case 4: FO_VALUES(uint32_t, *column)[row] = (uint32_t)bits; break;
    default: FO_VALUES(uint64_t, *column)[row] = bits;
    }
}

FO_INLINE void fo_cell_set_wide(const fo_column *column, int64_t row, fo_i128 value) {
    if (column->rep == FO_I128)
        FO_VALUES(fo_i128, *column)[row] = value;
    else
        fo_cell_set_bits(column, row, (uint64_t)value);
}

FO_INLINE void fo_cell_set_null(const fo_column *column, int64_t row) {
    if (fo_rep_width(column->rep) == 16)
        FO_VALUES(fo_u128, *column)[row] = 0;
    else
        fo_cell_set_bits(column, row, 0);
    column->valid[row] = false;
}

FO_INLINE void fo_cell_copy(const fo_column *to, int64_t to_row, const fo_column *from,
                            int64_t row) {
    if (fo_rep_width(to->rep) == 16)
        FO_VALUES(fo_u128, *to)[to_row] = FO_VALUES(fo_u128, *from)[row];
    else
        fo_cell_set_bits(to, to_row, fo_cell_bits(from, row));
    if (to->valid) to->valid[to_row] = fo_is_valid(from, row);
}

/* Two values of one representation, neither of them null. */
FO_INLINE int32_t fo_cell_compare(const fo_column *a, int64_t i, const fo_column *b, int64_t j) {
    if (a->rep == FO_TEXT) return fo_compare_text(fo_cell_text(a, i), fo_cell_text(b, j));
    if (fo_is_real(a->rep)) return fo_compare_f64(fo_cell_real(a, i), fo_cell_real(b, j));
    fo_i128 x = fo_cell_wide(a, i), y = fo_cell_wide(b, j);
    return FO_COMPARE(x, y);
}

/* As keys are equal: null equals null. */
FO_INLINE bool fo_cell_equal(const fo_column *a, int64_t i, const fo_column *b, int64_t j) {
    if (fo_is_valid(a, i) != fo_is_valid(b, j)) return false;
    if (a->rep == FO_TEXT) return fo_equal_text(fo_cell_text(a, i), fo_cell_text(b, j));
    if (a->rep == FO_I128 || fo_is_real(a->rep)) return fo_cell_compare(a, i, b, j) == 0;
    return fo_cell_integer(a, i) == fo_cell_integer(b, j);
}

#endif
