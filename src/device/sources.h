/* sources.h: the kernel sources that the library carries, to compile at run time. */
#ifndef FO_DEVICE_SOURCES_H
#define FO_DEVICE_SOURCES_H

#include "base/status.h"
#include "base/str.h"

typedef struct fo_source_file {
    const char *name; /* below src/, as an #include spells it */
    const char *text;
} fo_source_file;

/* Every file in runtime/, *_kernels.h and *.txt, ending with a NULL name. The build writes it. */
extern const fo_source_file fo_source_files[];

/* Appends `source` to `out` with each `#include "name"` replaced by that file, the first time it is
 * named, and by nothing after that. The result needs no header. */
fo_status fo_source_expand(fo_str source, fo_buf *out, fo_error *err);

#endif
