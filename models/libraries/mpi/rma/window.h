/* One-sided windows. carrier.h says how their orders travel. */
#pragma once

#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/core/progress.h"
#include "models/libraries/mpi/rma/carrier.h"

/* What the ranks of a window tell each other as they make it. They share one copy, since one each
 * would take memory as the square of their number. */
typedef struct directory {
    uint64_t context;
    int members;         /* that have the window now */
    GHashTable *by_rank; /* each one's window, by its rank in the job */
    char *mapping;       /* of a shared window, for all the ranks */
    size_t mapped_bytes;
    window_t *windows[];
} directory_t;

typedef enum lock_state {
    LOCK_NONE,
    LOCK_ASSUMED, /* MPI_MODE_NOCHECK: the target is not asked */
    LOCK_ASKED
} lock_state_t;

/* What an origin knows of a target. It is kept only while there is something to know. */
typedef struct peer {
    int rank;
    lock_state_t lock;
    bool is_started;
    bool is_written; /* since the last order that wants a reply */
    GQueue operations;
    uint64_t collected; /* operations that have left that queue */
    int waiters;        /* threads that need the record to stay */
    GList busy;         /* its link in the window's list; the data is NULL while it is not there */
} peer_t;

struct window {
    comm_t *comm; /* its own */
    MPI_Errhandler errors;
    const carrier_t *carrier;
    directory_t *directory;

    char *base;
    MPI_Aint size, wide_unit;
    int unit, flavor; /* as the attributes give them */
    bool wants_own_pages;
    bool is_watched;   /* others may write it while the program looks */
    GTree *regions;    /* of a dynamic window: what is attached, but for */
    int empty_regions; /* these */

    /* As an origin. */
    GTree *peers;
    GQueue busy_peers;      /* those that are written or have operations */
    bool is_fenced;         /* an access would open a fence's epoch */
    bool has_fenced_access; /* and one has */
    bool is_started;
    int locks; /* of MPI_Win_lock */
    lock_state_t lock_of_all;

    /* As a target. */
    struct server *server; /* message_carrier's */
    GHashTable *lines;     /* by origin: errands that wait */
    int readers;           /* holders of the lock; -1 for an exclusive one */
    GQueue lock_waiters;   /* lines */
    bool is_exposed;
    int completions_due;
};

/* The tags of a window's communicator. */
enum {
    TAG_ORDER,
    TAG_DATA,
    TAG_REPLY,
    TAG_POSTED
};

window_t *window_find(MPI_Win handle);
#define USE_WINDOW(name, handle) USE_HANDLE(window_t, name, window_find, HANDLE_WINDOW, handle)

static inline int window_rank(const window_t *window)
{
    return window->comm->local->rank;
}

static inline int window_world_rank(const window_t *window, int rank)
{
    return group_world_rank(window->comm->local, rank);
}

static inline bool window_is_locking(const window_t *window)
{
    return window->locks > 0 || window->lock_of_all != LOCK_NONE;
}

/* regions.c: the address of that many items in a rank's memory, which must hold them all. */
int window_locate(const window_t *window, int rank, MPI_Aint displacement, MPI_Count count,
                  const datatype_t *type, char **address);

/* messages.c: starts a message over the device. */
void window_send(const window_t *window, int rank, int tag, void *data, size_t bytes,
                 device_request_t *send);
void window_receive(const window_t *window, int rank, int tag, void *data, size_t bytes,
                    device_request_t *receive);

/* operations.c: an origin's records. */
void peers_open(window_t *window);

/* The first gives NULL if the window has no record of the rank, and the second makes one. */
peer_t *peer_find(const window_t *window, int rank);
peer_t *peer_of(window_t *window, int rank);

/* In order of rank. The caller frees the array. */
GPtrArray *peers_list(const window_t *window);

/* A new operation, which is over until it is given transfers. It lasts until it is over, and the
 * peer gets another or is waited for. */
operation_t *operation_new(window_t *window, peer_t *peer, order_t order);
void operation_send(window_t *window, peer_t *peer, operation_t *operation);

/* Both of those, for an order that moves no data. */
void peer_order(window_t *window, peer_t *peer, order_kind_t kind, bool wants_reply);

/* If not, it says what is awaited. */
bool operation_is_over(const operation_t *operation);

/* Once it is over: brings its result to the program. It may be called again. */
void operation_conclude(operation_t *operation);

typedef enum completion_level {
    AT_ORIGIN, /* the buffers are the program's again */
    AT_TARGET
} completion_level_t;

/* Completes the operations to one peer, whose record may go, or with NULL to all. Returns whether
 * there was any to wait for. */
bool window_complete(window_t *window, peer_t *peer, completion_level_t level);

/* Waits for the peer's results alone. */
void peer_await_results(const peer_t *peer);

/* Drops the record if there is nothing left to know. */
void peer_release(window_t *window, peer_t *peer);

/* epochs.c */
int window_check_assertion(int assertion, int allowed);

/* Refuses to go on in the midst of an epoch of locks, or of MPI_Win_start or MPI_Win_post. */
int window_check_closed(const window_t *window);

/* For a call that opens an access epoch, in place of a fence's that has not begun. */
int window_open_access(window_t *window);
