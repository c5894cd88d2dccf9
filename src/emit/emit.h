/* emit.h: turns a program into a kernel, in the C that both devices compile.
 *
 * The source holds only numbers and our own names. Users' text reaches a kernel as parameters. */
#ifndef FO_EMIT_EMIT_H
#define FO_EMIT_EMIT_H

#include "ir/ir.h"

/* The kernel's name. Its argument is the fo_segment_args of runtime/segment.h. */
#define FO_SEGMENT_KERNEL "fo_segment"

/* `ir` has passed fo_ir_finish. The source includes just the runtime files that it calls. */
fo_status fo_emit_segment(const fo_ir *ir, fo_buf *out, fo_error *err);

/* The one exception: a rewrite is code that a person has accepted. It is followed, unless it is a
 * kernel itself, by a loop that calls it for each row as a segment's would. */
void fo_emit_rewrite(fo_str source, fo_buf *out);
void fo_emit_rewrite_loop(const fo_rep *arguments, size_t count, fo_rep result, fo_buf *out);

#endif
