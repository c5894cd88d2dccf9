/* redact.h: hides the secrets in a log's settings and messages. */
#ifndef FO_INSIGHT_REDACT_H
#define FO_INSIGHT_REDACT_H

#include "base/str.h"

/* Appends a setting's value, or a mark in its place if its name suggests a secret. */
void fo_redact_setting(fo_str name, fo_str value, fo_buf *out);
/* Appends `text` without the passwords of its URLs, or what follows such names as `token=`. */
void fo_redact_text(fo_str text, fo_buf *out);

#endif
