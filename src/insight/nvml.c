#include "insight/nvml.h"

#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whether NVML has the function, and it succeeds. */
#define CALL(nvml, name, parameters, ...)                                                          \
    (dlsym((nvml)->library, name) &&                                                               \
     ((int(*) parameters)dlsym((nvml)->library, name))(__VA_ARGS__) == 0)

static bool find_card(fo_nvml *nvml) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    char first[128] = "0";
    if (visible) (void)snprintf(first, sizeof first, "%.*s", (int)strcspn(visible, ","), visible);
    if (isdigit((unsigned char)*first))
        return CALL(nvml, "nvmlDeviceGetHandleByIndex_v2", (unsigned, void **),
                    (unsigned)strtoul(first, NULL, 10), &nvml->card);
    return CALL(nvml, "nvmlDeviceGetHandleByUUID", (const char *, void **), first, &nvml->card);
}

bool fo_nvml_open(fo_nvml *nvml) {
    *nvml = (fo_nvml){.library = dlopen("libnvidia-ml.so.1", RTLD_NOW)};
    if (!nvml->library) nvml->library = dlopen("/usr/lib/wsl/lib/libnvidia-ml.so.1", RTLD_NOW);
    if (nvml->library && !CALL(nvml, "nvmlInit_v2", (void), )) nvml->library = NULL;
    return nvml->library && find_card(nvml) &&
           CALL(nvml, "nvmlDeviceGetName", (void *, char *, unsigned), nvml->card, nvml->name,
                sizeof nvml->name);
}

static double watts_from(const fo_nvml *nvml, const char *function) {
    unsigned milliwatts = 0;
    return CALL(nvml, function, (void *, unsigned *), nvml->card, &milliwatts) ? milliwatts / 1e3
                                                                               : NAN;
}

fo_card_reading fo_nvml_read(const fo_nvml *nvml) {
    unsigned long long millijoules = 0;
    unsigned percent[2] = {0}; /* of the processors, and of the memory */
    bool counts = CALL(nvml, "nvmlDeviceGetTotalEnergyConsumption", (void *, unsigned long long *),
                       nvml->card, &millijoules);
    bool samples =
        CALL(nvml, "nvmlDeviceGetUtilizationRates", (void *, unsigned *), nvml->card, percent);
    return (fo_card_reading){.joules = counts ? (double)millijoules / 1e3 : NAN,
                             .watts = watts_from(nvml, "nvmlDeviceGetPowerUsage"),
                             .most_watts = watts_from(nvml, "nvmlDeviceGetEnforcedPowerLimit"),
                             .busy = samples ? percent[0] / 100.0 : NAN};
}

void fo_nvml_close(fo_nvml *nvml) {
    if (nvml->library) (void)CALL(nvml, "nvmlShutdown", (void), );
}
