/* status.h: how failure travels. Library code never exits or prints: it returns a status and
 * leaves a sentence for the user in the caller's fo_error. */
#ifndef FO_BASE_STATUS_H
#define FO_BASE_STATUS_H

typedef enum fo_status {
    FO_OK,
    FO_UNSUPPORTED, /* Spark must do this work; the message is the reason that the user reads */
    FO_CORRUPT,     /* damaged input */
    FO_NO_MEMORY,
    FO_IO,
    FO_DEVICE,  /* a driver, card or compiler is missing or has failed */
    FO_INVALID, /* the caller broke a contract: our bug */
} fo_status;

typedef struct fo_error {
    fo_status status;
    char message[1024];
} fo_error;

__attribute__((format(printf, 3, 4))) void fo_error_set(fo_error *err, fo_status status,
                                                        const char *format, ...);

/* Fills `err` and gives `status`. A macro, so that analysers see which status that is. */
#define fo_fail(err, status, ...) (fo_error_set((err), (status), __VA_ARGS__), (status))

/* Returns from a function that has nothing to clean up. */
#define FO_TRY(call)                                                                               \
    do {                                                                                           \
        fo_status fo_tried = (call);                                                               \
        if (fo_tried != FO_OK) return fo_tried;                                                    \
    } while (0)

#define FO_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FO_ROUND_UP(size, unit) (((size) + (unit) - 1) / (unit) * (unit))

#endif
