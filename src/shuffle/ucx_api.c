#include "shuffle/ucx_api.h"

#include "base/str.h"
#include "device/settings.h"

#include <dlfcn.h>
#include <glob.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_MINOR = 12 };

/* UCX reads these as it loads. A variable that the user has set wins. */
static const char *const defaults[][2] = {
    /* The JVM needs its own signals, and its own mmap. */
    {"UCX_ERROR_SIGNALS", ""},
    {"UCX_DEBUG_SIGNO", "0"},
    {"UCX_MEM_EVENTS", "n"},
    {"UCX_MEMTYPE_CACHE", "n"},
    {"UCX_VFS_ENABLE", "n"},
    {"UCX_WARN_UNUSED_ENV_VARS", "n"},
    /* Without this, shared memory is not used for peers whose death we must hear of. */
    {"UCX_MM_ERROR_HANDLING", "y"},
    /* We have no use for peers that write to our memory. */
    {"UCX_TCP_PUT_ENABLE", "n"},
    {"UCX_TCP_TX_SEG_SIZE", "256K"},
    {"UCX_TCP_RX_SEG_SIZE", "256K"},
};

static bool has_address(const struct ifaddrs *entry, const char *host) {
    char text[NI_MAXHOST];
    return entry->ifa_addr &&
           getnameinfo(entry->ifa_addr, sizeof(struct sockaddr_storage), text, sizeof text, NULL, 0,
                       NI_NUMERICHOST) == 0 &&
           strcmp(text, host) == 0;
}

static bool is_alike(const struct ifaddrs *a, const struct ifaddrs *b) {
    return a->ifa_addr && a->ifa_addr->sa_family == b->ifa_addr->sa_family &&
           strcmp(a->ifa_name, b->ifa_name) == 0;
}

/* UCX listens on the first address of each interface that it may use. */
static bool add_interface(const char *host, fo_buf *devices) {
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0) return false;
    const struct ifaddrs *found = all, *first = all;
    while (found && !has_address(found, host)) found = found->ifa_next;
    while (found && !is_alike(first, found)) first = first->ifa_next;
    bool is_usable = found && first == found;
    if (is_usable) fo_buf_printf(devices, "%s", found->ifa_name);
    freeifaddrs(all);
    return is_usable;
}

static void add_rdma_ports(fo_buf *devices) {
#define FOLDER "/sys/class/infiniband/"
    glob_t ports;
    if (glob(FOLDER "*/ports/*", 0, NULL, &ports) != 0) return;
    for (size_t i = 0; i < ports.gl_pathc; i++) {
        const char *name = ports.gl_pathv[i] + strlen(FOLDER);
        fo_buf_printf(devices, ",%.*s:%s", (int)strcspn(name, "/"), name, strrchr(name, '/') + 1);
    }
    globfree(&ports);
}

static fo_status set_environment(const char *host, fo_error *err) {
    fo_buf devices = {0};
    bool is_known = add_interface(host, &devices);
    add_rdma_ports(&devices);
    if (is_known && !devices.failed) setenv("UCX_NET_DEVICES", devices.data, false);
    fo_buf_release(&devices);
    if (!getenv("UCX_NET_DEVICES"))
        return fo_fail(err, FO_DEVICE,
                       "UCX cannot listen on %s alone, which is not the first address of a network "
                       "interface",
                       host);
    setenv("UCX_TCP_AF_PRIO", strchr(host, ':') ? "inet6" : "inet", false);
    for (size_t i = 0; i < FO_COUNT(defaults); i++) setenv(defaults[i][0], defaults[i][1], false);
    return FO_OK;
}

static fo_status resolve(void *library, fo_ucp *out, fo_error *err) {
#define RESOLVE(result, name, parameters)                                                          \
    if (!(*(void **)&out->name = dlsym(library, #name)))                                           \
        return fo_fail(err, FO_DEVICE, "libucp has no %s. Install UCX 1.%d or later", #name,       \
                       OLDEST_MINOR);
    FO_UCP_FUNCTIONS(RESOLVE)
    return FO_OK;
}

fo_status fo_ucp_load(const char *host, fo_ucp *out, fo_error *err) {
    FO_TRY(set_environment(host, err));
    fo_setting_text named;
    fo_settings_text(FO_SETTING_LIBUCP, &named);
    void *library = *named.text ? dlopen(named.text, RTLD_NOW) : NULL;
    if (!library) library = dlopen("libucp.so.0", RTLD_NOW); /* the path may be the driver's */
    if (!library)
        return fo_fail(err, FO_DEVICE,
                       "UCX did not load (%s). Install it, or name its library in "
                       "spark.flashover.libucp",
                       dlerror());
    FO_TRY(resolve(library, out, err));
    unsigned release;
    out->ucp_get_version(&out->major, &out->minor, &release);
    if (out->major == 1 && out->minor >= OLDEST_MINOR) return FO_OK;
    return fo_fail(err, FO_DEVICE, "this is UCX %u.%u. Install UCX 1.%d or later", out->major,
                   out->minor, OLDEST_MINOR);
}
