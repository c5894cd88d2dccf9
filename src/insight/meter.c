#include "insight/meter.h"

#include "base/clock.h"
#include "insight/nvml.h"
#include "insight/text.h"
#include "insight/writer.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_ZONES = 32 };

/* Cloud Carbon Footprint's averages for a virtual core and for memory; the card's are guesses. */
static const double idle_core_watts = 0.74, busy_core_watts = 3.5, watts_per_gb = 0.392;
static const double idle_card_part = 0.15, unknown_card_watts = 300;

typedef enum part_kind { PROCESSORS, MEMORY, CARD, PART_COUNT } part_kind;

typedef struct part {
    double joules;
    bool is_measured;
    char source[256];
} part;

/* A counter of RAPL's, in microjoules. */
typedef struct zone {
    char folder[PATH_MAX / 2];
    part_kind part;
    double last, range;
} zone;

struct fo_meter {
    int64_t began, last;
    part parts[PART_COUNT];
    zone zones[MOST_ZONES];
    size_t zone_count;
    cpu_set_t cores;
    double core_seconds, gigabytes;
    fo_nvml nvml;
    bool has_card;
    fo_card_reading card;
    double card_busy_seconds;
};

/* The kernel's files have no true size, so this reads to the end. */
static bool load(const char *folder, const char *name, fo_buf *text) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    text->len = 0;
    FILE *file = fopen(path, "re");
    if (!file) return false;
    char piece[4096];
    while (!feof(file) && !ferror(file))
        fo_buf_append(text, piece, fread(piece, 1, sizeof piece, file));
    (void)fclose(file);
    return text->len > 0;
}

static double number_in(const char *folder, const char *name) {
    fo_buf text = {0};
    double number = load(folder, name, &text) ? strtod(text.data, NULL) : NAN;
    fo_buf_release(&text);
    return number;
}

/* Other zones, such as `core` and `psys`, overlap these two. False if some cannot be read. */
static bool find_zones(fo_meter *meter, const char *powercap) {
    char pattern[PATH_MAX];
    glob_t found = {0};
    fo_buf name = {0};
    bool can_read = true;
    (void)snprintf(pattern, sizeof pattern, "%s/intel-rapl:*", powercap);
    (void)glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && meter->zone_count < MOST_ZONES; i++) {
        const char *folder = found.gl_pathv[i];
        if (!load(folder, "name", &name)) continue;
        bool is_memory = fo_starts_with(fo_buf_str(&name), "dram");
        if (!is_memory && !fo_starts_with(fo_buf_str(&name), "package")) continue;
        zone *added = &meter->zones[meter->zone_count];
        *added = (zone){.part = is_memory ? MEMORY : PROCESSORS,
                        .last = number_in(folder, "energy_uj"),
                        .range = number_in(folder, "max_energy_range_uj")};
        (void)snprintf(added->folder, sizeof added->folder, "%s", folder);
        can_read &= !isnan(added->last);
        /* A virtual machine may show a counter that never moves from zero. */
        if (!(added->last > 0)) continue;
        meter->parts[added->part].is_measured = true;
        meter->zone_count++;
    }
    globfree(&found);
    fo_buf_release(&name);
    return can_read;
}

