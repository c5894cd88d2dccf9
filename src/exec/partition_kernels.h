/* partition_kernels.h: the partition of each row, as Spark's HashPartitioning computes it. */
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
} fo_hash_partitions_args;

FO_KERNEL(fo_hash_partitions) {
    FO_EACH (row, args.rows) {
        int32_t hash = FO_PARTITION_SEED;
        for (int32_t k = 0; k < args.key_count; k++)
            hash = fo_murmur3_cell(&args.keys[k], row, hash);
        int32_t remainder = hash % args.partition_count;
        args.partitions[row] =
            (uint32_t)(remainder < 0 ? remainder + args.partition_count : remainder);
    }
}

#endif
