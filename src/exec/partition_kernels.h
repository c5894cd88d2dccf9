/* partition_kernels.h: the partition of each row, as Spark computes it. */
#ifndef FO_EXEC_PARTITION_KERNELS_H
#define FO_EXEC_PARTITION_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"
#include "runtime/nested_hash.h"

#define FO_PARTITION_SEED 42

/* A null is hashed like any zero, so that a CPU's loop has no branch. */
FO_INLINE int32_t fo_murmur3_cell(const fo_column *column, int64_t row, int32_t seed) {
    switch (column->rep) {
    case FO_I64: return fo_murmur3_i64(FO_VALUES(int64_t, *column)[row], seed);
    case FO_I128: return fo_murmur3_i128(FO_VALUES(fo_i128, *column)[row], seed);
    case FO_F32: return fo_murmur3_f32(FO_VALUES(float, *column)[row], seed);
    case FO_F64: return fo_murmur3_f64(FO_VALUES(double, *column)[row], seed);
    case FO_TEXT: return fo_murmur3_text(fo_cell_text(column, row), seed);
    default: return fo_murmur3_i32((int32_t)fo_cell_integer(column, row), seed);
    }
}

typedef struct fo_hash_partitions_args {
    fo_column key;
    const fo_form *form; /* of a nested key */
    bool is_first;
    int32_t partition_count;
    int64_t rows;
    uint32_t *partitions; /* each row's hash or number, until fo_wrap_partitions */
} fo_hash_partitions_args, fo_given_partitions_args, fo_wrap_partitions_args;

FO_INLINE void fo_hash_partition(const fo_hash_partitions_args *args, const fo_column *key,
                                 int64_t row) {
    int32_t hash = args->is_first ? FO_PARTITION_SEED : (int32_t)args->partitions[row];
    int32_t next = key->rep == FO_TEXT && args->form && fo_is_valid(key, row)
                       ? fo_nested_murmur3(args->form, fo_cell_text(key, row), hash)
                       : fo_murmur3_cell(key, row, hash);
    args->partitions[row] = (uint32_t)(fo_is_valid(key, row) ? next : hash);
}

FO_VECTOR_KERNEL(fo_hash_partitions) {
    fo_column key = args.key;
    FO_FOR_REP(key, FO_EACH (row, args.rows) fo_hash_partition(&args, &key, row));
}

FO_KERNEL(fo_given_partitions) {
    FO_EACH (row, args.rows) args.partitions[row] = (uint32_t)fo_cell_integer(&args.key, row);
}

/* Doubles divide two ints exactly enough, and a CPU divides several at once. */
FO_VECTOR_KERNEL(fo_wrap_partitions) {
    int32_t count = args.partition_count;
    FO_EACH (row, args.rows) {
        int32_t number = (int32_t)args.partitions[row];
        int32_t left = FO_GPU ? number % count : number - (int32_t)((double)number / count) * count;
        args.partitions[row] = (uint32_t)(left < 0 ? left + count : left);
    }
}

typedef struct fo_key_rows_args {
    const int64_t *offsets; /* of each row's size, which its bytes follow */
    const uint8_t *bytes;
    int64_t rows;
    uint64_t *hashes_and_sizes;
    fo_text *contents;
} fo_key_rows_args;

FO_KERNEL(fo_key_rows) {
    FO_EACH (row, args.rows) {
        const uint8_t *start = args.bytes + args.offsets[row];
        fo_text content = fo_text_of(start + 8, (int32_t)fo_load64(start));
        uint64_t hash = (uint32_t)fo_murmur3_text(content, FO_PARTITION_SEED);
        args.hashes_and_sizes[row] = hash << 32 | (uint32_t)content.size;
        args.contents[row] = content;
    }
}

#endif