/* Of the cores that this process may use, since the machine started. */
static double busy_core_seconds(const fo_meter *meter) {
    enum { IDLE = 3, IO_WAIT = 4, FIELDS = 7 };
    fo_buf text = {0};
    double ticks = 0;
    char *at = load("/proc", "stat", &text) ? text.data : NULL;
    while (at && (at = strstr(at, "\ncpu"))) {
        bool is_ours = CPU_ISSET(strtoul(at + strlen("\ncpu"), &at, 10), &meter->cores);
        for (int field = 0; is_ours && field < FIELDS; field++) {
            double spent = strtod(at, &at);
            if (field != IDLE && field != IO_WAIT) ticks += spent;
        }
    }
    fo_buf_release(&text);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

double fo_modelled_joules(double core_seconds, double busy_core_seconds) {
    return idle_core_watts * core_seconds + (busy_core_watts - idle_core_watts) * busy_core_seconds;
}

static double card_limit(const fo_meter *meter) {
    return isnan(meter->card.most_watts) ? unknown_card_watts : meter->card.most_watts;
}

#define DESCRIBE(kind, ...)                                                                        \
    (void)snprintf(meter->parts[kind].source, sizeof meter->parts[kind].source, __VA_ARGS__)

static void describe_parts(fo_meter *meter, bool can_read_zones) {
    const char *lack =
        can_read_zones ? "there is no RAPL counter" : "only root may read RAPL's energy_uj";
    DESCRIBE(PROCESSORS, "%d cores at %.2f W idle and %.1f W busy, as %s", CPU_COUNT(&meter->cores),
             idle_core_watts, busy_core_watts, lack);
    DESCRIBE(MEMORY, "%.0f GB at %.3f W, as %s", meter->gigabytes, watts_per_gb, lack);
    DESCRIBE(CARD, "%s from %.0f W idle to %.0f W busy, as NVML reports no power", meter->nvml.name,
             idle_card_part * card_limit(meter), card_limit(meter));
    if (meter->parts[PROCESSORS].is_measured) DESCRIBE(PROCESSORS, "RAPL's package counters");
    if (meter->parts[MEMORY].is_measured) DESCRIBE(MEMORY, "RAPL's dram counters");
    if (meter->parts[CARD].is_measured)
        DESCRIBE(CARD, "NVML's %s on %s",
                 isnan(meter->card.joules) ? "samples of power" : "energy counter",
                 meter->nvml.name);
}

fo_meter *fo_meter_start(const char *powercap) {
    fo_meter *meter = calloc(1, sizeof *meter);
    if (!meter) return NULL;
    (void)sched_getaffinity(0, sizeof meter->cores, &meter->cores);
    meter->gigabytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / (1 << 30);
    if ((meter->has_card = fo_nvml_open(&meter->nvml))) {
        meter->card = fo_nvml_read(&meter->nvml);
        meter->parts[CARD].is_measured = !isnan(meter->card.joules) || !isnan(meter->card.watts);
    }
    describe_parts(meter, find_zones(meter, powercap));
    meter->core_seconds = busy_core_seconds(meter);
    meter->began = meter->last = fo_clock_nanos();
    return meter;
}

static void read_host(fo_meter *meter, double seconds) {
    for (size_t i = 0; i < meter->zone_count; i++) {
        zone *counter = &meter->zones[i];
        double now = number_in(counter->folder, "energy_uj");
        double drawn = now - counter->last + (now < counter->last ? counter->range : 0);
        if (isnan(drawn)) continue;
        meter->parts[counter->part].joules += drawn / 1e6;
        counter->last = now;
    }
    double before = meter->core_seconds;
    meter->core_seconds = busy_core_seconds(meter);
    if (!meter->parts[PROCESSORS].is_measured)
        meter->parts[PROCESSORS].joules +=
            fo_modelled_joules(CPU_COUNT(&meter->cores) * seconds, meter->core_seconds - before);
    if (!meter->parts[MEMORY].is_measured)
        meter->parts[MEMORY].joules += watts_per_gb * meter->gigabytes * seconds;
}

static void read_card(fo_meter *meter, double seconds) {
    fo_card_reading before = meter->card, now = fo_nvml_read(&meter->nvml);
    double drawn = now.joules - before.joules;
    if (!(drawn >= 0)) drawn = (now.watts + before.watts) / 2 * seconds;
    if (isnan(drawn)) {
        double busy = isnan(now.busy) ? 0.5 : now.busy;
        drawn = card_limit(meter) * (idle_card_part + (1 - idle_card_part) * busy) * seconds;
        if (meter->parts[CARD].is_measured)
            DESCRIBE(CARD, "%s, whose meter failed for a time", meter->nvml.name);
        meter->parts[CARD].is_measured = false;
    }
    meter->parts[CARD].joules += drawn;
    meter->card_busy_seconds += now.busy * seconds;
    meter->card = now;
}

void fo_meter_take(fo_meter *meter, fo_buf *out) {
    static const char *const names[] = {"processors", "memory", "card"};
    int64_t now = fo_clock_nanos();
    double seconds = (double)(now - meter->last) / 1e9;
    meter->last = now;
    read_host(meter, seconds);
    if (meter->has_card) read_card(meter, seconds);

    fo_writer *json = fo_writer_open(out);
    if (!json) return;
    fo_put_number(json, "seconds", (double)(now - meter->began) / 1e9);
    fo_put_number(json, "card_busy_seconds", meter->has_card ? meter->card_busy_seconds : NAN);
    fo_put_object(json, "parts");
    for (size_t i = 0; i < (meter->has_card ? PART_COUNT : CARD); i++) {
        fo_put_object(json, names[i]);
        fo_put_number(json, "joules", meter->parts[i].joules);
        fo_put_truth(json, "measured", meter->parts[i].is_measured);
        fo_put_word(json, "source", meter->parts[i].source);
        fo_put_object_end(json);
    }
    fo_put_object_end(json);
    fo_writer_close(json);
}

void fo_meter_stop(fo_meter *meter) {
    if (meter) fo_nvml_close(&meter->nvml);
    free(meter);
}
