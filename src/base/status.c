#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fo_error_set(fo_error *err, fo_status status, const char *format, ...) {
    char message[sizeof err->message]; /* an argument may be the old message */
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    err->status = status;
    memcpy(err->message, message, strlen(message) + 1);
}
