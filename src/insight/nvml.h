/* nvml.h: what a card's driver reports of its power. NVML is opened at run time. */
#ifndef FO_INSIGHT_NVML_H
#define FO_INSIGHT_NVML_H

#include <stdbool.h>

typedef struct fo_nvml {
    void *library, *card;
    char name[96];
} fo_nvml;

/* Each is NaN if the card does not report it. */
typedef struct fo_card_reading {
    double joules; /* since the driver was loaded */
    double watts, most_watts;
    double busy; /* the part of the last moment in which a kernel ran */
} fo_card_reading;

/* Opens the first card in CUDA_VISIBLE_DEVICES, or else the first of all. False if there is none.
 */
bool fo_nvml_open(fo_nvml *nvml);
fo_card_reading fo_nvml_read(const fo_nvml *nvml);
void fo_nvml_close(fo_nvml *nvml); /* also after it failed to open */

#endif
