#include "api/shared_batches.h"

#include "api/report.h"
#include "share/answer.h"

#include <stdlib.h>

/* Weak, since only a Python process has these or calls the functions that use them. A destructor
 * written in Python could not run while an exception is raised, or as the interpreter ends. */
#define PYTHON extern __attribute__((weak, visibility("default")))
PYTHON void *PyCapsule_New(void *pointer, const char *name, void (*destructor)(void *));
PYTHON void *PyCapsule_GetPointer(void *capsule, const char *name);
PYTHON int PyCapsule_IsValid(void *capsule, const char *name);
PYTHON void *PyErr_NoMemory(void);

static const char arrow_name[] = "arrow_device_array", tensor_name[] = "dltensor";

void fo_batches_withdraw(int64_t owner) { fo_offers_withdraw(owner); }

int fo_batch_open(const uint8_t *ticket, size_t size, fo_shared **out, fo_report *report) {
    fo_error err;
    return fo_report_status(report, fo_shared_open((fo_bytes){ticket, size}, out, &err), &err,
                            NULL);
}

int fo_batch_download(const fo_shared *on_card, fo_shared **out, fo_report *report) {
    fo_error err;
    return fo_report_status(report, fo_shared_download(on_card, out, &err), &err, NULL);
}

void fo_batch_close(fo_shared *batch) { fo_shared_close(batch); }

fo_batch_facts fo_batch_describe(const fo_shared *batch) {
    const fo_ticket *ticket = batch->ticket;
    return (fo_batch_facts){ticket->nodes->length, ticket->memory_size, batch->mapping.card,
                            ticket->widths};
}

fo_column_facts fo_batch_describe_column(const fo_shared *batch, int64_t column) {
    const fo_array_node *node = fo_shared_column(batch, column), *numbers = fo_numbers_of(node);
    return (fo_column_facts){node->null_count, numbers->length,
                             batch->mapping.address + numbers->buffers[1]};
}

int fo_batch_to_arrow(fo_shared *batch, void *out, fo_report *report) {
    fo_error err;
    fo_status status = fo_shared_export(batch, -1, out)
                           ? FO_OK
                           : fo_fail(&err, FO_NO_MEMORY, "no memory to export a batch");
    return fo_report_status(report, status, &err, NULL);
}

void fo_array_release(void *array) {
    fo_arrow_array *held = array;
    if (held->release) held->release(held);
}

int fo_array_offer(const void *array, int bits, int64_t rows, int64_t owner, fo_report *report) {
    fo_error err;
    fo_buf ticket = {0};
    fo_status status = fo_answer_offer(array, bits, rows, owner, &ticket, &err);
    return fo_report_status(report, status, &err, &ticket);
}

int fo_tensor_offer(const void *tensor, int type_code, int bits, int64_t rows, int64_t owner,
                    fo_report *report) {
    fo_error err;
    fo_buf ticket = {0};
    fo_status status = fo_answer_offer_tensor(tensor, type_code, bits, rows, owner, &ticket, &err);
    return fo_report_status(report, status, &err, &ticket);
}

static void free_arrow(fo_arrow_device_array *exported) {
    if (exported) fo_array_release(exported);
    free(exported);
}

static void end_arrow_capsule(void *capsule) {
    free_arrow(PyCapsule_GetPointer(capsule, arrow_name));
}

void *fo_batch_arrow_capsule(fo_shared *batch, int64_t column) {
    fo_arrow_device_array *exported = calloc(1, sizeof *exported);
    void *capsule = exported && fo_shared_export(batch, column, exported)
                        ? PyCapsule_New(exported, arrow_name, end_arrow_capsule)
                        : PyErr_NoMemory();
    if (!capsule) free_arrow(exported);
    return capsule;
}

/* A consumer renames the capsule when it takes the tensor. */
static void end_tensor_capsule(void *capsule) {
    if (!PyCapsule_IsValid(capsule, tensor_name)) return;
    fo_tensor *tensor = PyCapsule_GetPointer(capsule, tensor_name);
    tensor->release(tensor);
}

void *fo_batch_tensor_capsule(fo_shared *batch, int64_t column, int type_code, int bits) {
    fo_tensor *tensor = fo_shared_tensor(batch, column, type_code, bits);
    void *capsule =
        tensor ? PyCapsule_New(tensor, tensor_name, end_tensor_capsule) : PyErr_NoMemory();
    if (tensor && !capsule) tensor->release(tensor);
    return capsule;
}
