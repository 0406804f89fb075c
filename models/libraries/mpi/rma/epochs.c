/* Epochs in which the target takes part: fences, and post and start. */
#include "models/libraries/mpi/rma/window.h"

int window_check_assertion(int assertion, int allowed)
{
    REQUIRE((assertion & ~allowed) == 0, MPI_ERR_ASSERT,
            "the assertion (%d) has a mode that this call does not take", assertion);
    return MPI_SUCCESS;
}

static int check_not_started(const window_t *window)
{
    REQUIRE(!window->is_started, MPI_ERR_RMA_SYNC,
            "the epoch of MPI_Win_start is open; call MPI_Win_complete first");
    return MPI_SUCCESS;
}

static int check_not_locking(const window_t *window)
{
    REQUIRE(!window_is_locking(window), MPI_ERR_RMA_SYNC, "a lock is held; unlock it first");
    return MPI_SUCCESS;
}

static int check_not_exposed(const window_t *window)
{
    REQUIRE(!window->is_exposed, MPI_ERR_RMA_SYNC,
            "the epoch of MPI_Win_post is open; call MPI_Win_wait first");
    return MPI_SUCCESS;
}

int window_check_closed(const window_t *window)
{
    TRY(check_not_started(window));
    TRY(check_not_locking(window));
    return check_not_exposed(window);
}

int window_open_access(window_t *window)
{
    TRY(check_not_started(window));
    REQUIRE(!window->has_fenced_access, MPI_ERR_RMA_SYNC,
            "the epoch of a fence is open; call MPI_Win_fence first");
    window->is_fenced = false;
    return MPI_SUCCESS;
}

int MPI_Win_fence(int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    TRY(window_check_assertion(assertion, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT |
                                              MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED));
    TRY(window_check_closed(window));
    window_complete(window, NULL, AT_TARGET);
    window->is_fenced = (assertion & MPI_MODE_NOSUCCEED) == 0;
    window->has_fenced_access = false;
    return MPI_Barrier(window->comm->handle);
}

/* MPI_UNDEFINED for a member of the group that has no part in the window. */
static int rank_in_window(const window_t *window, const group_t *group, int member)
{
    const window_t *found = g_hash_table_lookup(window->directory->by_rank,
                                                GINT_TO_POINTER(group_world_rank(group, member)));
    return found != NULL ? window_rank(found) : MPI_UNDEFINED;
}

static int check_partners(const window_t *window, const group_t *group, int assertion)
{
    for (int i = 0; i < group->size; i++) {
        REQUIRE(rank_in_window(window, group, i) != MPI_UNDEFINED, MPI_ERR_GROUP,
                "rank %d of the group has no part in the window", i);
    }
    return window_check_assertion(assertion, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT);
}

int MPI_Win_post(MPI_Group group, int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    USE_GROUP(origins, group);
    TRY(check_partners(window, origins, assertion));
    TRY(check_not_exposed(window));
    window->is_exposed = true;
    window->completions_due += origins->size;
    for (int i = 0; i < origins->size && (assertion & MPI_MODE_NOCHECK) == 0; i++) {
        peer_t *peer = peer_of(window, rank_in_window(window, origins, i));
        window_send(window, peer->rank, TAG_POSTED, NULL, 0,
                    &operation_new(window, peer, (order_t){0})->order_send);
    }
    return MPI_SUCCESS;
}

int MPI_Win_start(MPI_Group group, int assertion, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    USE_GROUP(targets, group);
    TRY(check_partners(window, targets, assertion));
    TRY(check_not_locking(window));
    TRY(window_open_access(window));
    window->is_started = true;
    for (int i = 0; i < targets->size; i++) {
        peer_t *peer = peer_of(window, rank_in_window(window, targets, i));
        peer->is_started = true;
        if ((assertion & MPI_MODE_NOCHECK) == 0) {
            window_receive(window, peer->rank, TAG_POSTED, NULL, 0,
                           &operation_new(window, peer, (order_t){0})->reply);
        }
    }
    window_complete(window, NULL, AT_ORIGIN);
    return MPI_SUCCESS;
}

/* Results come first, since a target that has been told may leave MPI with a reply half sent. */
int MPI_Win_complete(MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE(window->is_started, MPI_ERR_RMA_SYNC, "MPI_Win_start has not opened an epoch");
    g_autoptr(GPtrArray) peers = peers_list(window);
    for (guint i = 0; i < peers->len; i++) {
        peer_t *peer = peers->pdata[i];
        if (peer->is_started) {
            peer_await_results(peer);
            peer_order(window, peer, ORDER_COMPLETE, false);
            peer->is_started = peer->is_written = false;
        }
    }
    window->is_started = false;
    window_complete(window, NULL, AT_ORIGIN);
    return MPI_SUCCESS;
}

#define USE_EXPOSED_WINDOW(name, handle)                                                           \
    USE_WINDOW(name, handle);                                                                      \
    REQUIRE((name)->is_exposed, MPI_ERR_RMA_SYNC, "MPI_Win_post has not opened an epoch")

int MPI_Win_wait(MPI_Win win)
{
    ENTER();
    USE_EXPOSED_WINDOW(window, win);
    while (window->completions_due > 0) {
        progress_wait();
    }
    window->is_exposed = false;
    return MPI_SUCCESS;
}

int MPI_Win_test(MPI_Win win, int *flag)
{
    ENTER();
    USE_EXPOSED_WINDOW(window, win);
    REQUIRE_POINTER(flag);
    progress_poll();
    *flag = window->completions_due <= 0;
    if (*flag) {
        return MPI_Win_wait(win);
    }
    progress_charge_poll();
    return MPI_SUCCESS;
}
