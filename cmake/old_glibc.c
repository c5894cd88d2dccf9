/* old_glibc.c: what the headers of a newer glibc call, and 2.28 lacks; see OldGlibc.cmake. It
 * declares its own functions, since those headers would rename them. */
#include <sys/syscall.h>

long syscall(long number, ...);
long strtol(const char *text, char **end, int base);
unsigned long strtoul(const char *text, char **end, int base);

int __wrap_fstat(int file, void *out) { return (int)syscall(SYS_fstat, file, out); }

int __wrap_fstatat(int folder, const char *path, void *out, int flags) {
    return (int)syscall(SYS_newfstatat, folder, path, out, flags);
}

long __wrap___isoc23_strtol(const char *text, char **end, int base) {
    return strtol(text, end, base);
}

long long __wrap___isoc23_strtoll(const char *text, char **end, int base) {
    return strtol(text, end, base);
}

unsigned long __wrap___isoc23_strtoul(const char *text, char **end, int base) {
    return strtoul(text, end, base);
}
