/* ir.h: the typed IR, which says what a segment does with one row.
 *
 * A program is a list of instructions over typed registers, with labels and jumps. A register is
 * zero when a row starts and may be assigned many times, like a local in C: the C compiler builds
 * the SSA form. The IR knows no language: null is a boolean register beside a value, and the
 * semantics of Spark live in the routines of runtime/ that it calls. */
#ifndef FO_IR_IR_H
#define FO_IR_IR_H

#include "base/arena.h"
#include "base/status.h"
#include "runtime/layout.h"

/* Compile time grows faster than a function's length, so longer programs are FO_UNSUPPORTED. A
 * front end may write more, since the passes remove much. */
enum { FO_IR_MAX_INSTRUCTIONS = 20000, FO_IR_MAX_WRITTEN = 60000 };
#define FO_IR_TOO_LARGE "its expressions are too large to compile: more than %d steps"

/* The `stack_size` of a program with a UDF that makes objects. */
enum { FO_IR_USUAL_STACK = 4 << 10 };

/* Both count from 1; 0 is none. */
typedef uint32_t fo_reg;
typedef uint32_t fo_label;

typedef enum fo_ir_op {
#define FO_OP(name, signature, flags, form) FO_IR_##name,
#include "ir/ops.def"
#undef FO_OP
} fo_ir_op;

enum {
    FO_NUMBERED = 1, /* uses `number`: a constant, or which parameter, input or output */
    FO_LABELLED = 2,
    FO_ACTS = 4,           /* matters even if nothing reads a result */
    FO_ENDS = 8 | FO_ACTS, /* the next instruction is reached only by a jump */
};

typedef struct fo_ir_op_info {
    const char *name, *signature;
    unsigned flags;
    const char *form;
} fo_ir_op_info;

extern const fo_ir_op_info fo_ir_ops[];

enum {
    FO_FALLIBLE = 1,                /* takes the fo_row * first, and may give the row up */
    FO_ALLOCATES = 2 | FO_FALLIBLE, /* uses the row's scratch memory */
    FO_WRITES = 1 << 29,  /* changes memory, so it stays even if nothing reads its result */
    FO_LENGTHY = 1 << 30, /* long enough for a warp to meet before it; see emit/meetings.h */
};

/* A function of a file in runtime/. The strings outlive the program. */
typedef struct fo_routine {
    const char *file, *name;
    unsigned flags;
} fo_routine;

typedef struct fo_ir_inst {
    fo_ir_op op;
    fo_reg result;
    fo_label label;
    size_t arg_count;
    const fo_reg *args;
    int64_t number; /* a float constant is its bits; a text is empty; an object has only a tag */
    fo_routine routine;
    const char *site; /* where in the query it comes from, for the user; may be NULL */
} fo_ir_inst;

/* A value that is passed at run time, so that other values can use the same kernel. */
typedef struct fo_ir_param {
    fo_rep rep;
    fo_i128 number;
    fo_bytes bytes; /* of text, which the kernel finds on a 16-byte boundary */
    /* The 8-byte words of `bytes` that are pointers. They hold offsets until the upload. */
    const uint32_t *pointers;
    size_t pointer_count;
} fo_ir_param;

/* Start with {.arena}. A program remembers its first failure, after which the builders do nothing
 * and give 0, so a front end leaves the checking to fo_ir_finish. */
typedef struct fo_ir {
    fo_arena *arena;
    fo_ir_inst *insts;
    fo_rep *regs; /* register r is regs[r - 1] */
    fo_ir_param *params;
    size_t inst_count, reg_count, param_count, label_count;
    int stack_size; /* bytes of scratch that a row is likely to need for objects; see fo_row_line_up
                     */
    const char *site; /* of the instructions that are added next; it lives as long as the arena */
    fo_error error;
} fo_ir;

fo_reg fo_ir_register(fo_ir *ir, fo_rep rep);
fo_label fo_ir_label(fo_ir *ir);
fo_rep fo_ir_rep(const fo_ir *ir, fo_reg reg);
/* Copies the instruction and its arguments, and returns its result. */
fo_reg fo_ir_add(fo_ir *ir, fo_ir_inst inst);

/* The two members of an instruction, or two arguments of a builder, that list registers. */
#define FO_REGS(...) sizeof((fo_reg[]){__VA_ARGS__}) / sizeof(fo_reg), ((fo_reg[]){__VA_ARGS__})

/* Each of these gives a new register. */
fo_reg fo_ir_const(fo_ir *ir, fo_rep rep, int64_t number);
fo_reg fo_ir_add_param(fo_ir *ir, fo_ir_param param);
fo_reg fo_ir_number_param(fo_ir *ir, fo_rep rep, fo_i128 number);
fo_reg fo_ir_text_param(fo_ir *ir, fo_bytes bytes); /* which must live as long as the arena */
fo_reg fo_ir_convert(fo_ir *ir, fo_rep rep, fo_reg value);
fo_reg fo_ir_not(fo_ir *ir, fo_reg value);
fo_reg fo_ir_test(fo_ir *ir, fo_ir_op op, fo_reg a, fo_reg b); /* any that gives a boolean */
fo_reg fo_ir_select(fo_ir *ir, fo_reg condition, fo_reg yes, fo_reg no);
/* If the routine fails, the row goes on at `on_failure`, or defers if that is 0. */
fo_reg fo_ir_call(fo_ir *ir, fo_routine routine, fo_rep result, fo_label on_failure, size_t count,
                  const fo_reg *args);

void fo_ir_move(fo_ir *ir, fo_reg to, fo_reg from);
void fo_ir_place(fo_ir *ir, fo_label label);
void fo_ir_jump(fo_ir *ir, fo_label label);
void fo_ir_loop(fo_ir *ir, fo_label earlier);
void fo_ir_jump_if(fo_ir *ir, fo_reg condition, fo_label label);
void fo_ir_jump_unless(fo_ir *ir, fo_reg condition, fo_label label);
void fo_ir_end(fo_ir *ir, fo_ir_op op); /* KEEP, DROP or DEFER */

/* Checks the program, and runs the passes. */
fo_status fo_ir_finish(fo_ir *ir, fo_error *err);
/* FO_INVALID names the instruction that breaks a rule of ops.def. */
fo_status fo_ir_verify(const fo_ir *ir, fo_error *err);
void fo_ir_print(const fo_ir *ir, fo_buf *out);

/* Whether any call has all of `flags`. */
bool fo_ir_calls(const fo_ir *ir, unsigned flags);
const char *fo_rep_name(fo_rep rep);

#endif
