/* A file holds its whole key, then the image, then the image's CRC-32. Its name is only a hash. */
#include "device/kernel_cache.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/file.h"
#include "device/settings.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

typedef struct entry {
    char name[80];
    int64_t size, used_at;
} entry;

static int open_folder(void) {
    fo_setting_text folder;
    fo_settings_text(FO_SETTING_CACHE_DIR, &folder);
    char *path = folder.text;
    if (!*path) return -1;
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
    int opened = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opened < 0) return -1;
    struct stat facts;
    if (fstat(opened, &facts) == 0 && facts.st_uid == geteuid() &&
        !(facts.st_mode & (S_IWGRP | S_IWOTH)))
        return opened;
    close(opened);
    return -1;
}

static entry entry_of(fo_str key) {
    entry named = {0};
    const Bytef *bytes = (const Bytef *)key.data;
    (void)snprintf(named.name, sizeof named.name, "%08lx%08lx.kernel", crc32_z(0, bytes, key.len),
                   adler32_z(1, bytes, key.len));
    return named;
}

static uint32_t checksum(const void *bytes, size_t size) {
    return (uint32_t)crc32_z(0, bytes, size);
}

bool fo_kernel_cache_get(fo_str key, fo_buf *image) {
    int folder = open_folder();
    if (folder < 0) return false;
    entry wanted = entry_of(key);
    fo_buf file = {0};
    uint32_t sum;
    bool found = fo_file_load(folder, wanted.name, &file) && file.len > key.len + sizeof sum &&
                 memcmp(file.data, key.data, key.len) == 0;
    if (found) {
        size_t size = file.len - key.len - sizeof sum;
        memcpy(&sum, file.data + key.len + size, sizeof sum);
        found = sum == checksum(file.data + key.len, size);
        if (found) fo_buf_append(image, file.data + key.len, size);
    }
    if (found) utimensat(folder, wanted.name, NULL, 0);
    fo_buf_release(&file);
    close(folder);
    return found && !image->failed;
}

static int newest_first(const void *a, const void *b) {
    int64_t x = ((const entry *)a)->used_at, y = ((const entry *)b)->used_at;
    return (x < y) - (x > y);
}

/* Closes `folder`. Files of other names are not ours, and are left alone. */
static void evict(int folder) {
    DIR *listing = fdopendir(folder);
    if (!listing) {
        close(folder);
        return;
    }
    fo_arena arena = {0};
    entry *entries = NULL;
    size_t count = 0;
    for (const struct dirent *file; (file = readdir(listing));) {
        struct stat facts;
        size_t length = strlen(file->d_name);
        if (length >= sizeof entries->name ||
            fnmatch("????????????????.kernel*", file->d_name, 0) != 0 ||
            fstatat(folder, file->d_name, &facts, 0) != 0)
            continue;
        if (!(entries = fo_arena_grow(&arena, entries, count, sizeof *entries))) break;
        entries[count] = (entry){.size = facts.st_size, .used_at = facts.st_mtime};
        memcpy(entries[count++].name, file->d_name, length);
    }
    if (entries) qsort(entries, count, sizeof *entries, newest_first);
    int64_t kept = 0;
    for (size_t i = 0; entries && i < count; i++)
        if ((kept += entries[i].size) > FO_KERNEL_CACHE_BYTES) unlinkat(folder, entries[i].name, 0);
    fo_arena_release(&arena);
    closedir(listing);
}

void fo_kernel_cache_put(fo_str key, fo_bytes image) {
    int folder = open_folder();
    if (folder < 0) return;
    fo_buf file = {0};
    uint32_t sum = checksum(image.data, image.len);
    fo_buf_append(&file, key.data, key.len);
    fo_buf_append(&file, image.data, image.len);
    fo_buf_append(&file, &sum, sizeof sum);

    entry final = entry_of(key);
    char partial[sizeof final.name + 48]; /* renamed when whole, so readers see all or nothing */
    (void)snprintf(partial, sizeof partial, "%s.%d.%" PRIx64, final.name, getpid(),
                   fo_clock_nanos());
    if (file.failed || !fo_file_save(folder, partial, fo_buf_bytes(&file)) ||
        renameat(folder, partial, folder, final.name) != 0)
        unlinkat(folder, partial, 0);
    fo_buf_release(&file);
    evict(folder);
}
