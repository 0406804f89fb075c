/* Epochs with a passive target: locks and flushes. A lock, an unlock and a flush that follows a
 * write each take a round trip. */
#include "models/libraries/mpi/rma/window.h"

static void poll_once(void)
{
    progress_charge_poll();
    progress_poll();
}

/* Programs loop on these calls, so one that has nothing to wait for lets others catch up. */
static int complete(window_t *window, peer_t *peer, completion_level_t level)
{
    double start = thread_self->clock;
    if (!window_complete(window, peer, level) || thread_self->clock == start) {
        poll_once();
    }
    return MPI_SUCCESS;
}

static int open_epoch(window_t *window, int assertion)
{
    TRY(window_check_assertion(assertion, MPI_MODE_NOCHECK));
    REQUIRE(window->lock_of_all == LOCK_NONE, MPI_ERR_RMA_SYNC,
            "the epoch of MPI_Win_lock_all is open; call MPI_Win_unlock_all first");
    return window_open_access(window);
}

static peer_t *ask_for_lock(window_t *window, int rank, order_kind_t kind)
{
    peer_t *peer = peer_of(window, rank);
    peer->lock = LOCK_ASKED;
    peer_order(window, peer, kind, true);
    return peer;
}

static void give_up_lock(window_t *window, peer_t *peer)
{
    if (peer->lock == LOCK_ASKED) {
        peer_order(window, peer, ORDER_UNLOCK, true);
    }
    peer->lock = LOCK_NONE;
}

static bool is_locked(const window_t *window, int rank)
{
    const peer_t *peer = peer_find(window, rank);
    return peer != NULL && peer->lock != LOCK_NONE;
}

/* Declares `window`, and returns at once for the null process. */
#define USE_TARGET(win, rank)                                                                      \
    USE_WINDOW(window, win);                                                                       \
    if ((rank) == MPI_PROC_NULL) {                                                                 \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    TRY(comm_check_rank(window->comm, rank, MPI_ERR_RANK))

int MPI_Win_lock(int lock_type, int rank, int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE(lock_type == MPI_LOCK_SHARED || lock_type == MPI_LOCK_EXCLUSIVE, MPI_ERR_LOCKTYPE,
            "give MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE");
    if (rank == MPI_PROC_NULL) {
        return MPI_SUCCESS;
    }
    TRY(comm_check_rank(window->comm, rank, MPI_ERR_RANK));
    TRY(open_epoch(window, assertion));
    REQUIRE(!is_locked(window, rank), MPI_ERR_RMA_SYNC, "rank %d is locked already", rank);
    window->locks++;
    if ((assertion & MPI_MODE_NOCHECK) != 0) {
        peer_of(window, rank)->lock = LOCK_ASSUMED;
        return MPI_SUCCESS;
    }
    order_kind_t kind = lock_type == MPI_LOCK_SHARED ? ORDER_LOCK_SHARED : ORDER_LOCK_EXCLUSIVE;
    window_complete(window, ask_for_lock(window, rank, kind), AT_ORIGIN);
    return MPI_SUCCESS;
}

int MPI_Win_unlock(int rank, MPI_Win win)
{
    ENTER();
    USE_TARGET(win, rank);
    REQUIRE(window->locks > 0 && is_locked(window, rank), MPI_ERR_RMA_SYNC,
            "MPI_Win_lock has not locked rank %d", rank);
    peer_t *peer = peer_find(window, rank);
    window->locks--;
    give_up_lock(window, peer);
    return complete(window, peer, AT_TARGET);
}

/* Only the memory that loads and stores can reach is locked now. Every other rank's lock is asked
 * for with the first access to it, so that the call does not cost a message for each rank. */
int MPI_Win_lock_all(int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE(window->locks == 0, MPI_ERR_RMA_SYNC, "a lock is held; call MPI_Win_unlock first");
    TRY(open_epoch(window, assertion));
    if ((assertion & MPI_MODE_NOCHECK) != 0) {
        window->lock_of_all = LOCK_ASSUMED;
        return MPI_SUCCESS;
    }
    window->lock_of_all = LOCK_ASKED;
    bool is_shared = window->flavor == MPI_WIN_FLAVOR_SHARED;
    int end = is_shared ? window->comm->local->size : window_rank(window) + 1;
    for (int rank = is_shared ? 0 : window_rank(window); rank < end; rank++) {
        ask_for_lock(window, rank, ORDER_LOCK_ALL);
    }
    window_complete(window, NULL, AT_ORIGIN);
    return MPI_SUCCESS;
}

int MPI_Win_unlock_all(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE(window->lock_of_all != LOCK_NONE, MPI_ERR_RMA_SYNC,
            "MPI_Win_lock_all has not opened an epoch");
    g_autoptr(GPtrArray) peers = peers_list(window);
    for (guint i = 0; i < peers->len; i++) {
        give_up_lock(window, peers->pdata[i]);
    }
    window->lock_of_all = LOCK_NONE;
    return complete(window, NULL, AT_TARGET);
}

static int flush(window_t *window, peer_t *peer, completion_level_t level)
{
    REQUIRE(window_is_locking(window), MPI_ERR_RMA_SYNC,
            "no lock is held; call MPI_Win_lock or MPI_Win_lock_all first");
    return complete(window, peer, level);
}

int MPI_Win_flush(int rank, MPI_Win win)
{
    ENTER();
    USE_TARGET(win, rank);
    return flush(window, peer_of(window, rank), AT_TARGET);
}

int MPI_Win_flush_all(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    return flush(window, NULL, AT_TARGET);
}

int MPI_Win_flush_local(int rank, MPI_Win win)
{
    ENTER();
    USE_TARGET(win, rank);
    return flush(window, peer_of(window, rank), AT_ORIGIN);
}

int MPI_Win_flush_local_all(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    return flush(window, NULL, AT_ORIGIN);
}

int MPI_Win_sync(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    poll_once();
    return MPI_SUCCESS;
}
