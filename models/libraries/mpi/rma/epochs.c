/* The three ways to synchronise a window: fence, post and start, and locks. */
#include "models/libraries/mpi/rma/window.h"

static void send_order(window_t *window, int rank, order_kind_t kind, int reply_tag)
{
    if (reply_tag >= 0) {
        window_receive(window, rank, reply_tag, buffer_of_copy(NULL, 0));
    }
    window_send_order(window, rank, &(order_t){.kind = kind});
}

static void flush(window_t *window, int first, int end)
{
    for (int rank = first; rank < end; rank++) {
        if ((window->targets[rank] & TARGET_WRITTEN) != 0) {
            window->targets[rank] &= (unsigned char)~TARGET_WRITTEN;
            send_order(window, rank, ORDER_FLUSH, TAG_REPLY);
        }
    }
    transfers_collect(window, true);
}

static int size_of(const window_t *window)
{
    return window->comm->local->size;
}

int MPI_Win_fence(int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    flush(window, 0, size_of(window));
    window->is_fenced = (assertion & MPI_MODE_NOSUCCEED) == 0;
    return MPI_Barrier(window->comm->handle);
}

/* The window's rank for each of the group's; the caller frees them. */
static int translate(const window_t *window, MPI_Group handle, int **ranks, int *count)
{
    USE_GROUP(group, handle);
    g_autofree int *positions = group_positions(window->comm->local);
    g_autofree int *found = g_new0(int, (size_t)group->size + 1);
    for (int i = 0; i < group->size; i++) {
        found[i] = positions[group_world_rank(group, i)];
        REQUIRE(found[i] != MPI_UNDEFINED, MPI_ERR_GROUP,
                "rank %d of the group has no part in the window", i);
    }
    *ranks = g_steal_pointer(&found);
    *count = group->size;
    return MPI_SUCCESS;
}

int MPI_Win_post(MPI_Group group, int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE(!window->is_exposed, MPI_ERR_RMA_SYNC, "the window is posted already");
    g_autofree int *ranks = NULL;
    int count = 0;
    TRY(translate(window, group, &ranks, &count));
    window->is_exposed = true;
    window->completions_due += count;
    for (int i = 0; i < count && (assertion & MPI_MODE_NOCHECK) == 0; i++) {
        window_send(window, ranks[i], TAG_POSTED, buffer_of_copy(NULL, 0));
    }
    return MPI_SUCCESS;
}

int MPI_Win_start(MPI_Group group, int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    g_autofree int *ranks = NULL;
    int count = 0;
    TRY(translate(window, group, &ranks, &count));
    for (int i = 0; i < count; i++) {
        window->targets[ranks[i]] |= TARGET_STARTED;
        if ((assertion & MPI_MODE_NOCHECK) == 0) {
            window_receive(window, ranks[i], TAG_POSTED, buffer_of_copy(NULL, 0));
        }
    }
    transfers_collect(window, true);
    return MPI_SUCCESS;
}

int MPI_Win_complete(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    for (int rank = 0; rank < size_of(window); rank++) {
        if ((window->targets[rank] & TARGET_STARTED) != 0) {
            window->targets[rank] = 0;
            send_order(window, rank, ORDER_COMPLETE, -1);
        }
    }
    transfers_collect(window, true);
    return MPI_SUCCESS;
}

int MPI_Win_wait(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE(window->is_exposed, MPI_ERR_RMA_SYNC, "the window has not been posted");
    while (window->completions_due > 0) {
        progress_wait();
    }
    window->is_exposed = false;
    return MPI_SUCCESS;
}

int MPI_Win_test(MPI_Win win, int *flag)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE_POINTER(flag);
    progress_poll();
    *flag = window->completions_due <= 0;
    if (*flag) {
        return MPI_Win_wait(win);
    }
    progress_charge_poll();
    return MPI_SUCCESS;
}

static int lock(window_t *window, int first, int end, order_kind_t kind, int assertion)
{
    bool is_assumed = (assertion & MPI_MODE_NOCHECK) != 0;
    for (int rank = first; rank < end; rank++) {
        REQUIRE((window->targets[rank] & TARGET_LOCKED) == 0, MPI_ERR_RMA_SYNC,
                "rank %d is locked already", rank);
        window->targets[rank] |= is_assumed ? TARGET_LOCKED | TARGET_LOCK_ASSUMED : TARGET_LOCKED;
        if (!is_assumed) {
            send_order(window, rank, kind, TAG_GRANT);
        }
    }
    transfers_collect(window, true);
    return MPI_SUCCESS;
}

static int unlock(window_t *window, int first, int end)
{
    for (int rank = first; rank < end; rank++) {
        unsigned state = window->targets[rank];
        REQUIRE((state & TARGET_LOCKED) != 0, MPI_ERR_RMA_SYNC, "rank %d is not locked", rank);
        window->targets[rank] = (state & TARGET_LOCK_ASSUMED) != 0 ? state & TARGET_WRITTEN : 0;
        if ((state & TARGET_LOCK_ASSUMED) == 0) {
            send_order(window, rank, ORDER_UNLOCK, TAG_REPLY);
        }
    }
    flush(window, first, end);
    return MPI_SUCCESS;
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
    USE_TARGET(win, rank);
    REQUIRE(lock_type == MPI_LOCK_SHARED || lock_type == MPI_LOCK_EXCLUSIVE, MPI_ERR_LOCKTYPE,
            "give MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE");
    return lock(window, rank, rank + 1,
                lock_type == MPI_LOCK_SHARED ? ORDER_LOCK_SHARED : ORDER_LOCK_EXCLUSIVE, assertion);
}

int MPI_Win_unlock(int rank, MPI_Win win)
{
    ENTER();
    USE_TARGET(win, rank);
    return unlock(window, rank, rank + 1);
}

int MPI_Win_lock_all(int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    return lock(window, 0, size_of(window), ORDER_LOCK_SHARED, assertion);
}

int MPI_Win_unlock_all(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    return unlock(window, 0, size_of(window));
}

int MPI_Win_flush(int rank, MPI_Win win)
{
    ENTER();
    USE_TARGET(win, rank);
    flush(window, rank, rank + 1);
    return MPI_SUCCESS;
}

int MPI_Win_flush_all(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    flush(window, 0, size_of(window));
    return MPI_SUCCESS;
}

int MPI_Win_flush_local(int rank, MPI_Win win)
{
    ENTER();
    USE_TARGET(win, rank);
    transfers_collect(window, true);
    return MPI_SUCCESS;
}

int MPI_Win_flush_local_all(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    transfers_collect(window, true);
    return MPI_SUCCESS;
}

/* Programs loop on this while they watch their own window, so it lets others catch up. */
int MPI_Win_sync(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    progress_charge_poll();
    progress_poll();
    return MPI_SUCCESS;
}
