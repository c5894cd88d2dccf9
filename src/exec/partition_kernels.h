/* partition_kernels.h: the partition of each row, as Spark computes it. */
#ifndef FO_EXEC_PARTITION_KERNELS_H
#define FO_EXEC_PARTITION_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"
#include "runtime/murmur3.h"

#define FO_PARTITION_SEED 42

FO_INLINE int32_t fo_murmur3_cell(const fo_column *column, int64_t row, int32_t seed) {
    if (!fo_is_valid(column, row)) return seed;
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
    const fo_column *keys;
    int32_t key_count, partition_count;
    int64_t rows;
    uint32_t *partitions;
} fo_hash_partitions_args, fo_given_partitions_args;

FO_INLINE uint32_t fo_partition_of(int32_t number, int32_t partition_count) {
    int32_t remainder = number % partition_count;
    return (uint32_t)(remainder < 0 ? remainder + partition_count : remainder);
}

FO_KERNEL(fo_hash_partitions) {
    FO_EACH (row, args.rows) {
        int32_t hash = FO_PARTITION_SEED;
        for (int32_t k = 0; k < args.key_count; k++)
            hash = fo_murmur3_cell(&args.keys[k], row, hash);
        args.partitions[row] = fo_partition_of(hash, args.partition_count);
    }
}

FO_KERNEL(fo_given_partitions) {
    FO_EACH (row, args.rows)
        args.partitions[row] =
            fo_partition_of((int32_t)fo_cell_integer(args.keys, row), args.partition_count);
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
