/* ucx_api.h: the parts of UCX's libucp that we call, which is found at run time. UCX reads only the
 * members that a struct's `fields` names, so each struct ends after the last that we use. */
#ifndef FO_SHUFFLE_UCX_API_H
#define FO_SHUFFLE_UCX_API_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

typedef int8_t fo_ucs_status;

enum {
    FO_UCS_IN_PROGRESS = 1,
    FO_UCS_LAST_ERROR = -100,
    FO_UCS_HOST_MEMORY = 0,
    FO_UCS_CUDA_MEMORY = 1,
    FO_UCS_SERIALIZED_THREADS = 1,
    FO_UCP_WAKE_UP = 1 << 4,
    FO_UCP_ACTIVE_MESSAGES = 1 << 6,
    FO_UCP_REPORT_PEER_FAILURE = 1,
    FO_UCP_FORCE_CLOSE = 1,
    FO_UCP_SEND_EAGERLY = 1 << 1,
    FO_UCP_SEND_BY_RENDEZVOUS = 1 << 2,
    FO_UCP_ARRIVES_BY_RENDEZVOUS = 1 << 17,
};

enum { FO_UCP_CONTEXT_FIELDS = 1 };
typedef struct fo_ucp_context_options { /* ucp_params_t */
    uint64_t fields, features, unused[16];
} fo_ucp_context_options;

enum { FO_UCP_CONTEXT_FACTS = 1 << 2 };
typedef struct fo_ucp_context_facts { /* ucp_context_attr_t */
    uint64_t fields, unused[2], memory_types;
} fo_ucp_context_facts;

enum { FO_UCP_WORKER_FIELDS = 1 };
typedef struct fo_ucp_worker_options { /* ucp_worker_params_t */
    uint64_t fields;
    int thread_mode;
    uint64_t unused[32];
} fo_ucp_worker_options;

enum { FO_UCP_ENDPOINT_FIELDS = 7 };
typedef struct fo_ucp_endpoint_options { /* ucp_ep_params_t */
    uint64_t fields;
    const void *address;
    int error_mode;
    void (*on_failure)(void *argument, void *endpoint, fo_ucs_status status);
    void *argument;
    uint64_t unused[16];
} fo_ucp_endpoint_options;

/* `how` points to the flags of the arrival. */
typedef fo_ucs_status fo_ucp_handler(void *argument, const void *header, size_t header_size,
                                     void *data, size_t size, const uint64_t *how);

enum { FO_UCP_HANDLER_FIELDS = 1 | 1 << 2 };
typedef struct fo_ucp_handler_options { /* ucp_am_handler_param_t */
    uint64_t fields;
    unsigned id, flags;
    fo_ucp_handler *handler;
    void *argument;
} fo_ucp_handler_options;

enum { FO_UCP_HAS_FLAGS = 1 << 4, FO_UCP_HAS_MEMORY_TYPE = 1 << 6 };
typedef struct fo_ucp_request_options { /* ucp_request_param_t */
    uint32_t fields, flags;
    void *unused[5];
    int memory_type;
    void *more_unused[4];
} fo_ucp_request_options;

/* A function that gives `void *` gives NULL if it is done, a status, or a request to wait for. */
#define FO_UCP_FUNCTIONS(F)                                                                        \
    F(void, ucp_get_version, (unsigned *, unsigned *, unsigned *))                                 \
    F(const char *, ucs_status_string, (fo_ucs_status))                                            \
    F(fo_ucs_status, ucp_init_version,                                                             \
      (unsigned, unsigned, const fo_ucp_context_options *, const void *, void **))                 \
    F(fo_ucs_status, ucp_context_query, (void *, fo_ucp_context_facts *))                          \
    F(void, ucp_cleanup, (void *))                                                                 \
    F(fo_ucs_status, ucp_worker_create, (void *, const fo_ucp_worker_options *, void **))          \
    F(fo_ucs_status, ucp_worker_get_address, (void *, void **, size_t *))                          \
    F(void, ucp_worker_release_address, (void *, void *))                                          \
    F(fo_ucs_status, ucp_worker_set_am_recv_handler, (void *, const fo_ucp_handler_options *))     \
    F(fo_ucs_status, ucp_worker_get_efd, (void *, int *))                                          \
    F(fo_ucs_status, ucp_worker_arm, (void *))                                                     \
    F(fo_ucs_status, ucp_worker_signal, (void *))                                                  \
    F(unsigned, ucp_worker_progress, (void *))                                                     \
    F(void, ucp_worker_destroy, (void *))                                                          \
    F(fo_ucs_status, ucp_ep_create, (void *, const fo_ucp_endpoint_options *, void **))            \
    F(void *, ucp_ep_close_nbx, (void *, const fo_ucp_request_options *))                          \
    F(void *, ucp_am_send_nbx,                                                                     \
      (void *, unsigned, const void *, size_t, const void *, size_t,                               \
       const fo_ucp_request_options *))                                                            \
    F(void *, ucp_am_recv_data_nbx,                                                                \
      (void *, void *, void *, size_t, const fo_ucp_request_options *))                            \
    F(fo_ucs_status, ucp_request_check_status, (void *))                                           \
    F(void, ucp_request_free, (void *))

#define FO_UCP_MEMBER(result, name, parameters)                                                    \
    result(*name) parameters; /* NOLINT: a declarator                                              \
                               */
typedef struct fo_ucp {
    FO_UCP_FUNCTIONS(FO_UCP_MEMBER)
    unsigned major, minor;
} fo_ucp;
#undef FO_UCP_MEMBER

/* Loads UCX, set up to live in a JVM and to listen on no IP address but `host`. */
fo_status fo_ucp_load(const char *host, fo_ucp *out, fo_error *err);

#endif
