/* matrix_kernels.h: writes a column's numbers into its place in each row of a matrix. */
#ifndef FO_SHARE_MATRIX_KERNELS_H
#define FO_SHARE_MATRIX_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"
#include "runtime/nested.h"

typedef enum fo_feature_shape { FO_ONE_NUMBER, FO_NUMBER_ARRAY, FO_ML_VECTOR } fo_feature_shape;
typedef enum fo_feature_fault { FO_NO_FAULT, FO_OTHER_LENGTH, FO_NO_LENGTH } fo_feature_fault;

/* The fields of MLlib's vectors. A dense one has only a type and values. */
enum { FO_VECTOR_TYPE, FO_VECTOR_SIZE, FO_VECTOR_INDICES, FO_VECTOR_VALUES, FO_VECTOR_FIELDS };

typedef struct fo_fill_numbers_args {
    fo_column source;
    fo_feature_shape shape;
    fo_rep item_rep;
    int64_t rows, width;
    fo_column matrix; /* from this column's place in the first row */
    int64_t stride;
    uint32_t *answer; /* the first row's length, or the worst fo_feature_fault */
} fo_fill_numbers_args, fo_first_length_args, fo_fill_lists_args;

FO_INLINE void fo_put_real(const fo_column *matrix, int64_t at, double x) {
    if (matrix->rep == FO_F32)
        FO_VALUES(float, *matrix)[at] = (float)x;
    else
        FO_VALUES(double, *matrix)[at] = x;
}

/* `bits` are a value of `rep`. An integer is rounded only once. */
FO_INLINE void fo_put_number(const fo_column *matrix, int64_t at, bool valid, fo_rep rep,
                             int64_t bits) {
    int32_t unused = 64 - 8 * fo_rep_width(rep);
    int64_t integer = (int64_t)((uint64_t)bits << unused) >> unused;
    if (!valid)
        fo_put_real(matrix, at, fo_f64_of(0x7ff8ULL << 48));
    else if (fo_is_real(rep))
        fo_put_real(matrix, at, rep == FO_F32 ? fo_word_to_f32(bits) : fo_word_to_f64(bits));
    else
        fo_put_real(matrix, at, matrix->rep == FO_F32 ? (float)integer : (double)integer);
}

FO_KERNEL(fo_fill_numbers) {
    fo_column source = args.source;
    if (source.rep == FO_F32 && args.matrix.rep == FO_F32 && !source.valid) {
        FO_EACH (row, args.rows)
            FO_VALUES(float, args.matrix)[row * args.stride] = FO_VALUES(float, source)[row];
        return;
    }
    FO_FOR_REP(source, FO_EACH (row, args.rows)
                           fo_put_number(&args.matrix, row * args.stride, fo_is_valid(&source, row),
                                         source.rep, (int64_t)fo_cell_bits(&source, row)));
}

FO_INLINE fo_text fo_vector_part(fo_text vector, int32_t field) {
    return fo_located_text(vector, fo_field_word(vector, FO_VECTOR_FIELDS, field));
}

FO_INLINE bool fo_is_sparse(const fo_fill_lists_args *args, fo_text value) {
    return args->shape == FO_ML_VECTOR &&
           (uint8_t)fo_field_word(value, FO_VECTOR_FIELDS, FO_VECTOR_TYPE) == 0;
}

FO_INLINE fo_text fo_listed_numbers(const fo_fill_lists_args *args, fo_text value) {
    return args->shape == FO_ML_VECTOR ? fo_vector_part(value, FO_VECTOR_VALUES) : value;
}

/* Negative for a null, and for a vector that lacks a part. */
FO_INLINE int32_t fo_feature_length(const fo_fill_lists_args *args, int64_t row) {
    fo_text value = fo_cell_text(&args->source, row);
    if (!fo_is_valid(&args->source, row) || fo_listed_numbers(args, value).size == 0) return -1;
    if (!fo_is_sparse(args, value)) return fo_array_count(fo_listed_numbers(args, value));
    if (!fo_field_is_valid(value, FO_VECTOR_INDICES)) return -1;
    return (int32_t)fo_field_word(value, FO_VECTOR_FIELDS, FO_VECTOR_SIZE);
}

FO_KERNEL(fo_first_length) {
    FO_EACH (row, 1) *args.answer = (uint32_t)FO_MAX(fo_feature_length(&args, row), 0);
}

FO_INLINE fo_feature_fault fo_fill_list(const fo_fill_lists_args *args, int64_t row) {
    int32_t length = fo_feature_length(args, row), width = fo_rep_width(args->item_rep);
    if (length != args->width) return length < 0 ? FO_NO_LENGTH : FO_OTHER_LENGTH;
    fo_text value = fo_cell_text(&args->source, row), numbers = fo_listed_numbers(args, value);
    bool is_sparse = fo_is_sparse(args, value);
    fo_text indices = is_sparse ? fo_vector_part(value, FO_VECTOR_INDICES) : numbers;
    if (fo_array_count(indices) != fo_array_count(numbers)) return FO_OTHER_LENGTH;
    for (int32_t i = 0; is_sparse && i < length; i++)
        fo_put_real(&args->matrix, row * args->stride + i, 0);
    for (int32_t i = 0; i < fo_array_count(numbers); i++) {
        int64_t place = is_sparse ? fo_item_word(indices, sizeof(int32_t), i) : i;
        if (place >= length) return FO_OTHER_LENGTH;
        fo_put_number(&args->matrix, row * args->stride + place, fo_item_is_valid(numbers, i),
                      args->item_rep, fo_item_word(numbers, width, i));
    }
    return FO_NO_FAULT;
}

FO_KERNEL(fo_fill_lists) {
    FO_EACH (row, args.rows) {
        fo_feature_fault fault = fo_fill_list(&args, row);
        if (fault != FO_NO_FAULT) fo_atomic_max32(args.answer, fault);
    }
}

#endif
