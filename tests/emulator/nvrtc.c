/* nvrtc.c: a stand-in for libnvrtc, whose "cubin" is a shared object for the stand-in driver.
 *
 * If FO_EMULATOR_NVRTC names the real library, a source must first compile with that too. */
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SUCCESS = 0, OUT_OF_MEMORY = 1, COMPILATION = 6 };

typedef struct text {
    char *bytes; /* followed by a NUL */
    size_t size;
} text;

typedef struct program {
    char *source;
    text log, ptx, image;
} program;

static struct {
    int (*create)(void **, const char *, const char *, int, const void *, const void *);
    int (*compile)(void *, int, const char *const *);
    int (*log_size)(void *, size_t *);
    int (*log)(void *, char *);
    int (*ptx_size)(void *, size_t *);
    int (*ptx)(void *, char *);
    int (*destroy)(void **);
} real;

/* NVRTC keeps tables for the life of the process, which a leak check must not count. */
__attribute__((weak)) void __lsan_disable(void), __lsan_enable(void);

static void open_real(void) {
    const char *path = getenv("FO_EMULATOR_NVRTC"), *slash = path ? strrchr(path, '/') : NULL;
    if (!slash) return;
    /* NVRTC opens its built-ins by bare name, which works only if they are already loaded. */
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%.*s/libnvrtc-builtins.so*", (int)(slash - path), path);
    glob_t builtins;
    if (glob(pattern, 0, NULL, &builtins) == 0) dlopen(builtins.gl_pathv[0], RTLD_NOW);
    globfree(&builtins);

    void *library = dlopen(path, RTLD_NOW);
    if (!library) return;
    real.create = dlsym(library, "nvrtcCreateProgram");
    real.compile = dlsym(library, "nvrtcCompileProgram");
    real.log_size = dlsym(library, "nvrtcGetProgramLogSize");
    real.log = dlsym(library, "nvrtcGetProgramLog");
    real.ptx_size = dlsym(library, "nvrtcGetPTXSize");
    real.ptx = dlsym(library, "nvrtcGetPTX");
    real.destroy = dlsym(library, "nvrtcDestroyProgram");
}

static int compile_with_real(program *self, int count, const char *const *options) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_real);
    if (!real.create) {
        self->log.bytes = strdup("FO_EMULATOR_NVRTC is not the path of a libnvrtc");
        return COMPILATION;
    }
    void *theirs;
    int result = real.create(&theirs, self->source, "kernel.cu", 0, NULL, NULL);
    if (result != SUCCESS) return result;
    result = real.compile(theirs, count, options);
    size_t size;
    if (result != SUCCESS && real.log_size(theirs, &size) == SUCCESS) {
        self->log.bytes = malloc(size);
        if (self->log.bytes) real.log(theirs, self->log.bytes);
    }
    if (result == SUCCESS && real.ptx_size(theirs, &size) == SUCCESS) {
        self->ptx.bytes = malloc(size);
        if (self->ptx.bytes) real.ptx(theirs, self->ptx.bytes);
    }
    real.destroy(&theirs);
    return result;
}

/* A file in memory, which a child process can open by its path. */
typedef struct file {
    int fd;
    char path[48];
} file;

static file file_new(void) {
    file made = {.fd = memfd_create("kernel", MFD_CLOEXEC)};
    snprintf(made.path, sizeof made.path, "/proc/%d/fd/%d", (int)getpid(), made.fd);
    return made;
}

static text file_read(const file *from) {
    off_t size = lseek(from->fd, 0, SEEK_END);
    char *bytes = size < 0 ? NULL : calloc(1, (size_t)size + 1);
    if (bytes && pread(from->fd, bytes, (size_t)size, 0) == size)
        return (text){bytes, (size_t)size};
    free(bytes);
    return (text){0};
}

static bool run_compiler(const char *goal, file *source, file *output, const file *log) {
    char *const command[] = {EMU_COMMAND,  (char *)goal, "-o",  output->path, "-xc++",
                             source->path, "-lm",        "-lc", "-lgcc",      NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log->fd, STDERR_FILENO);
    pid_t child;
    int status = posix_spawn(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* Macros make the kernels' names, so they are read from the preprocessed source. */
static void export_kernels(const file *preprocessed, const file *source) {
    static const char marker[] = "visibility(\"internal\")))";
    text all = file_read(preprocessed);
    for (const char *at = all.bytes; at && (at = strstr(at, marker));) {
        at += strlen(marker);
        char head[256], name[128];
        snprintf(head, sizeof head, "%.*s", (int)strcspn(at, "("), at);
        if (sscanf(head, " void %127s", name) == 1) dprintf(source->fd, "EMU_EXPORT(%s)\n", name);
    }
    free(all.bytes);
}

static int compile_for_host(program *self) {
    file source = file_new(), output = file_new(), log = file_new();
    dprintf(source.fd, "%s\n", self->source);
    if (run_compiler("-E", &source, &output, &log)) {
        export_kernels(&output, &source);
        if (run_compiler("-shared", &source, &output, &log)) self->image = file_read(&output);
    }
    self->log = file_read(&log);
    close(source.fd);
    close(output.fd);
    close(log.fd);
    return self->image.bytes ? SUCCESS : COMPILATION;
}

static int size_of(text from, size_t *size) {
    *size = from.bytes ? strlen(from.bytes) + 1 : 1;
    return SUCCESS;
}

static int copy(text from, char *to) {
    strcpy(to, from.bytes ? from.bytes : "");
    return SUCCESS;
}

#pragma GCC visibility push(default)

/* No real version, so that a kernel cache never mixes these images with others. */
int nvrtcVersion(int *major, int *minor) {
    *major = 13;
    *minor = __lsan_disable ? 901 : 900;
    return SUCCESS;
}

int nvrtcCreateProgram(program **out, const char *source, const char *name, int header_count,
                       const char *const *headers, const char *const *header_names) {
    *out = calloc(1, sizeof **out);
    return *out && ((*out)->source = strdup(source)) ? SUCCESS : OUT_OF_MEMORY;
}

int nvrtcCompileProgram(program *self, int count, const char *const *options) {
    for (int i = 0; i < count; i++) {
        if (strcmp(options[i], "-Xptxas=-O0") != 0 &&
            strcmp(options[i], "--Ofast-compile=max") != 0)
            continue;
        self->log.bytes = strdup("the kernel would not be optimized");
        return COMPILATION;
    }
    const char *checker = getenv("FO_EMULATOR_NVRTC");
    if (checker && *checker) {
        if (__lsan_disable) __lsan_disable();
        int result = compile_with_real(self, count, options);
        if (__lsan_enable) __lsan_enable();
        if (result != SUCCESS) return result;
    }
    return compile_for_host(self);
}

int nvrtcGetProgramLogSize(const program *self, size_t *size) { return size_of(self->log, size); }
int nvrtcGetProgramLog(const program *self, char *log) { return copy(self->log, log); }
int nvrtcGetPTXSize(const program *self, size_t *size) { return size_of(self->ptx, size); }
int nvrtcGetPTX(const program *self, char *ptx) { return copy(self->ptx, ptx); }

int nvrtcGetCUBINSize(const program *self, size_t *size) {
    *size = self->image.size;
    return SUCCESS;
}

int nvrtcGetCUBIN(const program *self, char *image) {
    memcpy(image, self->image.bytes, self->image.size);
    return SUCCESS;
}

int nvrtcDestroyProgram(program **self) {
    free((*self)->source);
    free((*self)->log.bytes);
    free((*self)->ptx.bytes);
    free((*self)->image.bytes);
    free(*self);
    *self = NULL;
    return SUCCESS;
}
