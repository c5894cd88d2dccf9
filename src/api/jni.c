/* jni.c: flashover.h, as the methods of dev.flashover.bridge.Native.
 *
 * Text crosses as arrays of UTF-8, since JNI's own strings are in another encoding. Every failure
 * becomes a NativeException in `finish`. */
#include <jni.h>
#include <stdlib.h>
#include <string.h>

#include "api/shared_batches.h"
#include "exec/operator.h"

#define METHOD(type, name, ...)                                                                    \
    JNIEXPORT type JNICALL Java_dev_flashover_bridge_Native_##name(                                \
        JNIEnv *env __attribute__((unused)), jobject self __attribute__((unused)), ##__VA_ARGS__)

static jlong to_handle(const void *pointer) { return (jlong)(intptr_t)pointer; }

static void *from_handle(jlong handle) {
    return (void *)(intptr_t)handle; /* NOLINT(performance-no-int-to-ptr) */
}

static jbyteArray to_java(JNIEnv *env, const char *text, size_t size) {
    jbyteArray array = (*env)->NewByteArray(env, (jsize)size);
    if (array && size) (*env)->SetByteArrayRegion(env, array, 0, (jsize)size, (const jbyte *)text);
    return array;
}

/* Where a JNI call fails, the JVM already has an error to throw. */
static void throw_failure(JNIEnv *env, int status, const char *text, size_t size) {
    jclass class = (*env)->FindClass(env, "dev/flashover/bridge/NativeException");
    jmethodID constructor = class ? (*env)->GetMethodID(env, class, "<init>", "(I[B)V") : NULL;
    jbyteArray message = constructor ? to_java(env, text, size) : NULL;
    jobject failure = message ? (*env)->NewObject(env, class, constructor, status, message) : NULL;
    if (failure) (*env)->Throw(env, failure);
}

static void throw_no_memory(JNIEnv *env) {
    static const char text[] = "Flashover has run out of host memory";
    throw_failure(env, FO_NO_MEMORY, text, sizeof text - 1);
}

/* Throws a failure. Either way, it releases the report and gives its text, or NULL if none. */
static jbyteArray finish(JNIEnv *env, int status, fo_report *report) {
    jbyteArray text = NULL;
    if (status != FO_OK)
        throw_failure(env, status, report->text, report->size);
    else if (report->size)
        text = to_java(env, report->text, report->size);
    fo_report_release(report);
    return text;
}

/* The caller frees the text. NULL means that an exception is on its way. */
static char *from_java(JNIEnv *env, jbyteArray array) {
    jsize size = (*env)->GetArrayLength(env, array);
    char *text = calloc((size_t)size + 1, 1);
    if (text)
        (*env)->GetByteArrayRegion(env, array, 0, size, (jbyte *)text);
    else
        throw_no_memory(env);
    return text;
}

static jbyteArray ask(JNIEnv *env, int (*function)(const char *, fo_report *), jbyteArray about) {
    char *text = from_java(env, about);
    if (!text) return NULL;
    fo_report report = {0};
    int status = function(text, &report);
    free(text);
    return finish(env, status, &report);
}

METHOD(void, configure, jbyteArray name, jbyteArray value) {
    char *name_text = from_java(env, name);
    char *value_text = name_text ? from_java(env, value) : NULL;
    fo_report report = {0};
    if (value_text) finish(env, fo_configure(name_text, value_text, &report), &report);
    free(name_text);
    free(value_text);
}

METHOD(jbyteArray, probe, jbyteArray device) { return ask(env, fo_probe, device); }

METHOD(void, warmUp, jbyteArray device, jint tasks) {
    char *name = from_java(env, device);
    if (name) fo_warm_up(name, tasks);
    free(name);
}

METHOD(jbyteArray, measure, jbyteArray device) { return ask(env, fo_measure, device); }

METHOD(void, dropStored, jlong number) { fo_drop_stored(number); }

METHOD(jbyteArray, serveStored, jbyteArray device, jbyteArray host, jbyteArray secret,
       jint timeout_seconds) {
    char *name = from_java(env, device), *listened = name ? from_java(env, host) : NULL,
         *bytes = listened ? from_java(env, secret) : NULL;
    fo_report report = {0};
    int status =
        bytes ? fo_serve_stored(name, listened, (const uint8_t *)bytes, timeout_seconds, &report)
              : 0;
    free(name);
    free(listened);
    free(bytes);
    return finish(env, status, &report);
}

