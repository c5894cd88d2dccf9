/* Source to a card's machine code, by NVRTC, so that the driver compiles nothing. */
#include "device/cuda.h"

#include <stdio.h>
#include <string.h>

/* Java neither fuses a multiplication with an addition nor flushes tiny floats to zero. */
#define OPTIONS "--std=c++17", "--fmad=false", "--ftz=false", "--device-int128", "-w"

enum { BLACKWELL = 100, HUGE_SOURCE = 512 << 10 };

static fo_status toolchain(fo_device *device, fo_buf *name, fo_error *err) {
    fo_cuda *cuda = (fo_cuda *)device;
    int major = 0, minor = 0;
    cuda->nvrtc.nvrtcVersion(&major, &minor);
    fo_buf_printf(name, "NVRTC %d.%d (sm_%d", major, minor, cuda->capability);
    const char *options[] = {OPTIONS};
    for (size_t i = 0; i < FO_COUNT(options); i++) fo_buf_printf(name, " %s", options[i]);
    fo_buf_printf(name, ", stacks of %d KB)", (int)(device->largest_stack >> 10));
    return FO_OK;
}

/* NULL if there is no memory for it. */
static const char *fetch(void *program, int (*size_of)(void *, size_t *),
                         int (*get)(void *, char *), fo_buf *out) {
    size_t size = 0;
    size_of(program, &size);
    char *bytes = fo_buf_extend(out, size);
    if (bytes) get(program, bytes);
    return bytes;
}

/* NVRTC's optimizer of machine code (12.9 to 13.2 at least) takes the abs of the least integer to
 * be positive, loses the borrow when it subtracts the abs of zero from 128 bits, and negates 16
 * bits as 32. Our routines avoid those instructions, but a query can spell one out. */
static bool would_be_miscompiled(const fo_nvrtc *nvrtc, void *program) {
    fo_buf buffer = {0};
    const char *ptx = fetch(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, &buffer);
    bool would = !ptx || strstr(ptx, "abs.s") || strstr(ptx, "neg.s16");
    fo_buf_release(&buffer);
    return would;
}

/* For Blackwell and later, NVRTC can take all the host's memory to optimize a huge kernel fully. */
static const char *effort(const fo_cuda *cuda, const char *source, bool optimized) {
    if (cuda->capability >= BLACKWELL && strlen(source) > HUGE_SOURCE)
        return optimized ? "--Ofast-compile=min" : "--Ofast-compile=max";
    return optimized ? "-Xptxas=-O3" : "-Xptxas=-O0";
}

static fo_status build(const fo_cuda *cuda, const char *source, bool optimized, fo_buf *image,
                       fo_error *err) {
    const fo_nvrtc *nvrtc = &cuda->nvrtc;
    void *program;
    if (nvrtc->nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL) != 0)
        return fo_fail(err, FO_NO_MEMORY, "no memory to compile a kernel");
    char target[32];
    (void)snprintf(target, sizeof target, "-arch=sm_%d", cuda->capability);
    const char *options[] = {OPTIONS, target, effort(cuda, source, optimized)};
    bool compiled = nvrtc->nvrtcCompileProgram(program, FO_COUNT(options), options) == 0;
    if (compiled && optimized && would_be_miscompiled(nvrtc, program)) {
        nvrtc->nvrtcDestroyProgram(&program);
        return build(cuda, source, false, image, err);
    }
    const char *bytes =
        compiled ? fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, image)
                 : fetch(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, image);
    nvrtc->nvrtcDestroyProgram(&program);
    if (!bytes) return fo_fail(err, FO_NO_MEMORY, "no memory for a compiled kernel");
    return compiled ? FO_OK : fo_fail(err, FO_DEVICE, "NVRTC failed: %s", bytes);
}

static fo_status compile(fo_device *device, fo_str source, fo_buf *image, fo_error *err) {
    fo_buf whole = {0};
    fo_buf_printf(&whole, "#define FO_LARGEST_STACK %d\n", (int)device->largest_stack);
    fo_buf_append(&whole, source.data, source.len);
    fo_status status = whole.failed
                           ? fo_fail(err, FO_NO_MEMORY, "no memory to compile a kernel")
                           : build((fo_cuda *)device, fo_buf_str(&whole).data, true, image, err);
    fo_buf_release(&whole);
    return status;
}

void fo_cuda_add_compiler_ops(fo_device_ops *ops) {
    ops->toolchain = toolchain;
    ops->compile = compile;
}
