/* file.h: whole files. Each function gives false, with the cause in errno, when it fails. */
#ifndef FO_BASE_FILE_H
#define FO_BASE_FILE_H

#include "base/str.h"

bool fo_file_write(int file, fo_bytes bytes);
/* Makes a file that did not exist, for its owner alone. Paths are relative to the open `folder`. */
bool fo_file_save(int folder, const char *path, fo_bytes bytes);
bool fo_file_load(int folder, const char *path, fo_buf *out);

#endif
