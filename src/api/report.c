#include "api/report.h"

#include <stdlib.h>

void fo_report_release(fo_report *report) {
    free(report->text);
    *report = (fo_report){0};
}

int fo_report_status(fo_report *report, fo_status status, const fo_error *err, fo_buf *text) {
    fo_buf none = {0};
    if (!text) text = &none;
    if (status != FO_OK) {
        fo_buf_release(text);
        fo_buf_printf(text, "%s", err->message);
    }
    fo_report_release(report);
    *report = (fo_report){text->data, text->len};
    return (int)(status == FO_OK && text->failed ? FO_NO_MEMORY : status);
}