METHOD(void, closeStore) { fo_close_store(); }

METHOD(void, withdrawBatches, jlong owner) { fo_batches_withdraw(owner); }

METHOD(void, exportBatch, jbyteArray ticket, jlong address) {
    char *bytes = from_java(env, ticket);
    if (!bytes) return;
    size_t size = (size_t)(*env)->GetArrayLength(env, ticket);
    fo_shared *batch;
    fo_report report = {0};
    int status = fo_batch_open((const uint8_t *)bytes, size, &batch, &report);
    if (status == FO_OK) {
        status = fo_batch_to_arrow(batch, from_handle(address), &report);
        fo_batch_close(batch);
    }
    free(bytes);
    finish(env, status, &report);
}

METHOD(void, releaseArray, jlong address) { fo_array_release(from_handle(address)); }

METHOD(jbyteArray, offerArray, jlong address, jint bits, jlong rows, jlong owner) {
    fo_report report = {0};
    return finish(env, fo_array_offer(from_handle(address), bits, rows, owner, &report), &report);
}

METHOD(jbyteArray, trim) {
    fo_report report = {0};
    fo_trim(&report);
    return finish(env, FO_OK, &report);
}

METHOD(void, check, jbyteArray description) { ask(env, fo_check, description); }

METHOD(jbyteArray, show, jbyteArray description) { return ask(env, fo_show, description); }

METHOD(void, prepare, jbyteArray device, jbyteArray description) {
    char *name = from_java(env, device);
    char *text = name ? from_java(env, description) : NULL;
    if (text) fo_prepare(name, text);
    free(name);
    free(text);
}

METHOD(jint, uncompiledSize, jbyteArray device, jbyteArray description) {
    char *name = from_java(env, device);
    char *text = name ? from_java(env, description) : NULL;
    int size = text ? fo_uncompiled_size(name, text) : 0;
    free(name);
    free(text);
    return size;
}

METHOD(jlong, openTask, jbyteArray device) {
    char *name = from_java(env, device);
    fo_task *task = NULL;
    fo_report report = {0};
    if (name) finish(env, fo_task_open(name, &task, &report), &report);
    free(name);
    return to_handle(task);
}

METHOD(void, closeTask, jlong task) { fo_task_close(from_handle(task)); }

METHOD(jlong, open, jlong task, jbyteArray description) {
    char *text = from_java(env, description);
    fo_operator *op = NULL;
    fo_report report = {0};
    if (text) finish(env, fo_open(from_handle(task), text, &op, &report), &report);
    free(text);
    return to_handle(op);
}

METHOD(void, close, jlong op) { fo_close(from_handle(op)); }

METHOD(jbyteArray, step, jlong op, jlongArray outcome) {
    fo_outcome out = {0};
    fo_report report = {0};
    int status = fo_step(from_handle(op), &out, &report);
    if (status == FO_OK) {
        enum { FIRST_METRIC = 5 };
        jlong values[FIRST_METRIC + FO_METRIC_COUNT] = {out.event, out.count, out.tag,
                                                        to_handle(out.bytes), (jlong)out.size};
        memcpy(values + FIRST_METRIC, out.metrics, FO_METRIC_COUNT * sizeof *out.metrics);
        (*env)->SetLongArrayRegion(env, outcome, 0, FO_COUNT(values), values);
    }
    return finish(env, status, &report);
}

METHOD(jbyteArray, takeReasons, jlong op) {
    fo_report report = {0};
    fo_take_reasons(from_handle(op), &report);
    return finish(env, FO_OK, &report);
}

METHOD(void, giveBatch, jlong op, jlong from) { fo_give_batch(from_handle(op), from_handle(from)); }

METHOD(jlong, giveBytes, jlong op, jlong size, jlong count) {
    uint8_t *bytes = fo_give_bytes(from_handle(op), (size_t)size, count, 0);
    if (!bytes && size) throw_no_memory(env);
    return to_handle(bytes);
}

METHOD(void, giveEnd, jlong op) { fo_give_end(from_handle(op)); }
