/* cpu_compiler.c: turns C into a shared object, with the system's compiler. */
#include "base/file.h"
#include "base/process.h"
#include "device/cpu.h"
#include "device/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* Java never fuses a multiplication with an addition, so neither may we. A UDF's loop may test on
 * each turn how wide a string is, hence the unswitching. */
static const char *const options[] = {
    "-std=gnu11",      "-funswitch-loops",     "-march=native", "-fPIC", "-ffp-contract=off",
    "-fno-math-errno", "-fno-strict-aliasing", "-pipe",         "-w",
};

enum { MOST_COMMAND_WORDS = 16, MOST_ARGUMENTS = 8 };

static fo_status run_compiler(const char *const *arguments, fo_buf *output, fo_error *err) {
    fo_setting_text command;
    fo_settings_text(FO_SETTING_COMPILER, &command);
    const char *argv[MOST_COMMAND_WORDS + FO_COUNT(options) + MOST_ARGUMENTS + 1];
    size_t count = 0;
    char *rest = command.text;
    for (char *word; count < MOST_COMMAND_WORDS && (word = strtok_r(rest, "\n", &rest));)
        argv[count++] = word;
    if (count == 0) argv[count++] = "cc";
    for (size_t i = 0; i < FO_COUNT(options); i++) argv[count++] = options[i];
    while (*arguments) argv[count++] = *arguments++;
    argv[count] = NULL;
    return fo_process_run(argv, FO_COMPILE_SECONDS, output, err);
}

/* The predefined macros name the compiler and every feature of this processor that it may use. */
static fo_status ask_for_name(char *name, size_t size, fo_error *err) {
    static const char version_macro[] = "#define __VERSION__ \"";
    fo_buf macros = {0};
    const char *arguments[] = {"-dM", "-E", "-x", "c", "/dev/null", NULL};
    fo_status status = run_compiler(arguments, &macros, err);
    if (status == FO_OK) {
        for (size_t i = 0; i < FO_COUNT(options); i++) fo_buf_printf(&macros, "%s ", options[i]);
        fo_str text = fo_buf_str(&macros);
        const char *version = strstr(text.data, version_macro);
        version = version ? version + strlen(version_macro) : "";
        (void)snprintf(name, size, "C compiler %.*s (target %08lx)", (int)strcspn(version, "\""),
                       version, crc32_z(0, (const Bytef *)text.data, text.len));
    } else {
        status = fo_fail(err, FO_DEVICE,
                         "no C compiler: %s. Install gcc or clang, or `pip install ziglang`",
                         err->message);
    }
    fo_buf_release(&macros);
    return status;
}

fo_status fo_cpu_toolchain(fo_device *device, fo_buf *name, fo_error *err) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int asked_version;
    static char answer[256];
    static fo_error failure;
    pthread_mutex_lock(&lock);
    if (asked_version != fo_settings_version()) {
        asked_version = fo_settings_version();
        failure.status = ask_for_name(answer, sizeof answer, &failure);
    }
    fo_status status = failure.status;
    if (status == FO_OK)
        fo_buf_printf(name, "%s", answer);
    else
        *err = failure;
    pthread_mutex_unlock(&lock);
    return status;
}

static fo_status compile(const char *level, fo_str source, fo_buf *image, fo_error *err) {
    const char *temporary = getenv("TMPDIR");
    char folder[PATH_MAX], input[PATH_MAX + 16], output[PATH_MAX + 16];
    (void)snprintf(folder, sizeof folder, "%s/flashover-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return fo_fail(err, FO_IO, "cannot make the folder %s: %s", folder, strerror(errno));
    (void)snprintf(input, sizeof input, "%s/kernel.c", folder);
    (void)snprintf(output, sizeof output, "%s/kernel.so", folder);

    fo_buf log = {0};
    const char *arguments[] = {level, "-shared", "-s", "-o", output, input, "-lm", NULL};
    fo_status status =
        fo_file_save(AT_FDCWD, input, (fo_bytes){(const uint8_t *)source.data, source.len})
            ? run_compiler(arguments, &log, err)
            : fo_fail(err, FO_IO, "cannot write %s: %s", input, strerror(errno));
    if (status == FO_OK && !fo_file_load(AT_FDCWD, output, image))
        status = fo_fail(err, FO_IO, "cannot read %s: %s", output, strerror(errno));
    fo_buf_release(&log);
    unlink(input);
    unlink(output);
    rmdir(folder);
    return status;
}

fo_status fo_cpu_compile(fo_device *device, fo_str source, fo_buf *image, fo_error *err) {
    return compile("-O2", source, image, err);
}

fo_status fo_cpu_draft(fo_device *device, fo_str source, fo_buf *image, fo_error *err) {
    return compile("-O0", source, image, err);
}
