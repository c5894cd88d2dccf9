/* flashover.h: the library's only entry points, besides the JNI functions that wrap them.
 *
 * Text is UTF-8. A function that can fail returns 0 on success, and otherwise an fo_status with a
 * sentence in `report`; success may leave a text there too. docs/operators.md defines the
 * descriptions. Different tasks may run on different threads; one task is used by one at a time. */
#ifndef FLASHOVER_H
#define FLASHOVER_H

#include <stddef.h>
#include <stdint.h>

#define FO_API __attribute__((visibility("default")))

/* Zero is an empty report. Calls replace its text, which is followed by a NUL. */
typedef struct fo_report {
    char *text;
    size_t size;
} fo_report;

FO_API void fo_report_release(fo_report *report);

/* Sets one of the process's settings; an empty value restores the default.
 *   cacheDir            the kernel cache; by default nothing is kept on disk
 *   compiler            the C compiler's command, its words on separate lines; by default `cc`
 *   nvrtc               the path of libnvrtc; by default the usual places are searched
 *   gpuIndex            which card to open
 *   executor            this executor's number, which picks the card if there is no gpuIndex
 *   concurrentGpuTasks  how many tasks compute on the card at once
 *   taskSlots           how many tasks this process runs at once
 *   gpuMemory           the most bytes to use of the card
 *   hostMemory          the most bytes for the CPU's batches and tables, and for a card's overflow
 *   libucp              the path of UCX's library; by default the usual places are searched
 *   spillDirs           folders to spill to, one on each line; by default nothing spills */
FO_API int fo_configure(const char *name, const char *value, fo_report *report);

/* Opens "cpu" or "gpu" and finds its compiler. Reports both, or how to get what is missing. */
FO_API int fo_probe(const char *device, fo_report *report);
/* Starts, in the background, what `tasks` tasks at once will need: kernels and pinned memory. */
FO_API void fo_warm_up(const char *device, int tasks);
/* Compiles and runs one kernel on the device, and checks its answer. */
FO_API int fo_self_test(const char *device, fo_report *report);
/* Reports the bytes that reach the device in a nanosecond, a space, and the operations on doubles
 * that it does in one. */
FO_API int fo_measure(const char *device, fo_report *report);
/* Lets go of a map output that a `partition` operator has stored. */
FO_API void fo_drop_stored(int64_t number);
/* Serves the stored outputs over UCX, on the IP address `host`, to the peers that have the same 32
 * bytes of `secret`, and lets `pull` operators reach theirs. Reports the bytes of our address. */
FO_API int fo_serve_stored(const char *device, const char *host, const uint8_t *secret,
                           int timeout_seconds, fo_report *report);
/* Stops serving, and lets go of every stored output. */
FO_API void fo_close_store(void);
/* Gives idle memory back to the system. Reports the peak bytes that each open device has held. */
FO_API void fo_trim(fo_report *report);

/* Whether an operator of this description can run. If not, the report is the reason. */
FO_API int fo_check(const char *description, fo_report *report);
/* Reports a segment's IR and the C that it becomes. */
FO_API int fo_show(const char *description, fo_report *report);
/* Starts to compile what an operator will need, ahead of its first task. */
FO_API void fo_prepare(const char *device, const char *description);
/* What a segment costs to compile, in IR instructions; 0 if it needs no kernel, or a cached one. */
FO_API int fo_uncompiled_size(const char *device, const char *description);
/* Reports the table of SQL functions, a line for each row, with tabs between the columns. */
FO_API int fo_list_functions(fo_report *report);
/* The same for Python's library: each row's family and signature. */
FO_API int fo_list_python_functions(fo_report *report);

typedef struct fo_stream fo_task;
typedef struct fo_operator fo_operator;

FO_API int fo_task_open(const char *device, fo_task **out, fo_report *report);
FO_API void fo_task_close(fo_task *task); /* after its operators */

FO_API int fo_open(fo_task *task, const char *description, fo_operator **out, fo_report *report);
FO_API void fo_close(fo_operator *op);

/* What a step ended with; see exec/operator.h. */
typedef struct fo_outcome {
    int event;
    int64_t count, tag;
    const uint8_t *bytes; /* valid until the operator's next step */
    size_t size;
    const int64_t *metrics; /* running totals, in the order of fo_metric */
} fo_outcome;

/* Works until the operator has output, is done, or needs something. A text that comes with
 * success is a warning for the log. */
FO_API int fo_step(fo_operator *op, fo_outcome *out, fo_report *report);
/* After a segment's REPLAY: reports why it deferred the rows of its latest batch, if it has not
 * yet. Each line is a number of rows, a space and a reason. */
FO_API void fo_take_reasons(fo_operator *op, fo_report *report);
/* Gives `op` the batch that `from`, of the same task, has just put out. */
FO_API void fo_give_batch(fo_operator *op, fo_operator *from);
/* Gives `op` `size` bytes, which the caller writes at the returned address before the next step.
 * NULL if memory runs out. */
FO_API uint8_t *fo_give_bytes(fo_operator *op, size_t size, int64_t count, int64_t tag);
FO_API void fo_give_end(fo_operator *op);

#endif
